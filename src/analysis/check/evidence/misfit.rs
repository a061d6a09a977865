//! What a jar declares, or shows, about a library that is here but does not fit.

use super::Witness;
use super::absence::outer_classes;
use crate::analysis::check::severity::{Declared, Exposure};
use crate::analysis::dependencies::{built_against, declaration_of};
use crate::facts::Need;
use crate::world::RootId;
use foldhash::HashMap;
use std::collections::BTreeSet;

/// Code that copes with several versions of a library keeps that to fewer classes.
const USERS_OF_ANOTHER_VERSION: usize = 3;

impl Witness<'_, '_> {
    pub(super) fn declared_on(&self, library: RootId) -> Declared {
        let world = self.survey.world;
        let need = declaration_of(world, self.root, library).map(|dependency| dependency.need);
        match self.by_role() {
            Declared::Own => Declared::Own,
            _ if need == Some(Need::Optional) => Declared::Optional,
            _ if !self.trusts_poms() => Declared::Silent,
            _ if self.is_at_odds_throughout(library) => Declared::Throughout,
            _ if need.is_some() || built_against(world, self.root, library).is_some() => Declared::Required,
            by_role => by_role,
        }
    }

    fn is_at_odds_throughout(&self, library: RootId) -> bool {
        let (world, links) = (self.survey.world, self.survey.links);
        let at_odds = self.at_odds.get_or_init(|| {
            let mut users: HashMap<RootId, BTreeSet<&str>> = HashMap::default();
            for link in &links.broken[links.broken_in(self.root)] {
                if let Some(culprit) = link.culprit().filter(|_| self.exposure(link) <= Exposure::Gated) {
                    users.entry(culprit.root).or_default().insert(world.class_name(link.caller.class));
                }
            }
            users.retain(|_, users| outer_classes(users) >= USERS_OF_ANOTHER_VERSION);
            users.into_keys().collect()
        });
        at_odds.contains(&library)
    }
}
