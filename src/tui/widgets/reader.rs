//! Wrapped text in a pane. It scrolls, finds words, and its lines may lead somewhere.

use super::canvas::Canvas;
use super::field::{Field, Typed};
use super::moves::{Cursor, MOVES, Move, Reply};
use super::pane::Pane;
use crate::report::{Line, count, grouped};
use crate::tui::keys::{ENTER, ESCAPE, Key, TAB, UP, letter};
use ratatui::layout::{Margin, Position, Rect};
use std::sync::Arc;

/// The limit on the width of a row of text. Longer rows are hard to read.
const LONGEST_ROW: u16 = 140;

#[derive(Clone)]
pub struct Entry<T> {
    pub line: Line,
    pub link: Option<T>,
}

impl<T> Entry<T> {
    pub fn linked(line: Line, link: T) -> Self {
        Self { line, link: Some(link) }
    }
}

impl<T> From<Line> for Entry<T> {
    fn from(line: Line) -> Self {
        Self { line, link: None }
    }
}

/// A part of an entry, as wide as the pane.
struct Row {
    entry: usize,
    line: Line,
}

#[derive(Clone)]
pub struct Reader<T> {
    entries: Arc<[Entry<T>]>,
    rows: Arc<[Row]>,
    cursor: Cursor,
    sought: Field,
    is_typing: bool,
    area: Rect,
}

impl<T> Default for Reader<T> {
    fn default() -> Self {
        Self {
            entries: Arc::new([]),
            rows: Arc::new([]),
            cursor: Cursor::default(),
            sought: Field::default(),
            is_typing: false,
            area: Rect::ZERO,
        }
    }
}

impl<T> Reader<T> {
    pub fn set(&mut self, entries: Arc<[Entry<T>]>) {
        self.entries = entries;
        self.wrap();
    }

    /// Sets the reader's area, which includes the frame.
    pub fn place(&mut self, area: Rect) {
        if std::mem::replace(&mut self.area, area) != area {
            self.wrap();
        }
    }

    /// The width at which text wraps in this area.
    pub fn row_width(area: Rect) -> usize {
        Pane::inside(area).width.min(LONGEST_ROW).into()
    }

    /// Selects an entry, and scrolls so that a few rows above it are on view.
    pub fn open_at(&mut self, entry: usize) {
        let row = self.rows.partition_point(|row| row.entry < entry);
        self.cursor.scroll(row.saturating_sub(usize::from(Pane::inside(self.area).height) / 4) as isize);
        self.cursor.select(row);
    }

    fn wrap(&mut self) {
        let inside = Pane::inside(self.area);
        let rows_of = |(at, entry): (usize, &Entry<T>)| {
            entry.line.wrapped(Self::row_width(self.area)).into_iter().map(move |line| Row { entry: at, line })
        };
        let entries = self.entries.iter().enumerate().filter(|_| !inside.is_empty());
        self.rows = entries.flat_map(rows_of).collect();
        self.cursor.resize(self.rows.len(), inside.height.into());
    }

    pub fn selected(&self) -> Option<&T> {
        self.entries[self.rows.get(self.cursor.selected)?.entry].link.as_ref()
    }

    pub fn is_typing(&self) -> bool {
        self.is_typing
    }

    pub fn is_finding(&self) -> bool {
        self.is_typing || !self.sought.is_empty()
    }

    pub fn press(&mut self, key: Key) -> Reply {
        match key {
            ESCAPE if self.is_finding() => (self.sought, self.is_typing) = (Field::default(), false),
            ENTER | TAB if self.is_typing => self.is_typing = false,
            _ if self.is_typing => match self.sought.press(key) {
                Typed::Changed => self.find(0),
                Typed::Kept => {}
                Typed::ForResults(key) => self.find(if key == UP { -1 } else { 1 }),
                Typed::Ignored => return Reply::Ignored,
            },
            _ if self.is_finding() && key == letter('n') => self.find(1),
            _ if self.is_finding() && key == letter('N') => self.find(-1),
            _ => return MOVES.action(key).map_or(Reply::Ignored, |movement| self.apply(movement)),
        }
        Reply::Handled
    }

    /// As `press`, for a text without a cursor: each move scrolls.
    pub fn read(&mut self, key: Key) -> Reply {
        match MOVES.action(key) {
            Some(Move::Rows(by)) if !self.is_typing => self.scroll(by),
            _ => return self.press(key),
        }
        Reply::Handled
    }

    fn apply(&mut self, movement: Move) -> Reply {
        match movement {
            Move::Open if self.selected().is_some() => return Reply::Opened,
            Move::Filter => (self.sought, self.is_typing) = (Field::default(), true),
            Move::Toggle => return self.apply(Move::HalfPages(2)),
            _ if self.cursor.apply(movement) => {}
            _ => return Reply::Ignored,
        }
        Reply::Handled
    }

    pub fn scroll(&mut self, rows: isize) {
        self.cursor.scroll(rows);
    }

    fn starts_an_entry(&self, row: usize) -> bool {
        row == 0 || self.rows[row - 1].entry != self.rows[row].entry
    }

    /// The first row of each entry that holds the text.
    fn matches(&self) -> Vec<usize> {
        let sought = self.sought.text().to_lowercase();
        let starts = (0..self.rows.len()).filter(|&at| self.starts_an_entry(at));
        starts.filter(|&at| self.entries[self.rows[at].entry].line.text().to_lowercase().contains(&sought)).collect()
    }

    /// To the previous match, the nearest one onwards, or the next; round the ends.
    fn find(&mut self, direction: isize) {
        let (matches, here) = (self.matches(), self.cursor.selected);
        let found = match direction {
            ..0 => matches.iter().rfind(|&&row| row < here).or(matches.last()),
            _ => matches.iter().find(|&&row| row >= here + direction as usize).or(matches.first()),
        };
        if let Some(&row) = found {
            self.cursor.select(row);
        }
    }

    /// A click selects a row, and a second one follows it.
    pub fn click(&mut self, position: Position) -> Reply {
        let offset = position.y.checked_sub(Pane::inside(self.area).y);
        match offset.and_then(|offset| self.cursor.visible().nth(offset.into())) {
            Some(row) if row == self.cursor.selected => return self.apply(Move::Open),
            Some(row) => self.cursor.select(row),
            None => {}
        }
        Reply::Handled
    }

    pub fn draw(&self, canvas: &mut Canvas, pane: Pane) {
        let offset = self.cursor.selected.saturating_sub(self.cursor.visible().start);
        let row = Pane::inside(self.area).rows().nth(offset).filter(|_| pane.is_focused);
        self.draw_plain(canvas, pane);
        if let Some(row) = row {
            Pane::mark_row(canvas, row, true);
        }
    }

    /// Draws the text without a cursor.
    pub fn draw_plain(&self, canvas: &mut Canvas, mut pane: Pane) {
        let (inside, visible) = (Pane::inside(self.area), self.cursor.visible());
        if self.is_finding() {
            let found = match self.matches().len() {
                _ if self.sought.is_empty() => Line::new(),
                0 => Line::new().warn("not found"),
                lines => Line::new().dim(format!("found in {}", count(lines, "line"))),
            };
            let sought = self.sought.line(self.is_typing, inside.width.into());
            pane.footer = Line::new().accent("/").join(sought).beside(found);
        }
        if visible.len() < self.rows.len() {
            pane.note = Line::new().dim(format!("{}/{}", grouped(visible.end), grouped(self.rows.len())));
        }
        pane.scroll = Some((visible.clone(), self.rows.len()));
        pane.draw(canvas, self.area);

        let rows = self.rows[visible.clone()].iter().map(|row| row.line.clone().marking(self.sought.text()));
        canvas.lines(inside, rows);
        let leads_on = |at: usize| self.starts_an_entry(at) && self.entries[self.rows[at].entry].link.is_some();
        let marks = visible.clone().map(|at| Line::new().dim(if leads_on(at) { "›" } else { "" }));
        canvas.lines(self.area.inner(Margin::new(1, 1)), marks);
    }
}
