//! The members of a tar or a zip, each with the place of its bytes. Nothing is unpacked to keep.

use super::tar_members::members_of_tar;
use super::zip::{self, Directory, EntryLocation};
use super::{Blob, Format, ReadError, limits};
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

const MAX_LINK_BYTES: u64 = 4096;

pub(super) struct Member {
    pub path: PathBuf,
    pub kind: MemberKind,
    pub modified: Option<SystemTime>,
    pub permissions: Option<Permissions>,
}

/// The mode and the owners that a tar gives a member.
#[derive(Debug, Clone, Copy)]
pub struct Permissions {
    pub mode: u32,
    pub user: u32,
    pub group: u32,
}

pub(super) enum MemberKind {
    File(Content),
    Folder,
    Link(PathBuf),
    /// Another name for an earlier member.
    HardLink(PathBuf),
    Special,
}

#[derive(Clone)]
pub(super) enum Content {
    /// With the format that its magic number names, noted in passing: to come back to it may be costly.
    Plain(Blob, Format),
    Zipped {
        zip: Blob,
        place: EntryLocation,
        compressed: bool,
    },
    Unsupported,
}

impl Content {
    pub fn open(&self) -> io::Result<Blob> {
        match self {
            Self::Plain(blob, _) => Ok(blob.clone()),
            Self::Zipped { zip, place, compressed } => zip::open_entry(zip, *place, *compressed),
            Self::Unsupported => Err(ReadError::EntryUnsupported.into()),
        }
    }
}

/// A compressed tar may unpack to `max_bytes`.
pub(super) fn members_of(archive: &Blob, max_bytes: u64) -> io::Result<Vec<Member>> {
    match archive.format()? {
        Format::Zip => members_of_zip(archive),
        Format::Tar | Format::Gzip | Format::Zstd => members_of_tar(archive, max_bytes, None),
        // An old tar has no magic number, and an executable WAR starts with a shell script.
        _ => members_of_tar(archive, max_bytes, None).or_else(|_| members_of_zip(archive)),
    }
}

/// Members, within the limits on their number and names.
#[derive(Default)]
pub(super) struct Members {
    pub all: Vec<Member>,
    name_bytes: usize,
}

impl Members {
    pub fn push(&mut self, member: Member) -> io::Result<()> {
        self.name_bytes += member.path.as_os_str().len();
        if let MemberKind::Link(target) | MemberKind::HardLink(target) = &member.kind {
            self.name_bytes += target.as_os_str().len();
        }
        if self.all.len() >= limits::ENTRIES || self.name_bytes > limits::NAME_BYTES {
            return Err(ReadError::TooManyFiles.into());
        }
        self.all.push(member);
        Ok(())
    }
}

fn members_of_zip(zip: &Blob) -> io::Result<Vec<Member>> {
    let mut members = Members::default();
    Directory::of(zip)?.for_each(|record| {
        // Some tools on Windows write backslashes.
        let name = String::from_utf8_lossy(record.file_path().as_ref()).replace('\\', "/");
        let content = if zip::has_a_known_method(record) && !record.flags().is_encrypted() {
            Content::Zipped {
                zip: zip.clone(),
                place: EntryLocation::of(record),
                compressed: zip::is_compressed(record),
            }
        } else {
            Content::Unsupported
        };
        let kind = if name.ends_with('/') {
            MemberKind::Folder
        } else if record.mode().is_symlink() {
            let target = content.open()?;
            MemberKind::Link(
                String::from_utf8_lossy(&target.read(0, target.len(), MAX_LINK_BYTES)?).into_owned().into(),
            )
        } else {
            MemberKind::File(content)
        };
        members.push(Member { path: name.into(), kind, modified: None, permissions: None })
    })?;
    Ok(members.all)
}
