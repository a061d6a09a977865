//! Which version of each archive a loader has loaded from: the one on disk, one that the process still holds open, or
//! one that is gone.

use super::Jvm;
use super::contents::{self, Match};
use super::seen::SeenLoader;
use crate::model::{OnDisk, Source};
use crate::setup::host::file_name;
use crate::setup::process::{Activity, Inode, OpenFile};
use foldhash::HashSet;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// An archive that is not on disk as it was loaded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileState {
    pub on_disk: OnDisk,
    /// True if the version that was loaded can still be read.
    pub is_open: bool,
    /// A path that reads the file which has replaced it.
    pub successor: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Version<'a> {
    OnDisk,
    /// Deleted, replaced or moved, and still open.
    Open(&'a OpenFile),
    Gone,
}

/// One loader's use of an archive.
struct User {
    /// A position among the loaders.
    loader: usize,
    /// Each root in the archive, with the classes to compare with it.
    classes: Vec<(Source, Vec<usize>)>,
}

/// An archive whose path may lead to another file than it did.
struct Archive<'a> {
    jvm: &'a Jvm<'a>,
    path: PathBuf,
    /// Where this host has the file that is at the path now.
    current: Option<PathBuf>,
    /// The likeliest first.
    versions: Vec<Version<'a>>,
    users: Vec<User>,
}

/// Makes each loader's sources read the version that it has loaded, and notes those that differ from the disk.
///
/// This must come before anything else lists them, since a listing is made only once.
pub fn settle(jvm: &Jvm, loaders: &mut [SeenLoader]) {
    let archives = suspects(jvm, loaders);
    let mut read_ahead_until = 0;
    for (index, archive) in archives.iter().enumerate() {
        if index == read_ahead_until {
            let mut classes = Vec::new();
            while let Some(next) = archives.get(read_ahead_until).filter(|_| classes.len() < contents::BATCH) {
                classes.extend(next.users.iter().flat_map(|user| &user.classes).flat_map(|(_, classes)| classes));
                read_ahead_until += 1;
            }
            jvm.pools.read_ahead(jvm, &classes);
        }
        let versions: Vec<Version> = archive.users.iter().map(|user| archive.version_of(user)).collect();
        for (user, &version) in archive.users.iter().zip(&versions) {
            archive.assign(&mut loaders[user.loader], version, &versions);
        }
    }
    jvm.pools.read_ahead(jvm, &[]);

    // No loader lists the JDK's own files, and an upgrade replaces them.
    let is_the_jdks = |path: &Path| jvm.process.java_home.as_ref().is_some_and(|home| path.starts_with(home));
    for file in jvm.process.open_files.iter().filter(|file| file.is_deleted && is_the_jdks(&file.path)) {
        if archives.iter().all(|archive| archive.path != file.path) {
            drop(jvm.host.disk().redirect(&file.path, &file.descriptor));
        }
    }
}

fn suspects<'a>(jvm: &'a Jvm<'a>, loaders: &[SeenLoader]) -> Vec<Archive<'a>> {
    let (process, disk) = (jvm.process, jvm.host.disk());
    let mut users: BTreeMap<&Path, Vec<usize>> = BTreeMap::new();
    for (index, loader) in loaders.iter().enumerate() {
        let archives = loader.sources().filter(|source| !matches!(source, Source::Folder(_))).filter_map(Source::path);
        // What lies within two archives was compared with the loaded classes when it was located.
        for path in archives.filter(|path| !crate::setup::enterprise::is_in_an_archive(path)).collect::<HashSet<_>>() {
            users.entry(path).or_default().push(index);
        }
    }
    let deleted: HashSet<&Path> =
        process.open_files.iter().filter(|file| file.is_deleted).map(|file| file.path.as_path()).collect();
    let mut strays = None;
    let mut archives = Vec::new();
    for (&path, users_of_path) in &users {
        let activity = if deleted.contains(path) { Activity::Direct } else { process.activity(disk, path) };
        if activity == Activity::None {
            continue;
        }
        let user = |&loader: &usize| {
            let groups = loaders[loader].groups.iter();
            let groups = groups.filter_map(|group| Some((group.source.as_ref()?, &group.classes)));
            let compared = |(source, classes): (&Source, &Vec<usize>)| {
                (source.clone(), if activity == Activity::Direct { classes.clone() } else { contents::sample(classes) })
            };
            User { loader, classes: groups.filter(|(source, _)| source.path() == Some(path)).map(compared).collect() }
        };
        let strays = strays.get_or_insert_with(|| stray_files(jvm, users.keys().copied()));
        archives.push(Archive::new(jvm, path, users_of_path.iter().map(user).collect(), strays));
    }
    archives
}

/// The open files that none of these paths leads to.
fn stray_files<'a, 'p>(jvm: &Jvm<'a>, paths: impl Iterator<Item = &'p Path>) -> Vec<&'a OpenFile> {
    let files = paths.filter_map(|path| jvm.process.metadata(jvm.host.disk(), path));
    let in_use: HashSet<Inode> = files.map(|file| Inode::of(&file)).collect();
    jvm.process.open_files.iter().filter(|file| !in_use.contains(&file.inode)).collect()
}

impl<'a> Archive<'a> {
    fn new(jvm: &'a Jvm<'a>, path: &Path, users: Vec<User>, strays: &[&'a OpenFile]) -> Self {
        let (process, disk) = (jvm.process, jvm.host.disk());
        let (real, name) = (disk.canonical(path), file_name(path));
        let was_here = |file: &OpenFile| file.is_deleted && (file.path == path || file.path == real);
        // Behind a link that was switched, in a folder that was renamed, or renamed to `a.jar.old`.
        let may_have_moved = |file: &OpenFile| !was_here(file) && file_name(&file.path).starts_with(&name);
        let deleted = strays.iter().filter(|file| was_here(file));
        let moved = strays.iter().filter(|file| may_have_moved(file));
        let mut versions: Vec<Version> = deleted.chain(moved).map(|file| Version::Open(file)).collect();
        let metadata = process.metadata(disk, path);
        if let Some(metadata) = &metadata {
            let position = if process.holds(Inode::of(metadata)) { 0 } else { versions.len() };
            versions.insert(position, Version::OnDisk);
        }
        Self { jvm, path: path.to_owned(), current: metadata.map(|_| process.on_host(&real)), versions, users }
    }

    fn version_of(&self, user: &User) -> Version<'a> {
        // A file of the same name elsewhere must prove that it is the one.
        let fits = |version: &Version| match (self.compare(*version, user), version) {
            (Match::Unknown, Version::Open(file)) => file.path == self.path || self.current.is_none(),
            (found, _) => found != Match::Differs,
        };
        match (self.versions.iter().copied().find(fits), self.versions.first()) {
            (Some(version), _) => version,
            // An agent may have rewritten a class past recognition.
            (None, Some(&Version::Open(file))) if file.is_deleted && file.path == self.path => Version::Open(file),
            // It may never have existed.
            (None, _) if user.classes.is_empty() => Version::OnDisk,
            (None, _) => Version::Gone,
        }
    }

    fn compare(&self, version: Version, user: &User) -> Match {
        let Some(path) = self.readable_path(version) else { return Match::Differs };
        let of_root = |(source, classes): &(Source, Vec<usize>)| {
            let source = source.moved_to(&path);
            // A code source may name a whole WAR or bundle, for the classes of a folder or a jar in it.
            if self.has_roots_inside(&source) && contents::held(self.jvm, &source, classes).is_empty() {
                return Match::Unknown;
            }
            contents::compare(self.jvm, &source, classes)
        };
        let matches: Vec<Match> = user.classes.iter().map(of_root).collect();
        [Match::Differs, Match::Same].into_iter().find(|found| matches.contains(found)).unwrap_or(Match::Unknown)
    }

    fn has_roots_inside(&self, source: &Source) -> bool {
        self.jvm.host.library.list(source).is_ok_and(|listing| {
            listing.header("Bundle-ClassPath").is_some()
                || listing.ids().any(|id| listing.name(id).starts_with("WEB-INF/"))
        })
    }

    /// A path that reads this version. While there are several, none is read through the archive's own path.
    fn readable_path(&self, version: Version) -> Option<PathBuf> {
        let shown_at = |path: PathBuf, target: &Path| self.jvm.host.disk().redirect(&path, target).ok().map(|()| path);
        let marked = |path: &Path, mark: &str| path.with_file_name(format!("{} ({mark})", file_name(path)));
        match version {
            Version::OnDisk if self.versions.len() == 1 && self.current.is_some() => Some(self.path.clone()),
            Version::OnDisk => shown_at(marked(&self.path, "on disk"), self.current.as_ref()?),
            Version::Open(file) if file.is_deleted => {
                // Several versions may have been deleted at one path.
                let open_files = self.jvm.process.open_files.iter();
                let mut deleted = open_files.filter(|other| other.is_deleted && other.path == file.path);
                let mark = match deleted.position(|other| other.inode == file.inode)? {
                    0 => "deleted".to_owned(),
                    earlier => format!("deleted, {}", earlier + 1),
                };
                shown_at(marked(&file.path, &mark), &file.descriptor)
            }
            Version::Open(file) => Some(file.path.clone()),
            Version::Gone => None,
        }
    }

    /// `all` has the version of each loader that uses the path.
    fn assign(&self, loader: &mut SeenLoader, version: Version, all: &[Version]) {
        let mut successor = self.current.as_ref().map(|_| self.path.clone());
        let mut readable = None;
        match version {
            Version::OnDisk => return,
            Version::Gone => {}
            Version::Open(file) => {
                let current = self.readable_path(Version::OnDisk);
                readable = self.readable_path(version);
                if let Some((old, new)) = readable.clone().zip(current.clone())
                    && contents::are_equal(self.jvm, &Source::Jar(old), &Source::Jar(new))
                {
                    return;
                }
                // Where no loader needs another version, a deleted one keeps its path.
                let is_this_one = |other: &Version| matches!(other, Version::Open(other) if other.inode == file.inode);
                let keeps_its_path = file.is_deleted && all.iter().all(is_this_one);
                if keeps_its_path && self.jvm.host.disk().redirect(&self.path, &file.descriptor).is_ok() {
                    (readable, successor) = (Some(self.path.clone()), current);
                }
            }
        }
        let on_disk = if self.current.is_some() { OnDisk::Changed } else { OnDisk::Deleted };
        let state = FileState { on_disk, is_open: readable.is_some(), successor };
        let path = readable.unwrap_or(self.path.clone());
        for source in loader.sources_mut().filter(|source| source.path() == Some(&self.path)) {
            *source = source.moved_to(&path);
        }
        loader.changed_files.insert(path, state);
    }
}
