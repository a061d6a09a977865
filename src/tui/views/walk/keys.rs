//! The keys of a walk.

use super::Walk;
use crate::tui::actions::{ANYWHERE, Action, Change, WHAT_IF};
use crate::tui::keys::{BACKSPACE, Hint, Keymap, bind, letter};
use crate::tui::widgets::{MOVES, Move};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    PlayOrPause,
    Speed(isize),
    AskName,
    Versus,
    ShowCode,
    ShowNamespaces,
    KeepLoaded,
    NewJvm,
    LessonStep(isize),
    Unfold,
    Sandbox,
}

use Control::*;

#[rustfmt::skip]
pub const CONTROLS: Keymap<Control> = Keymap { topic: "Walks", bindings: &[
    bind("w", "walk any name", &[(letter('w'), AskName)]),
    bind("Space", "play, pause; ←→ step", &[(letter(' '), PlayOrPause)]),
    bind("+ -", "faster, slower", &[(letter('+'), Speed(1)), (letter('='), Speed(1)), (letter('-'), Speed(-1))]),
    bind("v", "compare with another loader", &[(letter('v'), Versus)]),
    bind("c n", "loader code; loaded classes", &[(letter('c'), ShowCode), (letter('n'), ShowNamespaces)]),
    bind("M R", "keep classes loaded; new JVM", &[(letter('M'), KeepLoaded), (letter('R'), NewJvm)]),
    bind("z b", "all loaders; lesson's sandbox", &[(letter('z'), Unfold), (letter('b'), Sandbox)]),
    bind("[ ]", "previous, next lesson step", &[
        (letter('['), LessonStep(-1)), (BACKSPACE, LessonStep(-1)), (letter(']'), LessonStep(1)),
    ]),
]};

impl Walk {
    pub(super) fn key_hints(&self) -> Vec<Hint> {
        let control = |control, label| CONTROLS.hint(control, label);
        let enter = |label| MOVES.hint(Move::Open, label);
        let (step, name) = (MOVES.hint(Move::Unfold, "step"), control(AskName, "any name"));
        let (code, loaded) = (control(ShowCode, "code"), control(ShowNamespaces, "loaded"));
        let (back, sandbox) = (control(LessonStep(-1), "back"), control(Sandbox, "sandbox"));
        if let Some(state) = &self.sandbox {
            return self.sandbox_hints(state);
        }
        let mut hints = match &self.lesson_state {
            Some(state) if state.is_asking() => {
                let reveal = enter(if state.selected.is_some() { "confirm guess" } else { "show answer" });
                vec![MOVES.hint(Move::Rows(1), "guess"), reveal, back, sandbox, name]
            }
            Some(_) if self.player.sides().is_empty() => vec![enter("next"), back, sandbox, name],
            Some(state) => {
                let next = enter(match state.is_exploring {
                    _ if self.player.is_at_start() => "play",
                    _ if !self.player.is_at_end() => "result",
                    true => "back to the lesson",
                    false => "next",
                });
                vec![next, step, back, sandbox, code, loaded, name, control(NewJvm, "new JVM").minor()]
            }
            None if self.name.is_none() => vec![name, ANYWHERE.hint(Action::Search, "search")],
            None => vec![
                control(PlayOrPause, if self.player.is_playing() { "pause" } else { "play" }),
                step,
                match self.player.is_at_end() {
                    true => WHAT_IF.hint(Change::Drop, "remove jar"),
                    false => MOVES.hint(Move::Last, "result"),
                },
                code,
                control(Versus, "versus"),
                ANYWHERE.hint(Action::ChooseLoader, "from").minor(),
                loaded.minor(),
                name.minor(),
            ],
        };
        if self.player.can_fold() {
            hints.insert(2, control(Unfold, if self.player.is_unfolded { "phases" } else { "unfold" }));
        }
        hints
    }
}
