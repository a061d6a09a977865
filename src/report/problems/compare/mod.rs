//! The text of `compare`: what breaks on only one side, then what was loaded, libraries, winners and settings.

pub mod change;
pub mod records;

use crate::analysis::check::Severity;
use crate::analysis::compare::{Change, Comparison, FindingChange, Side, What};
use crate::analysis::diagnostic::Row;
use crate::report::diagnostic::{Body, severity_word};
use crate::report::{Line, count, coverage, findings, some_of, tree};

const MAX_IN_FULL: usize = 4;
const MAX_IN_A_SECTION: usize = 25;

/// Each has a section of changes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Topic {
    Loaded,
    Libraries,
    Winners,
    Settings,
}

impl Topic {
    const ALL: [Self; 4] = [Self::Loaded, Self::Libraries, Self::Winners, Self::Settings];

    fn of(what: &What) -> Self {
        match what {
            What::LoadedElsewhere(_) | What::LoadedOnOneSide(_) => Self::Loaded,
            What::Library(_) => Self::Libraries,
            What::Winners(_) => Self::Winners,
            What::Loader(_) | What::Jdk => Self::Settings,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Loaded => "What the JVMs have loaded",
            Self::Libraries => "Libraries",
            Self::Winners => "Loaded from another place",
            Self::Settings => "JDK and loaders",
        }
    }
}

pub fn lines(comparison: &Comparison, all: bool) -> Vec<Line> {
    let in_full = if all { comparison.findings.len() } else { comparison.findings.len().min(MAX_IN_FULL) };
    let (worst, rest) = comparison.findings.split_at(in_full);
    let mut lines = Vec::new();
    for change in worst {
        lines.extend(finding_body(comparison, change, all).below(finding_heading(comparison, change)));
        lines.push(Line::new());
    }
    let brief = |change: &FindingChange| {
        let line = findings::badge(&change.finding).join(findings::short_subject(&change.finding));
        vec![line.plain("  ").accent(change::only_in(comparison, change.side))]
    };
    lines.extend(section("More findings on one side only", rest.iter().map(brief).collect(), all));
    for topic in Topic::ALL {
        let changes = comparison.changes.iter().filter(|change| Topic::of(&change.what) == topic);
        lines.extend(section(topic.title(), changes.map(|change| entry(comparison, change, all)).collect(), all));
    }
    lines.extend(doubts(comparison, all));
    lines.push(summary(comparison));
    lines
}

fn section(title: &str, entries: Vec<Vec<Line>>, all: bool) -> Vec<Line> {
    if entries.is_empty() {
        return Vec::new();
    }
    let hidden = if all { 0 } else { entries.len().saturating_sub(MAX_IN_A_SECTION) };
    let folded = (hidden > 0).then(|| Line::new().dim(format!("▸ {hidden} more (--all shows everything)")));
    let shown = entries[..entries.len() - hidden].concat().into_iter().chain(folded).map(|line| line.indent(2));
    [Line::new().strong(title)].into_iter().chain(shown).chain([Line::new()]).collect()
}

fn entry(comparison: &Comparison, change: &Change, all: bool) -> Vec<Line> {
    let line = change::line(comparison, &change.what).beside(seen_from(comparison, change));
    let evidence = if all { change::evidence(comparison, &change.what) } else { Vec::new() };
    [line].into_iter().chain(evidence.into_iter().map(|line| line.indent(4))).collect()
}

/// Empty where every asked loader sees it.
pub fn seen_from(comparison: &Comparison, change: &Change) -> Line {
    if change.initiators.len() >= comparison.targets.new.initiators.len() || change.initiators.is_empty() {
        return Line::new();
    }
    let names = change.initiators.iter().map(|pair| tree::short_name(comparison.world(Side::New), pair.new));
    Line::new().dim(format!("from {}", some_of(names, 2)))
}

pub fn finding_heading(comparison: &Comparison, change: &FindingChange) -> Line {
    let heading = findings::heading(comparison.world(change.side), &change.finding);
    heading.plain("  ").accent(change::only_in(comparison, change.side))
}

/// What `check` says of it, with the changes that cause it.
pub fn finding_body<'c>(comparison: &'c Comparison, change: &FindingChange, all: bool) -> Body<'c> {
    let mut body = Body::of(comparison.world(change.side), &change.finding, all);
    for &at in &change.causes {
        let what = &comparison.changes[at].what;
        let subject = change::heading_for(comparison, what, change.finding.name.as_ref());
        let line = change::badge(what).plain("  ").join(subject).plain("  ").join(change::detail(comparison, what));
        body.facts.push(Row::new("Caused by", line.text()));
    }
    body
}

pub fn doubts(comparison: &Comparison, all: bool) -> Vec<Line> {
    let mut descriptions = Vec::new();
    for side in Side::ALL {
        let target = &comparison.targets[side];
        for description in target.coverage.skipped().iter().map(|skipped| coverage::skipped(&target.world, skipped)) {
            if !descriptions.contains(&description) {
                descriptions.push(description);
            }
        }
    }
    coverage::labelled(descriptions, "not compared", all)
}

pub fn summary(comparison: &Comparison) -> Line {
    if !comparison.is_empty() {
        return Line::new().strong(totals(comparison));
    }
    // A gap on either side rules out a tick.
    let (old, new) = (&comparison.targets.old.coverage, &comparison.targets.new.coverage);
    coverage::all_clear(if old.all_read().is_some() { new } else { old }, "No difference")
}

fn totals(comparison: &Comparison) -> String {
    let mut parts = Vec::new();
    for side in [Side::New, Side::Old] {
        let of = |severity| {
            let is_one = |change: &&FindingChange| change.side == side && change.finding.severity == severity;
            let number = comparison.findings.iter().filter(is_one).count();
            (number > 0).then(|| count(number, severity_word(severity)))
        };
        let found = some_of([Severity::Error, Severity::Warning].into_iter().filter_map(of), 2);
        parts.extend((!found.is_empty()).then(|| format!("{found} {}", change::only_in(comparison, side))));
    }
    if parts.is_empty() {
        parts.push("No new or fixed errors or warnings".into());
    }
    parts.push(count(comparison.changes.len(), "change"));
    parts.join("; ")
}
