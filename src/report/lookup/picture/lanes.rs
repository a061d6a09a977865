//! The lanes, which are the columns beside the loaders in which a request moves: their widths and their labels.

use super::boxes::thread_width;
use super::plan::{Lanes, Margins};
use super::scene::Scene;
use crate::report::Line;
use crate::resolve::{Action, Reason, Scope, Step};
use crate::world::World;
use std::ops::Range;

/// The widths of the labels: enough for `10 JDK first` and a space, or for a number alone.
pub const LEFT_WORDS: usize = 13;
pub const RIGHT_WORDS: usize = 13;
pub const NUMBERS: usize = 3;
const MIN_WIDTH_FOR_LONG_NAMES: usize = 110;
const BETWEEN_LANES: usize = 2;

/// The columns that the lanes and their words take, on each side of the chain.
pub struct Measures {
    left_margin: usize,
    right_margin: usize,
    bypass: usize,
    /// The distance from a lane to the boxes, including the lane.
    distance: usize,
}

impl Measures {
    pub fn new(scene: &Scene, margins: Margins, width: usize, has_bypass: bool) -> Self {
        let thread = scene.subject.thread.filter(|_| margins == Margins::Thread);
        let thread = thread.map_or(0, |(name, _)| thread_width(name) + 1);
        if scene.subject.walk.is_none() {
            let arrow = if thread > 0 { 6 } else { 0 };
            return Self { left_margin: thread + arrow, right_margin: 0, bypass: 0, distance: 0 };
        }
        let name = scene.short_name().filter(|_| width >= MIN_WIDTH_FOR_LONG_NAMES).map_or(0, |name| name.len() + 3);
        let (left, right, distance) = match margins {
            Margins::Numbers => (NUMBERS, NUMBERS, if width < 44 { 3 } else { 4 }),
            _ => (LEFT_WORDS.max(width / 9).max(name), RIGHT_WORDS.max(width / 9), (width / 16).clamp(4, 10)),
        };
        let bypass = if has_bypass { BETWEEN_LANES } else { 0 };
        Self { left_margin: thread + left, right_margin: right, bypass, distance }
    }

    pub fn left(&self) -> usize {
        self.left_margin + self.bypass + self.distance
    }

    pub fn right(&self) -> usize {
        self.distance + self.right_margin
    }

    pub fn lanes(&self, chain: Range<usize>) -> Lanes {
        let up = chain.start - self.distance;
        Lanes { bypass: up - self.bypass, up, down: (chain.end + self.distance).saturating_sub(1) }
    }
}

/// The label of a move that skips loaders. `None` for any other step.
pub fn bypass_label(world: &World, step: &Step) -> Option<&'static str> {
    match step.action {
        Action::Delegate { reason: Reason::Module(_), .. } => Some("by module"),
        Action::Delegate { reason: Reason::JdkFirst, .. } | Action::Search(Scope::Jdk, _) => Some("JDK first"),
        Action::Delegate { reason: Reason::BaseFirst, .. } => Some("base first"),
        Action::Delegate { to, .. } if world.loaders[step.loader].parent == Some(to) => None,
        Action::Delegate { reason: Reason::Route(via), .. } => Some(crate::report::lookup::routes::label(via)),
        Action::Delegate { .. } => Some("import"),
        _ => None,
    }
}

pub fn uses_bypass_lane(scene: &Scene) -> bool {
    scene.steps().iter().any(|step| bypass_label(scene.world, step).is_some())
}

/// A lane's label: the numbers of the moves that share a row, and the text of the last one.
#[derive(Default)]
pub struct Label {
    pub numbers: Vec<usize>,
    pub words: Line,
}

impl Label {
    /// The longest form that fits: all numbers and the words, the numbers alone, or the last of them.
    pub fn within(&self, room: usize) -> Line {
        let numbers = self.numbers.iter().map(usize::to_string).collect::<Vec<_>>();
        let all = Line::new().strong(numbers.join(","));
        let spaced = if numbers.is_empty() { Line::new() } else { all.clone().plain(" ") };
        let last = Line::new().strong(numbers.last().map_or("", String::as_str));
        [spaced.join(self.words.clone()), all].into_iter().find(|form| form.width() <= room).unwrap_or(last)
    }
}
