//! Reads a zip's entries.

mod directory;

pub use directory::{Directory, Fingerprint};

use super::{Blob, Compression, ReadError};
use flate2::{Decompress, FlushDecompress, Status};
use rawzip::{CompressionMethod, ReaderAt, ZipFileHeaderRecord};
use std::cell::RefCell;
use std::io;

const LOCAL_HEADER: &[u8; 4] = b"PK\x03\x04";
const LOCAL_HEADER_LEN: u64 = 30;
/// With its name and extra field.
const USUAL_HEADER_LEN: u64 = 200;
const MAX_READ_AHEAD: u64 = 64 << 10;
/// The inflater's fast loop needs room for the longest match.
const OUTPUT_SLACK: usize = 300;

thread_local! {
    // It is costly to set up, next to the small classes that most are.
    static INFLATER: RefCell<Decompress> = RefCell::new(Decompress::new(false));
}

/// Where an entry's bytes are. It is loosely aligned, so that it needs no padding.
#[derive(Debug, Clone, Copy, Default)]
#[repr(C, packed(4))]
pub struct EntryLocation {
    pub offset: u64,
    pub packed_size: u32,
    pub size: u32,
    pub crc: u32,
}

impl EntryLocation {
    #[inline]
    pub fn of(record: &ZipFileHeaderRecord) -> Self {
        let clamp = |size: u64| u32::try_from(size).unwrap_or(u32::MAX);
        Self {
            offset: record.local_header_offset(),
            packed_size: clamp(record.compressed_size_hint()),
            size: clamp(record.uncompressed_size_hint()),
            crc: record.crc32(),
        }
    }
}

#[inline]
pub fn is_compressed(record: &ZipFileHeaderRecord) -> bool {
    record.compression_method() != CompressionMethod::STORE
}

#[inline]
pub fn has_a_known_method(record: &ZipFileHeaderRecord) -> bool {
    [CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&record.compression_method())
}

/// Where an entry's data starts.
fn data_offset(place: EntryLocation, header: &[u8]) -> io::Result<u64> {
    match header.first_chunk::<30>() {
        Some(&[.., n0, n1, e0, e1]) if header.starts_with(LOCAL_HEADER) => {
            let (name_len, extra_len) = (u16::from_le_bytes([n0, n1]), u16::from_le_bytes([e0, e1]));
            Ok(place.offset + LOCAL_HEADER_LEN + u64::from(name_len) + u64::from(extra_len))
        }
        _ => Err(ReadError::EntryMisplaced.into()),
    }
}

/// The year, month and day in an entry's local header.
pub fn date_of(zip: &Blob, place: EntryLocation) -> Option<[u16; 3]> {
    const DATE_OFFSET: u64 = 12;
    let bytes = zip.read(place.offset.checked_add(DATE_OFFSET)?, 2, 2).ok()?;
    let date = u16::from_le_bytes(*bytes.first_chunk()?);
    Some([1980 + (date >> 9), (date >> 5) & 0xF, date & 0x1F])
}

/// An entry as a file of its own, which is never held whole.
pub fn open_entry(zip: &Blob, place: EntryLocation, compressed: bool) -> io::Result<Blob> {
    let header = zip.read(place.offset, LOCAL_HEADER_LEN, LOCAL_HEADER_LEN)?;
    let data = zip.slice(data_offset(place, &header)?, place.packed_size.into());
    Ok(if compressed { data.unpacked(Compression::Deflate, place.size.into()) } else { data })
}

/// Reads entries of one zip into buffers that it keeps. Neighbours come from one read of the file.
#[derive(Default)]
pub struct EntryReader {
    window: Window,
    inflated: Vec<u8>,
}

impl EntryReader {
    pub fn read(&mut self, zip: &Blob, place: EntryLocation, compressed: bool, limit: u64) -> io::Result<&[u8]> {
        let (packed_size, size) = (u64::from(place.packed_size), place.size as usize);
        if packed_size.max(size as u64) > limit {
            return Err(ReadError::TooLarge(limit).into());
        }
        let header = self.window.show(zip, place.offset, LOCAL_HEADER_LEN, USUAL_HEADER_LEN + packed_size)?;
        let data = data_offset(place, header)?;
        let packed = self.window.show(zip, data, packed_size, packed_size)?;
        if !compressed {
            return Ok(packed);
        }
        // The output is bounded by the declared size, so a zip bomb has nowhere to go.
        let inflated = first_bytes(&mut self.inflated, size + OUTPUT_SLACK);
        let is_whole = INFLATER.with_borrow_mut(|inflater| {
            inflater.reset(false);
            let status = inflater.decompress(packed, inflated, FlushDecompress::Finish);
            matches!(status, Ok(Status::StreamEnd)) && inflater.total_out() == size as u64
        });
        if is_whole || size == 0 { Ok(&inflated[..size]) } else { Err(ReadError::DamagedData.into()) }
    }
}

/// The part of a file that was read last.
#[derive(Default)]
struct Window {
    buffer: Vec<u8>,
    start: u64,
    len: u64,
    /// Doubles for as long as reading goes forward in small steps.
    read_ahead: u64,
}

impl Window {
    /// `needed` bytes from `start` on. If that takes a read, it takes in at least `wanted`.
    fn show(&mut self, file: &Blob, start: u64, needed: u64, wanted: u64) -> io::Result<&[u8]> {
        if start.saturating_add(needed) > file.len() {
            return Err(ReadError::CutShort.into());
        }
        let end = self.start + self.len;
        if start < self.start || start + needed > end {
            let goes_on = self.len > 0 && (self.start..end + MAX_READ_AHEAD).contains(&start);
            self.read_ahead = if goes_on { (self.read_ahead * 2).clamp(16 << 10, MAX_READ_AHEAD) } else { 0 };
            let len = wanted.max(self.read_ahead).min(file.len() - start);
            self.len = 0;
            file.read_exact_at(first_bytes(&mut self.buffer, len as usize), start)?;
            (self.start, self.len) = (start, len);
        }
        Ok(&self.buffer[(start - self.start) as usize..][..needed as usize])
    }
}

/// Grows the buffer if it must, so that no byte is zeroed twice.
fn first_bytes(buffer: &mut Vec<u8>, len: usize) -> &mut [u8] {
    if buffer.len() < len {
        buffer.resize(len, 0);
    }
    &mut buffer[..len]
}
