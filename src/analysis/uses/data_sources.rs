//! Which connection pool and which JDBC driver an application selects, of those on its class path.

use super::is_the_application;
use crate::analysis::config_files::{Fate, located, searches};
use crate::analysis::properties;
use crate::analysis::services::providers;
use crate::link::{Linker, Roles};
use crate::model::frameworks::data_sources::{AUTO_CONFIGURATIONS, EMBEDDED_DRIVERS, POOL_TYPE, POOLS, SPRING_JDBC};
use crate::model::name::dotted;
use crate::model::{JDBC_SCHEME, Kind, LoaderId, jdbc_schemes};
use crate::resolve::find;
use crate::world::{Item, RootId, World};

/// Larger files are data, and not settings or code.
const MAX_FILE_BYTES: u32 = 1 << 20;

/// One of the pools that Spring Boot chooses from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pool {
    pub is_chosen: bool,
    /// The class of the one that it chooses, as `a.b.C`.
    pub chosen: String,
    /// The property that decides it, if the usual order does not.
    pub property: Option<String>,
}

/// What selects a JDBC driver. `DriverManager` loads every driver, so that alone shows nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Driver {
    /// The JVM has loaded its class for a connection.
    Connected,
    /// This text, in this place, selects it.
    Selected { text: String, place: String },
    /// There is no URL, and it is the embedded database that Spring Boot then starts.
    Embedded,
    /// The URLs that were found have only these other schemes.
    NotSelected(Vec<String>),
    /// A capture does not have the application's settings.
    Unknown,
}

fn has_auto_configuration(world: &World, from: LoaderId) -> bool {
    let has = |class: &str| find(world, from, Kind::Class, class).is_some();
    world.is_predictable(from) && has(SPRING_JDBC) && AUTO_CONFIGURATIONS.into_iter().any(has)
}

/// `None` unless the root is a pool that Spring Boot knows.
pub fn pool(world: &World, from: LoaderId, root: RootId) -> Option<Pool> {
    let present: Vec<Item> = POOLS.iter().filter_map(|class| find(world, from, Kind::Class, class)).collect();
    present.iter().find(|pool| pool.root == root).filter(|_| has_auto_configuration(world, from))?;
    let values = properties::values(world, from, &POOL_TYPE);
    let chosen = values.first().map_or(dotted(world.class_name(present[0])), |named| named.value.to_string());
    let is_chosen = find(world, from, Kind::Class, &chosen.replace('.', "/")).is_some_and(|class| class.root == root);
    Some(Pool { is_chosen, chosen, property: values.first().map(|_| properties::describe(&values)) })
}

/// `None` unless the root is a library with a JDBC driver.
pub fn driver(linker: &Linker, roles: &Roles, from: LoaderId, root: RootId) -> Option<Driver> {
    let world = linker.world;
    let listed = providers(world, from, "java/sql/Driver").into_iter().filter_map(|provider| provider.item);
    let drivers: Vec<Item> = listed.filter(|driver| driver.root == root).collect();
    if drivers.is_empty() || is_the_application(world, roles, root) {
        return None;
    }
    if has_connected(linker, from, root) {
        return Some(Driver::Connected);
    }
    let takes = |scheme: &str| {
        let is_in_name = |&driver: &Item| world.class_name(driver).split('/').any(|word| word == scheme);
        let start = format!("jdbc:{scheme}");
        let is_in_code = |&driver: &Item| contains(&world.read(driver).unwrap_or_default(), &start);
        drivers.iter().any(is_in_name) || drivers.iter().any(is_in_code)
    };
    let of_launch = world.spec.properties.iter().filter(|property| property.name == JDBC_SCHEME);
    let mut urls: Vec<(String, String)> = of_launch.map(|it| (it.value.to_string(), it.set_by.clone())).collect();
    let names: Vec<String> = drivers.iter().map(|&driver| dotted(world.class_name(driver))).collect();
    let mut by_name = None;
    for file in application_files(world, roles, from) {
        let bytes = world.contents(file).unwrap_or_default();
        urls.extend(jdbc_schemes(&bytes).map(|scheme| (scheme.to_owned(), located(world, file))));
        let name = names.iter().find(|name| contains(&bytes, name));
        by_name = by_name.or(name.map(|name| Driver::Selected { text: name.clone(), place: located(world, file) }));
    }
    let by_url = urls.iter().find(|(scheme, _)| takes(scheme));
    let by_url =
        by_url.map(|(scheme, place)| Driver::Selected { text: format!("jdbc:{scheme}"), place: place.clone() });
    let embedded = EMBEDDED_DRIVERS.iter().find_map(|class| find(world, from, Kind::Class, class));
    let mut others: Vec<String> = urls.iter().map(|(scheme, _)| format!("jdbc:{scheme}")).collect();
    others.sort();
    others.dedup();
    Some(match by_url.or(by_name) {
        Some(selected) => selected,
        None if world.index.library.is_captured() => Driver::Unknown,
        None if urls.is_empty()
            && embedded.is_some_and(|it| it.root == root)
            && has_auto_configuration(world, from) =>
        {
            Driver::Embedded
        }
        None => Driver::NotSelected(others),
    })
}

fn contains(bytes: &[u8], text: &str) -> bool {
    memchr::memmem::find(bytes, text.as_bytes()).is_some()
}

fn has_connected(linker: &Linker, from: LoaderId, root: RootId) -> bool {
    let world = linker.world;
    let Some((observed, connection)) = world.observed().zip(find(world, from, Kind::Class, "java/sql/Connection"))
    else {
        return false;
    };
    let loader = world.roots[root].loader;
    let loaded = observed.defined_by(loader).filter(|class| world.root_of_loaded(class) == Some(root));
    let mut classes = loaded.filter_map(|class| find(world, loader, Kind::Class, &class.name));
    classes.any(|class| {
        world.class(class).is_ok_and(|shape| !shape.is_interface()) && linker.hierarchy.is_subtype(class, connection)
    })
}

/// The application's own classes and resources, and the settings that Spring Boot reads from any jar.
fn application_files(world: &World, roles: &Roles, from: LoaderId) -> Vec<Item> {
    let own = world.application_roots(&[from]).into_iter().filter(|&root| is_the_application(world, roles, root));
    let entries = own.filter_map(|root| Some((root, world.roots[root].listing.as_deref()?)));
    let files = entries.flat_map(|(root, listing)| listing.distinct().map(move |entry| Item { root, entry }));
    let read =
        searches(world, from).into_iter().flat_map(|search| search.files).filter(|&(_, fate)| fate == Fate::Read);
    let is_small = |file: &Item| world.listing(*file).size(file.entry) <= MAX_FILE_BYTES;
    let is_text_or_class =
        |file: &Item| !world.file_name(*file).ends_with('/') && !world.file_name(*file).ends_with(".jar");
    read.map(|(file, _)| file).chain(files).filter(is_small).filter(is_text_or_class).collect()
}
