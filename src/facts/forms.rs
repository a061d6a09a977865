//! The forms by which the code of two copies of a class is compared. They are read on demand, and not kept.

use crate::classfile::disassembly::{Class, MemberForm, member_forms, named_helpers};
use crate::source::{EntryId, Listing};

/// Whether calls of the compiler's helper methods in other classes are followed, which means reading those classes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Helpers {
    Ignored,
    Inlined,
}

/// `None` if the class cannot be read. A capture has digests in their place, and only for duplicated classes.
pub fn read_forms(listing: &Listing, entry: EntryId, helpers: Helpers) -> Option<Vec<MemberForm>> {
    if let Some(captured) = listing.captured() {
        return captured.code_digests.get(&entry).cloned();
    }
    let mut reader = listing.reader();
    let class = Class::read(reader.read(entry).ok()?).ok()?;
    let names = if helpers == Helpers::Inlined { named_helpers(&class) } else { Default::default() };
    let version_folder = listing.stored_name(entry).strip_suffix(listing.name(entry)).unwrap_or_default();
    let read_beside = |name| {
        let file = format!("{name}.class");
        listing.read_named(&format!("{version_folder}{file}")).or_else(|| listing.read_named(&file))
    };
    let files: Vec<Vec<u8>> = names.into_iter().filter_map(read_beside).collect();
    let owners: Vec<Class> = files.iter().filter_map(|file| Class::read(file).ok()).collect();
    member_forms(&class, &owners).ok()
}
