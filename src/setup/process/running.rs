//! What the operating system tells about a JVM's process.

use super::system;
use crate::setup::request::Environment;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A running JVM. Its paths are as the process itself sees them.
pub struct Process {
    pub pid: u32,
    pub program: PathBuf,
    /// It may hold secrets.
    pub command: Vec<String>,
    pub environment: Environment,
    pub folder: PathBuf,
    pub java_home: Option<PathBuf>,
    /// Sorted by inode. Only Linux lists them.
    pub open_files: Vec<OpenFile>,
    /// Java 8 maps a jar's index, and may close the jar. Only Linux lists them.
    pub mapped_files: Vec<PathBuf>,
    pub started: Option<SystemTime>,
}

/// What can be learnt about a JVM even if it is another user's.
pub struct Listed {
    pub pid: u32,
    pub program: PathBuf,
    /// They may hold secrets.
    pub arguments: Vec<String>,
    pub folder: Option<PathBuf>,
    pub java_home: Option<PathBuf>,
    /// Its file in a `hsperfdata_USER` folder.
    pub performance_data: Option<PathBuf>,
    pub user: Option<String>,
    pub started: Option<SystemTime>,
}

/// A regular file that a process holds open.
#[derive(Debug, Clone)]
pub struct OpenFile {
    /// Where it is now, or where it last was.
    pub path: PathBuf,
    pub is_deleted: bool,
    /// The link in `/proc` that opens it, even once it is deleted.
    pub descriptor: PathBuf,
    pub inode: Inode,
}

/// Tells files apart, whatever their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inode {
    device: u64,
    number: u64,
}

impl Inode {
    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { device: metadata.dev(), number: metadata.ino() }
    }

    #[cfg(not(unix))]
    pub fn of(_: &Metadata) -> Self {
        Self { device: 0, number: 0 }
    }
}

impl Process {
    pub fn holds(&self, inode: Inode) -> bool {
        self.open_files.binary_search_by_key(&inode, |file| file.inode).is_ok()
    }

    /// Where this host sees a path of the process. The path must hold no link but at its end.
    pub fn on_host(&self, path: &Path) -> PathBuf {
        system::on_host(self.pid, path)
    }
}
