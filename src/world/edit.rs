//! What-if changes. They name loaders and sources, not ids, so they outlive a rescan.

use crate::model::{Loader, Opener, Order, Origin, Root, Source};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Edit {
    Drop {
        loader: String,
        source: Source,
    },
    /// To `position` in the loader `to`, which may be the one it is in.
    Move {
        loader: String,
        source: Source,
        to: String,
        position: usize,
    },
    /// At the end of the loader's path. The source is one of `Spec::spares`, as is the new one of `Replace`.
    Add {
        loader: String,
        source: Source,
    },
    Replace {
        loader: String,
        old: Source,
        new: Source,
    },
    Flip {
        loader: String,
    },
}

impl Edit {
    pub(super) fn drops(&self, from: &str, root: &Root) -> bool {
        matches!(self, Self::Drop { loader, source } if loader == from && *source == root.source)
    }

    pub(super) fn addition_to(&self, name: &str) -> Option<Root> {
        match self {
            Self::Add { loader, source } if loader == name => Some(Root::new(source.clone(), Origin::Added)),
            _ => None,
        }
    }

    /// The root that replaces this one, with the same order and opener.
    pub(super) fn replacing(&self, name: &str, root: Root) -> Root {
        match self {
            Self::Replace { loader, old, new } if loader == name && *old == root.source => {
                Root { source: new.clone(), problem: None, ..root }
            }
            _ => root,
        }
    }

    pub(super) fn moves(&self, into: &str, root: &Root) -> bool {
        matches!(self, Self::Move { to, source, .. } if to == into && *source == root.source)
    }

    pub(super) fn reorders(&self, name: &str) -> bool {
        matches!(self, Self::Move { loader, to, .. } if loader == name || to == name)
    }

    pub(super) fn apply(&self, loaders: &mut [Loader]) {
        let named = |name: &str| loaders.iter().position(|loader| loader.name == name);
        match self {
            Self::Drop { loader, .. } => {
                if let Some(id) = named(loader) {
                    loaders[id].roots.retain(|root| !self.drops(loader, root));
                }
            }
            // They take effect as the path is expanded, since the new jar's manifest counts too.
            Self::Add { .. } | Self::Replace { .. } => {}
            Self::Flip { loader } => {
                if let Some(id) = named(loader)
                    && let Some(flipped) = loaders[id].policy.flipped()
                {
                    loaders[id].policy = flipped;
                }
            }
            Self::Move { loader, source, to, position } => {
                let (Some(from), Some(to)) = (named(loader), named(to)) else { return };
                let Some(at) = loaders[from].roots.iter().position(|root| root.source == *source) else { return };
                let mut root = loaders[from].roots.remove(at).ordered(Order::Fixed);
                if from != to {
                    root = Root { why: Origin::MovedFrom(loader.clone()), opener: Opener::Url, module: None, ..root };
                }
                let roots = &mut loaders[to].roots;
                roots.retain(|other| other.source != *source);
                roots.insert((*position).min(roots.len()), root);
            }
        }
    }
}
