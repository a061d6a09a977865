//! Tells the application's own code from its libraries, whose loose ends are mostly harmless.

use super::links::Links;
use crate::facts::{Facts, Need};
use crate::model::{Kind, Order, Origin, Source};
use crate::resolve::find;
use crate::world::{RootId, World};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Code from this many makers in one jar makes it a bundle.
const MAKERS_OF_A_BUNDLE: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Written for this application, so all of it is meant to run.
    Own,
    Library,
    /// A fat jar: libraries merged into one, which lost most of what they declared.
    Bundle,
}

#[derive(Debug, Default)]
pub struct Roles {
    own: BTreeSet<RootId>,
    bundles: BTreeSet<RootId>,
}

impl Roles {
    pub fn of(world: &World, links: &Links) -> Self {
        let bundles: BTreeSet<RootId> =
            links.roots.par_iter().copied().filter(|&root| is_bundle(world, root)).collect();
        let mains = world.spec.mains.iter().filter_map(|main| find(world, main.loader, Kind::Class, &main.class));
        let main_roots: Vec<RootId> = mains.map(|item| item.root).collect();
        let is_own = |&root: &RootId| {
            let placed = &world.roots[root].root;
            if placed.is_platform || bundles.contains(&root) {
                return false;
            }
            let is_unreleased =
                || world.identity(root).artifact.version.as_ref().is_none_or(|version| version.ends_with("SNAPSHOT"));
            let stands_on_top = main_roots.contains(&root) || !links.used_roots.contains(&root);
            !placed.source.is_jar()
                || placed.why == Origin::Job
                || (stands_on_top && (is_unreleased() || leads_the_path(world, root)))
        };
        Self { own: links.roots.iter().copied().filter(is_own).collect(), bundles }
    }

    /// For a world with so many roots, of which `before` gives each one's like in this world.
    pub fn translated(&self, roots: usize, before: impl Fn(RootId) -> Option<RootId>) -> Self {
        let among = |set: &BTreeSet<RootId>| {
            (0..roots).filter(|&root| before(root).is_some_and(|root| set.contains(&root))).collect()
        };
        Self { own: among(&self.own), bundles: among(&self.bundles) }
    }

    pub fn of_root(&self, root: RootId) -> Role {
        match (self.own.contains(&root), self.bundles.contains(&root)) {
            (true, _) => Role::Own,
            (_, true) => Role::Bundle,
            _ => Role::Library,
        }
    }

    pub fn is_own(&self, root: RootId) -> bool {
        self.own.contains(&root)
    }
}

fn is_bundle(world: &World, root: RootId) -> bool {
    let Some(facts) = world.roots[root].facts.as_deref() else { return false };
    // `org/acme` is one maker, and so is `scala`.
    let maker = |package: &str| {
        let is_domain = package.split('/').next().is_some_and(|first| first.len() <= 3);
        package.split('/').take(if is_domain { 2 } else { 1 }).collect::<Vec<_>>().join("/")
    };
    let makers: BTreeSet<String> = facts.packages().iter().map(|package| maker(package)).collect();
    let has_libraries = facts.identity().embedded.len() > 1
        || (makers.len() >= MAKERS_OF_A_BUNDLE && !has_its_libraries_beside_it(world, root, facts));
    has_libraries && world.roots[root].root.source.is_jar()
}

/// A thin jar may hold a patched class of several other makers.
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

/// As in `-cp shop.jar:lib/*`: named first, and apart from the libraries.
fn leads_the_path(world: &World, root: RootId) -> bool {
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
