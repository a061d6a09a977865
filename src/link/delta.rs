//! How two worlds with the same loaders differ: which roots they share, and which names may resolve differently.

use crate::model::name::class_of_file;
use crate::model::{APP, LoaderId, Policy};
use crate::world::{Item, PlacedRoot, RootId, World};
use foldhash::HashSet;
use oxc_index::{IndexVec, index_vec};
use std::sync::Arc;

pub struct Delta<'w> {
    pub before: &'w World,
    pub after: &'w World,
    /// For each root of `before`, the root of `after` that has the same files in the same loader.
    successors: IndexVec<RootId, Option<RootId>>,
    predecessors: IndexVec<RootId, Option<RootId>>,
}

impl<'w> Delta<'w> {
    /// `None` unless the two have the same tree of loaders.
    pub fn between(before: &'w World, after: &'w World) -> Option<Self> {
        let parents = |world: &'w World| world.loaders.iter().map(|loader| loader.parent);
        if !parents(before).eq(parents(after)) {
            return None;
        }
        let successor = |old: &PlacedRoot| {
            let root = after.root_of(old.loader, &old.root.source)?;
            let new = &after.roots[root];
            let is_opened_alike = (old.root.module, old.root.opener) == (new.root.module, new.root.opener);
            (is_opened_alike && Arc::ptr_eq(old.facts.as_ref()?, new.facts.as_ref()?)).then_some(root)
        };
        let successors: IndexVec<RootId, Option<RootId>> = before.roots.iter().map(successor).collect();
        let mut predecessors = index_vec![None; after.roots.len()];
        for (old, &new) in successors.iter_enumerated() {
            new.into_iter().for_each(|new| predecessors[new] = Some(old));
        }
        Some(Self { before, after, successors, predecessors })
    }

    /// The same file in `after`.
    pub fn successor(&self, item: Item) -> Option<Item> {
        Some(Item { root: self.successors[item.root]?, ..item })
    }

    /// The same root in `before`.
    pub fn predecessor(&self, root: RootId) -> Option<RootId> {
        self.predecessors[root]
    }

    /// The roots with files that only one of the two has, each with its world.
    fn unshared_roots(&self) -> impl Iterator<Item = (&'w World, RootId)> {
        let removed = self.before.roots.indices().filter(|&root| self.successors[root].is_none());
        let added = self.after.roots.indices().filter(|&root| self.predecessors[root].is_none());
        let roots = removed.map(|root| (self.before, root)).chain(added.map(|root| (self.after, root)));
        roots.filter(|(world, root)| world.roots[*root].listing.is_some())
    }

    /// True if the loader has another policy, or searches the roots that both have in another order.
    fn is_reordered(&self, loader: LoaderId) -> bool {
        let (old, new) = (&self.before.loaders[loader], &self.after.loaders[loader]);
        old.policy != new.policy || !old.roots.clone().filter_map(|root| self.successors[root]).is_sorted()
    }

    /// The loaders whose own roots or policy differ, and those below them.
    pub fn concerned_loaders(&self) -> Vec<LoaderId> {
        let world = self.after;
        let mut is_concerned: IndexVec<LoaderId, bool> =
            world.loaders.indices().map(|id| self.is_reordered(id)).collect();
        self.unshared_roots().for_each(|(world, root)| is_concerned[world.roots[root].loader] = true);
        for (id, loader) in world.loaders.iter_enumerated() {
            is_concerned[id] |= loader.parent.is_some_and(|parent| is_concerned[parent]);
        }
        world.loaders.indices().filter(|&id| is_concerned[id]).collect()
    }

    /// True if only the class path differs, and each loader's answers follow from its own and its ancestors' roots.
    pub fn is_local(&self) -> bool {
        let asks_only_ancestors = |policy: &Policy| {
            use Policy::*;
            matches!(
                policy,
                Builtin
                    | ParentFirst
                    | ChildFirst { .. }
                    | Webapp { .. }
                    | SparkUserFirst
                    | FlinkPlugin { .. }
                    | Jetty(_)
                    | ConnectPlugin
            )
        };
        let is_on_class_path = |(world, root): (&World, RootId)| {
            world.roots[root].loader >= APP && world.roots[root].root.module.is_none()
        };
        self.before.spec.jdk == self.after.spec.jdk
            && [self.before, self.after].iter().all(|world| world.observed().is_none())
            && [self.before, self.after]
                .iter()
                .flat_map(|world| &world.loaders)
                .all(|it| asks_only_ancestors(&it.policy))
            && self.unshared_roots().all(is_on_class_path)
            && self.concerned_loaders().iter().all(|&loader| loader >= APP)
    }

    /// The classes that some loader may find elsewhere, as `a/b/C`. The JDK's own are left out.
    pub fn names_at_stake(&self) -> HashSet<&'w str> {
        let application_roots = |world: &'w World| {
            world.roots.iter_enumerated().filter(|(_, placed)| !placed.in_jdk).map(move |(root, _)| (world, root))
        };
        let all_roots = || application_roots(self.before).chain(application_roots(self.after));
        let is_local = self.is_local();
        let whole_roots: Vec<_> = if is_local { self.unshared_roots().collect() } else { all_roots().collect() };
        let listings = whole_roots.into_iter().filter_map(|(world, root)| world.roots[root].listing.as_deref());
        let mut files: HashSet<&str> = listings.flat_map(|listing| listing.ids().map(|id| listing.name(id))).collect();
        if is_local && self.after.loaders.indices().any(|loader| self.is_reordered(loader)) {
            // Only a name with several copies can depend on the order.
            let repeated = self.after.index.repeated();
            for (world, root) in application_roots(self.after) {
                let entries = world.roots[root].source_id.into_iter().flat_map(|source| &repeated[source]);
                files.extend(entries.map(|&entry| world.file_name(Item { root, entry })));
            }
        }
        files.into_iter().filter_map(class_of_file).collect()
    }
}
