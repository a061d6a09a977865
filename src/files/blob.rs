//! A run of bytes that is read by position, wherever it is kept.

use super::host_file::HostFile;
use super::{Compression, Format, ReadError};
use rawzip::ReaderAt;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone)]
pub struct Blob {
    store: Store,
    start: u64,
    len: u64,
}

#[derive(Clone)]
enum Store {
    File(Arc<HostFile>),
    /// Not `Arc<[u8]>`, which would copy the bytes.
    Memory(Arc<Vec<u8>>),
    Stream(Arc<dyn Stream>),
}

/// Bytes that are worked out when they are asked for.
pub(super) trait Stream: Send + Sync {
    /// `file_start` is where the file that is being read starts: what is passed from there on is worth keeping.
    fn read_at(&self, buffer: &mut [u8], offset: u64, file_start: u64) -> io::Result<usize>;
}

impl Blob {
    pub(super) fn of_file(path: PathBuf) -> io::Result<Self> {
        let file = HostFile::open(path)?;
        Ok(Self { start: 0, len: file.len(), store: Store::File(Arc::new(file)) })
    }

    /// The file, if this is the whole of one.
    pub(super) fn as_host_file(&self) -> Option<&Arc<HostFile>> {
        match &self.store {
            Store::File(file) if file.len() == self.len => Some(file),
            _ => None,
        }
    }

    pub fn of_bytes(bytes: Arc<Vec<u8>>) -> Self {
        Self { start: 0, len: bytes.len() as u64, store: Store::Memory(bytes) }
    }

    pub(super) fn of_stream(stream: impl Stream + 'static, len: u64) -> Self {
        Self { start: 0, len, store: Store::Stream(Arc::new(stream)) }
    }

    pub fn format(&self) -> io::Result<Format> {
        Ok(Format::of_start(&self.read(0, self.len.min(Format::GLANCE), Format::GLANCE)?))
    }

    /// The binary format of what starts at `offset`. Unlike `format`, it needs no known length.
    pub fn magic_at(&self, offset: u64) -> io::Result<Format> {
        let mut start = [0; Format::MAGIC_LEN];
        let len = self.fill(&mut start, offset)?;
        Ok(Format::of_magic(&start[..len]))
    }

    /// Whether it is a tar that gzip or zstd has compressed.
    pub fn is_compressed_tar(&self) -> io::Result<bool> {
        let compression = match self.magic_at(0)? {
            Format::Gzip => Compression::Gzip,
            Format::Zstd => Compression::Zstd,
            _ => return Ok(false),
        };
        Ok(self.clone().unpacked(compression, Format::MAGIC_LEN as u64).magic_at(0)? == Format::Tar)
    }

    /// Fills `buffer` from `offset` on, unless the bytes end first, and tells how far it got.
    pub(super) fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            match self.read_at(&mut buffer[filled..], offset + filled as u64)? {
                0 => break,
                len => filled += len,
            }
        }
        Ok(filled)
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// The part of `start..start + len` that exists.
    pub fn slice(&self, start: u64, len: u64) -> Self {
        let start = start.min(self.len);
        Self { store: self.store.clone(), start: self.start + start, len: len.min(self.len - start) }
    }

    pub fn read(&self, start: u64, len: u64, limit: u64) -> io::Result<Vec<u8>> {
        if len > limit {
            return Err(ReadError::TooLarge(limit).into());
        }
        if start.saturating_add(len) > self.len {
            return Err(ReadError::CutShort.into());
        }
        let mut bytes = vec![0; len as usize];
        self.read_exact_at(&mut bytes, start)?;
        Ok(bytes)
    }
}

impl ReaderAt for Blob {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let offset = offset.min(self.len);
        let wanted = (buffer.len() as u64).min(self.len - offset) as usize;
        match &self.store {
            _ if wanted == 0 => Ok(0),
            Store::File(file) => file.read_at(&mut buffer[..wanted], self.start + offset),
            Store::Memory(bytes) => bytes.read_at(&mut buffer[..wanted], self.start + offset),
            Store::Stream(stream) => stream.read_at(&mut buffer[..wanted], self.start + offset, self.start),
        }
    }
}

/// Reads to the end, or fails as soon as that passes `limit`.
pub fn read_within(reader: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(ReadError::TooLarge(limit).into()) } else { Ok(bytes) }
}
