//! What a running JVM did outranks what a policy predicts. Where no policy is known, it is all that there is to go by.

use super::walker::Walker;
use super::{Action, Doubt, Reason, Scope, copies_in_loader};
use crate::model::name::package_of;
use crate::model::{ClassId, Kind, LoadedClass, LoaderId, PLATFORM, Policy};
use crate::world::{Item, World};

/// What the observation has contributed to one request.
#[derive(Debug, Clone, Default)]
pub struct Insight {
    /// The answer is this loaded class, and it has no file that can be read. Nothing more is searched.
    pub fileless: Option<ClassId>,
    pub disagreement: Option<Disagreement>,
    /// The answer depends on this loader, whose policy is not known.
    pub guessed_for: Option<LoaderId>,
    /// The guess follows the one place that the loader has taken the same package from.
    pub follows_package: bool,
    /// A route that may exist would change the answer.
    pub doubt: Option<Doubt>,
}

/// A policy predicts another answer than the JVM has given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Disagreement {
    /// `None` if it predicts that the class is not found.
    pub predicted: Option<Item>,
}

/// The file that a class was loaded from. `None` if it was generated, or its file is gone.
pub fn item_of(world: &World, class: &LoadedClass) -> Option<Item> {
    let source = &world.observed()?.root_of(class)?.source;
    let copies = copies_in_loader(world, class.loader, Kind::Class, &class.name);
    copies.into_iter().find(|copy| world.roots[copy.root].root.source == *source)
}

fn has_a_policy(world: &World, loader: LoaderId) -> bool {
    !matches!(world.loaders[loader].policy, Policy::Custom { .. } | Policy::Unplaced)
}

impl<'a> Walker<'a> {
    /// The class that the loader is known to give for this name.
    #[inline]
    pub fn observed_answer(&self, loader: LoaderId) -> Option<(ClassId, &'a LoadedClass)> {
        let observed = self.world.observed().filter(|_| self.kind == Kind::Class && !self.is_collecting())?;
        let id = observed.known_to(loader, self.path)?;
        let class = observed.class(id);
        // A what-if is about the next start. Only what no policy could tell carries over to that.
        let carries_over = || {
            class.root.is_none() || (!self.world.is_predictable(loader) && self.world.root_of_loaded(class).is_some())
        };
        (self.world.edits.is_empty() || carries_over()).then_some((id, class))
    }

    pub fn has_answered(&self, loader: LoaderId) -> bool {
        self.world.edits.is_empty() && self.observed_answer(loader).is_some()
    }

    /// Gives the class that the JVM gave. The steps are the policy's, if that leads to it.
    pub fn replay(&mut self, loader: LoaderId, id: ClassId, class: &LoadedClass) -> Option<Item> {
        let item = item_of(self.world, class);
        if let Some(first_step) = self.step_count() {
            let before = self.insight.clone();
            let is_predicted = has_a_policy(self.world, loader) && item.is_some();
            let predicted = if is_predicted { self.predict(loader) } else { None };
            let was_a_guess = self.insight.guessed_for != before.guessed_for;
            self.insight.doubt.clone_from(&before.doubt);
            if is_predicted && predicted == item && !was_a_guess {
                return item;
            }
            self.insight = before;
            if is_predicted && !was_a_guess {
                self.insight.disagreement = Some(Disagreement { predicted });
            }
            self.forget_steps_from(first_step);
            self.note_route(loader, class.loader);
            if item.is_some() {
                self.note(class.loader, || Action::Search(Scope::Path, item));
            }
        }
        if item.is_none() {
            self.insight.fileless = Some(id);
        }
        item
    }

    /// From the loader that was asked to the defining one, by way of the ancestors that were asked for the name too.
    fn note_route(&mut self, loader: LoaderId, definer: LoaderId) {
        let (world, path) = (self.world, self.path);
        let was_asked = |&id: &LoaderId| {
            world.descends_from(id, definer)
                && world.observed().is_some_and(|observed| observed.loaders[id].was_asked_for(path))
        };
        let between = world.spec.ancestry(loader).skip(1).take_while(|&id| id != definer).filter(was_asked);
        let route: Vec<LoaderId> = [loader].into_iter().chain(between).chain([definer]).collect();
        for hop in route.windows(2).filter(|hop| hop[0] != hop[1]) {
            self.note(hop[0], || Action::Delegate { to: hop[1], reason: Reason::Observed });
        }
    }

    /// A loader whose code is not modelled. Only what its parent gives it first is certain.
    pub fn custom(&mut self, loader: LoaderId, is_parent_first: bool) -> Option<Item> {
        if is_parent_first && let Some(item) = self.ask_parent(loader, || Reason::ParentFirst) {
            return Some(item);
        }
        // No other loader may define these.
        if !is_parent_first && self.kind == Kind::Class && self.path.starts_with("java/") {
            return self.delegate(loader, PLATFORM, || Reason::JdkFirst);
        }
        if self.insight.fileless.is_some() {
            return None;
        }
        self.insight.guessed_for.get_or_insert(loader);
        let nearby = self.like_its_package(loader).or_else(|| self.search(loader, Scope::Path));
        if is_parent_first { nearby } else { nearby.or_else(|| self.ask_parent(loader, || Reason::Guessed)) }
    }

    /// Looks where the loader has got other classes of the package.
    fn like_its_package(&mut self, loader: LoaderId) -> Option<Item> {
        let observed = self.world.observed()?;
        let examples = observed.suppliers(loader, package_of(self.path));
        let hit = examples.iter().find_map(|&example| {
            let supplier = observed.class(example).loader;
            self.note(loader, || match supplier == loader {
                true => Action::StayLocal,
                false => Action::Delegate { to: supplier, reason: Reason::SamePackage(example) },
            });
            // A route may lead to any loader and back, so only the JVM's own are asked in full.
            match self.observed_answer(supplier) {
                _ if self.world.loaders[supplier].policy == Policy::Builtin => self.ask(supplier),
                Some((id, class)) if class.loader == supplier => self.replay(supplier, id, class),
                _ => self.search(supplier, Scope::Path),
            }
        });
        self.insight.follows_package |= hit.is_some() && examples.len() == 1;
        hit
    }
}
