//! Every library on a class path: as a jar, embedded in one, or relocated; and whether it wins.

mod contents;
mod known;
mod naming;
mod via;

pub use known::{Known, known_holders};

use crate::facts::Artifact;
use crate::model::name::{class_of_file, dotted, package_of};
use crate::model::{Kind, LoaderId};
use crate::resolve::find;
use crate::world::{Item, RootId, World};
use contents::{Contents, Packages, enclosing};
use rayon::prelude::*;
use std::collections::BTreeSet;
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

/// How many of a copy's classes the asked loader takes from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Wins,
    Partly,
    Shadowed,
    /// Its root has a problem, so only the file's name is known.
    Unread,
}

/// One copy of a library, as one loader sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub artifact: Artifact,
    pub root: RootId,
    pub from: LoaderId,
    pub form: Form,
    /// Its topmost packages, as `a.b`, under the names that they have in this copy.
    pub packages: Vec<String>,
    /// None for a bundled library whose classes cannot be told from the rest of the jar.
    pub classes: usize,
    /// Those of its classes that come from elsewhere, or from nowhere.
    pub lost: usize,
    pub state: State,
    /// The roots that it loses classes to.
    pub beaten_by: Vec<RootId>,
    /// The dependents that brought it, from the top down. For a bundled copy the last is its jar.
    pub via: Vec<Artifact>,
}

impl Entry {
    /// By a part of its group, its name or a package, in any letter case.
    pub fn matches(&self, text: &str) -> bool {
        let text = text.trim().trim_end_matches(".*").to_lowercase().replace('/', ".");
        let is_below = |package: &String| text.starts_with(&format!("{}.", package.to_lowercase()));
        let mut names = self.packages.iter().cloned().chain([self.artifact.to_string()]);
        names.any(|name| name.to_lowercase().contains(&text)) || self.packages.iter().any(is_below)
    }
}

/// For each asker in turn: its roots from the topmost loader down, each followed by what it bundles.
pub fn inventory(world: &World, askers: &[LoaderId]) -> Vec<Entry> {
    let roots = world.application_roots(askers);
    let mut contents: Vec<Option<Contents>> = roots.par_iter().map(|&root| start(world, root)).collect();
    let originals = contents::originals(contents.iter().flatten());
    let twins: Vec<_> = contents.par_iter().map(|root| root.as_ref().map(|root| root.twins(&originals))).collect();
    contents.par_iter_mut().zip(twins).for_each(|(contents, twins)| {
        if let (Some(contents), Some(twins)) = (contents, twins) {
            contents.finish(twins);
        }
    });
    let seen_from = |&from: &LoaderId| -> Vec<Entry> {
        let seen =
            roots.par_iter().zip(&contents).filter(|(root, _)| world.descends_from(from, world.roots[**root].loader));
        let chains = via::chains(world, from);
        let chain = |root| chains.get(&root).map_or(&[][..], Vec::as_slice);
        seen.flat_map_iter(|(&root, contents)| entries_of(world, from, root, contents.as_ref(), chain(root))).collect()
    };
    askers.iter().flat_map(seen_from).collect()
}

/// Tells which library a file belongs to. Looks at that file's root alone, and at each root once.
pub struct Owners<'w> {
    world: &'w World,
    contents: Vec<OnceLock<Option<Contents<'w>>>>,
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
    Some(Contents::start(world.roots[root].listing.as_deref()?, world.identity(root).clone()))
}

fn is_library(world: &World, root: RootId) -> bool {
    let placed = &world.roots[root];
    placed.root.source.is_jar() && !placed.is_missing()
}

fn entries_of(
    world: &World,
    from: LoaderId,
    root: RootId,
    contents: Option<&Contents>,
    chain: &[Artifact],
) -> Vec<Entry> {
    let entry = |artifact: &Artifact, form, packages: &Packages| {
        let listing = world.roots[root].listing.as_deref();
        let classes = packages.values().flatten().filter_map(|&id| class_of_file(listing?.name(id)));
        let winners: Vec<Option<RootId>> =
            classes.map(|class| find(world, from, Kind::Class, class).map(|item| item.root)).collect();
        let lost: Vec<Option<RootId>> = winners.iter().copied().filter(|&winner| winner != Some(root)).collect();
        Entry {
            artifact: artifact.clone(),
            root,
            from,
            form,
            via: chain
                .iter()
                .chain(Some(&world.identity(root).artifact).filter(|_| form != Form::Jar))
                .cloned()
                .collect(),
            packages: topmost(packages),
            classes: winners.len(),
            lost: lost.len(),
            state: state(winners.len(), lost.len()),
            beaten_by: lost.into_iter().flatten().collect::<BTreeSet<_>>().into_iter().collect(),
        }
    };
    let Some(contents) = contents else {
        let unread =
            Entry { state: State::Unread, ..entry(&world.identity(root).artifact, Form::Jar, &Packages::new()) };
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
