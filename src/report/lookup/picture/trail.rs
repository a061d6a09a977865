//! Draws the moving parts: the request, its route so far, and the numbered labels along the route.

use super::boxes::thread_width;
use super::grid::{Grid, Layer, Pen, Point, Stroke, path};
use super::lanes::{LEFT_WORDS, Label, NUMBERS, RIGHT_WORDS, bypass_label};
use super::plan::{Frame, Margins, Plan, Position, Style};
use super::played::PlayedGroup;
use super::scene::Scene;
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
    /// The labels of loaders outside the chain, which go in their bottom borders.
    branch_labels: BTreeMap<LoaderId, Label>,
    /// The position of the request's marker. `None` while the request is inside a box.
    token: Option<Point>,
    /// Where the name of the request ends, beside the first loader.
    sender: Option<Point>,
}

pub fn draw(grid: &mut Grid, scene: &Scene, plan: &Plan) {
    let Some(walk) = scene.subject.walk else { return };
    let (left_labels, right_labels, branch_labels) = Default::default();
    let mut trail = Trail { grid, scene, plan, left_labels, right_labels, branch_labels, token: None, sender: None };
    trail.enter(walk.from);
    for played in &scene.played {
        trail.follow(played);
    }
    if scene.has_ended() {
        trail.return_result(walk);
    }
    trail.write_labels();
    trail.write_token();
}

impl<'a> Trail<'a> {
    /// A loader's box, if it is in the chain. The lanes reach no other.
    fn frame(&self, loader: LoaderId) -> Option<&'a Frame> {
        self.plan.frame_of(loader).filter(|frame| frame.position == Position::Chain)
    }

    fn has_words(&self) -> bool {
        self.plan.margins != Margins::Numbers
    }

    fn enter(&mut self, asked: LoaderId) {
        let Some(frame) = self.frame(asked) else { return };
        let start = (self.plan.lanes.bypass.saturating_sub(1), frame.lane_row());
        let end = (frame.left.saturating_sub(2), frame.lane_row());
        self.grid.stroke(&path(&[start, end]), pen(Stroke::Single, Tone::Warn));
        let name = self.scene.short_name().filter(|name| self.has_words() && name.len() + 2 <= self.room_on_the_left());
        let sender = name.map_or(Line::new(), |name| Line::new().strong(name).plain(" "));
        self.grid.write_before((start.0 + 1, start.1), &sender.warn("▶"));
        (self.token, self.sender) = (Some(start), Some(start));
    }

    fn room_on_the_left(&self) -> usize {
        let thread = self.scene.subject.thread.filter(|_| self.plan.margins == Margins::Thread);
        // Two cells of the thread's arrow stay visible.
        self.plan.lanes.bypass.saturating_sub(thread.map_or(0, |(name, _)| self.plan.left + thread_width(name) + 2))
    }

    fn follow(&mut self, played: &PlayedGroup) {
        let (loader, world) = (played.step.loader, self.scene.world);
        // A webapp's ancestors share one number. The route is drawn only as far as the one that answers.
        for step in played.earlier_steps {
            if let Action::Delegate { to, .. } = step.action
                && world.descends_from(to, loader)
                && let (Some(from), Some(to)) = (self.frame(step.loader), self.frame(to))
            {
                self.travel(&route_up(from, to, self.plan.lanes.up), 1.0, pen(Stroke::Single, Tone::Warn), "▶");
            }
        }
        let words = match played.step.action {
            Action::Cache(None) | Action::OwnCache(None) | Action::StayLocal => return,
            Action::Delegate { to, .. } => return self.delegate(played, to),
            Action::Search(Scope::Jdk, hit) => {
                self.delegate(played, hit.map_or(PLATFORM, |item| world.loader_of(item)));
                if hit.is_some() && played.progress >= 1.0 {
                    self.token = None;
                }
                return;
            }
            Action::Supertype { .. } => {
                self.token = None;
                return;
            }
            Action::Cache(Some(_)) | Action::OwnCache(Some(_)) => return self.cache_hit(played),
            Action::Search(_, Some(item)) if self.scene.cannot_define(item) => Line::new().bad("rejected"),
            Action::Search(..) if played.is_blocked => Line::new().bad("blocked"),
            Action::Search(_, Some(_)) => Line::new().good("found"),
            Action::Search(_, None) => Line::new().plain("not found"),
            Action::Barred(Bar::NotModelled) => Line::new().warn("not known"),
            Action::Barred(Bar::NoRoute | Bar::Imported) => Line::new().plain("not found"),
            Action::Barred(_) => Line::new().bad("blocked"),
        };
        self.token = None;
        if played.share_of_search() < 1.0 {
            return;
        }
        self.label_on_the_right(loader, played.number, words);
        if played.returns_to_child() {
            self.descend(loader, played.next, played.share_of_descent(), Tone::Warn);
        }
    }

    /// Draws a delegation, on the left.
    fn delegate(&mut self, played: &PlayedGroup, to: LoaderId) {
        let (Some(from), Some(to)) = (self.frame(played.step.loader), self.frame(to)) else {
            return self.delegate_sideways(played, to);
        };
        let bypass = bypass_label(self.scene.world, played.step);
        let lane = if bypass.is_some() { self.plan.lanes.bypass } else { self.plan.lanes.up };
        let route = route_up(from, to, lane);
        let stroke = if bypass.is_some() { Stroke::Dashed } else { Stroke::Single };
        self.travel(&route, played.progress, pen(stroke, Tone::Warn), "▶");

        // A move that skips loaders is labelled at its end, which leaves the rows in between to ordinary moves.
        let (upper, lower) = (from.lane_row().min(to.lane_row()), from.lane_row().max(to.lane_row()));
        let row = match lower - upper {
            distance if distance < 2 || bypass.is_some() => to.lane_row(),
            distance => lower - distance / 2,
        };
        if self.token.is_some_and(|(_, reached)| reached.abs_diff(from.lane_row()) >= row.abs_diff(from.lane_row())) {
            let label = self.left_labels.entry(row).or_default();
            label.numbers.extend(played.number);
            label.words = Line::new().plain(bypass.unwrap_or("delegates"));
        }
    }

    /// Draws a delegation to or from a loader outside the chain, such as a realm's import.
    fn delegate_sideways(&mut self, played: &PlayedGroup, to: LoaderId) {
        self.token = None;
        let (Some(from), Some(branch)) = (self.frame(played.step.loader), self.plan.frame_of(to)) else {
            return self.label_on_the_right(played.step.loader, played.number, Line::new().plain("delegates"));
        };
        let (start, tip) = ((from.right(), from.bottom() - 1), branch.left.saturating_sub(1));
        let route = path(&[
            start,
            (tip.saturating_sub(1), start.1),
            (tip.saturating_sub(1), branch.lane_row()),
            (tip, branch.lane_row()),
        ]);
        self.travel(&route, played.progress, pen(Stroke::Dashed, Tone::Warn), "▶");
        if played.progress >= 1.0 {
            self.token = None;
            let words = Line::new().plain(bypass_label(self.scene.world, played.step).unwrap_or("import"));
            let label = Label { numbers: played.number.into_iter().collect(), words };
            let room = if self.has_words() { RIGHT_WORDS } else { NUMBERS };
            self.grid.write((self.plan.lanes.down + 2, start.1), &label.within(room - 1));
        }
    }

    /// Draws the return from one loader to another, on the right.
    fn descend(&mut self, from: LoaderId, to: LoaderId, progress: f32, tone: Tone) {
        let (Some(from), Some(to)) = (self.frame(from), self.frame(to)) else { return };
        let (side, lane) = (from.right() + 1, self.plan.lanes.down);
        let route =
            path(&[(side, from.lane_row()), (lane, from.lane_row()), (lane, to.lane_row()), (side, to.lane_row())]);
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

    /// Draws a cache hit.
    fn cache_hit(&mut self, played: &PlayedGroup) {
        self.token = None;
        self.label_on_the_right(played.step.loader, played.number, Line::new().good("cached"));
        if let Some(frame) = self.frame(played.step.loader) {
            self.grid.write((frame.right() + 1, frame.lane_row()), &Line::new().good("↺"));
        }
    }

    /// Draws the result on its way back to the initiating loader.
    fn return_result(&mut self, walk: &Walk) {
        let asked = walk.from;
        let (tone, words) = match walk.outcome {
            Outcome::Found(_) if walk.candidates.is_empty() => (Tone::Good, "● returned"),
            Outcome::Found(_) | Outcome::Undecided => (Tone::Warn, "? not known"),
            Outcome::NotFound => (Tone::Bad, "✗ not found"),
            Outcome::Error(..) => (Tone::Bad, "✗ error"),
        };
        if let Some(supplying_loader) =
            self.scene.supplying_loader().filter(|&supplying_loader| supplying_loader != asked)
        {
            self.descend(supplying_loader, asked, 1.0, tone);
        }
        if let Some(frame) = self.frame(asked) {
            let words = Line::new().with(tone, words);
            self.right_labels.entry(frame.lane_row()).or_insert(Label { numbers: Vec::new(), words });
        }
        self.token = None;
    }

    fn label_on_the_right(&mut self, loader: LoaderId, number: Option<usize>, words: Line) {
        let label = match self.frame(loader) {
            Some(frame) => self.right_labels.entry(frame.lane_row()).or_default(),
            None => self.branch_labels.entry(loader).or_default(),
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
            let lane = if self.grid.is_blank((lanes.bypass, row)) { lanes.up } else { lanes.bypass };
            self.grid.write_before((lane, row), &label.within(left_room - 1).plain(" "));
        }
        for (&row, label) in self.right_labels.iter().filter(|&(&row, _)| token != Some((false, row))) {
            self.grid.write((lanes.down + 2, row), &label.within(right_room - 1));
        }
        for (&loader, label) in &self.branch_labels {
            let Some(frame) = self.plan.frame_of(loader).filter(|frame| frame.style != Style::Slim) else { continue };
            let spaced = Line::new().plain(" ").join(label.within(frame.inner_width().saturating_sub(2))).plain(" ");
            self.grid.write((frame.inside().0, frame.bottom() - 1), &spaced);
        }
    }

    /// Draws the request's marker beside the boxes. It is a dot where the name does not fit.
    fn write_token(&mut self) {
        let (Some((column, row)), Some(chain)) = (self.token, self.plan.frames.first()) else { return };
        let is_on_the_left = column < chain.left;
        let room = match is_on_the_left {
            true => self.room_on_the_left(),
            false => self.plan.lanes.down - chain.right().min(self.plan.lanes.down) + RIGHT_WORDS,
        };
        let named = self.scene.short_name().map(|name| Line::new().with(Tone::Lit, format!(" {name} ")));
        let named = named.filter(|token| self.has_words() && token.width() <= room);
        let token = named.unwrap_or_else(|| Line::new().with(Tone::Lit, " ● "));
        let is_waiting = self.scene.played.iter().all(|played| played.number.is_none());
        let centred = column.saturating_sub(token.width() / 2);
        let start = match () {
            _ if is_waiting && column < token.width() => return,
            _ if is_waiting => column.saturating_sub(token.width()),
            _ if is_on_the_left => centred.min(chain.left.saturating_sub(token.width() + 2)),
            _ => centred.max(chain.right() + 2),
        };
        // On the row where it sets out, it would cover half of the name that stays there.
        let is_over_the_sender = !is_waiting && self.sender.is_some_and(|(end, own)| own == row && start < end);
        let start = if is_over_the_sender {
            self.sender.map_or(start, |(end, _)| end.saturating_sub(token.width()))
        } else {
            start
        };
        self.grid.write((start, row), &token);
    }
}

/// The cells from one box to another, through a lane on their left.
fn route_up(from: &Frame, to: &Frame, lane: usize) -> Vec<Point> {
    let side = from.left.saturating_sub(2);
    path(&[(side, from.lane_row()), (lane, from.lane_row()), (lane, to.lane_row()), (side, to.lane_row())])
}

fn pen(stroke: Stroke, tone: Tone) -> Pen {
    Pen { layer: Layer::Trail, stroke, tone }
}
