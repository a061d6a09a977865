//! Why a file, a source or a manifest cannot be read, in words.

use crate::files::{Gap, GapCause, limits};
use crate::source::{ManifestFault, SourceError, TomlError};
use std::fmt;

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let path = self.path.display();
        match self.cause {
            GapCause::TooDeep => write!(out, "{path} is past the limit of {} folders deep", limits::FOLDER_DEPTH),
            GapCause::Unreadable(kind) => write!(out, "{path}: {kind}"),
        }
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

impl fmt::Display for ManifestFault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable(problem) => problem.cause.fmt(out),
            Self::ByteOrderMark => out.write_str("it starts with a byte order mark"),
            Self::LineTooLong(line) => write!(out, "line {line} is longer than {} bytes", limits::MANIFEST_LINE_BYTES),
            Self::NoHeader(line) => write!(out, "line {line} is not `Name: value`"),
            Self::SectionWithoutName(line) => {
                write!(out, "line {line} follows a blank line but is not a `Name:` header")
            }
        }
    }
}

impl fmt::Display for TomlError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Malformed { line: Some(line), cause } => write!(out, "line {line}: {cause}"),
            Self::Malformed { line: None, cause } => out.write_str(cause),
            Self::UnknownFormat { format, known } => {
                write!(out, "it has format {format}, and this classwalk reads format {known}")
            }
        }
    }
}
