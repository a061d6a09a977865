//! A walk, with all that is worth saying around it.

use super::config_files::{self, Search};
use super::launch::{LaunchFailure, MainMethod, launches};
use super::likeness::{Relation, relation};
use super::misses::{self, Hint};
use super::replaced_providers::{Replacement, replacement_of};
use super::services::{self, Provider};
use crate::model::{Kind, MainClass};
use crate::resolve::{FailureKind, Outcome, Walk, all_resources, variants};
use crate::world::{Item, World};

#[derive(Debug, Clone)]
pub struct Answer {
    pub walk: Walk,
    /// The copies that lose, each compared with the winner or, without one, with the first of them.
    pub shadowed: Vec<(Item, Relation)>,
    pub hints: Vec<Hint>,
    /// What `getResources` lists.
    pub listed: Vec<Item>,
    /// For a service file.
    pub providers: Option<Vec<Provider>>,
    /// For a configuration file: what its framework does with it.
    pub config: Option<Search>,
    /// For one of the JDK's factories, or its service file: the provider that takes the place of the JDK's own.
    pub replacement: Option<Replacement>,
    /// The winner's Multi-Release variants.
    pub variants: Vec<(Option<u16>, Item)>,
    /// For a main class: the method that is called, or the launcher's error.
    pub launch: Option<(MainClass, Result<MainMethod, LaunchFailure>)>,
}

impl Answer {
    /// Leaves out the hints that take a pass over every name, for when there are many to answer.
    pub fn brief(world: &World, walk: Walk) -> Self {
        let (name, from, winner) = (&walk.name, walk.from, walk.outcome.item());
        let compared = |&copy: &Item| (copy, relation(world, name.kind, winner.unwrap_or(walk.shadowed[0]), copy));
        let is_modelled = walk.candidates.is_empty();
        let is_resource = name.kind == Kind::Resource;
        let service = name.path.strip_prefix(services::FOLDER).filter(|_| is_resource && is_modelled);
        let is_main = |main: &MainClass| !is_resource && main.class == name.path && main.loader == from;
        let launch = world.spec.mains.iter().position(is_main).map(|at| launches(world).swap_remove(at));
        Self {
            shadowed: walk.shadowed.iter().map(compared).collect(),
            hints: if walk.outcome == Outcome::NotFound { misses::quick_hints(world, from, name) } else { Vec::new() },
            listed: if is_resource && is_modelled { all_resources(world, from, &name.path) } else { Vec::new() },
            providers: service.map(|service| services::providers(world, from, &service.replace('.', "/"))),
            config: winner.filter(|_| is_resource).and_then(|file| config_files::search_for(world, from, file)),
            replacement: replacement_of(world, from, name),
            variants: winner.map(|item| variants(world, item)).unwrap_or_default(),
            launch: launch.map(|launch| (launch.main, launch.verdict)),
            walk,
        }
    }

    pub fn full(world: &World, walk: Walk) -> Self {
        let hints = match &walk.outcome {
            Outcome::NotFound => misses::hints(world, walk.from, &walk.name),
            Outcome::Error(_, failure) => match &failure.kind {
                FailureKind::MissingSupertype(name) => {
                    misses::hints(world, world.loader_of(failure.class), &crate::model::Name::class(name.as_str()))
                }
                _ => Vec::new(),
            },
            Outcome::Found(_) | Outcome::Undecided => Vec::new(),
        };
        Self { hints, ..Self::brief(world, walk) }
    }

    /// Whether the JVM would hand it out. A module can provide a service with no file for it.
    pub fn is_good(&self) -> bool {
        let providers = self.providers.as_deref().unwrap_or_default();
        let is_found =
            self.walk.outcome.loaded().is_some() || self.walk.loaded.is_some() || !self.walk.candidates.is_empty();
        is_found || providers.iter().any(|provider| provider.failure.is_none())
    }
}
