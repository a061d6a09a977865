//! The details of whatever is selected: the pane, and the tabs of each kind of subject.

mod class;
pub mod code;
pub mod contents;
mod copies;
mod dependencies;
mod hierarchy;
mod loaded;
mod loader;
mod pane;
mod root;
mod sheet;
mod users;

pub use pane::Details;
pub use sheet::{Content, Sheet, Tab, Text};

use super::live::Marks;
use super::session::{Scene, Study};
use super::subject::Subject;
use super::widgets::list::RowKey;
use crate::facts::Signature;
use crate::link::CodeLocation;
use crate::model::{Kind, Name};
use crate::resolve::copies;
use crate::world::{Item, RootId};
use code::Focus;

pub const ABOUT: &str = "About";
pub const CODE: &str = "Code";
const SOURCE: &str = "Source";
pub const CONTENT: &str = "Content";
pub const COPIES: &str = "Copies";
const CONTENTS: &str = "Contents";
const MEMBERS: &str = "Members";
pub const DIFF: &str = "Diff";
pub const DEPENDENCIES: &str = "Depends on";
pub const USERS: &str = "Used by";

pub fn sheet(subject: &Subject, scene: &Scene) -> Sheet {
    Sheet { key: RowKey::of(subject), tabs: tabs(subject, scene) }
}

pub fn tabs(subject: &Subject, scene: &Scene) -> Vec<Tab> {
    let analysis = scene.analysis().cloned();
    let mut tabs = match subject.clone() {
        Subject::Loader(id) => {
            let mut tabs = vec![Tab::new(ABOUT, move |study, _| loader::about(&study.world, id, analysis.as_deref()))];
            let marks = Marks::of(scene);
            let loaded = Tab::new("Loaded classes", move |study, _| loaded::classes_of(&study.world, id, &marks));
            tabs.extend(scene.world.observed().map(|_| loaded));
            tabs
        }
        Subject::Root(root) => root_tabs(root, scene),
        Subject::Package(root, package) => {
            vec![Tab::new(CONTENTS, move |study, _| contents::of_package(&study.world, root, &package))]
        }
        Subject::Item(item) => item_tabs(item, Focus::default(), scene),
        Subject::Member { class, name, descriptor } => {
            item_tabs(class, Focus { member: Some(Signature::of(&name, &descriptor)), detail: None }, scene)
        }
    };
    // It comes last, since to pass over it is to start reading every class.
    tabs.extend(subject.can_be_used(&scene.world).then(|| users_tab(subject.clone(), scene)));
    tabs
}

fn users_tab(used: Subject, scene: &Scene) -> Tab {
    let waiting = scene.waiting();
    match scene.analysis().cloned() {
        Some(analysis) => Tab::new(USERS, move |study, _| users::table(&study.world, &analysis, &used)).slow(),
        None => Tab::new(USERS, move |_, _| vec![waiting]),
    }
}

fn dependencies_tab(root: RootId, scene: &Scene) -> Tab {
    let waiting = scene.waiting();
    match scene.analysis().cloned() {
        Some(analysis) => Tab::new(DEPENDENCIES, move |study, _| dependencies::table(&study.world, &analysis, root)),
        None => Tab::new(DEPENDENCIES, move |_, _| vec![waiting]),
    }
}

fn root_tabs(root: RootId, scene: &Scene) -> Vec<Tab> {
    let (known, loader, analysis) =
        (scene.groups().cloned(), scene.world.roots[root].loader, scene.analysis().cloned());
    // The scene's groups say nothing of a root that the initiating loader cannot see.
    let is_seen = scene.world.descends_from(scene.from, loader);
    let groups = move |study: &Study| if is_seen { known } else { Some(study.groups(loader)) };
    let (hiding, hidden) = (groups.clone(), groups.clone());
    let mut tabs = vec![Tab::new(ABOUT, move |study, _| {
        root::about(&study.world, root, groups(study).as_deref().unwrap_or_default(), analysis.as_deref())
    })];
    if scene.world.roots[root].listing.is_some() {
        tabs.extend([
            Tab::new(CONTENTS, move |study, _| contents::of_root(&study.world, root)),
            Tab::new("Manifest", move |study, _| root::manifest(&study.world, root)),
            Tab::new("Shadows", move |study, _| root::shadows(&study.world, root, hiding(study))),
            Tab::new("Shadowed by", move |study, _| root::shadowed_by(&study.world, root, hidden(study))),
            dependencies_tab(root, scene),
        ]);
    }
    tabs
}

/// The details of a place inside a class or a resource. The tab that shows the place comes first.
pub fn sheet_at(item: Item, focus: &Focus, key: RowKey, scene: &Scene) -> Sheet {
    let mut tabs = item_tabs(item, focus.clone(), scene);
    tabs.sort_by_key(|tab| tab.name != CODE);
    let subject = Subject::from(CodeLocation { class: item, method: focus.member });
    tabs.extend(subject.can_be_used(&scene.world).then(|| users_tab(subject, scene)));
    Sheet { key, tabs }
}

fn item_tabs(item: Item, focus: Focus, scene: &Scene) -> Vec<Tab> {
    let (name, member) = (Name::of_file(scene.world.file_name(item)), focus.member);
    let mut tabs = match name.kind {
        Kind::Class => vec![
            Tab::new(ABOUT, move |study, from| class::about(&study.world, from, item)),
            Tab::new(MEMBERS, move |study, _| class::members(&study.world, item)),
            code::tab(item, focus.clone()),
            Tab::new("Supertypes", move |study, _| hierarchy::supertypes(&study.world, item)),
            Tab::new("Subtypes", move |study, _| hierarchy::subtypes(&study.world, item)).slow(),
        ],
        Kind::Resource => vec![Tab::new(CONTENT, move |study, _| class::content(&study.world, item, &focus))],
    };
    tabs.push(Tab::new(COPIES, move |study, from| copies::table(&study.world, from, item)));
    if copies(&scene.world, name.kind, &name.path).len() > 1 {
        tabs.push(Tab::fitted(DIFF, move |study, from, width| copies::diff(&study.world, from, item, width)));
    }
    tabs.extend((name.kind == Kind::Class).then(|| code::source_tab(item, member)));
    tabs
}
