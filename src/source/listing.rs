//! The files of one source, with the means to read them.

use super::signature::{self, Signature};
use super::store::{Captured, Store};
use super::{Entries, EntryId, EntryReader, Manifest, SourceError};
use crate::files::{Blob, Gap, limits, zip};
use crate::model::Problem;
use std::io;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// Something that zip tools accept and that some JVMs refuse a whole jar for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Oddity {
    NameNotUtf8,
    CommentNotUtf8,
    BadExtraField,
    Encrypted,
    UnknownCompression,
    /// Bytes after the end of the zip data.
    TrailingJunk,
    /// The file is a tar, and the zip data is that of its last member.
    LastInATar,
}

pub type Listed = Result<Arc<Listing>, Problem>;

pub struct Listing {
    store: Store,
    /// Shared by all copies of one jar.
    entries: Arc<Entries>,
    manifest: OnceLock<Option<Manifest>>,
    signature: OnceLock<Option<Signature>>,
    pub oddities: Vec<Oddity>,
    /// Parts of a folder that could not be read.
    pub gaps: Vec<Gap>,
}

impl Deref for Listing {
    type Target = Entries;

    #[inline]
    fn deref(&self) -> &Entries {
        &self.entries
    }
}

impl Listing {
    pub(super) fn new(store: Store, entries: Arc<Entries>) -> Self {
        Self {
            store,
            entries,
            manifest: OnceLock::new(),
            signature: OnceLock::new(),
            oddities: Vec::new(),
            gaps: Vec::new(),
        }
    }

    pub(super) fn declaring(self, manifest: Option<Manifest>, signature: Option<Signature>) -> Self {
        Self { manifest: manifest.into(), signature: signature.into(), ..self }
    }

    /// The entries below `prefix`, named from there.
    pub(super) fn subtree(&self, prefix: &str) -> io::Result<Self> {
        Ok(Self::new(self.store.clone(), self.below(prefix)?.into()))
    }

    /// The size of the archive that holds the entries. `None` for a folder, and in a capture.
    pub fn archive_size(&self) -> Option<u64> {
        if let Store::Archive(blob) = &self.store { Some(blob.len()) } else { None }
    }

    /// Known without reading only in a zip.
    pub fn crc(&self, id: EntryId) -> Option<u32> {
        match &self.store {
            Store::Archive(_) => Some(self.place(id).crc),
            Store::Captured(captured) if captured.is_archive => captured.checksums[id.index()],
            _ => None,
        }
    }

    /// The month in which a jar's classes were compiled, as 12 times the year plus the months since January.
    pub fn month_built(&self) -> Option<u16> {
        /// Reproducible builds write a fixed date: one from before Java's time, or the first day of a year.
        const FIRST_YEAR: u16 = 1996;
        let Store::Archive(blob) = &self.store else { return self.captured()?.month_built };
        let mut classes = self.ids().filter(|&id| self.name(id).ends_with(".class"));
        let samples = [classes.next(), classes.next_back()].into_iter().flatten();
        let dates = samples.filter_map(|id| zip::date_of(blob, self.place(id)));
        let real = dates.filter(|&[year, month, day]| year >= FIRST_YEAR && month > 0 && (month, day) != (1, 1));
        real.map(|[year, month, _]| 12 * year + month - 1).max()
    }

    /// Its CRC-32, even if that takes reading it.
    pub fn checksum(&self, id: EntryId) -> Option<u32> {
        if let Some(captured) = self.captured() {
            return captured.checksums[id.index()];
        }
        self.crc(id).or_else(|| {
            let mut crc = flate2::Crc::new();
            crc.update(&Some(id).filter(|&id| !self.name(id).ends_with('/')).and_then(|id| self.read(id).ok())?);
            Some(crc.sum())
        })
    }

    /// In a capture that leaves out an entry's checksum: a number that its identical copies share.
    pub fn copy_group(&self, id: EntryId) -> Option<u32> {
        self.captured()?.copy_groups.get(&id).copied()
    }

    #[inline]
    pub fn captured(&self) -> Option<&Captured> {
        if let Store::Captured(captured) = &self.store { Some(captured) } else { None }
    }

    /// For reading many entries.
    pub fn reader(&self) -> EntryReader<'_> {
        EntryReader::new(&self.store, &self.entries)
    }

    /// The file itself, to be shown.
    pub fn contents(&self, id: EntryId) -> io::Result<Vec<u8>> {
        if self.captured().is_some() { Err(SourceError::NotCaptured.into()) } else { self.read(id) }
    }

    /// From a capture, an excerpt with what loading depends on: see `capture::excerpts`.
    pub fn read(&self, id: EntryId) -> io::Result<Vec<u8>> {
        self.reader().read(id).map(<[u8]>::to_vec)
    }

    pub fn read_named(&self, stored_name: &str) -> Option<Vec<u8>> {
        self.read(self.find(stored_name)?).ok()
    }

    /// An entry as a zip of its own.
    pub(super) fn open_nested(&self, id: EntryId) -> io::Result<Blob> {
        match &self.store {
            Store::Archive(blob) => zip::open_entry(blob, self.place(id), self.is_compressed(id)),
            _ => self.read(id).map(|bytes| Blob::of_bytes(bytes.into())),
        }
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        let read = || {
            let id = self.ids().rev().find(|&id| self.stored_name(id).eq_ignore_ascii_case(MANIFEST))?;
            let bytes = match self.size(id) {
                ..=limits::MANIFEST_BYTES => self.read(id),
                _ => Err(SourceError::ManifestTooLarge.into()),
            };
            Some(bytes.map_or_else(Manifest::unreadable, |bytes| Manifest::parse(&bytes)))
        };
        self.manifest.get_or_init(read).as_ref()
    }

    pub fn signature(&self) -> Option<&Signature> {
        self.signature.get_or_init(|| Signature::of(self, |name| self.read_named(name))).as_ref()
    }

    /// Whether an entry of a signed jar differs from the digest that its manifest records.
    pub fn is_altered(&self, id: EntryId) -> bool {
        if let Some(captured) = self.captured() {
            return captured.altered.contains(&id);
        }
        let recorded = self.manifest().and_then(|manifest| manifest.digest_of(self.stored_name(id)));
        recorded.is_some_and(|recorded| self.read(id).is_ok_and(|bytes| signature::digest(&bytes) != recorded))
    }

    /// Whether its manifest has the JVM look in `META-INF/versions`.
    pub fn is_multi_release(&self) -> bool {
        self.manifest().is_some_and(|manifest| manifest.mentions_multi_release && manifest.is_true("Multi-Release"))
    }

    /// A header of the manifest's main section.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.manifest()?.header(name)
    }

    /// The manifest's `Main-Class`, as `a/b/C`.
    pub fn main_class(&self) -> Option<String> {
        Some(self.header("Main-Class")?.trim().replace('.', "/"))
    }

    /// Whether both are archives with the same bytes. It reads them through.
    pub fn has_same_bytes(&self, other: &Self) -> bool {
        const PIECE: u64 = 1 << 16;
        let (Store::Archive(one), Store::Archive(other)) = (&self.store, &other.store) else {
            // In a capture, equal jars are one listing.
            return std::ptr::eq(self, other);
        };
        let piece = |blob: &Blob, start: u64| blob.read(start, PIECE.min(blob.len() - start), PIECE).ok();
        let is_equal_at = |start| piece(one, start).is_some_and(|bytes| Some(bytes) == piece(other, start));
        one.len() == other.len() && (0..one.len()).step_by(PIECE as usize).all(is_equal_at)
    }
}
