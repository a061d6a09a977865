//! Scores one name against a query, cheaply enough to do so for a million names per keystroke.
//!
//! The kind of match decides; within a kind, the shorter name and the larger class win.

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
/// A typed capital is meant to start a word. Missing that costs as much as skipping this many.
const CAPITAL_IN_A_WORD: i32 = 3;
const ALL_INITIALS: i32 = 8_000;
/// Of two classes that match alike, people more often mean the one with more in it.
const PER_HALVED_SIZE: i32 = 70;
const NESTED: i32 = 2_500;
const OTHER_CASE: i32 = 200;
/// Bounds the backtracking, which a name such as `AAAA…` would make exponential.
const HUMP_BUDGET: u32 = 300;

pub fn is_loose(score: i32) -> bool {
    score <= LOOSE
}

/// Case and the kind of separator do not count.
static FOLDED: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = if matches!(byte as u8, b'/' | b'$' | b'\\') { b'.' } else { (byte as u8).to_ascii_lowercase() };
        byte += 1;
    }
    table
};

fn fold(byte: u8) -> u8 {
    FOLDED[usize::from(byte)]
}

/// A lossy set of characters.
#[derive(Debug, Clone, Copy, Default)]
pub struct Letters(u32);

impl Letters {
    pub fn of(text: &[u8]) -> Self {
        Self(
            text.iter()
                .fold(0, |set, &byte| set | 1 << if byte >= b'A' && !matches!(byte, b'\\') { byte & 31 } else { 0 }),
        )
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn covers(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

pub struct Subject<'a> {
    /// With its trailing slash.
    pub package: &'a [u8],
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
        let letters = (0..folded.len()).map(|at| Letters::of(&folded[at..])).collect();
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

    pub fn may_match(&self, letters: Letters) -> bool {
        letters.covers(self.letters[0])
    }

    /// May give up early on a name that cannot reach `floor`.
    pub fn score(&self, name: &Subject, floor: i32) -> Option<i32> {
        let query = &self.folded[..];
        let whole = || name.package.iter().chain(name.simple).map(|&byte| fold(byte));
        if query.len() == name.package.len() + name.simple.len() && whole().eq(query.iter().copied()) {
            return Some(WHOLE_NAME - if self.typed.ends_with(name.simple) { 0 } else { OTHER_CASE });
        }
        let in_simple = self.in_simple_name(0, name, floor);
        let kind = match in_simple {
            Some(score) if score > LATER_HUMPS => score,
            _ => in_simple.max(self.via_package(name, floor)).or_else(|| {
                if floor > IN_PATH || !is_subsequence(query, whole()) {
                    return None;
                }
                Some(if contains(name.package, query) {
                    IN_PATH
                } else if is_subsequence(query, name.simple.iter().map(|&byte| fold(byte))) {
                    SCATTERED
                } else {
                    LOOSE
                })
            })?,
        };
        let nested = if name.simple.contains(&b'$') { NESTED } else { 0 };
        let slight = name.size.max(1).leading_zeros() as i32 * PER_HALVED_SIZE;
        Some(kind - nested - slight - (name.simple.len() * 30 + name.package.len() * 8).min(5_000) as i32)
    }

    fn in_simple_name(&self, from: usize, name: &Subject, floor: i32) -> Option<i32> {
        if !name.simple_letters.covers(self.letters[from]) {
            return None;
        }
        let (query, typed, simple) = (&self.folded[from..], &self.typed[from..], name.simple);
        if starts_with(simple, query) {
            let case = if typed == &simple[..query.len()] { 0 } else { OTHER_CASE };
            let misread =
                typed.iter().zip(simple).filter(|(typed, own)| typed.is_ascii_uppercase() && typed != own).count();
            let as_prefix = PREFIX - misread.min(4) as i32 * CAPITAL_IN_A_WORD * PER_SKIPPED_WORD;
            return Some(if simple.len() == query.len() { SIMPLE_NAME - case } else { as_prefix });
        }
        let from_start = (fold(simple[0]) == query[0]).then(|| humps(&typed[1..], simple, 1, &mut { HUMP_BUDGET }));
        if let Some(skipped) = from_start.flatten() {
            return Some(HUMPS - skipped.min(10) * PER_SKIPPED_WORD);
        }
        if floor > LATER_HUMPS {
            return None;
        }
        let later = humps(typed, simple, 0, &mut { HUMP_BUDGET });
        later
            .map(|skipped| LATER_HUMPS - skipped.min(8) * PER_SKIPPED_WORD)
            .or(contains(simple, query).then_some(INSIDE))
    }

    /// `oahcConf`, `hadoop.conf.Conf`, `jacksonmapper`: a start for the package, the rest for the name.
    fn via_package(&self, name: &Subject, floor: i32) -> Option<i32> {
        let at_split = |&at: &usize| {
            let score = self.in_simple_name(at, name, floor).filter(|&score| score > INSIDE)?;
            let skipped = humps(&self.typed[..at], name.package, 0, &mut { HUMP_BUDGET })?;
            let initials = name.package.split(|&byte| byte == b'/').filter_map(|word| word.first());
            let all_initials = at > 1 && self.folded[..at].iter().filter(|&&byte| byte != b'.').eq(initials);
            // An unmarked split is a guess, which must not beat a plain match in the simple name.
            let is_marked = self.typed[at].is_ascii_uppercase() || self.folded[at - 1] == b'.';
            let penalty = if all_initials { -ALL_INITIALS } else { VIA_PACKAGE + skipped.min(20) * 30 };
            Some(score - penalty - if is_marked { 0 } else { SIMPLE_NAME - LATER_HUMPS })
        };
        self.splits.iter().filter_map(at_split).max()
    }
}

fn starts_with(text: &[u8], query: &[u8]) -> bool {
    text.len() >= query.len() && text.iter().zip(query).all(|(&byte, &wanted)| fold(byte) == wanted)
}

fn contains(text: &[u8], query: &[u8]) -> bool {
    (0..text.len()).any(|at| starts_with(&text[at..], query))
}

fn is_subsequence(query: &[u8], mut text: impl Iterator<Item = u8>) -> bool {
    query.iter().all(|&wanted| text.any(|byte| byte == wanted))
}

fn starts_word(text: &[u8], at: usize) -> bool {
    at == 0 || text[at].is_ascii_uppercase() || (!text[at - 1].is_ascii_alphabetic() && text[at].is_ascii_alphabetic())
}

/// Matches where each character follows the last one or starts a word. Counts the words passed over.
fn humps(query: &[u8], text: &[u8], from: usize, budget: &mut u32) -> Option<i32> {
    let Some((&typed, rest)) = query.split_first() else { return Some(0) };
    let wanted = fold(typed);
    *budget = budget.checked_sub(1)?;
    let mut skipped = 0;
    for at in from..text.len() {
        let is_start = starts_word(text, at);
        if (is_start || at == from || wanted == b'.')
            && fold(text[at]) == wanted
            && let Some(later) = humps(rest, text, at + 1, budget)
        {
            return Some(skipped + later + if typed.is_ascii_uppercase() && !is_start { CAPITAL_IN_A_WORD } else { 0 });
        }
        skipped += i32::from(is_start);
    }
    None
}
