//! A class's constant pool as the JVM holds it, and what has been resolved in it.

use super::layout::Resolutions;
use super::{Hotspot, Klass};
use crate::live::memory::{Address, Read, Torn, ensure};
use std::ops::RangeInclusive;

const MAX_POOL_LENGTH: usize = 1 << 16;
/// An entry of the pool can have several in the cache.
const MAX_CACHE_LENGTH: usize = 1 << 18;

const TAG_UTF8: u8 = 1;
const TAG_RESOLVED_CLASS: u8 = 7;
const TAG_FAILED_CLASS: u8 = 103;
/// Fieldref, Methodref and InterfaceMethodref.
const MEMBER_TAGS: RangeInclusive<u8> = 9..=11;
/// From `getstatic` to `invokeinterface`.
const MEMBER_BYTECODES: RangeInclusive<u8> = 178..=185;
/// The bits of a layout helper that mark an array of references.
const OBJECT_ARRAY_TAG: i32 = -2;

pub struct ConstantPool<'a> {
    vm: &'a Hotspot<'a>,
    address: Address,
    length: usize,
}

/// What a constant pool has resolved, as addresses. Names are the addresses of symbols.
#[derive(Default, PartialEq, Eq)]
pub struct RawReferences {
    pub classes: Vec<Klass>,
    pub failed_classes: Vec<Address>,
    /// The class, name and descriptor of each.
    pub members: Vec<[Address; 3]>,
}

impl Hotspot<'_> {
    pub(super) fn pool_at(&self, address: Address) -> Read<ConstantPool<'_>> {
        Ok(ConstantPool { vm: self, address, length: self.length(address + self.layout.pool.length, MAX_POOL_LENGTH)? })
    }

    /// The address of a class's pool, which changes when the class is redefined.
    pub fn pool_address(&self, klass: Klass) -> Read<Address> {
        self.pointer(klass.0 + self.layout.klass.pool)
    }

    pub(super) fn pool_of(&self, klass: Klass) -> Read<ConstantPool<'_>> {
        let address = self.pool_address(klass)?;
        ensure(self.pointer(address + self.layout.pool.holder)? == klass.0)?;
        self.pool_at(address)
    }

    pub fn references(&self, klass: Klass) -> Read<RawReferences> {
        let pool = self.pool_of(klass)?;
        let tags = pool.tags()?;
        let mut references = RawReferences { classes: self.supertypes(klass)?, ..RawReferences::default() };
        for (index, tag) in (0..=u16::MAX).zip(&tags) {
            match *tag {
                TAG_RESOLVED_CLASS => references.classes.extend(self.element_class(pool.resolved_class(index)?)?),
                TAG_FAILED_CLASS => references.failed_classes.push(pool.class_name(index)?),
                _ => {}
            }
        }
        for index in pool.resolved_members()? {
            ensure(tags.get(usize::from(index)).is_some_and(|tag| MEMBER_TAGS.contains(tag)))?;
            let (class, name_and_type) = pool.halves(index)?;
            let (name, descriptor) = pool.halves(name_and_type)?;
            references.members.push([pool.class_name(class)?, pool.symbol(name)?, pool.symbol(descriptor)?]);
        }
        Ok(references)
    }

    /// The symbol of each `Utf8` entry.
    pub fn text_constants(&self, klass: Klass) -> Read<Vec<Address>> {
        let pool = self.pool_of(klass)?;
        let entries = (0..=u16::MAX).zip(pool.tags()?);
        entries.filter(|(_, tag)| *tag == TAG_UTF8).map(|(index, _)| pool.symbol(index)).collect()
    }

    /// The superclass and the direct interfaces, which the JVM resolves without noting it in the pool.
    fn supertypes(&self, klass: Klass) -> Read<Vec<Klass>> {
        let array = self.pointer(klass.0 + self.layout.klass.interfaces)?;
        let interface = |index: u64| self.pointer(array + self.layout.array.pointers + index * 8).map(Klass);
        let interfaces = (0..self.length(array, MAX_POOL_LENGTH)? as u64).map(interface);
        interfaces.chain(self.superclass(klass).transpose()).collect()
    }

    /// A class itself, or the class of an array's innermost elements unless they are primitive.
    fn element_class(&self, klass: Klass) -> Read<Option<Klass>> {
        match self.layout_helper(klass)? {
            0.. => Ok(Some(klass)),
            helper if helper >> 30 == OBJECT_ARRAY_TAG => {
                let element = Klass(self.pointer(klass.0 + self.layout.klass.element)?);
                Ok((self.layout_helper(element)? > 0).then_some(element))
            }
            _ => Ok(None),
        }
    }
}

impl ConstantPool<'_> {
    fn tags(&self) -> Read<Vec<u8>> {
        let vm = self.vm;
        vm.bytes(vm.pointer(self.address + vm.layout.pool.tags)? + vm.layout.array.bytes, self.length)
    }

    fn entry(&self, index: u16) -> Read<Address> {
        ensure(usize::from(index) < self.length)?;
        Ok(self.address + self.vm.layout.pool.entries + u64::from(index) * 8)
    }

    /// The low and the high half of an entry that holds two indices.
    fn halves(&self, index: u16) -> Read<(u16, u16)> {
        let value = self.vm.u32(self.entry(index)?)?;
        Ok((value as u16, (value >> 16) as u16))
    }

    /// The symbol in an entry. Java 8 sets the lowest bit to tell it from a resolved class.
    pub fn symbol(&self, index: u16) -> Read<Address> {
        Ok(Address(self.vm.u64(self.entry(index)?)? & !1))
    }

    fn resolved_class(&self, index: u16) -> Read<Klass> {
        let vm = self.vm;
        let Some(resolved_klasses) = vm.layout.pool.resolved_klasses else {
            return vm.pointer(self.entry(index)?).map(Klass);
        };
        let (array, (position, _)) = (vm.pointer(self.address + resolved_klasses)?, self.halves(index)?);
        ensure(usize::from(position) < vm.length(array, MAX_POOL_LENGTH)?)?;
        vm.pointer(array + vm.layout.array.pointers + u64::from(position) * 8)?.non_null().map(Klass).ok_or(Torn)
    }

    fn class_name(&self, index: u16) -> Read<Address> {
        if self.vm.layout.pool.resolved_klasses.is_some() {
            return self.symbol(self.halves(index)?.1);
        }
        match self.vm.pointer(self.entry(index)?)? {
            klass if klass.0 & 1 == 0 => self.vm.name_symbol(Klass(klass)),
            _ => self.symbol(index),
        }
    }

    /// The indices of the field and method references that an instruction has resolved, sorted.
    fn resolved_members(&self) -> Read<Vec<u16>> {
        let vm = self.vm;
        let mut indices = Vec::new();
        let mut note = |index: u16, bytecodes: [u8; 2]| {
            if bytecodes.iter().any(|bytecode| MEMBER_BYTECODES.contains(bytecode)) {
                indices.push(index);
            }
        };
        // A class has no cache until it is linked.
        let cache = vm.pointer(self.address + vm.layout.pool.cache)?.non_null();
        match cache.zip(vm.layout.pool.resolutions.as_ref()) {
            Some((cache, Resolutions::Inline { length, entries, entry_size, indices })) => {
                for position in 0..vm.length(cache + *length, MAX_CACHE_LENGTH)? as u64 {
                    let word = vm.u64(cache + *entries + position * entry_size + *indices)?;
                    note(word as u16, [(word >> 16) as u8, (word >> 24) as u8]);
                }
            }
            Some((cache, Resolutions::Separate(arrays))) => {
                for layout in arrays {
                    let Some(array) = vm.pointer(cache + layout.array)?.non_null() else { continue };
                    for position in 0..vm.length(array, MAX_CACHE_LENGTH)? as u64 {
                        let entry = array + vm.layout.array.pointers + position * layout.entry_size;
                        note(vm.u16(entry + layout.pool_index)?, vm.u16(entry + layout.bytecodes)?.to_ne_bytes());
                    }
                }
            }
            None => {}
        }
        indices.sort_unstable();
        indices.dedup();
        Ok(indices)
    }
}
