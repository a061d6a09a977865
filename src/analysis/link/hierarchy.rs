//! Finds classes, their supertypes and their members as the JVM does when it links.

use crate::classfile::{ClassFile, Flags, Member};
use crate::model::LoaderId;
use crate::resolve::{Preference, find_preferring};
use crate::world::{Item, World};
use foldhash::HashMap;
use std::rc::Rc;

/// With no JDK these need not be read: they have no members but `OBJECTS_METHODS`.
const KNOWN_BY_HEART: [&str; 3] = ["java/lang/Object", "java/io/Serializable", "java/lang/Cloneable"];
const OBJECTS_METHODS: [&str; 9] =
    ["clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait"];

/// A class, then its superclasses, then every interface of any of them.
pub struct Lineage<'w> {
    pub types: Vec<(Item, &'w ClassFile)>,
    /// False where a supertype is missing or unreadable, so that any member could be inherited.
    pub is_complete: bool,
}

pub enum Lookup<'w> {
    Found(Item, Member<'w>),
    Missing,
    Unknown,
}

/// Keeps what it has looked up, so one serves many classes, on one thread.
pub struct Linker<'w> {
    pub world: &'w World,
    pub(super) preference: Option<Preference>,
    classes: HashMap<(LoaderId, &'w str), Option<Item>>,
    lineages: HashMap<Item, Rc<Lineage<'w>>>,
}

impl<'w> Linker<'w> {
    pub fn new(world: &'w World, preference: Option<Preference>) -> Self {
        Self { world, preference, classes: HashMap::default(), lineages: HashMap::default() }
    }

    pub fn class(&mut self, loader: LoaderId, name: &'w str) -> Option<Item> {
        *self
            .classes
            .entry((loader, name))
            .or_insert_with(|| find_preferring(self.world, loader, name, self.preference))
    }

    /// For a name that does not come from a class file, and so is not kept.
    pub fn class_named(&self, loader: LoaderId, name: &str) -> Option<Item> {
        find_preferring(self.world, loader, name, self.preference)
    }

    /// Every class that has been asked for and found.
    pub fn reached(&self) -> impl Iterator<Item = Item> + '_ {
        self.classes.values().flatten().copied()
    }

    pub fn lineage(&mut self, item: Item) -> Rc<Lineage<'w>> {
        if let Some(known) = self.lineages.get(&item) {
            return known.clone();
        }
        let mut lineage = Lineage { types: Vec::new(), is_complete: true };
        let has_jdk = self.world.spec.jdk.is_some();
        let is_to_be_read = |name: &&str| has_jdk || !KNOWN_BY_HEART.contains(name);
        let mut superclass = Some(Some(item));
        while let Some((item, class)) = superclass.and_then(|found| lineage.add(self.world, found)) {
            superclass =
                class.superclass().filter(is_to_be_read).map(|name| self.class(self.world.loader_of(item), name));
        }
        let mut next = 0;
        while let Some(&(item, class)) = lineage.types.get(next) {
            for name in class.interfaces().filter(is_to_be_read) {
                lineage.add(self.world, self.class(self.world.loader_of(item), name));
            }
            next += 1;
        }
        self.lineages.entry(item).or_insert(Rc::new(lineage)).clone()
    }

    pub fn is_subtype(&mut self, item: Item, supertype: Item) -> bool {
        item == supertype || self.lineage(item).types.iter().any(|&(other, _)| other == supertype)
    }

    /// Whether an `Object` that cannot be read may have a method of this name.
    pub fn may_be_objects(&self, name: &str) -> bool {
        self.world.spec.jdk.is_none() && OBJECTS_METHODS.contains(&name)
    }

    pub fn member(&mut self, owner: Item, name: &str, descriptor: &str) -> Lookup<'w> {
        let Ok(class) = self.world.class(owner) else { return Lookup::Unknown };
        if let Some(member) = class.member(name, descriptor).or_else(|| signature_polymorphic(class, name)) {
            return Lookup::Found(owner, member);
        }
        if name == "<init>" {
            return Lookup::Missing;
        }
        let lineage = self.lineage(owner);
        let inherited = lineage.types.iter().skip(1).find_map(|&(item, supertype)| {
            let member = supertype.member(name, descriptor)?;
            let stays_behind = member.is_method()
                && if supertype.is_interface() {
                    member.flags.has(Flags::STATIC | Flags::PRIVATE)
                } else {
                    class.is_interface() && !member.flags.has(Flags::PUBLIC)
                };
            (!stays_behind).then_some(Lookup::Found(item, member))
        });
        inherited.unwrap_or(if lineage.is_complete && !self.may_be_objects(name) {
            Lookup::Missing
        } else {
            Lookup::Unknown
        })
    }
}

impl<'w> Lineage<'w> {
    /// Gives the type back if it is new.
    fn add(&mut self, world: &'w World, found: Option<Item>) -> Option<(Item, &'w ClassFile)> {
        let readable = found.and_then(|item| Some((item, world.class(item).ok()?)));
        self.is_complete &= readable.is_some();
        let new = readable.filter(|(item, _)| self.types.iter().all(|(known, _)| known != item))?;
        self.types.push(new);
        Some(new)
    }
}

/// `MethodHandle.invoke` and its kin link to any descriptor.
fn signature_polymorphic<'w>(class: &'w ClassFile, name: &str) -> Option<Member<'w>> {
    let is_handle = matches!(class.name(), "java/lang/invoke/MethodHandle" | "java/lang/invoke/VarHandle");
    let takes_anything = |member: &Member| {
        member.name == name && member.flags.has(Flags::NATIVE) && member.descriptor.starts_with("([Ljava/lang/Object;)")
    };
    is_handle.then(|| class.members().find(takes_anything))?
}
