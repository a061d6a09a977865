//! A finding's heading, its short forms for lists, and its JSON record.

use crate::analysis::check::{Finding, Severity};
use crate::analysis::wording::shortened;
use crate::report::diagnostic::{self, Body, Record, severity_word};
use crate::report::{Line, count};
use crate::world::World;
use serde::Serialize;

/// It names the loader if the target has several that are checked.
pub fn heading(world: &World, finding: &Finding) -> Line {
    let heading = diagnostic::heading(diagnostic::badge(finding.severity), finding, finding.kind.name);
    match world.spec.initiators.len() {
        ..=1 => heading,
        _ => heading.dim("  from ").accent(&world.loaders[finding.from].name),
    }
}

pub fn lines(world: &World, finding: &Finding) -> Vec<Line> {
    Body::of(world, finding, false).below(heading(world, finding))
}

/// `✗ error   missing-method  `, for a list.
pub fn badge(finding: &Finding) -> Line {
    diagnostic::badge(finding.severity).pad_to(10).hang().accent(finding.kind.name).plain("  ")
}

pub fn subject(finding: &Finding) -> Line {
    subject_as(finding, &finding.subjects[0])
}

/// A member without its packages and parameters.
pub fn short_subject(finding: &Finding) -> Line {
    subject_as(finding, &shortened(&finding.subjects[0]))
}

/// A subject is written as in Java, so only a method has parentheses.
pub fn is_method(subject: &str) -> bool {
    subject.contains('(')
}

fn subject_as(finding: &Finding, first: &str) -> Line {
    let others = finding.subjects.len() - 1;
    Line::new().strong(first).dim(if others > 0 { format!(" +{others}") } else { String::new() })
}

pub fn one_line(world: &World, finding: &Finding) -> Line {
    let labels: Vec<&str> = finding.roots.iter().map(|&root| world.roots[root].label.as_str()).collect();
    badge(finding).pad_to(28).join(short_subject(finding)).plain("  ").dim(labels.join(", "))
}

pub fn totals(findings: &[Finding]) -> String {
    let of = |severity| {
        count(findings.iter().filter(|finding| finding.severity == severity).count(), severity_word(severity))
    };
    [Severity::Error, Severity::Warning, Severity::Note].map(of).join(", ")
}

#[derive(Serialize)]
pub struct FindingRecord<'a> {
    kind: &'static str,
    severity: &'static str,
    from: &'a str,
    subject: &'a str,
    #[serde(flatten)]
    diagnostic: Record<'a>,
    subjects: &'a [String],
    evidence: &'a [String],
}

pub fn record<'a>(world: &'a World, finding: &'a Finding) -> FindingRecord<'a> {
    FindingRecord {
        kind: finding.kind.name,
        severity: severity_word(finding.severity),
        from: &world.loaders[finding.from].name,
        subject: &finding.subjects[0],
        subjects: &finding.subjects,
        diagnostic: Record::of(world, finding),
        evidence: &finding.evidence,
    }
}
