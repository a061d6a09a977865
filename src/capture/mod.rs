//! One file that stands in for a target: its spec, its listings and its facts. `docs/compare.md` says what it holds.
//!
//! Reading one fills a `Library`, so that nothing above can tell it from the target, but for files' contents.

mod checksums;
mod code_digests;
mod earlier;
mod envelope;
mod excerpts;
mod framework_excerpts;
mod method_details;
mod model;
mod observed;
mod read;
mod routing;
mod write;

pub use envelope::{CaptureError, FORMAT, GLANCE, starts_like_one};
pub use read::read;
pub use write::write;

#[cfg(feature = "internals")]
pub use envelope::{blocks_of, sealed};

use crate::index::follow_class_path;
use crate::model::{Root, Source, Spec};
use crate::source::Listed;
use std::collections::BTreeMap;

pub const EXTENSION: &str = "classwalk";

/// The sources of the spec's roots and of their successors on disk, and all that their manifests name. `None` if `list` lacks one.
fn searched_sources(spec: &Spec, list: impl Fn(&Source) -> Option<Listed>) -> Option<BTreeMap<Source, Listed>> {
    let mut pending: Vec<Root> =
        spec.loaders.iter().flat_map(|loader| loader.roots.clone()).chain(spec.successors()).collect();
    let mut followed = std::collections::HashSet::new();
    let mut sources = BTreeMap::new();
    while let Some(root) = pending.pop() {
        let listed = list(&root.source)?;
        let named = listed.iter().flat_map(|listing| follow_class_path(&root, listing).roots);
        pending.extend(named.filter(|root| followed.insert(root.source.clone())));
        sources.insert(root.source, listed);
    }
    Some(sources)
}
