//! Why a root contributes nothing.

use std::fmt;

/// What follows from a problem.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind {
    /// It does not exist, so the JVM finds nothing there either.
    Missing,
    /// It can be read, but the JVM leaves it out.
    Skipped,
    /// Another root is set up to take its place, so nothing is wrong.
    Replaced,
    /// It cannot be read here, so what it should hold is unknown.
    Unreadable,
    /// We may not read it, though the user that runs the JVM perhaps may.
    Denied,
    /// The scan has not reached it.
    Pending,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub cause: ProblemCause,
}

impl Problem {
    pub fn new(kind: ProblemKind, cause: impl Into<ProblemCause>) -> Self {
        Self { kind, cause: cause.into() }
    }

    pub fn unreadable(cause: impl Into<ProblemCause>) -> Self {
        Self::new(ProblemKind::Unreadable, cause)
    }

    /// Whether the root may hold names that we cannot see.
    pub fn leaves_contents_unknown(&self) -> bool {
        matches!(self.kind, ProblemKind::Unreadable | ProblemKind::Denied | ProblemKind::Pending)
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
        match error.kind() {
            NotFound | NotADirectory => Self::new(ProblemKind::Missing, ProblemCause::NoSuchFile),
            PermissionDenied => Self::new(ProblemKind::Denied, ProblemCause::PermissionDenied),
            _ => Self::unreadable(error.to_string()),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ProblemCause {
    NoSuchFile,
    PermissionDenied,
    Scanning,
    /// A wildcard's folder holds none.
    NoJars,
    /// Its path holds a `${name}` that nothing defines.
    UnresolvedProperty,
    /// Spring Boot's launchers take only nested jars that are stored.
    CompressedInArchive {
        launcher_aborts: bool,
    },
    /// Tomcat follows no link unless it is told to.
    IgnoredLink,
    /// An earlier jar of the webapp has the same name.
    EarlierNamesake,
    /// Tomcat 7 drops a webapp's jar for that.
    HoldsServletApi,
    /// A running JVM has loaded classes from another version of it, which can no longer be read.
    ChangedSinceLoaded,
    DeletedSinceLoaded,
    /// Words that were settled elsewhere: an I/O error's, or a capture's.
    Worded(String),
}

impl From<String> for ProblemCause {
    fn from(words: String) -> Self {
        Self::Worded(words)
    }
}

impl fmt::Display for ProblemCause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NoSuchFile => "no such file or folder",
            Self::PermissionDenied => "permission denied",
            Self::Scanning => "scanning",
            Self::NoJars => "the folder holds no jars",
            Self::UnresolvedProperty => "an unresolved ${} property",
            Self::CompressedInArchive { launcher_aborts: true } => {
                "compressed inside the archive: this launcher aborts on it"
            }
            Self::CompressedInArchive { launcher_aborts: false } => {
                "compressed inside the archive: this launcher silently finds nothing in it"
            }
            Self::IgnoredLink => "a link, which Tomcat ignores without allowLinking=\"true\"",
            Self::EarlierNamesake => "replaced by an earlier jar of the same name",
            Self::HoldsServletApi => "Tomcat 7 drops a jar that holds the servlet or EL API",
            Self::ChangedSinceLoaded => "changed since classes were loaded from it, and the old file is gone",
            Self::DeletedSinceLoaded => "deleted since classes were loaded from it",
            Self::Worded(words) => words,
        })
    }
}
