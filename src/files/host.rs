//! Files that the kernel serves: this host's, and those below a process's own root.

use super::host_file::with_a_descriptor;
use super::paths::{below, resolve_links};
use super::{Blob, Child, ChildKind, FileKind, FileSystem, Stat};
use std::fs::{DirEntry, FileType};
use std::io;
use std::path::{Path, PathBuf};

pub(super) struct Host;

fn kind_of(kind: FileType) -> FileKind {
    match kind {
        _ if kind.is_file() => FileKind::File,
        _ if kind.is_dir() => FileKind::Folder,
        _ => FileKind::Special,
    }
}

fn child_kind_of(kind: FileType) -> ChildKind {
    if kind.is_symlink() { ChildKind::Link } else { ChildKind::Plain(kind_of(kind)) }
}

impl FileSystem for Host {
    fn stat(&self, path: &Path) -> io::Result<Stat> {
        let metadata = path.metadata()?;
        Ok(Stat { kind: kind_of(metadata.file_type()), modified: metadata.modified().ok() })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Child>> {
        // A child of unknown kind passes for a link, so whoever cares asks again and gets the cause.
        let child = |entry: DirEntry| Child {
            name: entry.file_name(),
            kind: entry.file_type().map_or(ChildKind::Link, child_kind_of),
        };
        with_a_descriptor(|| folder.read_dir())?.map(|entry| entry.map(child)).collect()
    }

    fn open(&self, path: &Path) -> io::Result<Blob> {
        Blob::of_file(path.to_owned())
    }

    fn host_path(&self, path: &Path) -> Option<PathBuf> {
        Some(path.to_owned())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        dunce::canonicalize(path)
    }

    fn own_kind(&self, path: &Path) -> io::Result<ChildKind> {
        Ok(child_kind_of(path.symlink_metadata()?.file_type()))
    }

    fn link_target(&self, link: &Path) -> io::Result<PathBuf> {
        link.read_link()
    }

    fn is_walkable(&self, folder: &Path) -> io::Result<bool> {
        // Fails for a folder that may be listed but not searched.
        folder.join(".").metadata()?;
        Ok(!is_proc_or_sysfs(folder))
    }
}

/// A JVM started in `/` has `/proc` and `/sys` on its class path. They hold no class, their links never end, and
/// reading a file there can block or touch a device.
#[cfg(target_os = "linux")]
fn is_proc_or_sysfs(path: &Path) -> bool {
    const SYSFS_MAGIC: rustix::fs::FsWord = 0x6265_6572;
    rustix::fs::statfs(path).is_ok_and(|system| [rustix::fs::PROC_SUPER_MAGIC, SYSFS_MAGIC].contains(&system.f_type))
}

#[cfg(not(target_os = "linux"))]
fn is_proc_or_sysfs(_: &Path) -> bool {
    false
}

/// The folder of this host that is `/` to a process in a container.
pub(super) struct ProcessRoot(pub PathBuf);

impl ProcessRoot {
    fn on_host(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(below(&self.0, &self.real_path(path)?))
    }
}

impl FileSystem for ProcessRoot {
    fn stat(&self, path: &Path) -> io::Result<Stat> {
        Host.stat(&self.on_host(path)?)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Child>> {
        Host.list(&self.on_host(folder)?)
    }

    fn open(&self, path: &Path) -> io::Result<Blob> {
        Host.open(&self.on_host(path)?)
    }

    fn host_path(&self, path: &Path) -> Option<PathBuf> {
        self.on_host(path).ok()
    }

    /// The kernel would resolve an absolute link against our root, and so leave the container's.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        resolve_links(path, |path| below(&self.0, path).read_link().ok())
    }

    fn own_kind(&self, path: &Path) -> io::Result<ChildKind> {
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => Host.own_kind(&self.on_host(folder)?.join(name)),
            _ => Ok(ChildKind::Plain(self.stat(path)?.kind)),
        }
    }

    fn is_walkable(&self, folder: &Path) -> io::Result<bool> {
        Host.is_walkable(&self.on_host(folder)?)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use crate::files::{Files, Links, Next};
    use std::os::unix::fs::symlink;
    use std::path::Path;

    #[test]
    fn an_absolute_link_stays_inside_a_containers_root() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("opt/app-2")).unwrap();
        std::fs::write(root.path().join("opt/app-2/note"), "inside").unwrap();
        symlink("/opt/app-2", root.path().join("opt/app")).unwrap();
        symlink("/loop", root.path().join("loop")).unwrap();
        let files = Files::rooted_at(root.path().to_owned());
        assert_eq!(files.text(Path::new("/opt/app/note")).unwrap(), "inside");
        assert_eq!(files.canonical(Path::new("/../opt/app/note")), Path::new("/opt/app-2/note"));
        assert!(files.read(Path::new("/loop")).unwrap_err().to_string().contains("symbolic links"));
    }

    #[test]
    fn a_walk_follows_absolute_links_to_the_containers_files_and_not_to_the_hosts() {
        let (root, host) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        std::fs::write(host.path().join("Outside.class"), "").unwrap();
        std::fs::create_dir_all(root.path().join("classes")).unwrap();
        std::fs::create_dir_all(root.path().join("shared")).unwrap();
        std::fs::write(root.path().join("shared/Inside.class"), "").unwrap();
        symlink("/shared", root.path().join("classes/a")).unwrap();
        symlink(host.path(), root.path().join("classes/b")).unwrap();
        let mut found = Vec::new();
        let walk = Files::rooted_at(root.path().to_owned()).walk(Path::new("/classes"), Links::Follow, |path, _| {
            found.push(path.display().to_string());
            Next::Continue
        });
        assert!(walk.unwrap().is_empty());
        assert_eq!(found, ["/classes/a", "/classes/a/Inside.class"]);
    }
}
