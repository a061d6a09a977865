//! The JVM's lists of loaders, classes and threads, which change while they are walked.

use super::layout::ThreadList;
use super::{Hotspot, Klass};
use crate::live::memory::{Address, Read, Torn, ensure};
use foldhash::HashSet;

const MAX_LIST_LENGTH: usize = 1 << 23;
/// How often a list is walked before it counts as unreadable. A walk fails only if the list changes under it.
const MAX_WALKS: usize = 16;

/// The address of a `ClassLoaderData`, which owns classes and is unloaded with them.
///
/// A loader has at most one of its own, and one more for each hidden class that can be unloaded before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct LoaderData(pub Address);

/// The address of a `JavaThread`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct JavaThread(pub Address);

/// A loaded class, and the list that it was found in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ClassEntry {
    pub data: LoaderData,
    pub klass: Klass,
}

impl Hotspot<'_> {
    fn walk_until_whole<T>(&self, walk: impl Fn() -> Read<T>) -> Read<T> {
        let fresh_walk = |_| {
            self.clear();
            walk().ok()
        };
        (0..MAX_WALKS).find_map(fresh_walk).ok_or(Torn)
    }

    /// The nodes of a list that ends with `null`.
    fn linked_list(&self, head: Address, next: u64) -> Read<Vec<Address>> {
        let (mut nodes, mut seen) = (Vec::new(), HashSet::default());
        let mut slot = head;
        while let Some(node) = self.pointer(slot)?.non_null() {
            ensure(seen.insert(node) && nodes.len() < MAX_LIST_LENGTH)?;
            nodes.push(node);
            slot = node + next;
        }
        Ok(nodes)
    }

    /// Each `ClassLoaderData`, oldest first.
    pub fn loader_data(&self) -> Read<Vec<LoaderData>> {
        let layout = &self.layout.loader_data;
        self.walk_until_whole(|| {
            let nodes = self.linked_list(layout.head, layout.next)?;
            // A walk that strays into unloaded entries does not end at the oldest one.
            ensure(nodes.last() == Some(&layout.bootstrap.0))?;
            Ok(nodes.into_iter().rev().map(LoaderData).collect())
        })
    }

    /// Each `JavaThread`, oldest first.
    pub fn threads(&self) -> Read<Vec<JavaThread>> {
        self.walk_until_whole(|| match self.layout.threads.list {
            ThreadList::Linked { head, next, count } => {
                let count = self.length(count, MAX_LIST_LENGTH)?;
                let nodes = self.linked_list(head, next)?;
                ensure(nodes.len() == count)?;
                Ok(nodes.into_iter().rev().map(JavaThread).collect())
            }
            ThreadList::Array { current, length, threads } => {
                let list = self.pointer(current)?;
                let (first, count) = (self.pointer(list + threads)?, self.length(list + length, MAX_LIST_LENGTH)?);
                let threads = (0..count as u64).map(|index| self.pointer(first + index * 8).map(JavaThread)).collect();
                // Each change replaces the array and frees the old one.
                self.clear();
                ensure(self.pointer(current)? == list).and(threads)
            }
        })
    }

    /// Starts a walk over the loaded classes of these lists.
    pub fn classes_of(&self, lists: &[LoaderData]) -> ClassWalk<'_> {
        self.clear();
        let first_klass = |data: &LoaderData| (*data, self.pointer(data.0 + self.layout.loader_data.first_klass));
        ClassWalk {
            vm: self,
            lists: lists.iter().map(first_klass).collect(),
            seen: HashSet::default(),
            broken: Vec::new(),
        }
    }
}

/// Yields loaded classes, newest list and newest class first.
///
/// It reads nothing but the classes' own records. So whatever a yielded class points to is fetched after the class
/// was seen to be loaded, and is complete.
pub struct ClassWalk<'a> {
    vm: &'a Hotspot<'a>,
    /// The lists that are left, each with its next class.
    lists: Vec<(LoaderData, Read<Address>)>,
    /// The classes of the current list so far, to detect a cycle.
    seen: HashSet<Address>,
    /// The lists that could not be followed to their end.
    pub broken: Vec<LoaderData>,
}

impl ClassWalk<'_> {
    /// Whether this is a loaded class, and the address of the next one.
    fn visit(&self, entry: ClassEntry) -> Read<(bool, Address)> {
        let (vm, klass) = (self.vm, entry.klass);
        ensure(vm.loader_data_of(klass)? == entry.data)?;
        let is_loaded = vm.layout_helper(klass)? > 0 && vm.state(klass)?.is_some();
        Ok((is_loaded, vm.pointer(klass.0 + vm.layout.klass.next)?))
    }
}

impl Iterator for ClassWalk<'_> {
    type Item = ClassEntry;

    fn next(&mut self) -> Option<ClassEntry> {
        while let Some((data, position)) = self.lists.pop() {
            let entry = ClassEntry { data, klass: Klass(position.unwrap_or_default()) };
            if position != Ok(Address(0)) {
                let is_new = self.seen.insert(entry.klass.0) && self.seen.len() < MAX_LIST_LENGTH;
                if let Ok((is_loaded, next)) = ensure(is_new).and_then(|()| self.visit(entry)) {
                    self.lists.push((data, Ok(next)));
                    if is_loaded {
                        return Some(entry);
                    }
                    continue;
                }
                self.broken.push(data);
            }
            self.seen = HashSet::default();
        }
        None
    }
}
