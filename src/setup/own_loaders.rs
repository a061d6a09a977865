//! Notices a main class that is only a launcher: its jar makes a class loader for the real program.

use super::host::Host;
use super::launch::Launch;
use super::{class_path, unplaced};
use crate::facts::{Reference, code_in};
use crate::model::name::{class_of_file, dotted};
use crate::model::{Extent, NoticeDetail, NoticeKind, Spec};
use crate::source::Listing;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A jar up to this size is read whole. A larger one may bundle any library, so only what is near `main` counts.
const MAX_CLASSES: usize = 200;
const NEAR: usize = 2;
const LOADERS: [&str; 3] = ["java/lang/ClassLoader", "java/net/URLClassLoader", "java/security/SecureClassLoader"];

pub fn admit(host: &Host, launch: &Launch, spec: &mut Spec) {
    let main = launch.main_class();
    if launch.are_loaders_observed
        || main.is_empty()
        || !launcher_of(host, launch).is_some_and(|jar| makes_a_loader(&jar, main))
    {
        return;
    }
    spec.notice(NoticeKind::OwnLoaders.doubt(NoticeDetail::OwnLoaders(dotted(main))).limited_to(Extent::Misses));
    if let Some(home) = launch.target.as_ref().filter(|target| host.disk().is_folder(target)) {
        unplaced::add_jars_below(host, home, spec);
    }
}

/// The jar or folder that holds the main class.
fn launcher_of(host: &Host, launch: &Launch) -> Option<Arc<Listing>> {
    let file = format!("{}.class", launch.main_class());
    let holding =
        |root: &crate::model::Root| host.library.list(&root.source).ok().filter(|jar| jar.find(&file).is_some());
    let on_path = launch.class_path.par_iter().find_map_first(holding);
    on_path.or_else(|| class_path::named_by_manifests(host, &launch.class_path).iter().find_map(holding))
}

fn makes_a_loader(jar: &Listing, main: &str) -> bool {
    let mut round: Vec<String> = match jar.class_count() {
        ..=MAX_CLASSES => jar.distinct().filter_map(|id| class_of_file(jar.name(id))).map(str::to_owned).collect(),
        _ => vec![main.to_owned()],
    };
    let mut seen: BTreeSet<String> = round.iter().cloned().collect();
    for _ in 0..=NEAR {
        let mut next = Vec::new();
        for class in round.iter().take(MAX_CLASSES) {
            let Some(bytes) = jar.read_named(&format!("{class}.class")) else { continue };
            for Call { owner, makes_one } in calls_in(&bytes) {
                if makes_one && LOADERS.contains(&owner.as_str()) {
                    return true;
                }
                if jar.find(&format!("{owner}.class")).is_some() && seen.insert(owner.clone()) {
                    next.push(owner);
                }
            }
        }
        round = next;
    }
    false
}

struct Call {
    owner: String,
    makes_one: bool,
}

fn calls_in(class: &[u8]) -> Vec<Call> {
    let call = |used: Reference| Call {
        owner: used.owner().as_str().to_owned(),
        makes_one: used.member().is_some_and(|member| ["<init>", "newInstance"].contains(&member.name())),
    };
    code_in(class).references().filter(|used| used.usage().is_linked()).map(call).collect()
}
