//! Name to copies, over every source. Knows no search order and no JDK version.

mod class_path;
mod scan;
mod table;

pub use class_path::follow_class_path;
pub use scan::{scan, scanned_so_far};

use crate::model::Source;
use crate::source::{EntryId, Key, Library, Listed, Listing};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;
use table::{Table, Threads};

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
    table: Table,
}

impl Index {
    fn new(library: Arc<Library>, listed: Vec<(Source, Listed)>, threads: Threads) -> Self {
        let (sources, listings): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
        let hashes: Vec<_> =
            listings.iter().map(|listed| listed.as_ref().map_or(&[][..], |listing| listing.hashes())).collect();
        Self { library, ids: sources.into_iter().zip(0..).collect(), table: Table::new(&hashes, threads), listings }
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

    fn key(&self, filed: Filed) -> Option<Key<'_>> {
        self.listing(filed.source).map(|listing| listing.key(filed.entry))
    }

    /// Every entry that answers to `key`, ordered by source, then by entry.
    pub fn copies<'a>(&'a self, key: Key<'a>) -> impl Iterator<Item = Filed> + 'a {
        self.table.with_hash(key.hash()).filter(move |&filed| self.key(filed) == Some(key))
    }

    /// One entry for each name that is filed more than once, in order.
    pub fn repeated(&self) -> Vec<Filed> {
        let mut firsts: Vec<Filed> = self.later_copies().map(|(_, first)| first).collect();
        firsts.par_sort_unstable();
        firsts.dedup();
        firsts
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
