//! One way to understand a query. It has to be cheap enough to score a million names per keystroke.

use super::jars::Jar;
use super::matching::Letters;

/// What a catalog knows of a name without reading it.
#[derive(Debug, Clone, Copy)]
pub struct Outline {
    pub letters: Letters,
    pub simple_letters: Letters,
    /// The first letter of the simple name, folded.
    pub initial: u8,
}

pub trait Reading: Sync {
    /// How the query matches one package of one jar. It is computed once for all names in that package.
    type Package<'a>: Default;

    fn enter_jar(&self, _package: &mut Self::Package<'_>, _jar: &Jar) {}

    /// A quick test of whether a name can match, before its package is looked at.
    fn may_match(&self, package: &Self::Package<'_>, outline: Outline) -> bool;

    /// Matches the query against a package. `path` ends in a slash.
    fn enter<'a>(&self, package: &mut Self::Package<'a>, path: &'a [u8]);

    /// Whether such a simple name could still reach the score `floor`.
    fn may_finish(&self, _package: &Self::Package<'_>, _outline: Outline, _floor: i32) -> bool {
        true
    }

    /// The score of a name. It may give up early if that cannot reach `floor`.
    fn fit(&self, package: &Self::Package<'_>, simple: &[u8], outline: Outline, floor: i32) -> Option<i32>;

    /// Whether the query itself reaches into a nested class's name.
    fn asks_for_nested(&self) -> bool {
        false
    }

    /// The bytes of the name that matched, and the words that matched its jar.
    fn marks(&self, name: &str, jar: &Jar) -> (Vec<usize>, Vec<String>);

    /// The pattern for fuzzy-matcher, if this interpretation has loose matches.
    fn loose_pattern(&self) -> Option<String> {
        None
    }
}

impl Outline {
    pub fn new(package_letters: Letters, simple: &[u8]) -> Self {
        let simple_letters = Letters::of(simple);
        let initial = simple.first().map_or(0, |&first| super::matching::fold(first));
        Self { letters: package_letters.with(simple_letters), simple_letters, initial }
    }
}

/// The package, with its trailing slash, and the simple name.
pub fn split(name: &str) -> (&[u8], &[u8]) {
    name.as_bytes().split_at(memchr::memrchr(b'/', name.as_bytes()).map_or(0, |slash| slash + 1))
}
