//! What a finding means for the build: the branches of the dependency graph that led to it, and
//! the change to a build file that should fix it. Only the build tool can confirm that.

mod absent;
mod family;
mod gradle;
mod maven;
mod patch;
mod versions;

pub use patch::{Patch, Placement};

use super::check::Severity;
use super::dependencies::request_of;
use super::diagnosis::Cause;
use super::diagnostic::Diagnostic;
use super::fix::Remedy;
use crate::model::{Build, BuildFile, Coordinates, DependencyId, Span, Tool, VersionSource};
use crate::world::{RootId, World};
use std::sync::Arc;

/// How a request for a library ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// Another version is used.
    Lost,
    Nearer,
    /// At the same depth as the other version, and declared before it.
    First,
    Highest,
    Pinned,
    /// Its scope keeps it off the class path.
    OutOfScope,
    Excluded,
    /// It is on the class path, and no other version was asked for.
    Used,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Branch {
    /// From a direct dependency down.
    pub steps: Vec<Coordinates>,
    pub fate: Fate,
    /// What sets the version of the last step, or excludes it.
    pub decided_at: Option<Place>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    Project(Span),
    Published { pom: Coordinates, line: usize },
}

impl From<&VersionSource> for Place {
    fn from(source: &VersionSource) -> Self {
        match source {
            VersionSource::Project { setting, .. } => Self::Project(setting.clone()),
            VersionSource::Published { pom, line } => Self::Published { pom: pom.clone(), line: *line },
        }
    }
}

/// A new version for a library that is on the class path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pin {
    pub request: DependencyId,
    pub library: Coordinates,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// The library at fault, and any that have to move with it.
    Pin(Vec<Pin>),
    /// A stopgap until `user`, which is too old for the library, is upgraded.
    Downgrade {
        pin: Pin,
        user: Coordinates,
    },
    Exclude(Coordinates),
    Add(Coordinates),
    /// Deletes the exclusions that keep the library with this name out.
    Readmit(String, Vec<Span>),
    /// So that it comes before another library with some of its classes.
    DeclareFirst(Coordinates),
}

pub struct Advice<'w> {
    pub build: &'w Build,
    pub branches: Vec<Branch>,
    /// With the patches that make it, of which there is at least one.
    pub change: Option<(Change, Vec<Patch>)>,
    /// The one file that the patches and the line are in.
    pub file: Arc<BuildFile>,
    /// The line that sets what is at fault, or declares what brought it.
    pub line: Option<usize>,
}

/// Branches, and the change that they suggest.
struct Proposal {
    branches: Vec<Branch>,
    change: Option<Change>,
}

/// `None` without `--build`, and for a note, which is no reason to change a build.
pub fn for_diagnostic<'w>(world: &'w World, diagnostic: &Diagnostic) -> Option<Advice<'w>> {
    let build = world.spec.builds.get(&diagnostic.from).filter(|_| diagnostic.severity != Severity::Note)?;
    let dependencies: Vec<DependencyId> =
        diagnostic.roots.iter().filter_map(|&root| dependency_of(world, build, root)).collect();
    let as_resolved = || dependencies.iter().take(2).map(|&id| branch(build, id, Fate::Used)).collect();
    let library_of = |root| dependency_of(world, build, root).map(|id| build.dependencies[id].library.clone());
    let proposal = match diagnostic.fix.remedy {
        Some(Remedy::Remove(root)) => {
            // An exclusion takes every jar of a library, whatever its classifier.
            let has_one_jar = |library: &Coordinates| {
                let requests = build.dependencies.iter().filter(|request| request.library.is_same_library(library));
                requests.flat_map(|request| &request.files).count() == 1
            };
            Some(Proposal {
                branches: as_resolved(),
                change: library_of(root).filter(has_one_jar).map(Change::Exclude),
            })
        }
        Some(Remedy::PutFirst(root)) => {
            Some(Proposal { branches: as_resolved(), change: library_of(root).map(Change::DeclareFirst) })
        }
        None if diagnostic.fix.changes_a_dependency || diagnostic.cause == Some(Cause::LibraryConflict) => {
            absent::library(build, diagnostic, &dependencies, as_resolved())
                .or_else(|| versions::conflict(world, build, diagnostic, as_resolved()))
        }
        _ => None,
    };
    let Proposal { branches, change } = proposal.unwrap_or_else(|| Proposal { branches: as_resolved(), change: None });
    let patches = change.as_ref().and_then(|change| patches(build, change));
    let mut by_relevance: Vec<&Branch> = branches.iter().collect();
    match change {
        Some(_) => by_relevance.sort_by_key(|branch| (branch.fate == Fate::Lost, branch.fate == Fate::Used)),
        // Where no version can be pinned, it is the library whose request lost that has to be upgraded.
        None => by_relevance.sort_by_key(|branch| !matches!(branch.fate, Fate::Lost | Fate::Used)),
    }
    let mut places: Vec<Span> = by_relevance.into_iter().flat_map(|branch| places_of(build, branch)).collect();
    if let Some(patches) = &patches {
        places.retain(|place| place.file == patches[0].file);
    }
    let file = patches.iter().map(|patches| &patches[0].file).chain(places.first().map(|place| &place.file)).next();
    let (file, line) = (file.unwrap_or(&build.file).clone(), places.first().map(Span::line));
    Some(Advice { build, branches, change: change.zip(patches), file, line })
}

/// Where the project decides the branch's version, and where it declares the dependency that starts the branch.
fn places_of(build: &Build, branch: &Branch) -> impl Iterator<Item = Span> {
    let decided = match &branch.decided_at {
        Some(Place::Project(span)) => Some(span.clone()),
        _ => None,
    };
    let is_first_step = |library: &Coordinates| branch.steps.first().is_some_and(|top| top.is_same_library(library));
    let mut direct = build.dependencies.iter().filter(|request| is_first_step(&request.library));
    decided.into_iter().chain(direct.find_map(|request| request.declaration.clone()))
}

/// They are all in one file, in its order.
fn patches(build: &Build, change: &Change) -> Option<Vec<Patch>> {
    let is_safe = match change {
        Change::Pin(pins) => pins.iter().all(|pin| is_plain(&pin.library)),
        Change::Downgrade { pin, .. } => is_plain(&pin.library),
        Change::Exclude(library) | Change::Add(library) | Change::DeclareFirst(library) => is_plain(library),
        Change::Readmit(..) => true,
    };
    let mut patches = match (change, build.tool) {
        _ if !is_safe => return None,
        (Change::Readmit(_, exclusions), _) => {
            let deletion = |span| Patch::new(span, String::new(), Placement::InPlaceOf("the exclusion".into()));
            exclusions.iter().filter(|span| span.file == exclusions[0].file).cloned().map(deletion).collect()
        }
        (_, Tool::Maven) => maven::patches(build, change)?,
        (_, Tool::Gradle) => gradle::patches(build, change)?,
    };
    patches.sort_by_key(|patch| (patch.start.line, patch.start.column));
    // Several libraries may get their version from one property.
    patches.dedup_by(|one, other| one.start == other.start && one.end == other.end && one.start != one.end);
    Some(patches).filter(|patches| !patches.is_empty())
}

/// Coordinates come from other people's files, and must not bring code into a build.
fn is_plain(library: &Coordinates) -> bool {
    [&library.group, &library.name, &library.version].iter().all(|word| is_plain_word(word))
}

fn is_plain_word(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-+".contains(letter))
}

fn dependency_of(world: &World, build: &Build, root: RootId) -> Option<DependencyId> {
    request_of(world, root).filter(|(own, _)| std::ptr::eq(*own, build)).map(|(_, id)| id)
}

fn branch(build: &Build, request: DependencyId, fate: Fate) -> Branch {
    let step = |id: DependencyId| {
        let dependency = &build.dependencies[id];
        let lost = dependency.lost.as_deref().filter(|_| id == request && fate == Fate::Lost);
        lost.map_or_else(|| dependency.library.clone(), |version| dependency.library.at(version))
    };
    let first = &build.dependencies[build.first_of(request)];
    let decided_at = match fate {
        Fate::Lost => None,
        Fate::OutOfScope => first.declaration.clone().map(Place::Project),
        _ => first.version_source.as_ref().map(Place::from),
    };
    Branch { steps: build.lineage(request).into_iter().map(step).collect(), fate, decided_at }
}
