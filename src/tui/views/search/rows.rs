//! The rows that a query comes to.

use super::inside;
use crate::analysis::coverage::Coverage;
use crate::analysis::interpret;
use crate::link::CodeLocation;
use crate::model::{Kind, LoaderId, Name};
use crate::report::code::members::with_member;
use crate::report::coverage::no_result;
use crate::report::{self, Line, Tone};
use crate::resolve::{copies, find, walk};
use crate::search::{self, Found, MAX_CLASSES};
use crate::tui::command::Command;
use crate::tui::details::CODE;
use crate::tui::details::code::Focus;
use crate::tui::live::{self, Marks};
use crate::tui::session::{Scene, Study};
use crate::tui::subject::{Destination, Selection, Subject};
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Cell, Column, Row, RowKey, Table};
use crate::world::{Item, RootId, World};

const MAX_HITS: usize = 500;

const COLUMNS: [Column; 4] = [
    Column::text("name", Cut::Start),
    Column::text("where", Cut::Apart),
    Column::word("state"),
    Column::number("copies"),
];

#[derive(Clone)]
pub enum Hit {
    /// A name, with the copy that is loaded, or else one that is not visible.
    Name(Name, Option<Item>),
    Root(RootId),
    /// A member or a text inside a class or a resource.
    Inside(Item, Focus),
}

impl Hit {
    pub fn text(&self, world: &World) -> String {
        match self {
            Self::Name(name, _) => name.to_string(),
            Self::Root(root) => world.roots[*root].label.clone(),
            Self::Inside(item, focus) => with_member(&Name::of_file(world.file_name(*item)), focus.member).text(),
        }
    }

    /// What Enter does.
    pub fn opening(&self) -> &'static str {
        match self {
            Self::Name(..) => "walk",
            Self::Root(_) => "go to it",
            Self::Inside(..) => "read",
        }
    }

    pub fn command(&self) -> Command {
        match self {
            Self::Name(name, _) => Destination::walk(name.clone()).into(),
            Self::Root(root) => Command::Go(Subject::Root(*root).into()),
            Self::Inside(..) => Command::Zoom(CODE),
        }
    }

    pub fn selection(&self, scene: &Scene) -> Selection {
        match self {
            Self::Name(name, copy) => Selection::of_name(name.clone(), *copy),
            Self::Root(root) => Selection::of(&scene.world, Subject::Root(*root)),
            Self::Inside(class, focus) => {
                Selection::of(&scene.world, CodeLocation { class: *class, method: focus.member }.into())
            }
        }
    }
}

pub fn examples() -> Table<Hit> {
    let example = |(query, what): (&str, &str)| Line::indented(2).accent(query).pad_to(24).hang().plain(what);
    let examples = [
        ("ObjMap", "camel case, or any letter case"),
        ("oahcConf", "the package's initials first"),
        ("guava preconditions", "words of a class, its package or its jar"),
        ("Dataset.collect", "a member, a stack frame or an import, pasted"),
        ("#checkNotNull", "a method or a field, in any class"),
        ("grep timed out", "text in a string constant or a resource"),
        ("guava-14", "a jar, or a library inside one"),
        ("a.b.Missing", "any whole name, to see why it is not found"),
    ];
    let introduction =
        [Line::new().dim("Type to find a class, a resource or a jar. Typos are tolerated."), Line::new()];
    Table::new(&COLUMNS, []).or_else(introduction.into_iter().chain(examples.map(example)))
}

/// The search results. One row is the query itself, so that any name can be looked up: the first if it looks complete,
/// else the last.
pub fn table(study: &Study, from: LoaderId, query: &str, marks: &Marks) -> Table<Hit> {
    let world = &*study.world;
    let catalog = if marks.only_loaded { study.loaded_catalog() } else { study.catalog() };
    let mut hits = catalog.search(query, MAX_HITS);
    hits.retain(|hit| match hit.found {
        Found::Root(root, _) => !marks.only_loaded || world.loaded_count(root) != Some(0),
        Found::Name(_) => true,
    });
    let mut rows: Vec<Row<Hit>> = hits.iter().map(|hit| row(world, from, hit, marks)).collect();
    for row in rows.iter_mut().take(MAX_CLASSES) {
        if let Hit::Name(_, Some(class)) = row.value
            && let Some(focus) = inside::focus_in(world, class, query)
        {
            let member = focus.member.map(|member| format!("#{}", member.name())).unwrap_or_default();
            row.cells[0].line = std::mem::take(&mut row.cells[0].line).with(Tone::Match, member);
            row.value = Hit::Inside(class, focus);
        }
    }
    let typed = interpret(world, query, None);
    if marks.only_loaded && world.observed().is_some_and(|observed| observed.named(&typed.path).next().is_none()) {
        return Table::new(&COLUMNS, rows).or_else([live::nothing_loaded()]);
    }
    let absence = super::absence::remarks(world, query, &typed);
    let could_be_a_name = !query.contains([' ', '(', '#', '<', ':']);
    if could_be_a_name && hits.iter().all(|hit| hit.found != Found::Name(typed.clone())) {
        let at = if looks_complete(&typed, hits.first()) { 0 } else { rows.len() };
        let cells =
            vec![Line::new().plain(typed.to_string()).into(), Line::new().dim("look up this exact name").into()];
        rows.insert(at, Row::new(RowKey::of("as typed"), Hit::Name(typed, None), cells));
    }
    Table::new(&COLUMNS, rows).below(absence).or_else(no_result(
        world,
        &Coverage::of_files(world),
        "No class, resource or jar matches",
        false,
    ))
}

fn row(world: &World, from: LoaderId, hit: &search::Hit, marks: &Marks) -> Row<Hit> {
    let (key, value) = match &hit.found {
        Found::Root(root, _) => (RowKey::of((world.roots[*root].loader, &world.roots[*root].label)), Hit::Root(*root)),
        Found::Name(name) => {
            let any_copy = || copies(world, name.kind, &name.path).first().copied();
            (RowKey::of(name), Hit::Name(name.clone(), find(world, from, name.kind, &name.path).or_else(any_copy)))
        }
    };
    let copies = Some(report::search::copy_count(world, hit)).filter(|&copies| copies > 1);
    let cells = vec![
        report::search::name(world, hit).into(),
        report::search::location(world, hit, from).into(),
        state(world, from, hit, marks),
        Cell::number(copies.unwrap_or(0), Tone::Warn),
    ];
    Row::new(key, value, cells)
}

/// Whether the class that `from` gets is loaded, or how much of a jar is.
fn state(world: &World, from: LoaderId, hit: &search::Hit, marks: &Marks) -> Cell {
    let Some(observed) = world.observed() else { return Cell::default() };
    match &hit.found {
        &Found::Root(root, _) => live::share(world.loaded_count(root), world.roots[root].class_count()),
        Found::Name(name) if name.kind == Kind::Class && observed.named(&name.path).next().is_some() => {
            match report::observed::class_of(world, &walk(world, from, name)) {
                Some(class) => marks.of_class(class),
                None => Cell::weighing(1, Line::new().dim("○ elsewhere")),
            }
        }
        Found::Name(_) => Cell::default(),
    }
}

fn looks_complete(typed: &Name, best: Option<&search::Hit>) -> bool {
    let (path, parts) = (typed.path.to_lowercase(), typed.path.split(['.', '/']));
    let is_what_was_meant = best.is_some_and(|best| match &best.found {
        Found::Name(name) => {
            let own = name.path.to_lowercase();
            own.contains(&path) || path.starts_with(&format!("{own}/"))
        }
        Found::Root(..) => true,
    });
    parts.clone().count() > 2 && parts.clone().all(|part| part.len() > 1) && !is_what_was_meant
}
