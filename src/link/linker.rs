//! Resolves everything that a class names, from its defining loader, and reports what fails.

use super::broken::{BrokenLink, CodeLocation, LinkFailure};
use super::configuration::broken_imports;
use super::hierarchy::{Hierarchy, Lookup};
use super::links::Links;
use super::resolution::{LinksFor, Resolution, Resolutions};
use super::selection::RepeatedDefaults;
use crate::classfile::{Dispatch, Flags, Guards, Usage};
use crate::facts::{ClassName, Code, Defect, Member, Reference, Shape, Signature, Use, Used};
use crate::model::name::package_of;
use crate::model::{LoaderId, Policy};
use crate::resolve::{
    Failure, FailureKind, are_nestmates, define, find_class, is_accessible, is_open_to_the_class_path,
};
use crate::world::{Item, World};
use foldhash::HashMap;
use oxc_index::IndexVec;
use std::sync::Arc;

/// Resolves references and caches the results. All threads share one.
pub struct Linker<'w> {
    pub world: &'w World,
    pub hierarchy: Hierarchy<'w>,
    pub(super) resolutions: Arc<IndexVec<LoaderId, Resolutions>>,
    pub(super) repeated_defaults: RepeatedDefaults,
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
        let resolutions = Arc::new(world.loaders.iter().map(|_| Resolutions::default()).collect());
        Self { world, hierarchy: Hierarchy::new(world), resolutions, repeated_defaults: Default::default() }
    }

    /// With the resolutions that were made for `links`, which must be this world's.
    pub fn resuming(world: &'w World, links: &Links) -> Self {
        Self { resolutions: links.resolutions.clone(), ..Self::new(world) }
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
        broken.extend(self.missing_lambda_types(caller, class, code));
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
        // Each reference is checked once: that may read the class file again, and a generated parser repeats the same
        // reference thousands of times.
        let mut verdicts = HashMap::default();
        for (method, reference, guards) in suspects {
            let verdict = verdicts.entry(reference).or_insert_with(|| self.failure_from(caller, reference));
            let Some((failure, member)) = verdict.clone() else { continue };
            let place = CodeLocation { class: caller, method: Some(class.members[method.index()].signature) };
            let (owner, usage) = (reference.owner(), Some(reference.usage()));
            let link = BrokenLink { caller: place, owner, member, usage, guards, failure };
            for link in self.for_each_method_of_a_lambda(link, reference) {
                let mut in_method = broken.iter().rev().take_while(|known| known.caller == place);
                let is_repeat = |known: &BrokenLink| {
                    (known.owner, known.member, known.guards) == (link.owner, link.member, link.guards)
                        && known.stops_the_class() == link.stops_the_class()
                };
                if !in_method.any(is_repeat) {
                    broken.push(link);
                }
            }
        }
        broken
    }

    /// A lambda may lack several methods, and each fails only if it is called. Any other link stays as it is.
    fn for_each_method_of_a_lambda(&self, link: BrokenLink, reference: Reference) -> Vec<BrokenLink> {
        let of_lambda = || {
            let implemented =
                reference.member().filter(|_| link.member.is_some() && link.usage == Some(Usage::Lambda))?;
            let interface = find_class(self.world, self.world.loader_of(link.caller.class), link.owner)?;
            let failures = self.lambda_failures(interface, implemented).into_iter();
            Some(
                failures
                    .map(|(method, failure)| BrokenLink { member: Some(method), failure, ..link.clone() })
                    .collect(),
            )
        };
        of_lambda().unwrap_or_else(|| vec![link])
    }

    /// Creating a lambda resolves every class in the descriptor of its body (JVMS 5.4.3.5), as no plain call does.
    fn missing_lambda_types(&self, caller: Item, class: &Shape, code: &Code) -> Vec<BrokenLink> {
        let (world, mut broken) = (self.world, Vec::new());
        let is_absent = |name: &ClassName| {
            find_class(world, world.loader_of(caller), *name).is_none() && !world.spec.may_be_provided(name.as_str())
        };
        let members = class.numbered_members();
        for (body, member) in members.filter(|(_, member)| member.flags.contains(Flags::PRIVATE | Flags::SYNTHETIC)) {
            let Some(owner) =
                member.signature.classes().find(is_absent).filter(|_| member.name().starts_with("lambda$"))
            else {
                continue;
            };
            for (id, creator) in class.numbered_members() {
                let creates_it = |one: &&Use| matches!(one.used(), Used::OwnMethod { method, .. } if method == body);
                broken.extend(code.uses_of(id).iter().find(creates_it).map(|one| BrokenLink {
                    caller: CodeLocation { class: caller, method: Some(creator.signature) },
                    usage: Some(Usage::Type),
                    guards: one.guards(),
                    ..of_class(caller, owner, None, LinkFailure::MissingClass)
                }));
            }
        }
        broken
    }

    fn failure_from(&self, caller: Item, reference: Reference) -> Option<(LinkFailure, Option<Signature>)> {
        let (world, loader) = (self.world, self.world.loader_of(caller));
        let lookup = match self.resolve(loader, reference).member {
            Some((declarer, id)) => Some(Lookup::Found(declarer, id, world.class(declarer).ok()?.members[id.index()])),
            None => find_class(world, loader, reference.owner())
                .zip(reference.member())
                .map(|(owner, member)| self.hierarchy.member(owner, member)),
        };
        self.failure(Caller::Class(caller), reference, lookup)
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
        if usage == Usage::Lambda {
            let (method, failure) = self.lambda_failures(owner, reference.member()?).into_iter().next()?;
            return Some((failure, Some(method)));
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
        let class = || world.class(owner).ok();
        match usage {
            Usage::New if class()?.flags.intersects(Flags::ABSTRACT) => Some(LinkFailure::Uninstantiable(owner)),
            Usage::Lambda if !class()?.is_interface() => Some(LinkFailure::WrongKind(owner)),
            Usage::Lambda if !class()?.permitted_subclasses().is_empty() => Some(LinkFailure::Sealed(owner)),
            Usage::Catch => {
                let throwable = ClassName::of("java/lang/Throwable");
                let is_throwable = self.hierarchy.types(owner).iter().any(|(_, class)| class.name == throwable);
                (!is_throwable && self.hierarchy.is_complete(owner))
                    .then_some(LinkFailure::NotASubclass(owner, throwable))
            }
            _ => None,
        }
    }

    fn member_failure(&self, caller: Caller, owner: Item, reference: Reference, lookup: Lookup) -> Option<LinkFailure> {
        let usage = reference.usage();
        let is_static = match usage {
            Usage::Call { on_interface, .. } if on_interface != self.world.class(owner).ok()?.is_interface() => {
                return Some(LinkFailure::WrongKind(owner));
            }
            Usage::Call { dispatch, .. } => dispatch == Dispatch::Static,
            _ => matches!(usage, Usage::Field { is_static: true, .. }),
        };
        match lookup {
            Lookup::Unknown => None,
            Lookup::Missing => Some(LinkFailure::MissingMember(self.should_declare(caller, owner, reference))),
            Lookup::Found(declarer, _, member) if !self.may_use(caller, owner, declarer, member) => {
                Some(LinkFailure::Inaccessible(declarer))
            }
            Lookup::Found(declarer, _, member) if member.flags.intersects(Flags::STATIC) != is_static => {
                Some(LinkFailure::Staticness(declarer))
            }
            Lookup::Found(declarer, _, member) => self
                .constraint(self.loader_of(caller), declarer, member)
                .or_else(|| self.instruction_failure(caller, owner, reference, (declarer, member))),
        }
    }

    /// What the instruction itself asks of a member that resolves (JVMS 6.5).
    fn instruction_failure(
        &self,
        caller: Caller,
        owner: Item,
        reference: Reference,
        (declarer, member): (Item, Member),
    ) -> Option<LinkFailure> {
        match (reference.usage(), caller) {
            (_, Caller::Class(caller)) if caller == declarer => None,
            (Usage::Field { is_write: true, .. }, _) if member.flags.intersects(Flags::FINAL) => {
                Some(LinkFailure::FinalField(declarer))
            }
            // javac writes bridges that call an abstract method, in classes whose subclasses override them.
            (Usage::Call { dispatch: Dispatch::Direct, .. }, Caller::Class(caller))
                if caller.root == declarer.root && !member.is_constructor() =>
            {
                None
            }
            (Usage::Call { dispatch: Dispatch::Direct, .. }, _) if !member.is_constructor() => {
                self.super_call_failure(owner, declarer, member)
            }
            (_, Caller::Class(caller)) => self
                .is_protected_from(caller, owner, reference, (declarer, member))
                .then_some(LinkFailure::ProtectedReceiver(declarer)),
            _ => None,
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

    /// Access control (JVMS 5.4.4). `owner` is the class that the reference names.
    fn may_use(&self, caller: Caller, owner: Item, declarer: Item, member: Member) -> bool {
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
                let is_subtype = |item, of| self.hierarchy.is_subtype(item, of) || !self.hierarchy.is_complete(item);
                let inherits_it = || {
                    let is_static = member.flags.intersects(Flags::STATIC);
                    is_subtype(caller, declarer)
                        && (is_static || is_subtype(caller, owner) || is_subtype(owner, caller))
                };
                (member.flags.intersects(Flags::PROTECTED) && inherits_it())
                    || self.world.share_a_package(caller, declarer)
            }
        }
    }

    /// True if the two loaders may resolve a name differently. The JVM's own loaders delegate first, so they cannot.
    pub(super) fn may_disagree(&self, loader: LoaderId, declarer: Item) -> bool {
        loader != self.world.loader_of(declarer) && self.world.loaders[loader].policy != Policy::Builtin
    }

    /// Checks the loader constraints (JVMS 5.3.4): both loaders must resolve the member's signature alike.
    pub(super) fn constraint(&self, loader: LoaderId, declarer: Item, member: Member) -> Option<LinkFailure> {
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
