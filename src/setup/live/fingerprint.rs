//! A quick read of a running JVM, which tells whether a full one would find anything new.

use super::types::Description;
use crate::live::{Loader, ReadError};
use crate::setup::request::MemoryUse;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Equal for two reads of a JVM if no loader or class has come, gone or changed its state. It reads no file.
#[derive(PartialEq)]
pub struct Fingerprint {
    loaders: Vec<Loader<Description>>,
    classes: u64,
}

impl Fingerprint {
    pub fn of(pid: u32) -> Result<Self, ReadError> {
        let snapshot = super::read(pid, MemoryUse::Classes)?;
        let mut classes = DefaultHasher::new();
        snapshot.classes.iter().for_each(|class| (&class.name, class.loader, class.state).hash(&mut classes));
        Ok(Self { loaders: snapshot.loaders, classes: classes.finish() })
    }
}
