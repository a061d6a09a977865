//! Keys, and the tables that give them meanings. One table is behind dispatch, the key bar and the help.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Plain(KeyCode),
    Control(char),
    Alt(KeyCode),
}

pub const ENTER: Key = Key::Plain(KeyCode::Enter);
pub const ESCAPE: Key = Key::Plain(KeyCode::Esc);
pub const TAB: Key = Key::Plain(KeyCode::Tab);
pub const BACK_TAB: Key = Key::Plain(KeyCode::BackTab);
pub const BACKSPACE: Key = Key::Plain(KeyCode::Backspace);
pub const DELETE: Key = Key::Plain(KeyCode::Delete);
pub const UP: Key = Key::Plain(KeyCode::Up);
pub const DOWN: Key = Key::Plain(KeyCode::Down);
pub const LEFT: Key = Key::Plain(KeyCode::Left);
pub const RIGHT: Key = Key::Plain(KeyCode::Right);
pub const HOME: Key = Key::Plain(KeyCode::Home);
pub const END: Key = Key::Plain(KeyCode::End);
pub const PAGE_UP: Key = Key::Plain(KeyCode::PageUp);
pub const PAGE_DOWN: Key = Key::Plain(KeyCode::PageDown);

pub const fn letter(letter: char) -> Key {
    Key::Plain(KeyCode::Char(letter))
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        let has_control = event.modifiers.contains(KeyModifiers::CONTROL);
        let has_alt = event.modifiers.contains(KeyModifiers::ALT);
        match event.code {
            // Both at once are AltGr, which only types a character.
            code if has_control == has_alt => Self::Plain(code),
            code if has_alt => Self::Alt(code),
            KeyCode::Char('h') => BACKSPACE,
            KeyCode::Char(letter) => Self::Control(letter),
            KeyCode::Left => Self::Alt(KeyCode::Left),
            KeyCode::Right => Self::Alt(KeyCode::Right),
            code => Self::Plain(code),
        }
    }
}

/// As the key bar writes it. An arrow stands for its pair.
impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            LEFT | RIGHT => out.write_str("←→"),
            UP | DOWN => out.write_str("↑↓"),
            ENTER => out.write_str("Enter"),
            Self::Plain(code) => code.fmt(out),
            Self::Control(letter) => write!(out, "^{}", letter.to_ascii_uppercase()),
            Self::Alt(code) => write!(out, "Alt-{code}"),
        }
    }
}

/// One row of the help, with its keys.
pub struct Binding<A: 'static> {
    shown: &'static str,
    help: &'static str,
    keys: &'static [(Key, A)],
}

pub const fn bind<A>(shown: &'static str, help: &'static str, keys: &'static [(Key, A)]) -> Binding<A> {
    Binding { shown, help, keys }
}

pub struct Keymap<A: 'static> {
    /// Its heading in the help.
    pub topic: &'static str,
    pub bindings: &'static [Binding<A>],
}

/// One entry of the key bar.
pub struct Hint {
    pub key: Key,
    pub label: &'static str,
    /// Comes after the keys that follow from the selection.
    pub is_minor: bool,
    /// The topic of the keymap that gives the key its meaning, since several may bind it.
    keymap: Option<&'static str>,
}

impl Hint {
    pub fn new(key: Key, label: &'static str) -> Self {
        Self { key, label, is_minor: false, keymap: None }
    }

    pub fn means_the_same(&self, other: &Self) -> bool {
        (self.key, self.keymap) == (other.key, other.keymap)
    }

    pub fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }
}

/// One section of the help.
pub struct Help {
    pub topic: &'static str,
    /// Keys, and what they do.
    pub rows: Vec<(&'static str, &'static str)>,
}

impl<A: Copy + PartialEq> Keymap<A> {
    pub fn pairs(&self) -> impl Iterator<Item = (Key, A)> {
        self.bindings.iter().flat_map(|binding| binding.keys).copied()
    }

    pub fn action(&self, key: Key) -> Option<A> {
        self.pairs().find(|&(bound, _)| bound == key).map(|(_, action)| action)
    }

    /// The key bar's entry for an action, with the first key that is bound to it.
    pub fn hint(&self, action: A, label: &'static str) -> Hint {
        let (key, _) = self.pairs().find(|&(_, bound)| bound == action).expect("only bound actions are hinted at");
        Hint { keymap: Some(self.topic), ..Hint::new(key, label) }
    }

    /// The action of a hint that this keymap has made.
    pub fn meaning(&self, hint: &Hint) -> Option<A> {
        self.action(hint.key).filter(|_| hint.keymap == Some(self.topic))
    }

    pub fn help(&self) -> Help {
        Help { topic: self.topic, rows: self.bindings.iter().map(|binding| (binding.shown, binding.help)).collect() }
    }
}
