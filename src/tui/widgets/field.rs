//! One line of text, edited as in a shell.

use crate::report::Line;
use crate::tui::keys::Key::{self, Alt, Control};
use crate::tui::keys::{BACKSPACE, DELETE, DOWN, END, HOME, Keymap, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, UP, bind};
use crossterm::event::KeyCode::{Backspace, Char, Left, Right};
use tui_input::Input;
use tui_input::InputRequest::{self, *};

const LONGEST: usize = 2000;

#[rustfmt::skip]
pub const EDITING: Keymap<InputRequest> = Keymap { topic: "In a text field", bindings: &[
    bind("^A ^E", "to the start, the end", &[
        (Control('a'), GoToStart), (HOME, GoToStart), (Control('e'), GoToEnd), (END, GoToEnd),
    ]),
    bind("^B ^F", "a letter; with Alt, a word", &[
        (LEFT, GoToPrevChar), (Control('b'), GoToPrevChar), (RIGHT, GoToNextChar), (Control('f'), GoToNextChar),
        (Alt(Char('b')), GoToPrevWord), (Alt(Left), GoToPrevWord), (Alt(Char('f')), GoToNextWord), (Alt(Right), GoToNextWord),
    ]),
    bind("^W ^U ^K", "cut a word, start, end", &[
        (BACKSPACE, DeletePrevChar), (DELETE, DeleteNextChar), (Control('d'), DeleteNextChar),
        (Control('w'), DeletePrevWord), (Alt(Backspace), DeletePrevWord), (Alt(Char('d')), DeleteNextWord),
        (Control('u'), DeleteFromStart), (Control('k'), DeleteTillEnd),
    ]),
    bind("^Y", "paste what was cut", &[(Control('y'), Yank)]),
    bind("^N ^P", "move in the results", &[]),
    bind("Tab", "complete", &[]),
]};

/// The result of a key press in a text field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Typed {
    /// The text has changed.
    Changed,
    /// At most the cursor moved.
    Kept,
    /// The key is for the results below the field, and is passed on as this key.
    ForResults(Key),
    Ignored,
}

#[derive(Clone, Default)]
pub struct Field(Input);

impl Field {
    pub fn text(&self) -> &str {
        self.0.value()
    }

    pub fn is_empty(&self) -> bool {
        self.text().is_empty()
    }

    pub fn set(&mut self, text: &str) {
        self.0 = Input::new(text[..text.floor_char_boundary(LONGEST)].to_owned());
    }

    pub fn is_at_end(&self) -> bool {
        self.0.cursor() == self.text().chars().count()
    }

    pub fn press(&mut self, key: Key) -> Typed {
        let request = match key {
            DOWN | Control('n' | 'j') => return Typed::ForResults(DOWN),
            UP | Control('p') => return Typed::ForResults(UP),
            // readline's meaning has nothing to cut there, which leaves the key free for fzf's.
            Control('k') if self.is_at_end() => return Typed::ForResults(UP),
            PAGE_UP | PAGE_DOWN => return Typed::ForResults(key),
            Key::Plain(Char(_)) if self.text().len() >= LONGEST => return Typed::Kept,
            Key::Plain(Char(letter)) => Some(InsertChar(letter)),
            _ => EDITING.action(key),
        };
        match request.map(|request| self.edit(request)) {
            Some(true) => Typed::Changed,
            Some(false) => Typed::Kept,
            None => Typed::Ignored,
        }
    }

    /// Applies an edit, and returns whether the text changed.
    fn edit(&mut self, request: InputRequest) -> bool {
        self.0.handle(request).is_some_and(|changed| changed.value)
    }

    /// The field's text, scrolled so that the cursor is within `width`.
    pub fn line(&self, shows_cursor: bool, width: usize) -> Line {
        let at = self.text().char_indices().nth(self.0.cursor()).map_or(self.text().len(), |(at, _)| at);
        let (before, after) = self.text().split_at(at);
        let start = Line::new().strong(before).accent(if shows_cursor { "▏" } else { "" });
        start.clipped_left(width.saturating_sub(usize::from(!after.is_empty()))).strong(after).clipped(width)
    }
}
