//! A run of bytes that is read by position. A memory map would die of SIGBUS when a jar is replaced.

use super::limits;
use rawzip::{FileReader, ReaderAt};
use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::SystemTime;

/// A large installation has more jars than a process may have files open.
const MOST_OPEN_FILES: usize = 96;
static OPEN_FILES: Mutex<VecDeque<Arc<FileReader>>> = Mutex::new(VecDeque::new());

#[derive(Clone)]
pub struct Blob {
    store: Store,
    start: u64,
    len: u64,
}

#[derive(Clone)]
enum Store {
    File(Arc<ReopenedFile>),
    /// Not `Arc<[u8]>`, which would copy a nested jar of hundreds of MiB.
    Memory(Arc<Vec<u8>>),
}

struct ReopenedFile {
    path: PathBuf,
    stamp: (u64, Option<SystemTime>),
    /// Alive for as long as `OPEN_FILES` or a reader holds it.
    handle: Mutex<Weak<FileReader>>,
}

impl ReopenedFile {
    fn handle(&self) -> io::Result<Arc<FileReader>> {
        let mut handle = self.handle.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(open) = handle.upgrade() {
            return Ok(open);
        }
        if stamp(&self.path).ok() != Some(self.stamp) {
            return Err(io::Error::other("the file has changed since it was scanned"));
        }
        let open = Arc::new(FileReader::from(File::open(&self.path)?));
        *handle = Arc::downgrade(&open);
        let mut recent = OPEN_FILES.lock().unwrap_or_else(PoisonError::into_inner);
        recent.truncate(MOST_OPEN_FILES);
        recent.push_front(open.clone());
        Ok(open)
    }
}

fn stamp(path: &std::path::Path) -> io::Result<(u64, Option<SystemTime>)> {
    path.metadata().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

impl Blob {
    pub fn of_file(path: PathBuf) -> io::Result<Self> {
        let file = ReopenedFile { stamp: stamp(&path)?, path, handle: Mutex::default() };
        file.handle()?;
        Ok(Self { start: 0, len: file.stamp.0, store: Store::File(Arc::new(file)) })
    }

    pub fn of_bytes(bytes: Arc<Vec<u8>>) -> Self {
        Self { start: 0, len: bytes.len() as u64, store: Store::Memory(bytes) }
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
            return Err(limits::too_large(limit));
        }
        if start.saturating_add(len) > self.len {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the file is cut short"));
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
            Store::File(file) => file.handle()?.read_at(&mut buffer[..wanted], self.start + offset),
            Store::Memory(bytes) => bytes.read_at(&mut buffer[..wanted], self.start + offset),
        }
    }
}
