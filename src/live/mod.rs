//! Reads the loaders, classes and threads of a running HotSpot JVM from its memory.
//!
//! It only reads: it does not attach, signal or pause. It knows HotSpot and the JDK's own classes, and no container.

#![allow(dead_code, unused_imports)]

mod error;
mod object;
mod snapshot;

pub use error::{Denial, ReadError};
pub use object::Object;
pub use snapshot::*;

/// The optional parts of a snapshot. Each costs time, so the default is none of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Request {
    /// Fill [`Loader::requested_names`] and [`Loader::initiated`].
    pub delegation: bool,
    /// Fill [`Class::references`].
    pub references: bool,
}

/// Reads the JVM with this process id.
///
/// `inspect` gets each loader object, and what it returns becomes [`Loader::details`]. It is called at least twice
/// for each, and a result counts only when two calls agree, so it must have no side effects.
pub fn read<T: PartialEq>(
    _pid: u32,
    _request: Request,
    _inspect: impl Fn(Object<'_>) -> T,
) -> Result<Snapshot<T>, ReadError> {
    Err(ReadError::UnsupportedSystem)
}
