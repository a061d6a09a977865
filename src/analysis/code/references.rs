//! Where the references in one class lead, and which of them fail.

use crate::facts::{ClassName, Signature};
use crate::link::{BrokenLink, Linker, Lookup};
use crate::model::Kind;
use crate::resolve::{copies, find, is_a_guess};
use crate::world::{Item, World};

/// What the class's own loader gets for a reference.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Referent {
    /// With the class that declares it, which may be a supertype of the one that is named.
    Member(Item, Signature),
    Class(Item),
    /// The class is not found, or the loader's choice is not known.
    Unresolved,
}

pub struct References<'w> {
    linker: Linker<'w>,
    class: Item,
    broken: Vec<BrokenLink>,
}

impl<'w> References<'w> {
    pub fn of(world: &'w World, class: Item) -> Self {
        let (linker, loader) = (Linker::new(world), world.loader_of(class));
        // A shadowed copy is never linked, and nothing is known to fail in a loader that is not modelled.
        let is_linked = !world.is_unplaced(loader)
            && !world.roots[class.root].in_jdk
            && find(world, loader, Kind::Class, world.class_name(class)) == Some(class);
        let has_a_candidate = |name: ClassName| {
            copies(world, Kind::Class, name.as_str()).iter().any(|&copy| world.is_unplaced(world.loader_of(copy)))
        };
        let mut broken = if is_linked { linker.broken_links(class) } else { Vec::new() };
        broken.retain(|link| !link.missing_class().is_some_and(has_a_candidate));
        Self { linker, class, broken }
    }

    /// Adds a failure that took more than this class to find.
    pub fn add(&mut self, link: BrokenLink) {
        self.broken.push(link);
    }

    /// Why a reference in `method` fails. Where a class is missing, each reference to it does.
    pub fn failure(&self, method: Option<Signature>, owner: &str, member: Option<Signature>) -> Option<&BrokenLink> {
        self.broken.iter().find(|link| {
            link.caller.method == method
                && link.owner.as_str() == owner
                && (link.member == member || link.missing_class().is_some())
        })
    }

    pub fn referent(&self, owner: &str, member: Option<Signature>) -> Referent {
        let world = self.linker.world;
        let loader = world.loader_of(self.class);
        let class = match owner == world.class_name(self.class) {
            true => Some(self.class),
            false if world.is_unplaced(loader) || is_a_guess(world, loader, Kind::Class, owner) => None,
            false => find(world, loader, Kind::Class, owner),
        };
        let Some(class) = class else { return Referent::Unresolved };
        match member.map(|member| self.linker.hierarchy.member(class, member)) {
            Some(Lookup::Found(declarer, _, member)) => Referent::Member(declarer, member.signature),
            _ => Referent::Class(class),
        }
    }
}
