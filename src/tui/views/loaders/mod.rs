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
use crate::tui::details::{self, Sheet, Tab};
use crate::tui::keys::{Hint, Key};
use crate::tui::live::{self, Marks};
use crate::tui::session::{Revision, Scene};
use crate::tui::subject::{Destination, Selection, Subject};
use crate::tui::view::{Context, Export, Input, Room, Status, View};
use crate::tui::widgets::list::{List, RowKey, Table};
use crate::tui::widgets::{Canvas, MOVES, Move, Pane, Reply};
use crate::world::Item;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};
use tally::Tally;
use tree::Node;

/// From this height on, the roots stand below the loaders and get the whole width.
const TALL: u16 = 30;
/// Below this width they do so too.
const NARROW: u16 = 64;
/// From this width on, the loaders have room for their counts beside the roots.
const ROOMY: u16 = 100;

/// The width that the long names of a server's modules need, with their counts.
const MODULE_TREE_WIDTH: u16 = 52;

/// How much of the width the loaders may take beside the roots.
#[derive(Clone, Copy, Default)]
enum Share {
    #[default]
    Smaller,
    /// Those of a running JVM have more columns.
    Half,
    /// A narrow window cannot show a server's modules and their jars in full, so the pane with the focus gets the room.
    ByFocus,
}

#[derive(Clone, Default)]
pub struct Loaders {
    loaders: List<Node>,
    roots: List<Subject>,
    is_in_roots: bool,
    /// What the rows were made from.
    made_from: Option<Revision>,
    /// The row of the loader whose roots are shown, and that of the initiating loader. Unlike ids, these outlast a world.
    roots_of: Option<RowKey>,
    from: Option<RowKey>,
    title: Line,
    share: Share,
}

impl Loaders {
    fn selected_loader(&self) -> Option<LoaderId> {
        let &Node::Loader(loader) = self.loaders.selected()? else { return None };
        Some(loader)
    }

    fn max_tree_width(&self, width: u16) -> u16 {
        match self.share {
            Share::ByFocus if !self.is_in_roots => MODULE_TREE_WIDTH.max(width / 2),
            Share::Half => width / 2,
            Share::ByFocus | Share::Smaller => width * 2 / 5,
        }
    }

    fn subject(&self) -> Option<Subject> {
        let in_roots = self.roots.selected().filter(|_| self.is_in_roots).cloned();
        in_roots.or(self.selected_loader().map(Subject::Loader))
    }

    fn catch_up(&mut self, scene: &Scene) {
        let revision = Some(scene.revision());
        let is_current = self.made_from == revision;
        if is_current && self.roots_of == self.loaders.selected_key() {
            return;
        }
        let tally = Tally::of(scene);
        if !is_current {
            self.loaders.set(tree::table(scene, &tally));
        }
        let from = tree::key(&scene.world, scene.from);
        if self.from.replace(from) != Some(from) && self.loaders.selected_key() != Some(from) {
            self.loaders.select(from);
        }
        let (title, table) = self.right_pane(scene, &tally);
        if self.roots_of == self.loaders.selected_key() {
            self.roots.set(table)
        } else {
            self.roots.start_over(table)
        }
        self.is_in_roots &= self.roots.selected().is_some();
        (self.title, self.made_from, self.roots_of) = (title, revision, self.loaders.selected_key());
    }

    /// The title and the rows that go with the selected loader.
    fn right_pane(&self, scene: &Scene, tally: &Tally) -> (Line, Table<Subject>) {
        let (title, text) = match self.loaders.selected() {
            Some(&Node::Loader(loader)) => {
                return (
                    roots::title(&scene.world, loader),
                    roots::table(&scene.world, loader, tally, &Marks::of(scene)),
                );
            }
            Some(Node::Unloaded(loader)) => (loader.name.as_str(), "The JVM has unloaded it, with all its classes."),
            Some(Node::Group) => {
                ("Other loaders", "These load the server itself. Enter unfolds them, and / filters them.")
            }
            None => ("", ""),
        };
        (Line::new().strong(title), Table::saying(Line::new().dim(text)))
    }

    /// Makes the selected loader the initiating one if it is not visible, since shadowing depends on the initiating
    /// loader.
    fn ask_the_selected(&self, context: &mut Context) {
        let scene = &*context.scene;
        if let Some(loader) = self.selected_loader().filter(|&loader| !scene.world.descends_from(scene.from, loader)) {
            context.send(Command::AskFrom(loader));
        }
    }

    fn press_in_loaders(&mut self, key: Key, context: &mut Context) -> bool {
        let is_on_fold = matches!(self.loaders.selected(), Some(Node::Group));
        match MOVES.action(key).filter(|_| !self.loaders.is_typing() && !is_on_fold) {
            Some(Move::Open | Move::Unfold | Move::Toggle) => drop(self.move_focus(1)),
            Some(Move::Rows(1)) if self.loaders.is_at_end() => drop(self.move_focus(1)),
            Some(Move::Fold) => drop(self.loaders.press(key)),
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

    fn press(&mut self, key: Key, context: &mut Context) -> bool {
        match MOVES.action(key) {
            _ if self.loaders.is_typing() => self.press_in_loaders(key, context),
            Some(Move::Filter) if !self.is_in_roots && tree::has_many(&context.scene.world) => {
                self.press_in_loaders(key, context)
            }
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

    fn go_to(&mut self, subject: &Subject, scene: &mut Scene) {
        scene.only_loaded &= roots::is_loaded(&scene.world, subject);
        self.catch_up(scene);
        self.loaders.select(tree::key(&scene.world, subject.loader(&scene.world)));
        self.catch_up(scene);
        let path = roots::path_to(&scene.world, subject);
        self.roots.reveal(&path);
        self.is_in_roots = !path.is_empty();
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
        let world = &context.scene.world;
        self.share = match world.observed() {
            _ if tree::has_many(world) => Share::ByFocus,
            Some(_) => Share::Half,
            None => Share::Smaller,
        };
        self.catch_up(context.scene);
    }

    fn status(&self) -> Status {
        let (is_typing, is_filtered) = (self.loaders.is_typing(), self.loaders.is_filtered());
        Status { room: Room::Most, is_typing, is_filtered, ..Status::default() }
    }

    fn place(&mut self, area: Rect) {
        let layout = if area.height >= TALL || area.width < NARROW {
            Layout::vertical([Length(self.loaders.full_height().min(area.height * 2 / 5).max(4)), Fill(1)])
        } else {
            let whole = self.loaders.width_for(tree::MAIN_COLUMNS).min(self.max_tree_width(area.width));
            // The loaders' counts give way before the names of the jars do.
            let is_tight = matches!(self.share, Share::Smaller) && area.width < ROOMY;
            Layout::horizontal([Length(if is_tight { whole.min(self.loaders.width_for(1)) } else { whole }), Fill(1)])
        };
        let [loaders, roots] = area.layout(&layout);
        self.loaders.place(loaders);
        self.roots.place(roots);
    }

    fn draw(&self, scene: &Scene, canvas: &mut Canvas, is_focused: bool) {
        let title = Line::new().strong("Loaders").beside(live::filter_note(scene));
        self.loaders.draw(canvas, Pane::new(title, is_focused && !self.is_in_roots));
        self.roots.draw(canvas, Pane::new(self.title.clone(), is_focused && self.is_in_roots));
    }

    fn handle(&mut self, input: Input, context: &mut Context) -> bool {
        match input {
            Input::Key(key) => return self.press(key, context),
            Input::Focus(by) => return self.move_focus(by),
            Input::Click(position) => self.click(position, context),
            Input::Scroll(position, rows) => self.scroll(position, rows, context),
            Input::GoTo(Destination::Subject(subject)) => self.go_to(&subject, context.scene),
            _ => return false,
        }
        true
    }

    fn takes(&self, destination: &Destination) -> bool {
        matches!(destination, Destination::Subject(_))
    }

    fn selection(&self, scene: &Scene) -> Selection {
        self.subject().map(|subject| Selection::of(&scene.world, subject)).unwrap_or_default()
    }

    fn sheet(&self, scene: &Scene) -> Option<Sheet> {
        if let Some(Node::Unloaded(loader)) = self.loaders.selected().cloned() {
            let names = move || loader.classes.iter().map(|name| Line::new().plain(name)).collect::<Vec<_>>();
            let tabs = vec![Tab::new("Unloaded classes", move |_, _| names())];
            return Some(Sheet { key: self.loaders.selected_key()?, tabs });
        }
        Some(details::sheet(&self.subject()?, scene))
    }

    fn export(&self, _: &Scene) -> Option<Export> {
        Some(Export::new(self.loaders.markdown(&Line::new().plain("Loaders")) + &self.roots.markdown(&self.title), []))
    }

    fn hints(&self, scene: &Scene) -> Vec<Hint> {
        if self.loaders.is_typing() || matches!(self.loaders.selected(), Some(Node::Group)) {
            return self.loaders.hints("roots");
        }
        let filters_loaders = !self.is_in_roots && tree::has_many(&scene.world);
        let search = ANYWHERE.hint(Action::Search, if filters_loaders { "filter" } else { "search" });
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
