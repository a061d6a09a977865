//! Lessons and the demo: a scenario, a JVM to run on it, and steps that the real resolver answers.

mod built_in;
mod cast;
mod choices;
mod course;
mod error;
mod evaluate;
pub mod exercise;
mod format;
mod in_memory;
mod listing;
pub mod sandbox;

#[cfg(any(test, feature = "internals"))]
pub use built_in::titles;
pub use built_in::{SANDBOX, demo, text_of};
pub use cast::Cast;
pub use choices::Choices;
pub use course::{CourseEntry, course};
pub use error::{LessonError, StepError};
#[cfg(feature = "internals")]
pub use evaluate::LOADED_AT_START;
pub use in_memory::InMemoryTarget;
pub use listing::{Listing, ListingKind};

use crate::analysis::answer::Answer;
use crate::analysis::check::Finding;
use crate::analysis::coverage::Coverage;
use crate::model::LoaderId;
use crate::resolve::Memory;
use crate::scenario::ScenarioError;
use crate::setup::Request;
use crate::source::{line_at, parse_versioned_toml};
use crate::world::{WhatIfs, World};
use format::{FORMAT, LessonFile};
use std::sync::Arc;
use toml::Spanned;

pub struct Lesson {
    pub title: String,
    pub steps: Vec<LessonStep>,
}

pub struct LessonStep {
    /// The step's text. Like `question` and `explanation`, it may contain `` `code` `` and `**new terms**`.
    pub narration: String,
    /// The question that is asked before the walk is shown.
    pub question: Option<String>,
    /// The answers to choose from. Without them, the learner selects a loader or a jar.
    pub choices: Option<Choices>,
    /// The text that is shown after the walk.
    pub explanation: Option<String>,
    pub example: InMemoryTarget,
    pub request: Request,
    pub world: Arc<World>,
    pub from: LoaderId,
    /// No walk, one, or two to compare.
    pub answers: Vec<Answer>,
    /// The result of casting an object of the first walk's class to the second's.
    pub cast: Option<Cast>,
    pub check: Option<CheckResult>,
    /// The loaded classes before this step, and after it.
    pub memory: [Memory; 2],
    pub is_new_jvm: bool,
    /// The loaders to draw.
    pub shown_loaders: Vec<LoaderId>,
    pub thread: Option<Thread>,
    pub listing: Option<Listing>,
    /// False if a step without a walk leaves out the loaders.
    pub has_picture: bool,
    pub opens_sandbox: bool,
}

/// The result of a step with `check = true`.
pub struct CheckResult {
    /// The errors, and any other finding that the step expects.
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
}

pub struct Thread {
    pub name: String,
    pub context_loader: LoaderId,
}

impl Lesson {
    /// Parses a lesson and evaluates every step, so that a wrong `expect` is reported before the lesson starts.
    pub fn parse(text: &str) -> Result<Self, LessonError> {
        let file: LessonFile = parse_versioned_toml(text, FORMAT).map_err(LessonError::Toml)?;
        let locate = |files: &Spanned<String>, error: ScenarioError| {
            let start = files.span().start;
            // TOML drops a line break that directly follows the opening quotes.
            let is_on_next_line = text[start..].trim_start_matches(['\'', '"']).starts_with(['\r', '\n']);
            let line = line_at(text, start) + error.line - usize::from(!is_on_next_line);
            LessonError::Files(ScenarioError { line, ..error })
        };
        let mut example = InMemoryTarget::new(file.files.get_ref(), file.java, &file.target)
            .map_err(|error| locate(&file.files, error))?;
        let mut steps: Vec<LessonStep> = Vec::new();
        for written in &file.steps {
            let step = written.get_ref();
            if let Some(files) = &step.files {
                example = example.with_scenario(files.get_ref()).map_err(|error| locate(files, error))?;
            }
            example.java = step.java.unwrap_or(example.java);
            example.target = step.target.clone().unwrap_or(example.target);
            example.what_ifs = WhatIfs {
                without: step.without.clone(),
                first: step.first.clone(),
                flip: step.flip.clone(),
                ..Default::default()
            };
            let evaluated = evaluate::evaluate(step, &example, &steps)
                .map_err(|error| LessonError::Step { line: line_at(text, written.span().start), error })?;
            steps.push(evaluated);
        }
        if steps.is_empty() {
            return Err(LessonError::NoSteps);
        }
        Ok(Self { title: file.title, steps })
    }
}
