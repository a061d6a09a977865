//! Loaders that form a graph, as in JBoss Modules and OSGi. Each package goes to the loader that supplies it.

use super::walker::Walker;
use super::{Action, Bar, Doubt, Reason, Scope, copies, find, item_of};
use crate::model::name::package_of;
use crate::model::{Kind, LoaderId, ModuleSystem, Route, RouteTarget, Routing, Via};
use crate::world::Item;

impl Walker<'_> {
    pub fn graph(&mut self, loader: LoaderId, routing: &Routing) -> Option<Item> {
        // Routes may form a cycle.
        if self.visited.contains(&loader) {
            return None;
        }
        self.visited.push(loader);
        let holders = self.holders();
        let hit = self.follow_routes(loader, routing, &holders);
        if routing.has_unknown_dependencies {
            self.doubt_server_copies(loader, hit, &holders);
        }
        hit
    }

    fn follow_routes(&mut self, loader: LoaderId, routing: &Routing, holders: &[LoaderId]) -> Option<Item> {
        let is_initiator = self.visited.len() == 1;
        let mut tried: Vec<&RouteTarget> = Vec::new();
        // A route that may not exist is taken last, so that a class is not called missing for lack of it.
        let mut last_resort = None;
        for route in &routing.routes {
            let is_repeat = !route.is_final && tried.contains(&&route.to);
            if is_repeat || !self.is_worth_taking(loader, route, holders) {
                continue;
            }
            if !route.is_certain && !self.is_collecting() {
                if let Some(to) = self.would_supply(loader, route) {
                    self.insight.doubt.get_or_insert(Doubt::MayDelegate { from: loader, to });
                    last_resort.get_or_insert(route);
                }
                continue;
            }
            tried.push(&route.to);
            match self.take(loader, route) {
                None if route.is_final && route.via == Via::Import => return self.bar(loader, Bar::Imported),
                None if !route.is_final => {}
                hit => return hit,
            }
        }
        if let Some(route) = last_resort {
            return self.take(loader, route);
        }
        let goes_by_package =
            matches!(routing.system, ModuleSystem::JBossModules | ModuleSystem::Osgi | ModuleSystem::Written);
        let stayed_local = tried.iter().all(|&target| *target == RouteTarget::OwnRoots);
        if is_initiator && goes_by_package && stayed_local { self.bar(loader, Bar::NoRoute) } else { None }
    }

    /// The loaders that have a file of this name, or have generated the class.
    fn holders(&self) -> Vec<LoaderId> {
        let world = self.world;
        let files = copies(world, self.kind, self.path).into_iter().map(|copy| world.loader_of(copy));
        let observed = world.observed().filter(|_| self.kind == Kind::Class);
        files.chain(observed.into_iter().flat_map(|all| all.named(self.path)).map(|class| class.loader)).collect()
    }

    /// A module has hundreds of routes. One that cannot find the name counts only if it leads to the name's package.
    fn is_worth_taking(&self, loader: LoaderId, route: &Route, holders: &[LoaderId]) -> bool {
        let (world, package) = (self.world, package_of(self.path));
        let has_the_package = |id: LoaderId| {
            let mut facts = world.roots_of(id).iter().filter_map(|placed| placed.facts.as_deref());
            facts.any(|facts| facts.packages().binary_search_by(|own| (**own).cmp(package)).is_ok())
        };
        let may_find = |id: LoaderId| holders.contains(&id) || route.is_final;
        let is_shown = |id: LoaderId| !world.loaders[id].opaque.is_empty() || has_the_package(id);
        let leads_somewhere = match route.to {
            RouteTarget::OwnRoots => may_find(loader) || !world.roots_of(loader).is_empty(),
            RouteTarget::RootsOf(id) => may_find(id) || (self.step_count().is_some() && is_shown(id)),
            RouteTarget::JdkModule(module) => world.owner_of(package).is_some_and(|(owner, _)| owner == module),
            RouteTarget::Loader(_) | RouteTarget::Unknown => true,
        };
        leads_somewhere && route.accepts(self.kind, self.path)
    }

    fn take(&mut self, loader: LoaderId, route: &Route) -> Option<Item> {
        let reason = || Reason::Route(route.via);
        match route.to {
            RouteTarget::OwnRoots => self.search(loader, Scope::Path),
            RouteTarget::RootsOf(to) => {
                self.note(loader, || Action::Delegate { to, reason: reason() });
                self.search_module(to)
            }
            RouteTarget::Loader(to) => self.delegate(loader, to, reason),
            RouteTarget::JdkModule(module) => {
                let (_, owner) = self.world.owner_of(package_of(self.path))?;
                self.delegate(loader, owner, || Reason::Module(module))
            }
            RouteTarget::Unknown => {
                self.insight.guessed_for.get_or_insert(loader);
                None
            }
        }
    }

    /// Searches another loader's roots. It first looks at the classes that it has already returned itself.
    fn search_module(&mut self, module: LoaderId) -> Option<Item> {
        let (world, own) = (self.world, self.copies_in(module, Scope::Path).next());
        if let Some((id, class)) = self.observed_answer(module) {
            let is_the_own_copy = own.is_some() && item_of(world, class) == own;
            return if is_the_own_copy { self.search(module, Scope::Path) } else { self.replay(module, id, class) };
        }
        // So if the module itself takes the class from elsewhere, the answer depends on who asks first.
        let is_recorded_class = self.kind == Kind::Class && self.step_count().is_some();
        if is_recorded_class
            && own.is_some()
            && world.routing(module).is_some_and(|routing| routing.system == ModuleSystem::JBossModules)
            && let Some(other) = find(world, module, self.kind, self.path).filter(|&other| Some(other) != own)
        {
            self.insight.doubt.get_or_insert(Doubt::MayDelegate { from: module, to: world.loader_of(other) });
        }
        self.search(module, Scope::Path)
    }

    /// The loader that would define the class if the route existed. Nothing is recorded.
    fn would_supply(&mut self, loader: LoaderId, route: &Route) -> Option<LoaderId> {
        let (insight, visited) = (self.insight.clone(), self.visited.len());
        let hit = self.quietly(|walker| walker.take(loader, route));
        let generated = self.insight.fileless.and(route.to.loader().copied());
        self.insight = insight;
        self.visited.truncate(visited);
        hit.map(|item| self.world.loader_of(item)).or(generated)
    }

    fn doubt_server_copies(&mut self, loader: LoaderId, hit: Option<Item>, holders: &[LoaderId]) {
        let world = self.world;
        let is_the_deployments = |item: Item| !world.roots[item.root].in_jdk && !world.is_server(world.loader_of(item));
        if hit.is_none_or(is_the_deployments)
            && let Some(&to) = holders.iter().find(|&&holder| world.is_server(holder))
        {
            self.insight.doubt.get_or_insert(Doubt::MayDelegate { from: loader, to });
        }
    }
}
