//! The tables in which HotSpot describes its own structures, constants and flags.

use super::exports::Exports;
use crate::live::ReadError;
use crate::live::memory::{Address, Cache, Read, Torn};
use foldhash::HashMap;

const MAX_ROWS: u64 = 1 << 14;
const MAX_NAME_LENGTH: usize = 512;
/// No structure is this large. The limit keeps sums and products of offsets from overflowing.
const MAX_OFFSET: u64 = 1 << 20;

/// Fields are named `Type::_field`.
#[derive(Default)]
pub struct Tables {
    offsets: HashMap<String, u64>,
    /// The address of each static field.
    statics: HashMap<String, Address>,
    /// The C++ type of each field that is not static.
    field_types: HashMap<String, String>,
    sizes: HashMap<String, u64>,
    constants: HashMap<String, u64>,
    /// The address of each `-XX` flag's value.
    flags: HashMap<String, Address>,
}

pub fn unknown(what: &str) -> ReadError {
    ReadError::UnknownLayout(format!("no usable {what}"))
}

/// One exported table: an array of rows, ended by a row without a name.
struct Table<'a> {
    cache: &'a Cache<'a>,
    exports: &'a Exports,
    /// The common part of its symbols' names, such as `Struct`.
    kind: &'static str,
}

impl Table<'_> {
    fn exported(&self, suffix: &str) -> Read<u64> {
        self.cache.u64(*self.exports.get(&format!("{}{suffix}", self.kind)).ok_or(Torn)?)
    }

    fn column(&self, name: &str) -> Read<u64> {
        self.exported(&format!("Entry{name}Offset"))
    }

    /// The address and the name of each row.
    fn rows(&self, name_column: &str) -> Read<Vec<(Address, String)>> {
        let (first, stride) = (Address(self.exported("s")?), self.exported("EntryArrayStride")?);
        let name_column = self.column(name_column)?;
        let mut rows = Vec::new();
        for index in 0..MAX_ROWS {
            let row = first + index.wrapping_mul(stride);
            match text(self.cache, row + name_column)? {
                Some(name) => rows.push((row, name)),
                None => return Ok(rows),
            }
        }
        Err(Torn)
    }
}

fn text(cache: &Cache, slot: Address) -> Read<Option<String>> {
    cache.pointer(slot)?.non_null().map(|text| cache.c_string(text, MAX_NAME_LENGTH)).transpose()
}

impl Tables {
    pub fn read(cache: &Cache, exports: &Exports) -> Result<Self, ReadError> {
        let table = |kind| Table { cache, exports, kind };
        let mut tables = Self::default();
        if !exports.contains_key("Structs") {
            return Err(unknown("gHotSpotVMStructs"));
        }
        // The dynamic linker and the library's initializers fill the tables, so for a moment they are incomplete.
        tables.read_fields(&table("Struct")).map_err(|Torn| ReadError::Starting)?;
        if tables.offsets.is_empty() {
            return Err(ReadError::Starting);
        }
        tables.read_sizes(&table("Type")).map_err(|Torn| unknown("table of types"))?;
        let ints = tables.read_constants(&table("IntConstant"), |value| cache.u32(value).map(u64::from));
        let longs = tables.read_constants(&table("LongConstant"), |value| cache.u64(value));
        ints.and(longs).map_err(|Torn| unknown("table of constants"))?;
        tables.read_flags(cache).map_err(|Torn| unknown("table of flags"))?;
        Ok(tables)
    }

    fn read_fields(&mut self, table: &Table) -> Read<()> {
        let cache = table.cache;
        let (field_name, field_type) = (table.column("FieldName")?, table.column("TypeString")?);
        let (is_static, address, offset) =
            (table.column("IsStatic")?, table.column("Address")?, table.column("Offset")?);
        for (row, type_name) in table.rows("TypeName")? {
            let name = format!("{type_name}::{}", text(cache, row + field_name)?.ok_or(Torn)?);
            if cache.u32(row + is_static)? != 0 {
                self.statics.insert(name, cache.pointer(row + address)?);
            } else {
                self.field_types.insert(name.clone(), text(cache, row + field_type)?.unwrap_or_default());
                self.offsets.insert(name, cache.u64(row + offset)?);
            }
        }
        Ok(())
    }

    fn read_sizes(&mut self, table: &Table) -> Read<()> {
        let size = table.column("Size")?;
        for (row, name) in table.rows("TypeName")? {
            self.sizes.insert(name, table.cache.u64(row + size)?);
        }
        Ok(())
    }

    fn read_constants(&mut self, table: &Table, read_value: impl Fn(Address) -> Read<u64>) -> Read<()> {
        let value = table.column("Value")?;
        for (row, name) in table.rows("Name")? {
            self.constants.insert(name, read_value(row + value)?);
        }
        Ok(())
    }

    fn read_flags(&mut self, cache: &Cache) -> Read<()> {
        let flag = if self.sizes.contains_key("JVMFlag") { "JVMFlag" } else { "Flag" };
        let address = |field: &str| self.address(&[&format!("{flag}::{field}")]).map_err(|_| Torn);
        let offset = |field: &str| self.offset(&format!("{flag}::{field}")).map_err(|_| Torn);
        let (first, count) = (cache.pointer(address("flags")?)?, cache.u64(address("numFlags")?)?);
        let (name, value, stride) = (offset("_name")?, offset("_addr")?, self.size(flag).map_err(|_| Torn)?);
        // The last row only marks the end.
        for row in (0..count.saturating_sub(1).min(MAX_ROWS)).map(|index| first + index * stride) {
            if let Some(name) = text(cache, row + name)? {
                self.flags.insert(name, cache.pointer(row + value)?);
            }
        }
        Ok(())
    }

    pub fn offset(&self, field: &str) -> Result<u64, ReadError> {
        self.offsets.get(field).copied().filter(|offset| *offset < MAX_OFFSET).ok_or_else(|| unknown(field))
    }

    pub fn field_type(&self, field: &str) -> Option<&str> {
        self.field_types.get(field).map(String::as_str)
    }

    /// The address of a static field, which different releases know by these different names.
    pub fn address(&self, names: &[&str]) -> Result<Address, ReadError> {
        names.iter().find_map(|name| self.statics.get(*name).copied()).ok_or_else(|| unknown(names[0]))
    }

    pub fn size(&self, type_name: &str) -> Result<u64, ReadError> {
        self.sizes.get(type_name).copied().filter(|size| *size < MAX_OFFSET).ok_or_else(|| unknown(type_name))
    }

    pub fn constant(&self, name: &str) -> Result<u64, ReadError> {
        self.constants.get(name).copied().ok_or_else(|| unknown(name))
    }

    /// The value of a boolean flag. One that this build lacks is off.
    pub fn is_on(&self, cache: &Cache, flag: &str) -> Result<bool, ReadError> {
        let value = self.flags.get(flag).and_then(|value| value.non_null());
        value.map_or(Ok(false), |value| cache.u8(value).map(|value| value != 0).map_err(|Torn| unknown(flag)))
    }
}
