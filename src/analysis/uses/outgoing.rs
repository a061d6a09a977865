//! What a root's classes refer to in other roots: the reverse of `uses`.

use super::Way;
use crate::facts::{ClassName, Signature};
use crate::link::{CodeLocation, Links, Reach};
use crate::resolve::find_class;
use crate::world::{Item, RootId, World};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A reference from one root into another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outgoing {
    pub caller: CodeLocation,
    pub target: Item,
    pub way: Way,
}

/// A root that another depends on.
#[derive(Debug, Clone)]
pub struct Dependency {
    pub root: RootId,
    /// One for each of its classes that is referred to, with whether that reference is reached. Those that are come
    /// first.
    pub references: Vec<(Outgoing, bool)>,
}

impl Dependency {
    pub fn reached(&self) -> usize {
        self.references.partition_point(|&(_, is_reached)| is_reached)
    }
}

/// The references of one class that leave its root, as its own loader resolves them.
pub fn outgoing(world: &World, class: Item) -> Vec<Outgoing> {
    let Ok(shape) = world.class(class) else { return Vec::new() };
    let (code, loader, mut found) = (world.code(class), world.loader_of(class), Vec::new());
    let mut add = |method: Option<Signature>, name: ClassName, way: Way| {
        let target = find_class(world, loader, name).filter(|target| target.root != class.root);
        found.extend(target.map(|target| Outgoing { caller: CodeLocation { class, method }, target, way }));
    };
    shape.supertypes().for_each(|name| add(None, name, Way::Supertype));
    let members = shape.numbered_members().map(|(id, member)| (Some(member.signature), code.uses_of(id)));
    for (member, uses) in members.chain([(None, code.uses_of_class())]) {
        // A field's type and annotations belong to its class.
        let method = member.filter(|member| member.is_method());
        for reference in uses.iter().filter_map(|one| one.reference()) {
            Way::of(reference.usage()).into_iter().for_each(|way| add(method, reference.owner(), way));
        }
        member.into_iter().flat_map(Signature::classes).for_each(|name| add(method, name, Way::Signature));
    }
    found
}

/// The most used first, and the JDK's modules last.
pub fn dependencies(world: &World, links: &Links, reach: &Reach, root: RootId) -> Vec<Dependency> {
    let with_reach = |one: Outgoing| (one, reach.place(world, one.caller).is_some());
    let classes = links.classes_of(root).par_iter();
    let mut all: Vec<(Outgoing, bool)> =
        classes.flat_map_iter(|&class| outgoing(world, class)).map(with_reach).collect();
    all.sort_by_key(|&(one, is_reached)| (one.target, !is_reached, one.way));
    all.dedup_by_key(|(one, _)| one.target);
    all.sort_by_key(|&(one, is_reached)| (!is_reached, world.class_name(one.target)));
    let mut by_root = BTreeMap::<RootId, Vec<_>>::new();
    all.into_iter().for_each(|reference| by_root.entry(reference.0.target.root).or_default().push(reference));
    let mut dependencies: Vec<_> =
        by_root.into_iter().map(|(root, references)| Dependency { root, references }).collect();
    dependencies.sort_by_key(|it| (world.roots[it.root].in_jdk, Reverse((it.reached(), it.references.len()))));
    dependencies
}
