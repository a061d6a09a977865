//! Two versions of one library, where one shadows classes of the other.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnosis::lacking_dependency;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::duplicates::{Group, Harm};
use crate::analysis::fix::Choice;
use crate::analysis::wording::{count, why_first};
use crate::model::Kind;
use crate::world::{RootId, World};
use std::collections::BTreeMap;

pub static CHECK: Check = Check { kinds: &[&TWO_VERSIONS], run };

static TWO_VERSIONS: FindingKind = FindingKind {
    name: "two-versions",
    summary: "one library is present in two versions",
    meaning: "Each class comes from the first jar that has it, so the program runs on a mix of both versions. If the \
              jars are in one folder, the mix depends on directory order, which can differ between machines. It is \
              only a note if two class loaders each use their own version.",
    how_to_fix: "Keep one version, usually the newer. Set it in Maven's `<dependencyManagement>` or with a Gradle \
                 constraint, and delete old jars when you deploy.",
    example: Example::Program {
        main: "",
        jars: "jar money-1.4.jar\n class money.Money\njar money-2.0.jar\n class money.Money",
    },
    ..FindingKind::DEFAULT
};

fn run(context: &CheckContext) -> Vec<Finding> {
    let mut pairs: BTreeMap<(RootId, RootId), Vec<&Group>> = BTreeMap::new();
    for group in context.groups.iter().filter(|group| group.members[0].kind == Kind::Class) {
        for &other in &group.roots[1..] {
            let groups = pairs.entry((group.roots[0], other)).or_default();
            if groups.first().is_none_or(|first| first.from == group.from) {
                groups.push(group);
            }
        }
    }
    pairs.into_iter().filter_map(|((winner, other), groups)| finding(context.world, winner, other, &groups)).collect()
}

fn finding(world: &World, winner: RootId, other: RootId, groups: &[&Group]) -> Option<Finding> {
    let file_name = |root: RootId| world.roots[root].root.source.file_name();
    if file_name(winner) == file_name(other) && groups.iter().all(|group| group.harm == Harm::Harmless) {
        return None;
    }
    let [first, second] = [winner, other].map(|root| &world.identity(root).artifact);
    if !first.is_same_library(second) || !first.is_other_version(second) {
        return None;
    }
    let shadowed = groups.iter().map(|group| group.count(|member| member.kind == Kind::Class)).sum();
    let diagnostic = Diagnostic::new(groups[0].from, format!("Two versions of {}", first.name))
        .with([Row::root("Loaded", world, winner), Row::root("Shadowed", world, other).note(count(shadowed, "class"))])
        .row("Why", why_first(world, winner, other))
        .shown_by(groups[0].members[0].name(world))
        .blaming([winner, other]);
    let diagnostic = if groups.iter().all(|group| group.defined_twice) {
        diagnostic
            .graded(Severity::Note, "separate-loaders", "each class loader uses its own version")
            .fixed_by("Nothing, unless the library's objects are passed between the two class loaders.")
    } else {
        let choice = version_to_keep(world, winner, other, groups);
        diagnostic
            .graded(Severity::Warning, "mixed-classes", "classes of both versions can be loaded together")
            .wanting(Some(world.identity(choice.wanted).artifact.clone()))
            .choosing(world, choice)
    };
    Some(Finding::new(&TWO_VERSIONS, &first.name, diagnostic))
}

/// The platform's; else the one that other code needs; else the newer.
fn version_to_keep(world: &World, winner: RootId, other: RootId, groups: &[&Group]) -> Choice {
    let is_third_party = |root| ![winner, other].contains(&root);
    let breaks = groups.iter().flat_map(|group| &group.breaks);
    let mut breaks =
        breaks.filter(|found| lacking_dependency(world, &found.link, found.failing, found.working).is_none());
    let needed =
        breaks.find(|found| !is_third_party(found.working.root) && is_third_party(found.link.caller.class.root));
    let version = |root| world.identity(root).artifact.parsed_version();
    let keeps_winner = match [winner, other].map(|root| world.roots[root].root.is_platform) {
        [is_platform, other_is] if is_platform != other_is => is_platform,
        _ => needed.map_or(version(winner) >= version(other), |found| found.working.root == winner),
    };
    if keeps_winner { Choice::new(winner, other) } else { Choice::new(other, winner) }
}
