//! Every library in a target: as a jar, embedded in one, or relocated; and whether its classes are loaded.

mod contents;
mod filter;
mod known;
mod naming;
mod off_path;
mod originals;
mod via;

pub use filter::{Description, Filter, Match};
pub use known::{Known, known_holders};
pub use off_path::{OffPathCopy, search_off_path};
pub use via::{Basis, Via};

use super::coverage::{Coverage, Skipped};
use crate::facts::{Artifact, ClassName, from_file_name};
use crate::model::name::{class_of_file, dotted, package_of};
use crate::model::{Kind, LoaderId, PLATFORM};
use crate::resolve::{Doubt, find, find_class, is_a_guess};
use crate::source::EntryId;
use crate::world::{Item, RootId, World};
use contents::{Contents, Packages, enclosing};
use oxc_index::IndexVec;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    /// The root itself.
    Jar,
    /// Copied into another library's jar, under its own names.
    Embedded,
    /// Copied, and its packages renamed.
    Relocated,
}

/// How many of a copy's classes the initiating loader takes from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Wins,
    Partly,
    Shadowed,
    /// Its loader is not modelled, so whether it is used is unknown.
    Candidate,
    /// Its root has a problem, so only the file's name is known.
    Unread,
}

/// One copy of a library, as one loader sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub artifact: Artifact,
    /// The well-known library whose classes the jar holds under another name.
    pub resembles: Option<Artifact>,
    pub root: RootId,
    pub from: LoaderId,
    pub form: Form,
    /// Its topmost packages, as `a.b`, under the names that they have in this copy.
    pub packages: Vec<String>,
    /// None for a bundled library whose classes cannot be told from the rest of the jar.
    pub classes: usize,
    /// Those of its classes that come from elsewhere, or from nowhere.
    pub lost: usize,
    /// How many of its classes the JVM has loaded from it. `None` where nothing was observed.
    pub loaded: Option<usize>,
    pub state: State,
    /// The roots that shadow classes of it.
    pub beaten_by: Vec<RootId>,
    /// What brought its root.
    pub via: Option<Via>,
}

impl Entry {
    pub fn description<'a>(&'a self, path: &'a str) -> Description<'a> {
        let Self { artifact, resembles, form, packages, .. } = self;
        Description { artifact, resembles: resembles.as_ref(), form: *form, packages, path }
    }
}

/// Every copy of every library in a target, and the record of what was searched for them.
pub struct Inventory {
    pub on_path: Vec<Entry>,
    pub off_path: Vec<OffPathCopy>,
    pub coverage: Coverage,
}

impl Inventory {
    pub fn of(world: &World, initiators: &[LoaderId]) -> Self {
        let mut coverage = Coverage::of_files(world);
        let (mut on_path, off_path) =
            rayon::join(|| inventory(world, initiators), || off_path::copies(world, &mut coverage));
        // A jar that its loader refuses was opened by the search, which tells more than its name does.
        on_path.retain(|entry| {
            let placed = &world.roots[entry.root];
            let Some(problem) = placed.problem() else { return true };
            let path = world.index.library.real_name(&placed.root.source);
            let is_still_unread = coverage.skipped().contains(&Skipped::Doubt(Doubt::Opaque(entry.root)));
            is_still_unread
                || !(problem.leaves_contents_unknown() || off_path.iter().any(|copy| copy.location.path == path))
        });
        Self { on_path, off_path, coverage }
    }
}

/// The loaders that are asked by default, and then each other one that has jars which those do not see.
pub fn loaders_covering_all(world: &World) -> Vec<LoaderId> {
    let mut initiators = world.spec.initiators.clone();
    for loader in world.loaders.indices().rev() {
        let has_jars = world.loaders[loader].roots.clone().any(|root| !world.roots[root].in_jdk);
        if has_jars && !initiators.iter().any(|&initiator| world.descends_from(initiator, loader)) {
            initiators.push(loader);
        }
    }
    initiators
}

/// The copies on the class path. For each initiating loader in turn: its roots from the topmost loader down, each followed by what it bundles.
pub fn inventory(world: &World, initiators: &[LoaderId]) -> Vec<Entry> {
    let extensions = world.loaders[PLATFORM].roots.clone().filter(|&root| is_added_to_jdk(world, root));
    let roots: Vec<RootId> = extensions.chain(world.application_roots(initiators)).collect();
    let mut contents: Vec<Option<Contents>> = roots.par_iter().map(|&root| start(world, root)).collect();
    let originals = originals::Originals::among(contents.iter().flatten());
    let twins: Vec<_> = contents.par_iter().map(|root| root.as_ref().map(|root| root.twins(&originals))).collect();
    contents.par_iter_mut().zip(twins).for_each(|(contents, twins)| {
        if let (Some(contents), Some(twins)) = (contents, twins) {
            contents.finish(twins);
        }
    });
    let repeated = world.index.repeated();
    let repeated_in = |root: RootId| world.roots[root].source_id.map_or(&[][..], |source| &repeated[source]);
    let mut by_loader: BTreeMap<LoaderId, Vec<usize>> = BTreeMap::new();
    roots.iter().enumerate().for_each(|(at, &root)| by_loader.entry(world.roots[root].loader).or_default().push(at));
    let seen_from = |&from: &LoaderId| -> Vec<Entry> {
        // A server's hundreds of loaders would each repeat the jars of their common ancestors.
        let is_minor = world.is_minor(from);
        let is_listed_elsewhere = |loader: LoaderId| is_minor && loader != from && initiators.contains(&loader);
        let loaders = world.spec.ancestry(from).filter(|&loader| !is_listed_elsewhere(loader));
        let mut seen: Vec<usize> = loaders.filter_map(|loader| by_loader.get(&loader)).flatten().copied().collect();
        seen.sort_unstable();
        let chains = via::chains(world, from);
        let entries = |(root, contents): (RootId, &Option<Contents>)| {
            entries_of(world, from, root, repeated_in(root), contents.as_ref(), chains.get(&root))
        };
        seen.into_par_iter().flat_map_iter(|at| entries((roots[at], &contents[at]))).collect()
    };
    initiators.iter().flat_map(seen_from).collect()
}

/// Tells which library a file belongs to. Looks at that file's root alone, and at each root once.
pub struct Owners<'w> {
    world: &'w World,
    contents: IndexVec<RootId, OnceLock<Option<Contents<'w>>>>,
}

impl<'w> Owners<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, contents: world.roots.iter().map(|_| OnceLock::new()).collect() }
    }

    /// `None` for the JDK's files, and for a class folder's own.
    pub fn of(&self, item: Item) -> Option<(&Artifact, Form)> {
        let divide = || {
            let mut contents = start(self.world, item.root)?;
            contents.finish(Vec::new());
            Some(contents)
        };
        if self.world.roots[item.root].in_jdk {
            return None;
        }
        let contents = self.contents[item.root].get_or_init(divide).as_ref()?;
        let package = package_of(self.world.file_name(item));
        match contents.parts.iter().find(|part| part.packages.contains_key(package)) {
            Some(part) => Some((&part.artifact, part.form)),
            None => is_library(self.world, item.root).then_some((&contents.artifact, Form::Jar)),
        }
    }
}

fn start(world: &World, root: RootId) -> Option<Contents<'_>> {
    let listing = world.roots[root].listing.as_deref()?;
    let is_jar = world.roots[root].root.source.is_jar();
    Some(if is_jar { Contents::of_jar(listing, world.identity(root).clone()) } else { Contents::of_folder(listing) })
}

/// A library that someone put in Java 8's `lib/ext`. The JDK's own jars there have no version and no Maven metadata.
fn is_added_to_jdk(world: &World, root: RootId) -> bool {
    let placed = &world.roots[root];
    let has_metadata = || placed.listing.as_ref().is_some_and(|listing| !Artifact::all_declared_in(listing).is_empty());
    let has_version = || from_file_name(&placed.root.source.file_name()).version.is_some();
    placed.in_jdk && placed.root.source.is_jar() && (has_version() || has_metadata())
}

fn is_library(world: &World, root: RootId) -> bool {
    let placed = &world.roots[root];
    placed.root.source.is_jar() && !placed.is_missing()
}

/// `repeated` are the root's entries that have other copies, sorted.
fn entries_of(
    world: &World,
    from: LoaderId,
    root: RootId,
    repeated: &[EntryId],
    contents: Option<&Contents>,
    via: Option<&Via>,
) -> Vec<Entry> {
    let is_candidate = world.is_unplaced(world.roots[root].loader);
    let entry = |artifact: &Artifact, form, packages: &Packages| {
        let listing = world.roots[root].listing.as_deref();
        let classes = packages.values().flatten().filter_map(|&id| Some((id, class_of_file(listing?.name(id))?)));
        let classes: Vec<(EntryId, &str)> = classes.collect();
        let decided = Vec::from_iter(classes.iter().filter(|(_, class)| !is_a_guess(world, from, Kind::Class, class)));
        // A lookup goes through all copies, and each copy asks for it, so the answer for such a name is cached.
        let winner = |&&(id, class): &&(EntryId, &str)| match repeated.binary_search(&id) {
            Ok(_) => find_class(world, from, ClassName::of(class)),
            Err(_) => find(world, from, Kind::Class, class),
        };
        let winners = decided.iter().map(|class| winner(class).map(|item| item.root));
        let lost: Vec<Option<RootId>> =
            if is_candidate { Vec::new() } else { winners.filter(|&winner| winner != Some(root)).collect() };
        Entry {
            artifact: artifact.clone(),
            root,
            from,
            form,
            resembles: contents.filter(|_| form == Form::Jar).and_then(|contents| contents.resembles.clone()),
            via: via.cloned(),
            packages: topmost(packages),
            classes: classes.len(),
            lost: lost.len(),
            loaded: world.observed().map(|_| classes.iter().filter(|(_, class)| world.has_loaded(root, class)).count()),
            state: if decided.is_empty() && !classes.is_empty() {
                State::Candidate
            } else {
                state(decided.len(), lost.len())
            },
            beaten_by: lost.into_iter().flatten().collect::<BTreeSet<_>>().into_iter().collect(),
        }
    };
    let Some(contents) = contents else {
        let unread = Entry {
            state: State::Unread,
            loaded: world.loaded_count(root),
            ..entry(&world.identity(root).artifact, Form::Jar, &Packages::new())
        };
        return is_library(world, root).then_some(unread).into_iter().collect();
    };
    let mut entries = vec![entry(&contents.artifact, Form::Jar, &contents.own)];
    entries.extend(contents.parts.iter().map(|part| entry(&part.artifact, part.form, &part.packages)));

    // A library with no packages to its name is somewhere among those that nobody claimed.
    let of_the_rest = match entries[0].classes {
        0 => state(entries.iter().map(|entry| entry.classes).sum(), entries.iter().map(|entry| entry.lost).sum()),
        _ => entries[0].state,
    };
    entries.iter_mut().filter(|entry| entry.classes == 0).for_each(|entry| entry.state = of_the_rest);
    if is_candidate {
        entries.iter_mut().for_each(|entry| entry.state = State::Candidate);
    }
    entries.retain(|entry| entry.form != Form::Jar || is_library(world, root));
    entries
}

fn state(classes: usize, lost: usize) -> State {
    match lost {
        0 => State::Wins,
        _ if lost == classes => State::Shadowed,
        _ => State::Partly,
    }
}

fn topmost(packages: &Packages) -> Vec<String> {
    let is_top =
        |package: &&&str| !package.is_empty() && !enclosing(package).skip(1).any(|above| packages.contains_key(above));
    packages.keys().filter(is_top).map(|package| dotted(package)).collect()
}
