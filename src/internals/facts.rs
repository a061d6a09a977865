//! What tests compare with another reader.

use crate::classfile::Usage;
use crate::facts::{ClassName, Facts, Signature, Used};
use crate::files::Files;
use crate::model::Source;
use crate::model::name::class_of_file;
use crate::source::Library;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// For each class of a jar, `owner.name:descriptor` of each member that its code uses.
pub fn members_used_in(jar: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let source = Source::Jar(jar.to_owned());
    let listing = Library::new(Files::default()).list(&source).expect("the jar can be read");
    let facts = Facts::new(source, listing.clone());
    let of_class = |entry| {
        let (code, shape) = (facts.code(entry), facts.shape(entry).expect("the class can be read"));
        assert_eq!(code.defect(), None, "{:?}", shape.name);
        let written = |owner: ClassName, member: Signature| format!("{owner:?}.{member:?}");
        let uses = shape.numbered_members().flat_map(|(member, _)| code.uses_of(member));
        let members = uses.filter_map(|one| match one.used() {
            Used::Reference(reference) if reference.usage() == Usage::Lambda => None,
            Used::Reference(reference) => Some(written(reference.owner(), reference.member()?)),
            Used::OwnMethod { method, .. } => Some(written(shape.name, shape.members[method.index()].signature)),
        });
        (shape.name.as_str().to_owned(), members.collect())
    };
    listing.ids().filter(|&id| class_of_file(listing.stored_name(id)).is_some()).map(of_class).collect()
}
