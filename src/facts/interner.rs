//! Gives each distinct key one small number, for the life of the process.
//!
//! The numbers depend on what the threads did, so no output may depend on their order.
//!
//! A look-up mostly waits for memory. So all keys of a class are looked up together, and wait together.

use super::paged::{CAPACITY, Paged};
use crate::files::locked;
use std::hint::select_unpredictable;
use std::num::NonZeroU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

/// A number fits in this many bits.
pub const NUMBER_BITS: u32 = CAPACITY.ilog2();
const NUMBER_MASK: u32 = (1 << NUMBER_BITS) - 1;
const FIRST_SLOTS: usize = 1 << 12;

#[derive(Default)]
pub struct Interner {
    /// By number. The numbers go from 1 up, with no gaps.
    keys: Paged<AtomicU64>,
    /// Locked for writing only to grow.
    slots: OwnLine<RwLock<Slots>>,
    /// Whoever adds holds this.
    count: OwnLine<Mutex<u32>>,
    is_nearly_full: AtomicBool,
}

/// Keeps what threads write to out of the cache lines that they read.
#[derive(Default)]
#[repr(align(64))]
struct OwnLine<T>(T);

/// An open hash table. A slot is 0, or a number with some bits of its key's hash above it.
struct Slots(Box<[AtomicU32]>);

impl Default for Slots {
    fn default() -> Self {
        Self::new(FIRST_SLOTS)
    }
}

impl Slots {
    fn new(len: usize) -> Self {
        Self((0..len).map(|_| AtomicU32::new(0)).collect())
    }

    /// Where the search for a key starts, and the bits that its slot has above the number.
    #[inline]
    fn home(&self, key: u64) -> (usize, u32) {
        let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
        let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        ((((hash >> 32) * self.0.len() as u64) >> 32) as usize, hash as u32 & !NUMBER_MASK)
    }

    /// The key's number. Or else the free slot for it, with the bits that go above the number.
    #[inline]
    fn find(&self, key: u64, key_of: impl Fn(u32) -> u64) -> Result<NonZeroU32, (&AtomicU32, u32)> {
        let (mut at, tag) = self.home(key);
        loop {
            let slot = self.0[at].load(Acquire);
            let Some(number) = NonZeroU32::new(slot & NUMBER_MASK) else { return Err((&self.0[at], tag)) };
            if slot & !NUMBER_MASK == tag && key_of(number.get()) == key {
                return Ok(number);
            }
            at = if at + 1 == self.0.len() { 0 } else { at + 1 };
        }
    }

    /// For a key that is known to be new.
    #[inline]
    fn insert(&self, key: u64, number: u32) {
        if let Err((slot, tag)) = self.find(key, |_| !key) {
            slot.store(tag | number, Release);
        }
    }
}

impl Interner {
    #[inline]
    pub fn key(&self, number: NonZeroU32) -> u64 {
        self.key_at(number.get())
    }

    #[inline]
    fn key_at(&self, number: u32) -> u64 {
        self.keys.slot(number as usize).load(Relaxed)
    }

    fn slots(&self) -> RwLockReadGuard<'_, Slots> {
        self.slots.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn find(&self, key: u64) -> Option<NonZeroU32> {
        self.slots().find(key, |number| self.key_at(number)).ok()
    }

    pub fn find_all(&self, keys: &[u64]) -> Vec<Option<NonZeroU32>> {
        let slots = self.slots();
        // The first two passes do not branch on what they load, so the processor has many loads under way.
        let at_home = |&key: &u64| NonZeroU32::new(slots.0[slots.home(key).0].load(Acquire) & NUMBER_MASK);
        let mut numbers: Vec<Option<NonZeroU32>> = keys.iter().map(at_home).collect();
        for (number, &key) in numbers.iter_mut().zip(keys) {
            let is_it = self.key_at(number.map_or(0, NonZeroU32::get)) == key;
            *number = select_unpredictable(is_it, *number, None);
        }
        for (number, &key) in numbers.iter_mut().zip(keys).filter(|(number, _)| number.is_none()) {
            *number = slots.find(key, |number| self.key_at(number)).ok();
        }
        numbers
    }

    /// For at most this many keys. Other threads can go on finding, but wait to add.
    pub fn adder(&self, most: usize) -> Adder<'_> {
        let count = locked(&self.count.0);
        let needed = *count as usize + most;
        if needed > CAPACITY - CAPACITY / 8 {
            self.is_nearly_full.store(true, Relaxed);
        }
        let mut slots = self.slots();
        if needed * 4 > slots.0.len() * 3 {
            drop(slots);
            let larger = Slots::new(needed * 2);
            (1..=*count).for_each(|number| larger.insert(self.key_at(number), number));
            *self.slots.0.write().unwrap_or_else(PoisonError::into_inner) = larger;
            slots = self.slots();
        }
        Adder { keys: &self.keys, slots, count }
    }

    pub fn number_of(&self, key: u64) -> NonZeroU32 {
        self.find(key).unwrap_or_else(|| self.adder(1).number_of(key, |_| {}))
    }

    pub fn numbers_of(&self, keys: &[u64]) -> Vec<NonZeroU32> {
        self.numbers_adding(keys, |adder, at| adder.number_of(keys[at], |_| {}))
    }

    /// `add` is given the place of each key that was not found.
    #[inline]
    pub fn numbers_adding(
        &self,
        keys: &[u64],
        mut add: impl FnMut(&mut Adder, usize) -> NonZeroU32,
    ) -> Vec<NonZeroU32> {
        let mut adder = None;
        let number = |(at, found): (usize, Option<NonZeroU32>)| {
            found.unwrap_or_else(|| add(adder.get_or_insert_with(|| self.adder(keys.len() - at)), at))
        };
        self.find_all(keys).into_iter().enumerate().map(number).collect()
    }

    /// It leaves room for all that the threads can add from the classes that they have open.
    pub fn is_nearly_full(&self) -> bool {
        self.is_nearly_full.load(Relaxed)
    }
}

pub struct Adder<'a> {
    keys: &'a Paged<AtomicU64>,
    slots: RwLockReadGuard<'a, Slots>,
    count: MutexGuard<'a, u32>,
}

impl Adder<'_> {
    /// For a new key, `keep` is given its number before any other thread can find it.
    #[inline]
    pub fn number_of(&mut self, key: u64, keep: impl FnOnce(NonZeroU32)) -> NonZeroU32 {
        let found = self.slots.find(key, |number| self.keys.slot(number as usize).load(Relaxed));
        found.unwrap_or_else(|(slot, tag)| {
            let number = NonZeroU32::MIN.saturating_add(*self.count);
            *self.count = number.get();
            self.keys.slot(number.get() as usize).store(key, Relaxed);
            keep(number);
            slot.store(tag | number.get(), Release);
            number
        })
    }
}

#[test]
fn equal_keys_get_one_number_whichever_thread_asks() {
    use rayon::prelude::*;
    const DISTINCT: usize = 20_000;
    let interner = Interner::default();
    let keys: Vec<u64> = (0..4 * DISTINCT).map(|at| ((at % DISTINCT) as u64) << 32).collect();
    let numbers: Vec<NonZeroU32> = keys.par_chunks(70).flat_map_iter(|keys| interner.numbers_of(keys)).collect();
    for (&key, &number) in keys.iter().zip(&numbers) {
        assert_eq!((interner.key(number), interner.number_of(key)), (key, number));
    }
    assert_eq!(numbers.iter().max().unwrap().get() as usize, DISTINCT);
}
