//! The JDBC URLs and the drivers' names in a launch, and in the application's own code and settings.

use super::is_the_application;
use crate::analysis::config_files::{Fate, located, searches};
use crate::analysis::profiles::{Profiles, documents_in};
use crate::link::Roles;
use crate::model::frameworks::config_files::profile_of;
use crate::model::frameworks::data_sources::DATABASE_KEYS;
use crate::model::{JDBC_SCHEME, LoaderId, jdbc_schemes};
use crate::world::{Item, World};

/// Larger files are data, and not settings or code.
const MAX_FILE_BYTES: u32 = 1 << 20;
/// These only talk about URLs.
const DOCUMENT_ENDINGS: [&str; 7] = ["/", ".adoc", ".html", ".jar", ".md", ".sql", ".txt"];

/// A text that selects a driver: the start of a URL, such as `jdbc:h2`, or the name of its class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Selector {
    pub text: String,
    pub place: String,
}

#[derive(Default)]
pub(super) struct Selectors {
    pub active: Vec<Selector>,
    /// Those in the settings of a profile that is not active.
    pub inactive: Vec<Selector>,
    /// True if Spring Boot is given a database, if only by a placeholder.
    pub names_a_database: bool,
}

impl Selectors {
    /// Of class names, only `drivers` are looked for.
    pub fn of(world: &World, roles: &Roles, from: LoaderId, drivers: &[String]) -> Self {
        let of_launch = world.spec.properties.iter().filter(|property| property.name == JDBC_SCHEME);
        let of_launch = of_launch.map(|it| Selector { text: format!("jdbc:{}", it.value), place: it.set_by.clone() });
        let mut found = Self { active: of_launch.collect(), ..Self::default() };
        let profiles = Profiles::active(world, from);
        for file in application_files(world, roles, from) {
            let selectors_in = |bytes: &[u8]| -> Vec<Selector> {
                let urls = jdbc_schemes(bytes).map(|scheme| format!("jdbc:{scheme}"));
                let names = drivers.iter().filter(|name| memchr::memmem::find(bytes, name.as_bytes()).is_some());
                urls.chain(names.cloned()).map(|text| Selector { text, place: located(world, file) }).collect()
            };
            // Parsing leaves out comments, where a URL that was once used often stays.
            let Some(documents) = documents_in(world, file) else {
                found.active.extend(selectors_in(&world.contents(file).unwrap_or_default()));
                continue;
            };
            let is_read = profile_of(world.file_name(file)).is_none_or(|profile| profiles.contains(profile));
            for document in documents {
                let is_active = !profiles.are_known() || (is_read && profiles.admit(&document));
                let list = if is_active { &mut found.active } else { &mut found.inactive };
                list.extend(document.values().flat_map(|value| selectors_in(value.as_bytes())));
                found.names_a_database |= is_active && DATABASE_KEYS.iter().any(|&key| document.contains_key(key));
            }
        }
        found
    }
}

/// The application's own classes and resources, and the settings that Spring Boot reads from any jar.
fn application_files(world: &World, roles: &Roles, from: LoaderId) -> Vec<Item> {
    let own = world.application_roots(&[from]).into_iter().filter(|&root| is_the_application(world, roles, root));
    let entries = own.filter_map(|root| Some((root, world.roots[root].listing.as_deref()?)));
    let files = entries.flat_map(|(root, listing)| listing.distinct().map(move |entry| Item { root, entry }));
    let read =
        searches(world, from).into_iter().flat_map(|search| search.files).filter(|&(_, fate)| fate == Fate::Read);
    let is_small = |file: &Item| world.listing(*file).size(file.entry) <= MAX_FILE_BYTES;
    let is_a_document = |file: &Item| DOCUMENT_ENDINGS.iter().any(|ending| world.file_name(*file).ends_with(ending));
    read.map(|(file, _)| file).chain(files).filter(|file| is_small(file) && !is_a_document(file)).collect()
}
