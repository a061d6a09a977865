//! Which classes may name which, by packages, modules and nests.

use super::find_class;
use crate::classfile::Flags;
use crate::model::Module;
use crate::model::name::package_of;
use crate::world::{Item, World};

/// Whether code in `user` may name the class `used`.
pub fn is_accessible(world: &World, user: Item, used: Item) -> bool {
    if world.roots[user.root].in_jdk {
        return true;
    }
    let is_open = match (world.module_of(user.root), world.module_of(used.root)) {
        (None, _) => is_open_to_the_class_path(world, used),
        _ if !is_public(world, used) => false,
        (Some(reader), None) => reader.automatic || reader.reads.contains(Module::UNNAMED),
        (Some(reader), Some(owner)) => {
            let is_exported = || owner.exports_to(package_of(world.class_name(used)), &reader.name);
            reader.name == owner.name || (reader.reads.contains(&owner.name) && is_exported())
        }
    };
    is_open || world.share_a_package(user, used)
}

/// Whether any class that is in no module may name it.
pub fn is_open_to_the_class_path(world: &World, used: Item) -> bool {
    let is_exported = |owner: &Module| {
        let package = package_of(world.class_name(used));
        // Up to Java 15 the packages that Java 8 had stay open to the class path.
        let grandfathered = world.release().is_some_and(|release| release < 16)
            && world.roots[used.root].in_jdk
            && !package.starts_with("jdk/internal/");
        grandfathered || owner.exports_to(package, Module::UNNAMED)
    };
    is_public(world, used) && world.module_of(used.root).is_none_or(is_exported)
}

fn is_public(world: &World, class: Item) -> bool {
    world.class(class).ok().is_none_or(|class| class.flags.intersects(Flags::PUBLIC))
}

/// Whether two classes may use each other's private members.
pub fn are_nestmates(world: &World, one: Item, other: Item) -> bool {
    nest_host(world, one) == nest_host(world, other)
}

/// The host of a class's nest. A class that its declared host does not list is its own host.
fn nest_host(world: &World, member: Item) -> Item {
    let confirmed = || {
        let class = world.class(member).ok()?;
        let host = find_class(world, world.loader_of(member), class.nest_host?)?;
        (world.class(host).ok()?.has_in_its_nest(class.name) && world.share_a_package(member, host)).then_some(host)
    };
    confirmed().unwrap_or(member)
}
