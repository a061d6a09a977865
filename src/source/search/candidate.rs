//! A file that may be an archive, and the opening of it.

use super::Location;
use crate::files::{ArchiveName, Blob, Files, Format};
use crate::model::{Problem, Source};
use crate::source::archive::Jars;
use crate::source::{EntryId, Library, Listing, Oddity};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) struct Candidate {
    pub location: Location,
    name: Option<ArchiveName>,
    /// `None` for an entry of a zip, and for a file that cannot be read.
    magic: Option<Format>,
    holder: Holder,
}

enum Holder {
    Folder(Files, PathBuf),
    Zip(Arc<Listing>, EntryId),
}

pub(super) enum Opened {
    Zip(Arc<Listing>),
    Tar {
        files: Files,
        top: PathBuf,
    },
    /// It only looked like one, as a checksum or a compressed log does.
    NoArchive,
}

impl Candidate {
    /// A file counts by its name or by its first bytes.
    pub fn of_file(files: &Files, path: &Path, is_root: bool, locate: impl Fn(&Path) -> Location) -> Option<Self> {
        let file_name = path.file_name()?.to_string_lossy();
        let name = ArchiveName::of(&file_name);
        let magic = if is_root { None } else { files.magic_of(path).ok() };
        let starts_like_one = match magic {
            Some(Format::Zip | Format::Tar) => true,
            // Logs and manual pages say that they are compressed. An image's layers do not.
            Some(Format::Gzip | Format::Zstd) => !file_name.ends_with(".gz") && !file_name.ends_with(".zst"),
            _ => false,
        };
        let holder = || Holder::Folder(files.clone(), path.to_owned());
        (is_root || name.is_some() || starts_like_one).then(|| Self {
            location: locate(path),
            name,
            magic,
            holder: holder(),
        })
    }

    /// An entry counts by its name alone, since to look at each would mean inflating every jar.
    pub fn entries_of(zip: &Arc<Listing>, location: &Location) -> Vec<Self> {
        let candidate = |id| {
            let name = Some(ArchiveName::of(zip.stored_name(id))?);
            Some(Self {
                location: location.entry(zip.stored_name(id)),
                name,
                magic: None,
                holder: Holder::Zip(zip.clone(), id),
            })
        };
        zip.ids().filter_map(candidate).collect()
    }

    pub fn size(&self) -> u64 {
        match &self.holder {
            Holder::Folder(files, path) => files.size_of(path).unwrap_or(0),
            Holder::Zip(zip, id) => zip.size(*id).into(),
        }
    }

    pub fn may_be_compressed_tar(&self) -> bool {
        match self.magic {
            Some(format) => matches!(format, Format::Gzip | Format::Zstd),
            None => matches!(self.name, Some(ArchiveName::Tar | ArchiveName::Extended)),
        }
    }

    /// Its listing, if setting up the loaders has already made one.
    pub fn listed_in(&self, library: &Library) -> Option<Arc<Listing>> {
        let Holder::Folder(_, path) = &self.holder else { return None };
        library.peek(&Source::Jar(path.clone()))?.ok()
    }

    fn bytes(&self) -> io::Result<Blob> {
        match &self.holder {
            Holder::Folder(files, path) => files.open(path),
            Holder::Zip(zip, id) => zip.open_nested(*id),
        }
    }

    /// `listed` saves reading it again. The error is the reason why it stays unopened.
    pub fn open(&self, listed: Option<Arc<Listing>>, max_bytes: u64) -> Result<Opened, String> {
        match listed {
            Some(listing) if !listing.oddities.contains(&Oddity::LastInATar) => Ok(Opened::Zip(listing)),
            _ => self.read(max_bytes).map_err(|problem| problem.cause.to_string()),
        }
    }

    fn read(&self, max_bytes: u64) -> Result<Opened, Problem> {
        let bytes = self.bytes()?;
        let as_tar = || {
            let top = PathBuf::from(format!("{}!", self.location.path));
            Ok(Opened::Tar { files: Files::of_archive(top.clone(), &bytes, max_bytes)?, top })
        };
        // Not through the library, which would keep every listing.
        let as_zip = || Jars::new().list(bytes.clone()).map(|listing| Opened::Zip(listing.into()));
        match (bytes.magic_at(0)?, self.name) {
            (Format::Empty, _) => Ok(Opened::NoArchive),
            (Format::Zip, _) => as_zip(),
            (Format::Tar, _) => as_tar(),
            (Format::Gzip | Format::Zstd, _) if bytes.is_compressed_tar()? => as_tar(),
            (Format::Gzip | Format::Zstd, None) => Ok(Opened::NoArchive),
            (_, Some(ArchiveName::Unsupported)) => Err(Problem::unreadable("its format is not supported".to_owned())),
            (Format::Xz | Format::Bzip2, _) => Err(Problem::unreadable("xz and bzip2 are not supported".to_owned())),
            (_, Some(ArchiveName::Tar)) => as_tar(),
            // An executable jar starts with a shell script.
            (Format::Unknown, Some(ArchiveName::Extended)) => Ok(as_zip().unwrap_or(Opened::NoArchive)),
            _ => as_zip(),
        }
    }
}
