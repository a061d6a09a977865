//! Which members of two copies of a class do different things.

use super::ClassIn;
use crate::analysis::wording::with_simple_parameters;
use crate::classfile::descriptor::member_to_java;
use crate::classfile::disassembly::MemberForm;
use crate::facts::{Helpers, Signature, read_forms};
use crate::files::locked;
use crate::source::Listing;
use crate::world::{Item, World};
use foldhash::HashMap;
use foldhash::quality::FixedState;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CodeComparison {
    Same,
    /// By name, and never empty.
    Differs(Arc<[ChangedMember]>),
    /// A copy cannot be read, or a capture has no digests to compare.
    Unknown,
}

impl CodeComparison {
    pub fn of(changed: Vec<ChangedMember>) -> Self {
        if changed.is_empty() { Self::Same } else { Self::Differs(changed.into()) }
    }

    pub fn changed(&self) -> &[ChangedMember] {
        if let Self::Differs(changed) = self { changed } else { &[] }
    }
}

/// Which of the two copies have a member.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Both,
    OnlyFirst,
    OnlySecond,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChangedMember {
    /// `None` for the annotations of the class itself.
    pub signature: Option<Signature>,
    pub presence: Presence,
}

impl ChangedMember {
    pub fn is_method(&self) -> bool {
        self.signature.is_some_and(Signature::is_method)
    }

    /// `double rate(java.lang.String)`.
    pub fn declaration(&self) -> String {
        self.signature.map_or("annotations".into(), |member| member_to_java(member.name(), &member.descriptor()))
    }

    /// `rate(String)`.
    pub fn short_name(&self) -> String {
        let declaration = self.declaration();
        with_simple_parameters(declaration.split_once(' ').map_or(&declaration, |(_, call)| call))
    }
}

pub fn compare_code(first: ClassIn, second: ClassIn) -> CodeComparison {
    let listings = [first, second].map(|copy| copy.world.listing(copy.item));
    let is_comparable = match listings.map(|listing| listing.captured().is_some()) {
        [false, false] => true,
        [true, true] => Arc::ptr_eq(&first.world.index, &second.world.index),
        _ => false,
    };
    let changed = |helpers| {
        let forms = |copy: ClassIn| read_forms(copy.world.listing(copy.item), copy.item.entry, helpers);
        is_comparable.then(|| Some(changed_members(&forms(first)?, &forms(second)?)))?
    };
    // Most copies are settled without reading any other class.
    let changed = match changed(Helpers::Ignored) {
        Some(members) if !members.is_empty() => changed(Helpers::Inlined),
        settled => settled,
    };
    changed.map_or(CodeComparison::Unknown, CodeComparison::of)
}

fn changed_members(first: &[MemberForm], second: &[MemberForm]) -> Vec<ChangedMember> {
    if first == second {
        return Vec::new();
    }
    let mut pairs: BTreeMap<(&str, &str), [Option<&MemberForm>; 2]> = BTreeMap::new();
    for (side, forms) in [first, second].into_iter().enumerate() {
        forms.iter().for_each(|form| pairs.entry((&form.name, &form.descriptor)).or_default()[side] = Some(form));
    }
    let change = |((name, descriptor), pair): ((&str, &str), [Option<&MemberForm>; 2])| {
        let presence = match pair {
            [Some(one), Some(other)] if one.form != other.form => Presence::Both,
            [Some(only), None] if !only.is_optional => Presence::OnlyFirst,
            [None, Some(only)] if !only.is_optional => Presence::OnlySecond,
            _ => return None,
        };
        Some(ChangedMember { signature: (!name.is_empty()).then(|| Signature::of(name, descriptor)), presence })
    };
    pairs.into_iter().filter_map(change).collect()
}

/// The name of a class, with a checksum of all the files in each of the two jars that have it.
type ComparisonKey = (String, [u64; 2]);

/// A jar's checksum, with its listing. Holding the listing keeps its address from being reused.
type JarChecksum = (Option<Arc<Listing>>, u64);

/// Remembers comparisons, since the loaders of a server, and a target's what-ifs, see the same pairs of jars again.
#[derive(Default)]
pub struct Comparisons {
    /// By the address of the jar's listing.
    checksums: Mutex<HashMap<usize, JarChecksum>>,
    known: Mutex<HashMap<ComparisonKey, CodeComparison>>,
}

impl Comparisons {
    pub fn of(&self, world: &World, first: Item, second: Item) -> CodeComparison {
        let key = (world.file_name(first).to_owned(), [first, second].map(|item| self.jar_key(world, item)));
        if let Some(known) = locked(&self.known).get(&key) {
            return known.clone();
        }
        let comparison = compare_code(ClassIn { world, item: first }, ClassIn { world, item: second });
        locked(&self.known).insert(key, comparison.clone());
        comparison
    }

    /// Equal for copies of one jar. A folder, which has no checksums, is only equal to itself.
    fn jar_key(&self, world: &World, item: Item) -> u64 {
        let (placed, listing) = (&world.roots[item.root], world.listing(item));
        let address = std::ptr::from_ref(listing).addr();
        let checksum = || {
            let checksums: Option<Vec<u32>> = listing.ids().map(|id| listing.crc(id)).collect();
            (placed.listing.clone(), FixedState::default().hash_one(checksums.ok_or(address)))
        };
        let of_files = locked(&self.checksums).entry(address).or_insert_with(checksum).1;
        FixedState::default().hash_one((of_files, placed.multi_release))
    }
}
