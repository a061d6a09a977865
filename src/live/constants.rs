//! A fingerprint of the class file that a loaded class came from: the text constants in its pool.

use super::confirm::{Confirmer, Mutability};
use super::hotspot::{ClassEntry, Hotspot};
use super::memory::{Read, Torn, ensure};
use super::{Class, ReadError};
use foldhash::{HashMap, HashSet};
use std::hash::BuildHasher;

/// The hash of a `Utf8` constant, from its bytes as a class file stores them. It must not be stored.
pub fn hash_constant(bytes: &[u8]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(bytes)
}

/// For each class of a snapshot of this process, the sorted, distinct hashes of the `Utf8` constants in its pool.
/// `None` for a class that has been unloaded or could not be read.
///
/// They include every constant of the bytes that the class was defined from. The JVM adds some for the methods that
/// it generates, and at a redefinition.
pub fn constant_hashes(pid: u32, classes: &[&Class]) -> Result<Vec<Option<Vec<u64>>>, ReadError> {
    let (memory, library) = super::open(pid)?;
    let outcome = Hotspot::new(&*memory, library).and_then(|vm| read(&vm, classes).map_err(|Torn| ReadError::Unstable));
    if memory.is_gone() { Err(ReadError::Gone) } else { outcome }
}

fn read(vm: &Hotspot, classes: &[&Class]) -> Read<Vec<Option<Vec<u64>>>> {
    let read_class = |ClassEntry { data, klass }, _: &mut ()| {
        ensure(vm.loader_data_of(klass)? == data)?;
        let hash = |symbol| vm.symbol_bytes(symbol).map(|bytes| hash_constant(&bytes));
        let mut hashes: Vec<u64> = vm.text_constants(klass)?.into_iter().map(hash).collect::<Read<_>>()?;
        hashes.sort_unstable();
        hashes.dedup();
        Ok((vm.binary_name(vm.name_symbol(klass)?)?, hashes))
    };
    let entries = classes.iter().map(|class| class.handle.0);
    let found: HashMap<_, _> =
        Confirmer::new(vm).each(entries, Mutability::Changing, read_class)?.values.into_iter().collect();
    let listed: HashSet<_> = vm.loader_data()?.into_iter().collect();
    let hashes_of = |class: &&Class| {
        let (name, hashes) = found.get(&class.handle.0)?;
        // Another class may have taken the place of an unloaded one.
        (*name == class.name && listed.contains(&class.handle.0.data)).then(|| hashes.clone())
    };
    Ok(classes.iter().map(hashes_of).collect())
}
