//! A row for each group, which unfolds into its names. The harmless groups share one row.

use crate::analysis::check::Severity;
use crate::analysis::coverage::Coverage;
use crate::analysis::duplicates::Group;
use crate::analysis::likeness::Relation;
use crate::model::LoaderId;
use crate::report::coverage::{all_clear, skipped_lines};
use crate::report::{Line, Tone, duplicates};
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::World;
use std::sync::Arc;

const RELATION_WIDTH: usize = 13;

const COLUMNS: [Column; 5] = [
    Column::word("severity"),
    Column::text("loaded", Cut::Apart).outline(),
    Column::text("shadowed", Cut::Apart),
    Column::number("names").optional(),
    Column::number("API").optional(),
];

/// With indices into the scene's groups, and into a group's members.
#[derive(Debug, Clone, Copy)]
pub enum Node {
    Group(usize),
    Member(usize, usize),
    Harmless,
}

pub fn table(world: &Arc<World>, from: LoaderId, groups: &Arc<[Group]>) -> Table<Node> {
    let first_harmless = groups.partition_point(|group| !group.is_harmless());
    let row = |at: usize| group_row(world, groups, at);
    let mut rows: Vec<Row<Node>> = (0..first_harmless).map(row).collect();
    if first_harmless < groups.len() {
        let harmless: Vec<&Group> = groups[first_harmless..].iter().collect();
        let cells = vec![severity(harmless[0]), Line::new().dim(duplicates::harmless_counts(&harmless)).into()];
        let heading = Row::new(RowKey::of("harmless"), Node::Harmless, cells);
        rows.push(heading.holding((first_harmless..groups.len()).map(row).collect()));
    }
    let coverage = Coverage::of_loaders(world, &[from]);
    let none = [all_clear(&coverage, "No duplicates")].into_iter();
    Table::new(&COLUMNS, rows).or_else(none.chain(skipped_lines(world, &coverage, "not checked", false)))
}

fn severity(group: &Group) -> Cell {
    let weight = Severity::Note as usize - group.severity() as usize + usize::from(!group.is_harmless());
    Cell::weighing(weight, duplicates::badge(group))
}

fn group_row(world: &Arc<World>, groups: &Arc<[Group]>, at: usize) -> Row<Node> {
    let group = &groups[at];
    let labels: Vec<&str> = group.roots.iter().map(|&root| world.roots[root].label.as_str()).collect();
    let more = if labels.len() > 2 { format!(" +{}", labels.len() - 2) } else { String::new() };
    let cells = vec![
        if group.is_harmless() { Cell::default() } else { severity(group) },
        Line::new().strong(labels[0]).into(),
        Line::new().plain(labels[1]).dim(more).into(),
        Cell::number(group.members.len(), Tone::Plain),
        Cell::number(group.count(|member| member.relation() == Relation::Api), Tone::Warn),
    ];
    let (key, groups) = (RowKey::of(&labels), groups.clone());
    let members = move |world: &Arc<World>| {
        let row = |(index, member)| {
            let (name, relation) = duplicates::member(world, member);
            let key = RowKey::of((key, name.text()));
            Row::new(
                key,
                Node::Member(at, index),
                vec![Cell::default(), relation.tab_to(RELATION_WIDTH).join(name).into()],
            )
        };
        groups[at].members.iter().enumerate().map(row).collect()
    };
    Row::new(key, Node::Group(at), cells).found_by(labels.join(" ")).unfolding(world, members)
}
