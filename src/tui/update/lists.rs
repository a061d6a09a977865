//! Moving, folding and opening in the four views that are lists.

use super::{inspect, results, walk};
use crate::tui::keys::Action;
use crate::tui::state::{App, DuplicateRow, FindingRow, Node, View};
use crate::tui::views;

/// Where an action takes a cursor; `None` if it is no movement.
pub fn moved(action: Action, at: usize, rows: usize, page: usize) -> Option<usize> {
    let to = match action {
        Action::Move(by) => at.saturating_add_signed(by),
        Action::Page(by) => at.saturating_add_signed(by * page as isize),
        Action::First => 0,
        Action::Last => usize::MAX,
        _ => return None,
    };
    Some(to.min(rows.saturating_sub(1)))
}

pub fn act(app: &mut App, action: Action) {
    let Some((at, rows)) = app.cursor() else { return };
    if let Some(to) = moved(action, at, rows, views::page_height(app)) {
        return select(app, at, to);
    }
    match action {
        Action::Open => open(app),
        Action::PlayOrPause | Action::Fold | Action::Unfold => fold(app, action),
        _ => {}
    }
}

fn select(app: &mut App, from: usize, to: usize) {
    match app.view {
        View::Loaders => app.tree.selected = to,
        View::Search => app.search.selected = to,
        View::Findings => app.findings.selected = to,
        View::Duplicates => {
            let rows = &app.duplicates.rows;
            app.duplicates.selected = match rows.get(to) {
                Some(DuplicateRow::Consequence(_)) if to == from + 1 && to + 1 < rows.len() => to + 1,
                Some(DuplicateRow::Consequence(_)) => to - 1,
                _ => to,
            };
        }
        View::Walk => {}
    }
}

fn open(app: &mut App) {
    let is_a_heading = match app.view {
        View::Loaders => !matches!(app.tree.node(), Some(Node::File(_))),
        View::Duplicates => !matches!(app.duplicates.row(), Some(DuplicateRow::Member(..))),
        _ => app.view == View::Findings && app.lead().is_none(),
    };
    if is_a_heading {
        return fold(app, Action::Open);
    }
    if app.view == View::Search
        && (app.search.is_pending || (app.is_scanning && app.search.selected == 0 && !app.search.query.is_empty()))
    {
        return app.search.opens_when_ready = true;
    }
    let Some(name) = app.selected_name() else { return inspect(app) };
    let (from, versus) = app.lead().map_or((app.from, None), |lead| (lead.from, lead.versus));
    results::set_from(app, from);
    walk::play(app, name, versus);
}

/// Any action but `Fold` and `Unfold` toggles.
fn fold(app: &mut App, action: Action) {
    let Some(world) = app.world().cloned() else { return };
    let wanted = |is_open: bool| action == Action::Unfold || (action != Action::Fold && !is_open);
    match app.view {
        View::Loaders => {
            match app.tree.rows.get(app.tree.selected).map(|row| (matches!(row.node, Node::File(_)), row.is_open)) {
                Some((_, false)) if action == Action::Fold => app.tree.select_parent(),
                Some((true, _)) => inspect(app),
                Some((_, true)) if action == Action::Unfold => act(app, Action::Move(1)),
                Some((_, is_open)) => app.tree.set_open(&world, wanted(is_open)),
                None => {}
            }
        }
        View::Duplicates => app.duplicates.set_open(wanted(app.duplicates.is_open(app.duplicates.group()))),
        View::Findings if matches!(app.findings.row(), Some(FindingRow::Notes(_))) => {
            app.findings.shows_notes = wanted(app.findings.shows_notes);
            app.findings.rebuild();
        }
        View::Search | View::Findings if action == Action::Unfold => inspect(app),
        _ => {}
    }
}

pub fn set_query(app: &mut App, query: String) {
    (app.search.query, app.search.selected, app.search.opens_when_ready) = (query, 0, false);
    results::search(app);
}
