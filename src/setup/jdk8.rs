//! Java 8's boot class path and extension folders.

use super::class_path::boot_roots;
use super::config::unresolved::split_paths;
use super::host::{Host, file_name};
use super::launch::Launch;
use crate::model::{
    BOOTSTRAP, Feature, Jdk, NoticeDetail, NoticeKind, Opener, Order, Origin, PLATFORM, PathText, Refusal, Root, Spec,
};
use std::path::{Path, PathBuf};

const USUAL_BOOT_PATH: &str = "%/lib/resources.jar:%/lib/rt.jar:%/lib/sunrsasign.jar:%/lib/jsse.jar:%/lib/jce.jar:\
                               %/lib/charsets.jar:%/lib/jfr.jar:%/classes";

pub fn add_roots(host: &Host, launch: &Launch, jdk: &Jdk, spec: &mut Spec) {
    if let Some(option) = &launch.modules.first_option {
        let refusal = Refusal::OptionOfLaterJava { option: option.clone(), release: jdk.release };
        spec.notice(NoticeKind::option(option).fatal(refusal).on(BOOTSTRAP));
    }
    let folders = |property, defaults: Vec<PathBuf>| match launch.property(property) {
        Some(list) => split_paths(host, list, host.conventions.separator())
            .into_iter()
            .filter(|folder| !folder.is_empty())
            .map(|folder| host.path(folder))
            .collect(),
        None => defaults,
    };
    let mut boot: Vec<Root> =
        launch.boot.prepend.iter().flat_map(|path| boot_roots(host, path, "-Xbootclasspath/p")).collect();
    for folder in folders("java.endorsed.dirs", vec![jdk.home.join("lib/endorsed")]) {
        let is_archive = |name: &str| name.ends_with(".jar") || name.ends_with(".zip");
        let endorsed = listed(host, &folder, "java.endorsed.dirs", is_archive);
        boot.extend(endorsed.into_iter().map(|root| root.opened_by(Opener::Boot)));
    }
    boot.extend(match &launch.boot.replace {
        Some(path) => boot_roots(host, path, "-Xbootclasspath"),
        None => default_boot_path(host, &jdk.home),
    });
    spec.loaders[BOOTSTRAP].roots = boot;

    for folder in folders("java.ext.dirs", vec![jdk.home.join("lib/ext"), "/usr/java/packages/lib/ext".into()]) {
        let meta_index = folder.join("meta-index");
        if !folder.starts_with(&jdk.home) && host.disk().exists(&meta_index) {
            let what = NoticeDetail::NotModelled(Feature::Named(meta_index.text().into_owned()));
            spec.notice(NoticeKind::file(&meta_index).doubt(what).on(PLATFORM));
        }
        spec.loaders[PLATFORM].roots.extend(listed(host, &folder, "java.ext.dirs", |name| name != "meta-index"));
    }
}

fn listed(host: &Host, folder: &Path, why: &str, wanted: impl Fn(&str) -> bool) -> Vec<Root> {
    let children = host.children(folder).into_iter().filter(|child| wanted(&file_name(child)));
    children
        .map(|child| Root::new(host.source(&child), Origin::layout(why)).ordered(Order::Directory(folder.to_owned())))
        .collect()
}

/// Vendors add jars to the list, which is a string inside the VM's library.
fn default_boot_path(host: &Host, home: &Path) -> Vec<Root> {
    let places = host.sorted_children(&home.join("lib")).into_iter().map(|folder| folder.join("server/libjvm.so"));
    let built_in = places.filter_map(|library| host.disk().read(&library).ok()).find_map(|bytes| {
        let list = &bytes[memchr::memmem::find(&bytes, b"%/lib/resources.jar")?..];
        Some(String::from_utf8_lossy(&list[..memchr::memchr(0, list)?]).into_owned())
    });
    let list = built_in.as_deref().unwrap_or(USUAL_BOOT_PATH);
    let paths =
        list.split(':').map(|entry| home.join(entry.trim_start_matches("%/"))).filter(|path| host.disk().exists(path));
    paths.map(|path| Root::new(host.source(&path), Origin::Jdk).opened_by(Opener::Boot)).collect()
}
