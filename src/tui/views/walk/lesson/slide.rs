//! The content of a lesson's step: its text before the walk, and its explanation after.

use super::{Guess, LessonState};
use crate::report::picture::Moment;
use crate::report::{Line, Tone, lesson, listing, prose, walk};
use crate::tui::views::walk::Player;
use crate::tui::views::walk::layout::{Content, TextBlock};

const MAX_FEEDBACK_WIDTH: usize = 46;

impl LessonState {
    pub fn content<'a>(&'a self, player: &'a Player) -> Content<'a> {
        let block = |lines| Some(TextBlock { lines, focus: 0, fixed_width: None });
        if self.is_over {
            let next = Line::new().dim("Enter lists the lessons, and [ goes back.");
            return Content { block: block([self.score(), vec![Line::new(), next]].concat()), ..Content::default() };
        }
        let step = self.step();
        if step.check.is_some() && step.answers.is_empty() {
            let lines = [self.opening(), vec![Line::new()], lesson::check_result(step)].concat();
            return Content { block: block(lines), captions: vec![self.conclusion()], ..Content::default() };
        }
        let mut content = match step.answers.is_empty() {
            true => Content { captions: vec![[self.opening(), self.conclusion()].concat()], ..Content::default() },
            false => player.content(self.opening(), self.ending()),
        };
        content.is_lesson = true;
        content.subjects = lesson::subjects(step, Moment::Before);
        for (at, subject) in content.subjects.iter_mut().enumerate().filter(|(_, subject)| subject.walk.is_some()) {
            subject.moment = player.moment(at);
            if self.is_asking() {
                let guess = self.attempts[self.at].guesses.get(at).copied();
                subject.selected = guess.or(self.selected.filter(|_| at == self.open_panel())).and_then(Guess::element);
                content.active_panel = self.open_panel();
            }
        }
        content.block = step.listing.as_ref().and_then(|listing| block(listing::lines(listing, player.is_at_end())));
        // The picture must not shrink when a guess turns out to be wrong.
        let longest_feedback = Line::new().plain("x".repeat(MAX_FEEDBACK_WIDTH));
        content.captions.extend(step.question.is_some().then(|| self.ending_with(longest_feedback)));
        content
    }

    fn opening(&self) -> Vec<Line> {
        let step = self.step();
        let mut lines = vec![prose::line(&step.narration, Tone::Plain)];
        if let Some(question) = &step.question {
            lines.push(Line::new().warn("? ").hang().join(prose::line(question, Tone::Strong)));
            lines.push(if self.is_asking() { self.guess_line() } else { Line::new() });
        }
        lines
    }

    /// The caption's last line. A click on it selects "it fails".
    fn guess_line(&self) -> Line {
        let step = self.step();
        let whose = match &step.answers[..] {
            [_, _] => format!("For {}: ", step.world.loaders[step.answers[self.open_panel()].walk.from].name),
            _ => "Your guess: ".to_owned(),
        };
        let failure = Guess::Failure.words(&step.world);
        let line = Line::indented(2).plain(whose);
        match self.selected {
            None => line.dim(format!("↑↓ select a loader, a jar, or [ {failure} ]")),
            Some(Guess::Failure) => line.with(Tone::Lit, format!(" {failure} ")),
            Some(guess) => {
                line.with(Tone::Lit, format!(" {} ", guess.words(&step.world))).dim(format!("  or [ {failure} ]"))
            }
        }
    }

    fn ending(&self) -> Vec<Line> {
        self.ending_with(match self.is_right(self.at) {
            Some(true) => Line::new().good("✓ Correct. "),
            Some(false) => {
                let said = Line::new().bad(format!("✗ Your guess: {}", self.describe_guesses(self.at)));
                said.clipped(MAX_FEEDBACK_WIDTH - 2).bad(". ")
            }
            None => Line::new(),
        })
    }

    /// The last caption. A step with no explanation repeats its narration, so that the last frame makes sense alone.
    fn ending_with(&self, feedback: Line) -> Vec<Line> {
        let step = self.step();
        let words = step.explanation.as_ref().or(step.question.is_none().then_some(&step.narration));
        let mut lines = walk::result(&step.world, &step.answers);
        lines.extend(lesson::check_result(step));
        let last = feedback.join(words.map_or(Line::new(), |words| prose::line(words, Tone::Plain)));
        lines.extend(Some(last).filter(|line| line.width() > 0));
        lines
    }

    fn conclusion(&self) -> Vec<Line> {
        self.step().explanation.iter().map(|text| prose::line(text, Tone::Plain)).collect()
    }
}
