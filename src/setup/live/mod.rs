//! From what a JVM was seen to do to a `Spec`: the loaders that it really has, and the classes that they have loaded.
//!
//! The files are read as for any process, since they know a container's names and rules. The memory then corrects and
//! completes that picture.

mod classes;
pub mod code_source;
mod contents;
pub mod fingerprint;
mod links;
pub mod load_log;
mod matching;
mod names;
mod record;
mod roots;
mod seen;
mod tree;
mod types;
mod versions;

use super::error::SetupError;
use super::host::Host;
use super::process::Process;
use super::request::MemoryUse;
use crate::live::{self, LoaderIdentity, ReadError};
use crate::model::Spec;
use foldhash::HashMap;
use rayon::prelude::*;
use seen::SeenLoader;
use std::ops::Range;
use types::Description;

pub type Snapshot = live::Snapshot<Description>;

/// A running JVM: its files, and one read of its memory.
struct Jvm<'a> {
    host: &'a Host<'a>,
    process: &'a Process,
    snapshot: &'a Snapshot,
    /// The name of each of the snapshot's classes, as `a/b/C`.
    names: Vec<Box<str>>,
    pools: contents::Pools,
}

pub fn read(pid: u32, depth: MemoryUse) -> Result<Snapshot, ReadError> {
    let wants_all = depth == MemoryUse::Everything;
    live::read(pid, live::Request { delegation: wants_all, references: wants_all }, types::describe)
}

/// `configure` reads the files, as they were when the JVM read them.
pub fn spec(
    host: &Host,
    process: &Process,
    snapshot: &Snapshot,
    configure: impl FnOnce() -> Result<Spec, SetupError>,
) -> Result<Spec, SetupError> {
    let names = snapshot.classes.iter().map(|class| record::internal_name(&class.name)).collect();
    let jvm = Jvm { host, process, snapshot, names, pools: contents::Pools::default() };

    let classes = classes_by_loader(snapshot);
    let unused = unused_loaders(snapshot);
    let loaders = snapshot.loaders.par_iter().chain(&unused).filter(|loader| !seen::is_for_reflection(loader));
    let defined = |identity| classes.get(identity).cloned().unwrap_or_default();
    let mut seen: Vec<SeenLoader> =
        loaders.map(|loader| SeenLoader::new(&jvm, loader, defined(&loader.identity))).collect();
    types::relate(&jvm, &mut seen);
    versions::settle(&jvm, &mut seen);
    Ok(tree::build(&jvm, &seen, configure()?))
}

/// The loaders that a framework will create for its other bundles, each like the one that told of it.
fn unused_loaders(snapshot: &Snapshot) -> Vec<live::Loader<Description>> {
    let described = snapshot.loaders.iter().filter_map(|loader| Some((loader, loader.details.as_ref()?)));
    let bundles = described.flat_map(|(loader, details)| details.unused_bundles().map(move |bundle| (loader, bundle)));
    // A real identity is an address, so it is never this large.
    let unused = |((like, bundle), number): ((&live::Loader<Description>, Description), u64)| live::Loader {
        identity: LoaderIdentity(u64::MAX - number),
        class_chain: like.class_chain.clone(),
        name: None,
        parent: like.parent,
        urls: None,
        opened_urls: Vec::new(),
        requested_names: None,
        initiated: None,
        details: Some(bundle),
    };
    bundles.zip(0..).map(unused).collect()
}

fn classes_by_loader(snapshot: &Snapshot) -> HashMap<LoaderIdentity, Range<usize>> {
    let mut ranges = HashMap::default();
    let mut start = 0;
    for classes in snapshot.classes.chunk_by(|one, next| one.loader == next.loader) {
        ranges.insert(classes[0].loader, start..start + classes.len());
        start += classes.len();
    }
    ranges
}
