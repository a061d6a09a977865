//! Takes the selection out of the explorer: to the clipboard, or to a file.

use super::App;
use crate::model::Problem;
use crate::report::Line;
use crate::tui::command::Command;
use crate::tui::event::Effect;
use crate::tui::widgets::Prompt;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Leaves room for the offer of a file on a screen of 80 columns.
const MAX_QUOTE_WIDTH: usize = 20;

impl App {
    /// It may be pasted into a shell, so it is as harmless as what is on the screen.
    fn selected_text(&self) -> Option<String> {
        let lines: Vec<String> = self.selection().text?.lines().map(|line| Line::new().plain(line).text()).collect();
        Some(lines.join("\n"))
    }

    /// A terminal never says whether it took the text, and tmux by default does not.
    pub(super) fn copy(&mut self) {
        let Some(text) = self.selected_text() else { return self.warn("nothing to copy here") };
        let quote = Line::new().strong(text.lines().next().unwrap_or_default()).clipped_left(MAX_QUOTE_WIDTH);
        let sent = match std::env::var_os("TMUX") {
            Some(_) => " to tmux, which needs set-clipboard on",
            None => " to the terminal's clipboard",
        };
        self.message =
            Some(Line::new().plain("sent ").join(quote).plain(sent).dim(" · ").accent("Y").plain(" saves it"));
        self.effects.push(Effect::Copy(text));
    }

    pub(super) fn ask_where_to_save(&mut self) {
        let Some(text) = self.selected_text() else { return self.warn("nothing to save here") };
        let save = move |typed: &str| {
            let file = match typed.strip_prefix("~/").zip(std::env::home_dir()) {
                Some((rest, home)) => home.join(rest),
                None => PathBuf::from(typed),
            };
            Command::Save { file, text }
        };
        self.commands.push(Prompt::new("Save the selection to which new file?", save).into());
    }

    pub(super) fn save(&mut self, file: &Path, text: &str) {
        let name = file.display();
        match File::create_new(file).and_then(|mut file| writeln!(file, "{text}")) {
            Ok(()) => self.message = Some(Line::new().good("saved to ").plain(name.to_string())),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => self.warn(format!("not saved: {name} exists")),
            Err(error) => self.warn(format!("cannot write {name}: {}", Problem::from(error).cause)),
        }
    }
}
