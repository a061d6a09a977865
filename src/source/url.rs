//! URLs as `URLClassLoader` and a manifest's `Class-Path` read them.

use crate::files::normalize;
use crate::model::Source;
use std::path::{Path, PathBuf};

/// The scheme, if the text starts with one. A single letter is a Windows drive.
pub fn scheme(text: &str) -> Option<&str> {
    let (scheme, _) = text.split_once(':')?;
    let valid = scheme.len() > 1
        && scheme.starts_with(|first: char| first.is_ascii_alphabetic())
        && scheme.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter));
    valid.then_some(scheme)
}

pub fn decode(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// The path in a `file:` URL or a relative one.
pub fn to_path(url: &str, base: &Path) -> PathBuf {
    let path = if scheme(url).is_some() { url.split_once(':').map_or(url, |(_, path)| path) } else { url };
    let path = path.strip_prefix("//localhost").unwrap_or(path);
    normalize(&base.join(without_slash_before_drive(&decode(path))))
}

/// A URL has `/C:/lib` for `C:/lib`.
pub fn without_slash_before_drive(path: &str) -> &str {
    let rest = path.trim_start_matches('/');
    if starts_with_drive(rest) { rest } else { path }
}

pub fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// A user or a query means nothing to a file, and may hold a secret.
fn has_credentials(url: &str) -> bool {
    let authority = url.split_once("//").and_then(|(_, rest)| rest.split('/').next()).unwrap_or_default();
    authority.contains('@') || url.split_once('?').is_some_and(|(_, query)| query.contains('='))
}

/// A URL that ends in `/` is a folder and any other a jar, whatever is really there.
pub fn to_source(url: &str, base: &Path) -> Source {
    match scheme(url).map(str::to_ascii_lowercase).as_deref() {
        None | Some("file") if has_credentials(url) => Source::remote(url),
        None | Some("file") => {
            let is_folder = url.ends_with('/') || matches!(url.rsplit('/').next(), Some("." | ".."));
            if is_folder { Source::Folder(to_path(url, base)) } else { Source::Jar(to_path(url, base)) }
        }
        Some("jar") => match url["jar:".len()..].split_once("!/").filter(|(archive, _)| archive.starts_with("file:")) {
            Some((archive, "")) => Source::Jar(to_path(archive, base)),
            Some((archive, prefix)) if prefix.ends_with('/') => {
                Source::Subtree { archive: to_path(archive, base), prefix: decode(prefix) }
            }
            _ => Source::remote(url),
        },
        Some(_) => Source::remote(url),
    }
}
