//! The ways in which typed characters can match a name's bytes.

/// A typed capital is meant to start a word. Missing that costs as much as skipping this many.
pub const CAPITAL_IN_A_WORD: i32 = 3;
/// Bounds the backtracking, which a name such as `AAAA…` would make exponential.
const HUMP_BUDGET: u32 = 300;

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
}

pub fn starts_with(text: &[u8], query: &[u8]) -> bool {
    text.len() >= query.len() && text.iter().zip(query).all(|(&byte, &wanted)| fold(byte) == wanted)
}

pub fn contains(text: &[u8], query: &[u8]) -> bool {
    (0..text.len()).any(|at| starts_with(&text[at..], query))
}

/// How many of the query's first characters the text holds, in order.
pub fn matched_in_order(query: &[u8], text: &[u8]) -> usize {
    let mut text = text.iter();
    query.iter().take_while(|&&wanted| text.any(|&byte| fold(byte) == wanted)).count()
}

fn starts_word(text: &[u8], at: usize) -> bool {
    at == 0 || text[at].is_ascii_uppercase() || (!text[at - 1].is_ascii_alphabetic() && text[at].is_ascii_alphabetic())
}

/// Matches where each character follows the last one or starts a word. Counts the words passed over.
pub fn humps(query: &[u8], text: &[u8], from: usize) -> Option<i32> {
    humps_within(query, text, from, &mut { HUMP_BUDGET })
}

fn humps_within(query: &[u8], text: &[u8], from: usize, budget: &mut u32) -> Option<i32> {
    let Some((&typed, rest)) = query.split_first() else { return Some(0) };
    let wanted = fold(typed);
    *budget = budget.checked_sub(1)?;
    let mut skipped = 0;
    for at in from..text.len() {
        let is_start = starts_word(text, at);
        if (is_start || at == from || wanted == b'.')
            && fold(text[at]) == wanted
            && let Some(later) = humps_within(rest, text, at + 1, budget)
        {
            return Some(skipped + later + if typed.is_ascii_uppercase() && !is_start { CAPITAL_IN_A_WORD } else { 0 });
        }
        skipped += i32::from(is_start);
    }
    None
}
