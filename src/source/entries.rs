//! The names of one source's files and their places in it, in flat arrays.

use super::Key;
use crate::files::zip::EntryLocation;
use crate::files::{ReadError, limits};
use crate::model::name::class_of_file;
use crate::model::{IdRange, id_type};
use oxc_index::IndexVec;
use std::io;

id_type! {
    /// A position in one listing.
    EntryId
}

const VERSIONS: &str = "META-INF/versions/";

#[derive(Clone, Copy)]
struct Entry {
    place: EntryLocation,
    name_start: u32,
    name_len: u16,
    /// The length of its `META-INF/versions/N/`, if it has one.
    version_len: u8,
    compressed: bool,
}

#[derive(Default)]
pub struct Entries {
    names: String,
    entries: IndexVec<EntryId, Entry>,
    /// Each entry's key hash, then its id, in order.
    by_hash: Vec<(u32, EntryId)>,
    /// Entries whose name an earlier entry has too: repeats and Multi-Release variants.
    repeats: Vec<EntryId>,
    class_count: usize,
}

impl Entries {
    pub(super) fn reserve(&mut self, entries: usize, name_bytes: usize) {
        self.entries.reserve(entries.min(limits::ENTRIES));
        self.names.reserve(name_bytes.min(limits::NAME_BYTES));
    }

    /// Adds an entry whose name is `parts` joined. Only jars have `versioned` entries.
    #[inline]
    pub(super) fn push(
        &mut self,
        parts: &[&str],
        place: EntryLocation,
        compressed: bool,
        versioned: bool,
    ) -> io::Result<()> {
        if self.entries.len() >= limits::ENTRIES || self.names.len() > limits::NAME_BYTES {
            return Err(ReadError::TooManyFiles.into());
        }
        let start = self.names.len();
        self.names.extend(parts.iter().copied());
        let name = &self.names[start..];
        let name_len = u16::try_from(name.len()).map_err(|_| ReadError::NameTooLong)?;
        let version_len = split_version(name).filter(|_| versioned).map_or(0, |(_, rest)| name.len() - rest.len());
        self.class_count += usize::from(class_of_file(&name[version_len..]).is_some());
        self.entries.push(Entry {
            place,
            name_start: start as u32,
            name_len,
            version_len: version_len as u8,
            compressed,
        });
        Ok(())
    }

    pub(super) fn finish(mut self) -> Self {
        self.names.shrink_to_fit();
        self.entries.shrink_to_fit();
        // As one number, the pairs sort without a branch.
        let mut packed: Vec<u64> =
            self.ids().map(|id| u64::from(self.key(id).hash()) << 32 | u64::from(id.raw())).collect();
        packed.sort_unstable();
        let by_hash: Vec<(u32, EntryId)> =
            packed.into_iter().map(|pair| ((pair >> 32) as u32, EntryId::from_raw(pair as u32))).collect();
        let mut repeats = Vec::new();
        for run in by_hash.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
            for (at, &(_, id)) in run.iter().enumerate() {
                if run[..at].iter().any(|&(_, earlier)| self.name(earlier) == self.name(id)) {
                    repeats.push(id);
                }
            }
        }
        repeats.sort_unstable();
        self.class_count -= repeats.iter().filter(|&&id| class_of_file(self.name(id)).is_some()).count();
        (self.by_hash, self.repeats) = (by_hash, repeats);
        self
    }

    /// The entries below `prefix`, named from there.
    pub(super) fn below(&self, prefix: &str) -> io::Result<Self> {
        let mut part = Self::default();
        for id in self.ids() {
            if let Some(name) = self.stored_name(id).strip_prefix(prefix).filter(|name| !name.is_empty()) {
                part.push(&[name], self.place(id), self.is_compressed(id), true)?;
            }
        }
        Ok(part.finish())
    }

    /// Every entry, in the order of the zip's directory.
    pub fn ids(&self) -> IdRange<EntryId> {
        IdRange::up_to(self.entries.len())
    }

    /// One entry for each name.
    pub fn distinct(&self) -> impl Iterator<Item = EntryId> + '_ {
        self.ids().filter(|id| self.repeats.binary_search(id).is_err())
    }

    pub fn hashes(&self) -> &[(u32, EntryId)] {
        &self.by_hash
    }

    pub fn class_count(&self) -> usize {
        self.class_count
    }

    /// The name as it is stored. A folder's ends in `/`.
    #[inline]
    pub fn stored_name(&self, id: EntryId) -> &str {
        let entry = &self.entries[id];
        &self.names[entry.name_start as usize..][..usize::from(entry.name_len)]
    }

    /// The name that it is asked for by: without any `META-INF/versions/N/`.
    #[inline]
    pub fn name(&self, id: EntryId) -> &str {
        &self.stored_name(id)[usize::from(self.entries[id].version_len)..]
    }

    pub fn key(&self, id: EntryId) -> Key<'_> {
        Key::file(self.name(id))
    }

    /// The N of its `META-INF/versions/N/`.
    pub fn version(&self, id: EntryId) -> Option<u16> {
        (self.entries[id].version_len != 0).then(|| split_version(self.stored_name(id)))?.map(|(version, _)| version)
    }

    pub fn size(&self, id: EntryId) -> u32 {
        self.entries[id].place.size
    }

    pub fn is_compressed(&self, id: EntryId) -> bool {
        self.entries[id].compressed
    }

    /// All entries that answer to `key`, of any version.
    pub fn variants<'a>(&'a self, key: Key<'a>) -> impl Iterator<Item = EntryId> + 'a {
        let hash = key.hash();
        let run = self.by_hash[self.by_hash.partition_point(|&(other, _)| other < hash)..].iter();
        run.take_while(move |&&(other, _)| other == hash).map(|&(_, id)| id).filter(move |&id| self.key(id) == key)
    }

    /// The entry stored under exactly this name. Of repeats the JVM takes the last.
    pub fn find(&self, stored_name: &str) -> Option<EntryId> {
        let unversioned = split_version(stored_name).map(|(_, rest)| rest);
        let candidates =
            [Some(stored_name), unversioned].into_iter().flatten().flat_map(|name| self.variants(Key::file(name)));
        candidates.filter(|&id| self.stored_name(id) == stored_name).last()
    }

    pub(super) fn place(&self, id: EntryId) -> EntryLocation {
        self.entries[id].place
    }
}

/// `META-INF/versions/11/a/B.class` gives 11 and `a/B.class`.
#[inline]
fn split_version(name: &str) -> Option<(u16, &str)> {
    let (number, rest) = name.strip_prefix(VERSIONS)?.split_once('/')?;
    let plain_number = number.starts_with(|first| matches!(first, '1'..='9'));
    (plain_number && !rest.is_empty() && !rest.starts_with("META-INF/")).then_some((number.parse().ok()?, rest))
}
