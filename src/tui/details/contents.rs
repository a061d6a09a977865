//! The files of a root, by package. The Loaders view unfolds the same rows.

use crate::model::name::{dotted, package_of, simple_name};
use crate::model::{Kind, Name};
use crate::report::class::bytes;
use crate::report::{Line, Tone};
use crate::resolve::find;
use crate::tui::subject::{Destination, Subject};
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::{Item, RootId, World};
use std::sync::Arc;

const COLUMNS: [Column; 4] = [
    Column::text("name", Cut::Start).outline(),
    Column::number("files"),
    Column::number("size"),
    Column::text("shadowed by", Cut::Apart),
];

/// Packages first, then `META-INF`, then the files at the top, whose package is empty.
pub fn packages(world: &World, root: RootId) -> Vec<(String, Vec<Item>)> {
    let Some(listing) = &world.roots[root].listing else { return Vec::new() };
    let mut files: Vec<_> = listing.distinct().map(|entry| (listing.name(entry), entry)).collect();
    files.retain(|(name, _)| !name.ends_with('/'));
    files.sort_by_cached_key(|&(name, _)| {
        let package = package_of(name);
        (package.is_empty(), package.starts_with("META-INF"), package, name.trim_end_matches(".class"))
    });
    let in_package = |files: &[(&str, _)]| {
        (package_of(files[0].0).to_owned(), files.iter().map(|&(_, entry)| Item { root, entry }).collect())
    };
    files.chunk_by(|a, b| package_of(a.0) == package_of(b.0)).map(in_package).collect()
}

/// A package's name with dots, unless no class could be in it.
pub fn package_name(package: &str) -> Line {
    Line::new().plain(if package.contains(['-', '.']) { package.to_owned() } else { dotted(package) })
}

pub fn file_name(world: &World, item: Item) -> Line {
    Line::new().plain(simple_name(&Name::of_file(world.file_name(item)).path))
}

/// The copy that shadows this one in its own loader. Each jar is expected to have its own `META-INF`.
pub fn shadowed_by(world: &World, item: Item) -> Option<Item> {
    let name = Name::of_file(world.file_name(item));
    let has_rivals = name.kind == Kind::Class || !name.path.starts_with("META-INF/");
    find(world, world.loader_of(item), name.kind, &name.path).filter(|winner| has_rivals && winner.root != item.root)
}

pub fn of_root(world: &Arc<World>, root: RootId) -> Table<Destination> {
    let mut rows = Vec::new();
    for (package, items) in packages(world, root) {
        if package.is_empty() {
            rows.extend(items.iter().map(|&item| file_row(world, item)));
            continue;
        }
        let size = items.iter().map(|&item| size_of(world, item)).sum();
        let cells = vec![
            package_name(&package).into(),
            Cell::number(items.len(), Tone::Plain),
            size_cell(size),
            Cell::default(),
        ];
        let row = Row::new(RowKey::of((&package, "/")), Subject::Package(root, package).into(), cells);
        rows.push(row.unfolding(world, move |world| items.iter().map(|&item| file_row(world, item)).collect()));
    }
    Table::new(&COLUMNS, rows).or_else([Line::new().dim("It is empty.")])
}

pub fn of_package(world: &World, root: RootId, package: &str) -> Table<Destination> {
    let own = packages(world, root).into_iter().filter(|(name, _)| name == package);
    Table::new(&COLUMNS, own.flat_map(|(_, items)| items).map(|item| file_row(world, item)))
}

fn size_of(world: &World, item: Item) -> usize {
    world.listing(item).size(item.entry) as usize
}

/// The cell for a size. It is blank for a folder, whose listing has no sizes.
fn size_cell(size: usize) -> Cell {
    Cell::weighing(size, Line::new().dim(if size == 0 { String::new() } else { bytes(size) }))
}

fn file_row(world: &World, item: Item) -> Row<Destination> {
    let rival = shadowed_by(world, item).map_or(Line::new(), |winner| Line::new().warn(world.label(winner)));
    let cells = vec![file_name(world, item).into(), Cell::default(), size_cell(size_of(world, item)), rival.into()];
    Row::new(RowKey::of(world.file_name(item)), Subject::Item(item).into(), cells)
}
