//! The sandbox's command line: a text field with history and completion, and a line of help below it.

use crate::lesson::sandbox::{COMMANDS, Sandbox, Usage, usage_of};
use crate::report::Line;
use crate::tui::keys::{Key, TAB, UP};
use crate::tui::widgets::{Field, Typed};

/// The rows that it takes.
pub const HEIGHT: u16 = 2;

#[derive(Clone, Default)]
pub struct Prompt {
    field: Field,
    /// Shown in place of the help, until the next key.
    pub notice: Option<Line>,
    history: Vec<String>,
    /// The line of the history that is in the field.
    recalled: Option<usize>,
}

impl Prompt {
    pub fn text(&self) -> &str {
        self.field.text()
    }

    pub fn clear(&mut self) {
        (self.field, self.recalled) = (Field::default(), None);
    }

    /// Moves the line into the history.
    pub fn accept(&mut self) {
        self.history.extend(Some(self.text().to_owned()).filter(|line| !line.is_empty()));
        self.clear();
    }

    /// Returns false if a text field has no use for the key.
    pub fn press(&mut self, key: Key, sandbox: &Sandbox) -> bool {
        if key == TAB {
            self.complete(sandbox);
            return true;
        }
        match self.field.press(key) {
            Typed::ForResults(key) => self.recall(key == UP),
            Typed::Changed | Typed::Kept => {}
            Typed::Ignored => return false,
        }
        true
    }

    fn recall(&mut self, is_earlier: bool) {
        self.recalled = match (self.recalled, is_earlier) {
            (None, false) => return,
            (None, true) => self.history.len().checked_sub(1),
            (Some(at), true) => Some(at.saturating_sub(1)),
            (Some(at), false) => Some(at + 1).filter(|&next| next < self.history.len()),
        };
        self.field.set(self.recalled.map_or("", |at| &self.history[at]));
    }

    /// Completes the last word as far as all candidates agree, and lists them if there are several.
    fn complete(&mut self, sandbox: &Sandbox) {
        let line = self.text().to_owned();
        let candidates = sandbox.completions(&line);
        let Some(mut shared) = candidates.first().cloned() else { return };
        while !candidates.iter().all(|candidate| candidate.starts_with(&shared)) {
            shared.pop();
        }
        let before = &line[..line.rfind(' ').map_or(0, |space| space + 1)];
        if candidates.len() == 1 {
            return self.field.set(&format!("{before}{shared} "));
        }
        if before.len() + shared.len() >= line.len() {
            self.field.set(&format!("{before}{shared}"));
        }
        self.notice = Some(Line::new().accent(candidates.join("  ")));
    }

    pub fn lines(&self, has_cursor: bool, width: usize) -> [Line; HEIGHT as usize] {
        let typed = Line::new().accent("› ").join(self.field.line(has_cursor, width.saturating_sub(2)));
        [typed, self.notice.clone().unwrap_or_else(|| self.help()).indent(2)]
    }

    /// The form of the command that is being typed, or else the commands that it could become.
    fn help(&self) -> Line {
        let start = self.text().split_whitespace().next().unwrap_or_default();
        if let Some(usage) = usage_of(start) {
            return Line::new().dim(usage.form).dim(" · ").dim(usage.meaning);
        }
        let words = COMMANDS.iter().map(Usage::word).filter(|word| word.starts_with(&start.to_lowercase()));
        Line::new().dim(words.collect::<Vec<_>>().join("  "))
    }
}

/// Every command with its meaning.
pub fn all_commands() -> Vec<Line> {
    let column = COMMANDS.iter().map(|usage| usage.form.chars().count()).max().unwrap_or(0) + 2;
    let line = |usage: &Usage| {
        let arguments = &usage.form[usage.word().len()..];
        Line::new().accent(usage.word()).plain(arguments).pad_to(column).plain(usage.meaning)
    };
    COMMANDS.iter().map(line).collect()
}
