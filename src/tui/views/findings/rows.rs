//! A row for each explanation and each finding. The notes share one row.

use super::trace::Explained;
use crate::analysis::changes::KnownSubjects;
use crate::analysis::check::{Finding, Severity};
use crate::analysis::wording::shortened;
use crate::report::{self, Line, Tone, count, diagnostic, findings};
use crate::tui::session::Scene;
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::{RootId, World};

const COLUMNS: [Column; 6] = [
    Column::word("finding").outline(),
    Column::word(""),
    Column::text("about", Cut::Start),
    Column::text("at fault", Cut::Apart),
    Column::text("from", Cut::Start).optional(),
    Column::text("also", Cut::Apart).optional(),
];

/// With an index into the explanations, or into the scene's findings.
#[derive(Debug, Clone, Copy)]
pub enum Node {
    Explanation(usize),
    Finding(usize),
    Notes,
}

pub fn explanation_key(at: usize) -> RowKey {
    RowKey::of(("explanation", at))
}

fn notes_key() -> RowKey {
    RowKey::of("notes")
}

fn finding_key(world: &World, finding: &Finding) -> RowKey {
    let labels: Vec<&str> = finding.roots.iter().map(|&root| world.roots[root].label.as_str()).collect();
    RowKey::of((finding.kind.name, findings::subject(finding).text(), labels, finding.from))
}

/// The rows to unfold, and last the finding's own.
pub fn path_to(scene: &Scene, at: usize) -> Vec<RowKey> {
    let Some(finding) = scene.findings().get(at) else { return Vec::new() };
    let notes = (finding.severity == Severity::Note).then(notes_key);
    notes.into_iter().chain([finding_key(&scene.world, finding)]).collect()
}

pub fn table(scene: &Scene, explained: &[Explained]) -> Table<Node> {
    let (world, all) = (&scene.world, scene.findings());
    let first_note = all.partition_point(|finding| finding.severity != Severity::Note);
    let known = scene.findings_before_what_ifs().map(KnownSubjects::of);
    let is_new = |at: usize| known.as_ref().is_some_and(|known| known.is_new(&all[at]));
    let row = |at: usize| finding_row(world, &all[at], at, is_new(at));
    let mut serious: Vec<usize> = (0..first_note).collect();
    serious.sort_by_cached_key(|&at| (all[at].severity, !is_new(at)));
    let explanations = explained.iter().enumerate().map(|(at, explained)| explanation_row(world, explained, at));
    let mut rows: Vec<Row<Node>> = explanations.chain(serious.into_iter().map(row)).collect();
    if first_note < all.len() {
        let heading = Line::new().dim(count(all.len() - first_note, "note"));
        let notes = (first_note..all.len()).map(row).collect();
        rows.push(Row::new(notes_key(), Node::Notes, vec![heading.into()]).holding(notes));
    }
    let verdict = if first_note == 0 { verdict(scene) } else { Vec::new() };
    let invitation = [Line::new(), Line::new().dim("Paste a stack trace to have it explained.")];
    Table::new(&COLUMNS, rows).below(verdict.clone()).or_else(verdict.into_iter().chain(invitation))
}

/// For a list without errors or warnings. A tick says what it covers, and is given only where all was read.
fn verdict(scene: &Scene) -> Vec<Line> {
    let Some(coverage) = scene.analysis().map(|analysis| &analysis.coverage) else { return vec![scene.waiting()] };
    let clean = report::coverage::all_clear(coverage, "Nothing breaks");
    [clean].into_iter().chain(report::verdict::doubts(&scene.world, coverage, false)).collect()
}

/// The cells from `at fault` on.
fn blame(world: &World, roots: &[RootId], from: crate::model::LoaderId) -> [Cell; 3] {
    let label = |at: usize| roots.get(at).map_or("", |&root| &world.roots[root].label);
    let from = if world.spec.initiators.len() > 1 { &world.loaders[from].name } else { "" };
    [Line::new().plain(label(0)), Line::new().accent(from), Line::new().dim(label(1))].map(Cell::from)
}

fn finding_row(world: &World, finding: &Finding, at: usize, is_new: bool) -> Row<Node> {
    let (tone, mark) = diagnostic::mark(finding.severity);
    let kind = Line::new().with(tone, format!("{mark} {}", finding.kind.name));
    let whole = findings::subject(finding);
    // A class needs its package to tell whose it is. A member's class is in the jar beside it.
    let about =
        if findings::is_method(&finding.subjects[0]) { findings::short_subject(finding) } else { whole.clone() };
    let mut cells = vec![
        Cell::weighing(Severity::Note as usize - finding.severity as usize, kind),
        Line::new().accent(if is_new { "+ new" } else { "" }).into(),
        about.into(),
    ];
    cells.extend(blame(world, &finding.roots, finding.from));
    let keywords = format!("{} {}", diagnostic::severity_word(finding.severity), whole.text());
    Row::new(finding_key(world, finding), Node::Finding(at), cells).found_by(keywords)
}

fn explanation_row(world: &World, explained: &Explained, at: usize) -> Row<Node> {
    let explanation = &explained.explanation;
    let (tone, mark) = match explanation.blames_the_class_path() {
        _ if explained.is_fixed => (Tone::Good, '✓'),
        true => (Tone::Bad, '✗'),
        false => (Tone::Warn, '?'),
    };
    let error = Line::new().with(tone, format!("{mark} {}", report::explain::error_name(explanation)));
    let times = if explanation.times > 1 { format!(" ×{}", explanation.times) } else { String::new() };
    let subject = &explanation.subject;
    let about = if findings::is_method(subject) { shortened(subject) } else { subject.clone() };
    let mut cells =
        vec![Cell::weighing(usize::MAX, error), Cell::default(), Line::new().strong(about).dim(times).into()];
    cells.extend(blame(world, &explanation.diagnostic.roots, explanation.diagnostic.from));
    Row::new(explanation_key(at), Node::Explanation(at), cells)
}
