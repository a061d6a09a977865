//! Gathers what the severity rule asks about a broken link.

mod absence;
mod exposure;
mod misfit;
mod need;
mod users;

pub use users::MANY;

use super::severity::{Declared, Evidence, Gap};
use super::survey::Survey;
use crate::analysis::dependencies::Dependencies;
use crate::classfile::{Guards, Usage};
use crate::link::{BrokenLink, LinkFailure, Role};
use crate::model::name::package_of;
use crate::resolve::FailureKind;
use crate::world::{Item, RootId};
use foldhash::HashMap;
use std::cell::OnceCell;
use users::Users;

/// For the links of one root, most of which are about a few packages.
pub struct Witness<'s, 'w> {
    survey: &'s Survey<'w>,
    root: RootId,
    dependencies: &'s Dependencies<'w>,
    packages: HashMap<&'static str, (Gap, Declared)>,
    /// For each absent library, the classes that use it.
    users: OnceCell<HashMap<&'static str, Users<'w>>>,
    at_odds: OnceCell<HashMap<RootId, usize>>,
}

impl<'s, 'w> Witness<'s, 'w> {
    pub fn new(survey: &'s Survey<'w>, root: RootId) -> Self {
        Self {
            survey,
            root,
            dependencies: survey.dependencies(survey.world.roots[root].loader),
            packages: HashMap::default(),
            users: OnceCell::new(),
            at_odds: OnceCell::new(),
        }
    }

    pub fn evidence(&mut self, link: &BrokenLink) -> Evidence {
        let (gap, declared) = match (link.missing_class(), link.culprit()) {
            (Some(name), _) if self.is_for_a_child_loader(name) => (Gap::Absent, Declared::Optional),
            (Some(name), _) => match self.holder_of_outer(name).or_else(|| self.holder_of_package(link)) {
                Some(library) => (Gap::Misfit, self.declared_on(library)),
                None => self.about_absent(package_of(name.as_str())),
            },
            (None, culprit) => self.about_present(link, culprit.unwrap_or(link.caller.class)),
        };
        let declared = match link.usage {
            // A test for a class is no declaration where its own failure is what ends the program.
            Some(Usage::ForName) if self.survey.roles.is_own(self.root) && !link.guards.has(Guards::GATE) => {
                Declared::Own
            }
            // What is optional stands in a condition, and then the import is no link.
            Some(Usage::Imported) => Declared::Required.min(self.by_role()),
            _ => declared,
        };
        Evidence { gap, exposure: self.exposure(link), declared }
    }

    /// For a link that another copy mends.
    pub fn evidence_of_shadowing(&self, link: &BrokenLink) -> Evidence {
        Evidence { gap: Gap::Shadowed, exposure: self.exposure(link), declared: self.by_role() }
    }

    fn by_role(&self) -> Declared {
        if self.survey.roles.is_own(self.root) { Declared::Own } else { Declared::Silent }
    }

    fn is_bundle(&self) -> bool {
        self.survey.roles.of_root(self.root) == Role::Bundle
    }

    /// It holds the main class, as named or as its manifest has it, so no other jar's author answers for it.
    fn is_the_program(&self) -> bool {
        self.survey.main_classes().iter().any(|main| main.root == self.root)
    }

    fn trusts_poms(&self) -> bool {
        !self.survey.is_pruned(self.survey.world.roots[self.root].loader)
    }

    fn about_present(&self, link: &BrokenLink, culprit: Item) -> (Gap, Declared) {
        let world = self.survey.world;
        match &link.failure {
            LinkFailure::Constraint(..) => (Gap::Shadowed, self.by_role()),
            LinkFailure::Unloadable(failure)
                if matches!(failure.kind, FailureKind::TooNew(_) | FailureKind::Preview(_)) =>
            {
                // Some jars hold a few classes for a later Java, and load them only there.
                if self.is_all_too_new(culprit.root) {
                    (Gap::Misfit, Declared::Required.min(self.by_role()))
                } else {
                    (Gap::OtherJdk, self.by_role())
                }
            }
            // Nothing asks for a class by the path that it happens to lie at.
            LinkFailure::Unloadable(failure)
                if matches!(failure.kind, FailureKind::WrongName(_)) && failure.class == link.caller.class =>
            {
                (Gap::Absent, Declared::Optional)
            }
            LinkFailure::Unloadable(failure) if failure.kind.supertype().is_none() => {
                (Gap::Misfit, Declared::Required.min(self.by_role()))
            }
            _ if world.roots[culprit.root].in_jdk => (Gap::OtherJdk, self.by_role()),
            _ if culprit.root == self.root && self.is_bundle() => (Gap::Misfit, Declared::Silent),
            // A jar that disagrees with itself was shipped so, and that part of it is not in use.
            _ if culprit.root == self.root && self.by_role() == Declared::Silent => (Gap::Absent, Declared::Doubtful),
            _ if culprit.root == self.root => (Gap::Absent, self.by_role()),
            _ => (Gap::Misfit, self.declared_on(culprit.root)),
        }
    }

    fn is_all_too_new(&self, root: RootId) -> bool {
        const SAMPLE: usize = 50;
        let world = self.survey.world;
        let mut classes = self.survey.links.classes_of(root).iter().take(SAMPLE);
        classes.all(|&item| world.class(item).ok().is_none_or(|class| Some(class.release()) > world.release()))
    }
}
