//! Follows references under ZGC, as its load barrier does.
//!
//! ZGC moves objects without updating the references to them. Each reference carries *color* bits that tell whether
//! it was written before the last relocation. If so, the object's new place is in a forwarding table.

use super::tables::{Tables, unknown};
use crate::live::ReadError;
use crate::live::memory::{Address, Cache, Read, Torn, ensure};

const MAX_FORWARDING_ENTRIES: u64 = 1 << 20;
/// The heap has a forwarding table for each granule of this many bits.
const GRANULE_SHIFT: u32 = 21;

/// A generational reference is an address above 16 bits of metadata. One of four *remapped* bits is set: its
/// position says how far to shift, and counts young relocations in its low bit and old ones in its high bit.
const REMAPPED_SHIFT: u32 = 12;
const REMAPPED_MASK: u64 = 0b1111;
const METADATA_BITS: u32 = 16;
/// Both are set only in a field that points into the old generation or was relocated with it.
const REMEMBERED_MASK: u64 = 0b11_0000;

type Known<T> = Result<T, ReadError>;

pub struct Zgc {
    /// Holds the color of references that are up to date.
    good_color: Address,
    /// The bits of an address that are its offset in the heap.
    offset_mask: u64,
    colors: Colors,
    forwarding: Forwarding,
}

/// A generation's array of `ZForwarding` pointers, one for each granule.
#[derive(Clone, Copy)]
struct Granules {
    count: u64,
    array: Address,
}

impl Granules {
    fn at(cache: &Cache, map: Address) -> Read<Self> {
        let granules = Self { count: cache.u64(map)?, array: cache.pointer(map + 8)? };
        ensure(granules.count.is_power_of_two()).map(|()| granules)
    }
}

enum Colors {
    /// The color is in the high bits, and the heap is mapped once for each color.
    SingleGeneration {
        stale_colors: Address,
        granules: Granules,
    },
    Generational {
        young: Granules,
        old: Granules,
    },
}

/// The layout of a `ZForwarding`, the hash table for one relocated page.
struct Forwarding {
    page_start: u64,
    alignment_shift: u64,
    length: u64,
    entries: u64,
}

impl Zgc {
    pub fn new(cache: &Cache, tables: &Tables, collected_heap: Address) -> Known<Self> {
        // Java 21 to 23 have both kinds, and there the older one's names start with X.
        let has_both = tables.size("XHeap").is_ok();
        let prefix = if has_both && !tables.is_on(cache, "ZGenerational")? { "X" } else { "Z" };
        let offset = |field: &str| tables.offset(&format!("{prefix}{field}"));
        let pointer = |address| cache.pointer(address).map_err(|Torn| unknown("ZGC"));
        let globals = pointer(tables.address(&[&format!("{prefix}GlobalsForVMStructs::_instance_p")])?)?;
        let global = |name: &str| pointer(globals + offset(&format!("GlobalsForVMStructs::_{prefix}{name}"))?);
        let heap = collected_heap + offset("CollectedHeap::_heap")?;
        let (good_color, colors) = match offset("Heap::_forwarding_table") {
            Ok(table) => {
                let granules = Granules::at(cache, heap + table).map_err(|Torn| unknown("ZForwardingTable"))?;
                let stale_colors = global("AddressWeakBadMask")?;
                (global("AddressGoodMask")?, Colors::SingleGeneration { stale_colors, granules })
            }
            // Other processors arrange the color bits differently.
            Err(_) if cfg!(target_arch = "x86_64") => {
                let (page_table, size) = (heap + offset("Heap::_page_table")?, tables.size("ZHeap")?);
                let colors = find_generations(cache, heap, size, page_table).map_err(|Torn| unknown("ZGeneration"))?;
                (global("PointerLoadGoodMask")?, colors)
            }
            Err(error) => return Err(error),
        };
        let forwarding = Forwarding {
            page_start: offset("Forwarding::_virtual")? + offset("VirtualMemory::_start")?,
            alignment_shift: offset("Forwarding::_object_alignment_shift")?,
            length: offset("Forwarding::_entries")? + offset("AttachedArrayForForwarding::_length")?,
            entries: tables.size(&format!("{prefix}Forwarding"))?.next_multiple_of(8),
        };
        Ok(Self { good_color, offset_mask: pointer(global("AddressOffsetMask")?)?.0, colors, forwarding })
    }

    /// The good color, which changes when a relocation starts.
    pub fn color(&self, cache: &Cache) -> Read<u64> {
        cache.u64(self.good_color)
    }

    /// Where the object behind a colored reference is now.
    pub fn resolve(&self, cache: &Cache, reference: u64) -> Read<Address> {
        let good_color = self.color(cache)?;
        match self.colors {
            Colors::SingleGeneration { .. } if reference == 0 => Ok(Address(0)),
            Colors::SingleGeneration { stale_colors, granules } => {
                let address = Address(reference & self.offset_mask | good_color);
                let is_stale = reference & cache.u64(stale_colors)? != 0;
                if is_stale { self.forward(cache, granules, address) } else { Ok(address) }
            }
            Colors::Generational { .. } if reference >> METADATA_BITS == 0 => Ok(Address(0)),
            Colors::Generational { young, old } => {
                let (then, now) = (relocation_parities(reference)?, relocation_parities(good_color)?);
                let address = Address(reference >> (REMAPPED_SHIFT + 1 + then));
                let generation = match then ^ now {
                    0b00 => return Ok(address),
                    0b01 => young,
                    0b10 => old,
                    _ if reference & REMEMBERED_MASK == REMEMBERED_MASK => old,
                    _ if self.table_for(cache, young, address)?.is_some() => young,
                    _ => old,
                };
                self.forward(cache, generation, address)
            }
        }
    }

    /// The forwarding table of the page that held this address, if it is being relocated or just was.
    fn table_for(&self, cache: &Cache, granules: Granules, address: Address) -> Read<Option<Address>> {
        let granule = (address.0 & self.offset_mask) >> GRANULE_SHIFT;
        ensure(granule < granules.count)?;
        Ok(cache.pointer(granules.array + granule * 8)?.non_null())
    }

    /// An object's new address, or the old one if it has not moved.
    fn forward(&self, cache: &Cache, granules: Granules, address: Address) -> Read<Address> {
        // From the lowest bit up, an entry has a flag that it is used, the new offset and the old index in the page.
        const OFFSET_BITS: u32 = 45;

        let Some(table) = self.table_for(cache, granules, address)? else { return Ok(address) };
        let layout = &self.forwarding;
        let in_page = (address.0 & self.offset_mask).checked_sub(cache.u64(table + layout.page_start)?).ok_or(Torn)?;
        let index = in_page.checked_shr(cache.u32(table + layout.alignment_shift)?).ok_or(Torn)?;
        let length = cache.u64(table + layout.length)?;
        ensure(length.is_power_of_two() && length <= MAX_FORWARDING_ENTRIES)?;
        for position in (u64::from(wang_hash(index as u32))..).take(length as usize) {
            let entry = cache.u64(table + layout.entries + position % length * 8)?;
            if entry & 1 == 0 {
                return Ok(address);
            }
            if entry >> (1 + OFFSET_BITS) == index {
                return Ok(Address(address.0 & !self.offset_mask | (entry >> 1) & ((1 << OFFSET_BITS) - 1)));
            }
        }
        Err(Torn)
    }
}

/// The position of the remapped bit in a generational reference or color.
fn relocation_parities(reference: u64) -> Read<u32> {
    let bits = reference >> REMAPPED_SHIFT & REMAPPED_MASK;
    ensure(bits.is_power_of_two()).map(|()| bits.trailing_zeros())
}

/// Finds the two `ZGeneration`s in the `ZHeap`, which does not publish them.
///
/// Each starts with its number, a pointer to the page allocator, a pointer to the page table, and its forwarding
/// table.
fn find_generations(cache: &Cache, heap: Address, heap_size: u64, page_table: Address) -> Read<Colors> {
    let mut generations = Vec::new();
    for generation in (0..heap_size.saturating_sub(40)).step_by(8).map(|offset| heap + offset) {
        if cache.pointer(generation + 16)? == page_table
            && let Ok(granules) = Granules::at(cache, generation + 24)
        {
            generations.push((cache.u8(generation)?, granules));
        }
    }
    generations.sort_unstable_by_key(|(number, _)| *number);
    match generations[..] {
        [(0, young), (1, old)] => Ok(Colors::Generational { young, old }),
        _ => Err(Torn),
    }
}

/// Thomas Wang's hash of 32-bit integers, by which a forwarding table places its entries.
fn wang_hash(key: u32) -> u32 {
    let fold = |value: u32, shift: u32| value ^ (value >> shift);
    let spread = fold(key.wrapping_mul(32_767).wrapping_sub(1), 12);
    fold(fold(spread.wrapping_mul(5), 4).wrapping_mul(2057), 16)
}
