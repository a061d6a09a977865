//! What is typed after `/` in a list: words that a row must have, and `!words` that it must not.

use crate::report::{Line, Tone};
use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

#[derive(Default)]
pub struct Filter {
    /// In lower case, as are the unwanted.
    pub wanted: Vec<String>,
    unwanted: Vec<String>,
    /// Set if a word's letters only have to come in order.
    fuzzy: Option<SkimMatcherV2>,
}

impl Filter {
    pub fn new(text: &str, is_fuzzy: bool) -> Self {
        let mut filter = Self { fuzzy: is_fuzzy.then(SkimMatcherV2::default), ..Self::default() };
        for word in text.to_lowercase().split_whitespace() {
            match word.strip_prefix('!') {
                Some("") => {}
                Some(word) => filter.unwanted.push(word.to_owned()),
                None => filter.wanted.push(word.to_owned()),
            }
        }
        filter
    }

    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty() && self.unwanted.is_empty()
    }

    pub fn is_fuzzy(&self) -> bool {
        self.fuzzy.is_some()
    }

    /// `texts` are a row's, in lower case. An exclusion is never fuzzy.
    pub fn excludes(&self, texts: &[String]) -> bool {
        self.unwanted.iter().any(|word| texts.iter().any(|text| text.contains(word)))
    }

    /// How well the best of a row's texts matches the word. `None` if none does.
    pub fn score(&self, texts: &[String], word: &str) -> Option<i64> {
        match &self.fuzzy {
            Some(matcher) => texts.iter().filter_map(|text| matcher.fuzzy_match(text, word)).max(),
            None => texts.iter().any(|text| text.contains(word)).then_some(0),
        }
    }

    /// Marks the letters that match.
    pub fn mark(&self, line: Line) -> Line {
        self.wanted.iter().fold(line, |line, word| match &self.fuzzy {
            Some(matcher) => match matcher.fuzzy_indices(&line.text(), word) {
                Some((_, positions)) => with_marks(&line, &positions),
                None => line,
            },
            None => line.marking(word),
        })
    }
}

/// `positions` count characters.
fn with_marks(line: &Line, positions: &[usize]) -> Line {
    let letters = line.spans.iter().flat_map(|(tone, text)| text.chars().map(|letter| (*tone, letter)));
    letters.enumerate().fold(Line::new(), |marked, (at, (tone, letter))| {
        marked.with(if positions.contains(&at) { Tone::Match } else { tone }, letter.to_string())
    })
}
