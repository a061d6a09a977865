//! Names that more than one root holds, grouped by those roots and graded by the harm that they do.

pub use super::breakage::Break;

use super::breakage;
use super::fix::Fix;
use super::likeness::{Relation, relation};
use crate::model::name::simple_name;
use crate::model::{Kind, LoaderId, Name};
use crate::resolve::{contest, find};
use crate::world::{Item, RootId, World};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Files that describe their own jar, and those of which every copy is read.
const NOT_RIVALS: &str = "manifest.mf index.list dependencies about.html about.properties package.html overview.html \
    module-info.class plugin.xml plugin.properties git.properties beans.xml web-fragment.xml spring.factories \
    spring.handlers spring.schemas spring.tooling spring.components spring.provides reference.conf log4j2plugins.dat \
    io.netty.versions.properties rootdoc.txt .gitkeep .keep";
const PAPERWORK: [&str; 8] =
    ["licen", "notice", "readme", "copying", "copyright", "changelog", "authors", "third-party"];
const ADDING_FOLDERS: [&str; 7] =
    ["maven/", "services/", "native-image/", "spring/", "proguard/", "versions/", "spring-"];
const SIGNATURE_ENDINGS: [&str; 5] = [".sf", ".rsa", ".dsa", ".ec", ".kotlin_module"];
const CONFIGURATION_ENDINGS: [&str; 8] = [".xml", ".properties", ".yml", ".yaml", ".conf", ".json", ".cfg", ".ini"];

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    Breaks,
    Risky,
    Harmless,
}

#[derive(Debug, Clone)]
pub struct Duplicate {
    pub kind: Kind,
    pub winner: Item,
    /// In the order of the group's roots.
    pub shadowed: Vec<(Item, Relation)>,
}

impl Duplicate {
    pub fn name(&self, world: &World) -> Name {
        Name::of_file(world.file_name(self.winner))
    }

    pub fn relation(&self) -> Relation {
        self.shadowed.iter().map(|&(_, relation)| relation).max().unwrap_or(Relation::Identical)
    }
}

#[derive(Debug, Clone)]
pub struct Group {
    pub from: LoaderId,
    /// The winner first.
    pub roots: Vec<RootId>,
    /// The most different first.
    pub members: Vec<Duplicate>,
    pub harm: Harm,
    /// Only a directory's listing puts the winner first.
    pub order_sensitive: bool,
    /// Another loader uses its own copy, so that both are live.
    pub defined_twice: bool,
    /// Those that fail now, then those that would in another order.
    pub breaks: Vec<Break>,
    /// For the first of them.
    pub fix: Option<Fix>,
}

impl Group {
    pub fn count(&self, wanted: impl Fn(&Duplicate) -> bool) -> usize {
        self.members.iter().filter(|member| wanted(member)).count()
    }
}

/// Graded by comparing the copies alone, which is quick.
pub fn groups(world: &World, from: LoaderId) -> Vec<Group> {
    let duplicate = |filed: crate::index::Filed| {
        let name = Name::of_file(world.index.listing(filed.source)?.name(filed.entry));
        if name.kind == Kind::Resource && !can_hide_its_like(&name.path) {
            return None;
        }
        let (winner, mut others) = contest(world, from, name.kind, &name.path);
        let winner = winner?;
        others.retain(|other| !(world.roots[other.root].in_jdk && world.roots[winner.root].in_jdk));
        let shadowed: Vec<_> =
            others.into_iter().map(|other| (other, relation(world, name.kind, winner, other))).collect();
        (!shadowed.is_empty()).then_some(Duplicate { kind: name.kind, winner, shadowed })
    };
    let duplicates: Vec<Duplicate> = world.index.repeated().into_par_iter().filter_map(duplicate).collect();
    let mut by_roots: BTreeMap<Vec<RootId>, Vec<Duplicate>> = BTreeMap::new();
    for duplicate in duplicates {
        let roots = [duplicate.winner.root].into_iter().chain(duplicate.shadowed.iter().map(|(item, _)| item.root));
        by_roots.entry(roots.collect()).or_default().push(duplicate);
    }
    let mut groups: Vec<Group> =
        by_roots.into_par_iter().map(|(roots, members)| group(world, from, roots, members)).collect();
    sort(&mut groups);
    groups
}

/// Also finds who would fail to link, for which every class on the path is read.
pub fn ranked(world: &World, from: LoaderId) -> Vec<Group> {
    let mut groups = groups(world, from);
    for (group, found) in breakage::find(world, from, &groups) {
        groups[group].harm = Harm::Breaks;
        groups[group].breaks.push(found);
    }
    for group in &mut groups {
        // One from each calling jar before a second from any.
        let mut seen: BTreeMap<RootId, usize> = BTreeMap::new();
        group.breaks.sort_by_cached_key(|found| {
            (!found.is_now, *seen.entry(found.fault.caller.root).and_modify(|times| *times += 1).or_default())
        });
        group.fix = group.breaks.first().map(|found| Fix::prefer(world, found.working.root, found.failing.root));
    }
    sort(&mut groups);
    groups
}

fn sort(groups: &mut [Group]) {
    groups.sort_by_cached_key(|group| {
        let is_now = group.breaks.iter().any(|found| found.is_now);
        let callers: BTreeSet<RootId> = group.breaks.iter().map(|found| found.fault.caller.root).collect();
        let weight =
            (is_now, callers.len(), group.count(|member| member.relation() == Relation::Api), group.members.len());
        (group.harm, std::cmp::Reverse(weight), group.roots.clone())
    });
}

fn group(world: &World, from: LoaderId, roots: Vec<RootId>, mut members: Vec<Duplicate>) -> Group {
    members.sort_by_key(|member| (member.kind, std::cmp::Reverse(member.relation()), world.file_name(member.winner)));
    let is_risky = |member: &Duplicate| match member.kind {
        Kind::Class => member.relation() == Relation::Api,
        Kind::Resource => {
            let file = world.file_name(member.winner);
            member.relation() != Relation::Identical
                && CONFIGURATION_ENDINGS.iter().any(|ending| file.ends_with(ending))
        }
    };
    let is_live_too = |member: &Duplicate| {
        member.kind == Kind::Class
            && member.shadowed.iter().any(|&(copy, _)| {
                world.loader_of(copy) != world.loader_of(member.winner)
                    && find(world, world.loader_of(copy), Kind::Class, world.class_name(copy)) == Some(copy)
            })
    };
    Group {
        from,
        harm: if members.iter().any(is_risky) { Harm::Risky } else { Harm::Harmless },
        order_sensitive: roots[1..].iter().any(|&other| world.order_is_fragile(roots[0], other)),
        defined_twice: members.iter().any(is_live_too),
        breaks: Vec::new(),
        fix: None,
        roots,
        members,
    }
}

fn can_hide_its_like(path: &str) -> bool {
    let path = path.to_lowercase();
    let file = simple_name(&path);
    let is_paperwork = PAPERWORK.iter().any(|word| file.contains(word) || path.starts_with(word));
    let is_metadata = path.strip_prefix("meta-inf/").is_some_and(|rest| {
        ADDING_FOLDERS.iter().chain(&PAPERWORK).any(|folder| rest.starts_with(folder))
            || SIGNATURE_ENDINGS.iter().any(|ending| rest.ends_with(ending))
    });
    !(file.is_empty() || is_paperwork || is_metadata || NOT_RIVALS.split(' ').any(|name| name == file))
}
