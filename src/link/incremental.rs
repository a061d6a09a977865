//! Links a world that differs little from one that is linked already. The result equals that of linking it afresh.

use super::broken::BrokenLink;
use super::delta::Delta;
use super::linker::Linker;
use super::links::Links;
use super::progress::{Phase, Progress};
use crate::facts::{ClassName, Reference};
use crate::model::{Kind, LoaderId, Policy};
use crate::resolve::{copies, find_class};
use crate::world::{Item, RootId, World};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

impl Links {
    /// The links of `delta.after`, given these of `delta.before`. `None` if the difference is not local, or if the
    /// work was cancelled. Like `Links::of`, it verifies no class.
    pub fn after(&self, delta: &Delta, initiators: &[LoaderId], progress: &Progress) -> Option<Self> {
        if !delta.is_local() {
            return None;
        }
        let concerned = delta.concerned_loaders();
        let changed = changed_names(delta, &concerned);
        // Other classes of such a root may now be loaded, or lose their nest host.
        let holders: HashSet<RootId> =
            changed.iter().flat_map(|name| copies(delta.after, Kind::Class, name.as_str())).map(|it| it.root).collect();
        let unchanged = |root: RootId| {
            delta.predecessor(root).filter(|old| !holders.contains(&root) && self.roots.binary_search(old).is_ok())
        };
        let linker = Linker::new(delta.after);
        let (links, affected) = rayon::join(
            || Self::read_reusing(&linker, initiators, progress, |root| Some((self, unchanged(root)?))),
            || {
                let impact = Impact::of(delta, self, changed);
                self.pass_on_results(delta, &impact, &linker);
                self.affected_classes(delta, &concerned, &impact)
            },
        );
        progress.begin(Phase::Linking, links.roots.len());
        let roots = links.roots.par_iter().with_max_len(1).filter(|_| progress.take_step());
        let of_root = |&root: &RootId| -> Vec<BrokenLink> {
            let old_root = unchanged(root);
            let mut earlier: HashMap<Item, Vec<&BrokenLink>> = HashMap::default();
            for link in old_root.iter().flat_map(|&old| &self.broken[self.broken_in(old)]) {
                earlier.entry(link.caller.class).or_default().push(link);
            }
            let of_class = |&class: &Item| {
                let old = old_root.map(|root| Item { root, ..class }).filter(|old| !affected.contains(old));
                let kept = old.and_then(|old| carried_over(delta, earlier.get(&old).map_or(&[], Vec::as_slice)));
                kept.unwrap_or_else(|| linker.broken_links(class))
            };
            links.classes_of(root).par_iter().flat_map_iter(of_class).collect()
        };
        let broken = roots.flat_map_iter(of_root).collect();
        (!progress.is_cancelled()).then_some(Self { broken, ..links })
    }

    /// The classes of `delta.before` whose links may depend on the changed names.
    fn affected_classes(&self, delta: &Delta, concerned: &[LoaderId], impact: &Impact) -> HashSet<Item> {
        let world = delta.before;
        let is_concerned = |loader: LoaderId| concerned.binary_search(&loader).is_ok();
        let mut affected = HashSet::from_iter(self.referrers(world, &impact.names, is_concerned));
        if impact.may_change_constraints {
            let constrained = concerned.iter().filter(|&&loader| world.loaders[loader].policy != Policy::Builtin);
            let roots = constrained.flat_map(|&loader| world.loaders[loader].roots.clone());
            affected.extend(roots.flat_map(|root| self.classes_of(root)));
        }
        affected
    }

    /// Gives `delta.after` the results that still hold: which classes can be defined, and what references resolve to.
    fn pass_on_results(&self, delta: &Delta, impact: &Impact, linker: &Linker) {
        let is_affected = name_filter(&impact.names);
        for &old in &self.classes {
            if let Some(new) = delta.successor(old)
                && delta.before.class(old).is_ok_and(|class| !is_affected(class.name.index()))
            {
                delta.after.height(new).store(delta.before.height(old).load(Relaxed), Relaxed);
            }
        }
        // `impact` knows the subtypes only in the loaders that were linked, so the others inherit nothing.
        let loaders: HashSet<LoaderId> = self.roots.iter().map(|&root| delta.before.roots[root].loader).collect();
        for loader in loaders.into_iter().filter(|_| !impact.may_change_constraints) {
            let is_unchanged = |reference: Reference| !is_affected(reference.owner().index());
            linker.resolutions[loader].inherit(&self.resolutions[loader], is_unchanged, |item| delta.successor(item));
        }
    }
}

/// Which references a change may make resolve differently.
struct Impact {
    /// The changed names, with those of their subtypes.
    names: HashSet<ClassName>,
    /// If so, any reference may be affected: a loader constraint is about a class in a descriptor, and those are not
    /// indexed.
    may_change_constraints: bool,
}

impl Impact {
    fn of(delta: &Delta, before: &Links, changed: HashSet<ClassName>) -> Self {
        let may_change_constraints =
            changed.iter().any(|&name| is_in_two_loaders(delta.before, name) || is_in_two_loaders(delta.after, name));
        Self { names: before.with_subtypes(delta.before, changed), may_change_constraints }
    }
}

/// Tests a name's `index` for membership in `names`. It is faster than the hash set, for millions of tests.
fn name_filter(names: &HashSet<ClassName>) -> impl Fn(usize) -> bool + use<> {
    let mut is_listed = Vec::new();
    for name in names {
        is_listed.resize(is_listed.len().max(name.index() + 1), false);
        is_listed[name.index()] = true;
    }
    move |number| is_listed.get(number) == Some(&true)
}

/// The names that one of the `concerned` loaders resolves differently. All other answers are copied to `delta.after`.
fn changed_names(delta: &Delta, concerned: &[LoaderId]) -> HashSet<ClassName> {
    let at_stake: HashSet<ClassName> = delta.names_at_stake().into_iter().map(ClassName::of).collect();
    let is_at_stake = name_filter(&at_stake);
    for (old, new) in delta.before.loaders.iter().zip(&delta.after.loaders) {
        new.winners.inherit(&old.winners, |name| !is_at_stake(name), |item| delta.successor(item));
    }
    let differs = |name: ClassName, loader: LoaderId| {
        let earlier = find_class(delta.before, loader, name).map(|item| delta.successor(item));
        earlier != find_class(delta.after, loader, name).map(Some)
    };
    let changed =
        Vec::from_iter(at_stake).into_par_iter().filter(|&name| concerned.iter().any(|&loader| differs(name, loader)));
    changed.collect::<Vec<_>>().into_iter().collect()
}

/// True if a loader and one of its ancestors both have a copy.
fn is_in_two_loaders(world: &World, name: ClassName) -> bool {
    let holders: HashSet<LoaderId> =
        copies(world, Kind::Class, name.as_str()).into_iter().map(|copy| world.loader_of(copy)).collect();
    holders.iter().any(|&holder| world.spec.ancestry(holder).skip(1).any(|above| holders.contains(&above)))
}

/// One class's links in terms of `delta.after`. `None` if the class has to be linked again.
fn carried_over(delta: &Delta, links: &[&BrokenLink]) -> Option<Vec<BrokenLink>> {
    // Which classes are verified is decided later, from what is reachable.
    let is_valid = Cell::new(!links.iter().any(|link| link.is_the_verifiers()));
    let translate = |item| {
        let successor = delta.successor(item);
        is_valid.set(is_valid.get() && successor.is_some());
        successor.unwrap_or(item)
    };
    let links = links.iter().map(|&link| link.clone().translated(translate)).collect();
    is_valid.get().then_some(links)
}

/// The references that link in `delta.before` and not in `delta.after`, each once for its calling class.
pub fn newly_broken<'l>(delta: &Delta, before: &Links, after: &'l Links) -> Vec<&'l BrokenLink> {
    let target = |link: &BrokenLink, caller: Item| (caller, link.owner, link.member);
    let earlier = before.broken.iter().filter(|link| !link.is_the_verifiers());
    let mut known: HashSet<_> =
        earlier.filter_map(|link| Some(target(link, delta.successor(link.caller.class)?))).collect();
    let was_loaded = |caller: Item| {
        let name = ClassName::of(delta.after.class_name(caller));
        find_class(delta.before, delta.after.loader_of(caller), name).and_then(|old| delta.successor(old))
            == Some(caller)
    };
    let is_new = |link: &&BrokenLink| {
        !link.is_the_verifiers()
            && known.insert(target(link, link.caller.class))
            && was_loaded(link.caller.class)
            && !link.is_orphaned(delta.after)
    };
    after.broken.iter().filter(is_new).collect()
}
