//! Text to paste into a build file, and where it goes.

use super::Pin;
use crate::model::{Build, BuildFile, Span, VersionSource};
use std::sync::Arc;

/// Both count from 1, the column in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub(super) fn of(text: &str, offset: usize) -> Self {
        let before = &text[..offset];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        Self { line: before.matches('\n').count() + 1, column: before[line_start..].chars().count() + 1 }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Placement {
    /// Directly inside the XML element with this name.
    Inside(&'static str),
    /// In place of what these words name, such as a library's declaration. Empty text deletes it.
    InPlaceOf(String),
    FirstDependency,
    AtTheEnd,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Patch {
    pub file: Arc<BuildFile>,
    /// It replaces what lies between the two, which may be nothing.
    pub start: Position,
    pub end: Position,
    pub text: String,
    pub placement: Placement,
}

impl Patch {
    pub(super) fn new(Span { file, bytes }: Span, text: String, placement: Placement) -> Self {
        let (start, end) = (Position::of(&file.text, bytes.start), Position::of(&file.text, bytes.end));
        Self { file, start, end, text, placement }
    }

    /// Changes the version where the project sets it. `None` if it does not.
    pub(super) fn at_the_source(build: &Build, pin: &Pin) -> Option<Self> {
        let request = &build.dependencies[pin.request];
        let Some(VersionSource::Project { setting, value }) = &request.version_source else { return None };
        let (text, whole) = (&setting.file.text, &setting.bytes);
        let changed = [&text[whole.start..value.start], &pin.library.version, &text[value.end..whole.end]].concat();
        let old = format!("version {}", text[value.clone()].trim());
        Some(Self::new(setting.clone(), changed, Placement::InPlaceOf(old)))
    }

    /// One for each pin, if one file sets all their versions.
    pub(super) fn all_at_the_source(build: &Build, pins: &[Pin]) -> Option<Vec<Self>> {
        let patches: Vec<Self> = pins.iter().map(|pin| Self::at_the_source(build, pin)).collect::<Option<_>>()?;
        patches.iter().all(|patch| patch.file == patches[0].file).then_some(patches)
    }
}
