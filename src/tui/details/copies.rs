//! The copies of one name, and how they differ.

use crate::analysis::code::{ClassIn, compare_code};
use crate::analysis::likeness::{self, Relation, relation};
use crate::model::{Kind, LoaderId, Name};
use crate::report::code::comparison::Layout;
use crate::report::{self, Line, wording};
use crate::resolve::{contest, copies};
use crate::tui::live;
use crate::tui::subject::{Destination, Subject};
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::{Item, World};

/// The limit on the copies that are compared. A name such as `META-INF/MANIFEST.MF` has hundreds.
const MAX_DIFFS: usize = 20;

const COLUMNS: [Column; 4] = [
    Column::word("state"),
    Column::text("root", Cut::Apart),
    Column::text("loader", Cut::Start).optional(),
    Column::word("compared with this"),
];

/// The copies of a name, in the order in which the initiating loader finds them.
pub fn table(world: &World, from: LoaderId, item: Item) -> Table<Destination> {
    let name = Name::of_file(world.file_name(item));
    let (winner, losers) = contest(world, from, name.kind, &name.path);
    let mut unseen = copies(world, name.kind, &name.path);
    unseen.retain(|copy| winner != Some(*copy) && !losers.contains(copy));
    let winner = winner.map(|copy| (copy, Line::new().good("● wins")));
    let losers = losers.iter().map(|&copy| (copy, Line::new().plain("○ shadowed")));
    let unseen = unseen.iter().map(|&copy| (copy, Line::new().dim("· not visible")));
    let row = |(copy, fate): (Item, Line)| {
        let is_this = copy.root == item.root;
        let fate = if world.loaded_class(copy).is_some() { live::loaded() } else { fate };
        let likeness = match is_this {
            true => Cell::from(Line::new().accent("this one")),
            false => {
                let relation = relation(world, name.kind, item, copy);
                let is_comparable = name.kind == Kind::Class && relation == Relation::Differs;
                let code = is_comparable.then(|| compare_code(ClassIn { world, item }, ClassIn { world, item: copy }));
                Cell::weighing(relation as usize, report::diff::verdict(relation, code.as_slice()))
            }
        };
        let (root, loader) =
            (Line::new().plain(world.label(copy)), Line::new().accent(wording::loader_of(world, copy)));
        let link = if is_this { Destination::walk_to(world, from, copy) } else { Subject::Item(copy).into() };
        Row::new(RowKey::of(copy), link, vec![fate.into(), root.into(), loader.into(), likeness])
    };
    Table::new(&COLUMNS, winner.into_iter().chain(losers).chain(unseen).map(row))
}

/// Compares the loaded copy with `item` or, if that is the loaded copy, with each copy that it shadows.
pub fn diff(world: &World, from: LoaderId, item: Item, width: usize) -> Vec<Line> {
    let name = Name::of_file(world.file_name(item));
    let from = if world.descends_from(from, world.loader_of(item)) { from } else { world.loader_of(item) };
    let (winner, mut losers) = contest(world, from, name.kind, &name.path);
    if losers.iter().any(|loser| loser.root == item.root) {
        losers.retain(|loser| loser.root == item.root);
    }
    let Some(winner) = winner.filter(|_| !losers.is_empty()) else {
        return vec![Line::new().plain(format!("{name} has no shadowed copy to compare."))];
    };
    let layout = Layout { width: Some(width), ..Layout::default() };
    let compared =
        |&loser: &Item| report::diff::lines(world, &name, &likeness::diff(world, name.kind, winner, loser), layout);
    let mut lines = losers.iter().take(MAX_DIFFS).map(compared).collect::<Vec<_>>().join(&Line::new());
    if losers.len() > MAX_DIFFS {
        lines.push(Line::new().dim("The Copies tab lists the others; open one to compare it."));
    }
    lines
}
