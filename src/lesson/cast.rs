//! Whether an object of one loaded class can be cast to another.

use crate::resolve::{Walk, find_class};
use crate::world::{Item, World};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cast {
    Succeeds,
    /// It throws `ClassCastException`.
    Fails,
    /// One of the two classes cannot be loaded.
    NotReached,
}

impl Cast {
    pub(super) fn of(world: &World, object: &Walk, wanted: &Walk) -> Self {
        match object.outcome.loaded().zip(wanted.outcome.loaded()) {
            Some((class, wanted)) if is_subtype(world, class, wanted) => Self::Succeeds,
            Some(_) => Self::Fails,
            None => Self::NotReached,
        }
    }
}

/// Each supertype is resolved by the defining loader of the class that names it.
fn is_subtype(world: &World, class: Item, wanted: Item) -> bool {
    let (mut found, mut next) = (vec![class], 0);
    while let Some(&item) = found.get(next) {
        for name in world.class(item).into_iter().flat_map(|shape| shape.supertypes()) {
            let supertype = find_class(world, world.loader_of(item), name).filter(|it| !found.contains(it));
            found.extend(supertype);
        }
        next += 1;
    }
    found.contains(&wanted)
}
