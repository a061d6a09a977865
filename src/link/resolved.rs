//! A reference that a running JVM has resolved is not broken, whatever the files say.
//!
//! An agent may have added the member, or a class loader may have found a class that no file has.

use super::broken::{BrokenLink, LinkFailure};
use crate::model::ClassState;
use crate::model::name::dotted;
use crate::world::World;

impl BrokenLink {
    /// False in a what-if, which is about the next start.
    pub(super) fn is_resolved_in_jvm(&self, world: &World) -> bool {
        let Some(observed) = world.observed().filter(|_| world.edits.is_empty()) else { return false };
        let Some(caller) = world.loaded_class(self.caller.class) else { return false };
        let (owner, resolved) = (self.owner.as_str(), caller.resolved.as_deref());
        let has_class = || resolved.is_some_and(|all| all.classes.iter().any(|&id| *observed.class(id).name == *owner));
        match (&self.failure, self.member) {
            (LinkFailure::Unloadable(failure), _) if failure.class == self.caller.class => true,
            // These fail after resolution, when the code runs or its annotations are read.
            _ if self.unimplemented_type().is_some() => false,
            (LinkFailure::Damaged(_) | LinkFailure::AbstractSuper(_) | LinkFailure::ConflictingDefaults(..), _) => {
                false
            }
            // A read of the field resolves the same constant.
            (LinkFailure::FinalField(_), _) => false,
            (LinkFailure::Uninstantiable(_) | LinkFailure::NotAnImplementation(..), _) => false,
            // A class is verified before it is initialized.
            _ if self.is_the_verifiers() => caller.state == ClassState::Initialized,
            (LinkFailure::MissingClass | LinkFailure::Unloadable(_), _) | (LinkFailure::Inaccessible(_), None) => {
                has_class()
            }
            (_, Some(member)) => {
                let (owner, descriptor) = (dotted(owner), member.descriptor());
                let mut members = resolved.into_iter().flat_map(|resolved| &resolved.members);
                members.any(|one| *one.name == *member.name() && *one.class == *owner && *one.descriptor == *descriptor)
            }
            (_, None) => false,
        }
    }
}
