//! Lists a tar, and makes sure that it is whole. A compressed one is read to its end, where the checksum is.

use super::archive::{Content, Member, MemberKind, Members, Permissions};
use super::digest::{CHUNK_BYTES, Verifier};
use super::{Blob, Compression, Format, ReadError};
use rawzip::ReaderAt;
use std::io::{self, Read, Seek, SeekFrom};
use std::time::{Duration, SystemTime};
use tar::{EntryType, Header};

/// A member's header, with its long names and attributes.
const MAX_HEADER_BYTES: u64 = 1 << 20;
const BLOCK_BYTES: u64 = 512;
/// A tar is padded to a whole record. Tools use this size, or a power of two up to `MAX_RECORD_BYTES`.
const USUAL_RECORD_BYTES: u64 = 10_240;
const MAX_RECORD_BYTES: u64 = 1 << 20;

/// `digest` is that of the tar once it is uncompressed, which may be `max_bytes` long.
pub(super) fn members_of_tar(file: &Blob, max_bytes: u64, digest: Option<&str>) -> io::Result<Vec<Member>> {
    let tar = match file.format()? {
        Format::Gzip => file.clone().unpacked(Compression::Gzip, max_bytes),
        Format::Zstd => file.clone().unpacked(Compression::Zstd, max_bytes),
        _ => file.clone(),
    };
    let verifier = digest.and_then(Verifier::of);
    let cursor = Cursor { tar: &tar, max_bytes, verifier, offset: 0, header_start: 0, has_ended: false, failure: None };
    let mut archive = tar::Archive::new(cursor);
    let headers = read_headers(&mut archive, &tar, max_bytes);
    let mut cursor = archive.into_inner();
    match (headers, cursor.failure.take()) {
        (_, Some(failure)) => Err(failure),
        (Ok(headers), None) => cursor.check_end(headers.data_end).map(|()| headers.members.all),
        (Err(error), None) if error.get_ref().is_some_and(|cause| cause.is::<ReadError>()) => Err(error),
        (Err(_), None) if cursor.has_ended && cursor.offset > BLOCK_BYTES => Err(ReadError::CutShort.into()),
        (Err(_), None) => Err(ReadError::DamagedTar.into()),
    }
}

#[derive(Default)]
struct Headers {
    members: Members,
    /// Where the last member's bytes end. 0 if there is no member.
    data_end: u64,
}

fn read_headers(archive: &mut tar::Archive<Cursor>, tar: &Blob, max_bytes: u64) -> io::Result<Headers> {
    let mut headers = Headers::default();
    for entry in archive.entries_with_seek()? {
        let entry = entry?;
        let (start, size) = (entry.raw_file_position(), entry.size());
        headers.data_end = start.saturating_add(size);
        let target = || Ok::<_, io::Error>(entry.link_name()?.unwrap_or_default().into_owned());
        let kind = match entry.header().entry_type() {
            _ if headers.data_end > max_bytes => return Err(ReadError::TooLarge(max_bytes).into()),
            EntryType::XGlobalHeader => continue,
            EntryType::Directory => MemberKind::Folder,
            EntryType::Regular if entry.path_bytes().ends_with(b"/") => MemberKind::Folder,
            EntryType::Regular | EntryType::Continuous => {
                let bytes = tar.slice(start, size);
                let format = bytes.magic_at(0)?;
                MemberKind::File(Content::Plain(bytes, format))
            }
            EntryType::Symlink => MemberKind::Link(target()?),
            EntryType::Link => MemberKind::HardLink(target()?),
            _ => MemberKind::Special,
        };
        let seconds = entry.header().mtime().ok();
        let modified = seconds.and_then(|seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds)));
        let permissions = permissions_in(entry.header());
        headers.members.push(Member { path: entry.path()?.into_owned(), kind, modified, permissions })?;
    }
    Ok(headers)
}

fn permissions_in(header: &Header) -> Option<Permissions> {
    let id = |read: io::Result<u64>| u32::try_from(read.ok()?).ok();
    Some(Permissions { mode: header.mode().ok()?, user: id(header.uid())?, group: id(header.gid())? })
}

/// A tar as its library reads it: the headers, with a seek over each member's bytes.
struct Cursor<'a> {
    tar: &'a Blob,
    max_bytes: u64,
    /// Sees every byte, also those that a seek passes over.
    verifier: Option<Verifier>,
    offset: u64,
    header_start: u64,
    /// Whether a read met the end of the file. The library takes that for the end of the archive.
    has_ended: bool,
    /// Kept here because the library's own errors have no type to tell them from it.
    failure: Option<io::Error>,
}

impl Cursor<'_> {
    /// Fills `buffer`, unless the file ends first.
    fn advance(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.tar.fill(buffer, self.offset)?;
        self.offset += len as u64;
        self.has_ended |= len < buffer.len();
        if self.has_ended && self.offset >= self.max_bytes {
            return Err(ReadError::TooLarge(self.max_bytes).into());
        }
        if let Some(verifier) = &mut self.verifier {
            verifier.update(&buffer[..len]);
        }
        Ok(len)
    }

    fn skip_to(&mut self, end: u64) -> io::Result<()> {
        if self.verifier.is_some() {
            let mut chunk = vec![0; (end - self.offset).min(CHUNK_BYTES as u64) as usize];
            while self.offset < end && !self.has_ended {
                let len = (end - self.offset).min(chunk.len() as u64) as usize;
                self.advance(&mut chunk[..len])?;
            }
        }
        (self.offset, self.header_start) = (end, end);
        Ok(())
    }

    /// The error for the library, while the real one is kept.
    fn fail(&mut self, error: io::Error) -> io::Error {
        self.failure.insert(error).kind().into()
    }

    /// Reads what follows the members, and tells whether any may be missing.
    fn check_end(mut self, data_end: u64) -> io::Result<()> {
        if data_end > 0 && self.tar.read_at(&mut [0], data_end - 1)? == 0 {
            return Err(ReadError::CutShort.into());
        }
        let flaw = match self.has_ended {
            true if data_end == 0 => Some(ReadError::Empty),
            true => Some(ReadError::CutShort),
            false => self.flaw_in_padding(data_end > 0)?,
        };
        // Some builders write no end marker. A digest that matches shows that the tar was made so.
        match (self.verifier.map(Verifier::finish), flaw) {
            (Some(Ok(())), _) | (None, None) => Ok(()),
            (_, Some(flaw)) => Err(flaw.into()),
            (Some(Err(mismatch)), None) => Err(mismatch),
        }
    }

    /// A block of zeros ends a tar, so a stretch that was overwritten with zeros would hide the files after it.
    fn flaw_in_padding(&mut self, has_members: bool) -> io::Result<Option<ReadError>> {
        let start = self.offset;
        let (mut has_header, mut is_all_zeros) = (false, true);
        let mut chunk = vec![0; CHUNK_BYTES];
        while !self.has_ended {
            let len = self.advance(&mut chunk)?;
            has_header |= chunk[..len].chunks(BLOCK_BYTES as usize).any(|block| Format::of_magic(block) == Format::Tar);
            is_all_zeros &= chunk[..len].iter().all(|&byte| byte == 0);
        }
        let len = self.offset;
        let is_padding = if has_members {
            let record = (1 << len.trailing_zeros()).clamp(USUAL_RECORD_BYTES, MAX_RECORD_BYTES);
            !is_all_zeros || len - start <= record + BLOCK_BYTES
        } else {
            is_all_zeros && len <= USUAL_RECORD_BYTES && len.is_multiple_of(BLOCK_BYTES)
        };
        Ok(if has_header { Some(ReadError::FilesAfterEnd) } else { (!is_padding).then_some(ReadError::ZeroedTar) })
    }
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = match self.offset - self.header_start {
            ..MAX_HEADER_BYTES => self.advance(buffer),
            _ => Err(ReadError::DamagedTar.into()),
        };
        read.map_err(|error| self.fail(error))
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(step @ 0..) = to else { return Err(io::ErrorKind::Unsupported.into()) };
        let end = self.offset.checked_add_signed(step).ok_or(ReadError::DamagedTar)?;
        self.skip_to(end).map_err(|error| self.fail(error))?;
        Ok(end)
    }
}
