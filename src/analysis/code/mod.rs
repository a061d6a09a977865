//! Questions about what classes do: whether two copies do the same, what a patch changes, where a text occurs.

mod changes;
pub mod grep;
pub mod patch;
pub mod references;
pub mod sources;

pub use changes::{ChangedMember, CodeComparison, Comparisons, Presence, compare_code};

use crate::world::{Item, World};

/// One copy of a class, with the world that it is in. The two sides of `compare` have a world each.
#[derive(Clone, Copy)]
pub struct ClassIn<'w> {
    pub world: &'w World,
    pub item: Item,
}
