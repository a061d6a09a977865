//! How surely the JVM executes a broken reference.

use super::JarGrader;
use crate::analysis::check::CheckContext;
use crate::analysis::check::severity::Exposure;
use crate::facts::ClassName;
use crate::link::{BrokenLink, Likelihood, LinkFailure, Reached, Stage};
use crate::resolve::find_class;

impl Exposure {
    /// The exposure of code that is reached in this way, ignoring handlers.
    pub fn uncaught(reached: Option<Reached>) -> Self {
        match reached {
            None => Self::Unreached,
            Some(reached) if reached.likelihood >= Likelihood::GatedByName => {
                match reached.is_near_a_gate() || reached.is_guessed {
                    true => Self::Gated,
                    false => Self::Remote,
                }
            }
            Some(Reached { is_guessed: true, .. }) => Self::Guessed,
            Some(Reached { likelihood: Likelihood::Certain, .. }) => Self::Certain,
            Some(_) => Self::Reached,
        }
    }
}

impl JarGrader<'_, '_> {
    pub(super) fn exposure(&self, link: &BrokenLink) -> Exposure {
        let is_missing_class = matches!(link.failure, LinkFailure::MissingClass | LinkFailure::Unloadable(_));
        let is_caught =
            |reached: Reached| if is_missing_class { reached.catches_absence() } else { reached.catches_mismatch() };
        let in_its_method = Reached::new(Likelihood::Certain, false).behind(link.guards);
        match self.reached(link) {
            _ if is_caught(in_its_method) => Exposure::Caught,
            Some(reached) if is_caught(reached) => Exposure::Caught,
            reached => Exposure::uncaught(reached),
        }
    }

    pub(super) fn is_guarded_by_name(&self, link: &BrokenLink) -> bool {
        self.reached(link).is_some_and(|reached| reached.likelihood == Likelihood::GatedByName && !reached.is_guessed)
    }

    /// A copy that wins only in a simulation is assumed to run wherever the copy that it replaces does.
    fn reached(&self, link: &BrokenLink) -> Option<Reached> {
        let CheckContext { world, linker, reach, .. } = self.context;
        let caller = link.caller.class;
        if let Some(found) = reach.link(linker, link) {
            return Some(found.reached);
        }
        let winner = find_class(world, world.loader_of(caller), ClassName::of(world.class_name(caller)))
            .filter(|&winner| winner != caller)?;
        let mut in_winner = link.clone();
        in_winner.caller.class = winner;
        match link.caller.method.and_then(|method| world.class(winner).ok()?.member(method)) {
            Some(_) => reach.link(linker, &in_winner).map(|found| found.reached),
            None => reach
                .class(world, winner, Stage::Loaded)
                .map(|found| found.reached.behind(link.guards).at_most(Likelihood::Gated)),
        }
    }
}
