//! The rows of the loaders.

use super::tally::Tally;
use crate::model::{APP, LoaderId, LoaderState, NoticeLevel};
use crate::report::{Line, Tone, grouped, observed, tree};
use crate::tui::live;
use crate::tui::session::{Scene, UnloadedLoader};
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::World;
use std::collections::BTreeMap;
use std::sync::Arc;

/// With more loaders than this, those of the server are folded.
const MAX_UNFOLDED: usize = 24;
/// So many folded loaders whose names start alike make a group.
const MIN_GROUP: usize = 4;
/// How many parts of a dotted name a group may share, such as the three of `org.jboss.as`.
const GROUP_NAME_PARTS: [usize; 2] = [3, 2];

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
    /// The heading of some folded loaders.
    Group,
    Unloaded(Arc<UnloadedLoader>),
}

pub fn key(world: &World, loader: LoaderId) -> RowKey {
    RowKey::of(&world.loaders[loader].name)
}

pub fn has_many(world: &World) -> bool {
    world.loaders.len() > MAX_UNFOLDED && (world.observed().is_some() || world.has_graph())
}

pub fn table(scene: &Scene, tally: &Tally) -> Table<Node> {
    let world = &scene.world;
    let has_loaded = |&id: &LoaderId| id == scene.from || observed::loaded_count(world, id) != Some(0);
    let listed: Vec<LoaderId> = world.loaders.indices().filter(|id| !scene.only_loaded || has_loaded(id)).collect();
    let in_tree: Vec<LoaderId> = listed.iter().copied().filter(|&id| !is_foldable(scene, id, tally)).collect();
    let mut is_in_tree = vec![false; world.loaders.len()];
    in_tree.iter().flat_map(|&id| world.spec.ancestry(id)).for_each(|id| is_in_tree[id.index()] = true);

    let branches = tree::branches_among(world, |id| is_in_tree[id.index()]).into_iter();
    let mut rows: Vec<Row<Node>> = branches.map(|(id, branch)| row(scene, id, branch, tally)).collect();
    rows.extend(others_row(scene, listed.into_iter().filter(|&id| !is_in_tree[id.index()]).collect(), tally));
    let unloaded = scene.turnover().into_iter().flat_map(|turnover| turnover.unloaded_loaders.iter().rev());
    rows.extend(unloaded.map(unloaded_row));
    Table::new(&COLUMNS, rows)
}

/// True for a loader of a large server that is not an application's, and needs no attention.
fn is_foldable(scene: &Scene, id: LoaderId, tally: &Tally) -> bool {
    let world = &scene.world;
    if !has_many(world) {
        return false;
    }
    let is_new = scene.turnover().is_some_and(|turnover| turnover.is_new_loader(id));
    let has_errors = tally.among(world.loaders[id].roots.clone()).errors > 0;
    id > APP && world.is_minor(id) && !state(world, id).needs_attention() && !is_new && !has_errors
}

fn row(scene: &Scene, id: LoaderId, branch: Line, tally: &Tally) -> Row<Node> {
    let world = &scene.world;
    let is_new = scene.turnover().is_some_and(|turnover| turnover.is_new_loader(id));
    let tone = match state(world, id) {
        _ if id == scene.from => Tone::Strong,
        LoaderState::Active => Tone::Accent,
        LoaderState::Unused => Tone::Dim,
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
    let example = *loaders.get(loaders.len() / 2)?;
    let mut rows = Vec::new();
    for (family, members) in families(world, &loaders) {
        let member_rows = members.iter().map(|&id| row(scene, id, Line::new(), tally)).collect();
        match family {
            Some(family) => {
                let heading = Line::new().plain(format!("{family}.*")).dim(format!(" {}", members.len()));
                rows.push(group_row(scene, RowKey::of(("group", family)), heading, &members).holding(member_rows));
            }
            None => rows.extend(member_rows),
        }
    }
    let heading = Line::new().dim(tree::server_loaders(world, example, loaders.len()));
    Some(group_row(scene, RowKey::of(()), heading, &loaders).holding(rows))
}

/// The loaders by the start of their names, in the order of those. A loader that is in no group has no such start.
fn families<'a>(world: &'a World, loaders: &[LoaderId]) -> Vec<(Option<&'a str>, Vec<LoaderId>)> {
    let name = |id: LoaderId| world.loaders[id].name.as_str();
    let (mut families, mut rest) = (Vec::new(), loaders.to_vec());
    for parts in GROUP_NAME_PARTS {
        let start = |id: LoaderId| name(id).match_indices(['.', '_']).nth(parts - 1).map(|(end, _)| &name(id)[..end]);
        let mut by_start: BTreeMap<Option<&str>, Vec<LoaderId>> = BTreeMap::new();
        std::mem::take(&mut rest).into_iter().for_each(|id| by_start.entry(start(id)).or_default().push(id));
        for (start, mut members) in by_start {
            members.sort_by_key(|&id| name(id));
            match start.is_some() && members.len() >= MIN_GROUP {
                true => families.push((start, members)),
                false => rest.extend(members),
            }
        }
    }
    families.extend(rest.into_iter().map(|id| (None, vec![id])));
    families.sort_by_key(|(start, members)| start.unwrap_or(name(members[0])));
    families
}

fn group_row(scene: &Scene, key: RowKey, heading: Line, loaders: &[LoaderId]) -> Row<Node> {
    let world = &scene.world;
    let classes = loaders.iter().map(|&id| tree::class_count(world, id)).sum();
    let cells = vec![
        heading.into(),
        live::total_unless_observed(world, classes, Tone::Dim),
        live::share(loaders.iter().map(|&id| observed::loaded_count(world, id)).sum(), classes),
        live::added(loaders.iter().map(|&id| new_classes(scene, id)).sum()),
        Cell::default(),
    ];
    Row::new(key, Node::Group, cells)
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
    let is_inactive = state(world, loader).needs_attention();
    match level {
        _ if troubles.errors > 0 || level == Some(NoticeLevel::Fatal) => Line::new().bad(" ✗"),
        _ if troubles.warnings > 0 || level == Some(NoticeLevel::Doubt) || is_inactive => Line::new().warn(" !"),
        _ => Line::new(),
    }
}
