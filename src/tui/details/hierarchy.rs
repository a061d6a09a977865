//! What a class extends, and what extends it. Each name is resolved by the loader of the class that gives it.

use crate::model::name::{class_of_file, dotted, simple_name};
use crate::model::{Kind, Name};
use crate::report::Line;
use crate::resolve::find;
use crate::tui::subject::{Destination, Subject};
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Column, Row, RowKey, Table};
use crate::world::{Item, RootId, World};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet, VecDeque};

const COLUMNS: [Column; 3] = [
    Column::text("class", Cut::Start),
    Column::text("root", Cut::Apart),
    Column::text("through", Cut::Start).optional(),
];

/// The supertypes of a class, nearest first.
pub fn supertypes(world: &World, item: Item) -> Table<Destination> {
    let (mut rows, mut seen, mut pending) = (Vec::new(), HashSet::new(), VecDeque::from([item]));
    while let Some(subtype) = pending.pop_front() {
        let (Ok(class), from) = (world.class(subtype), world.loader_of(subtype)) else { continue };
        let through = (subtype != item).then_some(subtype);
        for name in class.superclass.iter().chain(class.interfaces()).map(|name| name.as_str()) {
            if !seen.insert(name.to_owned()) {
                continue;
            }
            let found = find(world, from, Kind::Class, name);
            pending.extend(found);
            rows.push(found.map_or_else(
                || {
                    let walk = Destination::Walk { name: Name::class(name), from: Some(from), versus: None };
                    row(world, name, Line::new().warn("not found"), through, walk)
                },
                |found| found_row(world, found, through),
            ));
        }
    }
    Table::new(&COLUMNS, rows).or_else([Line::new().dim("It extends nothing.")])
}

/// The subtypes of a class, nearest first. The JDK is searched only for the subtypes of its own classes.
pub fn subtypes(world: &World, item: Item) -> Table<Destination> {
    let could_extend_it = |root: &RootId| world.roots[item.root].in_jdk || !world.roots[*root].in_jdk;
    let roots: Vec<RootId> = world.roots.indices().filter(could_extend_it).collect();
    let edges: Vec<(Item, Item)> = roots.par_iter().flat_map_iter(|&root| extensions_in(world, root)).collect();
    let mut direct: HashMap<Item, Vec<Item>> = HashMap::new();
    for (supertype, subtype) in edges {
        direct.entry(supertype).or_default().push(subtype);
    }
    let (mut rows, mut seen, mut pending) = (Vec::new(), HashSet::from([item]), VecDeque::from([item]));
    while let Some(supertype) = pending.pop_front() {
        let mut subtypes = direct.remove(&supertype).unwrap_or_default();
        subtypes.retain(|&subtype| seen.insert(subtype));
        subtypes.sort_by_key(|&subtype| world.class_name(subtype));
        rows.extend(
            subtypes.iter().map(|&subtype| found_row(world, subtype, (supertype != item).then_some(supertype))),
        );
        pending.extend(subtypes);
    }
    Table::new(&COLUMNS, rows).or_else([Line::new().dim("No class extends or implements this copy.")])
}

/// Each class of the root, after each of its direct supertypes.
fn extensions_in(world: &World, root: RootId) -> Vec<(Item, Item)> {
    let Some(listing) = &world.roots[root].listing else { return Vec::new() };
    let mut edges = Vec::new();
    for entry in listing.distinct().filter(|&entry| class_of_file(listing.name(entry)).is_some()) {
        let subtype = Item { root, entry };
        let Ok(class) = world.class(subtype) else { continue };
        let names = class.superclass.iter().chain(class.interfaces()).map(|name| name.as_str());
        let found = names.filter_map(|name| find(world, world.roots[root].loader, Kind::Class, name));
        edges.extend(found.map(|supertype| (supertype, subtype)));
    }
    edges
}

fn found_row(world: &World, class: Item, through: Option<Item>) -> Row<Destination> {
    row(world, world.class_name(class), Line::new().dim(world.label(class)), through, Subject::Item(class).into())
}

fn row(world: &World, name: &str, place: Line, through: Option<Item>, link: Destination) -> Row<Destination> {
    let through = through.map_or("", |item| simple_name(world.class_name(item)));
    let key = RowKey::of((name, place.text()));
    Row::new(key, link, vec![Line::new().plain(dotted(name)).into(), place.into(), Line::new().dim(through).into()])
}
