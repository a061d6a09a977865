//! Finds a class's supertypes and their members as the JVM does when it links.

use crate::classfile::Flags;
use crate::facts::{ClassName, Member, MemberId, Paged, Shape, Signature};
use crate::resolve::find_class;
use crate::world::{Item, PerItem, World};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// JDK types that need no JDK to be read from: their only members are `OBJECT_METHODS`.
const BUILT_IN_TYPES: [&str; 3] = ["java/lang/Object", "java/io/Serializable", "java/lang/Cloneable"];
const OBJECT_METHODS: [&str; 9] =
    ["clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait"];
/// Bounds the work on a damaged hierarchy. A real class has under a hundred.
const MAX_SUPERTYPES: usize = 1000;
const TYPICAL_SUPERTYPES: usize = 16;

/// A class, then its superclasses, then every interface of any of them.
struct Lineage {
    types: Vec<Item>,
    /// False where a supertype is missing or unreadable, so that any member could be inherited.
    is_complete: bool,
}

/// The result of looking for a member. It is `Unknown` if a supertype cannot be read.
#[derive(Clone, Copy)]
pub enum Lookup {
    Found(Item, MemberId, Member),
    Missing,
    Unknown,
}

/// The supertypes of each class, computed on demand and shared by all threads.
pub struct Hierarchy<'w> {
    world: &'w World,
    /// Kept only for classes that are extended, which most are not.
    lineages: Paged<OnceLock<Lineage>>,
    /// Each class's index in `lineages`, or 0 if it has none yet.
    indexes: PerItem<AtomicU32>,
    count: AtomicU32,
}

impl<'w> Hierarchy<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, lineages: Paged::default(), indexes: PerItem::new(world.roots.len()), count: AtomicU32::new(0) }
    }

    /// The superclass, then the interfaces. `None` stands for one that is not found.
    fn direct_supertypes(&self, item: Item, class: &'w Shape) -> impl Iterator<Item = Option<Item>> + use<'w> {
        let world = self.world;
        let is_to_be_read =
            move |name: &ClassName| world.spec.jdk.is_some() || !BUILT_IN_TYPES.contains(&name.as_str());
        let names = class.superclass.into_iter().chain(class.interfaces().iter().copied()).filter(is_to_be_read);
        names.map(move |name| find_class(world, world.loader_of(item), name))
    }

    fn lineages_of_supertypes(&self, item: Item) -> impl Iterator<Item = Option<&Lineage>> {
        let direct = self.world.class(item).into_iter().flat_map(move |class| self.direct_supertypes(item, class));
        direct.map(|supertype| Some(self.lineage(supertype?)))
    }

    fn lineage(&self, item: Item) -> &Lineage {
        let index = self.indexes.of(item, || self.world.entry_count(item));
        if index.load(Relaxed) == 0 {
            // Two threads may each take an index, and compute the same lineage.
            index.store(self.count.fetch_add(1, Relaxed) + 1, Relaxed);
        }
        self.lineages.slot(index.load(Relaxed) as usize).get_or_init(|| self.compute_lineage(item))
    }

    /// Computes a lineage without recursion, since a damaged hierarchy may be cyclic.
    fn compute_lineage(&self, item: Item) -> Lineage {
        let mut lineage = Lineage { types: Vec::new(), is_complete: true };
        let mut pending = vec![Some(item)];
        while let Some(next) = pending.pop() {
            let readable = next.and_then(|item| Some((item, self.world.class(item).ok()?)));
            match readable.filter(|_| lineage.types.len() < MAX_SUPERTYPES) {
                None => lineage.is_complete = false,
                Some((item, _)) if lineage.types.contains(&item) => {}
                Some((item, class)) => {
                    lineage.types.push(item);
                    // The superclass is taken first, so all classes come before any interface.
                    let start = pending.len();
                    pending.extend(self.direct_supertypes(item, class));
                    pending[start..].reverse();
                }
            }
        }
        lineage.types.shrink_to_fit();
        lineage
    }

    /// The superclasses, nearest first, then the interfaces. An interface may be repeated.
    pub fn supertypes(&self, item: Item) -> impl Iterator<Item = Item> {
        self.lineages_of_supertypes(item).flatten().flat_map(|lineage| lineage.types.iter().copied())
    }

    /// The class and its supertypes, each once.
    pub fn types(&self, item: Item) -> Vec<(Item, &'w Shape)> {
        let mut types: Vec<(Item, &Shape)> = Vec::with_capacity(TYPICAL_SUPERTYPES);
        for next in std::iter::once(item).chain(self.supertypes(item)) {
            if types.iter().all(|&(known, _)| known != next) {
                types.extend(self.world.class(next).map(|class| (next, class)));
            }
        }
        types
    }

    /// True if every supertype can be read.
    pub fn is_complete(&self, item: Item) -> bool {
        self.lineages_of_supertypes(item).all(|lineage| lineage.is_some_and(|lineage| lineage.is_complete))
    }

    pub fn is_subtype(&self, item: Item, supertype: Item) -> bool {
        item == supertype || self.supertypes(item).any(|other| other == supertype)
    }

    /// True if there is no JDK to read `Object` from, and `Object` has a method of this name.
    pub fn may_be_objects(&self, method: Signature) -> bool {
        self.world.spec.jdk.is_none() && OBJECT_METHODS.contains(&method.name())
    }

    /// Resolves a field or method as in JVMS 5.4.3.2 to 5.4.3.4.
    pub fn member(&self, owner: Item, signature: Signature) -> Lookup {
        let Ok(class) = self.world.class(owner) else { return Lookup::Unknown };
        if let Some(id) = class.member_id(signature).or_else(|| signature_polymorphic(class, signature)) {
            return Lookup::Found(owner, id, class.members[id.index()]);
        }
        if signature.is_constructor() {
            return Lookup::Missing;
        }
        let inherited = self.supertypes(owner).find_map(|item| {
            let supertype = self.world.class(item).ok()?;
            let id = supertype.member_id(signature)?;
            let member = supertype.members[id.index()];
            let is_not_inherited = member.is_method()
                && if supertype.is_interface() {
                    member.flags.intersects(Flags::STATIC | Flags::PRIVATE)
                } else {
                    class.is_interface() && !member.flags.intersects(Flags::PUBLIC)
                };
            (!is_not_inherited).then_some(Lookup::Found(item, id, member))
        });
        let inherited = match inherited {
            Some(Lookup::Found(declarer, ..)) if !signature.is_method() => {
                self.field_of_an_interface(owner, declarer, signature).or(inherited)
            }
            _ => inherited,
        };
        inherited.unwrap_or_else(|| match self.is_complete(owner) && !self.may_be_objects(signature) {
            true => Lookup::Missing,
            false => Lookup::Unknown,
        })
    }

    /// A field is searched in a class's interfaces before its superclass. This searches those of the classes below
    /// `superclass`, which is where the field was found among the classes.
    fn field_of_an_interface(&self, owner: Item, superclass: Item, field: Signature) -> Option<Lookup> {
        let world = self.world;
        let classes = std::iter::once(owner).chain(self.supertypes(owner)).take_while(|&item| item != superclass);
        let classes =
            classes.map_while(|item| Some((item, world.class(item).ok().filter(|class| !class.is_interface())?)));
        let direct = classes.flat_map(|(item, class)| {
            class.interfaces().iter().filter_map(move |&name| find_class(world, world.loader_of(item), name))
        });
        direct.flat_map(|interface| &self.lineage(interface).types).find_map(|&item| {
            let interface = world.class(item).ok()?;
            interface.member_id(field).map(|id| Lookup::Found(item, id, interface.members[id.index()]))
        })
    }
}

/// Finds a signature polymorphic method, such as `MethodHandle.invoke`, which links with any descriptor.
fn signature_polymorphic(class: &Shape, wanted: Signature) -> Option<MemberId> {
    if !matches!(class.name.as_str(), "java/lang/invoke/MethodHandle" | "java/lang/invoke/VarHandle") {
        return None;
    }
    let takes_anything = |member: &Member| {
        member.flags.intersects(Flags::NATIVE)
            && member.name() == wanted.name()
            && member.descriptor().starts_with("([Ljava/lang/Object;)")
    };
    class.numbered_members().find(|(_, member)| takes_anything(member)).map(|(id, _)| id)
}
