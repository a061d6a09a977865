//! The JDK's lists, sets and maps.
//!
//! Another thread may be changing one. Where a collection knows its size, a walk that finds another is torn.

use super::Instance;
use crate::live::memory::{Address, Read, Torn, ensure};
use foldhash::HashSet;

const MAX_NODES: usize = 1 << 22;
/// How many wrappers may surround a collection.
const MAX_WRAPPERS: usize = 8;

/// How a list or set holds its elements. Each text names a field.
#[derive(Clone, Copy)]
enum Elements {
    /// In another collection or an array.
    Within(&'static str),
    /// As the keys of a map.
    Keys(&'static str),
    /// At the start of an array, whose used length is in the second field.
    Prefix(&'static str, &'static str),
    Fields(&'static [&'static str]),
    Linked,
    Ring,
}

/// A class matches its subclasses too.
const COLLECTIONS: [(&str, Elements); 22] = [
    ("java.util.ArrayList", Elements::Prefix("elementData", "size")),
    ("java.util.Vector", Elements::Prefix("elementData", "elementCount")),
    ("java.util.LinkedList", Elements::Linked),
    ("java.util.ArrayDeque", Elements::Ring),
    ("java.util.Arrays$ArrayList", Elements::Within("a")),
    ("java.util.HashSet", Elements::Keys("map")),
    ("java.util.TreeSet", Elements::Keys("m")),
    ("java.util.concurrent.CopyOnWriteArrayList", Elements::Within("array")),
    ("java.util.concurrent.CopyOnWriteArraySet", Elements::Within("al")),
    ("java.util.concurrent.ConcurrentHashMap$KeySetView", Elements::Keys("map")),
    ("java.util.Collections$UnmodifiableCollection", Elements::Within("c")),
    ("java.util.Collections$SynchronizedCollection", Elements::Within("c")),
    ("java.util.Collections$SetFromMap", Elements::Keys("m")),
    ("java.util.Collections$SingletonList", Elements::Fields(&["element"])),
    ("java.util.Collections$SingletonSet", Elements::Fields(&["element"])),
    ("java.util.Collections$EmptyList", Elements::Fields(&[])),
    ("java.util.Collections$EmptySet", Elements::Fields(&[])),
    ("java.util.ImmutableCollections$List12", Elements::Fields(&["e0", "e1"])),
    ("java.util.ImmutableCollections$Set12", Elements::Fields(&["e0", "e1"])),
    ("java.util.ImmutableCollections$ListN", Elements::Within("elements")),
    ("java.util.ImmutableCollections$SetN", Elements::Within("elements")),
    ("java.util.HashMap$KeySet", Elements::Keys("this$0")),
];

/// How a map holds its entries. Each text names a field.
#[derive(Clone, Copy)]
enum Entries {
    /// In another map.
    Within(&'static str),
    /// In chains of nodes from `table`, with this count.
    Chained(&'static str),
    Concurrent,
    Linked,
    Tree,
    /// Keys and values in turns, in `table`.
    Alternating,
    Single(&'static str, &'static str),
    Empty,
}

/// The first match counts, so a subclass comes before its superclass.
const MAPS: [(&str, Entries); 12] = [
    ("java.util.LinkedHashMap", Entries::Linked),
    ("java.util.HashMap", Entries::Chained("size")),
    ("java.util.Hashtable", Entries::Chained("count")),
    ("java.util.concurrent.ConcurrentHashMap", Entries::Concurrent),
    ("java.util.TreeMap", Entries::Tree),
    ("java.util.IdentityHashMap", Entries::Alternating),
    ("java.util.ImmutableCollections$MapN", Entries::Alternating),
    ("java.util.ImmutableCollections$Map1", Entries::Single("k0", "v0")),
    ("java.util.Collections$SingletonMap", Entries::Single("k", "v")),
    ("java.util.Collections$EmptyMap", Entries::Empty),
    ("java.util.Collections$UnmodifiableMap", Entries::Within("m")),
    ("java.util.Collections$SynchronizedMap", Entries::Within("m")),
];

/// A key and its value. Either may be `null`.
pub type Entry<'h> = (Option<Instance<'h>>, Option<Instance<'h>>);

/// The nodes of a linked structure so far. A node that comes twice is a cycle.
#[derive(Default)]
struct Nodes<'h> {
    seen: HashSet<Address>,
    in_order: Vec<Instance<'h>>,
}

impl<'h> Nodes<'h> {
    fn enter(&mut self, node: &Instance) -> Read<()> {
        ensure(self.seen.insert(node.address) && self.seen.len() <= MAX_NODES)
    }

    fn add_chain(&mut self, mut next: Option<Instance<'h>>, link: &str) -> Read<()> {
        while let Some(node) = next {
            self.enter(&node)?;
            next = node.get(link)?;
            self.in_order.push(node);
        }
        Ok(())
    }

    fn counted(self, expected: i64) -> Read<Vec<Instance<'h>>> {
        ensure(self.in_order.len() as i64 == expected).map(|()| self.in_order)
    }
}

impl<'h> Instance<'h> {
    /// The elements other than `null`. `None` unless it is an array of references or a known collection.
    pub fn as_elements(&self) -> Read<Option<Vec<Self>>> {
        self.elements_within(MAX_WRAPPERS)
    }

    /// `None` unless it is a known map.
    pub fn as_entries(&self) -> Read<Option<Vec<Entry<'h>>>> {
        self.entries_within(MAX_WRAPPERS)
    }

    fn elements_within(&self, wrappers: usize) -> Read<Option<Vec<Self>>> {
        if let Some(shape) = self.class.array {
            return shape.holds_references.then(|| present(self.array_slots()?)).transpose();
        }
        let known = COLLECTIONS.iter().find_map(|(class, elements)| Some((self.cast(class)?, *elements)));
        let Some((this, elements)) = known else { return Ok(None) };
        let wrappers = wrappers.checked_sub(1).ok_or(Torn)?;
        let elements = match elements {
            Elements::Within(field) => return this.required(field)?.elements_within(wrappers),
            Elements::Keys(field) => {
                let entries = this.required(field)?.entries_within(wrappers)?;
                return Ok(entries.map(|entries| entries.into_iter().filter_map(|(key, _)| key).collect()));
            }
            Elements::Prefix(array, length) => {
                let (slots, length) = (this.required(array)?.array_slots()?, this.number(length)? as usize);
                ensure(length <= slots.len())?;
                present(slots.take(length))?
            }
            Elements::Fields(fields) => {
                let mut elements = present(fields.iter().map(|field| this.get(field)))?;
                // `List.of(x)` fills its second field with a plain object.
                elements.pop_if(|last| fields.len() == 2 && &*last.class.name == "java.lang.Object");
                elements
            }
            Elements::Linked => {
                let mut nodes = Nodes::default();
                nodes.add_chain(this.get("first")?, "next")?;
                present(nodes.counted(this.number("size")?)?.iter().map(|node| node.get("item")))?
            }
            Elements::Ring => {
                let mut slots: Vec<_> = this.required("elements")?.array_slots()?.collect();
                let head = this.number("head")? as usize;
                ensure(head <= slots.len())?;
                slots.rotate_left(head);
                present(slots.into_iter())?
            }
        };
        Ok(Some(elements))
    }

    fn entries_within(&self, wrappers: usize) -> Read<Option<Vec<Entry<'h>>>> {
        let wrappers = wrappers.checked_sub(1).ok_or(Torn)?;
        // From Java 9 on, `Properties` leaves the table that it inherits empty.
        if let Some(properties) = self.cast("java.util.Properties").filter(|this| this.field("map").is_some()) {
            return properties.required("map")?.entries_within(wrappers);
        }
        let known = MAPS.iter().find_map(|(class, entries)| Some((self.cast(class)?, *entries)));
        let Some((this, entries)) = known else { return Ok(None) };
        let pairs = |nodes: Vec<Self>, value: &str| -> Read<Vec<Entry<'h>>> {
            nodes.iter().map(|node| Ok((node.get("key")?, node.get(value)?))).collect()
        };
        let mut nodes = Nodes::default();
        let entries = match entries {
            Entries::Within(field) => return this.required(field)?.entries_within(wrappers),
            Entries::Chained(count) => {
                for first in this.buckets()? {
                    nodes.add_chain(Some(first), "next")?;
                }
                pairs(nodes.counted(this.number(count)?)?, "value")?
            }
            Entries::Linked => {
                nodes.add_chain(this.get("head")?, "after")?;
                pairs(nodes.counted(this.number("size")?)?, "value")?
            }
            Entries::Concurrent => pairs(this.concurrent_nodes()?, "val")?,
            Entries::Tree => pairs(this.tree_nodes()?, "value")?,
            Entries::Alternating => {
                let slots: Vec<_> = this.required("table")?.array_slots()?.collect::<Read<_>>()?;
                let used = slots.as_chunks().0.iter().filter(|[key, _]| key.is_some());
                used.map(|[key, value]| (key.clone(), value.clone())).collect()
            }
            Entries::Single(key, value) => vec![(this.get(key)?, this.get(value)?)],
            Entries::Empty => Vec::new(),
        };
        Ok(Some(entries))
    }

    /// The first node of each used bucket of a hash table.
    fn buckets(&self) -> Read<Vec<Self>> {
        self.get("table")?.map_or(Ok(Vec::new()), |table| present(table.array_slots()?))
    }

    fn concurrent_nodes(&self) -> Read<Vec<Self>> {
        // In place of a hash code, these mark a bucket that has moved to a larger table, that is a tree, and that
        // is being computed.
        const MOVED: i64 = -1;
        const TREE: i64 = -2;
        const RESERVED: i64 = -3;

        let mut nodes = Nodes::default();
        for first in self.buckets()? {
            match first.checked("java.util.concurrent.ConcurrentHashMap$Node")?.number("hash")? {
                MOVED => return Err(Torn),
                TREE => nodes.add_chain(first.get("first")?, "next")?,
                RESERVED => {}
                _ => nodes.add_chain(Some(first), "next")?,
            }
        }
        Ok(nodes.in_order)
    }

    /// The nodes of a `TreeMap`, in the order of their keys.
    fn tree_nodes(&self) -> Read<Vec<Self>> {
        let (mut nodes, mut ancestors) = (Nodes::default(), Vec::new());
        let mut next = self.get("root")?;
        loop {
            while let Some(node) = next {
                nodes.enter(&node)?;
                next = node.get("left")?;
                ancestors.push(node);
            }
            let Some(node) = ancestors.pop() else { return nodes.counted(self.number("size")?) };
            next = node.get("right")?;
            nodes.in_order.push(node);
        }
    }
}

fn present<'h>(slots: impl Iterator<Item = Read<Option<Instance<'h>>>>) -> Read<Vec<Instance<'h>>> {
    slots.filter_map(Result::transpose).collect()
}
