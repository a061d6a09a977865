//! The loader `unknown`, which stands for all class loaders that are not modelled. Its roots are only candidates.

use super::host::{Host, file_name};
use super::{archives_below, class_path};
use crate::model::{
    APP, Extent, GivenBy, LoaderId, NoticeDetail, NoticeKind, Order, Origin, Policy, Root, Source, Spec,
};
use std::path::{Path, PathBuf};

const NAME: &str = "unknown";

/// Adds the archives of an installation that no loader has.
pub fn add_jars_below(host: &Host, home: &Path, spec: &mut Spec) {
    add(host, archives_below::find(host, home), &found_below(home), spec);
}

/// Adds the archives in those folders of an installation that its class path leaves out altogether, such as `plugins`.
///
/// A jar beside those of the class path is not added: it was left out by mistake, or is a leftover.
pub fn add_other_folders(host: &Host, home: &Path, spec: &mut Spec) {
    let class_path = spec.loaders[APP].roots.iter().filter_map(|root| root.source.path());
    let folders: Vec<PathBuf> =
        class_path.filter_map(Path::parent).map(|folder| host.disk().canonical(folder)).collect();
    let mut archives = archives_below::find(host, home);
    archives.retain(|archive| !folders.iter().any(|folder| archive.parent() == Some(folder)));
    add(host, archives, &found_below(home), spec);
}

pub fn found_below(home: &Path) -> Origin {
    Origin::Given(GivenBy::FoundBelow(file_name(home).trim_end_matches('!').to_owned()))
}

/// Adds those of `archives` that no loader has.
pub fn add(host: &Host, archives: Vec<PathBuf>, why: &Origin, spec: &mut Spec) {
    let known: Vec<Root> = spec.loaders.iter().flat_map(|loader| loader.roots.clone()).collect();
    let copied: Vec<String> =
        known.iter().filter(|root| is_copied_to_run(root)).map(|root| root.source.file_name()).collect();
    let mut archives = class_path::not_named_by_manifests(host, &known, archives);
    archives.retain(|archive| {
        let is_the_jdks = spec.jdk.as_ref().is_some_and(|jdk| archive.starts_with(&jdk.home));
        let is_a_copy = *why == Origin::HeldOpen && copied.iter().any(|name| file_name(archive).ends_with(name));
        !is_the_jdks && !is_a_copy
    });
    let roots = archives_below::roots(host, &archives, why);
    if roots.is_empty() {
        return;
    }
    let loader = spec.loaders.position(|loader| loader.policy == Policy::Unplaced).unwrap_or_else(|| new_loader(spec));
    let what = NoticeDetail::Unplaced { jars: roots.len(), are_open: *why == Origin::HeldOpen };
    spec.notice(NoticeKind::OwnLoaders.doubt(what).on(loader).limited_to(Extent::Place));
    spec.loaders[loader].roots.extend(roots.into_iter().map(|root| root.ordered(Order::Unknown(NAME.into()))));
}

/// Containers unpack or fetch these to a temporary folder, under a name that ends the same.
fn is_copied_to_run(root: &Root) -> bool {
    root.why == Origin::Job || matches!(root.source, Source::Nested { .. } | Source::Remote(_))
}

/// Below what all the initiating loaders share, so that it sees what the program's own code sees.
fn new_loader(spec: &mut Spec) -> LoaderId {
    let is_shared = |&loader: &LoaderId| {
        spec.initiators.iter().all(|&initiator| spec.ancestry(initiator).any(|above| above == loader))
    };
    let parent = spec.loaders_from(APP).rev().find(is_shared).unwrap_or(APP);
    let loader = spec.add_loader(NAME, parent, Policy::Unplaced, Vec::new());
    spec.initiators.retain(|&initiator| initiator != parent);
    spec.initiators.push(loader);
    loader
}
