//! A box with a few things to choose from.

use super::canvas::Canvas;
use super::list::{Column, List, Row, RowKey, Table};
use super::moves::{Move, Reply};
use super::pane::Pane;
use crate::report::Line;
use crate::tui::keys::{ENTER, ESCAPE, Key, TAB};
use ratatui::layout::{Constraint, Position, Rect};

pub struct Choice<T> {
    pub cells: Vec<Line>,
    pub value: T,
    pub is_suggested: bool,
}

pub struct Picker<T> {
    title: &'static str,
    values: Vec<T>,
    list: List<usize>,
    /// True if it opens with its filter, and never leaves that.
    is_typed_into: bool,
}

impl<T> Picker<T> {
    pub fn new(title: &'static str, columns: &'static [Column], choices: impl IntoIterator<Item = Choice<T>>) -> Self {
        let (mut values, mut rows, mut suggested) = (Vec::new(), Vec::new(), 0);
        for (at, choice) in choices.into_iter().enumerate() {
            if choice.is_suggested {
                suggested = at;
            }
            rows.push(Row::new(RowKey::of(at), at, choice.cells.into_iter().map(Into::into).collect()));
            values.push(choice.value);
        }
        let mut list = List::default();
        list.set(Table::new(columns, rows));
        list.reveal(&[RowKey::of(suggested)]);
        Self { title, values, list, is_typed_into: false }
    }

    /// Makes it a menu: typing narrows it at once, and one Enter chooses.
    pub fn typed_into(mut self) -> Self {
        self.list.apply(Move::Filter);
        Self { is_typed_into: true, ..self }
    }

    pub fn below(mut self, introduction: Vec<Line>) -> Self {
        self.list.set_preface(introduction);
        self
    }

    /// Centres the picker on `screen`, no larger than it needs to be.
    pub fn place(&mut self, screen: Rect) {
        let width = self.list.width_for(usize::MAX).clamp(66, 110).min(screen.width);
        let height = self.list.height_for(width).min(screen.height);
        self.list.place(screen.centered(Constraint::Length(width), Constraint::Length(height)));
    }

    pub fn is_typing(&self) -> bool {
        self.list.is_typing()
    }

    pub fn press(&mut self, key: Key) -> Reply {
        match key {
            ENTER if self.is_typed_into => self.list.apply(Move::Open),
            ESCAPE | TAB if self.is_typed_into => Reply::Ignored,
            _ => self.list.press(key),
        }
    }

    pub fn click(&mut self, position: Position) -> Reply {
        self.list.click(position)
    }

    pub fn into_choice(mut self) -> Option<T> {
        self.list.selected().map(|&at| self.values.swap_remove(at))
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        self.list.draw(canvas, Pane::new(Line::new().strong(self.title), true));
    }
}
