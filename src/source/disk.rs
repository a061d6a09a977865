//! The file system as the JVM in question sees it: this host's, a container's, or a scenario's.

use super::blob::Blob;
use super::{MemoryFiles, decode_text, limits};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

const MOST_LINKS_IN_A_PATH: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    /// A FIFO, socket or device. Opening one can block for ever.
    Special,
}

#[derive(Debug, Clone, Default)]
pub struct Disk {
    /// Where `/` is, for a process that has a root of its own.
    root: Option<PathBuf>,
    memory: Option<Arc<MemoryFiles>>,
}

impl Disk {
    pub fn rooted_at(root: PathBuf) -> Self {
        Self { root: Some(root), memory: None }
    }

    /// This host's files, with `files` laid over them.
    pub fn with_memory(files: Arc<MemoryFiles>) -> Self {
        Self { root: None, memory: Some(files) }
    }

    fn memory_for(&self, path: &Path) -> Option<&MemoryFiles> {
        self.memory.as_deref().filter(|memory| path.starts_with(&memory.mount))
    }

    /// The path by which this process reaches it; `None` for a file in memory.
    pub(super) fn host_path(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        Ok(match &self.root {
            _ if self.memory_for(path).is_some() => None,
            Some(root) => Some(below(root, &resolve_links(root, path)?)),
            None => Some(path.to_owned()),
        })
    }

    pub fn kind(&self, path: &Path) -> io::Result<FileKind> {
        if let Some(host) = self.host_path(path)? {
            let kind = host.metadata()?.file_type();
            return Ok(match kind {
                _ if kind.is_file() => FileKind::File,
                _ if kind.is_dir() => FileKind::Folder,
                _ => FileKind::Special,
            });
        }
        let path = normalize(path);
        match self.memory_for(&path) {
            Some(memory) if memory.file(&path).is_some() => Ok(FileKind::File),
            Some(memory) if !memory.children(&path).is_empty() => Ok(FileKind::Folder),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_ok()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self.kind(path), Ok(FileKind::File))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        matches!(self.kind(path), Ok(FileKind::Folder))
    }

    pub fn is_link(&self, path: &Path) -> bool {
        self.own_type(path).is_some_and(|kind| kind.is_symlink())
    }

    /// A file on a disk, and no link to one.
    pub fn is_plain_file(&self, path: &Path) -> bool {
        self.own_type(path).is_some_and(|kind| kind.is_file())
    }

    fn own_type(&self, path: &Path) -> Option<std::fs::FileType> {
        let host = self.host_path(path.parent()?).ok()??.join(path.file_name()?);
        Some(host.symlink_metadata().ok()?.file_type())
    }

    pub fn metadata(&self, path: &Path) -> Option<std::fs::Metadata> {
        self.host_path(path).ok()??.metadata().ok()
    }

    pub fn modified(&self, path: &Path) -> Option<SystemTime> {
        self.metadata(path)?.modified().ok()
    }

    /// A folder's children, unsorted: the JVM gets them in this order, and so must we.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        match self.host_path(folder)? {
            Some(host) => host.read_dir()?.map(|entry| Ok(folder.join(entry?.file_name()))).collect(),
            None => {
                self.kind(folder)?;
                Ok(self.memory_for(folder).map(|memory| memory.children(&normalize(folder))).unwrap_or_default())
            }
        }
    }

    /// With links resolved, as far as the path exists.
    pub fn canonical(&self, path: &Path) -> PathBuf {
        let resolved = match &self.root {
            _ if self.memory_for(path).is_some() => return normalize(path),
            Some(root) => resolve_links(root, path),
            None => path.canonicalize(),
        };
        resolved.unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => self.canonical(parent).join(name),
            _ => normalize(path),
        })
    }

    pub(super) fn open(&self, path: &Path) -> io::Result<Blob> {
        match self.kind(path)? {
            FileKind::Folder => return Err(io::Error::other("a folder, where a file is expected")),
            FileKind::Special => return Err(io::Error::other("not a regular file, but a pipe, socket or device")),
            FileKind::File => {}
        }
        match self.host_path(path)? {
            Some(host) => Blob::of_file(host),
            None => {
                let bytes = self.memory_for(path).and_then(|memory| memory.file(&normalize(path)));
                bytes.cloned().map(Blob::of_bytes).ok_or(ErrorKind::NotFound.into())
            }
        }
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let blob = self.open(path)?;
        blob.read(0, blob.len(), limits::FILE_BYTES)
    }

    pub fn text(&self, path: &Path) -> io::Result<String> {
        self.read(path).map(|bytes| decode_text(&bytes))
    }
}

/// Removes `.` and `..` by their spelling alone, as a URL does.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

fn below(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

/// The kernel would resolve an absolute link against our root, and so leave the container's.
fn resolve_links(root: &Path, path: &Path) -> io::Result<PathBuf> {
    let reversed = |path: &Path| path.iter().rev().map(PathBuf::from).collect::<Vec<_>>();
    let mut pending = reversed(path);
    let mut resolved = PathBuf::from("/");
    let mut links = 0;
    while let Some(part) = pending.pop() {
        resolved = normalize(&resolved.join(part));
        if resolved.parent().is_some()
            && let Ok(target) = below(root, &resolved).read_link()
        {
            links += 1;
            if links > MOST_LINKS_IN_A_PATH {
                return Err(io::Error::other("too many levels of symbolic links"));
            }
            resolved.pop();
            pending.extend(reversed(&target));
        }
    }
    Ok(resolved)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_absolute_link_stays_inside_a_containers_root() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("opt/app-2")).unwrap();
        std::fs::write(root.path().join("opt/app-2/note"), "inside").unwrap();
        std::os::unix::fs::symlink("/opt/app-2", root.path().join("opt/app")).unwrap();
        std::os::unix::fs::symlink("/loop", root.path().join("loop")).unwrap();
        let disk = Disk::rooted_at(root.path().to_owned());
        assert_eq!(disk.text(Path::new("/opt/app/note")).unwrap(), "inside");
        assert_eq!(disk.canonical(Path::new("/../opt/app/note")), Path::new("/opt/app-2/note"));
        assert!(disk.read(Path::new("/loop")).unwrap_err().to_string().contains("symbolic links"));
    }
}
