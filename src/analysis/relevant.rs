//! Which of a running JVM's loaders are worth asking for a name.
//!
//! A server may have hundreds, and most have nothing to do with any one class.

use crate::model::{Kind, LoaderId, Name};
use crate::resolve::{Basis, Outcome, Walk, copies, copies_in_loader, walk};
use crate::world::World;

/// A walk from each application, and from each other loader that has loaded the name or else holds it. What was
/// observed comes first. Where nothing was observed, it is a walk from each of `initiators`.
pub fn walks(world: &World, initiators: &[LoaderId], name: &Name) -> Vec<Walk> {
    let from = |loader: LoaderId| walk(world, loader, name);
    let Some(observed) = world.observed() else { return initiators.iter().copied().map(from).collect() };
    let applications = initiators.iter().copied().filter(|&initiator| observed.loaders[initiator].is_application);
    let mut walks: Vec<Walk> = applications.map(from).collect();

    let loaded: Vec<_> = observed.ids_named(&name.path).filter(|_| name.kind == Kind::Class).collect();
    for &class in &loaded {
        let definer = observed.class(class).loader;
        let shows_it =
            |walk: &Walk| walk.from == definer || (walk.loaded == Some(class) && walk.basis == Basis::Observed);
        if !walks.iter().any(shows_it) {
            walks.push(from(definer));
        }
    }
    if loaded.is_empty() {
        for copy in copies(world, name.kind, &name.path) {
            let holder = world.loader_of(copy);
            let shows_it = |walk: &Walk| world.descends_from(walk.from, holder);
            if initiators.contains(&holder) && !walks.iter().any(shows_it) {
                walks.push(from(holder));
            }
        }
    }

    // A guess or a miss adds nothing to another loader's answer, unless it is about a copy of its own, or a webapp.
    let holds_it = |loader| !copies_in_loader(world, loader, name.kind, &name.path).is_empty();
    let says_something = |walk: &Walk| match walk.basis {
        Basis::Unknown => world.spec.ancestry(walk.from).any(holds_it) && (loaded.is_empty() || holds_it(walk.from)),
        _ => walk.outcome != Outcome::NotFound || world.loaders[walk.from].policy.is_webapp(),
    };
    if walks.iter().any(says_something) {
        walks.retain(says_something);
    }
    walks.sort_by_key(|walk| walk.basis != Basis::Observed);
    walks
}
