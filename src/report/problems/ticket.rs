//! Findings for those who are not at the terminal: as Markdown, or as annotations in CI.

use crate::analysis::check::{Finding, Severity};
use crate::analysis::coverage::Coverage;
use crate::analysis::diagnostic::Row;
use crate::report::annotation::Annotation;
use crate::report::diagnostic::{Body, severity_word};
use crate::report::{Line, findings, markdown, verdict};
use crate::world::World;
use std::path::Path;

/// A comment on a pull request is limited to 65,536 characters.
const MAX_IN_FULL: usize = 10;
const MAX_IN_THE_TABLE: usize = 100;

/// It points at the build file where there is one, else at the jar most at fault.
pub fn annotation(world: &World, finding: &Finding, body: &Body) -> Annotation {
    let blamed = || finding.roots.first().and_then(|&root| Some(world.roots[root].root.source.path()?.to_owned()));
    let in_advice = body.advice.as_ref().map(|advice| &advice.file);
    Annotation {
        rule: finding.kind.name,
        severity: finding.severity,
        subject: finding.subjects[0].clone(),
        message: [Line::new().plain(finding.headline())].into_iter().chain(body.lines()).collect(),
        file: in_advice
            .or(world.spec.builds.get(&finding.from).map(|build| &build.file))
            .map(|file| file.path.clone())
            .or_else(blamed),
        line: body.advice.as_ref().and_then(|advice| advice.line),
    }
}

/// The file that stands for the whole target: its build file, else its first class path entry.
pub fn file_of_target(world: &World) -> Option<&Path> {
    let mut roots = world.application_roots(&world.spec.initiators).into_iter().map(|root| &world.roots[root].root);
    let first_root = || roots.find(|root| !root.is_platform)?.source.path();
    world.spec.builds.values().next().map(|build| build.file.path.as_path()).or_else(first_root)
}

/// Unless `all`: the worst causes in full, other errors and warnings in a table, and notes only counted.
pub fn findings(world: &World, findings: &[Finding], coverage: &Coverage, all: bool) -> String {
    let mut causes = verdict::by_cause(world, findings);
    causes.retain(|cause| all || cause[0].severity != Severity::Note);
    let (in_full, rest) = causes.split_at(if all { causes.len() } else { causes.len().min(MAX_IN_FULL) });
    let mut text = format!("## classwalk check\n\n{}\n\n", markdown::line(&verdict::summary(findings, coverage)));
    text += &list(verdict::doubts(world, coverage, all).iter().map(markdown::line));
    text.extend(in_full.iter().map(|cause| section(world, cause, all)));
    if !rest.is_empty() {
        let rows = rest.iter().take(MAX_IN_THE_TABLE).map(|cause| row(world, cause[0]));
        text += &(markdown::table(&["severity", "kind", "subject", "where"], rows) + "\n");
    }
    if in_full.iter().map(Vec::len).sum::<usize>() < findings.len() {
        text += "`--all` gives every finding in full.\n";
    }
    text
}

fn list(items: impl Iterator<Item = String>) -> String {
    let list: String = items.map(|item| format!("- {item}\n")).collect();
    if list.is_empty() { list } else { list + "\n" }
}

fn row(world: &World, finding: &Finding) -> Vec<String> {
    let roots: Vec<String> =
        finding.roots.iter().take(3).map(|&root| markdown::code(&world.roots[root].label)).collect();
    let subject = markdown::code(&findings::short_subject(finding).text());
    vec![severity_word(finding.severity).into(), finding.kind.name.into(), subject, roots.join(", ")]
}

/// Findings that have one fix, the worst first.
fn section(world: &World, cause: &[&Finding], all: bool) -> String {
    let finding = cause[0];
    let mut body = verdict::body(world, cause, all);
    if world.spec.initiators.len() > 1 {
        body.facts.insert(0, Row::new("Loader", &world.loaders[finding.from].name));
    }
    let (severity, title) = (severity_word(finding.severity), markdown::text(&finding.headline()));
    format!("### {severity}: {title} ({})\n\n{}", finding.kind.name, body.markdown())
}
