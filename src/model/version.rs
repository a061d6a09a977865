//! Versions, in Maven's order: `2.0-alpha1 < 2.0-RC1 < 2.0-SNAPSHOT < 2.0 = 2.0.0.Final < 2.0-sp1 < 2.0-1 < 2.0.1`.
//!
//! Maven's own comparison is not transitive for a few odd spellings, such as `1.x.2` beside `1-x`. Here a qualifier
//! counts the same after a dot as after a hyphen, which makes the order total, so that it is safe to sort by.

use std::cmp::Ordering;

/// A version, reduced to what decides its order. Any text is one.
#[derive(Debug, Clone)]
pub struct Version {
    /// The numbers that it starts with, as written: 2, 15 and 0 of `2.15.0-rc1`.
    numbers: Vec<u32>,
    /// Without zeros and qualifiers that change nothing. The last is `Token::End`.
    tokens: Vec<Token>,
}

/// One part of a version. The variants are in ascending order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Token {
    Alpha,
    Beta,
    Milestone,
    ReleaseCandidate,
    Snapshot,
    /// The end of the text, which is how a release differs from the versions around it.
    End,
    ServicePack,
    OtherQualifier(String),
    /// A number after a hyphen or directly after a qualifier.
    BuildNumber(u128),
    /// The first number, or one after a dot.
    Number(u128),
}

impl Version {
    pub fn parse(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        let mut numbers = Vec::new();
        let mut tokens = Vec::new();
        let mut is_among_first_numbers = true;
        for part in parts(&text) {
            let token = part.token();
            match token {
                Some(Token::Number(number)) if is_among_first_numbers && !part.text.is_empty() => {
                    numbers.push(u32::try_from(number).unwrap_or(u32::MAX));
                }
                _ => is_among_first_numbers = false,
            }
            if !matches!(token, Some(Token::Number(_))) {
                drop_trailing_zeros(&mut tokens);
            }
            tokens.extend(token);
        }
        drop_trailing_zeros(&mut tokens);
        tokens.push(Token::End);
        Self { numbers, tokens }
    }

    /// The numbers that it starts with, as written. There are none in `r09` or `unspecified`.
    pub fn numbers(&self) -> &[u32] {
        &self.numbers
    }

    pub fn major(&self) -> u32 {
        self.major_minor_patch().0
    }

    /// The first three numbers, with 0 for each that is missing. A pre-release has those of its release.
    pub fn major_minor_patch(&self) -> (u32, u32, u32) {
        let number = |at: usize| self.numbers.get(at).copied().unwrap_or(0);
        (number(0), number(1), number(2))
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.tokens.cmp(&other.tokens)
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.tokens == other.tokens
    }
}

impl Eq for Version {}

/// A run of digits, or of other characters, between separators.
struct Part<'a> {
    text: &'a str,
    /// True also for the first part.
    follows_dot: bool,
    precedes_digit: bool,
}

fn parts(version: &str) -> Vec<Part<'_>> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let mut parts = Vec::new();
    let (mut rest, mut follows_dot) = (version, true);
    while !rest.is_empty() {
        let is_number = rest.starts_with(is_digit);
        let end = rest.find(|letter| letter == '.' || letter == '-' || is_digit(letter) != is_number);
        let (text, after) = rest.split_at(end.unwrap_or(rest.len()));
        parts.push(Part { text, follows_dot, precedes_digit: after.starts_with(is_digit) });
        follows_dot = after.starts_with('.');
        rest = after.strip_prefix(['.', '-']).unwrap_or(after);
    }
    parts
}

impl Part<'_> {
    /// `None` for a qualifier that only says "this is the release".
    fn token(&self) -> Option<Token> {
        let number = |value| if self.follows_dot { Token::Number(value) } else { Token::BuildNumber(value) };
        Some(match (self.text, self.precedes_digit) {
            ("", _) => number(0),
            (digits, _) if digits.starts_with(|first: char| first.is_ascii_digit()) => {
                number(digits.parse().unwrap_or(u128::MAX))
            }
            ("alpha", _) | ("a", true) => Token::Alpha,
            ("beta", _) | ("b", true) => Token::Beta,
            ("milestone", _) | ("m", true) => Token::Milestone,
            ("rc" | "cr", _) => Token::ReleaseCandidate,
            ("snapshot", _) => Token::Snapshot,
            ("ga" | "final" | "release", _) => return None,
            ("sp", _) => Token::ServicePack,
            (other, _) => Token::OtherQualifier(other.to_owned()),
        })
    }
}

fn drop_trailing_zeros(tokens: &mut Vec<Token>) {
    while matches!(tokens.last(), Some(Token::Number(0) | Token::BuildNumber(0))) {
        tokens.pop();
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    /// Oldest first, and equal within a row, as Maven 3.9 orders them.
    const ASCENDING: &str = "
        r09
        0.9
        1-alpha
        1.0-a1 1.0.0-alpha-1 1.0.ALPHA1
        1.0-beta2
        1.0-beta10
        1.0.0.M1 1-milestone-1
        1.0.0-RC1 1.0.0.CR1
        1.0.0-rc2
        1.0-SNAPSHOT
        1 1.0.0 1.0.0.Final 1.0.RELEASE 1-ga
        1.0-sp1
        1.0-android
        1.0-jre
        1.0.0.v20230217
        1.0-1
        1.0-2
        1.0.1
        1.2
        1.10
        20040616
        123456789012345678901234567890";

    #[test]
    fn versions_are_in_mavens_order() {
        let rows = ASCENDING.lines().enumerate();
        let ranked: Vec<_> =
            rows.flat_map(|(rank, row)| row.split_whitespace().map(move |text| (rank, text))).collect();
        for (rank, text) in &ranked {
            for (other_rank, other) in &ranked {
                assert_eq!(Version::parse(text).cmp(&Version::parse(other)), rank.cmp(other_rank), "{text}, {other}");
            }
        }
    }

    #[test]
    fn the_first_numbers_are_kept_as_written() {
        for (text, numbers) in [
            ("2.0.0-RC1", &[2, 0, 0][..]),
            (" 9.4.53.v20231009\n", &[9, 4, 53]),
            ("1.8.0_392", &[1, 8, 0]),
            ("21-ea", &[21]),
            ("r09", &[]),
            (".5", &[]),
        ] {
            assert_eq!(Version::parse(text).numbers(), numbers, "{text}");
        }
    }
}
