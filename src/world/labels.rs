//! Short names for roots: the file name, with as many folders in front as it takes to be unique.

use super::{PlacedRoot, World};
use crate::model::{ModuleSystem, Source};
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

/// What Felix and Equinox call the copy of every bundle in their caches.
const CACHED_BUNDLES: [&str; 2] = ["bundle.jar", "bundleFile"];

/// A path in a framework's cache says nothing, so such a root takes the name of its bundle.
pub fn name_cached_bundles(world: &mut World) {
    for placed in &mut world.roots {
        let loader = &world.loaders[placed.loader];
        let is_a_bundle = loader.policy.routing().is_some_and(|routing| routing.system == ModuleSystem::Osgi);
        if is_a_bundle && CACHED_BUNDLES.contains(&placed.root.source.file_name().as_str()) {
            let fragment = placed.listing.as_deref().filter(|listing| listing.header("Fragment-Host").is_some());
            placed.label = match fragment.and_then(crate::source::bundle::Bundle::of) {
                Some(bundle) => format!("{}_{}", bundle.symbolic_name, bundle.version()),
                None => loader.name.clone(),
            };
        }
    }
}

fn tail(path: &str, parts: usize) -> &str {
    path.rmatch_indices(['/', std::path::MAIN_SEPARATOR]).nth(parts - 1).map_or(path, |(at, _)| &path[at + 1..])
}
