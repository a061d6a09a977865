//! The files as the JVM in question sees them: this host's, a process's, a scenario's, an archive's or an image's.
//!
//! Everything above reaches files through `Files`, and so never learns which of those it has.

mod archive;
mod archive_name;
mod blob;
mod block_cache;
mod decoders;
mod descendants;
mod digest;
mod error;
mod format;
mod handle;
mod host;
mod host_file;
mod image;
mod layers;
pub mod limits;
mod lock;
mod memory;
mod paths;
mod redirect;
mod system;
mod tar_members;
mod text;
mod tree;
mod unpacked;
mod walk;
pub mod zip;

pub use archive::Permissions;
pub use archive_name::ArchiveName;
pub use blob::{Blob, read_within};
pub use error::{ReadError, is_absent, is_denied};
pub use format::Format;
pub use handle::Files;
pub use image::ImageError;
pub use layers::{Image, Layer};
pub use lock::locked;
pub use memory::MemoryFiles;
pub use paths::normalize;
pub use system::{ChildKind, FileKind};
pub use text::decode_text;
pub use walk::{Gap, GapCause, Links, Next};

use decoders::Compression;
use system::{Child, FileSystem, Stat};
