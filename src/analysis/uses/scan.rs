//! Looks through one class after another for references to a topic.

use super::topic::{lies_in, names_of_classes};
use super::{MemberPattern, Topic, Use, Way};
use crate::classfile::Guards;
use crate::facts::{ClassName, Reference, Signature, Used};
use crate::link::{CodeLocation, Linker, Reach, Stage};
use crate::model::LoaderId;
use crate::resolve::find_class;
use crate::world::{Item, World};
use foldhash::HashSet;

pub struct Scan<'a> {
    linker: &'a Linker<'a>,
    world: &'a World,
    reach: &'a Reach,
    from: LoaderId,
    topic: &'a Topic,
    /// For a member: each overload, in the class that declares it.
    members: Vec<CodeLocation>,
    /// For a root: its classes, so that no other name has to be looked up.
    names: HashSet<&'a str>,
}

/// What the class declares or inherits under this name.
pub fn members_of(linker: &Linker, from: LoaderId, class: ClassName, pattern: &MemberPattern) -> Vec<CodeLocation> {
    let mut members: Vec<CodeLocation> = Vec::new();
    let owner = find_class(linker.world, from, class);
    for (declarer, shape) in owner.into_iter().flat_map(|owner| linker.hierarchy.types(owner)) {
        for member in shape.members.iter().filter(|member| pattern.fits(member.signature)) {
            let is_overridden = members.iter().any(|nearer| nearer.method == Some(member.signature));
            if !is_overridden && (!member.is_constructor() || Some(declarer) == owner) {
                members.push(CodeLocation { class: declarer, method: Some(member.signature) });
            }
        }
    }
    members
}

impl<'a> Scan<'a> {
    pub fn new(linker: &'a Linker<'a>, reach: &'a Reach, from: LoaderId, topic: &'a Topic) -> Self {
        let world = linker.world;
        let mut scan = Self { linker, world, reach, from, topic, members: Vec::new(), names: HashSet::default() };
        match topic {
            Topic::Member(class, pattern) => scan.members = members_of(linker, from, *class, pattern),
            Topic::Roots(roots) => scan.names = names_of_classes(world, roots),
            Topic::Class(_) | Topic::Package(_) => {}
        }
        scan
    }

    fn is_inside(&self, class: Item) -> bool {
        let name = self.world.class_name(class);
        match self.topic {
            Topic::Class(own) => {
                name.strip_prefix(own.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
            }
            Topic::Member(..) => false,
            Topic::Package(package) => lies_in(name, package),
            Topic::Roots(roots) => roots.contains(&class.root),
        }
    }

    fn means_class(&self, loader: LoaderId, name: &str) -> bool {
        match self.topic {
            Topic::Class(own) => own.as_str() == name,
            Topic::Member(..) => false,
            Topic::Package(package) => lies_in(name, package),
            Topic::Roots(roots) => {
                self.names.contains(name)
                    && find_class(self.world, loader, ClassName::of(name))
                        .is_some_and(|item| roots.contains(&item.root))
            }
        }
    }

    /// The class by which a reference concerns the topic: the one that it names, or the one that it inherits from.
    fn class_meant(&self, loader: LoaderId, reference: Reference) -> Option<ClassName> {
        let (owner, member) = (reference.owner(), reference.member());
        let declarer = || self.linker.resolve(loader, reference).member.map(|(declarer, _)| declarer);
        if let Topic::Member(class, pattern) = self.topic {
            let is_inherited =
                || declarer().is_some_and(|class| self.members.contains(&CodeLocation { class, method: member }));
            return (pattern.fits(member?) && (owner == *class || is_inherited())).then_some(*class);
        }
        if self.means_class(loader, owner.as_str()) {
            return Some(owner);
        }
        let declarer = member.and_then(|_| declarer()).filter(|&declarer| self.is_inside(declarer))?;
        Some(self.world.class(declarer).ok()?.name)
    }

    /// One for each member of the caller and each thing that it names.
    pub fn uses_by(&self, class: Item) -> Vec<Use> {
        let (world, loader) = (self.world, self.world.loader_of(class));
        let Some(shape) = world.class(class).ok().filter(|_| !self.is_inside(class)) else { return Vec::new() };
        let (code, whole) = (world.code(class), CodeLocation { class, method: None });
        let mut found = Vec::new();
        let supertypes = shape.supertypes().filter(|name| self.means_class(loader, name.as_str()));
        found.extend(supertypes.map(|name| self.one(whole, name, None, Way::Supertype, Guards::default())));
        let members = shape.numbered_members().map(|(id, member)| (Some(member.signature), code.uses_of(id)));
        for (method, used) in members.chain([(None, code.uses_of_class())]) {
            let caller = CodeLocation { class, method };
            for one in used {
                found.extend(match one.used() {
                    Used::Reference(reference) => (self.class_meant(loader, reference).zip(Way::of(reference.usage())))
                        .map(|(name, way)| self.one(caller, name, reference.member(), way, one.guards())),
                    Used::OwnMethod { method: id, .. } => {
                        let callee = CodeLocation { class, method: Some(shape.members[id.index()].signature) };
                        let is_meant = callee != caller && self.members.contains(&callee);
                        is_meant.then(|| self.one(caller, shape.name, callee.method, Way::Call, one.guards()))
                    }
                });
            }
            let in_signature = method.into_iter().flat_map(Signature::classes);
            let in_signature = in_signature.filter(|name| self.means_class(loader, name.as_str()));
            found.extend(in_signature.map(|name| self.one(caller, name, None, Way::Signature, Guards::default())));
        }
        // That a method names a class goes without saying where it uses one of its members.
        found.sort_by_key(|one| {
            (one.caller, one.class, one.member.is_none(), one.member, one.reached.is_none(), one.way, one.reached)
        });
        found.dedup_by(|later, first| {
            (later.caller, later.class) == (first.caller, first.class)
                && (later.member.is_none() || later.member == first.member)
        });
        found
    }

    fn one(&self, caller: CodeLocation, class: ClassName, member: Option<Signature>, way: Way, guards: Guards) -> Use {
        // A field's type and annotations belong to its class.
        let place = CodeLocation { method: caller.method.filter(|method| method.is_method()), ..caller };
        let reached = self.reach.place(self.world, place).map(|found| found.reached.behind(guards));
        Use { caller, class, member, way, reached }
    }

    /// Nothing names a JDBC driver, yet its service uses it.
    pub fn as_providers(&self) -> Vec<Use> {
        let (world, from) = (self.world, self.from);
        let roots = world.application_roots(&[from]).into_iter().filter_map(|root| world.roots[root].facts.as_deref());
        let mut found = Vec::new();
        for listed in roots
            .flat_map(|facts| facts.listed_classes())
            .filter(|listed| self.means_class(from, listed.class.as_str()))
        {
            let service =
                listed.key.and_then(|key| find_class(world, from, key)).filter(|&service| !self.is_inside(service));
            let Some((service, provider)) = service.zip(find_class(world, from, listed.class)) else { continue };
            let reached = self.reach.class(world, provider, Stage::Instantiated).map(|found| found.reached);
            let one = Use {
                caller: CodeLocation { class: service, method: None },
                class: listed.class,
                member: None,
                way: Way::Provider,
                reached,
            };
            if !found.contains(&one) {
                found.push(one);
            }
        }
        found
    }
}
