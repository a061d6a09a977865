//! The folders and files that make up a target, for a search of all of it.

use super::host::{Host, file_name};
use super::packed::{self, Address};
use super::request::Target;
use crate::files::ArchiveName;
use crate::model::{Origin, Root, Spec};
use std::path::{Path, PathBuf};

/// A folder of one of these names lies directly in an installation.
const INSTALLATION_PARTS: [&str; 7] = ["bin", "boot", "jars", "lib", "libs", "plugins", "webapps"];
/// How far above a root such a folder may be: `webapps/shop/WEB-INF/lib/a.jar`.
const MAX_LEVELS_BELOW_PART: usize = 4;
/// Folders that unrelated programs share. So do users' home folders.
const SHARED_FOLDERS: &str = "/data /etc /home /lib /media /mnt /opt /root /run /srv /tmp /usr /usr/lib /usr/local \
    /usr/local/lib /usr/local/share /usr/share /usr/share/java /var /var/lib /var/tmp";

/// Real paths, outer ones first.
pub fn of(host: &Host, spec: &Spec) -> Vec<PathBuf> {
    let target = &host.request.target;
    let mut places: Vec<PathBuf> = match target {
        _ if host.library.is_captured() => return Vec::new(),
        Target::Paths(paths) if host.disk().image().is_some() => {
            let inside = paths.first().and_then(|given| Address::of(host, given).inside);
            return vec![host.disk().canonical(&Path::new("/").join(inside.unwrap_or_default()))];
        }
        Target::Here if host.disk().image().is_some() => return vec!["/".into()],
        Target::Paths(paths) => paths.iter().map(|given| named_place(host, given)).collect(),
        Target::Here if host.variable("CLASSPATH").is_none() => vec![host.disk().canonical(&host.folder)],
        _ => Vec::new(),
    };
    let is_archive = |place: &PathBuf| ArchiveName::of(&file_name(place)).is_some();
    let are_archives = !places.is_empty() && places.iter().all(is_archive);
    let is_process = matches!(target, Target::Process(_));
    let is_installed = |root: &&Root| match root.why {
        Origin::Jdk | Origin::Added => false,
        Origin::Layout(_) => !are_archives,
        _ => is_process || (root.is_platform && !are_archives),
    };
    let is_in_jdk = |path: &Path| spec.jdk.as_ref().is_some_and(|jdk| path.starts_with(&jdk.home));
    let roots = spec.loaders.iter().flat_map(|loader| &loader.roots).filter(is_installed);
    for path in roots.filter_map(|root| root.source.path()).filter(|path| !is_in_jdk(path)) {
        if !places.iter().any(|place| path.starts_with(place)) {
            let folder = installation(host, path).or_else(|| own_folder(host, path).filter(|_| is_process));
            places.extend(folder.map(|folder| host.disk().canonical(folder)));
        }
    }
    places.sort();
    places.dedup_by(|inner, outer| inner.starts_with(outer));
    places
}

/// For a packed distribution all of it, and not only the folder that is taken for the application.
fn named_place(host: &Host, given: &Path) -> PathBuf {
    let Address { file, inside } = Address::of(host, given);
    let place = match (packed::mounted(host, &file, inside.is_some()), inside) {
        (Ok(Some(top)), Some(inside)) => top.join(inside),
        (Ok(Some(top)), None) => top,
        _ => host.path(given),
    };
    host.disk().canonical(&place)
}

/// `/opt/shop` for `/opt/shop/lib/a.jar`.
fn installation<'a>(host: &Host, root: &'a Path) -> Option<&'a Path> {
    let parts = root.ancestors().take(MAX_LEVELS_BELOW_PART + 1);
    let parts = parts.filter(|folder| INSTALLATION_PARTS.iter().any(|part| folder.ends_with(part)));
    let mut folders = parts.filter_map(Path::parent);
    folders.find(|folder| !folder.ends_with("WEB-INF") && !is_shared(host, folder))
}

fn own_folder<'a>(host: &Host, root: &'a Path) -> Option<&'a Path> {
    root.parent().filter(|folder| host.disk().is_file(root) && !is_shared(host, folder))
}

fn is_shared(host: &Host, folder: &Path) -> bool {
    let is_a_home = folder.parent().is_some_and(|above| above == Path::new("/home") || above == Path::new("/Users"));
    is_a_home
        || host.home() == Some(folder)
        || folder.parent().is_none()
        || file_name(folder).starts_with("Program Files")
        || SHARED_FOLDERS.split(' ').any(|shared| folder == Path::new(shared))
}
