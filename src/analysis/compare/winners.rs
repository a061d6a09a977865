//! The names that the two targets take from different places.

use super::libraries::is_own_file;
use super::loaders::Pairing;
use super::sides::{Both, Side};
use crate::analysis::duplicates::can_shadow;
use crate::model::name::class_of_file;
use crate::model::{Kind, LoaderId, Name};
use crate::resolve::{copies_in_loader, find, is_a_guess, walk};
use crate::world::{Item, RootId, World};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reason {
    /// Both sides have both roots, and only a directory's listing differs.
    DirectoryOrder,
    PathOrder,
    /// A root is in another loader, or a loader delegates otherwise.
    Loaders,
    /// One side alone has one of the copies.
    Libraries,
    Jdk,
}

/// All names that moved between the same two roots for one reason.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Move {
    /// `None` where the names are not found, although a root contains them.
    pub winners: Both<Option<RootId>>,
    pub reason: Reason,
    /// Those whose two copies differ come first.
    pub names: Vec<Name>,
    pub differing: usize,
    pub is_certain: bool,
}

struct MovedName {
    name: Name,
    winners: Both<Option<Item>>,
    reason: Reason,
}

struct Contest<'a> {
    worlds: Both<&'a World>,
    pairing: &'a Pairing,
    /// For each side's roots, the other side's.
    counterparts: Both<HashMap<RootId, RootId>>,
    initiators: Both<LoaderId>,
}

pub fn moves(
    worlds: Both<&World>,
    pairing: &Pairing,
    roots: &[Both<Option<RootId>>],
    initiators: Both<LoaderId>,
) -> Vec<Move> {
    let counterparts = Both::of(|side| roots.iter().filter_map(|pair| pair[side].zip(pair[side.other()])).collect());
    let contest = Contest { worlds, pairing, counterparts, initiators };
    let mut names: Vec<_> = Side::ALL.into_iter().flat_map(|side| names_seen(worlds[side], initiators[side])).collect();
    names.par_sort_unstable();
    names.dedup();
    let moved: Vec<_> = names.into_par_iter().filter_map(|(kind, path)| contest.move_of(kind, path)).collect();
    let mut groups: BTreeMap<_, Vec<MovedName>> = BTreeMap::new();
    for one in moved {
        let roots = one.winners.map(|winner| winner.map(|item| item.root));
        groups.entry((one.reason, roots)).or_default().push(one);
    }
    let group = |((reason, winners), moved): (_, Vec<MovedName>)| {
        let (mut same, mut names) = (Vec::new(), Vec::new());
        for one in moved {
            if contest.are_identical(one.winners) { same.push(one.name) } else { names.push(one.name) }
        }
        names.sort();
        same.sort();
        let differing = names.len();
        names.append(&mut same);
        let is_certain =
            Side::ALL.iter().all(|&side| walk(worlds[side], initiators[side], &names[0]).doubts.is_empty());
        Move { winners, reason, names, differing, is_certain }
    };
    groups.into_iter().map(group).collect()
}

fn names_seen(world: &World, from: LoaderId) -> impl Iterator<Item = (Kind, &str)> {
    let files = world.application_roots(&[from]).into_iter().flat_map(|root| {
        let placed = &world.roots[root];
        let names = placed.listing.iter().flat_map(|listing| listing.distinct().map(|id| listing.name(id)));
        names.filter(|name| is_own_file(&placed.root.source, name))
    });
    files.filter_map(|file| match class_of_file(file) {
        Some(class) => Some((Kind::Class, class)),
        None => can_shadow(file).then_some((Kind::Resource, file)),
    })
}

impl Contest<'_> {
    fn move_of(&self, kind: Kind, path: &str) -> Option<MovedName> {
        // A guess follows what the loader has loaded so far, which is no difference.
        if Side::ALL.iter().any(|&side| is_a_guess(self.worlds[side], self.initiators[side], kind, path)) {
            return None;
        }
        let winners = Both::of(|side| find(self.worlds[side], self.initiators[side], kind, path));
        let is_on_the_other_side = |side: Side, winner: Item| {
            let other = self.worlds[side.other()];
            self.counterparts[side].get(&winner.root).is_some_and(|&root| {
                copies_in_loader(other, other.roots[root].loader, kind, path).iter().any(|copy| copy.root == root)
            })
        };
        let reason = match winners.if_both() {
            Some(winners) => self.reason(winners, is_on_the_other_side)?,
            // A name that only came or went with its library is that library's change.
            None => Side::ALL
                .into_iter()
                .any(|side| winners[side].is_some_and(|winner| is_on_the_other_side(side, winner)))
                .then(|| {
                    if self.worlds.old.release() == self.worlds.new.release() { Reason::Loaders } else { Reason::Jdk }
                })?,
        };
        Some(MovedName { name: Name { kind, path: path.to_owned() }, winners, reason })
    }

    /// `None` where the winners stand for each other.
    fn reason(&self, winners: Both<Item>, is_on_the_other_side: impl Fn(Side, Item) -> bool) -> Option<Reason> {
        let placed = Both::of(|side| &self.worlds[side].roots[winners[side].root]);
        let is_same_loader = self.pairing.are_paired(placed.map(|placed| placed.loader));
        let former = self.counterparts.old.get(&winners.old.root).copied();
        if (placed.old.in_jdk && placed.new.in_jdk) || (former == Some(winners.new.root) && is_same_loader) {
            return None;
        }
        let is_on_both_sides = |&side: &Side| placed[side].in_jdk || is_on_the_other_side(side, winners[side]);
        Some(match former {
            _ if !Side::ALL.iter().all(is_on_both_sides) => Reason::Libraries,
            _ if placed.old.in_jdk || placed.new.in_jdk => Reason::Jdk,
            Some(former) if is_same_loader && self.worlds.new.roots[former].loader == placed.new.loader => {
                let latter = self.counterparts.new[&winners.new.root];
                let is_fragile = self.worlds.new.order_is_fragile(former, winners.new.root)
                    && self.worlds.old.order_is_fragile(latter, winners.old.root);
                if is_fragile { Reason::DirectoryOrder } else { Reason::PathOrder }
            }
            _ => Reason::Loaders,
        })
    }

    fn are_identical(&self, winners: Both<Option<Item>>) -> bool {
        let sum = |side: Side| winners[side].and_then(|item| self.worlds[side].listing(item).checksum(item.entry));
        Both::of(sum).if_both().is_some_and(|sums| sums.old == sums.new)
    }
}
