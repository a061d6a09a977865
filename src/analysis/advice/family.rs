//! The jars that have to move when one of their family is upgraded.

use super::Pin;
use crate::facts::Artifact;
use crate::model::{Build, Choice, Coordinates, Dependency, DependencyId, Version};

pub(super) fn is_newer(one: &str, other: &str) -> bool {
    Version::parse(one) > Version::parse(other)
}

/// The requests that put a jar on the class path.
pub(super) fn in_use(build: &Build) -> impl Iterator<Item = (DependencyId, &Dependency)> {
    build.dependencies.iter_enumerated().filter(|(_, request)| !request.files.is_empty())
}

/// Every version of a library that something in scope asks for.
pub(super) fn requested_versions<'b>(build: &'b Build, library: &'b Coordinates) -> impl Iterator<Item = &'b str> {
    let requests = build.dependencies.iter().filter(|request| request.is_in_scope);
    requests.filter(|request| request.library.is_same_library(library)).map(Dependency::requested)
}

pub(super) fn is_one_family(one: &Coordinates, other: &Coordinates) -> bool {
    let vendor = |library: &'_ Coordinates| library.group.split('.').take(2).collect::<String>();
    vendor(one) == vendor(other) && Artifact::from(one).family_shared_with(&Artifact::from(other)).is_some()
}

/// Pins a library at `least` or, so that one change serves every finding, at the highest version that is asked for.
pub(super) fn upgrade(build: &Build, request: DependencyId, least: &str) -> Vec<Pin> {
    let library = &build.dependencies[request].library;
    let target = requested_versions(build, library).chain([least]).max_by_key(|version| Version::parse(version));
    let target = target.unwrap_or(least);
    let members = in_use(build).filter_map(|(id, member)| {
        let version = match member.library.is_same_library(library) {
            true => target,
            false => version_for(build, member, library, target)?,
        };
        Some(Pin { request: id, library: member.library.at(version) })
    });
    let pins: Vec<Pin> = members.collect();
    // What only a pinned member brings gets its new version from that member.
    let follows = |pin: &Pin| {
        let member = &build.dependencies[pin.request];
        member.choice == Choice::Mediated && pins.iter().any(|other| member.parent == Some(other.request))
    };
    pins.iter().filter(|pin| !follows(pin)).cloned().collect()
}

/// The version for `member` when `library` moves to `target`. `None` if it stays, or that version may not exist.
fn version_for<'b>(
    build: &'b Build,
    member: &'b Dependency,
    library: &Coordinates,
    target: &'b str,
) -> Option<&'b str> {
    let own = &member.library;
    if !is_one_family(own, library) || !is_newer(target, &own.version) {
        return None;
    }
    let [own_version, old, new] = [&*own.version, &library.version, target].map(Version::parse);
    let line = |version: &Version| (version.major(), version.major_minor_patch().1);
    let was_released_with_it = own_version.major_minor_patch() == old.major_minor_patch();
    let fits =
        |version: &&str| *version == target || (was_released_with_it && line(&Version::parse(version)) == line(&new));
    let requested = requested_versions(build, own).filter(fits).max_by_key(|version| Version::parse(version));
    // A major release may drop a part, and a fourth number marks a patch of one part alone.
    let surely_exists = (new.major() == old.major() || member.parent.is_none()) && new.numbers().len() <= 3;
    requested
        .filter(|version| is_newer(version, &own.version))
        .or((was_released_with_it && surely_exists).then_some(target))
}
