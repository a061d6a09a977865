//! Draws what moves: the request, the lanes that it has taken, and the numbers along them.

use super::boxes::thread_width;
use super::grid::{Grid, Layer, Pen, Point, Stroke, path};
use super::lanes::{LEFT_WORDS, Label, NUMBERS, RIGHT_WORDS, express_words};
use super::plan::{Frame, Margins, Plan, Stand, Style};
use super::scene::Scene;
use super::told::Told;
use crate::model::{LoaderId, PLATFORM};
use crate::report::{Line, Tone};
use crate::resolve::{Action, Bar, Outcome, Scope, Walk};
use std::collections::BTreeMap;

struct Trail<'a> {
    grid: &'a mut Grid,
    scene: &'a Scene<'a>,
    plan: &'a Plan,
    left_labels: BTreeMap<usize, Label>,
    right_labels: BTreeMap<usize, Label>,
    /// In the bottom edge of a loader that stands off the lanes.
    aside_labels: BTreeMap<LoaderId, Label>,
    /// Where the request is, unless it is in a jar.
    token: Option<Point>,
}

pub fn draw(grid: &mut Grid, scene: &Scene, plan: &Plan) {
    let Some(walk) = scene.subject.walk else { return };
    let none = BTreeMap::new;
    let mut trail =
        Trail { grid, scene, plan, left_labels: none(), right_labels: none(), aside_labels: none(), token: None };
    trail.enter(walk.from);
    for told in &scene.told {
        trail.follow(told);
    }
    if scene.is_over() {
        trail.hand_down(walk);
    }
    trail.write_labels();
    trail.write_token();
}

impl<'a> Trail<'a> {
    /// The lanes reach only the loaders that stand between them.
    fn frame(&self, loader: LoaderId) -> Option<&'a Frame> {
        self.plan.frame_of(loader).filter(|frame| frame.stand == Stand::Spine)
    }

    fn has_words(&self) -> bool {
        self.plan.margins != Margins::Numbers
    }

    fn enter(&mut self, asked: LoaderId) {
        let Some(frame) = self.frame(asked) else { return };
        let start = (self.plan.lanes.express.saturating_sub(1), frame.door());
        let door = (frame.left.saturating_sub(2), frame.door());
        self.grid.stroke(&path(&[start, door]), pen(Stroke::Single, Tone::Warn));
        let name = self.scene.short_name().filter(|name| self.has_words() && name.len() + 2 <= self.room_on_the_left());
        let sender = name.map_or(Line::new(), |name| Line::new().strong(name).plain(" "));
        self.grid.write_before((start.0 + 1, start.1), &sender.warn("▶"));
        self.token = Some(start);
    }

    fn room_on_the_left(&self) -> usize {
        let thread = self.scene.subject.thread.filter(|_| self.plan.margins == Margins::Thread);
        self.plan.lanes.express.saturating_sub(thread.map_or(0, |(name, _)| self.plan.left + thread_width(name)))
    }

    fn follow(&mut self, told: &Told) {
        let (loader, world) = (told.step.loader, self.scene.world);
        let words = match told.step.action {
            Action::Cache(None) | Action::OwnCache(None) | Action::StayLocal => return,
            Action::Delegate { to, .. } => return self.climb(told, to),
            Action::Search(Scope::Jdk, hit) => {
                self.climb(told, hit.map_or(PLATFORM, |item| world.loader_of(item)));
                if hit.is_some() && told.progress >= 1.0 {
                    self.token = None;
                }
                return;
            }
            Action::Supertype { .. } => {
                self.token = None;
                return;
            }
            Action::Cache(Some(_)) | Action::OwnCache(Some(_)) => return self.turn_back(told),
            Action::Search(_, Some(item)) if self.scene.cannot_define(item) => Line::new().bad("refused"),
            Action::Search(..) if told.is_withheld => Line::new().bad("hidden"),
            Action::Search(_, Some(_)) => Line::new().good("found"),
            Action::Search(_, None) => Line::new().plain("not here"),
            Action::Barred(Bar::NotModelled) => Line::new().warn("not known"),
            Action::Barred(_) => Line::new().bad("barred"),
        };
        self.token = None;
        if told.share_of_search() < 1.0 {
            return;
        }
        self.label_on_the_right(loader, told.number, words);
        if told.comes_down() {
            self.descend(loader, told.next, told.share_of_descent(), Tone::Warn);
        }
    }

    /// From one loader's door to another's, on the left.
    fn climb(&mut self, told: &Told, to: LoaderId) {
        let (Some(from), Some(to)) = (self.frame(told.step.loader), self.frame(to)) else {
            return self.step_aside(told, to);
        };
        let express = express_words(self.scene.world, told.step);
        let lane = if express.is_some() { self.plan.lanes.express } else { self.plan.lanes.up };
        let side = from.left.saturating_sub(2);
        let route = path(&[(side, from.door()), (lane, from.door()), (lane, to.door()), (side, to.door())]);
        let stroke = if express.is_some() { Stroke::Dashed } else { Stroke::Single };
        self.travel(&route, told.progress, pen(stroke, Tone::Warn), "▶");

        // An express move is named at its end, and leaves the rows between the doors to the ordinary ones.
        let (upper, lower) = (from.door().min(to.door()), from.door().max(to.door()));
        let row = match lower - upper {
            distance if distance < 2 || express.is_some() => to.door(),
            distance => lower - distance / 2,
        };
        if self.token.is_some_and(|(_, reached)| reached.abs_diff(from.door()) >= row.abs_diff(from.door())) {
            let label = self.left_labels.entry(row).or_default();
            label.numbers.extend(told.number);
            label.words = Line::new().plain(express.unwrap_or("asks up"));
        }
    }

    /// To a loader that stands off the lanes, as a realm's import does, or from there.
    fn step_aside(&mut self, told: &Told, to: LoaderId) {
        self.token = None;
        let (Some(from), Some(aside)) = (self.frame(told.step.loader), self.plan.frame_of(to)) else {
            return self.label_on_the_right(told.step.loader, told.number, Line::new().plain("asks"));
        };
        let (start, tip) = ((from.right(), from.bottom() - 1), aside.left.saturating_sub(1));
        let route = path(&[
            start,
            (tip.saturating_sub(1), start.1),
            (tip.saturating_sub(1), aside.door()),
            (tip, aside.door()),
        ]);
        self.travel(&route, told.progress, pen(Stroke::Dashed, Tone::Warn), "▶");
        if told.progress >= 1.0 {
            self.token = None;
            let label = Label { numbers: told.number.into_iter().collect(), words: Line::new().plain("import") };
            let room = if self.has_words() { RIGHT_WORDS } else { NUMBERS };
            self.grid.write((self.plan.lanes.down + 2, start.1), &label.within(room - 1));
        }
    }

    /// From one loader's door to another's, on the right.
    fn descend(&mut self, from: LoaderId, to: LoaderId, progress: f32, tone: Tone) {
        let (Some(from), Some(to)) = (self.frame(from), self.frame(to)) else { return };
        let (side, lane) = (from.right() + 1, self.plan.lanes.down);
        let route = path(&[(side, from.door()), (lane, from.door()), (lane, to.door()), (side, to.door())]);
        self.travel(&route, progress, pen(Stroke::Single, tone), "◀");
    }

    /// Draws as much of a route as has been covered, and leaves the token at the end of that.
    fn travel(&mut self, route: &[Point], progress: f32, pen: Pen, tip: &str) {
        let covered = &route[..((progress * route.len() as f32).ceil() as usize).clamp(1, route.len())];
        self.grid.stroke(covered, pen);
        self.token = covered.last().copied();
        if covered.len() < route.len() {
            return;
        }
        let (start, end) = (route[0], route[route.len() - 1]);
        self.grid.write(end, &Line::new().with(pen.tone, tip));
        let last_on_the_lane = route.iter().rfind(|(_, row)| *row != end.1).filter(|_| start.1.abs_diff(end.1) > 2);
        if let Some(&cell) = last_on_the_lane {
            self.grid.write(cell, &Line::new().with(pen.tone, if end.1 < start.1 { "▲" } else { "▼" }));
        }
    }

    /// A loader that remembers the class answers at its door.
    fn turn_back(&mut self, told: &Told) {
        self.token = None;
        self.label_on_the_right(told.step.loader, told.number, Line::new().good("remembered"));
        if let Some(frame) = self.frame(told.step.loader) {
            self.grid.write((frame.right() + 1, frame.door()), &Line::new().good("↺"));
        }
    }

    fn hand_down(&mut self, walk: &Walk) {
        let asked = walk.from;
        let (tone, words) = match walk.outcome {
            Outcome::Found(_) if walk.candidates.is_empty() => (Tone::Good, "● gets it"),
            Outcome::Found(_) | Outcome::Undecided => (Tone::Warn, "? not known"),
            Outcome::NotFound => (Tone::Bad, "✗ nothing"),
            Outcome::Error(..) => (Tone::Bad, "✗ fails"),
        };
        if let Some(answerer) = self.scene.answerer().filter(|&answerer| answerer != asked) {
            self.descend(answerer, asked, 1.0, tone);
        }
        if let Some(frame) = self.frame(asked) {
            let words = Line::new().with(tone, words);
            self.right_labels.entry(frame.door()).or_insert(Label { numbers: Vec::new(), words });
        }
        self.token = None;
    }

    fn label_on_the_right(&mut self, loader: LoaderId, number: Option<usize>, words: Line) {
        let label = match self.frame(loader) {
            Some(frame) => self.right_labels.entry(frame.door()).or_default(),
            None => self.aside_labels.entry(loader).or_default(),
        };
        label.numbers.extend(number);
        label.words = words;
    }

    fn write_labels(&mut self) {
        let lanes = self.plan.lanes;
        let (left_room, right_room) = if self.has_words() { (LEFT_WORDS, RIGHT_WORDS) } else { (NUMBERS, NUMBERS) };
        // A label waits until the token has left its row.
        let token = self.token.map(|(column, row)| (column < lanes.up.midpoint(lanes.down), row));
        for (&row, label) in self.left_labels.iter().filter(|&(&row, _)| token != Some((true, row))) {
            let lane = if self.grid.is_blank((lanes.express, row)) { lanes.up } else { lanes.express };
            self.grid.write_before((lane, row), &label.within(left_room - 1).plain(" "));
        }
        for (&row, label) in self.right_labels.iter().filter(|&(&row, _)| token != Some((false, row))) {
            self.grid.write((lanes.down + 2, row), &label.within(right_room - 1));
        }
        for (&loader, label) in &self.aside_labels {
            let Some(frame) = self.plan.frame_of(loader).filter(|frame| frame.style != Style::Slim) else { continue };
            let spaced = Line::new().plain(" ").join(label.within(frame.inner_width().saturating_sub(2))).plain(" ");
            self.grid.write((frame.inside().0, frame.bottom() - 1), &spaced);
        }
    }

    /// The token stays clear of the boxes, and shrinks to a dot where its name would not.
    fn write_token(&mut self) {
        let (Some((column, row)), Some(spine)) = (self.token, self.plan.frames.first()) else { return };
        let is_on_the_left = column < spine.left;
        let room = match is_on_the_left {
            true => self.room_on_the_left(),
            false => self.plan.lanes.down - spine.right().min(self.plan.lanes.down) + RIGHT_WORDS,
        };
        let named = self.scene.short_name().map(|name| Line::new().with(Tone::Lit, format!(" {name} ")));
        let named = named.filter(|token| self.has_words() && token.width() <= room);
        let token = named.unwrap_or_else(|| Line::new().with(Tone::Lit, " ● "));
        let is_waiting = self.scene.told.iter().all(|told| told.number.is_none());
        let centred = column.saturating_sub(token.width() / 2);
        let start = match () {
            _ if is_waiting && column < token.width() => return,
            _ if is_waiting => column.saturating_sub(token.width()),
            _ if is_on_the_left => centred.min(spine.left.saturating_sub(token.width() + 2)),
            _ => centred.max(spine.right() + 2),
        };
        self.grid.write((start, row), &token);
    }
}

fn pen(stroke: Stroke, tone: Tone) -> Pen {
    Pen { layer: Layer::Trail, stroke, tone }
}
