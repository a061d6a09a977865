//! What a capture keeps so that the tables of `model::frameworks` give the same answers on it.

use crate::facts::Facts;
use crate::model::frameworks::config_files::{ON_PROFILE, PROFILE_GROUP, SPRING_FILES, profile_of};
use crate::model::frameworks::indexes::{INDEX_FILES, IndexFile, Lists};
use crate::model::frameworks::property_keys;
use crate::model::frameworks::xml_factories::{ACCESS_PROPERTY, is_setter};
use crate::model::{Property, Sensitive};
use crate::source::settings_file::{self, Settings};
use crate::source::{EntryId, Listing};
use std::collections::{BTreeSet, HashSet};

/// Of a settings file, only the properties that select a file, a pool or a profile, in the file's own format.
pub fn selecting_properties(listing: &Listing, entry: EntryId) -> Option<String> {
    let file = listing.name(entry);
    if !file.contains("application") && !file.starts_with("log4j2.") {
        return None;
    }
    let usual_name = profile_of(file).map_or(file, |_| SPRING_FILES[0]);
    let keys = property_keys().filter(|key| key.resources.contains(&usual_name));
    let names: BTreeSet<&str> = keys.flat_map(|key| key.names).copied().collect();
    names.first()?;
    let is_yaml = !file.ends_with(".properties");
    let excerpt = |document: &Settings| {
        let keys = document.keys().map(|key| key.split_once('[').map_or(&**key, |(list, _)| list));
        let selecting: BTreeSet<&str> =
            keys.filter(|key| names.contains(key) || key.starts_with(PROFILE_GROUP)).collect();
        selecting.first()?;
        let lines = ON_PROFILE.into_iter().chain(selecting).filter_map(|key| line(document, key, is_yaml));
        Some(lines.collect::<String>())
    };
    let documents = settings_file::documents(file, &listing.read(entry).ok()?)?;
    let excerpts: Vec<String> = documents.iter().filter_map(excerpt).collect();
    Some(excerpts.join(if is_yaml { "---\n" } else { "#---\n" })).filter(|text| !text.is_empty())
}

fn line(document: &Settings, key: &str, is_yaml: bool) -> Option<String> {
    let values = Property::all_of(key, "", &settings_file::list(document, key)?, |_| None);
    let list = values.iter().map(|property| &*property.value).collect::<Vec<_>>().join(",");
    // A JSON string is also valid YAML, and without its quotes it is a valid value of a property.
    let quoted = serde_json::to_string(&list).ok()?;
    let value = if is_yaml { &quoted } else { &quoted[1..quoted.len() - 1] };
    Some(format!("{}: {value}\n", Sensitive::from(key).name()))
}

/// Of each index file, the entries that are fixed texts or name one of `classes`, one to a line.
pub fn index_files(listing: &Listing, classes: &HashSet<&str>) -> Vec<(EntryId, String)> {
    let excerpt = |file: &IndexFile| {
        let entry = listing.find(file.path)?;
        let contents = listing.read(entry).ok()?;
        let mut entries = file.entries_in(&contents);
        entries.retain(|name| matches!(file.lists, Lists::Texts(_)) || classes.contains(&*name.replace('.', "/")));
        Some((entry, entries.join("\n")))
    };
    INDEX_FILES.iter().filter_map(excerpt).collect()
}

/// The constant by which a class restricts an XML parser, if it does.
pub fn xml_property(listing: &Listing, facts: &Facts, entry: EntryId) -> Option<&'static str> {
    let sets_one = facts.code(entry).references().any(|used| {
        let owner = used.owner().as_str();
        owner.contains("/xml/") && used.member().is_some_and(|member| is_setter(owner, member.name()))
    });
    let bytes = sets_one.then(|| listing.contents(entry).ok())??;
    memchr::memmem::find(&bytes, ACCESS_PROPERTY.as_bytes()).map(|_| ACCESS_PROPERTY)
}
