//! What can lie on top of a view and take its keys.

use crate::model::LoaderId;
use crate::report::Line;
use crate::world::RootId;

pub enum Overlay {
    Pager { title: &'static str, lines: Vec<Line>, top: usize },
    Picker { title: &'static str, choices: Vec<(Line, Choice)>, selected: usize },
    Prompt { question: Question, text: String },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    From(LoaderId),
    Versus(LoaderId),
    MoveTo(RootId, LoaderId),
    Process(u32),
    Demo,
    Lessons,
    Lesson(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Name,
    Error,
    Jar(LoaderId),
    Jdk,
}
