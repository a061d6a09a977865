//! Reads the records of delegation: the names that each loader was asked for, and the classes that it was given.

use super::Reader;
use super::loaders::Loaders;
use crate::live::confirm::Mutability;
use crate::live::hotspot::{Klass, LoaderData};
use crate::live::identity::CLASS_LOADER;
use crate::live::memory::{Read, Torn};
use crate::live::{Class, ClassIndex, Loader, LoaderIdentity};
use foldhash::HashMap;
use std::sync::Arc;

/// A loader whose record kept changing has no entry.
pub struct Delegation {
    requested_names: HashMap<LoaderIdentity, Vec<Arc<str>>>,
    /// The classes that each loader defined or initiated.
    dictionaries: HashMap<LoaderIdentity, Vec<Klass>>,
}

impl<T> Reader<'_, T> {
    pub(super) fn delegation(&self, loaders: &Loaders<T>) -> Read<Delegation> {
        let listed = || loaders.in_order.iter().filter_map(|(data, record)| Some(((*data)?, record.loader.identity)));
        let lists: Vec<LoaderData> = listed().map(|(data, _)| data).collect();
        let identities: HashMap<LoaderData, LoaderIdentity> = listed().collect();

        let read_names = |data, _: &mut ()| self.requested_names(data);
        let names = self.confirmer.each(lists.iter().copied(), Mutability::Changing, read_names)?.values;
        let requested_names = names.into_iter().filter_map(|(_, names)| names).collect();

        let read_dictionary = |data, _: &mut ()| self.vm.dictionary(data);
        let tables = self.confirmer.each(self.vm.dictionary_owners(&lists), Mutability::Changing, read_dictionary)?;
        let mut dictionaries: HashMap<_, Vec<_>> = HashMap::default();
        for (owner, entries) in tables.values {
            let covered = if self.vm.has_shared_dictionary() { &lists[..] } else { &[owner] };
            dictionaries.extend(covered.iter().map(|data| (identities[data], Vec::new())));
            for entry in entries {
                if let Some(identity) = identities.get(&entry.data) {
                    dictionaries.entry(*identity).or_default().push(entry.klass);
                }
            }
        }
        Ok(Delegation { requested_names, dictionaries })
    }

    /// The keys of a loader's `parallelLockMap`, if it has one.
    fn requested_names(&self, data: LoaderData) -> Read<Option<(LoaderIdentity, Vec<Arc<str>>)>> {
        let owner = self.identities.owner(self.heap, data)?;
        let Some(object) = owner.object else { return Ok(None) };
        let Some(locks) = object.checked(CLASS_LOADER)?.get("parallelLockMap")? else { return Ok(None) };
        let keys = locks.as_entries()?.ok_or(Torn)?.into_iter().map(|(key, _)| Ok(key.ok_or(Torn)?.string()?.into()));
        let mut names: Vec<Arc<str>> = keys.collect::<Read<_>>()?;
        names.sort_unstable();
        Ok(Some((owner.identity, names)))
    }
}

impl Delegation {
    pub fn fill<T>(mut self, loaders: &mut [Loader<T>], classes: &[Class], indices: &HashMap<Klass, ClassIndex>) {
        for loader in loaders {
            loader.requested_names = self.requested_names.remove(&loader.identity);
            loader.initiated = self.dictionaries.remove(&loader.identity).map(|klasses| {
                let known = klasses.iter().filter_map(|klass| indices.get(klass).copied());
                let mut initiated: Vec<_> =
                    known.filter(|index| classes[index.0 as usize].loader != loader.identity).collect();
                initiated.sort_unstable();
                initiated
            });
        }
    }
}
