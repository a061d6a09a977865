//! Spring Boot's `application.properties` and its siblings. It reads one of each name, and merges them key by key.

use super::{Fate, Search, copies_seen};
use crate::analysis::properties::{self, settings_in};
use crate::model::frameworks::config_files::{SPRING_EXTENSIONS, SPRING_LOCATION, SPRING_MORE_LOCATIONS, SPRING_NAME};
use crate::model::{Property, Sensitive};
use crate::world::{Item, World};
use std::collections::BTreeMap;

/// These say when a document of a file applies, or add to other files. They override nothing.
const DIRECTIVES: [&str; 3] = ["spring.config.", "spring.profiles.include", "spring.profiles.group."];

pub(super) fn read_settings(world: &World, search: &mut Search) {
    let [names, locations, more_locations] =
        [SPRING_NAME, SPRING_LOCATION, SPRING_MORE_LOCATIONS].map(|key| properties::values(world, search.loader, &key));
    let all_locations =
        [or_default(&locations, &["classpath:/", "classpath:/config/"]), or_default(&more_locations, &[])];
    // Of several locations or names, the last is the strongest.
    for location in all_locations.concat().into_iter().rev() {
        let Some(path) = location.trim_start_matches("optional:").strip_prefix("classpath:") else { continue };
        let path = path.trim_start_matches('/');
        let in_folder = |name: &str| SPRING_EXTENSIONS.map(|extension| format!("{path}{name}.{extension}"));
        let files: Vec<String> = match path.is_empty() || path.ends_with('/') {
            true => or_default(&names, &["application"]).into_iter().rev().flat_map(in_folder).collect(),
            false => vec![path.to_owned()],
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

/// The keys to which `stronger` gives another value than `weaker`. `None` if one of them cannot be read.
pub fn overridden_keys(world: &World, stronger: Item, weaker: Item) -> Option<Vec<String>> {
    let read = |file: Item| settings_in(world, file).filter(|_| world.listing(file).captured().is_none());
    let stronger: BTreeMap<String, String> =
        read(stronger)?.into_iter().map(|(key, value)| (relaxed(&key), value)).collect();
    let is_overridden = |(key, value): &(String, String)| {
        !DIRECTIVES.iter().any(|directive| key.starts_with(directive))
            && stronger.get(&relaxed(key)).is_some_and(|other| other != value)
    };
    let keys = read(weaker)?.into_iter().filter(is_overridden);
    Some(keys.map(|(key, _)| Sensitive::from(key.split('[').next().unwrap_or(&key)).name().to_string()).collect())
}

/// Spring Boot takes `maxSize`, `max-size` and `max_size` for one key.
fn relaxed(key: &str) -> String {
    key.to_lowercase().replace(['-', '_'], "")
}
