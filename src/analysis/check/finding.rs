//! One thing that `check` reports.

use super::FindingKind;
use super::checks::linkage::BrokenLinks;
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::wording::some_of;
use crate::model::NoticeKind;
use std::ops::{Deref, DerefMut};

/// A diagnostic with an identity, by which baselines and comparisons recognize it.
#[derive(Debug, Clone)]
pub struct Finding {
    pub kind: &'static FindingKind,
    /// Every class, member or library that it covers; at least one. They contain no paths.
    pub subjects: Vec<String>,
    pub diagnostic: Diagnostic,
    /// For a refused launch, whose subject is only the loader: what was refused.
    pub refused: Option<NoticeKind>,
    /// For a finding that stands for references that fail to link.
    pub(super) links: Option<BrokenLinks>,
}

impl Finding {
    pub fn new(kind: &'static FindingKind, subject: impl Into<String>, diagnostic: Diagnostic) -> Self {
        Self::of_all(kind, vec![subject.into()], diagnostic)
    }

    pub fn of_all(kind: &'static FindingKind, subjects: Vec<String>, diagnostic: Diagnostic) -> Self {
        debug_assert!(!diagnostic.rule.is_empty() && !subjects.is_empty(), "{} is incomplete", kind.name);
        Self { kind, subjects, diagnostic, refused: None, links: None }
    }

    /// False for one that needs another directory order.
    pub fn fails_on_this_host(&self) -> bool {
        self.cause != Some(Cause::OtherOrder)
    }

    /// The finding with only those subjects that a baseline or another target lacks. `None` if there are none.
    pub fn with_only(mut self, new_subjects: Vec<String>) -> Option<Self> {
        if new_subjects.len() < self.subjects.len() {
            self.rows.insert(0, Row::new("New", some_of(&new_subjects, 3)));
        }
        (!new_subjects.is_empty()).then_some(Self { subjects: new_subjects, ..self })
    }
}

impl Deref for Finding {
    type Target = Diagnostic;

    fn deref(&self) -> &Diagnostic {
        &self.diagnostic
    }
}

impl DerefMut for Finding {
    fn deref_mut(&mut self) -> &mut Diagnostic {
        &mut self.diagnostic
    }
}
