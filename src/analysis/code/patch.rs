//! The classes, members and files that differ between two builds of a jar.

use super::{ClassIn, CodeComparison, compare_code};
use crate::analysis::compare::{Both, Comparison, Side};
use crate::analysis::likeness::{Declarations, compare_declarations};
use crate::model::Origin;
use crate::world::{Item, RootId, World};
use rayon::prelude::*;
use std::collections::BTreeSet;

pub struct Patch {
    pub roots: Both<RootId>,
    /// Classes, then other files, each by name.
    pub files: Vec<ChangedFile>,
    /// The classes whose bytes differ only in what the compiler chose.
    pub recompiled: usize,
}

pub struct ChangedFile {
    /// As it is stored in the jar.
    pub name: String,
    pub copies: Both<Option<Item>>,
    /// For a class that both sides have.
    pub class: Option<(Declarations, CodeComparison)>,
}

impl ChangedFile {
    pub fn is_class(&self) -> bool {
        self.name.ends_with(".class") && !self.name.ends_with("module-info.class")
    }

    fn is_only_recompiled(&self) -> bool {
        matches!(&self.class, Some((declarations, CodeComparison::Same)) if declarations.are_equal_but_for_the_version())
    }
}

/// The root of each side, if each is a single jar or folder.
pub fn lone_roots(comparison: &Comparison) -> Option<Both<RootId>> {
    let lone_root = |side: Side| {
        let world = comparison.world(side);
        let mut roots = world.application_roots(&comparison.targets[side].initiators);
        roots.retain(|&root| !matches!(world.roots[root].root.why, Origin::ClassPathOf(_)));
        if let [root] = roots[..] { Some(root) } else { None }
    };
    Both::of(lone_root).if_both()
}

impl Patch {
    /// `None` if a side cannot be listed.
    pub fn between(worlds: Both<&World>, roots: Both<RootId>) -> Option<Self> {
        let listings = Both::of(|side| worlds[side].roots[roots[side]].listing.as_deref()).if_both()?;
        let stored = [listings.old, listings.new].into_iter().flat_map(|it| it.ids().map(move |id| it.stored_name(id)));
        let names: BTreeSet<&str> = stored.filter(|name| !name.ends_with('/')).collect();
        let change = |name: &str| {
            let copies = Both::of(|side| Some(Item { root: roots[side], entry: listings[side].find(name)? }));
            let mut file = ChangedFile { name: name.to_owned(), copies, class: None };
            let Some(copies) = copies.if_both() else { return Some(file) };
            // A file whose checksum a capture leaves out is reported as not compared, unless its size has changed.
            let is_same = match Both::of(|side| listings[side].checksum(copies[side].entry)).if_both() {
                Some(checksums) => checksums.old == checksums.new,
                None => listings.old.size(copies.old.entry) == listings.new.size(copies.new.entry),
            };
            if !is_same && file.is_class() {
                let Both { old, new } = Both::of(|side| ClassIn { world: worlds[side], item: copies[side] });
                file.class = Some((compare_declarations(old, new), compare_code(old, new)));
            }
            (!is_same).then_some(file)
        };
        let changed: Vec<ChangedFile> = names.into_par_iter().filter_map(change).collect();
        let (recompiled, mut files): (Vec<_>, Vec<_>) = changed.into_iter().partition(ChangedFile::is_only_recompiled);
        files.sort_by_cached_key(|file| (!file.is_class(), file.name.trim_end_matches(".class").to_owned()));
        Some(Self { roots, files, recompiled: recompiled.len() })
    }
}
