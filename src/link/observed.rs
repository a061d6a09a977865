//! Which broken references can be believed below a loader whose policy is not known.

use super::broken::{BrokenLink, LinkFailure};
use crate::model::Kind;
use crate::resolve::is_a_guess;
use crate::world::World;

impl BrokenLink {
    /// False only if the JVM has loaded the caller, and nothing about the class that it names had to be guessed.
    pub fn rests_on_a_guess(&self, world: &World) -> bool {
        let loader = world.loader_of(self.caller.class);
        if world.is_predictable(loader) {
            return false;
        }
        let Some(caller) = world.loaded_class(self.caller.class) else { return true };
        let owner = self.owner.as_str();
        match self.failure {
            LinkFailure::MissingClass => {
                !caller.resolved.as_ref().is_some_and(|resolved| resolved.failed.iter().any(|name| **name == *owner))
            }
            // These involve further classes, which may not be loaded.
            LinkFailure::Unloadable(_)
            | LinkFailure::Constraint(..)
            | LinkFailure::NotASubclass(..)
            | LinkFailure::NotAnImplementation(..) => true,
            _ => is_a_guess(world, loader, Kind::Class, owner),
        }
    }
}
