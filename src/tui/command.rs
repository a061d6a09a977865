//! What a view, a picker or a prompt can ask of the explorer as a whole.

use super::keys::Key;
use super::session::WhatIf;
use super::subject::Destination;
use super::widgets::{Picker, Prompt};
use crate::model::LoaderId;
use crate::report::Line;
use crate::setup::Request;
use crate::world::World;
use std::path::PathBuf;
use std::sync::Arc;

/// Makes a file's bytes. It runs in the background.
pub type MakeFile = Box<dyn FnOnce() -> std::io::Result<Vec<u8>> + Send>;

pub enum Command {
    /// Does what this key does.
    Press(Key),
    Go(Destination),
    FocusDetails,
    /// Shows the details of the selection over the whole window, at this tab.
    Zoom(&'static str),
    /// Shown in place of the key bar, until the next key.
    Say(Line),
    Pick(Box<Picker<Command>>),
    Ask(Box<Prompt<Command>>),
    AskFrom(LoaderId),
    Try(WhatIf),
    Open(Box<Request>),
    /// Shows a world that is built already, such as a lesson's. What-ifs and history start afresh.
    Stage {
        request: Box<Request>,
        world: Arc<World>,
        from: LoaderId,
    },
    BeginLesson(&'static str),
    /// Writes a new file.
    Save {
        file: PathBuf,
        make: MakeFile,
    },
}

impl Command {
    pub fn warn(text: impl AsRef<str>) -> Self {
        Self::Say(Line::new().warn(text))
    }
}

impl From<Picker<Command>> for Command {
    fn from(picker: Picker<Command>) -> Self {
        Self::Pick(Box::new(picker))
    }
}

impl From<Prompt<Command>> for Command {
    fn from(prompt: Prompt<Command>) -> Self {
        Self::Ask(Box::new(prompt))
    }
}

impl From<Destination> for Command {
    fn from(destination: Destination) -> Self {
        Self::Go(destination)
    }
}
