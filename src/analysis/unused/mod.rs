//! The jars that nothing reaches, or from which nothing was loaded, and how safely each can be deleted.
//!
//! Reachability only picks the candidates. Reflection defeats it, so a jar is called safe only if no other jar so much
//! as contains the name of one of its packages, and nothing in it can be found by a scan.

mod discovery;
mod mentions;

use super::coverage::Coverage;
use super::uses::{Driver, Outgoing, Way, driver, is_the_application, outgoing, pool};
use super::wording::{class, label, shortened};
use crate::link::{Linker, Links, Progress, Reach, Reached, Roles, Stage};
use crate::model::{APP, LoaderId, Origin};
use crate::world::{Item, RootId, World};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// How safely a jar can be deleted, the safest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Nothing in the target can lead to it.
    Safe,
    /// Something refers to it or could find it, and no entry point leads there.
    Likely,
    /// There is a known way in which it may be needed.
    Unsure,
}

#[derive(Debug, Clone)]
pub struct Verdict {
    pub trust: Trust,
    pub rule: &'static str,
    /// One clause, in lower case.
    pub reason: String,
}

impl Verdict {
    fn new(trust: Trust, rule: &'static str, reason: impl Into<String>) -> Self {
        Self { trust, rule, reason: reason.into() }
    }
}

pub struct Unused {
    /// The safest first, then in the order of the search.
    pub jars: Vec<(RootId, Verdict)>,
    /// How many jars were considered.
    pub total: usize,
    pub coverage: Coverage,
}

/// What the rules need to know about the whole target.
struct Target<'a> {
    world: &'a World,
    initiators: &'a [LoaderId],
    linker: &'a Linker<'a>,
    links: &'a Links,
    roles: &'a Roles,
    reach: &'a Reach,
    coverage: &'a Coverage,
}

/// A reason why `user` may need `jar`. It counts fully only if `user` itself stays.
struct Tie {
    user: RootId,
    jar: RootId,
    verdict: Verdict,
    /// False for a mere name or annotation, whose user runs without the jar as well.
    is_link: bool,
}

/// Lists the jars that `selected` loaders see. A shared jar is judged by all loaders that share it.
pub fn unused(world: &World, selected: &[LoaderId], progress: &Progress) -> Unused {
    let mut all = [selected, &world.spec.initiators].concat();
    all.sort_unstable();
    all.dedup();
    let (initiators, linker) = (&world.modelled(&all), &Linker::new(world));
    let links = &Links::read(linker, initiators, progress);
    let roles = &Roles::of(world, links);
    let reach = &Reach::of(linker, links, roles, initiators, progress);
    let mut coverage = Coverage::of_loaders(world, &all);
    let is_unreadable = |&class: &Item| world.class(class).is_err() || world.code(class).defect().is_some();
    coverage.skip_classes(links.classes.iter().copied().filter(is_unreadable));
    let target = Target { world, initiators, linker, links, roles, reach, coverage: &coverage };

    let is_a_jar = |&root: &RootId| world.roots[root].root.source.is_jar() && world.roots[root].listing.is_some();
    let jars = links.roots.par_iter().copied().filter(is_a_jar);
    let mut verdicts: BTreeMap<RootId, Verdict> = jars.filter_map(|jar| Some((jar, target.by_itself(jar)?))).collect();
    let mut ties = target.references_to(&verdicts);
    weaken(world, &mut verdicts, &ties);
    // Only now are the files read again, and only if something may still be safe.
    let is_in_question = |(&jar, verdict): (&RootId, &Verdict)| (verdict.trust == Trust::Safe).then_some(jar);
    ties.extend(mentions::of(world, links, &Vec::from_iter(verdicts.iter().filter_map(is_in_question))));
    weaken(world, &mut verdicts, &ties);

    let mut visible: Vec<RootId> =
        world.application_roots(&world.modelled(selected)).into_iter().filter(is_a_jar).collect();
    visible.sort_by_key(|&root| (world.roots[root].source_id, root));
    visible.dedup_by_key(|root| world.roots[*root].source_id);
    // A file may be a root of several loaders, and deleting it takes it from all.
    let of_file = |&root: &RootId| {
        let uses = links.roots.iter().filter(|&&other| world.roots[other].source_id == world.roots[root].source_id);
        let all: Vec<&Verdict> = uses.map(|other| verdicts.get(other)).collect::<Option<_>>()?;
        Some((root, all.into_iter().max_by_key(|verdict| verdict.trust)?.clone()))
    };
    let mut jars: Vec<(RootId, Verdict)> = visible.iter().filter_map(of_file).collect();
    jars.sort_by_key(|(root, verdict)| (verdict.trust, *root));
    Unused { jars, total: visible.len(), coverage }
}

/// Lowers the trust in each jar to what its ties allow, until nothing changes.
fn weaken(world: &World, verdicts: &mut BTreeMap<RootId, Verdict>, ties: &[Tie]) {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for tie in ties {
            let verdict = match verdicts.get(&tie.user).map(|user| user.trust) {
                Some(Trust::Safe) => continue,
                Some(Trust::Unsure) if tie.is_link => {
                    let reason = format!("{} refers to it, and may be needed itself", label(world, tie.user));
                    Verdict::new(Trust::Unsure, "used-by-unsure", reason)
                }
                _ => tie.verdict.clone(),
            };
            if let Some(known) = verdicts.get_mut(&tie.jar).filter(|known| known.trust < verdict.trust) {
                (*known, has_changed) = (verdict, true);
            }
        }
    }
}

impl Target<'_> {
    fn reached(&self, jar: RootId) -> Option<Reached> {
        let found = |&class: &Item| Some(self.reach.class(self.world, class, Stage::Loaded)?.reached);
        self.links.classes_of(jar).iter().filter_map(found).min()
    }

    /// The initiating loaders that see the jar.
    fn users(&self, jar: RootId) -> impl Iterator<Item = LoaderId> {
        let loader = self.world.roots[jar].loader;
        self.initiators.iter().copied().filter(move |&from| self.world.visible_loaders(from).contains(&loader))
    }

    /// The verdict before other jars' references are counted. `None` for a jar that is in use.
    fn by_itself(&self, jar: RootId) -> Option<Verdict> {
        let (world, placed) = (self.world, &self.world.roots[jar]);
        let unsure = |rule, reason: &str| Some(Verdict::new(Trust::Unsure, rule, reason));
        let lists_others = Origin::ClassPathOf(placed.root.source.file_name());
        let is_part_of_the_launch = placed.root.why == Origin::Agent
            || world.roots_of(placed.loader).iter().any(|other| other.root.why == lists_others && !other.is_missing());
        let (loaded, reached) = (world.loaded_count(jar), self.reached(jar));
        if is_part_of_the_launch {
            return None;
        }
        if let Some(idle) = self.idle_data_source(jar) {
            return Some(idle);
        }
        if loaded.is_none() && self.users(jar).any(|from| pool(world, from, jar).is_some_and(|pool| pool.is_chosen)) {
            return None;
        }
        match (loaded, reached) {
            (Some(1..), _) => None,
            (_, Some(reached)) if reached.is_guessed && !self.links.used_roots.contains(&jar) => {
                unsure("no-entry-point", "no jar refers to it, but it may be the application; --entry CLASS names that")
            }
            (None, Some(_)) => None,
            (Some(0), Some(_)) => unsure("not-run-yet", "reachable code uses it, and may not have run yet"),
            _ if placed.root.is_platform || placed.loader < APP => {
                unsure("platform", "it belongs to the server or the JVM, whose own code is not followed in full")
            }
            _ if self.coverage.all_read().is_none() || world.observed().is_some_and(|seen| !seen.is_complete) => {
                unsure("partly-read", "something that could not be read may need it")
            }
            _ => Some(discovery::verdict(self, jar)),
        }
    }

    /// For a pool or a driver that is reached, and even loaded, only because it is there.
    fn idle_data_source(&self, jar: RootId) -> Option<Verdict> {
        let world = self.world;
        self.users(jar).next()?;
        let has_drivers = world.roots[jar].listing.as_ref()?.find("META-INF/services/java.sql.Driver").is_some();
        let is_idle = |from| {
            matches!(
                driver(self.linker, self.roles, from, jar),
                Some(Driver::InOtherProfile(_) | Driver::NotSelected(_))
            )
        };
        let is_spare = |from| pool(world, from, jar).is_some_and(|pool| !pool.is_chosen);
        let verdict = if has_drivers && self.users(jar).all(is_idle) {
            Verdict::new(Trust::Unsure, "driver-not-selected", "it is a JDBC driver that no active setting selects")
        } else if self.users(jar).all(is_spare) {
            Verdict::new(Trust::Unsure, "pool-not-chosen", "it is a connection pool, and Spring Boot chooses another")
        } else {
            return None;
        };
        let own = self.links.roots.iter().filter(|&&root| is_the_application(world, self.roles, root));
        let mut references =
            own.flat_map(|&root| self.links.classes_of(root)).flat_map(|&class| outgoing(world, class));
        (!references.any(|one| one.target.root == jar)).then_some(verdict)
    }

    /// The strongest reference from each root to each candidate.
    fn references_to(&self, candidates: &BTreeMap<RootId, Verdict>) -> Vec<Tie> {
        let world = self.world;
        let is_in_use = |class: Item| {
            world.loaded_class(class).is_some() || self.reach.class(world, class, Stage::Loaded).is_some()
        };
        let is_link = |one: &Outgoing| one.way < Way::Annotation;
        let of_root = |&user: &RootId| {
            let all = self.links.classes_of(user).iter().flat_map(|&class| outgoing(world, class));
            let mut all: Vec<Outgoing> = all.filter(|one| candidates.contains_key(&one.target.root)).collect();
            all.sort_by_cached_key(|one| (one.target.root, !is_link(one), !is_in_use(one.caller.class), one.way));
            all.dedup_by_key(|one| one.target.root);
            all
        };
        let tie = |one: Outgoing| {
            let (user, name) = (one.caller.class.root, shortened(&class(world, one.caller.class)));
            let caller = format!("{name} in {}", label(world, user));
            let verdict = match is_link(&one) {
                true if is_in_use(one.caller.class) => {
                    Verdict::new(Trust::Unsure, "used-class-refers", format!("{caller} is in use, and refers to it"))
                }
                true => {
                    let reason = format!("only code that is not reached refers to it, such as {caller}");
                    Verdict::new(Trust::Likely, "unreached-code", reason)
                }
                false => Verdict::new(
                    Trust::Likely,
                    "named",
                    format!("{caller} only names it, in a string or an annotation"),
                ),
            };
            Tie { user, jar: one.target.root, verdict, is_link: is_link(&one) }
        };
        let mut ties: Vec<Tie> = self.links.roots.par_iter().flat_map_iter(of_root).map(tie).collect();
        ties.sort_by_key(|tie| !tie.is_link);
        ties
    }
}
