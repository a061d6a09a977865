//! Ranks every class and resource name against a query. Says nothing of who wins a name.

mod matching;
mod query;

use crate::index::{Filed, SourceId};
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
    /// For many searches. A copy that would score as an earlier one does gets no card.
    pub fn new(world: &World) -> Self {
        let listings = listings_by_source(world);
        let flags = |listing: &Option<&Arc<Listing>>| {
            listing.iter().flat_map(|listing| listing.ids()).map(|_| AtomicBool::new(false)).collect()
        };
        let is_repeat: Vec<Vec<AtomicBool>> = listings.iter().map(flags).collect();
        let flag = |filed: Filed| &is_repeat[filed.source as usize][filed.entry as usize];
        let size = |filed: Filed| listings[filed.source as usize].map(|listing| listing.size(filed.entry));
        let repeats =
            world.index.later_copies().filter(|&(later, first)| size(later).is_some() && size(later) == size(first));
        repeats.for_each(|(later, _)| flag(later).store(true, Relaxed));
        Self::of(&listings, |filed, _| !flag(filed).load(Relaxed))
    }

    /// For one search, which is over before cards for every name could be written.
    pub fn for_query(world: &World, text: &str) -> Self {
        let Some(query) = Query::new(text) else { return Self(Vec::new()) };
        Self::of(&listings_by_source(world), |_, file| query.could_be_in(file))
    }

    fn of(listings: &[Option<&Arc<Listing>>], is_wanted: impl Fn(Filed, &str) -> bool + Sync) -> Self {
        let carded = |(source, listing): (usize, &Option<&Arc<Listing>>)| {
            let (source, listing) = (source as SourceId, (*listing)?);
            let entries = listing.ids().filter(|&entry| is_wanted(Filed { source, entry }, listing.name(entry)));
            Some((listing.clone(), cards(listing, entries)))
        };
        Self(listings.par_iter().enumerate().filter_map(carded).collect())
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

/// `None` for a source that no root of this world searches.
fn listings_by_source(world: &World) -> Vec<Option<&Arc<Listing>>> {
    let mut listings = vec![None; world.index.source_count()];
    for placed in &world.roots {
        if let (Some(listing), Some((source, _))) = (&placed.listing, world.index.source(&placed.root.source)) {
            listings[source as usize] = Some(listing);
        }
    }
    listings
}

fn cards(listing: &Listing, entries: impl Iterator<Item = EntryId>) -> Vec<Card> {
    let (mut run, mut package, mut package_letters) = (0, "", Letters::default());
    let mut cards = Vec::new();
    for entry in entries {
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
    cards.shrink_to_fit();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_catalog_for_one_query_ranks_as_the_whole_one_does() {
        let request = crate::lesson::demo();
        let world = World::load(&request, &request.library()).unwrap();
        let whole = Catalog::new(&world);
        for query in ["m", "Money", "oemM", "java/lang/System.class", "log.Log", "logging.prop", "xampl", "jlstr"] {
            let names = Catalog::for_query(&world, query).search(query, 50);
            assert!(!names.is_empty() && names == whole.search(query, 50), "{query}");
        }
    }
}
