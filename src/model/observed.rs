//! What a JVM was seen to have loaded, from its memory or from a class-load log.
//!
//! The rest of a `Spec` predicts what a JVM would do. This records what it did, and outranks the prediction.

use super::name::{dotted, package_of};
use super::{LoaderId, NoticeDetail, PathText, Source, id_type};
use foldhash::HashMap;
use oxc_index::{IndexVec, index_vec};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Where the observation comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ObservedIn {
    /// The JVM's memory, which has its loaders, classes and threads.
    Memory,
    /// A class-load log, which has only each class's name and code source. Its loader is inferred from that.
    LoadLog,
}

id_type! {
    /// A position in [`Observed::classes`]. Ids are in the order of class names.
    ClassId
}

#[derive(Debug, Clone)]
pub struct Observed {
    pub observed_in: ObservedIn,
    /// One for each of `Spec::loaders`, in the same order.
    pub loaders: IndexVec<LoaderId, ObservedLoader>,
    pub threads: Vec<ObservedThread>,
    /// False if some classes could not be read, so that a class which is not listed may still be loaded.
    pub is_complete: bool,
    /// Sorted by name, then by loader.
    classes: Vec<LoadedClass>,
    /// One for each loader.
    namespaces: IndexVec<LoaderId, Namespace>,
}

#[derive(Debug, Clone, Default)]
pub struct ObservedLoader {
    /// Stays the same from one read of a process to the next. `None` unless it was read from memory.
    pub identity: Option<u64>,
    /// The binary name of its class. `None` for the bootstrap loader, and unless it was read from memory.
    pub class: Option<String>,
    pub state: LoaderState,
    /// True if it loads an application. Commands answer for it even where it has nothing to do with the name.
    pub is_application: bool,
    /// The roots that it has loaded classes from, or that have changed on disk.
    pub roots: Vec<ObservedRoot>,
    /// Classes of other loaders that it is known to have returned.
    pub initiated: Vec<ClassId>,
    /// The names that it was asked for, found or not, as `a/b/C` and sorted. Many loaders keep no such record.
    pub asked: Vec<Box<str>>,
    /// How many of its children only hold a generated reflection accessor. They are not in the tree.
    pub reflection_loaders: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LoaderState {
    #[default]
    Active,
    /// Its server has stopped it, and it is still in memory.
    Stopped,
    /// The configuration calls for it, and the JVM has none: it is not started yet, or it failed.
    Absent,
    /// A module or bundle whose loader the server creates only once something needs it.
    Unused,
}

impl LoaderState {
    /// A server has many loaders that it has not needed yet, which is no trouble.
    pub fn needs_attention(self) -> bool {
        matches!(self, Self::Stopped | Self::Absent)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ObservedRoot {
    /// It is among its loader's roots. Where the process still holds a replaced file open, this reads the old one.
    pub source: Source,
    pub on_disk: OnDisk,
    /// What a restart would load in its place, if it has changed and that is known. No loader has it.
    pub successor: Option<Source>,
    /// How many classes were loaded from it. `Observed::new` counts them.
    pub loaded: usize,
}

/// How the disk compares with what the JVM loaded, mildest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum OnDisk {
    #[default]
    Same,
    Changed,
    Deleted,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LoadedClass {
    /// As `a/b/C`.
    pub name: Box<str>,
    /// The defining loader.
    pub loader: LoaderId,
    /// A position in its loader's [`ObservedLoader::roots`]. `None` for a class that was generated at run time.
    pub root: Option<u32>,
    pub state: ClassState,
    /// That of its jar, or in a folder that of its own file. `None` if it has no file, or only a log tells of it.
    pub on_disk: Option<OnDisk>,
    /// True for a hidden class, such as a lambda's. No loader finds it by name.
    pub is_hidden: bool,
    /// `None` where that was not read.
    pub resolved: Option<Box<Resolved>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClassState {
    /// Its static initializer has not finished, or only a log tells of it.
    Loaded,
    Initialized,
    /// Its static initializer threw, so each use throws "Could not initialize class".
    Failed,
}

/// The references of one class that the JVM has tried to resolve. Nothing follows for any other.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Resolved {
    /// Sorted.
    pub classes: Vec<ClassId>,
    /// The classes whose resolution failed, as `a/b/C`.
    pub failed: Vec<Box<str>>,
    pub members: Vec<ResolvedMember>,
}

/// A field or method reference, as the constant pool spells it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ResolvedMember {
    /// A binary name, such as `a.b.C`.
    pub class: Arc<str>,
    pub name: Arc<str>,
    pub descriptor: Arc<str>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ObservedThread {
    pub name: String,
    pub context_loader: LoaderId,
}

/// What the user should hear about an observation.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ObservationNote {
    /// Holds why, and what would help.
    #[error("only the files were read, so what is loaded is unknown: {0}")]
    MemoryNotRead(String),
    #[error("the JVM changed while it was read, so a few classes or loaders may be missing; try again")]
    Incomplete,
    #[error("{} was deleted since it was loaded; the JVM still reads the old file", .0.text())]
    DeletedButOpen(PathBuf),
    #[error("{} was replaced since it was loaded; the JVM still reads the old file", .0.text())]
    ReplacedButOpen(PathBuf),
    #[error("the JVM uses {used}; after a restart it would use {successor}")]
    Superseded { used: Source, successor: Source },
    #[error("class files in {} have changed since they were loaded", .0.text())]
    ClassFilesChanged(PathBuf),
    #[error("{0} is configured, but the JVM has no such loader: it has not started, or it failed")]
    AbsentLoader(String),
}

impl From<ObservationNote> for NoticeDetail {
    fn from(note: ObservationNote) -> Self {
        Self::Observation(note)
    }
}

/// The classes that one loader knows by name.
#[derive(Debug, Clone, Default)]
struct Namespace {
    /// Sorted.
    defined: Vec<ClassId>,
    /// For each package, one class from each loader that has supplied that package.
    suppliers: OnceLock<HashMap<Box<str>, Vec<ClassId>>>,
}

impl Observed {
    /// Each `ClassId` in `loaders` and `classes` is a position in `classes`, which may be in any order.
    pub fn new(
        observed_in: ObservedIn,
        mut loaders: IndexVec<LoaderId, ObservedLoader>,
        classes: Vec<LoadedClass>,
    ) -> Self {
        let mut numbered: Vec<(usize, LoadedClass)> = classes.into_iter().enumerate().collect();
        numbered.sort_unstable_by(|(_, a), (_, b)| (&a.name, a.loader).cmp(&(&b.name, b.loader)));
        let mut sorted_id = vec![ClassId::new(0); numbered.len()];
        for ((given, _), sorted) in numbered.iter().zip(0..) {
            sorted_id[*given] = ClassId::new(sorted);
        }
        let renumber = |ids: &mut Vec<ClassId>| {
            ids.iter_mut().for_each(|id| *id = sorted_id[id.index()]);
            ids.sort_unstable();
            ids.dedup();
        };
        for loader in &mut loaders {
            renumber(&mut loader.initiated);
            loader.roots.iter_mut().for_each(|root| root.loaded = 0);
        }
        let mut classes: Vec<LoadedClass> = numbered.into_iter().map(|(_, class)| class).collect();
        let mut namespaces = index_vec![Namespace::default(); loaders.len()];
        for (class, id) in classes.iter_mut().zip(0..) {
            namespaces[class.loader].defined.push(ClassId::new(id));
            if let Some(root) = class.root {
                loaders[class.loader].roots[root as usize].loaded += 1;
            }
            if let Some(resolved) = &mut class.resolved {
                renumber(&mut resolved.classes);
            }
        }
        Self { observed_in, loaders, threads: Vec::new(), is_complete: true, classes, namespaces }
    }

    /// Every loaded class, sorted by name.
    pub fn classes(&self) -> &[LoadedClass] {
        &self.classes
    }

    pub fn class(&self, id: ClassId) -> &LoadedClass {
        &self.classes[id.index()]
    }

    /// The classes of this name, one for each loader that has defined one.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &LoadedClass> {
        self.ids_named(name).map(|id| self.class(id))
    }

    pub fn ids_named(&self, name: &str) -> impl Iterator<Item = ClassId> {
        let first = self.classes.partition_point(|class| *class.name < *name);
        let count = self.classes[first..].iter().take_while(|class| *class.name == *name).count();
        (first..first + count).map(ClassId::new)
    }

    /// The classes that this loader has defined, sorted by name.
    pub fn defined_by(&self, loader: LoaderId) -> impl ExactSizeIterator<Item = &LoadedClass> {
        self.namespaces[loader].defined.iter().map(|&id| self.class(id))
    }

    /// The class that this loader has defined or returned under this name. It will never return another.
    pub fn known_to(&self, loader: LoaderId, name: &str) -> Option<ClassId> {
        self.ids_named(name).find(|id| {
            let class = self.class(*id);
            !class.is_hidden && (class.loader == loader || self.loaders[loader].initiated.binary_search(id).is_ok())
        })
    }

    /// Where this loader has got other classes of a package: one example from each defining loader, its own first.
    pub fn suppliers(&self, loader: LoaderId, package: &str) -> &[ClassId] {
        let namespace = &self.namespaces[loader];
        let suppliers = namespace.suppliers.get_or_init(|| {
            let mut suppliers: HashMap<Box<str>, Vec<ClassId>> = HashMap::default();
            for &id in namespace.defined.iter().chain(&self.loaders[loader].initiated) {
                let class = self.class(id);
                // A generated class says nothing about where files are looked for.
                if class.root.is_some() {
                    let examples = suppliers.entry(package_of(&class.name).into()).or_default();
                    if examples.iter().all(|&example| self.class(example).loader != class.loader) {
                        examples.push(id);
                    }
                }
            }
            suppliers
        });
        suppliers.get(package).map_or(&[], Vec::as_slice)
    }

    /// Whether a class of this name is loaded that was generated, or whose file is no longer on disk as it was.
    pub fn has_fileless(&self, name: &str) -> bool {
        self.named(name).any(|class| class.root.is_none() || class.on_disk.is_some_and(|state| state != OnDisk::Same))
    }

    /// The jar or folder that a class was loaded from.
    pub fn root_of(&self, class: &LoadedClass) -> Option<&ObservedRoot> {
        Some(&self.loaders[class.loader].roots[class.root? as usize])
    }
}

impl ObservedLoader {
    pub fn root(&self, source: &Source) -> Option<&ObservedRoot> {
        self.roots.iter().find(|root| root.source == *source)
    }

    /// False also where the loader keeps no record.
    pub fn was_asked_for(&self, name: &str) -> bool {
        self.asked.binary_search_by(|asked| (**asked).cmp(name)).is_ok()
    }
}

impl ObservedRoot {
    pub fn unchanged(source: Source) -> Self {
        Self { source, on_disk: OnDisk::Same, successor: None, loaded: 0 }
    }
}

impl LoadedClass {
    /// As `Class.getName` gives it. A hidden class's ends in a slash and a number.
    pub fn binary_name(&self) -> String {
        match self.name.rsplit_once('/') {
            Some((class, number)) if number.starts_with(|first: char| first.is_ascii_digit()) && self.is_hidden => {
                format!("{}/{number}", dotted(class))
            }
            _ => dotted(&self.name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{BOOTSTRAP, PLATFORM};

    fn class(name: &str, loader: LoaderId) -> LoadedClass {
        LoadedClass {
            name: name.into(),
            loader,
            root: Some(0),
            state: ClassState::Loaded,
            on_disk: None,
            is_hidden: false,
            resolved: None,
        }
    }

    #[test]
    fn a_loader_knows_what_it_defined_and_what_it_returned() {
        let loader = |initiated| ObservedLoader {
            roots: vec![ObservedRoot::unchanged(Source::Jar("/a.jar".into()))],
            initiated,
            ..ObservedLoader::default()
        };
        let classes = vec![
            class("z/Shared", BOOTSTRAP),
            class("p/Twice", PLATFORM),
            class("p/Twice", BOOTSTRAP),
            class("p/Other", BOOTSTRAP),
        ];
        let observed =
            Observed::new(ObservedIn::Memory, index_vec![loader(vec![]), loader(vec![ClassId::new(0)])], classes);
        let definer = |loader, name| observed.known_to(loader, name).map(|id| observed.class(id).loader);

        assert_eq!(definer(PLATFORM, "z/Shared"), Some(BOOTSTRAP), "its id was given before the classes were sorted");
        assert_eq!(definer(PLATFORM, "p/Twice"), Some(PLATFORM));
        assert_eq!(definer(PLATFORM, "p/Other"), None, "its parent's classes are not its own until it is asked");
        assert_eq!(observed.suppliers(PLATFORM, "z"), [observed.known_to(BOOTSTRAP, "z/Shared").unwrap()]);
        assert_eq!(observed.loaders[BOOTSTRAP].roots[0].loaded, 3);
    }
}
