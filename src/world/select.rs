//! Loaders and roots as a user names them.

use super::{Edit, PlacedRoot, RootId, World};
use crate::model::{Kind, LoaderId, Name, PLATFORM, PathText, Problem, ProblemKind, Source, Spec};
use crate::source::Key;
use oxc_index::IndexVec;
use std::path::{Path, PathBuf};

/// The simulated changes as given on the command line, before there is a world to apply them to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WhatIfs {
    /// Jars to add. Each is among `Spec::spares`, as is each new file in `replace`.
    pub add: Vec<PathBuf>,
    /// The loader that gets the added jars, in place of the initiating loaders.
    pub add_to: Option<String>,
    pub replace: Vec<(String, PathBuf)>,
    pub without: Vec<String>,
    pub first: Vec<String>,
    pub flip: Vec<String>,
    /// Classes to take as entry points.
    pub entries: Vec<String>,
}

/// Why what a user named cannot be had.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SelectError {
    #[error("no loader is named `{name}`")]
    NoLoader { name: String, known: Vec<String> },
    #[error("no jar or folder on the class path is named `{0}`")]
    NoRoot(String),
    #[error("`{name}` could be {} or {}", paths[0], paths[1])]
    SeveralRoots { name: String, paths: [String; 2] },
    #[error("the entry point `{0}` is not on the class path")]
    NoEntryPoint(String),
    /// The root with this label is a module.
    #[error("{0} is a module, and replacing it would change the module graph")]
    ReplacesModule(String),
    /// The delegation order of this loader cannot be reversed.
    #[error("the order of {0} cannot be changed")]
    FixedOrder(String),
    /// No root can be read. It has the first root and its problem.
    #[error("cannot read {0}")]
    NothingReadable(Source, Problem),
}

/// By its name in any letter case, or a webapp by its path.
pub fn loader_named(spec: &Spec, name: &str) -> Result<LoaderId, SelectError> {
    let as_webapp = format!("webapp:/{}", name.trim_start_matches('/').replace("ROOT", ""));
    let by_other_name = ["platform", "extension"].contains(&name).then_some(PLATFORM);
    spec.loader_named(name).or(by_other_name).or(spec.loader_named(&as_webapp)).ok_or_else(|| {
        let known = spec.loaders.iter().map(|loader| loader.name.clone()).collect();
        SelectError::NoLoader { name: name.to_owned(), known }
    })
}

impl World {
    pub fn loader_named(&self, name: &str) -> Result<LoaderId, SelectError> {
        loader_named(&self.spec, name)
    }

    /// The roots with this path, or with a path suffix that only one file has. Several loaders may share that file.
    pub fn roots_named(&self, name: &str, folder: &Path) -> Result<Vec<RootId>, SelectError> {
        let name = name.trim_end_matches('/');
        let whole = self.index.library.real_path(&folder.join(name)).text().into_owned();
        let paths: IndexVec<RootId, String> = self.roots.iter().map(|placed| placed.root.source.to_string()).collect();
        let matching =
            |fits: &dyn Fn(&str) -> bool| paths.indices().filter(|&root| fits(&paths[root])).collect::<Vec<_>>();
        let exact = matching(&|path| path == whole || path == name);
        let found = if exact.is_empty() { matching(&|path| Path::new(path).ends_with(name)) } else { exact };
        match found.iter().find(|&&root| paths[root] != paths[found[0]]) {
            _ if found.is_empty() => Err(SelectError::NoRoot(name.to_owned())),
            Some(&other) => Err(SelectError::SeveralRoots {
                name: name.to_owned(),
                paths: [found[0], other].map(|root| paths[root].clone()),
            }),
            None => Ok(found),
        }
    }

    /// An error where roots were named and none of them can be read, unless it is known what was loaded.
    pub fn has_something_to_read(&self) -> Result<(), SelectError> {
        let mut named = self.roots.iter().filter(|placed| !placed.in_jdk);
        let is_lost =
            |placed: &PlacedRoot| placed.problem().is_some_and(|problem| problem.kind != ProblemKind::Skipped);
        match named.clone().next().and_then(|first| Some((first, first.problem()?))) {
            Some((first, problem)) if self.observed().is_none() && named.all(is_lost) => {
                Err(SelectError::NothingReadable(first.root.source.clone(), problem.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Applies the simulated changes. New jars are added first, so that the other changes can name them.
    pub fn with_what_ifs(self, what_ifs: &WhatIfs, folder: &Path) -> Result<Self, SelectError> {
        self.with_new_jars(what_ifs, folder)?.rearranged(what_ifs, folder)
    }

    fn with_new_jars(self, what_ifs: &WhatIfs, folder: &Path) -> Result<Self, SelectError> {
        let mut edits = self.edits.clone();
        let name_of = |loader: LoaderId| self.loaders[loader].name.clone();
        for (old, new) in &what_ifs.replace {
            for placed in self.roots_named(old, folder)?.into_iter().map(|root| &self.roots[root]) {
                if placed.root.module.is_some() {
                    return Err(SelectError::ReplacesModule(placed.label.clone()));
                }
                let (old, new) = (placed.root.source.clone(), self.spec.spares[new].clone());
                edits.push(Edit::Replace { loader: name_of(placed.loader), old, new });
            }
        }
        for jar in &what_ifs.add {
            let loaders = match &what_ifs.add_to {
                Some(name) => vec![self.loader_named(name)?],
                None => self.spec.initiators.clone(),
            };
            edits.extend(
                loaders
                    .into_iter()
                    .map(|loader| Edit::Add { loader: name_of(loader), source: self.spec.spares[jar].clone() }),
            );
        }
        Ok(if edits.len() == self.edits.len() { self } else { self.with_edits(edits) })
    }

    fn rearranged(self, what_ifs: &WhatIfs, folder: &Path) -> Result<Self, SelectError> {
        let mut edits = self.edits.clone();
        for name in &what_ifs.without {
            edits.extend(self.roots_named(name, folder)?.into_iter().map(|root| self.dropping(root)));
        }
        for name in what_ifs.first.iter().rev() {
            edits.extend(
                self.roots_named(name, folder)?.into_iter().map(|root| self.moving(root, self.roots[root].loader, 0)),
            );
        }
        for name in &what_ifs.flip {
            edits.push(self.flipping(self.loader_named(name)?)?);
        }
        let entry_points = what_ifs.entries.iter().map(|name| self.entry_named(name)).collect::<Result<_, _>>()?;
        Ok(Self { entry_points, ..if edits.len() == self.edits.len() { self } else { self.with_edits(edits) } })
    }

    fn entry_named(&self, name: &str) -> Result<String, SelectError> {
        let class = Name::class(name.trim().trim_end_matches(".class")).path;
        let is_held = self.entries(None, Key::class(&class), Kind::Class).next().is_some();
        if is_held { Ok(class) } else { Err(SelectError::NoEntryPoint(name.to_owned())) }
    }

    pub fn dropping(&self, root: RootId) -> Edit {
        let placed = &self.roots[root];
        Edit::Drop { loader: self.loaders[placed.loader].name.clone(), source: placed.root.source.clone() }
    }

    pub fn moving(&self, root: RootId, to: LoaderId, position: usize) -> Edit {
        let placed = &self.roots[root];
        let [loader, to] = [placed.loader, to].map(|id| self.loaders[id].name.clone());
        Edit::Move { loader, source: placed.root.source.clone(), to, position }
    }

    pub fn flipping(&self, loader: LoaderId) -> Result<Edit, SelectError> {
        let loader = &self.loaders[loader];
        let flip = loader.policy.flipped().map(|_| Edit::Flip { loader: loader.name.clone() });
        flip.ok_or_else(|| SelectError::FixedOrder(loader.name.clone()))
    }
}
