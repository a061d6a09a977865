//! What differs between two targets in what gets loaded.
//!
//! Loaders are paired first, then the roots that each pair of initiating loaders sees. Nothing is paired by its path.

mod findings;
mod libraries;
mod loaded;
mod loaders;
mod sides;
mod winners;

pub use findings::FindingChange;
pub use libraries::{Difference, Library, LibraryChange};
pub use loaded::{LoadedElsewhere, LoadedOnOneSide};
pub use loaders::{LoaderChange, Setting};
pub use sides::{Both, Side};
pub use winners::{Move, Reason};

use super::check::{Analysis, Finding, analyse_watched};
use super::coverage::{Coverage, Skipped};
use crate::link::Progress;
use crate::model::LoaderId;
use crate::world::World;
use libraries::Catalogue;
use loaders::Pairing;
use std::collections::HashMap;
use std::sync::Arc;

/// One of the two, with what `check` says of it.
pub struct Checked {
    /// As the user gave it.
    pub name: String,
    pub world: Arc<World>,
    pub initiators: Vec<LoaderId>,
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
}

impl Checked {
    pub fn new(name: String, world: Arc<World>, initiators: Vec<LoaderId>, progress: &Progress) -> Self {
        let Analysis { findings, coverage, .. } = analyse_watched(&world, &initiators, progress).unwrap_or_default();
        Self { name, world, initiators, findings, coverage }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum What {
    LoadedElsewhere(LoadedElsewhere),
    LoadedOnOneSide(LoadedOnOneSide),
    Library(LibraryChange),
    Winners(Move),
    Loader(LoaderChange),
    Jdk,
}

pub struct Change {
    pub what: What,
    /// The asked loaders that see it. None for a setting.
    pub initiators: Vec<Both<LoaderId>>,
}

pub struct Comparison {
    pub targets: Both<Checked>,
    /// Errors and warnings that one side alone has, worst first.
    pub findings: Vec<FindingChange>,
    /// What was loaded, then libraries, winners and settings.
    pub changes: Vec<Change>,
}

impl Comparison {
    pub fn of(mut targets: Both<Checked>) -> Self {
        let pairing = Pairing::of(&targets);
        let (mut changes, uncompared) = seen_by_initiators(&targets, &pairing);
        uncompared.into_iter().for_each(|file| targets.new.coverage.skip(file));
        let worlds = targets.as_ref().map(|target| &*target.world);
        let jdks = worlds.map(|world| world.spec.jdk.as_ref().map(|jdk| &jdk.version));
        let jdk = (jdks.old != jdks.new).then_some(What::Jdk);
        let settings = jdk.into_iter().chain(pairing.changes(&targets).into_iter().map(What::Loader));
        changes.extend(settings.map(|what| Change { what, initiators: Vec::new() }));
        Self { findings: findings::changes(&targets, &pairing, &changes), changes, targets }
    }

    pub fn world(&self, side: Side) -> &World {
        &self.targets[side].world
    }

    pub fn is_empty(&self) -> bool {
        self.findings.is_empty() && self.changes.is_empty()
    }
}

/// A change in a shared loader is seen from every loader below it, and is listed once. Also gives the files that
/// could not be compared.
fn seen_by_initiators(targets: &Both<Checked>, pairing: &Pairing) -> (Vec<Change>, Vec<Skipped>) {
    let worlds = targets.as_ref().map(|target| &*target.world);
    let catalogues = Both::of(|side| {
        let initiators: Vec<LoaderId> = pairing.initiators.iter().map(|pair| pair[side]).collect();
        Catalogue::of(worlds[side], &initiators)
    });
    let mut changes: Vec<Change> = Vec::new();
    let mut uncompared = Vec::new();
    let mut places: HashMap<What, usize> = HashMap::new();
    for &initiators in &pairing.initiators {
        let roots = libraries::pair_roots(&catalogues, pairing, initiators);
        uncompared.extend(libraries::uncompared(&catalogues, &roots));
        let libraries = libraries::changes(&catalogues, &roots, initiators).into_iter().map(What::Library);
        let moves = winners::moves(worlds, pairing, &roots, initiators).into_iter().map(What::Winners);
        let elsewhere = loaded::elsewhere(worlds, &roots, initiators).into_iter().map(What::LoadedElsewhere);
        let on_one_side = loaded::on_one_side(worlds, &roots).into_iter().map(What::LoadedOnOneSide);
        for what in elsewhere.chain(on_one_side).chain(libraries).chain(moves) {
            let place = *places.entry(what.clone()).or_insert(changes.len());
            match changes.get_mut(place) {
                Some(change) => change.initiators.push(initiators),
                None => changes.push(Change { what, initiators: vec![initiators] }),
            }
        }
    }
    changes.sort_by_key(|change| match &change.what {
        What::LoadedElsewhere(_) => 0,
        What::LoadedOnOneSide(_) => 1,
        What::Winners(moved) if moved.differing > 0 => 3,
        What::Winners(_) => 4,
        _ => 2,
    });
    (changes, uncompared)
}
