//! Gives each distinct 64-bit key one small number, for the life of the process.
//!
//! The numbers depend on what the threads did, so no output may depend on their order.

use super::numbers::{MAX_NUMBERS, Numbers};
use super::paged::Paged;
use crate::files::locked;
use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

#[derive(Default)]
pub struct Interner {
    /// By number. The numbers go from 1 up, with no gaps.
    keys: Paged<AtomicU64>,
    hasher: foldhash::fast::RandomState,
    numbers: Mutex<Numbers>,
    count: AtomicU32,
}

impl Interner {
    #[inline]
    pub fn key(&self, number: NonZeroU32) -> u64 {
        self.keys.slot(number.get() as usize).load(Relaxed)
    }

    pub fn number_of(&self, key: u64) -> NonZeroU32 {
        self.find_or_add(&mut locked(&self.numbers), key)
    }

    /// As `number_of` for each, but takes the lock once.
    pub fn numbers_of(&self, keys: &[u64]) -> Vec<NonZeroU32> {
        let mut numbers = locked(&self.numbers);
        keys.iter().map(|&key| self.find_or_add(&mut numbers, key)).collect()
    }

    #[inline]
    fn find_or_add(&self, numbers: &mut Numbers, key: u64) -> NonZeroU32 {
        let add = || {
            let number = NonZeroU32::MIN.saturating_add(self.count.load(Relaxed));
            self.count.store(number.get(), Relaxed);
            self.keys.slot(number.get() as usize).store(key, Relaxed);
            number
        };
        let hash_of = |number| self.hasher.hash_one(self.key(number));
        numbers.find_or_add(self.hasher.hash_one(key), |number| self.key(number) == key, hash_of, add)
    }

    pub fn is_nearly_full(&self) -> bool {
        self.count.load(Relaxed) > MAX_NUMBERS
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
