//! Everything below a folder that some class loader may search: jars, and what is inside WARs, EARs and plugins.

use super::host::{Host, file_name};
use crate::files::Links;
use crate::model::{Origin, Root, Source};
use std::path::{Path, PathBuf};

/// Archives that a server or a plugin host unpacks, to load the jars and classes inside.
const PACKAGES: [&str; 8] = ["war", "ear", "rar", "sar", "nar", "hpi", "jpi", "zip"];
/// A WAR in an EAR in a zip.
const MAX_DEPTH: usize = 3;

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Whether the file is a jar, or an archive that may hold jars.
pub fn is_archive(file: &Path) -> bool {
    // Beside `a.jar`, macOS keeps that file's attributes as `._a.jar`.
    !file_name(file).starts_with("._") && (has_extension(file, &["jar"]) || has_extension(file, &PACKAGES))
}

/// The folder that holds the top package of a class file, in a webapp or a plugin.
fn class_folder_of<'a>(file: &'a Path, top: &Path) -> Option<&'a Path> {
    let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(top) && *folder != top);
    folders.find(|folder| file_name(folder) == "classes").filter(|_| has_extension(file, &["class"]))
}

/// The archives and class folders below `folder`, sorted.
pub fn find(host: &Host, folder: &Path) -> Vec<PathBuf> {
    let relevant = |file: PathBuf| match class_folder_of(&file, folder) {
        Some(classes) => Some(classes.to_owned()),
        None => is_archive(&file).then_some(file),
    };
    let mut found: Vec<PathBuf> = host.descendants(folder, Links::Follow).into_iter().filter_map(relevant).collect();
    found.sort();
    found.dedup();
    found
}

/// A root for each jar or folder, and for each one inside the other archives.
pub fn roots(host: &Host, paths: &[PathBuf], why: &Origin) -> Vec<Root> {
    paths.iter().flat_map(|path| roots_of(host, path, why, 0)).collect()
}

fn roots_of(host: &Host, path: &Path, why: &Origin, depth: usize) -> Vec<Root> {
    let whole = Root::new(host.source(path), why.clone());
    if matches!(whole.source, Source::Folder(_)) || !has_extension(path, &PACKAGES) {
        return vec![whole];
    }
    if depth == MAX_DEPTH {
        return vec![whole.with_problem(std::io::Error::other("it lies within too many archives"))];
    }
    match host.disk().mount_archive(path) {
        Ok(top) => find(host, &top).iter().flat_map(|inner| roots_of(host, inner, why, depth + 1)).collect(),
        Err(error) => vec![whole.with_problem(error)],
    }
}
