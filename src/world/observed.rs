//! What the JVM was seen to have loaded, in terms of a world's roots and items.

use super::{Item, RootId, World};
use crate::model::{ClassId, LoadedClass, LoaderId, Observed, ObservedIn, ObservedRoot, Policy};

impl World {
    /// `None` unless the JVM's memory or a class-load log was read.
    pub fn observed(&self) -> Option<&Observed> {
        self.spec.observed.as_deref()
    }

    /// The class that the JVM has loaded from this file.
    pub fn loaded_class(&self, item: Item) -> Option<&LoadedClass> {
        Some(self.observed()?.class(self.loaded_id(item)?))
    }

    pub fn loaded_id(&self, item: Item) -> Option<ClassId> {
        self.loaded_from(item.root, self.file_name(item).strip_suffix(".class")?)
    }

    pub fn has_loaded(&self, root: RootId, class: &str) -> bool {
        self.loaded_from(root, class).is_some()
    }

    fn loaded_from(&self, root: RootId, name: &str) -> Option<ClassId> {
        let (observed, placed) = (self.observed()?, &self.roots[root]);
        observed.ids_named(name).find(|&id| {
            let class = observed.class(id);
            // A log does not tell which of the loaders that share a jar has loaded from it.
            (class.loader == placed.loader || observed.observed_in == ObservedIn::LoadLog)
                && observed.root_of(class).is_some_and(|root| root.source == placed.root.source)
        })
    }

    /// Whether the JVM has loaded this file as a class. `None` where that is unknown.
    pub fn is_loaded(&self, item: Item) -> Option<bool> {
        let is_loaded = self.loaded_class(item).is_some();
        (is_loaded || self.observed()?.is_complete).then_some(is_loaded)
    }

    /// `None` also for a root that is unchanged, and that nothing was loaded from.
    pub fn observed_root(&self, root: RootId) -> Option<&ObservedRoot> {
        let placed = &self.roots[root];
        self.observed()?.loaders[placed.loader].root(&placed.root.source)
    }

    /// How many classes the JVM has loaded from this root. `None` where nothing was observed.
    pub fn loaded_count(&self, root: RootId) -> Option<usize> {
        self.observed().map(|_| self.observed_root(root).map_or(0, |root| root.loaded))
    }

    /// The root that a class was loaded from, even if it can no longer be read.
    pub fn root_of_loaded(&self, class: &LoadedClass) -> Option<RootId> {
        let source = &self.observed()?.root_of(class)?.source;
        let unreadable = || self.loaders[class.loader].roots.clone().find(|&id| self.roots[id].root.source == *source);
        self.root_of(class.loader, source).or_else(unreadable)
    }

    /// True for one of a server's many loaders that loads no application. Answers leave it out unless it has
    /// something of its own to show.
    pub fn is_minor(&self, loader: LoaderId) -> bool {
        self.is_server(loader) || self.observed().is_some_and(|observed| !observed.loaders[loader].is_application)
    }

    /// Whether this loader and its ancestors all have a known policy, so that any answer of theirs can be predicted.
    pub fn is_predictable(&self, loader: LoaderId) -> bool {
        let is_known = |id: LoaderId| !matches!(self.loaders[id].policy, Policy::Custom { .. } | Policy::Unplaced);
        self.spec.ancestry(loader).all(is_known)
    }
}
