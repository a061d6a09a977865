//! Millions of short texts, each kept once and known by a number. Two texts get one number only if they are equal.

use super::numbers::{MAX_NUMBERS, Numbers};
use super::paged::Paged;
use crate::files::locked;
use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

/// The number of parts with a lock each, so that threads seldom wait.
const SHARDS: usize = 16;
const BLOCK_BYTES: usize = 1 << 14;
const RECENT_SLOTS: usize = 4096;

#[derive(Default)]
pub struct Texts {
    by_number: Paged<OnceLock<&'static str>>,
    hasher: foldhash::fast::RandomState,
    shards: [Mutex<Shard>; SHARDS],
    count: AtomicU32,
}

#[derive(Default)]
struct Shard {
    numbers: Numbers,
    /// The unused end of the block that new texts are copied to. Blocks are never freed.
    free: &'static mut [u8],
}

impl Texts {
    /// The text with this number. It is empty for a number that was not given out.
    #[inline]
    pub fn get(&self, number: NonZeroU32) -> &'static str {
        self.by_number.slot(number.get() as usize).get().copied().unwrap_or_default()
    }

    pub fn number_of(&self, text: &str) -> NonZeroU32 {
        let hash = self.hasher.hash_one(text);
        let Shard { numbers, free } = &mut *locked(&self.shards[hash as usize % SHARDS]);
        let add = || {
            let number = NonZeroU32::MIN.saturating_add(self.count.fetch_add(1, Relaxed));
            self.by_number.slot(number.get() as usize).get_or_init(|| keep(text, free));
            number
        };
        numbers.find_or_add(
            hash,
            |number| self.get(number) == text,
            |number| self.hasher.hash_one(self.get(number)),
            add,
        )
    }

    pub fn is_nearly_full(&self) -> bool {
        self.count.load(Relaxed) > MAX_NUMBERS
    }
}

fn keep(text: &str, free: &mut &'static mut [u8]) -> &'static str {
    if free.len() < text.len() {
        *free = vec![0; text.len().max(BLOCK_BYTES)].leak();
    }
    let copy;
    (copy, *free) = std::mem::take(free).split_at_mut(text.len());
    copy.copy_from_slice(text.as_bytes());
    str::from_utf8(copy).expect("it is a copy of a text")
}

/// The texts that one thread looked up last, as class files store them. The classes of a jar mostly name what their
/// neighbours name, and this needs no lock. Reading all of Spark's classes takes about 9% longer without it.
pub struct RecentTexts {
    slots: Box<[(Vec<u8>, Option<NonZeroU32>)]>,
    hasher: foldhash::fast::RandomState,
}

impl Default for RecentTexts {
    fn default() -> Self {
        Self { slots: vec![Default::default(); RECENT_SLOTS].into(), hasher: Default::default() }
    }
}

impl RecentTexts {
    #[inline]
    pub fn number_of(&mut self, stored: &[u8], look_up: impl FnOnce() -> NonZeroU32) -> NonZeroU32 {
        let (text, number) = &mut self.slots[self.hasher.hash_one(stored) as usize % RECENT_SLOTS];
        if text != stored {
            stored.clone_into(text);
            *number = None;
        }
        *number.get_or_insert_with(look_up)
    }
}

#[test]
fn each_text_comes_back_and_has_its_own_number_however_many_there_are() {
    let (texts, mut recent) = (Texts::default(), RecentTexts::default());
    let unusual = [String::new(), "é".into(), "x".repeat(BLOCK_BYTES + 1)];
    let all: Vec<String> = (0..3 * RECENT_SLOTS).map(|at| format!("a/B{at}")).chain(unusual).collect();
    for _ in 0..2 {
        for (text, expected) in all.iter().zip(1..) {
            let number = recent.number_of(text.as_bytes(), || texts.number_of(text));
            assert_eq!((number.get(), texts.get(number)), (expected, text.as_str()));
        }
    }
}
