//! Reads which references of each class the JVM has resolved.

use super::Reader;
use crate::live::confirm::Mutability;
use crate::live::hotspot::{ClassEntry, Hotspot, Klass, RawReferences};
use crate::live::memory::{Address, Read};
use crate::live::{Class, ClassIndex, LoaderIdentity, MemberReference, References};
use foldhash::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

/// For each class, the classes that it resolved and the rest of its references.
pub struct ResolvedReferences(Vec<(Klass, Vec<Klass>, References)>);

impl<T> Reader<'_, T> {
    pub(super) fn references(&self, classes: &[Class]) -> Read<ResolvedReferences> {
        let entries =
            classes.iter().filter(|class| class.loader != LoaderIdentity::BOOTSTRAP).map(|class| class.handle.0);
        let read = |entry: ClassEntry, _: &mut ()| self.vm.references(entry.klass);
        let confirmed = self.confirmer.each(entries, Mutability::Changing, read)?;
        // A symbol lasts as long as any class that uses it, so each is read once, after all the pools.
        self.vm.clear();
        let mut symbols = Symbols { vm: self.vm, texts: HashMap::default(), class_names: HashMap::default() };
        let named = confirmed.values.into_iter().filter_map(|(entry, raw)| {
            let references = symbols.name(&raw).ok()?;
            Some((entry.klass, raw.classes, references))
        });
        Ok(ResolvedReferences(named.collect()))
    }
}

impl ResolvedReferences {
    pub fn fill(self, classes: &mut [Class], indices: &HashMap<Klass, ClassIndex>) {
        for (klass, targets, mut references) in self.0 {
            if let Some(index) = indices.get(&klass) {
                references.classes = targets.iter().filter_map(|target| indices.get(target).copied()).collect();
                references.classes.sort_unstable();
                references.classes.dedup();
                classes[index.0 as usize].references = Some(Box::new(references));
            }
        }
    }
}

/// The text of the symbols that have been read.
struct Symbols<'a> {
    vm: &'a Hotspot<'a>,
    texts: HashMap<Address, Arc<str>>,
    class_names: HashMap<Address, Arc<str>>,
}

impl Symbols<'_> {
    /// The failed classes and the members, as text.
    fn name(&mut self, raw: &RawReferences) -> Read<References> {
        let vm = self.vm;
        let mut class_name = |symbol| remembered(&mut self.class_names, symbol, || vm.binary_name(symbol));
        let mut text = |symbol| remembered(&mut self.texts, symbol, || vm.symbol(symbol).map(Arc::from));
        let failed_classes = raw.failed_classes.iter().map(|symbol| class_name(*symbol)).collect::<Read<_>>()?;
        let member = |&[class, name, descriptor]: &[Address; 3]| {
            Ok(MemberReference { class: class_name(class)?, name: text(name)?, descriptor: text(descriptor)? })
        };
        let members = raw.members.iter().map(member).collect::<Read<_>>()?;
        Ok(References { classes: Vec::new(), failed_classes, members })
    }
}

fn remembered(
    known: &mut HashMap<Address, Arc<str>>,
    symbol: Address,
    read: impl FnOnce() -> Read<Arc<str>>,
) -> Read<Arc<str>> {
    match known.entry(symbol) {
        Entry::Occupied(text) => Ok(text.get().clone()),
        Entry::Vacant(slot) => Ok(slot.insert(read()?).clone()),
    }
}
