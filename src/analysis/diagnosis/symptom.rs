//! The title and first rows for each way in which loading or linking fails.

use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::wording::{self, class_in_root, some_of, with_simple_parameters};
use crate::classfile::descriptor::member_to_java;
use crate::facts::{ClassName, Signature};
use crate::link::{BrokenLink, CodeLocation, LinkFailure, subject};
use crate::model::name::{dotted, simple_name};
use crate::model::{LoaderId, Name};
use crate::resolve::{Failure, FailureKind};
use crate::world::{Item, World};

const MAX_OVERLOADS: usize = 2;

pub fn of_link(world: &World, link: &BrokenLink) -> Diagnostic {
    let (caller, note) = (link.caller.class, wording::link_note(world, link));
    let title = link.missing_class().map_or_else(|| link.subject(), |class| dotted(class.as_str()));
    let mut rows = vec![Row::code(wording::link_role(link).1, world, link.caller)];
    match (&link.failure, link.culprit()) {
        (LinkFailure::Unloadable(failure), _) if failure.class == caller => rows = vec![failure_row(world, failure)],
        (LinkFailure::Unloadable(failure), _) => rows.push(failure_row(world, failure)),
        (LinkFailure::Damaged(_), _) => rows = vec![class_row("Class", world, caller).fails(note)],
        (LinkFailure::Constraint(..), _) | (_, None) => rows.push(Row::new("Problem", note)),
        (failure, Some(culprit)) => {
            rows.push(copy_row("Loaded", world, culprit, link.owner).fails(note));
            let missing = link.member.filter(|_| matches!(failure, LinkFailure::MissingMember(_)));
            rows.extend(missing.and_then(|member| overloads(world, culprit, member)));
        }
    }
    let symptom = Diagnostic::new(world.loader_of(caller), with_simple_parameters(&title));
    Diagnostic { link: Some(Box::new(link.clone())), rows, ..symptom }.throwing(link.java_error(world))
}

/// For a missing member whose caller is not known. `class` is the copy that lacks it.
pub fn of_missing_member(
    world: &World,
    from: LoaderId,
    class: Item,
    owner: ClassName,
    member: Signature,
) -> Diagnostic {
    let note = format!("{} missing", wording::member_kind(member));
    Diagnostic::new(from, with_simple_parameters(&subject(owner.as_str(), Some(member))))
        .with([copy_row("Loaded", world, class, owner).fails(note)])
        .with(overloads(world, class, member))
}

pub fn of_failure(world: &World, from: LoaderId, failure: &Failure) -> Diagnostic {
    let title = match failure.kind {
        FailureKind::MissingSupertype(name) => dotted(name.as_str()),
        _ => wording::class(world, failure.class),
    };
    Diagnostic::new(from, title).throwing(failure.kind.java_error(world.release())).with([failure_row(world, failure)])
}

pub fn not_found(world: &World, from: LoaderId, name: &Name, user: Option<Item>) -> Diagnostic {
    Diagnostic::new(from, name.to_string())
        .with(user.map(|class| Row::code("Needed by", world, CodeLocation { class, method: None })))
        .row("Problem", wording::not_found(world, from))
}

pub fn failure_row(world: &World, failure: &Failure) -> Row {
    class_row("Class", world, failure.class).fails(wording::failure_note(world, failure))
}

pub fn class_row(label: &'static str, world: &World, class: Item) -> Row {
    Row { text: class_in_root(world, class), ..Row::root(label, world, class.root) }
}

/// Names the copy's jar, and its class too unless that is `known`.
pub(super) fn copy_row(label: &'static str, world: &World, copy: Item, known: ClassName) -> Row {
    match world.class_name(copy) == known.as_str() {
        true => Row::root(label, world, copy.root),
        false => class_row(label, world, copy),
    }
}

/// The members of the same name that the class does have. They show a changed parameter or return type.
fn overloads(world: &World, class: Item, missing: Signature) -> Option<Row> {
    let class = world.class(class).ok()?;
    let declaration = |member: Signature| {
        let java = member_to_java(member.name(), &member.descriptor());
        let java: String =
            java.split_inclusive([' ', '(']).map(|word| word.rsplit('.').next().unwrap_or(word)).collect();
        java.replacen("void <init>", simple_name(class.name.as_str()), 1)
    };
    let namesakes = class.members.iter().filter(|member| member.name() == missing.name());
    let present: Vec<String> = namesakes.map(|member| declaration(member.signature)).collect();
    let needed = declaration(missing);
    // Types that differ only in their package would look the same.
    if present.is_empty() || present.contains(&needed) {
        return None;
    }
    // The title has the name and the parameters, but not the type.
    let without_type = |java: &str| java.split_once(' ').map(|(_, rest)| rest.to_owned());
    match present.iter().find(|java| !missing.is_constructor() && without_type(java) == without_type(&needed)) {
        Some(retyped) => Some(Row::new("Has only", retyped).note(format!("needed: {needed}"))),
        None => Some(Row::new("Has only", some_of(present, MAX_OVERLOADS))),
    }
}
