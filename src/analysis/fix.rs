//! What to do about a problem: in words, and where possible as an edit that can be tried.

use super::artifact::identify;
use crate::model::name::class_of_file;
use crate::model::{LoaderId, Policy, Source};
use crate::source::Key;
use crate::world::{Edit, RootId, World};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    Remove(RootId),
    PutFirst(RootId),
    MoveTo(RootId, LoaderId),
}

impl Remedy {
    pub fn root(self) -> RootId {
        let (Self::Remove(root) | Self::PutFirst(root) | Self::MoveTo(root, _)) = self;
        root
    }

    pub fn edit(self, world: &World) -> Edit {
        match self {
            Self::Remove(root) => world.dropping(root),
            Self::PutFirst(root) => world.moving(root, world.roots[root].loader, 0),
            Self::MoveTo(root, to) => world.moving(root, to, usize::MAX),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Fix {
    pub text: String,
    pub remedy: Option<Remedy>,
}

impl Fix {
    pub fn advice(text: impl Into<String>) -> Self {
        Self { text: text.into(), remedy: None }
    }

    pub fn remove(world: &World, root: RootId) -> Self {
        Self { text: format!("{}{}", removal(world, root), exclusion(world, root)), remedy: Some(Remedy::Remove(root)) }
    }

    /// Makes `wanted` win the classes that it shares with `unwanted`.
    pub fn prefer(world: &World, wanted: RootId, unwanted: RootId) -> Self {
        let [good, bad] = [wanted, unwanted].map(|root| &world.roots[root]);
        if bad.in_jdk {
            return Self::advice(format!(
                "The JDK's copy always wins over {}: use a version of the caller that was built for this JDK.",
                good.label
            ));
        }
        let [keep, drop] = [wanted, unwanted].map(|root| identify(world, root).artifact);
        if keep.is_same_library(&drop) && bad.root.source.is_jar() {
            let pin = match &keep.group {
                Some(_) => format!(" Pin {keep} in Maven's <dependencyManagement>, or with a Gradle constraint."),
                None => String::new(),
            };
            let text = format!("{} Keep {}.{pin}", removal(world, unwanted), good.label);
            return Self { text, remedy: Some(Remedy::Remove(unwanted)) };
        }
        if bad.root.source.is_jar() && holds_nothing_else(world, unwanted, wanted) {
            return Self::remove(world, unwanted);
        }
        if good.loader != bad.loader {
            let [own, other] = [good, bad].map(|root| &world.loaders[root.loader].name);
            let text = format!("Take the copies out of {}, or have {own} asked before {other}.", bad.label);
            return Self::advice(text);
        }
        let how = if world.order_is_fragile(wanted, unwanted) { how_to_lead(world, wanted) } else { String::new() };
        let text =
            format!("Put {} ahead of {}; both are needed, as each has classes of its own.{how}", good.label, bad.label);
        Self { text, remedy: Some(Remedy::PutFirst(wanted)) }
    }

    pub fn move_to(world: &World, root: RootId, loader: LoaderId) -> Self {
        let place = world.loaders[loader].roots.clone().rev().find_map(|root| folder_of(world, root));
        let place = place.map(|folder| format!(" ({folder})")).unwrap_or_default();
        let text = format!("Move {} to the {} loader{place}.", world.roots[root].label, world.loaders[loader].name);
        Self { text, remedy: Some(Remedy::MoveTo(root, loader)) }
    }
}

/// A folder's listing promises no order, whatever its jars are called.
fn how_to_lead(world: &World, root: RootId) -> String {
    let placed = &world.roots[root];
    let name = placed.root.source.file_name();
    match world.loaders[placed.loader].policy {
        Policy::Webapp { tomcat, .. } if tomcat.0 >= 8 => format!(
            " In the webapp's context file, add to <Resources>: <PreResources \
             className=\"org.apache.catalina.webresources.FileResourceSet\" base=\"/PATH/TO/{name}\" \
             webAppMount=\"/WEB-INF/lib/{name}\"/>"
        ),
        Policy::Webapp { .. } => String::new(),
        _ => " Name it on its own, before the wildcard.".into(),
    }
}

fn folder_of(world: &World, root: RootId) -> Option<String> {
    match &world.roots[root].root.source {
        Source::Nested { entry, .. } => Some(entry.rsplit_once('/')?.0.to_owned()),
        Source::Jar(path) => match &world.roots[root].root.order {
            crate::model::Order::Directory(folder) => Some(folder.display().to_string()),
            _ => Some(path.parent()?.display().to_string()),
        },
        _ => None,
    }
}

fn removal(world: &World, root: RootId) -> String {
    let placed = &world.roots[root];
    format!(
        "Remove {} from {}.",
        placed.label,
        match placed.loader {
            crate::model::APP => "the class path",
            loader => &world.loaders[loader].name,
        }
    )
}

fn exclusion(world: &World, root: RootId) -> String {
    let artifact = identify(world, root).artifact;
    let (Some(group), name) = (artifact.group, artifact.name) else { return String::new() };
    format!(
        " Maven: <exclusion><groupId>{group}</groupId><artifactId>{name}</artifactId></exclusion>. \
         Gradle: exclude group: '{group}', module: '{name}'."
    )
}

pub fn holds_nothing_else(world: &World, root: RootId, other: RootId) -> bool {
    let (Some(own), Some(theirs)) = (&world.roots[root].listing, &world.roots[other].listing) else { return false };
    own.ids()
        .filter_map(|id| class_of_file(own.name(id)))
        .all(|name| theirs.variants(Key::class(name)).next().is_some())
}
