//! An index from a class name to the classes that refer to it.
//!
//! To save memory it indexes small batches of classes, so the caller has to examine each candidate.

use crate::facts::ClassName;
use crate::world::{Item, World};
use foldhash::HashSet;
use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub struct Referrers {
    /// Each batch, as a range of the live classes.
    batches: Vec<Range<usize>>,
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
    /// Builds the index from each batch and its names, by a counting sort.
    pub(super) fn new(batches: Vec<(Range<usize>, &[ClassName])>) -> Self {
        let indexes = || batches.iter().flat_map(|(_, names)| *names).map(|name| name.index());
        let mut starts = vec![0; indexes().max().map_or(0, |last| last + 2)];
        indexes().for_each(|index| starts[index] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut holders = vec![0; total as usize];
        for (batch, (_, names)) in (0..).zip(&batches) {
            for name in *names {
                starts[name.index()] -= 1;
                holders[starts[name.index()] as usize] = batch;
            }
        }
        Self { batches: batches.into_iter().map(|(range, _)| range).collect(), starts, holders }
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
