//! Which root of one target stands for which of the other, and the libraries that differ.

use super::loaders::Pairing;
use super::sides::{Both, Pairs, Side};
use crate::analysis::coverage::Skipped;
use crate::analysis::inventory::{Entry, Form, inventory};
use crate::facts::Artifact;
use crate::model::{LoaderId, Source};
use crate::world::{RootId, World};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// An application's archive has its other roots in these.
const FOLDERS_OF_ROOTS: [&str; 2] = ["BOOT-INF", "WEB-INF"];

/// A jar, a library inside one, or a folder of classes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Library {
    pub artifact: Artifact,
    pub root: RootId,
    pub form: Form,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Difference {
    Added,
    Removed,
    Version,
    /// The version is the same, and these files are not.
    Files {
        added: Vec<String>,
        removed: Vec<String>,
        altered: Vec<String>,
    },
    /// One side's copy cannot be read, or its JVM leaves it out.
    Unusable(Side),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct LibraryChange {
    pub libraries: Both<Option<Library>>,
    pub difference: Difference,
}

type Files<'w> = BTreeMap<&'w str, Contents>;

#[derive(Clone, Copy)]
struct Contents {
    size: u32,
    /// `None` if the file cannot be read, or a capture leaves its checksum out.
    checksum: Option<u32>,
}

impl Contents {
    /// `None` if there is no telling.
    fn differs_from(self, other: Self) -> Option<bool> {
        match self.checksum.zip(other.checksum) {
            Some((own, other)) => Some(own != other),
            None => (self.size != other.size).then_some(true),
        }
    }
}

/// Whether both have the same names, and no file is known to differ.
fn are_alike(old: &Files, new: &Files) -> bool {
    old.keys().eq(new.keys()) && old.values().zip(new.values()).all(|(old, new)| old.differs_from(*new) != Some(true))
}

struct RootContents<'w> {
    artifact: Artifact,
    /// `None` for a root with a problem.
    files: Option<Files<'w>>,
}

/// What one target's roots contain.
pub struct Catalogue<'w> {
    world: &'w World,
    roots: HashMap<RootId, RootContents<'w>>,
    bundled: HashMap<(LoaderId, RootId), Vec<Entry>>,
}

impl<'w> Catalogue<'w> {
    pub fn of(world: &'w World, initiators: &[LoaderId]) -> Self {
        let roots = world.application_roots(initiators).into_par_iter().filter(|&root| !world.roots[root].is_missing());
        let root_contents = |root| RootContents { artifact: artifact_of(world, root), files: files_of(world, root) };
        let roots = roots.map(|root| (root, root_contents(root))).collect();
        let mut bundled: HashMap<_, Vec<Entry>> = HashMap::new();
        for entry in inventory(world, initiators).into_iter().filter(|entry| entry.form != Form::Jar) {
            bundled.entry((entry.from, entry.root)).or_default().push(entry);
        }
        Self { world, roots, bundled }
    }

    /// A folder with nothing to load, as Tomcat's `lib` beside its jars, is as good as none.
    fn seen_from(&self, initiator: LoaderId) -> Vec<RootId> {
        let counts = |root: &RootId| match self.roots.get(root) {
            Some(RootContents { files: Some(files), .. }) => self.is_jar(*root) || !files.is_empty(),
            other => other.is_some(),
        };
        self.world.application_roots(&[initiator]).into_iter().filter(counts).collect()
    }

    fn is_jar(&self, root: RootId) -> bool {
        self.world.roots[root].root.source.is_jar()
    }

    fn artifact(&self, root: RootId) -> &Artifact {
        &self.roots[&root].artifact
    }

    fn files(&self, root: RootId) -> Option<&Files<'w>> {
        self.roots[&root].files.as_ref()
    }
}

fn artifact_of(world: &World, root: RootId) -> Artifact {
    let source = &world.roots[root].root.source;
    if source.is_jar() {
        return world.identity(root).artifact.clone();
    }
    let (path, name) = (source.to_string(), source.file_name());
    let in_full = FOLDERS_OF_ROOTS.iter().map(|folder| format!("{folder}/{name}")).find(|tail| path.ends_with(tail));
    Artifact { name: in_full.unwrap_or(name), ..Artifact::default() }
}

/// False for a folder, and for what is in a root of its own, as the jars in Tomcat's `lib` are.
pub fn is_own_file(source: &Source, name: &str) -> bool {
    let is_loose_jar = name.ends_with(".jar") && matches!(source, Source::Folder(_));
    let is_in_another_root = name.split_once('/').is_some_and(|(top, _)| FOLDERS_OF_ROOTS.contains(&top));
    !name.ends_with('/') && !is_loose_jar && !is_in_another_root
}

fn files_of(world: &World, root: RootId) -> Option<Files<'_>> {
    let placed = &world.roots[root];
    let listing = placed.listing.as_deref()?;
    let own = listing.ids().filter(|&id| is_own_file(&placed.root.source, listing.stored_name(id)));
    Some(
        own.map(|id| (listing.stored_name(id), Contents { size: listing.size(id), checksum: listing.checksum(id) }))
            .collect(),
    )
}

/// The roots that two initiating loaders see. One that the other side lacks stands alone.
pub fn pair_roots(sides: &Both<Catalogue>, pairing: &Pairing, initiators: Both<LoaderId>) -> Vec<Both<Option<RootId>>> {
    let seen = Both::of(|side| sides[side].seen_from(initiators[side]));
    let is_one_against_one = seen.old.len() == 1 && seen.new.len() == 1;
    let artifacts = |roots: Both<RootId>| Both::of(|side| sides[side].artifact(roots[side]));
    let files = |roots: Both<RootId>| Both::of(|side| sides[side].files(roots[side])).if_both();
    let same_library = |roots| artifacts(roots).old.is_same_library(artifacts(roots).new);
    let same_files = |roots| files(roots).is_some_and(|files| !files.old.is_empty() && are_alike(files.old, files.new));
    let same_loader =
        |roots: Both<RootId>| pairing.are_paired(Both::of(|side| sides[side].world.roots[roots[side]].loader));
    let share_most = |roots| {
        let shared = |files: Both<&Files>| files.old.keys().filter(|name| files.new.contains_key(*name)).count();
        files(roots).is_some_and(|files| 2 * shared(files) > files.old.len())
    };
    let name = |side: Side, root| Some(&sides[side].artifact(root).name);
    let version = |side: Side, root| name(side, root).zip(Some(&sides[side].artifact(root).version));
    let sizes = |side: Side, root| {
        Some(sides[side].files(root)?.iter().map(|(&name, contents)| (name, contents.size)).collect::<Vec<_>>())
    };
    // A folder's name says little, and neither does that of the one jar that was built twice.
    let is_nameless = |side: Side, root| (is_one_against_one || !sides[side].is_jar(root)).then_some(());
    Pairs::of(seen)
        .by(version, |roots| same_library(roots) && same_loader(roots) && same_files(roots))
        .by(version, |roots| same_library(roots) && same_loader(roots))
        .by(version, same_library)
        .by(name, |roots| same_library(roots) && same_loader(roots))
        .by(name, same_library)
        .by(sizes, same_files)
        .by(is_nameless, share_most)
        .finish()
}

/// By name.
pub fn changes(
    sides: &Both<Catalogue>,
    roots: &[Both<Option<RootId>>],
    initiators: Both<LoaderId>,
) -> Vec<LibraryChange> {
    let mut changes = Vec::new();
    for &pair in roots {
        let library =
            |side: Side, root| Library { artifact: sides[side].artifact(root).clone(), root, form: Form::Jar };
        let difference = pair.if_both().map_or(Some(absence(pair)), |pair| difference(sides, pair));
        let Some(difference) = difference else { continue };
        let libraries = Both::of(|side| pair[side].map(|root| library(side, root)));
        changes.push(LibraryChange { libraries, difference });
        changes.extend(pair.if_both().into_iter().flat_map(|pair| bundled_changes(sides, pair, initiators)));
    }
    changes.sort_by_cached_key(|change| change.libraries.clone().latest().1.artifact.name);
    changes
}

/// The files that two copies of one version both have, and that may or may not differ.
pub fn uncompared(sides: &Both<Catalogue>, roots: &[Both<Option<RootId>>]) -> Vec<Skipped> {
    let mut skipped = Vec::new();
    for pair in roots.iter().filter_map(|pair| pair.if_both()) {
        let Some(files) = Both::of(|side| sides[side].files(pair[side])).if_both() else { continue };
        if difference(sides, pair) == Some(Difference::Version) {
            continue;
        }
        let placed = Both::of(|side| &sides[side].world.roots[pair[side]]);
        for (name, old) in files.old {
            if files.new.get(name).is_some_and(|new| old.differs_from(*new).is_none()) {
                let listing = &placed[if old.checksum.is_none() { Side::Old } else { Side::New }].listing;
                let reason = match listing.as_ref().and_then(|listing| listing.captured()) {
                    Some(_) => "same size; a capture has no checksum of a file that may hold a password",
                    None => "it cannot be read",
                };
                skipped.push(Skipped::File { path: format!("{name} in {}", placed.new.label), reason: reason.into() });
            }
        }
    }
    skipped
}

fn absence<T>(pair: Both<Option<T>>) -> Difference {
    if pair.old.is_none() { Difference::Added } else { Difference::Removed }
}

fn difference(sides: &Both<Catalogue>, roots: Both<RootId>) -> Option<Difference> {
    let artifacts = Both::of(|side| sides[side].artifact(roots[side]));
    let files = Both::of(|side| sides[side].files(roots[side]));
    let is_renamed = files.if_both().is_some_and(|files| are_alike(files.old, files.new));
    let has_version = artifacts.map(|artifact| artifact.version.is_some());
    let is_numbered_alike = has_version.old && has_version.new && artifacts.old.is_same_library(artifacts.new);
    if artifacts.old.version != artifacts.new.version && (is_numbered_alike || !is_renamed) {
        return Some(Difference::Version);
    }
    match (files.old, files.new) {
        (Some(old), Some(new)) if !are_alike(old, new) => {
            let lacking = |one: &Files, other: &Files| {
                one.keys().filter(|name| !other.contains_key(*name)).map(|name| name.to_string()).collect()
            };
            let altered = old
                .iter()
                .filter(|(name, own)| new.get(*name).and_then(|other| own.differs_from(*other)) == Some(true));
            let altered = altered.map(|(name, _)| name.to_string()).collect();
            Some(Difference::Files { added: lacking(new, old), removed: lacking(old, new), altered })
        }
        (None, Some(_)) => Some(Difference::Unusable(Side::Old)),
        (Some(_), None) => Some(Difference::Unusable(Side::New)),
        _ => None,
    }
}

/// Of the libraries inside two copies of a fat jar.
fn bundled_changes(sides: &Both<Catalogue>, roots: Both<RootId>, initiators: Both<LoaderId>) -> Vec<LibraryChange> {
    if Side::ALL.iter().any(|&side| sides[side].files(roots[side]).is_none()) {
        return Vec::new();
    }
    let bundled =
        Both::of(|side| sides[side].bundled.get(&(initiators[side], roots[side])).into_iter().flatten().collect());
    let is_same = |entries: Both<&Entry>| entries.old.artifact == entries.new.artifact;
    let is_same_library = |entries: Both<&Entry>| entries.old.artifact.is_same_library(&entries.new.artifact);
    let change = |pair: Both<Option<&Entry>>| {
        let difference = match pair.if_both() {
            Some(entries) if entries.old.artifact.version == entries.new.artifact.version => return None,
            Some(_) => Difference::Version,
            None => absence(pair),
        };
        let library = |entry: &Entry| Library { artifact: entry.artifact.clone(), root: entry.root, form: entry.form };
        Some(LibraryChange { libraries: pair.map(|entry| entry.map(library)), difference })
    };
    let name = |_, entry: &Entry| Some(entry.artifact.name.clone());
    Pairs::of(bundled).by(name, is_same).by(name, is_same_library).finish().into_iter().filter_map(change).collect()
}
