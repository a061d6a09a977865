//! A class that the application has, looked up through the system class loader, which is above the application's.

use super::case::Case;
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::services::{FOLDER, providers};
use crate::analysis::wording::{class, place};
use crate::logs::LoggedProblem;
use crate::model::name::{may_be_in_a_jdk, package_of};
use crate::model::{APP, Kind, Name};
use crate::resolve::find;
use crate::world::Item;

pub fn diagnose(case: &Case) -> Option<Diagnostic> {
    let (world, problem) = (case.world, case.trace.problem.as_ref()?);
    let frames = || case.trace.thrown.frames.iter().chain(&case.trace.innermost().frames);
    let is_on_a_pool = frames().any(|frame| frame.class.starts_with("java/util/concurrent/ForkJoin"));
    // The innermost loader frames are those of the last loader that was asked.
    let asked_only_the_system = case.loader_frames().any(|frame| frame.class.ends_with("$AppClassLoader"))
        && case.loader_frames().all(|frame| may_be_in_a_jdk(&frame.class));
    let sought = match problem {
        _ if case.from == APP => None,
        LoggedProblem::Absent(name) if asked_only_the_system => {
            case.class(name).or_else(|| provider(case).filter(|_| is_on_a_pool))
        }
        LoggedProblem::Phrase { .. } if is_on_a_pool => provider(case),
        _ => None,
    };
    let sought = sought.filter(|&class| find(world, APP, Kind::Class, world.class_name(class)).is_none())?;
    let (why, fix) = match is_on_a_pool {
        true => (
            "the threads of the common ForkJoinPool have the system class loader as their context class loader",
            "Run the task on an executor of your own, in place of a parallel stream or CompletableFuture's default. Or \
             set the thread's context class loader inside the task.",
        ),
        false => (
            "the code asked the system class loader, directly or as its thread's context class loader",
            "Look the class up through the loader of one of your own classes, or make that the context class loader.",
        ),
    };
    let row = Row::root("Found in", world, sought.root).note(format!("in {}", place(world, world.loader_of(sought))));
    let diagnostic = Diagnostic::new(APP, class(world, sought))
        .caused_by(Cause::NotVisible)
        .decided_by(
            "system-loader",
            "the trace shows that only the system class loader was asked, which cannot see the jar",
        )
        .with([row])
        .row("Why", why)
        .shown_by(Name::class(world.class_name(sought)))
        .blaming([sought.root])
        .fixed_by(fix);
    Some(Diagnostic { versus: Some(case.from), ..diagnostic })
}

/// A provider of a service in the package of the code that threw, which is how an API finds its implementation.
fn provider(case: &Case) -> Option<Item> {
    let world = case.world;
    let package = package_of(world.class_name(case.caller?));
    let listings =
        world.application_roots(&[case.from]).into_iter().filter_map(|root| world.roots[root].listing.as_deref());
    let files = listings.flat_map(|listing| listing.ids().filter_map(|id| listing.name(id).strip_prefix(FOLDER)));
    let mut services = files.map(|service| service.replace('.', "/")).filter(|service| package_of(service) == package);
    services.find_map(|service| providers(world, case.from, &service).into_iter().find_map(|provider| provider.item))
}
