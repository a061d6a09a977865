//! The JDK's `lib/modules` file, a "jimage": a header, an index of locations and strings, then data.

use super::{Entries, SourceError};
use crate::files::zip::EntryLocation;
use crate::files::{Blob, limits, read_within};
use crate::model::Problem;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

pub const MAGIC: u32 = 0xCAFE_DADA;
pub const VERSION: u32 = 1 << 16;
const HEADER_LEN: u64 = 28;
const COMPRESSED_MAGIC: u32 = 0xCAFE_FAFA;
const COMPRESSED_HEADER_LEN: usize = 29;

/// The kinds of attribute in a location.
pub const MODULE: usize = 1;
pub const PARENT: usize = 2;
pub const BASE: usize = 3;
pub const EXTENSION: usize = 4;
pub const OFFSET: usize = 5;
const PACKED_SIZE: usize = 6;
pub const SIZE: usize = 7;
/// A kind has five bits.
const MAX_KINDS: usize = 32;

/// An image, with each module's files located but not yet named.
pub(super) struct Image {
    pub data: Arc<Data>,
    /// Each module's locations, as positions in the index.
    modules: BTreeMap<String, Vec<u32>>,
}

pub(super) struct Data {
    blob: Blob,
    big_endian: bool,
    index: Vec<u8>,
    strings_start: usize,
}

fn damaged() -> io::Error {
    SourceError::DamagedModuleImage.into()
}

fn word(bytes: &[u8], at: usize, big_endian: bool) -> io::Result<u32> {
    let bytes = *bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(damaged)?;
    Ok(if big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) })
}

impl Image {
    pub fn open(file: &Blob) -> Result<Self, Problem> {
        let header = file.read(0, HEADER_LEN, HEADER_LEN)?;
        let big_endian = word(&header, 0, true)? == MAGIC;
        let field = |number: usize| word(&header, number * 4, big_endian).map(|value| value as usize);
        if field(0)? != MAGIC as usize || field(1)? >> 16 != VERSION as usize >> 16 {
            return Err(SourceError::UnknownModuleImage.into());
        }
        let (count, locations_len, strings_len) = (field(4)?, field(5)?, field(6)?);
        // The redirect table serves lookups by hash, which listing has no use for.
        let index_start = HEADER_LEN + count as u64 * 4;
        let strings_start = count * 4 + locations_len;
        let index = file.read(index_start, (strings_start + strings_len) as u64, limits::FILE_BYTES)?;
        let blob = file.slice(index_start + index.len() as u64, u64::MAX);
        let data = Data { blob, big_endian, index, strings_start };

        let mut by_name_offset: foldhash::HashMap<u64, Vec<u32>> = Default::default();
        for slot in 0..count {
            let position =
                word(&data.index, slot * 4, big_endian)?.checked_add(count as u32 * 4).ok_or_else(damaged)?;
            by_name_offset.entry(data.location(position)?[MODULE]).or_default().push(position);
        }
        let mut modules = BTreeMap::new();
        for (name_offset, positions) in by_name_offset {
            let name = data.string(name_offset)?;
            if !["", "modules", "packages"].contains(&name) {
                modules.insert(name.to_owned(), positions);
            }
        }
        Ok(Self { data: Arc::new(data), modules })
    }

    pub fn module_names(&self) -> impl Iterator<Item = &String> {
        self.modules.keys()
    }

    pub fn entries_of(&self, module: &str) -> io::Result<Entries> {
        let mut positions = self.modules.get(module).ok_or(io::Error::from(io::ErrorKind::NotFound))?.clone();
        positions.sort_unstable();
        let mut entries = Entries::default();
        entries.reserve(positions.len(), positions.len() * 64);
        for position in positions {
            let location = self.data.location(position)?;
            let [parent, base, extension] = [PARENT, BASE, EXTENSION].map(|kind| self.data.string(location[kind]));
            let (parent, base, extension) = (parent?, base?, extension?);
            let glue = |part: &str, glue| if part.is_empty() { "" } else { glue };
            let (packed_size, size) = (location[PACKED_SIZE] as u32, location[SIZE] as u32);
            let place = EntryLocation { offset: location[OFFSET], packed_size, size, crc: 0 };
            entries.push(
                &[parent, glue(parent, "/"), base, glue(extension, "."), extension],
                place,
                packed_size != 0,
                false,
            )?;
        }
        Ok(entries.finish())
    }
}

impl Data {
    /// A location's attributes, by kind. Newer JDKs add kinds, which are passed over.
    fn location(&self, position: u32) -> io::Result<[u64; 8]> {
        let mut attributes = [0; 8];
        let mut rest = self.index.get(position as usize..self.strings_start).ok_or_else(damaged)?;
        for _ in 0..MAX_KINDS {
            let (&head, tail) = rest.split_first().ok_or_else(damaged)?;
            if head >> 3 == 0 {
                break;
            }
            let (value, tail) = tail.split_at_checked(usize::from(head & 7) + 1).ok_or_else(damaged)?;
            if let Some(slot) = attributes.get_mut(usize::from(head >> 3)) {
                *slot = value.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
            }
            rest = tail;
        }
        Ok(attributes)
    }

    fn string(&self, offset: u64) -> io::Result<&str> {
        let rest = self.index[self.strings_start..].get(offset as usize..).ok_or_else(damaged)?;
        std::str::from_utf8(&rest[..memchr::memchr(0, rest).ok_or_else(damaged)?]).map_err(|_| damaged())
    }

    pub fn read(&self, place: EntryLocation, compressed: bool) -> io::Result<Vec<u8>> {
        let len = if compressed { place.packed_size } else { place.size };
        let bytes = self.blob.read(place.offset, len.into(), limits::FILE_BYTES)?;
        if !compressed {
            return Ok(bytes);
        }
        let method = self.string(word(&bytes, 20, self.big_endian)?.into())?;
        let packed = bytes
            .get(COMPRESSED_HEADER_LEN..)
            .filter(|_| word(&bytes, 0, self.big_endian).ok() == Some(COMPRESSED_MAGIC));
        if method != "zip" {
            return Err(SourceError::ModuleImageCompression(method.to_owned()).into());
        }
        read_within(flate2::bufread::ZlibDecoder::new(packed.ok_or_else(damaged)?), limits::FILE_BYTES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unknown_kinds_of_attribute_are_passed_over() {
        let attribute = |kind: usize, value: u8| [(kind << 3) as u8, value];
        let kinds = [MODULE, PARENT, BASE, EXTENSION, 8, 9, 31, OFFSET, PACKED_SIZE, SIZE];
        let mut index: Vec<u8> = kinds.into_iter().flat_map(|kind| attribute(kind, 10 + kind as u8)).collect();
        index.push(0);
        let data = Data { blob: Blob::of_bytes(Arc::default()), big_endian: false, strings_start: index.len(), index };
        assert_eq!(data.location(0).unwrap(), [0, 11, 12, 13, 14, 15, 16, 17]);
    }
}
