//! An index plus a loader tree: everything that a walk needs. Never changed once built.
//!
//! A what-if is another `World` on the same index.

mod caches;
mod edit;
mod graph;
mod jar_index;
mod labels;
mod observed;
mod placement;
mod select;
mod usability;

pub use caches::PerItem;
pub use edit::Edit;
pub use select::{SelectError, WhatIfs, loader_named};

use crate::facts::{Assignment, ClassError, Code, Facts, Identity, Shape};
use crate::files::Layer;
use crate::index::{Filed, Index, SourceId, scan};
use crate::model::name::package_of;
use crate::model::{
    BOOTSTRAP, IdRange, Kind, LoaderId, Module, Notice, Opener, Order, Origin, Policy, Problem, ProblemKind, Root,
    Source, Spec, id_type,
};
use crate::setup::{Request, SetupError};
use crate::source::{EntryId, Key, Library, Listing};
use caches::Winners;
use oxc_index::{IndexVec, index_vec};
use std::sync::atomic::AtomicU8;
use std::sync::{Arc, OnceLock};

id_type! {
    /// An index into `World::roots`. Within one loader, a lower id is searched earlier.
    RootId
}

/// One copy of a class or resource: a file in a root.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Item {
    pub root: RootId,
    pub entry: EntryId,
}

pub struct PlacedRoot {
    /// The root as configured. Its `problem` decides whether it can be searched.
    pub root: Root,
    pub loader: LoaderId,
    /// A short name that no other source in this world has.
    pub label: String,
    /// Its entries. `None` if it has a problem.
    pub listing: Option<Arc<Listing>>,
    pub facts: Option<Arc<Facts>>,
    pub source_id: Option<SourceId>,
    pub multi_release: bool,
    /// Part of the JDK itself.
    pub in_jdk: bool,
    /// The layer of an image that brought it.
    pub layer: Option<Layer>,
    /// The library of a root that cannot be read, by its file name.
    identity: OnceLock<Identity>,
}

impl PlacedRoot {
    pub fn problem(&self) -> Option<&Problem> {
        self.root.problem.as_ref()
    }

    pub fn is_missing(&self) -> bool {
        self.problem().is_some_and(|problem| problem.kind == ProblemKind::Missing)
    }

    /// Whether it is a missing jar that only a manifest lists. That is common, and harmless.
    pub fn is_missing_as_usual(&self) -> bool {
        self.is_missing() && matches!(self.root.why, Origin::ClassPathOf(_))
    }

    /// Whether its problem, if it has one, is worth a user's attention.
    pub fn has_notable_problem(&self) -> bool {
        self.problem().is_some_and(|problem| problem.kind != ProblemKind::Replaced) && !self.is_missing_as_usual()
    }

    /// The size of its file. `None` if it is no jar, or is known only from a capture.
    pub fn jar_size(&self) -> Option<usize> {
        self.listing.as_ref().filter(|_| self.root.source.is_jar())?.archive_size()?.try_into().ok()
    }

    pub fn class_count(&self) -> usize {
        self.listing.as_ref().map_or(0, |listing| listing.class_count())
    }
}

pub struct PlacedLoader {
    pub name: String,
    pub parent: Option<LoaderId>,
    pub policy: Policy,
    pub roots: IdRange<RootId>,
    /// Its roots whose contents are unknown.
    pub opaque: Vec<RootId>,
    /// A range that includes the sources of all its roots.
    sources: IdRange<SourceId>,
    /// Only a cache: see `resolve::find_class`.
    pub winners: Winners,
    /// Only a cache: see `World::visible_loaders`.
    visible: OnceLock<Vec<LoaderId>>,
}

pub struct World {
    pub spec: Arc<Spec>,
    pub index: Arc<Index>,
    pub edits: Vec<Edit>,
    /// Classes that the user names as entry points, as `a/b/C`.
    pub entry_points: Vec<String>,
    pub loaders: IndexVec<LoaderId, PlacedLoader>,
    pub roots: IndexVec<RootId, PlacedRoot>,
    /// The spec's notices, and those that reading the jars added.
    pub notices: Vec<Notice>,
    roots_of_source: IndexVec<SourceId, Vec<RootId>>,
    /// Only a cache: see `resolve::define`.
    heights: PerItem<AtomicU8>,
    /// Each package of a resolved module, with that module and its loader.
    owners: foldhash::HashMap<String, (usize, LoaderId)>,
}

impl World {
    pub fn new(spec: Arc<Spec>, index: Arc<Index>, edits: Vec<Edit>) -> Self {
        placement::build(spec, index, edits, |_| true)
    }

    /// Reads the target and scans all of it.
    pub fn load(request: &Request, library: &Arc<Library>) -> Result<Self, SetupError> {
        let spec = request.spec(library)?;
        let index = scan(&spec, library);
        Ok(Self::new(Arc::new(spec), Arc::new(index), Vec::new()))
    }

    /// The bytes of a capture of the target, without any simulated change. `samples` are the classes that a search
    /// reads.
    pub fn to_capture(&self, samples: Vec<(RootId, Vec<EntryId>)>) -> Vec<u8> {
        let jdk = self.roots.iter().filter(|placed| placed.in_jdk).map(|placed| &placed.root.source).collect();
        let samples = samples.into_iter().map(|(root, entries)| (&self.roots[root].root.source, entries)).collect();
        crate::capture::write(&self.spec, &self.index, &jdk, &samples)
    }

    pub fn with_edits(&self, edits: Vec<Edit>) -> Self {
        Self { entry_points: self.entry_points.clone(), ..Self::new(self.spec.clone(), self.index.clone(), edits) }
    }

    /// This world with one more edit, and with only the roots that `initiators` can see, so that other loaders cost
    /// nothing.
    pub fn narrowed(&self, edit: Edit, initiators: &[LoaderId]) -> Self {
        let edits = self.edits.iter().cloned().chain([edit]).collect();
        let mut is_seen = self.loaders_seen_from(initiators);
        // A root that an earlier edit brought in is still listed where it came from.
        for edit in &self.edits {
            if let Edit::Move { loader, .. } = edit {
                self.spec.loader_named(loader).into_iter().for_each(|loader| is_seen[loader] = true);
            }
        }
        // In a graph, a class's supertypes may be in any loader.
        let has_graph = self.has_graph();
        placement::build(self.spec.clone(), self.index.clone(), edits, |loader| has_graph || is_seen[loader])
    }

    /// For each loader, whether one of these sees it. A server's own module counts only where it is asked itself.
    pub fn loaders_seen_from(&self, initiators: &[LoaderId]) -> IndexVec<LoaderId, bool> {
        let mut is_seen = index_vec![false; self.loaders.len()];
        initiators
            .iter()
            .flat_map(|&initiator| self.spec.ancestry(initiator))
            .for_each(|loader| is_seen[loader] = true);
        for &initiator in initiators.iter().filter(|&&initiator| self.is_in_graph(initiator)) {
            let routed = self.visible_loaders(initiator).iter().filter(|&&loader| !self.is_server(loader));
            routed.for_each(|&loader| is_seen[loader] = true);
        }
        is_seen
    }

    pub fn root_of(&self, loader: LoaderId, source: &Source) -> Option<RootId> {
        let (source, _) = self.index.source(source)?;
        self.roots_of_source[source].iter().copied().find(|&root| self.roots[root].loader == loader)
    }

    /// The roots of one loader, in the order of its search.
    pub fn roots_of(&self, loader: LoaderId) -> &[PlacedRoot] {
        let roots = &self.loaders[loader].roots;
        self.roots[roots.start..roots.end].as_raw_slice()
    }

    pub fn release(&self) -> Option<u16> {
        self.spec.release()
    }

    pub fn loader_of(&self, item: Item) -> LoaderId {
        self.roots[item.root].loader
    }

    pub fn module_of(&self, root: RootId) -> Option<&Module> {
        self.roots[root].root.module.map(|module| &self.spec.modules[module])
    }

    /// The module that owns a package, and its loader.
    pub fn owner_of(&self, package: &str) -> Option<(usize, LoaderId)> {
        self.owners.get(package).copied()
    }

    pub fn listing(&self, item: Item) -> &Listing {
        self.roots[item.root].listing.as_deref().expect("items come from listed roots")
    }

    /// The path by which the item is looked up.
    pub fn file_name(&self, item: Item) -> &str {
        self.listing(item).name(item.entry)
    }

    /// `a/b/C`, for an item that is a class file.
    pub fn class_name(&self, item: Item) -> &str {
        let file = self.file_name(item);
        file.strip_suffix(".class").unwrap_or(file)
    }

    #[inline]
    pub fn facts(&self, item: Item) -> &Facts {
        self.roots[item.root].facts.as_deref().expect("items come from listed roots")
    }

    #[inline]
    pub fn class(&self, item: Item) -> Result<&Shape, &ClassError> {
        self.facts(item).shape(item.entry)
    }

    #[inline]
    pub fn code(&self, item: Item) -> &Code {
        self.facts(item).code(item.entry)
    }

    pub fn assignments(&self, item: Item) -> Arc<[Assignment]> {
        self.facts(item).assignments(item.entry)
    }

    /// Which library a root is.
    pub fn identity(&self, root: RootId) -> &Identity {
        let placed = &self.roots[root];
        match &placed.facts {
            Some(facts) => facts.identity(),
            None => placed.identity.get_or_init(|| Identity::by_name(&placed.root.source)),
        }
    }

    /// How many entries the item's root has.
    pub fn entry_count(&self, item: Item) -> usize {
        self.listing(item).ids().len()
    }

    /// The bytes of the file. A capture does not have them.
    pub fn contents(&self, item: Item) -> std::io::Result<Vec<u8>> {
        self.listing(item).contents(item.entry)
    }

    /// The bytes of the file as an analysis needs them. A capture has only what `capture::excerpts` keeps.
    pub fn read(&self, item: Item) -> std::io::Result<Vec<u8>> {
        self.listing(item).read(item.entry)
    }

    /// Every entry, of any version, that a root of `loader`, or of any loader, holds under `key`. In no useful order.
    #[inline]
    pub fn entries<'a>(
        &'a self,
        loader: Option<LoaderId>,
        key: Key<'a>,
        kind: Kind,
    ) -> impl Iterator<Item = Item> + 'a {
        let (roots, sources) = match loader {
            Some(loader) => (self.loaders[loader].roots.clone(), self.loaders[loader].sources.clone()),
            None => (IdRange::up_to(self.roots.len()), IdRange::up_to(self.index.source_count())),
        };
        let in_roots = move |filed: Filed| {
            let holders = &self.roots_of_source[filed.source];
            let [first, end] = [roots.start, roots.end].map(|bound| holders.partition_point(|&root| root < bound));
            holders[first..end].iter().map(move |&root| Item { root, entry: filed.entry })
        };
        let serves =
            move |item: &Item| kind == Kind::Resource || self.roots[item.root].root.opener != Opener::BootResources;
        self.index.copies(key, sources).flat_map(in_roots).filter(serves)
    }

    /// The levels of the hierarchy from a class up, once it is known to define. Until then, 0.
    #[inline]
    pub fn height(&self, item: Item) -> &AtomicU8 {
        self.heights.of(item, || self.entry_count(item))
    }

    /// The roots of `loader` and of all its ancestors, topmost loader first.
    pub fn roots_seen_from(&self, loader: LoaderId) -> Vec<RootId> {
        let mut roots: Vec<RootId> = self.spec.ancestry(loader).flat_map(|id| self.loaders[id].roots.clone()).collect();
        roots.sort_unstable();
        roots
    }

    /// Whether two classes are in one run-time package: the same name, and the same loader.
    pub fn share_a_package(&self, one: Item, other: Item) -> bool {
        self.loader_of(one) == self.loader_of(other)
            && package_of(self.class_name(one)) == package_of(self.class_name(other))
    }

    /// Whether only a directory's listing, known or not, decides which of two roots comes first.
    pub fn order_is_fragile(&self, one: RootId, other: RootId) -> bool {
        let (one, other) = (&self.roots[one], &self.roots[other]);
        one.loader == other.loader && one.root.order != Order::Fixed && one.root.order == other.root.order
    }

    pub fn label(&self, item: Item) -> &str {
        &self.roots[item.root].label
    }

    /// The roots that any of these loaders can see, the JDK's left out.
    pub fn application_roots(&self, initiators: &[LoaderId]) -> Vec<RootId> {
        let loaders: std::collections::BTreeSet<LoaderId> =
            initiators.iter().flat_map(|&id| self.spec.ancestry(id)).collect();
        let roots = loaders.into_iter().flat_map(|loader| self.loaders[loader].roots.clone());
        roots.filter(|&root| !self.roots[root].in_jdk).collect()
    }

    /// Whether the loader only stands for loaders that are not modelled, so that its jars are mere candidates.
    pub fn is_unplaced(&self, loader: LoaderId) -> bool {
        self.loaders[loader].policy == Policy::Unplaced
    }

    /// The loaders whose code is analysed. One that is not modelled gives way to its nearest ancestor that is, unless
    /// another sees that. A server's own modules are left out, unless nothing else is asked.
    pub fn modelled(&self, loaders: &[LoaderId]) -> Vec<LoaderId> {
        let (unplaced, mut modelled): (Vec<_>, Vec<_>) = loaders.iter().partition(|&&id| self.is_unplaced(id));
        for loader in unplaced {
            let ancestor = self.spec.ancestry(loader).find(|&id| !self.is_unplaced(id)).unwrap_or(BOOTSTRAP);
            if !modelled.iter().any(|&other| self.descends_from(other, ancestor)) {
                modelled.push(ancestor);
            }
        }
        if !modelled.iter().all(|&loader| self.is_server(loader)) {
            modelled.retain(|&loader| !self.is_server(loader));
        }
        modelled
    }

    pub fn descends_from(&self, loader: LoaderId, ancestor: LoaderId) -> bool {
        self.spec.ancestry(loader).any(|id| id == ancestor)
    }

    /// Every loader with its depth, each followed by its children.
    pub fn tree_order(&self) -> Vec<(LoaderId, usize)> {
        let mut lineages: Vec<Vec<LoaderId>> =
            self.loaders.indices().map(|id| self.spec.ancestry(id).collect()).collect();
        lineages.sort_by(|a, b| a.iter().rev().cmp(b.iter().rev()));
        lineages.iter().map(|lineage| (lineage[0], lineage.len() - 1)).collect()
    }
}
