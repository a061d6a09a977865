//! Finds the request whose version was omitted for conflict and so caused a finding, and the version to pin.

use super::{Branch, Change, Fate, Proposal, branch, dependency_of};
use crate::analysis::diagnostic::Diagnostic;
use crate::facts::Artifact;
use crate::model::name::{class_of_file, package_of};
use crate::model::{Build, Choice, Coordinates, DependencyId, Kind, Tool, Version};
use crate::world::{RootId, World};
use std::cmp::Reverse;

/// `com/google` is shared by unrelated libraries, `com/google/common` is not.
const MIN_SHARED_PARTS: usize = 3;

/// `branches` are those of the suspects, which serve where no request lost.
pub(super) fn conflict(
    world: &World,
    build: &Build,
    diagnostic: &Diagnostic,
    branches: Vec<Branch>,
) -> Option<Proposal> {
    if let Some(lost) = lost_request(world, build, diagnostic) {
        let branches = vec![branch(build, lost, Fate::Lost), winning_branch(build, lost)];
        return Some(Proposal { branches, change: Some(Change::Pin(pins(build, lost))) });
    }
    // A dependency that is optional or provided makes no request, but the caller's POM still names its version.
    let wanted = diagnostic.wanted.as_ref()?;
    let mut used = build.dependencies.iter().map(|request| &request.library);
    let used = used.find(|library| wanted.is_same_library(&Artifact::from(*library)))?;
    let version = wanted.version.as_ref().filter(|version| **version != used.version)?;
    Some(Proposal { branches, change: Some(Change::Pin(vec![used.at(version)])) })
}

/// A suspect's own request counts before one that its dependencies make.
fn lost_request(world: &World, build: &Build, diagnostic: &Diagnostic) -> Option<DependencyId> {
    // The module's own classes come from no dependency, and so stand for the top of the graph.
    let is_built = |root: &&RootId| {
        world.roots[**root].root.source.path().is_some_and(|path| build.class_path.iter().any(|own| own == path))
    };
    let requesters: Vec<Option<DependencyId>> =
        diagnostic.roots.iter().filter(is_built).map(|&root| dependency_of(world, build, root)).collect();
    let mut candidates = Vec::new();
    for &requester in &requesters {
        for id in build.requests_below(requester).into_iter().filter(|&id| build.dependencies[id].lost.is_some()) {
            let request = &build.dependencies[id];
            let is_suspect = requesters.contains(&Some(build.first_of(id)));
            let is_wanted = diagnostic
                .wanted
                .as_ref()
                .is_some_and(|wanted| wanted.is_same_library(&Artifact::from(&request.library)));
            let nearness = nearness(world, build, id, diagnostic);
            if is_suspect || is_wanted || nearness > 0 {
                candidates.push((Reverse((is_wanted, is_suspect, nearness, request.parent == requester)), id));
            }
        }
    }
    candidates.into_iter().min_by_key(|&(rank, _)| rank).map(|(_, id)| id)
}

/// How well the jar in use fits a class that no root has: the most leading parts that one of its packages shares.
fn nearness(world: &World, build: &Build, request: DependencyId, diagnostic: &Diagnostic) -> usize {
    let Some(name) = diagnostic.name.as_ref().filter(|name| name.kind == Kind::Class) else { return 0 };
    if crate::resolve::find(world, diagnostic.from, name.kind, &name.path).is_some() {
        return 0;
    }
    let package = package_of(&name.path);
    let jars = world.loaders[diagnostic.from]
        .roots
        .clone()
        .filter(|&root| dependency_of(world, build, root) == Some(build.first_of(request)));
    let listings = jars.filter_map(|root| world.roots[root].listing.as_deref());
    let classes = listings.flat_map(|listing| listing.ids().filter_map(|id| class_of_file(listing.name(id))));
    let shared = |class: &str| {
        let own = package_of(class);
        let parts = own.split('/').zip(package.split('/')).take_while(|(one, other)| one == other).count();
        if parts >= MIN_SHARED_PARTS || parts == own.split('/').count() {
            parts + usize::from(own == package)
        } else {
            0
        }
    };
    classes.map(shared).max().unwrap_or(0)
}

fn winning_branch(build: &Build, lost: DependencyId) -> Branch {
    let request = &build.dependencies[lost];
    let asks_for_it =
        |&id: &DependencyId| build.dependencies[id].library == request.library && build.dependencies[id].lost.is_none();
    let winner = match build.tool {
        Tool::Maven => Some(build.first_of(lost)).filter(|id| asks_for_it(id) && request.choice == Choice::Mediated),
        Tool::Gradle => build.dependencies.indices().find(asks_for_it),
    };
    let Some(winner) = winner else { return Branch { steps: vec![request.library.clone()], fate: Fate::Pinned } };
    let fate = match build.tool {
        Tool::Maven if build.lineage(winner).len() < build.lineage(lost).len() => Fate::Nearer,
        Tool::Maven => Fate::First,
        Tool::Gradle if is_newer(&request.library.version, request.lost.as_deref().unwrap_or_default()) => {
            Fate::Highest
        }
        Tool::Gradle => Fate::Pinned,
    };
    branch(build, winner, fate)
}

fn pins(build: &Build, lost: DependencyId) -> Vec<Coordinates> {
    let request = &build.dependencies[lost];
    let (library, requested) = (&request.library, request.lost.as_deref().unwrap_or_default());
    let all_lost = build.dependencies.iter().filter(|other| other.is_for_run_time);
    let all_lost: Vec<Coordinates> =
        all_lost.filter_map(|other| Some(other.library.at(other.lost.as_deref()?))).collect();
    if !is_newer(requested, &library.version) {
        // An old part of a family beside a new one is best brought up to it.
        let requester = request.parent.map(|parent| &build.dependencies[parent].library);
        return match requester.filter(|requester| requester.group == library.group && requester.version == requested) {
            Some(requester) => vec![requester.at(&library.version)],
            None => with_its_family(build, library.at(requested), &all_lost),
        };
    }
    // One pin then serves every finding about this library.
    let versions = all_lost.iter().filter(|other| other.is_same_library(library));
    let newest = versions.max_by_key(|other| Version::parse(&other.version)).cloned();
    with_its_family(build, newest.unwrap_or_else(|| library.at(requested)), &all_lost)
}

/// With the other jars of its group that lost the same version.
fn with_its_family(build: &Build, pin: Coordinates, all_lost: &[Coordinates]) -> Vec<Coordinates> {
    let mut pins = vec![pin];
    for other in all_lost {
        if other.group == pins[0].group && other.version == pins[0].version && !pins.contains(other) {
            pins.push(other.clone());
        }
    }
    pins.retain(|pin| {
        build.dependencies.iter().any(|used| used.library.is_same_library(pin) && !used.files.is_empty())
    });
    pins.sort_by(|one, other| one.name.cmp(&other.name));
    pins
}

fn is_newer(one: &str, other: &str) -> bool {
    Version::parse(one) > Version::parse(other)
}
