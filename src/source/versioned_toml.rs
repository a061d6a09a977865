//! The TOML files that users keep, each of which carries a `format` number.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::fmt;

#[derive(Debug)]
pub enum TomlError {
    Malformed { line: Option<usize>, cause: String },
    UnknownFormat { format: u32, known: u32 },
}

#[derive(Deserialize)]
struct Versioned {
    format: Option<u32>,
}

/// The format is checked first, so that a newer file is not blamed for its new keys. `T` reads every format up
/// to `known`.
pub fn parse_versioned_toml<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, TomlError> {
    let located = |error: toml::de::Error| TomlError::Malformed {
        line: error.span().map(|span| line_at(text, span.start)),
        cause: without_the_value(error.message()),
    };
    match toml::from_str::<Versioned>(text).map_err(located)?.format {
        Some(format) if !(1..=known).contains(&format) => Err(TomlError::UnknownFormat { format, known }),
        _ => toml::from_str(text).map_err(located),
    }
}

/// A message about a value of the wrong type quotes it, and it may be a URL with a password.
fn without_the_value(message: &str) -> String {
    match message.split_once("string \"").and_then(|(before, rest)| Some((before, rest.rsplit_once('"')?.1))) {
        Some((before, after)) => format!("{before}string{after}"),
        None => message.to_owned(),
    }
}

pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

impl fmt::Display for TomlError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Malformed { line: Some(line), cause } => write!(out, "line {line}: {cause}"),
            Self::Malformed { line: None, cause } => out.write_str(cause),
            Self::UnknownFormat { format, known } => {
                write!(out, "it has format {format}, and this classwalk reads format {known}")
            }
        }
    }
}
