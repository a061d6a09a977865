//! Texts end to end, in blocks that are never freed.

use super::paged::Paged;
use crate::files::locked;
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

/// Enough for any text in a class file. A block so large comes from the system, and takes memory only as it fills.
const BLOCK: usize = 1 << 19;
const MOST_BLOCKS: usize = u32::MAX as usize / BLOCK;
/// The byte in front of a text is its length. Or it is this, and three bytes for the length follow.
const IS_LONG: u8 = u8::MAX;
const LONG_HEAD: usize = 4;

#[derive(Default)]
pub struct Arena {
    blocks: Paged<AtomicPtr<u8>>,
    count: AtomicUsize,
    room: Mutex<Room>,
}

/// The part of the last block that is still free. It has a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
struct Room {
    next: usize,
    left: usize,
}

impl Arena {
    #[inline]
    pub(super) fn get(&self, place: NonZeroU32) -> &'static str {
        let start = self.address(place.get() as usize);
        // SAFETY: `Texts` keeps these places private and gets them from `add` alone, which has written a
        // length and that many bytes of UTF-8 there. They are never written again, and never freed.
        unsafe {
            let (head, length) = match start.read() {
                IS_LONG => (LONG_HEAD, u32::from_le_bytes(start.cast::<[u8; LONG_HEAD]>().read()) >> 8),
                short => (1, short.into()),
            };
            str::from_utf8_unchecked(std::slice::from_raw_parts(start.add(head), length as usize))
        }
    }

    #[inline]
    fn address(&self, place: usize) -> *mut u8 {
        self.blocks.slot(place / BLOCK).load(Acquire).wrapping_add(place % BLOCK)
    }

    fn new_block(&self) -> Room {
        // Block 0 stays unused, since no place is 0.
        let number = self.count.fetch_add(1, Relaxed) + 1;
        assert!(number < MOST_BLOCKS, "readers stop before the texts are full");
        self.blocks.slot(number).store(vec![0; BLOCK].leak().as_mut_ptr(), Release);
        Room { next: number * BLOCK, left: BLOCK }
    }

    /// A text that is longer than any name can be, as from a log, is cut.
    pub fn add(&self, text: &str) -> NonZeroU32 {
        let text = &text[..text.floor_char_boundary(BLOCK - LONG_HEAD)];
        let [low, middle, high, ..] = text.len().to_le_bytes();
        let head: &[u8] = if text.len() < usize::from(IS_LONG) { &[low] } else { &[IS_LONG, low, middle, high] };
        let mut room = locked(&self.room);
        if room.left < head.len() + text.len() {
            *room = self.new_block();
        }
        let place = room.next;
        (room.next, room.left) = (place + head.len() + text.len(), room.left - head.len() - text.len());
        // SAFETY: the bytes lie within one block, and were free until now.
        let bytes = unsafe { std::slice::from_raw_parts_mut(self.address(place), head.len() + text.len()) };
        bytes[..head.len()].copy_from_slice(head);
        bytes[head.len()..].copy_from_slice(text.as_bytes());
        NonZeroU32::new(place as u32).expect("block 0 is unused")
    }

    pub fn is_nearly_full(&self) -> bool {
        self.count.load(Relaxed) > MOST_BLOCKS / 2
    }
}

#[test]
fn a_text_of_any_length_comes_back() {
    let arena = Arena::default();
    let texts = [0, 1, 254, 255, 256, 65_535, BLOCK - LONG_HEAD, 3].map(|length| "x".repeat(length));
    let places = texts.each_ref().map(|text| arena.add(text));
    assert_eq!(places.map(|place| arena.get(place).to_owned()), texts);
}
