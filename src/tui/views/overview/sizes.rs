//! The loaders and the jars, with a bar for the size of each.

use super::Node;
use crate::analysis::check::Severity;
use crate::model::LoaderId;
use crate::report::class::bytes;
use crate::report::{Line, Tone, count, observed, tree};
use crate::tui::live;
use crate::tui::session::Scene;
use crate::tui::subject::Subject;
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::{PlacedRoot, RootId, World};
use oxc_index::{IndexVec, index_vec};
use std::cmp::Reverse;

/// A server's other loaders share one row.
const MAX_LOADERS: usize = 16;
const MAX_JARS: usize = 50;

const LOADER_COLUMNS: [Column; 6] = [
    Column::text("loader", Cut::End).unsortable(),
    Column::bar(),
    Column::number("classes"),
    Column::number("loaded"),
    Column::number("conflicts").optional(),
    Column::text("contains", Cut::End).optional(),
];

/// How many of them are shown where the loaders stand beside the jars.
pub const MAIN_LOADER_COLUMNS: usize = 4;

const fn jar_columns(size: &'static str) -> [Column; 6] {
    [
        Column::text("jar", Cut::Apart),
        Column::bar(),
        Column::number(size),
        Column::number("classes").optional(),
        Column::number("loaded").optional(),
        Column::text("loader", Cut::Start).optional(),
    ]
}

const JAR_COLUMNS: [Column; 6] = jar_columns("size");
/// A capture has only the sizes of the files in a jar.
const CAPTURED_JAR_COLUMNS: [Column; 6] = jar_columns("unpacked");

/// For each loader, the worst of the findings that blame it.
fn severities(scene: &Scene) -> IndexVec<LoaderId, Severity> {
    let world = &scene.world;
    let mut worst = index_vec![Severity::Note; world.loaders.len()];
    for finding in scene.findings() {
        let loader = finding.roots.first().map_or(finding.from, |&root| world.roots[root].loader);
        worst[loader] = worst[loader].min(finding.severity);
    }
    for (id, loader) in world.observed().into_iter().flat_map(|observed| observed.loaders.iter_enumerated()) {
        if loader.state.needs_attention() {
            worst[id] = worst[id].min(Severity::Warning);
        }
    }
    worst
}

pub fn loaders(scene: &Scene) -> Table<Node> {
    let (world, severities) = (&scene.world, severities(scene));
    let classes: IndexVec<LoaderId, usize> = world.loaders.indices().map(|id| tree::class_count(world, id)).collect();
    let mut chosen: Vec<LoaderId> = world.loaders.indices().collect();
    let weight = |id: LoaderId| observed::loaded_count(world, id).unwrap_or(classes[id]);
    chosen.sort_by_cached_key(|&id| {
        (severities[id] != Severity::Error, world.is_minor(id), severities[id], Reverse(weight(id)))
    });
    chosen.truncate(MAX_LOADERS);
    let is_shown = world.loaders_seen_from(&chosen);
    let largest = classes.iter().copied().max().unwrap_or(0);
    let row = |(id, branch): (LoaderId, Line)| {
        let name = branch.accent(tree::short_name(world, id));
        let name = match severities[id] {
            Severity::Error => name.bad(" ✗"),
            Severity::Warning => name.warn(" !"),
            Severity::Note => name,
        };
        let loaded = observed::loaded_count(world, id);
        let conflicts = scene.totals().and_then(|totals| totals.by_loader.get(&id)).map_or(0, |it| it.classes);
        let cells = vec![
            name.into(),
            loaded.map_or(Cell::bar(classes[id], largest), |loaded| Cell::gauge(loaded, classes[id])),
            live::total_unless_observed(world, classes[id], Tone::Plain),
            live::share(loaded, classes[id]),
            Cell::number(conflicts, Tone::Warn),
            observed::loader_summary(world, id).beside(tree::loader_summary(world, id)).into(),
        ];
        Row::new(RowKey::of(&world.loaders[id].name), Node::Subject(Subject::Loader(id)), cells)
    };
    let rows = tree::branches(world).into_iter().filter(|&(id, _)| is_shown[id]).map(row);
    let others = is_shown.iter().filter(|&&is_shown| !is_shown).count();
    let heading = Line::new().dim(format!("and {}", count(others, "other loader")));
    let others = (others > 0).then(|| Row::new(RowKey::of(()), Node::Others, vec![heading.into()]));
    Table::new(&LOADER_COLUMNS, rows.chain(others))
}

fn unpacked_size(placed: &PlacedRoot) -> usize {
    placed.listing.iter().flat_map(|listing| listing.ids().map(|id| listing.size(id) as usize)).sum()
}

fn is_own_jar(placed: &PlacedRoot) -> bool {
    !placed.in_jdk && placed.root.source.is_jar() && placed.listing.is_some()
}

pub fn jars(scene: &Scene) -> Table<Node> {
    let world: &World = &scene.world;
    let jars = || world.roots.iter_enumerated().filter(|(_, placed)| is_own_jar(placed));
    let is_captured = jars().any(|(_, placed)| placed.jar_size().is_none());
    let size =
        |placed: &PlacedRoot| placed.jar_size().filter(|_| !is_captured).unwrap_or_else(|| unpacked_size(placed));
    let mut sizes: Vec<(RootId, usize)> = jars().map(|(root, placed)| (root, size(placed))).collect();
    sizes.sort_by_key(|&(root, size)| (Reverse(size), root));
    let total = Line::new().dim(format!("and {}", count(sizes.len().saturating_sub(MAX_JARS), "smaller jar")));
    let rest = (sizes.len() > MAX_JARS).then(|| Row::new(RowKey::of(()), Node::Others, vec![total.into()]));
    let largest = sizes.first().map_or(0, |&(_, size)| size);
    let has_several_loaders = sizes.iter().any(|&(root, _)| world.roots[root].loader != world.roots[sizes[0].0].loader);
    let row = |&(root, size): &(RootId, usize)| {
        let placed = &world.roots[root];
        let cells = vec![
            Line::new().plain(placed.root.source.file_name()).into(),
            Cell::bar(size, largest),
            Cell::weighing(size, Line::new().plain(bytes(size))),
            live::total_unless_observed(world, placed.class_count(), Tone::Dim),
            live::share(world.loaded_count(root), placed.class_count()),
            Line::new().accent(if has_several_loaders { tree::short_name(world, placed.loader) } else { "" }).into(),
        ];
        let key = RowKey::of((&placed.root.source, &world.loaders[placed.loader].name));
        Row::new(key, Node::Subject(Subject::Root(root)), cells)
    };
    let rows = sizes.iter().take(MAX_JARS).map(row).chain(rest);
    Table::new(if is_captured { &CAPTURED_JAR_COLUMNS } else { &JAR_COLUMNS }, rows)
}
