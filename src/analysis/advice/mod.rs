//! What a finding means for the build: the branches of the dependency graph that led to it, and
//! the change to the build file that should fix it. Only the build tool can confirm that.

mod gradle;
mod maven;
mod patch;
mod versions;

pub use patch::{Patch, Placement, Position};

use super::check::Severity;
use super::diagnostic::Diagnostic;
use super::fix::Remedy;
use crate::facts::Artifact;
use crate::model::{Build, Coordinates, DependencyId, Tool};
use crate::world::{RootId, World};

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
    /// Its scope keeps it off the run-time class path.
    OutOfScope,
    /// It is on the class path, and no other version was asked for.
    Used,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Branch {
    /// From a direct dependency down.
    pub steps: Vec<Coordinates>,
    pub fate: Fate,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// The library at fault, and any that are released along with it.
    Pin(Vec<Coordinates>),
    Exclude(Coordinates),
    Add(Coordinates),
    /// So that it comes before another library with some of its classes.
    DeclareFirst(Coordinates),
}

pub struct Advice<'w> {
    pub build: &'w Build,
    pub branches: Vec<Branch>,
    /// With the patches that make it, of which there is at least one.
    pub change: Option<(Change, Vec<Patch>)>,
    /// The line of the build file that declares what is at fault, or what brought it.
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
            let is_its_only_jar =
                dependency_of(world, build, root).is_some_and(|id| build.dependencies[id].files.len() == 1);
            Some(Proposal {
                branches: as_resolved(),
                change: library_of(root).filter(|_| is_its_only_jar).map(Change::Exclude),
            })
        }
        Some(Remedy::PutFirst(root)) => {
            Some(Proposal { branches: as_resolved(), change: library_of(root).map(Change::DeclareFirst) })
        }
        None if diagnostic.fix.changes_a_dependency => absent_library(build, diagnostic, as_resolved())
            .or_else(|| versions::conflict(world, build, diagnostic, as_resolved())),
        _ => None,
    };
    let Proposal { branches, change } = proposal.unwrap_or_else(|| Proposal { branches: as_resolved(), change: None });
    let patches = change.as_ref().and_then(|change| patches(build, change));
    let mut by_relevance: Vec<&Branch> = branches.iter().collect();
    by_relevance.sort_by_key(|branch| (branch.fate == Fate::Lost, branch.fate == Fate::Used));
    let mut direct = by_relevance.into_iter().filter_map(|branch| branch.steps.first());
    let line = direct.find_map(|library| match build.tool {
        Tool::Maven => maven::line_of(&build.file_text, library),
        Tool::Gradle => gradle::line_of(&build.file_text, library),
    });
    Some(Advice { build, branches, change: change.zip(patches), line })
}

fn patches(build: &Build, change: &Change) -> Option<Vec<Patch>> {
    let libraries = match change {
        Change::Pin(libraries) => libraries.as_slice(),
        Change::Exclude(library) | Change::Add(library) | Change::DeclareFirst(library) => {
            std::slice::from_ref(library)
        }
    };
    if !libraries.iter().all(is_plain) {
        return None;
    }
    let patches = match build.tool {
        Tool::Maven => maven::patches(build, change)?,
        Tool::Gradle => vec![gradle::patch(build, change)?],
    };
    Some(patches).filter(|patches| !patches.is_empty())
}

/// Coordinates come from other people's files, and must not bring code into a build.
fn is_plain(library: &Coordinates) -> bool {
    let is_plain =
        |word: &&String| word.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-+".contains(letter));
    [&library.group, &library.name, &library.version].iter().all(|word| !word.is_empty() && is_plain(word))
}

fn dependency_of(world: &World, build: &Build, root: RootId) -> Option<DependencyId> {
    build.bringer_of(world.roots[root].root.source.path()?)
}

fn branch(build: &Build, request: DependencyId, fate: Fate) -> Branch {
    let step = |id: DependencyId| {
        let dependency = &build.dependencies[id];
        let lost = dependency.lost.as_deref().filter(|_| id == request && fate == Fate::Lost);
        lost.map_or_else(|| dependency.library.clone(), |version| dependency.library.at(version))
    };
    Branch { steps: build.lineage(request).into_iter().map(step).collect(), fate }
}

/// The library that the finding wants, where the class path has no version of it.
fn absent_library(build: &Build, diagnostic: &Diagnostic, mut branches: Vec<Branch>) -> Option<Proposal> {
    let wanted = diagnostic.wanted.as_ref()?;
    let is_wanted = |library: &Coordinates| wanted.is_same_library(&Artifact::from(library));
    let request = build.dependencies.position(|request| !request.is_repeat && is_wanted(&request.library));
    let library = match request {
        Some(id) if !build.dependencies[id].files.is_empty() => return None,
        Some(id) => {
            branches.push(branch(build, id, Fate::OutOfScope));
            build.dependencies[id].library.clone()
        }
        None => {
            Coordinates { group: wanted.group.clone()?, name: wanted.name.clone(), version: wanted.version.clone()? }
        }
    };
    Some(Proposal { branches, change: Some(Change::Add(library)) })
}
