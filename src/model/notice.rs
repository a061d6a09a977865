//! What the configuration tells the user, beside the loaders themselves.

use super::{APP, FileError, FileFault, LoaderId, NoticeDetail, PathText, Sensitive, Source};
use std::fmt;
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoticeLevel {
    /// Worth knowing; the answers stand.
    Remark,
    /// Something that affects loading is not modelled, so the answers are uncertain.
    Doubt,
    /// The JVM, or this one webapp, would not start.
    Fatal,
}

/// Which answers a doubt could change, of those that its loader and the loaders below it give.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Extent {
    All,
    /// Those that search the loader's own path, which may have other roots than we know.
    Path,
    /// Those that find nothing.
    Misses,
    /// Those about names that some JDKs have and others lack.
    Jdk,
    /// The loader's place is unknown: those about names that it holds, and its own misses.
    Place,
    /// Those about names in these packages, and those that rest on a file in one of these sources.
    Names {
        packages: Vec<String>,
        sources: Vec<Source>,
    },
}

/// What a notice is about. `Display` gives an identity that holds no path and is the same on every
/// host. Baselines store it, so those words never change.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum NoticeKind {
    /// An option, variable or setting, by its name.
    Option(String),
    /// A configuration file or script, by its file name.
    File(String),
    /// A jar or WAR, by its file name.
    Archive(String),
    /// An agent, by its file name.
    Agent(String),
    /// A module or a package that two modules share, by its name.
    Module(String),
    /// The manifest does not name the class to start.
    NoMainClass,
    /// The JDK is absent, or of a release that is not modelled.
    Jdk,
    /// A container, or its version, is assumed.
    Assumed,
    /// The program makes class loaders that are not modelled.
    OwnLoaders,
    /// Files changed after the process had started.
    Changed,
}

impl NoticeKind {
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self::File(last_part(path.as_ref()))
    }

    pub fn archive(path: impl AsRef<Path>) -> Self {
        Self::Archive(last_part(path.as_ref()))
    }

    pub fn option(name: impl Into<String>) -> Self {
        Self::Option(name.into())
    }

    pub fn remark(self, what: impl Into<NoticeDetail>) -> Notice {
        self.with(NoticeLevel::Remark, what)
    }

    pub fn doubt(self, what: impl Into<NoticeDetail>) -> Notice {
        self.with(NoticeLevel::Doubt, what)
    }

    pub fn fatal(self, what: impl Into<NoticeDetail>) -> Notice {
        self.with(NoticeLevel::Fatal, what)
    }

    /// A notice about the application loader, until `Notice::on` names another.
    pub fn with(self, level: NoticeLevel, what: impl Into<NoticeDetail>) -> Notice {
        Notice { kind: self, level, loader: APP, extent: Extent::All, what: what.into() }
    }
}

/// The path may be a URL that was taken for one.
fn last_part(path: &Path) -> String {
    let path = Sensitive::from(path.text()).message();
    Path::new(&*path).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl fmt::Display for NoticeKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Option(name) => write!(out, "option {name}"),
            Self::File(name) => write!(out, "file {name}"),
            Self::Archive(name) => write!(out, "archive {name}"),
            Self::Agent(name) => write!(out, "agent {name}"),
            Self::Module(name) => write!(out, "module {name}"),
            Self::NoMainClass => out.write_str("no main class"),
            Self::Jdk => out.write_str("jdk"),
            Self::Assumed => out.write_str("assumed container"),
            Self::OwnLoaders => out.write_str("own loaders"),
            Self::Changed => out.write_str("changed files"),
        }
    }
}

/// Something learnt about the configuration that the user should hear.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    pub kind: NoticeKind,
    pub level: NoticeLevel,
    /// It concerns this loader and those below it.
    pub loader: LoaderId,
    pub extent: Extent,
    pub what: NoticeDetail,
}

impl Notice {
    pub fn on(self, loader: LoaderId) -> Self {
        Self { loader, ..self }
    }

    pub fn limited_to(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }

    /// Says which webapp or archive it concerns.
    pub fn within(self, name: impl Into<String>) -> Self {
        Self { what: NoticeDetail::Within(name.into(), Box::new(self.what)), ..self }
    }
}

impl FileError {
    pub fn doubt(self) -> Notice {
        NoticeKind::file(&self.file).doubt(self)
    }

    /// For a file that the program cannot do without. What only we cannot read stays a doubt.
    pub fn fatal(self) -> Notice {
        let stops_the_program = match &self.fault {
            FileFault::Unreadable(problem) => !problem.leaves_contents_unknown(),
            FileFault::Malformed { .. } => true,
            FileFault::ExpandsPast(_) | FileFault::NestedPast(_) | FileFault::Includes(_) => false,
        };
        if stops_the_program { NoticeKind::file(&self.file).fatal(self) } else { self.doubt() }
    }
}
