//! Phrases that findings, explanations and lookups share, so that one thing has one name everywhere.

mod failures;

pub use crate::model::numbers::{count, grouped, some_of};
pub use failures::{
    failure, failure_note, launch_failure, link, link_note, link_role, member_kind, provider_failure, provider_note,
};

use crate::model::name::dotted;
use crate::model::{APP, LoaderId, Order, PathText, Source};
use crate::world::{Item, RootId, World};

pub fn class(world: &World, item: Item) -> String {
    dotted(world.class_name(item))
}

/// `a.B in x.jar`.
pub fn class_in_root(world: &World, item: Item) -> String {
    format!("{} in {}", class(world, item), world.label(item))
}

pub fn label(world: &World, root: RootId) -> &str {
    &world.roots[root].label
}

pub fn loader_of(world: &World, item: Item) -> &str {
    &world.loaders[world.loader_of(item)].name
}

/// Where a loader's jars are, as a user would say it: `the class path`, `the webapp /shop`, `shop.jar`.
pub fn place(world: &World, loader: LoaderId) -> String {
    let (name, policy) = (&world.loaders[loader].name, &world.loaders[loader].policy);
    let first_source = world.loaders[loader].roots.clone().next().map(|root| &world.roots[root].root.source);
    match first_source {
        _ if loader == APP => "the class path".to_owned(),
        _ if policy.routing().is_some() => super::hosts::place(world, loader),
        _ if policy.is_webapp() => format!("the webapp {}", name.strip_prefix("webapp:").unwrap_or(name)),
        _ if name == "common" && world.spec.container.as_deref() == Some("tomcat") => "Tomcat's lib folder".to_owned(),
        Some(nested @ Source::Nested { .. }) if let Some(archive) = nested.path().and_then(|path| path.file_name()) => {
            archive.to_string_lossy().into_owned()
        }
        _ => format!("the {name} loader"),
    }
}

/// Says that a loader cannot find a class: `not on the class path`.
pub fn not_found(world: &World, loader: LoaderId) -> String {
    match loader {
        APP => "not on the class path".to_owned(),
        _ if world.routing(loader).is_some() => format!("not visible to {}", place(world, loader)),
        _ => format!("not in {} or its parent loaders", place(world, loader)),
    }
}

/// The folder that a jar is in.
pub fn folder_of(world: &World, root: RootId) -> Option<String> {
    let root = &world.roots[root].root;
    match (&root.source, &root.order) {
        (Source::Nested { entry, .. }, _) => Some(entry.rsplit_once('/')?.0.to_owned()),
        (Source::Jar(_), Order::Directory(folder)) => Some(folder.text().into_owned()),
        (Source::Jar(path), _) => Some(path.parent()?.text().into_owned()),
        _ => None,
    }
}

/// Why a class comes from `first` although `second` has it too.
pub fn why_first(world: &World, first: RootId, second: RootId) -> String {
    let [one, other] = [first, second].map(|root| &world.roots[root]);
    if one.in_jdk {
        "the JDK's own classes take precedence".to_owned()
    } else if world.order_is_fragile(first, second) {
        "directory order, which can differ between machines".to_owned()
    } else if one.loader != other.loader {
        format!("{} is searched before {}", place(world, one.loader), place(world, other.loader))
    } else {
        format!("{} comes first in the search order", one.label)
    }
}

/// `a.B.run(String)` for `a.B.run(java.lang.String)`.
pub fn with_simple_parameters(subject: &str) -> String {
    let Some((name, parameters)) = subject.split_once('(') else { return subject.to_owned() };
    let simple: Vec<&str> = parameters.split(", ").map(|one| one.rsplit('.').next().unwrap_or(one)).collect();
    format!("{name}({}", simple.join(", "))
}

/// `B.run()` for `a.B.run(java.lang.String)`.
pub fn shortened(subject: &str) -> String {
    let (name, call) = subject.split_once('(').map_or((subject, ""), |(name, _)| (name, "()"));
    let class =
        name.match_indices('.').map(|(at, _)| &name[at + 1..]).find(|rest| rest.starts_with(char::is_uppercase));
    format!("{}{call}", class.unwrap_or(name))
}
