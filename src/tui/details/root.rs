//! The details of a jar or a folder.

use super::sheet::Text;
use super::{contents, loaded};
use crate::analysis::check::{Analysis, Severity};
use crate::analysis::duplicates::Group;
use crate::model::name::class_of_file;
use crate::model::{IdRange, Kind};
use crate::report::class::{bytes, fact, preview};
use crate::report::{Line, Tone, count, findings, grouped, java, observed, syntax, tree, walk};
use crate::tui::subject::{Destination, Subject};
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::tui::widgets::{Cut, Entry};
use crate::world::{Item, RootId, World};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many classes are read for a jar's Java version, until the analysis has read them all.
const SAMPLE: usize = 48;
const MAX_OF_A_KIND: usize = 5;
const KIND_ENDS_AT: usize = 31;
const MAX_PACKAGES: usize = 40;

const RIVAL_COLUMNS: [Column; 3] =
    [Column::text("root, name", Cut::Start).outline(), Column::number("names"), Column::word("copy")];

/// The About tab of a root. Problems come first, since the pane may be only a few rows tall.
pub fn about(world: &World, root: RootId, groups: &[Group], analysis: Option<&Analysis>) -> Text {
    let (placed, identity) = (&world.roots[root], world.identity(root));
    let has_version = identity.artifact.version.is_some();
    let name = Line::new().strong(if has_version { identity.artifact.to_string() } else { placed.label.clone() });
    let mut text: Text = vec![name.into()];
    // A jar that has changed on disk says so below.
    if placed.problem().is_some() && observed::root_summary(world, root).width() == 0 {
        text.push(tree::root_summary(placed).into());
    }
    text.extend(loaded::of_root(world, root));
    text.extend(analysis.into_iter().flat_map(|analysis| blame(analysis, IdRange::new(root, root + 1))));
    text.extend(rivalries(world, root, groups));

    text.extend(
        placed.listing.is_some().then(|| fact("contains").join(measures(world, root, analysis.is_some())).into()),
    );
    text.push(fact("path").plain(placed.root.source.to_string()).into());
    let loader = fact("loader").accent(&world.loaders[placed.loader].name).beside(tree::root_origin(placed));
    text.push(Entry::linked(loader, Subject::Loader(placed.loader).into()));
    text.extend(placed.layer.iter().map(|layer| fact("image").join(tree::layer(layer)).into()));
    let embedded = identity.embedded.iter().enumerate();
    text.extend(embedded.map(|(at, it)| fact(if at == 0 { "embeds" } else { "" }).plain(it.to_string()).into()));
    text.extend(packages(world, root));
    text
}

/// `2,020 classes · 6.7 MB unpacked · Java 8`.
fn measures(world: &World, root: RootId, is_all_read: bool) -> Line {
    let Some(listing) = &world.roots[root].listing else { return Line::new() };
    let size: usize = listing.ids().map(|entry| listing.size(entry) as usize).sum();
    let is_class = |&entry: &_| listing.version(entry).is_none() && class_of_file(listing.name(entry)).is_some();
    let classes: Vec<_> = listing.ids().filter(is_class).collect();
    let stride = if is_all_read && !world.roots[root].in_jdk { 1 } else { classes.len().div_ceil(SAMPLE).max(1) };
    let sampled = classes.iter().step_by(stride).filter_map(|&entry| world.class(Item { root, entry }).ok());
    let release = sampled.map(|class| class.release()).max().map_or(Line::new(), |release| {
        Line::new().plain(java::release(release)).dim(if stride > 1 { " (sampled)" } else { "" })
    });
    Line::new()
        .plain(count(listing.class_count(), "class"))
        .beside(if size > 0 { Line::new().plain(bytes(size)).dim(" unpacked") } else { Line::new() })
        .beside(release)
        .beside(Line::new().plain(if world.roots[root].multi_release { "Multi-Release" } else { "" }))
}

/// The worst findings that name any of these roots.
pub fn blame(analysis: &Analysis, roots: IdRange<RootId>) -> Text {
    let findings = analysis.findings.iter().enumerate();
    let own: Vec<_> = findings
        .filter(|(_, it)| it.severity != Severity::Note && it.roots.iter().any(|root| roots.contains(root)))
        .collect();
    let mut text: Text = Vec::new();
    for &(at, finding) in own.iter().take(MAX_OF_A_KIND) {
        let line = findings::badge(finding).pad_to(KIND_ENDS_AT).join(findings::short_subject(finding));
        text.push(Entry::linked(line, Destination::Finding(at)));
    }
    if let Some(&(next, _)) = own.get(MAX_OF_A_KIND) {
        let more = Line::new().dim(format!("and {}", count(own.len() - MAX_OF_A_KIND, "more finding")));
        text.push(Entry::linked(more, Destination::Finding(next)));
    }
    text
}

/// A line for each root that shadows some of its classes, and for each whose classes it shadows.
fn rivalries(world: &World, root: RootId, groups: &[Group]) -> Text {
    let (mut lost_to, mut taken_from) = (BTreeMap::<RootId, usize>::new(), BTreeMap::<RootId, usize>::new());
    for group in groups.iter().filter(|group| group.roots.contains(&root)) {
        let classes = group.count(|member| member.kind == Kind::Class);
        let (tally, others) = match group.roots.split_at(1) {
            ([winner], losers) if *winner == root => (&mut taken_from, losers),
            (winner, _) => (&mut lost_to, winner),
        };
        others.iter().filter(|_| classes > 0).for_each(|&other| *tally.entry(other).or_default() += classes);
    }
    let entry = |line: Line, other: RootId| {
        let by_chance = if world.order_is_fragile(root, other) { ", depending on directory order" } else { "" };
        Entry::linked(line.strong(&world.roots[other].label).plain(by_chance), Subject::Root(other).into())
    };
    let losses = lost_to.into_iter().take(MAX_OF_A_KIND).map(|(winner, classes)| {
        let verb = if classes == 1 { "is shadowed" } else { "are shadowed" };
        entry(Line::new().warn(format!("{} of its classes {verb}", grouped(classes))).plain(" by "), winner)
    });
    let gains = taken_from
        .into_iter()
        .take(MAX_OF_A_KIND)
        .map(|(loser, classes)| entry(Line::new().plain(format!("It shadows {} in ", count(classes, "class"))), loser));
    losses.chain(gains).collect()
}

fn packages(world: &World, root: RootId) -> Text {
    let mut packages = contents::packages(world, root);
    packages.retain(|(name, items)| {
        !name.is_empty() && items.iter().any(|&item| class_of_file(world.file_name(item)).is_some())
    });
    let more = packages.len().saturating_sub(MAX_PACKAGES);
    let column = packages.iter().take(MAX_PACKAGES).map(|(name, _)| name.len()).max().unwrap_or(0).min(48);
    let entry = |(at, (package, items)): (usize, (String, Vec<Item>))| {
        let line = fact(if at == 0 { "packages" } else { "" }).join(contents::package_name(&package).pad_to(column));
        Entry::linked(line.dim(format!(" {:>5}", grouped(items.len()))), Subject::Package(root, package).into())
    };
    let more = (more > 0).then(|| fact("").dim(format!("and {} more, under Contents", grouped(more))).into());
    packages.into_iter().take(MAX_PACKAGES).enumerate().map(entry).chain(more).collect()
}

pub fn manifest(world: &World, root: RootId) -> Vec<Line> {
    let listing = world.roots[root].listing.as_ref();
    let entry = listing.and_then(|listing| {
        listing.ids().rev().find(|&entry| listing.stored_name(entry).eq_ignore_ascii_case("META-INF/MANIFEST.MF"))
    });
    match entry.map(|entry| world.contents(Item { root, entry })) {
        Some(Ok(bytes)) => syntax::coloured("MANIFEST.MF", preview(&bytes)),
        Some(Err(cause)) => vec![Line::new().bad(format!("✗ cannot be read: {cause}"))],
        None => vec![Line::new().dim("It has no manifest.")],
    }
}

pub fn shadows(world: &Arc<World>, root: RootId, groups: Option<Arc<[Group]>>) -> Table<Destination> {
    let losers = move |group: &Group| if group.roots[0] == root { group.roots[1..].to_vec() } else { Vec::new() };
    rivals(world, root, groups, losers, "It shadows nothing.")
}

pub fn shadowed_by(world: &Arc<World>, root: RootId, groups: Option<Arc<[Group]>>) -> Table<Destination> {
    let winner = move |group: &Group| Vec::from_iter(group.roots[1..].contains(&root).then_some(group.roots[0]));
    rivals(world, root, groups, winner, "Nothing in it is shadowed.")
}

/// The other roots, each unfolding into the names that it shares with `root`.
fn rivals(
    world: &Arc<World>,
    root: RootId,
    groups: Option<Arc<[Group]>>,
    rivals_in: impl Fn(&Group) -> Vec<RootId>,
    if_none: &str,
) -> Table<Destination> {
    let Some(groups) = groups else { return Table::saying(Line::new().dim("Comparing the copies…")) };
    let mut names = BTreeMap::<RootId, Vec<Row<Destination>>>::new();
    for group in groups.iter() {
        for rival in rivals_in(group) {
            let rows = group.members.iter().filter_map(|member| {
                let &(loser, relation) = member.shadowed.iter().find(|(copy, _)| [root, rival].contains(&copy.root))?;
                let theirs = if loser.root == rival { loser } else { member.winner };
                let name = member.name(world).to_string();
                let relation = Cell::weighing(relation as usize, walk::relation(relation));
                let cells = vec![Line::new().plain(&name).into(), Cell::default(), relation];
                Some(Row::new(RowKey::of((rival, name)), Subject::Item(theirs).into(), cells))
            });
            names.entry(rival).or_default().extend(rows);
        }
    }
    let mut names = Vec::from_iter(names);
    names.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    let row = |(rival, mut names): (RootId, Vec<Row<Destination>>)| {
        names.sort_by_cached_key(|row| row.cells[0].line.text());
        let label = Line::new().strong(&world.roots[rival].label);
        let cells = vec![label.into(), Cell::number(names.len(), Tone::Plain), Cell::default()];
        Row::new(RowKey::of(rival), Subject::Root(rival).into(), cells).holding(names)
    };
    Table::new(&RIVAL_COLUMNS, names.into_iter().map(row)).or_else([Line::new().dim(if_none)])
}
