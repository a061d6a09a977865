//! Two versions of one library, where one hides classes of the other.

use super::{Finding, FindingKind, Severity, Survey};
use crate::analysis::artifact::identify;
use crate::analysis::count;
use crate::analysis::duplicates::Group;
use crate::analysis::fix::Fix;
use crate::model::Kind;
use crate::world::{RootId, World};
use std::collections::BTreeMap;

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
    if file_name(winner) == file_name(other)
        && groups.iter().all(|group| group.harm == crate::analysis::duplicates::Harm::Harmless)
    {
        return None;
    }
    let [first, second] = [winner, other].map(|root| identify(world, root).artifact);
    if !first.is_same_library(&second) || !first.is_other_version(&second) {
        return None;
    }
    let shared: usize = groups.iter().map(|group| group.count(|member| member.kind == Kind::Class)).sum();
    let [winning, hidden] = [winner, other].map(|root| &world.roots[root]);
    let is_apart = groups.iter().all(|group| group.defined_twice);
    let how = match () {
        _ if is_apart => format!("; {} keeps using its own", world.loaders[hidden.loader].name),
        _ if world.order_is_fragile(winner, other) => ", only by the order of the folder's listing".to_owned(),
        _ => String::new(),
    };
    let message = format!(
        "Two versions of {}: {} hides {} of {}{how}.",
        first.name,
        winning.label,
        count(shared, "class"),
        hidden.label
    );
    let needed =
        groups.iter().flat_map(|group| &group.breaks).find(|found| [winner, other].contains(&found.working.root));
    let keeps_winner =
        needed.map_or(first.version_numbers() >= second.version_numbers(), |found| found.working.root == winner);
    let fix = match (is_apart, keeps_winner) {
        (true, _) => Fix::advice("Nothing, unless its objects pass between the two loaders."),
        (false, true) => Fix::prefer(world, winner, other),
        (false, false) => Fix::prefer(world, other, winner),
    };
    let severity = if is_apart { Severity::Note } else { Severity::Warning };
    let finding = Finding::new(FindingKind::TwoVersions, severity, groups[0].from, first.name, message);
    Some(Finding { roots: vec![winner, other], fix, name: Some(groups[0].members[0].name(world)), ..finding })
}
