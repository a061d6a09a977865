//! One function for each way in which a loader divides the search between itself and others.

use super::walker::Walker;
use super::{Action, Bar, Reason, Scope};
use crate::model::name::package_of;
use crate::model::{BOOTSTRAP, Kind, LoaderId, PLATFORM, Policy};
use crate::world::Item;

impl Walker<'_> {
    pub fn ask(&mut self, loader: LoaderId) -> Option<Item> {
        match self.observed_answer(loader) {
            _ if self.insight.fileless.is_some() => None,
            Some((id, class)) => self.replay(loader, id, class),
            None => self.predict(loader),
        }
    }

    /// What the loader's policy makes of a name that it has not been asked for.
    pub fn predict(&mut self, loader: LoaderId) -> Option<Item> {
        let world = self.world;
        let policy = &world.loaders[loader].policy;
        let own = if let Policy::Webapp { .. } = policy { self.check_own_cache(loader) } else { None };
        own.or_else(|| self.check_cache(loader)).or_else(|| match policy {
            Policy::Builtin if self.kind == Kind::Class => self.builtin_class(loader),
            Policy::Builtin => self.builtin_resource(loader),
            Policy::ParentFirst | Policy::Unplaced => self.parent_first(loader, || Reason::ParentFirst),
            Policy::ChildFirst { parent_first } => self.child_first(loader, parent_first),
            &Policy::Webapp { tomcat, delegate } => self.webapp(loader, tomcat, delegate),
            Policy::SparkUserFirst => self.spark_user_first(loader),
            Policy::FlinkPlugin { shared } => self.flink_plugin(loader, shared),
            Policy::Jetty(rules) => self.jetty_webapp(loader, rules),
            Policy::Realm { imports } => self.realm(loader, imports),
            Policy::ConnectPlugin => self.connect_plugin(loader),
            &Policy::Custom { parent_first } => self.custom(loader, parent_first),
            Policy::Graph(routing) => self.graph(loader, routing),
        })
    }

    pub fn parent_first(&mut self, loader: LoaderId, reason: impl FnOnce() -> Reason) -> Option<Item> {
        self.ask_parent(loader, reason).or_else(|| self.search(loader, Scope::Path))
    }

    pub fn own_first(&mut self, loader: LoaderId) -> Option<Item> {
        self.search(loader, Scope::Path).or_else(|| self.ask_parent(loader, || Reason::LastResort))
    }

    /// Looks up a class in one of the JVM's own loaders. A module's package is searched in that module alone.
    fn builtin_class(&mut self, loader: LoaderId) -> Option<Item> {
        let owner = self.world.owner_of(package_of(self.path));
        match owner.filter(|&(_, owner)| loader != BOOTSTRAP || owner == BOOTSTRAP) {
            Some((module, owner)) if owner == loader => self.search(loader, Scope::Module(module)),
            Some((module, owner)) => self.delegate(loader, owner, || Reason::Module(module)),
            None => self.parent_first(loader, || Reason::ParentFirst),
        }
    }

    fn builtin_resource(&mut self, loader: LoaderId) -> Option<Item> {
        self.ask_parent(loader, || Reason::ParentFirst)
            .or_else(|| self.resource_in_modules(loader))
            .or_else(|| self.search(loader, Scope::Path))
    }

    fn resource_in_modules(&mut self, loader: LoaderId) -> Option<Item> {
        let package = package_of(self.path);
        let Some((module, owner)) = self.world.owner_of(package) else {
            self.copies_in(loader, Scope::Modules).next()?;
            return self.search(loader, Scope::Modules);
        };
        let copy = self.copies_in(loader, Scope::Module(module)).next().filter(|_| owner == loader)?;
        if self.path.ends_with(".class") || self.world.spec.modules[module].opens_to_all(package) {
            self.search(loader, Scope::Module(module))
        } else {
            self.bar(loader, Bar::Encapsulated(copy))
        }
    }

    /// Searches the loader's own path before its parent. The parent-first prefixes apply to classes only, as in Flink.
    fn child_first(&mut self, loader: LoaderId, parent_first: &[String]) -> Option<Item> {
        if self.kind == Kind::Class && !parent_first.is_empty() {
            if let Some(prefix) = parent_first.iter().find(|prefix| self.path.starts_with(*prefix)) {
                return self.parent_first(loader, || Reason::Listed(prefix.clone()));
            }
            self.note(loader, || Action::StayLocal);
        }
        self.own_first(loader)
    }

    fn spark_user_first(&mut self, loader: LoaderId) -> Option<Item> {
        self.delegate(loader, BOOTSTRAP, || Reason::JdkFirst).or_else(|| self.own_first(loader))
    }

    fn flink_plugin(&mut self, loader: LoaderId, shared: &[String]) -> Option<Item> {
        if let Some(prefix) = shared.iter().find(|prefix| self.path.starts_with(*prefix)) {
            return self.parent_first(loader, || Reason::Listed(prefix.clone()));
        }
        self.delegate(loader, PLATFORM, || Reason::JdkFirst)
            .or_else(|| self.search(loader, Scope::Path))
            .or_else(|| self.bar(loader, Bar::Isolated))
    }
}
