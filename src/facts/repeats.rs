//! Keeps the first of equal uses in each of many short lists.

use super::code::Use;

const FEWEST_SLOTS: usize = 1024;
/// With so many slots for each use, nearly all lie where they are first sought.
const SPARSENESS: usize = 8;

#[derive(Default)]
pub struct Repeats {
    /// An open hash table. A slot holds a list's number above a use, so it is free for any later list.
    slots: Vec<u64>,
    lists: u32,
    /// Only the first `count` matter.
    kept: Vec<Use>,
    count: usize,
}

impl Repeats {
    pub fn clear(&mut self) {
        self.count = 0;
        if self.lists > u32::MAX / 2 {
            *self = Self::default();
        }
    }

    /// Of all lists since `clear`.
    pub fn kept(&self) -> &[Use] {
        &self.kept[..self.count]
    }

    /// Repeats and gaps come in no order that a processor can predict, so this does not branch on them.
    #[inline]
    pub fn keep_distinct(&mut self, list: impl ExactSizeIterator<Item = Option<Use>>) {
        let size = (list.len() * SPARSENESS).next_power_of_two().max(FEWEST_SLOTS);
        if self.slots.len() < size || self.kept.len() < self.count + list.len() {
            self.slots.resize(self.slots.len().max(size), 0);
            self.kept.resize(2 * (self.count + list.len()), Use::FILLER);
        }
        self.lists += 1;
        let (slots, kept, mut count) = (&mut self.slots[..size], &mut self.kept[..], self.count);
        let stamp = u64::from(self.lists);
        for one in list {
            let (is_one, one) = (one.is_some(), one.unwrap_or(Use::FILLER));
            let entry = stamp << u32::BITS | u64::from(one.bits());
            let mut at = (one.bits().wrapping_mul(0x9E37_79B9) >> (u32::BITS - size.ilog2())) as usize;
            while (slots[at] != entry) & (slots[at] >> u32::BITS == stamp) {
                at = (at + 1) & (size - 1);
            }
            kept[count] = one;
            count += usize::from(is_one & (slots[at] != entry));
            slots[at] = entry;
        }
        self.count = count;
    }
}

#[test]
fn each_list_keeps_the_first_of_its_equal_uses() {
    use {super::code::Used, crate::classfile::Guards};
    let (mut random, mut repeats, mut expected) = (fastrand::Rng::with_seed(1), Repeats::default(), Vec::new());
    for length in [0, 3, 40, 2000, 1, 40] {
        let call = |method| Use::new(Used::OwnMethod { method, is_virtual: false }, Guards::default());
        let list: Vec<_> = (0..length).map(|_| random.bool().then(|| call(random.u32(..=length / 2)))).collect();
        let mut seen = std::collections::HashSet::new();
        expected.extend(list.iter().flatten().filter(|one| seen.insert(one.bits())));
        repeats.keep_distinct(list.into_iter());
        assert!(repeats.kept() == expected, "{length}");
    }
}
