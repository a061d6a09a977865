//! Lists and reads one jar, nested jar, folder or JDK image. Knows nothing of loaders or order.

mod archive;
pub mod bundle;
mod captured;
mod entries;
mod error;
mod folder;
pub mod image;
mod key;
mod library;
mod listing;
mod manifest;
mod memo;
mod native;
mod reader;
pub mod search;
mod service_file;
pub mod settings_file;
mod signature;
mod store;
pub mod stored;
pub mod url;
mod versioned_toml;
pub mod xml;

pub use captured::{CapturedHost, KeptListing};
use entries::Entries;
pub use entries::EntryId;
pub use error::SourceError;
pub use key::Key;
pub use library::Library;
pub use listing::{Listed, Listing, Oddity};
pub use manifest::{Manifest, ManifestFault};
pub use reader::EntryReader;
pub use service_file::provider_names;
pub use signature::Signature;
pub use versioned_toml::{TomlError, line_at, parse_versioned_toml};
