//! The input of every check.

use super::severity::Exposure;
use crate::analysis::contest::ContestedLink;
use crate::analysis::dependencies::Dependencies;
use crate::analysis::duplicates::Group;
use crate::link::{LinkFailure, Linker, Links, Reach, Roles, Stage};
use crate::model::name::package_of;
use crate::model::{Kind, LoaderId};
use crate::resolve::find;
use crate::world::{Item, RootId, World};
use foldhash::HashSet;
use oxc_index::IndexVec;
use std::sync::OnceLock;

/// A simulated fix runs the checks with nothing linked, so each must cope with empty `links`, `reach` and `groups`.
pub struct CheckContext<'a> {
    pub world: &'a World,
    pub initiators: &'a [LoaderId],
    /// The roots that the initiating loaders can see, without the JDK's.
    pub roots: Vec<RootId>,
    pub linker: &'a Linker<'a>,
    pub roles: &'a Roles,
    pub links: &'a Links,
    pub reach: &'a Reach,
    pub groups: &'a [Group],
    pub contested: &'a [ContestedLink],
    pub(super) dependencies: IndexVec<LoaderId, OnceLock<Dependencies<'a>>>,
    pub(super) is_pruned: IndexVec<LoaderId, OnceLock<bool>>,
    pub(super) main_classes: OnceLock<Vec<Item>>,
}

impl<'a> CheckContext<'a> {
    pub fn unlinked(linker: &'a Linker<'a>, initiators: &'a [LoaderId], roles: &'a Roles) -> Self {
        static NOTHING: OnceLock<(Links, Reach)> = OnceLock::new();
        let (world, (links, reach)) = (linker.world, NOTHING.get_or_init(Default::default));
        let dependencies = world.loaders.iter().map(|_| OnceLock::new()).collect();
        Self {
            world,
            initiators,
            roots: world.application_roots(initiators),
            linker,
            roles,
            links,
            reach,
            groups: &[],
            contested: &[],
            dependencies,
            is_pruned: world.loaders.iter().map(|_| OnceLock::new()).collect(),
            main_classes: OnceLock::new(),
        }
    }

    pub fn is_simulation(&self) -> bool {
        self.links.roots.is_empty()
    }

    /// True if so many libraries that this loader's code requires are absent that someone must have left them
    /// out on purpose, as large distributions do. What POMs require then says little.
    pub fn is_pruned(&self, loader: LoaderId) -> bool {
        const MAX_ABSENT_BY_ACCIDENT: usize = 5;
        *self.is_pruned[loader].get_or_init(|| {
            let links = self.world.loaders[loader]
                .roots
                .clone()
                .flat_map(|root| &self.links.broken[self.links.broken_in(root)]);
            let missing = links.filter(|link| link.failure == LinkFailure::MissingClass);
            let packages: HashSet<_> =
                missing.map(|link| (link.caller.class.root, package_of(link.owner.as_str()))).collect();
            let lacking =
                packages.into_iter().filter_map(|(user, package)| self.dependencies(loader).lacking(user, package));
            lacking.collect::<HashSet<_>>().len() > MAX_ABSENT_BY_ACCIDENT
        })
    }

    /// The classes that start the program, from the command line or a manifest. A container's own are left out.
    pub fn main_classes(&self) -> &[Item] {
        let world = self.world;
        let main_classes_in = |&root: &RootId| {
            let placed = &world.roots[root];
            let in_manifest = placed.listing.as_ref().and_then(|listing| listing.main_class());
            let names = world.spec.mains.iter().map(|main| main.class.clone()).chain(in_manifest);
            let classes = names.filter_map(move |name| find(world, placed.loader, Kind::Class, &name));
            classes.filter(move |class| class.root == root && !placed.root.is_platform)
        };
        let is_started = |&class: &Item| {
            let found = self.reach.class(world, class, Stage::Initialized);
            Exposure::uncaught(found.map(|found| found.reached)) == Exposure::Certain
        };
        self.main_classes.get_or_init(|| self.roots.iter().flat_map(main_classes_in).filter(is_started).collect())
    }

    pub fn dependencies(&self, loader: LoaderId) -> &Dependencies<'a> {
        self.dependencies[loader].get_or_init(|| Dependencies::new(self.world, loader))
    }
}
