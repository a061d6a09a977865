//! A table in a pane, which folds, filters and sorts, and keeps its selection when its rows change.

mod columns;
mod draw;
mod filter;
mod grid;
mod markdown;
mod outline;
mod row;
mod table;

pub use columns::Column;
pub use row::{Cell, Row, RowKey};
pub use table::Table;

use super::field::{Field, Typed};
use super::moves::{Cursor, MOVES, Move, Reply};
use super::pane::Pane;
use crate::report::Line;
use crate::tui::keys::{ENTER, ESCAPE, Key, TAB};
use filter::Filter;
use grid::Measures;
use outline::{Outline, Shown};
use ratatui::layout::{Position, Rect};
use std::sync::Arc;

/// The frame and the headings.
const CHROME_ROWS: usize = 3;
/// How many rows on each side of the selected one are remembered, in case it goes.
const NEIGHBOURS: usize = 20;

#[derive(Clone)]
pub struct List<T> {
    table: Table<T>,
    outline: Outline,
    filter: Field,
    is_fuzzy: bool,
    is_typing: bool,
    /// True once the user has pressed a key in it, or gone to one of its rows.
    is_touched: bool,
    shown: Arc<[Shown<T>]>,
    measures: Arc<Measures>,
    cursor: Cursor,
    /// The first of these that exists is selected, as soon as there are rows again.
    wanted: Vec<RowKey>,
    area: Rect,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self {
            table: Table::new(&[], []),
            outline: Outline::default(),
            filter: Field::default(),
            is_fuzzy: false,
            is_typing: false,
            is_touched: false,
            shown: Arc::new([]),
            measures: Arc::default(),
            cursor: Cursor::default(),
            wanted: Vec::new(),
            area: Rect::ZERO,
        }
    }
}

impl<T> List<T> {
    /// Replaces the rows. The selection stays on its row, wherever that has moved.
    pub fn set(&mut self, table: Table<T>) {
        self.table = table;
        self.rebuild_around_selection();
    }

    /// As `set`, for rows that come worst first. Until the user touches the list, the first row stays selected.
    pub fn set_ranked(&mut self, table: Table<T>) {
        if self.is_touched { self.set(table) } else { self.start_over(table) }
    }

    /// If the first row is selected, lets `set_ranked` keep it so.
    pub fn rest_at_top(&mut self) {
        self.is_touched &= !self.is_at_top();
    }

    /// Unfolds whatever would hide the selected row.
    fn rebuild_around_selection(&mut self) {
        let key = self.wanted.first().copied().or(self.selected_key());
        let path = key.and_then(|key| self.table.rows.iter().find_map(|row| row.path_to(key)));
        self.outline.open.extend(path.into_iter().flatten());
        self.rebuild();
    }

    /// Replaces the rows with unrelated ones, and selects the first.
    pub fn start_over(&mut self, table: Table<T>) {
        self.table = table;
        self.rebuild();
        self.wanted.clear();
        self.cursor.select(0);
    }

    /// Selects the last of these keys, and unfolds the others above it.
    pub fn reveal(&mut self, path: &[RowKey]) {
        let Some((&key, above)) = path.split_last() else { return };
        self.outline.open.extend(above);
        (self.filter, self.wanted, self.is_touched) = (Field::default(), vec![key], true);
        self.rebuild();
    }

    /// Selects a row, and unfolds whatever would hide it. It must not be below a row whose children are made on demand.
    pub fn select(&mut self, key: RowKey) {
        (self.filter, self.wanted, self.is_touched) = (Field::default(), vec![key], true);
        self.rebuild_around_selection();
    }

    /// The selected row, and then those that take its place if it goes: the next ones, and the ones before.
    fn keys_near_cursor(&self) -> Vec<RowKey> {
        let Some(current) = self.current() else { return Vec::new() };
        let (before, rest) = self.shown.split_at(self.cursor.selected);
        let is_peer = |shown: &&Shown<T>| shown.depth <= current.depth;
        let near =
            rest.iter().filter(is_peer).take(NEIGHBOURS).chain(before.iter().rev().filter(is_peer).take(NEIGHBOURS));
        near.map(|shown| shown.row.key).collect()
    }

    /// A filter is fuzzy only if no row has its words as they are typed.
    fn rebuild(&mut self) {
        let wanted = if self.wanted.is_empty() { self.keys_near_cursor() } else { std::mem::take(&mut self.wanted) };
        let flatten = |is_fuzzy| self.outline.flatten(&self.table.rows, &Filter::new(self.filter.text(), is_fuzzy));
        let exact = flatten(false);
        let is_fuzzy = exact.is_empty() && !self.filter.is_empty();
        (self.shown, self.is_fuzzy) = (if is_fuzzy { flatten(true) } else { exact }.into(), is_fuzzy);
        self.measures = Arc::new(Measures::of(self.table.columns, &self.shown));
        if self.shown.is_empty() {
            self.wanted = wanted;
            return;
        }
        self.place(self.area);
        if let Some(at) = wanted.iter().find_map(|&key| self.shown.iter().position(|shown| shown.row.key == key)) {
            self.cursor.select(at);
        }
    }

    /// Sets the list's area, which includes the frame.
    pub fn place(&mut self, area: Rect) {
        self.area = area;
        if !self.shown.is_empty() {
            self.cursor
                .resize(self.shown.len(), usize::from(area.height).saturating_sub(CHROME_ROWS + self.preface().len()));
        }
    }

    /// The height of a pane that shows all its rows.
    pub fn full_height(&self) -> u16 {
        (self.shown.len().max(self.table.rows.len()) + CHROME_ROWS + 2 * self.table.preface.len()).min(u16::MAX.into())
            as u16
    }

    /// The height of a pane of this width that shows all its rows, before filtering.
    pub fn height_for(&self, width: u16) -> u16 {
        let preface = self.wrapped_preface(Rect { width, height: u16::MAX, ..Rect::ZERO }).count();
        (self.table.rows.len().max(1) + CHROME_ROWS + preface).min(u16::MAX.into()) as u16
    }

    pub fn set_preface(&mut self, preface: Vec<Line>) {
        self.table.preface = preface;
    }

    /// What the rows on view stand for, in their order.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.shown.iter().map(|shown| &shown.row.value)
    }

    /// The width of a pane that cuts nothing from this many columns.
    pub fn width_for(&self, columns: usize) -> u16 {
        let needed = self.measures.needs.iter().take(columns).map(|need| need.all).filter(|&width| width > 0);
        (needed.map(|width| width + columns::SPACING).sum::<usize>() + 2).min(u16::MAX.into()) as u16
    }

    fn current(&self) -> Option<&Shown<T>> {
        self.shown.get(self.cursor.selected)
    }

    pub fn selected(&self) -> Option<&T> {
        self.current().map(|shown| &shown.row.value)
    }

    pub fn selected_key(&self) -> Option<RowKey> {
        self.current().map(|shown| shown.row.key)
    }

    /// Whether it has rows, before filtering.
    pub fn has_rows(&self) -> bool {
        !self.table.rows.is_empty()
    }

    pub fn is_at_top(&self) -> bool {
        self.cursor.selected == 0
    }

    pub fn is_at_end(&self) -> bool {
        self.cursor.selected + 1 >= self.shown.len()
    }

    fn can_unfold(&self) -> bool {
        self.current().is_some_and(|shown| shown.row.can_unfold())
    }

    pub fn is_typing(&self) -> bool {
        self.is_typing
    }

    pub fn is_filtered(&self) -> bool {
        self.is_typing || !self.filter.is_empty()
    }

    pub fn press(&mut self, key: Key) -> Reply {
        self.is_touched = true;
        match key {
            ESCAPE if self.is_filtered() => {
                (self.filter, self.is_typing) = (Field::default(), false);
                self.rebuild_around_selection();
            }
            ENTER | TAB if self.is_typing => self.is_typing = false,
            _ if self.is_typing => match self.filter.press(key) {
                Typed::Changed => self.filter_anew(),
                Typed::Kept => {}
                Typed::ForResults(key) => return MOVES.action(key).map_or(Reply::Ignored, |it| self.apply(it)),
                Typed::Ignored => return Reply::Ignored,
            },
            _ => return MOVES.action(key).map_or(Reply::Ignored, |movement| self.apply(movement)),
        }
        Reply::Handled
    }

    /// Selects the first row that matches, rather than one that only holds it.
    fn filter_anew(&mut self) {
        self.rebuild();
        let is_match = |shown: &Shown<T>| !shown.is_open || self.outline.open.contains(&shown.row.key);
        self.cursor.select(0);
        self.cursor.select(self.shown.iter().position(is_match).unwrap_or(0));
    }

    pub fn apply(&mut self, movement: Move) -> Reply {
        self.is_touched = true;
        let (can_unfold, is_open) = (self.can_unfold(), self.current().is_some_and(|shown| shown.is_open));
        match movement {
            Move::Filter => self.is_typing = true,
            Move::Sort => self.sort_by_next_column(),
            _ if self.shown.is_empty() => return Reply::Ignored,
            Move::Open | Move::Toggle if can_unfold => self.set_open(!is_open),
            Move::Open => return Reply::Opened,
            Move::Unfold if is_open => return self.apply(Move::Rows(1)),
            Move::Unfold if can_unfold => self.set_open(true),
            Move::Fold if is_open => self.set_open(false),
            Move::Fold => return self.select_parent(),
            _ if self.cursor.apply(movement) => {}
            _ => return Reply::Ignored,
        }
        Reply::Handled
    }

    fn set_open(&mut self, is_open: bool) {
        let Some(key) = self.selected_key() else { return };
        if is_open {
            self.outline.open.insert(key);
        } else {
            self.outline.open.remove(&key);
        }
        self.rebuild();
    }

    fn select_parent(&mut self) -> Reply {
        let depth = self.current().map_or(0, |shown| shown.depth);
        let Some(parent) = self.shown[..self.cursor.selected].iter().rposition(|shown| shown.depth < depth) else {
            return Reply::Ignored;
        };
        self.cursor.select(parent);
        Reply::Handled
    }

    /// Sorts by the next visible column. After the last, the rows return to their original order.
    fn sort_by_next_column(&mut self) {
        let columns = self.table.columns;
        let widths = columns::fit(columns, &self.measures.needs, Pane::inside(self.area).width.into());
        let first = self.outline.sorted_by.map_or(0, |column| column + 1);
        self.outline.sorted_by = (first..columns.len()).find(|&at| columns[at].is_sortable && widths[at] > 0);
        let was_at_top = self.is_at_top();
        self.rebuild();
        if was_at_top {
            self.cursor.select(0);
        }
    }

    pub fn contains(&self, position: Position) -> bool {
        self.area.contains(position)
    }

    /// A click selects a row, and a second one opens it.
    pub fn click(&mut self, position: Position) -> Reply {
        if !self.contains(position) {
            return Reply::Ignored;
        }
        self.is_touched = true;
        let below_headings = usize::from(position.y - self.area.y).checked_sub(CHROME_ROWS - 1 + self.preface().len());
        match below_headings.and_then(|offset| self.cursor.visible().nth(offset)) {
            Some(row) if row == self.cursor.selected => return self.apply(Move::Open),
            Some(row) => self.cursor.select(row),
            None => {}
        }
        Reply::Handled
    }
}
