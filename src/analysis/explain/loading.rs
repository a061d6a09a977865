//! Classes that are found and cannot be defined, and providers that do not load.

use super::case::Case;
use crate::analysis::check::checks::{packages, providers};
use crate::analysis::diagnosis::{self, Cause, Search, symptom, working_copy};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::services;
use crate::link::{Linker, Trial, live_classes};
use crate::logs::classes_in;
use crate::model::Name;
use crate::model::name::{dotted, package_of};
use crate::resolve::{Outcome, define, load};

/// The first class that the message names whose loading fails with this very error.
pub fn unloadable(case: &Case) -> Option<Diagnostic> {
    let (world, error) = (case.world, case.trace.error?);
    let mut named = classes_in(&case.message().replace(".class", ""));
    if let Some(package) = case.message().strip_prefix("Prohibited package name: ") {
        let classes = live_classes(world, &world.application_roots(&[case.from]));
        let names = classes.into_iter().map(|item| world.class_name(item));
        named.extend(names.filter(|name| dotted(package_of(name)) == package.trim()).map(str::to_owned));
    }
    let (item, failure) = named.iter().find_map(|name| match load(world, case.from, name) {
        Outcome::Error(item, failure) if failure.kind.java_error(world.release()) == error.name() => {
            Some((item, failure))
        }
        _ => None,
    })?;
    let symptom = symptom::of_failure(world, case.from, &failure);
    let loads = |trial: &Trial, _: &Linker| trial.stand_in(item).is_some_and(|copy| define(&trial.world, copy).is_ok());
    Some(match working_copy(world, case.from, [item], loads) {
        Some((winner, rival)) => diagnosis::shadowed(world, symptom, winner, rival),
        None => diagnosis::of_failure(world, symptom, &failure, Search::Thorough),
    })
}

/// The log comes from an older JVM than the one that we were given.
pub fn too_new_there(case: &Case, class: &str, releases: Option<[u16; 2]>) -> Option<Diagnostic> {
    let item = case.class(class)?;
    let (needs, had) = (case.world.class(item).ok()?.release(), releases.map(|[_, had]| had));
    if had.is_some_and(|had| needs <= had) {
        return None;
    }
    let jvm = had.map_or("older".to_owned(), |release| format!("Java {release}"));
    let row = Row::root("Loaded", case.world, item.root).fails(format!("needs Java {needs}, and that JVM was {jvm}"));
    let diagnostic = Diagnostic::new(case.from, dotted(class))
        .caused_by(Cause::TooNew)
        .with([row])
        .shown_by(Name::class(class))
        .blaming([item.root])
        .fixed_by(Fix::newer_java(case.world, item.root, needs, had));
    Some(diagnostic)
}

pub fn guarded_package(case: &Case, package: &str) -> Option<Diagnostic> {
    let violations = packages::violations(case.world, &case.world.application_roots(&[case.from]));
    violations
        .into_iter()
        .find(|(name, _)| name == package)
        .map(|(_, diagnostic)| diagnostic)
        .or_else(|| unloadable(case))
}

pub fn service(case: &Case, service: &str) -> Option<Diagnostic> {
    let named = classes_in(case.message());
    let listed = services::providers(case.world, case.from, service);
    let mut suspects = listed.iter().filter(|provider| provider.class.is_empty() || named.contains(&provider.class));
    suspects.find_map(|provider| providers::diagnose(case.world, case.from, service, provider))
}
