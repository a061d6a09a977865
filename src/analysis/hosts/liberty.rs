//! Open Liberty: the jar to package, the feature to enable, or the order of delegation to set in `server.xml`.

use super::{Lack, with_row};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::{label, some_of};
use crate::model::name::{dotted, package_of};
use crate::model::{APP, LoaderId, Name, Version};
use crate::source::Manifest;
use crate::source::bundle::clauses;
use crate::world::{Item, RootId, World};

const MAX_FEATURES_NAMED: usize = 4;

/// For a loader's name such as `WebModule:shop#web.war` or `EARApplication:shop`.
pub fn place(name: &str) -> String {
    match name.split_once(':') {
        Some(("WebModule", id)) => id.rsplit('#').next().unwrap_or(id).to_owned(),
        Some(("EARApplication", id)) => format!("the EAR {id}"),
        Some(("Shared Library", id)) => format!("the library {id}"),
        _ => format!("the {name} loader"),
    }
}

pub fn fix(world: &World, diagnostic: &Diagnostic, lack: &Lack) -> Option<Fix> {
    match lack {
        Lack::Class { name, copies } => for_a_class(world, diagnostic.from, name, copies),
        &Lack::Version { loaded, working } => for_a_version(world, diagnostic, loaded, working),
    }
}

fn for_a_class(world: &World, from: LoaderId, name: &Name, copies: &[Item]) -> Option<Fix> {
    let (own, features) = (place(&world.loaders[from].name), features_with(world, package_of(&name.path)));
    if let Some(first) = features.first() {
        let text = format!(
            "Enable a feature that has {}: {}.",
            dotted(package_of(&name.path)),
            some_of(&features, MAX_FEATURES_NAMED)
        );
        let setting = format!("<featureManager><feature>{first}</feature></featureManager>");
        return Some(Fix { how: vec![Row::new("server.xml", setting)], ..text.into() });
    }
    let copy = *copies.first()?;
    let (holder, jar) = (world.loader_of(copy), world.roots[copy.root].root.source.file_name());
    Some(match () {
        _ if world.is_server(holder) => Fix::dependency(format!(
            "Add a jar that contains {name} to {own}. The server keeps its own copy from applications."
        )),
        _ if world.descends_from(holder, from) => {
            format!("Move {jar} to the EAR's lib folder, which all of its modules see.").into()
        }
        _ => Fix::dependency(format!("Add {jar} to {own} too.")),
    })
}

fn for_a_version(world: &World, diagnostic: &Diagnostic, loaded: RootId, working: Option<RootId>) -> Option<Fix> {
    let (from, holder) = (diagnostic.from, world.roots[loaded].loader);
    let own = working.filter(|&root| world.roots[root].loader == from);
    let parent_last =
        || "<classloader delegation=\"parentLast\"/> in the application's element in server.xml".to_owned();
    if !world.is_server(holder) {
        return own.filter(|_| holder != from).map(|_| with_row(diagnostic, "Or", format!("put {}", parent_last())));
    }
    let text = match own {
        Some(own) => format!(
            "A feature's API shadows {}. Load the application's jars first, or enable a later version of the feature.",
            label(world, own)
        ),
        None => {
            "This class comes from a feature of the server. Enable the version of it that the code was built against."
                .to_owned()
        }
    };
    let features = features_with(world, package_of(&diagnostic.name.as_ref()?.path));
    let features = (!features.is_empty()).then(|| Row::new("Features", some_of(&features, MAX_FEATURES_NAMED)));
    let how = own.map(|_| Row::new("How", parent_last())).into_iter().chain(features).collect();
    Some(Fix { how, ..text.into() })
}

/// The installed features that give applications this package, the simplest first. Empty where the files are gone.
fn features_with(world: &World, package: &str) -> Vec<String> {
    let files = &world.index.library.files;
    // The server's launcher is `bin/tools/ws-server.jar`.
    let homes = world.roots_of(APP).iter().filter_map(|placed| placed.root.source.path()?.ancestors().nth(3));
    let listed = homes
        .filter(|_| !world.index.library.is_captured())
        .find_map(|home| files.list(&home.join("lib/features")).ok());
    let package = dotted(package);
    let feature = |file: &std::path::PathBuf| {
        let manifest = Manifest::parse(&files.read(file).ok()?);
        let packages: Vec<_> = clauses(manifest.header("IBM-API-Package")?).collect();
        let is_api =
            packages.iter().any(|it| it.names.contains(&package.as_str()) && it.setting("type") != Some("internal"));
        let name = manifest.header("IBM-ShortName").filter(|_| is_api)?.trim();
        let (family, version) = name.rsplit_once('-')?;
        Some((packages.len(), family.to_owned(), std::cmp::Reverse(Version::parse(version)), name.to_owned()))
    };
    let mut features: Vec<_> = listed.iter().flatten().filter_map(feature).collect();
    features.sort();
    features.into_iter().map(|(.., name)| name).collect()
}
