//! Moving in anything that has rows.

use crate::tui::keys::Key::Control;
use crate::tui::keys::{DOWN, END, ENTER, HOME, Keymap, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, UP, bind, letter};
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Rows(isize),
    HalfPages(isize),
    First,
    Last,
    Fold,
    Unfold,
    Toggle,
    Open,
    Filter,
    Sort,
}

use Move::*;

#[rustfmt::skip]
pub const MOVES: Keymap<Move> = Keymap { topic: "In a list or in details", bindings: &[
    bind("↑↓ j k", "move", &[(DOWN, Rows(1)), (letter('j'), Rows(1)), (UP, Rows(-1)), (letter('k'), Rows(-1))]),
    bind("^F ^B", "page; ^D ^U half a page", &[
        (PAGE_DOWN, HalfPages(2)), (Control('f'), HalfPages(2)), (PAGE_UP, HalfPages(-2)), (Control('b'), HalfPages(-2)),
        (Control('d'), HalfPages(1)), (Control('u'), HalfPages(-1)),
    ]),
    bind("g G", "first, last", &[(letter('g'), First), (HOME, First), (letter('G'), Last), (END, Last)]),
    bind("←→ h l", "fold, unfold", &[
        (LEFT, Fold), (letter('h'), Fold), (RIGHT, Unfold), (letter('l'), Unfold), (letter(' '), Toggle),
    ]),
    bind("Enter", "open, or unfold", &[(ENTER, Open)]),
    bind("/", "filter (!word excludes), find", &[(letter('/'), Filter)]),
    bind("S", "sort by the next column", &[(letter('S'), Sort)]),
]};

/// How a list or a text handled a key or a click.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    Ignored,
    Handled,
    /// The user wants to go where the selected row leads.
    Opened,
}

/// The selected row, and the rows on view.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cursor {
    pub selected: usize,
    top: usize,
    height: usize,
    rows: usize,
}

impl Cursor {
    pub fn visible(&self) -> Range<usize> {
        self.top..self.rows.min(self.top + self.height)
    }

    pub fn resize(&mut self, rows: usize, height: usize) {
        (self.rows, self.height) = (rows, height);
        self.select(self.selected);
    }

    /// Selects a row. It scrolls by half a screen at a time, so that most keys redraw only two rows.
    pub fn select(&mut self, row: usize) {
        self.selected = row.min(self.rows.saturating_sub(1));
        if !(self.top..self.top + self.height).contains(&self.selected) {
            self.top = self.selected.saturating_sub(self.height / 2);
        }
        self.top = self.top.min(self.rows.saturating_sub(self.height));
    }

    /// The selection moves with the rows.
    pub fn scroll(&mut self, by: isize) {
        self.top = self.top.saturating_add_signed(by);
        self.select(self.selected.saturating_add_signed(by));
    }

    /// Applies a key, and returns whether it was a movement.
    pub fn apply(&mut self, movement: Move) -> bool {
        match movement {
            Rows(by) => self.select(self.selected.saturating_add_signed(by)),
            HalfPages(halves) => self.scroll(halves * self.height.max(2) as isize / 2),
            First => self.select(0),
            Last => self.select(usize::MAX),
            Fold | Unfold | Toggle | Open | Filter | Sort => return false,
        }
        true
    }
}
