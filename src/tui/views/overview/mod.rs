//! The first screen: what to look at first in the whole target, its loaders, and its largest jars.
//!
//! ```text
//! ╭ Look at first ───────────────────────────────────────────────────────╮
//! │ ✗ error  NoSuchMethodError: Money.round()  money-1.4.jar shadows 2.0 │
//! ╭ Loaders ─────────────────────╮╭ Largest jars ────────────────────────╮
//! │ bootstrap  ■■■■■■■■■  15,798 ││ hibernate-core.jar  ■■■■■■■  11.2 MB │
//! ```

mod problems;
mod sizes;

use super::{duplicates, findings};
use crate::report::{Line, tree};
use crate::tui::actions::{ANYWHERE, Action};
use crate::tui::command::Command;
use crate::tui::details::{self, ABOUT, Sheet, Tab};
use crate::tui::keys::{Hint, Key};
use crate::tui::session::{Revision, Scene};
use crate::tui::subject::{Destination, Selection, Subject};
use crate::tui::view::{Context, Export, Input, Room, Status, View};
use crate::tui::widgets::list::List;
use crate::tui::widgets::{Canvas, MOVES, Move, Pane, Reply};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};

const TITLES: [&str; 3] = ["Look at first", "Loaders", "Largest jars"];
const PROBLEMS: usize = 0;
const LOADERS: usize = 1;
const JARS: usize = 2;

/// A pane needs this height for its frame, its headings and a few rows.
const USEFUL_HEIGHT: u16 = 7;
/// Two panes need this width to stand side by side.
const WIDTH_FOR_TWO: u16 = 72;

/// What a row stands for.
#[derive(Clone)]
enum Node {
    /// The check, which has not run.
    Check,
    /// An index into the scene's findings.
    Finding(usize),
    AllFindings,
    /// An index into the groups of the scene's totals.
    Duplicates(usize),
    /// An index into the world's notices.
    Notice(usize),
    Subject(Subject),
    /// The loaders or jars that have no row.
    Others,
}

#[derive(Clone, Default)]
pub struct Overview {
    panes: [List<Node>; 3],
    focus: usize,
    /// The panes that the window has room for.
    visible: usize,
    made_from: Option<(Revision, bool)>,
}

impl Overview {
    fn selected(&self) -> Option<&Node> {
        self.panes[self.focus].selected()
    }

    fn move_focus(&mut self, by: isize) -> bool {
        let onwards = std::iter::successors(self.focus.checked_add_signed(by), |pane| pane.checked_add_signed(by));
        let next = onwards.take_while(|&pane| pane < self.visible).find(|&pane| self.panes[pane].has_rows());
        self.focus = next.unwrap_or(self.focus);
        next.is_some()
    }

    fn open(&mut self, context: &mut Context) {
        let scene = &mut *context.scene;
        let destination = match self.selected() {
            Some(Node::Check) if !scene.is_analysing() => {
                self.panes[PROBLEMS].rest_at_top();
                return scene.stop_or_start_the_analysis();
            }
            Some(Node::Check | Node::AllFindings) => Destination::Findings,
            Some(&Node::Finding(at)) => Destination::Finding(at),
            Some(&Node::Duplicates(at)) => {
                let Some(group) = scene.totals().and_then(|totals| totals.groups.get(at)) else { return };
                Destination::Duplicates { from: group.from, roots: group.roots.clone() }
            }
            Some(&Node::Notice(at)) => Subject::Loader(scene.world.notices[at].loader).into(),
            Some(Node::Subject(subject)) => subject.clone().into(),
            Some(Node::Others) => Subject::Loader(scene.from).into(),
            None => return,
        };
        context.send(destination);
    }

    fn press(&mut self, key: Key, context: &mut Context) -> bool {
        let list = &mut self.panes[self.focus];
        match MOVES.action(key) {
            // That key opens Search.
            Some(Move::Filter) => return false,
            Some(Move::Rows(1)) if list.is_at_end() => drop(self.move_focus(1)),
            Some(Move::Rows(-1)) if list.is_at_top() => drop(self.move_focus(-1)),
            Some(Move::Fold) => drop(self.move_focus(-1)),
            Some(Move::Unfold) if self.move_focus(1) => {}
            Some(Move::Unfold) => context.send(Command::FocusDetails),
            _ => match self.panes[self.focus].press(key) {
                Reply::Opened => self.open(context),
                reply => return reply == Reply::Handled,
            },
        }
        true
    }

    /// Gives the focus to the pane at this position, and returns it.
    fn point_at(&mut self, position: Position) -> &mut List<Node> {
        self.focus = (0..self.visible).find(|&pane| self.panes[pane].contains(position)).unwrap_or(self.focus);
        &mut self.panes[self.focus]
    }

    /// The areas of the loaders and of the jars, as far as they fit.
    fn share(&self, area: Rect) -> Vec<Rect> {
        let loaders = self.panes[LOADERS].height_for(area.width);
        match area.height {
            ..USEFUL_HEIGHT => Vec::new(),
            _ if !self.panes[JARS].has_rows() => vec![area],
            height if height >= loaders + USEFUL_HEIGHT => {
                area.layout_vec(&Layout::vertical([Length(loaders), Fill(1)]))
            }
            _ if area.width >= WIDTH_FOR_TWO => {
                let width = self.panes[LOADERS].width_for(sizes::MAIN_LOADER_COLUMNS).min(area.width * 3 / 5);
                area.layout_vec(&Layout::horizontal([Length(width), Fill(1)]))
            }
            _ => vec![area],
        }
    }
}

impl View for Overview {
    fn tab(&self, _: Option<&Scene>) -> Line {
        Line::new().plain("Overview")
    }

    fn status(&self) -> Status {
        Status { room: Room::Spare, ..Status::default() }
    }

    fn refresh(&mut self, context: &mut Context) {
        let scene = &*context.scene;
        let state = Some((scene.revision(), scene.is_analysing()));
        if self.made_from != state {
            self.made_from = state;
            self.panes[PROBLEMS].set_ranked(problems::table(scene));
            self.panes[LOADERS].set(sizes::loaders(scene));
            self.panes[JARS].set_ranked(sizes::jars(scene));
        }
    }

    fn place(&mut self, area: Rect) {
        let wanted = self.panes[PROBLEMS].height_for(area.width);
        let height = wanted.min((area.height * 11 / 20).max(USEFUL_HEIGHT));
        let [top, bottom] = area.layout(&Layout::vertical([Length(height), Fill(1)]));
        let below = self.share(bottom);
        let areas = [if below.is_empty() { area } else { top }].into_iter().chain(below.iter().copied());
        self.panes.iter_mut().zip(areas).for_each(|(list, area)| list.place(area));
        self.visible = 1 + below.len();
        self.focus = self.focus.min(below.len());
    }

    fn draw(&self, _: &Scene, canvas: &mut Canvas, is_focused: bool) {
        for (at, list) in self.panes.iter().enumerate().take(self.visible) {
            let pane = Pane::new(Line::new().strong(TITLES[at]), is_focused && at == self.focus);
            list.draw(canvas, Pane { hides_cursor: at != self.focus, ..pane });
        }
    }

    fn handle(&mut self, input: Input, context: &mut Context) -> bool {
        match input {
            Input::Key(key) => return self.press(key, context),
            Input::Focus(by) => return self.move_focus(by),
            Input::Entered => self.panes[PROBLEMS].rest_at_top(),
            Input::Scroll(position, rows) => drop(self.point_at(position).apply(Move::Rows(rows))),
            Input::Click(position) => {
                let had_focus = self.panes[self.focus].contains(position);
                if self.point_at(position).click(position) == Reply::Opened && had_focus {
                    self.open(context);
                }
            }
            _ => return false,
        }
        true
    }

    fn selection(&self, scene: &Scene) -> Selection {
        let selection = match self.selected() {
            Some(&Node::Finding(at)) => scene.findings().get(at).map(|finding| findings::selection(finding, scene)),
            Some(&Node::Duplicates(at)) => scene
                .totals()
                .cloned()
                .map(|totals| duplicates::selection(totals, move |totals| &totals.groups[at], scene)),
            Some(&Node::Notice(at)) => {
                Some(Selection { text: Some(scene.world.notices[at].what.to_string()), ..Selection::default() })
            }
            Some(Node::Subject(subject)) => Some(Selection::of(&scene.world, subject.clone())),
            Some(Node::Check | Node::AllFindings | Node::Others) | None => None,
        };
        selection.unwrap_or_default()
    }

    fn sheet(&self, scene: &Scene) -> Option<Sheet> {
        let saying = |lines: Vec<Line>| vec![Tab::new(ABOUT, move |_, _| lines)];
        let tabs = match self.selected()? {
            &Node::Finding(at) => findings::tabs(scene.findings().get(at)?, scene),
            &Node::Duplicates(at) => duplicates::tabs(scene.totals()?.clone(), move |totals| &totals.groups[at], scene),
            &Node::Notice(at) => saying(vec![tree::notice(&scene.world.notices[at])]),
            Node::Subject(subject) => details::tabs(subject, scene),
            Node::Check | Node::AllFindings => saying(problems::about_the_check(scene)),
            Node::Others => saying(vec![Line::new().plain("The Loaders view lists them all.")]),
        };
        Some(Sheet { key: self.panes[self.focus].selected_key()?, tabs })
    }

    fn hints(&self, scene: &Scene) -> Vec<Hint> {
        let opening = match self.selected() {
            Some(Node::Check) if !scene.is_analysing() => "check",
            _ => "open",
        };
        let open = self.selected().map(|_| MOVES.hint(Move::Open, opening));
        let next_pane = (self.visible > 1).then(|| ANYWHERE.hint(Action::Pane(1), "pane").minor());
        open.into_iter().chain([ANYWHERE.hint(Action::Search, "search")]).chain(next_pane).collect()
    }

    fn export(&self, scene: &Scene) -> Option<Export> {
        let sections = self.panes.iter().zip(TITLES).filter(|(list, _)| list.has_rows());
        let findings = self.panes[PROBLEMS].values().filter_map(|node| match *node {
            Node::Finding(at) => findings::selection(scene.findings().get(at)?, scene).diagnostic,
            _ => None,
        });
        Some(Export::new(sections.map(|(list, title)| list.markdown(&Line::new().plain(title))).collect(), findings))
    }
}
