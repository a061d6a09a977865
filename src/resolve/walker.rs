//! The state of one request, and the moves that every policy is made of.

use super::copies::copies_in_loader;
use super::observed::Insight;
use super::{Action, Bar, Memory, Reason, Scope, Step};
use crate::model::name::package_of;
use crate::model::{Kind, LoaderId, Opener};
use crate::world::{Item, World};

pub struct Walker<'a> {
    pub world: &'a World,
    pub kind: Kind,
    pub path: &'a str,
    steps: Option<Vec<Step>>,
    memory: Option<&'a Memory>,
    /// While this is set no search succeeds: each hit is noted here and the walk goes on.
    collected: Option<Vec<Item>>,
    pub insight: Insight,
    /// The loaders of a graph that have been asked.
    pub visited: Vec<LoaderId>,
}

impl<'a> Walker<'a> {
    pub fn new(world: &'a World, kind: Kind, path: &'a str) -> Self {
        let (insight, visited) = Default::default();
        Self { world, kind, path, steps: None, memory: None, collected: None, insight, visited }
    }

    pub fn recording(self, memory: Option<&'a Memory>) -> Self {
        Self { steps: Some(Vec::new()), memory, ..self }
    }

    pub fn is_collecting(&self) -> bool {
        self.collected.is_some()
    }

    /// For a policy that leaves some copies out of a listing.
    pub fn collected_mut(&mut self) -> Option<&mut Vec<Item>> {
        self.collected.as_mut()
    }

    pub fn take_steps(&mut self) -> Vec<Step> {
        self.memory = None;
        self.steps.take().unwrap_or_default()
    }

    /// `None` unless the steps are recorded.
    pub fn step_count(&self) -> Option<usize> {
        self.steps.as_ref().map(Vec::len)
    }

    pub fn forget_steps_from(&mut self, first: usize) {
        self.steps.iter_mut().for_each(|steps| steps.truncate(first));
    }

    /// Every copy that `from` can reach, in the order that it reaches them.
    pub fn collect(&mut self, from: LoaderId) -> Vec<Item> {
        self.collected = Some(Vec::new());
        self.insight = Insight::default();
        self.visited.clear();
        self.ask(from);
        self.collected.take().unwrap_or_default()
    }

    /// The shadowed copies: first those that would be found next, then those that `from` never searches.
    pub fn runners_up(&mut self, from: LoaderId, winner: Option<Item>) -> Vec<Item> {
        let mut others = self.collect(from);
        let in_sight = self
            .world
            .spec
            .ancestry(from)
            .flat_map(|loader| copies_in_loader(self.world, loader, self.kind, self.path));
        let mut unreachable: Vec<Item> = in_sight.filter(|copy| !others.contains(copy)).collect();
        unreachable.sort_unstable();
        others.extend(unreachable);
        // A root that two loaders share holds one file, which cannot hide itself.
        let source = |item: Item| self.world.roots[item.root].source_id;
        let mut seen: foldhash::HashSet<_> = winner.map(source).into_iter().collect();
        others.retain(|&copy| seen.insert(source(copy)));
        others
    }

    pub fn note(&mut self, loader: LoaderId, action: impl FnOnce() -> Action) {
        if let Some(steps) = self.steps.as_mut().filter(|_| self.insight.fileless.is_none()) {
            steps.push(Step { loader, action: action() });
        }
    }

    /// Runs `inner` as a single step, whose parts are not recorded.
    pub fn quietly<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let steps = self.steps.take();
        let result = inner(self);
        self.steps = steps;
        result
    }

    pub fn remembered(&self, loader: LoaderId) -> Option<Item> {
        self.memory?.recall(loader, self.path)
    }

    /// Looks at the loader's already loaded classes. Without a `Memory` there are none, and only the first check is
    /// recorded.
    pub fn check_cache(&mut self, loader: LoaderId) -> Option<Item> {
        let hit = self.remembered(loader);
        let worth_a_step = self.memory.is_some()
            || self.steps.as_ref().is_some_and(|steps| steps.iter().all(|step| step.loader == loader));
        if self.kind == Kind::Class && worth_a_step {
            self.note(loader, || Action::Cache(hit));
            return hit;
        }
        None
    }

    pub fn delegate(&mut self, loader: LoaderId, to: LoaderId, reason: impl FnOnce() -> Reason) -> Option<Item> {
        self.note(loader, || Action::Delegate { to, reason: reason() });
        self.ask(to)
    }

    pub fn ask_parent(&mut self, loader: LoaderId, reason: impl FnOnce() -> Reason) -> Option<Item> {
        self.delegate(loader, self.world.loaders[loader].parent?, reason)
    }

    pub fn bar(&mut self, loader: LoaderId, bar: Bar) -> Option<Item> {
        self.note(loader, || Action::Barred(bar));
        None
    }

    pub fn copies_in(&self, loader: LoaderId, scope: Scope) -> impl Iterator<Item = Item> + '_ {
        let filters = self.world.routing(loader).map_or(&[][..], |routing| &routing.root_filters);
        let is_filtered_out = move |copy: &Item| {
            let source = &self.world.roots[copy.root].root.source;
            filters.iter().any(|(filtered, filter)| filtered == source && !filter.accepts(self.path))
        };
        let copies = copies_in_loader(self.world, loader, self.kind, self.path);
        copies.into_iter().filter(move |copy| !is_filtered_out(copy)).filter(move |copy| {
            let module = self.world.roots[copy.root].root.module;
            match scope {
                Scope::Module(wanted) => module == Some(wanted),
                Scope::Modules => module.is_some(),
                Scope::Path | Scope::Jdk => module.is_none(),
            }
        })
    }

    pub fn search(&mut self, loader: LoaderId, scope: Scope) -> Option<Item> {
        if self.insight.fileless.is_some() {
            return None;
        }
        if let Some(mut collected) = self.collected.take() {
            // A patch hides the module's own copy even from `getResources`.
            let most = if matches!(scope, Scope::Module(_)) { 1 } else { usize::MAX };
            let new: Vec<Item> = self.copies_in(loader, scope).take(most).filter(|c| !collected.contains(c)).collect();
            collected.extend(new);
            self.collected = Some(collected);
            return None;
        }
        let hit = self.copies_in(loader, scope).next();
        if let Some(item) = hit.filter(|&item| self.manifest_stops(item)) {
            return self.bar(loader, Bar::BadManifest(item));
        }
        self.note(loader, || Action::Search(scope, hit));
        hit
    }

    /// Whether a malformed manifest prevents loading. The loader reads it to define the package, and treats a failure
    /// as not found.
    fn manifest_stops(&self, item: Item) -> bool {
        let root = &self.world.roots[item.root].root;
        self.kind == Kind::Class
            && root.opener == Opener::Url
            && root.source.is_jar()
            && self.world.listing(item).manifest().is_some_and(|manifest| manifest.malformed.is_some())
            && !package_of(self.path).is_empty()
    }
}
