//! A file of this host that is read by position, and opened again when it is needed.
//!
//! A large installation has more jars than a process may have files open, and a memory map would die of SIGBUS
//! when a jar is replaced.

use super::{ReadError, locked};
use crate::runtime::Quota;
use rawzip::{FileReader, ReaderAt};
use std::collections::VecDeque;
use std::fs::{File, Metadata};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::time::{Duration, SystemTime};

const MAX_KEPT_OPEN: usize = 96;
/// The newest first.
static KEPT_OPEN: Mutex<VecDeque<Arc<FileReader>>> = Mutex::new(VecDeque::new());

/// Differs once a file is rewritten or replaced.
#[derive(PartialEq, Eq)]
struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl From<Metadata> for Stamp {
    fn from(metadata: Metadata) -> Self {
        Self {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&metadata),
        }
    }
}

pub(super) struct HostFile {
    path: PathBuf,
    stamp: Stamp,
    /// Alive for as long as `KEPT_OPEN` or a reader holds it.
    handle: Mutex<Weak<FileReader>>,
}

impl HostFile {
    pub fn open(path: PathBuf) -> io::Result<Self> {
        let file = with_a_descriptor(|| File::open(&path))?;
        let stamp = file.metadata()?.into();
        Ok(Self { path, stamp, handle: Mutex::new(Arc::downgrade(&keep_open(file))) })
    }

    pub fn len(&self) -> u64 {
        self.stamp.len
    }

    /// True if both were opened at one path, and found the same file there.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.path == other.path && self.stamp == other.stamp
    }

    pub fn has_changed(&self) -> bool {
        !self.path.metadata().is_ok_and(|now| Stamp::from(now) == self.stamp)
    }

    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.handle()?.read_at(buffer, offset)
    }

    fn handle(&self) -> io::Result<Arc<FileReader>> {
        let mut handle = locked(&self.handle);
        if let Some(open) = handle.upgrade() {
            return Ok(open);
        }
        if self.has_changed() {
            return Err(ReadError::Changed.into());
        }
        let open = keep_open(with_a_descriptor(|| File::open(&self.path))?);
        *handle = Arc::downgrade(&open);
        Ok(open)
    }
}

fn keep_open(file: File) -> Arc<FileReader> {
    // Most of a low limit is left to the threads at work, the terminal and the output.
    static ROOM: LazyLock<usize> =
        LazyLock::new(|| (Quota::OpenFiles.limit().unwrap_or(usize::MAX) / 4).min(MAX_KEPT_OPEN));
    let open = Arc::new(FileReader::from(file));
    let mut kept = locked(&KEPT_OPEN);
    kept.push_front(open.clone());
    kept.truncate(*ROOM);
    open
}

/// Where descriptors run out, closes those that are kept, and waits a moment for other threads to finish with theirs.
pub(super) fn with_a_descriptor<T>(open: impl Fn() -> io::Result<T>) -> io::Result<T> {
    const TRIES: u64 = 40;
    for waited in 0..TRIES {
        match open() {
            Err(error) if is_out_of_descriptors(&error) => locked(&KEPT_OPEN).clear(),
            result => return result,
        }
        std::thread::sleep(Duration::from_millis(waited));
    }
    open()
}

#[cfg(unix)]
fn is_out_of_descriptors(error: &io::Error) -> bool {
    use rustix::io::Errno;
    matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE))
}

#[cfg(not(unix))]
fn is_out_of_descriptors(_: &io::Error) -> bool {
    false
}
