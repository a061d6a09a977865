//! An EAR with no server around it, in the arrangement that Jakarta EE describes.

use crate::model::name::{class_of_file, package_of};
use crate::model::{APP, Extent, LoaderId, NoticeKind, Origin, Policy, Root, Spec};
use crate::setup::container::{Container, Loaders};
use crate::setup::descriptors;
use crate::setup::enterprise::{self, Ear, EarModule, ModuleKind};
use crate::setup::error::SetupError;
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub const CONTAINER: Container = Container {
    names: &["ear"],
    is_at: |host, path| {
        enterprise::has_extension(path, "ear") || host.disk().is_file(&path.join("META-INF/application.xml"))
    },
    launch: |_, _| Ok(Launch::default()),
    loaders: Some(Loaders { is_main: |_| false, add }),
};

/// The APIs that a server provides.
const PROVIDED: [&str; 3] = ["javax/", "jakarta/", "org/eclipse/microprofile/"];

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    let path = launch.target.clone().unwrap_or_default();
    let (ear, name) = (Ear::read(host, &path)?, file_name(&path).trim_end_matches('!').to_owned());
    spec.title = "Jakarta EE, assumed".into();
    spec.provided = PROVIDED.into();

    let is_shared = |module: &&EarModule| matches!(module.kind, ModuleKind::Ejb | ModuleKind::Connector);
    let (shared, separate): (Vec<_>, Vec<_>) = ear.modules.iter().partition(is_shared);
    let mut roots = ear.libraries.clone();
    roots.extend(shared.iter().flat_map(|module| module.roots(host)));
    let archives = roots.iter().map(|root| PathBuf::from(root.source.to_string())).collect();
    add_class_paths(host, &ear, archives, &[], &mut roots);
    let top = spec.add_loader(&format!("ear:{name}"), APP, Policy::ParentFirst, roots.clone());
    ear.notices.iter().for_each(|notice| spec.notice(notice.clone().on(top)));

    spec.initiators = Vec::new();
    for module in separate {
        let mut own = module.roots(host);
        add_class_paths(host, &ear, vec![module.path.clone()], &roots, &mut own);
        let kind = if module.kind == ModuleKind::Web { "war" } else { "client" };
        let loader = spec.add_loader(&format!("{kind}:{}", module.name), top, Policy::ParentFirst, own);
        descriptors::add_named_classes(host, &module.path, loader, spec);
        doubt_shared_packages(host, top, loader, spec);
        spec.initiators.push(loader);
    }
    if spec.initiators.is_empty() {
        spec.initiators.push(top);
    }
    let assumed = format!(
        "{name} has no server here, so the Jakarta EE default is assumed: each WAR asks the EAR's libraries and EJB \
         jars first. For a server's own rules, give its folder or --pid"
    );
    spec.notice(NoticeKind::Assumed.remark(assumed).on(top));
    Ok(())
}

/// Adds what the manifests of `pending` name, and what theirs name in turn.
fn add_class_paths(host: &Host, ear: &Ear, mut pending: Vec<PathBuf>, inherited: &[Root], roots: &mut Vec<Root>) {
    pending.reverse();
    while let Some(archive) = pending.pop() {
        for entry in enterprise::class_path(host, &archive, &ear.folder) {
            let root = enterprise::root(host, &entry, Origin::ClassPathOf(file_name(&archive)));
            if roots.iter().chain(inherited).all(|known| known.source != root.source) {
                roots.push(root);
                pending.push(entry);
            }
        }
    }
}

/// Servers differ on which copy wins where a WAR and its EAR both have one.
fn doubt_shared_packages(host: &Host, ear: LoaderId, war: LoaderId, spec: &mut Spec) {
    let [in_ear, in_war] = [ear, war].map(|loader| packages(host, &spec.loaders[loader].roots));
    let packages: Vec<String> = in_ear.intersection(&in_war).cloned().collect();
    if !packages.is_empty() {
        let what = format!(
            "{} and its EAR have packages in common. The EAR's copy wins on Liberty, and the WAR's on WildFly",
            spec.loaders[war].name
        );
        let extent = Extent::Names { packages, sources: Vec::new() };
        spec.notice(NoticeKind::Assumed.doubt(what).on(ear).limited_to(extent));
    }
}

fn packages(host: &Host, roots: &[Root]) -> BTreeSet<String> {
    let mut packages = BTreeSet::new();
    for listing in roots.iter().filter_map(|root| host.library.list(&root.source).ok()) {
        let classes = listing.ids().filter_map(|id| class_of_file(listing.name(id)));
        packages.extend(classes.map(package_of).collect::<BTreeSet<_>>().into_iter().map(str::to_owned));
    }
    packages.remove("");
    packages
}
