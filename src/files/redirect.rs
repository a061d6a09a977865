//! One open file of this host, shown at a path of the caller's choice.

use super::{Blob, Child, ChildKind, FileKind, FileSystem, Stat};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// It keeps the file open, so that it stays readable after the process that held it has closed it.
pub(super) struct Redirect {
    at: PathBuf,
    file: File,
}

impl Redirect {
    pub fn new(at: PathBuf, target: &Path) -> io::Result<Self> {
        // Opening anything else could block.
        if !target.metadata()?.is_file() {
            return Err(super::ReadError::IsSpecial.into());
        }
        Ok(Self { at, file: File::open(target)? })
    }

    /// Nothing is below a file.
    fn require(&self, path: &Path) -> io::Result<()> {
        if path == self.at { Ok(()) } else { Err(io::ErrorKind::NotADirectory.into()) }
    }
}

impl FileSystem for Redirect {
    fn stat(&self, path: &Path) -> io::Result<Stat> {
        self.require(path)?;
        Ok(Stat { kind: FileKind::File, modified: self.file.metadata()?.modified().ok() })
    }

    fn list(&self, _: &Path) -> io::Result<Vec<Child>> {
        Err(io::ErrorKind::NotADirectory.into())
    }

    #[cfg(target_os = "linux")]
    fn open(&self, _: &Path) -> io::Result<Blob> {
        Blob::of_file(format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&self.file)).into())
    }

    #[cfg(not(target_os = "linux"))]
    fn open(&self, _: &Path) -> io::Result<Blob> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.require(path).map(|()| path.to_owned())
    }

    fn own_kind(&self, path: &Path) -> io::Result<ChildKind> {
        self.require(path).map(|()| ChildKind::Plain(FileKind::File))
    }
}
