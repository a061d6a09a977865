//! Millions of short texts, each kept once and known by a number.
//!
//! A text is recognised by its hash of 64 bits, with a new seed for each run, since comparing it too would triple
//! the cost. Among a million texts, two are taken for one in about one run of 40 million.

use super::arena::Arena;
use super::interner::{Adder, Interner};
use super::paged::Paged;
use crate::classfile::decode;
use std::borrow::Cow;
use std::hash::{BuildHasher, Hasher};
use std::num::NonZeroU32;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};

/// The form in which a text is kept.
pub type Packing = fn(&str) -> Cow<'_, str>;

pub struct Texts {
    interner: Interner,
    hasher: foldhash::fast::RandomState,
    packing: Packing,
    arena: Arena,
    /// By number, where the text is in the arena.
    places: Paged<AtomicU32>,
}

impl Default for Texts {
    fn default() -> Self {
        Self::packed_by(|text| text.into())
    }
}

impl Texts {
    pub fn packed_by(packing: Packing) -> Self {
        let (interner, hasher, arena, places) = Default::default();
        Self { interner, hasher, packing, arena, places }
    }

    /// In its packed form.
    #[inline]
    pub fn get(&self, number: NonZeroU32) -> &'static str {
        NonZeroU32::new(self.places.slot(number.get() as usize).load(Acquire)).map_or("", |place| self.arena.get(place))
    }

    #[inline]
    pub fn key(&self, text: &[u8]) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(text);
        hasher.finish()
    }

    pub fn number_of(&self, text: &str) -> NonZeroU32 {
        let key = self.key(text.as_bytes());
        self.interner.find(key).unwrap_or_else(|| self.add(&mut self.interner.adder(1), key, text))
    }

    /// For texts as a class file stores them. Only those that are new are decoded.
    pub fn numbers_of(&self, stored: &[&[u8]]) -> Vec<NonZeroU32> {
        let keys: Vec<u64> = stored.iter().map(|text| self.key(text)).collect();
        self.numbers_by_key(&keys, |at| stored[at])
    }

    /// As `numbers_of`, where each text's `key` is known.
    pub fn numbers_by_key<'a>(&self, keys: &[u64], stored: impl Fn(usize) -> &'a [u8]) -> Vec<NonZeroU32> {
        self.interner.numbers_adding(keys, |adder, at| match decode(stored(at)) {
            Cow::Borrowed(text) => self.add(adder, keys[at], text),
            Cow::Owned(text) => self.add(adder, self.key(text.as_bytes()), &text),
        })
    }

    fn add(&self, adder: &mut Adder, key: u64, text: &str) -> NonZeroU32 {
        adder.number_of(key, |number| {
            let place = self.arena.add(&(self.packing)(text));
            self.places.slot(number.get() as usize).store(place.get(), Release);
        })
    }

    pub fn is_nearly_full(&self) -> bool {
        self.interner.is_nearly_full() || self.arena.is_nearly_full()
    }
}

#[test]
fn a_text_has_one_number_as_a_class_file_stores_it_and_as_it_is_typed() {
    let texts = Texts::default();
    let cases: [(&[u8], &str); 5] = [
        (b"a/B", "a/B"),
        (b"", ""),
        ("é".as_bytes(), "é"),
        (b"a\xC0\x80", "a\0"),
        (b"\xED\xA0\xBD\xED\xB8\x80", "\u{1F600}"),
    ];
    for _ in 0..2 {
        let numbers = texts.numbers_of(&cases.map(|(stored, _)| stored));
        for (number, (_, typed)) in numbers.into_iter().zip(cases) {
            assert_eq!((texts.get(number), texts.number_of(typed)), (typed, number));
        }
    }
}
