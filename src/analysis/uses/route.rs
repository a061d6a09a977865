//! Why a jar is reached. Reachability errs towards too much, so it alone cannot tell the pool in use from a spare one.

use super::data_sources::{Driver, Pool, driver, pool};
use super::{Standing, Use, Way};
use crate::link::{CodeLocation, Likelihood, Linker, Roles};
use crate::model::{Kind, LoaderId};
use crate::resolve::find;
use crate::world::{Item, RootId, World};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Route {
    /// Reached code of the application itself refers to it.
    OwnCode(Use),
    /// Plain calls lead from an entry point into it, last through this root.
    Calls(RootId),
    Pool(Pool),
    Driver(Driver),
    /// Only a file that lists the providers of this service leads to it.
    Provider(Item),
    /// This code tests for one of its classes, or has it as a condition, and uses it only if it is there.
    Optional(CodeLocation),
}

/// True for a class folder, the application's own jar, and any jar with its main class.
pub fn is_the_application(world: &World, roles: &Roles, root: RootId) -> bool {
    roles.is_own(root) || has_the_main_class(world, root)
}

/// A container's main class does not count.
pub fn has_the_main_class(world: &World, root: RootId) -> bool {
    let mut mains = world.spec.mains.iter().filter_map(|main| find(world, main.loader, Kind::Class, &main.class));
    !world.roots[root].root.is_platform && mains.any(|main| main.root == root)
}

/// `None` if none of these describes it. `uses` are the references to `root`.
pub(super) fn route(
    linker: &Linker,
    roles: &Roles,
    from: LoaderId,
    root: RootId,
    standing: &Standing,
    uses: &[Use],
) -> Option<Route> {
    let world = linker.world;
    let reached = || uses.iter().filter(|one| one.reached.is_some_and(|reached| !reached.is_guessed));
    let of_one_root = uses.chunk_by(|one, next| one.caller.class.root == next.caller.class.root);
    let own = of_one_root.filter(|uses| is_the_application(world, roles, uses[0].caller.class.root)).flatten();
    let own = own.filter(|one| one.way != Way::Provider && one.reached.is_some());
    if let Some(&surest) = own.min_by_key(|one| (one.way >= Way::Signature, one.reached, one.way != Way::Call)) {
        return Some(Route::OwnCode(surest));
    }
    let selected =
        pool(world, from, root).map(Route::Pool).or_else(|| driver(linker, roles, from, root).map(Route::Driver));
    let Standing::Reached(how, path) = standing else { return selected.filter(|_| *standing == Standing::Unreached) };
    let last_outside = path.iter().map(|place| place.class.root).take_while(|&other| other != root).last();
    if let Some(through) = last_outside.filter(|_| how.likelihood <= Likelihood::Called && !how.is_guessed) {
        return Some(Route::Calls(through));
    }
    let provider =
        reached().find(|one| one.way == Way::Provider).filter(|_| reached().all(|one| one.way == Way::Provider));
    let test = reached().find(|one| one.way == Way::Name && tests_for_it(world, one));
    selected.or(provider.map(|one| Route::Provider(one.caller.class))).or(test.map(|one| Route::Optional(one.caller)))
}

fn tests_for_it(world: &World, one: &Use) -> bool {
    use crate::classfile::Usage::{Condition, Probe};
    let mut references = world.code(one.caller.class).references();
    references.any(|reference| reference.owner() == one.class && matches!(reference.usage(), Probe | Condition))
}
