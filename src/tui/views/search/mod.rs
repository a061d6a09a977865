//! Classes, members, resources and jars as their name is typed, and the text inside them.
//!
//! ```text
//! ╭ / ObjMap▏ ──────────────────────────────── 1/3 ╮
//! │ name                           root            │
//! │ org.example.json.ObjectMapper  json-2.17.jar   │
//! ```

mod absence;
mod inside;
mod rows;

use crate::report::Line;
use crate::tui::actions::{ANYWHERE, Action};
use crate::tui::command::Command;
use crate::tui::details::{self, Sheet, Tab};
use crate::tui::jobs::{Derived, Lane};
use crate::tui::keys::{ENTER, ESCAPE, Hint, Key, RIGHT, TAB};
use crate::tui::live::{self, Marks};
use crate::tui::session::{LiveRevision, Scene, Stamp};
use crate::tui::subject::{Destination, Selection};
use crate::tui::view::{Context, Export, Input, Room, Status, View};
use crate::tui::widgets::list::{List, RowKey, Table};
use crate::tui::widgets::{Canvas, Field, MOVES, Move, Pane, Reply, Typed};
use crossterm::event::KeyCode;
use ratatui::layout::{Position, Rect};
use rows::Hit;
use std::sync::Arc;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Mode {
    /// Nothing is typed yet. A digit or `?` is still a command, and any other character replaces the last query.
    #[default]
    Offering,
    Typing,
    /// Keys are commands.
    Browsing,
}

#[derive(Clone, Default)]
pub struct Search {
    query: Field,
    mode: Mode,
    results: Derived<(Stamp, LiveRevision, String), Table<Hit>>,
    /// The query that the rows answer.
    answered: String,
    /// Replaced for each query, which tells a slow search for the last one to stop.
    is_wanted: Arc<()>,
    list: List<Hit>,
    width: u16,
}

impl Search {
    fn open(&mut self, context: &mut Context) {
        if let Some(hit) = self.list.selected() {
            context.send(hit.command());
            self.mode = Mode::Browsing;
        }
    }

    fn type_key(&mut self, key: Key, context: &mut Context) -> bool {
        let is_command = matches!(ANYWHERE.action(key), Some(Action::Show(_) | Action::Help | Action::Search));
        if self.mode == Mode::Offering && !is_command && matches!(key, Key::Plain(KeyCode::Char(_))) {
            self.query = Field::default();
        }
        match key {
            _ if is_command && self.mode == Mode::Offering => return false,
            ESCAPE | TAB if self.query.is_empty() => return false,
            ESCAPE => self.mode = Mode::Browsing,
            ENTER => self.open(context),
            TAB => match self.list.selected().map(|hit| hit.text(&context.scene.world)) {
                Some(name) if name != self.query.text() => self.query.set(&name),
                _ => return false,
            },
            RIGHT if self.query.is_at_end() && self.list.selected().is_some() => {
                self.mode = Mode::Browsing;
                context.send(Command::FocusDetails);
            }
            _ => match self.query.press(key) {
                Typed::Changed => self.mode = Mode::Typing,
                Typed::Kept => {}
                Typed::ForResults(key) => drop(self.list.press(key)),
                Typed::Ignored => return false,
            },
        }
        true
    }

    fn is_typing(&self) -> bool {
        self.mode != Mode::Browsing
    }

    fn press(&mut self, key: Key, context: &mut Context) -> bool {
        if self.is_typing() {
            return self.type_key(key, context);
        }
        match MOVES.action(key) {
            Some(Move::Filter) => (self.query, self.mode) = (Field::default(), Mode::Typing),
            Some(Move::Fold) => self.mode = Mode::Typing,
            Some(Move::Unfold) => context.send(Command::FocusDetails),
            Some(Move::Open) => self.open(context),
            _ => return self.list.press(key) != Reply::Ignored,
        }
        true
    }

    fn click(&mut self, position: Position, context: &mut Context) {
        if self.list.click(position) == Reply::Opened {
            self.open(context);
        }
    }
}

impl View for Search {
    fn tab(&self, _: Option<&Scene>) -> Line {
        Line::new().plain("Search")
    }

    fn refresh(&mut self, context: &mut Context) {
        let (scene, query) = (&*context.scene, self.query.text().trim().to_owned());
        if query.is_empty() {
            (self.results, self.is_wanted) = Default::default();
            return self.list.start_over(rows::examples());
        }
        // The last rows stay while the next are moments away, unless they name the roots of another world.
        if self.results.key().is_some_and(|(stamp, ..)| stamp.world != scene.stamp().world) {
            self.list.set(Table::saying(Line::new()));
        }
        let (text, marks) = (query.clone(), Marks::of(scene));
        let inside = inside::Query::of(&query);
        let is_slow = inside.as_ref().is_some_and(inside::Query::reads_every_class);
        let search = || {
            self.is_wanted = Arc::default();
            let is_wanted = Arc::downgrade(&self.is_wanted);
            scene.start(if is_slow { Lane::Names } else { Lane::Search }, move |study, from| match inside {
                Some(inside) => inside.table(study, from, &marks, &is_wanted),
                None => rows::table(study, from, &text, &marks),
            })
        };
        let is_new = self.results.follow((scene.stamp(), scene.live_revision(), query.clone()), search);
        if is_new && is_slow && self.answered != query {
            self.list.start_over(Table::saying(Line::new().dim("Reading every class…")));
        }
        if let Some(table) = self.results.collect().cloned() {
            let is_same_query = std::mem::replace(&mut self.answered, query) == self.answered;
            if is_same_query && !self.list.is_at_top() { self.list.set(table) } else { self.list.start_over(table) }
        }
    }

    fn status(&self) -> Status {
        let room = if self.query.is_empty() { Room::All } else { Room::Most };
        Status { room, is_typing: self.is_typing(), ..Status::default() }
    }

    fn place(&mut self, area: Rect) {
        self.width = area.width;
        self.list.place(area);
    }

    fn draw(&self, scene: &Scene, canvas: &mut Canvas, is_focused: bool) {
        let typed = self.query.line(is_focused && self.is_typing(), usize::from(self.width).saturating_sub(18));
        let pane = Pane::new(Line::new().accent("/ ").join(typed), is_focused);
        self.list.draw(canvas, Pane { note: live::filter_note(scene), ..pane });
    }

    fn handle(&mut self, input: Input, context: &mut Context) -> bool {
        match input {
            Input::Key(key) => return self.press(key, context),
            Input::Click(position) => self.click(position, context),
            Input::Scroll(_, rows) => drop(self.list.apply(Move::Rows(rows))),
            Input::Paste if self.mode == Mode::Offering => self.mode = Mode::Typing,
            Input::Entered => self.mode = Mode::Offering,
            Input::GoTo(Destination::Search(text)) => {
                self.query.set(&text);
                self.mode = Mode::Typing;
            }
            _ => return false,
        }
        true
    }

    fn awaits(&self, key: Key, scene: &Scene) -> bool {
        let may_get_better = !scene.is_whole && self.list.is_at_top() && !self.query.is_empty();
        let is_text = self.is_typing() && matches!(self.query.clone().press(key), Typed::Changed);
        (self.results.is_pending() && !is_text && key != ESCAPE) || (key == ENTER && may_get_better)
    }

    fn takes(&self, destination: &Destination) -> bool {
        matches!(destination, Destination::Search(_))
    }

    fn selection(&self, scene: &Scene) -> Selection {
        self.list.selected().map(|hit| hit.selection(scene)).unwrap_or_default()
    }

    fn sheet(&self, scene: &Scene) -> Option<Sheet> {
        let as_typed = || {
            let text = Line::new()
                .plain("No class or resource has exactly this name. Press Enter to see where it is looked up.");
            Sheet { key: RowKey::of("as typed"), tabs: vec![Tab::new(details::ABOUT, move |_, _| vec![text])] }
        };
        if let Hit::Inside(item, focus) = self.list.selected()? {
            return Some(details::sheet_at(
                *item,
                focus,
                RowKey::of((self.list.selected_key(), &self.answered)),
                scene,
            ));
        }
        let subject = self.list.selected()?.selection(scene).subject;
        Some(subject.map_or_else(as_typed, |subject| details::sheet(&subject, scene)))
    }

    fn export(&self, _: &Scene) -> Option<Export> {
        Some(Export::new(self.list.markdown(&Line::new().plain(format!("Search: {}", self.answered))), []))
    }

    fn hints(&self, scene: &Scene) -> Vec<Hint> {
        let opening = Hint::new(ENTER, self.list.selected().map_or("walk", Hit::opening));
        match self.mode {
            Mode::Browsing => vec![
                opening,
                MOVES.hint(Move::Filter, "new search"),
                MOVES.hint(Move::Fold, "edit, details").minor(),
                MOVES.hint(Move::Sort, "sort").minor(),
            ],
            _ if self.query.is_empty() => vec![Hint::new(ESCAPE, "back")],
            _ => {
                let label = if scene.only_loaded { "show all" } else { "loaded only" };
                let filter = scene.world.observed().map(|_| Hint::new(Key::Control('t'), label));
                let typing = [Hint::new(TAB, "complete"), Hint::new(ESCAPE, "stop typing")];
                [MOVES.hint(Move::Rows(1), "move"), opening].into_iter().chain(filter).chain(typing).collect()
            }
        }
    }
}
