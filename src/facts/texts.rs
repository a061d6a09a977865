//! Millions of short texts, each kept once and known by a number.
//!
//! A text is recognised by its hash of 64 bits, with a new seed for each run, since comparing it too would triple
//! the cost. Among a million texts, two are taken for one in about one run of 40 million.

use super::arena::Arena;
use super::interner::{Adder, Interner, Vacancy};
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
        self.number_by_key(self.key(text.as_bytes()), text.as_bytes())
    }

    /// For a text as a class file stores it, and its `key`.
    pub fn number_by_key(&self, key: u64, stored: &[u8]) -> NonZeroU32 {
        self.interner.find(key).unwrap_or_else(|| self.find_or_add(&mut self.interner.adder(&[key]), key, || stored))
    }

    /// As `number_by_key`, for texts of which many are new.
    pub fn numbers_by_key<'a>(&self, keys: &[u64], stored: impl Fn(usize) -> &'a [u8]) -> Vec<NonZeroU32> {
        let mut adder = self.interner.adder(keys);
        keys.iter().enumerate().map(|(at, &key)| self.find_or_add(&mut adder, key, || stored(at))).collect()
    }

    /// Only a text that is new is decoded.
    #[inline]
    fn find_or_add<'a>(&self, adder: &mut Adder, key: u64, stored: impl FnOnce() -> &'a [u8]) -> NonZeroU32 {
        adder.find(key).unwrap_or_else(|vacancy| match decode(stored()) {
            Cow::Borrowed(text) => self.add(adder, vacancy, key, text),
            Cow::Owned(text) => {
                let key = self.key(text.as_bytes());
                adder.find(key).unwrap_or_else(|vacancy| self.add(adder, vacancy, key, &text))
            }
        })
    }

    fn add(&self, adder: &mut Adder, vacancy: Vacancy, key: u64, text: &str) -> NonZeroU32 {
        adder.add(vacancy, key, |number| {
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
        let numbers = texts.numbers_by_key(&cases.map(|(stored, _)| texts.key(stored)), |at| cases[at].0);
        for (number, (_, typed)) in numbers.into_iter().zip(cases) {
            assert_eq!((texts.get(number), texts.number_of(typed)), (typed, number));
        }
    }
}
