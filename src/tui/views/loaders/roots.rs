//! The rows of one loader's roots, which unfold into packages and files.

use super::tally::Tally;
use crate::model::name::package_of;
use crate::model::{LoaderId, Source};
use crate::report::class::bytes;
use crate::report::{Line, Tone, count, observed, tree};
use crate::tui::details::contents;
use crate::tui::live::{self, Marks};
use crate::tui::subject::Subject;
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::{Item, RootId, World};
use std::collections::BTreeMap;
use std::sync::Arc;

const COLUMNS: [Column; 9] = [
    Column::number("#").unsortable(),
    Column::text("root", Cut::Apart).outline(),
    Column::number("classes"),
    Column::number("loaded"),
    Column::number("new"),
    Column::number("size").optional(),
    Column::number("shadowed").preferred(),
    Column::word("findings"),
    Column::text("origin", Cut::End).optional(),
];

fn key(world: &World, root: RootId, within: &str) -> RowKey {
    RowKey::of((&world.roots[root].root.source, within))
}

fn modules_key() -> RowKey {
    RowKey::of("the JDK's modules")
}

fn absent_key() -> RowKey {
    RowKey::of("absent")
}

fn is_a_jdk_module(world: &World, root: RootId) -> bool {
    matches!(world.roots[root].root.source, Source::Module { .. })
}

/// False for a subject that the filter for loaded classes would leave out.
pub fn is_loaded(world: &World, subject: &Subject) -> bool {
    match (subject, subject.item()) {
        (_, Some(item)) => world.loaded_class(item).is_some(),
        (&Subject::Loader(loader), _) => observed::loaded_count(world, loader) != Some(0),
        (Subject::Package(root, package), _) => {
            let packages = contents::packages(world, *root).into_iter();
            packages
                .filter(|(name, _)| name == package)
                .flat_map(|(_, items)| items)
                .any(|item| world.loaded_class(item).is_some())
        }
        _ => subject.root().and_then(|root| world.loaded_count(root)) != Some(0),
    }
}

/// The rows to unfold, and last the subject's own.
pub fn path_to(world: &World, subject: &Subject) -> Vec<RowKey> {
    let Some(root) = subject.root() else { return Vec::new() };
    let mut path = Vec::from_iter(is_a_jdk_module(world, root).then(modules_key));
    path.extend(world.roots[root].is_missing_as_usual().then(absent_key));
    path.push(key(world, root, ""));
    if let Subject::Package(_, package) = subject {
        path.push(key(world, root, &format!("{package}/")));
    } else if let Some(file) = subject.item().map(|item| world.file_name(item)) {
        path.extend([key(world, root, &format!("{}/", package_of(file))), key(world, root, file)]);
    }
    path
}

/// The origin that most of the loader's roots share. It is shown once, in the title.
fn usual_origin(world: &World, loader: LoaderId) -> Option<String> {
    let roots = world.roots_of(loader);
    let has_own = roots.iter().any(|placed| !placed.in_jdk);
    let mut counts = BTreeMap::<String, usize>::new();
    for placed in roots.iter().filter(|placed| !(placed.is_missing_as_usual() || (has_own && placed.in_jdk))) {
        *counts.entry(tree::root_origin(placed).text()).or_default() += 1;
    }
    let all: usize = counts.values().sum();
    counts.into_iter().find(|(_, number)| number * 2 > all).map(|(origin, _)| origin)
}

/// What the rows of one loader have in common.
struct Shared<'a> {
    origin: Option<String>,
    /// How many of its roots have each.
    file_names: BTreeMap<String, usize>,
    tally: &'a Tally,
    marks: &'a Marks,
}

fn file_names(world: &World, loader: LoaderId) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for placed in world.roots_of(loader) {
        *counts.entry(placed.root.source.file_name()).or_default() += 1;
    }
    counts
}

pub fn title(world: &World, loader: LoaderId) -> Line {
    let name = Line::new().strong(tree::short_name(world, loader));
    let order = Line::new().plain(tree::policy(&world.loaders[loader].policy));
    name.beside(order).beside(Line::new().dim(usual_origin(world, loader).unwrap_or_default()))
}

pub fn table(world: &Arc<World>, loader: LoaderId, tally: &Tally, marks: &Marks) -> Table<Subject> {
    let shared = Shared { origin: usual_origin(world, loader), file_names: file_names(world, loader), tally, marks };
    let rows_of = |roots: Vec<RootId>| -> Vec<Row<Subject>> {
        let is_shown = |&(root, _): &(RootId, usize)| !marks.only_loaded || world.loaded_count(root) != Some(0);
        roots
            .into_iter()
            .zip(1..)
            .filter(is_shown)
            .map(|(root, number)| root_row(world, root, number, &shared))
            .collect()
    };
    let (absent, present): (Vec<RootId>, Vec<RootId>) =
        world.loaders[loader].roots.clone().partition(|&root| world.roots[root].is_missing_as_usual());
    let (modules, others): (Vec<RootId>, Vec<RootId>) =
        present.into_iter().partition(|&root| is_a_jdk_module(world, root));
    let mut rows = Vec::new();
    if modules.is_empty() || others.is_empty() {
        rows.extend(rows_of(modules));
    } else {
        let classes = modules.iter().map(|&root| world.roots[root].class_count()).sum();
        let name = Line::new().dim(format!("{} of the JDK", count(modules.len(), "module")));
        let cells = vec![
            Cell::default(),
            name.into(),
            live::total_unless_observed(world, classes, Tone::Dim),
            live::share(modules.iter().map(|&root| world.loaded_count(root)).sum(), classes),
            live::added(modules.iter().map(|&root| tally.new_classes[root]).sum()),
        ];
        rows.push(Row::new(modules_key(), Subject::Loader(loader), filled(cells)).holding(rows_of(modules)));
    }
    rows.extend(rows_of(others));
    rows.extend(folded_rows(world, loader));
    if !absent.is_empty() && !marks.only_loaded {
        let heading = Line::new().dim(format!("{} missing, listed only in a manifest", absent.len()));
        let row = Row::new(absent_key(), Subject::Loader(loader), vec![Cell::default(), heading.into()]);
        rows.push(row.holding(absent.into_iter().map(|root| root_row(world, root, 0, &shared)).collect()));
    }
    let no_roots = Line::new().dim("It has no jars or folders, so it only delegates to its parent.");
    let is_all_filtered = marks.only_loaded && !world.loaders[loader].roots.is_empty();
    Table::new(&COLUMNS, rows).or_else([if is_all_filtered { live::nothing_loaded() } else { no_roots }])
}

/// One row for the loader's generated classes, and one for its reflection loaders.
fn folded_rows(world: &World, loader: LoaderId) -> Vec<Row<Subject>> {
    let row = |(what, loaded): (String, Option<usize>)| {
        let cells = vec![Cell::default(), Line::new().dim(what).into(), Cell::default(), live::share(loaded, 0)];
        Row::new(RowKey::of(("folded", loaded.is_some())), Subject::Loader(loader), filled(cells))
    };
    observed::folded(world, loader).into_iter().map(row).collect()
}

/// Pads a row with empty cells, so that its last cell does not span the other columns.
fn filled(mut cells: Vec<Cell>) -> Vec<Cell> {
    cells.resize(COLUMNS.len(), Cell::default());
    cells
}

fn root_row(world: &Arc<World>, root: RootId, number: usize, shared: &Shared) -> Row<Subject> {
    let (placed, tally) = (&world.roots[root], shared.tally);
    // A label tells a jar from its namesakes in other loaders too, which here would only hide its name.
    let file_name = placed.root.source.file_name();
    let is_enough = placed.root.source.is_jar() && shared.file_names[&file_name] == 1;
    let name = Line::new().plain(if is_enough { &file_name } else { &placed.label });
    let change = observed::root_summary(world, root);
    let name = if change.width() > 0 { Line::new().warn("! ").join(name) } else { name };
    let mut cells = vec![Cell::number(number, Tone::Dim)];
    if placed.listing.is_none() && change.width() > 0 {
        // The file is gone, and the classes that were loaded from it are not.
        cells.extend([name.into(), Cell::default(), live::share(world.loaded_count(root), 0)]);
        cells.extend([
            live::added(tally.new_classes[root]),
            Cell::default(),
            Cell::default(),
            tally.troubles[root].cell(),
            change.into(),
        ]);
        return Row::new(key(world, root, ""), Subject::Root(root), cells);
    }
    if placed.listing.is_none() {
        cells.push(name.plain("  ").join(tree::root_summary(placed)).into());
        return Row::new(key(world, root, ""), Subject::Root(root), cells);
    }
    let origin = Some(tree::root_origin(placed)).filter(|origin| Some(origin.text()) != shared.origin);
    cells.extend([
        name.into(),
        live::total_unless_observed(world, placed.class_count(), Tone::Plain),
        live::share(world.loaded_count(root), placed.class_count()),
        live::added(tally.new_classes[root]),
        placed.jar_size().map(|size| Cell::weighing(size, Line::new().dim(bytes(size)))).unwrap_or_default(),
        Cell::number(tally.hidden[root], Tone::Warn),
        tally.troubles[root].cell(),
        change.beside(origin.unwrap_or_default()).into(),
    ]);
    let marks = shared.marks.clone();
    Row::new(key(world, root, ""), Subject::Root(root), cells)
        .unfolding(world, move |world| package_rows(world, root, &marks))
}

fn package_rows(world: &Arc<World>, root: RootId, marks: &Marks) -> Vec<Row<Subject>> {
    let mut rows = Vec::new();
    for (package, mut items) in contents::packages(world, root) {
        let classes = items.iter().filter(|&&item| world.file_name(item).ends_with(".class")).count();
        items.retain(|&item| marks.shows(world, item));
        if package.is_empty() || items.is_empty() {
            rows.extend(items.iter().map(|&item| file_row(world, item, marks)));
            continue;
        }
        let loaded: Vec<_> = items.iter().filter_map(|&item| world.loaded_class(item)).collect();
        let cells = vec![
            Cell::default(),
            contents::package_name(&package).into(),
            live::total_unless_observed(world, classes, Tone::Dim),
            live::share(world.observed().map(|_| loaded.len()), classes),
            live::added(loaded.iter().filter(|class| marks.is_new(class)).count()),
        ];
        let row = Row::new(key(world, root, &format!("{package}/")), Subject::Package(root, package), filled(cells));
        let marks = marks.clone();
        rows.push(row.unfolding(world, move |world| items.iter().map(|&item| file_row(world, item, &marks)).collect()));
    }
    rows
}

fn file_row(world: &World, item: Item, marks: &Marks) -> Row<Subject> {
    let state = world.loaded_class(item).map(|class| Line::new().plain("  ").join(marks.of_class(class).line));
    let rival = contents::shadowed_by(world, item);
    let remark = rival.map(|winner| Line::new().warn("  shadowed").dim(format!(" by {}", world.label(winner))));
    let name = contents::file_name(world, item).join(state.or(remark).unwrap_or_default());
    Row::new(key(world, item.root, world.file_name(item)), Subject::Item(item), vec![Cell::default(), name.into()])
}
