//! From a failure to its cause, the roots at fault and a fix. `check` and `explain` share all of it.
//!
//! A *symptom* is a `Diagnostic` that so far says only what fails. Each function here takes one, and adds the cause.

mod cause;
mod defined_twice;
mod incompatible;
mod initialization;
mod missing;
mod shadowed;
mod split_package;
pub mod symptom;

pub use cause::Cause;
pub use defined_twice::defined_twice;
pub use incompatible::{of_failure, wrong_version};
pub use initialization::{INITIALIZER, Initialization};
pub use missing::{Search, missing};
pub(super) use shadowed::copy_shadowed_by_the_jdk;
pub use shadowed::{copy_that_links, lacking_dependency, other_order, shadowed, with_what_ifs, working_copy};
pub use split_package::split_package;

use super::diagnostic::Diagnostic;
use crate::link::{BrokenLink, LinkFailure};
use crate::model::Name;
use crate::world::World;

pub fn of_link(world: &World, link: &BrokenLink) -> Diagnostic {
    let is_a_constraint = matches!(link.failure, LinkFailure::Constraint(..));
    match copy_that_links(world, link).filter(|_| !is_a_constraint) {
        Some((loaded, other)) => shadowed(world, symptom::of_link(world, link), loaded, other),
        None => of_unshadowed_link(world, link, Search::Thorough),
    }
}

/// For a reference that no shadowed copy would satisfy.
pub fn of_unshadowed_link(world: &World, link: &BrokenLink, search: Search) -> Diagnostic {
    let (caller, symptom) = (link.caller.class, symptom::of_link(world, link));
    match (&link.failure, link.culprit()) {
        (LinkFailure::Constraint(_, copies), _) => defined_twice(world, symptom, **copies),
        (LinkFailure::Unloadable(failure), _) => of_failure(world, symptom, failure, search),
        (LinkFailure::Damaged(_), _) => incompatible::damaged(world, symptom, caller),
        (_, Some(api)) if link.unimplemented_type().is_some() && !world.roots[api.root].in_jdk => {
            incompatible::unimplemented(world, symptom, api, caller.root)
        }
        (_, Some(culprit)) => wrong_version(world, symptom, culprit, Some(caller)),
        (_, None) => missing(world, symptom, &Name::class(link.owner.as_str()), Some(caller), search),
    }
}
