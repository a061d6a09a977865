//! What a view is to the rest of the explorer.
//!
//! After every event the view in front is refreshed, placed and drawn. It compares the scene with the one that its
//! rows were made from, so nothing has to tell it of a change, and a copy of it can be put back at any time.

use super::command::Command;
use super::details::Sheet;
use super::keys::{Help, Hint, Key};
use super::session::Scene;
use super::settings::Settings;
use super::subject::{Describe, Destination, Selection};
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Room {
    #[default]
    All,
    Most,
    /// As `Most` in a large window, and as `All` in a small one.
    Spare,
    /// It has no use for more rows than these, and the details matter as much as it does.
    Rows(u16),
}

/// What can happen to a view.
pub enum Input<'a> {
    Key(Key),
    /// A key that the view in front did not handle, with the selection of that view.
    KeyFromAnother(Key, &'a Selection),
    Click(Position),
    /// The wheel, by so many rows.
    Scroll(Position, isize),
    /// Esc, with no history to go back to.
    Back,
    /// Moves the focus among the view's own panes. It is not handled if there is no further pane.
    Focus(isize),
    /// Pasted text follows as keys, so not even its first letter is a command.
    Paste,
    /// The user has switched to the view by its number.
    Entered,
    /// A destination that the view `takes`.
    GoTo(Destination),
    /// The time of `Status::pause` has passed.
    Tick,
}

/// What the rest of the explorer needs to know about a view's state.
#[derive(Default)]
pub struct Status {
    pub room: Room,
    /// True if letters are text, and not commands.
    pub is_typing: bool,
    /// True if Esc would clear a filter.
    pub is_filtered: bool,
    /// The time until the next animation step. `None` while nothing moves, so that an idle explorer never wakes.
    pub pause: Option<Duration>,
    /// Replaces the target's description in the top line.
    pub heading: Option<Line>,
    /// True in a lesson, where the row of tabs would distract the room.
    pub is_presenting: bool,
}

/// A view, for a ticket.
pub struct Export {
    pub markdown: String,
    /// The first of its findings or duplicates, which follow in full.
    pub diagnostics: Vec<Describe>,
}

impl Export {
    pub fn new(markdown: String, diagnostics: impl IntoIterator<Item = Describe>) -> Self {
        const MAX_IN_FULL: usize = 10;
        Self { markdown, diagnostics: diagnostics.into_iter().take(MAX_IN_FULL).collect() }
    }
}

pub trait View: Snapshot {
    /// Its name in the row of tabs, with a count where it has one.
    fn tab(&self, scene: Option<&Scene>) -> Line;

    fn status(&self) -> Status;

    /// Catches up with the scene and with its own tasks.
    fn refresh(&mut self, context: &mut Context);

    fn place(&mut self, area: Rect);

    fn draw(&self, scene: &Scene, canvas: &mut Canvas, is_focused: bool);

    /// Returns true if it handled the input.
    fn handle(&mut self, input: Input, context: &mut Context) -> bool;

    /// True if the key's effect depends on a result that is moments away. It and all later keys then wait.
    fn awaits(&self, _key: Key, _scene: &Scene) -> bool {
        false
    }

    /// True if this is the view that shows the destination.
    fn takes(&self, _destination: &Destination) -> bool {
        false
    }

    fn selection(&self, scene: &Scene) -> Selection;

    /// The details of its selection.
    fn sheet(&self, scene: &Scene) -> Option<Sheet>;

    /// For the key bar, the most useful first. The keys that follow from the selection are added.
    fn hints(&self, scene: &Scene) -> Vec<Hint>;

    /// `None` if there is no more to it than its selection.
    fn export(&self, _scene: &Scene) -> Option<Export> {
        None
    }

    fn help(&self) -> Vec<Help> {
        Vec::new()
    }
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
