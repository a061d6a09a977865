//! The ways in which typed characters can match a name's bytes.

use fuzzy_matcher::skim::SkimMatcherV2;

/// The penalty for a typed capital that does not start a word, counted in skipped words.
pub const CAPITAL_IN_A_WORD: i32 = 3;
/// Bounds the backtracking, which a name such as `AAAA…` would make exponential.
const HUMP_BUDGET: u32 = 300;

/// Folds letter case and the kinds of separator, which do not count in a match.
static FOLDED: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = if matches!(byte as u8, b'/' | b'$' | b'\\') { b'.' } else { (byte as u8).to_ascii_lowercase() };
        byte += 1;
    }
    table
};

pub fn fold(byte: u8) -> u8 {
    FOLDED[usize::from(byte)]
}

/// A lossy set of characters.
#[derive(Debug, Clone, Copy, Default)]
pub struct Letters(u32);

impl Letters {
    pub fn of(text: &[u8]) -> Self {
        static BITS: [u32; 256] = {
            let (mut table, mut byte) = ([0; 256], 0);
            while byte < 256 {
                table[byte] = 1 << if FOLDED[byte] >= b'A' { byte & 31 } else { 0 };
                byte += 1;
            }
            table
        };
        Self(text.iter().fold(0, |set, &byte| set | BITS[usize::from(byte)]))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn covers(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// How many of the other's it does not have.
    pub fn lacks(self, other: Self) -> u32 {
        (other.0 & !self.0).count_ones()
    }
}

pub fn starts_with(text: &[u8], query: &[u8]) -> bool {
    text.len() >= query.len() && text.iter().zip(query).all(|(&byte, &wanted)| fold(byte) == wanted)
}

pub fn position(text: &[u8], query: &[u8]) -> Option<usize> {
    (0..text.len()).find(|&at| starts_with(&text[at..], query))
}

/// The length of the prefix of the text that the query matches with one typo: a letter wrong, missing or added, or two
/// swapped.
pub fn mistyped_prefix(text: &[u8], query: &[u8]) -> Option<usize> {
    let same = text.iter().zip(query).take_while(|&(&byte, &wanted)| fold(byte) == wanted).count();
    let (own, typed) = (&text[same..], &query[same..]);
    let is_swapped = matches!((own, typed), ([a, b, ..], [c, d, ..]) if fold(*a) == *d && fold(*b) == *c);
    // How many letters each kind of typo takes up in the text, and in the query.
    let typos = [(1, 1), (1, 0), (0, 1)].into_iter().chain(is_swapped.then_some((2, 2)));
    let covered = |(in_text, in_query): (usize, usize)| {
        let rest = typed.get(in_query..)?;
        starts_with(own.get(in_text..)?, rest).then_some(same + in_text + rest.len())
    };
    typos.filter_map(covered).max()
}

pub fn skim() -> SkimMatcherV2 {
    SkimMatcherV2::default().ignore_case()
}

/// A name as fuzzy-matcher is given it.
pub fn dotted(name: &str) -> String {
    name.replace(['/', '$'], ".")
}

/// How many of the query's first characters the text holds, in order.
pub fn matched_in_order(query: &[u8], text: &[u8]) -> usize {
    let mut text = text.iter();
    query.iter().take_while(|&&wanted| text.any(|&byte| fold(byte) == wanted)).count()
}

pub fn starts_word(text: &[u8], at: usize) -> bool {
    at == 0 || text[at].is_ascii_uppercase() || (!text[at - 1].is_ascii_alphabetic() && text[at].is_ascii_alphabetic())
}

/// Matches where each character follows the last one or starts a word. Counts the words passed over, and
/// gives `mark` each place.
pub fn humps(query: &[u8], text: &[u8], from: usize, mark: &mut impl FnMut(usize)) -> Option<i32> {
    humps_within(query, text, from, &mut { HUMP_BUDGET }, mark)
}

fn humps_within(query: &[u8], text: &[u8], from: usize, budget: &mut u32, mark: &mut impl FnMut(usize)) -> Option<i32> {
    let Some((&typed, rest)) = query.split_first() else { return Some(0) };
    let wanted = fold(typed);
    *budget = budget.checked_sub(1)?;
    let mut skipped = 0;
    for at in from..text.len() {
        let is_start = starts_word(text, at);
        if (is_start || at == from || wanted == b'.')
            && fold(text[at]) == wanted
            && let Some(later) = humps_within(rest, text, at + 1, budget, mark)
        {
            mark(at);
            return Some(skipped + later + if typed.is_ascii_uppercase() && !is_start { CAPITAL_IN_A_WORD } else { 0 });
        }
        skipped += i32::from(is_start);
    }
    None
}
