//! Shell patterns and POSIX regular expressions, as expressions of `regex_lite`.

use super::unknown::{is_known, known_start};
use regex_lite::Regex;

const MAX_PATTERN_BYTES: usize = 1000;
/// Characters that a shell pattern may give a meaning.
const SPECIAL: &str = "*?[]\\()|!^";

#[derive(Clone, Copy)]
pub enum Trim {
    ShortestPrefix,
    LongestPrefix,
    ShortestSuffix,
    LongestSuffix,
}

/// A pattern that matches only this text.
pub fn escape(text: &str) -> String {
    text.chars().flat_map(|letter| SPECIAL.contains(letter).then_some('\\').into_iter().chain([letter])).collect()
}

/// The text before a pattern's first wildcard, and the rest of the pattern.
pub fn literal_start(pattern: &str) -> (String, &str) {
    let mut literal = String::new();
    let mut letters = pattern.char_indices();
    while let Some((at, letter)) = letters.next() {
        let rest = &pattern[at..];
        match letter {
            '\\' => literal.push(letters.next().map_or('\\', |(_, escaped)| escaped)),
            '*' | '?' => return (literal, rest),
            '[' if rest.contains(']') => return (literal, rest),
            '@' | '+' | '!' if rest[1..].starts_with('(') => return (literal, rest),
            _ => literal.push(letter),
        }
    }
    (literal, "")
}

pub fn has_wildcard(pattern: &str) -> bool {
    !literal_start(pattern).1.is_empty()
}

/// A pattern between two pieces of a regular expression. `None` for an unknown or an extended pattern.
pub fn regex(before: &str, pattern: &str, after: &str) -> Option<Regex> {
    let is_extended = ["?(", "*(", "+(", "@(", "!("].iter().any(|opening| pattern.contains(opening));
    if is_extended || !is_known(pattern) || pattern.len() > MAX_PATTERN_BYTES {
        return None;
    }
    let translated = brush_parser::pattern::pattern_to_regex_str(pattern, false).ok()?;
    Regex::new(&format!("(?s){before}({translated}){after}")).ok()
}

/// `None` if the unknown parts of either decide.
pub fn matches(text: &str, pattern: &str) -> Option<bool> {
    let (literal, rest) = literal_start(pattern);
    let (start, literal_start) = (known_start(text), known_start(&literal));
    if !start.starts_with(literal_start) && (is_known(text) || !literal_start.starts_with(start)) {
        return Some(false);
    }
    match rest {
        "*" if is_known(&literal) && start.starts_with(&literal) => Some(true),
        _ if !is_known(text) || !is_known(pattern) => None,
        "" => Some(text == literal),
        _ => Some(regex("^", pattern, "$")?.is_match(text)),
    }
}

pub fn trim(text: &str, pattern: &str, trim: Trim) -> Option<String> {
    let is_prefix = matches!(trim, Trim::ShortestPrefix | Trim::LongestPrefix);
    if let (literal, "") = literal_start(pattern) {
        let rest = if is_prefix { text.strip_prefix(&literal) } else { text.strip_suffix(&literal) };
        return is_known(&literal).then(|| rest.unwrap_or(text).to_owned());
    }
    let (before, after) = match trim {
        Trim::ShortestPrefix => ("(?U)^", ""),
        Trim::LongestPrefix => ("^", ""),
        Trim::ShortestSuffix => ("^.*", "$"),
        Trim::LongestSuffix => ("", "$"),
    };
    let found = regex(before, pattern, after)?.captures(text).and_then(|groups| groups.get(1));
    Some(found.map_or(text, |found| if is_prefix { &text[found.end()..] } else { &text[..found.start()] }).to_owned())
}

/// A regular expression of `grep`, `sed`, `expr` or `=~`. `None` where the two dialects could differ.
pub fn posix_regex(expression: &str, is_extended: bool) -> Option<Regex> {
    if !is_known(expression) || expression.len() > MAX_PATTERN_BYTES {
        return None;
    }
    let mut translated = String::new();
    let mut rest = expression;
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match letter {
            '[' => rest = translate_bracket(rest, &mut translated)?,
            '\\' => {
                let escaped = rest.chars().next().filter(|next| !"<>`'".contains(*next))?;
                rest = &rest[escaped.len_utf8()..];
                match escaped {
                    '(' | ')' | '{' | '}' | '|' | '+' | '?' if !is_extended => translated.push(escaped),
                    's' | 'S' | 'w' | 'W' => translated.extend(['\\', escaped]),
                    _ if escaped.is_alphanumeric() => return None,
                    _ => translated += &regex_lite::escape(&escaped.to_string()),
                }
            }
            '(' | ')' | '{' | '}' | '|' | '+' | '?' if !is_extended => translated.extend(['\\', letter]),
            '?' if translated.ends_with(['*', '+', '?', '('])
                && !translated[..translated.len() - 1].ends_with('\\') =>
            {
                return None;
            }
            _ => translated.push(letter),
        }
    }
    Regex::new(&format!("(?s){translated}")).ok()
}

/// Reads from behind a `[`, and gives what follows its `]`. A backslash is an ordinary character in between.
fn translate_bracket<'a>(mut rest: &'a str, translated: &mut String) -> Option<&'a str> {
    translated.push('[');
    if let Some(inside) = rest.strip_prefix('^') {
        translated.push('^');
        rest = inside;
    }
    let start = rest.len();
    loop {
        let is_first = rest.len() == start;
        let length = if rest.starts_with("[:") { rest.find(":]")? + 2 } else { rest.chars().next()?.len_utf8() };
        let item;
        (item, rest) = rest.split_at(length);
        match item {
            "]" if !is_first => {
                translated.push(']');
                return Some(rest);
            }
            "-" if is_first || rest.starts_with(']') => translated.push_str("\\-"),
            "\\" if rest.starts_with(['n', 't']) => return None,
            "\\" | "[" | "]" | "&" | "~" | "^" => translated.extend(["\\", item]),
            _ => translated.push_str(item),
        }
    }
}
