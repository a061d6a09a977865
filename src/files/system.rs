//! The few questions that every tree of files answers.

use super::{Blob, Format};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// One tree of files. Paths are absolute. An error's kind tells absent (`NotFound`) from `PermissionDenied`.
pub(super) trait FileSystem: Send + Sync {
    /// Follows links.
    fn stat(&self, path: &Path) -> io::Result<Stat>;

    fn list(&self, folder: &Path) -> io::Result<Vec<Child>>;

    /// Called only on a regular file.
    fn open(&self, path: &Path) -> io::Result<Blob>;

    /// The format that a regular file's magic number names.
    fn magic(&self, path: &Path) -> io::Result<Format> {
        self.open(path)?.magic_at(0)
    }

    /// Where the kernel has `path`. `None` for files that it does not serve.
    fn host_path(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// With every link resolved.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// What is at `path` itself, where that may be a link.
    fn own_kind(&self, path: &Path) -> io::Result<ChildKind>;

    /// What a link holds.
    fn link_target(&self, _link: &Path) -> io::Result<PathBuf> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Whether `list` gives the order that a JVM would get.
    fn knows_order(&self) -> bool {
        true
    }

    /// False for a folder that no walk should enter; an error for one whose children cannot be reached.
    fn is_walkable(&self, _folder: &Path) -> io::Result<bool> {
        Ok(true)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    /// A FIFO, socket or device. Opening one can block for ever.
    Special,
}

pub(super) struct Stat {
    pub kind: FileKind,
    pub modified: Option<SystemTime>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChildKind {
    Plain(FileKind),
    Link,
}

pub(super) struct Child {
    pub name: OsString,
    pub kind: ChildKind,
}
