//! What a capture keeps so that the tables of `model::frameworks` give the same answers on it.

use crate::facts::Facts;
use crate::model::Property;
use crate::model::frameworks::property_keys;
use crate::model::frameworks::xml_factories::{ACCESS_PROPERTY, is_setter};
use crate::source::{EntryId, Listing, settings_file};
use std::collections::BTreeSet;

/// Of a settings file, only the properties that select a file or a pool, in the file's own format.
pub fn selecting_properties(listing: &Listing, entry: EntryId) -> Option<String> {
    let file = listing.name(entry);
    if !file.contains("application.") && !file.starts_with("log4j2.") {
        return None;
    }
    let keys = property_keys().filter(|key| key.resources.contains(&file));
    let names: BTreeSet<&str> = keys.flat_map(|key| key.names).copied().collect();
    names.first()?;
    let settings = settings_file::parse(file, &listing.read(entry).ok()?)?;
    let line = |name: &str| {
        let values = Property::all_of(name, "", settings.get(name)?, |_| None);
        let list = values.iter().map(|property| &*property.value).collect::<Vec<_>>().join(",");
        // A JSON string is also valid YAML, and without its quotes it is a valid value of a property.
        let quoted = serde_json::to_string(&list).ok()?;
        let value = if file.ends_with(".properties") { &quoted[1..quoted.len() - 1] } else { &quoted };
        Some(format!("{name}: {value}\n"))
    };
    Some(names.into_iter().filter_map(line).collect::<String>()).filter(|text| !text.is_empty())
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
