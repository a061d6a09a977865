//! Jars. Listing reads the central directory and inflates nothing.

use super::Entries;
use super::listing::{Listing, Oddity};
use super::memo::Memo;
use super::store::Store;
use crate::files::zip::{Directory, EntryLocation, Fingerprint, has_a_known_method, is_compressed};
use crate::files::{Blob, Format};
use crate::model::Problem;
use rawzip::ZipFileHeaderRecord;
use std::sync::Arc;

/// What a central directory says.
#[derive(Clone)]
struct Contents {
    entries: Arc<Entries>,
    oddities: Vec<Oddity>,
}

/// Fifty webapps' copies of a jar have one directory, which is gone through once and held once.
pub(super) struct Jars(Memo<Fingerprint, Result<Contents, Problem>>);

impl Jars {
    pub fn new() -> Self {
        Self(Memo::new())
    }

    pub fn list(&self, blob: Blob) -> Result<Listing, Problem> {
        let directory = Directory::of(&blob)?;
        let Contents { entries, mut oddities } =
            self.0.slot(directory.fingerprint()).get_or_init(|| contents_of(&directory)).clone()?;
        if directory.has_trailing_bytes() {
            oddities.push(Oddity::TrailingJunk);
            oddities.extend((blob.format()? == Format::Tar).then_some(Oddity::LastInATar));
        }
        let mut listing = Listing::new(Store::Archive(blob), entries);
        listing.oddities = oddities;
        // The scan's threads are the ones to pay for it.
        listing.manifest();
        Ok(listing)
    }
}

fn contents_of(directory: &Directory) -> Result<Contents, Problem> {
    let (mut entries, mut oddities) = (Entries::default(), Vec::new());
    let (count, name_bytes) = directory.size_hint();
    entries.reserve(count, name_bytes);
    directory.for_each(|record| {
        let path = record.file_path();
        let name = encoding_rs::UTF_8.decode_without_bom_handling_and_without_replacement(path.as_ref());
        let name = name.as_deref();
        if let Some(oddity) = oddity_of(record, name).filter(|oddity| !oddities.contains(oddity)) {
            oddities.push(oddity);
        }
        name.map_or(Ok(()), |name| entries.push(&[name], EntryLocation::of(record), is_compressed(record), true))
    })?;
    Ok(Contents { entries: entries.finish().into(), oddities })
}

#[inline]
fn oddity_of(record: &ZipFileHeaderRecord, name: Option<&str>) -> Option<Oddity> {
    let mut extra = record.extra_fields();
    extra.by_ref().for_each(drop);
    if record.flags().is_encrypted() {
        Some(Oddity::Encrypted)
    } else if !has_a_known_method(record) {
        Some(Oddity::UnknownCompression)
    } else if name.is_none() {
        Some(Oddity::NameNotUtf8)
    } else if extra.remaining_bytes().len() >= 4 {
        Some(Oddity::BadExtraField)
    } else {
        let comment = record.comment().as_bytes();
        (!comment.is_empty() && std::str::from_utf8(comment).is_err()).then_some(Oddity::CommentNotUtf8)
    }
}
