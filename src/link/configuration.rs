//! What annotations tell a framework about a class: when it applies, and which other classes it brings in.

use super::broken::{BrokenLink, CodeLocation, LinkFailure};
use super::linker::of_class;
use crate::classfile::{Guards, Usage};
use crate::facts::{ClassName, Use};
use crate::model::frameworks::annotations::{is_component_annotation, is_late_condition};
use crate::resolve::find_class;
use crate::world::{Item, World};

fn named_as(uses: &[Use], usage: Usage) -> impl Iterator<Item = (ClassName, Guards)> {
    let references = uses.iter().filter_map(|one| Some((one.reference()?, one.guards())));
    references.filter(move |(used, _)| used.usage() == usage).map(|(used, guards)| (used.owner(), guards))
}

fn is_absent(world: &World, user: Item, name: ClassName) -> bool {
    find_class(world, world.loader_of(user), name).is_none() && !world.spec.may_be_provided(name.as_str())
}

/// True if every class is present that an annotation among `uses` has as its condition.
pub fn conditions_hold(world: &World, class: Item, uses: &[Use]) -> bool {
    !named_as(uses, Usage::Condition).any(|(name, _)| is_absent(world, class, name))
}

/// The missing classes in the fields, methods and constructors of a Spring component. Spring lists those by
/// reflection, which loads every class in their descriptors.
pub fn missing_in_signatures(world: &World, class: Item) -> Vec<BrokenLink> {
    let uses = world.code(class).uses_of_class();
    let mut annotations = named_as(uses, Usage::Annotation);
    let is_component = annotations.any(|(annotation, _)| is_component_annotation(annotation.as_str()))
        && named_as(uses, Usage::Condition).next().is_none()
        && named_as(uses, Usage::Annotation).all(|(_, guards)| !guards.intersects(Guards::GATE));
    let members = world.class(class).into_iter().filter(|_| is_component).flat_map(|shape| &shape.members);
    let mut broken: Vec<BrokenLink> = Vec::new();
    for member in members {
        for owner in member.signature.classes().filter(|&name| is_absent(world, class, name)) {
            if broken.iter().all(|known| known.owner != owner) {
                broken.push(BrokenLink {
                    caller: CodeLocation { class, method: Some(member.signature) },
                    usage: Some(Usage::Introspected),
                    ..of_class(class, owner, None, LinkFailure::MissingClass)
                });
            }
        }
    }
    broken
}

/// The missing classes that an `@Import` on this class names.
pub fn broken_imports(world: &World, class: Item) -> Vec<BrokenLink> {
    let uses = world.code(class).uses_of_class();
    let is_early_gate = |(annotation, guards): (ClassName, Guards)| {
        guards.intersects(Guards::GATE) && !is_late_condition(annotation.as_str())
    };
    let broken = |(owner, _)| BrokenLink {
        caller: CodeLocation { class, method: None },
        owner,
        member: None,
        usage: Some(Usage::Imported),
        guards: Guards::GATE.when(named_as(uses, Usage::Annotation).any(is_early_gate)),
        failure: LinkFailure::MissingClass,
    };
    let absent = named_as(uses, Usage::Imported).filter(|&(name, _)| is_absent(world, class, name));
    absent.filter(|_| conditions_hold(world, class, uses)).map(broken).collect()
}
