//! A throwable and its causes as they are read, and which of them is the error.

use super::problem::after;
use super::thrown::without_thread;
use super::{Frame, Gravity, JavaError, LoggedProblem, Thrown};
use crate::model::Sensitive;

/// Each level of a class's supertypes takes a dozen frames to load.
const MAX_FRAMES: usize = 100;
const MAX_LINKS: usize = 32;
const LONGEST_MESSAGE: usize = 2000;

/// One throwable. Its frames stay text, as most traces are repeats and are only counted.
#[derive(Debug, Default, PartialEq)]
pub struct Link {
    pub name: String,
    pub error: Option<JavaError>,
    pub phrase: Option<&'static str>,
    pub message: String,
    /// The error was quoted in another's message, so the frames may be that one's.
    pub is_quoted: bool,
    frames: String,
    frame_count: usize,
}

impl Link {
    pub fn new(name: &str, message: &str) -> Self {
        let mut link = Self { name: name.to_owned(), ..Self::default() };
        link.continue_message(message);
        link
    }

    pub fn continue_message(&mut self, text: &str) {
        let text = text.trim();
        if self.message.len() < LONGEST_MESSAGE {
            self.message += if self.message.is_empty() { "" } else { " " };
            self.message += &Sensitive::from(&text[..text.floor_char_boundary(LONGEST_MESSAGE)]).message();
        }
    }

    pub fn add_frame(&mut self, text: &str) {
        if self.frame_count < MAX_FRAMES {
            self.frames += text;
            self.frames.push('\n');
            self.frame_count += 1;
        }
    }

    pub fn first_frame(&self) -> Option<&str> {
        self.frames.lines().next()
    }

    pub fn thrown(&self) -> Thrown {
        let frames = self.frames.lines().filter_map(Frame::parse).collect();
        Thrown { name: self.name.clone(), message: self.message.clone(), frames }
    }

    fn problem(&self) -> Option<LoggedProblem> {
        match self.phrase {
            Some(phrase) => {
                let next_word = after(&self.message, phrase).unwrap_or_default().to_owned();
                Some(LoggedProblem::Phrase { phrase, next_word })
            }
            None => LoggedProblem::of(self.error?, without_thread(&self.message)),
        }
    }
}

/// The outermost throwable first.
#[derive(Debug, Default, PartialEq)]
pub struct Chain {
    pub links: Vec<Link>,
    pub gravity: Gravity,
}

impl Chain {
    pub fn add(&mut self, link: Link) {
        if self.links.len() == MAX_LINKS {
            self.links.remove(0);
        }
        self.links.push(link);
    }

    /// The link that says best what went wrong with loading, and what it says.
    pub fn error(&self) -> Option<(usize, LoggedProblem)> {
        let mut best: Option<(usize, LoggedProblem)> = None;
        for (at, link) in self.links.iter().enumerate() {
            let Some(problem) = link.problem() else { continue };
            let is_better = best.as_ref().is_none_or(|(known_at, known)| {
                let outer = &self.links[*known_at];
                // The frames of a NoClassDefFoundError start at the code that needs the class, and its cause's do not.
                let only_repeats = *known == problem
                    && outer.error == Some(JavaError::NoClassDefFound)
                    && link.error == Some(JavaError::ClassNotFound)
                    && !outer.is_quoted;
                !only_repeats && insight(&problem) >= insight(known)
            });
            if is_better {
                best = Some((at, problem));
            }
        }
        best
    }
}

/// A cause tells more than its wrapper, unless it ranks lower here.
fn insight(problem: &LoggedProblem) -> u8 {
    match problem {
        LoggedProblem::InitializerFailed => 0,
        LoggedProblem::Uninitialized(_) => 1,
        LoggedProblem::Phrase { .. } => 3,
        _ => 2,
    }
}
