//! What a JVM has loaded and unloaded between two reads.

use crate::model::{ClassState, Kind, LoadedClass, LoaderId, Observed, OnDisk, Spec};
use crate::resolve::{copies, find};
use crate::source::Listing;
use crate::world::{PlacedRoot, World};
use foldhash::{HashMap, HashSet};
use oxc_index::{IndexVec, index_vec};
use std::sync::Arc;

/// Only the latest of the unloaded loaders are kept.
const MAX_UNLOADED_LOADERS: usize = 20;

/// How much of what was computed for one read is out of date at the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Difference {
    /// Classes were loaded, initialized or unloaded, as predicted. Ids and findings stay valid.
    Classes,
    /// Loaders, roots or files have changed, or a class has failed or came from an unexpected jar.
    Structure,
}

impl Difference {
    /// `None` if there is none to show.
    pub fn between(old: &World, new: &World) -> Option<Self> {
        let (before, now) = (old.observed()?, new.observed()?);
        if !has_same_loaders(old, new) || !has_same_roots(old, new) {
            return Some(Self::Structure);
        }
        let is_known = |class: &&LoadedClass| before.named(&class.name).any(|other| summary(other) == summary(class));
        let mut changed = now.classes().iter().filter(|class| !is_known(class)).peekable();
        if changed.peek().is_none() && before.classes().len() == now.classes().len() {
            return None;
        }
        let affects_findings = |class: &LoadedClass| {
            let predicted = || find(old, class.loader, Kind::Class, &class.name).map(|item| item.root);
            let has_copies = || copies(old, Kind::Class, &class.name).len() > 1;
            class.state == ClassState::Failed
                || class.on_disk > Some(OnDisk::Same)
                || (has_copies() && predicted() != new.root_of_loaded(class))
        };
        Some(if changed.any(affects_findings) { Self::Structure } else { Self::Classes })
    }
}

fn summary(class: &LoadedClass) -> (LoaderId, ClassState, Option<OnDisk>) {
    (class.loader, class.state, class.on_disk)
}

fn has_same_loaders(old: &World, new: &World) -> bool {
    let is_same = |id: LoaderId| {
        let (one, other) = (&old.loaders[id], &new.loaders[id]);
        let state = |world: &World| world.observed().map(|observed| observed.loaders[id].state);
        (&one.name, one.parent, &one.policy, &one.roots) == (&other.name, other.parent, &other.policy, &other.roots)
            && state(old) == state(new)
    };
    let keeps_its_id = |(id, now): (LoaderId, Option<LoaderId>)| now == Some(id);
    old.loaders.len() == new.loaders.len()
        && old.spec.initiators == new.spec.initiators
        && old.loaders.indices().all(is_same)
        && matching_loaders(&old.spec, &new.spec).into_iter_enumerated().all(keeps_its_id)
}

/// For two worlds with the same loaders.
fn has_same_roots(old: &World, new: &World) -> bool {
    let on_disk = |world: &World, root| world.observed_root(root).map_or(OnDisk::Same, |root| root.on_disk);
    old.roots.indices().all(|root| {
        let (one, other) = (&old.roots[root], &new.roots[root]);
        one.root.source == other.root.source && has_same_files(one, other) && on_disk(old, root) == on_disk(new, root)
    })
}

/// A folder is listed again at each read, and so is a deleted jar that the JVM holds open.
fn has_same_files(one: &PlacedRoot, other: &PlacedRoot) -> bool {
    fn files(listing: &Listing) -> impl Iterator<Item = (&str, Option<u32>)> {
        listing.ids().map(|entry| (listing.name(entry), listing.crc(entry)))
    }
    match (&one.listing, &other.listing) {
        (Some(one), Some(other)) => Arc::ptr_eq(one, other) || files(one).eq(files(other)),
        (one, other) => one.is_none() && other.is_none(),
    }
}

/// For each loader of `old`, its id in `new`.
fn matching_loaders(old: &Spec, new: &Spec) -> IndexVec<LoaderId, Option<LoaderId>> {
    let (Some(before), Some(now)) = (&old.observed, &new.observed) else { return IndexVec::new() };
    let by_identity: HashMap<u64, LoaderId> =
        now.loaders.iter_enumerated().filter_map(|(id, loader)| Some((loader.identity?, id))).collect();
    let successor = |id: LoaderId| {
        let identity = before.loaders[id].identity;
        // A log gives a loader no identity, and that of an unused loader changes.
        let goes_by_name = identity.is_none() || before.defined_by(id).len() == 0;
        let namesake = || new.loaders.position(|loader| goes_by_name && loader.name == old.loaders[id].name);
        identity.and_then(|identity| by_identity.get(&identity).copied()).or_else(namesake)
    };
    old.loaders.indices().map(successor).collect()
}

/// The classes of `one` that `other` does not have. `matching` gives each loader's id in `other`.
fn missing_in<'a>(
    other: &'a Observed,
    one: &'a Observed,
    matching: &'a IndexVec<LoaderId, Option<LoaderId>>,
) -> impl Iterator<Item = &'a LoadedClass> {
    let has = |class: &LoadedClass| other.named(&class.name).any(|own| Some(own.loader) == matching[class.loader]);
    one.classes().iter().filter(move |class| !has(class))
}

/// A loader that the JVM has unloaded.
pub struct UnloadedLoader {
    /// Tells it from others of the same name.
    pub number: usize,
    pub name: String,
    /// The binary names of the classes that it had defined.
    pub classes: Vec<String>,
}

/// What has come and gone since following began. Its ids are those of the latest read.
pub struct Turnover {
    first: Arc<Spec>,
    /// An incomplete read does not show that anything is gone.
    last_complete: Arc<Spec>,
    new_loaders: HashSet<LoaderId>,
    /// For each loader, the names of its new classes.
    new_classes: HashMap<LoaderId, HashSet<Box<str>>>,
    /// The oldest first.
    pub unloaded_loaders: Vec<Arc<UnloadedLoader>>,
    pub unloaded_classes: usize,
}

impl Turnover {
    pub fn starting_at(spec: &Arc<Spec>) -> Self {
        Self {
            first: spec.clone(),
            last_complete: spec.clone(),
            new_loaders: HashSet::default(),
            new_classes: HashMap::default(),
            unloaded_loaders: Vec::new(),
            unloaded_classes: 0,
        }
    }

    /// The turnover once `spec` has been read.
    pub fn after(&self, spec: &Arc<Spec>) -> Self {
        let mut next = Self {
            last_complete: self.last_complete.clone(),
            unloaded_loaders: self.unloaded_loaders.clone(),
            unloaded_classes: self.unloaded_classes,
            ..Self::starting_at(&self.first)
        };
        next.find_new(spec);
        if spec.observed.as_ref().is_some_and(|observed| observed.is_complete) {
            next.add_unloaded(spec);
        }
        next
    }

    fn find_new(&mut self, spec: &Spec) {
        let (Some(first), Some(now)) = (&self.first.observed, &spec.observed) else { return };
        let mut in_first = index_vec![None; spec.loaders.len()];
        for (earlier, id) in matching_loaders(&self.first, spec).into_iter_enumerated() {
            id.into_iter().for_each(|id| in_first[id] = Some(earlier));
        }
        self.new_loaders = spec.loaders.indices().filter(|&id| in_first[id].is_none()).collect();
        for class in missing_in(first, now, &in_first) {
            self.new_classes.entry(class.loader).or_default().insert(class.name.clone());
        }
    }

    fn add_unloaded(&mut self, spec: &Arc<Spec>) {
        let last = std::mem::replace(&mut self.last_complete, spec.clone());
        let (Some(before), Some(now)) = (&last.observed, &spec.observed) else { return };
        let matching = matching_loaders(&last, spec);
        self.unloaded_classes += missing_in(now, before, &matching).count();
        // One without classes may only have gone out of sight: the JVM keeps no list of those.
        for id in matching.indices().filter(|&id| matching[id].is_none() && before.defined_by(id).len() > 0) {
            self.unloaded_loaders.push(Arc::new(UnloadedLoader {
                number: self.unloaded_loaders.last().map_or(0, |loader| loader.number + 1),
                name: last.loaders[id].name.clone(),
                classes: before.defined_by(id).map(LoadedClass::binary_name).collect(),
            }));
        }
        self.unloaded_loaders.drain(..self.unloaded_loaders.len().saturating_sub(MAX_UNLOADED_LOADERS));
    }

    pub fn is_new_loader(&self, loader: LoaderId) -> bool {
        self.new_loaders.contains(&loader)
    }

    pub fn is_new_class(&self, class: &LoadedClass) -> bool {
        self.new_classes.get(&class.loader).is_some_and(|names| names.contains(&class.name))
    }

    pub fn new_classes_of(&self, loader: LoaderId) -> usize {
        self.new_classes.get(&loader).map_or(0, HashSet::len)
    }

    pub fn new_class_count(&self) -> usize {
        self.new_classes.values().map(HashSet::len).sum()
    }
}
