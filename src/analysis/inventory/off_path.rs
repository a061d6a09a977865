//! The libraries that are in a target but on no loader's path.

use super::contents::{Contents, Packages};
use super::{Description, Form, topmost};
use crate::analysis::coverage::{Coverage, Skipped};
use crate::facts::{Artifact, Identity};
use crate::source::search::{Location, OffPath, Roots, Unopened};
use crate::world::World;
use std::collections::{HashMap, HashSet};

/// Beyond this many, unopened files are only counted.
const MAX_NAMED_UNOPENED: usize = 1000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OffPathCopy {
    pub artifact: Artifact,
    /// The well-known library whose classes the jar holds under another name.
    pub resembles: Option<Artifact>,
    pub location: Location,
    pub form: Form,
    /// Its topmost packages, as `a.b`.
    pub packages: Vec<String>,
    pub classes: usize,
    /// Why a loader that names its jar does not use it.
    pub problem: Option<String>,
}

impl OffPathCopy {
    pub fn description(&self) -> Description<'_> {
        let Self { artifact, resembles, form, packages, location, .. } = self;
        Description { artifact, resembles: resembles.as_ref(), form: *form, packages, path: &location.path }
    }
}

/// Visits each jar and class folder that no loader has, and adds to `coverage` what was read and what was not.
pub fn search_off_path<T: Send>(
    world: &World,
    coverage: &mut Coverage,
    visit: impl Fn(&OffPath) -> T + Sync,
) -> Vec<(Location, T)> {
    let library = &world.index.library;
    let outcome =
        library.search_off_path(&roots_of(world), |find| (find.is_archive, find.listing.class_count(), visit(&find)));
    for &(_, (is_archive, classes, _)) in &outcome.found {
        *(if is_archive { &mut coverage.jars } else { &mut coverage.folders }) += 1;
        coverage.classes += classes;
    }
    // The coverage names the roots that cannot be read, of which the search may have opened some.
    let mut opaque = HashSet::new();
    for &root in world.loaders.iter().flat_map(|loader| &loader.opaque) {
        let name = library.real_name(&world.roots[root].root.source);
        if outcome.recovered.contains(&name) {
            coverage.read_after_all(root);
        } else {
            opaque.insert(name);
        }
    }
    let mut unopened = outcome.unopened.into_iter().filter(|file| !opaque.contains(&file.location.path));
    for Unopened { location, reason } in unopened.by_ref().take(MAX_NAMED_UNOPENED) {
        coverage.skip(Skipped::File { path: location.label().to_owned(), reason });
    }
    if let more @ 1.. = unopened.count() {
        coverage.skip(Skipped::File { path: format!("{more} more files"), reason: "too many to name".into() });
    }
    outcome.found.into_iter().map(|(location, (.., value))| (location, value)).collect()
}

fn roots_of(world: &World) -> Roots {
    let mut roots = Roots::default();
    for placed in &world.roots {
        let source = placed.root.source.clone();
        match &placed.listing {
            _ if placed.in_jdk => roots.ignored.push(source),
            Some(listing) => roots.application.push((source, listing.clone())),
            None => roots.rejected.push(source),
        }
    }
    // A what-if answers as if these were gone.
    let placed: HashSet<_> = world.roots.iter().map(|placed| &placed.root.source).collect();
    let configured = world.spec.loaders.iter().flat_map(|loader| &loader.roots).map(|root| &root.source);
    roots.ignored.extend(configured.filter(|source| !world.edits.is_empty() && !placed.contains(source)).cloned());
    roots
}

pub(super) fn copies(world: &World, coverage: &mut Coverage) -> Vec<OffPathCopy> {
    let problems = world.roots.iter().filter_map(|placed| Some((&placed.root.source, placed.problem()?)));
    let problems: HashMap<String, String> =
        problems.map(|(source, problem)| (world.index.library.real_name(source), problem.cause.to_string())).collect();
    let found = search_off_path(world, coverage, |find| copies_in(find, problems.get(&find.location.path)));
    found.into_iter().flat_map(|(_, copies)| copies).collect()
}

fn copies_in(&OffPath { location, listing, is_archive }: &OffPath, problem: Option<&String>) -> Vec<OffPathCopy> {
    let mut contents = if is_archive {
        Contents::of_jar(listing, Identity::of_archive(location.file_name(), listing))
    } else {
        Contents::of_folder(listing)
    };
    contents.finish(Vec::new());
    let copy = |artifact: &Artifact, form, packages: &Packages| OffPathCopy {
        artifact: artifact.clone(),
        resembles: contents.resembles.clone().filter(|_| form == Form::Jar),
        location: location.clone(),
        form,
        packages: topmost(packages),
        classes: packages.values().map(Vec::len).sum(),
        problem: problem.cloned(),
    };
    let own = is_archive.then(|| copy(&contents.artifact, Form::Jar, &contents.own));
    own.into_iter().chain(contents.parts.iter().map(|part| copy(&part.artifact, part.form, &part.packages))).collect()
}
