//! What differs between two targets. A name opens its two walks, side by side. The other views show one of the two.
//!
//! ```text
//! │ change     subject          old → new                                 │
//! │ ✗ error    Money.round()    missing-method only in prod               │
//! │ ● winner   ▸ shop.Money +2  money-2.0.jar → money-1.4.jar             │
//! ```

mod patch;
mod rows;
mod walks;

use crate::analysis::compare::{Both, Comparison, Side, What};
use crate::model::{LoaderId, Name};
use crate::report::compare::{self, change};
use crate::report::{Line, grouped, markdown};
use crate::setup::Request;
use crate::tui::command::Command;
use crate::tui::details::{ABOUT, Sheet, Tab};
use crate::tui::keys::{Help, Hint, Key, Keymap, bind, letter};
use crate::tui::session::Scene;
use crate::tui::subject::Selection;
use crate::tui::view::{Context, Export, Input, Room, Status, View};
use crate::tui::widgets::list::List;
use crate::tui::widgets::{Canvas, Move, Pane, Reply};
use ratatui::layout::{Position, Rect};
use rows::Node;
use std::sync::Arc;

use walks::Walks;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct OtherSide;

const KEYS: Keymap<OtherSide> =
    Keymap { topic: "Differences", bindings: &[bind("O", "the other side in views 0-6", &[(letter('O'), OtherSide)])] };

#[derive(Clone)]
pub struct Differences {
    comparison: Arc<Comparison>,
    requests: Arc<Both<Request>>,
    /// The side that the other views show.
    explored: Side,
    list: List<Node>,
    /// In place of the list.
    walks: Option<Walks>,
    area: Rect,
}

impl Differences {
    pub fn new(comparison: Arc<Comparison>, requests: Both<Request>) -> Self {
        let mut list = List::default();
        list.set(rows::table(&comparison));
        Self { comparison, requests: requests.into(), explored: Side::New, list, walks: None, area: Rect::default() }
    }

    /// Puts the explored side into the other views.
    pub fn staging(&self) -> Command {
        let (target, request) = (&self.comparison.targets[self.explored], self.requests[self.explored].clone());
        Command::Stage { request: request.into(), world: target.world.clone(), from: target.initiators[0] }
    }

    /// The name that the row is about, and who asks for it on each side.
    fn question(&self, node: Node) -> Option<(Name, Both<LoaderId>)> {
        let moved = |at: usize, index: usize| match &self.comparison.changes[at].what {
            What::Winners(moved) => Some((moved.names[index].clone(), self.comparison.changes[at].initiators[0])),
            _ => None,
        };
        match node {
            Node::Finding(at) => {
                let change = &self.comparison.findings[at];
                change.finding.name.clone().zip(change.initiators.if_both())
            }
            Node::Change(at) => moved(at, 0),
            Node::Name(at, index) => moved(at, index),
        }
    }

    fn selected_question(&self) -> Option<(Name, Both<LoaderId>)> {
        self.question(*self.list.selected()?)
    }

    fn open(&mut self, context: &mut Context) {
        match self.selected_question() {
            Some((name, initiators)) => {
                self.walks = Some(Walks::new(&self.comparison, name, initiators, context.scene))
            }
            None => context.send(Command::FocusDetails),
        }
    }

    fn press(&mut self, key: Key, context: &mut Context) -> bool {
        if let Some(walks) = &mut self.walks {
            if key == crate::tui::keys::ESCAPE {
                self.walks = None;
                return true;
            }
            return walks.press(key, context.settings.animation);
        }
        match self.list.press(key) {
            Reply::Handled => {}
            Reply::Opened => self.open(context),
            Reply::Ignored if KEYS.action(key).is_some() => {
                self.explored = self.explored.other();
                let name = &self.comparison.targets[self.explored].name;
                context.send(self.staging());
                context.send(Command::Say(Line::new().plain("views 0 to 6 now show ").strong(name)));
            }
            Reply::Ignored => return false,
        }
        true
    }

    fn click(&mut self, position: Position, context: &mut Context) {
        if self.walks.is_none() && self.list.click(position) == Reply::Opened {
            self.open(context);
        }
    }
}

fn about(comparison: &Comparison, node: Node) -> Vec<Line> {
    match node {
        Node::Finding(at) => {
            let change = &comparison.findings[at];
            [
                vec![compare::finding_heading(comparison, change)],
                compare::finding_body(comparison, change, false).lines(),
            ]
            .concat()
        }
        Node::Change(at) | Node::Name(at, _) => {
            let what = &comparison.changes[at].what;
            [vec![change::line(comparison, what)], change::evidence(comparison, what)].concat()
        }
    }
}

impl View for Differences {
    fn tab(&self, _: Option<&Scene>) -> Line {
        let differences = self.comparison.findings.len() + self.comparison.changes.len();
        Line::new().plain("Differences ").warn(grouped(differences))
    }

    fn refresh(&mut self, context: &mut Context) {
        self.walks.iter_mut().for_each(|walks| walks.refresh(context.settings.animation));
    }

    fn status(&self) -> Status {
        Status {
            room: if self.walks.is_some() { Room::All } else { Room::Rows(self.list.full_height()) },
            is_typing: self.list.is_typing(),
            is_filtered: self.list.is_filtered(),
            pause: self.walks.as_ref().and_then(|walks| walks.player.pause()),
            heading: None,
            is_presenting: false,
        }
    }

    fn handle(&mut self, input: Input, context: &mut Context) -> bool {
        match input {
            Input::Key(key) => return self.press(key, context),
            Input::Click(position) => self.click(position, context),
            Input::Scroll(_, rows) if self.walks.is_none() => drop(self.list.apply(Move::Rows(rows))),
            Input::Tick => self.walks.iter_mut().for_each(|walks| walks.player.tick()),
            _ => return false,
        }
        true
    }

    fn place(&mut self, area: Rect) {
        self.area = area;
        self.list.place(area);
    }

    fn draw(&self, _: &Scene, canvas: &mut Canvas, is_focused: bool) {
        if let Some(walks) = &self.walks {
            return walks.draw(canvas, self.area, is_focused);
        }
        let names = self
            .comparison
            .targets
            .as_ref()
            .map(|target| Line::new().strong(&target.name).clipped_left(usize::from(self.area.width) / 3));
        let footer = compare::doubts(&self.comparison, false).into_iter().next().unwrap_or_default();
        self.list.draw(canvas, Pane { footer, ..Pane::new(names.old.dim(" → ").join(names.new), is_focused) });
    }

    /// Only a name means the same on both sides.
    fn selection(&self, _: &Scene) -> Selection {
        self.selected_question().map(|(name, _)| Selection::of_name(name, None)).unwrap_or_default()
    }

    fn sheet(&self, _: &Scene) -> Option<Sheet> {
        let (comparison, node) = (self.comparison.clone(), *self.list.selected()?);
        Some(Sheet {
            key: self.list.selected_key()?,
            tabs: patch::tabs(&self.comparison, node)
                .chain([Tab::new(ABOUT, move |_, _| about(&comparison, node))])
                .collect(),
        })
    }

    fn hints(&self, _: &Scene) -> Vec<Hint> {
        if let Some(walks) = &self.walks {
            return walks.hints();
        }
        let mut hints = self.list.hints(if self.selected_question().is_some() { "both walks" } else { "details" });
        hints.push(KEYS.hint(OtherSide, "other side"));
        hints
    }

    fn export(&self, _: &Scene) -> Option<Export> {
        let names = self.comparison.targets.as_ref().map(|target| &target.name);
        let doubts = compare::doubts(&self.comparison, true).into_iter().map(|line| markdown::line(&line) + "\n\n");
        let table = self.list.markdown(&Line::new().plain(format!("{} → {}", names.old, names.new)));
        Some(Export::new([table].into_iter().chain(doubts).collect(), []))
    }

    fn help(&self) -> Vec<Help> {
        vec![KEYS.help()]
    }
}
