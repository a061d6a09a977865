//! Short names for roots: the file name, with as many folders in front as it takes to be unique.

use super::PlacedRoot;
use crate::model::Source;
use std::collections::HashMap;

pub fn assign(roots: &mut [PlacedRoot]) {
    let paths: Vec<String> = roots.iter().map(|placed| placed.root.source.to_string()).collect();
    // `classes` alone says little; `WEB-INF/classes` says more.
    let least_parts = |source: &Source| if source.is_jar() || matches!(source, Source::Module { .. }) { 1 } else { 2 };
    let mut unsettled: Vec<(usize, usize)> =
        roots.iter().map(|placed| least_parts(&placed.root.source)).enumerate().collect();
    while !unsettled.is_empty() {
        let mut holders: HashMap<&str, (&str, bool)> = HashMap::new();
        for &(id, parts) in &unsettled {
            let (first, shared) = holders.entry(tail(&paths[id], parts)).or_insert((&paths[id], false));
            *shared |= *first != paths[id];
        }
        unsettled.retain_mut(|(id, parts)| {
            let label = tail(&paths[*id], *parts);
            roots[*id].label = label.to_owned();
            *parts += 1;
            holders[label].1 && label != paths[*id]
        });
    }
}

fn tail(path: &str, parts: usize) -> &str {
    path.rmatch_indices(['/', std::path::MAIN_SEPARATOR]).nth(parts - 1).map_or(path, |(at, _)| &path[at + 1..])
}
