//! The chain of dependencies that brought each root: by the build tool's graph, else by the jars' own POMs.

use crate::facts::{Artifact, Need};
use crate::model::{Build, LoaderId};
use crate::world::{RootId, World};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

/// The dependents that brought a root.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Via {
    /// From the top down to the root's nearest dependent.
    pub chain: Vec<Artifact>,
    pub basis: Basis,
}

/// What a chain rests on, the surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// The build tool reported it.
    Build,
    /// Each jar's POM requires the next, at a version that it states. The build may still have had another reason.
    Poms,
    /// Some POM leaves the version to a parent POM or a BOM, which may also confine the dependency to tests.
    IncompletePoms,
}

/// A root that nothing is known to need has none.
pub type Chains = BTreeMap<RootId, Via>;

pub fn chains(world: &World, from: LoaderId) -> Chains {
    let roots = world.application_roots(&[from]);
    let Some(build) = world.spec.builds.get(&from) else { return by_poms(world, from, &roots) };
    let via = |root| Some((root, Via { chain: by_the_build(world, build, root)?, basis: Basis::Build }));
    roots.into_iter().filter_map(via).collect()
}

fn by_the_build(world: &World, build: &Build, root: RootId) -> Option<Vec<Artifact>> {
    let request = build.bringer_of(world.roots[root].root.source.path()?)?;
    let above = build.dependencies[request].parent.map(|parent| build.lineage(parent)).unwrap_or_default();
    let libraries = above.into_iter().map(|id| &build.dependencies[id].library);
    Some([&build.module].into_iter().chain(libraries).map(Artifact::from).collect())
}

fn by_poms(world: &World, from: LoaderId, roots: &[RootId]) -> Chains {
    let mut by_name: HashMap<&str, Vec<RootId>> = HashMap::new();
    for &root in roots {
        by_name.entry(&world.identity(root).artifact.name).or_default().push(root);
    }
    let needs: BTreeMap<RootId, Vec<(RootId, Basis)>> =
        roots.par_iter().map(|&root| (root, required_by(world, root, &by_name))).collect();
    let mains =
        world.spec.mains.iter().chain(&world.spec.job_mains).filter(|main| world.descends_from(from, main.loader));
    let main_roots =
        mains.filter_map(|main| crate::resolve::find(world, main.loader, crate::model::Kind::Class, &main.class));
    let main_roots: Vec<RootId> = main_roots.map(|item| item.root).filter(|root| needs.contains_key(root)).collect();

    let mut chains = Chains::new();
    for basis in [Basis::Poms, Basis::IncompletePoms] {
        let is_sure_enough = |&&(_, own): &&(RootId, Basis)| own <= basis;
        let needed_by = |root: &RootId| needs[root].iter().filter(is_sure_enough).map(|&(root, _)| root).collect();
        let needs = roots.iter().map(|root| (*root, needed_by(root))).collect();
        for (root, chain) in shortest_chains(world, &needs, &main_roots) {
            if !chain.is_empty() {
                chains.entry(root).or_insert(Via { chain, basis });
            }
        }
    }
    chains
}

/// Breadth first, as Maven goes: from the main class's root, then from each root that no other requires.
fn shortest_chains(
    world: &World,
    needs: &BTreeMap<RootId, Vec<RootId>>,
    main_roots: &[RootId],
) -> BTreeMap<RootId, Vec<Artifact>> {
    let needed: HashSet<&RootId> = needs.values().flatten().collect();
    let unneeded: Vec<RootId> = needs.keys().copied().filter(|root| !needed.contains(root)).collect();
    let mut chains: BTreeMap<RootId, Vec<Artifact>> = BTreeMap::new();
    for tops in [main_roots, &unneeded] {
        let mut pending: VecDeque<RootId> = tops.iter().copied().filter(|top| !chains.contains_key(top)).collect();
        chains.extend(pending.iter().map(|&top| (top, Vec::new())));
        while let Some(dependent) = pending.pop_front() {
            let mut chain = chains[&dependent].clone();
            chain.push(own_artifact(world, dependent));
            for &needed in &needs[&dependent] {
                chains.entry(needed).or_insert_with(|| {
                    pending.push_back(needed);
                    chain.clone()
                });
            }
        }
    }
    chains
}

/// A class folder has no identity, but a WAR's or a Spring Boot jar's may hold its POM.
fn own_artifact(world: &World, root: RootId) -> Artifact {
    let placed = &world.roots[root];
    let pom = placed.facts.as_deref().and_then(|facts| facts.declarations().poms.first());
    pom.filter(|_| !placed.root.source.is_jar()).map_or(&world.identity(root).artifact, |pom| &pom.artifact).clone()
}

/// The roots that its POM requires. Of two versions of a library, the one that it names; both where it names neither.
fn required_by(world: &World, root: RootId, by_name: &HashMap<&str, Vec<RootId>>) -> Vec<(RootId, Basis)> {
    let own = own_artifact(world, root);
    let poms = world.roots[root].facts.iter().flat_map(|facts| &facts.declarations().poms);
    let dependencies = poms.filter(|pom| pom.artifact.name == own.name).flat_map(|pom| &pom.dependencies);
    let mut needed = Vec::new();
    for wanted in
        dependencies.filter(|dependency| dependency.need == Need::Required).map(|dependency| &dependency.artifact)
    {
        let artifact = |other: &RootId| &world.identity(*other).artifact;
        let alike = by_name
            .get(wanted.name.as_str())
            .into_iter()
            .flatten()
            .filter(|other| **other != root && artifact(other).is_same_library(wanted));
        let (exact, others): (Vec<RootId>, Vec<RootId>) =
            alike.partition(|other| artifact(other).version == wanted.version);
        let basis = if wanted.version.is_some() { Basis::Poms } else { Basis::IncompletePoms };
        needed.extend((if exact.is_empty() { others } else { exact }).into_iter().map(|root| (root, basis)));
    }
    needed
}
