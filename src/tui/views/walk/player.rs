//! Playback of one walk, or of two in turn. Each has its own world, so that two deployments can be compared.

use super::layout::Content;
use crate::analysis::answer::Answer;
use crate::report::picture::{Moment, StepGroup, Subject, narration, step_groups};
use crate::report::{Line, Tone, walk};
use crate::tui::widgets::Move;
use crate::world::World;
use std::sync::Arc;
use std::time::Duration;

/// How long a group of steps lasts at each speed. The request moves for half of that, then waits for the reader.
const DURATIONS_IN_MS: [u64; 5] = [3000, 1800, 1000, 500, 200];
const DEFAULT_SPEED: isize = 2;
/// The number of animation frames in each move.
const FRAMES: u8 = 8;

pub struct Side {
    pub world: Arc<World>,
    pub answer: Answer,
    /// The heading above its panel, shown only if there are two.
    pub heading: Line,
}

/// A group of steps, and the side that it belongs to.
struct Turn {
    side: usize,
    /// Its index among that side's groups.
    index: usize,
    group: StepGroup,
}

#[derive(Clone, Default)]
pub struct Player {
    sides: Arc<[Side]>,
    turns: Arc<[Turn]>,
    /// 0 is before the start. Then come the turns, and then the result.
    position: usize,
    /// The frames that remain of the current move.
    frames_left: u8,
    is_playing: bool,
    /// The speed, relative to the default.
    speed: isize,
    /// True if a webapp's walk shows every loader.
    pub is_unfolded: bool,
}

impl Player {
    /// Replaces the walks, and pauses before their start. The speed and the folding are kept.
    pub fn load(&mut self, sides: Vec<Side>) {
        let mut turns = Vec::new();
        for (side, Side { world, answer, .. }) in sides.iter().enumerate() {
            turns.extend(step_groups(world, &answer.walk).into_iter().enumerate().map(|(index, group)| Turn {
                side,
                index,
                group,
            }));
        }
        let Self { speed, is_unfolded, .. } = *self;
        *self = Self { sides: sides.into(), turns: turns.into(), speed, is_unfolded, ..Self::default() };
    }

    /// True if its walks can be drawn by phases.
    pub fn can_fold(&self) -> bool {
        !self.sides.is_empty() && self.sides.iter().all(|side| Subject::of(&side.world, &side.answer.walk).has_phases())
    }

    pub fn sides(&self) -> &[Side] {
        &self.sides
    }

    fn end(&self) -> usize {
        if self.sides.is_empty() { 0 } else { self.turns.len() + 1 }
    }

    pub fn is_at_start(&self) -> bool {
        self.position == 0
    }

    pub fn is_at_end(&self) -> bool {
        self.position >= self.end()
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Plays from the start if `is_animated`. Otherwise jumps to the result.
    pub fn start(&mut self, is_animated: bool) {
        self.seek(if is_animated { 0 } else { usize::MAX });
        if is_animated {
            self.advance(true);
            self.is_playing = !self.is_at_end();
        }
    }

    fn seek(&mut self, position: usize) {
        (self.position, self.frames_left, self.is_playing) = (position.min(self.end()), 0, false);
    }

    fn advance(&mut self, is_animated: bool) {
        self.position = self.end().min(self.position + 1);
        self.frames_left = if is_animated && !self.is_at_end() { FRAMES - 1 } else { 0 };
    }

    /// Applies a movement key. Returns false if the player has no use for it.
    pub fn handle(&mut self, movement: Move, is_animated: bool) -> bool {
        match movement {
            Move::Toggle if self.is_at_end() || self.is_at_start() => self.start(true),
            Move::Toggle => self.is_playing = !self.is_playing,
            Move::Unfold | Move::Rows(1..) => {
                self.is_playing = false;
                self.advance(is_animated);
            }
            Move::Fold | Move::Rows(_) => self.seek(self.position.saturating_sub(1)),
            Move::First => self.seek(0),
            Move::Last => self.seek(usize::MAX),
            _ => return false,
        }
        true
    }

    pub fn tick(&mut self) {
        if self.frames_left > 0 {
            self.frames_left -= 1;
        } else if self.is_playing {
            self.advance(true);
            self.is_playing = !self.is_at_end();
        }
    }

    /// The time until the next tick; `None` while nothing moves.
    pub fn pause(&self) -> Option<Duration> {
        let half = self.group_duration() / 2;
        if self.frames_left > 0 { Some(half / u32::from(FRAMES)) } else { self.is_playing.then_some(half) }
    }

    pub fn group_duration(&self) -> Duration {
        Duration::from_millis(DURATIONS_IN_MS[(DEFAULT_SPEED + self.speed) as usize])
    }

    pub fn change_speed(&mut self, by: isize) {
        self.speed = (self.speed + by).clamp(-DEFAULT_SPEED, DEFAULT_SPEED);
    }

    fn turn(&self) -> Option<&Turn> {
        self.turns.get(self.position.checked_sub(1)?)
    }

    /// The side that is playing and its group, between the start and the result.
    pub fn current(&self) -> Option<(&Side, &StepGroup)> {
        self.turn().map(|turn| (&self.sides[turn.side], &turn.group))
    }

    pub fn is_moving(&self) -> bool {
        self.frames_left > 0
    }

    pub fn moment(&self, side: usize) -> Moment {
        match self.turn() {
            Some(turn) if turn.side == side => {
                Moment::During { group: turn.index, progress: f32::from(FRAMES - self.frames_left) / f32::from(FRAMES) }
            }
            Some(turn) if turn.side > side => Moment::After,
            _ if self.is_at_end() => Moment::After,
            _ => Moment::Before,
        }
    }

    /// The status, such as `playing · step 5/6`, numbered as in the picture.
    pub fn status(&self) -> Line {
        let Some(turn) = self.turn() else { return Line::new().dim(if self.is_at_start() { "" } else { "result" }) };
        let own_turns = self.turns.iter().filter(|other| other.side == turn.side);
        let steps = own_turns.filter_map(|other| other.group.number).max().unwrap_or(0);
        let step = turn.group.number.map_or(Line::new(), |number| Line::new().dim(format!("step {number}/{steps}")));
        Line::new().dim(if self.is_playing { "playing" } else { "paused" }).beside(step)
    }

    fn sentence(&self, turn: &Turn) -> Line {
        let Side { world, answer, .. } = &self.sides[turn.side];
        let number = turn
            .group
            .number
            .map_or(Line::new(), |number| Line::new().with(Tone::Lit, format!(" {number} ")).plain(" "));
        number.hang().plain(narration(world, &answer.walk, &turn.group))
    }

    /// The current frame, with `opening` as the caption before the start and `result` at the end.
    pub fn content(&self, opening: Vec<Line>, result: Vec<Line>) -> Content<'_> {
        let mut content = Content::default();
        for (at, side) in self.sides.iter().enumerate() {
            let (moment, is_unfolded) = (self.moment(at), self.is_unfolded);
            content.subjects.push(Subject { moment, is_unfolded, ..Subject::of(&side.world, &side.answer.walk) });
            if self.sides.len() > 1 {
                content.headings.push(side.heading.clone());
                content.verdicts.push(walk::verdict(&side.world, &side.answer));
            }
        }
        content.active_panel = self.turn().map_or(0, |turn| turn.side);
        content.captions.push(opening);
        content.captions.extend(self.turns.iter().map(|turn| vec![self.sentence(turn)]));
        content.captions.push(result);
        content.caption = self.position;
        content
    }
}
