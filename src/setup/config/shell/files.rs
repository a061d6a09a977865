//! What a script sees of the files: tests, wildcards and contents.
//!
//! A file is unknown once a command of the script may have changed it.

use super::interpreter::{Interpreter, MAX_BYTES, PARSING_COST};
use super::patterns;
use super::state::State;
use super::unknown::{is_known, known_start};
use crate::files::{FileKind, is_absent, normalize};
use crate::setup::jdk;
use brush_parser::ast::UnaryPredicate;
use std::path::{Component, Path, PathBuf};

/// What the files in these folders say depends on the running system.
const VOLATILE_FOLDERS: [&str; 5] = ["/proc", "/sys", "/dev", "/run", "/var/run"];
const MAX_CHANGED_FILES: usize = 500;
/// What a look at the file system counts for.
const ACCESS_COST: usize = 256;

impl Interpreter<'_> {
    /// Remembers that the current command may write, move or delete a file or a folder.
    pub fn note_change(&mut self, state: &State, name: &str) {
        // Of a name with an unknown part, the folder is known at best.
        let known =
            if is_known(name) { name } else { known_start(name).rsplit_once('/').map_or("", |(folder, _)| folder) };
        let Some(path) = state.path(known).filter(|_| !known.is_empty()) else { return };
        let mut path = self.host.disk().canonical(&path);
        let changed = &mut self.record.changed_files;
        if changed.len() >= MAX_CHANGED_FILES {
            path = "/".into();
        }
        if !is_volatile(&path) && !changed.iter().any(|(known, _)| *known == path) {
            changed.push((path, self.context.at.clone()));
        }
    }

    /// The path of a file that is as the script will find it.
    pub fn stable_path(&mut self, state: &State, name: &str) -> Option<PathBuf> {
        let path = state.path(name).filter(|path| !is_volatile(&normalize(path)))?;
        self.spend(ACCESS_COST + self.record.changed_files.len()).then_some(())?;
        let real = self.host.disk().canonical(&path);
        (!self.record.changed_files.iter().any(|(changed, _)| real.starts_with(changed))).then_some(path)
    }

    /// `Some(None)` if it does not exist.
    pub fn file_kind(&mut self, state: &State, name: &str) -> Option<Option<FileKind>> {
        if name.is_empty() {
            return Some(None);
        }
        match self.host.disk().kind(&self.stable_path(state, name)?) {
            Ok(kind) => Some(Some(kind)),
            Err(error) => is_absent(&error).then_some(None),
        }
    }

    pub fn read_file(&mut self, state: &State, name: &str) -> Option<String> {
        if name == "/dev/null" {
            return Some(String::new());
        }
        let path = self.stable_path(state, name)?;
        self.read_text(&path)
    }

    /// With any byte order mark left in, as a shell reads it.
    pub fn read_text(&mut self, path: &Path) -> Option<String> {
        let blob = self.host.disk().is_file(path).then(|| self.host.disk().open(path).ok())??;
        let bytes = blob.read(0, blob.len(), MAX_BYTES as u64).ok()?;
        self.spend(bytes.len()).then(|| String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn test_file(&mut self, state: &State, predicate: &UnaryPredicate, name: &str) -> Option<bool> {
        let (host, disk) = (self.host, self.host.disk());
        let is_link_test = matches!(predicate, UnaryPredicate::FileExistsAndIsSymlink);
        if is_link_test {
            return Some(!name.is_empty() && disk.is_link(&self.stable_path(state, name)?));
        }
        // A JDK that was chosen for this run stands in for the one that the script looks for.
        let is_java = jdk::is_java(name) && !matches!(predicate, UnaryPredicate::FileExistsAndIsDir);
        if is_java && (name == "java" || state.path(name).is_some_and(|path| is_launcher(host, &path))) {
            return (name != "java").then_some(true);
        }
        let Some(kind) = self.file_kind(state, name)? else { return Some(false) };
        let path = state.path(name)?;
        match (predicate, kind) {
            (UnaryPredicate::FileExists, _) => Some(true),
            (UnaryPredicate::FileExistsAndIsDir, _) => Some(kind == FileKind::Folder),
            (UnaryPredicate::FileExistsAndIsRegularFile, _) => Some(kind == FileKind::File),
            (UnaryPredicate::FileExistsAndIsReadable | UnaryPredicate::FileExistsAndIsExecutable, FileKind::Folder) => {
                disk.list(&path).is_ok().then_some(true)
            }
            (UnaryPredicate::FileExistsAndIsReadable, FileKind::File) => disk.open(&path).is_ok().then_some(true),
            (UnaryPredicate::FileExistsAndIsNotZeroLength, FileKind::File) => Some(disk.open(&path).ok()?.len() > 0),
            _ => None,
        }
    }

    /// The names in a folder, in no order. None if it is no folder.
    pub fn names_in(&mut self, state: &State, folder: &str) -> Option<Vec<String>> {
        if self.file_kind(state, folder)? != Some(FileKind::Folder) {
            return Some(Vec::new());
        }
        let path = self.host.disk().canonical(&state.path(folder)?);
        let children = self.host.disk().list(&path).ok()?;
        let changed =
            self.record.changed_files.iter().map(|(file, _)| file).filter(|file| file.parent() == Some(&path));
        let mut names: Vec<String> =
            children.iter().chain(changed).map(|child| crate::setup::host::file_name(child)).collect();
        names.sort();
        names.dedup();
        self.spend(names.iter().map(|name| ACCESS_COST + name.len() * PARSING_COST).sum()).then_some(names)
    }

    /// What a word with wildcards expands to.
    pub fn matching_files(&mut self, state: &State, pattern: &str) -> Option<Vec<String>> {
        let mut paths = vec![String::new()];
        for (at, segment) in pattern.split('/').enumerate() {
            if at > 0 {
                paths.iter_mut().for_each(|path| path.push('/'));
            }
            if let (literal, "") = patterns::literal_start(segment) {
                paths.iter_mut().for_each(|path| path.push_str(&literal));
                continue;
            }
            let regex = patterns::regex("^", segment, "$")?;
            let is_match = |name: &String| (segment.starts_with('.') || !name.starts_with('.')) && regex.is_match(name);
            for folder in std::mem::take(&mut paths) {
                let names = self.names_in(state, if folder.is_empty() { "." } else { &folder })?;
                paths.extend(names.into_iter().filter(is_match).map(|name| format!("{folder}{name}")));
            }
        }
        let mut files = Vec::new();
        for path in paths {
            if self.file_kind(state, &path)?.is_some() || self.host.disk().is_link(&state.path(&path)?) {
                files.push(path);
            }
        }
        self.sort_names(state, &mut files);
        Some(files)
    }

    /// Sorts as wildcards and `ls` do, which depends on the locale.
    pub fn sort_names(&mut self, state: &State, names: &mut [String]) {
        names.sort();
        let locale =
            ["LC_ALL", "LC_COLLATE", "LANG"].iter().find_map(|name| state.get(name).filter(|value| !value.is_empty()));
        let is_plain = |locale: &str| locale == "C" || locale == "POSIX" || locale.starts_with("C.");
        // Outside an image, our own locale need not be that of the program.
        let is_set_by_script =
            locale.is_some() && locale != self.host.variable("LC_ALL") && locale == state.get("LC_ALL");
        if locale.is_none_or(is_plain) && (self.host.disk().image().is_some() || is_set_by_script) {
            return;
        }
        let key = |name: &String| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        self.record.depends_on_locale |= !names.is_sorted_by_key(key);
        if self.assumptions.sorts_by_locale {
            names.sort_by_cached_key(key);
        }
    }
}

fn is_volatile(path: &Path) -> bool {
    // On Windows, `/dev/null` has by now got the working folder's drive.
    let path: PathBuf = path.components().filter(|part| !matches!(part, Component::Prefix(_))).collect();
    VOLATILE_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// Whether a path is the `bin/java` of a JDK.
fn is_launcher(host: &crate::setup::host::Host, path: &Path) -> bool {
    let home = path.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    host.disk().is_file(path) || home.is_some_and(|home| jdk::open(host, home).is_ok())
}
