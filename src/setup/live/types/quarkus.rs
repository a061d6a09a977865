//! The loader that runs a Quarkus fast-jar.

use super::{Description, LoaderType, PLAIN, Role, is_graph_of, named};
use crate::live::Object;
use crate::model::ModuleSystem;
use crate::setup::containers::quarkus;
use crate::setup::live::links::{Links, Peer};
use foldhash::HashMap;
use std::collections::{BTreeMap, BTreeSet};

pub const RUNNER: LoaderType = LoaderType {
    classes: &["io.quarkus.bootstrap.runner.RunnerClassLoader"],
    describe,
    implements: |policy| is_graph_of(policy, ModuleSystem::Quarkus),
    ..PLAIN
};

fn describe(loader: Object) -> Description {
    let roots = jars(loader);
    let parent_first = loader.field("parentFirstPackages").and_then(Object::elements).filter(|_| roots.is_some());
    let routes = |packages: Vec<Object>| {
        quarkus::routes(&Peer::Parent, packages.into_iter().filter_map(Object::string).collect())
    };
    Description {
        roots: roots.unwrap_or_default(),
        links: parent_first.map(|packages| Links::new(ModuleSystem::Quarkus, routes(packages))),
        ..named(Some(quarkus::LOADER.into()), Role::Application)
    }
}

/// Quarkus keeps no list of its jars, only the jars of each folder in order. This is an order that agrees with all.
fn jars(loader: Object) -> Option<Vec<String>> {
    let mut paths: HashMap<u64, String> = HashMap::default();
    let mut predecessors: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (_, jars) in loader.field("resourceDirectoryMap")?.entries()? {
        let mut previous = None;
        for jar in jars.elements()? {
            let path = paths.get(&jar.key()).cloned().or_else(|| jar.field("jarPath")?.path())?;
            paths.insert(jar.key(), path.clone());
            predecessors
                .entry(path.clone())
                .or_default()
                .extend(previous.replace(path.clone()).filter(|it| *it != path));
        }
    }
    let mut order = Vec::new();
    while !predecessors.is_empty() {
        let is_next = |earlier: &BTreeSet<String>| earlier.iter().all(|jar| !predecessors.contains_key(jar));
        let next = predecessors.iter().find(|(_, earlier)| is_next(earlier))?.0.clone();
        predecessors.remove(&next);
        order.push(next);
    }
    Some(order)
}
