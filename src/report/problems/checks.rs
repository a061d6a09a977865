//! The kinds of finding, as `classwalk checks` and the manual describe them.

use crate::analysis::check::{Example, FindingKind, all_kinds, analyse};
use crate::lesson::InMemoryTarget;
use crate::report::{Line, Tone, findings, markdown, prose};
use serde::Serialize;

const EXAMPLES_JAVA_RELEASE: u16 = 17;

pub fn list() -> Vec<Line> {
    let column = all_kinds().map(|kind| kind.name.len()).max().unwrap_or_default() + 2;
    let line = |kind: &FindingKind| {
        Line::new().accent(kind.name).pad_to(column).hang().join(prose::line(kind.summary, Tone::Plain))
    };
    let more = Line::new().dim("`classwalk checks KIND` explains what one means and how to fix it, with an example.");
    all_kinds().map(line).chain([Line::new(), more]).collect()
}

/// The table in `docs/findings.md`.
pub fn table() -> String {
    markdown::table(&["kind", "means"], all_kinds().map(|kind| vec![markdown::code(kind.name), kind.summary.into()]))
}

pub fn page(kind: &FindingKind) -> Vec<Line> {
    let paragraph = |text| vec![prose::line(text, Tone::Plain)];
    let mut lines =
        vec![Line::new().accent(kind.name).plain(": ").hang().join(prose::line(kind.summary, Tone::Strong))];
    for (heading, body) in [
        ("What it means", paragraph(kind.meaning)),
        ("Example", example(kind)),
        ("How to fix it", paragraph(kind.how_to_fix)),
    ] {
        lines.extend([Line::new(), Line::new().strong(heading)]);
        lines.extend(body.into_iter().map(|line| line.indent(2)));
    }
    lines
}

/// What `check` really reports for the kind's example.
fn example(kind: &FindingKind) -> Vec<Line> {
    if let Example::Output(output) = kind.example {
        return output.lines().map(|line| Line::new().plain(line)).collect();
    }
    let (scenario, target) = kind.example.scenario().expect("every other example has a scenario");
    let in_memory =
        InMemoryTarget::new(&scenario, EXAMPLES_JAVA_RELEASE, &target).expect("the examples are valid scenarios");
    let world = in_memory.world().expect("the examples are valid targets");
    let command = format!("$ classwalk check {}{target}", if in_memory.command().is_some() { "-- " } else { "" });
    let mut lines = vec![Line::new().dim(command)];
    for mut finding in
        analyse(&world, &world.spec.initiators).findings.into_iter().filter(|finding| finding.kind == kind)
    {
        // They would only be about the small JDK that examples run on.
        finding.doubts.clear();
        lines.extend(findings::lines(&world, &finding));
    }
    lines
}

#[derive(Serialize)]
pub struct Record {
    kind: &'static str,
    summary: &'static str,
    meaning: &'static str,
    fix: &'static str,
}

pub fn record(kind: &FindingKind) -> Record {
    Record { kind: kind.name, summary: kind.summary, meaning: kind.meaning, fix: kind.how_to_fix }
}
