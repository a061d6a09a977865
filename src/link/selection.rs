//! Method selection (JVMS 5.4.6): which body a call runs on an object of some class, and what fails if none does.

use super::broken::{BrokenLink, LinkFailure};
use super::linker::{Linker, of_class};
use crate::classfile::Flags;
use crate::facts::{Member, Shape, Signature};
use crate::files::locked;
use crate::world::Item;
use foldhash::HashMap;
use std::sync::{Arc, Mutex};

/// A class and its supertypes, as `Hierarchy::types` gives them.
type Types<'a> = [(Item, &'a Shape)];

/// For each set of interfaces, the methods that several of them give a default. Most sets occur in many classes.
pub type RepeatedDefaults = Mutex<HashMap<Vec<Item>, Arc<[Signature]>>>;

enum Selected {
    Body(Item, Member),
    /// The nearest declaration is this type's, and is abstract.
    Abstract(Item),
    /// Neither interface extends the other, and both have a default.
    Conflict([Item; 2]),
}

fn is_abstract(member: &Member) -> bool {
    member.flags.intersects(Flags::ABSTRACT)
}

fn has_body(member: &Member) -> bool {
    member.is_virtual() && !is_abstract(member)
}

impl Linker<'_> {
    /// Finds methods that have no single body, and overrides that violate a loader constraint, between different jars.
    pub(super) fn inheritance_failures(&self, item: Item, class: &Shape) -> Vec<BrokenLink> {
        let (world, loader) = (self.world, self.world.loader_of(item));
        let is_concrete = !class.flags.intersects(Flags::ABSTRACT) && self.hierarchy.is_complete(item);
        let has_an_abstract_method =
            |other| world.class(other).is_ok_and(|other| other.members.iter().any(is_abstract));
        let is_suspect = |other: Item| {
            other.root != item.root
                && (self.may_disagree(loader, other) || (is_concrete && has_an_abstract_method(other)))
        };
        let mut broken = if is_concrete { self.failing_defaults(item, class) } else { Vec::new() };
        if !self.hierarchy.supertypes(item).any(is_suspect) {
            return broken;
        }
        let types = self.hierarchy.types(item);
        for &(declarer, supertype) in types.iter().filter(|&&(other, _)| is_suspect(other)) {
            let may_disagree = self.may_disagree(loader, declarer);
            for &method in supertype.members.iter().filter(|member| member.is_virtual()) {
                let unselectable =
                    (is_concrete && is_abstract(&method)).then(|| self.selection_failure(&types, declarer, method));
                let failure = unselectable.flatten().or_else(|| {
                    let is_overridden = may_disagree && class.member(method.signature).is_some();
                    is_overridden.then(|| self.constraint(loader, declarer, method))?
                });
                let is_new = |_: &LinkFailure| broken.iter().all(|known| known.member != Some(method.signature));
                let link = failure
                    .filter(is_new)
                    .map(|failure| of_class(item, supertype.name, Some(method.signature), failure));
                broken.extend(link);
            }
        }
        broken
    }

    /// The default methods of other jars that conflict, or that a non-public method of the class overrides.
    fn failing_defaults(&self, item: Item, class: &Shape) -> Vec<BrokenLink> {
        let world = self.world;
        let has_defaults = |&other: &Item| {
            world.class(other).is_ok_and(|other| other.is_interface() && other.members.iter().any(has_body))
        };
        if !self.hierarchy.supertypes(item).any(|other| other.root != item.root && has_defaults(&other)) {
            return Vec::new();
        }
        let mut interfaces: Vec<Item> = self.hierarchy.supertypes(item).filter(has_defaults).collect();
        interfaces.sort_unstable();
        interfaces.dedup();
        let repeated = (interfaces.len() > 1).then(|| self.conflicting_defaults(&interfaces));
        let inherited = repeated.iter().flat_map(|all| all.iter().copied());
        let inherited = inherited.filter(|&method| class.member(method).is_none());
        let hidden = class.members.iter().filter(|own| own.is_virtual() && !own.flags.intersects(Flags::PUBLIC));
        let mut types = None;
        let failing = inherited.chain(hidden.map(|own| own.signature)).filter_map(|signature| {
            let mut of_other_jars = interfaces.iter().copied().filter(|other| other.root != item.root);
            let (declarer, interface, method) = of_other_jars.find_map(|other| {
                let interface = world.class(other).ok()?;
                Some((other, interface, interface.member(signature).filter(has_body)?))
            })?;
            let types = types.get_or_insert_with(|| self.hierarchy.types(item));
            Some(of_class(item, interface.name, Some(signature), self.selection_failure(types, declarer, method)?))
        });
        failing.collect()
    }

    /// The methods for which these interfaces alone select no single default.
    fn conflicting_defaults(&self, interfaces: &[Item]) -> Arc<[Signature]> {
        if let Some(known) = locked(&self.repeated_defaults).get(interfaces) {
            return known.clone();
        }
        let types: Vec<(Item, &Shape)> =
            interfaces.iter().filter_map(|&item| Some((item, self.world.class(item).ok()?))).collect();
        let (mut counts, mut repeated) = (HashMap::<Signature, usize>::default(), Vec::new());
        for method in types.iter().flat_map(|(_, interface)| &interface.members).filter(|member| has_body(member)) {
            let count = counts.entry(method.signature).or_default();
            *count += 1;
            repeated.extend((*count == 2).then_some(method.signature));
        }
        repeated.retain(|&method| matches!(self.most_specific(&types, method), Some(Selected::Conflict(_))));
        locked(&self.repeated_defaults).entry(interfaces.to_vec()).or_insert(repeated.into()).clone()
    }

    /// Why a call of `declarer`'s method fails on an object with these types, if it does.
    fn selection_failure(&self, types: &Types, declarer: Item, method: Member) -> Option<LinkFailure> {
        let is_of_an_interface = || self.world.class(declarer).is_ok_and(Shape::is_interface);
        match self.select(types, declarer, method)? {
            Selected::Body(owner, body) if !body.flags.intersects(Flags::PUBLIC) && is_of_an_interface() => {
                Some(LinkFailure::NotPublic(declarer, owner))
            }
            Selected::Body(..) => None,
            Selected::Abstract(_) if self.hierarchy.may_be_objects(method.signature) => None,
            Selected::Abstract(_) if is_abstract(&method) => Some(LinkFailure::Unimplemented(declarer)),
            Selected::Abstract(nearest) => Some(LinkFailure::Unimplemented(nearest)),
            Selected::Conflict([one, other]) if other == declarer => Some(LinkFailure::ConflictingDefaults(other, one)),
            Selected::Conflict([one, other]) => Some(LinkFailure::ConflictingDefaults(one, other)),
        }
    }

    /// The nearest class that can override the method decides, and failing that the interfaces.
    fn select(&self, types: &Types, declarer: Item, method: Member) -> Option<Selected> {
        let is_open = |member: Member| member.flags.intersects(Flags::PUBLIC | Flags::PROTECTED);
        let in_classes = || {
            let classes = types.iter().filter(|(_, class)| !class.is_interface());
            classes
                .filter_map(|&(item, class)| Some((item, class.member(method.signature).filter(Member::is_virtual)?)))
        };
        // Another package can override a package-private method only through a wider override in its own (JVMS 5.4.5).
        let is_in_its_package = |item| self.world.share_a_package(item, declarer);
        let is_open_to_all =
            is_open(method) || in_classes().any(|(item, member)| is_open(member) && is_in_its_package(item));
        match in_classes().find(|&(item, _)| is_open_to_all || is_in_its_package(item)) {
            Some((item, member)) if is_abstract(&member) => Some(Selected::Abstract(item)),
            Some((item, member)) => Some(Selected::Body(item, member)),
            None => self.most_specific(types, method.signature),
        }
    }

    /// Chooses among the maximally-specific superinterface methods (JVMS 5.4.3.3).
    fn most_specific(&self, types: &Types, method: Signature) -> Option<Selected> {
        let interfaces = types.iter().filter(|(_, class)| class.is_interface());
        let declared: Vec<(Item, Member)> = interfaces
            .filter_map(|&(item, class)| Some((item, class.member(method).filter(Member::is_virtual)?)))
            .collect();
        let is_overridden =
            |item: Item| declared.iter().any(|&(other, _)| other != item && self.hierarchy.is_subtype(other, item));
        let mut specific = declared.iter().copied().filter(|&(item, _)| !is_overridden(item));
        let mut defaults = specific.clone().filter(|(_, member)| !is_abstract(member));
        Some(match (defaults.next(), defaults.next()) {
            (Some((one, _)), Some((other, _))) => Selected::Conflict([one, other]),
            (Some((item, member)), None) => Selected::Body(item, member),
            _ => Selected::Abstract(specific.next()?.0),
        })
    }

    /// Why `super.method()` fails, where `owner` is the supertype that it names (JVMS 6.5, `invokespecial`).
    pub(super) fn super_call_failure(&self, owner: Item, declarer: Item, method: Member) -> Option<LinkFailure> {
        let is_settled = declarer == owner || !self.world.class(declarer).ok()?.is_interface();
        let selected = match is_settled {
            true => is_abstract(&method).then_some(Selected::Abstract(declarer))?,
            false if !self.hierarchy.is_complete(owner) => return None,
            false => self.most_specific(&self.hierarchy.types(owner), method.signature)?,
        };
        match selected {
            Selected::Body(..) => None,
            Selected::Abstract(nearest) => Some(LinkFailure::AbstractSuper(nearest)),
            Selected::Conflict([one, other]) => Some(LinkFailure::ConflictingDefaults(one, other)),
        }
    }

    /// The methods of an interface that have no body in a lambda that implements only `implemented`.
    pub(super) fn lambda_failures(&self, interface: Item, implemented: Signature) -> Vec<(Signature, LinkFailure)> {
        if !self.hierarchy.is_complete(interface) {
            return Vec::new();
        }
        let (types, mut failures) = (self.hierarchy.types(interface), Vec::<(Signature, LinkFailure)>::new());
        for &(declarer, supertype) in &types {
            for &method in supertype.members.iter().filter(|member| is_abstract(member)) {
                let is_new =
                    method.signature != implemented && failures.iter().all(|(known, _)| *known != method.signature);
                let failure = is_new.then(|| self.selection_failure(&types, declarer, method)).flatten();
                failures.extend(failure.map(|failure| (method.signature, failure)));
            }
        }
        failures
    }
}
