//! The text of `check`: the worst in full, the next in a line each, the rest counted, and what all that covers.

use crate::analysis::advice::for_diagnostic;
use crate::analysis::check::{Finding, Severity};
use crate::analysis::coverage::Coverage;
use crate::analysis::diagnostic::Row;
use crate::analysis::fix::Remedy;
use crate::model::LoaderId;
use crate::report::coverage::{all_clear, covered, skipped_lines};
use crate::report::diagnostic::{Body, severity_word};
use crate::report::findings::{heading, one_line, totals};
use crate::report::{Line, count, some_of};
use crate::world::World;
use std::collections::BTreeMap;

/// The text keeps to about a screenful and a half at this width.
const MAX_LINES: usize = 72;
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
        let kept_for_the_rest = serious.saturating_sub(at + 1).min(MAX_LINES / 3);
        is_short_of_room |= at > 0 && used + height(&full) + kept_for_the_rest > MAX_LINES;
        if all || (at < serious && !is_short_of_room) {
            used += height(&full);
            lines.extend(full);
        } else if at < serious && used < MAX_LINES {
            used += 1;
            lines.push(one_line(world, cause[0]).clipped(width));
        } else {
            cause.iter().for_each(|finding| *folded.entry((finding.severity, finding.kind.name)).or_default() += 1);
        }
    }
    if !folded.is_empty() {
        let kinds = folded
            .iter()
            .map(|((severity, kind), number)| count(*number, &format!("{kind} {}", severity_word(*severity))));
        lines.push(Line::new().dim("▸ ").hang().dim(format!("not shown: {}", some_of(kinds, 5))));
    }
    let is_cut = !all && (is_short_of_room || !folded.is_empty() || causes.len() < findings.len());
    lines.extend(doubts(world, coverage, all));
    lines.push(summary(findings, coverage).dim(if is_cut { " (--all shows everything)" } else { "" }));
    lines
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SharedFix {
    Remedy(Remedy),
    /// The texts for one module's build file, which must not be pasted twice.
    Paste(LoaderId, Vec<(usize, String)>),
}

fn shared_fix(world: &World, finding: &Finding) -> Option<SharedFix> {
    match for_diagnostic(world, finding).and_then(|advice| advice.change) {
        Some((_, patches)) => Some(SharedFix::Paste(
            finding.from,
            patches.into_iter().map(|patch| (patch.start.line, patch.text)).collect(),
        )),
        None => finding.fix.remedy.filter(|_| finding.severity != Severity::Note).map(SharedFix::Remedy),
    }
}

/// Groups the findings that have one fix, at the position of the worst of them.
pub fn by_cause<'f>(world: &World, findings: &'f [Finding]) -> Vec<Vec<&'f Finding>> {
    let mut causes: Vec<Vec<&Finding>> = Vec::new();
    let mut places = BTreeMap::new();
    for finding in findings {
        let place = shared_fix(world, finding).map(|fix| *places.entry(fix).or_insert(causes.len()));
        match place.and_then(|at| causes.get_mut(at)) {
            Some(cause) => cause.push(finding),
            None => causes.push(vec![finding]),
        }
    }
    causes
}

/// The rows of the first finding, with a row for each other one that has the same fix.
pub fn body<'w>(world: &'w World, cause: &[&Finding], all: bool) -> Body<'w> {
    let mut body = Body::of(world, cause[0], all);
    for other in &cause[1..] {
        body.facts.push(Row::new("Same fix", other.headline()).note(other.kind.name));
        body.background.extend(other.evidence.iter().filter(|_| all).map(|line| Row::new("Evidence", line)));
    }
    body
}

fn block(world: &World, cause: &[&Finding], all: bool) -> Vec<Line> {
    let mut lines = body(world, cause, all).below(heading(world, cause[0]));
    for other in cause[1..].iter().filter(|_| all) {
        let fix = vec![Row::new("Fix", "The same as above.")];
        let body = Body { fix, advice: None, ..Body::of(world, other, false) };
        lines.extend([Line::new()].into_iter().chain(body.below(heading(world, other))));
    }
    lines.push(Line::new());
    lines
}

pub fn doubts(world: &World, coverage: &Coverage, all: bool) -> Vec<Line> {
    skipped_lines(world, coverage, "not checked", all)
}

pub fn summary(findings: &[Finding], coverage: &Coverage) -> Line {
    match findings.iter().all(|finding| finding.severity == Severity::Note) {
        true => all_clear(coverage, &totals(findings)),
        false => Line::new().strong(totals(findings)).plain(format!(" in {}", covered(coverage))),
    }
}
