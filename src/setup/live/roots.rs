//! The roots of one running loader: those that it really has, with what the files tell about each.

use super::Jvm;
use super::contents;
use super::seen::SeenLoader;
use crate::facts::from_file_name;
use crate::model::{
    LoaderState, ObservedRoot, OnDisk, Opener, Order, Origin, Problem, ProblemCause, ProblemKind, Root, Source,
};
use foldhash::HashMap;
use std::path::Path;

const LISTED: &str = "listed by the loader";
const LOADED_FROM: &str = "classes were loaded from it";

pub struct Roots {
    /// In search order.
    pub roots: Vec<Root>,
    pub observed: Vec<ObservedRoot>,
    /// The files give the loader these too, but it did not start with them.
    pub newcomers: Vec<Source>,
    /// By each spelling of a source, its position in `roots`.
    positions: HashMap<Source, usize>,
    /// By the source of a root, its position in `observed`.
    observed_positions: HashMap<Source, u32>,
    /// Where in `roots` those start that only a code source tells of.
    first_unlisted: usize,
}

impl Roots {
    /// `configured` is what the files give the loader, as they are now.
    pub fn merge(jvm: &Jvm, seen: &SeenLoader, configured: Vec<Root>) -> Self {
        let mut merged = Self {
            roots: Vec::new(),
            observed: Vec::new(),
            newcomers: Vec::new(),
            positions: HashMap::default(),
            observed_positions: HashMap::default(),
            first_unlisted: 0,
        };
        let identity = |source: &Source| Identity::of(jvm, source);
        let by_identity: HashMap<Identity, usize> =
            configured.iter().enumerate().rev().map(|(index, root)| (identity(&root.source), index)).collect();
        let twin_of =
            |source: &Source| (!configured.is_empty()).then(|| by_identity.get(&identity(source)).copied())?;
        // Tomcat lists all that is mounted on WEB-INF/classes first, but searches some of it after the jars.
        let keeps_its_place = |twin: usize| seen.description.delegate.is_some() && !is_webapp_jar(&configured[twin]);
        let listed: Vec<_> =
            seen.listed.iter().filter(|(source, _)| !twin_of(source).is_some_and(keeps_its_place)).collect();
        let twins: Vec<Option<usize>> = listed.iter().map(|(source, _)| twin_of(source)).collect();
        let mut is_placed = vec![false; configured.len()];
        twins.iter().flatten().for_each(|&twin| is_placed[twin] = true);

        // A listed root without a twin may be a copy of a configured one, or an earlier version of it.
        let mut counterparts = twins.clone();
        for ((source, _), counterpart) in listed.iter().zip(&mut counterparts).filter(|(_, twin)| twin.is_none()) {
            *counterpart = counterpart_of(source, &configured, &is_placed);
            counterpart.iter().for_each(|&index| is_placed[index] = true);
        }

        // A root that the loader does not list, such as a module, keeps its place among those that it does.
        let mut unlisted = configured.iter().enumerate().filter(|&(index, _)| !is_placed[index]).peekable();
        for (((source, opener), twin), counterpart) in listed.into_iter().zip(twins).zip(counterparts) {
            while let Some((_, root)) = unlisted.next_if(|&(index, _)| counterpart.is_some_and(|own| index < own)) {
                merged.keep_unlisted(seen, root);
            }
            let root = match counterpart.map(|index| &configured[index]) {
                Some(root) => as_listed(root, source, twin.is_some()),
                None => Root::new(source.clone(), Origin::layout(LISTED)).opened_by(*opener),
            };
            merged.push(source, root);
            if let Some(successor) = counterpart.filter(|_| twin.is_none()).map(|index| &configured[index]) {
                merged.note_successor(jvm, source, successor);
            }
        }
        unlisted.for_each(|(_, root)| merged.keep_unlisted(seen, root));
        merged.first_unlisted = merged.roots.len();

        // A code source may spell a root's path in another way, through a link.
        for source in seen.groups.iter().flat_map(|group| &group.source) {
            if !merged.positions.contains_key(source)
                && let Some(&position) = twin_of(source).and_then(|twin| merged.positions.get(&configured[twin].source))
            {
                merged.positions.insert(source.clone(), position);
            }
        }
        merged
    }

    fn push(&mut self, spelling: &Source, root: Root) {
        if !self.positions.contains_key(spelling) || root.module.is_some() {
            self.positions.entry(root.source.clone()).or_insert(self.roots.len());
            self.positions.insert(spelling.clone(), self.roots.len());
            self.roots.push(root);
        }
    }

    /// For a configured root that has no place in the loader's own list.
    fn keep_unlisted(&mut self, seen: &SeenLoader, root: &Root) {
        let would_be_listed = seen.lists_all_roots()
            || (is_webapp_jar(root) && seen.description.delegate.is_some())
            || (root.source.is_jar() && seen.links().is_some());
        if would_be_listed && root.module.is_none() && root.problem.is_none() {
            self.newcomers.push(root.source.clone());
        } else {
            self.push(&root.source, root.clone());
        }
    }

    fn note_successor(&mut self, jvm: &Jvm, source: &Source, successor: &Root) {
        // Containers unpack or fetch roots to a temporary folder.
        let is_a_copy = match (source, &successor.source) {
            (_, Source::Remote(_)) | (Source::Folder(_), Source::Subtree { .. }) => true,
            _ => contents::are_equal(jvm, source, &successor.source),
        };
        if is_a_copy {
            return;
        }
        let position = self.observe(source) as usize;
        self.observed[position].on_disk = OnDisk::Changed;
        self.observed[position].successor = Some(successor.source.clone());
        self.newcomers.push(successor.source.clone());
    }

    /// The position in `observed` of the root that a class came from. The loader gets that root if it lacks it.
    pub fn observe(&mut self, source: &Source) -> u32 {
        if !self.positions.contains_key(source) {
            self.push(source, Root::new(source.clone(), Origin::layout(LOADED_FROM)).opened_by(Opener::Container));
        }
        let source = &self.roots[self.positions[source]].source;
        if let Some(&position) = self.observed_positions.get(source) {
            return position;
        }
        self.observed_positions.insert(source.clone(), self.observed.len() as u32);
        self.observed.push(ObservedRoot::unchanged(source.clone()));
        self.observed.len() as u32 - 1
    }

    /// Marks the roots whose archives have changed. Those that can no longer be read get a problem.
    pub fn mark_changes(&mut self, seen: &SeenLoader, state: LoaderState) {
        for source in seen.sources() {
            let Some(file) = source.path().and_then(|path| seen.changed_files.get(path)) else { continue };
            let position = self.observe(source) as usize;
            let observed = &mut self.observed[position];
            observed.on_disk = file.on_disk;
            if observed.successor.is_none() {
                observed.successor = file.successor.as_deref().map(|path| source.moved_to(path));
            }
            if !file.is_open {
                let cause = match file.on_disk {
                    OnDisk::Deleted => ProblemCause::DeletedSinceLoaded,
                    _ => ProblemCause::ChangedSinceLoaded,
                };
                // A stopped loader loads nothing more, and its files are meant to go.
                let kind = if state == LoaderState::Stopped { ProblemKind::Replaced } else { ProblemKind::Unreadable };
                self.roots[self.positions[source]].problem = Some(Problem::new(kind, cause));
            }
        }
    }

    /// Says that nothing tells the order of the roots that the loader keeps no list of.
    pub fn mark_unknown_order(&mut self, loader: &str) {
        if let unordered @ [_, _, ..] = &mut self.roots[self.first_unlisted..] {
            unordered.iter_mut().for_each(|root| root.order = Order::Unknown(loader.into()));
        }
    }
}

fn is_webapp_jar(root: &Root) -> bool {
    let is_in_lib = |path: &Path| path.parent().is_some_and(|folder| folder.ends_with("WEB-INF/lib"));
    match &root.source {
        Source::Jar(path) => is_in_lib(path),
        Source::Nested { entry, .. } => is_in_lib(Path::new(entry)),
        _ => false,
    }
}

/// A source without the accidents of its spelling: links, and how a folder is mounted.
#[derive(PartialEq, Eq, Hash)]
struct Identity(String);

impl Identity {
    fn of(jvm: &Jvm, source: &Source) -> Self {
        let real = source.path().map(|path| source.moved_to(&jvm.host.disk().canonical(path)));
        Self(real.as_ref().unwrap_or(source).to_string())
    }
}

/// The configured root, not yet placed, with the same file name, or else of the same library.
fn counterpart_of(source: &Source, configured: &[Root], is_placed: &[bool]) -> Option<usize> {
    let name = source.file_name();
    let library = from_file_name(&name).name;
    let free = || configured.iter().enumerate().filter(|&(index, root)| !is_placed[index] && root.module.is_none());
    let is_same_library = |root: &Root| {
        source.is_jar() && root.source.is_jar() && from_file_name(&root.source.file_name()).name == library
    };
    let namesake = free().find(|(_, root)| root.source.file_name() == name);
    namesake.or_else(|| free().find(|(_, root)| is_same_library(root))).map(|(index, _)| index)
}

/// A configured root, at the place and with the path that the loader has for it.
fn as_listed(configured: &Root, source: &Source, is_same_file: bool) -> Root {
    // A `Class-Path` starts beside the jar as its URL spells it.
    let keeps_its_spelling = is_same_file && configured.opener != Opener::Url;
    let order = match &configured.order {
        Order::Unknown(folder) => Order::Directory(folder.clone()),
        order => order.clone(),
    };
    Root {
        source: if keeps_its_spelling { configured.source.clone() } else { source.clone() },
        problem: configured.problem.clone().filter(|_| is_same_file),
        order,
        ..configured.clone()
    }
}
