//! The surroundings of the JVM in question: its files, working folder and environment.

use super::config::unresolved;
use super::conventions::Conventions;
use super::request::{Environment, JdkChoice, Request};
use crate::files::{FileKind, Files, Links, Next, decode_text, is_absent, is_denied, normalize};
use crate::model::{FileError, FileFault, LoaderId, MainClass, NamedBy, Origin, PathText, Problem, Root, Source};
use crate::source::{Library, Listing, Manifest};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Host<'a> {
    pub library: &'a Library,
    pub request: &'a Request,
    pub folder: PathBuf,
    pub environment: Environment,
    pub jdk: JdkChoice,
    pub conventions: Conventions,
}

impl<'a> Host<'a> {
    pub fn new(library: &'a Library, request: &'a Request) -> Self {
        let (folder, environment) = (request.folder.clone(), request.environment.clone());
        // The demo and the lessons are the same on every system.
        let conventions = if request.files.is_some() { Conventions::Unix } else { Conventions::NATIVE };
        Self { library, request, folder, environment, jdk: request.jdk.clone(), conventions }
    }

    pub fn disk(&self) -> &'a Files {
        &self.library.files
    }

    /// Set and not empty.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.environment.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The user's home folder.
    pub fn home(&self) -> Option<&Path> {
        let variable = if self.conventions == Conventions::Windows { "USERPROFILE" } else { "HOME" };
        self.variable(variable).map(Path::new)
    }

    pub fn set_variable(&mut self, name: &str, path: &Path) {
        self.environment.insert(name.to_owned(), path.text().into_owned());
    }

    /// From the working folder on. Text that names no file loses what may be a secret.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        unresolved::redacted(self, self.folder.join(path))
    }

    /// A class path element as the JVM takes it: links resolved, and a jar unless it is a folder.
    pub fn source(&self, path: &Path) -> Source {
        let path = self.disk().canonical(&unresolved::redacted(self, path.to_owned()));
        if self.disk().is_folder(&path) { Source::Folder(path) } else { Source::Jar(path) }
    }

    /// As a `URLClassLoader` takes it: a link stays, and so a `Class-Path` starts beside the link.
    pub fn source_as_named(&self, path: &Path) -> Source {
        let path = normalize(&unresolved::redacted(self, path.to_owned()));
        if self.disk().is_folder(&path) { Source::Folder(path) } else { Source::Jar(path) }
    }

    /// Known not to exist. What we may not look at is not absent.
    pub fn is_absent(&self, path: &Path) -> bool {
        self.disk().kind(path).is_err_and(|error| is_absent(&error))
    }

    /// Whether we may not open a file, which the JVM's user may.
    pub fn is_denied(&self, file: &Path) -> bool {
        self.disk().open(file).is_err_and(|error| is_denied(&error))
    }

    pub fn existing(&self, path: &Path) -> Result<FileKind, FileError> {
        self.disk().kind(path).map_err(|error| unreadable(path, error))
    }

    /// In the order of the folder's listing; none if it cannot be listed, which `unread` then tells.
    pub fn children(&self, folder: &Path) -> Vec<PathBuf> {
        self.disk().list(folder).unwrap_or_default()
    }

    pub fn sorted_children(&self, folder: &Path) -> Vec<PathBuf> {
        let mut children = self.children(folder);
        children.sort();
        children
    }

    /// The first child, by name, whose name starts so.
    pub fn child_starting(&self, folder: &Path, prefix: &str) -> Option<PathBuf> {
        self.children(folder).into_iter().filter(|child| file_name(child).starts_with(prefix)).min()
    }

    /// Every file below a folder, depth first, each folder sorted.
    pub fn descendants(&self, folder: &Path, links: Links) -> Vec<PathBuf> {
        let mut found = Vec::new();
        let note = |path: &Path, kind| {
            found.extend((kind != FileKind::Folder).then(|| path.to_owned()));
            Next::Continue
        };
        // What may not be read is remembered by `Files::denied`.
        drop(self.disk().walk(folder, links, note));
        found.sort();
        found
    }

    /// A root that stands for the unknown jars of a folder, if that is there and cannot be listed.
    pub fn unlistable(&self, folder: &Path, why: Origin) -> Option<Root> {
        let error = self.disk().list(folder).err().filter(|error| !is_absent(error))?;
        Some(Root::new(Source::Folder(folder.to_owned()), why).with_problem(error))
    }

    pub fn read(&self, file: &Path) -> Result<Vec<u8>, FileError> {
        self.disk().read(file).map_err(|error| unreadable(file, error))
    }

    pub fn text(&self, file: &Path) -> Result<String, FileError> {
        self.read(file).map(|bytes| decode_text(&bytes))
    }

    pub fn listing(&self, path: &Path) -> Result<Arc<Listing>, FileError> {
        self.library.list(&self.source(path)).map_err(|problem| unreadable(path, problem))
    }

    /// A header of the manifest of a jar or a folder.
    pub fn header(&self, source: &Source, name: &str) -> Option<String> {
        let value = match source {
            // Listing all of a folder would take far longer.
            Source::Folder(folder) => {
                Manifest::parse(&self.read(&folder.join("META-INF/MANIFEST.MF")).ok()?).header(name)?.to_owned()
            }
            jar => self.library.list(jar).ok()?.header(name)?.to_owned(),
        };
        Some(value.trim().to_owned())
    }

    /// The class that a header of a manifest names, to be loaded by `loader`.
    pub fn class_in_header(&self, source: &Source, header: &str, loader: LoaderId) -> Option<MainClass> {
        let named_by = NamedBy::Header { header: header.to_owned(), jar: source.file_name() };
        Some(MainClass::new(&self.header(source, header)?, named_by, loader))
    }

    /// The jars of `--job`, which must exist.
    pub fn jobs(&self) -> Result<Vec<PathBuf>, FileError> {
        let paths = self.request.jobs.iter().map(|job| self.request.folder.join(job));
        paths.map(|path| self.existing(&path).map(|_| path)).collect()
    }
}

pub fn unreadable(file: &Path, problem: impl Into<Problem>) -> FileError {
    FileFault::Unreadable(problem.into()).of(file)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether a name ends in `.jar` or `.zip`, in any letter case.
pub fn is_archive_name(name: &str) -> bool {
    let name = name.to_lowercase();
    name.ends_with(".jar") || name.ends_with(".zip")
}
