//! Text that was taken for a path, and names no file.
//!
//! The name of a file that exists may be shown. Anything else may be a URL or a misplaced option, with a secret in it.

use crate::model::{PathText, Sensitive};
use crate::setup::host::Host;
use crate::source::url;
use std::path::{Component, Path, PathBuf};

/// The path, with its part that does not exist reduced by `Sensitive::location`.
pub fn redacted(host: &Host, path: PathBuf) -> PathBuf {
    let is_odd =
        |part: Component| matches!(part, Component::Normal(name) if name.to_string_lossy().contains([':', '=', '@']));
    if !path.components().any(is_odd) || !host.is_absent(&path) {
        return path;
    }
    let existing = path.ancestors().find(|above| !host.is_absent(above)).unwrap_or(Path::new(""));
    let rest = path.strip_prefix(existing).unwrap_or(&path).text();
    let allowed = Sensitive::from(&*rest).location();
    if *allowed == *rest { path } else { existing.join(&*allowed) }
}

/// The elements of a list of paths. Java also splits a URL, into pieces that name no file; here those stay
/// together, since a piece alone no longer shows that it is a password.
pub fn split_paths<'t>(host: &Host, list: &'t str, separator: char) -> Vec<&'t str> {
    let is_absent = |piece: &str| host.is_absent(&host.folder.join(piece.trim_end_matches('*')));
    let mut elements = Vec::new();
    let (mut pieces, mut start) = (list.split(separator).peekable(), 0);
    while let Some(first) = pieces.next() {
        let mut end = start + first.len();
        // A shell script on Windows joins paths with colons, although they start with a drive.
        let is_drive = cfg!(windows) && separator == ':' && first.len() == 1 && first != ".";
        if let Some(rest) = pieces.next_if(|rest| is_drive && rest.starts_with(['/', '\\'])) {
            end += separator.len_utf8() + rest.len();
        } else if pieces.peek().is_some_and(|next| starts_other_text(first, next)) && is_absent(first) {
            while let Some(piece) = pieces.next_if(|piece| continues(&list[start..end], piece) && is_absent(piece)) {
                end += separator.len_utf8() + piece.len();
            }
        }
        elements.push(&list[start..end]);
        start = end + separator.len_utf8();
    }
    elements
}

/// Whether two pieces start a URL, a `user:password@host`, or an option with a value.
fn starts_other_text(first: &str, next: &str) -> bool {
    let is_scheme = url::scheme(&format!("{first}:")).is_some();
    first.contains('=') || (is_scheme && (next.starts_with("//") || next.contains('@')))
}

/// Whether `piece` is more of this URL or option, and not the next element.
fn continues(text: &str, piece: &str) -> bool {
    match text.contains(['?', '=']) {
        true => !piece.ends_with(".jar") || piece.contains('@') || piece.starts_with("//"),
        false => !text.ends_with(".jar"),
    }
}
