//! The one table behind key dispatch, the key bar and the help.

use super::state::View;
use crossterm::event::KeyCode::{
    self, BackTab, Backspace, Char, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Show(View),
    NextView,
    PreviousView,
    Search,
    AskName,
    /// By rows.
    Move(isize),
    /// By screens.
    Page(isize),
    First,
    Last,
    Fold,
    Unfold,
    Open,
    Back,
    ChooseLoader,
    Inspect,
    Diff,
    Copy,
    Explain,
    Rescan,
    Help,
    Quit,
    PlayOrPause,
    Faster,
    Slower,
    Versus,
    ShowCode,
    ShowNamespaces,
    Remember,
    Forget,
    LessonStep(isize),
    Drop,
    Shift(isize),
    MoveToLoader,
    AddJar,
    Flip,
    SwitchJdk,
    TryFix,
    Undo,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Moving,
    Looking,
    Walks,
    WhatIf,
}

pub struct Binding {
    pub keys: &'static [(KeyCode, Action)],
    /// The keys as the help writes them.
    pub shown: &'static str,
    pub help: &'static str,
    pub topic: Topic,
}

const fn bind(topic: Topic, shown: &'static str, help: &'static str, keys: &'static [(KeyCode, Action)]) -> Binding {
    Binding { keys, shown, help, topic }
}

use Action as A;
use Topic::{Looking, Moving, Walks, WhatIf};

#[rustfmt::skip]
pub const BINDINGS: &[Binding] = &[
    bind(Moving, "1-5 Tab", "switch view", &[
        (Char('1'), A::Show(View::Loaders)), (Char('2'), A::Show(View::Search)), (Char('3'), A::Show(View::Duplicates)),
        (Char('4'), A::Show(View::Walk)), (Char('5'), A::Show(View::Findings)), (Tab, A::NextView), (BackTab, A::PreviousView),
    ]),
    bind(Moving, "↑↓ j k", "move", &[(Up, A::Move(-1)), (Char('k'), A::Move(-1)), (Down, A::Move(1)), (Char('j'), A::Move(1))]),
    bind(Moving, "←→ h l", "fold, unfold; step a walk", &[(Left, A::Fold), (Char('h'), A::Fold), (Right, A::Unfold), (Char('l'), A::Unfold)]),
    bind(Moving, "PgUp PgDn", "a screen up, down", &[(PageUp, A::Page(-1)), (PageDown, A::Page(1))]),
    bind(Moving, "g G End", "first, last; a walk's result", &[(Char('g'), A::First), (Home, A::First), (Char('G'), A::Last), (End, A::Last)]),
    bind(Moving, "Enter", "open, or play its walk", &[(Enter, A::Open)]),
    bind(Moving, "Esc", "back", &[(Esc, A::Back)]),
    bind(Moving, "? q", "help, quit", &[(Char('?'), A::Help), (Char('q'), A::Quit)]),
    bind(Looking, "/", "search", &[(Char('/'), A::Search)]),
    bind(Looking, "w", "walk any name", &[(Char('w'), A::AskName)]),
    bind(Looking, "f", "choose the loader that is asked", &[(Char('f'), A::ChooseLoader)]),
    bind(Looking, "i", "details", &[(Char('i'), A::Inspect)]),
    bind(Looking, "d", "diff the copies", &[(Char('d'), A::Diff)]),
    bind(Looking, "e", "explain an error; or paste one", &[(Char('e'), A::Explain)]),
    bind(Looking, "y", "copy", &[(Char('y'), A::Copy)]),
    bind(Looking, "r", "rescan", &[(Char('r'), A::Rescan)]),
    bind(Walks, "Space", "play, pause", &[(Char(' '), A::PlayOrPause)]),
    bind(Walks, "+ -", "faster, slower", &[(Char('+'), A::Faster), (Char('='), A::Faster), (Char('-'), A::Slower)]),
    bind(Walks, "v", "beside a second loader", &[(Char('v'), A::Versus)]),
    bind(Walks, "c", "show the loadClass logic", &[(Char('c'), A::ShowCode)]),
    bind(Walks, "n", "show the namespaces", &[(Char('n'), A::ShowNamespaces)]),
    bind(Walks, "M R", "loaders remember; reset", &[(Char('M'), A::Remember), (Char('R'), A::Forget)]),
    bind(Walks, "[ ]", "a lesson's last, next step", &[(Char('['), A::LessonStep(-1)), (Backspace, A::LessonStep(-1)), (Char(']'), A::LessonStep(1))]),
    bind(WhatIf, "x", "drop the root or winner", &[(Char('x'), A::Drop)]),
    bind(WhatIf, "J K", "move it down, up", &[(Char('J'), A::Shift(1)), (Char('K'), A::Shift(-1))]),
    bind(WhatIf, "m", "move it to another loader", &[(Char('m'), A::MoveToLoader)]),
    bind(WhatIf, "a", "add a jar", &[(Char('a'), A::AddJar)]),
    bind(WhatIf, "o", "flip parent- and child-first", &[(Char('o'), A::Flip)]),
    bind(WhatIf, "s", "switch the JDK", &[(Char('s'), A::SwitchJdk)]),
    bind(WhatIf, "t", "try the proposed fix", &[(Char('t'), A::TryFix)]),
    bind(WhatIf, "u", "undo", &[(Char('u'), A::Undo)]),
];

fn all() -> impl Iterator<Item = &'static (KeyCode, Action)> {
    BINDINGS.iter().flat_map(|binding| binding.keys)
}

pub fn action_of(key: KeyCode) -> Option<Action> {
    all().find(|(bound, _)| *bound == key).map(|(_, action)| *action)
}

/// The first key that is bound to it, as the key bar writes it.
pub fn key_for(action: Action) -> String {
    match all().find(|(_, bound)| *bound == action).map(|(key, _)| key) {
        Some(Left | Right) => "←→".into(),
        Some(Up | Down) => "↑↓".into(),
        Some(Enter) => "Enter".into(),
        key => key.map(ToString::to_string).unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_key_is_bound_twice() {
        let mut seen = std::collections::HashSet::new();
        for (key, _) in super::all() {
            assert!(seen.insert(key), "{key} is bound twice");
        }
    }
}
