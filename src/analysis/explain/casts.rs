//! One type that is not taken for another: by a cast, by the verifier, or between two loaders.

use super::case::{Case, live_copies};
use super::refusals;
use crate::analysis::diagnosis::{self, Cause, Diagnosis, Logged, Symptom, working_copy};
use crate::analysis::fix::Advice;
use crate::facts::ClassName;
use crate::link::{Linker, Trial};
use crate::logs::{JavaError, loaders_in};
use crate::model::name::package_of;
use crate::model::packages::library_prefix;
use crate::model::{Kind, Name};
use crate::resolve::{copies, find};
use crate::world::Item;

const JVMS_OWN_LOADERS: [&str; 3] = ["app", "platform", "bootstrap"];

pub fn cast(case: &Case, object: &str, target: &str) -> Option<Diagnosis> {
    let world = case.world;
    if object == target
        || live_copies(world, object).into_iter().any(|copy| extends_by_name(&case.inquiry.linker, copy, target))
    {
        return defined_twice(case, target);
    }
    let is_jdks = |class: &str| case.class(class).map_or(class.starts_with("java/"), |item| case.is_in_jdk(item));
    let impossible = || {
        let symptom = Symptom::Logged(Logged::ImpossibleCast { object: ClassName::of(object) });
        Diagnosis::new(Cause::NotClassPath, symptom, Name::class(target), case.from).advising(Advice::ReadTheCast)
    };
    // What deserialization leaves in a field when the real class is missing on its side.
    if object.contains("Serializ") {
        return None;
    }
    if let Some(item) = case.class(object).filter(|&item| !case.is_in_jdk(item)) {
        let mended =
            hidden_subtype(case, item, target, Logged::NotASubtype { class: item, expected: ClassName::of(target) });
        let expected = case.class(target);
        // A fat jar holds many libraries, and the choice between them is the class path's.
        let is_settled = copies(world, Kind::Class, object).len() == 1
            && library_prefix(package_of(object)) == library_prefix(package_of(target))
            && expected.is_some_and(|expected| expected.root == item.root);
        let conflict = || refusals::between(case, item.root, expected?.root);
        return mended.or_else(conflict).or_else(|| (is_settled || is_jdks(target)).then(impossible));
    }
    is_jdks(object).then(impossible)
}

/// The verifier, or a call on an interface, was given `found` where it needs `expected`.
pub fn not_assignable(case: &Case, found: &str, expected: &str, user: Option<&str>) -> Option<Diagnosis> {
    let world = case.world;
    let user = user.and_then(|user| case.class(user).or_else(|| live_copies(world, user).first().copied()));
    // The verifier names the class that it refuses. An interface is tested only by the call.
    let user = user.or(case.caller.filter(|_| case.trace.error != Some(JavaError::Verify)));
    let from = user.map_or(case.from, |user| world.loader_of(user));
    let item = find(world, from, Kind::Class, found)?;
    if extends_by_name(&case.inquiry.linker, item, expected) {
        return defined_twice(case, expected);
    }
    let logged = Logged::NotASubtype { class: item, expected: ClassName::of(expected) };
    let outdated =
        || diagnosis::wrong_version(world, from, rebased_type(case, item, user), user, Symptom::Logged(logged.clone()));
    Some(hidden_subtype(case, item, expected, logged.clone()).unwrap_or_else(outdated))
}

/// The type whose superclass is not what the user was built with: the class, unless that is the user's own.
fn rebased_type(case: &Case, class: Item, user: Option<Item>) -> Item {
    let mut lineage = case.inquiry.linker.hierarchy.types(class).into_iter().map(|(item, _)| item);
    lineage.find(|&item| user.is_none_or(|user| user.root != item.root) && !case.is_in_jdk(item)).unwrap_or(class)
}

fn extends_by_name(linker: &Linker, class: Item, supertype: &str) -> bool {
    let name = ClassName::of(supertype);
    linker
        .hierarchy
        .types(class)
        .iter()
        .any(|(_, shape)| shape.name == name || shape.supertypes().any(|above| above == name))
}

/// A hidden copy of the class, or of one above it, with which it does extend `supertype`.
fn hidden_subtype(case: &Case, class: Item, supertype: &str, logged: Logged) -> Option<Diagnosis> {
    let (world, from) = (case.world, case.world.loader_of(class));
    let extends_it = |trial: &Trial, linker: &Linker| {
        trial.stand_in(class).is_some_and(|copy| extends_by_name(linker, copy, supertype))
    };
    let (winner, rival) = working_copy(world, from, [class], extends_it)?;
    Some(diagnosis::shadowed(world, from, winner, rival, Symptom::Logged(logged)))
}

/// The log shows that two loaders define this class, whether or not we know both.
pub fn defined_twice(case: &Case, class: &str) -> Option<Diagnosis> {
    let world = case.world;
    let is_related = |copy: Item| {
        world.descends_from(case.from, world.loader_of(copy)) || world.descends_from(world.loader_of(copy), case.from)
    };
    let holds_a_frame = |copy: Item| {
        let mut defined = case
            .frames
            .iter()
            .filter_map(|placed| find(world, world.loader_of(copy), Kind::Class, &placed.frame.class));
        defined.any(|item| world.loader_of(item) == world.loader_of(copy))
    };
    let mut live = live_copies(world, class);
    live.sort_by_key(|&copy| (case.class(class) != Some(copy), !is_related(copy), !holds_a_frame(copy)));
    if let [one, other, ..] = live[..] {
        return Some(diagnosis::defined_twice(world, [one, other], Symptom::DefinedTwice([one, other])));
    }
    // A what-if that leaves one copy has taken away the other.
    let only = *live.first().filter(|_| world.edits.is_empty())?;
    let symptom = Symptom::Logged(Logged::DefinedAgain { class: only, by: other_loader(case) });
    let diagnosis = Diagnosis::new(Cause::DefinedTwice, symptom, Name::class(class), world.loader_of(only));
    Some(diagnosis.blaming([only.root]).advising(Advice::LoadOnce(only.root)))
}

/// The first loader that the message or a frame names and that is not one of the JVM's.
pub fn other_loader(case: &Case) -> Option<String> {
    let of_frames = case.frames.iter().filter_map(|placed| placed.frame.loader.clone());
    let is_unknown = |name: &String| {
        !JVMS_OWN_LOADERS.contains(&name.as_str())
            && !name.ends_with("$AppClassLoader")
            && case.world.spec.loader_named(name).is_none()
    };
    loaders_in(case.message()).into_iter().chain(of_frames).find(is_unknown)
}
