//! A row for each difference. One for winners unfolds into its names.

use crate::analysis::compare::{Comparison, What};
use crate::report::compare::{self, change};
use crate::report::{Line, diagnostic, findings};
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use std::sync::Arc;

const COLUMNS: [Column; 3] =
    [Column::word("change"), Column::text("subject", Cut::Start).outline(), Column::text("old → new", Cut::End)];

/// With indexes into the comparison's findings or changes, and into the names that moved.
#[derive(Debug, Clone, Copy, Hash)]
pub enum Node {
    Finding(usize),
    Change(usize),
    Name(usize, usize),
}

fn row(node: Node, cells: [Line; 3]) -> Row<Node> {
    Row::new(RowKey::of(node), node, cells.map(Cell::from).into())
}

pub fn table(comparison: &Arc<Comparison>) -> Table<Node> {
    let findings = comparison.findings.iter().enumerate().map(|(at, change)| {
        let finding = &change.finding;
        let badge = diagnostic::badge(finding.severity);
        let detail = Line::new().plain(finding.kind.name).plain(" ").accent(change::only_in(comparison, change.side));
        row(Node::Finding(at), [badge, findings::short_subject(finding), detail])
    });
    Table::new(&COLUMNS, findings.chain((0..comparison.changes.len()).map(|at| change_row(comparison, at))))
}

fn change_row(comparison: &Arc<Comparison>, at: usize) -> Row<Node> {
    let what = &comparison.changes[at].what;
    let detail = change::detail(comparison, what).beside(compare::seen_from(comparison, &comparison.changes[at]));
    let heading = row(Node::Change(at), [change::badge(what), change::heading(comparison, what), detail]);
    let names = move |comparison: &Arc<Comparison>| {
        let What::Winners(moved) = &comparison.changes[at].what else { return Vec::new() };
        let name_row = |index: usize| {
            let copies =
                if index < moved.differing { Line::new().warn("differs") } else { Line::new().dim("identical") };
            row(Node::Name(at, index), [Line::new(), Line::new().plain(moved.names[index].to_string()), copies])
        };
        (0..moved.names.len()).map(name_row).collect()
    };
    match what {
        What::Winners(moved) if moved.names.len() > 1 => heading.unfolding(comparison, names),
        _ => heading,
    }
}
