//! What a jar or a folder depends on: the roots that its classes refer to.

use crate::analysis::check::Analysis;
use crate::analysis::uses::{Dependency, Outgoing, dependencies};
use crate::report::wording::{class, shortened};
use crate::report::{Line, Tone, count};
use crate::tui::subject::{Destination, Subject};
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::{RootId, World};
use std::collections::HashSet;
use std::sync::Arc;

const COLUMNS: [Column; 4] = [
    Column::text("root, class", Cut::Start).outline(),
    Column::number("classes"),
    Column::number("reached"),
    Column::text("used in", Cut::Start).optional(),
];

pub fn table(world: &Arc<World>, analysis: &Analysis, root: RootId) -> Table<Destination> {
    let links = &analysis.links;
    if !links.roots.contains(&root) {
        return Table::saying(Line::new().dim("Its code is not linked: it is in the JDK, or no application sees it."));
    }
    let missing: HashSet<_> =
        links.broken[links.broken_in(root)].iter().filter_map(|link| link.missing_class()).collect();
    let preface = (!missing.is_empty()).then(|| {
        Line::new()
            .warn("! ")
            .hang()
            .plain(format!("It also refers to {} that its loader lacks.", count(missing.len(), "class")))
    });
    let heading = |dependency: Dependency| {
        let placed = &world.roots[dependency.root];
        let cells = vec![
            Line::new().with(if placed.in_jdk { Tone::Dim } else { Tone::Strong }, &placed.label).into(),
            Cell::number(dependency.references.len(), Tone::Plain),
            Cell::number(dependency.reached(), Tone::Warn),
            Cell::default(),
        ];
        let heading = Row::new(RowKey::of(dependency.root), Subject::Root(dependency.root).into(), cells);
        heading
            .unfolding(world, move |world: &Arc<World>| dependency.references.iter().map(|it| row(world, it)).collect())
    };
    let rows = dependencies(world, links, &analysis.reach, root).into_iter().map(heading);
    Table::new(&COLUMNS, rows).below(preface).or_else([Line::new().dim("None of its classes refers to another root.")])
}

fn row(world: &World, &(one, is_reached): &(Outgoing, bool)) -> Row<Destination> {
    let cells = vec![
        Line::new().plain(class(world, one.target)).into(),
        Cell::default(),
        if is_reached { Cell::weighing(1, Line::new().warn("●")) } else { Cell::default() },
        Line::new().dim(shortened(&one.caller.name(world))).into(),
    ];
    Row::new(RowKey::of(one.target), Subject::Item(one.target).into(), cells)
}
