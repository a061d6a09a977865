//! An imaginary `libjvm.so` as it is mapped: ELF headers, exported symbols, and the tables that they point to.

use super::Image;
use std::collections::BTreeMap;

/// Where each part starts, from the start of the library.
const DYNAMIC: u64 = 0x100;
const HASHES: u64 = 0x200;
const SYMBOLS: u64 = 0x400;
const NAMES: u64 = 0x800;
const DATA: u64 = 0x1000;

/// What the library says about the VM's structures.
#[derive(Clone, Default)]
pub struct Library {
    pub offsets: BTreeMap<String, u64>,
    /// The fields whose type is `OopHandle`.
    pub handles: Vec<&'static str>,
    pub statics: BTreeMap<String, u64>,
    pub sizes: BTreeMap<String, u64>,
    pub constants: BTreeMap<String, u64>,
}

/// The library's data, and the symbols that point into it.
struct Writer<'a> {
    image: &'a mut Image,
    next: u64,
    exports: Vec<(String, u64)>,
}

fn bytes_of(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

impl Library {
    pub fn write(&self, image: &mut Image) {
        let mut writer = Writer { next: image.library.0 + DATA, image, exports: Vec::new() };
        let mut fields = Vec::new();
        for (table, is_static) in [(&self.offsets, false), (&self.statics, true)] {
            for (name, value) in table {
                let field_type = if self.handles.contains(&name.as_str()) { "OopHandle" } else { "int" };
                let (owner, field) = name.split_once("::").expect("a field is named after its type");
                let names = [owner, field, field_type].map(|text| writer.add(text.as_bytes()));
                fields.extend(names.into_iter().chain([is_static.into(), *value, *value]));
            }
        }
        writer.table("Struct", &["TypeName", "FieldName", "TypeString", "IsStatic", "Offset", "Address"], &fields);
        let tables = [
            ("Type", ["TypeName", "Size"], &self.sizes),
            ("IntConstant", ["Name", "Value"], &self.constants),
            ("LongConstant", ["Name", "Value"], &BTreeMap::new()),
        ];
        for (kind, columns, values) in tables {
            let cells: Vec<u64> =
                values.iter().flat_map(|(name, value)| [writer.add(name.as_bytes()), *value]).collect();
            writer.table(kind, &columns, &cells);
        }
        writer.write_elf();
    }
}

impl Writer<'_> {
    /// Adds these bytes and at least one zero, and returns their address.
    fn add(&mut self, bytes: &[u8]) -> u64 {
        let address = self.next;
        self.image.write(address, &[bytes, &[0]].concat());
        self.next += (bytes.len() as u64 + 1).next_multiple_of(8);
        address
    }

    fn export(&mut self, name: String, value: u64) {
        let address = self.add(&value.to_le_bytes());
        self.exports.push((format!("gHotSpotVM{name}"), address));
    }

    fn table(&mut self, kind: &str, columns: &[&str], cells: &[u64]) {
        let rows = self.add(&bytes_of(&[cells, &[0]].concat()));
        self.export(format!("{kind}s"), rows);
        self.export(format!("{kind}EntryArrayStride"), columns.len() as u64 * 8);
        for (column, offset) in columns.iter().zip((0..).step_by(8)) {
            self.export(format!("{kind}Entry{column}Offset"), offset);
        }
    }

    /// It has the older kind of hash table and addresses that are not relocated, unlike a JDK on glibc.
    fn write_elf(self) {
        use object::elf::{DT_HASH, DT_STRSZ, DT_STRTAB, DT_SYMTAB, PT_DYNAMIC, PT_LOAD};

        let start = self.image.library.0;
        let (mut names, mut symbols) = (vec![0], vec![0; 3]);
        for (name, address) in &self.exports {
            symbols.extend([names.len() as u64, address - start, 8]);
            names.extend(name.bytes().chain([0]));
        }
        let dynamic = [(DT_HASH, HASHES), (DT_SYMTAB, SYMBOLS), (DT_STRTAB, NAMES), (DT_STRSZ, names.len() as u64)];
        let dynamic = bytes_of(dynamic.map(|(tag, value)| [tag.0.cast_unsigned(), value]).as_flattened());
        let segment = |kind: u32, address: u64, size: u64| bytes_of(&[kind.into(), address, address, 0, size, size, 8]);
        let (header_size, segment_size, segment_count) = (64_u16, 56, 2);
        let header = [
            // 64 bits, little-endian, version 1.
            b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec(),
            // Type, machine and version; entry point; where the program headers and the section headers start.
            bytes_of(&[0, 0, header_size.into(), 0]),
            [0, 0, header_size, segment_size, segment_count, 0, 0, 0].map(u16::to_le_bytes).concat(),
            segment(PT_LOAD.0, 0, self.next - start),
            segment(PT_DYNAMIC.0, DYNAMIC, dynamic.len() as u64),
        ];
        let bucket_and_symbol_counts = [1, self.exports.len() as u32 + 1].map(u32::to_le_bytes).concat();
        let parts = [
            (0, header.concat()),
            (DYNAMIC, dynamic),
            (HASHES, bucket_and_symbol_counts),
            (SYMBOLS, bytes_of(&symbols)),
            (NAMES, names),
        ];
        for (offset, bytes) in parts {
            self.image.write(start + offset, &bytes);
        }
    }
}
