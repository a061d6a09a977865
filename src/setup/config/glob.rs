//! Paths with `*`, `?`, `[a-z]`, `{a,b}` or `**` in them.

use crate::files::{Links, Next};
use crate::model::PathText;
use crate::setup::host::Host;
use std::path::{Path, PathBuf};

pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

/// What exists and matches `pattern`, which starts at `base` unless it is absolute. Sorted.
pub fn matching(host: &Host, base: &Path, pattern: &str) -> Vec<PathBuf> {
    let parts: Vec<&str> = pattern.split('/').collect();
    let Some(first) = parts.iter().position(|part| is_pattern(part)) else {
        return Vec::from_iter(Some(base.join(pattern)).filter(|path| !host.is_absent(path)));
    };
    let top = base.join(parts[..first].iter().map(|part| format!("{part}/")).collect::<String>());
    let rest = parts[first..].join("/");
    let deepest = if rest.contains("**") { usize::MAX } else { parts.len() - first };
    let mut found = Vec::new();
    let visit = |path: &Path, _| {
        let below = path.strip_prefix(&top).unwrap_or(path);
        if fast_glob::glob_match(&rest, below.text().as_bytes()) {
            found.push(path.to_owned());
        }
        if below.iter().count() < deepest { Next::Continue } else { Next::Skip }
    };
    // What may not be read is remembered by `Files::denied`.
    drop(host.disk().walk(&top, Links::Follow, visit));
    found.sort();
    found
}
