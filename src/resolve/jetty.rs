//! Jetty's webapp loader.

use super::walker::Walker;
use super::{Action, Bar, Reason, Scope, define};
use crate::model::{ClassMatcher, JettyRules, Kind, LoaderId};
use crate::world::Item;

impl Walker<'_> {
    pub fn jetty_webapp(&mut self, loader: LoaderId, rules: &JettyRules) -> Option<Item> {
        if self.is_collecting() {
            return self.list_for_jetty(loader, rules);
        }
        if rules.parent_first {
            return self.ask_jetty(loader, rules, Reason::ParentFirst).or_else(|| self.search(loader, Scope::Path));
        }
        // Jetty looks in the webapp, and holds back what it finds there if that is protected.
        let own = self.copies_in(loader, Scope::Path).next();
        if own.is_some_and(|own| self.is_matched(&rules.protected, own)) {
            return self.ask_jetty(loader, rules, Reason::Protected).or_else(|| self.search(loader, Scope::Path));
        }
        self.note(loader, || Action::StayLocal);
        self.search(loader, Scope::Path).or_else(|| self.ask_jetty(loader, rules, Reason::LastResort))
    }

    fn ask_jetty(&mut self, loader: LoaderId, rules: &JettyRules, reason: Reason) -> Option<Item> {
        let found = self.ask_parent(loader, || reason)?;
        // Jetty can only hide a class that the server has managed to define.
        let is_hidden =
            self.is_matched(&rules.hidden, found) && (self.kind == Kind::Resource || define(self.world, found).is_ok());
        if is_hidden { self.bar(loader, Bar::Hidden(found)) } else { Some(found) }
    }

    /// Lists a webapp's resources. Jetty omits the server's hidden copies, and the webapp's protected copies if the
    /// server has one.
    fn list_for_jetty(&mut self, loader: LoaderId, rules: &JettyRules) -> Option<Item> {
        if rules.parent_first {
            self.parent_first(loader, || Reason::ParentFirst)
        } else {
            self.own_first(loader)
        };
        let (world, path) = (self.world, self.path);
        let is_own = |item: &Item| world.loader_of(*item) == loader;
        let matches = |matcher: &ClassMatcher, item: &Item| matcher.matches(path, &world.roots[item.root].root.source);
        let copies = self.collected_mut()?;
        copies.retain(|copy| is_own(copy) || !matches(&rules.hidden, copy));
        if !copies.iter().all(is_own) {
            copies.retain(|copy| !is_own(copy) || !matches(&rules.protected, copy));
        }
        None
    }

    fn is_matched(&self, matcher: &ClassMatcher, item: Item) -> bool {
        matcher.matches(self.path, &self.world.roots[item.root].root.source)
    }
}
