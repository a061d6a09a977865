//! Keys, pastes and the mouse: to whatever has the focus.

use super::{App, Focus};
use crate::tui::actions::{ANYWHERE, WHAT_IF};
use crate::tui::bars;
use crate::tui::event::Effect;
use crate::tui::keys::Key::{self, Alt, Control, Plain};
use crate::tui::keys::{DOWN, ENTER, ESCAPE, UP, letter};
use crate::tui::overlay::{Outcome, Overlay};
use crate::tui::subject::Destination;
use crate::tui::view::Input;
use crate::tui::widgets::Reply;
use crossterm::event::{Event, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

/// Pasted text longer than this is treated as a log, and not as a name.
const LONGEST_NAME: usize = 2000;
const ROWS_PER_NOTCH: isize = 3;

fn key_of(input: &Event) -> Option<Key> {
    input.as_key_event().filter(|key| !key.is_release()).map(Key::from)
}

impl App {
    /// Queues keys and pastes, so that typing ahead of a result has the same effect as typing after it.
    pub(super) fn receive(&mut self, input: Event) {
        let waits_long = !self.held.is_empty() && self.session.is_scanning();
        let has_nothing_to_show = self.scene().is_none() && self.overlay.is_none() && self.held.is_empty();
        match (key_of(&input), &input) {
            (Some(Control('c')), _) => self.ending = Some(Ok(())),
            (Some(key), _) if key == letter('q') && has_nothing_to_show => self.ending = Some(Ok(())),
            (Some(Control('z')), _) => self.effects.push(Effect::Suspend),
            (Some(Control('l')), _) => self.effects.push(Effect::Redraw),
            (Some(ESCAPE), _) if waits_long => self.held.clear(),
            (Some(_), _) | (_, Event::Paste(_)) => self.held.push_back(input),
            (_, Event::Mouse(mouse)) => self.point(*mouse),
            (_, &Event::Resize(width, height)) => self.resize((width, height)),
            _ => {}
        }
    }

    pub(super) fn next_input(&mut self) -> Option<Event> {
        let key = key_of(self.held.front()?);
        let has_to_wait = match (&self.overlay, self.scene()) {
            _ if self.exporting.is_some() => true,
            (Some(overlay), _) => key.is_some_and(|key| overlay.awaits(key)),
            (None, None) => true,
            _ if self.session.is_changing() => true,
            _ if self.place.focus != Focus::View => self.place.details.is_turning(),
            (None, Some(scene)) => key.is_some_and(|key| self.view().awaits(key, scene)),
        };
        if has_to_wait { None } else { self.held.pop_front() }
    }

    pub(super) fn handle(&mut self, input: Event) {
        self.message = None;
        if std::mem::take(&mut self.is_mouse_released) {
            self.effects.push(Effect::Mouse(true));
        }
        match (key_of(&input), input) {
            (Some(key), _) => self.press(key),
            (None, Event::Paste(text)) => self.paste(text.trim()),
            _ => {}
        }
    }

    pub(super) fn press(&mut self, key: Key) {
        let was_filtered = self.view().status().is_filtered;
        let is_taken = self.offer(key);
        self.history.has_just_unfiltered = was_filtered && !self.view().status().is_filtered;
        match key {
            _ if is_taken => {}
            Control('j') => self.press(ENTER),
            // Over a slow link, Esc and the next key can arrive together.
            Alt(code) => {
                self.held.push_front(Event::Key(code.into()));
                self.press(ESCAPE);
            }
            Plain(_) | Control(_) => {}
        }
    }

    /// Offers a key to the overlay, the focused pane, the other views and the global keys. Returns whether one handled
    /// it.
    fn offer(&mut self, key: Key) -> bool {
        if let Some(overlay) = self.overlay.take() {
            match overlay.press(key) {
                Outcome::Open(overlay, reply) => {
                    self.overlay = Some(overlay);
                    return reply != Reply::Ignored;
                }
                Outcome::Closed(command) => {
                    self.close_overlay(command);
                    return true;
                }
                Outcome::ClosedFor => {}
            }
        }
        if self.offer_to_focus(key) || self.offer_to_those_behind(key) {
            return true;
        }
        match (ANYWHERE.action(key), WHAT_IF.action(key)) {
            (Some(action), _) => self.act(action),
            (_, Some(change)) => self.simulate(change),
            (None, None) => return false,
        }
        true
    }

    fn close_overlay(&mut self, command: Option<crate::tui::command::Command>) {
        let was_at_start = std::mem::take(&mut self.is_at_start);
        if command.is_none() && self.scene().is_none() && (was_at_start || !self.show_start()) {
            self.ending = Some(Ok(()));
        }
        self.commands.extend(command);
    }

    fn offer_to_focus(&mut self, key: Key) -> bool {
        if self.place.focus == Focus::View {
            return self.tell_view(Input::Key(key));
        }
        match self.place.details.press(key) {
            Reply::Opened => self.follow_link(),
            Reply::Ignored if key == ENTER && self.place.focus == Focus::Zoomed => self.go_back(),
            Reply::Ignored => return false,
            Reply::Handled => {}
        }
        true
    }

    fn follow_link(&mut self) {
        self.commands.extend(self.place.details.link().cloned().map(Into::into));
    }

    fn offer_to_those_behind(&mut self, key: Key) -> bool {
        let selection = self.selection();
        (0..self.views.len()).any(|at| {
            self.with_view(at, |view, context| view.handle(Input::KeyFromAnother(key, &selection), context))
                == Some(true)
        })
    }

    pub(super) fn is_typing(&self) -> bool {
        match &self.overlay {
            Some(overlay) => overlay.is_typing(),
            None if self.place.focus == Focus::View => self.view().status().is_typing,
            None => self.place.details.is_typing(),
        }
    }

    fn paste(&mut self, text: &str) {
        let is_a_trace = text.contains(['\n', '\r'])
            || text.contains("Error:")
            || text.contains("Exception:")
            || text.len() > LONGEST_NAME;
        if is_a_trace {
            self.overlay = None;
            self.go(Destination::Trace(text.into()));
        } else if self.is_typing() {
            self.tell_view(Input::Paste);
            text.chars().for_each(|pasted| self.press(letter(pasted)));
        } else if self.overlay.is_none() {
            self.go(Destination::Search(text.to_owned()));
        }
    }

    fn point(&mut self, mouse: MouseEvent) {
        let position = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollUp => self.scroll(position, -ROWS_PER_NOTCH),
            MouseEventKind::ScrollDown => self.scroll(position, ROWS_PER_NOTCH),
            MouseEventKind::Drag(_) if !self.is_mouse_released => {
                self.is_mouse_released = true;
                self.effects.push(Effect::Mouse(false));
                self.warn("mouse released: drag again to select text; press any key to resume");
            }
            MouseEventKind::Down(MouseButton::Left) => self.click(position),
            _ => {}
        }
    }

    fn scroll(&mut self, position: Position, rows: isize) {
        let key = if rows < 0 { UP } else { DOWN };
        if self.overlay.is_some() {
            (0..rows.abs()).for_each(|_| self.press(key));
        } else if self.place.details.contains(position) {
            self.place.details.scroll(rows);
        } else {
            self.tell_view(Input::Scroll(position, rows));
        }
    }

    fn click(&mut self, position: Position) {
        if let Some(overlay) = &mut self.overlay {
            if overlay.click(position) == Reply::Opened {
                let command = self.overlay.take().and_then(Overlay::into_command);
                self.close_overlay(command);
            }
        } else if let Some(view) = bars::tabs::at(&self.tabs(), self.place.front, self.areas.tabs, position) {
            self.switch_to(view);
        } else if self.place.details.contains(position) {
            if self.place.focus == Focus::View {
                self.place.focus = Focus::Details;
            }
            if self.place.details.click(position) == Reply::Opened {
                self.follow_link();
            }
        } else if self.areas.view.contains(position) {
            self.place.focus = Focus::View;
            self.tell_view(Input::Click(position));
        }
    }
}
