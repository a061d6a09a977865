//! The numbers that one thread looked up last. The classes of a jar mostly name what their neighbours name, and this
//! small table needs no lock and stays in the processor's cache, where the shared ones do not.

use std::num::NonZeroU32;

/// No key is 0, so that marks an empty slot.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot(u64, NonZeroU32);

pub struct Recent<const SLOTS: usize> {
    slots: Box<[Slot]>,
    misses: Vec<usize>,
}

impl<const SLOTS: usize> Default for Recent<SLOTS> {
    fn default() -> Self {
        Self { slots: vec![Slot(0, NonZeroU32::MIN); SLOTS].into(), misses: Vec::new() }
    }
}

impl<const SLOTS: usize> Recent<SLOTS> {
    #[inline]
    fn place_of(key: u64) -> usize {
        (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - SLOTS.ilog2())) as usize
    }

    #[inline]
    pub fn number_of(&mut self, key: u64, look_up: impl FnOnce() -> NonZeroU32) -> NonZeroU32 {
        let slot = &mut self.slots[Self::place_of(key)];
        if { slot.0 } != key {
            *slot = Slot(key, look_up());
        }
        slot.1
    }

    /// `look_up` is given the places of the keys that are not at hand, if there are any.
    #[inline]
    pub fn numbers_of(&mut self, keys: &[u64], look_up: impl FnOnce(&[usize]) -> Vec<NonZeroU32>) -> Vec<NonZeroU32> {
        let Self { slots, misses } = self;
        misses.resize(misses.len().max(keys.len()), 0);
        let mut count = 0;
        // Hits and misses alternate in no order that a processor can predict, so this does not branch on them.
        let at_hand = |(at, &key): (usize, &u64)| {
            let Slot(known, number) = slots[Self::place_of(key)];
            misses[count] = at;
            count += usize::from(known != key);
            number
        };
        let mut numbers: Vec<NonZeroU32> = keys.iter().enumerate().map(at_hand).collect();
        if count > 0 {
            for (&at, number) in misses.iter().zip(look_up(&misses[..count])) {
                numbers[at] = number;
                slots[Self::place_of(keys[at])] = Slot(keys[at], number);
            }
        }
        numbers
    }
}

#[test]
fn only_what_is_new_or_was_pushed_out_is_looked_up() {
    type Small = Recent<16>;
    let rival = (8..).find(|&key| Small::place_of(key) == Small::place_of(7)).unwrap();
    let (mut recent, number) = (Small::default(), |key: u64| NonZeroU32::new(key as u32 + 100).unwrap());
    for (keys, expected) in [([1, 7], [0, 1].as_slice()), ([7, 1], &[]), ([7, rival], &[1]), ([1, 7], &[1])] {
        let mut asked = Vec::new();
        let numbers = recent.numbers_of(&keys, |misses| {
            asked = misses.to_vec();
            misses.iter().map(|&at| number(keys[at])).collect()
        });
        assert_eq!((asked.as_slice(), numbers), (expected, keys.map(number).to_vec()));
    }
    assert_eq!(recent.number_of(7, || unreachable!()), number(7));
}
