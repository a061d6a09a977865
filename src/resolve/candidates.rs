//! The copies of a name where the class loaders are not known, so that any of them may be the one that is loaded.

use super::copies_in_loader;
use crate::model::{Kind, LoaderId};
use crate::world::{Item, World};

/// Every copy that `from` sees, if a loader that is not modelled holds one of them. Otherwise none.
pub fn candidates(world: &World, from: LoaderId, kind: Kind, path: &str) -> Vec<Item> {
    // Only the JDK may define these, whatever the loaders are.
    let is_reserved = kind == Kind::Class && path.starts_with("java/");
    let copies_in = |loader| copies_in_loader(world, loader, kind, path);
    let holds_one = |loader| world.is_unplaced(loader) && !copies_in(loader).is_empty();
    if is_reserved || !world.spec.ancestry(from).any(holds_one) {
        return Vec::new();
    }
    let mut candidates: Vec<Item> = world.spec.ancestry(from).flat_map(copies_in).collect();
    candidates.sort_unstable();
    candidates
}
