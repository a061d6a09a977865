//! Text that only running a script would tell.
//!
//! It is a marker inside an ordinary string, so that it survives concatenation, splitting and `eval`. Each marker is
//! a private-use character that numbers the line where the value arose.

use crate::model::ScriptLine;

const FIRST_MARKER: u32 = 0x10_0000;
const MAX_ORIGINS: usize = 0xFFFD;

pub fn is_marker(letter: char) -> bool {
    u32::from(letter) >= FIRST_MARKER
}

pub fn is_known(text: &str) -> bool {
    text.is_ascii() || !text.contains(is_marker)
}

/// True if the text may stand for any number of words. An option such as `-Xmx$(…)` is taken to be one word.
pub fn is_open(word: &str) -> bool {
    !is_known(word) && !word.starts_with('-')
}

/// `None` if only its unknown parts decide.
pub fn is_empty(text: &str) -> Option<bool> {
    let is_all_unknown = !text.is_empty() && text.chars().all(is_marker);
    (!is_all_unknown).then_some(text.is_empty())
}

/// What precedes the first unknown part.
pub fn known_start(text: &str) -> &str {
    text.split(is_marker).next().unwrap_or_default()
}

/// A text that stands for both: the whole words or path elements that both start with, and then an unknown rest.
pub fn either(one: &str, other: &str, marker: char) -> String {
    if one == other {
        return one.to_owned();
    }
    let one_start = known_start(one);
    let same = one_start.chars().zip(other.chars()).take_while(|(left, right)| left == right);
    let common = &one_start[..same.map(|(letter, _)| letter.len_utf8()).sum()];
    let has_words = [one, other].iter().any(|text| text.contains(char::is_whitespace) || text.starts_with('-'));
    let kept = common.rfind(if has_words { ' ' } else { ':' }).map_or("", |end| &common[..=end]);
    // An earlier marker is kept, so that a loop reaches a fixed point.
    let marker = one.chars().chain(other.chars()).find(|&letter| is_marker(letter)).unwrap_or(marker);
    format!("{kept}{marker}")
}

/// The line that each marker stands for.
#[derive(Debug, Default)]
pub struct Origins(Vec<ScriptLine>);

impl Origins {
    pub fn marker(&mut self, at: &ScriptLine) -> char {
        let number = self.0.iter().rposition(|known| known == at).unwrap_or_else(|| {
            if self.0.len() < MAX_ORIGINS {
                self.0.push(at.clone());
            }
            self.0.len() - 1
        });
        char::from_u32(FIRST_MARKER + number as u32).unwrap_or(char::MAX)
    }

    /// Where the first unknown part of a text arose.
    pub fn of(&self, text: &str) -> Option<&ScriptLine> {
        let marker = text.chars().find(|&letter| is_marker(letter))?;
        self.0.get((u32::from(marker) - FIRST_MARKER) as usize)
    }
}
