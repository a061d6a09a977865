//! Draws one frame. Nothing here changes any state.

use super::layout::SMALLEST;
use super::{App, Focus};
use crate::report::Line;
use crate::tui::actions::{ANYWHERE, Action};
use crate::tui::bars;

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
        if self.scene().is_some() || self.overlay.is_none() {
            bars::tabs::draw(&self.tabs(), self.place.front, canvas, self.areas.tabs);
        }
        canvas.lines(what_ifs, bars::what_ifs::lines(&self.session, what_ifs.height.into()));

        let is_free = self.overlay.is_none() && !self.is_typing();
        let always = [(Action::Menu, "menu"), (Action::Help, "help"), (Action::Quit, "quit")]
            .map(|(action, label)| ANYWHERE.hint(action, label));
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
}
