//! One word that is a simple name, or the start of one, but for a typo of the fingers.

use super::jars::Jar;
use super::matching::{Letters, fold, mistyped_prefix};
use super::reading::{Outline, Reading, split};
use super::scores::{MISTYPED_NAME, MISTYPED_PREFIX, PER_TYPO};

/// The shortest word that may have a typo. A shorter one would match too many names.
pub const SHORTEST: usize = 4;
/// From this length on, a whole name may have two typos.
const LONG: usize = 9;

pub struct Typo {
    folded: Vec<u8>,
    letters: Letters,
}

impl Typo {
    pub fn new(text: &str) -> Option<Self> {
        let folded: Vec<u8> = text.bytes().map(fold).collect();
        (folded.len() >= SHORTEST).then(|| Self { letters: Letters::of(&folded), folded })
    }

    /// The best score, and how much of the name it covers.
    fn best(&self, simple: &[u8]) -> Option<(i32, usize)> {
        let has_two_typos = || {
            let is_near = self.folded.len() >= LONG && self.folded.len().abs_diff(simple.len()) <= 2;
            let folded = || simple.iter().map(|&byte| fold(byte)).collect::<Vec<u8>>();
            is_near && strsim::generic_damerau_levenshtein(&self.folded, &folded()) == 2
        };
        match mistyped_prefix(simple, &self.folded) {
            Some(covered) if covered == simple.len() => Some((MISTYPED_NAME, covered)),
            _ if has_two_typos() => Some((MISTYPED_NAME - PER_TYPO, simple.len())),
            covered => Some((MISTYPED_PREFIX, covered?)),
        }
    }
}

impl Reading for Typo {
    type Package<'a> = ();

    fn may_match(&self, _: &(), outline: Outline) -> bool {
        // Where the typo is in the first letter, the name has no other letter that was not typed.
        let starts_alike =
            self.folded[..2].contains(&outline.initial) || self.letters.lacks(outline.simple_letters) <= 1;
        starts_alike && outline.simple_letters.lacks(self.letters) <= 1
    }

    fn enter(&self, _: &mut (), _: &[u8]) {}

    fn fit(&self, _: &(), simple: &[u8], _: Outline, _: i32) -> Option<i32> {
        self.best(simple).map(|(fit, _)| fit)
    }

    fn marks(&self, name: &str, _: &Jar) -> (Vec<usize>, Vec<String>) {
        let (package, simple) = split(name);
        let covered = self.best(simple).map_or(0, |(_, covered)| covered);
        ((package.len()..package.len() + covered).collect(), Vec::new())
    }
}
