//! The text of `check`: the worst in full, the next in a line each, the rest counted, and what all that covers.

use super::coverage::{all_clear, covered, skipped_lines};
use super::findings::{badge, cause, fix_lines, one_line, severity_word, subject, totals};
use super::{Line, count, details, some_of};
use crate::analysis::advice::for_finding;
use crate::analysis::check::{Finding, Severity};
use crate::analysis::coverage::Coverage;
use crate::analysis::fix::Remedy;
use crate::model::LoaderId;
use crate::world::World;
use std::collections::BTreeMap;

/// The text keeps to about a screenful and a half at this width.
const BUDGET: usize = 72;
const USUAL_WIDTH: usize = 100;

pub fn lines(world: &World, findings: &[Finding], coverage: &Coverage, all: bool, width: Option<usize>) -> Vec<Line> {
    let width = width.unwrap_or(USUAL_WIDTH);
    let height = |lines: &[Line]| lines.iter().map(|line| line.wrapped(width).len()).sum::<usize>();
    let causes = by_cause(world, findings);
    let serious = causes.iter().filter(|cause| cause[0].severity != Severity::Note).count();
    let (mut lines, mut used, mut is_short_of_room) = (Vec::new(), 0, false);
    let mut folded: BTreeMap<(Severity, &str), usize> = BTreeMap::new();
    for (at, cause) in causes.iter().enumerate() {
        let full = if all || (at < serious && !is_short_of_room) { block(world, cause, all) } else { Vec::new() };
        let kept_for_the_rest = serious.saturating_sub(at + 1).min(BUDGET / 3);
        is_short_of_room |= at > 0 && used + height(&full) + kept_for_the_rest > BUDGET;
        if all || (at < serious && !is_short_of_room) {
            used += height(&full);
            lines.extend(full);
        } else if at < serious && used < BUDGET {
            used += 1;
            lines.push(one_line(world, cause[0]).clipped(width));
        } else {
            cause.iter().for_each(|finding| *folded.entry((finding.severity, finding.kind.word())).or_default() += 1);
        }
    }
    if !folded.is_empty() {
        let kinds = folded
            .iter()
            .map(|((severity, kind), number)| format!("{} of {kind}", count(*number, severity_word(*severity))));
        lines.push(Line::new().dim("▸ ").hang().dim(format!("folded: {}", some_of(kinds, 5))));
    }
    let is_cut = !all && (is_short_of_room || !folded.is_empty() || causes.len() < findings.len());
    lines.extend(doubts(world, coverage, all));
    lines.push(summary(findings, coverage).dim(if is_cut { " (--all shows everything)" } else { "" }));
    lines
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cure {
    Remedy(Remedy),
    /// The texts for one module's build file, which must not be pasted twice.
    Paste(LoaderId, Vec<String>),
}

fn cure(world: &World, finding: &Finding) -> Option<Cure> {
    match for_finding(world, finding).and_then(|advice| advice.change) {
        Some((_, patches)) => Some(Cure::Paste(finding.from, patches.into_iter().map(|patch| patch.text).collect())),
        None => finding.fix.remedy.filter(|_| finding.severity != Severity::Note).map(Cure::Remedy),
    }
}

/// Findings that one cure ends are told together, where the worst of them stands.
pub(super) fn by_cause<'f>(world: &World, findings: &'f [Finding]) -> Vec<Vec<&'f Finding>> {
    let mut causes: Vec<Vec<&Finding>> = Vec::new();
    let mut places = BTreeMap::new();
    for finding in findings {
        let place = cure(world, finding).map(|cure| *places.entry(cure).or_insert(causes.len()));
        match place.and_then(|at| causes.get_mut(at)) {
            Some(cause) => cause.push(finding),
            None => causes.push(vec![finding]),
        }
    }
    causes
}

fn block(world: &World, findings: &[&Finding], all: bool) -> Vec<Line> {
    let first = findings[0];
    let from =
        if world.spec.askers.len() > 1 { format!("  from {}", world.loaders[first.from].name) } else { String::new() };
    let evidence = |finding: &Finding| {
        let evidence = if all { details::evidence(world, finding) } else { Vec::new() };
        evidence.into_iter().map(|evidence| Line::new().dim("· ").hang().dim(evidence))
    };
    let mut body = cause(world, first, all);
    for &other in &findings[1..] {
        let heading = Line::new().dim("also: ").hang().dim(format!("{}  ", other.kind.word()));
        body.push(heading.plain(subject(other).text()));
        body.extend(cause(world, other, all).into_iter().filter(|_| all).map(|line| line.indent(2)));
    }
    body.extend(fix_lines(world, first));
    body.extend(findings.iter().flat_map(|finding| evidence(finding)));
    let heading = badge(first).join(subject(first)).dim(from);
    [heading].into_iter().chain(body.into_iter().map(|line| line.indent(2))).chain([Line::new()]).collect()
}

pub fn doubts(world: &World, coverage: &Coverage, all: bool) -> Vec<Line> {
    skipped_lines(world, coverage, "not checked", all)
}

pub(super) fn summary(findings: &[Finding], coverage: &Coverage) -> Line {
    match findings.iter().all(|finding| finding.severity == Severity::Note) {
        true => all_clear(coverage, &totals(findings)),
        false => Line::new().strong(totals(findings)).plain(format!(" in {}", covered(coverage))),
    }
}
