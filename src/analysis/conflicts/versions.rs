//! A part of a library that rejects any minor version of its base but its own.

use super::{Check, Conflict, Effect, Scope, minor_line};
use crate::analysis::diagnostic::Row;
use crate::analysis::fix::{Choice, Fix};
use crate::facts::Artifact;
use crate::model::{Kind, Name};
use crate::resolve::contest;
use crate::world::{Item, World};

#[derive(Debug)]
pub struct SameMinorVersion {
    /// The class that checks.
    pub part: &'static str,
    /// The resource with the part's `version`.
    pub part_properties: &'static str,
    /// The class with the base's version as a constant, which a fat jar keeps when it drops the metadata.
    pub base_version: &'static str,
    pub base_group: &'static str,
    pub base_name: &'static str,
}

impl Check for SameMinorVersion {
    fn conflicts(&self, scope: Scope) -> Vec<Conflict> {
        Vec::from_iter(self.conflict(scope))
    }
}

impl SameMinorVersion {
    fn conflict(&self, scope: Scope) -> Option<Conflict> {
        let part = scope.class(self.part)?;
        let (world, scope) = (scope.world, scope.of(part));
        let base = scope.class(self.base_version)?;
        let named = |root| world.identity(root).artifact.version.clone();
        let own =
            scope.property(self.part_properties, "version").map(|(_, version)| version).or_else(|| named(part.root))?;
        let version_in = |class: Item| {
            scope.texts(class).into_iter().find(|text| minor_line(text).is_some()).or_else(|| named(class.root))
        };
        let found = version_in(base)?;
        let fits = |version: &str| minor_line(version) == minor_line(&own);
        if fits(&found) || minor_line(&own).and(minor_line(&found)).is_none() {
            return None;
        }
        let (_, shadowed) = contest(world, scope.from, Kind::Class, self.base_version);
        let fitting = shadowed.into_iter().find(|&copy| version_in(copy).is_some_and(|version| fits(&version)));
        let choice = fitting.map(|copy| Choice::new(copy.root, base.root).for_user(part.root));
        let wanted =
            Artifact { group: Some(self.base_group.into()), name: self.base_name.into(), version: Some(own.clone()) };
        let title = format!("{} works only with {} {}.x", world.label(part), self.base_name, minor_line(&own)?);
        let diagnostic = scope
            .diagnostic(title, Name::class(self.base_version))
            .with([Row::root("Loaded", world, base.root).fails(format!("version {found}"))])
            .with(fitting.map(|copy| Row::root("Shadowed", world, copy.root).works("version fits")))
            .row("Effect", "it throws on first use, and later uses fail with \"Could not initialize class\"")
            .blaming([base.root, part.root]);
        let diagnostic = match choice {
            Some(choice) => diagnostic.choosing(world, choice),
            None => diagnostic.fixed_by(align_versions(world, base, part, &wanted)),
        };
        Some(scope.conflict(Effect::FailsOnUse(part), diagnostic.wanting(Some(wanted))))
    }
}

fn align_versions(world: &World, base: Item, part: Item, wanted: &Artifact) -> Fix {
    let jar = world.label(base);
    let other_way = format!("use the matching version of {}", world.identity(part.root).artifact.name);
    if world.roots[base.root].root.is_platform {
        format!("{jar} belongs to the platform, so {other_way}.").into()
    } else if world.identity(base.root).artifact.is_same_library(wanted) {
        Fix::from(format!("Replace {jar} with {wanted}, or {other_way}.")).pinning(wanted)
    } else {
        format!("Use a build of {jar} that relocates or omits {}, or put {wanted} before it.", wanted.name).into()
    }
}
