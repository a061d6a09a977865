//! A compressed stream, read by position in bounded memory and with nothing written to disk.
//!
//! It is unpacked in blocks, of which `block_cache` keeps the latest. For another, deflate resumes from a copy of
//! its state taken on the first pass. Zstd goes on from wherever a decoder last stopped, or else from the start.

use super::blob::Stream;
use super::block_cache::{Block, BlockId, cache};
use super::decoders::{Compression, Decoder, Inflater};
use super::{Blob, locked};
use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

const BLOCK: u64 = 1 << 20;
/// After each run of so many blocks, checkpoints are spaced one block further apart.
const EVENLY_SPACED: u64 = 1024;
/// Finding a file, listing it and reading it through are three passes. More mean that the cache is too small.
const USUAL_PASSES: u8 = 3;

struct Unpacked {
    id: u64,
    packed: Blob,
    compression: Compression,
    /// No more than this is ever unpacked.
    max_bytes: u64,
    /// Held while unpacking, so that no two threads do the same work.
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// By the block that each gives next.
    checkpoints: BTreeMap<u64, Inflater>,
    /// How often each block went into the cache.
    passes: BTreeMap<u64, u8>,
}

impl Blob {
    /// What it unpacks to. Where the length is not known, `len` is a bound and reading just ends sooner.
    pub(super) fn unpacked(self, compression: Compression, len: u64) -> Self {
        Self::of_stream(Unpacked::new(self, compression, len), len)
    }
}

impl Stream for Unpacked {
    fn read_at(&self, buffer: &mut [u8], offset: u64, file_start: u64) -> io::Result<usize> {
        let block = self.block(offset / BLOCK, file_start / BLOCK)?;
        let rest = block.get((offset % BLOCK) as usize..).unwrap_or_default();
        let len = rest.len().min(buffer.len());
        buffer[..len].copy_from_slice(&rest[..len]);
        Ok(len)
    }
}

impl Unpacked {
    fn new(packed: Blob, compression: Compression, max_bytes: u64) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { id, packed, compression, max_bytes, progress: Mutex::default() }
    }

    fn id_of(&self, number: u64) -> BlockId {
        BlockId { stream: self.id, number }
    }

    /// Empty past the end.
    fn block(&self, wanted: u64, first_to_keep: u64) -> io::Result<Block> {
        let kept = || cache().get(self.id_of(wanted));
        if let Some(block) = kept() {
            return Ok(block);
        }
        let mut progress = locked(&self.progress);
        kept().map_or_else(|| self.unpack_up_to(wanted, first_to_keep, &mut progress), Ok)
    }

    fn unpack_up_to(&self, wanted: u64, first_to_keep: u64, progress: &mut Progress) -> io::Result<Block> {
        let (mut number, mut decoder) = self.decoder_before(wanted, progress);
        loop {
            let mut bytes = vec![0; BLOCK.min(self.max_bytes.saturating_sub(number * BLOCK)) as usize];
            let filled = decoder.fill(&self.packed, &mut bytes)?;
            bytes.truncate(filled);
            bytes.shrink_to_fit();
            let block = Arc::new(bytes);
            if number >= first_to_keep {
                self.keep(number, block.clone(), progress);
            }
            if (filled as u64) < BLOCK {
                return Ok(if number == wanted { block } else { Block::default() });
            }
            number += 1;
            if let Decoder::Inflater(inflater) = &decoder
                && number.is_multiple_of(1 + number / EVENLY_SPACED)
            {
                progress.checkpoints.entry(number).or_insert_with(|| inflater.clone());
            }
            if number > wanted {
                cache().put_aside(self.id_of(number), decoder);
                return Ok(block);
            }
        }
    }

    /// With the number of the block that it gives next.
    fn decoder_before(&self, wanted: u64, progress: &Progress) -> (u64, Decoder) {
        let checkpoint = progress.checkpoints.range(..=wanted).next_back();
        let idle = cache().take_decoder(self.id_of(wanted));
        match (checkpoint, idle) {
            (Some((&number, _)), Some(idle)) if idle.0 >= number => idle,
            (Some((&number, inflater)), _) => (number, Decoder::Inflater(inflater.clone())),
            (None, Some(idle)) => idle,
            (None, None) => (0, Decoder::new(self.compression, &self.packed)),
        }
    }

    fn keep(&self, number: u64, block: Block, progress: &mut Progress) {
        let passes = progress.passes.entry(number).or_default();
        *passes = passes.saturating_add(1);
        let mut cache = cache();
        if *passes > USUAL_PASSES {
            cache.grow(block.len());
        }
        cache.keep(self.id_of(number), block);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use flate2::write::{DeflateEncoder, GzEncoder};
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};
    use std::io::Write;

    fn pack(compression: Compression, bytes: &[u8]) -> Vec<u8> {
        let (mut packed, level) = (Vec::new(), flate2::Compression::fast());
        match compression {
            Compression::Deflate => DeflateEncoder::new(&mut packed, level).write_all(bytes).unwrap(),
            Compression::Gzip => GzEncoder::new(&mut packed, level).write_all(bytes).unwrap(),
            Compression::Zstd => packed = compress_to_vec(bytes, CompressionLevel::Uncompressed),
        }
        packed
    }

    fn numbers() -> Vec<u8> {
        (0..900_000u32).flat_map(|number| (number / 3).to_le_bytes()).collect()
    }

    #[test]
    fn any_block_can_be_unpacked_again_in_any_order() {
        let bytes = numbers();
        let (head, tail) = bytes.split_at(1_500_001);
        let skippable_frame = b"\x50\x2a\x4d\x18\x02\0\0\0hi".to_vec();
        for (compression, parts) in [
            (Compression::Deflate, vec![pack(Compression::Deflate, &bytes)]),
            (Compression::Gzip, vec![pack(Compression::Gzip, head), pack(Compression::Gzip, tail), vec![0; 100]]),
            (Compression::Zstd, vec![pack(Compression::Zstd, head), skippable_frame, pack(Compression::Zstd, tail)]),
        ] {
            let stream = Unpacked::new(Blob::of_bytes(parts.concat().into()), compression, u64::MAX);
            for number in [2, 0, 3, 1, 1, 7, 2] {
                let block = stream.unpack_up_to(number, u64::MAX, &mut locked(&stream.progress)).unwrap();
                let expected = bytes.chunks(BLOCK as usize).nth(number as usize).unwrap_or_default();
                assert!(*block == expected, "block {number} of {compression:?}");
            }
        }
    }

    #[test]
    fn a_stream_that_is_cut_short_says_so() {
        for compression in [Compression::Deflate, Compression::Gzip, Compression::Zstd] {
            let mut packed = pack(compression, &numbers()[..50_000]);
            packed.truncate(packed.len() - 20);
            let error = Blob::of_bytes(packed.into()).unpacked(compression, 50_000).read(0, 10, 10).unwrap_err();
            assert_eq!(error.to_string(), "the file is truncated", "{compression:?}");
        }
    }
}
