//! The steps of a loader in a graph, in the terms of its server.

use crate::model::name::{dotted, package_of};
use crate::model::{LoaderId, ModuleSystem, Name, Via};
use crate::source::bundle::Bundle;
use crate::world::{Item, World};

/// The label of the move in a picture.
pub fn label(via: Via) -> &'static str {
    match via {
        Via::Own | Via::Parent => "delegates",
        Via::BootDelegation => "boot",
        Via::Dependency => "depends",
        Via::Import | Via::DynamicImport => "import",
        Via::RequiredBundle => "requires",
        Via::SharedLibrary => "library",
        Via::Gateway => "gateway",
    }
}

fn package(name: &Name) -> String {
    match package_of(&name.path) {
        "" => "the unnamed package".to_owned(),
        folder if name.kind == crate::model::Kind::Resource => folder.to_owned(),
        package => dotted(package),
    }
}

pub fn delegation(world: &World, name: &Name, from: LoaderId, target: LoaderId, via: Via) -> String {
    let (who, to, package) = (&world.loaders[from].name, &world.loaders[target].name, package(name));
    match via {
        Via::Own | Via::Parent if world.loaders[from].parent == Some(target) => {
            format!("{who} delegates to its parent, {to}.")
        }
        Via::Own | Via::Parent => format!("{who} delegates to {to}."),
        Via::BootDelegation => format!("{who} always looks for {package} in {to} first."),
        Via::Dependency if target <= crate::model::APP => format!("A dependency of {who} takes {package} from {to}."),
        Via::Dependency => dependency(world, from, target, &package),
        Via::Import => format!("{who} imports {package} from {to}."),
        Via::RequiredBundle => format!("{who} requires the bundle {to}, which exports {package}."),
        Via::DynamicImport => format!("{who} imports {package} dynamically, and {to} exports it."),
        Via::SharedLibrary => format!("{who} refers to the shared library {to}."),
        Via::Gateway => format!("{who} asks {to}, which imports the APIs of the server's features."),
    }
}

fn dependency(world: &World, from: LoaderId, target: LoaderId, package: &str) -> String {
    let (who, to) = (&world.loaders[from].name, &world.loaders[target].name);
    let all: Vec<_> = world.routing(from).into_iter().flat_map(|it| it.dependencies_supplying(target)).collect();
    let Some(dependency) = all.iter().find(|dependency| dependency.name == *to).or(all.first()) else {
        return format!("{who} depends on {to}, so it looks for {package} there.");
    };
    let depends = if dependency.is_implicit { "has an implicit dependency on" } else { "depends on" };
    match dependency.name == *to {
        true => format!("{who} {depends} {to}, so it looks for {package} there."),
        false => format!("{who} {depends} {}, which exports {package} from {to}.", dependency.name),
    }
}

/// No route leads to the name's package.
pub fn no_route(world: &World, name: &Name, loader: LoaderId) -> String {
    let (who, package) = (&world.loaders[loader].name, package(name));
    let routing = world.routing(loader);
    match routing.is_some_and(|it| it.system == ModuleSystem::JBossModules || !it.dependencies.is_empty()) {
        true => format!("No dependency of {who} exports {package}."),
        false => format!("{who} does not import {package}, so it asks no other bundle."),
    }
}

/// For a copy in an OSGi bundle: whether other bundles can import it.
pub fn export_note(world: &World, copy: Item) -> Option<String> {
    let (bundle, package) = (Bundle::of(world.listing(copy))?, package_of(world.file_name(copy)));
    let name = format!("bundle {} {}", bundle.symbolic_name, bundle.version());
    let also_imports = if bundle.import(package).is_some() { ", and may import it instead" } else { "" };
    Some(match bundle.export(package).map(|export| export.setting("version")) {
        Some(Some(version)) => format!("{name} exports the package as {version}{also_imports}"),
        Some(None) => format!("{name} exports the package{also_imports}"),
        None => format!("{name} does not export the package{also_imports}"),
    })
}
