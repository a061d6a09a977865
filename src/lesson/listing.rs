//! Text that a step shows verbatim: a figure, or Java code with its output.

use super::format::StepFile;
use super::{LessonStep, StepError};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ListingKind {
    Figure,
    Code,
}

#[derive(Debug, Clone)]
pub struct Listing {
    pub kind: ListingKind,
    pub text: String,
    /// The text whose lines are highlighted.
    pub highlight: Option<String>,
    /// The code's output, as the author states it. The code is not run.
    pub prints: Option<String>,
    pub throws: Option<String>,
}

impl Listing {
    /// The listing of a step. A step with only `lit` repeats the previous listing, with other lines highlighted.
    pub(super) fn of(step: &StepFile, earlier: &[LessonStep]) -> Result<Option<Self>, StepError> {
        if step.code.is_none() && (step.prints.is_some() || step.throws.is_some()) {
            return Err(StepError::ResultWithoutCode);
        }
        let (kind, text) = match (&step.figure, &step.code, &step.lit) {
            (Some(_), Some(_), _) => return Err(StepError::FigureAndCode),
            (Some(figure), None, _) => (ListingKind::Figure, figure),
            (None, Some(code), _) => (ListingKind::Code, code),
            (None, None, None) => return Ok(None),
            (None, None, Some(_)) => {
                let latest = earlier.iter().rev().find_map(|step| step.listing.as_ref());
                let latest = latest.ok_or(StepError::NothingToHighlight)?;
                (latest.kind, &latest.text)
            }
        };
        if let Some(lit) = step.lit.as_ref().filter(|lit| !text.lines().any(|line| line.contains(*lit))) {
            return Err(StepError::HighlightNotFound(lit.clone()));
        }
        let (highlight, prints, throws) = (step.lit.clone(), step.prints.clone(), step.throws.clone());
        Ok(Some(Self { kind, text: text.clone(), highlight, prints, throws }))
    }
}
