//! What a file is, by its first bytes.

use super::decode_text;
use std::fmt;

const TAR_MAGIC: &[u8] = b"ustar";
const TAR_MAGIC_AT: usize = 257;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Empty,
    Zip,
    Tar,
    Gzip,
    Zstd,
    Xz,
    Bzip2,
    ClassFile,
    Program,
    MavenPom,
    Html,
    Xml,
    GitLfsPointer,
    Unknown,
}

impl Format {
    /// How many bytes tell it: enough for a licence in front of a POM's first element.
    pub const GLANCE: u64 = 4096;

    pub fn of_start(start: &[u8]) -> Self {
        match Self::of_magic(start) {
            Self::Unknown => Self::of_text(decode_text(start).to_lowercase().trim_start()),
            binary => binary,
        }
    }

    /// How many bytes `of_magic` needs.
    pub(super) const MAGIC_LEN: usize = TAR_MAGIC_AT + TAR_MAGIC.len();

    /// The binary format that a file's magic number names. Any text is `Unknown`.
    pub fn of_magic(start: &[u8]) -> Self {
        match start {
            [] => Self::Empty,
            // First, since a tar starts with a file's name, which may be anything.
            _ if start.get(TAR_MAGIC_AT..).is_some_and(|rest| rest.starts_with(TAR_MAGIC)) => Self::Tar,
            [b'P', b'K'] | [b'P', b'K', 1..=7, ..] => Self::Zip,
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Self::Xz,
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Bzip2,
            [0xca, 0xfe, 0xba, 0xbe, ..] => Self::ClassFile,
            [0x7f, b'E', b'L', b'F', ..] => Self::Program,
            _ => Self::Unknown,
        }
    }

    fn of_text(text: &str) -> Self {
        match text {
            _ if text.starts_with("version https://git-lfs") => Self::GitLfsPointer,
            _ if !text.starts_with('<') => Self::Unknown,
            _ if text.contains("<html") || text.contains("<!doctype html") => Self::Html,
            _ if text.contains("maven.apache.org/pom/") || text.contains("<modelversion>") => Self::MavenPom,
            _ => Self::Xml,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Empty => "empty",
            Self::Zip => "a jar or zip",
            Self::Tar => "a tar",
            Self::Gzip => "compressed by gzip",
            Self::Zstd => "compressed by zstd",
            Self::Xz => "compressed by xz",
            Self::Bzip2 => "compressed by bzip2",
            Self::ClassFile => "a class file",
            Self::Program => "a native program",
            Self::MavenPom => "a Maven POM",
            Self::Html => "HTML",
            Self::Xml => "XML",
            Self::GitLfsPointer => "a Git LFS pointer",
            Self::Unknown => "of another kind",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_told_apart() {
        let pom = "<?xml version='1.0'?>\r\n<!-- licence -->\r\n<project xmlns='http://maven.apache.org/POM/4.0.0'>";
        for (text, format) in [
            (pom, Format::MavenPom),
            ("\u{feff}\n<project><modelVersion>4.0.0</modelVersion>", Format::MavenPom),
            ("<project name='ant' default='jar'>", Format::Xml),
            ("\n<!DOCTYPE HTML><title>404</title>", Format::Html),
            ("plugins { id 'java' }", Format::Unknown),
        ] {
            assert_eq!(Format::of_start(text.as_bytes()), format, "{text}");
        }
    }
}
