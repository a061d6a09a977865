//! The loaders in their tree, and the roots of the selected one in the order of its search.
//!
//! ```text
//! ╭ Loaders ──────────────╮╭ app · parent-first · -cp lib/* ──── 2/7 ╮
//! │ bootstrap      15,798 ││ #  root             classes  hidden     │
//! │ └─ platform     4,015 ││ 1  ▸ money-1.4.jar        3             │
//! │    └─ app          19 ││ 2  ▸ money-2.0.jar        4       3     │
//! ```

mod roots;
mod tally;
mod tree;

use crate::model::{Kind, LoaderId, Name};
use crate::report::Line;
use crate::resolve::find;
use crate::tui::actions::{ANYWHERE, Action, Change, WHAT_IF};
use crate::tui::command::Command;
use crate::tui::details::{self, Sheet};
use crate::tui::keys::{Hint, Key};
use crate::tui::session::{Revision, Scene};
use crate::tui::subject::{Destination, Selection, Subject};
use crate::tui::view::{Context, Room, View};
use crate::tui::widgets::list::List;
use crate::tui::widgets::{Canvas, MOVES, Move, Pane, Reply};
use crate::world::Item;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};
use tally::Tally;

/// From this height on, the roots stand below the loaders and get the whole width.
const TALL: u16 = 30;
/// Below this width they do so too.
const NARROW: u16 = 64;

#[derive(Clone, Default)]
pub struct Loaders {
    loaders: List<LoaderId>,
    roots: List<Subject>,
    is_in_roots: bool,
    /// What the rows were made from, and whose roots they are.
    made_from: Option<(Revision, LoaderId)>,
    title: Line,
}

impl Loaders {
    fn subject(&self) -> Option<Subject> {
        let in_roots = self.roots.selected().filter(|_| self.is_in_roots).cloned();
        in_roots.or(self.loaders.selected().map(|&loader| Subject::Loader(loader)))
    }

    fn catch_up(&mut self, scene: &Scene) {
        let revision = scene.revision();
        let (old_revision, old_loader) = self.made_from.clone().unzip();
        let is_current = old_revision.as_ref() == Some(&revision);
        if is_current && old_loader == self.loaders.selected().copied() {
            return;
        }
        let tally = Tally::of(scene);
        if !is_current {
            self.loaders.set(tree::table(scene, &tally));
        }
        if old_revision.is_none_or(|old| old.stamp.from != scene.from) {
            self.loaders.reveal(&[tree::key(&scene.world, scene.from)]);
        }
        let loader = self.loaders.selected().copied().unwrap_or(scene.from);
        let table = roots::table(&scene.world, loader, &tally);
        if old_loader == Some(loader) {
            self.roots.set(table)
        } else {
            self.roots.start_over(table)
        }
        self.is_in_roots &= self.roots.selected().is_some();
        self.title = roots::title(&scene.world, loader);
        self.made_from = Some((revision, loader));
    }

    /// Makes the selected loader the initiating one if it is not visible, since shadowing depends on the initiating
    /// loader.
    fn ask_the_selected(&self, context: &mut Context) {
        let scene = &*context.scene;
        if let Some(&loader) = self.loaders.selected().filter(|&&loader| !scene.world.descends_from(scene.from, loader))
        {
            context.send(Command::AskFrom(loader));
        }
    }

    fn press_in_loaders(&mut self, key: Key, context: &mut Context) -> bool {
        match MOVES.action(key) {
            Some(Move::Open | Move::Unfold | Move::Toggle) => drop(self.move_focus(1)),
            Some(Move::Rows(1)) if self.loaders.is_at_end() => drop(self.move_focus(1)),
            Some(Move::Fold) => {}
            _ if self.loaders.press(key) == Reply::Ignored => return false,
            _ => self.ask_the_selected(context),
        }
        true
    }

    fn press_in_roots(&mut self, key: Key, context: &mut Context) -> bool {
        match (self.roots.press(key), MOVES.action(key)) {
            (Reply::Handled, _) => {}
            (Reply::Opened, _) => self.open(context),
            (Reply::Ignored, Some(Move::Fold)) => self.is_in_roots = false,
            (Reply::Ignored, Some(Move::Unfold | Move::Toggle)) => context.send(Command::FocusDetails),
            (Reply::Ignored, _) => return false,
        }
        true
    }

    fn open(&self, context: &mut Context) {
        let item = self.subject().and_then(|subject| subject.item());
        context.send(item.map_or(Command::FocusDetails, |item| destination(context.scene, item).into()));
    }
}

/// Where Enter on a file leads. A resource is opened, where a walk would end at another jar's copy.
fn destination(scene: &Scene, item: Item) -> Destination {
    let (world, name) = (&scene.world, Name::of_file(scene.world.file_name(item)));
    let is_the_winner = || find(world, world.loader_of(item), name.kind, &name.path) == Some(item);
    if name.kind == Kind::Class || (!name.path.starts_with("META-INF/") && is_the_winner()) {
        Destination::walk_to(world, scene.from, item)
    } else {
        Destination::Details(Subject::Item(item), details::CONTENT)
    }
}

impl View for Loaders {
    fn tab(&self, _: Option<&Scene>) -> Line {
        Line::new().plain("Loaders")
    }

    fn refresh(&mut self, context: &mut Context) {
        self.catch_up(context.scene);
    }

    fn room(&self) -> Room {
        Room::Most
    }

    fn place(&mut self, area: Rect) {
        let layout = if area.height >= TALL || area.width < NARROW {
            Layout::vertical([Length(self.loaders.full_height().min(area.height * 2 / 5).max(4)), Fill(1)])
        } else {
            Layout::horizontal([Length(self.loaders.width_for(2).min(area.width * 2 / 5)), Fill(1)])
        };
        let [loaders, roots] = area.layout(&layout);
        self.loaders.place(loaders);
        self.roots.place(roots);
    }

    fn draw(&self, _: &Scene, canvas: &mut Canvas, is_focused: bool) {
        self.loaders.draw(canvas, Pane::new(Line::new().strong("Loaders"), is_focused && !self.is_in_roots));
        self.roots.draw(canvas, Pane::new(self.title.clone(), is_focused && self.is_in_roots));
    }

    fn press(&mut self, key: Key, context: &mut Context) -> bool {
        match MOVES.action(key) {
            // Search finds jars too.
            Some(Move::Filter) => false,
            Some(Move::Sort) => self.roots.press(key) != Reply::Ignored,
            _ if self.is_in_roots => self.press_in_roots(key, context),
            _ => self.press_in_loaders(key, context),
        }
    }

    fn click(&mut self, position: Position, context: &mut Context) {
        self.is_in_roots = self.roots.contains(position);
        if !self.is_in_roots {
            self.loaders.click(position);
            self.ask_the_selected(context);
        } else if self.roots.click(position) == Reply::Opened {
            self.open(context);
        }
    }

    fn scroll(&mut self, position: Position, rows: isize, context: &mut Context) {
        self.is_in_roots = self.roots.contains(position);
        if self.is_in_roots {
            self.roots.apply(Move::Rows(rows));
        } else {
            self.loaders.apply(Move::Rows(rows.signum()));
            self.ask_the_selected(context);
        }
    }

    fn move_focus(&mut self, by: isize) -> bool {
        let to_roots = by > 0 && self.roots.selected().is_some();
        std::mem::replace(&mut self.is_in_roots, to_roots) != to_roots
    }

    fn takes(&self, destination: &Destination) -> bool {
        matches!(destination, Destination::Subject(_))
    }

    fn go_to(&mut self, destination: Destination, context: &mut Context) {
        let (Destination::Subject(subject), scene) = (destination, &*context.scene) else { return };
        self.catch_up(scene);
        self.loaders.reveal(&[tree::key(&scene.world, subject.loader(&scene.world))]);
        self.catch_up(scene);
        let path = roots::path_to(&scene.world, &subject);
        self.roots.reveal(&path);
        self.is_in_roots = !path.is_empty();
    }

    fn selection(&self, scene: &Scene) -> Selection {
        self.subject().map(|subject| Selection::of(&scene.world, subject)).unwrap_or_default()
    }

    fn sheet(&self, scene: &Scene) -> Option<Sheet> {
        Some(details::sheet(&self.subject()?, scene))
    }

    fn hints(&self, scene: &Scene) -> Vec<Hint> {
        let search = ANYWHERE.hint(Action::Search, "search");
        let change = |change, label| WHAT_IF.hint(change, label).minor();
        let (opening, more) = match self.subject() {
            Some(Subject::Loader(_)) if !self.is_in_roots => {
                let (roots, from) = (MOVES.hint(Move::Open, "roots"), ANYWHERE.hint(Action::ChooseLoader, "from"));
                let changes = [(Change::AddJar, "add jar"), (Change::SwitchJdk, "JDK"), (Change::Flip, "flip")];
                return [roots, search, from].into_iter().chain(changes.map(|(it, label)| change(it, label))).collect();
            }
            Some(Subject::Item(item)) if matches!(destination(scene, item), Destination::Walk { .. }) => {
                ("walk", Vec::new())
            }
            Some(Subject::Root(_)) => {
                let moves = [(Change::Shift(-1), "up"), (Change::Shift(1), "down"), (Change::MoveToLoader, "move")];
                ("details", moves.map(|(it, label)| change(it, label)).into())
            }
            _ => ("read", Vec::new()),
        };
        let mut hints = self.roots.hints(opening);
        hints.insert(hints.len().min(1), search);
        hints.extend(more);
        hints
    }
}
