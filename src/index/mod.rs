//! Name to copies, over every source. Knows no search order and no JDK version.

mod class_path;
mod scan;
mod table;

pub use class_path::follow_class_path;
pub use scan::{scan, scanned_so_far};

use crate::facts::Facts;
use crate::model::{IdRange, Source, id_type};
use crate::source::{EntryId, Key, Library, Listed, Listing};
use oxc_index::{IndexVec, index_vec};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use table::{Table, Threads};

id_type! {
    /// A position in the list of all sources that were scanned.
    SourceId
}

/// One file in one source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Filed {
    pub source: SourceId,
    pub entry: EntryId,
}

pub struct Index {
    pub library: Arc<Library>,
    ids: HashMap<Source, SourceId>,
    listings: IndexVec<SourceId, Listed>,
    facts: IndexVec<SourceId, Option<Arc<Facts>>>,
    table: Table,
    repeated: OnceLock<IndexVec<SourceId, Vec<EntryId>>>,
}

impl Index {
    fn new(library: Arc<Library>, listed: Vec<(Source, Listed)>, threads: Threads) -> Self {
        let facts_of =
            |(source, listed): &(Source, Listed)| Some(Arc::new(Facts::new(source.clone(), listed.clone().ok()?)));
        let facts = listed.iter().map(facts_of).collect();
        let (sources, listings): (Vec<_>, IndexVec<_, _>) = listed.into_iter().unzip();
        let hashes: Vec<_> =
            listings.iter().map(|listed| listed.as_ref().map_or(&[][..], |listing| listing.hashes())).collect();
        let table = Table::new(&hashes, threads);
        Self {
            library,
            ids: sources.into_iter().zip(listings.indices()).collect(),
            listings,
            facts,
            table,
            repeated: OnceLock::new(),
        }
    }

    /// Takes over the classes that `earlier` has parsed, for each listing that the two share.
    pub fn reuse_facts(&mut self, earlier: &Self) {
        for (source, &id) in &self.ids {
            if let (Ok(listing), Some((earlier_id, Ok(earlier_listing)))) = (&self.listings[id], earlier.source(source))
                && Arc::ptr_eq(listing, earlier_listing)
            {
                self.facts[id] = earlier.facts(earlier_id);
            }
        }
    }

    pub fn source_count(&self) -> usize {
        self.listings.len()
    }

    /// The id and listing of a source. `None` if the scan has not reached it.
    pub fn source(&self, source: &Source) -> Option<(SourceId, &Listed)> {
        self.ids.get(source).map(|&id| (id, &self.listings[id]))
    }

    pub fn listing(&self, source: SourceId) -> Option<&Listing> {
        self.listings[source].as_deref().ok()
    }

    pub fn facts(&self, source: SourceId) -> Option<Arc<Facts>> {
        self.facts[source].clone()
    }

    fn key(&self, filed: Filed) -> Option<Key<'_>> {
        self.listing(filed.source).map(|listing| listing.key(filed.entry))
    }

    /// Every entry of these sources that answers to `key`, ordered by source, then by entry.
    #[inline]
    pub fn copies<'a>(&'a self, key: Key<'a>, sources: IdRange<SourceId>) -> impl Iterator<Item = Filed> + 'a {
        self.table.with_hash(key.hash(), sources).filter(move |&filed| self.key(filed) == Some(key))
    }

    /// For each source, the entries whose name is filed more than once.
    pub fn repeated(&self) -> &IndexVec<SourceId, Vec<EntryId>> {
        if let Some(repeated) = self.repeated.get() {
            return repeated;
        }
        // Not inside `get_or_init`: a thread that waits for the pool may take up work that comes here too.
        let mut repeats: Vec<Filed> = self.later_copies().flat_map_iter(|(later, first)| [later, first]).collect();
        repeats.par_sort_unstable();
        repeats.dedup();
        let mut by_source = index_vec![Vec::new(); self.source_count()];
        repeats.into_iter().for_each(|filed| by_source[filed.source].push(filed.entry));
        self.repeated.get_or_init(|| by_source)
    }

    /// Each entry whose name is filed earlier too, with the first entry of that name.
    pub fn later_copies(&self) -> impl ParallelIterator<Item = (Filed, Filed)> {
        self.table.groups().flat_map_iter(move |slots| {
            slots.iter().enumerate().filter_map(move |(at, &(hash, filed))| {
                let first = slots[..at].iter().find(|other| other.0 == hash && self.key(other.1) == self.key(filed))?;
                Some((filed, first.1))
            })
        })
    }
}
