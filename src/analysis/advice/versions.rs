//! Finds the request whose version was omitted for conflict and so caused a finding, and the versions to pin.
//!
//! It upgrades wherever it knows a version to go to. It downgrades only a library that nothing else needs.

use super::family::{self, in_use, is_newer, is_one_family, requested_versions};
use super::{Branch, Change, Fate, Pin, Place, Proposal, branch, dependency_of};
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::Diagnostic;
use crate::facts::Artifact;
use crate::link::{BrokenLink, Linker, live_classes};
use crate::model::name::package_of;
use crate::model::{Build, Choice, DependencyId, Tool, Version, VersionSource};
use crate::resolve::find_class;
use crate::world::{RootId, World};

/// A root and the request that brought it.
type Suspect = (RootId, DependencyId);

/// `branches` are those of the suspects, which serve where no request lost.
pub(super) fn conflict(
    world: &World,
    build: &Build,
    diagnostic: &Diagnostic,
    branches: Vec<Branch>,
) -> Option<Proposal> {
    // A library that is missing has no version to change.
    if diagnostic.cause == Some(Cause::Missing) {
        return None;
    }
    let suspects: Vec<Suspect> =
        diagnostic.roots.iter().take(2).filter_map(|&root| Some((root, dependency_of(world, build, root)?))).collect();
    let lost = match suspects[..] {
        [one, other] => lost_request(build, other, one).or_else(|| lost_request(build, one, other)),
        _ => None,
    };
    let branches =
        lost.map_or(branches, |(_, lost)| vec![branch(build, lost, Fate::Lost), winning_branch(build, lost)]);

    // A dependency that is optional or provided makes no request, but the caller's POM may still name its version.
    let wanted = diagnostic.wanted.as_ref().and_then(|wanted| {
        let (id, _) = in_use(build).find(|(_, used)| wanted.is_same_library(&Artifact::from(&used.library)))?;
        Some((id, wanted.version.as_deref()?))
    });
    let asked = lost.map(|(_, lost)| (build.first_of(lost), build.dependencies[lost].requested()));
    let is_an_upgrade =
        |&(id, version): &(DependencyId, &str)| is_newer(version, &build.dependencies[id].library.version);
    let change = match (wanted.filter(is_an_upgrade).or(asked.filter(is_an_upgrade)), lost) {
        (Some((id, version)), _) => {
            let mut pins = family::upgrade(build, id, version);
            pins.extend(lost.into_iter().flat_map(|(user, _)| also_too_old_for(world, build, user)));
            pins.sort_by_cached_key(|pin| {
                (pin.library.name.clone(), pin.request, Version::parse(&pin.library.version))
            });
            pins.dedup_by_key(|pin| pin.request);
            Some(Change::Pin(pins))
        }
        (None, Some(((_, user), lost))) => match with_an_old_part(build, user, lost) {
            Some(version) => Some(Change::Pin(family::upgrade(build, user, version))),
            None => downgrade(world, build, user, lost),
        },
        (None, None) => None,
    };
    // The jar to upgrade comes first, with the line that declares it.
    let to_upgrade = lost.filter(|_| !matches!(change, Some(Change::Pin(_))));
    let declared = to_upgrade.and_then(|((_, user), _)| Some(branch(build, *build.lineage(user).first()?, Fate::Used)));
    Some(Proposal {
        branches: declared.filter(|top| top.decided_at.is_some()).into_iter().chain(branches).collect(),
        change,
    })
}

/// The nearest request of `user` for another version of `library`.
fn lost_request(build: &Build, user: Suspect, (_, library): Suspect) -> Option<(Suspect, DependencyId)> {
    let request = build
        .requests_below(Some(user.1))
        .into_iter()
        .find(|&id| build.dependencies[id].library.is_same_library(&build.dependencies[library].library))?;
    build.dependencies[request].lost.is_some().then_some((user, request))
}

/// The version to bring `user` up to, if it is an old part of the family of the library that it asks for.
fn with_an_old_part(build: &Build, user: DependencyId, lost: DependencyId) -> Option<&str> {
    let (user, request) = (&build.dependencies[user].library, &build.dependencies[lost]);
    (is_one_family(user, &request.library) && user.version == request.requested()).then_some(&request.library.version)
}

/// Pins for the other libraries that `user` asks for in a newer version and fails to link with. A log shows only the
/// first failure, and a fix for that alone would lead straight to the next.
fn also_too_old_for(world: &World, build: &Build, (root, user): Suspect) -> Vec<Pin> {
    let is_outdated = |id: &DependencyId| {
        let request = &build.dependencies[*id];
        request.parent == Some(user) && request.is_in_scope && is_newer(request.requested(), &request.library.version)
    };
    let outdated: Vec<DependencyId> = build.dependencies.indices().filter(is_outdated).collect();
    if outdated.len() < 2 {
        return Vec::new();
    }
    let linker = Linker::new(world);
    let broken: Vec<BrokenLink> =
        live_classes(world, &[root]).into_iter().flat_map(|class| linker.broken_links(class)).collect();
    let breaks = |library: RootId| {
        let has_package = |package| world.roots[library].facts.as_ref().is_some_and(|facts| facts.has_package(package));
        broken.iter().any(|link| match link.missing_class() {
            Some(class) => has_package(package_of(class.as_str())),
            None => link.culprit().is_some_and(|culprit| culprit.root == library),
        })
    };
    let at_fault = |&id: &DependencyId| jars_of(world, build, root, build.first_of(id)).any(breaks);
    let pins = |id| family::upgrade(build, build.first_of(id), build.dependencies[id].requested());
    outdated.into_iter().filter(at_fault).flat_map(pins).collect()
}

/// The roots that a request brought to the loader of `beside`.
fn jars_of<'a>(
    world: &'a World,
    build: &'a Build,
    beside: RootId,
    id: DependencyId,
) -> impl Iterator<Item = RootId> + 'a {
    let roots = world.loaders[world.roots[beside].loader].roots.clone();
    roots.filter(move |&root| dependency_of(world, build, root) == Some(id))
}

/// `None` unless `user` is the only reason for any version of the library.
fn downgrade(world: &World, build: &Build, user: DependencyId, lost: DependencyId) -> Option<Change> {
    let (id, version) = (build.first_of(lost), build.dependencies[lost].requested());
    let used = &build.dependencies[id];
    let library = &used.library;
    let newer = requested_versions(build, library).filter(|other| is_newer(other, version)).count();
    let is_needed = newer > usize::from(used.parent.is_none())
        || matches!(used.version_source, Some(VersionSource::Published { .. }))
        || in_use(build).any(|(other, one)| {
            other != id && one.library.version == library.version && is_one_family(&one.library, library)
        })
        || is_used_by_own_classes(world, build, id);
    let pin = Pin { request: id, library: library.at(version) };
    (!is_needed).then(|| Change::Downgrade { pin, user: build.dependencies[user].library.clone() })
}

fn is_used_by_own_classes(world: &World, build: &Build, library: DependencyId) -> bool {
    let is_own = |&root: &RootId| {
        world.roots[root].root.source.path().is_some_and(|path| build.own_classes().any(|own| own == path))
    };
    let own: Vec<RootId> = world.roots.indices().filter(is_own).collect();
    live_classes(world, &own).into_iter().any(|class| {
        let mut used =
            world.code(class).references().filter_map(|used| find_class(world, world.loader_of(class), used.owner()));
        used.any(|item| dependency_of(world, build, item.root) == Some(library))
    })
}

fn winning_branch(build: &Build, lost: DependencyId) -> Branch {
    let request = &build.dependencies[lost];
    let asks_for_it =
        |&id: &DependencyId| build.dependencies[id].library == request.library && build.dependencies[id].lost.is_none();
    let winner = match build.tool {
        Tool::Maven => Some(build.first_of(lost)).filter(|id| asks_for_it(id) && request.choice == Choice::Mediated),
        Tool::Gradle => build.dependencies.indices().find(asks_for_it),
    };
    let Some(winner) = winner else {
        let decided_at = build.dependencies[build.first_of(lost)].version_source.as_ref().map(Place::from);
        return Branch { steps: vec![request.library.clone()], fate: Fate::Pinned, decided_at };
    };
    let fate = match build.tool {
        Tool::Maven if build.lineage(winner).len() < build.lineage(lost).len() => Fate::Nearer,
        Tool::Maven => Fate::First,
        Tool::Gradle if is_newer(&request.library.version, request.requested()) => Fate::Highest,
        Tool::Gradle => Fate::Pinned,
    };
    branch(build, winner, fate)
}
