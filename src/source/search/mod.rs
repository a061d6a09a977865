//! Searches a whole target for classes that are on no loader's path: in its folders, and in archives within archives.
//!
//! It reports each jar and class folder that it finds, and each file that it could not open. The result does not
//! depend on what the threads did.

mod budget;
mod candidate;
mod folders;

use super::{Library, Listing, Oddity};
use crate::files::{ArchiveName, Files};
use crate::model::{PathText, Source};
use budget::Budget;
use candidate::{Candidate, Opened};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How many archives may lie around the innermost one.
const MAX_NESTING: usize = 8;
/// Where a WAR and a Spring Boot jar keep their own classes.
pub const CLASS_FOLDERS: [&str; 2] = ["WEB-INF/classes/", "BOOT-INF/classes/"];

/// A jar or a class folder on no loader's path.
pub struct OffPath<'a> {
    pub location: &'a Location,
    pub listing: &'a Listing,
    pub is_archive: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// As a root's is written, with `!/` after each archive.
    pub path: String,
    /// The length of the target's folder at the start of `path`.
    prefix_len: usize,
}

impl Location {
    /// The path from the target's folder on.
    pub fn label(&self) -> &str {
        self.path.get(self.prefix_len..).filter(|label| !label.is_empty()).unwrap_or(&self.path)
    }

    pub fn file_name(&self) -> &str {
        self.path.rsplit(['/', std::path::MAIN_SEPARATOR]).next().unwrap_or(&self.path)
    }

    fn with_path(&self, path: String) -> Self {
        Self { path, prefix_len: self.prefix_len }
    }

    fn entry(&self, name: &str) -> Self {
        self.with_path(format!("{}!/{}", self.path, name.trim_end_matches('/')))
    }
}

/// A file or folder that may hold classes, and that the search could not look into.
pub struct Unopened {
    pub location: Location,
    pub reason: String,
}

/// What the visitor made of each find, in the order of their paths.
pub struct Outcome<T> {
    pub found: Vec<(Location, T)>,
    pub unopened: Vec<Unopened>,
    /// The real names of the rejected roots that the search could open.
    pub recovered: Vec<String>,
}

impl<T> Outcome<T> {
    fn empty() -> Self {
        Self { found: Vec::new(), unopened: Vec::new(), recovered: Vec::new() }
    }

    fn merge(mut self, other: Self) -> Self {
        self.found.extend(other.found);
        self.unopened.extend(other.unopened);
        self.recovered.extend(other.recovered);
        self
    }

    fn skip(&mut self, location: &Location, reason: impl ToString) {
        self.unopened.push(Unopened { location: location.clone(), reason: reason.to_string() });
    }
}

/// What loaders search already. None of it is reported.
#[derive(Default)]
pub struct Roots {
    /// Those that are searched for the archives inside them.
    pub application: Vec<(Source, Arc<Listing>)>,
    /// Those that are passed over.
    pub ignored: Vec<Source>,
    /// Those that a loader names but does not use. They count as off the path.
    pub rejected: Vec<Source>,
}

struct Search<'a, V> {
    library: &'a Library,
    /// The application's roots, by their real paths.
    on_path: HashMap<String, Arc<Listing>>,
    ignored: HashSet<String>,
    rejected: HashSet<String>,
    /// The archives whose parts are roots, as a deployed WAR's are.
    deployed: HashSet<String>,
    visit: V,
}

impl Library {
    /// Searches the roots, and the folders and files that `set_extent` named.
    pub fn search_off_path<T: Send>(&self, roots: &Roots, visit: impl Fn(OffPath) -> T + Sync) -> Outcome<T> {
        let real = |source: &Source| self.real_name(source);
        let on_path: HashMap<String, Arc<Listing>> =
            roots.application.iter().map(|(source, listing)| (real(source), listing.clone())).collect();
        let around = on_path.keys().flat_map(|path| path.match_indices("!/").map(|(at, _)| path[..at].to_owned()));
        let search = Search {
            library: self,
            deployed: around.collect(),
            on_path,
            ignored: roots.ignored.iter().map(real).collect(),
            rejected: roots.rejected.iter().map(real).collect(),
            visit,
        };
        let mut outcome = if self.is_captured() { search.in_capture() } else { search.in_files(roots) };
        outcome.found.sort_by(|(one, _), (other, _)| one.path.cmp(&other.path));
        outcome.unopened.sort_by(|one, other| one.location.path.cmp(&other.location.path));
        outcome
    }

    /// A source as it is written, with the links in its path resolved.
    pub fn real_name(&self, source: &Source) -> String {
        let name = source.to_string();
        let resolved = source.path().and_then(|path| {
            let inside = name.strip_prefix(&path.text().into_owned())?;
            Some(format!("{}{inside}", self.real_path(path).text()))
        });
        resolved.unwrap_or(name)
    }
}

impl<T: Send, V: Fn(OffPath) -> T + Sync> Search<'_, V> {
    /// A capture has the names in some jars that no loader searches, and nothing else that is off the path.
    fn in_capture(&self) -> Outcome<T> {
        let mut outcome = Outcome::empty();
        for (source, listing) in self.library.captured_listings().filter(|(source, _)| source.is_jar()) {
            let location = locate(self.library.real_name(source), source.path().and_then(Path::parent));
            if !self.ignored.contains(&location.path) {
                self.report_archive(&location, listing, &mut outcome);
            }
        }
        outcome
    }

    fn in_files(&self, roots: &Roots) -> Outcome<T> {
        let places = self.library.extent();
        let mut outcome = Outcome::empty();
        let (files, gaps) = folders::files_of_target(self.library, &places, roots);
        let locate = |path: &Path| {
            let place = places.iter().find(|&place| path.starts_with(place) && path != place);
            locate(path.text().into_owned(), place.map(PathBuf::as_path).or(path.parent()))
        };
        for (path, reason) in gaps {
            outcome.skip(&locate(&path), reason);
        }
        let candidates = self.sort_files(&self.library.files, files, &locate, &mut outcome);
        let searched = candidates.into_par_iter().with_max_len(1).map(|file| self.in_outermost(file));
        outcome.merge(searched.reduce(Outcome::empty, Outcome::merge))
    }

    /// One level of nesting after the other, so that the same archives fit in the budget on every run.
    fn in_outermost(&self, file: Candidate) -> Outcome<T> {
        let outermost = file.location.clone();
        let mut outcome = Outcome::empty();
        let mut budget = Budget::for_file(file.size());
        let mut level = vec![(file, budget.total())];
        let mut refused = 0;
        for depth in 0..=MAX_NESTING {
            let opened: Vec<_> = level
                .par_drain(..)
                .with_max_len(1)
                .map(|(archive, max_bytes)| self.open(&archive, max_bytes))
                .collect();
            for (found, inner) in opened {
                outcome = outcome.merge(found);
                for archive in inner {
                    if depth == MAX_NESTING {
                        outcome.skip(&archive.location, format!("nested in more than {MAX_NESTING} archives"));
                    } else if let Some(max_bytes) = budget.admit(&archive) {
                        level.push((archive, max_bytes));
                    } else {
                        refused += 1;
                    }
                }
            }
        }
        if refused > 0 {
            let limit = budget.total() >> 20;
            outcome.skip(&outermost, format!("it unpacks to more than {limit} MiB, which leaves {refused} unopened"));
        }
        outcome
    }

    /// Reports on one archive, and gives those that lie directly inside it.
    fn open(&self, archive: &Candidate, max_bytes: u64) -> (Outcome<T>, Vec<Candidate>) {
        let (mut outcome, location) = (Outcome::empty(), &archive.location);
        if self.ignored.contains(&location.path) {
            return (outcome, Vec::new());
        }
        let listed = self.on_path.get(&location.path).cloned().or_else(|| archive.listed_in(self.library));
        let opened = archive.open(listed, max_bytes);
        if matches!(opened, Ok(Opened::Zip(_) | Opened::Tar { .. })) && self.rejected.contains(&location.path) {
            outcome.recovered.push(location.path.clone());
        }
        let inner = match opened {
            Ok(Opened::Zip(listing)) => {
                self.report_archive(location, &listing, &mut outcome);
                if listing.oddities.contains(&Oddity::NameNotUtf8) {
                    outcome.skip(location, "some of its entries have names that are not UTF-8");
                }
                Candidate::entries_of(&listing, location)
            }
            Ok(Opened::Tar { files, top }) => {
                let locate = |path: &Path| location.with_path(path.text().into_owned());
                self.sort_files(&files, files.descendants(&top).files, &locate, &mut outcome)
            }
            Ok(Opened::NoArchive) => Vec::new(),
            Err(reason) => {
                outcome.skip(location, reason);
                Vec::new()
            }
        };
        (outcome, inner)
    }

    fn report_archive(&self, location: &Location, listing: &Listing, outcome: &mut Outcome<T>) {
        let is_for_java = ArchiveName::of(&location.path) == Some(ArchiveName::Java);
        if !self.deployed.contains(&location.path) && (is_for_java || listing.class_count() > 0) {
            self.report(OffPath { location, listing, is_archive: true }, outcome);
        }
        for folder in CLASS_FOLDERS {
            let is_there = listing.ids().any(|id| listing.stored_name(id).starts_with(folder));
            if let Some(listing) = is_there.then(|| listing.subtree(folder).ok()).flatten() {
                self.report(
                    OffPath { location: &location.entry(folder), listing: &listing, is_archive: false },
                    outcome,
                );
            }
        }
    }

    fn report(&self, find: OffPath, outcome: &mut Outcome<T>) {
        let path = &find.location.path;
        if !self.on_path.contains_key(path) && !self.ignored.contains(path) {
            outcome.found.push((find.location.clone(), (self.visit)(find)));
        }
    }

    /// Reports the class folders among these files, and gives the files that may be archives.
    fn sort_files(
        &self,
        files: &Files,
        mut paths: Vec<PathBuf>,
        locate: &(dyn Fn(&Path) -> Location + Sync),
        outcome: &mut Outcome<T>,
    ) -> Vec<Candidate> {
        paths.sort_unstable();
        paths.dedup();
        let is_root = |path: &Path| path.to_str().is_some_and(|path| self.on_path.contains_key(path));
        let (classes, others): (Vec<&PathBuf>, Vec<&PathBuf>) =
            paths.iter().partition(|path| folders::is_class_file(path));
        let loose = classes.into_iter().filter(|class| !class.ancestors().any(is_root));
        for (folder, listing) in folders::class_folders(files, loose, &others) {
            let location = &locate(&folder);
            match listing {
                Ok(listing) => self.report(OffPath { location, listing: &listing, is_archive: false }, outcome),
                Err(error) => outcome.skip(location, error),
            }
        }
        let candidate = |path: &&PathBuf| Candidate::of_file(files, path, is_root(path), locate);
        others.par_iter().filter_map(candidate).collect()
    }
}

fn locate(path: String, folder: Option<&Path>) -> Location {
    // In an image, the whole path is the clearest label.
    let folder = folder.filter(|folder| folder.parent().is_some());
    Location { path, prefix_len: folder.map_or(0, |folder| folder.text().into_owned().len() + 1) }
}
