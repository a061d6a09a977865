//! An index from a class name to the classes that refer to it.
//!
//! To save memory it indexes small batches of classes, so the caller has to examine each candidate.

use crate::facts::ClassName;
use crate::world::{Item, World};
use foldhash::HashSet;
use std::ops::Range;

#[derive(Debug, Default)]
pub struct Referrers {
    /// Each batch, as a range of the live classes.
    batches: Vec<Range<usize>>,
    /// The names of each batch. `finish` inverts them.
    unsorted: Vec<Vec<ClassName>>,
    /// By a name's number, where its batches begin in `holders`.
    starts: Vec<u32>,
    holders: Vec<u32>,
}

/// The class's supertypes, and every class that its code and annotations name, with repeats.
pub fn names_in(world: &World, class: Item) -> impl Iterator<Item = ClassName> {
    let supertypes = world.class(class).into_iter().flat_map(|class| class.supertypes());
    supertypes.chain(world.code(class).references().map(|reference| reference.owner()))
}

impl Referrers {
    pub(super) fn add(&mut self, batch: Range<usize>, names: Vec<ClassName>) {
        self.batches.push(batch);
        self.unsorted.push(names);
    }

    /// Builds the index, by a counting sort.
    pub(super) fn finish(&mut self) {
        let unsorted = std::mem::take(&mut self.unsorted);
        let indexes = || unsorted.iter().flatten().map(|name| name.index());
        self.starts = vec![0; indexes().max().map_or(0, |last| last + 2)];
        indexes().for_each(|index| self.starts[index] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.holders = vec![0; total as usize];
        for (batch, names) in (0..).zip(unsorted) {
            for name in names {
                self.starts[name.index()] -= 1;
                self.holders[self.starts[name.index()] as usize] = batch;
            }
        }
    }

    /// The classes that may name one of these, in order.
    pub(super) fn candidates(&self, classes: &[Item], names: &HashSet<ClassName>) -> Vec<Item> {
        let holders = |name: &ClassName| match self.starts.get(name.index()..) {
            Some(&[start, end, ..]) => &self.holders[start as usize..end as usize],
            _ => &[],
        };
        let mut batches: Vec<u32> = names.iter().flat_map(holders).copied().collect();
        batches.sort_unstable();
        batches.dedup();
        batches.into_iter().flat_map(|batch| &classes[self.batches[batch as usize].clone()]).copied().collect()
    }
}
