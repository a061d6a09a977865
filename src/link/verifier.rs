//! Finds the verification failures that depend on the class of a value: one that is passed as another class, or
//! whose protected member is used.

use super::broken::{BrokenLink, CodeLocation, LinkFailure};
use super::configuration::missing_in_signatures;
use super::linker::{Linker, of_class};
use crate::classfile::{Flags, Receiver, Usage};
use crate::facts::{Assignment, ClassName, Member, MemberId, Reference, Shape};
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
                None if let Some(failure) = self.lost_supertype(caller, assignment) => {
                    of_class(caller, assignment.value, None, failure)
                }
                None => continue,
            };
            let method = Some(class.members[assignment.method.index()].signature);
            broken.push(BrokenLink { caller: CodeLocation { class: caller, method }, ..link });
        }
        broken.extend(missing_in_signatures(world, caller));
        broken.retain(|link| !link.rests_on_a_guess(world) && !link.is_resolved_in_jvm(world));
        broken
    }

    /// True if the caller uses a protected member of a superclass in another package, on an object that is not of
    /// the caller's own class (JVMS 4.10.1.8).
    pub(super) fn is_protected_from(
        &self,
        caller: Item,
        owner: Item,
        reference: Reference,
        (declarer, member): (Item, Member),
    ) -> bool {
        let world = self.world;
        // A jar was compiled against itself, and `Object.clone` has always been protected.
        let is_suspect = member.flags & (Flags::PROTECTED | Flags::STATIC) == Flags::PROTECTED
            && owner != caller
            && declarer.root != caller.root
            && !world.roots[declarer.root].in_jdk
            && !world.share_a_package(caller, declarer)
            && self.hierarchy.is_subtype(caller, owner);
        if !is_suspect || (member.is_constructor() && !self.instantiates(caller, reference.owner())) {
            return false;
        }
        let descriptor = member.descriptor();
        let is_foreign = |used: &Receiver| {
            (&*used.owner, &*used.name, &used.descriptor) == (reference.owner().as_str(), member.name(), &descriptor)
                && find_class(world, world.loader_of(caller), ClassName::of(&used.class))
                    .is_some_and(|class| self.hierarchy.is_complete(class) && !self.hierarchy.is_subtype(class, caller))
        };
        let users = world.code(caller).references_by_member(|used| used == reference);
        let mut users: Vec<MemberId> = users.map(|(method, ..)| method).collect();
        users.dedup();
        let details = world.facts(caller).details_of_all(caller.entry, &users);
        details.iter().flat_map(|details| &details.receivers).any(is_foreign)
    }

    fn instantiates(&self, caller: Item, class: ClassName) -> bool {
        let creation = Reference::of(class, None, Usage::New);
        self.world.code(caller).references().any(|used| used == creation)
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

    fn lost_supertype(&self, caller: Item, assignment: &Assignment) -> Option<LinkFailure> {
        let (world, loader) = (self.world, self.world.loader_of(caller));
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
        // No cast would help where the value cannot be of a subclass.
        let is_exact = || {
            let is_final = world.class(value).is_ok_and(|class| class.flags.intersects(Flags::FINAL));
            value.root != caller.root
                && !world.roots[value.root].in_jdk
                && (is_final || self.instantiates(caller, assignment.value))
        };
        (has_a_copy_that_does || is_exact()).then_some(LinkFailure::NotAnImplementation(value, assignment.expected))
    }
}
