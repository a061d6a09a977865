//! Reads loader objects: those in the JVM's list, and those that only a field refers to.

use super::{Reader, Survivor};
use crate::live::confirm::{Item, Mutability};
use crate::live::hotspot::{JavaThread, LoaderData};
use crate::live::identity::{CLASS_LOADER, class_path};
use crate::live::java::Instance;
use crate::live::memory::{Address, Read, Torn, ensure};
use crate::live::object::Inspection;
use crate::live::{Loader, LoaderIdentity, Skipped, Thread};
use foldhash::{HashMap, HashSet};

/// The loaders that something refers to, each with its address in the current batch.
pub type Mentions = Vec<(LoaderIdentity, Address)>;

/// A loader, and the others that it refers to.
#[derive(PartialEq)]
pub struct LoaderRecord<T> {
    pub loader: Loader<T>,
    mentions: Vec<LoaderIdentity>,
}

/// The loaders so far.
pub struct Loaders<T> {
    /// Each with its `ClassLoaderData`, if the JVM lists one.
    pub in_order: Vec<(Option<LoaderData>, LoaderRecord<T>)>,
    failed: Vec<LoaderData>,
}

impl<T> Loaders<T> {
    /// Removes the loaders that have been unloaded, and returns how many of the others could not be read.
    ///
    /// Where a new loader has taken the address of one, that leaves `survivors` too: it is younger than the read.
    pub fn drop_unloaded(&mut self, survivors: &mut HashMap<LoaderData, Survivor>) -> usize {
        self.in_order.retain(|(data, record)| {
            let Some(data) = data else { return true };
            let has_survived = survivors.get(data).is_some_and(|owner| owner.allows(record.loader.identity));
            if !has_survived {
                survivors.remove(data);
            }
            has_survived
        });
        self.failed.iter().filter(|data| survivors.contains_key(data)).count()
    }
}

impl<T: PartialEq> Reader<'_, T> {
    /// The loaders that the JVM lists.
    pub(super) fn loaders(&self) -> Read<Loaders<T>> {
        let read = |data, _: &mut ()| Ok(self.listed_loader(data)?.map(|(record, _)| record));
        let confirmed = self.confirmer.each(self.lists.iter().copied(), Mutability::Changing, read)?;
        let in_order = confirmed.values.into_iter().filter_map(|(data, record)| Some((Some(data), record?))).collect();
        Ok(Loaders { in_order, failed: confirmed.failed })
    }

    /// `None` for the data of a hidden class.
    fn listed_loader(&self, data: LoaderData) -> Read<Option<(LoaderRecord<T>, Mentions)>> {
        let owner = self.identities.owner(self.heap, data)?;
        match owner.object {
            _ if !owner.is_own_data => Ok(None),
            Some(object) => self.loader(&object, owner.identity).map(Some),
            None => Ok(Some((LoaderRecord { loader: bootstrap(), mentions: Vec::new() }, Vec::new()))),
        }
    }

    fn loader(&self, object: &Instance, identity: LoaderIdentity) -> Read<(LoaderRecord<T>, Mentions)> {
        let base = object.checked(CLASS_LOADER)?;
        let parent_object = base.get("parent")?;
        let parent = self.identities.of_nullable(parent_object.as_ref())?;
        let (details, mut mentions) = Inspection::new(self.heap, &self.identities).run(object.address, self.inspect)?;
        mentions.extend(parent_object.map(|object| (parent, object.address)));
        let class_path = class_path(object)?;
        let loader_classes = object.class.chain().take_while(|class| &*class.name != "java.lang.Object");
        let loader = Loader {
            identity,
            class_chain: loader_classes.map(|class| class.as_loader_class(self.vm)).collect::<Read<_>>()?,
            name: if base.field("name").is_some() { base.text("name")? } else { None },
            parent: Some(parent),
            urls: class_path.as_ref().map(urls).transpose()?,
            opened_urls: class_path.as_ref().map(opened_urls).transpose()?.unwrap_or_default(),
            requested_names: None,
            initiated: None,
            details: Some(details),
        };
        let mut mentioned: Vec<_> = mentions.iter().map(|(identity, _)| *identity).collect();
        mentioned.sort_unstable();
        mentioned.dedup();
        Ok((LoaderRecord { loader, mentions: mentioned }, mentions))
    }

    /// Adds the loaders that other loaders and threads refer to but the JVM does not list, because it has not used
    /// them yet. Returns the threads.
    ///
    /// Such a loader can be found only through what refers to it, so that is read again along with it.
    pub(super) fn add_unlisted_loaders(
        &self,
        loaders: &mut Loaders<T>,
        threads: Vec<(JavaThread, Option<Thread>)>,
        skipped: &mut Skipped,
    ) -> Read<Vec<Thread>> {
        let mut known: HashSet<_> = loaders.in_order.iter().map(|(_, record)| record.loader.identity).collect();
        let mut unlisted = Vec::new();
        let collections = self.vm.collector_state()?.collections;
        for (data, record) in &mut loaders.in_order {
            if let Some(data) = *data
                && !record.mentions.iter().all(|identity| known.contains(identity))
            {
                let identity = record.loader.identity;
                let read =
                    |data| self.listed_loader(data)?.filter(|(again, _)| again.loader.identity == identity).ok_or(Torn);
                if let Some(again) = self.read_with_unlisted(data, read, &mut known, &mut unlisted, skipped)? {
                    *record = again;
                }
            }
        }
        let mut kept = Vec::new();
        for (address, thread) in threads {
            match thread {
                Some(thread) if known.contains(&thread.context_loader) => kept.push(thread),
                Some(_) => {
                    let read = |address| self.thread(address)?.ok_or(Torn);
                    kept.extend(self.read_with_unlisted(address, read, &mut known, &mut unlisted, skipped)?);
                }
                None => {}
            }
        }
        // A loader that is told by its address alone is found twice if it has moved in between.
        let may_have_moved =
            self.identities.has_used_an_address.get() && self.vm.collector_state()?.collections != collections;
        ensure(!(may_have_moved && has_lookalikes(&unlisted)))?;
        loaders.in_order.extend(unlisted.into_iter().map(|record| (None, record)));
        Ok(kept)
    }

    /// Reads an item together with each unknown loader that it leads to, and adds those to `known` and `unlisted`.
    fn read_with_unlisted<I: Item, V: PartialEq>(
        &self,
        item: I,
        read: impl Fn(I) -> Read<(V, Mentions)>,
        known: &mut HashSet<LoaderIdentity>,
        unlisted: &mut Vec<LoaderRecord<T>>,
        skipped: &mut Skipped,
    ) -> Read<Option<V>> {
        let read_all = |item, _: &mut ()| {
            let (value, mut mentions) = read(item)?;
            let (mut found, mut seen) = (Vec::new(), HashSet::default());
            while let Some((identity, address)) = mentions.pop() {
                if !known.contains(&identity) && seen.insert(identity) {
                    let (record, further) = self.loader(&self.heap.instance(address)?, identity)?;
                    found.push(record);
                    mentions.extend(further);
                }
            }
            Ok((value, found))
        };
        let mut confirmed = self.confirmer.each([item], Mutability::Changing, read_all)?;
        skipped.loaders += confirmed.failed.len();
        let Some((_, (value, found))) = confirmed.values.pop() else { return Ok(None) };
        known.extend(found.iter().map(|record| record.loader.identity));
        unlisted.extend(found);
        Ok(Some(value))
    }
}

fn bootstrap<T>() -> Loader<T> {
    Loader {
        identity: LoaderIdentity::BOOTSTRAP,
        class_chain: Vec::new(),
        name: None,
        parent: None,
        urls: None,
        opened_urls: Vec::new(),
        requested_names: None,
        initiated: None,
        details: None,
    }
}

fn list<'h>(owner: &Instance<'h>, field: &str) -> Read<Vec<Instance<'h>>> {
    owner.required(field)?.as_elements()?.ok_or(Torn)
}

fn urls(class_path: &Instance) -> Read<Vec<String>> {
    list(class_path, "path")?.iter().map(Instance::url).collect()
}

fn opened_urls(class_path: &Instance) -> Read<Vec<String>> {
    // For a jar, `base` is a `jar:` URL, and `csu` the URL of the file.
    let url = |opened: &Instance| opened.required(if opened.field("csu").is_some() { "csu" } else { "base" })?.url();
    list(class_path, "loaders")?.iter().map(url).collect()
}

/// True if two of these loaders differ in nothing that would show them to be two.
fn has_lookalikes<T: PartialEq>(records: &[LoaderRecord<T>]) -> bool {
    let mut groups: HashMap<_, Vec<_>> = HashMap::default();
    records.iter().any(|LoaderRecord { loader, .. }| {
        let group = groups.entry((loader.class_name(), &loader.urls)).or_default();
        let is_repeated = group.contains(&&loader.details);
        group.push(&loader.details);
        is_repeated
    })
}

/// Orders loaders so that each follows its parent. Also returns how many were left out for lack of a parent.
pub fn parents_first<T>(records: Vec<(Option<LoaderData>, LoaderRecord<T>)>) -> (Vec<Loader<T>>, usize) {
    let order: Vec<_> = records.iter().map(|(_, record)| record.loader.identity).collect();
    let mut waiting: HashMap<_, _> =
        records.into_iter().map(|(_, record)| (record.loader.identity, record.loader)).collect();
    let (mut placed, mut loaders) = (HashSet::default(), Vec::with_capacity(order.len()));
    for identity in &order {
        // This loader, and its ancestors that are not placed yet.
        let mut lineage = Vec::new();
        let mut next = Some(*identity);
        while let Some(loader) = next.and_then(|identity| waiting.remove(&identity)) {
            next = loader.parent;
            lineage.push(loader);
        }
        if next.is_none_or(|ancestor| placed.contains(&ancestor)) {
            placed.extend(lineage.iter().map(|loader| loader.identity));
            loaders.extend(lineage.into_iter().rev());
        }
    }
    let orphans = order.len() - loaders.len();
    (loaders, orphans)
}
