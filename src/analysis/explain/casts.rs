//! An object that is not of the expected type: in a cast, for the verifier, or between two loaders.

use super::case::{Case, live_copies};
use super::{conflicts, stopped};
use crate::analysis::diagnosis::{self, Cause, working_copy};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::wording;
use crate::facts::ClassName;
use crate::link::{Linker, Trial};
use crate::logs::{JavaError, loaders_in};
use crate::model::LoaderState::Stopped;
use crate::model::name::dotted;
use crate::model::packages::is_same_project;
use crate::model::{Kind, LoaderId, Name};
use crate::resolve::{copies, find};
use crate::world::{Item, World};

const JVMS_OWN_LOADERS: [&str; 3] = ["app", "platform", "bootstrap"];

pub fn cast(case: &Case, object: &str, target: &str) -> Option<Diagnostic> {
    let world = case.world;
    if object == target
        || live_copies(world, object).into_iter().any(|copy| extends_by_name(&case.context.linker, copy, target))
    {
        return defined_twice(case, target);
    }
    let is_jdks = |class: &str| case.class(class).map_or(class.starts_with("java/"), |item| case.is_in_jdk(item));
    let impossible = || {
        Diagnostic::new(case.from, format!("{} cannot be cast to {}", dotted(object), dotted(target)))
            .caused_by(Cause::NotClassPath)
            .row("Result", "this error does not come from the class path")
            .shown_by(Name::class(target))
            .fixed_by("Look at the code that casts.")
    };
    // What deserialization leaves in a field when the real class is missing on its side.
    if object.contains("Serializ") {
        return None;
    }
    if let Some(item) = case.class(object).filter(|&item| !case.is_in_jdk(item)) {
        let with_other_copy = shadowed_subtype(case, item, target);
        let expected = case.class(target);
        // A fat jar contains many libraries, and the choice between them is the class path's.
        let is_settled = copies(world, Kind::Class, object).len() == 1
            && is_same_project(object, target)
            && expected.is_some_and(|expected| expected.root == item.root);
        let conflict = || conflicts::between(case, item.root, expected?.root);
        return with_other_copy.or_else(conflict).or_else(|| (is_settled || is_jdks(target)).then(impossible));
    }
    is_jdks(object).then(impossible)
}

/// The verifier, or a call on an interface, was given `found` where it needs `expected`.
pub fn not_assignable(case: &Case, found: &str, expected: &str, user: Option<&str>) -> Option<Diagnostic> {
    let world = case.world;
    let user = user.and_then(|user| case.class(user).or_else(|| live_copies(world, user).first().copied()));
    // The verifier names the class that it rejects. An interface is tested only by the call.
    let user = user.or(case.caller.filter(|_| case.trace.error != Some(JavaError::Verify)));
    let from = user.map_or(case.from, |user| world.loader_of(user));
    let item = find(world, from, Kind::Class, found)?;
    if extends_by_name(&case.context.linker, item, expected) {
        return defined_twice(case, expected);
    }
    let incompatible = || {
        let symptom = not_a_subtype(world, from, item, expected);
        diagnosis::wrong_version(world, symptom, rebased_type(case, item, user), user)
    };
    Some(shadowed_subtype(case, item, expected).unwrap_or_else(incompatible))
}

fn not_a_subtype(world: &World, from: LoaderId, class: Item, expected: &str) -> Diagnostic {
    Diagnostic::new(from, format!("{} is not a subtype of {}", wording::class(world, class), dotted(expected)))
        .with([Row::root("Loaded", world, class.root).fails("supertype missing")])
}

/// The type whose superclass is not what the user was built with: the class, unless that is the user's own.
fn rebased_type(case: &Case, class: Item, user: Option<Item>) -> Item {
    let mut lineage = case.context.linker.hierarchy.types(class).into_iter().map(|(item, _)| item);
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

/// A shadowed copy of the class, or of one above it, with which it does extend `supertype`.
fn shadowed_subtype(case: &Case, class: Item, supertype: &str) -> Option<Diagnostic> {
    let (world, from) = (case.world, case.world.loader_of(class));
    let extends_it = |trial: &Trial, linker: &Linker| {
        trial.stand_in(class).is_some_and(|copy| extends_by_name(linker, copy, supertype))
    };
    let (winner, rival) = working_copy(world, from, [class], extends_it)?;
    Some(diagnosis::shadowed(world, not_a_subtype(world, from, class, supertype), winner, rival))
}

/// The log shows that two loaders define this class, whether or not we know both.
pub fn defined_twice(case: &Case, class: &str) -> Option<Diagnostic> {
    if let Some(leak) = stopped::defined_twice(case, class) {
        return Some(leak);
    }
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
    let is_stopped = |copy| world.observed().is_some_and(|all| all.loaders[world.loader_of(copy)].state == Stopped);
    live.sort_by_key(|&copy| {
        (case.class(class) != Some(copy), is_stopped(copy), !is_related(copy), !holds_a_frame(copy))
    });
    let title = format!("Two class loaders define {}", dotted(class));
    if let [one, other, ..] = live[..] {
        return Some(diagnosis::defined_twice(world, Diagnostic::new(case.from, title), [one, other]));
    }
    // A what-if that leaves one copy has taken away the other.
    let only = *live.first().filter(|_| world.edits.is_empty())?;
    let second = other_loader(case).unwrap_or("a class loader that the application created".into());
    let fix = format!(
        "Keep {}, and have one loader load it together with whatever stores its objects, such as a cache or a session. \
         With Spring Boot DevTools, list those jars as restart.include in META-INF/spring-devtools.properties.",
        world.label(only)
    );
    let diagnostic = Diagnostic::new(world.loader_of(only), title)
        .caused_by(Cause::DefinedTwice)
        .with([Row::root("Only copy", world, only.root)])
        .row("Again by", second)
        .row("Why", "classes of different class loaders are different types, even if they come from one file")
        .shown_by(Name::class(class))
        .blaming([only.root])
        .fixed_by(fix);
    Some(diagnostic)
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
