//! Which of two jars that do not work together is the older, and so the one to upgrade.

use super::{built_against, declaration_of, has_mixed_versions};
use crate::facts::Artifact;
use crate::world::{RootId, World};

/// Jars that were built closer together than this may have been released in either order.
const MIN_MONTHS_APART: u16 = 2;
/// A library that comes with so many other jars of its version is taken for the application's framework.
const MIN_PARTS_OF_A_FRAMEWORK: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Older {
    Library,
    User,
    /// Neither versions nor dates tell, but far more depends on the library.
    ProbablyUser,
    Unknown,
}

/// The code in `user` does not work with the version of the library in `library`.
#[derive(Debug, Clone)]
pub struct Mismatch {
    pub library: RootId,
    pub user: RootId,
    /// The library as `user` was built against it.
    pub needed: Option<Artifact>,
    pub older: Older,
}

impl Mismatch {
    pub fn of(world: &World, library: RootId, user: RootId) -> Self {
        Self::needing(world, library, user, built_against(world, user, library))
    }

    pub fn needing(world: &World, library: RootId, user: RootId, needed: Option<Artifact>) -> Self {
        let present = &world.identity(library).artifact;
        let comparable =
            needed.as_ref().filter(|needed| needed.is_same_library(present) && needed.is_other_version(present));
        let by_version = comparable.map(|needed| match needed.parsed_version() > present.parsed_version() {
            true => Older::Library,
            false => Older::User,
        });
        let is_a_framework =
            || is_a_release(world, user) && companions(world, library).len() >= MIN_PARTS_OF_A_FRAMEWORK;
        let older = match by_version.or_else(|| by_date(world, library, user)) {
            _ if library == user => Older::Unknown,
            Some(older) => older,
            None if is_a_framework() && !companions(world, library).contains(&user) => Older::ProbablyUser,
            None => Older::Unknown,
        };
        Self { library, user, needed, older }
    }

    /// False also for an old user that cannot be upgraded: the application's own code, or a part of the platform.
    pub fn user_has_to_change(&self, world: &World) -> bool {
        matches!(self.older, Older::User | Older::ProbablyUser)
            && is_a_release(world, self.user)
            && !world.roots[self.user].root.is_platform
    }

    /// The jar to change, and then the other.
    pub fn by_fault(&self, world: &World) -> [RootId; 2] {
        if self.user_has_to_change(world) { [self.user, self.library] } else { [self.library, self.user] }
    }

    /// The jar to change, in the version to move to, where that is known.
    pub fn target(&self, world: &World) -> Option<Artifact> {
        if !self.user_has_to_change(world) {
            return self.needed.clone();
        }
        let [user, library] = [self.user, self.library].map(|root| &world.identity(root).artifact);
        let is_behind =
            has_mixed_versions(world, self.user, self.library) && user.parsed_version() < library.parsed_version();
        is_behind.then(|| Artifact { version: library.version.clone(), ..user.clone() })
    }

    /// The other jars that an older version of the library might break.
    pub fn other_dependents(&self, world: &World) -> Vec<RootId> {
        let mut roots = world.application_roots(&[world.roots[self.user].loader]);
        let library = &world.identity(self.library).artifact;
        let user = &world.identity(self.user).artifact;
        roots.retain(|&root| {
            let own = &world.identity(root).artifact;
            ![self.library, self.user].contains(&root)
                && !own.is_released_with(user)
                && (own.is_released_with(library) || declaration_of(world, root, self.library).is_some())
        });
        roots
    }
}

/// The other jars of its family, in its version and its class loader.
pub fn companions(world: &World, root: RootId) -> Vec<RootId> {
    let own = &world.identity(root).artifact;
    let is_companion = |&other: &RootId| {
        let other = &world.identity(other).artifact;
        other.is_released_with(own) && !other.is_same_library(own)
    };
    world.loaders[world.roots[root].loader].roots.clone().filter(is_companion).collect()
}

fn is_a_release(world: &World, root: RootId) -> bool {
    let version = world.identity(root).artifact.version.as_ref();
    world.roots[root].root.source.is_jar() && version.is_some_and(|version| !version.ends_with("-SNAPSHOT"))
}

/// A jar without a date of its own was built with its companions. A fat jar has only the date of its packing.
fn month_built(world: &World, root: RootId) -> Option<u16> {
    let own = |root: RootId| world.roots[root].listing.as_ref()?.month_built();
    is_a_release(world, root).then(|| own(root).or_else(|| companions(world, root).into_iter().find_map(own)))?
}

/// No jar was built against a library from after its own time.
pub(super) fn by_date(world: &World, library: RootId, user: RootId) -> Option<Older> {
    let (library, user) = (month_built(world, library)?, month_built(world, user)?);
    (library.abs_diff(user) >= MIN_MONTHS_APART).then_some(if library < user { Older::Library } else { Older::User })
}
