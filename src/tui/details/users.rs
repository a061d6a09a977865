//! Who refers to a class, a member, a package or a root, as every loader that gets it sees it.

use crate::analysis::check::Analysis;
use crate::analysis::uses::{Standing, Topic, Use, Uses, uses, uses_from};
use crate::facts::{ClassName, Signature};
use crate::link::{Linker, subject};
use crate::model::{Kind, LoaderId};
use crate::report::wording::shortened;
use crate::report::{self, Line, Tone, count};
use crate::resolve::find;
use crate::tui::subject::{Destination, Subject};
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::{RootId, World};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

/// More uses than this are folded by root.
const FEW: usize = 12;
const MAX_OF_A_ROOT: usize = 2_000;

const COLUMNS: [Column; 4] = [
    Column::text("user", Cut::Start).outline(),
    Column::text("of", Cut::Start),
    Column::word("reached"),
    Column::text("root", Cut::Apart).optional(),
];

fn topic(world: &World, used: &Subject) -> Option<Topic> {
    Some(match used {
        Subject::Loader(_) => return None,
        Subject::Root(root) => Topic::Roots(vec![*root]),
        Subject::Package(_, package) => Topic::Package(package.clone()),
        Subject::Item(class) => Topic::Class(ClassName::of(world.class_name(*class))),
        Subject::Member { class, name, descriptor } => {
            Topic::typed(world, &subject(world.class_name(*class), Some(Signature::of(name, descriptor))))
        }
    })
}

fn gets(world: &World, from: LoaderId, used: &Subject) -> bool {
    match used.item() {
        Some(class) => find(world, from, Kind::Class, world.class_name(class)) == Some(class),
        None => world.descends_from(from, used.loader(world)),
    }
}

pub fn table(world: &Arc<World>, analysis: &Analysis, used: &Subject) -> Table<Destination> {
    let Some(topic) = topic(world, used) else { return Table::saying(Line::new()) };
    let (linker, own) = (Linker::new(world), used.loader(world));
    let initiators = world.spec.initiators.iter().copied().filter(|&from| gets(world, from, used));
    let mut found: Vec<Uses> =
        initiators.map(|from| uses_from(&linker, &analysis.links, &analysis.reach, from, &topic)).collect();
    if found.is_empty() && gets(world, own, used) {
        found = uses(world, &[own], &topic);
    }
    let Some(most_telling) =
        found.iter().max_by_key(|it| (matches!(it.standing, Standing::Reached(..)), it.uses.len()))
    else {
        return Table::saying(
            Line::new()
                .plain("This copy is shadowed, so nothing uses it. The Copies tab shows the one that is loaded."),
        );
    };
    let verdict = report::uses::verdict(world, &topic, most_telling);
    let mut seen = HashSet::new();
    let all = found.iter().flat_map(|it| &it.uses).filter(|one| seen.insert((one.caller, one.class, one.member)));
    let all: Vec<Use> = all.copied().collect();
    Table::new(&COLUMNS, rows(world, all)).below(verdict.first().cloned()).or_else(verdict)
}

fn rows(world: &Arc<World>, all: Vec<Use>) -> Vec<Row<Destination>> {
    if all.len() <= FEW {
        return all.iter().map(|one| row(world, one, Line::new().dim(world.label(one.caller.class)))).collect();
    }
    let mut by_root = BTreeMap::<RootId, Vec<Use>>::new();
    all.into_iter().for_each(|one| by_root.entry(one.caller.class.root).or_default().push(one));
    let reached = |uses: &[Use]| uses.iter().filter(|one| one.reached.is_some()).count();
    let mut groups: Vec<(RootId, Vec<Use>)> = by_root.into_iter().collect();
    groups.sort_by_cached_key(|(_, uses)| std::cmp::Reverse((reached(uses), uses.len())));
    let heading = |(root, uses): (RootId, Vec<Use>)| {
        let cut = if uses.len() > MAX_OF_A_ROOT {
            format!(", {} listed", report::grouped(MAX_OF_A_ROOT))
        } else {
            String::new()
        };
        let cells = vec![
            Line::new().strong(&world.roots[root].label).into(),
            Cell::weighing(uses.len(), Line::new().plain(count(uses.len(), "use")).dim(cut)),
            Cell::number(reached(&uses), Tone::Warn),
            Cell::default(),
        ];
        let members =
            move |world: &Arc<World>| uses.iter().take(MAX_OF_A_ROOT).map(|one| row(world, one, Line::new())).collect();
        Row::new(RowKey::of(root), Subject::Root(root).into(), cells).unfolding(world, members)
    };
    groups.into_iter().map(heading).collect()
}

fn row(world: &World, one: &Use, root: Line) -> Row<Destination> {
    let cells = vec![
        Line::new().plain(one.caller.name(world)).into(),
        Line::new().dim(shortened(&subject(one.class.as_str(), one.member))).into(),
        if one.reached.is_some() { Cell::weighing(1, Line::new().warn("●")) } else { Cell::default() },
        root.into(),
    ];
    Row::new(RowKey::of((one.caller, one.class, one.member)), Subject::from(one.caller).into(), cells)
}
