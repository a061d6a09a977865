//! What to look at first, in all loaders together. Until the check has run, that is what the listings show.

use super::Node;
use crate::analysis::changes::KnownSubjects;
use crate::analysis::check::{Finding, Severity};
use crate::analysis::duplicates::Group;
use crate::model::{Extent, LoaderId, LoaderState, Notice, NoticeLevel, ProblemKind};
use crate::report::{self, Line, count, coverage, diagnostic, findings, observed, tree, verdict};
use crate::tui::session::Scene;
use crate::tui::subject::Subject;
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::{RootId, World};

const MAX_FINDINGS: usize = 12;
const MAX_OF_OTHER_KINDS: usize = 5;

const COLUMNS: [Column; 4] = [
    Column::word("severity").unsortable(),
    Column::text("loader", Cut::Start),
    Column::text("problem", Cut::End),
    Column::text("details", Cut::End).optional(),
];

pub fn table(scene: &Scene) -> Table<Node> {
    let mut rows = Vec::from_iter(verdict_row(scene));
    rows.extend(finding_rows(scene));
    rows.extend(notice_rows(&scene.world));
    if scene.analysis().is_none() {
        rows.extend(unchecked_rows(&scene.world));
    }
    rows.extend(duplicate_rows(scene));
    let story = scene.story.filter(|_| scene.original.is_none());
    Table::new(&COLUMNS, rows).below(story.into_iter().flat_map(|story| [Line::new().plain(story), Line::new()]))
}

/// A row that is all one line.
fn line_row(key: &str, node: Node, line: Line) -> Row<Node> {
    Row::new(RowKey::of(key), node, vec![line.into()])
}

fn loader_cell(world: &World, loader: LoaderId) -> Cell {
    Line::new().accent(if world.spec.initiators.len() > 1 { tree::short_name(world, loader) } else { "" }).into()
}

/// The state of the check, unless it has found something.
fn verdict_row(scene: &Scene) -> Option<Row<Node>> {
    let Some(analysis) = scene.analysis() else {
        let line = match scene.is_whole {
            false => Line::new().dim("Listing the jars…"),
            true if scene.is_analysing() || scene.is_stopped() || scene.is_changing() => scene.waiting(),
            true => Line::new()
                .warn("? Not checked yet. ")
                .accent("Enter")
                .plain(" reads every class, and finds what breaks."),
        };
        return Some(line_row("check", Node::Check, line));
    };
    let is_clear = analysis.findings.iter().all(|finding| finding.severity == Severity::Note);
    is_clear.then(|| line_row("check", Node::AllFindings, coverage::all_clear(&analysis.coverage, "Nothing breaks")))
}

pub fn about_the_check(scene: &Scene) -> Vec<Line> {
    let Some(analysis) = scene.analysis() else {
        let text = "The check links every class as the JVM would, and reports the references that fail. That keeps \
                    a processor busy for a while, so for a large target it starts only when you ask.";
        return vec![Line::new().plain(text)];
    };
    let doubts = verdict::doubts(&scene.world, &analysis.coverage, true);
    [verdict::summary(&analysis.findings, &analysis.coverage)].into_iter().chain(doubts).collect()
}

/// One row for the findings that have one fix, and a last one for those that have no row.
fn finding_rows(scene: &Scene) -> Vec<Row<Node>> {
    let (world, all) = (&scene.world, scene.findings());
    let serious = &all[..all.partition_point(|finding| finding.severity != Severity::Note)];
    let known = scene.findings_before_what_ifs().map(KnownSubjects::of);
    let is_new = |finding| known.as_ref().is_some_and(|known| known.is_new(finding));
    let mut causes = verdict::by_cause(world, serious);
    causes.sort_by_key(|cause| (cause[0].severity, !is_new(cause[0])));
    let rest: usize = causes.drain(causes.len().min(MAX_FINDINGS)..).map(|cause| cause.len()).sum();
    let mut rows = Vec::new();
    for cause in &causes {
        let finding = cause[0];
        let mark = Line::new().accent(if is_new(finding) { "+ new " } else { "" });
        let more = if cause.len() > 1 { format!(" and {} more", cause.len() - 1) } else { String::new() };
        let cells = vec![
            diagnostic::badge(finding.severity).into(),
            loader_cell(world, finding.from),
            mark.join(problem(finding)).dim(more).into(),
            blame(world, finding).into(),
        ];
        let key = RowKey::of((finding.kind.name, &finding.subjects[0], &world.loaders[finding.from].name));
        let at = all.iter().position(|other| std::ptr::eq(other, finding)).unwrap_or(0);
        rows.push(Row::new(key, Node::Finding(at), cells));
    }
    let more = Line::new().dim(format!("and {} in view 5", count(rest, "more finding")));
    rows.extend((rest > 0).then(|| line_row("more", Node::AllFindings, more)));
    rows
}

fn problem(finding: &Finding) -> Line {
    match &finding.error {
        Some(error) if finding.link.is_some() => {
            let when = if finding.fails_on_this_host() { "" } else { " in another order" };
            Line::new().plain(format!("{error}: ")).join(findings::short_subject(finding)).plain(when)
        }
        _ => Line::new().plain(finding.headline()),
    }
}

fn blame(world: &World, finding: &Finding) -> Line {
    let label = |root: RootId| &world.roots[root].label;
    Line::new().dim(match (finding.choice, &finding.roots[..]) {
        (Some(choice), _) if finding.link.is_some() && finding.fails_on_this_host() => {
            format!("{} shadows {}", label(choice.unwanted), label(choice.wanted))
        }
        (_, roots) => report::some_of(roots.iter().map(|&root| label(root)), 2),
    })
}

/// What would keep the JVM from starting, and what was not understood.
fn notice_rows(world: &World) -> Vec<Row<Node>> {
    let mut notices: Vec<_> = world.notices.iter().enumerate().collect();
    notices.retain(|(_, notice)| notice.level > NoticeLevel::Remark && notice.extent != Extent::Jdk);
    notices.sort_by_key(|(_, notice)| std::cmp::Reverse(notice.level));
    let row = |(at, notice): (usize, &Notice)| {
        let badge = match notice.level {
            NoticeLevel::Fatal => Line::new().bad("✗ no start"),
            _ => Line::new().warn("? unknown"),
        };
        let text = notice.what.to_string();
        let cells = vec![badge.into(), loader_cell(world, notice.loader), Line::new().plain(&text).into()];
        Row::new(RowKey::of((notice.loader, text)), Node::Notice(at), cells)
    };
    notices.into_iter().take(MAX_OF_OTHER_KINDS).map(row).collect()
}

/// Roots and loaders in an unusual state. The check later makes findings of them.
fn unchecked_rows(world: &World) -> Vec<Row<Node>> {
    let row = |subject: Subject, name: &str, state: Line| {
        let cells = vec![
            diagnostic::badge(Severity::Warning).into(),
            loader_cell(world, subject.loader(world)),
            Line::new().strong(name).plain("  ").join(state).into(),
        ];
        Row::new(RowKey::of(subject.text(world)), Node::Subject(subject), cells)
    };
    let roots = world.roots.iter_enumerated().filter_map(|(root, placed)| {
        let is_unusable = placed.problem().is_some_and(|problem| problem.kind != ProblemKind::Pending)
            && placed.has_notable_problem()
            && !placed.is_missing();
        let changed = Some(observed::root_summary(world, root)).filter(|line| line.width() > 0);
        Some(row(Subject::Root(root), &placed.label, changed.or(is_unusable.then(|| tree::root_summary(placed)))?))
    });
    let loaders = world.observed().into_iter().flat_map(|observed| observed.loaders.iter_enumerated());
    let inactive = loaders.filter(|(_, loader)| loader.state != LoaderState::Active);
    let inactive = inactive
        .map(|(id, _)| row(Subject::Loader(id), tree::short_name(world, id), observed::loader_summary(world, id)));
    roots.take(MAX_OF_OTHER_KINDS).chain(inactive.take(MAX_OF_OTHER_KINDS)).collect()
}

/// The copies that differ, and that no finding is about.
fn duplicate_rows(scene: &Scene) -> Vec<Row<Node>> {
    let world = &scene.world;
    let row = |(at, group): (usize, &Group)| {
        let labels: Vec<&str> = group.roots.iter().map(|&root| world.roots[root].label.as_str()).collect();
        let shadows = format!("{} shadows {}", labels[0], report::some_of(&labels[1..], 1));
        let cells = vec![
            report::duplicates::badge(group).into(),
            loader_cell(world, group.from),
            Line::new().plain(shadows).into(),
            Line::new().dim(report::duplicates::counts(group)).into(),
        ];
        Row::new(RowKey::of(labels), Node::Duplicates(at), cells)
    };
    let groups = scene.totals().into_iter().flat_map(|totals| totals.groups.iter().enumerate());
    groups.filter(|(_, group)| group.finding.is_none()).take(MAX_OF_OTHER_KINDS).map(row).collect()
}
