//! A multimap from small integers, as circular linked lists in one vector. Most lists hold a single value, for which
//! a `Vec` each would waste memory.

const KEYS_IN_A_PAGE: usize = 256;
const NO_SLOT: u32 = u32::MAX;

#[derive(Debug)]
pub struct Chains<V> {
    /// Where each list's last value is.
    lasts: Vec<Option<Box<[u32; KEYS_IN_A_PAGE]>>>,
    /// Each value, with where the next one is. A list's last leads back to its first.
    values: Vec<(V, u32)>,
    /// The head of the list of free slots.
    free: u32,
}

impl<V> Default for Chains<V> {
    fn default() -> Self {
        Self { lasts: Vec::new(), values: Vec::new(), free: NO_SLOT }
    }
}

impl<V: Copy> Chains<V> {
    #[inline]
    fn last(&self, key: usize) -> Option<u32> {
        Some(self.lasts.get(key / KEYS_IN_A_PAGE)?.as_ref()?[key % KEYS_IN_A_PAGE]).filter(|&last| last != NO_SLOT)
    }

    #[inline]
    fn set_last(&mut self, key: usize, last: u32) {
        let page = key / KEYS_IN_A_PAGE;
        if page >= self.lasts.len() {
            self.lasts.resize(page + 1, None);
        }
        self.lasts[page].get_or_insert_with(|| Box::new([NO_SLOT; KEYS_IN_A_PAGE]))[key % KEYS_IN_A_PAGE] = last;
    }

    pub fn push(&mut self, key: usize, value: V) {
        if self.free == NO_SLOT {
            self.free = self.values.len() as u32;
            self.values.push((value, NO_SLOT));
        }
        let new = self.free;
        self.free = self.next(new);
        let first = self.last(key).map_or(new, |last| std::mem::replace(&mut self.values[last as usize].1, new));
        self.values[new as usize] = (value, first);
        self.set_last(key, new);
    }

    fn next(&self, slot: u32) -> u32 {
        self.values[slot as usize].1
    }

    /// Takes the values that `is_wanted` picks out of a list, in the order in which they were pushed.
    pub fn extract(&mut self, key: usize, is_wanted: impl Fn(&V) -> bool) -> Vec<V> {
        let Some(last) = self.last(key) else { return Vec::new() };
        let (mut taken, mut previous) = (Vec::new(), last);
        loop {
            let slot = self.next(previous);
            let (value, next) = self.values[slot as usize];
            if is_wanted(&value) {
                taken.push(value);
                self.values[previous as usize].1 = next;
                self.values[slot as usize].1 = std::mem::replace(&mut self.free, slot);
                previous = if slot == previous { NO_SLOT } else { previous };
            } else {
                previous = slot;
            }
            if slot == last {
                self.set_last(key, previous);
                return taken;
            }
        }
    }
}

#[test]
fn they_behave_as_a_vector_for_each_key() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut chains, mut vectors) = (Chains::default(), [const { Vec::new() }; 3]);
    for _ in 0..2000 {
        let (key, value) = (random.usize(..vectors.len()), random.u8(..4));
        if random.bool() {
            chains.push(key, value);
            vectors[key].push(value);
        } else {
            let expected: Vec<u8> = vectors[key].extract_if(.., |own| *own <= value).collect();
            assert_eq!(chains.extract(key, |&own| own <= value), expected);
        }
        let left = std::cell::RefCell::new(Vec::new());
        chains.extract(key, |&own| {
            left.borrow_mut().push(own);
            false
        });
        assert_eq!(left.into_inner(), vectors[key]);
    }
    assert_eq!([0, 1, 2].map(|key| chains.extract(key, |_| true)), vectors);
}
