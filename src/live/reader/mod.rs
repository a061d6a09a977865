//! Reads the parts of a snapshot in turn, and joins them.

mod classes;
mod delegation;
mod loaders;
mod references;
mod threads;

use super::confirm::{Confirmer, Mutability};
use super::hotspot::{Hotspot, Klass, LoaderData};
use super::identity::Identities;
use super::java::Heap;
use super::memory::{Address, Memory, Read, Torn};
use super::{ClassIndex, LoaderIdentity, Object, ReadError, Request, Skipped, Snapshot};
use foldhash::{HashMap, HashSet};

/// How often a whole read is started before the JVM counts as unstable.
const MAX_READS: usize = 3;

/// One read of a JVM.
struct Reader<'a, T> {
    heap: &'a Heap<'a>,
    vm: &'a Hotspot<'a>,
    confirmer: &'a Confirmer<'a>,
    identities: Identities,
    /// Each `ClassLoaderData` when the read began, oldest first.
    lists: Vec<LoaderData>,
    inspect: &'a dyn Fn(Object<'_>) -> T,
}

/// Reads the JVM whose `libjvm.so` starts at `library`.
pub fn read_memory<T: PartialEq>(
    memory: &dyn Memory,
    library: Address,
    request: Request,
    inspect: &dyn Fn(Object<'_>) -> T,
) -> Result<Snapshot<T>, ReadError> {
    let outcome = Hotspot::new(memory, library).and_then(|vm| read_heap(&Heap::new(vm), request, inspect));
    if memory.is_gone() { Err(ReadError::Gone) } else { outcome }
}

fn read_heap<T: PartialEq>(
    heap: &Heap,
    request: Request,
    inspect: &dyn Fn(Object<'_>) -> T,
) -> Result<Snapshot<T>, ReadError> {
    let vm = &heap.vm;
    let confirmer = Confirmer::new(vm);
    let read = || {
        let lists = vm.loader_data()?;
        Reader { heap, vm, confirmer: &confirmer, identities: Identities::new(&lists), lists, inspect }
            .snapshot(request)
    };
    let mut error = ReadError::Unstable;
    for snapshot in (0..MAX_READS).filter_map(|_| read().ok()) {
        // The JDK makes its own loaders last, after the module system.
        if snapshot.loaders.len() == 1 && snapshot.skipped.loaders == 0 {
            return Err(ReadError::Starting);
        }
        if snapshot.classes.iter().any(|class| &*class.name == "java.lang.Object") {
            return Ok(snapshot);
        }
        if confirmer.has_patience() {
            error = ReadError::UnknownLayout("java.lang.Object cannot be read".into());
        }
    }
    Err(error)
}

impl<T: PartialEq> Reader<'_, T> {
    fn snapshot(&self, request: Request) -> Read<Snapshot<T>> {
        let mut loaders = self.loaders()?;
        let mut classes = self.classes()?;
        let threads = self.threads()?;
        let mut skipped = Skipped { threads: threads.failed.len(), ..Skipped::default() };
        let threads = self.add_unlisted_loaders(&mut loaders, threads.values, &mut skipped)?;
        let delegation = request.delegation.then(|| self.delegation(&loaders)).transpose()?;
        let references = request.references.then(|| self.references(&classes.values)).transpose()?;

        // What was read from a loader that has been unloaded since may have come from freed memory.
        let mut survivors = self.survivors()?;
        skipped.loaders += loaders.drop_unloaded(&mut survivors);
        skipped.classes = classes.failed.iter().filter(|data| survivors.contains_key(data)).count();
        classes
            .values
            .retain(|class| survivors.get(&class.handle.0.data).is_some_and(|owner| owner.allows(class.loader)));

        let (mut loaders, orphans) = loaders::parents_first(loaders.in_order);
        skipped.loaders += orphans;
        let positions: HashMap<LoaderIdentity, usize> = loaders.iter().map(|loader| loader.identity).zip(0..).collect();
        let mut classes = classes.values;
        skipped.classes += classes.extract_if(.., |class| !positions.contains_key(&class.loader)).count();
        classes.reverse();
        classes.sort_by_cached_key(|class| positions[&class.loader]);

        if delegation.is_some() || references.is_some() {
            let indices: HashMap<Klass, ClassIndex> =
                classes.iter().map(|class| class.handle.0.klass).zip((0..).map(ClassIndex)).collect();
            if let Some(delegation) = delegation {
                delegation.fill(&mut loaders, &classes, &indices);
            }
            if let Some(references) = references {
                references.fill(&mut classes, &indices);
            }
        }
        let (threads, strays): (Vec<_>, Vec<_>) =
            threads.into_iter().partition(|thread| positions.contains_key(&thread.context_loader));
        skipped.threads += strays.len();
        Ok(Snapshot { vm: self.vm.describe()?, loaders, classes, threads, skipped })
    }

    /// Each `ClassLoaderData` that has been in the JVM's list throughout the read, with its loader now.
    fn survivors(&self) -> Read<HashMap<LoaderData, Survivor>> {
        let owner = |data, _: &mut ()| Ok(self.identities.owner(self.heap, data)?.identity);
        let owners = self.confirmer.each(self.lists.iter().copied(), Mutability::Fixed, owner)?;
        let listed_now: HashSet<LoaderData> = self.vm.loader_data()?.into_iter().collect();
        let read = owners.values.into_iter().map(|(data, identity)| (data, Survivor::OwnedBy(identity)));
        let unread = owners.failed.into_iter().map(|data| (data, Survivor::Unreadable));
        let survivors: HashMap<_, _> = read.chain(unread).filter(|(data, _)| listed_now.contains(data)).collect();
        if self.vm.memory.is_gone() { Err(Torn) } else { Ok(survivors) }
    }
}

/// A `ClassLoaderData` at the end of a read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Survivor {
    OwnedBy(LoaderIdentity),
    Unreadable,
}

impl Survivor {
    /// False if the address now belongs to another loader, so that this one has been unloaded.
    fn allows(self, loader: LoaderIdentity) -> bool {
        self == Self::Unreadable || self == Self::OwnedBy(loader)
    }
}
