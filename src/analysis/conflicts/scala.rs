//! A build for one Scala version does not link against the library of another.

use super::{Check, Conflict, Effect, Scope, minor_line};
use crate::analysis::diagnostic::Row;
use crate::analysis::wording::label;
use crate::facts::Artifact;
use crate::model::Name;
use crate::world::RootId;

const PREDEF: &str = "scala/Predef";

#[derive(Debug)]
pub struct ScalaVersions;

impl Check for ScalaVersions {
    fn conflicts(&self, scope: Scope) -> Vec<Conflict> {
        let roots = scope.world.application_roots(&[scope.from]);
        roots
            .into_iter()
            .filter_map(|root| conflict(Scope { from: scope.world.roots[root].loader, ..scope }, root))
            .collect()
    }
}

fn conflict(scope: Scope, root: RootId) -> Option<Conflict> {
    let world = scope.world;
    let artifact = &world.identity(root).artifact;
    let (stem, built_for) = artifact.name.rsplit_once('_')?;
    let library = scope.class(PREDEF)?.root;
    let declared = scope.property("library.properties", "version.number").filter(|(root, _)| *root == library);
    let named = || {
        let identity = world.identity(library);
        let mut artifacts = identity.embedded.iter().chain([&identity.artifact]);
        artifacts.find(|artifact| artifact.name == "scala-library")?.version.clone()
    };
    let found = minor_line(&declared.map(|(_, version)| version).or_else(named)?)?;
    // Scala 3 and 2.13 share their library.
    let is_modern = |line: &str| line == "2.13" || line.starts_with('3');
    let is_a_scala_version = ["2.10", "2.11", "2.12", "2.13", "3"].contains(&built_for);
    if !is_a_scala_version || built_for == found || (is_modern(built_for) && is_modern(&found)) {
        return None;
    }
    let suffix = if found.starts_with('3') { "3" } else { &found };
    let wanted = Artifact { name: format!("{stem}_{suffix}"), ..artifact.clone() };
    let jar = label(world, root);
    let diagnostic = scope
        .diagnostic(
            format!("{jar} is built for Scala {built_for}, and does not link with Scala {found}"),
            Name::class(PREDEF),
        )
        .with([Row::root("Loaded", world, library).fails(format!("Scala {found}"))])
        .blaming([root, library])
        .fixed_by(format!("Replace {jar} with {}, the build for Scala {found}.", wanted.name))
        .wanting(Some(wanted));
    Some(scope.conflict(Effect::BreaksLinksTo("scala/"), diagnostic))
}
