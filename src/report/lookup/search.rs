//! One search hit, in words and as JSON.

use crate::analysis::relevant;
use crate::model::name::simple_name;
use crate::model::{LoaderId, Name};
use crate::report::{Line, Tone, count, json, some_of, wording};
use crate::resolve::{Outcome, Walk, candidates, copies, find, walk};
use crate::search::{Found, Hit};
use crate::world::{Item, World};
use serde::Serialize;

const WIDEST_NAME: usize = 70;

/// A class, a resource or a jar, with what matched set off.
pub fn name(world: &World, hit: &Hit) -> Line {
    let name = match &hit.found {
        Found::Name(name) => name,
        Found::Root(root, _) => return with_words_marked(Line::new().strong(&world.roots[*root].label), hit),
    };
    let shown = name.to_string();
    let package = shown.len() - simple_name(&name.path).len();
    let tone = |at: usize| match at {
        _ if hit.marks.contains(&at) => Tone::Match,
        _ if at < package => Tone::Dim,
        _ => Tone::Plain,
    };
    let letters: Vec<(Tone, char)> = shown.char_indices().map(|(at, letter)| (tone(at), letter)).collect();
    let runs = letters.chunk_by(|one, next| one.0 == next.0);
    runs.fold(Line::new(), |line, run| line.with(run[0].0, run.iter().map(|(_, letter)| letter).collect::<String>()))
}

fn with_words_marked(line: Line, hit: &Hit) -> Line {
    hit.in_root.iter().fold(line, |line, word| line.marking(word))
}

/// Where `from` gets it.
pub fn place(world: &World, hit: &Hit, from: LoaderId) -> Line {
    let loaded = if is_loaded(world, hit, from) == Some(true) { Line::new().good("● loaded") } else { Line::new() };
    location(world, hit, from).beside(loaded)
}

/// As `place`, without the mark of a loaded class.
pub fn location(world: &World, hit: &Hit, from: LoaderId) -> Line {
    let line = match &hit.found {
        Found::Root(_, Some(library)) => Line::new().dim(format!("contains {library}")),
        Found::Root(root, None) => {
            let placed = &world.roots[*root];
            Line::new().dim(format!(
                "{} in {}",
                count(placed.class_count(), "class"),
                world.loaders[placed.loader].name
            ))
        }
        Found::Name(name) if is_undecided(world, name, from) => Line::new().warn("several candidates"),
        Found::Name(name) => match (winner(world, name, from), copies(world, name.kind, &name.path).first()) {
            (Some(item), _) => Line::new().dim(world.label(item)),
            (None, _) if is_loaded(world, hit, from) == Some(true) => Line::new(),
            (None, Some(&copy)) => Line::new().warn(format!("only in {}", wording::loader_of(world, copy))),
            (None, None) => Line::new().warn("for another Java release"),
        },
    };
    with_words_marked(line, hit)
}

pub fn copy_count(world: &World, hit: &Hit) -> usize {
    if let Found::Name(name) = &hit.found { copies(world, name.kind, &name.path).len() } else { 1 }
}

/// The initiating loaders that get it, or all of them where none does.
fn answering(world: &World, hit: &Hit, initiators: &[LoaderId]) -> Vec<LoaderId> {
    let gets_it = |&from: &LoaderId| match &hit.found {
        Found::Name(name) => find(world, from, name.kind, &name.path).is_some(),
        Found::Root(root, _) => world.descends_from(from, world.roots[*root].loader),
    };
    if world.observed().is_some() && initiators.len() > 1 {
        return match &hit.found {
            Found::Name(name) => relevant::walks(world, initiators, name).iter().map(|walk| walk.from).collect(),
            Found::Root(root, _) => vec![world.roots[*root].loader],
        };
    }
    let getting: Vec<LoaderId> = initiators.iter().copied().filter(gets_it).collect();
    if getting.is_empty() { initiators.to_vec() } else { getting }
}

fn winner(world: &World, name: &Name, from: LoaderId) -> Option<Item> {
    match world.observed() {
        Some(_) => walk(world, from, name).outcome.item(),
        None => find(world, from, name.kind, &name.path).filter(|_| !is_undecided(world, name, from)),
    }
}

/// Whether the JVM has loaded the class that `from` gets, or any class from the jar. `None` where that is unknown.
fn is_loaded(world: &World, hit: &Hit, from: LoaderId) -> Option<bool> {
    world.observed()?;
    match &hit.found {
        Found::Name(name) => walk(world, from, name).is_loaded(world),
        Found::Root(root, _) => world.loaded_count(*root).map(|loaded| loaded > 0),
    }
}

fn is_undecided(world: &World, name: &Name, from: LoaderId) -> bool {
    match world.observed() {
        Some(_) => matches!(walk(world, from, name), Walk { outcome: Outcome::Undecided, loaded: None, .. }),
        None => candidates(world, from, name.kind, &name.path).len() > 1,
    }
}

/// A row for each different answer. It names its initiating loaders unless all of them get the same.
pub fn lines(world: &World, hits: &[Hit], initiators: &[LoaderId]) -> Vec<Line> {
    let names: Vec<Line> = hits.iter().map(|hit| name(world, hit)).collect();
    let column = names.iter().map(Line::width).max().unwrap_or(0).min(WIDEST_NAME) + 2;
    let mut lines = Vec::new();
    for (hit, mut name) in hits.iter().zip(names) {
        let mut answers: Vec<(Line, Vec<&str>)> = Vec::new();
        for from in answering(world, hit, initiators) {
            let (place, initiator) = (place(world, hit, from), world.loaders[from].name.as_str());
            match answers.iter_mut().find(|(known, _)| *known == place) {
                Some((_, initiators)) => initiators.push(initiator),
                None => answers.push((place, vec![initiator])),
            }
        }
        let mut copies = Some(copy_count(world, hit)).filter(|&copies| copies > 1);
        for (place, own) in answers {
            let from = (own.len() < initiators.len()).then(|| Line::new().dim("from ").accent(some_of(&own, 3)));
            let copies = copies.take().map(|copies| Line::new().warn(count(copies, "copy")));
            let place = from.into_iter().chain(copies).fold(place, Line::beside);
            lines.push(std::mem::take(&mut name).tab_to(column).join(place));
        }
    }
    lines
}

#[derive(Serialize)]
pub struct HitRecord {
    name: String,
    loader: Option<String>,
    root: Option<String>,
    copies: usize,
    kind: &'static str,
    from: String,
    loaded: Option<bool>,
}

/// A record for each initiating loader that gets it.
pub fn records(world: &World, hit: &Hit, initiators: &[LoaderId]) -> Vec<HitRecord> {
    let record = |from: LoaderId| {
        let (name, kind, root) = match &hit.found {
            Found::Name(name) => (name.to_string(), json::kind(name), winner(world, name, from).map(|item| item.root)),
            Found::Root(root, _) => (world.roots[*root].label.clone(), "root", Some(*root)),
        };
        HitRecord {
            name,
            loader: root.map(|root| world.loaders[world.roots[root].loader].name.clone()),
            root: root.map(|root| world.roots[root].root.source.to_string()),
            copies: copy_count(world, hit),
            kind,
            from: world.loaders[from].name.clone(),
            loaded: is_loaded(world, hit, from),
        }
    };
    answering(world, hit, initiators).into_iter().map(record).collect()
}
