//! Names that several roots contain, grouped by those roots, worst first.
//!
//! ```text
//! │ severity    loaded           shadowed       names  API │
//! │ ✗ error     ▸ money-1.4.jar  money-2.0.jar      3    1 │
//! │ · harmless  ▸ 1 group, 2 names, all identical          │
//! ```

mod rows;

use crate::analysis::check::Severity;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::duplicates::Group;
use crate::model::Name;
use crate::report::{self, Line, grouped};
use crate::tui::details::{self, ABOUT, Tab, Text};
use crate::tui::live::{self, Marks};
use crate::tui::session::{Revision, Scene};
use crate::tui::subject::{Destination, Selection, Subject};
use crate::tui::tabular::Tabular;
use crate::tui::view::Context;
use crate::tui::widgets::list::{List, Table};
use crate::world::{Item, World};
use rows::Node;

#[derive(Clone, Default)]
pub struct Duplicates {
    made_from: Option<Revision>,
    /// The name of the initiating loader, which unlike its id outlasts a world.
    from: String,
}

fn group<'s>(node: &Node, scene: &'s Scene) -> Option<&'s Group> {
    match *node {
        Node::Group(group) | Node::Member(group, _) => scene.groups()?.get(group),
        Node::Harmless => None,
    }
}

/// The winning copy of the row's name. A group stands for the name that breaks something, or else for its first.
fn winner(node: &Node, group: &Group) -> Item {
    match (node, group.breaks.first()) {
        (Node::Member(_, member), _) => group.members[*member].winner,
        (_, Some(found)) if found.is_now() => found.failing,
        (_, Some(found)) => found.working,
        (_, None) => group.members[0].winner,
    }
}

fn about(world: &World, group: &Group) -> Text {
    const MAX_EXAMPLES: usize = 20;
    // The references come last, so that a small window has room for the fix.
    let mut diagnostic = Diagnostic { name: None, ..report::duplicates::diagnostic(world, group, 0) };
    let references = group.breaks.iter().take(MAX_EXAMPLES);
    diagnostic.evidence = references.map(|found| report::duplicates::failing_reference(world, found)).collect();
    for (at, &root) in group.roots.iter().enumerate() {
        let row = Row::root(if at == 0 { "Loaded" } else { "Shadowed" }, world, root);
        diagnostic.rows.push(Row { text: world.roots[root].root.source.to_string(), ..row });
    }
    super::findings::about(world, &diagnostic, Vec::new())
}

impl Tabular for Duplicates {
    type Value = Node;

    const OPENING: &'static str = "walk";

    fn tab(&self, scene: Option<&Scene>) -> Line {
        let groups = scene.and_then(Scene::groups).into_iter().flat_map(|groups| groups.iter());
        let of = |severity| groups.clone().filter(|group| group.severity() == severity).count();
        let name = Line::new().plain("Duplicates");
        match (of(Severity::Error), of(Severity::Warning)) {
            (0, 0) => name,
            (0, warnings) => name.warn(format!(" !{}", grouped(warnings))),
            (errors, _) => name.bad(format!(" ✗{}", grouped(errors))),
        }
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
            list.set(match scene.groups() {
                Some(groups) => rows::table(&scene.world, scene.from, groups, &Marks::of(scene)),
                None => Table::saying(Line::new().dim("Comparing the copies…")),
            });
        }
    }

    fn selection(&self, node: &Node, scene: &Scene) -> Selection {
        let (Some(group), world) = (group(node, scene), &scene.world) else { return Selection::default() };
        let item = winner(node, group);
        let of_name = Selection::of_name(Name::of_file(world.file_name(item)), Some(item));
        let path = matches!(node, Node::Group(_)).then(|| Subject::Root(group.roots[0]).text(world));
        Selection {
            root: Some(group.roots[0]),
            remedy: group.finding.as_ref().and_then(|finding| finding.fix.remedy),
            text: path.or(of_name.text.clone()),
            ..of_name
        }
    }

    fn details(&self, node: &Node, scene: &Scene) -> Vec<Tab> {
        match (node, group(node, scene).zip(scene.groups().cloned())) {
            (&Node::Group(at), Some((group, groups))) => {
                let mut tabs = vec![Tab::new(ABOUT, move |study, _| about(&study.world, &groups[at]))];
                let of_class = details::tabs(&Subject::Item(winner(node, group)), scene);
                tabs.extend(of_class.into_iter().filter(|tab| tab.name == details::DIFF));
                tabs
            }
            (_, Some((group, _))) => {
                let mut tabs = details::tabs(&Subject::Item(winner(node, group)), scene);
                tabs.sort_by_key(|tab| tab.name != details::DIFF);
                tabs
            }
            (_, None) => {
                let text = "Their copies are identical, or have the same API and the same code.";
                vec![Tab::new(ABOUT, move |_, _| vec![Line::new().plain(text)])]
            }
        }
    }

    fn open(&self, node: &Node, scene: &Scene) -> Option<Destination> {
        self.selection(node, scene).name.map(Destination::walk)
    }
}
