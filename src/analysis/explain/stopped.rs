//! Errors that come from a stopped webapp whose class loader is still in use.

use super::case::Case;
use crate::analysis::check::checks::leaked_loader::{Leak, leaks};
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::logs::loaders_in;
use crate::model::name::dotted;
use crate::model::{LoaderId, LoaderState, Name, ObservedIn};

/// What Tomcat says when a stopped webapp's loader is asked for a class or a resource.
pub const ILLEGAL_ACCESS: &str = "Illegal access: this web application instance has been stopped already";

const STOP_THREADS: &str = "Stop the webapp's threads, timers and pools in ServletContextListener.contextDestroyed.";

/// The message itself proves the cause. A running JVM adds which loader it is, and what holds it.
pub fn illegal_access(case: &Case) -> Diagnostic {
    let leaks = leaks(case.world);
    let has_a_frame = |leak: &&Leak| case.frames.iter().any(|placed| leak.defines(&placed.frame.class));
    let diagnostic = Diagnostic::new(case.from, "Code of a stopped webapp is still running")
        .caused_by(Cause::LeakedLoader)
        .fixed_by(STOP_THREADS);
    // With no frames to go by, it is only known if one webapp has leaked.
    let only_one = leaks.first().filter(|first| case.frames.is_empty() && leaks.iter().all(|it| it.name == first.name));
    let was_memory_read = case.world.observed().is_some_and(|observed| observed.observed_in == ObservedIn::Memory);
    match leaks.iter().find(has_a_frame).or(only_one) {
        Some(leak) => {
            let diagnostic = Diagnostic { from: leak.loaders[0], ..diagnostic }.with(leak.rows());
            if leak.is_held { diagnostic.fixed_by(leak.fix()) } else { diagnostic }
        }
        None if was_memory_read && leaks.is_empty() => diagnostic.row("Now", "this JVM has no stopped class loader"),
        None if case.world.spec.pid.is_some() => diagnostic,
        None => diagnostic.fixed_by(format!("{STOP_THREADS} `classwalk check --pid PID` names the threads.")),
    }
}

/// For an error that shows two definitions of a class, if one of them is a stopped loader's.
pub fn defined_twice(case: &Case, class: &str) -> Option<Diagnostic> {
    let (world, observed) = (case.world, case.world.observed()?);
    let leak = leaks(world).into_iter().find(|leak| leak.defines(class))?;
    let is_active = |&loader: &LoaderId| observed.loaders[loader].state == LoaderState::Active;
    let active: Vec<LoaderId> = observed.named(class).map(|class| class.loader).filter(is_active).collect();
    // Every redeploy leaves a stopped loader for a while, so it is blamed only where the running ones explain nothing.
    let are_related = |&one: &LoaderId| active.iter().any(|&other| one != other && world.descends_from(one, other));
    let named = loaders_in(case.message());
    let are_of_two_types = named.iter().any(|loader| *loader != named[0]);
    if are_of_two_types || active.iter().any(are_related) || (active.len() > 1 && !leak.is_held) {
        return None;
    }
    let successor = active.iter().find(|&&loader| world.loaders[loader].name == leak.name).or(active.first());
    let fix = "Restart the JVM. To prevent it, remove the webapp's objects from whatever outlives it, such as a static \
               field or a cache in a shared jar, in ServletContextListener.contextDestroyed.";
    let title = format!("{} is defined by the webapp and by its stopped predecessor", dotted(class));
    let diagnostic = Diagnostic::new(successor.copied().unwrap_or(leak.loaders[0]), title)
        .caused_by(Cause::LeakedLoader)
        .with(successor.map(|&loader| Row::new("Running", &world.loaders[loader].name)))
        .with(leak.rows())
        .row("Why", "an object from before the redeploy is still in use, and its class is a different type")
        .shown_by(Name::class(class))
        .fixed_by(fix);
    Some(Diagnostic { versus: successor.map(|_| leak.loaders[0]), ..diagnostic })
}
