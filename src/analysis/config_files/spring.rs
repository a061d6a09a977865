//! Spring Boot's `application.properties` and its siblings. It reads one of each name, and merges them key by key.

use super::{Fate, Search, copies_seen};
use crate::analysis::profiles::{Profiles, documents_in};
use crate::analysis::properties;
use crate::model::frameworks::config_files::{
    SPRING_EXTENSIONS, SPRING_LOCATION, SPRING_MORE_LOCATIONS, SPRING_NAME, profile_of,
};
use crate::model::{LoaderId, Property, Sensitive};
use crate::world::{Item, World};
use std::collections::{BTreeMap, BTreeSet};

/// These say when a document of a file applies, or add to other files. They override nothing.
const DIRECTIVES: [&str; 3] = ["spring.config.", "spring.profiles.include", "spring.profiles.group."];

pub(super) fn read_settings(world: &World, search: &mut Search) {
    let [names, locations, more_locations] =
        [SPRING_NAME, SPRING_LOCATION, SPRING_MORE_LOCATIONS].map(|key| properties::values(world, search.loader, &key));
    let all_locations =
        [or_default(&locations, &["classpath:/", "classpath:/config/"]), or_default(&more_locations, &[])];
    let suffix = search.profile.as_ref().map(|profile| format!("-{}", profile.name)).unwrap_or_default();
    // Of several locations or names, the last is the strongest.
    for location in all_locations.concat().into_iter().rev() {
        let Some(path) = location.trim_start_matches("optional:").strip_prefix("classpath:") else { continue };
        let path = path.trim_start_matches('/');
        let in_folder = |name: &str| SPRING_EXTENSIONS.map(|extension| format!("{path}{name}{suffix}.{extension}"));
        let files: Vec<String> = match path.is_empty() || path.ends_with('/') {
            true => or_default(&names, &["application"]).into_iter().rev().flat_map(in_folder).collect(),
            false => {
                Vec::from_iter(path.rsplit_once('.').map(|(stem, extension)| format!("{stem}{suffix}.{extension}")))
            }
        };
        for copies in files.iter().map(|name| copies_seen(world, search.loader, name)) {
            let Some((&read, shadowed)) = copies.split_first() else { continue };
            if search.fate_of(read).is_none() {
                search.files.push((read, Fate::Read));
                search.files.extend(shadowed.iter().map(|&copy| (copy, Fate::Shadowed(read))));
            }
        }
    }
    search.overridden_by = if locations.is_empty() { names } else { locations };
}

fn or_default<'a>(values: &'a [Property], default: &[&'a str]) -> Vec<&'a str> {
    if values.is_empty() { default.to_vec() } else { values.iter().map(|property| &*property.value).collect() }
}

/// The profiles for which this loader has a file.
pub(super) fn profiles_with_files(world: &World, from: LoaderId) -> BTreeSet<&str> {
    let listings = world.application_roots(&[from]).into_iter().filter_map(|root| world.roots[root].listing.as_deref());
    listings.flat_map(|listing| listing.ids().filter_map(|entry| profile_of(listing.name(entry)))).collect()
}

/// The keys to which `stronger` gives another value than `weaker`. `None` if one of them cannot be read.
pub fn overridden_keys(world: &World, search: &Search, stronger: Item, weaker: Item) -> Option<Vec<String>> {
    if [stronger, weaker].iter().any(|&file| world.listing(file).captured().is_some()) {
        return None;
    }
    let stronger = Profiles::active(world, search.loader).settings_in(world, stronger)?;
    let stronger: BTreeMap<String, String> = stronger.into_iter().map(|(key, value)| (relaxed(&key), value)).collect();
    let is_overridden = |(key, value): &(String, String)| {
        !DIRECTIVES.iter().any(|directive| key.starts_with(directive))
            && stronger.get(&relaxed(key)).is_some_and(|other| other != value)
    };
    // What the weaker file sets for a profile loses too, once that is active.
    let keys = documents_in(world, weaker)?.into_iter().flatten().filter(is_overridden);
    let names = keys.map(|(key, _)| Sensitive::from(key.split('[').next().unwrap_or(&key)).name().to_string());
    Some(Vec::from_iter(names.collect::<BTreeSet<_>>()))
}

/// Spring Boot takes `maxSize`, `max-size` and `max_size` for one key.
fn relaxed(key: &str) -> String {
    key.to_lowercase().replace(['-', '_'], "")
}
