//! Room for what the layers above work out about a world, so that they work it out once.

use super::{Item, RootId};
use crate::facts::{ClassName, Paged};
use crate::source::EntryId;
use oxc_index::IndexVec;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// A value for each item. A root's values are made when the first is needed.
pub struct PerItem<T>(IndexVec<RootId, OnceLock<Box<[T]>>>);

impl<T: Default> PerItem<T> {
    pub fn new(roots: usize) -> Self {
        Self((0..roots).map(|_| OnceLock::new()).collect())
    }

    /// The value of an item. `entries` gives the number of entries in its root.
    #[inline]
    pub fn of(&self, item: Item, entries: impl FnOnce() -> usize) -> &T {
        let values = self.0[item.root].get_or_init(|| std::iter::repeat_with(T::default).take(entries()).collect());
        &values[item.entry.index()]
    }
}

/// The class file that one loader picks for each name that it has been asked for.
#[derive(Default)]
pub struct Winners(Paged<AtomicU64>);

const NOT_ASKED: u64 = 0;
const NOT_FOUND: u64 = 1;

impl Winners {
    #[inline]
    pub fn get_or_find(&self, name: ClassName, find: impl FnOnce() -> Option<Item>) -> Option<Item> {
        let slot = self.0.slot(name.index());
        match slot.load(Relaxed) {
            NOT_ASKED => {
                let winner = find();
                slot.store(winner.map_or(NOT_FOUND, pack), Relaxed);
                winner
            }
            NOT_FOUND => None,
            packed => Some(unpack(packed)),
        }
    }

    /// Copies the answers of the same loader in another world, for the names whose number passes `is_unchanged`.
    pub fn inherit(
        &self,
        other: &Self,
        is_unchanged: impl Fn(usize) -> bool,
        translate: impl Fn(Item) -> Option<Item>,
    ) {
        for (name, slot) in other.0.slots() {
            let answer = match slot.load(Relaxed) {
                NOT_ASKED => None,
                NOT_FOUND => Some(NOT_FOUND),
                packed => translate(unpack(packed)).map(pack),
            };
            if let Some(answer) = answer.filter(|_| is_unchanged(name)) {
                self.0.slot(name).store(answer, Relaxed);
            }
        }
    }
}

#[inline]
fn pack(item: Item) -> u64 {
    (u64::from(item.root.raw()) + 1) << 32 | u64::from(item.entry.raw())
}

#[inline]
fn unpack(packed: u64) -> Item {
    Item { root: RootId::from_raw((packed >> 32) as u32 - 1), entry: EntryId::from_raw(packed as u32) }
}
