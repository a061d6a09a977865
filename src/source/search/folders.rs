//! The files of a target's folders, and the class folders among them.

use super::Roots;
use crate::classfile;
use crate::files::{ArchiveName, FileKind, Files, GapCause, ReadError, is_denied};
use crate::model::{PathText, Source};
use crate::source::{Library, Listing, folder};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

/// The real paths of the files to look at, and each path that could not be looked into, with the reason.
pub(super) fn files_of_target(
    library: &Library,
    places: &[PathBuf],
    roots: &Roots,
) -> (Vec<PathBuf>, Vec<(PathBuf, String)>) {
    let files = &library.files;
    let (mut found, mut gaps) = (Vec::new(), Vec::new());
    let mut walked: Vec<PathBuf> = Vec::new();
    let is_walked = |walked: &[PathBuf], path: &Path| walked.iter().any(|top| path.starts_with(top));
    let mut pending: Vec<PathBuf> = places.iter().rev().cloned().collect();
    while let Some(path) = pending.pop() {
        let real = files.canonical(&path);
        // A link that leads above the target would turn the search into one of the whole host.
        let is_above_target = || places.iter().any(|place| place.starts_with(&real) && *place != real);
        match files.kind(&real) {
            _ if is_walked(&walked, &real) => {}
            Ok(FileKind::File) => found.push(real),
            Ok(FileKind::Folder) if places.contains(&real) || !is_above_target() => {
                let mut below = files.descendants(&real);
                found.extend(below.files);
                gaps.extend(below.gaps.into_iter().map(|gap| (gap.path, reason(gap.cause))));
                below.links.sort();
                pending.extend(below.links);
                walked.push(real);
            }
            Err(error) if is_denied(&error) => gaps.push((path, error.kind().to_string())),
            _ => {}
        }
    }
    let is_covered = |source: &Source| source.path().is_some_and(|path| is_walked(&walked, &files.canonical(path)));
    for (source, listing) in &roots.application {
        let Some(path) = source.path().map(|path| outermost_file(files, path)) else { continue };
        if is_covered(source) {
            continue;
        }
        if files.is_file(&path) {
            found.push(path);
        } else if let Source::Folder(_) = source {
            let archives = listing.ids().map(|id| listing.name(id)).filter(|name| ArchiveName::of(name).is_some());
            found.extend(archives.map(|name| files.canonical(&path.join(name))));
            gaps.extend(listing.gaps.iter().map(|gap| (gap.path.clone(), reason(gap.cause))));
        }
    }
    let rejected = roots.rejected.iter().filter(|source| !is_covered(source)).filter_map(Source::path);
    found.extend(rejected.map(|path| outermost_file(files, path)).filter(|path| files.is_file(path)));
    (found, gaps)
}

/// The real path, or for one inside a mounted archive that archive's, so that nothing is reached twice.
fn outermost_file(files: &Files, path: &Path) -> PathBuf {
    let real = files.canonical(path);
    let archives = real.ancestors().filter_map(|above| above.to_str()?.strip_suffix('!')).map(Path::new);
    archives.filter(|archive| files.is_file(archive)).last().map_or(real.clone(), Path::to_owned)
}

fn reason(cause: GapCause) -> String {
    match cause {
        GapCause::TooDeep => ReadError::TooDeep.to_string(),
        GapCause::Unreadable(kind) => kind.to_string(),
    }
}

pub(super) fn is_class_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "class")
}

/// Groups class files by the folder that a loader would need to find them. `others`, which is sorted, may hold their
/// Maven metadata.
pub(super) fn class_folders<'a>(
    files: &Files,
    classes: impl Iterator<Item = &'a PathBuf>,
    others: &[&'a PathBuf],
) -> Vec<(PathBuf, io::Result<Listing>)> {
    let mut tops: BTreeMap<&Path, &Path> = BTreeMap::new();
    let mut members: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    for class in classes {
        let Some(package) = class.parent() else { continue };
        let top = *tops.entry(package).or_insert_with(|| top_of(files, class).unwrap_or(package));
        members.entry(top).or_default().push(class);
    }
    let list = |(top, mut members): (&Path, Vec<&'a Path>)| {
        let metadata = top.join("META-INF/maven");
        let from_there = &others[others.partition_point(|path| **path < metadata)..];
        members.extend(from_there.iter().take_while(|path| path.starts_with(&metadata)).map(|path| path.as_path()));
        let names = members.iter().filter_map(|path| path.strip_prefix(top).ok());
        let names = names.map(|name| name.text().into_owned());
        (top.to_owned(), folder::of_names(files, top, names))
    };
    members.into_iter().map(list).collect()
}

/// The folder above a class file's packages. `None` if the file does not lie where its name says.
fn top_of<'a>(files: &Files, class: &'a Path) -> Option<&'a Path> {
    let bytes = files.read(class).ok()?;
    let name = classfile::parse(&bytes).and_then(|parsed| parsed.pool.class_name(parsed.name)).ok()?;
    class.ancestors().nth(name.split('/').count()).filter(|_| class.ends_with(format!("{name}.class")))
}
