//! Groups a walk's steps for animation. Each group is shown as one move, with one caption.

use crate::model::Policy;
use crate::resolve::{Action, Step, Walk};
use crate::world::World;
use std::ops::Range;

/// Consecutive steps that are shown together: one move of the request, and the steps that lead up to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StepGroup {
    /// Indexes into `Walk::steps`; never empty.
    pub steps: Range<usize>,
    /// Its number in the picture. The first cache miss and the loading of supertypes have none.
    pub number: Option<usize>,
}

impl StepGroup {
    /// The main step, which is the last.
    pub fn step<'a>(&self, walk: &'a Walk) -> &'a Step {
        &walk.steps[self.steps.end - 1]
    }

    /// The steps before the main one.
    pub fn earlier_steps<'a>(&self, walk: &'a Walk) -> &'a [Step] {
        &walk.steps[self.steps.start..self.steps.end - 1]
    }
}

pub fn is_cache_miss(step: &Step) -> bool {
    matches!(step.action, Action::Cache(None) | Action::OwnCache(None))
}

fn is_supertype(step: &Step) -> bool {
    matches!(step.action, Action::Supertype { .. })
}

/// The groups of a walk. Cache misses are all alike, so only the first gets a group of its own.
///
/// A webapp's walk is played in phases: the JDK, `WEB-INF`, and the parent. All that happens above the webapp is one
/// group, and has the number of the delegation that led there: a dozen numbers would bury the order of those three.
pub fn step_groups(world: &World, walk: &Walk) -> Vec<StepGroup> {
    let steps = &walk.steps;
    let supertypes = steps.iter().position(is_supertype).unwrap_or(steps.len());
    let misses = steps.iter().take_while(|step| is_cache_miss(step)).count();
    let is_cache_hit = steps.get(misses).is_some_and(|step| matches!(step.action, Action::Cache(Some(_))));
    let opening = if is_cache_hit { 0 } else { misses };

    let is_webapp = matches!(world.loaders[walk.from].policy, Policy::Webapp { .. } | Policy::Jetty(_));
    let is_above_webapp = |at: usize| is_webapp && at < supertypes && steps[at].loader != walk.from;
    let ends_group = |&at: &usize| {
        let is_move = !is_cache_miss(&steps[at]) && steps[at].action != Action::StayLocal;
        is_move && !(is_above_webapp(at) && is_above_webapp(at + 1))
    };
    let mut groups = Vec::new();
    groups.extend((opening > 0).then_some(StepGroup { steps: 0..opening, number: None }));
    let (mut start, mut number) = (opening, 0);
    for at in (opening..supertypes).filter(ends_group) {
        number += usize::from(number == 0 || !is_above_webapp(start));
        groups.push(StepGroup { steps: start..at + 1, number: Some(number) });
        start = at + 1;
    }
    // Every class extends Object, which is not worth a pause.
    let is_notable = |step: &Step| match step.action {
        Action::Supertype { found, .. } => world.class_name(found) != "java/lang/Object",
        _ => false,
    };
    groups.extend(steps.iter().any(is_notable).then_some(StepGroup { steps: supertypes..steps.len(), number: None }));
    groups
}
