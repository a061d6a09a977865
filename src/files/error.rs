//! Why a file cannot be read, where the cause is not the operating system's.

use super::{Format, limits};
use std::io::{self, ErrorKind};

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// With the limit in bytes.
    #[error("larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("past the limit of {} files, or {} MiB of names", limits::ENTRIES, limits::NAME_BYTES >> 20)]
    TooManyFiles,
    #[error("a file name is too long")]
    NameTooLong,
    #[error("past the limit of {} folders deep", limits::FOLDER_DEPTH)]
    TooDeep,
    #[error("the file is empty")]
    Empty,
    #[error("the file is truncated")]
    CutShort,
    #[error("the file has changed since it was scanned")]
    Changed,
    #[error("a folder, where a file is expected")]
    IsFolder,
    #[error("not a regular file, but a pipe, socket or device")]
    IsSpecial,
    #[error("too many levels of symbolic links")]
    LinkLoop,
    /// It has no zip index, and starts like this.
    #[error("not a zip file{}", what_it_is_instead(*.0))]
    NotAZip(Format),
    #[error("the zip index is damaged: {0}")]
    DamagedZipIndex(rawzip::Error),
    #[error("the entry is not where the zip index says: the file is damaged, or has changed")]
    EntryMisplaced,
    #[error("it is encrypted, or compressed by a method other than deflate")]
    EntryUnsupported,
    #[error("its compressed data is damaged")]
    DamagedData,
    #[error("its compressed data is damaged: the checksum does not match")]
    WrongChecksum,
    /// With the digest that it should have.
    #[error("its contents do not match the digest {0}")]
    WrongDigest(String),
    /// A header fails its checksum, or there is none.
    #[error("not a tar, or a damaged one")]
    DamagedTar,
    #[error("the tar is damaged: it has zeros where files should be")]
    ZeroedTar,
    #[error("the tar is damaged, or is several joined: more files follow its end marker")]
    FilesAfterEnd,
}

fn what_it_is_instead(format: Format) -> String {
    match format {
        Format::Unknown => String::new(),
        Format::Zip => ": cut short, with no index at its end".into(),
        Format::Html => ": HTML, as a failed download leaves".into(),
        other => format!(": {other}"),
    }
}

impl From<ReadError> for io::Error {
    fn from(error: ReadError) -> Self {
        Self::other(error)
    }
}

/// Whether an error says that nothing is there. After any other, something may be.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename)
}

pub fn is_denied(error: &io::Error) -> bool {
    error.kind() == ErrorKind::PermissionDenied
}
