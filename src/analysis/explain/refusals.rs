//! Errors that come from what libraries check for themselves.

use super::case::Case;
use crate::analysis::conflicts::{Conflict, Effect, rule_with};
use crate::analysis::diagnosis::{Cause, Diagnosis};
use crate::world::{Item, RootId};

pub fn behind_phrase(case: &Case, phrase: &str, next_word: &str) -> Option<Diagnosis> {
    Some(rule_with(phrase)?.behind(case.world, case.asker, next_word)?.diagnosis)
}

fn first(case: &Case, fits: impl Fn(&Conflict) -> bool) -> Option<Diagnosis> {
    case.inquiry.conflicts(case.asker).iter().find(|conflict| fits(conflict)).map(|conflict| conflict.diagnosis.clone())
}

/// A conflict that stops a class of which `is_used` holds.
pub fn triggered_by(case: &Case, is_used: impl Fn(Item) -> bool) -> Option<Diagnosis> {
    first(case, |conflict| match &conflict.effect {
        Effect::FailsOnUse(class) => is_used(*class),
        Effect::Refuses(classes) => classes.iter().copied().any(&is_used),
        _ => false,
    })
}

pub fn between(case: &Case, one: RootId, other: RootId) -> Option<Diagnosis> {
    first(case, |conflict| one != other && [one, other].iter().all(|root| conflict.diagnosis.roots.contains(root)))
}

/// Bridges that do not test for each other overflow the stack.
pub fn among_frames(case: &Case) -> Option<Diagnosis> {
    let is_in_the_loop = |conflict: &Conflict| {
        matches!(conflict.effect, Effect::FailsOnUse(_))
            && conflict.diagnosis.roots.iter().all(|&root| case.has_a_frame_in(root))
    };
    (case.trace.thrown.name == "StackOverflowError").then(|| first(case, is_in_the_loop))?
}

/// A conflict of which this missing class or member is only one effect.
pub fn behind_links(case: &Case, diagnosis: &Diagnosis) -> Option<Diagnosis> {
    let explains_it = |conflict: &Conflict| {
        let Effect::BreaksLinksTo(package) = conflict.effect else { return false };
        let is_about_the_package = case.message().replace('.', "/").contains(package);
        is_about_the_package && diagnosis.roots.contains(&conflict.diagnosis.roots[0])
    };
    matches!(diagnosis.cause, Cause::Missing | Cause::WrongVersion).then(|| first(case, explains_it))?
}
