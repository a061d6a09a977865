//! Lays a diagnostic out: as lines for the terminal, as Markdown, and as JSON.
//!
//! ```text
//! ✗ error  NoSuchMethodError: money.Money.round(long, int)  [missing-method]
//!   Called by  shop.Checkout.pay  shop.jar
//!   Loaded     money-1.4.jar  ✗ method missing
//!   Fix        Remove money-1.4.jar from the class path.
//! ```

use crate::analysis::advice::{Advice, for_diagnostic};
use crate::analysis::check::Severity;
use crate::analysis::diagnostic::{Diagnostic, Mark, Row};
use crate::analysis::fix::{Fix, Remedy, Simulation};
use crate::facts::Artifact;
use crate::link::CodeLocation;
use crate::model::name::simple_name;
use crate::report::{Line, Tone, advice, count, json, markdown, walk};
use crate::world::{RootId, World};
use serde::Serialize;

/// The column at which a row's text starts.
const TEXT_COLUMN: usize = 11;
/// A longer call path keeps this many steps at each end.
const STEPS_AT_EACH_END: usize = 3;
const FIX: &str = "Fix";
const UNCERTAIN: &str = "Uncertain";

pub fn severity_word(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

pub fn mark(severity: Severity) -> (Tone, char) {
    match severity {
        Severity::Error => (Tone::Bad, '✗'),
        Severity::Warning => (Tone::Warn, '!'),
        Severity::Note => (Tone::Dim, '·'),
    }
}

/// `✗ error`.
pub fn badge(severity: Severity) -> Line {
    let (tone, mark) = mark(severity);
    Line::new().with(tone, format!("{mark} {}", severity_word(severity)))
}

/// The first line. `tag` is the kind of finding, or the cause of an error.
pub fn heading(badge: Line, diagnostic: &Diagnostic, tag: &str) -> Line {
    badge.plain("  ").hang().strong(diagnostic.headline()).dim(format!("  [{tag}]"))
}

/// The rows below the title, in the order in which they are shown. The fix comes early, for small windows.
pub struct Body<'w> {
    pub facts: Vec<Row>,
    pub fix: Vec<Row>,
    /// With `--build`: the change to paste, which follows the fix.
    pub advice: Option<Advice<'w>>,
    /// The call path, the rule and the evidence.
    pub background: Vec<Row>,
}

impl<'w> Body<'w> {
    /// Unless `all`, it has one doubt, a short call path, and no evidence.
    pub fn of(world: &'w World, diagnostic: &Diagnostic, all: bool) -> Self {
        let (limit, advice) = (if all { usize::MAX } else { 1 }, for_diagnostic(world, diagnostic));
        let mut facts = diagnostic.rows.clone();
        facts.extend(advice.iter().flat_map(advice::branches));
        facts.extend(diagnostic.doubts.iter().take(limit).map(|doubt| Row::new(UNCERTAIN, walk::doubt(world, doubt))));
        let fix = match advice.as_ref().and_then(advice::summary) {
            Some(summary) => vec![Row::new(FIX, summary)],
            None => fix_rows(&diagnostic.fix),
        };
        let mut background = Vec::from_iter(call_path(world, &diagnostic.path, all));
        background.push(rule_row(diagnostic));
        background.extend(diagnostic.evidence.iter().filter(|_| all).map(|line| Row::new("Evidence", line)));
        Self { facts, fix, advice, background }
    }

    /// Each line, with the root that it names.
    pub fn linked_lines(&self) -> Vec<(Line, Option<RootId>)> {
        let paste = self.advice.iter().flat_map(advice::paste).map(|line| (line, None));
        let mut lines = row_lines(&[&self.facts[..], &self.fix].concat());
        lines.extend(paste.chain(row_lines(&self.background)));
        lines
    }

    pub fn lines(&self) -> Vec<Line> {
        self.linked_lines().into_iter().map(|(line, _)| line).collect()
    }

    /// The lines, indented below a heading.
    pub fn below(&self, heading: Line) -> Vec<Line> {
        [heading].into_iter().chain(self.lines().into_iter().map(|line| line.indent(2))).collect()
    }

    /// A list, followed by the text to paste.
    pub fn markdown(&self) -> String {
        let item = |row: &Row| {
            let note = row.note.as_ref().map(|(_, note)| format!(" ({})", markdown::text(note))).unwrap_or_default();
            format!("- **{}:** {}{note}\n", row.label, markdown::text(&row.text))
        };
        let list: String = self.facts.iter().chain(&self.background).chain(&self.fix).map(item).collect();
        format!("{list}\n{}", self.advice.as_ref().map(advice::paste_as_markdown).unwrap_or_default())
    }
}

/// The start of a row's line.
pub fn label(label: &str) -> Line {
    let tone = match label {
        FIX => Tone::Good,
        UNCERTAIN => Tone::Warn,
        _ => Tone::Dim,
    };
    Line::new().with(tone, label).pad_to(TEXT_COLUMN).hang()
}

/// A label that repeats is shown once.
fn row_lines(rows: &[Row]) -> Vec<(Line, Option<RootId>)> {
    let line = |(at, row): (usize, &Row)| {
        let is_repeat = at > 0 && rows[at - 1].label == row.label;
        let line = label(if is_repeat { "" } else { row.label }).plain(&row.text);
        let line = match &row.note {
            Some((Mark::Neutral, note)) => line.dim(format!("  ({note})")),
            Some((Mark::Works, note)) => line.good(format!("  ✓ {note}")),
            Some((Mark::Fails, note)) => line.bad(format!("  ✗ {note}")),
            None => line,
        };
        (line, row.root)
    };
    rows.iter().enumerate().map(line).collect()
}

fn with_note(row: &Row) -> String {
    row.note.as_ref().map_or(row.text.clone(), |(_, note)| format!("{} ({note})", row.text))
}

fn rule_row(diagnostic: &Diagnostic) -> Row {
    Row::new("Rule", &diagnostic.reason).note(diagnostic.rule)
}

fn fix_rows(fix: &Fix) -> Vec<Row> {
    let simulated = fix.simulation.map(|Simulation { errors_fixed, errors_added }| {
        let fixed = count(errors_fixed, "error");
        let result = match (errors_fixed, errors_added) {
            (_, 0) if fix.remedy.is_none() => "this alone does not fix the error".to_owned(),
            (0, 0) => "adds no errors".to_owned(),
            (_, 0) => format!("fixes {fixed}, adds none"),
            _ => format!("fixes {fixed}, but adds {errors_added}, so it is not enough"),
        };
        Row::new("Simulated", result)
    });
    let text = (!fix.text.is_empty()).then(|| Row::new(FIX, &fix.text));
    text.into_iter().chain(simulated).chain(fix.how.iter().cloned()).collect()
}

/// `Main.main → Checkout.pay`. Unless `all`, a long one loses its middle.
pub fn call_steps(world: &World, path: &[CodeLocation], all: bool) -> String {
    let step = |place: &CodeLocation| {
        let class = simple_name(world.class_name(place.class));
        place.method.map_or(class.to_owned(), |method| format!("{class}.{}", method.name()))
    };
    let mut steps: Vec<String> = path.iter().map(step).collect();
    if !all && steps.len() > 2 * STEPS_AT_EACH_END + 1 {
        let middle = STEPS_AT_EACH_END..steps.len() - STEPS_AT_EACH_END;
        steps.splice(middle.clone(), [format!("{} more", middle.len())]);
    }
    steps.join(" → ")
}

/// A path of one step only repeats the caller.
fn call_path(world: &World, path: &[CodeLocation], all: bool) -> Option<Row> {
    (path.len() > 1).then(|| Row::new("Call path", call_steps(world, path, all)))
}

/// `start`, and then each row as a sentence.
fn as_prose(start: &str, rows: &[Row]) -> String {
    let sentences = rows.iter().map(|row| format!("{}: {}", row.label, with_note(row)));
    let sentences = [start.to_owned()].into_iter().chain(sentences);
    sentences.map(|sentence| format!("{}.", sentence.trim_end_matches('.'))).collect::<Vec<_>>().join(" ")
}

/// The fix as one text. Empty if there is none.
pub fn fix_text(fix: &Fix) -> String {
    fix_rows(fix).split_first().map_or(String::new(), |(first, rest)| as_prose(&first.text, rest))
}

/// The fields that the JSON records of `check`, `explain`, `dups` and `compare` share.
#[derive(Serialize)]
pub struct Summary {
    title: String,
    rows: Vec<RowRecord>,
    rule: &'static str,
    reason: String,
}

#[derive(Serialize)]
struct RowRecord {
    label: &'static str,
    text: String,
    note: Option<String>,
}

impl Summary {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        let row = |row: &Row| RowRecord {
            label: row.label,
            text: row.text.clone(),
            note: row.note.clone().map(|(_, note)| note),
        };
        Self {
            title: diagnostic.headline(),
            rows: diagnostic.rows.iter().map(row).collect(),
            rule: diagnostic.rule,
            reason: diagnostic.reason.clone(),
        }
    }
}

/// The fields that the JSON records of a finding and of an explanation share.
#[derive(Serialize)]
pub struct Record<'w> {
    roots: Vec<String>,
    /// The title and the rows as one text.
    message: String,
    fix: String,
    remedy: Option<RemedyRecord<'w>>,
    tried: Option<SimulationRecord>,
    build: Option<advice::Record>,
    pub certain: bool,
    doubts: Vec<String>,
    pub path: Option<Vec<String>>,
    wanted: Option<LibraryRecord>,
    #[serde(flatten)]
    summary: Summary,
}

#[derive(Serialize)]
struct RemedyRecord<'w> {
    action: &'static str,
    root: String,
    to: Option<&'w str>,
}

#[derive(Serialize)]
struct SimulationRecord {
    errors_gone: usize,
    errors_come: usize,
}

#[derive(Serialize)]
pub struct LibraryRecord {
    group: Option<String>,
    name: String,
    version: Option<String>,
}

impl From<&Artifact> for LibraryRecord {
    fn from(library: &Artifact) -> Self {
        let Artifact { group, name, version } = library.clone();
        Self { group, name, version }
    }
}

impl<'w> Record<'w> {
    pub fn of(world: &'w World, diagnostic: &Diagnostic) -> Self {
        let (advice, fix) = (for_diagnostic(world, diagnostic), &diagnostic.fix);
        let remedy = |remedy: Remedy| {
            let (action, to) = match remedy {
                Remedy::Remove(_) => ("without", None),
                Remedy::PutFirst(_) => ("first", None),
                Remedy::MoveTo(_, loader) => ("move", Some(world.loaders[loader].name.as_str())),
            };
            RemedyRecord { action, root: json::path(world, remedy.root()), to }
        };
        let tried = |result: Simulation| SimulationRecord {
            errors_gone: result.errors_fixed,
            errors_come: result.errors_added,
        };
        let path: Vec<String> = diagnostic.path.iter().map(|place| place.name(world)).collect();
        Self {
            roots: json::paths(world, &diagnostic.roots),
            message: as_prose(&diagnostic.headline(), &diagnostic.rows),
            summary: Summary::of(diagnostic),
            fix: advice.as_ref().and_then(advice::as_text).unwrap_or_else(|| fix_text(fix)),
            remedy: fix.remedy.map(remedy),
            tried: fix.simulation.map(tried),
            build: advice.as_ref().map(advice::Record::of),
            certain: diagnostic.doubts.is_empty(),
            doubts: diagnostic.doubts.iter().map(|doubt| walk::doubt(world, doubt)).collect(),
            path: Some(path).filter(|path| !path.is_empty()),
            wanted: diagnostic.wanted.as_ref().map(LibraryRecord::from),
        }
    }
}
