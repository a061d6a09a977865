//! Every library that the initiating loader sees, also those inside other jars, and those that are on no loader's path.
//!
//! ```text
//! │ library  version  state       where                           │
//! │ money    1.4      ● wins      money-1.4.jar                   │
//! │ money    2.0      ! partly    money-2.0.jar                   │
//! │ log-api  3.1      ○ shadowed  embedded in reports-all-5.2.jar │
//! │ log-api  2.0      · off path  old/shop.war!/WEB-INF/lib/l.jar │
//! ```

use crate::analysis::inventory::{Entry, Form, Inventory, OffPathCopy, State};
use crate::facts::Artifact;
use crate::model::OnDisk;
use crate::report::class::fact;
use crate::report::{Line, Tone, count, coverage, inventory as words, some_of};
use crate::tui::details::{self, ABOUT, Tab, Text};
use crate::tui::jobs::{Derived, Lane};
use crate::tui::live;
use crate::tui::session::{LiveRevision, Scene, Stamp};
use crate::tui::subject::{Destination, Selection, Subject};
use crate::tui::tabular::Tabular;
use crate::tui::view::Context;
use crate::tui::widgets::list::{Cell, Column, List, Row, RowKey, Table};
use crate::tui::widgets::{self, Cut};
use crate::world::World;
use std::sync::Arc;

const COLUMNS: [Column; 7] = [
    Column::text("library", Cut::Apart).outline(),
    Column::text("version", Cut::End),
    Column::word("state"),
    Column::text("where", Cut::Apart),
    Column::number("loaded"),
    Column::number("classes").optional(),
    Column::text("group", Cut::Start).optional(),
];

/// Sorts after every state on the class path.
const OFF_PATH_WEIGHT: usize = State::Unread as usize + 1;

#[derive(Clone, Copy)]
pub enum Node {
    /// An index into `Inventory::on_path`.
    OnPath(usize),
    /// An index into `Inventory::off_path`.
    OffPath(usize),
    /// The heading of those that are known only from metadata.
    Folded,
}

#[derive(Clone, Default)]
pub struct Libraries {
    latest: Derived<(Stamp, LiveRevision), Arc<Inventory>>,
    /// The inventory that the rows show. It stays while that of a later read of the JVM is on its way.
    inventory: Option<Arc<Inventory>>,
}

impl Libraries {
    fn entry(&self, node: Node) -> Option<&Entry> {
        let Node::OnPath(at) = node else { return None };
        self.inventory.as_ref()?.on_path.get(at)
    }
}

fn is_only_metadata(form: Form, classes: usize) -> bool {
    form != Form::Jar && classes == 0
}

/// A row, with what decides its place in the table.
struct Listed {
    order: (String, Form, usize),
    is_folded: bool,
    row: Row<Node>,
}

/// What a row shows of one copy.
struct Shown<'a> {
    artifact: &'a Artifact,
    form: Form,
    packages: &'a [String],
    classes: usize,
    /// `None` where that is unknown.
    loaded: Option<usize>,
    is_changed: bool,
    label: &'a str,
}

impl Shown<'_> {
    fn listed(self, key: RowKey, node: Node, weight: usize, state: Line) -> Listed {
        let Self { artifact, form, packages, classes, loaded, is_changed, label } = self;
        let prefix = if form == Form::Jar { String::new() } else { format!("{} in ", words::form_word(form)) };
        let cells = vec![
            Line::new().strong(&artifact.name).into(),
            words::version(artifact).into(),
            Cell::weighing(weight, state),
            Line::new().warn(if is_changed { "! " } else { "" }).accent(prefix).dim(label).into(),
            live::share(loaded, classes),
            Cell::number(if loaded.is_some() { 0 } else { classes }, Tone::Plain),
            Line::new().dim(artifact.group.as_deref().unwrap_or_default()).into(),
        ];
        Listed {
            order: (artifact.name.to_lowercase(), form, weight),
            is_folded: is_only_metadata(form, classes),
            row: Row::new(key, node, cells).found_by(packages.join(" ")),
        }
    }
}

fn table(world: &World, inventory: &Inventory, only_loaded: bool) -> Table<Node> {
    let mut listed = Vec::new();
    for (at, Entry { artifact, form, packages, classes, root, state, loaded, .. }) in
        inventory.on_path.iter().enumerate()
    {
        if only_loaded && *loaded == Some(0) {
            continue;
        }
        let is_changed = world.observed_root(*root).is_some_and(|root| root.on_disk != OnDisk::Same);
        let (label, loader) = (&world.roots[*root].label, world.roots[*root].loader);
        let key = RowKey::of((label, loader, artifact.to_string(), packages));
        let shown = Shown { artifact, form: *form, packages, classes: *classes, loaded: *loaded, is_changed, label };
        listed.push(shown.listed(key, Node::OnPath(at), *state as usize, words::state(*state)));
    }
    let off_path = if only_loaded { &[][..] } else { &inventory.off_path[..] };
    for (at, OffPathCopy { artifact, form, packages, classes, location, .. }) in off_path.iter().enumerate() {
        let key = RowKey::of((&location.path, artifact.to_string(), packages));
        let shown = Shown {
            artifact,
            form: *form,
            packages,
            classes: *classes,
            loaded: world.observed().map(|_| 0),
            is_changed: false,
            label: location.label(),
        };
        listed.push(shown.listed(key, Node::OffPath(at), OFF_PATH_WEIGHT, words::off_path_state()));
    }
    // A server's client jars bundle far more libraries than a deployment has, so those come last.
    listed.sort_by_cached_key(|one| (one.order.2 == OFF_PATH_WEIGHT, one.order.clone()));
    let (folded, shown): (Vec<_>, Vec<_>) = listed.into_iter().partition(|listed| listed.is_folded);
    let rows = |listed: Vec<Listed>| listed.into_iter().map(|listed| listed.row);
    let heading = Line::new().dim(format!("{} more, known only from metadata", folded.len()));
    let folded = (!folded.is_empty())
        .then(|| Row::new(RowKey::of("metadata"), Node::Folded, vec![heading.into()]).holding(rows(folded).collect()));
    let skipped = inventory.coverage.skipped().iter().map(|skipped| coverage::skipped(world, skipped));
    let skipped = some_of(skipped, 1);
    let warning = (!skipped.is_empty()).then(|| Line::new().warn("? not searched: ").hang().plain(skipped));
    let table = Table::new(&COLUMNS, rows(shown).chain(folded)).below(warning);
    if only_loaded {
        return table.or_else([live::nothing_loaded()]);
    }
    table.or_else(coverage::no_result(world, &inventory.coverage, "no library", true))
}

fn about(world: &World, entry: &Entry, inventory: &Inventory) -> Text {
    let mut text: Text = words::detail(world, entry).into_iter().map(Into::into).collect();
    let path = fact("path").plain(world.roots[entry.root].root.source.to_string());
    text.push(widgets::Entry::linked(path, Subject::Root(entry.root).into()));
    text.extend(other_copies(world, &entry.artifact, inventory));
    text
}

fn about_off_path(world: &World, copy: &OffPathCopy, inventory: &Inventory) -> Text {
    let detail = words::off_path_detail(copy).into_iter().map(Into::into);
    detail.chain(other_copies(world, &copy.artifact, inventory)).collect()
}

/// `artifact` is that of one of the inventory's own copies, which is left out.
fn other_copies(world: &World, artifact: &Artifact, inventory: &Inventory) -> Text {
    let is_other = |other: &Artifact| !std::ptr::eq(other, artifact) && other.is_same_library(artifact);
    let start = |text: &Text, other| fact(if text.is_empty() { "also here" } else { "" }).join(words::version(other));
    let mut text = Text::new();
    for other in inventory.on_path.iter().filter(|other| is_other(&other.artifact)) {
        let line = start(&text, &other.artifact).beside(words::state(other.state)).beside(words::place(world, other));
        text.push(widgets::Entry::linked(line, Subject::Root(other.root).into()));
    }
    for other in inventory.off_path.iter().filter(|other| is_other(&other.artifact)) {
        let line =
            start(&text, &other.artifact).beside(Line::new().plain("off path")).beside(words::off_path_place(other));
        text.push(line.into());
    }
    text
}

impl Tabular for Libraries {
    type Value = Node;

    const OPENING: &'static str = "go to its jar";
    const HAS_BRIEF_DETAILS: bool = true;

    fn tab(&self, _: Option<&Scene>) -> Line {
        Line::new().plain("Libraries")
    }

    fn title(&self, scene: &Scene) -> Line {
        let title = Line::new().strong("Libraries").beside(live::filter_note(scene));
        let Some(inventory) = &self.inventory else { return title };
        let on_path = inventory.on_path.iter().filter(|entry| !is_only_metadata(entry.form, entry.classes));
        let jars = on_path.clone().filter(|entry| entry.form == Form::Jar).count();
        let shadowed = on_path.clone().filter(|entry| matches!(entry.state, State::Partly | State::Shadowed)).count();
        let off_path = inventory.off_path.iter().filter(|copy| !is_only_metadata(copy.form, copy.classes)).count();
        let others = [(on_path.count() - jars, "bundled"), (shadowed, "with shadowed classes"), (off_path, "off path")];
        let others = others.into_iter().filter(|(number, _)| *number > 0);
        let others = others.map(|(number, words)| Line::new().dim(format!("{number} {words}")));
        others.fold(title.beside(Line::new().dim(count(jars, "jar"))), Line::beside)
    }

    fn footer(&self, scene: &Scene) -> Line {
        super::duplicates::worse_loader(scene)
    }

    fn refresh(&mut self, list: &mut List<Node>, context: &mut Context) {
        let scene = &*context.scene;
        let search = || scene.start(Lane::Names, |study, from| Arc::new(Inventory::of(&study.world, &[from])));
        let is_same_scene = self.latest.key().is_some_and(|(stamp, _)| *stamp == scene.stamp());
        if !scene.is_whole || !is_same_scene {
            self.inventory = None;
            list.set(Table::saying(Line::new().dim("Looking into the jars…")));
        }
        if let Some(inventory) = self.latest.collect().filter(|_| is_same_scene) {
            list.set(table(&scene.world, inventory, scene.only_loaded));
            self.inventory = Some(inventory.clone());
        }
        // An inventory that is under way is finished first, or a JVM that keeps loading classes would never get one.
        if scene.is_whole && !(is_same_scene && self.latest.is_pending()) {
            self.latest.follow((scene.stamp(), scene.live_revision()), search);
        }
    }

    fn selection(&self, node: &Node, scene: &Scene) -> Selection {
        if let (&Node::OffPath(at), Some(inventory)) = (node, &self.inventory) {
            let path = inventory.off_path.get(at).map(|copy| copy.location.path.clone());
            return Selection { text: path, ..Selection::default() };
        }
        let Some(entry) = self.entry(*node) else { return Selection::default() };
        Selection { text: Some(entry.artifact.to_string()), ..Selection::of(&scene.world, Subject::Root(entry.root)) }
    }

    fn details(&self, node: &Node, scene: &Scene) -> Vec<Tab> {
        match (*node, self.inventory.clone()) {
            (Node::OnPath(at), Some(all)) => {
                let mut tabs = details::tabs(&Subject::Root(all.on_path[at].root), scene);
                tabs[0] = Tab::new(ABOUT, move |study, _| about(&study.world, &all.on_path[at], &all));
                tabs
            }
            (Node::OffPath(at), Some(all)) => {
                vec![Tab::new(ABOUT, move |study, _| about_off_path(&study.world, &all.off_path[at], &all))]
            }
            _ => {
                let text = "A jar holds their Maven metadata, but none of its classes can be traced to them.";
                vec![Tab::new(ABOUT, move |_, _| vec![Line::new().plain(text)])]
            }
        }
    }

    fn open(&self, node: &Node, _: &Scene) -> Option<Destination> {
        Some(Subject::Root(self.entry(*node)?.root).into())
    }
}
