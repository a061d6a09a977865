//! Replays the search that a loader makes for one name. Nothing else picks a winner.
//!
//! A missing class is an ordinary outcome: its steps are the explanation. Recording the steps
//! is optional, so that asking for every name stays cheap.

mod access;
mod basis;
mod candidates;
mod certainty;
mod connect;
mod copies;
mod define;
mod failure;
mod graph;
mod jetty;
mod memory;
mod observed;
mod plexus;
mod policies;
mod step;
#[cfg(test)]
mod tests;
mod tomcat;
mod walker;

pub use access::{are_nestmates, is_accessible, is_open_to_the_class_path};
pub use basis::Basis;
pub use candidates::candidates;
pub use certainty::Doubt;
pub use copies::{copies, copies_in_loader, variants};
pub use define::define;
pub use failure::{Failure, FailureKind};
pub use memory::Memory;
pub use observed::{Disagreement, item_of};
pub use step::{Action, Bar, Reason, Scope, Step};

use crate::facts::ClassName;
use crate::model::{ClassId, Kind, LoaderId, Name};
use crate::world::{Item, World};
use walker::Walker;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Found(Item),
    NotFound,
    /// The first file found is final, even where it cannot be defined.
    Error(Item, Box<Failure>),
    /// No one file can be named: there are several candidates, or the class is loaded and has no file to read.
    Undecided,
}

impl Outcome {
    /// The file that the search ended on, usable or not.
    pub fn item(&self) -> Option<Item> {
        match self {
            Self::Found(item) | Self::Error(item, _) => Some(*item),
            Self::NotFound | Self::Undecided => None,
        }
    }

    pub fn loaded(&self) -> Option<Item> {
        if let Self::Found(item) = self { Some(*item) } else { None }
    }
}

#[derive(Debug, Clone)]
pub struct Walk {
    pub name: Name,
    pub from: LoaderId,
    pub steps: Vec<Step>,
    pub outcome: Outcome,
    /// The other copies in this loader and its ancestors, in the order that they would take over.
    pub shadowed: Vec<Item>,
    pub doubts: Vec<Doubt>,
    pub basis: Basis,
    /// Where the basis is unknown: every copy that may be the one loaded.
    pub candidates: Vec<Item>,
    /// The answer, where it is a class that the JVM has loaded. That may have no file.
    pub loaded: Option<ClassId>,
    pub disagreement: Option<Disagreement>,
}

impl Walk {
    /// Whether the JVM has loaded the class that this walk leads to. `None` where that is unknown.
    pub fn is_loaded(&self, world: &World) -> Option<bool> {
        let observed = world.observed().filter(|_| self.name.kind == Kind::Class)?;
        (self.loaded.is_some() || observed.is_complete).then_some(self.loaded.is_some())
    }
}

pub fn walk(world: &World, from: LoaderId, name: &Name) -> Walk {
    record(world, from, name, None)
}

/// A walk that first looks at the classes that are already loaded, and adds to them.
pub fn walk_remembering(world: &World, from: LoaderId, name: &Name, memory: &mut Memory) -> Walk {
    let mut walk = record(world, from, name, Some(memory));
    if let (Kind::Class, Outcome::Found(item)) = (name.kind, &walk.outcome) {
        walk.steps.extend(memory.load(world, from, *item));
    }
    walk
}

fn record(world: &World, from: LoaderId, name: &Name, memory: Option<&Memory>) -> Walk {
    let is_loaded_somewhere = || {
        name.kind == Kind::Class && world.observed().is_some_and(|observed| observed.named(&name.path).next().is_some())
    };
    let candidates = candidates(world, from, name.kind, &name.path);
    let mut walker = Walker::new(world, name.kind, &name.path).recording(memory);
    if !candidates.is_empty() && !is_loaded_somewhere() {
        return among(world, from, name, candidates);
    }
    let winner = walker.ask(from);
    let (mut steps, insight) = (walker.take_steps(), walker.insight.clone());
    let class = winner.filter(|_| name.kind == Kind::Class);
    let loaded = insight.fileless.or_else(|| world.loaded_id(class?));
    if !candidates.is_empty() && loaded.is_none() {
        return among(world, from, name, candidates);
    }
    let shadowed = walker.runners_up(from, winner);
    let outcome = match winner {
        None if loaded.is_some() => Outcome::Undecided,
        Some(item) if name.kind == Kind::Resource || insight.guessed_for.is_some() => Outcome::Found(item),
        Some(item) if loaded.is_some() && world.edits.is_empty() => Outcome::Found(item),
        _ => outcome_of(world, winner),
    };
    // A loader never changes an answer that it has given.
    let is_settled = walker.has_answered(from);
    let mut doubts = Vec::new();
    if !is_settled {
        doubts.extend(insight.doubt.or_else(|| doubt_about_supertype(world, &outcome)));
        doubts.extend(certainty::doubts(world, from, name, &steps, &outcome, &shadowed));
    }
    let basis = match loaded {
        Some(_) if doubts.is_empty() && world.edits.is_empty() => Basis::Observed,
        None if world.is_unplaced(from) && outcome == Outcome::NotFound => Basis::Unknown,
        _ => Basis::Model,
    };
    if basis == Basis::Observed {
        // The steps tell how it was loaded, and "not loaded yet" is no longer true.
        steps.retain(|step| !matches!(step.action, Action::Cache(None) | Action::OwnCache(None)));
    }
    let (name, disagreement, candidates) = (name.clone(), insight.disagreement, Vec::new());
    let walk = Walk { name, from, steps, outcome, shadowed, doubts, basis, candidates, loaded, disagreement };
    match insight.guessed_for {
        Some(loader) => as_a_guess(world, walk, loader, insight.follows_package),
        None => walk,
    }
}

/// The answer where the loaders are not known: there is no order to replay, and so nothing is shadowed.
fn among(world: &World, from: LoaderId, name: &Name, candidates: Vec<Item>) -> Walk {
    let steps = vec![Step { loader: from, action: Action::Barred(Bar::NotModelled) }];
    let outcome = if let [only] = candidates[..] { Outcome::Found(only) } else { Outcome::Undecided };
    let doubts = certainty::doubts(world, from, name, &steps, &outcome, &[]);
    let (name, shadowed, basis) = (name.clone(), Vec::new(), Basis::Unknown);
    Walk { name, from, steps, outcome, shadowed, doubts, basis, candidates, loaded: None, disagreement: None }
}

/// The answer where it depends on a loader whose policy is not known. It names a file only if that is the one
/// candidate, or lies where the loader has always found that package.
fn as_a_guess(world: &World, mut walk: Walk, loader: LoaderId, follows_package: bool) -> Walk {
    walk.candidates = walk.outcome.item().into_iter().chain(std::mem::take(&mut walk.shadowed)).collect();
    if walk.candidates.is_empty() && walk.loaded.is_none() {
        // Such a loader may delegate to any other.
        walk.candidates = copies(world, walk.name.kind, &walk.name.path);
    }
    match walk.candidates[..] {
        _ if follows_package => {}
        [] => {}
        [only] => walk.outcome = Outcome::Found(only),
        _ => walk.outcome = Outcome::Undecided,
    }
    if !walk.candidates.is_empty() {
        walk.loaded = walk.outcome.item().and_then(|item| world.loaded_id(item));
    }
    walk.doubts.retain(|doubt| !matches!(doubt, Doubt::UnknownOrder(_)));
    walk.doubts.insert(0, Doubt::CustomLoader(loader));
    Walk { basis: Basis::Unknown, ..walk }
}

/// In a graph, another loader than the one that was asked looks for a class's supertypes.
fn doubt_about_supertype(world: &World, outcome: &Outcome) -> Option<Doubt> {
    let Outcome::Error(_, failure) = outcome else { return None };
    let FailureKind::MissingSupertype(name) = failure.kind else { return None };
    let loader = world.loader_of(failure.class);
    world.has_graph().then(|| doubt_about_route(world, loader, Kind::Class, name.as_str()))?
}

fn doubt_about_route(world: &World, from: LoaderId, kind: Kind, path: &str) -> Option<Doubt> {
    let mut walker = Walker::new(world, kind, path);
    walker.ask(from);
    walker.insight.guessed_for.map(Doubt::CustomLoader).or(walker.insight.doubt)
}

fn outcome_of(world: &World, class: Option<Item>) -> Outcome {
    class.map_or(Outcome::NotFound, |item| match define(world, item) {
        Ok(()) => Outcome::Found(item),
        Err(failure) => Outcome::Error(item, failure),
    })
}

/// The file that `from` would pick, without asking whether it can be defined.
pub fn find(world: &World, from: LoaderId, kind: Kind, path: &str) -> Option<Item> {
    Walker::new(world, kind, path).ask(from)
}

/// Whether `find` has to guess, because the answer depends on a policy or a route that is not known.
pub fn is_a_guess(world: &World, from: LoaderId, kind: Kind, path: &str) -> bool {
    (!world.is_predictable(from) || world.is_in_graph(from)) && doubt_about_route(world, from, kind, path).is_some()
}

/// As `find`, for the names in class files, which are asked for again and again.
#[inline]
pub fn find_class(world: &World, from: LoaderId, class: ClassName) -> Option<Item> {
    world.loaders[from].winners.get_or_find(class, || find(world, from, Kind::Class, class.as_str()))
}

/// The copy that is loaded, and the copies that it shadows.
pub fn contest(world: &World, from: LoaderId, kind: Kind, path: &str) -> (Option<Item>, Vec<Item>) {
    let mut walker = Walker::new(world, kind, path);
    let winner = walker.ask(from);
    (winner, walker.runners_up(from, winner))
}

pub fn load(world: &World, from: LoaderId, class: &str) -> Outcome {
    outcome_of(world, find(world, from, Kind::Class, class))
}

/// What `getResources` lists, in its order.
pub fn all_resources(world: &World, from: LoaderId, path: &str) -> Vec<Item> {
    Walker::new(world, Kind::Resource, path).collect(from)
}
