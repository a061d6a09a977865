//! A `.zip`, `.tar` or `.tar.gz` as the folder that unpacking it would leave.

use super::error::SetupError;
use super::host::{Host, file_name, unreadable};
use crate::files::Format;
use crate::source::Listing;
use std::path::{Path, PathBuf};

/// A folder of one of these names is part of an application, and not what it was packed in.
const PARTS: [&str; 6] = ["BOOT-INF", "META-INF", "WEB-INF", "bin", "conf", "webapps"];

/// A target as it was typed. `app.zip!/lib` names a path inside an archive.
pub struct Address {
    pub file: PathBuf,
    pub inside: Option<PathBuf>,
}

impl Address {
    pub fn of(host: &Host, given: &Path) -> Self {
        match given.to_str().and_then(|text| text.split_once("!/")).filter(|_| host.is_absent(&host.path(given))) {
            Some((file, inside)) => Self { file: file.into(), inside: Some(inside.into()) },
            None => Self { file: given.to_owned(), inside: None },
        }
    }
}

/// What to open for a target: itself, unless it is an archive of files or a path inside one.
pub fn unwrapped(host: &Host, given: &Path) -> Result<PathBuf, SetupError> {
    let Address { file, inside } = Address::of(host, given);
    Ok(match (mounted(host, &file, inside.is_some())?, inside) {
        (None, _) => given.to_owned(),
        (Some(top), Some(inside)) => top.join(inside),
        (Some(top), None) => below_wrappers(host, top),
    })
}

/// The top of the archive, if it is one. A zip that a JVM would load from is opened only `by_force`.
pub fn mounted(host: &Host, given: &Path, by_force: bool) -> Result<Option<PathBuf>, SetupError> {
    if (is_application(&file_name(given)) || super::enterprise::has_extension(given, "ear")) && !by_force {
        return Ok(None);
    }
    let path = host.disk().canonical(&host.path(given));
    let is_packed = match host.disk().format_of(&path) {
        Ok(Format::Tar | Format::Gzip | Format::Zstd) => true,
        Ok(Format::Zip) => by_force || host.library.list_jar(&path).is_ok_and(|zip| is_a_distribution(&zip)),
        _ => false,
    };
    let top = is_packed.then(|| host.disk().mount_archive(&path)).transpose();
    Ok(top.map_err(|error| unreadable(given, error))?)
}

pub fn is_application(name: &str) -> bool {
    let name = name.to_lowercase();
    name.ends_with(".jar") || name.ends_with(".war")
}

fn is_a_distribution(zip: &Listing) -> bool {
    let names = || zip.ids().map(|id| zip.stored_name(id));
    let is_a_jar_by_another_name = (zip.manifest().is_some() && zip.class_count() > 0)
        || names().any(|name| name.starts_with("WEB-INF/") || name.starts_with("BOOT-INF/"));
    !is_a_jar_by_another_name && names().any(|name| is_application(name) || name.contains("/WEB-INF/"))
}

/// Most archives hold one folder, named after the release, and some hold one jar.
fn below_wrappers(host: &Host, mut folder: PathBuf) -> PathBuf {
    let top = folder.clone();
    loop {
        let mut children = host.children(&folder);
        children.retain(|child| !file_name(child).starts_with('.') && !child.ends_with("__MACOSX"));
        match &children[..] {
            [only] if PARTS.iter().any(|part| only.ends_with(part)) || host.disk().is_link(only) => return folder,
            [only] if host.disk().is_folder(only) => folder.clone_from(only),
            [only] if is_application(&file_name(only)) => return only.clone(),
            // These were the folders of a package, whose class folder is one of them.
            all if all.iter().any(|child| file_name(child).ends_with(".class")) => {
                return class_folder(host, top, folder);
            }
            _ => return folder,
        }
    }
}

fn class_folder(host: &Host, top: PathBuf, package: PathBuf) -> PathBuf {
    let mut above = package.ancestors().take_while(|folder| folder.starts_with(&top));
    above.find(|folder| super::containers::plain::is_class_folder(host, folder)).map_or(top.clone(), Path::to_owned)
}
