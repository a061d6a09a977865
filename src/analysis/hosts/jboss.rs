//! WildFly and JBoss EAP: the dependency or the exclusion to put in `jboss-deployment-structure.xml`.

use super::Lack;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::{label, some_of};
use crate::model::{LoaderId, Name, Origin};
use crate::world::{Item, RootId, World};

const PREFIX: &str = "deployment.";
const MAX_MODULES_NAMED: usize = 3;

/// The module in `from [Module "deployment.shop.war" from Service Module Loader]`, or in `(Module "…"`.
pub fn module_in(message: &str) -> Option<&str> {
    let name = message.split_once("Module \"").or_else(|| message.split_once("Module \\\""))?.1;
    let name = name.split(['"', '\\']).next()?;
    Some(name.strip_suffix(":main").unwrap_or(name))
}

pub fn place(world: &World, loader: LoaderId) -> String {
    let name = &world.loaders[loader].name;
    match (name.strip_prefix(PREFIX), in_ear(name)) {
        (_, Some((ear, part))) => format!("{part} in {ear}"),
        (Some(deployment), _) => deployment.to_owned(),
        _ => format!("the server's module {name}"),
    }
}

/// `shop.ear` and `web.war`, for `deployment.shop.ear.web.war`.
fn in_ear(module: &str) -> Option<(&str, &str)> {
    let name = module.strip_prefix(PREFIX)?;
    let end = name.find(".ear.")? + ".ear".len();
    Some((&name[..end], &name[end + 1..]))
}

pub fn fix(world: &World, diagnostic: &Diagnostic, lack: &Lack) -> Option<Fix> {
    match lack {
        Lack::Class { name, copies } => for_a_class(world, diagnostic, name, copies),
        &Lack::Version { loaded, working } => for_a_version(world, diagnostic, loaded, working),
    }
}

fn for_a_class(world: &World, diagnostic: &Diagnostic, name: &Name, copies: &[Item]) -> Option<Fix> {
    let (from, own) = (diagnostic.from, place(world, diagnostic.from));
    let ear_of = |loader: LoaderId| in_ear(&world.loaders[loader].name).map(|(ear, _)| ear);
    let is_in_the_ear =
        |copy: &&Item| ear_of(world.loader_of(**copy)).is_some_and(|ear| Some(ear) == ear_of(from) || ear == own);
    if let Some(&copy) = copies.iter().find(is_in_the_ear) {
        let (jar, holder) = (world.label(copy), place(world, world.loader_of(copy)));
        return Some(format!("Move {jar} from {holder} to the EAR's lib folder, which all of its modules see.").into());
    }
    let holder = copies.iter().find(|&&copy| world.roots[copy.root].in_jdk || world.is_server(world.loader_of(copy)));
    let Some(&copy) = holder else {
        // Another deployment's jar is not this one's to take away.
        return copies.first().map(|&copy| {
            Fix::dependency(format!("Add {} to {own} too.", world.roots[copy.root].root.source.file_name()))
        });
    };
    let module = world.module_of(copy.root).map_or(&world.loaders[world.loader_of(copy)].name, |module| &module.name);
    let fix = format!("Make {own} depend on the server's module {module}, or package a jar that contains {name}.");
    Some(with_structure(world, from, fix, &format!("<dependencies><module name=\"{module}\"/></dependencies>")))
}

fn for_a_version(world: &World, diagnostic: &Diagnostic, loaded: RootId, working: Option<RootId>) -> Option<Fix> {
    let (from, module) = (diagnostic.from, Some(world.roots[loaded].loader).filter(|&loader| world.is_server(loader))?);
    let (implicit, requested): (Vec<_>, Vec<_>) =
        world.routing(from)?.dependencies_supplying(module).partition(|dependency| dependency.is_implicit);
    let mut excluded: Vec<&str> = implicit.iter().map(|dependency| dependency.name.as_str()).collect();
    if excluded.is_empty() && requested.is_empty() {
        excluded.push(&world.loaders[module].name);
    }
    let library = &world.identity(loaded).artifact.name;
    let mut text = match working
        .filter(|&root| world.sees(from, world.roots[root].loader) && !world.roots[root].root.is_platform)
    {
        Some(own) => format!(
            "Keep the server's {library} out of {}, so that it loads {}.",
            place(world, from),
            label(world, own)
        ),
        None => {
            format!("Package the {library} that the code needs in {}, and keep the server's out.", place(world, from))
        }
    };
    if !requested.is_empty() {
        let names = some_of(requested.iter().map(|dependency| &dependency.name), MAX_MODULES_NAMED);
        text += &format!(" Remove its dependency on {names}.");
    }
    if excluded.is_empty() {
        return Some(text.into());
    }
    let modules: String = excluded.iter().map(|name| format!("<module name=\"{name}\"/>")).collect();
    Some(with_structure(world, from, text, &format!("<exclusions>{modules}</exclusions>")))
}

/// Adds the file to write, and its text with `element` in the place for this module.
fn with_structure(world: &World, loader: LoaderId, text: String, element: &str) -> Fix {
    let name = &world.loaders[loader].name;
    // A jar that a manifest names has the dependencies of the EAR itself.
    let is_on_a_class_path =
        world.roots_of(loader).iter().all(|placed| matches!(placed.root.why, Origin::ClassPathOf(_)));
    let (archive, body) = match in_ear(name) {
        Some((ear, part)) if !is_on_a_class_path => {
            (ear, format!("<sub-deployment name=\"{part}\">{element}</sub-deployment>"))
        }
        ear => {
            (ear.map_or(name.trim_start_matches(PREFIX), |(ear, _)| ear), format!("<deployment>{element}</deployment>"))
        }
    };
    let folder = if archive.ends_with(".war") { "WEB-INF" } else { "META-INF" };
    let how = vec![
        Row::new("File", format!("{folder}/jboss-deployment-structure.xml")).note(format!("in {archive}")),
        Row::new("Text", format!("<jboss-deployment-structure>{body}</jboss-deployment-structure>")),
    ];
    Fix { how, ..text.into() }
}
