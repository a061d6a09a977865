//! Which keys will work on the selection. The key bar has room for a few of them, and the action menu lists all.

use super::{App, Focus};
use crate::report::Line;
use crate::resolve::copies;
use crate::tui::actions::{ANYWHERE, Action, Change, WHAT_IF};
use crate::tui::command::Command;
use crate::tui::keys::{DOWN, Hint, LEFT, RIGHT, UP};
use crate::tui::session::Scene;
use crate::tui::subject::{Selection, Subject};
use crate::tui::views;
use crate::tui::widgets::list::Column;
use crate::tui::widgets::{Choice, Cut, Picker};
use std::collections::HashSet;

const MENU_COLUMNS: [Column; 2] = [Column::text("action", Cut::End), Column::word("key")];

/// The menu lists these first, since they act on the selection.
const ON_THE_SELECTION: [(Action, &str); 7] = [
    (Action::Diff, "diff the copies of this name"),
    (Action::Users, "show who uses it"),
    (Action::Inspect, "zoom the details"),
    (Action::Copy, "copy the selection to the clipboard"),
    (Action::ExportSelection, "export the selection as Markdown"),
    (Action::SaveFile, "save this class or resource to a file"),
    (Action::Save, "save the selection as text"),
];

const CHANGES: [(Change, &str); 9] = [
    (Change::TryFix, "simulate the proposed fix"),
    (Change::Undo, "undo the last simulated change"),
    (Change::Drop, "simulate removing the jar"),
    (Change::Shift(-1), "simulate moving the jar up"),
    (Change::Shift(1), "simulate moving the jar down"),
    (Change::MoveToLoader, "simulate moving the jar to another loader"),
    (Change::Flip, "simulate flipping parent-first and child-first"),
    (Change::AddJar, "simulate adding a jar"),
    (Change::SwitchJdk, "simulate another JDK"),
];

const ON_THE_TARGET: [(Action, &str); 20] = [
    (Action::ExportView, "export this view as Markdown"),
    (Action::Explain, "explain an error or a stack trace"),
    (Action::ChooseLoader, "choose the class loader"),
    (Action::WorstLoader, "switch to the loader with the worst duplicates"),
    (Action::OnlyLoaded, "show only what is loaded, or everything"),
    (Action::Follow, "start or stop following the JVM"),
    (Action::StopOrStart, "start or stop the check"),
    (Action::Rescan, "rescan the target"),
    (Action::Show(0), "go to Overview"),
    (Action::Show(1), "go to Loaders"),
    (Action::Show(2), "go to Search"),
    (Action::Show(3), "go to Duplicates"),
    (Action::Show(4), "go to Walk"),
    (Action::Show(5), "go to Findings"),
    (Action::Show(6), "go to Libraries"),
    (Action::Show(7), "go to Differences"),
    (Action::Back, "go back"),
    (Action::Forward, "go forward"),
    (Action::Help, "help for this view"),
    (Action::Quit, "quit"),
];

impl App {
    /// False for a hint at a key that works anywhere, if it would only say why it cannot work here.
    fn will_work(&self, hint: &Hint, selection: &Selection, scene: &Scene) -> bool {
        if let Some(change) = WHAT_IF.meaning(hint) {
            return self.can_simulate(change, selection, scene);
        }
        let (world, subject) = (&scene.world, selection.subject.as_ref());
        match ANYWHERE.meaning(hint) {
            Some(Action::Show(view)) => view < self.views.len() && view != self.place.front,
            Some(Action::Back) => self.history.last_step().is_some(),
            Some(Action::Forward) => self.history.can_go_forward(),
            Some(Action::WorstLoader) => scene.worse_loader().is_some(),
            Some(Action::Inspect) => self.place.focus != Focus::Zoomed && self.view().sheet(scene).is_some(),
            Some(Action::Diff) => selection.name.iter().any(|name| copies(world, name.kind, &name.path).len() > 1),
            Some(Action::Users) => subject.is_some_and(|subject| subject.can_be_used(world)),
            Some(Action::Copy | Action::Save | Action::ExportSelection) => selection.text.is_some(),
            Some(Action::SaveFile) => {
                subject.and_then(Subject::item).is_some_and(|item| world.listing(item).captured().is_none())
            }
            Some(Action::StopOrStart) => scene.is_whole && scene.analysis().is_none(),
            Some(Action::OnlyLoaded) => world.observed().is_some(),
            Some(Action::Follow) => self.session.can_follow(),
            _ => true,
        }
    }

    fn hints_of_the_pane(&self, scene: &Scene) -> Vec<Hint> {
        if self.place.focus == Focus::View { self.view().hints(scene) } else { self.place.details.hints() }
    }

    /// The entries of the key bar, the most useful first.
    pub(super) fn hints(&self) -> Vec<Hint> {
        let (mut hints, scene) = match (&self.overlay, self.scene()) {
            (Some(overlay), _) => return overlay.hints(),
            (None, None) => return Vec::new(),
            (None, Some(scene)) => (self.hints_of_the_pane(scene), scene),
        };
        if self.is_typing() {
            return hints;
        }
        let selection = self.selection();
        hints.insert(0, WHAT_IF.hint(Change::Undo, "undo"));
        hints.retain(|hint| self.will_work(hint, &selection, scene));
        let after_own = hints.len().min(2);
        hints.splice(after_own..after_own, self.live_hints());
        let more = self.hints_for_the_selection(&selection, scene);
        hints.extend(more.filter(|hint| self.will_work(hint, &selection, scene)));
        hints.sort_by_key(|hint| hint.is_minor);
        let mut seen = HashSet::new();
        hints.retain(|hint| seen.insert(hint.key));
        hints
    }

    fn hints_for_the_selection(&self, selection: &Selection, scene: &Scene) -> impl Iterator<Item = Hint> {
        let is_root = matches!(selection.subject, Some(Subject::Root(_)));
        let has_details = self.place.focus == Focus::View && !self.place.details.is_empty();
        [
            (true, WHAT_IF.hint(Change::TryFix, "try the fix")),
            (scene.is_analysing(), ANYWHERE.hint(Action::StopOrStart, "stop").minor()),
            (true, ANYWHERE.hint(Action::Diff, "diff")),
            (is_root, WHAT_IF.hint(Change::Drop, "remove")),
            (has_details, ANYWHERE.hint(Action::Pane(1), "pane")),
            (true, ANYWHERE.hint(Action::Users, "users")),
            (self.history.last_step().is_some(), ANYWHERE.hint(Action::Escape, "back").minor()),
            (true, ANYWHERE.hint(Action::Forward, "forward").minor()),
            (has_details, ANYWHERE.hint(Action::Inspect, "zoom").minor()),
            (true, ANYWHERE.hint(Action::Copy, "copy").minor()),
            (true, ANYWHERE.hint(Action::ExportView, "export").minor()),
        ]
        .into_iter()
        .filter_map(|(is_relevant, hint)| is_relevant.then_some(hint))
    }

    /// A picker of all that can be done now. Choosing an action presses its key.
    pub(super) fn menu(&self) -> Option<Picker<Command>> {
        let (scene, selection) = (self.scene()?, self.selection());
        let anywhere = |&(action, text): &(Action, &'static str)| ANYWHERE.hint(action, text);
        let general: Vec<Hint> = (ON_THE_SELECTION.iter().map(anywhere))
            .chain(CHANGES.map(|(change, text)| WHAT_IF.hint(change, text)))
            .chain(views::walk_actions(&selection, scene))
            .chain(ON_THE_TARGET.iter().map(anywhere))
            .collect();
        let mut own = self.hints_of_the_pane(scene);
        own.retain(|hint| {
            ![UP, DOWN, LEFT, RIGHT].contains(&hint.key) && !general.iter().any(|it| it.means_the_same(hint))
        });
        let mut seen = HashSet::new();
        let hints = own.into_iter().chain(general);
        let choice = |hint: Hint| Choice {
            cells: vec![Line::new().plain(hint.label), Line::new().accent(hint.key.to_string())],
            value: Command::Press(hint.key),
            is_suggested: false,
        };
        let choices = hints.filter(|hint| self.will_work(hint, &selection, scene) && seen.insert(hint.key)).map(choice);
        Some(Picker::new("Actions", &MENU_COLUMNS, choices).typed_into())
    }
}
