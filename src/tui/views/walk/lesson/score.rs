//! The last screen of a lesson.

use super::LessonState;
use crate::report::{Line, Tone, prose};

impl LessonState {
    pub(super) fn score(&self) -> Vec<Line> {
        let questions =
            self.lesson.steps.iter().enumerate().filter_map(|(at, step)| Some((at, step.question.as_ref()?)));
        let questions: Vec<(usize, &String)> = questions.collect();
        let right = questions.iter().filter(|&&(at, _)| self.is_right(at) == Some(true)).count();
        let tone = if right == questions.len() { Tone::Good } else { Tone::Strong };
        let mut lines =
            vec![Line::new().strong("Your score: ").with(tone, format!("{right} of {}", questions.len())), Line::new()];
        for (at, question) in questions {
            let (mark, remark) = match self.is_right(at) {
                Some(true) => (Line::new().good("✓ "), String::new()),
                Some(false) => (Line::new().bad("✗ "), format!("  your guess: {}", self.describe_guesses(at))),
                None => (Line::new().dim("- "), "  no guess".into()),
            };
            lines.push(
                mark.dim(format!("step {}  ", at + 1)).hang().join(prose::line(question, Tone::Plain)).dim(remark),
            );
        }
        lines
    }
}
