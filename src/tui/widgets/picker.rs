//! A box with a few things to choose from.

use super::canvas::Canvas;
use super::list::{Column, List, Row, RowKey, Table};
use super::moves::Reply;
use super::pane::Pane;
use crate::report::Line;
use crate::tui::keys::Key;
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
        Self { title, values, list }
    }

    /// Centres the picker on `screen`, no larger than it needs to be.
    pub fn place(&mut self, screen: Rect) {
        let height = self.values.len().saturating_add(3).min(screen.height.into()) as u16;
        let width = self.list.width_for(usize::MAX).clamp(60, 110);
        self.list.place(screen.centered(Constraint::Length(width), Constraint::Length(height)));
    }

    pub fn is_typing(&self) -> bool {
        self.list.is_typing()
    }

    pub fn press(&mut self, key: Key) -> Reply {
        self.list.press(key)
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
