//! What a jar declares, or shows, about a library that is here but does not fit.

use super::Witness;
use super::users::{SEVERAL, Users};
use crate::analysis::check::severity::{Declared, Exposure};
use crate::analysis::dependencies::{built_against, declaration_of};
use crate::classfile::Usage;
use crate::facts::{ClassName, Need};
use crate::link::BrokenLink;
use crate::model::Kind;
use crate::model::name::package_of;
use crate::resolve::find;
use crate::world::RootId;
use foldhash::HashMap;

impl Witness<'_, '_> {
    pub(super) fn declared_on(&self, library: RootId) -> Declared {
        let world = self.survey.world;
        let need = declaration_of(world, self.root, library).map(|dependency| dependency.need);
        let classes_at_odds = self.at_odds().get(&library).copied().unwrap_or_default();
        match self.by_role() {
            Declared::Own => Declared::Own,
            _ if need == Some(Need::Optional) => Declared::Optional,
            _ if !self.trusts_poms() => Declared::Silent,
            _ if classes_at_odds >= SEVERAL => Declared::Throughout,
            _ if need.is_some() || built_against(world, self.root, library).is_some() => Declared::Required,
            _ if !self.is_bundle() => Declared::Implied,
            by_role => by_role,
        }
    }

    /// The other jar that has the class in which this one is nested, and so is of another version.
    pub(super) fn holder_of_outer(&self, nested: ClassName) -> Option<RootId> {
        let world = self.survey.world;
        let outer = find(world, world.roots[self.root].loader, Kind::Class, nested.as_str().split_once('$')?.0)?;
        Some(outer.root).filter(|&root| root != self.root && !world.roots[root].in_jdk)
    }

    /// With no POM to tell: another maker's library that has the package of a class which the code calls, but not
    /// the class, is of another version.
    pub(super) fn holder_of_package(&self, link: &BrokenLink) -> Option<RootId> {
        let (world, package) = (self.survey.world, package_of(link.missing_class()?.as_str()));
        let holder = self.dependencies.package_holder(package)?;
        let is_called = matches!(link.usage, Some(Usage::New | Usage::Call { .. }));
        let has_no_pom = world.roots[self.root].facts.as_ref()?.declarations().poms.is_empty();
        let is_a_librarys = || world.owner_of(package).is_none() && !self.is_of_own_maker(package);
        (is_called && has_no_pom && !self.is_bundle() && is_a_librarys()).then_some(holder)
    }

    /// For each library, how many of the jar's classes that can run fail to link with it.
    fn at_odds(&self) -> &HashMap<RootId, usize> {
        let (world, links) = (self.survey.world, self.survey.links);
        self.at_odds.get_or_init(|| {
            let mut users: HashMap<RootId, Users> = HashMap::default();
            for link in &links.broken[links.broken_in(self.root)] {
                let library =
                    link.culprit().map(|culprit| culprit.root).or_else(|| self.holder_of_outer(link.missing_class()?));
                if let Some(library) = library {
                    users.entry(library).or_default().add(self.exposure(link), world.class_name(link.caller.class));
                }
            }
            users.into_iter().map(|(library, users)| (library, users.count_up_to(Exposure::Gated))).collect()
        })
    }
}
