//! Which connection pool and which JDBC driver an application selects, of those on its class path.

use super::is_the_application;
use super::selectors::{Selector, Selectors};
use crate::analysis::properties;
use crate::analysis::services::providers;
use crate::link::{Linker, Roles};
use crate::model::frameworks::data_sources::{AUTO_CONFIGURATIONS, EMBEDDED_DRIVERS, POOL_TYPE, POOLS, SPRING_JDBC};
use crate::model::name::dotted;
use crate::model::{Kind, LoaderId};
use crate::resolve::find;
use crate::world::{Item, RootId, World};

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
    Selected(Selector),
    /// Only the settings of a Spring profile that is not active select it.
    InOtherProfile(Selector),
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
    let names: Vec<String> = drivers.iter().map(|&driver| dotted(world.class_name(driver))).collect();
    let selectors = Selectors::of(world, roles, from, &names);
    let selects = |it: &&Selector| it.text.strip_prefix("jdbc:").is_none_or(takes);
    let mut others: Vec<String> = selectors.active.iter().map(|it| it.text.clone()).collect();
    others.sort();
    others.dedup();
    let embedded = EMBEDDED_DRIVERS.iter().find_map(|class| find(world, from, Kind::Class, class));
    let is_the_default = embedded.is_some_and(|it| it.root == root) && has_auto_configuration(world, from);
    Some(match (selectors.active.iter().find(selects), selectors.inactive.iter().find(selects)) {
        (Some(selector), _) => Driver::Selected(selector.clone()),
        _ if world.index.library.is_captured() => Driver::Unknown,
        _ if is_the_default && others.is_empty() && !selectors.names_a_database => Driver::Embedded,
        (_, Some(selector)) => Driver::InOtherProfile(selector.clone()),
        _ => Driver::NotSelected(others),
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
