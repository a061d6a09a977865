//! From the paths that the user gave, or from none, to a container.

use super::containers::{self, plain};
use super::error::SetupError;
use super::host::{Host, file_name};
use super::launch::Launch;
use super::{class_path, image, lookalike, packed, project};
use crate::files::{Links, Next};
use crate::model::{NoticeDetail, NoticeKind, Spec};
use std::path::{Path, PathBuf};

/// How many files are looked at before an unnamed folder counts as holding no Java.
const GLANCE: usize = 3000;

pub fn here(host: &Host) -> Result<Spec, SetupError> {
    let file = host.path("classwalk.toml");
    if host.disk().exists(&file) {
        containers::open(host, &file)
    } else if let Some(value) = host.variable("CLASSPATH") {
        containers::start(host, Launch::of_roots(class_path::expand(host, value, "CLASSPATH")))
    } else if containers::at(host, &host.folder).is_some()
        || project::recognise(host, &host.folder).is_some()
        || host.disk().holds_images(&host.folder)
        || has_java_nearby(host)
    {
        paths(host, std::slice::from_ref(&host.folder))
    } else {
        Err(SetupError::NothingHere)
    }
}

/// A home folder or `/` must not be searched to its end just to say that there is nothing.
fn has_java_nearby(host: &Host) -> bool {
    let (mut seen, mut found) = (0, false);
    let glance = |path: &Path, _| {
        let name = file_name(path);
        seen += 1;
        found = class_path::matches_wildcard(path) || name.ends_with(".class");
        match (found || seen >= GLANCE, name.starts_with('.')) {
            (true, _) => Next::Stop,
            (false, true) => Next::Skip,
            (false, false) => Next::Continue,
        }
    };
    host.disk().walk(&host.folder, Links::ToFilesOnly, glance).is_ok() && found
}

pub fn paths(host: &Host, paths: &[PathBuf]) -> Result<Spec, SetupError> {
    let [given] = paths else { return several(host, paths) };
    image::spec(host, given, one)?.map_or_else(|| one(host, given), Ok)
}

/// A target that is no image, or a path inside one.
fn one(host: &Host, given: &Path) -> Result<Spec, SetupError> {
    let given = &packed::unwrapped(host, given)?;
    let path = host.path(given);
    if let Err(mut error) = host.existing(&path)
        && file_name(given) != "*"
    {
        // The path differs where a secret was left out of it.
        if path == host.folder.join(given) {
            error.file = given.clone();
        }
        let is_class_path = given.to_string_lossy().contains(class_path::SEPARATOR);
        return Err(if is_class_path { SetupError::ClassPathAsTarget(error) } else { error.into() });
    }
    if containers::at(host, &path).is_none() {
        if let Some((tool, folder)) = project::recognise(host, &host.disk().canonical(&path)) {
            return project::of_built_archive(host, tool, folder);
        }
        if let Some(looks_like) = lookalike::of_file(host, &path) {
            return Err(SetupError::NothingToCheck { path: Some(given.clone()), looks_like });
        }
    }
    containers::open(host, &path)
}

fn several(host: &Host, paths: &[PathBuf]) -> Result<Spec, SetupError> {
    // An archive that cannot be opened stays a root, which then says why.
    let unwrapped = |path: &PathBuf| host.path(packed::unwrapped(host, path).as_ref().unwrap_or(path));
    let paths: Vec<PathBuf> = paths.iter().map(unwrapped).collect();
    let mut launch = plain::of_paths(host, &paths);
    // Looking inside each of many jars would hold up the parallel scan.
    for path in paths.iter().filter(|path| host.request.kind.is_some() || !class_path::matches_wildcard(path)) {
        match containers::at(host, path) {
            Some(container) if container.names == plain::CONTAINER.names => {}
            Some(_) if host.request.kind.is_some() => return Err(SetupError::KindOfSeveral),
            Some(_) => {
                launch.notices.push(NoticeKind::archive(path).remark(NoticeDetail::TakenAsElement(path.clone())))
            }
            None if host.disk().holds_images(path) => return Err(SetupError::ImageAmongTargets(path.clone())),
            None => {}
        }
    }
    containers::start(host, launch)
}
