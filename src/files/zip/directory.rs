//! Finds a zip's central directory as the JVM does.

use super::LOCAL_HEADER;
use crate::files::{Blob, ReadError, limits};
use foldhash::quality::RandomState;
use rawzip::{ReaderAt, ZipArchive, ZipFileHeaderRecord, ZipLocator};
use std::cell::RefCell;
use std::hash::BuildHasher;
use std::io;
use std::sync::LazyLock;

const END_RECORD: &[u8; 4] = b"PK\x05\x06";
const END_RECORD_LEN: u64 = 22;
/// The JVM looks no further back than the longest possible comment.
const END_RECORD_SEARCH: u64 = END_RECORD_LEN + 0xFFFF;
const CENTRAL_HEADER: &[u8; 4] = b"PK\x01\x02";
const CENTRAL_HEADER_LEN: u64 = 46;

thread_local! {
    // It is costly to set up, next to the small jars that most are.
    static RECORD_BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE]);
}

/// Equal for zips with the same entries in the same places. It holds for this run only.
#[derive(PartialEq, Eq, Hash)]
pub struct Fingerprint([u64; 2]);

pub struct Directory<'a> {
    archive: ZipArchive<Tail<'a>>,
}

/// A file whose last part, from `start` on, is in memory.
struct Tail<'a> {
    file: &'a Blob,
    start: u64,
    bytes: Vec<u8>,
}

impl ReaderAt for Tail<'_> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        match offset.checked_sub(self.start) {
            Some(inside) => self.bytes.read_at(buffer, inside),
            None => self.file.read_at(buffer, offset),
        }
    }
}

impl<'a> Directory<'a> {
    pub fn of(file: &'a Blob) -> io::Result<Self> {
        let ending_at = |end| {
            let locator = ZipLocator::new().max_search_space(END_RECORD_SEARCH);
            locator.locate_in_reader(Tail { file, start: u64::MAX, bytes: Vec::new() }, &mut [0; 1024], end).ok()
        };
        let archive = match ending_at(file.len()).filter(|archive| archive.end_offset() == file.len()) {
            Some(archive) => Some(archive),
            None => true_end_record(file)?.and_then(|at| ending_at(at + END_RECORD_LEN)),
        };
        let Some(mut archive) = archive else { return Err(ReadError::NotAZip(file.format()?).into()) };
        let start = archive.directory_offset().min(archive.eocd_offset());
        let len = archive.end_offset() - start;
        if len > limits::NAME_BYTES as u64 {
            return Err(ReadError::TooManyFiles.into());
        }
        *archive.get_mut() = Tail { file, start, bytes: file.read(start, len, len)? };
        Ok(Self { archive })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        static HASHERS: LazyLock<[RandomState; 2]> = LazyLock::new(Default::default);
        let Tail { start, bytes, .. } = self.archive.get_ref();
        Fingerprint(HASHERS.each_ref().map(|hasher| hasher.hash_one((start, bytes))))
    }

    pub fn has_trailing_bytes(&self) -> bool {
        self.archive.end_offset() < self.archive.get_ref().file.len()
    }

    /// About how many entries there are, and how many bytes their names take at most.
    pub fn size_hint(&self) -> (usize, usize) {
        let len = self.archive.get_ref().bytes.len() as u64;
        let count = self.archive.entries_hint().min(len / CENTRAL_HEADER_LEN);
        (count as usize, (len - count * CENTRAL_HEADER_LEN) as usize)
    }

    /// `visit` must not go through another directory.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(&ZipFileHeaderRecord) -> io::Result<()>) -> io::Result<()> {
        RECORD_BUFFER.with_borrow_mut(|buffer| {
            let mut records = self.archive.entries(buffer);
            while let Some(record) = records.next_entry().map_err(ReadError::DamagedZipIndex)? {
                visit(&record)?;
            }
            Ok(())
        })
    }
}

/// A comment may hold the end record's signature. The JVM takes the last record that either ends with the file, or
/// leads to a directory and a first entry.
fn true_end_record(blob: &Blob) -> io::Result<Option<u64>> {
    let start = blob.len().saturating_sub(END_RECORD_SEARCH);
    let tail = blob.read(start, blob.len() - start, END_RECORD_SEARCH)?;
    let has_at = |at: Option<u64>, signature: &[u8; 4]| {
        at.is_some_and(|at| blob.read(at, 4, 4).is_ok_and(|found| found == signature))
    };
    let is_true = |found: &usize| {
        let Some(&[.., l0, l1, l2, l3, o0, o1, o2, o3, c0, c1]) = tail[*found..].first_chunk::<22>() else {
            return false;
        };
        let at = start + *found as u64;
        let directory = at.checked_sub(u32::from_le_bytes([l0, l1, l2, l3]).into());
        let first_entry = directory.and_then(|at| at.checked_sub(u32::from_le_bytes([o0, o1, o2, o3]).into()));
        at + END_RECORD_LEN + u64::from(u16::from_le_bytes([c0, c1])) == blob.len()
            || (has_at(directory, CENTRAL_HEADER) && has_at(first_entry, LOCAL_HEADER))
    };
    Ok(memchr::memmem::rfind_iter(&tail, END_RECORD).find(is_true).map(|found| start + found as u64))
}
