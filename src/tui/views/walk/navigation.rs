//! Moves between a lesson's steps, and takes the learner's guesses.

use super::lesson::{Guess, LessonState};
use super::{Walk, sides};
use crate::tui::choosers;
use crate::tui::command::Command;
use crate::tui::jobs::Derived;
use crate::tui::keys::Key;
use crate::tui::session::{Stamp, WorldId};
use crate::tui::subject::Destination;
use crate::tui::view::Context;
use crate::tui::widgets::{Move, Pane};
use crossterm::event::KeyCode;
use ratatui::layout::Position;

impl Walk {
    /// The lesson, unless the user has left it for a walk of their own.
    pub(super) fn active_lesson(&self) -> Option<&LessonState> {
        self.lesson_state.as_ref().filter(|state| !state.is_exploring)
    }

    /// Shows a step, paused before its walk. Going back to a step shows its result, unless its question is unanswered.
    pub(super) fn enter_step(&mut self, at: usize, is_forwards: bool, context: &mut Context) {
        let Some(state) = &mut self.lesson_state else { return };
        state.go_to(at);
        let step = state.step();
        context.send(Destination::Walking);
        context.send(Command::Stage {
            request: Box::new(step.request.clone()),
            world: step.world.clone(),
            from: step.from,
        });

        self.name = step.answers.first().map(|answer| answer.walk.name.clone());
        self.versus = step.answers.get(1).map(|answer| answer.walk.from);
        self.player.load(sides(&step.world, step.answers.clone()));
        if !is_forwards && !state.is_asking() {
            self.player.start(false);
        }
        let [before, after] = step.memory.clone();
        (self.memory_before, self.memory) = (before, Some(after));
        self.walked = Derived::default();
        self.asked_in = Some(Stamp { world: WorldId::of(&step.world), from: step.from });
        if step.opens_sandbox && is_forwards {
            self.open_sandbox(context);
        }
    }

    pub(super) fn move_in_lesson(&mut self, by: isize, context: &mut Context) {
        let Some(state) = self.lesson_state.as_mut().filter(|_| self.sandbox.is_none()) else { return };
        match state.at.checked_add_signed(by) {
            _ if state.is_over && by < 0 => {
                let last = state.at;
                self.enter_step(last, false, context);
            }
            Some(at) if at < state.lesson.steps.len() => self.enter_step(at, by > 0, context),
            Some(_) if state.has_guesses() && !state.is_over => {
                (state.is_over, state.is_exploring, self.name) = (true, false, None);
                self.player.load(Vec::new());
            }
            Some(_) => context.send(choosers::lessons(Some(&state.lesson.title))),
            None => self.enter_step(0, true, context),
        }
    }

    /// Returns from the user's own walk to the lesson, or from the lesson to the list of lessons.
    pub(super) fn back_in_lesson(&mut self, context: &mut Context) {
        match &self.lesson_state {
            Some(state) if state.is_exploring => self.enter_step(state.at, false, context),
            Some(state) => context.send(choosers::lessons(Some(&state.lesson.title))),
            None => {}
        }
    }

    /// Returns true if the lesson used the key. One key can run a whole lesson, so a presenter's clicker works.
    pub(super) fn handle_lesson_key(&mut self, movement: Move, context: &mut Context) -> bool {
        let Some(state) = &self.lesson_state else { return false };
        if state.is_asking() && self.answer(movement, context.settings.animation) {
            return true;
        }
        let (is_in_lesson, player) = (self.active_lesson().is_some(), &mut self.player);
        let goes_on = matches!(movement, Move::Open | Move::HalfPages(1..));
        match movement {
            _ if goes_on && !player.is_at_end() => player.start(player.is_at_start() && context.settings.animation),
            _ if goes_on && !is_in_lesson => self.back_in_lesson(context),
            _ if goes_on => self.move_in_lesson(1, context),
            Move::Unfold if is_in_lesson && player.is_at_end() => self.move_in_lesson(1, context),
            Move::Toggle if is_in_lesson && player.sides().is_empty() => self.move_in_lesson(1, context),
            Move::Fold if is_in_lesson && player.is_at_start() => self.move_in_lesson(-1, context),
            Move::HalfPages(_) => self.move_in_lesson(-1, context),
            _ => return false,
        }
        true
    }

    /// Returns true if the open question used the key. ← and → move through the lesson until something is selected.
    fn answer(&mut self, movement: Move, is_animated: bool) -> bool {
        let options = self.options();
        let Some(state) = &mut self.lesson_state else { return false };
        let by = match movement {
            Move::Rows(by) => by.signum(),
            Move::Fold if state.selected.is_some() => -1,
            Move::Unfold if state.selected.is_some() => 1,
            Move::Open | Move::HalfPages(1..) | Move::Toggle | Move::Unfold | Move::Last => {
                state.confirm();
                match movement {
                    _ if state.is_asking() => {}
                    Move::Unfold | Move::Last => _ = self.player.handle(movement, is_animated),
                    _ => self.player.start(is_animated),
                }
                return true;
            }
            _ => return false,
        };
        let (count, pointed) = (options.len() as isize, options.iter().position(|&it| Some(it) == state.selected));
        // Going up starts at the lowest jar, and going down at the top.
        let has_choices = state.step().choices.is_some();
        let start = pointed.map_or(if has_choices && by < 0 { 0 } else { count - 1 }, |at| at as isize);
        state.selected = options.get((start + by).rem_euclid(count) as usize).copied();
        true
    }

    /// Selects a choice by its digit. Returns true if a question with choices is open, and the key is a digit.
    pub(super) fn select_choice(&mut self, key: Key) -> bool {
        let Key::Plain(KeyCode::Char(digit @ '1'..='9')) = key else { return false };
        let Some(state) = self.lesson_state.as_mut().filter(|state| state.is_asking()) else { return false };
        let Some(count) = state.step().choices.as_ref().map(|choices| choices.options.len()) else { return false };
        let at = digit as usize - '1' as usize;
        state.selected = (at < count).then_some(Guess::Choice(at)).or(state.selected);
        true
    }

    /// The possible guesses. There is always at least one.
    fn options(&self) -> Vec<Guess> {
        if let Some(choices) = self.lesson_state.as_ref().and_then(|state| state.step().choices.as_ref()) {
            return (0..choices.options.len()).map(Guess::Choice).collect();
        }
        let panels = self.compose().panels;
        let open = self.lesson_state.as_ref().map_or(0, LessonState::open_panel);
        match (self.player.sides().get(open), panels.get(open).or(panels.first())) {
            (Some(side), Some(panel)) => Guess::options(&side.world, &side.answer.walk, panel),
            _ => vec![Guess::Failure],
        }
    }

    /// Handles a click: the first selects, and a second on the same element confirms the guess.
    pub(super) fn select_at(&mut self, position: Position, context: &mut Context) {
        let Some(open) = self.active_lesson().filter(|state| state.is_asking()).map(LessonState::open_panel) else {
            return;
        };
        let (inside, composed, options) = (Pane::inside(self.area), self.compose(), self.options());
        let (column, row) =
            (usize::from(position.x.wrapping_sub(inside.x)), usize::from(position.y.wrapping_sub(inside.y)));
        let regions =
            composed.panels.get(open).or(composed.panels.first()).into_iter().flat_map(|panel| &panel.regions);
        // A jar comes after its loader, and lies within it.
        let hit = regions.rev().find(|region| region.columns.contains(&column) && region.rows.contains(&row));
        let line = composed.caption_rows.iter().position(|rows| rows.contains(&row));
        let in_caption = || self.lesson_state.as_ref()?.guess_on_line(line?);
        let clicked = hit.map(|region| Guess::At(region.element)).or_else(in_caption);
        let (Some(clicked), Some(state)) = (clicked.filter(|guess| options.contains(guess)), &mut self.lesson_state)
        else {
            return;
        };
        if state.selected.replace(clicked) == Some(clicked) {
            self.answer(Move::Open, context.settings.animation);
        }
    }
}
