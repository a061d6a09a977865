//! Objects in the Java heap. Every pointer is checked before it is followed, and every object for its class.

mod collections;
mod types;
mod values;

pub use types::Type;

use super::hotspot::{Field, Headers, Hotspot, Klass, Relocation};
use super::memory::{Address, Read, Torn, ensure};
use std::rc::Rc;
use types::{ArrayShape, Types};

/// The longest array that is read, in elements.
const MAX_ARRAY_LENGTH: usize = 1 << 24;
/// The two lowest bits of a mark word, both set once the object has been copied elsewhere.
const FORWARDED: u64 = 0b11;
const MARK_WORD_SIZE: u64 = 8;

/// The heap of a JVM.
pub struct Heap<'m> {
    pub vm: Hotspot<'m>,
    types: Types,
}

/// An object or array, seen as its own class or as one of its superclasses.
#[derive(Clone)]
pub struct Instance<'h> {
    heap: &'h Heap<'h>,
    pub address: Address,
    /// Fields are looked up from this class upwards.
    pub class: Rc<Type>,
}

impl<'m> Heap<'m> {
    pub fn new(vm: Hotspot<'m>) -> Self {
        Self { vm, types: Types::default() }
    }

    pub fn instance(&self, address: Address) -> Read<Instance<'_>> {
        let (vm, layout) = (&self.vm, &self.vm.layout.heap);
        let checked = |address: Address| {
            ensure(address.0.is_multiple_of(8) && layout.reserved.contains(&address)).map(|()| address)
        };
        let mut address = checked(address)?;
        if matches!(vm.layout.collector.relocation, Relocation::Shenandoah) {
            let mark = vm.u64(address)?;
            if mark & FORWARDED == FORWARDED && mark != FORWARDED {
                address = checked(Address(mark & !FORWARDED))?;
            }
        }
        let klass = match layout.headers {
            Headers::Wide => vm.pointer(address + MARK_WORD_SIZE)?,
            Headers::Compressed(klasses) => klasses.expand(vm.u32(address + MARK_WORD_SIZE)?),
            Headers::Compact(klasses, shift) => klasses.expand((vm.u64(address)? >> shift) as u32),
        };
        Ok(Instance { heap: self, address, class: self.types.get(vm, Klass(klass))? })
    }

    fn reference_size(&self) -> u64 {
        if self.vm.layout.heap.references.is_some() { 4 } else { 8 }
    }

    /// The address in a field or an array element, or `None` for `null`.
    fn reference(&self, slot: Address) -> Read<Option<Address>> {
        match self.vm.layout.heap.references {
            Some(compression) => Ok(compression.expand(self.vm.u32(slot)?).non_null()),
            None => self.vm.wide_reference(slot),
        }
    }

    fn follow(&self, slot: Address) -> Read<Option<Instance<'_>>> {
        self.reference(slot)?.map(|address| self.instance(address)).transpose()
    }
}

impl<'h> Instance<'h> {
    /// This object as an instance of that class, if it is one. A subclass's fields then shadow none of the class's.
    pub fn cast(&self, class_name: &str) -> Option<Self> {
        let class = self.class.chain().find(|class| &*class.name == class_name)?;
        Some(Self { class: class.clone(), ..*self })
    }

    /// Like [`Self::cast`], for an object that must be of that class.
    pub fn checked(&self, class_name: &str) -> Read<Self> {
        self.cast(class_name).ok_or(Torn)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.class.field(name)
    }

    /// The address in a reference field that must exist, without reading the object there.
    pub fn address_in(&self, name: &str) -> Read<Option<Address>> {
        let field = self.field(name).filter(|field| field.is_reference()).ok_or(Torn)?;
        self.heap.reference(self.address + field.offset)
    }

    /// The value of a reference field that must exist.
    pub fn get(&self, name: &str) -> Read<Option<Self>> {
        self.address_in(name)?.map(|address| self.heap.instance(address)).transpose()
    }

    /// The value of a reference field that must exist and is never `null`.
    pub fn required(&self, name: &str) -> Read<Self> {
        self.get(name)?.ok_or(Torn)
    }

    /// The value of a boolean or integer field that must exist.
    pub fn number(&self, name: &str) -> Read<i64> {
        let (vm, field) = (&self.heap.vm, self.field(name).ok_or(Torn)?);
        let slot = self.address + field.offset;
        match field.kind {
            b'Z' | b'B' => vm.u8(slot).map(|value| value.cast_signed().into()),
            b'C' => vm.u16(slot).map(i64::from),
            b'S' => vm.u16(slot).map(|value| value.cast_signed().into()),
            b'I' => vm.u32(slot).map(|value| value.cast_signed().into()),
            b'J' => vm.u64(slot).map(u64::cast_signed),
            _ => Err(Torn),
        }
    }

    /// The shape, the first element's address and the length of an array.
    fn array(&self) -> Read<(ArrayShape, Address, usize)> {
        let shape = self.class.array.ok_or(Torn)?;
        let header_size = match self.heap.vm.layout.heap.headers {
            Headers::Wide => MARK_WORD_SIZE + 8,
            Headers::Compressed(_) => MARK_WORD_SIZE + 4,
            Headers::Compact(..) => MARK_WORD_SIZE,
        };
        let length = self.heap.vm.length(self.address + header_size, MAX_ARRAY_LENGTH)?;
        Ok((shape, self.address + shape.first_element, length))
    }

    /// The contents of an array that must be of this primitive class, such as `[B`.
    fn array_bytes(&self, class_name: &str) -> Read<Vec<u8>> {
        let (shape, first, length) = self.array()?;
        ensure(&*self.class.name == class_name)?;
        self.heap.vm.bytes(first, length * shape.element_size)
    }

    /// The first element of an array of references, unless it is empty.
    pub fn first_element(&self) -> Read<Option<Self>> {
        self.array_slots()?.next().unwrap_or(Ok(None))
    }

    /// The elements of an array of references.
    fn array_slots(&self) -> Read<impl ExactSizeIterator<Item = Read<Option<Self>>> + use<'h>> {
        let ((shape, first, length), heap) = (self.array()?, self.heap);
        ensure(shape.holds_references)?;
        Ok((0..length).map(move |index| heap.follow(first + index as u64 * heap.reference_size())))
    }
}
