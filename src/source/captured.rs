//! Listings that come from a capture. They have every name, and next to no contents.

use super::listing::{Listing, Oddity};
use super::signature::Signature;
use super::store::{Captured, Store};
use super::{Entries, EntryId, Listed, Manifest};
use crate::classfile::MethodDetails;
use crate::classfile::disassembly::MemberForm;
use crate::files::zip::EntryLocation;
use crate::files::{Gap, Layer};
use crate::model::Source;
use crate::model::platform::{Platform, Processor};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

/// What a capture keeps of a listing. The first three have one element for each entry.
#[derive(Default)]
pub struct KeptListing {
    pub names: Vec<String>,
    pub sizes: Vec<u32>,
    pub checksums: Vec<Option<u32>>,
    /// For entries whose checksum is left out: a number that identical copies of one name share.
    pub copy_groups: BTreeMap<EntryId, u32>,
    /// For classes with a copy whose bytes differ: a digest of each member.
    pub code_digests: BTreeMap<EntryId, Vec<MemberForm>>,
    /// For the methods that a check can ask about, by their class's entry and their number.
    pub method_details: BTreeMap<(EntryId, u32), MethodDetails>,
    /// What the headers of native libraries say.
    pub processors: BTreeMap<EntryId, Processor>,
    pub is_archive: bool,
    /// Whether names below `META-INF/versions` count as versions.
    pub has_versions: bool,
    /// What stands in for the few files that loading depends on.
    pub excerpts: BTreeMap<EntryId, String>,
    pub manifest: Option<Manifest>,
    pub signature: Option<Signature>,
    /// The entries that are not as they were signed.
    pub altered: BTreeSet<EntryId>,
    pub oddities: Vec<Oddity>,
    pub gaps: Vec<Gap>,
    pub month_built: Option<u16>,
}

/// What a capture has in place of a host's files.
#[derive(Default)]
pub struct CapturedHost {
    pub listings: HashMap<Source, Listed>,
    /// Where a source's path led through links.
    pub real_paths: HashMap<PathBuf, PathBuf>,
    pub layers: HashMap<PathBuf, Layer>,
    /// For a webapp's jar, an excerpt of that webapp's `web.xml`.
    pub web_xmls: HashMap<Source, String>,
    pub jdk_platform: Platform,
}

impl KeptListing {
    /// `None` if its parts do not fit together.
    pub fn into_listing(self, packed_facts: Vec<u8>) -> Option<Listing> {
        if self.sizes.len() != self.names.len() || self.checksums.len() != self.names.len() {
            return None;
        }
        let mut entries = Entries::default();
        for (name, &size) in self.names.iter().zip(&self.sizes) {
            entries.push(&[name], EntryLocation { size, ..EntryLocation::default() }, false, self.has_versions).ok()?;
        }
        let captured = Captured {
            checksums: self.checksums,
            copy_groups: self.copy_groups,
            code_digests: self.code_digests,
            method_details: self.method_details,
            processors: self.processors,
            is_archive: self.is_archive,
            excerpts: self.excerpts,
            altered: self.altered,
            month_built: self.month_built,
            packed_facts,
        };
        let listing = Listing::new(Store::Captured(Arc::new(captured)), entries.finish().into());
        let mut listing = listing.declaring(self.manifest, self.signature);
        (listing.oddities, listing.gaps) = (self.oddities, self.gaps);
        Some(listing)
    }
}
