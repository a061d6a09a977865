//! Names that several roots contain, grouped by those roots, worst first.
//!
//! ```text
//! │ severity    loaded           shadowed       names  API │
//! │ ✗ error     ▸ money-1.4.jar  money-2.0.jar      3    1 │
//! │ · harmless  ▸ 1 group, 2 names, all identical          │
//! ```

mod rows;

use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::duplicates::Group;
use crate::model::Name;
use crate::report::{self, Line, count, grouped};
use crate::tui::details::{self, ABOUT, Tab, Text};
use crate::tui::live::{self, Marks};
use crate::tui::session::{Conflicts, Revision, Scene};
use crate::tui::subject::{Destination, Selection, Subject};
use crate::tui::tabular::Tabular;
use crate::tui::view::Context;
use crate::tui::widgets::list::{List, RowKey, Table};
use crate::world::{Item, World};
use rows::Node;
use std::sync::Arc;

const MAX_EXAMPLES: usize = 20;

#[derive(Clone, Default)]
pub struct Duplicates {
    made_from: Option<Revision>,
    /// The name of the initiating loader, which unlike its id outlasts a world.
    from: String,
    /// The row to select once there are groups.
    wanted: Option<RowKey>,
}

fn group<'s>(node: &Node, scene: &'s Scene) -> Option<&'s Group> {
    match *node {
        Node::Group(group) | Node::Member(group, _) => scene.groups()?.get(group),
        Node::Harmless => None,
    }
}

/// The winning copy of the name that breaks something, or else of the group's first.
fn representative(group: &Group) -> Item {
    match group.breaks.first() {
        Some(found) if found.is_now() => found.failing,
        Some(found) => found.working,
        None => group.members[0].winner,
    }
}

/// A group with the paths of its roots, and at most `limit` examples of each sort.
fn diagnostic(world: &World, group: &Group, limit: usize) -> Diagnostic {
    let mut diagnostic = Diagnostic { name: None, ..report::duplicates::diagnostic(world, group, limit) };
    for (at, &root) in group.roots.iter().enumerate() {
        let row = Row::root(if at == 0 { "Loaded" } else { "Shadowed" }, world, root);
        diagnostic.rows.push(Row { text: world.roots[root].root.source.to_string(), ..row });
    }
    diagnostic
}

fn about(world: &World, group: &Group) -> Text {
    // The references come last, so that a small window has room for the fix.
    let references = group.breaks.iter().take(MAX_EXAMPLES);
    let evidence = references.map(|found| report::duplicates::failing_reference(world, found)).collect();
    super::findings::about(world, &Diagnostic { evidence, ..diagnostic(world, group, 0) }, Vec::new())
}

/// The selection for the group that `pick` takes from `holder`. Sharing that saves a copy of the group for each frame.
pub(super) fn selection<H: Send + Sync + ?Sized + 'static>(
    holder: Arc<H>,
    pick: impl Fn(&H) -> &Group + Send + Sync + 'static,
    scene: &Scene,
) -> Selection {
    let (group, world) = (pick(&holder), &scene.world);
    let of_name = of_copy(world, group, representative(group));
    let text = Some(Subject::Root(group.roots[0]).text(world));
    Selection {
        text,
        diagnostic: Some(Arc::new(move |world| diagnostic(world, pick(&holder), MAX_EXAMPLES))),
        ..of_name
    }
}

fn of_copy(world: &World, group: &Group, item: Item) -> Selection {
    Selection {
        root: Some(group.roots[0]),
        remedy: group.finding.as_ref().and_then(|finding| finding.fix.remedy),
        ..Selection::of_name(Name::of_file(world.file_name(item)), Some(item))
    }
}

/// The details of the group that `pick` takes from `holder`.
pub(super) fn tabs<H: Send + Sync + ?Sized + 'static>(
    holder: Arc<H>,
    pick: impl Fn(&H) -> &Group + Send + 'static,
    scene: &Scene,
) -> Vec<Tab> {
    let of_class = details::tabs(&Subject::Item(representative(pick(&holder))), scene);
    let about = Tab::new(ABOUT, move |study, _| about(&study.world, pick(&holder)));
    [about].into_iter().chain(of_class.into_iter().filter(|tab| tab.name == details::DIFF)).collect()
}

/// For a view that shows one loader: says that another is worse.
pub(super) fn worse_loader(scene: &Scene) -> Line {
    let Some((loader, conflicts)) = scene.worse_loader() else { return Line::new() };
    let what = match conflicts {
        Conflicts { classes: 0, files, .. } => count(files, "conflicting file"),
        Conflicts { classes, .. } => count(classes, "conflicting class"),
    };
    let name = report::tree::short_name(&scene.world, loader);
    Line::new().warn(format!("! {name} is worse, with {what}: ")).accent("W").plain(" shows it")
}

impl Tabular for Duplicates {
    type Value = Node;

    const OPENING: &'static str = "walk";

    fn tab(&self, scene: Option<&Scene>) -> Line {
        let groups = scene.and_then(Scene::totals).map_or(&[][..], |totals| &totals.groups);
        let name = Line::new().plain("Duplicates");
        match Conflicts::of(groups) {
            _ if groups.is_empty() => name,
            Conflicts { errors: 0, warnings: 0, .. } => name.dim(format!(" {}", grouped(groups.len()))),
            Conflicts { errors: 0, warnings, .. } => name.warn(format!(" !{}", grouped(warnings))),
            Conflicts { errors, .. } => name.bad(format!(" ✗{}", grouped(errors))),
        }
    }

    fn footer(&self, scene: &Scene) -> Line {
        worse_loader(scene)
    }

    fn title(&self, scene: &Scene) -> Line {
        let initiator = Line::new().dim(format!("seen from {}", scene.world.loaders[scene.from].name));
        let state = if scene.is_ranked() { "" } else { "not yet checked" };
        Line::new()
            .strong("Duplicates")
            .beside(live::filter_note(scene))
            .beside(initiator)
            .beside(Line::new().warn(state))
    }

    fn refresh(&mut self, list: &mut List<Node>, context: &mut Context) {
        context.scene.analyse();
        let (scene, revision) = (&*context.scene, Some(context.scene.revision()));
        if self.made_from != revision {
            self.made_from = revision;
            let from = &scene.world.loaders[scene.from].name;
            if std::mem::replace(&mut self.from, from.clone()) != *from {
                *list = List::default();
            }
            list.set_ranked(match scene.groups() {
                Some(groups) => rows::table(&scene.world, scene.from, groups, &Marks::of(scene)),
                None => Table::saying(Line::new().dim("Comparing the copies…")),
            });
        }
        if let Some(key) = self.wanted.take_if(|_| scene.groups().is_some()) {
            list.select(key);
        }
    }

    fn selection(&self, node: &Node, scene: &Scene) -> Selection {
        match (*node, group(node, scene).zip(scene.groups())) {
            (Node::Group(at), Some((_, groups))) => selection(groups.clone(), move |groups| &groups[at], scene),
            (Node::Member(_, at), Some((group, _))) => of_copy(&scene.world, group, group.members[at].winner),
            _ => Selection::default(),
        }
    }

    fn details(&self, node: &Node, scene: &Scene) -> Vec<Tab> {
        match (*node, group(node, scene).zip(scene.groups())) {
            (Node::Group(at), Some((_, groups))) => tabs(groups.clone(), move |groups| &groups[at], scene),
            (Node::Member(_, at), Some((group, _))) => {
                let mut tabs = details::tabs(&Subject::Item(group.members[at].winner), scene);
                tabs.iter_mut().for_each(|tab| tab.is_default = tab.name == details::DIFF);
                tabs
            }
            _ => {
                let text = "Their copies are identical, or have the same API and the same code.";
                vec![Tab::new(ABOUT, move |_, _| vec![Line::new().plain(text)])]
            }
        }
    }

    fn open(&self, node: &Node, scene: &Scene) -> Option<Destination> {
        self.selection(node, scene).name.map(Destination::walk)
    }

    fn takes(&self, destination: &Destination) -> bool {
        matches!(destination, Destination::Duplicates { .. })
    }

    fn go_to(&mut self, destination: Destination, _: &mut List<Node>, context: &mut Context) {
        if let Destination::Duplicates { roots, .. } = destination {
            self.wanted = Some(rows::key(&context.scene.world, &roots));
        }
    }
}
