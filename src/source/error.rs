//! Why a source cannot be listed or read, beyond what `files` reports.

use crate::files::limits;
use crate::model::{Problem, ProblemKind};
use std::fmt;
use std::io;

#[derive(Debug)]
pub enum SourceError {
    FolderAsJar,
    FileAsFolder,
    DanglingLink,
    Remote,
    NotCaptured,
    TooManyNestedJars,
    ManifestTooLarge,
    UnknownModuleImage,
    DamagedModuleImage,
    /// With the name of the `jlink` plugin.
    ModuleImageCompression(String),
}

impl std::error::Error for SourceError {}

impl From<SourceError> for io::Error {
    fn from(error: SourceError) -> Self {
        Self::other(error)
    }
}

impl From<SourceError> for Problem {
    fn from(error: SourceError) -> Self {
        let kind = match error {
            SourceError::FolderAsJar | SourceError::FileAsFolder => ProblemKind::Skipped,
            SourceError::DanglingLink => ProblemKind::Missing,
            _ => ProblemKind::Unreadable,
        };
        Self::new(kind, error.to_string())
    }
}

impl fmt::Display for SourceError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::FolderAsJar => write!(out, "a folder, but with no trailing slash it is opened as a jar"),
            Self::FileAsFolder => write!(out, "named as a folder, but it is a file"),
            Self::DanglingLink => write!(out, "a link to a file that does not exist"),
            Self::Remote => write!(out, "not scanned: a remote URL"),
            Self::NotCaptured => write!(out, "a capture holds no file's contents"),
            Self::TooManyNestedJars => {
                let limit = limits::NESTED_JARS_BYTES >> 30;
                write!(out, "past the limit of {limit} GiB of compressed jars in one archive; unpack it")
            }
            Self::ManifestTooLarge => write!(out, "larger than the limit of {} bytes", limits::MANIFEST_BYTES),
            Self::UnknownModuleImage => write!(out, "not a module image of a known version"),
            Self::DamagedModuleImage => write!(out, "the module image is damaged"),
            Self::ModuleImageCompression(method) => {
                write!(out, "the image is compressed by `{method}`, which is not supported")
            }
        }
    }
}
