//! How `cmd.exe` fills in the variables of a line, and splits it into words.

use crate::model::PathText;
use crate::setup::host::Host;
use std::path::{Path, PathBuf};

/// A variable's value. `None` if it is not set.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Replaces `%NAME%`, `%NAME:old=new%`, `%0` and `%%`. The script has no arguments. `None` for any other form.
pub fn expand_percents(host: &Host, line: &str, script: &Path, lookup: Lookup) -> Option<String> {
    let (mut expanded, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once('%') {
        expanded.push_str(before);
        let (modifiers, parameter) = split_modifiers(after, |letter| letter.is_ascii_digit());
        rest = match parameter.chars().next() {
            Some('0') => {
                expanded.push_str(&modified(host, &script.text(), modifiers)?);
                &parameter[1..]
            }
            Some('1'..='9' | '*') => &parameter[1..],
            _ if after.starts_with('%') => {
                expanded.push('%');
                &after[1..]
            }
            _ => {
                let (reference, rest) = after.split_once('%')?;
                expanded.push_str(&value_of(reference, lookup)?);
                rest
            }
        };
    }
    Some(expanded + rest)
}

/// Replaces `!NAME!`, which is filled in only when its command runs.
pub fn expand_delayed(text: &str, lookup: Lookup) -> Option<String> {
    let parts: Vec<&str> = text.split('!').collect();
    (parts.len() % 2 == 1).then_some(())?;
    let part = |(at, part): (usize, &&str)| if at % 2 == 0 { Some(part.to_string()) } else { value_of(part, lookup) };
    parts.iter().enumerate().map(part).collect()
}

/// Replaces the variable of a `for` loop, as in `%i` and `%~fi`.
pub fn expand_loop_variable(host: &Host, text: &str, variable: char, item: &str) -> Option<String> {
    let mut parts = text.split('%');
    let mut expanded = parts.next()?.to_owned();
    for part in parts {
        let (modifiers, rest) = split_modifiers(part, |letter| letter == variable);
        match rest.strip_prefix(variable) {
            Some(rest) => expanded.extend([&*modified(host, item, modifiers)?, rest]),
            None => expanded.extend(["%", part]),
        }
    }
    Some(expanded)
}

/// Splits `~dp0` into `~dp` and `0`.
fn split_modifiers(text: &str, is_variable: impl Fn(char) -> bool) -> (&str, &str) {
    let Some(letters) = text.strip_prefix('~') else { return ("", text) };
    let end = letters.find(|letter| is_variable(letter) || !"fdpnxs".contains(letter)).unwrap_or(letters.len());
    text.split_at(end + 1)
}

fn modified(host: &Host, item: &str, modifiers: &str) -> Option<String> {
    let path = crate::files::normalize(&path_of(host, item));
    let name = |part: Option<&std::ffi::OsStr>| Some(part?.to_string_lossy().into_owned());
    match modifiers {
        "" => Some(item.to_owned()),
        "~" => Some(item.trim_matches('"').to_owned()),
        "~f" | "~fs" | "~dpnx" => Some(with_backslashes(&path)),
        "~dp" | "~dps" => Some(with_backslashes(path.parent()?).trim_end_matches('\\').to_owned() + "\\"),
        "~n" => name(path.file_stem()),
        "~nx" => name(path.file_name()),
        _ => None,
    }
}

fn value_of(reference: &str, lookup: Lookup) -> Option<String> {
    let Some((name, edit)) = reference.split_once(':') else { return Some(lookup(reference).unwrap_or_default()) };
    let (old, new) = edit.split_once('=').filter(|(old, _)| !old.is_empty() && !old.starts_with(['~', '*']))?;
    // `cmd.exe` ignores the letter case here.
    (old.to_lowercase() == old.to_uppercase()).then_some(())?;
    Some(lookup(name)?.replace(old, new))
}

pub fn with_backslashes(path: &Path) -> String {
    path.text().replace('/', "\\")
}

pub fn path_of(host: &Host, word: &str) -> PathBuf {
    host.folder.join(word.replace('"', "").replace('\\', "/"))
}

/// The first word with its quotes, and the rest.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let end = find_unquoted(text, char::is_whitespace).unwrap_or(text.len());
    (&text[..end], text[end..].trim_start())
}

pub fn split(text: &str) -> Vec<&str> {
    let words = std::iter::successors(Some(first_word(text)), |(_, rest)| Some(first_word(rest)));
    words.map(|(word, _)| word).take_while(|word| !word.is_empty()).collect()
}

pub fn find_unquoted(text: &str, mut is_wanted: impl FnMut(char) -> bool) -> Option<usize> {
    let mut is_quoted = false;
    text.find(|letter| {
        is_quoted ^= letter == '"';
        !is_quoted && is_wanted(letter)
    })
}

/// Splits `(inside) rest` at the matching parenthesis.
pub fn parenthesized(text: &str) -> Option<(&str, &str)> {
    let (text, mut depth) = (text.trim_start().strip_prefix('(')?, 1);
    let end = find_unquoted(text, |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    })?;
    Some((&text[..end], text[end + 1..].trim_start_matches([' ', '\t'])))
}
