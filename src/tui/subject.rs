//! The things that can be selected and followed. Each belongs to one world.

use crate::analysis::diagnostic::Diagnostic;
use crate::analysis::fix::Remedy;
use crate::classfile::descriptor::member_to_java;
use crate::facts::Signature;
use crate::lesson::Lesson;
use crate::link::CodeLocation;
use crate::model::name::{class_of_file, dotted};
use crate::model::{LoaderId, Name};
use crate::world::{Item, RootId, World};
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    Loader(LoaderId),
    Root(RootId),
    /// A folder within a root, as `a/b`.
    Package(RootId, String),
    Item(Item),
    Member {
        class: Item,
        name: String,
        descriptor: String,
    },
}

impl Subject {
    pub fn item(&self) -> Option<Item> {
        match self {
            Self::Item(item) | Self::Member { class: item, .. } => Some(*item),
            Self::Loader(_) | Self::Root(_) | Self::Package(..) => None,
        }
    }

    pub fn root(&self) -> Option<RootId> {
        match self {
            Self::Root(root) | Self::Package(root, _) => Some(*root),
            _ => self.item().map(|item| item.root),
        }
    }

    pub fn loader(&self, world: &World) -> LoaderId {
        match self {
            Self::Loader(loader) => *loader,
            Self::Root(root) | Self::Package(root, _) => world.roots[*root].loader,
            Self::Item(item) | Self::Member { class: item, .. } => world.loader_of(*item),
        }
    }

    /// Whether code can refer to it.
    pub fn can_be_used(&self, world: &World) -> bool {
        match self {
            Self::Loader(_) => false,
            Self::Root(root) | Self::Package(root, _) => world.roots[*root].class_count() > 0,
            Self::Item(item) | Self::Member { class: item, .. } => class_of_file(world.file_name(*item)).is_some(),
        }
    }

    /// Its full name, as it would be typed elsewhere.
    pub fn text(&self, world: &World) -> String {
        match self {
            Self::Loader(loader) => world.loaders[*loader].name.clone(),
            Self::Root(root) => world.roots[*root].root.source.to_string(),
            Self::Package(_, package) => dotted(package),
            Self::Item(item) => Name::of_file(world.file_name(*item)).to_string(),
            Self::Member { class, name, descriptor } => {
                format!("{}: {}", dotted(world.class_name(*class)), member_to_java(name, descriptor))
            }
        }
    }
}

impl From<CodeLocation> for Subject {
    fn from(CodeLocation { class, method }: CodeLocation) -> Self {
        let member = |it: Signature| Self::Member { class, name: it.name().to_owned(), descriptor: it.descriptor() };
        method.map_or(Self::Item(class), member)
    }
}

/// Somewhere to go. The first view that takes it is shown.
#[derive(Clone)]
pub enum Destination {
    /// Its place among the loaders and their roots.
    Subject(Subject),
    /// Its details, over the whole window and at this tab.
    Details(Subject, &'static str),
    /// A walk. Without `from`, the initiating loader stays the same.
    Walk {
        name: Name,
        from: Option<LoaderId>,
        versus: Option<LoaderId>,
    },
    /// The walk that is already shown.
    Walking,
    Lesson(Arc<Lesson>),
    /// An index into the analysis's findings.
    Finding(usize),
    Findings,
    /// The group of these roots, among the duplicates that `from` sees.
    Duplicates {
        from: LoaderId,
        roots: Vec<RootId>,
    },
    Search(String),
    /// A stack trace, to be explained.
    Trace(Arc<str>),
}

impl Destination {
    pub fn subject(&self) -> Option<&Subject> {
        match self {
            Self::Subject(subject) | Self::Details(subject, _) => Some(subject),
            _ => None,
        }
    }

    /// The initiating loader to switch to, if `from` cannot see the destination.
    pub fn initiator(&self, world: &World, from: LoaderId) -> Option<LoaderId> {
        match self {
            Self::Walk { from, .. } => *from,
            Self::Duplicates { from, .. } => Some(*from),
            Self::Subject(subject) => Some(subject.loader(world)).filter(|&own| !world.descends_from(from, own)),
            _ => None,
        }
    }

    pub fn walk(name: Name) -> Self {
        Self::Walk { name, from: None, versus: None }
    }

    /// A walk to an item. It starts at `from` if that can see the item, and else at the item's own loader.
    pub fn walk_to(world: &World, from: LoaderId, item: Item) -> Self {
        let from = Some(world.loader_of(item)).filter(|&own| !world.descends_from(from, own));
        Self::Walk { name: Name::of_file(world.file_name(item)), from, versus: None }
    }
}

impl From<Subject> for Destination {
    fn from(subject: Subject) -> Self {
        Self::Subject(subject)
    }
}

/// Makes the diagnostic of a finding or a duplicate. That may read files, so only jobs call it.
pub type Describe = Arc<dyn Fn(&World) -> Diagnostic + Send + Sync>;

/// What the keys that work in every view act on.
#[derive(Clone, Default)]
pub struct Selection {
    pub subject: Option<Subject>,
    pub name: Option<Name>,
    /// The root itself, the winner's, or the one most to blame.
    pub root: Option<RootId>,
    /// The selected loader, if it is not the initiating one.
    pub loader: Option<LoaderId>,
    pub remedy: Option<Remedy>,
    /// The text to copy to the clipboard.
    pub text: Option<String>,
    /// What is copied or exported in place of `text`.
    pub diagnostic: Option<Describe>,
}

impl Selection {
    pub fn of(world: &World, subject: Subject) -> Self {
        Self {
            name: subject.item().map(|item| Name::of_file(world.file_name(item))),
            root: subject.root(),
            loader: Some(subject.loader(world)),
            remedy: None,
            diagnostic: None,
            text: Some(subject.text(world)),
            subject: Some(subject),
        }
    }

    /// Selects a name, with the copy that the initiating loader gets.
    pub fn of_name(name: Name, winner: Option<Item>) -> Self {
        Self {
            subject: winner.map(Subject::Item),
            root: winner.map(|item| item.root),
            text: Some(name.to_string()),
            name: Some(name),
            ..Self::default()
        }
    }
}
