//! The groups of steps that have started by a given moment, and the progress of each.

use super::{Moment, StepGroup, Subject, step_groups};
use crate::model::LoaderId;
use crate::resolve::{Action, Bar, Scope, Step};
use crate::world::Item;

/// The share of a failed search's time that is spent on the jars. The rest is spent returning to the child.
const SEARCH_SHARE: f32 = 0.6;

/// A group of steps that is playing or has been played.
pub struct PlayedGroup<'a> {
    pub step: &'a Step,
    pub earlier_steps: &'a [Step],
    pub number: Option<usize>,
    pub progress: f32,
    /// The loader that takes the next group's main step.
    pub next: LoaderId,
    /// True if it finds a file that Jetty hides from the webapp.
    pub is_blocked: bool,
}

/// The file at which a step stops.
pub fn hit_of(step: &Step) -> Option<Item> {
    match step.action {
        Action::Search(_, hit) => hit,
        Action::Barred(Bar::Encapsulated(item) | Bar::BadManifest(item) | Bar::Hidden(item)) => Some(item),
        _ => None,
    }
}

fn is_blocked(steps: &[Step], item: Item) -> bool {
    steps.iter().any(|step| step.action == Action::Barred(Bar::Hidden(item)))
}

impl PlayedGroup<'_> {
    /// True if the request fails at this loader and returns to a child, down the right lane.
    pub fn returns_to_child(&self) -> bool {
        let has_failed = match self.step.action {
            Action::Search(scope, hit) => scope != Scope::Jdk && (hit.is_none() || self.is_blocked),
            Action::Barred(_) => true,
            _ => false,
        };
        has_failed && self.next != self.step.loader
    }

    /// The progress through the loader's jars, from 0 to 1.
    pub fn share_of_search(&self) -> f32 {
        match self.step.action {
            // A webapp's request has to get to the JDK first.
            Action::Search(Scope::Jdk, _) => self.progress.floor(),
            _ if self.returns_to_child() => (self.progress / SEARCH_SHARE).min(1.0),
            _ => self.progress,
        }
    }

    /// The progress down the right lane, from 0 to 1.
    pub fn share_of_descent(&self) -> f32 {
        if self.progress >= 1.0 { 1.0 } else { ((self.progress - SEARCH_SHARE) / (1.0 - SEARCH_SHARE)).max(0.0) }
    }
}

/// The groups that have started by the subject's moment, in order.
pub fn played_groups<'a>(subject: &Subject<'a>) -> Vec<PlayedGroup<'a>> {
    let Some(walk) = subject.walk else { return Vec::new() };
    let all = step_groups(subject.world, walk);
    let progress_of = |at: usize| match subject.moment {
        Moment::Before => None,
        Moment::During { group, progress } if at == group => Some(progress.clamp(0.0, 1.0)),
        Moment::During { group, .. } => (at < group).then_some(1.0),
        Moment::After => Some(1.0),
    };
    let play = |(at, group): (usize, &StepGroup)| {
        let next = all.get(at + 1).map_or(walk.from, |next| next.step(walk).loader);
        let step = group.step(walk);
        let is_blocked = hit_of(step).is_some_and(|hit| is_blocked(&walk.steps, hit));
        let earlier_steps = group.earlier_steps(walk);
        Some(PlayedGroup { step, earlier_steps, number: group.number, progress: progress_of(at)?, next, is_blocked })
    };
    all.iter().enumerate().map_while(play).collect()
}
