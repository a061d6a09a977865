//! One problem as every front end shows it: a title, labelled rows and a fix.
//!
//! `check`, `explain`, `dups` and `compare` all produce this type, and `report::diagnostic` lays it out. The words
//! are written where the problem is detected.

use super::check::Severity;
use super::diagnosis::Cause;
use super::fix::{Choice, Fix};
use crate::facts::Artifact;
use crate::link::{BrokenLink, CodeLocation};
use crate::model::{LoaderId, Name};
use crate::resolve::Doubt;
use crate::world::{RootId, World};

#[derive(Debug, Clone)]
pub struct Diagnostic {
    /// The simple name of what is thrown, if something is.
    pub error: Option<String>,
    /// What is wrong, in one line. After an `error` it is only the class or member, as in the JVM's message.
    pub title: String,
    pub rows: Vec<Row>,
    pub fix: Fix,
    pub severity: Severity,
    /// The rule that decided the severity of a finding, or the cause of an error in a log.
    pub rule: &'static str,
    /// Why that rule applies: one clause, in lower case.
    pub reason: String,
    pub cause: Option<Cause>,
    /// The loader from which the problem is seen.
    pub from: LoaderId,
    /// The name whose lookup shows the problem, and a second loader if it takes two lookups.
    pub name: Option<Name>,
    pub versus: Option<LoaderId>,
    /// The roots involved, the one most at fault first.
    pub roots: Vec<RootId>,
    /// Set if the fix is to load another copy of the same classes.
    pub choice: Option<Choice>,
    /// The library to add, or the version to move to.
    pub wanted: Option<Artifact>,
    /// The reference that fails, if it is one.
    pub link: Option<Box<BrokenLink>>,
    /// The calls from an entry point to the failure. Empty if none are known.
    pub path: Vec<CodeLocation>,
    /// Every reference that it covers, one a line, where the rows show only the first.
    pub evidence: Vec<String>,
    /// What could not be read and might make it wrong.
    pub doubts: Vec<Doubt>,
}

/// One labelled fact, such as `Loaded  guava-18.0.jar  ✗ method missing`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// Capitalized, and at most ten characters long.
    pub label: &'static str,
    pub text: String,
    pub note: Option<(Mark, String)>,
    /// The root that the explorer opens from this row.
    pub root: Option<RootId>,
}

/// What a row's note says about the row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Neutral,
    Works,
    Fails,
}

impl Row {
    pub fn new(label: &'static str, text: impl Into<String>) -> Self {
        Self { label, text: text.into(), note: None, root: None }
    }

    /// A row that names a jar or folder.
    pub fn root(label: &'static str, world: &World, root: RootId) -> Self {
        Self { root: Some(root), ..Self::new(label, &world.roots[root].label) }
    }

    /// A row that names a class or method, with its jar or folder as the note.
    pub fn code(label: &'static str, world: &World, place: CodeLocation) -> Self {
        Self { root: Some(place.class.root), ..Self::new(label, place.name(world)) }.note(world.label(place.class))
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: Some((Mark::Neutral, note.into())), ..self }
    }

    pub fn works(self, note: impl Into<String>) -> Self {
        Self { note: Some((Mark::Works, note.into())), ..self }
    }

    pub fn fails(self, note: impl Into<String>) -> Self {
        Self { note: Some((Mark::Fails, note.into())), ..self }
    }

    pub fn is_failing(&self) -> bool {
        matches!(self.note, Some((Mark::Fails, _)))
    }
}

impl Diagnostic {
    /// It has no rule until `graded` or `caused_by` gives it one.
    pub fn new(from: LoaderId, title: impl Into<String>) -> Self {
        Self {
            error: None,
            title: title.into(),
            rows: Vec::new(),
            fix: Fix::default(),
            severity: Severity::Error,
            rule: "",
            reason: String::new(),
            cause: None,
            from,
            name: None,
            versus: None,
            roots: Vec::new(),
            choice: None,
            wanted: None,
            link: None,
            path: Vec::new(),
            evidence: Vec::new(),
            doubts: Vec::new(),
        }
    }

    /// The title, after the error if there is one.
    pub fn headline(&self) -> String {
        match &self.error {
            Some(error) if self.title.is_empty() => error.clone(),
            Some(error) => format!("{error}: {}", self.title),
            None => self.title.clone(),
        }
    }

    pub fn throwing(self, error: &str) -> Self {
        Self { error: Some(error.to_owned()), ..self }
    }

    pub fn row(self, label: &'static str, text: impl Into<String>) -> Self {
        self.with([Row::new(label, text)])
    }

    pub fn with(mut self, rows: impl IntoIterator<Item = Row>) -> Self {
        self.rows.extend(rows);
        self
    }

    /// Also sets the cause's usual rule, which a finding replaces with that of its severity.
    pub fn caused_by(self, cause: Cause) -> Self {
        let (rule, reason) = cause.rule();
        Self { cause: Some(cause), ..self }.decided_by(rule, reason)
    }

    pub fn decided_by(self, rule: &'static str, reason: impl Into<String>) -> Self {
        Self { rule, reason: reason.into(), ..self }
    }

    pub fn graded(self, severity: Severity, rule: &'static str, reason: impl Into<String>) -> Self {
        Self { severity, ..self }.decided_by(rule, reason)
    }

    pub fn shown_by(self, name: Name) -> Self {
        Self { name: Some(name), ..self }
    }

    pub fn blaming(mut self, roots: impl IntoIterator<Item = RootId>) -> Self {
        for root in roots {
            if !self.roots.contains(&root) {
                self.roots.push(root);
            }
        }
        self
    }

    pub fn fixed_by(self, fix: impl Into<Fix>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    /// The fix is to load the wanted copies instead of the unwanted ones.
    pub fn choosing(self, world: &World, choice: Choice) -> Self {
        Self { choice: Some(choice), ..self }.fixed_by(choice.best_fix(world))
    }

    pub fn wanting(self, wanted: Option<Artifact>) -> Self {
        Self { wanted, ..self }
    }

    /// The root whose code makes the failing reference.
    pub fn calling_root(&self) -> Option<RootId> {
        self.link.as_ref().map(|link| link.caller.class.root)
    }
}
