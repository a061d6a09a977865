//! The reader of a JVM's memory, and images that stand in for a process.

mod image;
mod library;
mod synthetic;

pub use crate::live::*;
pub use image::{Image, check_structure};
pub use synthetic::Synthetic;

use std::sync::LazyLock;

/// How many bytes describe one change in [`read_damaged`].
pub const DAMAGE_SIZE: usize = 7;

/// Damages the synthetic JVM, reads it, and checks the result. True if it could still be read.
///
/// Each [`DAMAGE_SIZE`] bytes change one word of its memory. Two pick the word, and four give a value. The last says
/// whether that value replaces the word, is added to it, or picks another word to copy, which is often a valid pointer.
pub fn read_damaged(damage: &[u8]) -> bool {
    static INTACT: LazyLock<(Image, Vec<(u64, u32)>)> = LazyLock::new(|| {
        let image = Synthetic::default().image;
        let words = image.used_words();
        (image, words)
    });
    let (mut image, words) = (INTACT.0.clone(), &INTACT.1);
    for &[low, high, ref value @ .., kind] in damage.as_chunks::<DAMAGE_SIZE>().0 {
        let (address, old) = words[usize::from(u16::from_le_bytes([low, high])) % words.len()];
        let value = u32::from_le_bytes(*value);
        let new = match kind % 4 {
            0 => value,
            1 => old.wrapping_add_signed((value as i8).into()),
            _ => words[value as usize % words.len()].1,
        };
        image.write(address, &new.to_le_bytes());
    }
    let inspect = |loader: Object| {
        let urls = loader.follow(&["ucp", "path"])?.elements()?.into_iter().map(Object::url);
        let locks = loader.field("parallelLockMap")?.entries()?.into_iter().map(|(name, _)| name.string());
        Some((urls.chain(locks).collect::<Vec<_>>(), loader.field("parent").and_then(Object::loader)))
    };
    image.read(inspect).inspect(check_structure).is_ok()
}
