//! The parts of a lesson's step, for the explorer and the handout alike.

use super::picture::{Moment, Subject};
use super::{Line, findings};
use crate::lesson::{ListingKind, Step};
use crate::world::Edit;

pub fn edit(edit: &Edit) -> String {
    match edit {
        Edit::Drop { source, .. } => format!("without {}", source.file_name()),
        Edit::Move { loader, source, to, .. } if loader != to => format!("{} in {to}", source.file_name()),
        Edit::Move { source, position: 0, .. } => format!("{} first", source.file_name()),
        Edit::Move { source, .. } => format!("{} moved", source.file_name()),
        Edit::Add { source, .. } => format!("with {}", source.file_name()),
        Edit::Replace { old, new, .. } => format!("{} in place of {}", new.file_name(), old.file_name()),
        Edit::Flip { loader } => format!("{loader} flipped"),
    }
}

/// Which JVM a step runs in.
pub fn setting(step: &Step) -> String {
    let command = step.stage.command().map(str::to_owned);
    let parts =
        [format!("Java {}", step.stage.java)].into_iter().chain(step.world.edits.iter().map(edit)).chain(command);
    parts.collect::<Vec<_>>().join(" · ")
}

/// What a step that asked for a check found.
pub fn check_result(step: &Step) -> Vec<Line> {
    match &step.findings {
        Some(found) if found.is_empty() => vec![Line::new().good("✓ no errors: every reference links")],
        found => found.iter().flatten().flat_map(|finding| findings::lines(&step.world, finding)).collect(),
    }
}

/// What the step's picture shows: a panel for each walk, or one of the loaders alone. A figure or a check has none.
pub fn subjects(step: &Step, moment: Moment) -> Vec<Subject<'_>> {
    let thread = step.thread.as_ref().map(|thread| (thread.name.as_str(), thread.context_loader));
    let alone =
        Subject { world: &step.world, walk: None, moment, shown_loaders: Some(&step.cast), thread, selected: None };
    let has_figure = step.listing.as_ref().is_some_and(|listing| listing.kind == ListingKind::Figure);
    match &step.answers[..] {
        [] if has_figure || step.findings.is_some() => Vec::new(),
        [] => vec![alone],
        answers => {
            let threads = [thread, None];
            let panel = |(answer, thread)| Subject { walk: Some(answer), thread, ..alone };
            answers.iter().map(|answer| &answer.walk).zip(threads).map(panel).collect()
        }
    }
}
