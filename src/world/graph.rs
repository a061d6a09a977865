//! Which loaders see which, where they form a graph.

use super::World;
use crate::model::{LoaderId, RouteTarget, Routing};

impl World {
    /// `None` unless the loader is part of a graph.
    pub fn routing(&self, loader: LoaderId) -> Option<&Routing> {
        self.loaders[loader].policy.routing()
    }

    /// True for a module or bundle that is part of the server.
    pub fn is_server(&self, loader: LoaderId) -> bool {
        self.routing(loader).is_some_and(|routing| routing.is_server)
    }

    /// Whether a request to this loader can reach others than its ancestors.
    pub fn is_in_graph(&self, loader: LoaderId) -> bool {
        self.spec.ancestry(loader).any(|id| self.routing(id).is_some())
    }

    pub fn has_graph(&self) -> bool {
        self.loaders.indices().any(|id| self.routing(id).is_some())
    }

    /// Whether `from` can get classes from `loader`: it is `from` itself, an ancestor, or the end of a route.
    pub fn sees(&self, from: LoaderId, loader: LoaderId) -> bool {
        self.visible_loaders(from).binary_search(&loader).is_ok()
    }

    /// The loaders that `from` sees, sorted.
    pub fn visible_loaders(&self, from: LoaderId) -> &[LoaderId] {
        self.loaders[from].visible.get_or_init(|| {
            let (mut visible, mut asked) = (Vec::new(), Vec::new());
            let mut pending = vec![from];
            while let Some(next) = pending.pop() {
                if asked.contains(&next) {
                    continue;
                }
                asked.push(next);
                pending.extend(self.loaders[next].parent);
                for route in self.routing(next).into_iter().flat_map(|routing| &routing.routes) {
                    match route.to {
                        RouteTarget::Loader(to) if route.filters.is_empty() => pending.push(to),
                        // An import of one package does not show what the exporter imports.
                        RouteTarget::Loader(to) | RouteTarget::RootsOf(to) => visible.push(to),
                        _ => {}
                    }
                }
            }
            visible.extend(asked);
            visible.sort_unstable();
            visible.dedup();
            visible
        })
    }

    /// The loaders that an answer for these initiators is about: those that they see, and the server's own modules.
    pub fn loaders_in_use(&self, initiators: &[LoaderId]) -> oxc_index::IndexVec<LoaderId, bool> {
        let is_seen = self.loaders_seen_from(initiators);
        self.loaders.indices().map(|id| is_seen[id] || self.is_server(id)).collect()
    }
}
