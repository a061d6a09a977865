//! Finds the callers that link against one copy of a duplicated class and not against another.

use super::duplicates::{Duplicate, Group};
use super::likeness::{Relation, differing_members, is_identical, same_shape};
use super::link::{BATCH, Fault, Linker, live_classes};
use crate::model::{Kind, LoaderId};
use crate::resolve::{Preference, define};
use crate::world::{Item, World};
use foldhash::HashMap;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone)]
pub struct Break {
    pub fault: Fault,
    /// False if it takes another directory order to fail.
    pub is_now: bool,
    /// The copy that the caller fails with, and the one that it works with.
    pub failing: Item,
    pub working: Item,
}

/// A winner and one copy that differs from it in a way that linking could notice.
struct Rivalry {
    group: usize,
    winner: Item,
    rival: Item,
}

#[derive(Default)]
struct Contested<'w> {
    rivalries: Vec<Rivalry>,
    by_member: HashMap<(&'w str, &'w str), Vec<usize>>,
    by_class: HashMap<&'w str, Vec<usize>>,
    /// The rivalries in which any use of the class may fail, not just that of some members.
    whole: BTreeSet<usize>,
}

/// Each break, with the index of its group.
pub fn find(world: &World, from: LoaderId, groups: &[Group]) -> Vec<(usize, Break)> {
    let mut contested = Contested::default();
    for (index, group) in groups.iter().enumerate() {
        for member in group.members.iter().filter(|member| member.kind == Kind::Class) {
            contested.add(world, index, member);
        }
    }
    if contested.rivalries.is_empty() {
        return Vec::new();
    }
    let callers = live_classes(world, &world.application_roots(&[from]));
    let in_batch = |callers: &[Item]| {
        let mut linker = Linker::new(world, None);
        let mut supposing = BTreeMap::new();
        callers.iter().flat_map(|&caller| contested.breaks_of(&mut linker, &mut supposing, caller)).collect::<Vec<_>>()
    };
    callers.par_chunks(BATCH).flat_map_iter(in_batch).collect()
}

impl<'w> Contested<'w> {
    fn add(&mut self, world: &'w World, group: usize, duplicate: &Duplicate) {
        let winner = duplicate.winner;
        let mut tried: Vec<Item> = Vec::new();
        for &(rival, _) in duplicate.shadowed.iter().filter(|(_, relation)| *relation != Relation::Identical) {
            let is_fragile = |copy: Item| world.order_is_fragile(winner.root, copy.root);
            if tried.iter().any(|&other| is_fragile(other) == is_fragile(rival) && is_identical(world, other, rival)) {
                continue;
            }
            tried.push(rival);
            let index = self.rivalries.len();
            let classes = world.class(winner).ok().zip(world.class(rival).ok());
            let members: Vec<_> = classes.into_iter().flat_map(|(a, b)| differing_members(a, b)).collect();
            let is_whole = classes.is_none_or(|(a, b)| {
                !same_shape(a, b)
                    || (a.major != b.major && define(world, winner).is_ok() != define(world, rival).is_ok())
            });
            if is_whole {
                self.whole.insert(index);
            } else if members.is_empty() {
                continue;
            }
            for member in members {
                self.by_member.entry((member.name, member.descriptor)).or_default().push(index);
            }
            self.by_class.entry(world.class_name(winner)).or_default().push(index);
            self.rivalries.push(Rivalry { group, winner, rival });
        }
    }

    /// A quick pass, so that few classes have to be linked twice.
    fn touched_by(&self, linker: &mut Linker<'w>, caller: Item) -> BTreeSet<usize> {
        let world = linker.world;
        let Ok(class) = world.class(caller) else { return BTreeSet::new() };
        let of_class = |name: &str| self.by_class.get(name).into_iter().flatten().copied();
        let mut touched: BTreeSet<usize> = class.interfaces().chain(class.superclass()).flat_map(of_class).collect();
        let owners = class.references_by_owner().map(|(owner, _)| owner);
        touched.extend(owners.flat_map(of_class).filter(|index| self.whole.contains(index)));
        for reference in class.references() {
            for &index in self.by_member.get(&(reference.name, reference.descriptor)).into_iter().flatten() {
                let winner = self.rivalries[index].winner;
                if reference.owner == world.class_name(winner)
                    || (reference.name != "<init>"
                        && linker
                            .class(world.loader_of(caller), reference.owner)
                            .is_some_and(|owner| linker.is_subtype(owner, winner)))
                {
                    touched.insert(index);
                }
            }
        }
        touched
    }

    fn breaks_of(
        &self,
        linker: &mut Linker<'w>,
        supposing: &mut BTreeMap<Preference, Linker<'w>>,
        caller: Item,
    ) -> Vec<(usize, Break)> {
        let world = linker.world;
        let touched = self.touched_by(linker, caller);
        if touched.is_empty() {
            return Vec::new();
        }
        let now = linker.faults_of(caller);
        let mut otherwise: BTreeMap<Preference, (Item, Vec<Fault>)> = BTreeMap::new();
        let mut breaks = Vec::new();
        for &Rivalry { group, winner, rival } in touched.iter().map(|&index| &self.rivalries[index]) {
            let is_fragile = world.order_is_fragile(winner.root, rival.root);
            if now.is_empty() && !is_fragile {
                continue;
            }
            let preference = Preference::of(world, rival, winner);
            let other = supposing.entry(preference).or_insert_with(|| Linker::new(world, Some(preference)));
            let (stand_in, faults) = otherwise.entry(preference).or_insert_with(|| {
                let stand_in = other.class(world.loader_of(caller), world.class_name(caller)).unwrap_or(caller);
                (stand_in, other.faults_of(stand_in))
            });
            let would_fail = if is_fragile && *stand_in == caller { &faults[..] } else { &[] };
            for (linker, failing_faults, working_faults, failing, working) in
                [(&mut *linker, &now[..], &faults[..], winner, rival), (other, would_fail, &now[..], rival, winner)]
            {
                for fault in failing_faults.iter().filter(|fault| {
                    !working_faults
                        .iter()
                        .any(|same| same.owner == fault.owner && (same.member.is_none() || same.member == fault.member))
                }) {
                    if !fault.is_left_behind(world)
                        && fault.culprit().is_some_and(|culprit| linker.is_subtype(culprit, failing))
                    {
                        breaks
                            .push((group, Break { fault: fault.clone(), is_now: failing == winner, failing, working }));
                    }
                }
            }
        }
        breaks
    }
}
