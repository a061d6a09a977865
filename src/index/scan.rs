//! Lists a spec's sources in parallel. `Class-Path` names more only once a jar is read, hence waves.

use super::{Index, Threads, follow_class_path};
use crate::model::{Origin, Root, Source, Spec};
use crate::source::{Library, Listed};
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Arc;

pub fn scan(spec: &Spec, library: &Arc<Library>) -> Index {
    in_waves(spec, library, Threads::All, |wave| {
        wave.par_iter().with_max_len(1).map(|root| Some(library.list(&root.source))).collect()
    })
}

/// An index of whatever a scan on other threads has finished. Reads nothing and never waits.
pub fn scanned_so_far(spec: &Spec, library: &Arc<Library>) -> Index {
    in_waves(spec, library, Threads::ThisOne, |wave| wave.iter().map(|root| library.peek(&root.source)).collect())
}

fn in_waves(
    spec: &Spec,
    library: &Arc<Library>,
    threads: Threads,
    list: impl Fn(&[Root]) -> Vec<Option<Listed>>,
) -> Index {
    let mut wave: Vec<Root> = spec.loaders.iter().flat_map(|loader| loader.roots.iter().cloned()).collect();
    wave.extend(spec.spares.values().map(|spare| Root::new(spare.clone(), Origin::Added)));
    wave.extend(spec.successors());
    let mut listed: Vec<(Source, Listed)> = Vec::new();
    let (mut known, mut followed) = (HashSet::new(), HashSet::new());
    while !wave.is_empty() {
        let mut next = Vec::new();
        for (root, result) in wave.iter().zip(list(&wave)) {
            let Some(result) = result else { continue };
            if let Ok(listing) = &result {
                let named = follow_class_path(root, listing).roots;
                next.extend(named.into_iter().filter(|root| followed.insert(root.source.clone())));
            }
            if known.insert(root.source.clone()) {
                listed.push((root.source.clone(), result));
            }
        }
        wave = next;
    }
    Index::new(library.clone(), listed, threads)
}
