//! The content of a lesson's step: its text before the walk, and its explanation after.

use super::{Guess, LessonState};
use crate::report::picture::Moment;
use crate::report::{Line, Tone, lesson, listing, prose};
use crate::tui::views::walk::Player;
use crate::tui::views::walk::layout::{Content, TextBlock};

const MAX_FEEDBACK_WIDTH: usize = 46;
/// The lines of the opening caption above the guesses: the narration and the question.
const LINES_ABOVE_GUESSES: usize = 2;

impl LessonState {
    pub fn content<'a>(&'a self, player: &'a Player) -> Content<'a> {
        let block = |lines| Some(TextBlock { lines, focus: 0, fixed_width: None });
        if self.is_over {
            let next = Line::new().plain("Enter lists the lessons, and [ goes back.");
            return Content { block: block([self.score(), vec![Line::new(), next]].concat()), ..Content::default() };
        }
        let step = self.step();
        let mut content = match (&step.answers[..], &step.question) {
            ([], None) if step.check.is_some() => {
                let lines = [self.opening(), vec![Line::new()], lesson::check_result(step)].concat();
                return Content { block: block(lines), captions: vec![self.conclusion()], ..Content::default() };
            }
            ([], None) => {
                Content { captions: vec![[self.opening(), self.conclusion()].concat()], ..Content::default() }
            }
            ([], Some(_)) => {
                let caption = usize::from(!self.is_asking());
                Content { captions: vec![self.opening(), self.ending()], caption, ..Content::default() }
            }
            _ => player.content(self.opening(), self.ending()),
        };
        // The question stays in sight while its walk plays, and beside its answer.
        content.captions.extend(step.question.is_some().then(|| self.ending_with(Self::longest_feedback())));
        for caption in content.captions.iter_mut().skip(1) {
            caption.splice(0..0, lesson::question(step));
        }
        content.is_lesson = true;
        content.subjects = lesson::subjects(step, Moment::Before);
        for (at, subject) in content.subjects.iter_mut().enumerate().filter(|(_, subject)| subject.walk.is_some()) {
            (subject.moment, subject.is_unfolded) = (player.moment(at), player.is_unfolded);
            if self.is_asking() {
                let guess = self.attempts[self.at].guesses.get(at).copied();
                subject.selected = guess.or(self.selected.filter(|_| at == self.open_panel())).and_then(Guess::element);
                content.active_panel = self.open_panel();
            }
        }
        let is_concluded = player.is_at_end() && !self.is_asking();
        content.block = step.listing.as_ref().and_then(|listing| block(listing::lines(listing, is_concluded)));
        content
    }

    /// Room is kept for it, so that the picture does not shrink when a guess turns out to be wrong.
    fn longest_feedback() -> Line {
        Line::new().plain("x".repeat(MAX_FEEDBACK_WIDTH))
    }

    fn opening(&self) -> Vec<Line> {
        let step = self.step();
        let mut lines = vec![prose::line(&step.narration, Tone::Plain)];
        lines.extend(lesson::question(step));
        match self.selected {
            Some(Guess::Choice(selected)) => lines.extend(lesson::choices(step, Some(selected))),
            _ if step.choices.is_some() => lines.extend(lesson::choices(step, None)),
            _ if self.is_asking() => lines.push(self.guess_line()),
            _ => lines.extend(step.question.is_some().then(Line::new)),
        }
        lines
    }

    /// The guess that a click on this line of the opening caption selects.
    pub fn guess_on_line(&self, line: usize) -> Option<Guess> {
        let at = line.checked_sub(LINES_ABOVE_GUESSES)?;
        Some(if self.step().choices.is_some() { Guess::Choice(at) } else { Guess::Failure })
    }

    fn guess_line(&self) -> Line {
        let step = self.step();
        let whose = match &step.answers[..] {
            [_, _] => format!("For {}: ", step.world.loaders[step.answers[self.open_panel()].walk.from].name),
            _ => "Your guess: ".to_owned(),
        };
        let failure = Guess::Failure.words(step);
        let line = Line::indented(2).plain(whose);
        match self.selected {
            None => line.plain(format!("↑↓ select a loader, a jar, or [ {failure} ]")),
            Some(Guess::Failure) => line.with(Tone::Lit, format!(" {failure} ")),
            Some(guess) => {
                line.with(Tone::Lit, format!(" {} ", guess.words(step))).plain(format!("  or [ {failure} ]"))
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
        let mut lines = lesson::results(step);
        let last = feedback.join(words.map_or(Line::new(), |words| prose::line(words, Tone::Plain)));
        lines.extend(Some(last).filter(|line| line.width() > 0));
        lines
    }

    fn conclusion(&self) -> Vec<Line> {
        self.step().explanation.iter().map(|text| prose::line(text, Tone::Plain)).collect()
    }
}
