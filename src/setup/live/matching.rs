//! Pairs the loaders of a running JVM with those that its files describe, which know their names and policies.

use super::seen::SeenLoader;
use crate::model::{APP, Loader, LoaderId, Policy, Source, Spec};
use foldhash::HashSet;
use oxc_index::index_vec;
use std::cmp::Reverse;

/// How much a running loader is like a configured one. Fields are in the order of their weight.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    has_its_name: bool,
    shared_roots: usize,
    /// Servers copy jars to a temporary folder, and a link may lead to another release by now.
    shared_file_names: usize,
}

pub struct Pairing {
    /// The configured loader that this one is. No other has the same.
    pub is: Option<LoaderId>,
    /// The configured loader that it is most like. A stopped webapp is like the one that has replaced it.
    pub resembles: Option<LoaderId>,
}

/// One for each of `seen`.
pub fn pair(seen: &[SeenLoader], spec: &Spec) -> Vec<Pairing> {
    let mut pairings: Vec<Pairing> = seen.iter().map(|_| Pairing { is: None, resembles: None }).collect();
    let mut is_taken = index_vec![false; spec.loaders.len()];
    let mut candidates = Vec::new();
    for (index, loader) in seen.iter().enumerate() {
        if let Some(id) = loader.builtin_id().filter(|&id| !is_taken[id]) {
            (pairings[index].is, is_taken[id]) = (Some(id), true);
            continue;
        }
        for (id, configured) in spec.loaders.iter_enumerated().filter(|&(id, _)| id > APP) {
            candidates.extend(likeness(loader, configured).map(|likeness| (likeness, index, id)));
        }
    }
    // Of equals, the oldest comes first.
    candidates.sort_by_key(|&(likeness, index, _)| (Reverse(likeness), index));
    for (_, index, id) in candidates {
        let pairing = &mut pairings[index];
        pairing.resembles.get_or_insert(id);
        if pairing.is.is_none() && !is_taken[id] && !seen[index].description.is_stopped {
            (pairing.is, is_taken[id]) = (Some(id), true);
        }
    }
    pairings
}

fn likeness(seen: &SeenLoader, configured: &Loader) -> Option<Likeness> {
    // A server's modules are too many to compare by their jars, and their names are unique.
    if configured.policy.routing().is_some() && seen.description.name.as_ref() != Some(&configured.name) {
        return None;
    }
    let can_be_it = match seen.known_type() {
        Some(known) => (known.implements)(&configured.policy),
        None => configured.policy == Policy::ParentFirst && seen.policy() == Policy::ParentFirst,
    };
    if !can_be_it {
        return None;
    }
    let own: HashSet<String> = seen.sources().map(Source::to_string).collect();
    let own_jars: HashSet<String> = seen.sources().filter(|source| source.is_jar()).map(Source::file_name).collect();
    let roots = || configured.roots.iter().map(|root| &root.source);
    let likeness = Likeness {
        has_its_name: seen.description.name.as_ref() == Some(&configured.name),
        shared_roots: roots().filter(|source| own.contains(&source.to_string())).count(),
        shared_file_names: roots().filter(|source| own_jars.contains(&source.file_name())).count(),
    };
    // Two webapps often have jars of the same name, and nothing else in common.
    let goes_by_file_names = !configured.policy.is_webapp() && likeness.shared_file_names * 2 >= roots().count().max(1);
    (likeness.has_its_name || likeness.shared_roots > 0 || goes_by_file_names).then_some(likeness)
}
