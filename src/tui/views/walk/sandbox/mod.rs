//! The sandbox in the Walk view. Its latest step is shown as a lesson's would be, above a command line.

mod prompt;

pub use prompt::HEIGHT as PROMPT_HEIGHT;

use super::Walk;
use super::keys::{CONTROLS, Control};
use super::lesson::LessonState;
use super::panes::SidePane;
use crate::lesson::sandbox::{Reply, Sandbox};
use crate::report::Line;
use crate::tui::command::Command;
use crate::tui::keys::{DOWN, END, ENTER, ESCAPE, HOME, Hint, Key, LEFT, PAGE_DOWN, RIGHT, TAB, UP, letter};
use crate::tui::view::Context;
use crate::tui::widgets::Canvas;
use crossterm::event::KeyCode;
use prompt::Prompt;
use ratatui::layout::Rect;

const UNDO: Key = letter('u');
const HELP: Key = letter('?');
const QUIT: Key = letter('q');

#[derive(Clone)]
pub struct SandboxState {
    sandbox: Sandbox,
    prompt: Prompt,
    /// The lesson that it was opened from.
    origin: LessonState,
    /// True while the list of commands covers the picture.
    pub shows_commands: bool,
    /// The key that was just pressed to leave. A second press confirms it.
    leaving_by: Option<Key>,
}

impl SandboxState {
    /// Draws the command line into the last rows of the pane.
    pub fn draw(&self, canvas: &mut Canvas, inside: Rect, is_focused: bool) {
        if self.shows_commands {
            canvas.lines(inside, prompt::all_commands());
        }
        let rows = Rect { y: inside.bottom().saturating_sub(PROMPT_HEIGHT), height: PROMPT_HEIGHT, ..inside };
        canvas.lines(rows.intersection(inside), self.prompt.lines(is_focused, inside.width.into()));
    }

    /// False, with a warning, if the key would discard steps and has not been pressed twice.
    fn may_leave(&mut self, key: Key, was_leaving_by: Option<Key>) -> bool {
        if was_leaving_by == Some(key) || !self.sandbox.has_steps_of_its_own() {
            return true;
        }
        self.leaving_by = Some(key);
        self.prompt.notice =
            Some(Line::new().warn(format!("Press {key} again to leave. `save FILE` keeps these steps.")));
        false
    }
}

impl Walk {
    pub(super) fn open_sandbox(&mut self, context: &mut Context) {
        let Some(origin) = self.lesson_state.clone() else { return };
        match Sandbox::at(origin.step()) {
            Ok(sandbox) => {
                let prompt = Prompt::default();
                self.sandbox = Some(SandboxState { sandbox, prompt, origin, shows_commands: false, leaving_by: None });
                self.show_latest_step(true, context);
            }
            Err(error) => context.send(Command::warn(error.to_string())),
        }
    }

    fn show_latest_step(&mut self, is_new: bool, context: &mut Context) {
        let Some(state) = &self.sandbox else { return };
        let shown = LessonState::new(state.sandbox.shown());
        let plays = is_new && !shown.is_asking();
        self.lesson_state = Some(shown);
        self.enter_step(0, is_new, context);
        if plays {
            self.player.start(context.settings.animation);
        }
    }

    /// Returns to the lesson. A step that is itself a sandbox is left for the next, or for the list of lessons.
    fn close_sandbox(&mut self, context: &mut Context) {
        let Some(state) = self.sandbox.take() else { return };
        let origin = &state.origin;
        let is_last = origin.at + 1 == origin.lesson.steps.len() && !origin.has_guesses();
        if origin.step().opens_sandbox && is_last {
            context.send(crate::tui::choosers::lessons(Some(&origin.lesson.title)));
            self.sandbox = Some(state);
            return;
        }
        let (at, goes_on) = (origin.at, origin.step().opens_sandbox);
        self.lesson_state = Some(state.origin);
        self.enter_step(at, false, context);
        if goes_on {
            self.move_in_lesson(1, context);
        }
    }

    /// Letters are text. On an empty line, the keys that start no command control the walk.
    pub(super) fn press_in_sandbox(&mut self, key: Key, context: &mut Context) -> bool {
        let is_asking = self.lesson_state.as_ref().is_some_and(LessonState::is_asking);
        let Some(state) = &mut self.sandbox else { return false };
        let (was_leaving_by, showed_commands) = (state.leaving_by.take(), std::mem::take(&mut state.shows_commands));
        let is_empty = state.prompt.text().trim().is_empty();
        state.prompt.notice = None;
        let controls_walk = match key {
            ENTER | PAGE_DOWN => is_asking || !self.player.is_at_end(),
            UP | DOWN | Key::Plain(KeyCode::Char('1'..='9')) => is_asking,
            LEFT | RIGHT | HOME | END | Key::Plain(KeyCode::Char(' ' | '+' | '-' | 'n' | 'z')) => true,
            _ => false,
        };
        match key {
            ESCAPE | ENTER | HELP if showed_commands => {}
            ESCAPE if !is_empty => state.prompt.clear(),
            ESCAPE if state.may_leave(key, was_leaving_by) => self.close_sandbox(context),
            ESCAPE => {}
            ENTER if !is_empty => {
                let line = state.prompt.text().to_owned();
                self.run_in_sandbox(&line, context);
            }
            _ if !is_empty => return state.prompt.press(key, &state.sandbox) || !matches!(key, Key::Alt(_)),
            _ if controls_walk => _ = self.press_in_walk(key, context),
            ENTER if state.sandbox.has_request_to_repeat() => self.run_in_sandbox("again", context),
            UNDO => self.run_in_sandbox("undo", context),
            HELP => state.shows_commands = true,
            // The explorer quits if the key is left unhandled.
            QUIT => return !state.may_leave(key, was_leaving_by),
            _ => return state.prompt.press(key, &state.sandbox) || !matches!(key, Key::Alt(_)),
        }
        true
    }

    fn run_in_sandbox(&mut self, line: &str, context: &mut Context) {
        let Some(state) = &mut self.sandbox else { return };
        let reply = match state.sandbox.run(line) {
            Ok(reply) => reply,
            Err(error) => return state.prompt.notice = Some(Line::new().bad(error.to_string())),
        };
        state.prompt.accept();
        match reply {
            Reply::Advanced | Reply::Undone => self.show_latest_step(reply == Reply::Advanced, context),
            Reply::ToggleCode => self.pane = Some(SidePane::Code).filter(|&code| self.pane != Some(code)),
            Reply::Save { file, text } => {
                context.send(Command::Save { file, make: Box::new(|| Ok(text.into_bytes())) })
            }
        }
    }

    pub(super) fn sandbox_hints(&self, state: &SandboxState) -> Vec<Hint> {
        if !state.prompt.text().trim().is_empty() {
            return vec![Hint::new(ENTER, "run"), Hint::new(TAB, "complete"), Hint::new(ESCAPE, "clear")];
        }
        let mut hints = match &self.lesson_state {
            Some(lesson) if lesson.is_asking() => vec![Hint::new(UP, "guess"), Hint::new(ENTER, "answer")],
            _ if !self.player.is_at_end() => vec![Hint::new(ENTER, "result"), Hint::new(LEFT, "step")],
            _ if state.sandbox.has_request_to_repeat() => {
                vec![Hint::new(ENTER, "ask again"), Hint::new(TAB, "complete")]
            }
            _ if self.player.sides().is_empty() => vec![Hint::new(TAB, "complete")],
            _ => vec![Hint::new(LEFT, "step"), CONTROLS.hint(Control::ShowNamespaces, "loaded")],
        };
        hints.extend(state.sandbox.has_steps_of_its_own().then(|| Hint::new(UNDO, "undo")));
        hints.extend([Hint::new(HELP, "commands"), Hint::new(ESCAPE, "leave"), Hint::new(QUIT, "quit")]);
        hints
    }
}
