//! The `gHotSpotVM*` symbols of `libjvm.so`.
//!
//! They are read from the library as it is mapped, never from its file, which may have been replaced or may lie in
//! another mount namespace.

use crate::live::ReadError;
use crate::live::memory::{Address, Cache};
use foldhash::HashMap;
use object::elf::{self, Dyn64, FileHeader64, Sym64};
use object::read::elf::{Dyn, FileHeader, GnuHashTable, HashTable, ProgramHeader, Sym};
use object::{NativeEndian, StringTable, pod};

type Header = FileHeader64<NativeEndian>;

const PREFIX: &[u8] = b"gHotSpotVM";
/// Enough for the file header and the program headers.
const HEADERS_SIZE: usize = 2048;
const MAX_TABLE_SIZE: u64 = 1 << 24;

/// The address of each symbol, by the rest of its name.
pub type Exports = HashMap<String, Address>;

pub fn read(cache: &Cache, library: Address) -> Result<Exports, ReadError> {
    find(cache, library).ok_or_else(|| ReadError::UnknownLayout("libjvm.so is not a 64-bit ELF library".into()))
}

fn find(cache: &Cache, library: Address) -> Option<Exports> {
    let endian = NativeEndian;
    let table = |address: Address, size: u64| cache.bytes(address, size.min(MAX_TABLE_SIZE) as usize).ok();
    let headers = cache.bytes(library, HEADERS_SIZE).ok()?;
    let segments = Header::parse(&*headers).ok()?.program_headers(endian, &*headers).ok()?;
    let segment = |kind| segments.iter().find(|segment| segment.p_type(endian) == kind);
    let bias = Address(library.0.wrapping_sub(segment(elf::PT_LOAD)?.p_vaddr(endian)));

    let dynamic = segment(elf::PT_DYNAMIC)?;
    let dynamic = table(bias + dynamic.p_vaddr(endian), dynamic.p_memsz(endian))?;
    let dynamic: &[Dyn64<NativeEndian>] = pod::slice_from_all_bytes(&dynamic).ok()?;
    let value = |tag| dynamic.iter().find(|entry| entry.d_tag(endian) == tag).map(|entry| entry.d_val(endian));
    // glibc relocates these entries in place, and musl does not.
    let address = |tag| value(tag).map(|value| if value < library.0 { bias + value } else { Address(value) });

    // Only a hash table tells how many symbols there are, and nothing tells its size: read more until it parses.
    let mut sizes = (8..=MAX_TABLE_SIZE.ilog2()).map(|power| 1 << power);
    let symbol_count = sizes.find_map(|size| match address(elf::DT_GNU_HASH) {
        Some(hashes) => GnuHashTable::<Header>::parse(endian, &table(hashes, size)?).ok()?.symbol_table_length(endian),
        None => {
            let hashes = table(address(elf::DT_HASH)?, size)?;
            Some(HashTable::<Header>::parse(endian, &hashes).ok()?.symbol_table_length())
        }
    })?;
    let symbols = table(address(elf::DT_SYMTAB)?, u64::from(symbol_count) * size_of::<Sym64<NativeEndian>>() as u64)?;
    let symbols: &[Sym64<NativeEndian>] = pod::slice_from_all_bytes(&symbols).ok()?;
    let names = table(address(elf::DT_STRTAB)?, value(elf::DT_STRSZ)?)?;
    let export = |symbol: &Sym64<NativeEndian>| {
        let name = symbol.name(endian, StringTable::<&[u8]>::new(&names)).ok()?.strip_prefix(PREFIX)?;
        Some((String::from_utf8_lossy(name).into_owned(), bias + symbol.st_value(endian)))
    };
    Some(symbols.iter().filter_map(export).collect())
}
