//! What the keys that work anywhere do.

use super::history::Departure;
use super::{App, Focus};
use crate::resolve::copies;
use crate::tui::actions::{ANYWHERE, Action, WHAT_IF};
use crate::tui::choosers;
use crate::tui::command::Command;
use crate::tui::details::{DIFF, USERS};
use crate::tui::help::HelpPage;
use crate::tui::overlay::Overlay;
use crate::tui::session::Scene;
use crate::tui::subject::{Destination, Subject};
use crate::tui::view::Input;
use crate::tui::views;
use crate::tui::widgets::{EDITING, MOVES};

impl App {
    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Show(view) => self.switch_to(view),
            Action::Pane(by) => self.move_focus(by),
            Action::Tab(by) => self.place.details.move_tab(by),
            Action::Escape if self.place.focus == Focus::Details => self.place.focus = Focus::View,
            // One Esc too many after a filter should not undo the choice of a view.
            Action::Escape
                if self.history.has_just_unfiltered && self.history.last_step() == Some(Departure::Switched) => {}
            Action::Escape | Action::Back => self.go_back(),
            Action::Forward => self.go_forward(),
            Action::Help => {
                let mut keys = self.view().help();
                keys.extend([ANYWHERE.help(), MOVES.help(), WHAT_IF.help(), EDITING.help()]);
                let is_observed = self.scene().is_some_and(|scene| scene.world.observed().is_some());
                let marks = if is_observed { &views::LIVE_MARKS[..] } else { &[] };
                self.overlay = Some(Overlay::help(HelpPage::new(&views::GUIDES[self.place.front], marks, keys)));
            }
            Action::Menu => self.commands.extend(self.menu().map(Command::from)),
            Action::WorstLoader => match self.scene().and_then(Scene::worse_loader) {
                Some((loader, _)) => self.session.ask_from(loader),
                None => self.warn("no other loader has worse duplicates"),
            },
            Action::Quit => self.ending = Some(Ok(())),
            Action::Search => self.go(Destination::Search(String::new())),
            Action::ChooseLoader => {
                let picker = self.scene().map(|scene| {
                    choosers::loader("Start lookups at which class loader?", &scene.world, scene.from, |it| {
                        Some(Command::AskFrom(it))
                    })
                });
                self.commands.extend(picker.map(Command::from));
            }
            Action::Inspect if self.place.focus == Focus::Zoomed => self.go_back(),
            Action::Inspect => self.zoom(None),
            Action::Diff if self.place.focus == Focus::Zoomed && self.place.details.is_at(DIFF) => self.go_back(),
            Action::Diff => self.diff(),
            Action::Users => self.users(),
            Action::Explain => self.commands.push(choosers::error().into()),
            Action::Copy => self.copy(),
            Action::Save => self.save_selected_text(),
            Action::SaveFile => self.save_selected_file(),
            Action::ExportView => self.export_view(),
            Action::ExportSelection => self.export_selection(),
            Action::StopOrStart => self.session.scene.iter_mut().for_each(Scene::stop_or_start_the_analysis),
            Action::Rescan => self.session.rescan(),
            Action::OnlyLoaded => self.toggle_only_loaded(),
            Action::Follow => self.toggle_follow(),
        }
    }

    pub(super) fn switch_to(&mut self, view: usize) {
        if view >= self.views.len() {
            return;
        }
        if view != self.place.front {
            self.leave(Departure::Switched);
        }
        self.show(view);
        self.tell_view(Input::Entered);
    }

    /// Moves the focus through the view's panes and the details. In a view with a single pane, it moves to the next
    /// view.
    fn move_focus(&mut self, by: isize) {
        let focus = self.place.focus;
        match focus {
            Focus::Zoomed => self.place.details.move_tab(by),
            Focus::Details => {
                while self.tell_view(Input::Focus(-by)) {}
                self.place.focus = Focus::View;
            }
            Focus::View if self.tell_view(Input::Focus(by)) => {}
            Focus::View if !self.place.details.is_empty() => self.place.focus = Focus::Details,
            Focus::View => {
                let next = (self.place.front as isize + by).rem_euclid(self.views.len() as isize);
                self.switch_to(next as usize);
            }
        }
    }

    fn diff(&mut self) {
        // The view's own details keep their tabs, and so their order.
        let sheet = self.scene().and_then(|scene| self.view().sheet(scene)).filter(|_| self.place.focus == Focus::View);
        if sheet.is_some_and(|sheet| sheet.tabs.iter().any(|tab| tab.name == DIFF)) {
            return self.zoom(Some(DIFF));
        }
        let (selection, Some(scene)) = (self.selection(), self.scene()) else { return };
        let Some(name) = selection.name else { return self.warn("select a class or resource to compare its copies") };
        let held = copies(&scene.world, name.kind, &name.path);
        match selection.subject.and_then(|subject| subject.item()).or(held.first().copied()) {
            Some(item) if held.len() > 1 => self.go(Destination::Details(Subject::Item(item), DIFF)),
            _ => self.warn(format!("{name} has no shadowed copy to compare")),
        }
    }

    fn users(&mut self) {
        let selection = self.selection();
        match selection.subject.or(selection.root.map(Subject::Root)) {
            Some(subject) if self.scene().is_some_and(|scene| subject.can_be_used(&scene.world)) => {
                self.go(Destination::Details(subject, USERS));
            }
            _ => self.warn("select a class, a member, a package or a jar to see who uses it"),
        }
    }
}
