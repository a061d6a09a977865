//! Errors from a provider that has replaced one of the JDK's XML factories.

use super::case::Case;
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::replaced_providers::{Replacement, fix, replacements, summary};
use crate::analysis::services::file_of;
use crate::logs::Trace;
use crate::model::name::{package_of, simple_name};
use crate::model::packages::is_same_project;

/// `accessExternalDTD`, for a message that starts with that property's URL.
pub fn property_in(trace: &Trace) -> &str {
    let url = trace.thrown.message.split([' ', '\'', '"']).next().unwrap_or_default();
    simple_name(url.trim_end_matches(['.', ',']))
}

/// For a message that names one of the JDK's own properties.
pub fn rejected_property(case: &Case) -> Option<Diagnostic> {
    let (world, suspects, property) = (case.world, suspects(case), property_in(case.trace));
    let first = suspects.first()?;
    let caller = case
        .frames
        .iter()
        .skip_while(|placed| !is_in(case, first, &placed.frame.class))
        .find(|placed| !is_in(case, first, &placed.frame.class) && !placed.is_in_jdk(world));
    let called_by = caller.map(|placed| {
        let row = Row::new("Called by", format!("{}.{}", placed.frame.class.replace('/', "."), placed.frame.method));
        placed.item.map_or(row.clone(), |item| Row { root: Some(item.root), ..row }.note(world.label(item)))
    });
    let diagnostic = Diagnostic::new(case.initiator, format!("{}, and rejects {property}", summary(world, &suspects)))
        .caused_by(Cause::ReplacedProvider)
        .with(called_by)
        .with(first.rows(world))
        .shown_by(file_of(first.factory.class))
        .blaming([first.provider.root, first.listed_in])
        .fixed_by(fix(world, &suspects));
    Some(diagnostic)
}

/// For any other exception that such a provider threw. The input may be at fault, so it is only pointed out.
pub fn remark(case: &Case) -> Option<Row> {
    let suspects = Some(suspects(case)).filter(|suspects| !suspects.is_empty() && !case.frames.is_empty())?;
    Some(Row { root: Some(suspects[0].provider.root), ..Row::new("Provider", summary(case.world, &suspects)) })
}

fn is_in(case: &Case, replacement: &Replacement, class: &str) -> bool {
    is_same_project(case.world.class_name(replacement.provider), class)
}

/// The replacements that may have thrown it, all of one root.
fn suspects(case: &Case) -> Vec<Replacement> {
    let mut suspects = replacements(case.world, case.initiator);
    match case.frames.first() {
        Some(thrower) => suspects.retain(|it| is_in(case, it, &thrower.frame.class)),
        None => suspects.retain(|it| it.is_apaches(case.world) && !it.factory.setters.is_empty()),
    }
    // The frames pass through the provider's package, mostly in a class that is named after the factory.
    let closeness = |it: &Replacement| {
        let (package, stem) =
            (package_of(case.world.class_name(it.provider)), it.factory_name().replace("Factory", ""));
        let beside = case.frames.iter().filter(|placed| package_of(&placed.frame.class) == package);
        beside.map(|placed| placed.frame.class.contains(&stem)).max()
    };
    let closest = suspects.iter().map(closeness).max().flatten();
    suspects.retain(|it| closeness(it) == closest);
    // With no frame, two providers leave it open which one complained.
    let is_one_root = suspects.iter().all(|it| it.provider.root == suspects[0].provider.root);
    if is_one_root { suspects } else { Vec::new() }
}
