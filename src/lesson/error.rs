//! Errors in a lesson file.

use super::choices::MAX_CHOICES;
use crate::scenario::{MODEL_RELEASES, ScenarioError};
use crate::setup::SetupError;
use crate::source::TomlError;
use crate::world::SelectError;

/// Why a lesson cannot be opened. Line numbers are those of the lesson's file.
#[derive(Debug, thiserror::Error)]
pub enum LessonError {
    #[error("{0}")]
    Toml(TomlError),
    #[error("{0}")]
    Files(ScenarioError),
    #[error("line 1: a lesson needs at least one [[step]]")]
    NoSteps,
    #[error("line {line}: {error}")]
    Step { line: usize, error: StepError },
}

/// What is wrong with one `[[step]]`.
#[derive(Debug, thiserror::Error)]
pub enum StepError {
    #[error("`java` must be one of {MODEL_RELEASES:?}")]
    UnknownJava,
    #[error("{0}")]
    Setup(Box<SetupError>),
    #[error("{0}")]
    Select(Box<SelectError>),
    #[error("`versus`, and a `question` without an `answer`, need a name in `ask`")]
    NothingAsked,
    #[error("`cast` needs `ask` and `versus`")]
    CastWithoutLoaders,
    #[error("`answer` needs a `question`, and `choices` need an `answer`")]
    IncompleteQuestion,
    #[error("`answer` must be one of the `choices`, or yes or no if there are none")]
    AnswerIsNoChoice,
    #[error("`choices` must list 2 to {MAX_CHOICES} answers")]
    ChoiceCount,
    #[error("the step expects `{expected}`, but the outcome is `{outcome}`")]
    UnexpectedOutcome { expected: String, outcome: String },
    #[error("`context` needs a name in `thread`")]
    ContextWithoutThread,
    #[error("`prints` and `throws` need `code`")]
    ResultWithoutCode,
    #[error("a step can have a `figure` or `code`, but not both")]
    FigureAndCode,
    #[error("`lit` needs a `figure` or `code`, in this step or an earlier one")]
    NothingToHighlight,
    #[error("no line contains `{0}`, the text in `lit`")]
    HighlightNotFound(String),
}

impl From<SetupError> for StepError {
    fn from(error: SetupError) -> Self {
        Self::Setup(Box::new(error))
    }
}

impl From<SelectError> for StepError {
    fn from(error: SelectError) -> Self {
        Self::Select(Box::new(error))
    }
}
