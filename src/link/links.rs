//! The result of linking every class that some loaders can load: what fails, and which class refers to which.

use super::broken::BrokenLink;
use super::linker::Linker;
use super::progress::{Phase, Progress};
use super::referrers::{Referrers, names_in};
use super::resolution::Resolutions;
use crate::classfile::{Guards, Usage};
use crate::facts::{ClassName, Shape, Signature, join_equal_jars};
use crate::model::LoaderId;
use crate::model::name::class_of_file;
use crate::model::packages::is_same_project;
use crate::resolve::find_class;
use crate::world::{Item, RootId, World};
use foldhash::{HashSet, HashSetExt};
use oxc_index::IndexVec;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

/// The number of classes in one piece of work, and in one entry of `Referrers`.
const BATCH_SIZE: usize = 128;
const TYPICAL_NAMES_IN_BATCH: usize = 400;
const SEEN_CACHE_SIZE: usize = 4096;

#[derive(Debug, Clone, Default)]
pub struct Links {
    /// The linked roots, without the JDK's.
    pub roots: Vec<RootId>,
    /// The classes that are not shadowed in their own loader, sorted by root.
    pub classes: Vec<Item>,
    /// The references that fail, sorted by the caller's root.
    pub broken: Vec<BrokenLink>,
    /// The roots that some other root links against.
    pub used_roots: BTreeSet<RootId>,
    /// For each root, the missing classes that its code tests for.
    pub probes: BTreeMap<RootId, Vec<ClassName>>,
    pub(super) referrers: Referrers,
    /// Sorted by root, and kept for `read_reusing`.
    pub(super) batches: Vec<(RootId, Arc<Batch>)>,
    /// The linker's cache of resolved references, kept for `after` and `Linker::resuming`.
    pub(super) resolutions: Arc<IndexVec<LoaderId, Resolutions>>,
}

/// What the classes of one batch refer to. It is the same in every world.
#[derive(Debug, Default)]
pub(super) struct Batch {
    /// The names that the JVM links come first.
    names: Vec<ClassName>,
    linked: usize,
    /// The names that the code tests for.
    tested: Vec<ClassName>,
}

impl Batch {
    /// The other roots that it links against, and the missing classes that it tests for.
    fn resolve(&self, world: &World, root: RootId) -> (HashSet<RootId>, Vec<ClassName>) {
        let find = |name: &ClassName| find_class(world, world.roots[root].loader, *name);
        let holders = self.names[..self.linked].iter().filter_map(find).map(|item| item.root);
        let missing = self.tested.iter().copied().filter(|name| find(name).is_none());
        (holders.filter(|&holder| holder != root).collect(), missing.collect())
    }
}

/// The classes of these roots that are not shadowed in their own loader.
pub fn live_classes(world: &World, roots: &[RootId]) -> Vec<Item> {
    let of_root = |&root: &RootId| {
        let placed = &world.roots[root];
        let listing = placed.listing.as_deref();
        let names =
            listing.into_iter().flat_map(|listing| listing.distinct().filter_map(|id| class_of_file(listing.name(id))));
        names
            .map(ClassName::of)
            .filter_map(move |name| find_class(world, placed.loader, name))
            .filter(move |item| item.root == root)
    };
    roots.par_iter().with_max_len(1).flat_map_iter(of_root).collect()
}

impl Links {
    pub fn of(linker: &Linker, initiators: &[LoaderId], progress: &Progress) -> Self {
        let links = Self::read(linker, initiators, progress);
        Self { broken: links.find_broken(linker, progress), ..links }
    }

    /// Fills in all but `broken`. Reachability does not need that, so the two can be computed in parallel.
    pub fn read(linker: &Linker, initiators: &[LoaderId], progress: &Progress) -> Self {
        Self::read_reusing(linker, initiators, progress, |_| None)
    }

    /// For a root that loads the same classes in another world, `known` gives that world's links and its id there.
    pub(super) fn read_reusing<'k>(
        linker: &Linker,
        initiators: &[LoaderId],
        progress: &Progress,
        known: impl Fn(RootId) -> Option<(&'k Self, RootId)> + Sync,
    ) -> Self {
        let world = linker.world;
        let roots = world.application_roots(initiators);
        join_equal_jars(roots.iter().filter_map(|&root| world.roots[root].facts.as_deref()));
        let classes_of = |&root: &RootId| match known(root) {
            Some((links, old)) => links.classes_of(old).iter().map(|&class| Item { root, ..class }).collect(),
            None => live_classes(world, &[root]),
        };
        let classes: Vec<Item> = roots.par_iter().with_max_len(1).flat_map_iter(classes_of).collect();
        let ranges = batches(&classes);
        progress.begin(Phase::Reading, ranges.len());
        let batch_of = |range: Range<usize>| {
            let root = classes[range.start].root;
            let batch = match known(root) {
                Some((links, old)) => {
                    let position = (range.start - classes.partition_point(|class| class.root < root)) / BATCH_SIZE;
                    links.batches[links.batches.partition_point(|&(own, _)| own < old) + position].1.clone()
                }
                None => Arc::new(read(world, &classes[range.clone()])),
            };
            (batch.resolve(world, root), batch, range)
        };
        let mut links = Self { roots, resolutions: linker.resolutions.clone(), ..Self::default() };
        let ranges = ranges.into_par_iter().with_max_len(1).filter(|_| progress.take_step());
        let read: Vec<_> = ranges.map(batch_of).collect();
        links.referrers =
            Referrers::new(read.iter().map(|(_, batch, range)| (range.clone(), &batch.names[..])).collect());
        for ((used_roots, probes), batch, range) in read {
            let root = classes[range.start].root;
            links.used_roots.extend(used_roots);
            if !probes.is_empty() {
                links.probes.entry(root).or_default().extend(probes);
            }
            links.batches.push((root, batch));
        }
        Self { classes, ..links }
    }

    pub fn find_broken(&self, linker: &Linker, progress: &Progress) -> Vec<BrokenLink> {
        let batches = self.classes.par_chunks(BATCH_SIZE).with_max_len(1);
        progress.begin(Phase::Linking, batches.len());
        let batches = batches.filter(|_| progress.take_step());
        batches.flat_map_iter(|batch| batch.iter().flat_map(|&class| linker.broken_links(class))).collect()
    }

    pub fn classes_of(&self, root: RootId) -> &[Item] {
        let first = self.classes.partition_point(|item| item.root < root);
        let rest = &self.classes[first..];
        &rest[..rest.partition_point(|item| item.root == root)]
    }

    /// Indexes into `broken`, of the links that this root's classes make.
    pub fn broken_in(&self, root: RootId) -> Range<usize> {
        let start_of = |root| self.broken.partition_point(|link| link.caller.class.root < root);
        start_of(root)..start_of(root + 1)
    }

    /// The classes that refer to one of `names` in any way, in the loaders for which `is_asked` is true.
    pub fn referrers(
        &self,
        world: &World,
        names: &HashSet<ClassName>,
        is_asked: impl Fn(LoaderId) -> bool,
    ) -> Vec<Item> {
        let mut found = self.referrers.candidates(&self.classes, names);
        found.retain(|&class| {
            is_asked(world.loader_of(class)) && names_in(world, class).any(|name| names.contains(&name))
        });
        found
    }

    /// The classes that may hold a value of one of these classes, or of a subtype, sorted.
    ///
    /// A descriptor can name the class where no reference does, so this examines all users of `libraries`.
    pub fn assigning(&self, world: &World, libraries: &[RootId], names: HashSet<ClassName>) -> Vec<Item> {
        if names.is_empty() {
            return Vec::new();
        }
        let names = self.with_subtypes(world, names);
        let listings = libraries.iter().filter_map(|&root| world.roots[root].listing.as_deref());
        let exported = listings.flat_map(|listing| listing.ids().filter_map(|id| class_of_file(listing.name(id))));
        let mut users =
            self.referrers(world, &exported.map(ClassName::of).chain(names.iter().copied()).collect(), |_| true);
        let mentions = |member: Signature| member.classes().any(|name| names.contains(&name));
        users.retain(|&user| {
            let mut own_members = world.class(user).into_iter().flat_map(|class| &class.members);
            world.class(user).is_ok_and(|class| names.contains(&class.name))
                || own_members.any(|member| mentions(member.signature))
                || world
                    .code(user)
                    .references()
                    .any(|used| names.contains(&used.owner()) || used.member().is_some_and(mentions))
        });
        users
    }

    /// Adds the verification failures of these classes to `broken`.
    pub fn verify(&mut self, linker: &Linker, suspects: BTreeSet<Item>) {
        let refused: Vec<BrokenLink> =
            suspects.into_par_iter().flat_map_iter(|class| linker.unverifiable_links(class)).collect();
        if !refused.is_empty() {
            self.broken.extend(refused);
            self.broken.sort_by_key(|link| link.caller.class.root);
        }
    }

    /// These names, with those of all their subtypes.
    pub fn with_subtypes(&self, world: &World, names: HashSet<ClassName>) -> HashSet<ClassName> {
        let (mut all, mut latest) = (names.clone(), names);
        while !latest.is_empty() {
            let shapes =
                self.referrers.candidates(&self.classes, &latest).into_iter().flat_map(|item| world.class(item));
            let subtypes = shapes.filter(|class| class.supertypes().any(|name| latest.contains(&name)));
            latest = subtypes.map(|class| class.name).filter(|&name| all.insert(name)).collect();
        }
        all
    }
}

/// Splits the classes into batches, none of which spans two roots.
fn batches(classes: &[Item]) -> Vec<Range<usize>> {
    let mut end = 0;
    let next_range = |batch: &[Item]| {
        end += batch.len();
        end - batch.len()..end
    };
    classes.chunk_by(|a, b| a.root == b.root).flat_map(|root| root.chunks(BATCH_SIZE)).map(next_range).collect()
}

/// The class names that a static initializer has as strings. Code that avoids a class literal expects the class to
/// be optional.
fn names_in_initializer(world: &World, class: Item) -> impl Iterator<Item = ClassName> {
    let initializer = world.class(class).ok().and_then(Shape::initializer);
    let uses = initializer.map_or(&[][..], |id| world.code(class).uses_of(id));
    let references = uses.iter().filter_map(|one| one.reference());
    references.filter(|reference| reference.usage() == Usage::Named).map(|reference| reference.owner())
}

fn optional_lookups(world: &World, class: Item) -> impl Iterator<Item = ClassName> {
    let lookups = world.code(class).references_by_member(|reference| reference.usage() == Usage::ForName);
    let names = lookups.map(|(_, reference, guards)| (reference.owner(), guards));
    names.filter(move |&(name, guards)| !is_required_lookup(world, class, name, guards)).map(|(name, _)| name)
}

/// True if a library needs the class that it loads by name: the class is of its own project, and no branch or
/// handler guards the call. Any other such lookup is expected to fail sometimes.
pub fn is_required_lookup(world: &World, caller: Item, name: ClassName, guards: Guards) -> bool {
    guards == Guards::default() && is_same_project(world.class_name(caller), name.as_str())
}

/// Reads one batch. It opens no other class, since one that is read for its shape alone would be read again later.
fn read(world: &World, classes: &[Item]) -> Batch {
    world.facts(classes[0]).read_all(classes.iter().map(|class| class.entry));
    let (mut tested, mut is_tested) = (Vec::new(), HashSet::default());
    let (mut linked, mut mentioned) = (HashSet::with_capacity(TYPICAL_NAMES_IN_BATCH), HashSet::default());
    // A small cache of the references already seen. A miss costs only time.
    let mut seen = vec![None; SEEN_CACHE_SIZE];
    let mut note_test_for = |name| {
        if is_tested.insert(name) {
            tested.push(name);
        }
    };
    for &class in classes {
        linked.extend(world.class(class).into_iter().flat_map(|class| class.supertypes()));
        let mut has_lookups = false;
        for reference in world.code(class).references() {
            let last = &mut seen[reference.index() % SEEN_CACHE_SIZE];
            if *last == Some(reference) {
                continue;
            }
            let (owner, usage) = (reference.owner(), reference.usage());
            // The meaning of a lookup depends on its caller, so it is never skipped.
            if usage == Usage::ForName {
                has_lookups = true;
            } else {
                *last = Some(reference);
            }
            if usage.is_linked() || usage == Usage::Annotation {
                linked.insert(owner);
                continue;
            }
            mentioned.insert(owner);
            if matches!(usage, Usage::Probe | Usage::Condition) {
                note_test_for(owner);
            }
        }
        names_in_initializer(world, class).for_each(&mut note_test_for);
        if has_lookups {
            optional_lookups(world, class).for_each(&mut note_test_for);
        }
    }
    let linked_count = linked.len();
    mentioned.retain(|name| !linked.contains(name));
    Batch { names: linked.into_iter().chain(mentioned).collect(), linked: linked_count, tested }
}
