//! What is wrong with a reference, and which library is responsible.

use super::JarGrader;
use crate::analysis::check::severity::Gap;
use crate::classfile::Usage;
use crate::facts::ClassName;
use crate::link::{BrokenLink, LinkFailure};
use crate::model::name::package_of;
use crate::model::{Kind, LoaderId};
use crate::resolve::{FailureKind, copies, find};
use crate::world::RootId;

/// So many of a jar's classes are examined to tell whether all of it needs a later Java.
const SAMPLED_CLASSES: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Problem {
    /// No library on the class path has the class, which is in this package.
    MissingLibrary(&'static str),
    /// This library is present, in a version that the caller does not link with.
    Incompatible(RootId),
    /// The class file is found, but the JVM refuses to define it.
    Undefinable,
    OtherJdk,
    LoaderConstraint,
    /// Two classes of the calling jar do not link with each other.
    WithinJar,
}

impl JarGrader<'_, '_> {
    pub(super) fn problem(&mut self, link: &BrokenLink) -> Problem {
        let Some(class) = link.missing_class() else { return self.problem_of_present_class(link) };
        if let Some(library) = self.library_with_outer_class(class).or_else(|| self.library_with_package(link)) {
            return Problem::Incompatible(library);
        }
        let (world, package) = (self.context.world, package_of(class.as_str()));
        *self.missing_packages.entry(package).or_insert_with(|| {
            match self.dependencies.too_old_for(self.root, package) {
                Some(library) => Problem::Incompatible(library),
                None if world.owner_of(package).is_some() || is_reserved_for_jdk(package) => Problem::OtherJdk,
                None => Problem::MissingLibrary(package),
            }
        })
    }

    fn problem_of_present_class(&self, link: &BrokenLink) -> Problem {
        let culprit = link.culprit().unwrap_or(link.caller.class).root;
        match &link.failure {
            LinkFailure::Constraint(..) => Problem::LoaderConstraint,
            LinkFailure::Unloadable(failure) if failure.kind.supertype().is_none() => {
                // Some jars have a few classes for a later Java, and load them only there.
                let is_too_new = matches!(failure.kind, FailureKind::TooNew(_) | FailureKind::Preview(_));
                if is_too_new && !self.is_all_too_new(culprit) { Problem::OtherJdk } else { Problem::Undefinable }
            }
            _ if self.context.world.roots[culprit].in_jdk => Problem::OtherJdk,
            _ if culprit == self.root => Problem::WithinJar,
            _ => Problem::Incompatible(culprit),
        }
    }

    pub(super) fn gap(&self, problem: Problem) -> Gap {
        match problem {
            Problem::Incompatible(_) | Problem::Undefinable => Gap::Incompatible,
            Problem::WithinJar if self.is_fat_jar() => Gap::Incompatible,
            Problem::MissingLibrary(_) | Problem::WithinJar => Gap::Missing,
            Problem::OtherJdk => Gap::OtherJdk,
            Problem::LoaderConstraint => Gap::Shadowed,
        }
    }

    fn is_all_too_new(&self, root: RootId) -> bool {
        let world = self.context.world;
        let mut classes = self.context.links.classes_of(root).iter().take(SAMPLED_CLASSES);
        classes.all(|&item| world.class(item).ok().is_none_or(|class| Some(class.release()) > world.release()))
    }

    /// The other jar that has the outer class of a missing nested class, and is therefore of another version.
    fn library_with_outer_class(&self, nested: ClassName) -> Option<RootId> {
        let world = self.context.world;
        let outer = find(world, world.roots[self.root].loader, Kind::Class, nested.as_str().split_once('$')?.0)?;
        Some(outer.root).filter(|&root| root != self.root && !world.roots[root].in_jdk)
    }

    /// For a caller without a POM: another vendor's jar that has the package of the called class, but not the class.
    fn library_with_package(&self, link: &BrokenLink) -> Option<RootId> {
        let (world, package) = (self.context.world, package_of(link.missing_class()?.as_str()));
        let holder = self.dependencies.package_holder(package)?;
        let is_called = matches!(link.usage, Some(Usage::New | Usage::Call { .. }));
        let has_no_pom = world.roots[self.root].facts.as_ref()?.declarations().poms.is_empty();
        let is_third_party = || world.owner_of(package).is_none() && !self.is_same_vendor(package);
        (is_called && has_no_pom && !self.is_fat_jar() && is_third_party()).then_some(holder)
    }

    /// True if the jar tests for a missing class in the package of this one.
    pub(super) fn tests_for_package_of(&self, class: ClassName) -> bool {
        let mut probes = self.context.links.probes.get(&self.root).into_iter().flatten();
        probes.any(|probe| package_of(probe.as_str()) == package_of(class.as_str()))
    }

    /// True if a child loader has the class, and the jar is a container's or is on that child's path too.
    pub(super) fn is_for_child_loader(&self, class: ClassName) -> bool {
        let world = self.context.world;
        let placed = &world.roots[self.root];
        let has_the_jar = |child: LoaderId| {
            let mut roots = world.loaders[child].roots.clone();
            child != placed.loader && roots.any(|root| world.roots[root].root.source == placed.root.source)
        };
        let mut holders = copies(world, Kind::Class, class.as_str()).into_iter().map(|copy| world.loader_of(copy));
        holders
            .any(|child| world.descends_from(child, placed.loader) && (placed.root.is_platform || has_the_jar(child)))
    }
}

fn is_reserved_for_jdk(package: &str) -> bool {
    ["java/", "jdk/", "sun/"].iter().any(|prefix| package.starts_with(prefix))
        || package.starts_with("com/sun/") && package.contains("/internal")
}
