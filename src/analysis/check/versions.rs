//! Two versions of one library, where one hides classes of the other.

use super::finding::Finding;
use super::registry::FindingKind;
use super::severity::Severity;
use super::survey::Survey;
use crate::analysis::duplicates::{Group, Harm};
use crate::analysis::fix::{Advice, Choice};
use crate::model::Kind;
use crate::world::{RootId, World};
use std::collections::BTreeMap;

/// The finding's first root hides classes of its second.
#[derive(Debug, Clone)]
pub struct Detail {
    pub hidden_classes: usize,
    /// Each loader goes on using its own.
    pub is_apart: bool,
}

pub fn findings(survey: &Survey) -> Vec<Finding> {
    let world = survey.world;
    let mut pairs: BTreeMap<(RootId, RootId), Vec<&Group>> = BTreeMap::new();
    for group in survey.groups.iter().filter(|group| group.members[0].kind == Kind::Class) {
        for &other in &group.roots[1..] {
            let groups = pairs.entry((group.roots[0], other)).or_default();
            if groups.first().is_none_or(|first| first.from == group.from) {
                groups.push(group);
            }
        }
    }
    pairs.into_iter().filter_map(|((winner, other), groups)| finding(world, winner, other, &groups)).collect()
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
    let hidden_classes = groups.iter().map(|group| group.count(|member| member.kind == Kind::Class)).sum();
    let is_apart = groups.iter().all(|group| group.defined_twice);
    let severity = if is_apart { Severity::Note } else { Severity::Warning };
    let finding = Finding::new(
        FindingKind::TwoVersions,
        severity,
        groups[0].from,
        &first.name,
        Detail { hidden_classes, is_apart },
    )
    .blaming([winner, other])
    .shown_by(groups[0].members[0].name(world));
    if is_apart {
        return Some(finding.advising(Advice::NothingUnlessObjectsCross));
    }
    let is_from_outside = |root| ![winner, other].contains(&root);
    let mut breaks = groups.iter().flat_map(|group| &group.breaks);
    let needed =
        breaks.find(|found| !is_from_outside(found.working.root) && is_from_outside(found.link.caller.class.root));
    let keeps_winner = match [winner, other].map(|root| world.roots[root].root.is_platform) {
        [is_platform, other_is] if is_platform != other_is => is_platform,
        _ => needed.map_or(first.parsed_version() >= second.parsed_version(), |found| found.working.root == winner),
    };
    let choice = if keeps_winner { Choice::new(winner, other) } else { Choice::new(other, winner) };
    let wanted = Some(world.identity(choice.wanted).artifact.clone());
    Some(Finding { choice: Some(choice), wanted, ..finding }.advising(choice.fix(world)))
}
