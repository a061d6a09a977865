//! Decompressors that go forward through a blob, and can be put aside between blocks.

use super::{Blob, ReadError};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};
use rawzip::{RangeReader, ReaderAt};
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use std::io::{self, BufRead, BufReader, Read};
use std::mem::take;

const INPUT_BYTES: u64 = 128 << 10;
const GZIP_TRAILER_LEN: u64 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Compression {
    /// With no header, as in a zip.
    Deflate,
    Gzip,
    Zstd,
}

pub(super) enum Decoder {
    Inflater(Inflater),
    Zstd(Box<Zstd>),
}

impl Decoder {
    pub fn new(compression: Compression, packed: &Blob) -> Self {
        match compression {
            Compression::Deflate => Self::Inflater(Inflater::new(false)),
            Compression::Gzip => Self::Inflater(Inflater::new(true)),
            Compression::Zstd => {
                let input = RangeReader::new(packed.clone(), 0..packed.len());
                let input = BufReader::with_capacity(INPUT_BYTES as usize, input);
                Self::Zstd(Box::new(Zstd { frame: FrameDecoder::new(), input }))
            }
        }
    }

    /// How much of `out` it filled: all, unless the data ends.
    pub fn fill(&mut self, packed: &Blob, out: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Inflater(inflater) => inflater.fill(packed, out),
            Self::Zstd(zstd) => zstd.fill(out),
        }
    }
}

/// `miniz_oxide` is slower than `flate2`, but its state can be copied, and takes only 43 kB.
#[derive(Clone)]
pub(super) struct Inflater {
    state: Box<InflateState>,
    /// Of the next packed byte.
    offset: u64,
    is_gzip: bool,
    stage: Stage,
    /// The CRC-32 and the length, modulo 2³², of what the current gzip member has given so far.
    crc: crc32fast::Hasher,
    member_len: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    BeforeHeader,
    InData,
    Ended,
}

impl Inflater {
    fn new(is_gzip: bool) -> Self {
        let stage = if is_gzip { Stage::BeforeHeader } else { Stage::InData };
        Self {
            state: InflateState::new_boxed(DataFormat::Raw),
            offset: 0,
            is_gzip,
            stage,
            crc: crc32fast::Hasher::new(),
            member_len: 0,
        }
    }

    fn fill(&mut self, packed: &Blob, out: &mut [u8]) -> io::Result<usize> {
        let mut buffer = vec![0; INPUT_BYTES.min(packed.len()) as usize];
        let (mut input, mut filled) = (0..0, 0);
        while filled < out.len() && self.stage != Stage::Ended {
            if self.stage == Stage::BeforeHeader {
                self.start_member(packed)?;
                input = 0..0;
                continue;
            }
            if input.is_empty() {
                input = 0..packed.read_at(&mut buffer, self.offset)?;
            }
            let step = inflate(&mut self.state, &buffer[input.clone()], &mut out[filled..], MZFlush::None);
            input.start += step.bytes_consumed;
            self.offset += step.bytes_consumed as u64;
            if self.is_gzip {
                self.crc.update(&out[filled..][..step.bytes_written]);
                self.member_len = self.member_len.wrapping_add(step.bytes_written as u32);
            }
            filled += step.bytes_written;
            match step.status {
                Ok(MZStatus::StreamEnd) if self.is_gzip => self.end_member(packed)?,
                Ok(MZStatus::StreamEnd) => self.stage = Stage::Ended,
                Ok(_) | Err(MZError::Buf) if step.bytes_consumed + step.bytes_written > 0 => {}
                Ok(_) | Err(MZError::Buf) => return Err(ReadError::CutShort.into()),
                Err(_) => return Err(ReadError::DamagedData.into()),
            }
        }
        Ok(filled)
    }

    fn end_member(&mut self, packed: &Blob) -> io::Result<()> {
        let trailer = packed.read(self.offset, GZIP_TRAILER_LEN, GZIP_TRAILER_LEN)?;
        let computed = [take(&mut self.crc).finalize(), take(&mut self.member_len)].map(u32::to_le_bytes);
        if trailer != computed.as_flattened() {
            return Err(ReadError::WrongChecksum.into());
        }
        self.offset += GZIP_TRAILER_LEN;
        self.stage = Stage::BeforeHeader;
        Ok(())
    }

    /// A gzip file may be several, joined. Whatever else follows the last is padding.
    fn start_member(&mut self, packed: &Blob) -> io::Result<()> {
        let start = packed.read(self.offset, (packed.len() - self.offset).min(4096), u64::MAX)?;
        let gzip = flate2::bufread::GzDecoder::new(start.as_slice());
        self.stage = if gzip.header().is_some() { Stage::InData } else { Stage::Ended };
        self.offset += (start.len() - gzip.into_inner().len()) as u64;
        self.state.reset(DataFormat::Raw);
        Ok(())
    }
}

/// Its state is megabytes of history, and cannot be copied.
pub(super) struct Zstd {
    frame: FrameDecoder,
    input: BufReader<RangeReader<Blob>>,
}

impl Zstd {
    fn fill(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < out.len() {
            let step = if self.frame.can_collect() > 0 {
                filled += self.frame.read(&mut out[filled..])?;
                Ok(())
            } else if !self.frame.is_finished() {
                self.frame.decode_blocks(&mut self.input, BlockDecodingStrategy::UptoBlocks(1)).map(drop)
            } else if self.has_wrong_checksum() {
                return Err(ReadError::WrongChecksum.into());
            } else if self.has_no_more_input()? {
                break;
            } else {
                self.frame.reset(&mut self.input)
            };
            match step {
                Ok(()) => {}
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                    io::copy(&mut (&mut self.input).take(length.into()), &mut io::sink())?;
                }
                Err(FrameDecoderError::WindowSizeTooBig { max, .. }) => return Err(ReadError::TooLarge(max).into()),
                Err(_) if self.has_no_more_input()? => return Err(ReadError::CutShort.into()),
                Err(_) => return Err(ReadError::DamagedData.into()),
            }
        }
        Ok(filled)
    }

    /// Meaningful once all of a frame has been collected. A frame need not have a checksum.
    fn has_wrong_checksum(&self) -> bool {
        let stored = self.frame.get_checksum_from_data();
        stored.is_some() && stored != self.frame.get_calculated_checksum()
    }

    fn has_no_more_input(&mut self) -> io::Result<bool> {
        Ok(self.input.fill_buf()?.is_empty())
    }
}
