//! Resolves everything that a class names, from its defining loader, and reports what fails.

use super::broken::{BrokenLink, CodeLocation, LinkFailure};
use super::configuration::broken_imports;
use super::hierarchy::{Hierarchy, Lookup};
use super::resolution::{LinksFor, Resolution, Resolutions};
use crate::classfile::{Dispatch, Flags, Guards, Usage};
use crate::facts::{ClassName, Code, Defect, Member, Reference, Shape, Signature};
use crate::model::name::package_of;
use crate::model::{LoaderId, Policy};
use crate::resolve::{
    Failure, FailureKind, are_nestmates, define, find_class, is_accessible, is_open_to_the_class_path,
};
use crate::world::{Item, World};
use oxc_index::IndexVec;

/// Resolves references and caches the results. All threads share one.
pub struct Linker<'w> {
    pub world: &'w World,
    pub hierarchy: Hierarchy<'w>,
    resolutions: IndexVec<LoaderId, Resolutions>,
}

/// The class that makes a reference, or a group of classes with the same access rights.
#[derive(Clone, Copy)]
enum Caller {
    Class(Item),
    /// Any class in the same run-time package as this one, outside a named module.
    SamePackage(Item),
    /// Any class of this loader outside a named module. It can access only what is public.
    Unrelated(LoaderId),
}

impl<'w> Linker<'w> {
    pub fn new(world: &'w World) -> Self {
        let resolutions = world.loaders.iter().map(|_| Resolutions::default()).collect();
        Self { world, hierarchy: Hierarchy::new(world), resolutions }
    }

    #[inline]
    pub fn resolve(&self, loader: LoaderId, reference: Reference) -> Resolution {
        self.resolutions[loader].get_or_resolve(reference, || self.resolve_uncached(loader, reference))
    }

    #[inline(never)]
    fn resolve_uncached(&self, loader: LoaderId, reference: Reference) -> Resolution {
        let owner = find_class(self.world, loader, reference.owner());
        let lookup = owner.zip(reference.member()).map(|(owner, member)| self.hierarchy.member(owner, member));
        let member = if let Some(Lookup::Found(declarer, id, _)) = lookup { Some((declarer, id)) } else { None };
        let is_linked_for = |caller| self.failure(caller, reference, lookup).is_none();
        let same_package = || owner.filter(|&owner| self.world.loader_of(owner) == loader).map(Caller::SamePackage);
        let links_for = match is_linked_for(Caller::Unrelated(loader)) {
            true => LinksFor::All,
            false if same_package().is_some_and(is_linked_for) => LinksFor::Package,
            false => LinksFor::Nobody,
        };
        Resolution { links_for, member }
    }

    pub fn broken_links(&self, caller: Item) -> Vec<BrokenLink> {
        let mut broken = self.predicted_failures(caller);
        broken.retain(|link| !link.rests_on_a_guess(self.world) && !link.is_resolved_in_jvm(self.world));
        broken
    }

    fn predicted_failures(&self, caller: Item) -> Vec<BrokenLink> {
        let world = self.world;
        let code = world.code(caller);
        if let Err(failure) = define(world, caller) {
            return vec![self.unloadable(caller, failure)];
        }
        let Ok(class) = world.class(caller) else { return Vec::new() };
        let mut broken = self.broken_references(caller, class, code);
        broken.extend(broken_imports(world, caller));
        broken.extend(self.inheritance_failures(caller, class));
        broken.extend(code.defect().map(|defect| damaged(caller, class, defect)));
        broken
    }

    fn broken_references(&self, caller: Item, class: &Shape, code: &Code) -> Vec<BrokenLink> {
        let (loader, is_in_module) = (self.world.loader_of(caller), self.world.module_of(caller.root).is_some());
        // The fold has no branch, so the processor can load all the cached resolutions in parallel.
        let is_all_known =
            code.references().fold(!is_in_module, |all, one| all & self.resolutions[loader].is_known_to_link(one));
        if is_all_known {
            return Vec::new();
        }
        let package = package_of(class.name.as_str());
        let is_linked = |reference: Reference| match self.resolve(loader, reference).links_for {
            _ if is_in_module => false,
            LinksFor::All => true,
            LinksFor::Package => package_of(reference.owner().as_str()) == package,
            LinksFor::Nobody => false,
        };
        let mut broken: Vec<BrokenLink> = Vec::new();
        let suspects = code.references_by_member(|reference| !is_linked(reference));
        for (method, reference, guards) in suspects {
            let place = CodeLocation { class: caller, method: Some(class.members[method.index()].signature) };
            let Some(link) = self.link(place, reference, self.resolve(loader, reference), guards) else { continue };
            let mut in_method = broken.iter().rev().take_while(|known| known.caller == place);
            let is_repeat = |known: &BrokenLink| {
                (known.owner, known.member, known.guards) == (link.owner, link.member, link.guards)
                    && known.stops_the_class() == link.stops_the_class()
            };
            if !in_method.any(is_repeat) {
                broken.push(link);
            }
        }
        broken
    }

    fn link(
        &self,
        caller: CodeLocation,
        reference: Reference,
        resolution: Resolution,
        guards: Guards,
    ) -> Option<BrokenLink> {
        let world = self.world;
        let lookup = match resolution.member {
            Some((declarer, id)) => Some(Lookup::Found(declarer, id, world.class(declarer).ok()?.members[id.index()])),
            None => find_class(world, world.loader_of(caller.class), reference.owner())
                .zip(reference.member())
                .map(|(owner, member)| self.hierarchy.member(owner, member)),
        };
        let (failure, member) = self.failure(Caller::Class(caller.class), reference, lookup)?;
        Some(BrokenLink { caller, owner: reference.owner(), member, usage: Some(reference.usage()), guards, failure })
    }

    /// The link for a class that cannot be defined. A missing direct supertype counts as an ordinary missing class.
    fn unloadable(&self, caller: Item, failure: Box<Failure>) -> BrokenLink {
        match failure.kind {
            FailureKind::MissingSupertype(name) if failure.class == caller => {
                of_class(caller, name, None, LinkFailure::MissingClass)
            }
            _ => {
                let owner = ClassName::of(self.world.class_name(failure.kind.supertype().unwrap_or(failure.class)));
                of_class(caller, owner, None, LinkFailure::Unloadable(failure))
            }
        }
    }

    /// Why the reference fails, if it does. The member is `None` if the fault is in the class.
    fn failure(
        &self,
        caller: Caller,
        reference: Reference,
        lookup: Option<Lookup>,
    ) -> Option<(LinkFailure, Option<Signature>)> {
        let (world, usage) = (self.world, reference.usage());
        if !usage.is_linked() && usage != Usage::ForName {
            return None;
        }
        let Some(owner) = find_class(world, self.loader_of(caller), reference.owner()) else {
            let is_missing = !world.spec.may_be_provided(reference.owner().as_str());
            return is_missing.then_some((LinkFailure::MissingClass, None));
        };
        if let Some(failure) = self.class_failure(caller, owner, usage) {
            return Some((failure, None));
        }
        Some((self.member_failure(caller, owner, reference, lookup?)?, reference.member()))
    }

    fn loader_of(&self, caller: Caller) -> LoaderId {
        match caller {
            Caller::Class(item) | Caller::SamePackage(item) => self.world.loader_of(item),
            Caller::Unrelated(loader) => loader,
        }
    }

    fn class_failure(&self, caller: Caller, owner: Item, usage: Usage) -> Option<LinkFailure> {
        let world = self.world;
        if let Err(failure) = define(world, owner) {
            return Some(LinkFailure::Unloadable(failure));
        }
        let may_name_it = match caller {
            _ if usage == Usage::ForName => true,
            Caller::Class(item) => is_accessible(world, item, owner),
            Caller::SamePackage(_) => true,
            Caller::Unrelated(_) => is_open_to_the_class_path(world, owner),
        };
        if !may_name_it {
            return Some(LinkFailure::Inaccessible(owner));
        }
        (usage == Usage::New && world.class(owner).ok()?.flags.intersects(Flags::ABSTRACT))
            .then_some(LinkFailure::Uninstantiable(owner))
    }

    fn member_failure(&self, caller: Caller, owner: Item, reference: Reference, lookup: Lookup) -> Option<LinkFailure> {
        let usage = reference.usage();
        let is_static = match usage {
            Usage::Call { on_interface, .. } if on_interface != self.world.class(owner).ok()?.is_interface() => {
                return Some(LinkFailure::WrongKind(owner));
            }
            Usage::Call { dispatch, .. } => dispatch == Dispatch::Static,
            _ => usage == Usage::Field { is_static: true },
        };
        match lookup {
            Lookup::Unknown => None,
            Lookup::Missing => Some(LinkFailure::MissingMember(self.should_declare(caller, owner, reference))),
            Lookup::Found(declarer, _, member) if !self.may_use(caller, declarer, member) => {
                Some(LinkFailure::Inaccessible(declarer))
            }
            Lookup::Found(declarer, _, member) if member.flags.intersects(Flags::STATIC) != is_static => {
                Some(LinkFailure::Staticness(declarer))
            }
            Lookup::Found(declarer, _, member) => self.constraint(self.loader_of(caller), declarer, member),
        }
    }

    /// The class that should declare a missing member. The jars of one release agree with each other, so a member
    /// that is missing between them should have been inherited from another library.
    fn should_declare(&self, caller: Caller, owner: Item, reference: Reference) -> Item {
        let Caller::Class(caller) = caller else { return owner };
        let is_of_the_release = |item: Item| {
            let artifact = |item: Item| &self.world.identity(item.root).artifact;
            item.root == owner.root || artifact(item).is_released_with(artifact(owner))
        };
        let can_be_inherited = reference.member().is_some_and(|member| !member.is_constructor());
        let is_in_a_library = |item: &Item| !is_of_the_release(*item) && !self.world.roots[item.root].in_jdk;
        self.hierarchy
            .supertypes(owner)
            .find(is_in_a_library)
            .filter(|_| can_be_inherited && is_of_the_release(caller))
            .unwrap_or(owner)
    }

    fn may_use(&self, caller: Caller, declarer: Item, member: Member) -> bool {
        match caller {
            _ if member.flags.intersects(Flags::PUBLIC) => true,
            Caller::Unrelated(_) => false,
            Caller::SamePackage(item) => {
                !member.flags.intersects(Flags::PRIVATE) && self.world.share_a_package(item, declarer)
            }
            Caller::Class(caller) if member.flags.intersects(Flags::PRIVATE) => {
                are_nestmates(self.world, caller, declarer)
            }
            Caller::Class(caller) => {
                let inherits_it = || self.hierarchy.is_subtype(caller, declarer) || !self.hierarchy.is_complete(caller);
                (member.flags.intersects(Flags::PROTECTED) && inherits_it())
                    || self.world.share_a_package(caller, declarer)
            }
        }
    }

    /// True if the two loaders may resolve a name differently. The JVM's own loaders delegate first, so they cannot.
    fn may_disagree(&self, loader: LoaderId, declarer: Item) -> bool {
        loader != self.world.loader_of(declarer) && self.world.loaders[loader].policy != Policy::Builtin
    }

    /// Checks the loader constraints (JVMS 5.3.4): both loaders must resolve the member's signature alike.
    fn constraint(&self, loader: LoaderId, declarer: Item, member: Member) -> Option<LinkFailure> {
        let world = self.world;
        if !self.may_disagree(loader, declarer) {
            return None;
        }
        member.signature.classes().find_map(|name| {
            let own = find_class(world, loader, name)?;
            let theirs = find_class(world, world.loader_of(declarer), name)?;
            (own != theirs && define(world, own).is_ok())
                .then(|| LinkFailure::Constraint(declarer, Box::new([own, theirs])))
        })
    }

    /// Finds unimplemented abstract methods, and overrides that violate a loader constraint, between different jars.
    fn inheritance_failures(&self, item: Item, class: &Shape) -> Vec<BrokenLink> {
        let (world, loader) = (self.world, self.world.loader_of(item));
        let is_concrete = !class.flags.intersects(Flags::ABSTRACT) && self.hierarchy.is_complete(item);
        let is_abstract = |member: &Member| member.flags.intersects(Flags::ABSTRACT);
        let has_an_abstract_method =
            |other| world.class(other).is_ok_and(|other| other.members.iter().any(is_abstract));
        let is_suspect = |other: Item| {
            other.root != item.root
                && (self.may_disagree(loader, other) || (is_concrete && has_an_abstract_method(other)))
        };
        if !self.hierarchy.supertypes(item).any(is_suspect) {
            return Vec::new();
        }
        let (types, mut broken) = (self.hierarchy.types(item), Vec::<BrokenLink>::new());
        for &(declarer, supertype) in types.iter().filter(|&&(other, _)| is_suspect(other)) {
            let may_disagree = self.may_disagree(loader, declarer);
            for &method in supertype.members.iter().filter(|member| member.is_virtual()) {
                let lacks_body =
                    is_concrete && method.flags.intersects(Flags::ABSTRACT) && !has_body(&types, method.signature);
                let failure = if lacks_body && !self.hierarchy.may_be_objects(method.signature) {
                    Some(LinkFailure::Unimplemented(declarer))
                } else if may_disagree && class.member(method.signature).is_some() {
                    self.constraint(loader, declarer, method)
                } else {
                    None
                };
                let is_new = |_: &LinkFailure| broken.iter().all(|known| known.member != Some(method.signature));
                let link = failure
                    .filter(is_new)
                    .map(|failure| of_class(item, supertype.name, Some(method.signature), failure));
                broken.extend(link);
            }
        }
        broken
    }
}

/// True if the method is implemented. The nearest class decides; among interfaces, any default method will do.
fn has_body(types: &[(Item, &Shape)], method: Signature) -> bool {
    for (_, class) in types {
        match class.member(method).filter(Member::is_virtual) {
            Some(found) if !found.flags.intersects(Flags::ABSTRACT) => return true,
            Some(_) if !class.is_interface() => return false,
            _ => {}
        }
    }
    false
}

pub(super) fn of_class(class: Item, owner: ClassName, member: Option<Signature>, failure: LinkFailure) -> BrokenLink {
    BrokenLink {
        caller: CodeLocation { class, method: None },
        owner,
        member,
        usage: None,
        guards: Guards::default(),
        failure,
    }
}

fn damaged(item: Item, class: &Shape, defect: &Defect) -> BrokenLink {
    let mut link = of_class(item, class.name, None, LinkFailure::Damaged(Box::new(defect.clone())));
    if let Defect::Instructions(method, _) = defect {
        link.caller.method = Some(class.members[method.index()].signature);
    }
    link
}
