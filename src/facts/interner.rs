//! Gives each distinct key one small number, for the life of the process.
//!
//! The numbers depend on what the threads did, so no output may depend on their order.
//!
//! A look-up mostly waits for memory. So all keys of a class are looked up together, and wait together.

use super::paged::{CAPACITY, Paged};
use crate::files::locked;
use std::hint::{black_box, select_unpredictable};
use std::num::NonZeroU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

/// A number fits in this many bits.
pub const NUMBER_BITS: u32 = CAPACITY.ilog2();
const NUMBER_MASK: u32 = (1 << NUMBER_BITS) - 1;
const MOVED_AT_ONCE: usize = 128;
const FIRST_SLOTS: usize = 1 << 12;
/// Up to this size, a table grows fourfold: that wastes little memory, and saves moving most keys.
const SMALL_TABLE: usize = 1 << 19;

pub struct Interner {
    /// By number. The numbers go from 1 up, with no gaps.
    keys: Paged<AtomicU64>,
    /// For those who only look. Locked for writing only to grow.
    slots: OwnLine<RwLock<Arc<Slots>>>,
    filling: OwnLine<Mutex<Filling>>,
    is_nearly_full: AtomicBool,
}

/// Whoever adds holds this, and needs no other lock.
struct Filling {
    slots: Arc<Slots>,
    count: u32,
}

impl Default for Interner {
    fn default() -> Self {
        let slots = Arc::new(Slots::new(FIRST_SLOTS));
        Self {
            keys: Paged::default(),
            slots: OwnLine(RwLock::new(slots.clone())),
            filling: OwnLine(Mutex::new(Filling { slots, count: 0 })),
            is_nearly_full: AtomicBool::new(false),
        }
    }
}

/// Keeps what threads write to out of the cache lines that they read.
#[repr(align(64))]
struct OwnLine<T>(T);

/// An open hash table. A slot is 0, or a number with some bits of its key's hash above it.
struct Slots(Box<[AtomicU32]>);

/// A free slot, and the bits that go above its number.
pub struct Vacancy(usize, u32);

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

    #[inline]
    fn find(&self, key: u64, key_of: impl Fn(u32) -> u64) -> Result<NonZeroU32, Vacancy> {
        let (mut at, tag) = self.home(key);
        loop {
            let slot = self.0[at].load(Acquire);
            let Some(number) = NonZeroU32::new(slot & NUMBER_MASK) else { return Err(Vacancy(at, tag)) };
            if slot & !NUMBER_MASK == tag && key_of(number.get()) == key {
                return Ok(number);
            }
            at = if at + 1 == self.0.len() { 0 } else { at + 1 };
        }
    }

    #[inline]
    fn fill(&self, Vacancy(at, tag): Vacancy, number: u32) {
        self.0[at].store(tag | number, Release);
    }

    /// Brings what `find` will read into the cache. No branch depends on a load, so many are under way at once.
    #[inline]
    fn fetch(&self, keys: &[u64], key_of: impl Fn(u32) -> u64) {
        let at_home = |&key: &u64| {
            let (at, tag) = self.home(key);
            let slot = self.0[at].load(Acquire);
            select_unpredictable(slot & !NUMBER_MASK == tag, slot & NUMBER_MASK, 0)
        };
        black_box(keys.iter().map(at_home).fold(0, |all, number| all | number));
        black_box(keys.iter().map(at_home).fold(0, |all, number| all | key_of(number)));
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

    pub fn find(&self, key: u64) -> Option<NonZeroU32> {
        self.slots.0.read().unwrap_or_else(PoisonError::into_inner).find(key, |number| self.key_at(number)).ok()
    }

    /// For these keys, or as many others. Other threads can go on finding, but wait to add.
    #[inline]
    pub fn adder(&self, keys: &[u64]) -> Adder<'_> {
        let mut filling = locked(&self.filling.0);
        let needed = filling.count as usize + keys.len();
        if needed > CAPACITY - CAPACITY / 8 {
            self.is_nearly_full.store(true, Relaxed);
        }
        if needed * 4 > filling.slots.0.len() * 3 {
            self.grow(&mut filling, needed);
        }
        filling.slots.fetch(keys, |number| self.key_at(number));
        Adder { interner: self, filling }
    }

    #[cold]
    fn grow(&self, filling: &mut Filling, needed: usize) {
        let larger = Arc::new(Slots::new((needed * 2).max(SMALL_TABLE.min(filling.slots.0.len() * 4))));
        for first in (1..=filling.count).step_by(MOVED_AT_ONCE) {
            let keys: Vec<u64> =
                (first..=filling.count).take(MOVED_AT_ONCE).map(|number| self.key_at(number)).collect();
            larger.fetch(&keys, |_| 0);
            for (number, key) in (first..).zip(keys) {
                larger.find(key, |_| !key).err().into_iter().for_each(|vacancy| larger.fill(vacancy, number));
            }
        }
        *self.slots.0.write().unwrap_or_else(PoisonError::into_inner) = larger.clone();
        filling.slots = larger;
    }

    pub fn number_of(&self, key: u64) -> NonZeroU32 {
        self.find(key).unwrap_or_else(|| self.adder(&[key]).number_of(key))
    }

    /// For keys of which many are new.
    pub fn numbers_of(&self, keys: &[u64]) -> Vec<NonZeroU32> {
        let mut adder = self.adder(keys);
        keys.iter().map(|&key| adder.number_of(key)).collect()
    }

    /// It leaves room for all that the threads can add from the classes that they have open.
    pub fn is_nearly_full(&self) -> bool {
        self.is_nearly_full.load(Relaxed)
    }
}

pub struct Adder<'a> {
    interner: &'a Interner,
    filling: MutexGuard<'a, Filling>,
}

impl Adder<'_> {
    #[inline]
    pub fn find(&self, key: u64) -> Result<NonZeroU32, Vacancy> {
        self.filling.slots.find(key, |number| self.interner.key_at(number))
    }

    /// For what `find` has just given. `keep` is given the new number before any other thread can find it.
    #[inline]
    pub fn add(&mut self, vacancy: Vacancy, key: u64, keep: impl FnOnce(NonZeroU32)) -> NonZeroU32 {
        let number = NonZeroU32::MIN.saturating_add(self.filling.count);
        self.filling.count = number.get();
        self.interner.keys.slot(number.get() as usize).store(key, Relaxed);
        keep(number);
        self.filling.slots.fill(vacancy, number.get());
        number
    }

    #[inline]
    fn number_of(&mut self, key: u64) -> NonZeroU32 {
        self.find(key).unwrap_or_else(|vacancy| self.add(vacancy, key, |_| {}))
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
