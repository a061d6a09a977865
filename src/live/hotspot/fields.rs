//! The instance fields that a class declares.

use super::constant_pool::ConstantPool;
use super::layout::FieldTable;
use super::{Hotspot, Klass};
use crate::live::memory::{Address, Read, Torn};

/// A class has at most 65,535 fields, and none takes this many bytes.
const MAX_TABLE_LENGTH: usize = 65_536 * 40;
const ACC_STATIC: u32 = 0x0008;

/// An instance field.
pub struct Field {
    pub name: String,
    /// The first character of its descriptor, such as `I`, `L` or `[`.
    pub kind: u8,
    pub offset: u64,
}

/// A field as either table gives it.
struct Row {
    access_flags: u32,
    name_index: u32,
    descriptor_index: u32,
    offset: u32,
    /// True for a field that the VM added. Its indices then refer to the VM's own symbols.
    is_injected: bool,
}

impl Hotspot<'_> {
    pub fn instance_fields(&self, klass: Klass) -> Read<Vec<Field>> {
        let rows = match self.layout.klass.fields {
            FieldTable::Shorts(table) => self.rows_of_shorts(self.pointer(klass.0 + table)?)?,
            FieldTable::Stream(table) => self.rows_of_stream(self.pointer(klass.0 + table)?)?,
        };
        let pool = self.pool_of(klass)?;
        rows.iter().filter(|row| row.access_flags & ACC_STATIC == 0).map(|row| self.field(&pool, row)).collect()
    }

    fn field(&self, pool: &ConstantPool, row: &Row) -> Read<Field> {
        let text = |index: u32| match row.is_injected {
            true => self.symbol(self.pointer(self.layout.symbol.vm_symbols + u64::from(index) * 8)?),
            false => self.symbol(pool.symbol(index.try_into().map_err(|_| Torn)?)?),
        };
        let kind = text(row.descriptor_index)?.bytes().next().ok_or(Torn)?;
        Ok(Field { name: text(row.name_index)?, kind, offset: row.offset.into() })
    }

    fn rows_of_shorts(&self, table: Address) -> Read<Vec<Row>> {
        const SLOTS: usize = 6;
        const INJECTED: u32 = 0x0400;
        const HAS_GENERIC_SIGNATURE: u32 = 0x0800;
        const OFFSET_TAG_BITS: u32 = 2;

        let mut end = self.length(table, MAX_TABLE_LENGTH)?;
        let bytes = self.bytes(table + self.layout.array.shorts, end * 2)?;
        let shorts: Vec<u32> = bytes.as_chunks().0.iter().map(|pair| u16::from_ne_bytes(*pair).into()).collect();
        let mut rows = Vec::new();
        for &[access_flags, name_index, descriptor_index, _, low, high] in shorts.as_chunks::<SLOTS>().0 {
            if (rows.len() + 1) * SLOTS > end {
                break;
            }
            // Generic signatures take one slot each at the end of the table.
            if access_flags & HAS_GENERIC_SIGNATURE != 0 {
                end -= 1;
            }
            let offset = (high << 16 | low) >> OFFSET_TAG_BITS;
            rows.push(Row {
                access_flags,
                name_index,
                descriptor_index,
                offset,
                is_injected: access_flags & INJECTED != 0,
            });
        }
        Ok(rows)
    }

    fn rows_of_stream(&self, table: Address) -> Read<Vec<Row>> {
        const INJECTED: u32 = 1 << 1;
        /// An initial value, a generic signature and a contention group: each adds a number to the row.
        const OPTIONAL_PARTS: u32 = 1 << 0 | 1 << 2 | 1 << 4;

        let mut bytes = self.bytes(table + self.layout.array.bytes, self.length(table, MAX_TABLE_LENGTH)?)?.into_iter();
        let mut next = || unsigned5(&mut bytes);
        let (declared, injected) = (next()?, next()?);
        let mut rows = Vec::new();
        for _ in 0..declared.saturating_add(injected) {
            let [name_index, descriptor_index, offset, access_flags, flags] =
                [next()?, next()?, next()?, next()?, next()?];
            for _ in 0..(flags & OPTIONAL_PARTS).count_ones() {
                next()?;
            }
            rows.push(Row { access_flags, name_index, descriptor_index, offset, is_injected: flags & INJECTED != 0 });
        }
        Ok(rows)
    }
}

/// Decodes a number in HotSpot's UNSIGNED5: up to five digits, each stored plus one and worth 64 times the one
/// before. A byte below 192 is the last.
fn unsigned5(bytes: &mut impl Iterator<Item = u8>) -> Read<u32> {
    let mut sum = 0_u32;
    for position in 0..5 {
        let byte = bytes.next().ok_or(Torn)?;
        let digit = byte.checked_sub(1).ok_or(Torn)?;
        sum = sum.wrapping_add(u32::from(digit) << (6 * position));
        if byte < 192 {
            break;
        }
    }
    Ok(sum)
}
