//! Name to copies, over every source. Knows no search order and no JDK version.

mod class_path;
mod scan;

pub use class_path::follow_class_path;
pub use scan::{scan, scanned_so_far};

use crate::model::Source;
use crate::source::{EntryId, Key, Library, Listed, Listing};
use std::collections::HashMap;
use std::sync::Arc;

pub type SourceId = u32;

/// One file in one source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Filed {
    pub source: SourceId,
    pub entry: EntryId,
}

pub struct Index {
    pub library: Arc<Library>,
    ids: HashMap<Source, SourceId>,
    listings: Vec<Listed>,
    /// Every entry with its hash, grouped by the hash's leading bits, by source within a group.
    slots: Vec<(u32, Filed)>,
    /// Group `i` is `slots[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    shift: u32,
}

impl Index {
    /// A counting sort on hashes that the listings already have: no name is compared or copied.
    fn new(library: Arc<Library>, listed: Vec<(Source, Listed)>) -> Self {
        let (sources, listings): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
        let readable = || {
            (0..)
                .zip(&listings)
                .filter_map(|(source, listed): (SourceId, &Listed)| Some((source, listed.as_ref().ok()?)))
        };
        let total: usize = readable().map(|(_, listing)| listing.hashes().len()).sum();
        let bits = (total / 4).max(2).ilog2();
        let shift = u32::BITS - bits;
        let mut bounds = vec![0u32; (1 << bits) + 2];
        for (_, listing) in readable() {
            for &(hash, _) in listing.hashes() {
                bounds[(hash >> shift) as usize + 2] += 1;
            }
        }
        for group in 1..bounds.len() {
            bounds[group] += bounds[group - 1];
        }
        let mut slots = vec![(0, Filed::default()); total];
        for (source, listing) in readable() {
            for &(hash, entry) in listing.hashes() {
                let next = &mut bounds[(hash >> shift) as usize + 1];
                slots[*next as usize] = (hash, Filed { source, entry });
                *next += 1;
            }
        }
        Self { library, ids: sources.into_iter().zip(0..).collect(), listings, slots, bounds, shift }
    }

    pub fn source_count(&self) -> usize {
        self.listings.len()
    }

    /// `None` for a source that the scan has not reached.
    pub fn source(&self, source: &Source) -> Option<(SourceId, &Listed)> {
        self.ids.get(source).map(|&id| (id, &self.listings[id as usize]))
    }

    pub fn listing(&self, source: SourceId) -> Option<&Listing> {
        self.listings[source as usize].as_deref().ok()
    }

    /// Every entry that answers to `key`, ordered by source, then by entry.
    pub fn copies<'a>(&'a self, key: Key<'a>) -> impl Iterator<Item = Filed> + 'a {
        let hash = key.hash();
        let group = (hash >> self.shift) as usize;
        let slots = &self.slots[self.bounds[group] as usize..self.bounds[group + 1] as usize];
        let named =
            move |filed: &Filed| self.listing(filed.source).is_some_and(|listing| listing.key(filed.entry) == key);
        slots.iter().filter(move |slot| slot.0 == hash).map(|slot| slot.1).filter(named)
    }

    /// One entry for each name that is filed more than once, in order.
    pub fn repeated(&self) -> Vec<Filed> {
        use rayon::prelude::*;
        let key = |filed: Filed| self.listing(filed.source).map(|listing| listing.key(filed.entry));
        let in_group = |bounds: &[u32]| {
            let slots = &self.slots[bounds[0] as usize..bounds[1] as usize];
            slots.iter().enumerate().filter_map(move |(at, &(hash, filed))| {
                let same = |other: &(u32, Filed)| other.0 == hash && key(other.1) == key(filed);
                (!slots[..at].iter().any(same) && slots[at + 1..].iter().any(same)).then_some(filed)
            })
        };
        let mut repeated: Vec<Filed> = self.bounds.par_windows(2).flat_map_iter(in_group).collect();
        repeated.sort_unstable();
        repeated
    }
}
