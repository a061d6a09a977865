//! Groups of duplicates in words.

use super::coverage::{all_clear, skipped_lines};
use super::{Line, walk};
use super::{count, grouped, some_of, wording};
use crate::analysis::contest::ContestedLink;
use crate::analysis::coverage::Coverage;
use crate::analysis::duplicates::{Duplicate, Group, Harm};
use crate::analysis::likeness::Relation;
use crate::facts::Artifact;
use crate::model::Kind;
use crate::world::World;

const EXAMPLES: usize = 3;

pub fn harm_word(harm: Harm) -> &'static str {
    match harm {
        Harm::Breaks => "breaks",
        Harm::Risky => "risky",
        Harm::Harmless => "harmless",
    }
}

pub fn badge(harm: Harm) -> Line {
    let word = harm_word(harm);
    match harm {
        Harm::Breaks => Line::new().bad(format!("✗ {word}")),
        Harm::Risky => Line::new().warn(format!("! {word}")),
        Harm::Harmless => Line::new().dim(format!("· {word}")),
    }
}

/// `✗ breaks    a.jar hides b.jar`.
fn headline(world: &World, group: &Group) -> Line {
    let label = |root: &usize| world.roots[*root].label.as_str();
    badge(group.harm)
        .pad_to(12)
        .hang()
        .strong(label(&group.roots[0]))
        .dim(" hides ")
        .plain(some_of(group.roots[1..].iter().map(label), 2))
}

pub fn counts(group: &Group) -> Line {
    let of_kind = |kind, noun| {
        Some(group.count(|member| member.kind == kind)).filter(|&number| number > 0).map(|number| count(number, noun))
    };
    let line = Line::new().dim(
        [of_kind(Kind::Class, "class"), of_kind(Kind::Resource, "file")]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" · "),
    );
    match group.count(|member| member.relation() == Relation::Api) {
        0 => line,
        api => line.beside(Line::new().warn(format!("{} API", grouped(api)))),
    }
}

fn breaks(world: &World, group: &Group, most: usize) -> Vec<Line> {
    let told = |found: &ContestedLink| {
        let when = if found.is_now() { "" } else { " in another order" };
        Line::new().bad(found.link.java_error(world)).plain(format!("{when}: {}", wording::link(world, &found.link)))
    };
    let more = group.breaks.len().saturating_sub(most);
    let more = (more > 0).then(|| Line::new().dim(format!("and {}", count(more, "more reference"))));
    group.breaks.iter().take(most).map(told).chain(more).collect()
}

/// What the winner rests on, and whether it is the only live copy.
pub fn caveats(world: &World, group: &Group) -> Vec<Line> {
    let mut lines = Vec::new();
    if group.order_sensitive && group.harm != Harm::Harmless {
        lines.push(Line::new().warn("wins only by disk order").plain(": another host may pick the other"));
    }
    if group.defined_twice {
        let mut others = group
            .roots
            .iter()
            .map(|&root| world.roots[root].loader)
            .filter(|&loader| loader != world.roots[group.roots[0]].loader);
        let other = others.next().map_or("", |loader| &world.loaders[loader].name);
        lines.push(Line::new().accent("defined twice").plain(format!(": {other} goes on using its own copy")));
    }
    lines
}

/// Which library each root is.
fn libraries(world: &World, group: &Group) -> Vec<Line> {
    let identities: Vec<_> = group.roots.iter().take(4).map(|&root| (root, world.identity(root))).collect();
    let mut lines = Vec::new();
    for (root, identity) in
        identities.iter().filter(|(_, identity)| identity.artifact.version.is_some() || !identity.embedded.is_empty())
    {
        let is_at_stake = |embedded: &&Artifact| {
            identities.iter().any(|(other, theirs)| {
                other != root
                    && (theirs.artifact.is_same_library(embedded)
                        || theirs.embedded.iter().any(|also| also.is_same_library(embedded)))
            })
        };
        let embedded: Vec<String> = identity.embedded.iter().filter(is_at_stake).map(ToString::to_string).collect();
        let embeds =
            if embedded.is_empty() { String::new() } else { format!(", and embeds {}", some_of(&embedded, 3)) };
        lines.push(Line::new().dim(format!("{} is {}{embeds}", world.roots[*root].label, identity.artifact)));
    }
    lines
}

/// The first break and the fix come first, for a pane that is only a few rows tall.
pub fn detail(world: &World, group: &Group) -> Vec<Line> {
    let mut breaks = breaks(world, group, 20).into_iter();
    let head =
        breaks.next().into_iter().chain(fix_line(world, group)).chain(caveats(world, group)).chain([counts(group)]);
    head.chain(libraries(world, group)).chain(breaks.flat_map(|line| [Line::new(), line])).collect()
}

fn fix_line(world: &World, group: &Group) -> Option<Line> {
    group.fix.as_ref().map(|fix| super::fix::line(&super::fix::text(world, fix)))
}

pub fn member(world: &World, member: &Duplicate) -> (Line, Line) {
    (Line::new().plain(member.name(world).to_string()), walk::relation(member.relation()))
}

pub fn harmless_counts(groups: &[&Group]) -> String {
    let is_identical = groups.iter().all(|group| group.count(|member| member.relation() != Relation::Identical) == 0);
    let names: usize = groups.iter().map(|group| group.members.len()).sum();
    let how = if is_identical { "all identical" } else { "identical or with the same API" };
    format!("{}, {}, {how}", count(groups.len(), "group"), count(names, "name"))
}

/// The groups of one asker. Harmless ones are folded, and few names are shown, unless `all`.
pub fn lines(world: &World, groups: &[Group], coverage: &Coverage, all: bool) -> Vec<Line> {
    let (folded, shown): (Vec<&Group>, Vec<&Group>) =
        groups.iter().partition(|group| !all && group.harm == Harm::Harmless);
    let below = |line: Line| line.indent(12);
    let mut lines = Vec::new();
    for group in shown {
        lines.push(headline(world, group).plain("  ").join(counts(group)));
        let most = if all { usize::MAX } else { EXAMPLES };
        lines.extend(breaks(world, group, most).into_iter().chain(caveats(world, group)).map(below));
        let members = group.members.iter().filter(|member| all || member.relation() != Relation::Identical).take(most);
        lines.extend(
            members.map(|one| member(world, one)).map(|(name, relation)| below(name.plain("  ").join(relation))),
        );
        lines.extend(libraries(world, group).into_iter().chain(fix_line(world, group)).map(below));
    }
    if !folded.is_empty() {
        lines.push(Line::new().dim("▸ harmless  ").plain(harmless_counts(&folded)).dim(" (--all lists them)"));
    }
    if groups.is_empty() {
        lines.push(all_clear(coverage, "no duplicates"));
    }
    lines.extend(skipped_lines(world, coverage, "not checked", all));
    lines
}
