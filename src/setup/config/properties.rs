//! Java properties files, and `${name}` as each program fills it in.

use super::budget::Budget;
use crate::model::{FileError, FileFault};
use crate::setup::host::Host;
use regex_lite::{Captures, Regex};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

pub type Properties = BTreeMap<String, String>;

/// How deep values are searched for further names. Tomcat stops at the same depth.
const MAX_DEPTH: usize = 20;

/// In Latin-1, as Java reads it: a byte order mark is just letters of the first key.
pub fn parse(bytes: &[u8]) -> Result<Properties, FileFault> {
    let (text, mut read) = (with_surrogates_decoded(&encoding_rs::mem::decode_latin1(bytes)), Properties::new());
    let mut lines = java_properties::PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8);
    lines.read_into(|key, value| drop(read.insert(key, value))).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" (line_number").next().unwrap_or(&message).to_owned();
        FileFault::Malformed { line: error.line_number(), cause }
    })?;
    Ok(read)
}

/// The parser takes each `\uXXXX` for a whole character, and refuses half of a pair. Java accepts even a lone half.
fn with_surrogates_decoded(text: &str) -> String {
    static ESCAPES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\\\|(?:\\u[dD][89a-fA-F][0-9a-fA-F]{2})+").expect("it is a valid pattern"));
    let decode = |escapes: &Captures| {
        let units: Vec<u16> = escapes[0].split("\\u").filter_map(|hex| u16::from_str_radix(hex, 16).ok()).collect();
        if units.is_empty() { escapes[0].to_owned() } else { String::from_utf16_lossy(&units) }
    };
    ESCAPES.replace_all(text, decode).into_owned()
}

pub fn read(host: &Host, file: &Path) -> Result<Properties, FileError> {
    parse(&host.read(file)?).map_err(|fault| fault.of(file))
}

/// How a program reads `${name}`. A name with no value stays as written.
#[derive(Clone, Copy)]
pub struct Placeholders<'a> {
    pub value_of: &'a dyn Fn(&str) -> Option<String>,
    /// What stands between a name and its default.
    pub before_default: Option<&'static str>,
    /// Whether the names in a value are filled in too.
    pub is_recursive: bool,
}

impl<'a> Placeholders<'a> {
    pub fn plain(value_of: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { value_of, before_default: None, is_recursive: false }
    }

    pub fn fill(&self, text: &str, budget: &mut Budget) -> Result<String, FileFault> {
        self.fill_within(text, if self.is_recursive { MAX_DEPTH } else { 0 }, budget)
    }

    fn fill_within(&self, text: &str, depth: usize, budget: &mut Budget) -> Result<String, FileFault> {
        let mut result = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("${")
            && let Some((name, after)) = split_at_closing_brace(after)
        {
            result += before;
            let with_default = || {
                let (name, default) = name.split_once(self.before_default?)?;
                Some((self.value_of)(name).unwrap_or_else(|| default.to_owned()))
            };
            let value = match (self.value_of)(name).or_else(with_default) {
                Some(value) if depth > 0 => {
                    budget.spend(value.len())?;
                    self.fill_within(&value, depth - 1, budget)?
                }
                value => value.unwrap_or_else(|| format!("${{{name}}}")),
            };
            budget.append(&mut result, &value)?;
            rest = after;
        }
        Ok(result + rest)
    }
}

/// Splits what follows a `{` at the `}` that closes it.
pub fn split_at_closing_brace(text: &str) -> Option<(&str, &str)> {
    let mut open = 1usize;
    let (at, _) = text.match_indices(['{', '}']).find(|&(_, brace)| {
        open = if brace == "{" { open + 1 } else { open - 1 };
        open == 0
    })?;
    Some((&text[..at], &text[at + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_does_not_change_the_encoding() {
        let pairs = |bytes: &[u8]| format!("{:?}", parse(bytes).unwrap());
        assert_eq!(pairs(b"\xef\xbb\xbfa=1\nb=\xe9"), r#"{"b": "é", "ï»¿a": "1"}"#);
        // As UTF-16 this ends in half a character.
        assert_eq!(pairs(b"\xfe\xffa=1"), r#"{"þÿa": "1"}"#);
    }

    #[test]
    fn a_surrogate_pair_is_one_character() {
        let read = parse(
            br"pair=\uD83D\ude00
            lone=\uD83Dx
            plain=\\uD83D",
        )
        .unwrap();
        assert_eq!([&read["pair"], &read["lone"], &read["plain"]], ["😀", "\u{fffd}x", r"\uD83D"]);
        assert!(parse(br"short=\uD8").is_err(), "Java refuses this too");
    }

    #[test]
    fn each_program_fills_in_names_in_its_own_way() {
        let values = parse(b"a=${b}\nb=B\nloop=${loop}").unwrap();
        let value_of = |name: &str| values.get(name).cloned();
        for (text, before_default, is_recursive, filled, why) in [
            ("${a}/${c}", None, false, "${b}/${c}", "once, and an unknown name stays"),
            ("${a}", None, true, "B", "a value is searched again"),
            ("${c:-x}", Some(":-"), false, "x", "a default stands in"),
            ("${c:${b}}", Some(":"), true, "B", "a default may hold a name"),
            ("${loop}", None, true, "${loop}", "a loop ends"),
        ] {
            let placeholders = Placeholders { value_of: &value_of, before_default, is_recursive };
            assert_eq!(placeholders.fill(text, &mut Budget::default()).unwrap(), filled, "{why}");
        }
    }
}
