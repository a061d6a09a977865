//! The keys that work in every view. A view's own keys come first.

use super::keys::Key::Control;
use super::keys::{BACK_TAB, ESCAPE, Keymap, TAB, bind, letter};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Switches to the view with this number.
    Show(usize),
    Pane(isize),
    Tab(isize),
    Escape,
    Back,
    Forward,
    Help,
    Menu,
    Quit,
    Search,
    ChooseLoader,
    WorstLoader,
    Inspect,
    Diff,
    Users,
    Explain,
    Copy,
    Save,
    SaveFile,
    ExportView,
    ExportSelection,
    Rescan,
    StopOrStart,
    OnlyLoaded,
    Follow,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Drop,
    Shift(isize),
    MoveToLoader,
    AddJar,
    Flip,
    SwitchJdk,
    TryFix,
    Undo,
}

#[rustfmt::skip]
pub const ANYWHERE: Keymap<Action> = Keymap { topic: "Anywhere", bindings: &[
    bind("0-6", "switch view", &[
        (letter('0'), Action::Show(0)), (letter('1'), Action::Show(1)), (letter('2'), Action::Show(2)),
        (letter('3'), Action::Show(3)), (letter('4'), Action::Show(4)), (letter('5'), Action::Show(5)),
        (letter('6'), Action::Show(6)), (letter('7'), Action::Show(7)),
    ]),
    bind(":", "find any action", &[(letter(':'), Action::Menu)]),
    bind("Tab", "next pane", &[(TAB, Action::Pane(1)), (BACK_TAB, Action::Pane(-1))]),
    bind("[ ]", "previous, next details tab", &[(letter(']'), Action::Tab(1)), (letter('['), Action::Tab(-1))]),
    bind("Esc ^O", "back", &[(ESCAPE, Action::Escape), (Control('o'), Action::Back)]),
    bind("^N", "forward again", &[(Control('n'), Action::Forward)]),
    bind("/", "search, in views 0, 1, 2, 4", &[(letter('/'), Action::Search)]),
    bind("f W", "choose a loader; the worst", &[(letter('f'), Action::ChooseLoader), (letter('W'), Action::WorstLoader)]),
    bind("i d U", "zoom details, diff, users", &[
        (letter('i'), Action::Inspect), (letter('d'), Action::Diff), (letter('U'), Action::Users),
    ]),
    bind("e", "explain an error (or paste)", &[(letter('e'), Action::Explain)]),
    bind("y Y", "copy; save that text", &[(letter('y'), Action::Copy), (letter('Y'), Action::Save)]),
    bind("E ^E", "export the view; selection", &[(letter('E'), Action::ExportView), (Control('e'), Action::ExportSelection)]),
    bind("D", "save a class or resource", &[(letter('D'), Action::SaveFile)]),
    bind("r X", "rescan; stop, start check", &[(letter('r'), Action::Rescan), (letter('X'), Action::StopOrStart)]),
    bind("L F", "only what is loaded; follow", &[
        (letter('L'), Action::OnlyLoaded), (Control('t'), Action::OnlyLoaded), (letter('F'), Action::Follow),
    ]),
    bind("? q", "help, quit", &[(letter('?'), Action::Help), (letter('q'), Action::Quit)]),
]};

#[rustfmt::skip]
pub const WHAT_IF: Keymap<Change> = Keymap { topic: "Simulate (changes no file)", bindings: &[
    bind("x", "remove the jar", &[(letter('x'), Change::Drop)]),
    bind("J K", "move it down, up", &[(letter('J'), Change::Shift(1)), (letter('K'), Change::Shift(-1))]),
    bind("m", "move it to another loader", &[(letter('m'), Change::MoveToLoader)]),
    bind("a", "add a jar", &[(letter('a'), Change::AddJar)]),
    bind("o", "parent-first or child-first", &[(letter('o'), Change::Flip)]),
    bind("s", "switch the JDK", &[(letter('s'), Change::SwitchJdk)]),
    bind("t", "try the proposed fix", &[(letter('t'), Change::TryFix)]),
    bind("u", "undo", &[(letter('u'), Change::Undo)]),
]};
