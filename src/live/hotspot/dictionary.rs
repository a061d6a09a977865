//! The JVM's record of which loader has been given which class.

use super::layout::{Dictionary, DictionaryOwner};
use super::{ClassEntry, Hotspot, Klass, LoaderData};
use crate::live::memory::{Address, Read, Torn, ensure};
use foldhash::HashSet;

const MAX_BUCKETS: usize = 1 << 24;
const MAX_ENTRIES: usize = 1 << 24;

impl Hotspot<'_> {
    /// The lists among these that have a dictionary to read. On Java 8 the bootstrap loader's stands for all.
    pub fn dictionary_owners(&self, lists: &[LoaderData]) -> Vec<LoaderData> {
        match self.layout.dictionary.as_ref().map(|layout| &layout.owner) {
            Some(DictionaryOwner::Shared { .. }) => vec![self.layout.loader_data.bootstrap],
            Some(DictionaryOwner::LoaderData { .. }) => lists.to_vec(),
            None => Vec::new(),
        }
    }

    pub fn has_shared_dictionary(&self) -> bool {
        matches!(self.layout.dictionary, Some(Dictionary { owner: DictionaryOwner::Shared { .. }, .. }))
    }

    /// The classes in a dictionary, each with the data of the loader that defined or initiated it.
    pub fn dictionary(&self, owner: LoaderData) -> Read<Vec<ClassEntry>> {
        let layout = self.layout.dictionary.as_ref().ok_or(Torn)?;
        let table = match layout.owner {
            DictionaryOwner::Shared { table, .. } => table,
            DictionaryOwner::LoaderData { table } => owner.0 + table,
        };
        let Some(table) = self.pointer(table)?.non_null() else { return Ok(Vec::new()) };
        let buckets = self.pointer(table + layout.buckets)?;
        let (mut entries, mut seen) = (Vec::new(), HashSet::default());
        for bucket in 0..self.length(table + layout.bucket_count, MAX_BUCKETS)? as u64 {
            let mut slot = buckets + bucket * 8;
            // The lowest bit marks an entry from the shared archive.
            while let Some(entry) = Address(self.u64(slot)? & !1).non_null() {
                ensure(seen.insert(entry) && entries.len() < MAX_ENTRIES)?;
                let data = match layout.owner {
                    DictionaryOwner::Shared { loader_data, .. } => LoaderData(self.pointer(entry + loader_data)?),
                    DictionaryOwner::LoaderData { .. } => owner,
                };
                entries.push(ClassEntry { data, klass: Klass(self.pointer(entry + layout.klass)?) });
                slot = entry + layout.next;
            }
        }
        Ok(entries)
    }
}
