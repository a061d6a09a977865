//! The answers to a yes/no or multiple-choice question.

use super::StepError;
use super::evaluate::single_line;
use super::format::StepFile;

/// Each choice is selected with one digit.
pub const MAX_CHOICES: usize = 9;

#[derive(Debug, Clone)]
pub struct Choices {
    pub options: Vec<String>,
    /// An index into `options`.
    pub correct: usize,
}

impl Choices {
    pub(super) fn of(step: &StepFile) -> Result<Option<Self>, StepError> {
        let answer = match (&step.question, &step.answer) {
            (Some(_), Some(answer)) => single_line(answer),
            (_, None) if step.choices.is_empty() => return Ok(None),
            _ => return Err(StepError::IncompleteQuestion),
        };
        let options: Vec<String> = match step.choices.len() {
            0 => vec!["yes".into(), "no".into()],
            2..=MAX_CHOICES => step.choices.iter().map(|choice| single_line(choice)).collect(),
            _ => return Err(StepError::ChoiceCount),
        };
        // Choices may differ only in letter case, as class names can.
        let exact = options.iter().position(|option| *option == answer);
        let correct = exact.or_else(|| options.iter().position(|option| option.eq_ignore_ascii_case(&answer)));
        Ok(Some(Self { correct: correct.ok_or(StepError::AnswerIsNoChoice)?, options }))
    }
}
