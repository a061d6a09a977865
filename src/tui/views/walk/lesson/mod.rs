//! The state of a running lesson: the current step, and the learner's guesses.

mod quiz;
mod score;
mod slide;

pub use quiz::Guess;

use crate::lesson::{Lesson, LessonStep};
use crate::report::Line;
use std::sync::Arc;

#[derive(Clone)]
pub struct LessonState {
    pub lesson: Arc<Lesson>,
    pub at: usize,
    /// True after the last step, while the score is shown.
    pub is_over: bool,
    /// True while the user looks at a walk of their own.
    pub is_exploring: bool,
    /// The guess that is selected but not confirmed, in the first panel that has no guess yet.
    pub selected: Option<Guess>,
    attempts: Vec<Attempt>,
}

/// The learner's answer to one step's question.
#[derive(Clone, Default)]
struct Attempt {
    /// One guess for each walk, or one choice.
    guesses: Vec<Guess>,
    is_revealed: bool,
}

impl LessonState {
    pub fn new(lesson: Arc<Lesson>) -> Self {
        let attempts = vec![Attempt::default(); lesson.steps.len()];
        Self { lesson, at: 0, is_over: false, is_exploring: false, selected: None, attempts }
    }

    pub fn step(&self) -> &LessonStep {
        &self.lesson.steps[self.at]
    }

    pub fn go_to(&mut self, at: usize) {
        (self.at, self.is_over, self.is_exploring, self.selected) = (at, false, false, None);
        if self.is_asking() {
            self.attempts[at].guesses.clear();
        }
    }

    pub fn has_guesses(&self) -> bool {
        (0..self.attempts.len()).any(|at| self.is_right(at).is_some())
    }

    /// True while the step's question is unanswered, and its walk is not shown.
    pub fn is_asking(&self) -> bool {
        !self.is_exploring && !self.is_over && self.step().question.is_some() && !self.attempts[self.at].is_revealed
    }

    /// The index of the walk that the next guess is about.
    pub fn open_panel(&self) -> usize {
        self.attempts[self.at].guesses.len()
    }

    /// Confirms the selected guess. The question stays open only if a second walk still needs one.
    pub fn confirm(&mut self) {
        let needed = if self.step().choices.is_some() { 1 } else { self.step().answers.len() };
        let guess = self.selected.take();
        let attempt = &mut self.attempts[self.at];
        attempt.guesses.extend(guess);
        attempt.is_revealed = guess.is_none() || attempt.guesses.len() == needed;
    }

    /// True if all guesses at a step are right. `None` unless each of its walks got one.
    fn is_right(&self, at: usize) -> Option<bool> {
        let (step, guesses) = (&self.lesson.steps[at], &self.attempts[at].guesses);
        if let Some(choices) = &step.choices {
            return guesses.first().map(|guess| *guess == Guess::Choice(choices.correct));
        }
        let mut graded =
            guesses.iter().zip(&step.answers).map(|(guess, answer)| guess.is_right(&step.world, &answer.walk));
        (!guesses.is_empty() && guesses.len() == step.answers.len()).then(|| graded.all(|is_right| is_right))
    }

    fn describe_guesses(&self, at: usize) -> String {
        let words = self.attempts[at].guesses.iter().map(|guess| guess.words(&self.lesson.steps[at]));
        words.collect::<Vec<_>>().join(", then ")
    }

    pub fn title(&self) -> Line {
        Line::new().strong(&self.lesson.title)
    }

    pub fn progress(&self) -> Line {
        Line::new().plain(if self.is_over {
            "end".into()
        } else {
            format!("{}/{}", self.at + 1, self.lesson.steps.len())
        })
    }
}
