//! Whether a file holds the very classes that the JVM has loaded.
//!
//! The JVM keeps no class file, but it keeps each class's constant pool: every name, descriptor and string in it.

use super::Jvm;
use crate::classfile::{self, Constant};
use crate::files::locked;
use crate::live::{self, Class, hash_constant};
use crate::model::Source;
use crate::source::Key;
use foldhash::HashMap;
use rayon::prelude::*;
use std::sync::{Arc, Mutex};

/// The constant pools of this many classes are held at once.
pub const BATCH: usize = 4096;
/// Enough to tell one release of a library from another.
const SAMPLE: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Match {
    Same,
    Differs,
    /// There was nothing to compare.
    Unknown,
}

/// The sorted hashes of the texts in a class's constant pool. `None` if it could not be read.
type Pool = Option<Arc<[u64]>>;

/// Reads the constant pools of loaded classes. Each read has a fixed cost, so many can be read ahead.
#[derive(Default)]
pub struct Pools(Mutex<HashMap<usize, Pool>>);

impl Pools {
    /// Replaces those that were read ahead before.
    pub fn read_ahead(&self, jvm: &Jvm, classes: &[usize]) {
        *locked(&self.0) = classes.iter().copied().zip(Self::read(jvm, classes)).collect();
    }

    fn get(&self, jvm: &Jvm, classes: &[usize]) -> Vec<Pool> {
        let read_ahead: Option<Vec<Pool>> = {
            let pools = locked(&self.0);
            classes.iter().map(|class| pools.get(class).cloned()).collect()
        };
        read_ahead.unwrap_or_else(|| Self::read(jvm, classes))
    }

    fn read(jvm: &Jvm, classes: &[usize]) -> Vec<Pool> {
        if classes.is_empty() {
            return Vec::new();
        }
        let classes: Vec<&Class> = classes.iter().map(|&class| &jvm.snapshot.classes[class]).collect();
        let pools = live::constant_hashes(jvm.process.pid, &classes).unwrap_or_else(|_| vec![None; classes.len()]);
        pools.into_iter().map(|pool| pool.map(Arc::from)).collect()
    }
}

/// Whether the source has a class file of this name. A folder is not listed for that, since it may be huge.
pub fn holds(jvm: &Jvm, source: &Source, class: &str) -> bool {
    match class_file_in_folder(source, class) {
        Some(file) => jvm.host.disk().is_file(&file),
        None => jvm.host.library.list(source).is_ok_and(|listing| listing.variants(Key::class(class)).next().is_some()),
    }
}

/// Those of the classes that the source has a class file for.
pub fn held(jvm: &Jvm, source: &Source, classes: &[usize]) -> Vec<usize> {
    let name = |class: usize| &*jvm.names[class];
    if classes.is_empty() || class_file_in_folder(source, "").is_some() {
        return classes.iter().copied().filter(|&class| holds(jvm, source, name(class))).collect();
    }
    let Ok(listing) = jvm.host.library.list(source) else { return Vec::new() };
    classes.iter().copied().filter(|&class| listing.variants(Key::class(name(class))).next().is_some()).collect()
}

fn class_file_in_folder(source: &Source, class: &str) -> Option<std::path::PathBuf> {
    match source {
        Source::Folder(folder) => Some(folder.join(format!("{class}.class"))),
        Source::Mounted { path, at, .. } if at.is_empty() => Some(path.join(format!("{class}.class"))),
        _ => None,
    }
}

/// Of these classes, some may have been generated. So the source differs only if it has none of them, or has one
/// with other contents.
pub fn compare(jvm: &Jvm, source: &Source, classes: &[usize]) -> Match {
    let held = held(jvm, source, classes);
    if held.is_empty() {
        return if classes.is_empty() { Match::Unknown } else { Match::Differs };
    }
    let mut result = Match::Unknown;
    for batch in held.chunks(BATCH) {
        let matches = compare_each(jvm, source, batch);
        if matches.contains(&Match::Differs) {
            return Match::Differs;
        }
        if matches.contains(&Match::Same) {
            result = Match::Same;
        }
    }
    result
}

/// A few of these classes, evenly spread.
pub fn sample(classes: &[usize]) -> Vec<usize> {
    classes.iter().copied().step_by(classes.len().div_ceil(SAMPLE).max(1)).collect()
}

/// The JVM and agents add constants to a class. So a file is the same if all its texts are in the loaded class.
pub fn compare_each(jvm: &Jvm, source: &Source, classes: &[usize]) -> Vec<Match> {
    let compare_one = |(&class, pool): (&usize, Pool)| match pool {
        None => Match::Unknown,
        Some(pool) if class_files(jvm, source, &jvm.names[class]).iter().any(|file| is_within(file, &pool)) => {
            Match::Same
        }
        Some(_) => Match::Differs,
    };
    let of_batch =
        |batch: &[usize]| batch.par_iter().zip(jvm.pools.get(jvm, batch)).map(compare_one).collect::<Vec<_>>();
    classes.chunks(BATCH).flat_map(of_batch).collect()
}

fn is_within(class_file: &[u8], loaded: &[u64]) -> bool {
    classfile::parse(class_file).is_ok_and(|class| {
        let mut texts = (0..class.pool.slots()).filter_map(|index| class.pool.bytes(index as Constant).ok());
        texts.all(|text| loaded.binary_search(&hash_constant(text)).is_ok())
    })
}

/// Several in a Multi-Release jar.
fn class_files(jvm: &Jvm, source: &Source, class: &str) -> Vec<Vec<u8>> {
    if let Some(file) = class_file_in_folder(source, class) {
        return jvm.host.disk().read(&file).into_iter().collect();
    }
    let Ok(listing) = jvm.host.library.list(source) else { return Vec::new() };
    listing.variants(Key::class(class)).filter_map(|entry| listing.read(entry).ok()).collect()
}

/// Whether two archives have entries of the same names and checksums.
pub fn are_equal(jvm: &Jvm, one: &Source, other: &Source) -> bool {
    let (Ok(one), Ok(other)) = (jvm.host.library.list(one), jvm.host.library.list(other)) else { return false };
    let is_in_other = |id| other.find(one.stored_name(id)).is_some_and(|twin| other.crc(twin) == one.crc(id));
    one.ids().len() == other.ids().len() && one.distinct().all(|id| one.crc(id).is_some() && is_in_other(id))
}
