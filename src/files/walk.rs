//! Visits all that lies below a folder, and tells what it could not see.

use super::{Child, ChildKind, FileKind, Files, is_absent, is_denied, limits};
use crate::model::PathText;
use std::collections::VecDeque;
use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Follow,
    /// A link to a file counts as that file; one to a folder is passed over.
    ToFilesOnly,
    Ignore,
}

/// A visitor's answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Continue,
    /// Do not enter this folder.
    Skip,
    Stop,
}

/// A place that may hold files which a walk did not visit.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    pub path: PathBuf,
    pub cause: GapCause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GapCause {
    /// Past `limits::FOLDER_DEPTH`.
    TooDeep,
    Unreadable(ErrorKind),
}

struct Folder {
    path: PathBuf,
    /// With links resolved, to tell a loop.
    real: PathBuf,
    parent: Option<Rc<Folder>>,
}

impl Folder {
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |folder| folder.parent.as_deref())
    }
}

impl Files {
    /// Visits each file and folder below `top`, the nearest first. It is an error only if `top` cannot be listed.
    pub fn walk(
        &self,
        top: &Path,
        links: Links,
        mut visit: impl FnMut(&Path, FileKind) -> Next,
    ) -> io::Result<Vec<Gap>> {
        let mut gaps = Vec::new();
        let mut gap = |path: &Path, cause| gaps.push(Gap { path: path.to_owned(), cause });
        let mut pending = VecDeque::from([Folder { path: top.to_owned(), real: self.canonical(top), parent: None }]);
        'walk: while let Some(folder) = pending.pop_front().map(Rc::new) {
            if folder.lineage().count() > limits::FOLDER_DEPTH {
                gap(&folder.path, GapCause::TooDeep);
                continue;
            }
            let children = match self.children_to_walk(&folder.path) {
                Ok(children) => children,
                Err(error) if folder.parent.is_none() => return Err(error),
                Err(error) if is_absent(&error) => continue,
                Err(error) => {
                    gap(&folder.path, GapCause::Unreadable(error.kind()));
                    continue;
                }
            };
            for child in children {
                let path = folder.path.join(&child.name);
                let kind = match (child.kind, links) {
                    (ChildKind::Plain(kind), _) => kind,
                    (ChildKind::Link, Links::Ignore) => continue,
                    (ChildKind::Link, _) => match self.kind(&path) {
                        Ok(FileKind::Folder) if links == Links::ToFilesOnly => continue,
                        Ok(kind) => kind,
                        Err(error) if is_denied(&error) => {
                            gap(&path, GapCause::Unreadable(error.kind()));
                            continue;
                        }
                        // A dangling link or a loop hides nothing from us that the JVM would see.
                        Err(_) => continue,
                    },
                };
                let real = (kind == FileKind::Folder).then(|| match child.kind {
                    ChildKind::Link => self.canonical(&path),
                    ChildKind::Plain(_) => folder.real.join(&child.name),
                });
                if real.as_ref().is_some_and(|real| folder.lineage().any(|above| above.real == *real)) {
                    continue;
                }
                match (visit(&path, kind), real) {
                    (Next::Stop, _) => break 'walk,
                    (Next::Continue, Some(real)) => {
                        pending.push_back(Folder { path, real, parent: Some(folder.clone()) });
                    }
                    _ => {}
                }
            }
        }
        gaps.sort();
        Ok(gaps)
    }

    fn children_to_walk(&self, folder: &Path) -> io::Result<Vec<Child>> {
        self.ask(folder, |system| if system.is_walkable(folder)? { system.list(folder) } else { Ok(Vec::new()) })
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let path = self.path.text();
        match self.cause {
            GapCause::TooDeep => write!(out, "{path} is past the limit of {} folders deep", limits::FOLDER_DEPTH),
            GapCause::Unreadable(kind) => write!(out, "{path}: {kind}"),
        }
    }
}
