//! The values that one thread looked up last. The classes of a jar mostly name what their neighbours name, and this
//! small table stays in the processor's cache, where the shared ones do not.

const SLOTS: usize = 1 << 14;

pub struct Recent<T>(Box<[(u64, Option<T>)]>);

impl<T: Copy> Default for Recent<T> {
    fn default() -> Self {
        Self(vec![(0, None); SLOTS].into())
    }
}

impl<T: Copy> Recent<T> {
    /// The value for each hash. `look_up` is given the places of those that are not at hand.
    pub fn values_of(&mut self, hashes: &[u64], look_up: impl FnOnce(&[usize]) -> Vec<T>) -> Vec<T> {
        let slot_of = |hash: u64| hash as usize % SLOTS;
        let mut values = Vec::with_capacity(hashes.len());
        let (mut misses, mut count) = (vec![0; hashes.len()], 0);
        // Hits and misses alternate in no order that a processor can predict, so this does not branch on them.
        for (at, &hash) in hashes.iter().enumerate() {
            let (known, value) = self.0[slot_of(hash)];
            values.push(value);
            misses[count] = at;
            count += usize::from((known != hash) | value.is_none());
        }
        for (&at, value) in misses.iter().zip(look_up(&misses[..count])) {
            values[at] = Some(value);
            self.0[slot_of(hashes[at])] = (hashes[at], Some(value));
        }
        values.into_iter().map(|value| value.expect("each miss is looked up")).collect()
    }
}

#[test]
fn only_what_is_new_or_was_pushed_out_is_looked_up() {
    let (mut recent, rival) = (Recent::default(), 7 + SLOTS as u64);
    for (hashes, expected) in [([0, 7], [0, 1].as_slice()), ([7, 0], &[]), ([7, rival], &[1]), ([0, 7], &[1])] {
        let values = recent.values_of(&hashes, |misses| {
            assert_eq!(misses, expected);
            misses.iter().map(|&at| hashes[at] + 100).collect()
        });
        assert_eq!(values, hashes.map(|hash| hash + 100));
    }
}
