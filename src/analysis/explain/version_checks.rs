//! An exception that is no loading error, and still comes from versions that do not go together.
//!
//! These rules know no particular library. Those that `check` can predict have a row in `conflicts::table`.

use super::case::Case;
use crate::analysis::check::checks::linkage::MIXED_VERSIONS;
use crate::analysis::dependencies::has_mixed_versions;
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::label;
use crate::facts::Artifact;
use crate::logs::VersionRejection;
use crate::model::Version;
use crate::world::RootId;

pub fn diagnose(case: &Case) -> Option<Diagnostic> {
    let thrower = case.caller?.root;
    let rejection = VersionRejection::of(&case.trace.innermost().message);
    let by_message = rejection.and_then(|rejection| match rejection {
        VersionRejection::OfJava(release) => Some(too_old_for_java(case, thrower, release)),
        VersionRejection::OfVersions(versions) => named_version(case, &versions),
    });
    let diagnostic = by_message.or_else(|| mixed_frames(case, thrower))?;
    Some(diagnostic.with([Row::new("Exception", case.trace.innermost().quoted())]))
}

fn too_old_for_java(case: &Case, root: RootId, release: u16) -> Diagnostic {
    let jar = label(case.world, root);
    Diagnostic::new(case.from, format!("{jar} does not support Java {release}"))
        .caused_by(Cause::JdkChange)
        .decided_by("java-in-message", "the library that threw says that it does not know this Java")
        .blaming([root])
        .fixed_by(Fix::dependency(format!(
            "Upgrade {jar} to a version that supports Java {release}, or use an earlier Java to compile and run."
        )))
}

/// The roots of the frames, the innermost first.
fn roots_in_frames(case: &Case) -> Vec<RootId> {
    let mut roots = Vec::new();
    for class in case.frames.iter().filter_map(|placed| placed.item).filter(|&class| !case.is_in_jdk(class)) {
        if !roots.contains(&class.root) {
            roots.push(class.root);
        }
    }
    roots
}

/// Blames a jar whose version the message gives: one in the trace, or one that the message names too. If there are
/// several, it is the oldest, since an upgrade is the likelier fix.
fn named_version(case: &Case, versions: &[String]) -> Option<Diagnostic> {
    let (world, in_frames) = (case.world, roots_in_frames(case));
    let message = case.trace.innermost().message.to_lowercase().replace(['-', '_'], " ");
    let artifact = |root: RootId| &world.identity(root).artifact;
    let is_named = |&root: &RootId| message.contains(&artifact(root).name.to_lowercase().replace(['-', '_'], " "));
    let numbers = |version: &str| Version::parse(version).numbers().to_vec();
    let has = |root: RootId, version: &str| {
        artifact(root).version.as_deref().is_some_and(|own| numbers(own) == numbers(version))
    };
    let suspects = in_frames.iter().copied().chain(world.application_roots(&[case.from]).into_iter().filter(is_named));
    let matching = suspects.filter(|&root| versions.iter().any(|version| has(root, version)));
    // A library that gives its own version beside another's is not complaining of itself.
    let root = matching.min_by_key(|&root| artifact(root).parsed_version())?;
    let own = artifact(root).parsed_version()?;
    let is_of_this_library = |version: &&String| Version::parse(version).major().abs_diff(own.major()) <= 1;
    let later = versions
        .iter()
        .filter(is_of_this_library)
        .filter(|version| !has(root, version) && Version::parse(version) > own);
    let wanted = later
        .min_by_key(|version| Version::parse(version))
        .map(|version| Artifact { version: Some(version.clone()), ..artifact(root).clone() });
    let jar = label(world, root);
    let fix = match &wanted {
        Some(wanted) => Fix::dependency(format!("Upgrade {jar} to {wanted}, which the message names.")).pinning(wanted),
        None => {
            Fix::dependency(format!("Use a version of {jar} that the message allows, or upgrade what it is used with."))
        }
    };
    let diagnostic = Diagnostic::new(case.from, format!("A version check fails with {jar}"))
        .caused_by(Cause::WrongVersion)
        .decided_by("version-in-message", "the message is about versions, and gives that of this jar")
        .with([Row::root("Loaded", world, root)])
        .blaming([root])
        .wanting(wanted)
        .fixed_by(fix);
    Some(diagnostic)
}

/// The exception is thrown in one of two jars that fail to link with each other, and the other is in the trace too.
fn mixed_frames(case: &Case, thrower: RootId) -> Option<Diagnostic> {
    let others: Vec<RootId> =
        roots_in_frames(case).into_iter().filter(|&other| has_mixed_versions(case.world, thrower, other)).collect();
    others.first()?;
    let mut mixed = case.context.analysis().findings.iter().filter(|finding| finding.kind == &MIXED_VERSIONS);
    let finding = mixed
        .find(|finding| finding.roots.contains(&thrower) && others.iter().any(|other| finding.roots.contains(other)))?;
    let diagnostic = Diagnostic::new(case.from, "The trace crosses jars of one project in different versions")
        .caused_by(Cause::WrongVersion)
        .decided_by("mixed-frames", "these jars also fail to link with each other, so the mix is the likely cause")
        .with(finding.roots.iter().map(|&root| Row::root("Loaded", case.world, root)))
        .blaming(finding.roots.iter().copied())
        .wanting(finding.wanted.clone())
        .fixed_by(finding.fix.clone());
    Some(diagnostic)
}
