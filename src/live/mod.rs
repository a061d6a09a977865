//! Reads the loaders, classes and threads of a running HotSpot JVM from its memory.
//!
//! It only reads: it does not attach, signal or pause. It knows HotSpot and the JDK's own classes, and no container.

mod confirm;
mod constants;
mod error;
mod hotspot;
mod identity;
mod java;
mod memory;
mod object;
#[cfg(target_os = "linux")]
mod process;
mod reader;
mod snapshot;
#[cfg(test)]
mod tests;

pub use constants::{constant_hashes, hash_constant};
pub use error::ReadError;
pub use memory::{Address, Memory};
#[cfg(feature = "internals")]
pub use memory::{BLOCK_SIZE, Block};
pub use object::Object;
pub use reader::read_memory;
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
    pid: u32,
    request: Request,
    inspect: impl Fn(Object<'_>) -> T,
) -> Result<Snapshot<T>, ReadError> {
    let (memory, library) = open(pid)?;
    read_memory(&*memory, library, request, &inspect)
}

/// A process's memory, and the address of `libjvm.so` in it.
#[cfg(target_os = "linux")]
pub fn open(pid: u32) -> Result<(Box<dyn Memory>, Address), ReadError> {
    let process = process::Process::open(pid)?;
    let library = process.library;
    Ok((Box::new(process), library))
}

#[cfg(not(target_os = "linux"))]
pub fn open(_pid: u32) -> Result<(Box<dyn Memory>, Address), ReadError> {
    Err(ReadError::UnsupportedSystem)
}
