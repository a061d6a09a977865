//! Scores one name against a query, cheaply enough to do so for a million names per keystroke.
//!
//! The kind of match decides; within a kind, the shorter name and the larger class win.

use super::matching::{CAPITAL_IN_A_WORD, Letters, contains, fold, humps, matched_in_order, starts_with};

const WHOLE_NAME: i32 = 120_000;
const SIMPLE_NAME: i32 = 90_000;
const PREFIX: i32 = 80_000;
const HUMPS: i32 = 78_000;
const LATER_HUMPS: i32 = 60_000;
const INSIDE: i32 = 45_000;
const IN_PATH: i32 = 40_000;
const SCATTERED: i32 = 25_000;
const LOOSE: i32 = 10_000;

/// Taken off a match that needed the package too.
const VIA_PACKAGE: i32 = 3_000;
const PER_SKIPPED_WORD: i32 = 900;
const ALL_INITIALS: i32 = 8_000;
/// Of two classes that match alike, people more often mean the one with more in it.
const PER_HALVED_SIZE: i32 = 70;
const NESTED: i32 = 2_500;
const OTHER_CASE: i32 = 200;

pub fn is_loose(score: i32) -> bool {
    score <= LOOSE
}

/// What a query makes of a package: worked out once for all the names in it.
#[derive(Default)]
pub struct Package<'a> {
    /// With its trailing slash.
    path: &'a [u8],
    /// How much of the query it holds, in order.
    matched: usize,
    contains_query: bool,
    /// Each split of the query whose first part fits it, and what a match there loses.
    splits: Vec<(usize, i32)>,
}

pub struct Subject<'a> {
    pub package: &'a Package<'a>,
    pub simple: &'a [u8],
    pub simple_letters: Letters,
    /// In bytes; zero where the listing does not tell.
    pub size: u32,
}

pub struct Query {
    typed: Vec<u8>,
    folded: Vec<u8>,
    /// The letters of each suffix of the query.
    letters: Vec<Letters>,
    /// Where the part for the simple name may begin.
    splits: Vec<usize>,
}

impl Query {
    pub fn new(text: &str) -> Option<Self> {
        let text = text.trim();
        let text = text.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).unwrap_or(text);
        let text = text.strip_suffix(".class").or(text.strip_suffix(".java")).unwrap_or(text);
        let typed: Vec<u8> = text.bytes().filter(|byte| !b" *".contains(byte)).collect();
        let folded: Vec<u8> = typed.iter().map(|&byte| fold(byte)).collect();
        let letters = (0..=folded.len()).map(|at| Letters::of(&folded[at..])).collect();
        let first_capital = typed.iter().position(u8::is_ascii_uppercase);
        let after_separators: Vec<usize> = (1..folded.len()).filter(|&at| folded[at - 1] == b'.').collect();
        let splits = match first_capital {
            Some(0) => after_separators,
            Some(at) => vec![at],
            None if after_separators.is_empty() => (2..folded.len().saturating_sub(1)).collect(),
            None => after_separators,
        };
        (!folded.is_empty()).then_some(Self { typed, folded, letters, splits })
    }

    pub fn dotted(&self) -> String {
        String::from_utf8_lossy(&self.folded).into_owned()
    }

    /// Whether the name has the query's letters in order, as every match does.
    pub fn could_be_in(&self, name: &str) -> bool {
        let after = |at: usize, &letter: &u8| {
            Some(at + 1 + memchr::memchr2(letter, letter.to_ascii_uppercase(), &name.as_bytes()[at..])?)
        };
        self.folded.iter().filter(|&&byte| byte != b'.').try_fold(0, after).is_some()
    }

    pub fn may_match(&self, letters: Letters) -> bool {
        letters.covers(self.letters[0])
    }

    /// `oahcConf`, `hadoop.conf.Conf`, `jacksonmapper`: a start for the package, the rest for the name.
    pub fn enter<'a>(&self, package: &mut Package<'a>, path: &'a [u8]) {
        let matched = matched_in_order(&self.folded, path);
        (package.path, package.matched) = (path, matched);
        package.contains_query = matched == self.folded.len() && contains(path, &self.folded);
        let at_split = |&at: &usize| {
            let skipped = humps(&self.typed[..at], path, 0)?;
            let initials = path.split(|&byte| byte == b'/').filter_map(|word| word.first());
            let all_initials = at > 1 && self.folded[..at].iter().filter(|&&byte| byte != b'.').eq(initials);
            // An unmarked split is a guess, which must not beat a plain match in the simple name.
            let is_marked = self.typed[at].is_ascii_uppercase() || self.folded[at - 1] == b'.';
            let penalty = if all_initials { -ALL_INITIALS } else { VIA_PACKAGE + skipped.min(20) * 30 };
            Some((at, penalty + if is_marked { 0 } else { SIMPLE_NAME - LATER_HUMPS }))
        };
        package.splits.clear();
        package.splits.extend(self.splits.iter().take_while(|&&at| at <= matched).map_while(at_split));
    }

    /// Whether a simple name with these letters could take the match on to a score of `floor`.
    pub fn may_finish(&self, package: &Package, letters: Letters, floor: i32) -> bool {
        let covers_from = |at: usize| letters.covers(self.letters[at]);
        match floor > LOOSE && !package.contains_query && !self.folded.contains(&b'.') {
            true => covers_from(package.splits.last().map_or(0, |&(at, _)| at)),
            false => covers_from(package.matched),
        }
    }

    /// May give up early on a name that cannot reach `floor`.
    pub fn score(&self, name: &Subject, floor: i32) -> Option<i32> {
        let (query, package, simple) = (&self.folded[..], name.package, name.simple);
        let rest = &query[package.matched..];
        if matched_in_order(rest, simple) < rest.len() {
            return None;
        }
        if query.len() == package.path.len() + simple.len() {
            return Some(WHOLE_NAME - if self.typed.ends_with(simple) { 0 } else { OTHER_CASE });
        }
        let via_package = |&(at, penalty): &(usize, i32)| {
            Some(self.in_simple_name(at, name, floor.max(INSIDE + 1)).filter(|&score| score > INSIDE)? - penalty)
        };
        let kind = match self.in_simple_name(0, name, floor) {
            Some(score) if score > LATER_HUMPS => score,
            in_simple => {
                let in_path = if package.contains_query { IN_PATH } else { LOOSE };
                package.splits.iter().filter_map(via_package).chain(in_simple).fold(in_path, i32::max)
            }
        };
        if kind < floor {
            return None;
        }
        let nested = if simple.contains(&b'$') { NESTED } else { 0 };
        let slight = name.size.max(1).leading_zeros() as i32 * PER_HALVED_SIZE;
        Some(kind - nested - slight - (simple.len() * 30 + package.path.len() * 8).min(5_000) as i32)
    }

    fn in_simple_name(&self, from: usize, name: &Subject, floor: i32) -> Option<i32> {
        let (query, typed, simple) = (&self.folded[from..], &self.typed[from..], name.simple);
        let starts_alike = fold(simple[0]) == query[0];
        if (floor > LATER_HUMPS && !starts_alike)
            || !name.simple_letters.covers(self.letters[from])
            || matched_in_order(query, simple) < query.len()
        {
            return None;
        }
        if starts_with(simple, query) {
            let case = if typed == &simple[..query.len()] { 0 } else { OTHER_CASE };
            let misread =
                typed.iter().zip(simple).filter(|(typed, own)| typed.is_ascii_uppercase() && typed != own).count();
            let as_prefix = PREFIX - misread.min(4) as i32 * CAPITAL_IN_A_WORD * PER_SKIPPED_WORD;
            return Some(if simple.len() == query.len() { SIMPLE_NAME - case } else { as_prefix });
        }
        if let Some(skipped) = starts_alike.then(|| humps(&typed[1..], simple, 1)).flatten() {
            return Some(HUMPS - skipped.min(10) * PER_SKIPPED_WORD);
        }
        if floor > LATER_HUMPS {
            return None;
        }
        let later = humps(typed, simple, 0).map(|skipped| LATER_HUMPS - skipped.min(8) * PER_SKIPPED_WORD);
        Some(later.unwrap_or_else(|| if floor <= INSIDE && contains(simple, query) { INSIDE } else { SCATTERED }))
    }
}
