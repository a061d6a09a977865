//! The routes of a running loader in a graph: as they were read, and then between the loaders of a `Spec`.

use super::Jvm;
use super::seen::SeenLoader;
use super::types::Role;
use crate::live::LoaderIdentity;
use crate::model::{LoaderId, ModuleSystem, Policy, Route, RouteTarget, Routing, Spec};
use foldhash::HashMap;
use std::sync::Arc;

/// Another loader, before loaders have ids.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Peer {
    Loader(LoaderIdentity),
    /// The one whose `Description::key` this is. A bundle has a key before it has a loader.
    Key(String),
    /// The one that defined the class of this binary name.
    DefinerOf(&'static str),
    Builtin(LoaderId),
    Parent,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Links {
    pub system: ModuleSystem,
    pub routes: Vec<Route<Peer>>,
    /// The names of the modules that it depends on directly.
    pub dependencies: Vec<String>,
}

impl Links {
    pub fn new(system: ModuleSystem, routes: Vec<Route<Peer>>) -> Self {
        Self { system, routes, dependencies: Vec::new() }
    }
}

/// Gives each loader whose routes were read its policy. One that is paired with a configured loader still has that
/// loader's, which knows more about the dependencies.
pub fn connect(jvm: &Jvm, seen: &[SeenLoader], ids: &HashMap<LoaderIdentity, LoaderId>, spec: &mut Spec) {
    let mut keys: HashMap<&str, Vec<LoaderId>> = HashMap::default();
    for loader in seen {
        loader.description.key.iter().for_each(|key| keys.entry(key).or_default().push(ids[&loader.loader.identity]));
    }
    let mut definers: HashMap<&str, Option<LoaderId>> = HashMap::default();
    for loader in seen {
        let Some(links) = loader.links() else { continue };
        let id = ids[&loader.loader.identity];
        let mut find = |peer: &Peer| match peer {
            Peer::Loader(identity) => ids.get(identity).copied(),
            // Two frameworks in one JVM number their bundles alike.
            Peer::Key(key) => keys.get(key.as_str()).filter(|all| all.len() == 1).map(|all| all[0]),
            Peer::DefinerOf(class) => *definers.entry(class).or_insert_with(|| ids.get(&definer(jvm, class)?).copied()),
            Peer::Builtin(builtin) => Some(*builtin),
            Peer::Parent => spec.loaders[id].parent,
        };
        let mut target = |to: &RouteTarget<Peer>| match (to, to.loader().and_then(&mut find)) {
            (RouteTarget::OwnRoots, _) => RouteTarget::OwnRoots,
            (_, Some(other)) if other == id => RouteTarget::OwnRoots,
            (RouteTarget::RootsOf(_), Some(other)) => RouteTarget::RootsOf(other),
            (RouteTarget::Loader(_), Some(other)) => RouteTarget::Loader(other),
            _ => RouteTarget::Unknown,
        };
        let routes = links.routes.iter().map(|route| route.leading_to(target(&route.to))).collect();
        let mut routing = Routing::new(links.system, routes);
        routing.is_server = matches!(loader.description.role, Role::Server | Role::Auxiliary);
        if let Some(configured) = spec.loaders[id].policy.routing() {
            let in_force = configured.dependencies.iter().filter(|it| links.dependencies.contains(&it.name));
            routing.dependencies = in_force.cloned().collect();
            routing.root_filters.clone_from(&configured.root_filters);
        }
        spec.loaders[id].policy = Policy::Graph(Arc::new(routing));
    }
}

/// `None` unless exactly one loader has defined the class.
pub fn definer(jvm: &Jvm, class: &str) -> Option<LoaderIdentity> {
    let mut definers = jvm.snapshot.classes.iter().filter(|loaded| *loaded.name == *class).map(|loaded| loaded.loader);
    definers.next().filter(|_| definers.next().is_none())
}
