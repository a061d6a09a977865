//! What two JVMs have really loaded, where both were observed.
//!
//! A JVM loads classes as it needs them, so a class that only one has loaded so far is no difference.

use super::sides::{Both, Side};
use crate::model::{APP, Kind, LoadedClass, LoaderId, Name, OnDisk};
use crate::resolve::{find, is_a_guess, item_of};
use crate::world::{RootId, World};
use std::collections::{BTreeMap, BTreeSet};

/// The classes that both JVMs have loaded, from different jars or from different versions of one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct LoadedElsewhere {
    pub roots: Both<RootId>,
    /// Those whose class files are known to differ come first.
    pub names: Vec<Name>,
    pub differing: usize,
}

/// A jar that both sides have, and that only one JVM has loaded classes from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct LoadedOnOneSide {
    pub roots: Both<RootId>,
    pub side: Side,
}

/// `roots` pairs the roots that the two initiating loaders see.
pub fn elsewhere(
    worlds: Both<&World>,
    roots: &[Both<Option<RootId>>],
    initiators: Both<LoaderId>,
) -> Vec<LoadedElsewhere> {
    let Some(observed) = worlds.map(World::observed).if_both() else { return Vec::new() };
    let paired: BTreeSet<Both<RootId>> = roots.iter().filter_map(|pair| pair.if_both()).collect();
    let mut names = BTreeSet::new();
    for side in Side::ALL {
        // The JDK is a change of its own.
        let loaders = worlds[side].spec.ancestry(initiators[side]).filter(|&loader| loader >= APP);
        names.extend(loaders.flat_map(|loader| observed[side].defined_by(loader)).map(|class| &*class.name));
    }
    // For each pair of roots, whether each class is known to differ, and its name.
    let mut groups: BTreeMap<Both<RootId>, Vec<(bool, &str)>> = BTreeMap::new();
    for name in names {
        let Some(classes) = Both::of(|side| loaded_for(worlds[side], initiators[side], name)).if_both() else {
            continue;
        };
        let Some(roots) = Both::of(|side| worlds[side].root_of_loaded(classes[side])).if_both() else { continue };
        if Side::ALL.iter().all(|&side| worlds[side].roots[roots[side]].in_jdk) {
            continue;
        }
        let checksums = Both::of(|side| checksum(worlds[side], classes[side])).if_both();
        let differs = checksums.is_some_and(|checksums| checksums.old != checksums.new);
        let artifacts = Both::of(|side| &worlds[side].identity(roots[side]).artifact);
        if differs || !paired.contains(&roots) || artifacts.old.is_other_version(artifacts.new) {
            groups.entry(roots).or_default().push((differs, name));
        }
    }
    let change = |(roots, mut classes): (_, Vec<(bool, &str)>)| {
        classes.sort_by_key(|&(differs, _)| !differs);
        let differing = classes.partition_point(|&(differs, _)| differs);
        LoadedElsewhere { roots, names: classes.into_iter().map(|(_, name)| Name::class(name)).collect(), differing }
    };
    groups.into_iter().map(change).collect()
}

/// The class that this loader gives for the name, if the JVM has loaded it.
fn loaded_for<'w>(world: &'w World, initiator: LoaderId, name: &str) -> Option<&'w LoadedClass> {
    let observed = world.observed()?;
    let by_delegation = || {
        let item =
            find(world, initiator, Kind::Class, name).filter(|_| !is_a_guess(world, initiator, Kind::Class, name))?;
        world.loaded_class(item)
    };
    observed.known_to(initiator, name).map(|id| observed.class(id)).or_else(by_delegation)
}

/// `None` if the file that was loaded can no longer be read.
fn checksum(world: &World, class: &LoadedClass) -> Option<u32> {
    let item = item_of(world, class)?;
    let is_overwritten = !world.roots[item.root].root.source.is_jar() && class.on_disk > Some(OnDisk::Same);
    world.listing(item).checksum(item.entry).filter(|_| !is_overwritten)
}

pub fn on_one_side(worlds: Both<&World>, roots: &[Both<Option<RootId>>]) -> Vec<LoadedOnOneSide> {
    let Some(observed) = worlds.map(World::observed).if_both() else { return Vec::new() };
    let change = |roots: Both<RootId>| {
        let is_used = Both::of(|side| worlds[side].loaded_count(roots[side]).is_some_and(|classes| classes > 0));
        let side = Side::ALL.into_iter().find(|&side| is_used[side] && !is_used[side.other()])?;
        let is_jar = worlds[side].roots[roots[side]].root.source.is_jar();
        (is_jar && observed[side.other()].is_complete).then_some(LoadedOnOneSide { roots, side })
    };
    roots.iter().filter_map(|pair| pair.if_both()).filter_map(change).collect()
}
