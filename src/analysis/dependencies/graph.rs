//! What a build tool's graph says about a root's dependencies. It knows more than the POMs inside the jars do.

use crate::facts::Artifact;
use crate::model::{Build, DependencyId};
use crate::world::{RootId, World};

/// With `--build`: the module that a root belongs to, and the request that brought it.
pub fn request_of(world: &World, root: RootId) -> Option<(&Build, DependencyId)> {
    let placed = &world.roots[root];
    let build = world.spec.builds.get(&placed.loader)?;
    Some((build, build.bringer_of(placed.root.source.path()?)?))
}

/// The version of the library in `root` that `user` asks for, directly or else through its nearest dependency.
pub(super) fn requested_version(world: &World, user: RootId, root: RootId) -> Option<Artifact> {
    let ((build, user), (_, used)) = (request_of(world, user)?, request_of(world, root)?);
    let library = &build.dependencies.get(used)?.library;
    let mut requests = build.requests_below(Some(user)).into_iter().map(|id| &build.dependencies[id]);
    let request = requests.find(|request| request.library.is_same_library(library))?;
    Some(Artifact::from(&library.at(request.requested())))
}

/// The libraries that an exclusion or a scope keeps from `user`.
pub(super) fn withheld_from(world: &World, user: RootId) -> Vec<Artifact> {
    let Some((build, id)) = request_of(world, user) else { return Vec::new() };
    let named = build.exclusions_below(id).filter(|exclusion| exclusion.name != "*");
    let excluded = named.map(|exclusion| Artifact {
        group: Some(exclusion.group.clone()).filter(|group| group != "*"),
        name: exclusion.name.clone(),
        version: None,
    });
    let own = build.dependencies.iter_enumerated().filter(|(_, request)| request.parent == Some(id));
    let out_of_scope = own.filter(|&(own, _)| !build.dependencies[build.first_of(own)].is_in_scope);
    excluded.chain(out_of_scope.map(|(_, request)| Artifact::from(&request.library))).collect()
}
