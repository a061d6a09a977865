//! Which of a server's loaders are worth asking for a name.
//!
//! A server may have hundreds, and most have nothing to do with any one class.

use crate::model::{Kind, LoaderId, ModuleSystem, Name, Routing};
use crate::resolve::{Basis, Outcome, Walk, copies, copies_in_loader, walk};
use crate::world::World;

/// A walk from each application, and from each other loader that has loaded the name or else holds it. What was
/// observed comes first. Without a running JVM or a graph, it is a walk from each of `initiators`.
pub fn walks(world: &World, initiators: &[LoaderId], name: &Name) -> Vec<Walk> {
    let from = |loader: LoaderId| walk(world, loader, name);
    if world.observed().is_none() && !initiators.iter().any(|&initiator| world.is_server(initiator)) {
        return initiators.iter().copied().map(from).collect();
    }
    let applications = initiators.iter().copied().filter(|&initiator| !world.is_minor(initiator));
    let mut walks: Vec<Walk> = applications.map(from).collect();

    let observed = world.observed().filter(|_| name.kind == Kind::Class).into_iter();
    let loaded: Vec<_> =
        observed.flat_map(|all| all.ids_named(&name.path).map(|class| (class, all.class(class).loader))).collect();
    for &(class, definer) in &loaded {
        let shows_it =
            |walk: &Walk| walk.from == definer || (walk.loaded == Some(class) && walk.basis == Basis::Observed);
        if !walks.iter().any(shows_it) {
            walks.push(from(definer));
        }
    }
    if loaded.is_empty() {
        for copy in copies(world, name.kind, &name.path) {
            let holder = world.loader_of(copy);
            let shows_it = |walk: &Walk| world.descends_from(walk.from, holder) || walk.outcome.item() == Some(copy);
            if initiators.contains(&holder) && !walks.iter().any(shows_it) {
                walks.push(from(holder));
            }
        }
    }

    if walks.is_empty() {
        walks.extend(initiators.first().copied().map(from));
    }

    // A guess or a miss adds nothing to another loader's answer, unless it is about a copy of its own, or a webapp.
    let holds_it = |loader| !copies_in_loader(world, loader, name.kind, &name.path).is_empty();
    let says_something = |walk: &Walk| match walk.basis {
        Basis::Unknown => world.spec.ancestry(walk.from).any(holds_it) && (loaded.is_empty() || holds_it(walk.from)),
        _ => walk.outcome != Outcome::NotFound || is_deployed(world, walk.from),
    };
    if walks.iter().any(says_something) {
        walks.retain(says_something);
    }
    walks.sort_by_key(|walk| walk.basis != Basis::Observed);
    walks
}

/// True for a webapp, or a module of a deployment. A framework has too many bundles for each miss to be news.
fn is_deployed(world: &World, loader: LoaderId) -> bool {
    let is_deployed_module = |routing: &Routing| !routing.is_server && routing.system != ModuleSystem::Osgi;
    world.loaders[loader].policy.is_webapp() || world.routing(loader).is_some_and(is_deployed_module)
}
