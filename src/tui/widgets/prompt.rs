//! A box that asks for a line of text, and offers ways to complete it.

use super::canvas::Canvas;
use super::field::{Field, Typed};
use super::moves::Reply;
use super::pane::Pane;
use crate::report::Line;
use crate::tui::jobs::{Derived, Jobs, Lane};
use crate::tui::keys::{DOWN, ENTER, Key, TAB, UP};
use ratatui::layout::{Constraint, Rect};
use std::sync::Arc;

const MAX_SHOWN: usize = 8;
const WIDTH: u16 = 76;

pub struct Suggestion {
    /// What the field would hold.
    pub text: String,
    pub line: Line,
    /// Enter takes it without it being selected first.
    pub is_default: bool,
}

type Suggest = Arc<dyn Fn(&str) -> Vec<Suggestion> + Send + Sync>;

pub struct Prompt<T> {
    title: String,
    field: Field,
    answer: Box<dyn FnOnce(&str) -> T>,
    suggest: Option<Suggest>,
    suggestions: Derived<String, Vec<Suggestion>>,
    selected: Option<usize>,
    area: Rect,
}

impl<T> Prompt<T> {
    pub fn new(title: impl Into<String>, answer: impl FnOnce(&str) -> T + 'static) -> Self {
        Self {
            title: title.into(),
            field: Field::default(),
            answer: Box::new(answer),
            suggest: None,
            suggestions: Derived::default(),
            selected: None,
            area: Rect::ZERO,
        }
    }

    /// Adds suggestions. `suggest` runs in the background, so it may read files.
    pub fn suggesting(self, suggest: impl Fn(&str) -> Vec<Suggestion> + Send + Sync + 'static) -> Self {
        Self { suggest: Some(Arc::new(suggest)), ..self }
    }

    /// Starts with this text in the field, for Enter to accept.
    pub fn suggesting_text(mut self, text: &str) -> Self {
        self.field.set(text);
        self
    }

    pub fn refresh(&mut self, jobs: &Jobs, screen: Rect) {
        if let Some(suggest) = self.suggest.clone() {
            let text = self.field.text().to_owned();
            self.suggestions.follow(text.clone(), || jobs.start(Lane::Search, move || suggest(&text)));
        }
        if let Some(suggestions) = self.suggestions.collect() {
            self.selected = suggestions.iter().position(|suggestion| suggestion.is_default);
        }
        let height = if self.suggest.is_some() { MAX_SHOWN as u16 + 3 } else { 3 };
        self.area = screen.centered(Constraint::Length(WIDTH), Constraint::Length(height));
    }

    fn suggested(&self) -> &[Suggestion] {
        self.suggestions.get().map_or(&[], Vec::as_slice)
    }

    pub fn completes(&self) -> bool {
        self.suggest.is_some()
    }

    /// Whether what the key does depends on suggestions that are on their way.
    pub fn awaits(&self, key: Key) -> bool {
        self.suggestions.is_pending() && [ENTER, TAB, UP, DOWN].contains(&key)
    }

    pub fn press(&mut self, key: Key) -> Reply {
        match key {
            ENTER => return Reply::Opened,
            TAB => self.complete(),
            _ => match self.field.press(key) {
                Typed::ForResults(UP) => self.selected = self.selected.and_then(|at| at.checked_sub(1)),
                Typed::ForResults(_) => {
                    let last = self.suggested().len().checked_sub(1);
                    self.selected = last.map(|last| self.selected.map_or(0, |at| last.min(at + 1)));
                }
                Typed::Changed => self.selected = None,
                Typed::Kept => {}
                Typed::Ignored => return Reply::Ignored,
            },
        }
        Reply::Handled
    }

    /// Completes as far as all suggestions agree or, if that adds nothing, to the selected or first one.
    fn complete(&mut self) {
        let Some(chosen) = self.suggested().get(self.selected.unwrap_or(0)) else { return };
        let mut shared = chosen.text.clone();
        while !self.suggested().iter().all(|other| other.text.starts_with(&shared)) {
            shared.pop();
        }
        let adds_to_it = shared.len() > self.field.text().len() && shared.starts_with(self.field.text());
        let completed = if adds_to_it && self.selected.is_none() { shared } else { chosen.text.clone() };
        self.field.set(&completed);
    }

    /// The command for the answer. `None` if the answer is empty.
    pub fn into_answer(self) -> Option<T> {
        let chosen = self.selected.and_then(|at| self.suggested().get(at));
        let text = chosen.map_or(self.field.text(), |suggestion| &suggestion.text).trim().to_owned();
        (!text.is_empty()).then(|| (self.answer)(&text))
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let inside = Pane::inside(self.area);
        let (width, room) = (usize::from(inside.width), usize::from(inside.height).saturating_sub(1));
        let first = self.selected.map_or(0, |at| (at + 1).saturating_sub(room));
        let visible = first..self.suggested().len().min(first + room);
        let scroll = Some((visible.clone(), self.suggested().len()));
        Pane { scroll, ..Pane::new(Line::new().strong(&self.title), true) }.draw(canvas, self.area);

        let typed = Line::new().accent("› ").join(self.field.line(true, width.saturating_sub(2)));
        let suggestions = self.suggested().iter().take(visible.end).skip(first);
        let suggestions = suggestions.map(|it| it.line.clone().clipped_left(width.saturating_sub(2)).indent(2));
        canvas.lines(inside, [typed].into_iter().chain(suggestions));
        if let Some(row) = self.selected.and_then(|at| inside.rows().nth(1 + at - first)) {
            Pane::mark_row(canvas, row, true);
        }
    }
}
