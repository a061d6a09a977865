//! A view that is one table. It only has to say what its rows are, and what each stands for.

use super::command::Command;
use super::details::{Sheet, Tab};
use super::keys::{Hint, Key};
use super::session::Scene;
use super::subject::{Destination, Selection};
use super::view::{Context, Export, Input, Room, Status, View};
use super::widgets::list::List;
use super::widgets::{Canvas, MOVES, Move, Pane, Reply};
use crate::report::Line;
use ratatui::layout::{Position, Rect};

pub trait Tabular: Clone + 'static {
    /// What a row stands for.
    type Value: Clone;

    /// What Enter does on a row that does not unfold.
    const OPENING: &'static str;

    /// Whether its details need less room than its rows.
    const HAS_BRIEF_DETAILS: bool = false;

    fn tab(&self, scene: Option<&Scene>) -> Line;

    fn title(&self, scene: &Scene) -> Line;

    /// A remark for the bottom of its frame.
    fn footer(&self, _scene: &Scene) -> Line {
        Line::new()
    }

    /// Updates the list's rows if needed. No row of an earlier world may remain.
    fn refresh(&mut self, list: &mut List<Self::Value>, context: &mut Context);

    /// Whether other rows are moments away, so that keys should wait for them.
    fn is_about_to_change(&self) -> bool {
        false
    }

    fn selection(&self, value: &Self::Value, scene: &Scene) -> Selection;

    fn details(&self, value: &Self::Value, scene: &Scene) -> Vec<Tab>;

    /// Where Enter on this row leads. `None` opens the details.
    fn open(&self, value: &Self::Value, scene: &Scene) -> Option<Destination>;

    fn takes(&self, _destination: &Destination) -> bool {
        false
    }

    fn go_to(&mut self, _destination: Destination, _list: &mut List<Self::Value>, _context: &mut Context) {}
}

#[derive(Clone)]
pub struct TableView<T: Tabular> {
    content: T,
    list: List<T::Value>,
}

impl<T: Tabular> TableView<T> {
    pub fn new(content: T) -> Self {
        Self { content, list: List::default() }
    }

    fn open(&self, context: &mut Context) {
        let destination = self.list.selected().and_then(|value| self.content.open(value, context.scene));
        context.send(destination.map_or(Command::FocusDetails, Command::Go));
    }

    fn press(&mut self, key: Key, context: &mut Context) -> bool {
        match self.list.press(key) {
            Reply::Handled => {}
            Reply::Opened => self.open(context),
            Reply::Ignored if MOVES.action(key) == Some(Move::Unfold) => context.send(Command::FocusDetails),
            Reply::Ignored => return false,
        }
        true
    }

    fn click(&mut self, position: Position, context: &mut Context) {
        if self.list.click(position) == Reply::Opened {
            self.open(context);
        }
    }
}

impl<T: Tabular> View for TableView<T> {
    fn tab(&self, scene: Option<&Scene>) -> Line {
        self.content.tab(scene)
    }

    fn refresh(&mut self, context: &mut Context) {
        self.content.refresh(&mut self.list, context);
    }

    fn status(&self) -> Status {
        let room = match self.list.has_rows() {
            false => Room::All,
            true if T::HAS_BRIEF_DETAILS => Room::Most,
            true => Room::Rows(self.list.full_height()),
        };
        Status { room, is_typing: self.list.is_typing(), is_filtered: self.list.is_filtered(), ..Status::default() }
    }

    fn place(&mut self, area: Rect) {
        self.list.place(area);
    }

    fn draw(&self, scene: &Scene, canvas: &mut Canvas, is_focused: bool) {
        let pane = Pane::new(self.content.title(scene), is_focused);
        self.list.draw(canvas, Pane { footer: self.content.footer(scene), ..pane });
    }

    fn handle(&mut self, input: Input, context: &mut Context) -> bool {
        match input {
            Input::Key(key) => return self.press(key, context),
            Input::Entered => self.list.rest_at_top(),
            Input::Click(position) => self.click(position, context),
            Input::Scroll(_, rows) => drop(self.list.apply(Move::Rows(rows))),
            Input::GoTo(destination) => self.content.go_to(destination, &mut self.list, context),
            _ => return false,
        }
        true
    }

    fn awaits(&self, _: Key, _: &Scene) -> bool {
        self.content.is_about_to_change()
    }

    fn takes(&self, destination: &Destination) -> bool {
        self.content.takes(destination)
    }

    fn selection(&self, scene: &Scene) -> Selection {
        self.list.selected().map(|value| self.content.selection(value, scene)).unwrap_or_default()
    }

    fn sheet(&self, scene: &Scene) -> Option<Sheet> {
        Some(Sheet { key: self.list.selected_key()?, tabs: self.content.details(self.list.selected()?, scene) })
    }

    fn hints(&self, _: &Scene) -> Vec<Hint> {
        self.list.hints(T::OPENING)
    }

    fn export(&self, scene: &Scene) -> Option<Export> {
        let diagnostics = self.list.values().filter_map(|value| self.content.selection(value, scene).diagnostic);
        Some(Export::new(self.list.markdown(&self.content.title(scene)), diagnostics))
    }
}
