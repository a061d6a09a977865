//! A card for every name, and the pass over them that keeps the best.

use super::jars::Jar;
use super::matching::Letters;
use super::popularity::Popularity;
use super::reading::{Outline, Reading, split};
use super::scores;
use crate::index::{Filed, SourceId};
use crate::model::name::class_of_file;
use crate::source::{EntryId, Listing};
use crate::world::{RootId, World};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Nesting {
    Top,
    Named,
    /// `A$1`, or another name that the compiler generated.
    Anonymous,
}

/// A summary of one name, by which most names are rejected without reading them.
struct Card {
    entry: EntryId,
    /// An id that consecutive names of one package share.
    run: u32,
    outline: Outline,
    /// The length of the name without `.class`, and where its last part starts.
    len: u16,
    simple_at: u16,
    /// The popularity bonus, which is added to the score of any match.
    weight: i16,
    nesting: Nesting,
}

struct Shelf {
    listing: Arc<Listing>,
    jar: Jar,
    cards: Vec<Card>,
}

pub struct Catalog(Vec<Shelf>);

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub score: Reverse<i32>,
    pub fit: i32,
    pub file: &'a str,
    pub jar: &'a Jar,
}

#[derive(Default)]
struct Best<'a> {
    candidates: Vec<Candidate<'a>>,
    /// The lowest score that can still be among the best.
    floor: Option<i32>,
}

impl Best<'_> {
    fn trim(&mut self, limit: usize) {
        self.candidates.sort_by_key(|candidate| (candidate.score, candidate.file));
        let mut seen = foldhash::HashSet::default();
        self.candidates.retain(|candidate| seen.insert(candidate.file));
        self.candidates.truncate(limit);
        self.floor = self.candidates.get(limit.saturating_sub(1)).map(|last| last.score.0);
    }
}

impl Catalog {
    /// Builds a catalog that serves many searches.
    pub fn new(world: &World) -> Self {
        Self::of_all(world, &Popularity::of(world))
    }

    /// The cards of all names. A copy that would score the same as an earlier one gets none.
    pub(super) fn of_all(world: &World, popularity: &Popularity) -> Self {
        let flags = |source: usize| {
            let entries = world.index.listing(SourceId::new(source)).into_iter().flat_map(|listing| listing.ids());
            entries.map(|_| AtomicBool::new(false)).collect()
        };
        let is_repeat: Vec<Vec<AtomicBool>> = (0..world.index.source_count()).map(flags).collect();
        let flag = |filed: Filed| &is_repeat[filed.source.index()][filed.entry.index()];
        let roots = roots_by_source(world);
        let size = |filed: Filed| {
            let listing = world.roots[*roots[filed.source.index()].first()?].listing.as_ref()?;
            Some(listing.size(filed.entry))
        };
        let repeats =
            world.index.later_copies().filter(|&(later, first)| size(later).is_some() && size(later) == size(first));
        repeats.for_each(|(later, _)| flag(later).store(true, Relaxed));
        Self::of(world, popularity, |filed, _| !flag(filed).load(Relaxed))
    }

    /// A catalog of the files whose path passes a test.
    pub fn of_files(world: &World, is_wanted: impl Fn(&str) -> bool + Sync) -> Self {
        Self::of_some(world, &Popularity::of(world), is_wanted)
    }

    pub(super) fn of_some(world: &World, popularity: &Popularity, is_wanted: impl Fn(&str) -> bool + Sync) -> Self {
        Self::of(world, popularity, |_, file| is_wanted(file))
    }

    fn of(world: &World, popularity: &Popularity, is_wanted: impl Fn(Filed, &str) -> bool + Sync) -> Self {
        let shelf = |(source, roots): (usize, Vec<RootId>)| {
            let (source, root) = (SourceId::new(source), *roots.first()?);
            let listing = world.roots[root].listing.clone()?;
            let entries = listing.ids().filter(|&entry| is_wanted(Filed { source, entry }, listing.name(entry)));
            let cards = cards(&listing, entries, |package| popularity.of_package(world, root, package), popularity);
            Some(Shelf { jar: Jar::new(&world.roots[root].label, roots, &listing), cards, listing })
        };
        Self(roots_by_source(world).into_par_iter().with_max_len(1).enumerate().filter_map(shelf).collect())
    }

    pub(super) fn jars(&self) -> impl Iterator<Item = &Jar> {
        self.0.iter().map(|shelf| &shelf.jar)
    }

    /// The best matches first, each name once.
    pub(super) fn best(&self, reading: &impl Reading, limit: usize) -> Vec<Candidate<'_>> {
        let share = self.0.len().div_ceil(rayon::current_num_threads() * 2).max(1);
        let parts = self.0.par_iter().with_min_len(share).fold(Best::default, |mut best, shelf| {
            shelf.search(reading, limit, &mut best);
            best
        });
        let mut best = Best { candidates: parts.flat_map_iter(|part| part.candidates).collect(), floor: None };
        best.trim(limit);
        best.candidates
    }
}

impl Shelf {
    fn search<'a, R: Reading>(&'a self, reading: &R, limit: usize, best: &mut Best<'a>) {
        let (mut run, mut package) = (None, R::Package::default());
        let minds_nesting = !reading.asks_for_nested();
        reading.enter_jar(&mut package, &self.jar);
        for card in &self.cards {
            if !reading.may_match(&package, card.outline) {
                continue;
            }
            if run.replace(card.run) != Some(card.run) {
                reading.enter(&mut package, &self.listing.name(card.entry).as_bytes()[..card.simple_at.into()]);
            }
            let floor = best.floor.map_or(0, |floor| floor - i32::from(card.weight));
            if !reading.may_finish(&package, card.outline, floor) {
                continue;
            }
            let file = self.listing.name(card.entry);
            let simple = &file.as_bytes()[card.simple_at.into()..card.len.into()];
            let Some(fit) = reading.fit(&package, simple, card.outline, floor) else { continue };
            let nesting = match card.nesting {
                Nesting::Named if minds_nesting && fit < scores::SIMPLE_NAME - scores::NESTED => scores::NESTED,
                Nesting::Anonymous if minds_nesting => scores::ANONYMOUS,
                _ => 0,
            };
            let score = fit + i32::from(card.weight) - nesting;
            if best.floor.is_none_or(|floor| score >= floor) {
                best.candidates.push(Candidate { score: Reverse(score), fit, file, jar: &self.jar });
                if best.candidates.len() >= limit.saturating_mul(2) {
                    best.trim(limit);
                }
            }
        }
    }
}

/// The roots that search each source of the index.
fn roots_by_source(world: &World) -> Vec<Vec<RootId>> {
    let mut roots = vec![Vec::new(); world.index.source_count()];
    for (root, placed) in world.roots.iter_enumerated().filter(|(_, placed)| placed.listing.is_some()) {
        if let Some((source, _)) = world.index.source(&placed.root.source) {
            roots[source.index()].push(root);
        }
    }
    roots
}

fn nesting(simple: &[u8]) -> Nesting {
    let after_dollars = || memchr::memchr_iter(b'$', simple).map(|at| simple.get(at + 1));
    if after_dollars().flatten().any(|&next| next == b'$' || next.is_ascii_digit()) {
        Nesting::Anonymous
    } else if after_dollars().next().is_some() {
        Nesting::Named
    } else {
        Nesting::Top
    }
}

fn cards(
    listing: &Listing,
    entries: impl Iterator<Item = EntryId>,
    weight_of_package: impl Fn(&str) -> i32,
    popularity: &Popularity,
) -> Vec<Card> {
    let (mut run, mut package, mut package_letters, mut package_weight) = (0, None, Letters::default(), 0);
    let mut cards = Vec::new();
    for entry in entries {
        let file = listing.name(entry);
        let name = class_of_file(file).unwrap_or(file);
        let (own, simple) = split(name);
        if simple.is_empty() {
            continue;
        }
        if package.replace(own) != Some(own) {
            (run, package_letters) = (run + 1, Letters::of(own));
            package_weight = weight_of_package(name[..own.len()].trim_end_matches('/'));
        }
        cards.push(Card {
            entry,
            run,
            outline: Outline::new(package_letters, simple),
            len: name.len() as u16,
            simple_at: own.len() as u16,
            weight: (package_weight + popularity.of_class(name, simple.len(), listing.size(entry))) as i16,
            nesting: nesting(simple),
        });
    }
    cards.shrink_to_fit();
    cards
}
