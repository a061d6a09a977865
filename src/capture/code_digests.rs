//! Digests of the members of duplicated classes, by which a capture tells whose code differs without holding any.
//!
//! A plain digest of a constant would confirm a guessed password. So each is keyed by the whole bytes of all copies of
//! its class, and the key is not stored. Digests can therefore be compared only within one capture.

use crate::classfile::disassembly::MemberForm;
use crate::facts::{Helpers, read_forms};
use crate::index::{Index, SourceId};
use crate::model::Source;
use crate::model::name::class_of_file;
use crate::source::{EntryId, Listing};
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

const DIGEST_BYTES: usize = 8;

pub type CodeDigests = BTreeMap<EntryId, Vec<MemberForm>>;

#[derive(Clone, Copy)]
struct ClassCopy<'a> {
    source: SourceId,
    listing: &'a Listing,
    entry: EntryId,
}

pub fn of_duplicates(index: &Index, jdk: &HashSet<&Source>) -> HashMap<SourceId, CodeDigests> {
    let jdk: HashSet<SourceId> = jdk.iter().filter_map(|source| Some(index.source(source)?.0)).collect();
    let mut by_name: HashMap<&str, Vec<ClassCopy>> = HashMap::new();
    for (source, entries) in index.repeated().iter_enumerated() {
        let Some(listing) = index.listing(source) else { continue };
        for &entry in entries.iter().filter(|&&entry| class_of_file(listing.name(entry)).is_some()) {
            by_name.entry(listing.name(entry)).or_default().push(ClassCopy { source, listing, entry });
        }
    }
    let can_differ = |copies: &Vec<ClassCopy>| {
        let checksum = |copy: &ClassCopy| copy.listing.checksum(copy.entry);
        copies.iter().any(|copy| copy.source != copies[0].source)
            && copies.iter().any(|copy| !jdk.contains(&copy.source))
            && copies.iter().any(|copy| checksum(copy) != checksum(&copies[0]))
    };
    let digested: Vec<_> =
        by_name.into_par_iter().map(|(_, copies)| copies).filter(can_differ).flat_map_iter(digests).collect();
    let mut by_source: HashMap<SourceId, CodeDigests> = HashMap::new();
    for (copy, members) in digested {
        by_source.entry(copy.source).or_default().insert(copy.entry, members);
    }
    by_source
}

fn digests(copies: Vec<ClassCopy>) -> Vec<(ClassCopy, Vec<MemberForm>)> {
    let files = copies.iter().filter_map(|copy| copy.listing.contents(copy.entry).ok());
    let distinct: BTreeSet<[u8; 32]> = files.map(|bytes| Sha256::digest(bytes).into()).collect();
    let keyed = distinct.iter().fold(Sha256::new(), Digest::chain_update);
    let mut digested = Vec::new();
    for copy in copies {
        let Some(mut members) = read_forms(copy.listing, copy.entry, Helpers::Inlined) else { continue };
        // A capture that is captured again has digests already.
        if copy.listing.captured().is_none() {
            for MemberForm { name, descriptor, form, .. } in &mut members {
                let digest = keyed.clone().chain_update(name).chain_update(descriptor).chain_update(&*form).finalize();
                *form = digest[..DIGEST_BYTES].to_vec();
            }
        }
        digested.push((copy, members));
    }
    digested
}
