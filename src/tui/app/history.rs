//! Back and forward. A mark holds a copy of the view, so it returns to exactly the same place.

use super::{App, Location};
use crate::model::LoaderId;
use crate::tui::view::{Input, View};

const MAX_MARKS: usize = 100;

/// How the user left a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Departure {
    Followed,
    /// By switching to another view.
    Switched,
}

struct Mark {
    place: Location,
    view: Box<dyn View>,
    step: Departure,
    /// The name of the loader that was asked, where leaving changed that.
    from: Option<String>,
}

#[derive(Default)]
pub struct History {
    back: Vec<Mark>,
    forward: Vec<Mark>,
    /// The last key closed a filter.
    pub has_just_unfiltered: bool,
}

impl History {
    pub fn last_step(&self) -> Option<Departure> {
        self.back.last().map(|mark| mark.step)
    }

    pub fn can_go_forward(&self) -> bool {
        !self.forward.is_empty()
    }
}

impl App {
    fn mark(&self, step: Departure) -> Mark {
        Mark { place: self.place.clone(), view: self.view().snapshot(), step, from: None }
    }

    fn asked_loader(&self) -> Option<String> {
        self.scene().map(|scene| scene.world.loaders[scene.from].name.clone())
    }

    pub(super) fn leave(&mut self, step: Departure) {
        let mark = self.mark(step);
        self.history.forward.clear();
        self.history.back.push(mark);
        if self.history.back.len() > MAX_MARKS {
            self.history.back.remove(0);
        }
    }

    /// Starts lookups at this loader, until the user goes back from here.
    pub(super) fn ask_for_now(&mut self, loader: LoaderId) {
        let asked = self.asked_loader();
        if let Some(mark) = self.history.back.last_mut() {
            mark.from = asked;
        }
        self.session.ask_from(loader);
    }

    pub(super) fn go_back(&mut self) {
        match self.history.back.pop() {
            Some(mark) => {
                let left = self.return_to(mark);
                self.history.forward.push(left);
            }
            None => drop(self.tell_view(Input::Back)),
        }
    }

    pub(super) fn go_forward(&mut self) {
        if let Some(mark) = self.history.forward.pop() {
            let left = self.return_to(mark);
            self.history.back.push(left);
        }
    }

    /// Restores a position, and returns the mark of the one that it replaces.
    fn return_to(&mut self, mark: Mark) -> Mark {
        let left = Mark { from: mark.from.as_ref().and(self.asked_loader()), ..self.mark(mark.step) };
        if let Some(loader) = mark.from.and_then(|name| self.scene()?.world.loader_named(&name).ok()) {
            self.session.ask_from(loader);
        }
        self.place = mark.place;
        self.views[self.place.front] = mark.view;
        left
    }
}
