//! Tells the application's own code from its libraries, whose unresolved references are mostly harmless.

use super::links::Links;
use crate::facts::{Facts, Need};
use crate::model::{IdRange, Kind, Order, Origin, Source};
use crate::resolve::find;
use crate::world::{RootId, World};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// A jar with code from this many vendors is a fat jar.
const MIN_VENDORS_OF_FAT_JAR: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Written for this application, so all of it is meant to run.
    Own,
    Library,
    /// Libraries merged into one jar, which loses most of what they declared.
    FatJar,
}

/// The role of each root.
#[derive(Debug, Default)]
pub struct Roles {
    own: BTreeSet<RootId>,
    fat_jars: BTreeSet<RootId>,
}

impl Roles {
    pub fn of(world: &World, links: &Links) -> Self {
        let fat_jars: BTreeSet<RootId> =
            links.roots.par_iter().copied().filter(|&root| is_fat_jar(world, root)).collect();
        let mains = world.spec.mains.iter().filter_map(|main| find(world, main.loader, Kind::Class, &main.class));
        let main_roots: Vec<RootId> = mains.map(|item| item.root).collect();
        let is_own = |&root: &RootId| {
            let placed = &world.roots[root].root;
            if placed.is_platform || fat_jars.contains(&root) {
                return false;
            }
            let is_unreleased =
                || world.identity(root).artifact.version.as_ref().is_none_or(|version| version.ends_with("SNAPSHOT"));
            let is_top_level = main_roots.contains(&root) || !links.used_roots.contains(&root);
            !placed.source.is_jar()
                || placed.why == Origin::Job
                || (is_top_level && (is_unreleased() || is_first_on_class_path(world, root)))
        };
        Self { own: links.roots.iter().copied().filter(is_own).collect(), fat_jars }
    }

    /// The same roles in an edited world with `roots` roots. `before` maps each of them to its root in this world.
    pub fn translated(&self, roots: usize, before: impl Fn(RootId) -> Option<RootId>) -> Self {
        let among = |set: &BTreeSet<RootId>| {
            IdRange::up_to(roots).filter(|&root| before(root).is_some_and(|root| set.contains(&root))).collect()
        };
        Self { own: among(&self.own), fat_jars: among(&self.fat_jars) }
    }

    pub fn of_root(&self, root: RootId) -> Role {
        match (self.own.contains(&root), self.fat_jars.contains(&root)) {
            (true, _) => Role::Own,
            (_, true) => Role::FatJar,
            _ => Role::Library,
        }
    }

    pub fn is_own(&self, root: RootId) -> bool {
        self.own.contains(&root)
    }
}

pub fn is_fat_jar(world: &World, root: RootId) -> bool {
    let Some(facts) = world.roots[root].facts.as_deref() else { return false };
    // `org/acme` is one vendor, and so is `scala`.
    let vendor = |package: &str| {
        let is_domain = package.split('/').next().is_some_and(|first| first.len() <= 3);
        package.split('/').take(if is_domain { 2 } else { 1 }).collect::<Vec<_>>().join("/")
    };
    let vendors: BTreeSet<String> = facts.packages().iter().map(|package| vendor(package)).collect();
    let has_libraries = facts.identity().embedded.len() > 1
        || (vendors.len() >= MIN_VENDORS_OF_FAT_JAR && !has_its_libraries_beside_it(world, root, facts));
    has_libraries && world.roots[root].root.source.is_jar()
}

/// True if most of the jar's required dependencies are separate jars. Its foreign classes are then only patches.
fn has_its_libraries_beside_it(world: &World, root: RootId, facts: &Facts) -> bool {
    let others = world.application_roots(&[world.roots[root].loader]);
    let others = others.into_iter().filter(|&other| world.roots[other].listing.is_some());
    let names: BTreeSet<&str> = others.map(|other| world.identity(other).artifact.name.as_str()).collect();
    let declared = facts.declarations().poms.iter().flat_map(|pom| &pom.dependencies);
    let (beside, elsewhere): (Vec<_>, Vec<_>) = declared
        .filter(|dependency| dependency.need == Need::Required)
        .partition(|dependency| names.contains(dependency.artifact.name.as_str()));
    beside.len() > elsewhere.len()
}

/// True if the jar is listed first and is in another folder than the libraries, as in `-cp shop.jar:lib/*`.
fn is_first_on_class_path(world: &World, root: RootId) -> bool {
    let on_path = |root: &RootId| world.roots[*root].root.module.is_none();
    let mut path = world.loaders[world.roots[root].loader].roots.clone().filter(on_path);
    let folder = |root: RootId| match &world.roots[root].root.source {
        Source::Jar(path) => path.parent(),
        _ => None,
    };
    path.next() == Some(root)
        && world.roots[root].root.order == Order::Fixed
        && path.next().is_some_and(|second| folder(second) != folder(root))
}
