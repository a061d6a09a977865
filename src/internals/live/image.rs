//! A copy of the memory that one read touches.

use crate::live::{self, Address, BLOCK_SIZE, Block, Memory, Object, ReadError, Request, Snapshot};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};

/// Blocks of a JVM's memory.
#[derive(Clone, Default)]
pub struct Image {
    pub blocks: BTreeMap<u64, Box<Block>>,
    pub library: Address,
}

impl Memory for Image {
    fn read_block(&self, address: u64, block: &mut Block) -> bool {
        self.blocks.get(&address).map(|stored| *block = **stored).is_some()
    }
}

struct Recorder<'a> {
    process: &'a dyn Memory,
    image: RefCell<Image>,
}

impl Memory for Recorder<'_> {
    fn read_block(&self, address: u64, block: &mut Block) -> bool {
        let is_mapped = self.process.read_block(address, block);
        if is_mapped {
            self.image.borrow_mut().blocks.insert(address, Box::new(*block));
        }
        is_mapped
    }
}

impl Image {
    pub const EVERYTHING: Request = Request { delegation: true, references: true };

    /// Records a full read of an idle JVM.
    pub fn record<T: PartialEq>(pid: u32, inspect: impl Fn(Object<'_>) -> T) -> Result<Self, ReadError> {
        let (process, library) = live::open(pid)?;
        let recorder = Recorder { process: &*process, image: RefCell::new(Self { library, ..Self::default() }) };
        live::read_memory(&recorder, library, Self::EVERYTHING, &inspect)?;
        Ok(recorder.image.into_inner())
    }

    pub fn read<T: PartialEq>(&self, inspect: impl Fn(Object<'_>) -> T) -> Result<Snapshot<T>, ReadError> {
        live::read_memory(self, self.library, Self::EVERYTHING, &inspect)
    }

    /// Writes these bytes, and maps the blocks that they need.
    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        for (address, byte) in (address..).zip(bytes) {
            let offset = address % BLOCK_SIZE as u64;
            self.blocks.entry(address - offset).or_insert_with(|| Box::new([0; BLOCK_SIZE]))[offset as usize] = *byte;
        }
    }

    /// The 64-bit word at an aligned address that is mapped.
    pub fn word(&self, address: u64) -> u64 {
        let offset = address % BLOCK_SIZE as u64;
        u64::from_ne_bytes(self.blocks[&(address - offset)].as_chunks().0[offset as usize / 8])
    }

    /// The address and value of each 32-bit word that is not zero: the places where damage has an effect.
    pub fn used_words(&self) -> Vec<(u64, u32)> {
        let words = self.blocks.iter().flat_map(|(address, block)| (*address..).step_by(4).zip(block.as_chunks().0));
        words.map(|(address, word)| (address, u32::from_ne_bytes(*word))).filter(|(_, word)| *word != 0).collect()
    }
}

/// Panics unless a snapshot keeps the promises of its types, which it must whatever the memory held.
pub fn check_structure<T>(snapshot: &Snapshot<T>) {
    let mut loaders = HashSet::new();
    for (position, loader) in snapshot.loaders.iter().enumerate() {
        assert_eq!(position == 0, loader.identity == live::LoaderIdentity::BOOTSTRAP, "the bootstrap loader is first");
        assert_eq!(position > 0, loader.parent.is_some_and(|parent| loaders.contains(&parent)), "parents come first");
        assert!(loaders.insert(loader.identity), "identities are distinct");
    }
    assert!(snapshot.classes.iter().all(|class| loaders.contains(&class.loader)), "each class has its loader");
    assert!(snapshot.threads.iter().all(|thread| loaders.contains(&thread.context_loader)), "so has each thread");
    let initiated = snapshot.loaders.iter().flat_map(|loader| loader.initiated.iter().flatten());
    let resolved =
        snapshot.classes.iter().filter_map(|class| class.references.as_ref()).flat_map(|found| &found.classes);
    assert!(initiated.chain(resolved).all(|index| (index.0 as usize) < snapshot.classes.len()), "indices are in range");
}
