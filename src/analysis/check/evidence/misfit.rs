//! What a jar declares, or shows, about a library that is here but does not fit.

use super::users::{SEVERAL, Users};
use super::{Witness, missing_class};
use crate::analysis::check::severity::{Declared, Exposure};
use crate::analysis::dependencies::{built_against, declaration_of};
use crate::facts::{ClassName, Need};
use crate::model::Kind;
use crate::resolve::find;
use crate::world::RootId;
use foldhash::HashMap;

/// How many of a jar's classes that can run fail to link with one library.
#[derive(Clone, Copy, Default)]
pub(super) struct AtOdds {
    classes: usize,
    outer_classes: usize,
}

impl Witness<'_, '_> {
    pub(super) fn declared_on(&self, library: RootId) -> Declared {
        let world = self.survey.world;
        let need = declaration_of(world, self.root, library).map(|dependency| dependency.need);
        let at_odds = self.at_odds().get(&library).copied().unwrap_or_default();
        match self.by_role() {
            Declared::Own => Declared::Own,
            _ if need == Some(Need::Optional) => Declared::Optional,
            _ if !self.trusts_poms() => Declared::Silent,
            _ if at_odds.outer_classes >= SEVERAL => Declared::Throughout,
            _ if need.is_some() || built_against(world, self.root, library).is_some() => Declared::Required,
            _ if at_odds.classes > 1 && !self.is_bundle() => Declared::Repeated,
            by_role => by_role,
        }
    }

    /// The other jar that has the class in which this one is nested, and so is of another version.
    pub(super) fn holder_of_outer(&self, nested: ClassName) -> Option<RootId> {
        let world = self.survey.world;
        let outer = find(world, world.roots[self.root].loader, Kind::Class, nested.as_str().split_once('$')?.0)?;
        Some(outer.root).filter(|&root| root != self.root && !world.roots[root].in_jdk)
    }

    fn at_odds(&self) -> &HashMap<RootId, AtOdds> {
        let (world, links) = (self.survey.world, self.survey.links);
        self.at_odds.get_or_init(|| {
            let mut users: HashMap<RootId, Users> = HashMap::default();
            for link in &links.broken[links.broken_in(self.root)] {
                let library =
                    link.culprit().map(|culprit| culprit.root).or_else(|| self.holder_of_outer(missing_class(link)?));
                if let Some(library) = library {
                    users.entry(library).or_default().add(self.exposure(link), world.class_name(link.caller.class));
                }
            }
            let count = |users: Users| AtOdds {
                classes: users.up_to(Exposure::Gated).len(),
                outer_classes: users.count_up_to(Exposure::Gated),
            };
            users.into_iter().map(|(library, users)| (library, count(users))).collect()
        })
    }
}
