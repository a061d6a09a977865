//! A row for each group, which unfolds into its names. The harmless groups share one row.

use crate::analysis::check::Severity;
use crate::analysis::coverage::Coverage;
use crate::analysis::duplicates::{Duplicate, Group};
use crate::analysis::likeness::Relation;
use crate::model::{Kind, LoadedClass, LoaderId};
use crate::report::coverage::{all_clear, skipped_lines};
use crate::report::{Line, Tone, duplicates};
use crate::tui::live::{self, Marks};
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::{RootId, World};
use std::sync::Arc;

const RELATION_WIDTH: usize = 14;

const fn columns(winner: &'static str) -> [Column; 7] {
    [
        Column::word("severity"),
        Column::text(winner, Cut::Apart).outline(),
        Column::text("shadowed", Cut::Apart),
        Column::number("loaded"),
        Column::number("names").optional(),
        Column::number("API").optional(),
        Column::number("code").optional(),
    ]
}

const COLUMNS: [Column; 7] = columns("loaded");
/// In a JVM that was observed, "loaded" is a count, and the winner may not be loaded at all.
const OBSERVED_COLUMNS: [Column; 7] = columns("wins");

/// With indices into the scene's groups, and into a group's members.
#[derive(Debug, Clone, Copy)]
pub enum Node {
    Group(usize),
    Member(usize, usize),
    Harmless,
}

pub fn key(world: &World, roots: &[RootId]) -> RowKey {
    RowKey::of(roots.iter().map(|&root| &world.roots[root].label).collect::<Vec<_>>())
}

pub fn table(world: &Arc<World>, from: LoaderId, groups: &Arc<[Group]>, marks: &Marks) -> Table<Node> {
    let shown = (0..groups.len()).filter(|&at| !marks.only_loaded || loaded_count(world, &groups[at]) != Some(0));
    let (harmless, harmful): (Vec<usize>, Vec<usize>) = shown.partition(|&at| groups[at].is_harmless());
    let row = |at: usize| group_row(world, groups, at, marks);
    let mut rows: Vec<Row<Node>> = harmful.into_iter().map(row).collect();
    if !harmless.is_empty() {
        let folded: Vec<&Group> = harmless.iter().map(|&at| &groups[at]).collect();
        let cells = vec![severity(folded[0]), Line::new().dim(duplicates::harmless_counts(&folded)).into()];
        let heading = Row::new(RowKey::of("harmless"), Node::Harmless, cells);
        rows.push(heading.holding(harmless.into_iter().map(row).collect()));
    }
    let table = Table::new(if world.observed().is_some() { &OBSERVED_COLUMNS } else { &COLUMNS }, rows);
    if !groups.is_empty() {
        return table.or_else([live::nothing_loaded()]);
    }
    let coverage = Coverage::of_loaders(world, &[from]);
    let none = [all_clear(&coverage, "No duplicates")].into_iter();
    table.or_else(none.chain(skipped_lines(world, &coverage, "not checked", false)))
}

/// The class that the JVM has loaded from any of a name's copies.
fn loaded_class<'w>(world: &'w World, member: &Duplicate) -> Option<&'w LoadedClass> {
    let shadowed = member.shadowed.iter().map(|&(copy, _)| copy);
    [member.winner].into_iter().chain(shadowed).find_map(|copy| world.loaded_class(copy))
}

fn loaded_count(world: &World, group: &Group) -> Option<usize> {
    world.observed().map(|_| group.count(|member| loaded_class(world, member).is_some()))
}

fn severity(group: &Group) -> Cell {
    let weight = Severity::Note as usize - group.severity() as usize + usize::from(!group.is_harmless());
    Cell::weighing(weight, duplicates::badge(group))
}

fn group_row(world: &Arc<World>, groups: &Arc<[Group]>, at: usize, marks: &Marks) -> Row<Node> {
    let group = &groups[at];
    let labels: Vec<&str> = group.roots.iter().map(|&root| world.roots[root].label.as_str()).collect();
    let more = if labels.len() > 2 { format!(" +{}", labels.len() - 2) } else { String::new() };
    let cells = vec![
        if group.is_harmless() { Cell::default() } else { severity(group) },
        Line::new().strong(labels[0]).into(),
        Line::new().plain(labels[1]).dim(more).into(),
        live::share(loaded_count(world, group), group.count(|member| member.kind == Kind::Class)),
        Cell::number(group.members.len(), Tone::Plain),
        Cell::number(group.count(|member| member.relation() == Relation::Api), Tone::Warn),
        Cell::number(group.count(Duplicate::has_different_code), Tone::Warn),
    ];
    let (key, groups, marks) = (key(world, &group.roots), groups.clone(), marks.clone());
    let members = move |world: &Arc<World>| {
        let row = |(index, member)| {
            let (name, relation) = duplicates::member(world, member);
            let key = RowKey::of((key, name.text()));
            let name =
                name.beside(loaded_class(world, member).map(|class| marks.of_class(class).line).unwrap_or_default());
            Row::new(
                key,
                Node::Member(at, index),
                vec![Cell::default(), relation.tab_to(RELATION_WIDTH).join(name).into()],
            )
        };
        let is_shown = |(_, member): &(usize, &Duplicate)| !marks.only_loaded || loaded_class(world, member).is_some();
        groups[at].members.iter().enumerate().filter(is_shown).map(row).collect()
    };
    Row::new(key, Node::Group(at), cells).found_by(labels.join(" ")).unfolding(world, members)
}
