//! What stands behind a listing's names.

use super::{EntryId, image};
use crate::classfile::MethodDetails;
use crate::classfile::disassembly::MemberForm;
use crate::files::{Blob, Files};
use crate::model::platform::Processor;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

/// Where a listing's bytes are.
#[derive(Clone)]
pub(super) enum Store {
    Archive(Blob),
    Image(Arc<image::Data>),
    Captured(Arc<Captured>),
    /// `at` is put in front of every name.
    Folder {
        files: Files,
        path: PathBuf,
        at: String,
    },
}

/// What a captured listing has in place of its files.
pub struct Captured {
    pub(super) checksums: Vec<Option<u32>>,
    /// For entries whose checksum is left out: a number that identical copies of one name share.
    pub(super) copy_groups: BTreeMap<EntryId, u32>,
    pub code_digests: BTreeMap<EntryId, Vec<MemberForm>>,
    pub method_details: BTreeMap<(EntryId, u32), MethodDetails>,
    pub(super) processors: BTreeMap<EntryId, Processor>,
    pub(super) is_archive: bool,
    pub(super) month_built: Option<u16>,
    pub(super) excerpts: BTreeMap<EntryId, String>,
    pub(super) altered: BTreeSet<EntryId>,
    /// For `facts` to unpack.
    pub packed_facts: Vec<u8>,
}
