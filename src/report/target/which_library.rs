//! What `which` says about libraries: that of a winning copy, or all about a jar.

use crate::analysis::answer::Answer;
use crate::analysis::coverage::Coverage;
use crate::analysis::inventory::{Entry, Form, Owners};
use crate::facts::Artifact;
use crate::model::{LoaderId, Problem};
use crate::report::Line;
use crate::report::class::fact;
use crate::report::inventory::{self, form_word, library, loss, place, state, state_word, version, via};
use crate::report::json::path;
use crate::world::{RootId, World};
use serde::Serialize;

/// The library of the winning copy, and of each that it shadows.
pub fn of_answer(world: &World, owners: &Owners, answer: &Answer) -> Vec<Line> {
    let winner = answer.walk.outcome.item().map(|item| ("library: ", item));
    let shadowed =
        answer.shadowed.iter().filter(|_| answer.providers.is_none()).take(5).map(|&(item, _)| ("shadowed: ", item));
    let line = |(label, item)| {
        let (artifact, form) = owners.of(item)?;
        let line = Line::new().dim("· ").hang().dim(label).join(library(artifact));
        Some(if form == Form::Jar {
            line
        } else {
            line.plain(format!(", {} in {}", form_word(form), world.label(item)))
        })
    };
    winner.into_iter().chain(shadowed).filter_map(line).collect()
}

/// A root, as `from` sees it. `entries` are that loader's whole inventory.
pub fn root_lines(world: &World, from: LoaderId, root: RootId, entries: &[Entry]) -> Vec<Line> {
    let placed = &world.roots[root];
    let loader = &world.loaders[placed.loader];
    let position = format!(", number {} of {}", (root - loader.roots.start).index() + 1, loader.roots.len());
    let mut lines = vec![
        Line::new().strong(&placed.label).dim("  from ").accent(&world.loaders[from].name),
        fact("path").plain(placed.root.source.to_string()),
        fact("loader").accent(&loader.name).plain(position).beside(crate::report::tree::root_summary(placed)),
    ];
    for entry in entries.iter().filter(|entry| entry.root == root) {
        let verdict = state(entry.state).beside(loss(world, entry));
        if entry.form != Form::Jar {
            let label = if entry.form == Form::Embedded { "embeds" } else { "relocates" };
            lines.push(fact(label).join(library(&entry.artifact)).beside(verdict));
            continue;
        }
        lines.push(fact("library").join(library(&entry.artifact)));
        lines.push(fact("state").join(verdict));
        lines.extend(via(world, entry).map(|via| fact("via").join(via)));
        let is_rival = |other: &&Entry| other.root != root && other.artifact.is_same_library(&entry.artifact);
        lines.extend(entries.iter().filter(is_rival).map(|other| {
            fact("also here").join(version(&other.artifact)).beside(state(other.state)).beside(place(world, other))
        }));
    }
    lines
}

/// A jar's name that `from` does not search, with the copies of that library that it does.
pub fn absent_root_lines<'a>(
    world: &World,
    from: LoaderId,
    name: &str,
    alike: impl Iterator<Item = &'a Entry>,
) -> Vec<Line> {
    let mut lines = vec![
        Line::new().strong(name).dim("  from ").accent(&world.loaders[from].name),
        Line::new().bad("✗ not on this loader's path, nor on its parents'"),
    ];
    let hint = |entry: &Entry| {
        Line::new().accent("→ ").hang().join(library(&entry.artifact)).plain(" is here: ").join(place(world, entry))
    };
    lines.extend(alike.map(hint));
    lines
}

/// A `which` record about a root. It has the fields of one about a class, so that one reader serves both.
#[derive(Serialize)]
pub struct RootRecord<'a> {
    name: &'a str,
    kind: &'static str,
    from: &'a str,
    outcome: &'static str,
    loader: Option<&'a str>,
    root: Option<String>,
    entry: (),
    error: (),
    reason: Option<String>,
    certain: bool,
    steps: [(); 0],
    shadowed: [(); 0],
    doubts: [(); 0],
    hints: [(); 0],
    library: Option<LibraryRecord<'a>>,
    state: Option<&'static str>,
    libraries: Vec<inventory::Record<'a>>,
}

/// `root` is `None` for a jar's name that no root has.
pub fn root_json<'a>(
    world: &'a World,
    name: &'a str,
    from: LoaderId,
    root: Option<RootId>,
    entries: &'a [Entry],
) -> RootRecord<'a> {
    let problem = root.and_then(|root| world.roots[root].problem());
    let held: Vec<&Entry> = entries.iter().filter(|entry| Some(entry.root) == root).collect();
    let own = held.iter().copied().find(|entry| entry.form == Form::Jar);
    let is_absent_for_sure = || Coverage::of_loaders(world, &[from]).all_read().is_some();
    RootRecord {
        name,
        kind: "root",
        from: &world.loaders[from].name,
        outcome: match (root, problem) {
            (None, _) => "not-found",
            (_, Some(_)) => "error",
            _ => "found",
        },
        loader: root.map(|root| world.loaders[world.roots[root].loader].name.as_str()),
        root: root.map(|root| path(world, root)),
        entry: (),
        error: (),
        reason: problem.map(|problem| problem.cause.to_string()),
        certain: match root {
            Some(root) => {
                !world.is_unplaced(world.roots[root].loader) && !problem.is_some_and(Problem::leaves_contents_unknown)
            }
            None => is_absent_for_sure(),
        },
        steps: [],
        shadowed: [],
        doubts: [],
        hints: [],
        library: own.map(|own| LibraryRecord::new((&own.artifact, own.form))),
        state: own.and_then(|own| state_word(own.state)),
        libraries: held.into_iter().map(|entry| inventory::Record::on_path(world, entry)).collect(),
    }
}

#[derive(Serialize)]
struct LibraryRecord<'a> {
    group: Option<&'a str>,
    name: &'a str,
    version: Option<&'a str>,
    form: &'static str,
}

impl<'a> LibraryRecord<'a> {
    fn new((artifact, form): (&'a Artifact, Form)) -> Self {
        let Artifact { group, name, version } = artifact;
        Self { group: group.as_deref(), name, version: version.as_deref(), form: form_word(form) }
    }
}

/// The `which` record of a class or resource, with its library.
pub fn which_json<'a>(world: &'a World, owners: &'a Owners, answer: &'a Answer) -> impl Serialize + 'a {
    #[derive(Serialize)]
    struct Record<'a, T> {
        #[serde(flatten)]
        walk: T,
        library: Option<LibraryRecord<'a>>,
    }
    let library = answer.walk.outcome.item().and_then(|item| owners.of(item));
    Record { walk: crate::report::json::which(world, answer), library: library.map(LibraryRecord::new) }
}
