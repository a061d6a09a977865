//! Class folders.

use super::listing::Listing;
use super::store::Store;
use super::{Entries, SourceError};
use crate::files::zip::EntryLocation;
use crate::files::{FileKind, Files, Gap, GapCause, Links, Next, is_absent, limits};
use crate::model::Problem;
use std::io;
use std::path::{MAIN_SEPARATOR, Path};

/// Lists everything below `path` under the prefix `at`. A single file is listed as `at` itself.
pub fn list(files: &Files, path: &Path, at: &str, links: Links) -> Result<Listing, Problem> {
    let (mut entries, mut gaps) = (Entries::default(), Vec::new());
    let is_mounted_file = !at.is_empty() && !at.ends_with('/');
    match files.kind(path)? {
        FileKind::File if is_mounted_file => entries.push(&[at], EntryLocation::default(), false, false)?,
        FileKind::Folder => gaps = add_contents(&mut entries, files, path, at, links)?,
        _ => return Err(SourceError::FileAsFolder.into()),
    }
    let store = Store::Folder { files: files.clone(), path: path.to_owned(), at: at.to_owned() };
    let mut listing = Listing::new(store, entries.finish().into());
    listing.gaps = gaps;
    Ok(listing)
}

/// A listing of just these files below `path`.
pub fn of_names(files: &Files, path: &Path, names: impl Iterator<Item = String>) -> io::Result<Listing> {
    let mut entries = Entries::default();
    for name in names {
        entries.push(&[&name], EntryLocation::default(), false, false)?;
    }
    let store = Store::Folder { files: files.clone(), path: path.to_owned(), at: String::new() };
    Ok(Listing::new(store, entries.finish().into()))
}

fn add_contents(entries: &mut Entries, files: &Files, top: &Path, at: &str, links: Links) -> io::Result<Vec<Gap>> {
    let mut names = Vec::new();
    let mut gaps = files.walk(top, links, |path, kind| {
        let relative = path.strip_prefix(top).ok().and_then(Path::to_str);
        let Some(relative) = relative.filter(|_| kind != FileKind::Special) else { return Next::Skip };
        let ending = if kind == FileKind::Folder { "/" } else { "" };
        names.push(relative.replace(MAIN_SEPARATOR, "/") + ending);
        if names.len() > limits::ENTRIES { Next::Stop } else { Next::Continue }
    })?;
    // Order inside one folder decides nothing, and sorted names make output repeatable.
    names.sort_unstable();
    for name in &names {
        if is_declaration(name) {
            gaps.extend(gap_if_unreadable(files, &top.join(name)));
        }
        entries.push(&[at, name], EntryLocation::default(), false, false)?;
    }
    Ok(gaps)
}

/// A manifest, a service file or the like. One that cannot be read would pass for one that declares nothing.
fn is_declaration(name: &str) -> bool {
    let is_web_content = name.starts_with("META-INF/resources/");
    name.starts_with("META-INF/") && !name.ends_with('/') && !name.ends_with(".class") && !is_web_content
}

fn gap_if_unreadable(files: &Files, path: &Path) -> Option<Gap> {
    let error = files.open(path).err().filter(|error| !is_absent(error))?;
    Some(Gap { path: path.to_owned(), cause: GapCause::Unreadable(error.kind()) })
}
