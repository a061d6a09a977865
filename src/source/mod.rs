//! Lists and reads one jar, nested jar, folder or JDK image. Knows nothing of loaders or order.

mod archive;
mod blob;
mod disk;
mod folder;
pub mod image;
mod key;
mod library;
pub mod limits;
mod listing;
mod manifest;
mod memory;
mod service_file;
pub mod signature;
pub mod url;
mod versioned_toml;

pub use disk::{Disk, FileKind, normalize};
pub use key::Key;
pub use library::{Library, Listed};
pub use listing::{ClassError, EntryId, Listing, Oddity};
pub use manifest::Manifest;
pub use memory::MemoryFiles;
pub use service_file::provider_names;
pub use versioned_toml::{line_at, parse_versioned_toml};

/// A configuration file or log as text: UTF-8, unless a byte order mark says otherwise.
pub fn decode_text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
