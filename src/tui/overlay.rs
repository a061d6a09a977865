//! What can lie on top of the views and take their keys: the help, a picker or a prompt.

use super::actions::{ANYWHERE, Action};
use super::command::Command;
use super::help::HelpPage;
use super::jobs::Jobs;
use super::keys::{ENTER, ESCAPE, Hint, Key, TAB};
use super::widgets::{Canvas, Entry, MOVES, Move, Pane, Picker, Prompt, Reader, Reply};
use crate::report::Line;
use ratatui::layout::{Constraint, Position, Rect};

pub enum Overlay {
    Help { page: HelpPage, reader: Box<Reader<()>> },
    Picker(Box<Picker<Command>>),
    Prompt(Box<Prompt<Command>>),
}

/// The result of a key press in an overlay.
pub enum Outcome {
    Open(Overlay, Reply),
    /// With what was chosen, if anything.
    Closed(Option<Command>),
    /// The key is meant for what lies below.
    ClosedFor,
}

impl Overlay {
    pub fn help(page: HelpPage) -> Self {
        Self::Help { page, reader: Box::default() }
    }

    pub fn refresh(&mut self, jobs: &Jobs, area: Rect) {
        match self {
            Self::Help { page, reader } => {
                let lines = page.lines(Pane::inside(area).width.into());
                let width = lines.iter().map(Line::width).max().unwrap_or(0) as u16 + 4;
                reader.place(area.centered(Constraint::Length(width), Constraint::Length(lines.len() as u16 + 2)));
                reader.set(lines.into_iter().map(Entry::from).collect());
            }
            Self::Picker(picker) => picker.place(area),
            Self::Prompt(prompt) => prompt.refresh(jobs, area),
        }
    }

    pub fn awaits(&self, key: Key) -> bool {
        matches!(self, Self::Prompt(prompt) if prompt.awaits(key))
    }

    pub fn is_typing(&self) -> bool {
        match self {
            Self::Help { reader, .. } => reader.is_typing(),
            Self::Picker(picker) => picker.is_typing(),
            Self::Prompt(_) => true,
        }
    }

    pub fn press(mut self, key: Key) -> Outcome {
        let reply = match &mut self {
            Self::Help { reader, .. } => reader.read(key),
            Self::Picker(picker) => picker.press(key),
            Self::Prompt(prompt) => prompt.press(key),
        };
        let is_help = matches!(self, Self::Help { .. });
        match (reply, ANYWHERE.action(key)) {
            (Reply::Opened, _) => Outcome::Closed(self.into_command()),
            (Reply::Handled, _) => Outcome::Open(self, reply),
            (_, Some(Action::Escape)) => Outcome::Closed(None),
            (_, Some(Action::Quit)) => Outcome::ClosedFor,
            (_, Some(Action::Show(_))) if is_help => Outcome::ClosedFor,
            (_, action) if is_help && (key == ENTER || action == Some(Action::Help)) => Outcome::Closed(None),
            _ => Outcome::Open(self, reply),
        }
    }

    pub fn click(&mut self, position: Position) -> Reply {
        match self {
            Self::Picker(picker) => picker.click(position),
            Self::Help { .. } | Self::Prompt(_) => Reply::Ignored,
        }
    }

    pub fn into_command(self) -> Option<Command> {
        match self {
            Self::Help { .. } => None,
            Self::Picker(picker) => picker.into_choice(),
            Self::Prompt(prompt) => prompt.into_answer(),
        }
    }

    pub fn hints(&self) -> Vec<Hint> {
        let (moving, finding) = (MOVES.hint(Move::Rows(1), "move"), MOVES.hint(Move::Filter, "find"));
        match self {
            Self::Help { .. } => vec![moving, finding, Hint::new(ESCAPE, "close")],
            Self::Picker(picker) if picker.is_typing() => {
                vec![moving, Hint::new(ENTER, "choose"), Hint::new(ESCAPE, "cancel")]
            }
            Self::Picker(_) => vec![moving, Hint::new(ENTER, "choose"), finding, Hint::new(ESCAPE, "cancel")],
            Self::Prompt(prompt) => {
                let completing = prompt.completes().then(|| [Hint::new(TAB, "complete"), moving]);
                let hints = [Hint::new(ENTER, "go")].into_iter().chain(completing.into_iter().flatten());
                hints.chain([Hint::new(ESCAPE, "cancel")]).collect()
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        match self {
            Self::Help { page, reader } => reader.draw_plain(canvas, Pane::new(page.title.clone(), true)),
            Self::Picker(picker) => picker.draw(canvas),
            Self::Prompt(prompt) => prompt.draw(canvas),
        }
    }
}
