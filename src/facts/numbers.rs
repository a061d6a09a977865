//! A hash table of numbers whose keys are kept elsewhere, in four bytes a slot.
//!
//! Reading all of Spark's classes takes about 20% longer with `hashbrown` tables in its place, and 25% longer and
//! 43 MB more with the `lasso` interner.

use super::paged::CAPACITY;
use std::num::NonZeroU32;

/// A number fits in this many bits.
pub const NUMBER_BITS: u32 = CAPACITY.ilog2();
/// Past this count, readers stop. It leaves room for what the threads can add from the classes that they have open.
pub const MAX_NUMBERS: u32 = (CAPACITY - CAPACITY / 8) as u32;
const NUMBER_MASK: u32 = (1 << NUMBER_BITS) - 1;
const INITIAL_SLOTS: usize = 256;

/// A hash table with linear probing. A slot is 0, or a number with some bits of its key's hash above it.
pub struct Numbers {
    slots: Vec<u32>,
    len: usize,
}

impl Default for Numbers {
    fn default() -> Self {
        Self { slots: vec![0; INITIAL_SLOTS], len: 0 }
    }
}

impl Numbers {
    /// The number for which `has_the_key` holds. If there is none, it adds the one that `add` gives.
    #[inline]
    pub fn find_or_add(
        &mut self,
        hash: u64,
        has_the_key: impl Fn(NonZeroU32) -> bool,
        hash_of: impl Fn(NonZeroU32) -> u64,
        add: impl FnOnce() -> NonZeroU32,
    ) -> NonZeroU32 {
        let free = match self.probe(hash, has_the_key) {
            Ok(number) => return number,
            Err(free) => free,
        };
        let number = add();
        self.slots[free] = tag_of(hash) | number.get();
        self.len += 1;
        if self.len * 4 > self.slots.len() * 3 {
            self.grow(hash_of);
        }
        number
    }

    /// The number, or else the free slot where it belongs.
    #[inline]
    fn probe(&self, hash: u64, has_the_key: impl Fn(NonZeroU32) -> bool) -> Result<NonZeroU32, usize> {
        let last = self.slots.len() - 1;
        let mut at = (hash >> u32::BITS) as usize & last;
        loop {
            let slot = self.slots[at];
            let number = NonZeroU32::new(slot & NUMBER_MASK).ok_or(at)?;
            if slot & !NUMBER_MASK == tag_of(hash) && has_the_key(number) {
                return Ok(number);
            }
            at = (at + 1) & last;
        }
    }

    #[cold]
    fn grow(&mut self, hash_of: impl Fn(NonZeroU32) -> u64) {
        let larger = vec![0; self.slots.len() * 2];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if let Some(number) = NonZeroU32::new(slot & NUMBER_MASK)
                && let Err(free) = self.probe(hash_of(number), |_| false)
            {
                self.slots[free] = slot;
            }
        }
    }
}

fn tag_of(hash: u64) -> u32 {
    hash as u32 & !NUMBER_MASK
}

#[test]
fn keys_with_equal_hashes_get_different_numbers() {
    let mut numbers = Numbers::default();
    for _ in 0..2 {
        for key in (1..=INITIAL_SLOTS as u32 * 2).filter_map(NonZeroU32::new) {
            assert_eq!(numbers.find_or_add(7, |number| number == key, |_| 7, || key), key);
        }
    }
    assert_eq!(numbers.len, INITIAL_SLOTS * 2);
}
