//! The rows of the loaders.

use super::tally::Tally;
use crate::model::{APP, LoaderId, LoaderState, NoticeLevel};
use crate::report::{Line, Tone, count, grouped, observed, tree};
use crate::tui::live;
use crate::tui::session::{Scene, UnloadedLoader};
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::World;
use std::sync::Arc;

/// In a running JVM with more loaders than this, those of the server are folded.
const MAX_UNFOLDED: usize = 24;

const COLUMNS: [Column; 5] = [
    Column::text("loader", Cut::End).outline(),
    Column::number("classes").optional(),
    Column::number("loaded"),
    Column::number("new"),
    Column::text("contains", Cut::End).optional(),
];
/// How many columns are shown where the loaders stand beside the roots.
pub const MAIN_COLUMNS: usize = 4;

#[derive(Clone)]
pub enum Node {
    Loader(LoaderId),
    /// The heading of the folded loaders.
    Others,
    Unloaded(Arc<UnloadedLoader>),
}

pub fn key(world: &World, loader: LoaderId) -> RowKey {
    RowKey::of(&world.loaders[loader].name)
}

fn others_key() -> RowKey {
    RowKey::of(())
}

pub fn has_many(world: &World) -> bool {
    world.observed().is_some() && world.loaders.len() > MAX_UNFOLDED
}

pub fn table(scene: &Scene, tally: &Tally) -> Table<Node> {
    let world = &scene.world;
    let has_loaded = |&id: &LoaderId| id == scene.from || observed::loaded_count(world, id) != Some(0);
    let listed: Vec<LoaderId> = world.loaders.indices().filter(|id| !scene.only_loaded || has_loaded(id)).collect();
    let in_tree: Vec<LoaderId> = listed.iter().copied().filter(|&id| !is_foldable(scene, id, tally)).collect();
    let is_in_tree = world.loaders_seen_from(&in_tree);

    let branches = tree::branches(world).into_iter().filter(|&(id, _)| is_in_tree[id]);
    let mut rows: Vec<Row<Node>> = branches.map(|(id, branch)| row(scene, id, branch, tally)).collect();
    rows.extend(others_row(scene, listed.into_iter().filter(|&id| !is_in_tree[id]).collect(), tally));
    let unloaded = scene.turnover().into_iter().flat_map(|turnover| turnover.unloaded_loaders.iter().rev());
    rows.extend(unloaded.map(unloaded_row));
    Table::new(&COLUMNS, rows)
}

/// True for a loader of a large server that is not an application's, and needs no attention.
fn is_foldable(scene: &Scene, id: LoaderId, tally: &Tally) -> bool {
    let world = &scene.world;
    let Some(loader) = world.observed().filter(|_| has_many(world)).map(|observed| &observed.loaders[id]) else {
        return false;
    };
    let is_new = scene.turnover().is_some_and(|turnover| turnover.is_new_loader(id));
    let has_errors = tally.among(world.loaders[id].roots.clone()).errors > 0;
    id > APP && !loader.is_application && loader.state == LoaderState::Active && !is_new && !has_errors
}

fn row(scene: &Scene, id: LoaderId, branch: Line, tally: &Tally) -> Row<Node> {
    let world = &scene.world;
    let is_new = scene.turnover().is_some_and(|turnover| turnover.is_new_loader(id));
    let tone = match state(world, id) {
        _ if id == scene.from => Tone::Strong,
        LoaderState::Active => Tone::Accent,
        LoaderState::Stopped | LoaderState::Absent => Tone::Warn,
    };
    let named = branch.strong(if is_new { "+ " } else { "" }).with(tone, tree::short_name(world, id));
    let classes = tree::class_count(world, id);
    let cells = vec![
        named.join(mark(world, id, tally)).into(),
        live::total_unless_observed(world, classes, Tone::Plain),
        live::share(observed::loaded_count(world, id), classes),
        live::added(new_classes(scene, id)),
        observed::loader_summary(world, id).beside(tree::loader_summary(world, id)).into(),
    ];
    Row::new(key(world, id), Node::Loader(id), cells)
}

fn others_row(scene: &Scene, mut loaders: Vec<LoaderId>, tally: &Tally) -> Option<Row<Node>> {
    let world = &scene.world;
    loaders.sort_by_key(|&id| &world.loaders[id].name);
    let sum = |of: &dyn Fn(LoaderId) -> usize| loaders.iter().map(|&id| of(id)).sum::<usize>();
    let loaded = sum(&|id| observed::loaded_count(world, id).unwrap_or(0));
    let cells = vec![
        Line::new().dim(count(loaders.len(), "other loader")).into(),
        Cell::default(),
        live::share(Some(loaded), sum(&|id| tree::class_count(world, id))),
        live::added(sum(&|id| new_classes(scene, id))),
        Cell::default(),
    ];
    let rows = loaders.iter().map(|&id| row(scene, id, Line::new(), tally)).collect();
    (!loaders.is_empty()).then(|| Row::new(others_key(), Node::Others, cells).holding(rows))
}

fn unloaded_row(loader: &Arc<UnloadedLoader>) -> Row<Node> {
    let name = loader.name.strip_prefix("webapp:").unwrap_or(&loader.name);
    let cells = vec![
        Line::new().strong("- ").dim(name).into(),
        Cell::default(),
        Line::new().dim("unloaded").into(),
        Line::new().accent(format!("-{}", grouped(loader.classes.len()))).into(),
        Cell::default(),
    ];
    Row::new(RowKey::of(("unloaded", loader.number)), Node::Unloaded(loader.clone()), cells)
}

fn new_classes(scene: &Scene, id: LoaderId) -> usize {
    scene.turnover().map_or(0, |turnover| turnover.new_classes_of(id))
}

fn state(world: &World, id: LoaderId) -> LoaderState {
    world.observed().map(|observed| observed.loaders[id].state).unwrap_or_default()
}

/// Whether anything is wrong in it.
fn mark(world: &World, loader: LoaderId, tally: &Tally) -> Line {
    let troubles = tally.among(world.loaders[loader].roots.clone());
    let level = world.notices.iter().filter(|notice| notice.loader == loader).map(|notice| notice.level).max();
    let is_inactive = state(world, loader) != LoaderState::Active;
    match level {
        _ if troubles.errors > 0 || level == Some(NoticeLevel::Fatal) => Line::new().bad(" ✗"),
        _ if troubles.warnings > 0 || level == Some(NoticeLevel::Doubt) || is_inactive => Line::new().warn(" !"),
        _ => Line::new(),
    }
}
