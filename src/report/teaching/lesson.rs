//! The parts of a lesson's step that both the explorer and the handout show.

use crate::lesson::{LessonStep, ListingKind};
use crate::report::picture::{Moment, Subject};
use crate::report::{Line, coverage, findings};
use crate::world::Edit;

/// A what-if in a few words, such as `without old.jar`.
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

/// The JVM that a step runs in: its release, what-ifs and command line.
pub fn setting(step: &LessonStep) -> String {
    let command = step.example.command().map(str::to_owned);
    let parts =
        [format!("Java {}", step.example.java)].into_iter().chain(step.world.edits.iter().map(edit)).chain(command);
    parts.collect::<Vec<_>>().join(" · ")
}

/// The findings of a step with `check = true`, and anything that could not be checked.
pub fn check_result(step: &LessonStep) -> Vec<Line> {
    let Some(check) = &step.check else { return Vec::new() };
    let mut lines: Vec<Line> =
        check.findings.iter().flat_map(|finding| findings::lines(&step.world, finding)).collect();
    if lines.is_empty() {
        lines.push(coverage::all_clear(&check.coverage, "no errors"));
    }
    lines.extend(coverage::skipped_lines(&step.world, &check.coverage, "not checked", true));
    lines
}

/// What the step's picture shows: a panel for each walk, or one of the loaders alone. A figure or a check has none.
pub fn subjects(step: &LessonStep, moment: Moment) -> Vec<Subject<'_>> {
    let thread = step.thread.as_ref().map(|thread| (thread.name.as_str(), thread.context_loader));
    let alone = Subject {
        world: &step.world,
        walk: None,
        moment,
        shown_loaders: Some(&step.shown_loaders),
        thread,
        selected: None,
    };
    let has_figure = step.listing.as_ref().is_some_and(|listing| listing.kind == ListingKind::Figure);
    match &step.answers[..] {
        [] if has_figure || step.check.is_some() => Vec::new(),
        [] => vec![alone],
        answers => {
            let threads = [thread, None];
            let panel = |(answer, thread)| Subject { walk: Some(answer), thread, ..alone };
            answers.iter().map(|answer| &answer.walk).zip(threads).map(panel).collect()
        }
    }
}
