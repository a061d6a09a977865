//! The loaders of plugins: those of PF4J, and those of OpenSearch and Elasticsearch.

use super::{Description, LoaderType, PLAIN, Role, named, prefixed, text};
use crate::live::Object;
use crate::model::{APP, Kind, ModuleSystem, PathFilter, PathPattern, Route, RouteTarget, Via};
use crate::setup::host::file_name;
use crate::setup::live::links::{Links, Peer};
use crate::setup::live::seen::SeenLoader;
use std::sync::Arc;

pub const PF4J: LoaderType = LoaderType {
    classes: &["org.pf4j.PluginClassLoader"],
    describe: |loader| Description {
        links: pf4j_routes(loader).map(|routes| Links::new(ModuleSystem::Plugins, routes)),
        is_stopped: loader.boolean("closed") == Some(true),
        ..named(prefixed("plugin:", text(loader, &["pluginDescriptor", "pluginId"])), Role::Application)
    },
    ..PLAIN
};

/// The parent of each plugin's own loader. It adds the plugins that this one extends.
pub const EXTENDED_PLUGINS: LoaderType = LoaderType {
    classes: &[
        "org.opensearch.plugins.ExtendedPluginsClassLoader",
        "org.elasticsearch.plugins.ExtendedPluginsClassLoader",
        "org.elasticsearch.plugins.loader.ExtendedPluginsClassLoader",
    ],
    describe: |loader| Description {
        links: extended_routes(loader).map(|routes| Links::new(ModuleSystem::Plugins, routes)),
        ..named(None, Role::Auxiliary)
    },
    ..PLAIN
};

fn pf4j_routes(loader: Object) -> Option<Vec<Route<Peer>>> {
    let to_parent = |via| Route::new(RouteTarget::Loader(Peer::Parent), via);
    let rules = [("org/pf4j/demo", false), ("org/pf4j/test", false), ("org/pf4j/", true)];
    let rules = rules.map(|(prefix, is_shared)| (PathPattern::Prefix(prefix.into()), is_shared)).into();
    let shared =
        Route { filters: vec![Arc::new(PathFilter { rules, otherwise: false })], ..to_parent(Via::BootDelegation) };
    let of_the_jdk = Route::new(RouteTarget::Loader(Peer::Builtin(APP)), Via::BootDelegation).for_prefix("java/");
    let mut routes: Vec<_> = [of_the_jdk, shared].map(|route| route.only_for(Kind::Class).finally()).into();
    for source in loader.follow(&["classLoadingStrategy", "sources"])?.elements()? {
        match source.enum_name()?.as_str() {
            "APPLICATION" => routes.extend([to_parent(Via::Parent), Route::own()]),
            "PLUGIN" => routes.push(Route::own()),
            "DEPENDENCIES" => routes.extend(pf4j_dependencies(loader)?),
            _ => return None,
        }
    }
    Some(routes)
}

fn pf4j_dependencies(loader: Object) -> Option<Vec<Route<Peer>>> {
    let loaders = loader.follow(&["pluginManager", "pluginClassLoaders"])?.entries()?;
    let mut routes = Vec::new();
    for dependency in loader.follow(&["pluginDescriptor", "dependencies"])?.elements()? {
        let id = text(dependency, &["pluginId"])?;
        // An optional plugin may be absent.
        let Some((_, other)) = loaders.iter().find(|(name, _)| name.string().as_ref() == Some(&id)) else { continue };
        let other = Peer::Loader(other.loader()?);
        routes.push(Route::new(RouteTarget::Loader(other.clone()), Via::Dependency).only_for(Kind::Class));
        routes.push(Route::new(RouteTarget::RootsOf(other), Via::Dependency).only_for(Kind::Resource));
    }
    Some(routes)
}

fn extended_routes(loader: Object) -> Option<Vec<Route<Peer>>> {
    let to_plugin = |other: Object| {
        Some(Route::new(RouteTarget::Loader(Peer::Loader(other.loader()?)), Via::Dependency).only_for(Kind::Class))
    };
    let extended = loader.field("extendedLoaders")?.elements()?.into_iter().map(to_plugin);
    [Some(Route::new(RouteTarget::Loader(Peer::Parent), Via::Parent))].into_iter().chain(extended).collect()
}

/// A plugin of OpenSearch has a plain `URLClassLoader`, so it is named after the folder of its jars.
pub fn name_by_folder(seen: &mut [SeenLoader]) {
    for child in 0..seen.len() {
        let is_its_parent = |other: &SeenLoader| Some(other.loader.identity) == seen[child].loader.parent;
        let is_extension = |other: &SeenLoader| EXTENDED_PLUGINS.classes.iter().any(|class| other.loader.is_a(class));
        let Some(parent) = seen.iter().position(|other| is_its_parent(other) && is_extension(other)) else { continue };
        let Some(folder) = seen[child].sources().find_map(|source| source.path()?.parent()) else { continue };
        let (name, is_built_in) = (file_name(folder), folder.parent().is_some_and(|above| above.ends_with("modules")));
        seen[child].description.role = if is_built_in { Role::Server } else { Role::Application };
        seen[child].description.name = Some(format!("plugin:{name}"));
        seen[parent].description.name = Some(format!("extended-by:{name}"));
    }
}
