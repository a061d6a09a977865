//! Several words in any order. Each starts a word of the simple name, of the package or of the jar.

use super::jars::Jar;
use super::matching::{Letters, fold, mistyped_prefix, starts_with, starts_word};
use super::pasted::MAX_WORDS;
use super::reading::{Outline, Reading, split};
use super::scores::{IN_PATH, PER_TYPO, WORDS};
use super::typo;
use std::ops::Range;

/// The penalty for each word of the simple name that was not typed.
const PER_UNTYPED_WORD: i32 = 2_200;
/// The extra penalty if that is the last word, which says what the class is.
const LAST_WORD_UNTYPED: i32 = 1_500;
/// The penalty for a typed word that is only a prefix of the word that it matches.
const UNFINISHED: i32 = 400;
const IN_JAR: i32 = 300;
const IN_BUNDLED_LIBRARY: i32 = 1_500;

struct Term {
    text: String,
    folded: Vec<u8>,
    letters: Letters,
}

pub struct Words {
    terms: Vec<Term>,
    tolerates_typos: bool,
}

/// For each word, what it costs to match it outside the simple name.
type Costs = [Option<i32>; MAX_WORDS];

#[derive(Default)]
pub struct Package {
    in_jar: Costs,
    outside: Costs,
    /// Of the words that the jar does not match, and of those that the package does not either.
    letters_beyond_jar: Letters,
    letters_beyond_package: Letters,
}

struct Position {
    bytes: Range<usize>,
    cost: i32,
}

impl Words {
    pub fn new(words: &[String], tolerates_typos: bool) -> Self {
        let term = |word: &String| Term {
            text: word.to_lowercase(),
            folded: word.bytes().map(fold).collect(),
            letters: Letters::of(word.as_bytes()),
        };
        Self { terms: words.iter().rev().take(MAX_WORDS).rev().map(term).collect(), tolerates_typos }
    }

    fn letters_without(&self, costs: &Costs) -> Letters {
        let unmatched = self.terms.iter().zip(costs).filter(|(_, cost)| cost.is_none());
        unmatched.fold(Letters::default(), |letters, (term, _)| letters.with(term.letters))
    }

    fn has_enough(&self, own: Letters, wanted: Letters) -> bool {
        own.lacks(wanted) <= u32::from(self.tolerates_typos)
    }

    /// Its best place in `text`, at the start of a word for which `is_free` holds.
    fn place(&self, term: &Term, text: &[u8], is_free: impl Fn(usize) -> bool) -> Option<Position> {
        let may_have_a_typo = self.tolerates_typos && term.folded.len() >= typo::SHORTEST;
        let place = |start: usize| {
            let (length, typos) = match starts_with(&text[start..], &term.folded) {
                true => (term.folded.len(), 0),
                false if may_have_a_typo => (mistyped_prefix(&text[start..], &term.folded)?, PER_TYPO),
                false => return None,
            };
            let is_finished = text.get(start + length).is_none_or(|next| !next.is_ascii_lowercase());
            Some(Position { bytes: start..start + length, cost: typos + if is_finished { 0 } else { UNFINISHED } })
        };
        let starts =
            (0..text.len()).filter(|&at| fold(text[at]) == term.folded[0] && starts_word(text, at) && is_free(at));
        starts.filter_map(place).min_by_key(|place| place.cost)
    }

    /// Assigns the words to their matches. `mark` gets each word's index, and its position if that is in the simple
    /// name.
    fn lay(&self, package: &Package, simple: &[u8], mut mark: impl FnMut(usize, Option<Range<usize>>)) -> Option<i32> {
        let bit = |at: usize| 1_u128 << at.min(127);
        let (mut typed, mut cost) = (0_u128, 0);
        // The words that have nowhere else to go choose first.
        for has_a_choice in [false, true] {
            let terms = self.terms.iter().zip(package.outside).enumerate();
            for (index, (term, outside)) in terms.filter(|(_, (_, outside))| outside.is_some() == has_a_choice) {
                let inside = self.place(term, simple, |at| typed & bit(at) == 0);
                let inside = inside.filter(|place| outside.is_none() || place.cost < PER_TYPO);
                cost += inside.as_ref().map(|place| place.cost).or(outside)?;
                typed = inside.iter().flat_map(|place| place.bytes.clone()).fold(typed, |typed, at| typed | bit(at));
                mark(index, inside.map(|place| place.bytes));
            }
        }
        if typed == 0 {
            return Some(IN_PATH - cost);
        }
        let is_own_word = |&at: &usize| {
            let continues_capitals = at > 0
                && simple[at - 1].is_ascii_uppercase()
                && !simple.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            starts_word(simple, at) && !continues_capitals
        };
        let is_untyped = |at: &usize| typed & bit(*at) == 0;
        let own_words = (0..simple.len()).filter(is_own_word);
        let last = if own_words.clone().next_back().is_some_and(|at| is_untyped(&at)) { LAST_WORD_UNTYPED } else { 0 };
        Some(WORDS - cost - last - own_words.filter(is_untyped).count().min(4) as i32 * PER_UNTYPED_WORD)
    }
}

impl Reading for Words {
    type Package<'a> = Package;

    fn enter_jar(&self, package: &mut Package, jar: &Jar) {
        for (term, cost) in self.terms.iter().zip(&mut package.in_jar) {
            let bundled = || jar.bundles(&term.text).then_some(IN_BUNDLED_LIBRARY);
            *cost = jar.is_called(&term.text).then_some(IN_JAR).or_else(bundled);
        }
        package.letters_beyond_jar = self.letters_without(&package.in_jar);
    }

    fn may_match(&self, package: &Package, outline: Outline) -> bool {
        self.has_enough(outline.letters, package.letters_beyond_jar)
    }

    fn enter(&self, package: &mut Package, path: &[u8]) {
        for ((term, in_jar), outside) in self.terms.iter().zip(package.in_jar).zip(&mut package.outside) {
            *outside = self.place(term, path, |_| true).map(|place| place.cost).into_iter().chain(in_jar).min();
        }
        package.letters_beyond_package = self.letters_without(&package.outside);
    }

    fn may_finish(&self, package: &Package, outline: Outline, floor: i32) -> bool {
        let may_hold = |term: &Term| self.has_enough(outline.simple_letters, term.letters);
        self.has_enough(outline.simple_letters, package.letters_beyond_package)
            && (floor <= IN_PATH || self.terms.iter().any(may_hold))
    }

    fn fit(&self, package: &Package, simple: &[u8], _: Outline, _: i32) -> Option<i32> {
        self.lay(package, simple, |_, _| {})
    }

    fn marks(&self, name: &str, jar: &Jar) -> (Vec<usize>, Vec<String>) {
        let ((path, simple), mut package) = (split(name), Package::default());
        self.enter_jar(&mut package, jar);
        self.enter(&mut package, path);
        let (mut marks, mut in_root) = (Vec::new(), Vec::new());
        self.lay(&package, simple, |index, inside| {
            let term = &self.terms[index];
            let in_package = || self.place(term, path, |_| true).filter(|it| Some(it.cost) == package.outside[index]);
            match inside
                .map(|bytes| bytes.start + path.len()..bytes.end + path.len())
                .or_else(|| Some(in_package()?.bytes))
            {
                Some(bytes) => marks.extend(bytes),
                None => in_root.push(term.text.clone()),
            }
        });
        (marks, in_root)
    }
}
