//! Which library a missing class belongs to: one that is absent, or one that is present in another version.
//!
//! A library is named only if the class's package is known to be its own, or if it is a dependency that is named
//! after that package.

use super::graph::withheld_from;
use super::mismatch::by_date;
use super::similarity::{PackageScorer, is_another_part};
use super::{Dependencies, built_against, has_package, plain_name};
use crate::analysis::inventory::{Known, known_holders};
use crate::facts::Artifact;
use crate::model::name::package_of;
use crate::model::packages::library_prefix;
use crate::source::Key;
use crate::world::RootId;

/// Well-known packages below which several artifacts have their own, as `org/slf4j/simple` is not slf4j-api's.
const SHARED_PREFIXES: [&str; 9] = [
    "com/google/inject",
    "io/grpc",
    "io/netty/handler/codec",
    "org/apache/curator",
    "org/apache/http",
    "org/apache/logging/log4j",
    "org/bouncycastle",
    "org/objectweb/asm",
    "org/slf4j",
];

fn known_holder(package: &str) -> Option<&'static Known> {
    let known = known_holders(package).next()?;
    let has_a_marker = known.markers.iter().any(|marker| package_of(&format!("{}/{marker}", known.package)) == package);
    (has_a_marker || package == known.package || !SHARED_PREFIXES.contains(&known.package.as_str())).then_some(known)
}

impl Dependencies<'_> {
    /// The library to add for this package: as a jar declares it, as the build withholds it, or as it is known.
    pub fn absent_library(&self, user: Option<RootId>, package: &str) -> Option<Artifact> {
        let declared = || self.declared_library(user, package).cloned();
        // A jar may have a library's metadata without its classes.
        let is_absent = |known: &&Known| {
            self.present.get(plain_name(&known.artifact)).is_none_or(|&root| {
                self.world.identity(root).artifact.name != known.artifact.name
                    && !has_package(self.world, root, &known.package)
            })
        };
        let known = || Some(known_holder(package).filter(is_absent)?.artifact.clone());
        self.withheld_library(user, package).or_else(declared).or_else(known)
    }

    fn withheld_library(&self, user: Option<RootId>, package: &str) -> Option<Artifact> {
        let scorer = PackageScorer::new(package);
        let mut withheld = withheld_from(self.world, user?);
        withheld.retain(|library| !self.present.contains_key(plain_name(library)));
        // Where the rest of its project is present, only the name of this very part will do.
        withheld.retain(|library| !self.has_project_of(package) || !is_another_part(package, library));
        withheld.into_iter().filter_map(|library| Some((scorer.score(&library)?, library))).max().map(|(_, best)| best)
    }

    /// The library that is present and has a missing class in some other version.
    pub fn library_in_other_version(&self, user: Option<RootId>, class: &str) -> Option<RootId> {
        let (world, package) = (self.world, package_of(class));
        if let Some(root) = user.and_then(|user| self.too_old_for(user, package)) {
            return Some(root);
        }
        if package.is_empty() || self.absent_library(user, package).is_some() {
            return None;
        }
        let artifact = |root: RootId| &world.identity(root).artifact;
        let is_apart = |&root: &RootId| {
            artifact(root).version.is_some()
                && user.is_none_or(|user| user != root && !artifact(user).is_released_with(artifact(root)))
        };
        let differs = |&root: &RootId| user.is_some_and(|user| built_against(world, user, root).is_some());
        let known = known_holder(package);
        let is_known = |&root: &RootId| known.is_some_and(|known| known.artifact.is_same_library(artifact(root)));
        let has_outer_class = |&root: &RootId| {
            let outer = class.split_once('$').zip(world.roots[root].listing.as_deref());
            outer.is_some_and(|((outer, _), listing)| listing.variants(Key::class(outer)).next().is_some())
        };
        let holders: Vec<RootId> = self.holders_of(package).iter().copied().filter(is_apart).collect();
        let is_named_after_it = |&root: &RootId| {
            PackageScorer::new(package).score(artifact(root)).is_some() && !is_another_part(package, artifact(root))
        };
        // A jar such as `streams-test-utils` only adds a few classes to the package of another.
        let is_its_namesake =
            |root: &RootId| is_named_after_it(root) && PackageScorer::new(package).has_whole_name(artifact(*root));
        let signs: [&dyn Fn(&RootId) -> bool; 4] = [&has_outer_class, &differs, &is_known, &is_its_namesake];
        if !self.holders_of(package).is_empty() {
            return signs.into_iter().find_map(|sign| holders.iter().copied().find(sign));
        }
        // The whole package is missing. It may be another artifact's, unless the versions are known to differ.
        let is_from_another_time = |&root: &RootId| user.is_some_and(|user| by_date(world, root, user).is_some());
        let is_one_jar = package.starts_with("org/apache/commons/");
        let mut neighbours = self.nearest_holders(package).into_iter().filter(is_apart);
        neighbours.find(|root| {
            (is_known(root) && (is_one_jar || differs(root) || is_from_another_time(root)))
                || (differs(root) && is_named_after_it(root))
        })
    }

    /// The roots with a package below the longest prefix of this one that its project has.
    fn nearest_holders(&self, package: &str) -> Vec<RootId> {
        let prefixes = std::iter::successors(Some(package), |package| Some(package.rsplit_once('/')?.0));
        let holders = |prefix: &str| {
            let is_below =
                |own: &str| own.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            let has_one = |&root: &RootId| {
                self.world.roots[root].facts.iter().flat_map(|facts| facts.packages()).any(|own| is_below(own))
            };
            Some(self.roots.iter().copied().filter(has_one).collect::<Vec<_>>()).filter(|roots| !roots.is_empty())
        };
        prefixes
            .take_while(|prefix| prefix.len() >= library_prefix(package).len())
            .find_map(holders)
            .unwrap_or_default()
    }
}
