//! Which broken references can be believed below a loader whose policy is not known.

use super::broken::{BrokenLink, LinkFailure};
use crate::model::Kind;
use crate::resolve::is_a_guess;
use crate::world::{Item, World};

impl BrokenLink {
    /// Below a custom loader, false only if the JVM has loaded the caller, and the class that it names is no guess.
    pub fn rests_on_a_guess(&self, world: &World) -> bool {
        let loader = world.loader_of(self.caller.class);
        if world.is_predictable(loader) {
            let missing = self.missing_class().unwrap_or(self.owner);
            return is_run_by_a_custom_loader(world, self.caller.class)
                || is_a_guess(world, loader, Kind::Class, missing.as_str());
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

/// True for a class that is not loaded, in a jar that a custom loader loads from too. A launcher often has the server's
/// jar on its own path, and then runs it in a loader that sees more.
fn is_run_by_a_custom_loader(world: &World, class: Item) -> bool {
    let Some(observed) = world.observed().filter(|_| world.loaded_class(class).is_none()) else { return false };
    let source = &world.roots[class.root].root.source;
    let mut loaders = observed.loaders.iter_enumerated();
    loaders.any(|(id, loader)| loader.root(source).is_some_and(|root| root.loaded > 0) && !world.is_predictable(id))
}
