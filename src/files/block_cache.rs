//! What the whole process remembers of compressed streams: blocks that were unpacked, and decoders to go on with.

use super::decoders::Decoder;
use super::locked;
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

const INITIAL_CAPACITY: usize = 32 << 20;
const MAX_CAPACITY: usize = 128 << 20;
const MAX_IDLE_DECODERS: usize = 4;

pub(super) type Block = Arc<Vec<u8>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BlockId {
    pub stream: u64,
    pub number: u64,
}

struct Kept {
    block: Block,
    last_use: u64,
}

pub(super) struct Cache {
    blocks: BTreeMap<BlockId, Kept>,
    bytes: usize,
    capacity: usize,
    clock: u64,
    /// Each with the block that it gives next. The newest first.
    idle: VecDeque<(BlockId, Decoder)>,
}

pub(super) fn cache() -> MutexGuard<'static, Cache> {
    static CACHE: Mutex<Cache> = Mutex::new(Cache {
        blocks: BTreeMap::new(),
        bytes: 0,
        capacity: INITIAL_CAPACITY,
        clock: 0,
        idle: VecDeque::new(),
    });
    locked(&CACHE)
}

impl Cache {
    pub fn get(&mut self, id: BlockId) -> Option<Block> {
        let kept = self.blocks.get_mut(&id)?;
        self.clock += 1;
        kept.last_use = self.clock;
        Some(kept.block.clone())
    }

    pub fn keep(&mut self, id: BlockId, block: Block) {
        self.clock += 1;
        self.bytes += block.len();
        let replaced = self.blocks.insert(id, Kept { block, last_use: self.clock });
        self.bytes -= replaced.map_or(0, |old| old.block.len());
        while self.bytes > self.capacity
            && let Some((&oldest, _)) = self.blocks.iter().min_by_key(|(_, kept)| kept.last_use)
        {
            self.bytes -= self.blocks.remove(&oldest).map_or(0, |old| old.block.len());
        }
    }

    /// For work that keeps coming back to more than there is room for.
    pub fn grow(&mut self, bytes: usize) {
        self.capacity = (self.capacity + bytes).min(MAX_CAPACITY);
    }

    /// The idle decoder that has the least way to go to `wanted`, with the number of its next block.
    pub fn take_decoder(&mut self, wanted: BlockId) -> Option<(u64, Decoder)> {
        let behind = self.idle.iter().enumerate().filter(|(_, (at, _))| at.stream == wanted.stream && *at <= wanted);
        let (nearest, _) = behind.max_by_key(|(_, (at, _))| at.number)?;
        self.idle.remove(nearest).map(|(at, decoder)| (at.number, decoder))
    }

    pub fn put_aside(&mut self, next: BlockId, decoder: Decoder) {
        self.idle.push_front((next, decoder));
        self.idle.truncate(MAX_IDLE_DECODERS);
    }
}
