//! The keys for what a JVM has loaded.

use super::App;
use crate::report::Line;
use crate::tui::actions::{ANYWHERE, Action};
use crate::tui::keys::Hint;
use crate::tui::live;

impl App {
    pub(super) fn toggle_only_loaded(&mut self) {
        match self.session.scene.as_mut().filter(|scene| scene.world.observed().is_some()) {
            Some(scene) => scene.only_loaded = !scene.only_loaded,
            None => self.explain_missing("what is loaded is known only with --pid or --load-log"),
        }
    }

    pub(super) fn toggle_follow(&mut self) {
        if self.session.is_following() {
            self.session.stop_following();
        } else if self.session.has_ended() {
            self.warn("the process has ended");
        } else if self.session.can_follow() {
            self.session.follow();
            self.message =
                Some(Line::new().plain("following: + marks what is loaded from now on, and - what is unloaded"));
        } else {
            self.explain_missing("only a running JVM (--pid) or a growing log (--load-log) can be followed");
        }
    }

    /// Says why the JVM's memory was not read or, if nobody asked for that, says `otherwise`.
    fn explain_missing(&mut self, otherwise: &str) {
        let reason = self.scene().and_then(|scene| live::why_memory_was_not_read(&scene.world));
        let reason = reason.unwrap_or(otherwise).to_owned();
        self.warn(reason);
    }

    pub(super) fn live_hints(&self) -> Vec<Hint> {
        let Some(scene) = self.scene().filter(|scene| scene.world.observed().is_some()) else { return Vec::new() };
        let filter = ANYWHERE.hint(Action::OnlyLoaded, if scene.only_loaded { "show all" } else { "loaded only" });
        let follow = ANYWHERE.hint(Action::Follow, if self.session.is_following() { "stop" } else { "follow" });
        self.session.can_follow().then_some(follow).into_iter().chain([filter]).collect()
    }
}
