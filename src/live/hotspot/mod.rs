//! HotSpot's own data structures, which lie outside the Java heap.
//!
//! `libjvm.so` exports tables that give the offset of each field. [`Hotspot`] reads the structures through them.

mod constant_pool;
mod dictionary;
mod exports;
mod fields;
mod layout;
mod lists;
mod tables;
mod zgc;

pub use constant_pool::RawReferences;
pub use fields::Field;
pub use layout::{Headers, Layout, Relocation};
pub use lists::{ClassEntry, JavaThread, LoaderData};

use super::memory::{Address, Cache, Memory, Read, Torn, ensure};
use super::{ClassState, ReadError, Vm};
use crate::classfile::decode;
use layout::Root;
use std::ops::Deref;
use std::sync::Arc;
use tables::Tables;

const MAX_METHODS: usize = 1 << 17;
const MAX_OPTIONS: usize = 1 << 16;
const MAX_OPTION_LENGTH: usize = 1 << 24;

/// A HotSpot JVM's memory, and the layout to read it by.
pub struct Hotspot<'m> {
    cache: Cache<'m>,
    pub layout: Layout,
}

impl<'m> Deref for Hotspot<'m> {
    type Target = Cache<'m>;

    fn deref(&self) -> &Cache<'m> {
        &self.cache
    }
}

/// The address of a `Klass`: HotSpot's record of a class or an array class.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Klass(pub Address);

/// What the collector is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CollectorState {
    /// How many collections have started.
    pub collections: u32,
    /// True during a pause, when objects may be half moved.
    pub is_paused: bool,
    /// ZGC's good color, and zero for other collectors.
    color: u64,
}

impl<'m> Hotspot<'m> {
    /// `library` is where the start of `libjvm.so` is mapped.
    pub fn new(memory: &'m dyn Memory, library: Address) -> Result<Self, ReadError> {
        let cache = Cache::new(memory);
        let tables = Tables::read(&cache, &exports::read(&cache, library)?)?;
        let layout = Layout::new(&cache, &tables)?;
        Ok(Self { cache, layout })
    }

    pub fn describe(&self) -> Read<Vm> {
        let arguments = &self.layout.arguments;
        let text = |slot: Address| self.c_string(self.pointer(slot)?, MAX_OPTION_LENGTH);
        let options = self.pointer(arguments.options)?;
        let option_count = self.length(arguments.option_count, MAX_OPTIONS)? as u64;
        Ok(Vm {
            release: self.layout.release,
            version: text(arguments.version)?,
            options: (0..option_count).map(|index| text(options + index * 8)).collect::<Read<_>>()?,
            command: self.pointer(arguments.command)?.non_null().map(|_| text(arguments.command)).transpose()?,
        })
    }

    /// The collector's state now. It empties the cache.
    pub fn collector_state(&self) -> Read<CollectorState> {
        let collector = &self.layout.collector;
        self.clear();
        let is_paused = self.u8(collector.is_paused)? != 0;
        let color = if let Relocation::Zgc(zgc) = &collector.relocation { zgc.color(self)? } else { 0 };
        Ok(CollectorState { is_paused, color, collections: self.u32(collector.collections)? })
    }

    /// The object that a VM structure refers to, or `None` for `null`.
    pub fn root(&self, structure: Address, root: Root) -> Read<Option<Address>> {
        let field = structure + root.offset;
        let slot = if root.is_handle { self.pointer(field)?.non_null() } else { Some(field) };
        slot.map_or(Ok(None), |slot| self.wide_reference(slot))
    }

    /// The object that an uncompressed reference points to, or `None` for `null`.
    pub fn wide_reference(&self, slot: Address) -> Read<Option<Address>> {
        let address = match &self.layout.collector.relocation {
            Relocation::Zgc(zgc) => zgc.resolve(self, self.u64(slot)?)?,
            _ => self.pointer(slot)?,
        };
        Ok(address.non_null())
    }

    /// The bytes of a `Symbol`, in modified UTF-8.
    pub fn symbol_bytes(&self, symbol: Address) -> Read<Vec<u8>> {
        let length = self.u16(symbol + self.layout.symbol.length)?;
        let bytes = self.bytes(symbol + self.layout.symbol.body, length.into())?;
        ensure(!bytes.contains(&0)).map(|()| bytes)
    }

    pub fn symbol(&self, symbol: Address) -> Read<String> {
        Ok(decode(&self.symbol_bytes(symbol)?).into_owned())
    }

    /// A `Symbol` that names a class, as a binary name.
    pub fn binary_name(&self, symbol: Address) -> Read<Arc<str>> {
        let mut bytes = self.symbol_bytes(symbol)?;
        ensure(!bytes.is_empty())?;
        for byte in bytes.iter_mut().filter(|byte| **byte == b'/') {
            *byte = b'.';
        }
        Ok(decode(&bytes).into())
    }

    pub fn name_symbol(&self, klass: Klass) -> Read<Address> {
        self.pointer(klass.0 + self.layout.klass.name)
    }

    pub fn superclass(&self, klass: Klass) -> Read<Option<Klass>> {
        Ok(self.pointer(klass.0 + self.layout.klass.superclass)?.non_null().map(Klass))
    }

    /// For a class, the size of an instance. For an array class, a negative number that describes its elements.
    pub fn layout_helper(&self, klass: Klass) -> Read<i32> {
        self.u32(klass.0 + self.layout.klass.layout_helper).map(u32::cast_signed)
    }

    pub fn loader_data_of(&self, klass: Klass) -> Read<LoaderData> {
        self.pointer(klass.0 + self.layout.klass.loader_data).map(LoaderData)
    }

    /// `None` for a class that is not loaded: one that is still being defined, whose definition failed, or that
    /// only carries the new bytes of a redefinition.
    pub fn state(&self, klass: Klass) -> Read<Option<ClassState>> {
        let states = &self.layout.states;
        match self.u8(klass.0 + self.layout.klass.state)? {
            state if state < states.loaded => Ok(None),
            state if state < states.initialized => Ok(Some(ClassState::Loaded)),
            state if state == states.initialized => Ok(Some(ClassState::Initialized)),
            state if state == states.failed => Ok(Some(ClassState::Failed)),
            _ => Err(Torn),
        }
    }

    /// The name and descriptor of each method that a class declares with one of these names.
    pub fn methods_named(&self, klass: Klass, names: &[&str]) -> Read<Vec<(String, String)>> {
        let layout = &self.layout.method;
        let methods = self.pointer(klass.0 + self.layout.klass.methods)?;
        let mut found = Vec::new();
        for index in 0..self.length(methods, MAX_METHODS)? as u64 {
            let method = self.pointer(methods + self.layout.array.pointers + index * 8)?;
            let constant_part = self.pointer(method + layout.constant_part)?;
            let pool = self.pool_at(self.pointer(constant_part + layout.pool)?)?;
            let text = |offset: u64| self.symbol(pool.symbol(self.u16(constant_part + offset)?)?);
            let name = text(layout.name_index)?;
            if names.contains(&name.as_str()) {
                found.push((name, text(layout.descriptor_index)?));
            }
        }
        Ok(found)
    }
}
