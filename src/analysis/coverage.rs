//! The record of what an answer read and what it skipped.
//!
//! "Not found", "no match" and "nothing breaks" hold only for what was read. So they are worded from a `Coverage`,
//! in `report::coverage`, and a tick needs the `AllRead` that only a coverage without gaps gives.

use crate::model::{Extent, LoaderId, NoticeLevel, Policy};
use crate::resolve::Doubt;
use crate::world::{Item, RootId, World};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Debug, Clone)]
pub struct Coverage {
    pub jars: usize,
    pub folders: usize,
    pub classes: usize,
    pub has_jdk: bool,
    skipped: Vec<Skipped>,
}

/// Something that an answer could not take into account.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Skipped {
    /// A root that cannot be listed, or a part of the configuration that is not understood.
    Doubt(Doubt),
    /// So many class files of this root could not be parsed.
    Classes { root: RootId, count: usize },
    /// A file or folder that is no root, such as an archive within an archive.
    File { path: String, reason: String },
    /// So many loaders have a policy that is not known, so only what they have loaded was taken into account.
    CustomLoaders(usize),
    /// No class was read at all.
    Everything,
}

/// Proof that nothing was skipped.
#[derive(Debug, Clone, Copy)]
pub struct AllRead(());

/// Until something is read, nothing is covered.
impl Default for Coverage {
    fn default() -> Self {
        Self { jars: 0, folders: 0, classes: 0, has_jdk: false, skipped: vec![Skipped::Everything] }
    }
}

impl Coverage {
    /// For an answer about which copy is loaded. It rests on the roots that these loaders see, and on their order.
    pub fn of_loaders(world: &World, initiators: &[LoaderId]) -> Self {
        let visible = world.loaders_seen_from(initiators);
        let is_visible = |loader: LoaderId| visible[loader];
        let mut coverage = Self::of_roots(world, &world.application_roots(&world.modelled(initiators)));
        for loader in world.loaders.indices().filter(|&loader| is_visible(loader)) {
            for &root in &world.loaders[loader].opaque {
                coverage.skip(Skipped::Doubt(Doubt::Opaque(root)));
            }
        }
        for (index, notice) in world.notices.iter().enumerate() {
            // Which JDK it is leaves no jar unread.
            if notice.level == NoticeLevel::Doubt && notice.extent != Extent::Jdk && is_visible(notice.loader) {
                coverage.skip(Skipped::Doubt(Doubt::Notice(index)));
            }
        }
        let is_custom = |&loader: &LoaderId| matches!(world.loaders[loader].policy, Policy::Custom { .. });
        let custom_loaders = world.loaders.indices().filter(is_custom).filter(|&loader| is_visible(loader)).count();
        if custom_loaders > 0 {
            coverage.skip(Skipped::CustomLoaders(custom_loaders));
        }
        if coverage.classes == 0 && coverage.skipped.is_empty() {
            coverage.skip(Skipped::Everything);
        }
        coverage
    }

    /// For a search of the files of all loaders. It does not matter which loader has a jar, only that it was read.
    pub fn of_files(world: &World) -> Self {
        let loaders: Vec<LoaderId> = world.loaders.indices().collect();
        let mut skipped = Self::of_loaders(world, &loaders).skipped;
        // Whatever an image starts, its jars are among its files.
        let library = &world.index.library;
        let is_whole_image = library.files.image().is_some() && library.extent() == [Path::new("/")];
        skipped.retain(|skipped| match skipped {
            Skipped::Doubt(Doubt::Notice(index)) => !is_whole_image && world.notices[*index].extent != Extent::Place,
            Skipped::Everything | Skipped::CustomLoaders(_) => false,
            _ => true,
        });
        Self { skipped, ..Self::of_roots(world, &world.application_roots(&loaders)) }
    }

    fn of_roots(world: &World, roots: &[RootId]) -> Self {
        let listed = || roots.iter().map(|&root| &world.roots[root]).filter(|placed| placed.listing.is_some());
        let jars = listed().filter(|placed| placed.root.source.is_jar()).count();
        Self {
            jars,
            folders: listed().count() - jars,
            classes: listed().map(|placed| placed.class_count()).sum(),
            has_jdk: world.spec.jdk.is_some(),
            skipped: Vec::new(),
        }
    }

    pub fn skip(&mut self, skipped: Skipped) {
        if !self.skipped.contains(&skipped) {
            self.skipped.push(skipped);
        }
    }

    /// Records that a root which no loader can search was read in another way.
    pub fn read_after_all(&mut self, root: RootId) {
        self.skipped.retain(|skipped| *skipped != Skipped::Doubt(Doubt::Opaque(root)));
    }

    /// Records class files that the answer needed and could not parse.
    pub fn skip_classes(&mut self, classes: impl IntoIterator<Item = Item>) {
        let mut counts: BTreeMap<RootId, usize> = BTreeMap::new();
        for class in classes {
            *counts.entry(class.root).or_default() += 1;
        }
        self.skipped.extend(counts.into_iter().map(|(root, count)| Skipped::Classes { root, count }));
    }

    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    pub fn all_read(&self) -> Option<AllRead> {
        self.skipped.is_empty().then_some(AllRead(()))
    }
}
