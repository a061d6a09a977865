//! Finds the verification failures that occur where a method passes a value of one class as another.

use super::broken::{BrokenLink, CodeLocation, LinkFailure};
use super::linker::{Linker, of_class};
use crate::classfile::Usage;
use crate::facts::{Assignment, ClassName, Shape};
use crate::model::{Kind, LoaderId};
use crate::resolve::{FailureKind, copies, define, find_class};
use crate::world::Item;

impl Linker<'_> {
    /// The references that make verification of `caller` fail. It reads the class file again, so use it sparingly.
    pub fn unverifiable_links(&self, caller: Item) -> Vec<BrokenLink> {
        let (world, loader) = (self.world, self.world.loader_of(caller));
        let Ok(class) = world.class(caller) else { return Vec::new() };
        let mut broken: Vec<BrokenLink> = Vec::new();
        for assignment in world.assignments(caller).iter() {
            let link = match self.absent_in(loader, assignment) {
                Some(name) if broken.iter().any(|known| known.owner == name) => continue,
                Some(name) => BrokenLink {
                    usage: Some(Usage::Verified),
                    ..of_class(caller, name, None, LinkFailure::MissingClass)
                },
                None if let Some(failure) = self.lost_supertype(loader, assignment) => {
                    of_class(caller, assignment.value, None, failure)
                }
                None => continue,
            };
            let method = Some(class.members[assignment.method.index()].signature);
            broken.push(BrokenLink { caller: CodeLocation { class: caller, method }, ..link });
        }
        broken.retain(|link| !link.rests_on_a_guess(world) && !link.is_resolved_in_jvm(world));
        broken
    }

    /// The class that the verifier cannot load. It loads the expected class and, unless that is an interface, the value's.
    fn absent_in(&self, loader: LoaderId, assignment: &Assignment) -> Option<ClassName> {
        let world = self.world;
        let sought = match find_class(world, loader, assignment.expected) {
            Some(expected) if define(world, expected).is_err() => assignment.expected,
            Some(expected) if world.class(expected).ok()?.is_interface() => return None,
            Some(_) => assignment.value,
            None => assignment.expected,
        };
        match find_class(world, loader, sought).map(|class| define(world, class)) {
            None => Some(sought).filter(|name| !world.spec.may_be_provided(name.as_str())),
            Some(Err(failure)) if let FailureKind::MissingSupertype(name) = failure.kind => Some(name),
            Some(_) => None,
        }
    }

    fn lost_supertype(&self, loader: LoaderId, assignment: &Assignment) -> Option<LinkFailure> {
        let world = self.world;
        let loaded = |name| find_class(world, loader, name).filter(|&item| define(world, item).is_ok());
        let (value, expected) = loaded(assignment.value).zip(loaded(assignment.expected))?;
        // The verifier compares classes by name.
        let is_it = |item| world.class(item).is_ok_and(|class| class.name == assignment.expected);
        if self.hierarchy.supertypes(value).any(is_it) || !self.hierarchy.is_complete(value) {
            return None;
        }
        if !world.class(expected).is_ok_and(Shape::is_interface) {
            return Some(LinkFailure::NotASubclass(value, assignment.expected));
        }
        // Only a call on it can fail, and some compilers leave out the cast to an interface.
        let implements_it = |copy: &Item| {
            world.class(*copy).is_ok_and(|copy| copy.supertypes().any(|name| name == assignment.expected))
        };
        let has_a_copy_that_does = copies(world, Kind::Class, assignment.value.as_str()).iter().any(implements_it);
        has_a_copy_that_does.then_some(LinkFailure::NotAnImplementation(value, assignment.expected))
    }
}
