//! What a running JVM adds to a diagnosis from the files: a jar that was swapped, or an initializer that failed.

use super::case::{Case, is_of_a_loader};
use crate::analysis::check::checks::changed_on_disk::{ChangedFile, changed_files};
use crate::analysis::check::checks::failed_initializer::FailedClass;
use crate::analysis::diagnosis::{Cause, INITIALIZER};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::facts::Signature;
use crate::link::CodeLocation;
use crate::logs::LoggedProblem;
use crate::model::{ClassState, LoadedClass, Name};
use crate::world::RootId;

pub fn revise(case: &Case, diagnostic: Diagnostic) -> Diagnostic {
    match &case.trace.problem {
        _ if case.world.observed().is_none() || diagnostic.cause == Some(Cause::LeakedLoader) => diagnostic,
        None | Some(LoggedProblem::Phrase { .. }) => diagnostic,
        Some(LoggedProblem::Uninitialized(class)) => with_failed_class(case, class, diagnostic),
        Some(LoggedProblem::InitializerFailed) => match case.frames.iter().find(|it| it.frame.method == INITIALIZER) {
            Some(initializer) => with_failed_class(case, &initializer.frame.class, diagnostic),
            None => diagnostic,
        },
        Some(_) => with_changed_file(case, diagnostic),
    }
}

fn with_failed_class(case: &Case, name: &str, diagnostic: Diagnostic) -> Diagnostic {
    let world = case.world;
    let mut loaded: Vec<&LoadedClass> = world.observed().into_iter().flat_map(|all| all.named(name)).collect();
    loaded.sort_by_key(|class| !world.sees(case.initiator, class.loader));
    let Some(failed) = loaded.iter().find_map(|class| FailedClass::of(world, class)) else {
        let is_initialized = !loaded.is_empty() && loaded.iter().all(|class| class.state == ClassState::Initialized);
        let now = Row::new("Now", "initialized in this JVM").works("the log is from an earlier start, or another JVM");
        return diagnostic.with(is_initialized.then_some(now));
    };
    if diagnostic.cause != Some(Cause::StaticInitializer) {
        let fix = diagnostic.fix.clone().and(failed.restart());
        return diagnostic.with(failed.rows().into_iter().take(1)).fixed_by(fix);
    }
    let has_first_failure = case.trace.root_cause.is_some();
    let fix = if has_first_failure { diagnostic.fix.clone().and(failed.restart()) } else { failed.fix() };
    Diagnostic { from: failed.class.loader, ..diagnostic }
        .with(failed.rows())
        .decided_by("initializer-failed", "the JVM has marked the class as failed")
        .blaming(world.root_of_loaded(failed.class))
        .fixed_by(fix)
}

/// The class that the error says is missing or lacks a member, and that member.
fn wanted<'a>(case: &'a Case, diagnostic: &Diagnostic) -> Option<(&'a str, Option<Signature>)> {
    let of_link = diagnostic.link.as_ref().map(|link| (link.owner.as_str(), link.member));
    match case.trace.problem.as_ref()? {
        LoggedProblem::Absent(class) => Some((class, None)),
        LoggedProblem::MissingMember(member) => match member.owner.as_ref().zip(member.descriptor.as_ref()) {
            Some((owner, descriptor)) => Some((owner, Some(Signature::of(&member.name, descriptor)))),
            None => of_link,
        },
        _ => None,
    }
}

/// The roots that the JVM loaded the class in the message and its caller from.
fn roots_involved(case: &Case, class: Option<&str>) -> Vec<RootId> {
    let world = case.world;
    let mut own_frames = case.frames.iter().filter(|placed| !is_of_a_loader(&placed.frame) && !placed.is_in_jdk(world));
    let names = class.into_iter().chain(own_frames.next().map(|placed| placed.frame.class.as_str()));
    let loaded = names.flat_map(|name| world.observed().into_iter().flat_map(move |all| all.named(name)));
    let visible = loaded.filter(|class| world.sees(case.initiator, class.loader));
    visible.filter_map(|class| world.root_of_loaded(class)).collect()
}

fn with_changed_file(case: &Case, diagnostic: Diagnostic) -> Diagnostic {
    let files = changed_files(case.world, &[case.initiator, case.from]);
    let wanted = wanted(case, &diagnostic);
    let roots = [roots_involved(case, wanted.map(|(class, _)| class)), diagnostic.roots.clone()].concat();
    let involved: Vec<&ChangedFile> =
        roots.iter().filter_map(|&root| files.iter().find(|it| it.has_root(root))).collect();
    let is_unexplained = matches!(diagnostic.cause, Some(Cause::CannotTell | Cause::NotReproduced));
    let is_absence = matches!(wanted, Some((_, None)));

    if let Some((class, member)) = wanted {
        // A class that is missing was loaded from nowhere, so any jar may have brought it.
        let candidates = if is_absence { files.iter().collect() } else { involved.clone() };
        let is_lacking = |file: &ChangedFile| file.is_gone() || !is_unexplained;
        if let Some(file) = candidates.into_iter().find(|file| file.now_has(class, member) && is_lacking(file)) {
            let reason = "the file was replaced after the JVM opened it, and the new one has what is missing";
            return swapped(case, file, file.rows_with(member), &diagnostic).decided_by("newer-on-disk", reason);
        }
    }
    let Some(first) = involved.first() else { return diagnostic };
    match involved.iter().find(|file| file.is_gone()) {
        Some(file) if is_unexplained => swapped(case, file, file.rows(), &diagnostic),
        _ => {
            let label = &case.world.roots[first.root()].label;
            diagnostic.row("Changed", format!("{label} is no longer on disk as it was loaded; `check` shows how"))
        }
    }
}

fn swapped(case: &Case, file: &ChangedFile, rows: [Row; 2], predicted: &Diagnostic) -> Diagnostic {
    let name = wanted(case, predicted).map(|(class, _)| Name::class(class));
    let link = predicted.link.as_ref().map(|link| link.caller);
    let caller = link.or(case.caller.map(|class| CodeLocation { class, method: None }));
    Diagnostic { name, ..Diagnostic::new(case.from, "") }
        .caused_by(Cause::ChangedOnDisk)
        .with(caller.map(|caller| Row::code("Needed by", case.world, caller)))
        .with(rows)
        .blaming([file.root()])
        .fixed_by(file.fix())
}
