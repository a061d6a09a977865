//! A jar or class folder that is no longer on disk as a running JVM loaded it.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::{count, member_kind, place, some_of};
use crate::facts::{Identity, Signature, from_file_name};
use crate::index::SourceId;
use crate::link::{BrokenLink, LinkFailure};
use crate::model::{LoadedClass, LoaderId, LoaderState, Name, ObservedRoot, OnDisk, PathText, Source};
use crate::source::{EntryId, Key, Listing};
use crate::world::{RootId, World};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub static CHECK: Check = Check { kinds: &[&CHANGED_ON_DISK], run };

static CHANGED_ON_DISK: FindingKind = FindingKind {
    name: "changed-on-disk",
    summary: "a jar or class file was replaced or deleted after the JVM loaded it (`--pid`)",
    meaning: "A JVM keeps the classes that it has loaded, so the files no longer show what runs, and a patch is not \
              in effect. If the jar was moved or deleted, the JVM goes on reading the old file while it holds it open. \
              If it was overwritten, classes that are loaded from now on come from the new version or fail to load.",
    how_to_fix: "Restart the JVM, or reload the webapp. Deploy into a new folder, or stop the JVM before you copy jars.",
    example: Example::Output(
        "$ classwalk check --pid 4242
! warning  tax.jar changed on disk: loaded 3.4; the disk now has 3.14.0  [changed-on-disk]
  Loaded     /srv/shop/lib/tax.jar  (version 3.4, 12 classes loaded)
  On disk    /srv/shop/lib/tax.jar  (version 3.14.0)
  Differs    tax.Rate and tax.Table
  Fix        Restart the JVM to load what is on disk.",
    ),
    is_observed: true,
    ..FindingKind::DEFAULT
};

const MAX_CLASSES_LISTED: usize = 3;

/// One changed file or folder. It has several roots if loaders share it, or if it is an archive of jars.
pub struct ChangedFile<'w> {
    world: &'w World,
    path: &'w Path,
    roots: Vec<(RootId, &'w ObservedRoot)>,
}

/// Those of the loaders that these see. A stopped loader's files are meant to change.
pub fn changed_files<'w>(world: &'w World, initiators: &[LoaderId]) -> Vec<ChangedFile<'w>> {
    let Some(observed) = world.observed() else { return Vec::new() };
    let is_seen = world.loaders_in_use(initiators);
    let mut by_path: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
    for (id, loader) in observed.loaders.iter_enumerated() {
        let is_in_use = is_seen[id] && loader.state == LoaderState::Active;
        for changed in loader.roots.iter().filter(|root| is_in_use && root.on_disk != OnDisk::Same) {
            let root = world.loaders[id].roots.clone().find(|&root| world.roots[root].root.source == changed.source);
            if let Some((path, root)) = changed.source.path().zip(root) {
                by_path.entry(path).or_default().push((root, changed));
            }
        }
    }
    by_path.into_iter().map(|(path, roots)| ChangedFile { world, path, roots }).collect()
}

impl<'w> ChangedFile<'w> {
    pub fn root(&self) -> RootId {
        self.roots[0].0
    }

    pub fn has_root(&self, root: RootId) -> bool {
        self.roots.iter().any(|&(own, _)| own == root)
    }

    /// True if the version that was loaded can no longer be read, by classwalk or by the JVM.
    pub fn is_gone(&self) -> bool {
        self.is_folder() || self.world.roots[self.root()].listing.is_none()
    }

    /// Whether the version on disk has this class, and declares this member in it.
    pub fn now_has(&self, class: &str, member: Option<Signature>) -> bool {
        self.roots.iter().filter_map(|(_, root)| self.class_on_disk(root, class)).any(|(source, entry)| {
            let declares = |member| {
                let facts = self.world.index.facts(source);
                facts.is_some_and(|facts| facts.shape(entry).is_ok_and(|shape| shape.member(member).is_some()))
            };
            member.is_none_or(declares)
        })
    }

    /// The version that was loaded, then the one on disk.
    pub fn rows(&self) -> [Row; 2] {
        let version = |version: Option<String>| version.map(|version| format!("version {version}"));
        let classes = self.roots.iter().map(|(_, root)| root.loaded).sum();
        let notes = version(self.loaded_version()).into_iter().chain([format!("{} loaded", count(classes, "class"))]);
        let loaded = Row { root: Some(self.root()), ..Row::new("Loaded", self.path.text().into_owned()) };
        let on_disk = match (self.path_on_disk(), version(self.version_on_disk())) {
            (Some(path), Some(version)) => Row::new("On disk", path.text().into_owned()).note(version),
            (Some(path), None) => Row::new("On disk", path.text().into_owned()).note("other contents"),
            (None, _) if self.is_deleted() => Row::new("On disk", "deleted"),
            (None, _) => Row::new("On disk", "class files were replaced or deleted"),
        };
        [loaded.note(notes.collect::<Vec<_>>().join(", ")), on_disk]
    }

    /// The same, where the version on disk has a class, or this member of one, that is missing.
    pub fn rows_with(&self, member: Option<Signature>) -> [Row; 2] {
        let [loaded, on_disk] = self.rows();
        let version = self.version_on_disk().map(|version| format!("version {version}, ")).unwrap_or_default();
        [loaded, on_disk.works(format!("{version}{} present", member.map_or("class", member_kind)))]
    }

    pub fn fix(&self) -> Fix {
        let loader = self.world.roots[self.root()].loader;
        let is_one_webapps = self.world.loaders[loader].policy.is_webapp()
            && self.roots.iter().all(|&(root, _)| self.world.roots[root].loader == loader);
        let restart =
            if is_one_webapps { format!("Reload {}", place(self.world, loader)) } else { "Restart the JVM".into() };
        match self.is_deleted() {
            true => {
                format!("Put it back if it is needed, or the next start will lack it. {restart} to run without it.")
            }
            false => format!("{restart} to load what is on disk."),
        }
        .into()
    }

    fn is_folder(&self) -> bool {
        matches!(self.roots[0].1.source, Source::Folder(_) | Source::Mounted { .. })
    }

    /// False for a folder, and for an archive whose parts are the roots.
    fn is_one_jar(&self) -> bool {
        matches!(self.roots[0].1.source, Source::Jar(_))
    }

    /// True if nothing has taken its place.
    fn is_deleted(&self) -> bool {
        self.roots.iter().all(|(_, root)| root.on_disk == OnDisk::Deleted && root.successor.is_none())
    }

    fn name(&self) -> String {
        match self.is_one_jar() || self.is_folder() {
            true => self.world.roots[self.root()].label.clone(),
            false => file_name(self.path),
        }
    }

    /// While the old file keeps its path, the new one is read under that name with a suffix.
    fn path_on_disk(&self) -> Option<PathBuf> {
        let successor = self.roots.iter().find_map(|(_, root)| root.successor.as_ref()?.path())?;
        let name = file_name(self.path);
        Some(if file_name(successor).starts_with(&name) { successor.with_file_name(name) } else { successor.into() })
    }

    fn loaded_version(&self) -> Option<String> {
        self.is_one_jar().then(|| self.world.identity(self.root()).artifact.version.clone())?
    }

    fn version_on_disk(&self) -> Option<String> {
        let (_, listing) = self.successor(self.roots[0].1).filter(|_| self.is_one_jar())?;
        Identity::of_archive(&file_name(&self.path_on_disk()?), listing).artifact.version
    }

    fn successor(&self, root: &ObservedRoot) -> Option<(SourceId, &'w Listing)> {
        let (source, listed) = self.world.index.source(root.successor.as_ref()?)?;
        Some((source, listed.as_deref().ok()?))
    }

    fn class_on_disk(&self, root: &ObservedRoot, class: &str) -> Option<(SourceId, EntryId)> {
        let (source, listing) = self.successor(root)?;
        Some((source, listing.variants(Key::class(class)).next()?))
    }

    /// Each class that was loaded from it, with its root.
    fn loaded_classes(&self) -> impl Iterator<Item = (RootId, &'w ObservedRoot, &'w LoadedClass)> {
        let world = self.world;
        self.roots.iter().flat_map(move |&(id, root)| {
            let defined = world.observed().into_iter().flat_map(move |observed| {
                let is_from_it = move |class: &&LoadedClass| observed.root_of(class).is_some_and(|own| own == root);
                observed.defined_by(world.roots[id].loader).filter(is_from_it)
            });
            defined.map(move |class| (id, root, class))
        })
    }

    /// The loaded classes that are known to be different on disk, or absent.
    fn differing_classes(&self) -> BTreeSet<String> {
        let checksums = |listing: &Listing, class: &str| -> BTreeSet<Option<u32>> {
            listing.variants(Key::class(class)).map(|entry| listing.checksum(entry)).collect()
        };
        let differs = |&(id, root, class): &(RootId, &ObservedRoot, &LoadedClass)| match (
            self.world.roots[id].listing.as_deref(),
            self.successor(root),
        ) {
            (Some(old), Some((_, new))) => checksums(old, &class.name) != checksums(new, &class.name),
            _ => false,
        };
        self.loaded_classes().filter(differs).map(|(.., class)| class.binary_name()).collect()
    }
}

/// If the version on disk has what a broken reference needs, the fix is already there and only has to be loaded.
pub fn with_fix_on_disk(world: &World, link: &BrokenLink, diagnostic: Diagnostic) -> Diagnostic {
    let has_it = |file: &ChangedFile| match link.failure {
        LinkFailure::MissingClass => file.now_has(link.owner.as_str(), None),
        LinkFailure::MissingMember(class) => {
            file.has_root(class.root) && file.now_has(link.owner.as_str(), link.member)
        }
        _ => false,
    };
    let files = changed_files(world, &[world.loader_of(link.caller.class)]);
    let Some(file) = files.into_iter().find(has_it) else { return diagnostic };
    let [_, on_disk] = file.rows_with(link.member.filter(|_| link.missing_class().is_none()));
    Diagnostic { choice: None, wanted: None, ..diagnostic }.with([on_disk]).fixed_by(file.fix())
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn run(context: &CheckContext) -> Vec<Finding> {
    changed_files(context.world, context.initiators).iter().map(finding).collect()
}

fn finding(file: &ChangedFile) -> Finding {
    let (world, name) = (file.world, file.name());
    let title = match file.loaded_version().zip(file.version_on_disk()) {
        Some((loaded, now)) if loaded != now => {
            format!("{name} changed on disk: loaded {loaded}; the disk now has {now}")
        }
        _ if file.is_deleted() => format!("{name} was deleted after the JVM opened it"),
        _ => format!("{name} changed on disk after the JVM opened it"),
    };
    let (rule, reason) = match file.is_gone() {
        true => ("old-file-gone", "classes that are not loaded yet will come from another version, or fail to load"),
        false => ("old-file-in-use", "the JVM still reads the old file, so the disk does not show what runs"),
    };
    let differing = file.differing_classes();
    let differs = (!differing.is_empty()).then(|| Row::new("Differs", some_of(&differing, MAX_CLASSES_LISTED)));
    let diagnostic = Diagnostic {
        name: file.loaded_classes().next().map(|(.., class)| Name::class(&class.name)),
        ..Diagnostic::new(world.roots[file.root()].loader, title)
    };
    let diagnostic = diagnostic
        .with(file.rows())
        .with(differs)
        .graded(Severity::Warning, rule, reason)
        .blaming([file.root()])
        .fixed_by(file.fix());
    Finding::new(&CHANGED_ON_DISK, from_file_name(&file_name(file.path)).name, diagnostic)
}
