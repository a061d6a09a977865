//! What a view is to the rest of the explorer.
//!
//! After every event the view in front is refreshed, placed and drawn. It compares the scene with the one that its
//! rows were made from, so nothing has to tell it of a change, and a copy of it can be put back at any time.

use super::command::Command;
use super::details::Sheet;
use super::keys::{Help, Hint, Key};
use super::session::Scene;
use super::settings::Settings;
use super::subject::{Destination, Selection};
use super::widgets::Canvas;
use crate::report::Line;
use ratatui::layout::{Position, Rect};
use std::time::Duration;

pub struct Context<'a> {
    pub scene: &'a mut Scene,
    pub settings: &'a Settings,
    pub commands: &'a mut Vec<Command>,
}

impl Context<'_> {
    /// Queues a command, which is carried out once the view has returned.
    pub fn send(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }
}

/// How a view shares the window with the details.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Room {
    All,
    Most,
    /// It has no use for more rows than these, and the details matter as much as it does.
    Rows(u16),
}

pub trait View: Snapshot {
    /// Its name in the row of tabs, with a count where it has one.
    fn tab(&self, scene: Option<&Scene>) -> Line;

    /// Replaces the target's description in the top line.
    fn heading(&self) -> Option<Line> {
        None
    }

    /// Catches up with the scene and with its own tasks.
    fn refresh(&mut self, context: &mut Context);

    fn room(&self) -> Room;

    fn place(&mut self, area: Rect);

    fn draw(&self, scene: &Scene, canvas: &mut Canvas, is_focused: bool);

    /// Whether it took the key.
    fn press(&mut self, key: Key, context: &mut Context) -> bool;

    /// As `press`, for a key that nothing in front had a use for. `selection` is that of the view in front.
    fn press_from_behind(&mut self, _key: Key, _selection: &Selection, _context: &mut Context) -> bool {
        false
    }

    /// Whether what the key does depends on a result that is moments away. It and all later keys then wait.
    fn awaits(&self, _key: Key, _scene: &Scene) -> bool {
        false
    }

    fn click(&mut self, _position: Position, _context: &mut Context) {}

    /// The wheel, by so many rows.
    fn scroll(&mut self, position: Position, rows: isize, context: &mut Context);

    /// Esc, with nowhere to go back to.
    fn back_out(&mut self, _context: &mut Context) {}

    /// Moves the focus among its own panes. False where there is no further one.
    fn move_focus(&mut self, _by: isize) -> bool {
        false
    }

    /// Whether letters are text, not commands.
    fn is_typing(&self) -> bool {
        false
    }

    /// Text is about to be pasted, so not even its first letter is a command.
    fn insist_on_typing(&mut self) {}

    /// Whether Esc would clear a filter.
    fn is_filtered(&self) -> bool {
        false
    }

    /// The user has switched to it by its number.
    fn enter(&mut self) {}

    fn takes(&self, _destination: &Destination) -> bool {
        false
    }

    fn go_to(&mut self, _destination: Destination, _context: &mut Context) {}

    fn selection(&self, scene: &Scene) -> Selection;

    /// The details of its selection.
    fn sheet(&self, scene: &Scene) -> Option<Sheet>;

    /// For the key bar, the most useful first. The keys that follow from the selection are added.
    fn hints(&self, scene: &Scene) -> Vec<Hint>;

    fn help(&self) -> Vec<Help> {
        Vec::new()
    }

    /// `None` while nothing moves, so that an idle explorer never wakes.
    fn pause(&self) -> Option<Duration> {
        None
    }

    fn tick(&mut self) {}
}

/// History is made of copies of views, so they have to be cheap to clone.
pub trait Snapshot {
    fn snapshot(&self) -> Box<dyn View>;
}

impl<V: View + Clone + 'static> Snapshot for V {
    fn snapshot(&self) -> Box<dyn View> {
        Box::new(self.clone())
    }
}
