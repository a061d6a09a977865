//! From a failure to its cause, the roots to blame and a fix. Findings and `explain` both end here.

mod absence;
mod clash;
mod logged;
mod misfit;
mod outdated;
mod rivals;
mod split;
mod twins;
mod verdict;

pub use absence::{Search, missing};
pub use clash::{Clash, Stamp};
pub use logged::{Logged, Unsettled};
pub use misfit::{of_failure, wrong_version};
pub(super) use rivals::copy_behind_the_jdk;
pub use rivals::{copy_that_links, other_order, shadowed, supposing, working_copy};
pub use split::split_package;
pub use twins::defined_twice;
pub use verdict::{Cause, Diagnosis, Ground, Symptom};

use super::fix::Advice;
use crate::link::{BrokenLink, LinkFailure};
use crate::model::Name;
use crate::world::World;

pub fn of_link(world: &World, link: &BrokenLink) -> Diagnosis {
    let is_a_constraint = matches!(link.failure, LinkFailure::Constraint(..));
    match copy_that_links(world, link).filter(|_| !is_a_constraint) {
        Some((winner, rival)) => {
            shadowed(world, world.loader_of(link.caller.class), winner, rival, Symptom::Link(link.clone()))
        }
        None => of_unshadowed_link(world, link, Search::Thorough),
    }
}

/// For a link that no hidden copy would mend.
pub fn of_unshadowed_link(world: &World, link: &BrokenLink, search: Search) -> Diagnosis {
    let caller = link.caller.class;
    let (from, symptom) = (world.loader_of(caller), Symptom::Link(link.clone()));
    match (&link.failure, link.culprit()) {
        (LinkFailure::Constraint(_, twins), _) => defined_twice(world, **twins, symptom),
        (LinkFailure::Unloadable(failure), _) => of_failure(world, from, failure, symptom, search),
        (LinkFailure::Damaged(_), _) => {
            Diagnosis::new(Cause::BrokenClass, symptom, Name::class(world.class_name(caller)), from)
                .blaming([caller.root])
                .advising(Advice::ReplaceDamaged(caller.root))
        }
        // The class that lacks the method is the one to replace.
        (&LinkFailure::Unimplemented(api), _) if !world.roots[api.root].in_jdk => {
            Diagnosis::new(Cause::WrongVersion, symptom, Name::class(world.class_name(api)), from)
                .blaming([caller.root, api.root])
                .advising(Advice::BuildAgainst { root: api.root, user: caller.root })
        }
        (_, Some(culprit)) => wrong_version(world, from, culprit, Some(caller), symptom),
        (_, None) => missing(world, from, &Name::class(link.owner.as_str()), Some(caller), symptom, search),
    }
}
