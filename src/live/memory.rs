//! Another process's memory, read by position through a small cache.

use std::cell::RefCell;
use std::ops::Add;
use std::time::Duration;

/// The unit of reading. It divides every page size, so a block is either mapped or not.
pub const BLOCK_SIZE: usize = 4096;
const MAX_CACHED_BLOCKS: usize = 2048;
/// Well above the number of blocks that a batch of items touches, so that few collide.
const INDEX_SIZE: usize = 8192;

pub type Block = [u8; BLOCK_SIZE];

/// The memory of a process, or an image that stands in for one.
pub trait Memory {
    /// Fills `block` from this address, a multiple of [`BLOCK_SIZE`]. False if nothing is mapped there.
    fn read_block(&self, address: u64, block: &mut Block) -> bool;

    /// Gives the process time to finish what it is doing. An image never changes, and so returns at once.
    fn wait(&self, _time: Duration) {}

    /// True once a read has found that the process has exited.
    fn is_gone(&self) -> bool {
        false
    }
}

/// The memory made no sense: it is unmapped, or changed during the read, or does not hold what it should.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Torn;

pub type Read<T> = Result<T, Torn>;

pub fn ensure(condition: bool) -> Read<()> {
    if condition { Ok(()) } else { Err(Torn) }
}

/// An address in the other process. It may be garbage, so arithmetic on it wraps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u64);

impl Address {
    pub fn non_null(self) -> Option<Self> {
        (self.0 != 0).then_some(self)
    }
}

impl Add<u64> for Address {
    type Output = Self;

    fn add(self, offset: u64) -> Self {
        Self(self.0.wrapping_add(offset))
    }
}

/// Typed reads of a [`Memory`], through a cache of bounded size.
///
/// The process runs on this machine, so its byte order is ours.
pub struct Cache<'m> {
    pub memory: &'m dyn Memory,
    blocks: RefCell<Blocks>,
}

/// Buffers are used in order and reused after each clearing, so the few that a batch needs stay in the CPU's cache.
struct Blocks {
    /// By block number, modulo the size.
    index: Vec<Tag>,
    buffers: Vec<Block>,
    used_buffers: usize,
    /// How often the cache has been cleared. Tags of earlier generations are void.
    generation: u64,
}

#[derive(Clone, Copy, Default)]
struct Tag {
    block_number: u64,
    generation: u64,
    buffer: usize,
}

impl Blocks {
    fn clear(&mut self) {
        self.generation += 1;
        self.used_buffers = 0;
    }

    fn fetch(&mut self, memory: &dyn Memory, block_number: u64) -> Read<Tag> {
        if self.used_buffers == MAX_CACHED_BLOCKS {
            self.clear();
        }
        let buffer = self.used_buffers;
        if buffer == self.buffers.len() {
            self.buffers.push([0; BLOCK_SIZE]);
        }
        ensure(block_number != 0 && memory.read_block(block_number * BLOCK_SIZE as u64, &mut self.buffers[buffer]))?;
        self.used_buffers += 1;
        Ok(Tag { block_number, generation: self.generation, buffer })
    }
}

impl<'m> Cache<'m> {
    pub fn new(memory: &'m dyn Memory) -> Self {
        let index = vec![Tag::default(); INDEX_SIZE];
        let blocks = Blocks { index, buffers: Vec::with_capacity(MAX_CACHED_BLOCKS), used_buffers: 0, generation: 1 };
        Self { memory, blocks: RefCell::new(blocks) }
    }

    /// Empties the cache, so that later reads see the memory as it is from now on.
    pub fn clear(&self) {
        self.blocks.borrow_mut().clear();
    }

    /// Calls `visit` with the bytes from `address` to the end of its block.
    #[inline]
    fn with_block<T>(&self, address: Address, visit: impl FnOnce(&[u8]) -> T) -> Read<T> {
        let block_number = address.0 / BLOCK_SIZE as u64;
        let position = block_number as usize % INDEX_SIZE;
        let blocks = &mut *self.blocks.borrow_mut();
        let mut tag = blocks.index[position];
        if tag.block_number != block_number || tag.generation != blocks.generation {
            tag = blocks.fetch(self.memory, block_number)?;
            blocks.index[position] = tag;
        }
        Ok(visit(&blocks.buffers[tag.buffer][address.0 as usize % BLOCK_SIZE..]))
    }

    /// The buffer grows only as memory proves readable, so a garbage length costs little.
    pub fn bytes(&self, address: Address, length: usize) -> Read<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(BLOCK_SIZE));
        while bytes.len() < length {
            let missing = length - bytes.len();
            let next = address + bytes.len() as u64;
            self.with_block(next, |rest| bytes.extend_from_slice(&rest[..missing.min(rest.len())]))?;
        }
        Ok(bytes)
    }

    #[inline]
    fn array<const N: usize>(&self, address: Address) -> Read<[u8; N]> {
        match self.with_block(address, |rest| rest.first_chunk().copied())? {
            Some(bytes) => Ok(bytes),
            None => self.bytes(address, N)?.try_into().map_err(|_| Torn),
        }
    }

    pub fn u8(&self, address: Address) -> Read<u8> {
        self.array(address).map(u8::from_ne_bytes)
    }

    pub fn u16(&self, address: Address) -> Read<u16> {
        self.array(address).map(u16::from_ne_bytes)
    }

    pub fn u32(&self, address: Address) -> Read<u32> {
        self.array(address).map(u32::from_ne_bytes)
    }

    pub fn u64(&self, address: Address) -> Read<u64> {
        self.array(address).map(u64::from_ne_bytes)
    }

    pub fn pointer(&self, address: Address) -> Read<Address> {
        self.u64(address).map(Address)
    }

    /// A 32-bit length that must not exceed `max`.
    pub fn length(&self, address: Address, max: usize) -> Read<usize> {
        let length = self.u32(address)? as usize;
        ensure(length <= max).map(|()| length)
    }

    /// Text that ends with a zero byte within about `max` bytes.
    pub fn c_string(&self, address: Address, max: usize) -> Read<String> {
        let mut bytes = Vec::new();
        while bytes.len() <= max {
            let has_ended = self.with_block(address + bytes.len() as u64, |rest| {
                let end = memchr::memchr(0, rest);
                bytes.extend_from_slice(&rest[..end.unwrap_or(rest.len())]);
                end.is_some()
            })?;
            if has_ended {
                return Ok(String::from_utf8_lossy(&bytes).into_owned());
            }
        }
        Err(Torn)
    }
}
