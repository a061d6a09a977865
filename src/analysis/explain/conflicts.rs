//! Errors that come from a library's own tests.

use super::case::Case;
use crate::analysis::conflicts::{Conflict, Effect, rule_with};
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::Diagnostic;
use crate::world::{Item, RootId};

pub fn behind_phrase(case: &Case, phrase: &str, next_word: &str) -> Option<Diagnostic> {
    Some(rule_with(phrase)?.behind(case.world, case.initiator, next_word)?.diagnostic)
}

fn first(case: &Case, fits: impl Fn(&Conflict) -> bool) -> Option<Diagnostic> {
    case.context
        .conflicts(case.initiator)
        .iter()
        .find(|conflict| fits(conflict))
        .map(|conflict| conflict.diagnostic.clone())
}

/// A conflict that stops a class for which `is_used` is true.
pub fn triggered_by(case: &Case, is_used: impl Fn(Item) -> bool) -> Option<Diagnostic> {
    first(case, |conflict| match &conflict.effect {
        Effect::FailsOnUse(class) => is_used(*class),
        Effect::Rejects(classes) => classes.iter().copied().any(&is_used),
        _ => false,
    })
}

pub fn between(case: &Case, one: RootId, other: RootId) -> Option<Diagnostic> {
    first(case, |conflict| one != other && [one, other].iter().all(|root| conflict.diagnostic.roots.contains(root)))
}

/// Bridges that do not test for each other overflow the stack.
pub fn among_frames(case: &Case) -> Option<Diagnostic> {
    let is_in_the_loop = |conflict: &Conflict| {
        matches!(conflict.effect, Effect::FailsOnUse(_))
            && conflict.diagnostic.roots.iter().all(|&root| case.has_a_frame_in(root))
    };
    (case.trace.thrown.name == "StackOverflowError").then(|| first(case, is_in_the_loop))?
}

/// A conflict of which this missing class or member is only one effect.
pub fn behind_links(case: &Case, diagnostic: &Diagnostic) -> Option<Diagnostic> {
    let explains_it = |conflict: &Conflict| {
        let Effect::BreaksLinksTo(package) = conflict.effect else { return false };
        let is_about_the_package = case.message().replace('.', "/").contains(package);
        is_about_the_package && diagnostic.roots.contains(&conflict.diagnostic.roots[0])
    };
    matches!(diagnostic.cause, Some(Cause::Missing | Cause::WrongVersion)).then(|| first(case, explains_it))?
}
