//! Ranks every class and resource name against a query. Says nothing of who wins a name.

mod matching;
mod query;

use crate::model::Name;
use crate::model::name::{class_of_file, simple_name};
use crate::source::{EntryId, Listing};
use crate::world::World;
use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use matching::Letters;
use query::{Package, Query};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// How many of the loosest matches are worth the slow, careful ranking.
const LOOSE_RANKED: usize = 200;

/// What lets most names be passed over without reading them.
struct Card {
    entry: EntryId,
    /// The same for neighbours in one package.
    run: u32,
    letters: Letters,
    simple_letters: Letters,
    /// The length of the name without `.class`, and where its last part starts.
    len: u16,
    simple_at: u16,
}

pub struct Catalog(Vec<(Arc<Listing>, Vec<Card>)>);

/// Better sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate<'a> {
    score: Reverse<i32>,
    file: &'a str,
}

struct Best<'a> {
    candidates: Vec<Candidate<'a>>,
    /// A lower score cannot be among the best any more.
    floor: i32,
}

impl Best<'_> {
    fn trim(&mut self, limit: usize) {
        self.candidates.sort_unstable();
        let mut seen = foldhash::HashSet::default();
        self.candidates.retain(|candidate| seen.insert(candidate.file));
        self.candidates.truncate(limit);
        if let Some(last) = self.candidates.get(limit.saturating_sub(1)) {
            self.floor = last.score.0;
        }
    }
}

impl Catalog {
    /// With one card for each name, however many jars hold it.
    pub fn new(world: &World) -> Self {
        let index = &world.index;
        let mut listings = vec![None; index.source_count()];
        for placed in world.roots.iter().filter(|placed| placed.listing.is_some()) {
            index
                .source(&placed.root.source)
                .into_iter()
                .for_each(|(id, _)| listings[id as usize] = placed.listing.as_ref());
        }
        let flags = |listing: &Option<&Arc<Listing>>| {
            listing.iter().flat_map(|listing| listing.ids()).map(|_| AtomicBool::new(false)).collect()
        };
        let is_repeat: Vec<Vec<AtomicBool>> = listings.iter().map(flags).collect();
        index.later_copies().filter(|(_, first)| listings[first.source as usize].is_some()).for_each(|(later, _)| {
            is_repeat[later.source as usize].get(later.entry as usize).inspect(|flag| flag.store(true, Relaxed));
        });
        let carded = |(listing, is_repeat): (Option<&Arc<Listing>>, Vec<AtomicBool>)| {
            Some((listing?.clone(), cards(listing?, &is_repeat)))
        };
        Self(listings.into_par_iter().zip(is_repeat).filter_map(carded).collect())
    }

    /// The best `limit` names, best first.
    pub fn search(&self, text: &str, limit: usize) -> Vec<Name> {
        let Some(query) = Query::new(text) else { return Vec::new() };
        let keep = limit.max(LOOSE_RANKED);
        let empty = || Best { candidates: Vec::new(), floor: 0 };
        let share = self.0.len().div_ceil(rayon::current_num_threads() * 2).max(1);
        let parts = self.0.par_iter().with_min_len(share).fold(empty, |mut best, (listing, cards)| {
            let (mut run, mut package) = (None, Package::default());
            for card in cards.iter().filter(|card| query.may_match(card.letters)) {
                if run.replace(card.run) != Some(card.run) {
                    query.enter(&mut package, &listing.name(card.entry).as_bytes()[..card.simple_at.into()]);
                }
                if !query.may_finish(&package, card.simple_letters, best.floor) {
                    continue;
                }
                let file = listing.name(card.entry);
                let simple = &file.as_bytes()[card.simple_at.into()..card.len.into()];
                let name = query::Subject {
                    package: &package,
                    simple,
                    simple_letters: card.simple_letters,
                    size: listing.size(card.entry),
                };
                if let Some(score) = query.score(&name, best.floor).filter(|&score| score >= best.floor) {
                    best.candidates.push(Candidate { score: Reverse(score), file });
                    if best.candidates.len() >= keep.saturating_mul(2) {
                        best.trim(keep);
                    }
                }
            }
            best
        });
        let mut best = Best { candidates: parts.flat_map_iter(|part| part.candidates).collect(), floor: 0 };
        best.trim(keep);
        let loose = best.candidates.partition_point(|candidate| !query::is_loose(candidate.score.0));
        let mut names: Vec<Name> = best.candidates.iter().map(|candidate| Name::of_file(candidate.file)).collect();
        let (end, matcher) = (names.len().min(loose + LOOSE_RANKED), SkimMatcherV2::default().ignore_case());
        let pattern = query.dotted();
        names[loose..end]
            .sort_by_cached_key(|name| Reverse(matcher.fuzzy_match(&name.path.replace('/', "."), &pattern)));
        names.truncate(limit);
        names
    }
}

fn cards(listing: &Listing, is_repeat: &[AtomicBool]) -> Vec<Card> {
    let (mut run, mut package, mut package_letters) = (0, "", Letters::default());
    let mut cards = Vec::with_capacity(is_repeat.iter().filter(|flag| !flag.load(Relaxed)).count());
    for entry in listing.ids().filter(|&entry| !is_repeat[entry as usize].load(Relaxed)) {
        let file = listing.name(entry);
        let name = class_of_file(file).unwrap_or(file);
        let (own, simple) = name.split_at(memchr::memrchr(b'/', name.as_bytes()).map_or(0, |slash| slash + 1));
        if own != package {
            (run, package, package_letters) = (run + 1, own, Letters::of(own.as_bytes()));
        }
        if !simple.is_empty() {
            let simple_letters = Letters::of(simple.as_bytes());
            let (letters, len, simple_at) = (package_letters.with(simple_letters), name.len() as u16, own.len() as u16);
            cards.push(Card { entry, run, letters, simple_letters, len, simple_at });
        }
    }
    cards
}

/// Which characters of the name, as it is displayed, the query matched.
pub fn highlights(name: &Name, text: &str) -> Vec<usize> {
    let Some(pattern) = Query::new(text).map(|query| query.dotted()) else { return Vec::new() };
    let matcher = SkimMatcherV2::default().ignore_case();
    let (whole, simple) = (name.path.replace(['/', '$'], "."), simple_name(&name.path).replace('$', "."));
    let skipped = whole.chars().count() - simple.chars().count();
    let in_simple = matcher.fuzzy_indices(&simple, &pattern).map(|(_, at)| at.iter().map(|at| at + skipped).collect());
    in_simple.or_else(|| Some(matcher.fuzzy_indices(&whole, &pattern)?.1)).unwrap_or_default()
}
