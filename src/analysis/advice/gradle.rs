//! A change to a Gradle build. A script is a program, so no more than a version in it is rewritten.

use super::{Change, Patch, Placement};
use crate::model::{Build, Choice, Coordinates, Scope, Span};

/// `None` for an order, which Gradle does not take from the declarations alone.
pub fn patches(build: &Build, change: &Change) -> Option<Vec<Patch>> {
    let is_kotlin = build.file.path.extension().is_some_and(|ending| ending == "kts");
    let (block, statements) = match change {
        Change::Pin(pins) => match Patch::all_at_the_source(build, pins) {
            Some(patches) => return Some(patches),
            None => ("configurations.all", pins.iter().map(|one| pin(build, &one.library)).collect()),
        },
        Change::Downgrade { pin: one, .. } => ("configurations.all", vec![pin(build, &one.library)]),
        Change::DeclareFirst(_) | Change::Readmit(..) => return None,
        Change::Exclude(Coordinates { group, name, .. }) => {
            let is = if is_kotlin { " =" } else { ":" };
            ("configurations.all", vec![format!("exclude(group{is} \"{group}\", module{is} \"{name}\")")])
        }
        Change::Add(Coordinates { group, name, version }) => {
            let configuration = if build.scope == Scope::Test { "testRuntimeOnly" } else { "runtimeOnly" };
            ("dependencies", vec![format!("{configuration}(\"{group}:{name}:{version}\")")])
        }
    };
    let script = &build.file.text;
    let line_break = if script.ends_with('\n') { "" } else { "\n" };
    let text = format!("{line_break}{block} {{\n    {}\n}}\n", statements.join("\n    "));
    let end = Span { file: build.file.clone(), bytes: script.len()..script.len() };
    Some(vec![Patch::new(end, text, Placement::AtTheEnd)])
}

fn pin(build: &Build, library: &Coordinates) -> String {
    let Coordinates { group, name, version } = library;
    let mut requests = build.dependencies.iter().filter(|request| request.library.is_same_library(library));
    match requests.any(|request| request.choice == Choice::Scripted) {
        // Only a later rule outranks a rule, such as those of Spring's dependency-management plugin.
        true => format!(
            "resolutionStrategy.eachDependency {{ if (requested.group == \"{group}\" && requested.name == \"{name}\") useVersion(\"{version}\") }}"
        ),
        false => format!("resolutionStrategy.force(\"{group}:{name}:{version}\")"),
    }
}
