//! Jars, class folders and folders of jars, with no container around them.

use super::boot;
use crate::classfile;
use crate::files::{FileKind, Links, Next};
use crate::model::{GivenBy, LeftOut, NoticeDetail, NoticeKind, Order, Origin, PathText, Root, Source};
use crate::setup::container::Container;
use crate::setup::host::{Host, file_name, is_archive_name};
use crate::setup::launch::Launch;
use crate::setup::{archives_below, class_path, launcher, unplaced};
use std::path::{Path, PathBuf};

pub const CONTAINER: Container = Container {
    names: &["class-path", "classpath"],
    is_at: |_, _| false,
    launch: |host, path| Ok(launch(host, path)),
    loaders: None,
};

/// How many class files may be out of place in a folder before it counts as no class folder.
const CLASSES_TRIED: usize = 20;
/// How much is looked at below a folder that has jars at its top.
const GLANCE: usize = 20_000;

/// Where a jlink or jpackage image has its own Java runtime.
const RUNTIMES: [&str; 4] = ["", "lib/runtime", "runtime", "Contents/runtime/Contents/Home"];

/// A folder is one class path only as far as its layout says so, unless `--as class-path` insists.
fn launch(host: &Host, path: &Path) -> Launch {
    match host.source(path) {
        Source::Folder(folder) if host.request.kind.is_none() && !is_class_folder(host, &folder) => {
            of_home(host, &folder).unwrap_or_else(|| of_paths(host, &[folder]))
        }
        _ => of_paths(host, &[path.to_owned()]),
    }
}

/// `None` for a folder with neither archives nor a Java runtime in it.
fn of_home(host: &Host, home: &Path) -> Option<Launch> {
    let runtime =
        RUNTIMES.iter().map(|place| home.join(place)).find(|place| host.disk().is_file(&place.join("lib/modules")));
    let mut archives = archives_below::find(host, home);
    archives.retain(|archive| runtime.as_ref().is_none_or(|runtime| !archive.starts_with(runtime.join("lib"))));
    if archives.is_empty() && runtime.is_none() {
        return None;
    }
    let why = Origin::Given(GivenBy::TopOf(file_name(home).to_string()));
    let top_jars = class_path::wildcard(host, home, &why).unwrap_or_default();
    let mut launch = match top_jars.is_empty() {
        true => of_found(host, home, archives),
        false => {
            // Beside the jars, a zip is one that the wildcard passes over, and `classes` is what they were built from.
            let is_no_plugin = |path: &Path| is_archive_name(&file_name(path)) || host.disk().is_folder(path);
            archives.retain(|archive| archive.parent() != Some(home) || !is_no_plugin(archive));
            Launch { unplaced: archives, ..Launch::of_roots(top_jars) }
        }
    };
    read_lone_jar(host, &mut launch);
    if runtime.is_some() {
        launch.jdk_home = runtime;
        launch.modules.add.push("ALL-SYSTEM".into());
    }
    Some(launch)
}

/// For archives that a search of `top` found. Jars that share one folder are a class path; else the loaders are unknown.
pub fn of_found(host: &Host, top: &Path, archives: Vec<PathBuf>) -> Launch {
    let is_beside_the_first = |archive: &PathBuf| archive.parent() == archives[0].parent();
    if !archives.iter().all(|archive| class_path::matches_wildcard(archive) && is_beside_the_first(archive)) {
        return Launch { unplaced: archives, ..Launch::default() };
    }
    Launch::of_roots(in_unknown_order(host, top, &archives))
}

fn in_unknown_order(host: &Host, top: &Path, jars: &[PathBuf]) -> Vec<Root> {
    let root = |jar: &PathBuf| Root::new(host.source(jar), unplaced::found_below(top));
    jars.iter().map(|jar| root(jar).ordered(Order::Unknown(top.to_owned()))).collect()
}

/// The paths as the elements of one class path.
pub fn of_paths(host: &Host, paths: &[PathBuf]) -> Launch {
    let mut launch = Launch::default();
    for path in paths {
        match host.source(path) {
            _ if file_name(path) == "*" => {
                launch.class_path.extend(class_path::element_roots(host, &path.text(), GivenBy::Argument));
            }
            Source::Folder(folder) => add_folder(host, &folder, &mut launch),
            jar => launch.class_path.push(Root::new(jar, Origin::Given(GivenBy::Argument))),
        }
    }
    read_lone_jar(host, &mut launch);
    launch
}

/// One jar is what `java -jar` would start, unless the user wants to see it as a mere element.
fn read_lone_jar(host: &Host, launch: &mut Launch) {
    if let [Root { source: jar @ Source::Jar(_), .. }] = &launch.class_path.clone()[..] {
        launcher::read_main_manifest(host, jar, launch);
        launch.main.take_if(|main| host.request.kind.is_some() && boot::is_launcher(&main.class));
    }
}

fn add_folder(host: &Host, folder: &Path, launch: &mut Launch) {
    let why = Origin::Given(GivenBy::TopOf(file_name(folder).to_string()));
    let top_jars = class_path::wildcard(host, folder, &why).unwrap_or_default();
    let FolderContents { is_class_folder, jars_below } = contents(host, folder, !top_jars.is_empty());
    if is_class_folder || (top_jars.is_empty() && jars_below.is_empty()) {
        launch.class_path.push(Root::new(Source::Folder(folder.to_owned()), Origin::Given(GivenBy::Argument)));
    } else if top_jars.is_empty() {
        launch.class_path.extend(in_unknown_order(host, folder, &jars_below));
    } else {
        let left_out = class_path::not_named_by_manifests(host, &top_jars, jars_below);
        if !left_out.is_empty() {
            let what = NoticeDetail::JarsInSubfolders { folder: folder.to_owned(), jars: left_out.len() };
            launch.notices.push(NoticeKind::file(folder).remark(what));
        }
        let add_off_path = |jar| Root::new(Source::Jar(jar), Origin::LeftOut(LeftOut::InSubfolder));
        launch.off_path.extend(left_out.into_iter().map(add_off_path));
    }
    launch.class_path.extend(top_jars);
}

pub fn is_class_folder(host: &Host, folder: &Path) -> bool {
    contents(host, folder, true).is_class_folder
}

struct FolderContents {
    is_class_folder: bool,
    jars_below: Vec<PathBuf>,
}

fn contents(host: &Host, folder: &Path, is_a_glance: bool) -> FolderContents {
    let mut contents = FolderContents { is_class_folder: false, jars_below: Vec::new() };
    let (mut seen, mut classes_tried) = (0, 0);
    let look = |path: &Path, kind| {
        seen += 1;
        let is_file = kind != FileKind::Folder;
        if is_file && path.parent() != Some(folder) && class_path::matches_wildcard(path) {
            contents.jars_below.push(path.to_owned());
        } else if is_file && classes_tried < CLASSES_TRIED && file_name(path).ends_with(".class") {
            classes_tried += 1;
            contents.is_class_folder = is_in_place(host, folder, path);
        }
        if contents.is_class_folder || (is_a_glance && seen > GLANCE) { Next::Stop } else { Next::Continue }
    };
    drop(host.disk().walk(folder, Links::Follow, look));
    contents.jars_below.sort();
    contents
}

/// Whether a class file lies where a loader of `folder` would look for it.
fn is_in_place(host: &Host, folder: &Path, file: &Path) -> bool {
    let Ok(bytes) = host.read(file) else { return false };
    let name = classfile::parse(&bytes).and_then(|class| class.pool.class_name(class.name));
    name.is_ok_and(|name| folder.join(format!("{name}.class")) == file)
}
