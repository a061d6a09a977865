//! Where files are (`Source`), and a source's place in one loader (`Root`).

use super::{Origin, PathText, Problem, Redacted, Sensitive};
use std::fmt;
use std::path::{Path, PathBuf};

/// One tree of files that a loader can search.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    Jar(PathBuf),
    Folder(PathBuf),
    /// A folder or a single file as Tomcat serves it: shown under `at`, perhaps blind to links.
    Mounted {
        path: PathBuf,
        at: String,
        follow_links: bool,
    },
    /// A jar stored inside another archive.
    Nested {
        archive: PathBuf,
        entry: String,
    },
    /// The part of an archive below `prefix`, which ends in `/`.
    Subtree {
        archive: PathBuf,
        prefix: String,
    },
    /// One module of a JDK's `lib/modules`.
    Module {
        image: PathBuf,
        name: String,
    },
    /// A URL that is never fetched.
    Remote(Redacted),
}

impl Source {
    pub fn remote(url: impl Into<Sensitive>) -> Self {
        Self::Remote(url.into().location())
    }

    /// The file or folder on disk that holds it.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Jar(path) | Self::Folder(path) | Self::Mounted { path, .. } => Some(path),
            Self::Nested { archive, .. } | Self::Subtree { archive, .. } => Some(archive),
            Self::Module { image, .. } => Some(image),
            Self::Remote(_) => None,
        }
    }

    /// The same part of another file or folder.
    pub fn moved_to(&self, new_path: &Path) -> Self {
        let mut moved = self.clone();
        match &mut moved {
            Self::Jar(path) | Self::Folder(path) | Self::Mounted { path, .. } => new_path.clone_into(path),
            Self::Nested { archive, .. } | Self::Subtree { archive, .. } => new_path.clone_into(archive),
            Self::Module { image, .. } => new_path.clone_into(image),
            Self::Remote(_) => {}
        }
        moved
    }

    pub fn is_jar(&self) -> bool {
        matches!(self, Self::Jar(_) | Self::Nested { .. })
    }

    /// The jar that is this entry of it. Jars are looked into only one level down.
    pub fn inner_jar(&self, entry: &str) -> Option<Self> {
        match self {
            Self::Jar(archive) => Some(Self::Nested { archive: archive.clone(), entry: entry.to_owned() }),
            Self::Folder(folder) => Some(Self::Jar(folder.join(entry))),
            _ => None,
        }
    }

    /// The last part of its path, or a module's name.
    pub fn file_name(&self) -> String {
        let whole = self.to_string();
        let last = whole.rsplit(['/', std::path::MAIN_SEPARATOR]).find(|part| !part.is_empty());
        last.unwrap_or(&whole).to_owned()
    }
}

/// The form that the JSON contract promises.
impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Jar(path) | Self::Folder(path) | Self::Mounted { path, .. } => path.text().fmt(out),
            Self::Nested { archive, entry } => write!(out, "{}!/{entry}", archive.text()),
            Self::Subtree { archive, prefix } => {
                write!(out, "{}!/{}", archive.text(), prefix.trim_end_matches('/'))
            }
            Self::Module { name, .. } => write!(out, "jrt:/{name}"),
            Self::Remote(url) => out.write_str(url),
        }
    }
}

/// What decides a root's place among its neighbours. Roots with equal values share the cause.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Order {
    Fixed,
    /// This folder's listing: right on this host, perhaps not on the next.
    Directory(PathBuf),
    /// Nothing in the files tells, as in a WAR that is yet to be unpacked.
    Unknown(PathBuf),
}

/// The code that opens a root in the JVM. Each honours a different part of a manifest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opener {
    /// The class path or a `URLClassLoader`: `Class-Path` and `Multi-Release` both count.
    Url,
    /// The VM's native reader: the manifest counts for resources only.
    Boot,
    /// Named by the `Class-Path` of a boot jar, and so searched for resources only.
    BootResources,
    /// A container or the module system: `Multi-Release` counts, `Class-Path` does not.
    Container,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Root {
    pub source: Source,
    pub why: Origin,
    /// It ships with a server, framework or launcher, as Spark's `jars` and Tomcat's `lib` do, and so is
    /// not the user's own. The JDK's roots are told by `Origin::Jdk`.
    pub is_platform: bool,
    pub order: Order,
    pub opener: Opener,
    /// For a folder in an archive: its launcher reads it as a Multi-Release jar.
    pub is_versioned_folder: bool,
    /// Its module, as an index into `Spec::modules`.
    pub module: Option<usize>,
    /// Set where the layout already knows that nothing can be loaded from it.
    pub problem: Option<Problem>,
}

impl Root {
    pub fn new(source: Source, why: Origin) -> Self {
        Self {
            source,
            why,
            is_platform: false,
            order: Order::Fixed,
            opener: Opener::Url,
            is_versioned_folder: false,
            module: None,
            problem: None,
        }
    }

    pub fn ordered(self, order: Order) -> Self {
        Self { order, ..self }
    }

    pub fn with_problem(self, problem: impl Into<Problem>) -> Self {
        Self { problem: Some(problem.into()), ..self }
    }

    pub fn opened_by(self, opener: Opener) -> Self {
        Self { opener, ..self }
    }
}
