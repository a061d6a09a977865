//! The routes of a loader that `classwalk.toml` gives the policy `graph`.

use crate::model::{LoaderId, ModuleDependency, ModuleSystem, PathPattern, Route, RouteTarget, Routing, Spec, Via};
use crate::setup::error::TreeFault;
use std::collections::BTreeMap;

/// As the file writes them.
pub struct Edges<'a> {
    /// For each package, the loader that it is imported from.
    pub imports: &'a BTreeMap<String, String>,
    pub dependencies: &'a [String],
    pub is_own_first: bool,
}

/// All loaders must exist by now, since a route may lead to any.
pub fn routing(spec: &Spec, loader: LoaderId, edges: &Edges) -> Result<Routing, TreeFault> {
    let named = |name: &str| {
        let unknown =
            || TreeFault::UnknownSupplier { loader: spec.loaders[loader].name.clone(), supplier: name.into() };
        spec.loader_named(name).ok_or_else(unknown)
    };
    let parent = spec.loaders[loader].parent.map(RouteTarget::Loader);
    let mut routes = Vec::from_iter(parent.map(|to| Route::new(to, Via::BootDelegation).for_prefix("java/").finally()));
    for (package, exporter) in edges.imports {
        let import = Route::new(RouteTarget::Loader(named(exporter)?), Via::Import);
        routes.push(import.matching([PathPattern::of_wildcard(package)]).finally());
    }
    let mut dependencies = Vec::new();
    routes.extend(edges.is_own_first.then(Route::own));
    for name in edges.dependencies {
        let module = named(name)?;
        routes.push(Route::new(RouteTarget::RootsOf(module), Via::Dependency));
        let name = spec.loaders[module].name.clone();
        dependencies.push(ModuleDependency { name, is_implicit: false, supplies: vec![module] });
    }
    routes.extend((!edges.is_own_first).then(Route::own));
    Ok(Routing { dependencies, ..Routing::new(ModuleSystem::Written, routes) })
}
