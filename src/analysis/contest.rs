//! Finds the callers that link against one copy of a duplicated class and not against another.

use super::diagnosis::{copy_shadowed_by_the_jdk, with_what_ifs};
use super::likeness::{Relation, is_identical};
use super::rivals::worth_trying;
use crate::facts::ClassName;
use crate::link::{BrokenLink, LinkFailure, Linker, Links, Progress, links_alike};
use crate::world::{Item, RootId, World};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// A reference that links or fails depending on which copy is loaded.
#[derive(Debug, Clone)]
pub struct ContestedLink {
    pub link: BrokenLink,
    /// Its index in `Links::broken`. `None` if it takes another directory order to fail.
    pub now: Option<usize>,
    /// The copy that the caller fails with, and the one that it works with.
    pub failing: Item,
    pub working: Item,
    /// In that other order, the caller would be unreachable.
    pub is_left_behind: bool,
}

impl ContestedLink {
    pub fn is_now(&self) -> bool {
        self.now.is_some()
    }

    /// The failing copy is the caller itself: the other copy does not make this reference.
    pub fn is_in_the_copy(&self) -> bool {
        self.failing == self.link.caller.class
    }
}

/// A winner, and a copy that it shadows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rivalry {
    pub winner: Item,
    pub rival: Item,
}

impl Rivalry {
    /// One for each different copy.
    pub fn all_of(world: &World, winner: Item, shadowed: &[(Item, Relation)]) -> Vec<Self> {
        let (mut rivalries, mut without_checksum, mut checksums) = (Vec::new(), Vec::new(), HashSet::default());
        for &(rival, _) in shadowed.iter().filter(|(_, relation)| *relation != Relation::Identical) {
            let new = Self { winner, rival };
            let is_alike = |known: &Self| {
                known.is_fragile(world) == new.is_fragile(world) && is_identical(world, known.rival, rival)
            };
            // Copies in archives are told apart by their checksums, which saves comparing each with each.
            let listing = world.listing(rival);
            let checksum = listing.crc(rival.entry).map(|crc| (new.is_fragile(world), crc, listing.size(rival.entry)));
            let is_known = match checksum {
                Some(checksum) => !checksums.insert(checksum) || without_checksum.iter().any(is_alike),
                None => rivalries.iter().any(is_alike),
            };
            if !is_known {
                rivalries.push(new);
                without_checksum.extend(checksum.is_none().then_some(new));
            }
        }
        rivalries
    }

    fn is_fragile(&self, world: &World) -> bool {
        world.order_is_fragile(self.winner.root, self.rival.root)
    }

    pub fn may_matter_to_callers(&self, world: &World) -> bool {
        world
            .class(self.winner)
            .ok()
            .zip(world.class(self.rival).ok())
            .is_none_or(|(one, other)| !links_alike(one, other))
    }

    fn differs_in_supertypes(&self, world: &World) -> bool {
        world.class(self.winner).ok().zip(world.class(self.rival).ok()).is_some_and(|(one, other)| {
            one.superclass != other.superclass || other.supertypes().any(|name| one.supertypes().all(|own| own != name))
        })
    }
}

/// The classes that may fail because a winner has other supertypes than its rival.
pub fn suspects_for_the_verifier(world: &World, links: &Links, rivalries: &BTreeSet<Rivalry>) -> Vec<Item> {
    let rebased: Vec<&Rivalry> = rivalries.iter().filter(|rivalry| rivalry.differs_in_supertypes(world)).collect();
    let libraries: BTreeSet<RootId> =
        rebased.iter().map(|rivalry| rivalry.winner.root).filter(|&root| !world.roots[root].in_jdk).collect();
    let names = rebased.iter().map(|rivalry| ClassName::of(world.class_name(rivalry.winner))).collect();
    links.assigning(world, &Vec::from_iter(libraries), names)
}

pub fn contested_links(
    linker: &Linker,
    links: &Links,
    rivalries: &BTreeSet<Rivalry>,
    progress: &Progress,
) -> Vec<ContestedLink> {
    if rivalries.is_empty() {
        return Vec::new();
    }
    let world = linker.world;
    let culprits: HashSet<Item> = links.broken.iter().flat_map(BrokenLink::culprits).collect();
    let supertypes = culprits.iter().flat_map(|&culprit| linker.hierarchy.supertypes(culprit));
    let callers = links.broken.iter().map(|link| link.caller.class);
    let involved: HashSet<Item> = culprits.iter().copied().chain(supertypes).chain(callers).collect();

    // One trial puts a root first in its loader, or takes away a root that shadows another loader's.
    let mut by_trial: BTreeMap<(RootId, bool), Vec<Rivalry>> = BTreeMap::new();
    let rivalries = Vec::from_iter(rivalries.iter().copied().filter(|it| !world.roots[it.winner.root].in_jdk));
    for rivalry in rivalries.chunk_by(|a, b| a.winner == b.winner).flat_map(|all| worth_trying(world, links, all)) {
        let is_one_loader = world.loader_of(rivalry.winner) == world.loader_of(rivalry.rival);
        let edited = if is_one_loader { rivalry.rival.root } else { rivalry.winner.root };
        by_trial.entry((edited, is_one_loader)).or_default().push(rivalry);
    }
    let is_worth_trying = |rivalry: &Rivalry| {
        involved.contains(&rivalry.winner) || (rivalry.is_fragile(world) && rivalry.may_matter_to_callers(world))
    };
    let trials: Vec<Vec<Rivalry>> =
        by_trial.into_values().filter(|rivalries| rivalries.iter().any(is_worth_trying)).collect();
    let tried = trials.par_iter().with_max_len(1).filter(|_| !progress.is_cancelled());
    let mut contested: Vec<ContestedLink> =
        tried.flat_map_iter(|rivalries| try_rivals(linker, links, rivalries)).collect();
    contested.extend(links.broken.iter().enumerate().filter_map(|(at, link)| {
        let (failing, working) = copy_shadowed_by_the_jdk(linker, link)?;
        Some(ContestedLink { link: link.clone(), now: Some(at), failing, working, is_left_behind: false })
    }));
    contested
}

fn try_rivals(linker: &Linker, links: &Links, rivalries: &[Rivalry]) -> Vec<ContestedLink> {
    let world = linker.world;
    let Some(trial) = with_what_ifs(world, rivalries[0].winner, rivalries[0].rival) else { return Vec::new() };
    let relinked = trial.relink(links);
    let took_over =
        rivalries.iter().filter(|rivalry| relinked.replaced.get(&rivalry.winner) == Some(&Some(rivalry.rival)));
    let by_name: HashMap<&str, Rivalry> =
        took_over.map(|&rivalry| (world.class_name(rivalry.winner), rivalry)).collect();
    let at_fault = |link: &BrokenLink| {
        let types =
            link.culprits().flat_map(|culprit| std::iter::once(culprit).chain(linker.hierarchy.supertypes(culprit)));
        let names = types.map(|item| world.class_name(item)).chain([link.owner.as_str()]);
        names.filter_map(|name| by_name.get(name).copied()).find(|rivalry| rivalry.may_matter_to_callers(world))
    };
    let is_fixable =
        |link: &BrokenLink| !link.is_orphaned(world) && !matches!(link.failure, LinkFailure::Constraint(..));
    let now = relinked.fixed.iter().filter(|&&at| is_fixable(&links.broken[at])).filter_map(|&at| {
        let link = &links.broken[at];
        trial.stand_in(link.caller.class)?;
        let Rivalry { winner, rival } =
            at_fault(link).or_else(|| by_name.get(world.class_name(link.caller.class)).copied())?;
        Some(ContestedLink {
            link: link.clone(),
            now: Some(at),
            failing: winner,
            working: rival,
            is_left_behind: false,
        })
    });
    let is_live_now = |link: &BrokenLink| !by_name.contains_key(world.class_name(link.caller.class));
    let in_other_order = relinked.new.iter().filter(|link| is_fixable(link) && is_live_now(link)).filter_map(|link| {
        let Rivalry { winner, rival } = at_fault(link).filter(|rivalry| rivalry.is_fragile(world))?;
        let is_left_behind = relinked.left_behind.contains(&link.caller.class);
        Some(ContestedLink { link: link.clone(), now: None, failing: rival, working: winner, is_left_behind })
    });
    now.chain(in_other_order).collect()
}
