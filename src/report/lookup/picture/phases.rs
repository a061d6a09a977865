//! The phases of a Tomcat webapp's walk: the JDK, `WEB-INF` and the parent, in the order in which they are tried.

use super::{Moment, step_groups};
use crate::model::{LoaderId, Policy};
use crate::report::{Line, Tone};
use crate::resolve::{Action, Outcome, Scope, Walk};
use crate::world::{Item, World};
use std::ops::Range;

/// The width of a phase's line, from its number to its answer.
pub const LINE_WIDTH: usize = 29;
/// The width of `◀ 3 yes`.
pub const MARKER_WIDTH: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PhaseKind {
    Cache,
    Jdk,
    Own,
    Parent,
}

pub struct Phase {
    pub kind: PhaseKind,
    number: usize,
    /// Indexes into the walk's step groups.
    groups: Range<usize>,
    /// The file that it finds, and the loader that takes its last step.
    pub hit: Option<(Item, LoaderId)>,
}

/// `None` for any other loader's walk, and for one whose answer these phases do not explain.
pub fn phases(world: &World, walk: &Walk) -> Option<Vec<Phase>> {
    let is_certain = walk.candidates.is_empty() && walk.outcome != Outcome::Undecided;
    let stays_in_chain = walk.steps.iter().all(|step| world.descends_from(walk.from, step.loader));
    if !matches!(world.loaders[walk.from].policy, Policy::Webapp { .. }) || !is_certain || !stays_in_chain {
        return None;
    }
    let groups = step_groups(world, walk);
    let numbered: Vec<(usize, usize)> =
        groups.iter().enumerate().filter_map(|(at, group)| Some((at, group.number?))).collect();
    let phase = |members: &[(usize, usize)]| {
        let ((first, number), (last, _)) = (members[0], members[members.len() - 1]);
        let kind = match groups[first].step(walk).action {
            Action::Cache(_) | Action::OwnCache(_) => PhaseKind::Cache,
            Action::Search(Scope::Jdk, _) => PhaseKind::Jdk,
            Action::Search(..) => PhaseKind::Own,
            Action::Delegate { .. } => PhaseKind::Parent,
            _ => return None,
        };
        let ending = groups[last].step(walk);
        let hit = match ending.action {
            Action::Search(_, hit) | Action::Cache(hit) | Action::OwnCache(hit) => hit,
            _ => None,
        };
        Some(Phase { kind, number, groups: first..last + 1, hit: hit.map(|item| (item, ending.loader)) })
    };
    numbered.chunk_by(|a, b| a.1 == b.1).map(phase).collect()
}

impl Phase {
    /// Its number, highlighted while it plays, and its answer once it has one. `None` before it starts.
    fn progress(&self, moment: Moment) -> Option<(Line, Line)> {
        let (is_playing, is_answered) = match moment {
            Moment::Before => return None,
            Moment::During { group, .. } if group < self.groups.start => return None,
            Moment::During { group, progress } => {
                let is_past = group >= self.groups.end;
                (!is_past, is_past || (group + 1 == self.groups.end && progress >= 1.0))
            }
            Moment::After => (false, true),
        };
        let number = Line::new().with(if is_playing { Tone::Lit } else { Tone::Strong }, self.number.to_string());
        let answer = match self.hit {
            _ if !is_answered => Line::new(),
            Some(_) => Line::new().strong("yes"),
            None => Line::new().plain("no"),
        };
        Some((number, answer))
    }

    /// Such as `2 Is it in WEB-INF?  no`.
    pub fn line(&self, moment: Moment) -> Option<Line> {
        let (number, answer) = self.progress(moment)?;
        let question = match self.kind {
            PhaseKind::Cache => "Is it already loaded?",
            PhaseKind::Jdk => "Is it in the JDK?",
            PhaseKind::Own => "Is it in WEB-INF?",
            PhaseKind::Parent => "Does a parent have it?",
        };
        Some(number.plain(" ").plain(question).pad_to(LINE_WIDTH - "yes".len()).join(answer))
    }

    /// Such as `◀ 2 no`, to stand beside the loader that it is about.
    pub fn marker(&self, moment: Moment) -> Option<Line> {
        let (number, answer) = self.progress(moment)?;
        Some(Line::new().warn("◀ ").join(number).plain(" ").join(answer))
    }
}
