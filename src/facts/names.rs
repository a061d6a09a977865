//! Members and references as numbers. Class files repeat each about ten times, and numbers compare at once.
//!
//! They sort by their text, so that an order is the same in every run.

use super::class_names::{self, ClassName};
use super::descriptors;
use super::interner::Interner;
use super::numbers::NUMBER_BITS;
use super::texts::{RecentTexts, Texts};
use crate::classfile::{Usage, decode};
use std::cell::RefCell;
use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroU32;
use std::sync::LazyLock;

#[derive(Default)]
struct Tables {
    member_names: Texts,
    /// Each in its packed form.
    descriptors: Texts,
    signatures: Interner,
    references: Interner,
}

static TABLES: LazyLock<Tables> = LazyLock::new(Tables::default);

/// Flags above a signature's number, so that they can be tested without its text.
const IS_METHOD: u32 = 1 << NUMBER_BITS;
const IS_CONSTRUCTOR: u32 = 2 << NUMBER_BITS;

pub(super) fn is_nearly_full() -> bool {
    let Tables { member_names, descriptors, signatures, references } = &*TABLES;
    class_names::is_nearly_full()
        || member_names.is_nearly_full()
        || descriptors.is_nearly_full()
        || signatures.is_nearly_full()
        || references.is_nearly_full()
}

fn number_in(bits: u32) -> NonZeroU32 {
    NonZeroU32::new(bits).expect("no number is 0")
}

#[derive(Clone, Copy)]
pub(super) struct MemberName {
    number: NonZeroU32,
    is_constructor: bool,
}

impl MemberName {
    pub fn of(text: &str) -> Self {
        Self { number: TABLES.member_names.number_of(text), is_constructor: text == "<init>" }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Descriptor {
    number: NonZeroU32,
    is_method: bool,
}

impl Descriptor {
    pub fn of(text: &str) -> Self {
        Self { number: TABLES.descriptors.number_of(&descriptors::pack(text)), is_method: text.starts_with('(') }
    }
}

/// A member's name and descriptor. It is loosely aligned, so that with its flags it takes six bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed(2))]
pub struct Signature(NonZeroU32);

impl Signature {
    pub fn of(name: &str, descriptor: &str) -> Self {
        Self::of_parts(MemberName::of(name), Descriptor::of(descriptor))
    }

    pub(super) fn of_parts(name: MemberName, descriptor: Descriptor) -> Self {
        let number = TABLES.signatures.number_of(Self::key(name.number, descriptor.number));
        Self::new(number, name.is_constructor, descriptor.is_method)
    }

    /// Interns names with their descriptors, as a class file stores them.
    pub(super) fn of_all(members: &[[&[u8]; 2]]) -> Vec<Self> {
        thread_local!(static RECENT: RefCell<[RecentTexts; 2]> = RefCell::default());
        let keys: Vec<u64> = RECENT.with_borrow_mut(|[recent_names, recent_descriptors]| {
            let key_of = |&[name, descriptor]: &[&[u8]; 2]| {
                Self::key(
                    recent_names.number_of(name, || MemberName::of(&decode(name)).number),
                    recent_descriptors.number_of(descriptor, || Descriptor::of(&decode(descriptor)).number),
                )
            };
            members.iter().map(key_of).collect()
        });
        let with_flags = |(number, [name, descriptor]): (_, &[&[u8]; 2])| {
            Self::new(number, *name == b"<init>", descriptor.starts_with(b"("))
        };
        TABLES.signatures.numbers_of(&keys).into_iter().zip(members).map(with_flags).collect()
    }

    fn key(name: NonZeroU32, descriptor: NonZeroU32) -> u64 {
        u64::from(name.get()) << 32 | u64::from(descriptor.get())
    }

    fn new(number: NonZeroU32, is_constructor: bool, is_method: bool) -> Self {
        Self(number | (u32::from(is_constructor) * IS_CONSTRUCTOR) | (u32::from(is_method) * IS_METHOD))
    }

    fn bits(self) -> u32 {
        { self.0 }.get()
    }

    /// The numbers of its name and its descriptor.
    fn parts(self) -> (NonZeroU32, NonZeroU32) {
        let word = TABLES.signatures.key(number_in(self.index() as u32));
        (number_in((word >> 32) as u32), number_in(word as u32))
    }

    /// Its number, as an index into a `Paged` table.
    #[inline]
    pub fn index(self) -> usize {
        (self.bits() % (1 << NUMBER_BITS)) as usize
    }

    pub fn name(self) -> &'static str {
        TABLES.member_names.get(self.parts().0)
    }

    pub fn descriptor(self) -> String {
        descriptors::unpack(TABLES.descriptors.get(self.parts().1))
    }

    /// The classes that its descriptor names, in order, including the elements of arrays.
    pub fn classes(self) -> impl Iterator<Item = ClassName> {
        descriptors::classes_in(TABLES.descriptors.get(self.parts().1))
    }

    #[inline]
    pub fn is_method(self) -> bool {
        self.bits() & IS_METHOD != 0
    }

    #[inline]
    pub fn is_constructor(self) -> bool {
        self.bits() & IS_CONSTRUCTOR != 0
    }
}

/// A class or a member, with the way in which it is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reference(pub(super) NonZeroU32);

// From the lowest bits up, its word holds the member, the owner and the usage.
const OWNER_SHIFT: u32 = u32::BITS;
const USAGE_SHIFT: u32 = OWNER_SHIFT + NUMBER_BITS;
const _: () = assert!(Usage::ALL.len() <= 1 << (u64::BITS - USAGE_SHIFT));

impl Reference {
    pub fn of(owner: ClassName, member: Option<Signature>, usage: Usage) -> Self {
        Self(TABLES.references.number_of(Self::key(owner, member, usage.number())))
    }

    /// Interns the keys that `key` gives.
    pub(super) fn of_all(keys: &[u64]) -> Vec<Self> {
        TABLES.references.numbers_of(keys).into_iter().map(Self).collect()
    }

    #[inline]
    pub(super) fn key(owner: ClassName, member: Option<Signature>, usage_number: u8) -> u64 {
        u64::from(member.map_or(0, Signature::bits))
            | u64::from(owner.0.get()) << OWNER_SHIFT
            | u64::from(usage_number) << USAGE_SHIFT
    }

    #[inline]
    fn packed(self) -> u64 {
        TABLES.references.key(self.0)
    }

    #[inline]
    pub fn owner(self) -> ClassName {
        ClassName(number_in((self.packed() >> OWNER_SHIFT) as u32 % (1 << NUMBER_BITS)))
    }

    /// `None` where the class itself is meant.
    #[inline]
    pub fn member(self) -> Option<Signature> {
        NonZeroU32::new(self.packed() as u32).map(Signature)
    }

    #[inline]
    pub fn usage(self) -> Usage {
        Usage::ALL[(self.packed() >> USAGE_SHIFT) as usize]
    }

    /// Its number, as an index into a `Paged` table.
    pub fn index(self) -> usize {
        self.0.get() as usize
    }

    /// The inverse of `index`. `None` for a number that was not given out.
    pub fn from_index(index: usize) -> Option<Self> {
        NonZeroU32::new(index.try_into().ok()?).map(Self).filter(|reference| reference.packed() != 0)
    }
}

impl Ord for Signature {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        self.name().cmp(other.name()).then_with(|| self.descriptor().cmp(&other.descriptor()))
    }
}

impl PartialOrd for Signature {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.name(), self.descriptor())
    }
}

impl fmt::Debug for Reference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} {:?}", self.usage(), self.owner())?;
        self.member().map_or(Ok(()), |member| write!(out, ".{member:?}"))
    }
}
