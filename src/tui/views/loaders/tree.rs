//! The rows of the loaders.

use super::tally::Tally;
use crate::model::{Gravity, LoaderId};
use crate::report::{Line, Tone, tree};
use crate::tui::session::Scene;
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::World;

const COLUMNS: [Column; 3] = [
    Column::text("loader", Cut::End),
    Column::number("classes").optional(),
    Column::text("contains", Cut::End).optional(),
];

pub fn key(world: &World, loader: LoaderId) -> RowKey {
    RowKey::of(&world.loaders[loader].name)
}

pub fn table(scene: &Scene, tally: &Tally) -> Table<LoaderId> {
    let world = &scene.world;
    let row = |(id, branch): (LoaderId, Line)| {
        let name = tree::short_name(world, id);
        let named = branch.with(if id == scene.from { Tone::Strong } else { Tone::Accent }, name);
        let cells = vec![
            named.join(mark(world, id, tally)).into(),
            Cell::number(tree::class_count(world, id), Tone::Plain),
            tree::loader_summary(world, id).into(),
        ];
        Row::new(key(world, id), id, cells)
    };
    Table::new(&COLUMNS, tree::branches(world).into_iter().map(row))
}

/// Whether anything is wrong in it.
fn mark(world: &World, loader: LoaderId, tally: &Tally) -> Line {
    let troubles = tally.among(world.loaders[loader].roots.clone());
    let gravity = world.notices.iter().filter(|notice| notice.loader == loader).map(|notice| notice.gravity).max();
    match gravity {
        _ if troubles.errors > 0 || gravity == Some(Gravity::Fatal) => Line::new().bad(" ✗"),
        _ if troubles.warnings > 0 || gravity == Some(Gravity::Doubt) => Line::new().warn(" !"),
        _ => Line::new(),
    }
}
