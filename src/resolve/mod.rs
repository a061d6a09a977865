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
mod jetty;
mod memory;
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
pub use step::{Action, Bar, Reason, Scope, Step};

use crate::facts::ClassName;
use crate::model::{Kind, LoaderId, Name};
use crate::world::{Item, World};
use walker::Walker;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Found(Item),
    NotFound,
    /// The first file found is final, even where it cannot be defined.
    Error(Item, Box<Failure>),
    /// The loaders are not known, and there are several candidates.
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
}

pub fn walk(world: &World, from: LoaderId, name: &Name) -> Walk {
    record(world, from, name, None)
}

/// A walk in a JVM whose loaders keep what they load.
pub fn walk_remembering(world: &World, from: LoaderId, name: &Name, memory: &mut Memory) -> Walk {
    let mut walk = record(world, from, name, Some(memory));
    if let (Kind::Class, Outcome::Found(item)) = (name.kind, &walk.outcome) {
        walk.steps.extend(memory.load(world, from, *item));
    }
    walk
}

fn record(world: &World, from: LoaderId, name: &Name, memory: Option<&Memory>) -> Walk {
    let candidates = candidates(world, from, name.kind, &name.path);
    if !candidates.is_empty() {
        return among(world, from, name, candidates);
    }
    let mut walker = Walker::new(world, name.kind, &name.path).recording(memory);
    let winner = walker.ask(from);
    let steps = walker.take_steps();
    let shadowed = walker.runners_up(from, winner);
    let outcome = match (name.kind, winner) {
        (Kind::Resource, Some(item)) => Outcome::Found(item),
        _ => outcome_of(world, winner),
    };
    let doubts = certainty::doubts(world, from, name, &steps, &outcome, &shadowed);
    let is_a_guess = world.is_unplaced(from) && outcome == Outcome::NotFound;
    let basis = if is_a_guess { Basis::Unknown } else { Basis::Model };
    Walk { name: name.clone(), from, steps, outcome, shadowed, doubts, basis, candidates }
}

/// The answer where the loaders are not known: there is no order to replay, and so nothing is shadowed.
fn among(world: &World, from: LoaderId, name: &Name, candidates: Vec<Item>) -> Walk {
    let steps = vec![Step { loader: from, action: Action::Barred(Bar::NotModelled) }];
    let outcome = if let [only] = candidates[..] { Outcome::Found(only) } else { Outcome::Undecided };
    let doubts = certainty::doubts(world, from, name, &steps, &outcome, &[]);
    Walk { name: name.clone(), from, steps, outcome, shadowed: Vec::new(), doubts, basis: Basis::Unknown, candidates }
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

/// As `find`, for the names in class files, which are asked for again and again.
#[inline]
pub fn find_class(world: &World, from: LoaderId, class: ClassName) -> Option<Item> {
    world.loaders[from].winners.get_or_find(class, || find(world, from, Kind::Class, class.as_str()))
}

/// The winner, then the copies that it hides.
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
