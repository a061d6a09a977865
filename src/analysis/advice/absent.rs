//! Brings back a library of which the class path has no version.

use super::{Branch, Change, Fate, Place, Proposal, branch};
use crate::analysis::diagnostic::Diagnostic;
use crate::facts::Artifact;
use crate::model::{Build, Coordinates, DependencyId, Exclusion};

/// `suspects` are the libraries that the diagnostic blames, and `branches` theirs.
pub(super) fn library(
    build: &Build,
    diagnostic: &Diagnostic,
    suspects: &[DependencyId],
    mut branches: Vec<Branch>,
) -> Option<Proposal> {
    let wanted = diagnostic.wanted.as_ref()?;
    let is_wanted = |library: &Coordinates| wanted.is_same_library(&Artifact::from(library));
    let requests = || build.dependencies.iter_enumerated().filter(|(_, one)| !one.is_repeat && is_wanted(&one.library));
    if requests().any(|(_, request)| !request.files.is_empty()) {
        return None;
    }
    let out_of_scope = requests().next().map(|(id, _)| id);
    let addition = match out_of_scope {
        Some(id) => Some(build.dependencies[id].library.clone()),
        None => with_coordinates(wanted),
    };
    let covers_it = |exclusion: &&Exclusion| exclusion.covers(wanted.group.as_deref(), &wanted.name);
    let exclusions: Vec<&Exclusion> =
        suspects.iter().take(1).flat_map(|&user| build.exclusions_below(user)).filter(covers_it).collect();
    if let (Some(exclusion), Some(user)) = (exclusions.first(), branches.first_mut()) {
        let group = wanted.group.clone().unwrap_or_else(|| exclusion.group.clone());
        user.steps.push(Coordinates { group, name: wanted.name.clone(), version: String::new() });
        (user.fate, user.decided_at) = (Fate::Excluded, Some(Place::Project(exclusion.span.clone())));
    }
    branches.extend(out_of_scope.map(|id| branch(build, id, Fate::OutOfScope)));
    // A wildcard keeps out more than this library, so it stays if the library can be added beside it.
    let can_stay = exclusions.iter().all(|exclusion| exclusion.name == "*" && exclusion.below.is_some());
    let change = match addition {
        Some(library) if can_stay || out_of_scope.is_some() => Change::Add(library),
        _ if exclusions.is_empty() => return None,
        _ => Change::Readmit(wanted.name.clone(), exclusions.iter().map(|exclusion| exclusion.span.clone()).collect()),
    };
    Some(Proposal { branches, change: Some(change) })
}

fn with_coordinates(library: &Artifact) -> Option<Coordinates> {
    Some(Coordinates { group: library.group.clone()?, name: library.name.clone(), version: library.version.clone()? })
}
