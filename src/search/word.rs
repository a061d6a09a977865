//! One word: a simple name or its humps, perhaps behind some of its package, as in `oahcConf`.

use super::jars::Jar;
use super::matching::{self, CAPITAL_IN_A_WORD, Letters, fold, humps, matched_in_order, position, starts_with};
use super::reading::{Outline, Reading, split};
use super::scores::*;
use fuzzy_matcher::FuzzyMatcher;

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

/// How the query is matched against a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Way {
    Whole,
    Prefix,
    Humps,
    LaterHumps,
    Inside,
    Scattered,
    InPath,
    Loose,
}

#[derive(Clone, Copy)]
struct Fit {
    score: i32,
    way: Way,
    /// How much of the query is for the package.
    split: usize,
}

pub struct Word {
    typed: Vec<u8>,
    folded: Vec<u8>,
    /// The letters of each suffix of the query.
    letters: Vec<Letters>,
    /// Where the part for the simple name may begin.
    splits: Vec<usize>,
    has_separator: bool,
}

impl Word {
    /// `text` is not empty.
    pub fn new(text: &str) -> Self {
        let typed = text.as_bytes().to_vec();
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
        Self { has_separator: folded.contains(&b'.'), typed, folded, letters, splits }
    }

    /// Whether the name has the query's letters in order, as every match does.
    pub fn could_be_in(&self, name: &str) -> bool {
        let after = |at: usize, &letter: &u8| {
            Some(at + 1 + memchr::memchr2(letter, letter.to_ascii_uppercase(), &name.as_bytes()[at..])?)
        };
        self.folded.iter().filter(|&&byte| byte != b'.').try_fold(0, after).is_some()
    }

    fn best(&self, package: &Package, simple: &[u8], letters: Letters, floor: i32) -> Option<Fit> {
        let rest = &self.folded[package.matched..];
        if matched_in_order(rest, simple) < rest.len() {
            return None;
        }
        if self.folded.len() == package.path.len() + simple.len() {
            let case = if self.typed.ends_with(simple) { 0 } else { OTHER_CASE };
            return Some(Fit { score: WHOLE_NAME - case, way: Way::Whole, split: 0 });
        }
        let via_package = |&(split, penalty): &(usize, i32)| {
            let floor = (floor + penalty.min(0)).max(INSIDE + 1);
            let fit = self.in_simple_name(split, simple, letters, floor).filter(|fit| fit.score > INSIDE)?;
            Some(Fit { score: fit.score - penalty, ..fit })
        };
        match self.in_simple_name(0, simple, letters, floor) {
            Some(fit) if fit.score > LATER_HUMPS => Some(fit),
            in_simple => {
                let (score, way) = if package.contains_query { (IN_PATH, Way::InPath) } else { (LOOSE, Way::Loose) };
                let fits = package.splits.iter().filter_map(via_package).chain(in_simple);
                fits.chain([Fit { score, way, split: 0 }]).max_by_key(|fit| fit.score)
            }
        }
    }

    fn in_simple_name(&self, split: usize, simple: &[u8], letters: Letters, floor: i32) -> Option<Fit> {
        let (query, typed) = (&self.folded[split..], &self.typed[split..]);
        let fit = |score, way| Some(Fit { score, way, split });
        let starts_alike = fold(simple[0]) == query[0];
        if (floor > LATER_HUMPS && !starts_alike)
            || !letters.covers(self.letters[split])
            || matched_in_order(query, simple) < query.len()
        {
            return None;
        }
        if starts_with(simple, query) {
            let case = if typed == &simple[..query.len()] { 0 } else { OTHER_CASE };
            let misread =
                typed.iter().zip(simple).filter(|(typed, own)| typed.is_ascii_uppercase() && typed != own).count();
            let as_prefix = PREFIX - misread.min(4) as i32 * CAPITAL_IN_A_WORD * PER_SKIPPED_WORD;
            return fit(if simple.len() == query.len() { SIMPLE_NAME - case } else { as_prefix }, Way::Prefix);
        }
        if let Some(skipped) = starts_alike.then(|| humps(&typed[1..], simple, 1, &mut |_| {})).flatten() {
            return fit(HUMPS - skipped.min(10) * PER_SKIPPED_WORD, Way::Humps);
        }
        if floor > LATER_HUMPS {
            return None;
        }
        match humps(typed, simple, 0, &mut |_| {}) {
            Some(skipped) => fit(LATER_HUMPS - skipped.min(8) * PER_SKIPPED_WORD, Way::LaterHumps),
            None if floor <= INSIDE && position(simple, query).is_some() => fit(INSIDE, Way::Inside),
            None => fit(SCATTERED, Way::Scattered),
        }
    }

    /// The bytes that fuzzy-matcher picks.
    fn skimmed(&self, text: &str) -> Vec<usize> {
        let pattern = String::from_utf8_lossy(&self.folded);
        let letters = matching::skim().fuzzy_indices(&matching::dotted(text), &pattern).unwrap_or_default().1;
        text.char_indices().enumerate().filter(|(index, _)| letters.contains(index)).map(|(_, (at, _))| at).collect()
    }
}

impl Reading for Word {
    type Package<'a> = Package<'a>;

    fn may_match(&self, _: &Package, outline: Outline) -> bool {
        outline.letters.covers(self.letters[0])
    }

    fn enter<'a>(&self, package: &mut Package<'a>, path: &'a [u8]) {
        let matched = matched_in_order(&self.folded, path);
        (package.path, package.matched) = (path, matched);
        package.contains_query = matched == self.folded.len() && position(path, &self.folded).is_some();
        let at_split = |&at: &usize| {
            let skipped = humps(&self.typed[..at], path, 0, &mut |_| {})?;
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

    fn may_finish(&self, package: &Package, outline: Outline, floor: i32) -> bool {
        let covers_from = |at: usize| outline.simple_letters.covers(self.letters[at]);
        match package.splits.last() {
            _ if floor <= LOOSE || package.contains_query || self.has_separator => covers_from(package.matched),
            Some(&(split, _)) => covers_from(split),
            None => covers_from(0) && (floor <= LATER_HUMPS || outline.initial == self.folded[0]),
        }
    }

    fn fit(&self, package: &Package, simple: &[u8], outline: Outline, floor: i32) -> Option<i32> {
        self.best(package, simple, outline.simple_letters, floor).map(|fit| fit.score)
    }

    fn asks_for_nested(&self) -> bool {
        self.typed.contains(&b'$')
    }

    fn marks(&self, name: &str, _: &Jar) -> (Vec<usize>, Vec<String>) {
        let ((path, simple), mut package) = (split(name), Package::default());
        self.enter(&mut package, path);
        let Some(Fit { way, split, .. }) = self.best(&package, simple, Letters::of(simple), 0) else {
            return Default::default();
        };
        let (mut marks, start, rest) = (Vec::new(), path.len(), &self.typed[split..]);
        let run = |from: Option<usize>| from.into_iter().flat_map(|from| from..from + rest.len());
        humps(&self.typed[..split], path, 0, &mut |at| marks.push(at));
        match way {
            Way::Whole => marks.extend(0..name.len()),
            Way::Prefix => marks.extend(run(Some(start))),
            Way::Humps => {
                marks.push(start);
                humps(&rest[1..], simple, 1, &mut |at| marks.push(start + at));
            }
            Way::LaterHumps => drop(humps(rest, simple, 0, &mut |at| marks.push(start + at))),
            Way::Inside => marks.extend(run(position(simple, &self.folded).map(|at| start + at))),
            Way::InPath => marks.extend(run(position(path, &self.folded))),
            Way::Scattered => marks.extend(self.skimmed(&name[start..]).into_iter().map(|at| start + at)),
            Way::Loose => marks = self.skimmed(name),
        }
        (marks, Vec::new())
    }

    fn loose_pattern(&self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.folded).into_owned())
    }
}
