//! Reachability, by Rapid Type Analysis: which methods a program can run, how surely, and by which call path.
//!
//! A virtual call dispatches only to classes that reachable code instantiates. That is cheap, and errs towards
//! too much.

mod chains;
mod dispatch;
mod entries;
mod likelihood;
mod marks;
mod search;

pub use likelihood::{Likelihood, Reached};
pub use marks::Stage;

use super::broken::{BrokenLink, CodeLocation};
use super::linker::Linker;
use super::links::Links;
use super::progress::Progress;
use super::roles::Roles;
use crate::classfile::Usage;
use crate::facts::Signature;
use crate::model::LoaderId;
use crate::resolve::find_class;
use crate::world::{Item, World};
use dispatch::Calls;
use marks::{Marks, Node};
use oxc_index::{IndexVec, index_vec};
use rayon::prelude::*;

/// The reachable code of a whole target.
#[derive(Debug, Default)]
pub struct Reach {
    searches: Vec<(Marks, Calls)>,
    /// For each loader, the searches that can reach its classes.
    by_loader: IndexVec<LoaderId, Vec<usize>>,
}

/// A reachable class or method, from which its call path can be recovered.
#[derive(Clone, Copy)]
pub struct Found<'r> {
    pub reached: Reached,
    marks: &'r Marks,
    node: Node,
}

impl Reach {
    /// Runs one search for each initiating loader, since each sees its own classes and services.
    pub fn of(linker: &Linker, links: &Links, roles: &Roles, initiators: &[LoaderId], progress: &Progress) -> Self {
        let world = linker.world;
        let search = |&initiator: &LoaderId| {
            search::search(linker, links, initiator, &entries::find_entries(world, links, roles, initiator), progress)
        };
        let searches: Vec<(Marks, Calls)> = initiators.par_iter().map(search).collect();
        let mut by_loader = index_vec![Vec::new(); world.loaders.len()];
        for (at, &initiator) in initiators.iter().enumerate() {
            world.visible_loaders(initiator).iter().for_each(|&loader| by_loader[loader].push(at));
        }
        Self { searches, by_loader }
    }

    fn searches_for(&self, world: &World, class: Item) -> impl Iterator<Item = &(Marks, Calls)> {
        self.by_loader.get(world.loader_of(class)).into_iter().flatten().map(|&at| &self.searches[at])
    }

    pub fn class(&self, world: &World, class: Item, stage: Stage) -> Option<Found<'_>> {
        let found = self
            .searches_for(world, class)
            .filter_map(|(marks, _)| Found::at(marks, marks.node(marks.id_of(class)?, stage)));
        found.min_by_key(|found| found.reached)
    }

    /// Finds a method. A location without a method is reached when its class loads.
    pub fn place(&self, world: &World, place: CodeLocation) -> Option<Found<'_>> {
        let stage = match place.method {
            Some(method) => Stage::Runs(world.class(place.class).ok()?.member_id(method)?),
            None => Stage::Loaded,
        };
        self.class(world, place.class, stage)
    }

    /// How surely the JVM executes a broken reference, taking its own guards into account.
    pub fn link(&self, linker: &Linker, link: &BrokenLink) -> Option<Found<'_>> {
        let (world, class) = (linker.world, link.caller.class);
        match (link.unimplemented_type(), link.member) {
            _ if link.stops_the_class() => self.class(world, class, Stage::Initialized),
            (Some(_), Some(method)) => {
                let (created, receiver) = match link.usage {
                    Some(Usage::Lambda) => (
                        self.place(world, link.caller)?.reached.behind(link.guards),
                        find_class(world, world.loader_of(class), link.owner)?,
                    ),
                    _ => (self.class(world, class, Stage::Instantiated)?.reached, class),
                };
                let called = self.call_on(linker, receiver, method)?;
                Some(Found { reached: called.reached.max(created).at_most(Likelihood::Called), ..called })
            }
            _ if matches!(link.usage, Some(Usage::Imported | Usage::Introspected)) => self
                .class(world, class, Stage::Reflected)
                .map(|found| Found { reached: found.reached.behind(link.guards), ..found }),
            _ => self
                .place(world, link.caller)
                .map(|found| Found { reached: found.reached.behind(link.guards), ..found }),
        }
    }

    /// The classes that are more surely used than their reference to a missing class. The verifier may need that
    /// class even if the reference never runs.
    pub fn used_in_part(&self, linker: &Linker, broken: &[BrokenLink]) -> Vec<Item> {
        let is_used_in_part = |links: &&[BrokenLink]| {
            let Some(used) = self.class(linker.world, links[0].caller.class, Stage::Initialized) else { return false };
            let runs_as_surely =
                |link| self.link(linker, link).is_some_and(|found| found.reached.rank() <= used.reached.rank());
            links.iter().any(|link| link.missing_class().is_some() && !runs_as_surely(link))
        };
        let by_class = broken.chunk_by(|a, b| a.caller.class == b.caller.class);
        by_class.filter(is_used_in_part).map(|links| links[0].caller.class).collect()
    }

    fn call_on(&self, linker: &Linker, class: Item, method: Signature) -> Option<Found<'_>> {
        let found = self.searches_for(linker.world, class).filter_map(|(marks, calls)| {
            let types = linker.hierarchy.supertypes(class).chain([class]);
            Found::at(marks, calls.caller(method, &types.filter_map(|one| marks.id_of(one)).collect::<Vec<_>>())?)
        });
        found.min_by_key(|found| found.reached)
    }
}

impl<'r> Found<'r> {
    fn at(marks: &'r Marks, node: Node) -> Option<Self> {
        marks.get(node).map(|mark| Self { reached: mark.reached, marks, node })
    }

    /// The call path from an entry point: each method, and each class that reflection or loading brings in.
    pub fn path(&self, world: &World) -> Vec<CodeLocation> {
        let nodes = self.marks.path_to(self.node);
        let mut path: Vec<CodeLocation> = Vec::new();
        for (at, &(class, stage)) in nodes.iter().enumerate() {
            let is_same_class_as_next = nodes.get(at + 1).is_some_and(|&(next, _)| next == class);
            let is_same_class_as_last = path.last().is_some_and(|last| last.class == class);
            match stage {
                Stage::Runs(member) => {
                    let method = world.class(class).ok().map(|class| class.members[member.index()].signature);
                    path.push(CodeLocation { class, method });
                }
                _ if is_same_class_as_next || is_same_class_as_last => {}
                _ => path.push(CodeLocation { class, method: None }),
            }
        }
        path
    }
}
