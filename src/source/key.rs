//! What a file is looked up by.

use std::hash::BuildHasher;
use std::sync::LazyLock;

/// A file name, split so that a class can be looked up without building `name + ".class"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key<'a> {
    stem: &'a str,
    class_file: bool,
}

impl<'a> Key<'a> {
    pub fn class(class: &'a str) -> Self {
        Self { stem: class, class_file: true }
    }

    pub fn file(file: &'a str) -> Self {
        file.strip_suffix(".class").map_or(Self { stem: file, class_file: false }, Self::class)
    }

    /// Differs from run to run, so no output may depend on it.
    #[inline]
    pub fn hash(self) -> u32 {
        static HASHER: LazyLock<foldhash::fast::RandomState> = LazyLock::new(Default::default);
        (HASHER.hash_one(self.stem) >> 32) as u32
    }
}
