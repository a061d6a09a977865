//! Paths by their spelling, and links that must not lead out of a root.

use super::ReadError;
use std::io;
use std::path::{Component, Path, PathBuf};

const MAX_LINKS_IN_A_PATH: usize = 40;

/// Removes `.` and `..` by their spelling alone, as a URL does.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// Where `path` is, if `/` is at `root`.
pub(super) fn below(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

/// Follows links as after a `chroot`: neither an absolute link nor `..` leads above `/`.
pub(super) fn resolve_links(path: &Path, target_of: impl Fn(&Path) -> Option<PathBuf>) -> io::Result<PathBuf> {
    let reversed = |path: &Path| path.iter().rev().map(PathBuf::from).collect::<Vec<_>>();
    let mut pending = reversed(path);
    let mut resolved = PathBuf::from("/");
    let mut links = 0;
    while let Some(part) = pending.pop() {
        resolved = normalize(&resolved.join(part));
        if resolved.parent().is_some()
            && let Some(target) = target_of(&resolved)
        {
            links += 1;
            if links > MAX_LINKS_IN_A_PATH {
                return Err(ReadError::LinkLoop.into());
            }
            resolved.pop();
            pending.extend(reversed(&target));
        }
    }
    Ok(resolved)
}
