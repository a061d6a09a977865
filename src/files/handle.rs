//! `Files`: one way to every file, which remembers what was refused and what has changed.

use super::archive::members_of;
use super::host::{Host, ProcessRoot};
use super::host_file::HostFile;
use super::system::{ChildKind, FileKind, FileSystem};
use super::tree::Tree;
use super::{
    Blob, Format, Image, Layer, MemoryFiles, Permissions, ReadError, decode_text, is_absent, is_denied, limits, locked,
    normalize,
};
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

/// The files of `app.zip` appear below `app.zip!`, so that their paths read as those of a jar's entries do.
const IN_ARCHIVE: &str = "!";

/// A handle on a file system, with others mounted in it. Clones share all that it has noted.
#[derive(Clone)]
pub struct Files(Arc<Shared>);

struct Shared {
    base: Arc<dyn FileSystem>,
    /// Each hides what lies at its path. Of several, the last counts.
    mounts: Mutex<Vec<(PathBuf, Arc<dyn FileSystem>)>>,
    image: OnceLock<Image>,
    denied: Mutex<BTreeSet<PathBuf>>,
    /// The files that are read piece by piece, and so have to stay as they are.
    watched: Mutex<Vec<(PathBuf, Arc<HostFile>)>>,
    vanished: Mutex<BTreeSet<PathBuf>>,
}

/// This host's files.
impl Default for Files {
    fn default() -> Self {
        Self::on(Arc::new(Host))
    }
}

impl Files {
    fn on(base: Arc<dyn FileSystem>) -> Self {
        Self(Arc::new(Shared {
            base,
            mounts: Mutex::default(),
            image: OnceLock::new(),
            denied: Mutex::default(),
            watched: Mutex::default(),
            vanished: Mutex::default(),
        }))
    }

    /// The files of a process whose `/` is at `root`.
    pub fn rooted_at(root: PathBuf) -> Self {
        Self::on(Arc::new(ProcessRoot(root)))
    }

    /// This host's files, with `memory` laid over them.
    pub fn with_memory(memory: Arc<MemoryFiles>) -> Self {
        let files = Self::default();
        files.mount(memory.mount.clone(), memory);
        files
    }

    /// Only the files of one archive, below `top`. A compressed tar may unpack to `max_bytes`.
    pub fn of_archive(top: PathBuf, archive: &Blob, max_bytes: u64) -> io::Result<Self> {
        Ok(Self::on(Arc::new(Tree::of_archive(top, members_of(archive, max_bytes)?)?)))
    }

    /// Shows a zip or a tar, compressed or not, as the folder that it returns.
    pub fn mount_archive(&self, archive: &Path) -> io::Result<PathBuf> {
        let mut top = archive.as_os_str().to_owned();
        top.push(IN_ARCHIVE);
        let top = PathBuf::from(top);
        if locked(&self.0.mounts).iter().all(|(at, _)| *at != top) {
            let tree = Tree::of_archive(top.clone(), members_of(&self.open(archive)?, limits::UNPACKED_BYTES)?)?;
            self.mount(top.clone(), Arc::new(tree));
        }
        Ok(top)
    }

    /// From now on, every path means a file of this image.
    pub(super) fn enter(&self, image: Image) -> &Image {
        self.0.image.get_or_init(|| {
            self.mount("/".into(), image.tree.clone());
            image
        })
    }

    /// The image that was entered.
    pub fn image(&self) -> Option<&Image> {
        self.0.image.get()
    }

    /// The layer that brought a file, or that last wrote below a folder.
    pub fn layer_of(&self, path: &Path) -> Option<&Layer> {
        let image = self.image().filter(|_| !self.knows_order(path))?;
        // A file in a mounted archive came with that archive.
        let archive = path.ancestors().filter_map(|above| above.to_str()?.strip_suffix(IN_ARCHIVE)).last();
        image.layers.get(image.tree.layer_of(archive.map_or(path, Path::new))?)
    }

    /// The mode and owners of a file or folder of the image, if its layer gives them.
    pub fn permissions_in_image(&self, path: &Path) -> Option<Permissions> {
        self.image().filter(|_| !self.knows_order(path))?.tree.permissions_of(path)
    }

    /// Shows a file or folder of this host at its own path, inside an image.
    pub fn admit_from_host(&self, path: &Path) {
        if let Ok(real) = self.0.base.real_path(path) {
            self.mount(real, self.0.base.clone());
            self.mount(path.to_owned(), self.0.base.clone());
        }
    }

    /// Shows the file at `target`, a path of this host, at `path`. It hides whatever is there.
    pub fn redirect(&self, path: &Path, target: &Path) -> io::Result<()> {
        if locked(&self.0.mounts).iter().all(|(at, _)| at != path) {
            self.mount(path.to_owned(), Arc::new(super::redirect::Redirect::new(path.to_owned(), target)?));
        }
        Ok(())
    }

    fn mount(&self, at: PathBuf, system: Arc<dyn FileSystem>) {
        locked(&self.0.mounts).push((at, system));
    }

    pub(super) fn system_of(&self, path: &Path) -> Arc<dyn FileSystem> {
        let mounts = locked(&self.0.mounts);
        // What was admitted from the host is no way to the rest of it.
        let leaves = |rest: &Path, system| Arc::ptr_eq(system, &self.0.base) && rest.iter().any(|step| step == "..");
        let mounted =
            mounts.iter().rev().find(|(at, system)| path.strip_prefix(at).is_ok_and(|rest| !leaves(rest, system)));
        match (mounted, self.image()) {
            (Some((_, system)), _) => system.clone(),
            // A path with a drive letter is not below the image's `/`, and must not lead to the host either.
            (None, Some(image)) => image.tree.clone(),
            (None, None) => self.0.base.clone(),
        }
    }

    /// Every question goes through here, so that no refusal is lost.
    pub(super) fn ask<T>(&self, path: &Path, question: impl FnOnce(&dyn FileSystem) -> io::Result<T>) -> io::Result<T> {
        let system = self.system_of(path);
        let answer = question(&*system);
        if answer.as_ref().is_err_and(is_denied) {
            // The obstacle is the nearest path that can be seen: a closed folder, not each name tried in it.
            let obstacle = path.ancestors().find(|above| !system.own_kind(above).is_err_and(|error| is_denied(&error)));
            locked(&self.0.denied).insert(obstacle.unwrap_or(path).to_owned());
        }
        answer
    }

    pub fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.ask(path, |system| system.stat(path)).map(|stat| stat.kind)
    }

    /// False also where we may not look: see `denied`.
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
        matches!(self.ask(path, |system| system.own_kind(path)), Ok(ChildKind::Link))
    }

    pub fn link_target(&self, link: &Path) -> io::Result<PathBuf> {
        self.ask(link, |system| system.link_target(link))
    }

    pub fn modified(&self, path: &Path) -> Option<SystemTime> {
        self.ask(path, |system| system.stat(path)).ok()?.modified
    }

    /// A folder's children, unsorted: the JVM gets them in this order, if `knows_order`.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Ok(self.list_with_kinds(folder)?.into_iter().map(|(path, _)| path).collect())
    }

    pub fn list_with_kinds(&self, folder: &Path) -> io::Result<Vec<(PathBuf, ChildKind)>> {
        let children = self.ask(folder, |system| system.list(folder))?;
        Ok(children.into_iter().map(|child| (folder.join(child.name), child.kind)).collect())
    }

    /// False in an archive or an image, where the order is settled only by unpacking.
    pub fn knows_order(&self, folder: &Path) -> bool {
        self.system_of(folder).knows_order()
    }

    /// With links resolved, as far as the path exists.
    pub fn canonical(&self, path: &Path) -> PathBuf {
        self.system_of(path).real_path(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => self.canonical(parent).join(name),
            _ => normalize(path),
        })
    }

    /// For reading piece by piece. From now on, `changed` watches the file.
    pub fn open(&self, path: &Path) -> io::Result<Blob> {
        let blob = self.open_unwatched(path)?;
        if let Some(file) = blob.as_host_file() {
            locked(&self.0.watched).push((path.to_owned(), file.clone()));
        }
        Ok(blob)
    }

    /// True if `earlier` has opened this path, and the file there has not changed since.
    pub fn is_unchanged_since(&self, earlier: &Self, path: &Path) -> bool {
        let Ok(blob) = self.open(path) else { return false };
        let Some(now) = blob.as_host_file() else { return false };
        let watched = locked(&earlier.0.watched);
        let mut opened = watched.iter().filter(|(other, _)| other.as_os_str() == path.as_os_str()).peekable();
        opened.peek().is_some() && opened.all(|(_, file)| file.is_same_as(now))
    }

    fn open_unwatched(&self, path: &Path) -> io::Result<Blob> {
        match self.kind(path)? {
            FileKind::Folder => Err(ReadError::IsFolder.into()),
            FileKind::Special => Err(ReadError::IsSpecial.into()),
            FileKind::File => self.ask(path, |system| system.open(path)),
        }
    }

    pub fn size_of(&self, file: &Path) -> io::Result<u64> {
        Ok(self.system_of(file).open(file)?.len())
    }

    pub fn format_of(&self, path: &Path) -> io::Result<Format> {
        self.open_unwatched(path)?.format()
    }

    /// The format that a regular file's magic number names. A refusal is not noted, since no JVM needs the file.
    pub fn magic_of(&self, file: &Path) -> io::Result<Format> {
        self.system_of(file).magic(file)
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let blob = self.open_unwatched(path)?;
        blob.read(0, blob.len(), limits::FILE_BYTES)
    }

    /// Reads a file that a walk has found. If it is gone now, the files have changed.
    pub fn read_found(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.read(path);
        if bytes.as_ref().is_err_and(is_absent) {
            locked(&self.0.vanished).insert(path.to_owned());
        }
        bytes
    }

    pub fn text(&self, path: &Path) -> io::Result<String> {
        self.read(path).map(|bytes| decode_text(&bytes))
    }

    /// Every path that was refused so far, in order. One below another is left out.
    pub fn denied(&self) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = locked(&self.0.denied).iter().cloned().collect();
        paths.dedup_by(|later, earlier| later.starts_with(earlier));
        paths
    }

    /// The files that were rewritten, replaced or deleted since they were opened, in order.
    pub fn changed(&self) -> Vec<PathBuf> {
        let mut changed = locked(&self.0.vanished).clone();
        let watched = locked(&self.0.watched);
        changed.extend(watched.iter().filter(|(_, file)| file.has_changed()).map(|(path, _)| path.clone()));
        changed.into_iter().collect()
    }
}
