//! Puts each read of a followed JVM into the session's scene.

use super::follow::{self, Follower, Outcome, Update};
use super::turnover::{Difference, Turnover};
use super::{News, Scene, Session, Study, same_loader};
use std::sync::Arc;

impl Session {
    pub fn can_follow(&self) -> bool {
        let observed = self.scene.as_ref().and_then(|scene| scene.world.observed());
        !self.has_ended && observed.is_some_and(|observed| follow::can_follow(&self.setting.request, observed))
    }

    pub fn is_following(&self) -> bool {
        self.follower.is_some()
    }

    /// True if the JVM is followed, but its new state has to wait for a simulation to be undone or a page to be closed.
    pub fn is_follow_paused(&self) -> bool {
        self.follower.as_ref().is_some_and(|follower| !self.undo.is_empty() || follower.outcome().is_some())
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Starts following. The marks of an earlier time are cleared.
    pub fn follow(&mut self) {
        self.follower = Some(Follower::new(&self.jobs));
        if let Some(scene) = self.scene.as_mut().filter(|scene| scene.turnover().is_some()) {
            let turnover = Arc::new(Turnover::starting_at(&scene.world.spec));
            scene.advance(scene.study().followed_with_same_roots(scene.world.clone(), turnover));
        }
    }

    /// Stops following. The analysis then catches up with the last read.
    pub fn stop_following(&mut self) {
        self.follower = None;
        self.scene.iter_mut().for_each(Scene::settle);
    }

    pub(super) fn refresh_follower(&mut self, needs_ids: bool) -> Option<News> {
        let is_idle = self.loading.is_none() && self.undo.is_empty();
        if self.follower.is_none() && !self.has_ended {
            self.scene.iter_mut().for_each(|scene| scene.catch_up(true));
        }
        let (follower, scene) = self.follower.as_mut().zip(self.scene.as_mut()).filter(|_| is_idle)?;
        let turnover = scene.turnover().cloned().unwrap_or_else(|| Arc::new(Turnover::starting_at(&scene.world.spec)));
        follower.read_if_due(&self.jobs, &self.setting.request, &scene.world, &turnover);
        let outcome = follower.outcome()?.clone();
        if needs_ids && matches!(&outcome, Outcome::Changed(update) if update.difference == Difference::Structure) {
            return None;
        }
        follower.wait(&self.jobs);
        match outcome {
            Outcome::Unchanged => {
                scene.settle();
                scene.catch_up(true);
            }
            Outcome::Unreadable => {}
            Outcome::Changed(update) => self.apply(update),
            Outcome::Ended => {
                // Its files may be out of reach now, so a finished analysis is kept.
                scene.settle();
                (self.follower, self.has_ended) = (None, true);
                return Some(News::Ended);
            }
            Outcome::Failed(user_error) => {
                self.stop_following();
                return Some(News::Refused(user_error));
            }
        }
        None
    }

    fn apply(&mut self, Update { request, world, difference, turnover }: Update) {
        self.setting.request = *request;
        match (difference, &mut self.scene) {
            (Difference::Classes, Some(scene)) => {
                scene.advance(scene.study().followed_with_same_roots(world, turnover));
                scene.settle();
                scene.catch_up(false);
                self.original = Some(scene.study());
            }
            _ => self.replace_scene(Study::followed(world, turnover)),
        }
    }

    /// The new scene keeps the user's choices. Its analysis waits for `Scene::settle`.
    fn replace_scene(&mut self, study: Arc<Study>) {
        let Some(old) = &self.scene else { return };
        let mut scene = Scene::still_changing(study.clone(), same_loader(old, &study.world), self.jobs.clone());
        (scene.only_loaded, scene.is_analysis_wanted) = (old.only_loaded, old.is_analysis_wanted);
        if old.is_stopped() {
            scene.progress().cancel();
        }
        (self.scene, self.original) = (Some(scene), Some(study));
    }
}
