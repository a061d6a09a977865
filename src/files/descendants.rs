//! Every file and link below a folder, for a search that must miss none. No link is followed.

use super::system::FileSystem;
use super::{ChildKind, FileKind, Files, Gap, GapCause, is_absent, limits};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The process may be allowed few open files, and the search needs some for the archives.
const MAX_OPEN_FOLDERS: usize = 4;

#[derive(Default)]
pub struct Descendants {
    pub files: Vec<PathBuf>,
    pub links: Vec<PathBuf>,
    pub gaps: Vec<Gap>,
}

impl Files {
    /// In no particular order.
    pub fn descendants(&self, top: &Path) -> Descendants {
        let system = self.system_of(top);
        let mut found = Descendants::default();
        match system.host_path(top) {
            Some(on_host) => found.add_from_host(&*system, top, &on_host),
            None => found.add_from_listings(&*system, top),
        }
        found
    }
}

impl Descendants {
    /// `on_host` differs from `top` for a process that has a root of its own.
    fn add_from_host(&mut self, system: &dyn FileSystem, top: &Path, on_host: &Path) {
        let own_path = |path: &Path| match path.strip_prefix(on_host) {
            Ok(below) if !below.as_os_str().is_empty() => top.join(below),
            _ => top.to_owned(),
        };
        let mut walk = WalkDir::new(on_host).max_open(MAX_OPEN_FOLDERS).into_iter();
        while let Some(step) = walk.next() {
            let entry = match step {
                Ok(entry) => entry,
                Err(error) => {
                    let kind = error.io_error().map_or(ErrorKind::Other, io::Error::kind);
                    self.add_failure(own_path(error.path().unwrap_or(on_host)), &kind.into());
                    continue;
                }
            };
            let (path, kind) = (own_path(entry.path()), entry.file_type());
            if kind.is_file() {
                self.files.push(path);
            } else if kind.is_symlink() {
                self.links.push(path);
            } else if kind.is_dir() && !self.may_enter(system, path, entry.depth()) {
                walk.skip_current_dir();
            }
        }
    }

    fn may_enter(&mut self, system: &dyn FileSystem, folder: PathBuf, depth: usize) -> bool {
        if depth >= limits::FOLDER_DEPTH {
            self.gaps.push(Gap { path: folder, cause: GapCause::TooDeep });
            return false;
        }
        system.is_walkable(&folder).unwrap_or_else(|error| {
            self.add_failure(folder, &error);
            false
        })
    }

    fn add_from_listings(&mut self, system: &dyn FileSystem, folder: &Path) {
        let children = match system.list(folder) {
            Ok(children) => children,
            Err(error) => return self.add_failure(folder.to_owned(), &error),
        };
        for child in children {
            let path = folder.join(child.name);
            match child.kind {
                ChildKind::Plain(FileKind::File) => self.files.push(path),
                ChildKind::Plain(FileKind::Folder) => self.add_from_listings(system, &path),
                ChildKind::Plain(FileKind::Special) => {}
                ChildKind::Link => self.links.push(path),
            }
        }
    }

    fn add_failure(&mut self, path: PathBuf, error: &io::Error) {
        if !is_absent(error) {
            self.gaps.push(Gap { path, cause: GapCause::Unreadable(error.kind()) });
        }
    }
}
