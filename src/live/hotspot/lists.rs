//! The JVM's lists of loaders, classes and threads, which change while they are walked.

use super::layout::ThreadList;
use super::{Hotspot, Klass};
use crate::live::memory::{Address, Read, Torn, ensure};
use foldhash::{HashMap, HashSet};

const MAX_LIST_LENGTH: usize = 1 << 23;
/// How often a list is walked before it counts as unreadable. A walk fails only if the list changes under it.
const MAX_WALKS: usize = 16;
/// The same for a list of classes, which may also fail because its loader has been unloaded.
const MAX_RESTARTS: usize = 3;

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
        let lists = lists.iter().map(|data| (*data, self.first_klass(*data))).collect();
        ClassWalk { vm: self, lists, progress: Progress::default(), broken: Vec::new() }
    }

    fn first_klass(&self, data: LoaderData) -> Read<Address> {
        self.pointer(data.0 + self.layout.loader_data.first_klass)
    }
}

/// Yields loaded classes, newest list and newest class first.
///
/// It leaves nothing in the cache but the classes' own records. So whatever a yielded class points to is fetched
/// after the class was seen to be loaded, and is complete.
pub struct ClassWalk<'a> {
    vm: &'a Hotspot<'a>,
    /// The lists that are left, each with its next class.
    lists: Vec<(LoaderData, Read<Address>)>,
    progress: Progress,
    /// The lists that could not be followed to their end.
    pub broken: Vec<LoaderData>,
}

/// How far the current list has been followed.
#[derive(Default)]
struct Progress {
    /// How often it was started again. The JVM frees a record in a live list after a redefinition.
    restarts: usize,
    /// For each record, the number of restarts at its last visit. Two visits in one walk are a cycle.
    visits: HashMap<Klass, usize>,
    yielded: HashSet<Klass>,
}

impl ClassWalk<'_> {
    /// Whether this is a loaded class that is new to the walk, and the address of the next record.
    fn visit(&mut self, ClassEntry { data, klass }: ClassEntry) -> Read<(bool, Address)> {
        let (vm, progress) = (self.vm, &mut self.progress);
        let is_cycle = progress.visits.insert(klass, progress.restarts) == Some(progress.restarts);
        ensure(!is_cycle && progress.visits.len() < MAX_LIST_LENGTH && vm.loader_data_of(klass)? == data)?;
        let next = vm.pointer(klass.0 + vm.layout.klass.next)?;
        let is_loaded = vm.layout_helper(klass)? > 0 && vm.state(klass)?.is_some();
        Ok((is_loaded && progress.yielded.insert(klass), next))
    }
}

impl Iterator for ClassWalk<'_> {
    type Item = ClassEntry;

    fn next(&mut self) -> Option<ClassEntry> {
        while let Some((data, position)) = self.lists.pop() {
            if position == Ok(Address(0)) {
                self.progress = Progress::default();
                continue;
            }
            let entry = ClassEntry { data, klass: Klass(position.unwrap_or_default()) };
            match self.visit(entry) {
                Ok((is_new, next)) => {
                    self.lists.push((data, Ok(next)));
                    if is_new {
                        return Some(entry);
                    }
                }
                Err(Torn) if self.progress.restarts < MAX_RESTARTS => {
                    self.progress.restarts += 1;
                    self.vm.clear();
                    self.lists.push((data, self.vm.first_klass(data)));
                    self.vm.clear();
                }
                Err(Torn) => {
                    self.broken.push(data);
                    self.progress = Progress::default();
                }
            }
        }
        None
    }
}
