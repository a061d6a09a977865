//! Draws one frame. Nothing here changes any state.

use super::layout::SMALLEST;
use super::{App, Focus};
use crate::report::Line;
use crate::tui::actions::{ANYWHERE, Action, Change, WHAT_IF};
use crate::tui::bars;
use crate::tui::keys::Hint;
use crate::tui::session::Scene;
use crate::tui::subject::Subject;
use crate::tui::widgets::Canvas;
use ratatui::buffer::Buffer;
use ratatui::layout::Margin;

const BAR_MARGIN: Margin = Margin::new(1, 0);

impl App {
    pub fn draw(&self, buffer: &mut Buffer) {
        let canvas = &mut Canvas { buffer };
        if self.areas.is_too_small() {
            let (width, height) = SMALLEST;
            let message = Line::new().plain(format!("Window too small: {width}×{height} is needed. q quits."));
            canvas.paragraphs(self.areas.screen, &[message]);
        } else {
            self.draw_bars(canvas);
            self.draw_body(canvas);
        }
        if !self.session.settings.colour {
            canvas.remove_colour();
        }
        if self.session.settings.ascii {
            canvas.reduce_to_ascii();
        }
    }

    pub(super) fn tabs(&self) -> Vec<Line> {
        self.views.iter().map(|view| view.tab(self.scene())).collect()
    }

    fn draw_bars(&self, canvas: &mut Canvas) {
        let [header, what_ifs, keys] =
            [self.areas.header, self.areas.what_ifs, self.areas.keys].map(|area| area.inner(BAR_MARGIN));
        let heading = self.views.iter().find_map(|view| view.status().heading);
        canvas.line(header, 0, bars::header::line(&self.session, heading, header.width.into()));
        bars::tabs::draw(&self.tabs(), self.place.front, canvas, self.areas.tabs);
        canvas.lines(what_ifs, bars::what_ifs::lines(&self.session, what_ifs.height.into()));

        let is_free = self.overlay.is_none() && !self.is_typing();
        let always = [ANYWHERE.hint(Action::Help, "help"), ANYWHERE.hint(Action::Quit, "quit")];
        let always = if is_free { &always[..] } else { &[] };
        let key_bar = || bars::keys::line(&self.hints(), always, keys.width.into());
        canvas.line(keys, 0, self.message.clone().unwrap_or_else(key_bar));
    }

    fn draw_body(&self, canvas: &mut Canvas) {
        let has_focus = |focus: Focus| self.overlay.is_none() && self.place.focus == focus;
        match self.scene() {
            Some(scene) if self.place.focus != Focus::Zoomed => self.view().draw(scene, canvas, has_focus(Focus::View)),
            None if self.overlay.is_none() => {
                canvas.line(self.areas.body.inner(BAR_MARGIN), 1, Line::new().dim("Reading the target…"));
            }
            _ => {}
        }
        if let Some(scene) = self.scene().filter(|_| self.areas.details.is_some()) {
            let subject = self.place.pinned.as_ref().map(|(_, subject)| subject.text(&scene.world));
            let footer = Line::new().strong(subject.unwrap_or_default());
            self.place.details.draw(canvas, has_focus(Focus::Details) || has_focus(Focus::Zoomed), footer);
        }
        if let Some(overlay) = &self.overlay {
            canvas.fade(self.areas.body);
            overlay.draw(canvas);
        }
    }

    /// The entries of the key bar, the most useful first.
    fn hints(&self) -> Vec<Hint> {
        let (mut hints, scene) = match (&self.overlay, self.scene()) {
            (Some(overlay), _) => return overlay.hints(),
            (None, None) => return Vec::new(),
            (None, Some(scene)) if self.place.focus == Focus::View => (self.view().hints(scene), scene),
            (None, Some(scene)) => (self.place.details.hints(), scene),
        };
        if self.is_typing() {
            return hints;
        }
        if self.session.setting_before_what_ifs().is_some() {
            hints.insert(0, WHAT_IF.hint(Change::Undo, "undo"));
        }
        let after_own = hints.len().min(2);
        hints.splice(after_own..after_own, self.live_hints());
        hints.extend(self.hints_for_the_selection(scene));
        hints.sort_by_key(|hint| hint.is_minor);
        let mut seen = std::collections::HashSet::new();
        hints.retain(|hint| seen.insert(hint.key));
        hints
    }

    fn hints_for_the_selection(&self, scene: &Scene) -> Vec<Hint> {
        let (selection, world) = (self.selection(), &scene.world);
        let has_copies = selection.name.is_some_and(|it| crate::resolve::copies(world, it.kind, &it.path).len() > 1);
        let is_root = matches!(selection.subject, Some(Subject::Root(_)));
        let can_drop = selection.root.is_some_and(|root| !world.roots[root].in_jdk);
        let can_be_used = selection.subject.is_some_and(|subject| subject.can_be_used(world));
        let has_details = self.place.focus == Focus::View && !self.place.details.is_empty();
        [
            (selection.remedy.is_some(), WHAT_IF.hint(Change::TryFix, "try the fix")),
            (scene.is_analysing(), ANYWHERE.hint(Action::StopOrStart, "stop").minor()),
            (has_copies, ANYWHERE.hint(Action::Diff, "diff")),
            (can_drop && is_root, WHAT_IF.hint(Change::Drop, "remove")),
            (has_details, ANYWHERE.hint(Action::Pane(1), "pane")),
            (can_be_used, ANYWHERE.hint(Action::Users, "users")),
            (self.history.last_step().is_some(), ANYWHERE.hint(Action::Escape, "back").minor()),
            (self.history.can_go_forward(), ANYWHERE.hint(Action::Forward, "forward").minor()),
            (has_details, ANYWHERE.hint(Action::Inspect, "zoom").minor()),
            (selection.text.is_some(), ANYWHERE.hint(Action::Copy, "copy").minor()),
        ]
        .into_iter()
        .filter_map(|(applies, hint)| applies.then_some(hint))
        .collect()
    }
}
