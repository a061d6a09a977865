//! The caption of each group of steps.

use super::groups::{StepGroup, is_cache_miss};
use crate::report::steps::{sentence, short_name, supertypes};
use crate::resolve::{Action, Outcome, Step, Walk};
use crate::world::World;

/// The sentences that are shown while a group plays.
pub fn narration(world: &World, walk: &Walk, group: &StepGroup) -> String {
    let last = group.step(walk);
    let who = &world.loaders[last.loader].name;
    let name = short_name(&walk.name);
    let consequence = match last.action {
        Action::Cache(None) | Action::OwnCache(None) => {
            return format!("{who} is asked for {name}. It has not loaded that class yet.");
        }
        Action::Supertype { .. } => {
            return format!("To define {name}, {who} loads its supertypes: {}.", supertypes(world, walk).join(", "));
        }
        Action::Search(_, Some(_)) if matches!(walk.outcome, Outcome::Error(..)) => {
            Some("The search ends here, but the class cannot be defined.".to_owned())
        }
        Action::Search(_, Some(item)) if walk.outcome.item() == Some(item) => {
            walk.shadowed.first().map(|&copy| format!("This shadows the copy in {}.", world.label(copy)))
        }
        _ => None,
    };
    let mut sentences = lead_up(world, walk, group.earlier_steps(walk));
    sentences.push(sentence(world, walk, last));
    sentences.extend(consequence);
    sentences.join(" ")
}

/// The sentences for the steps before a group's main step. Failed searches are summed up in one.
fn lead_up(world: &World, walk: &Walk, steps: &[Step]) -> Vec<String> {
    let name_of = |step: &Step| world.loaders[step.loader].name.as_str();
    let failed = steps.iter().filter(|step| matches!(step.action, Action::Search(_, None)));
    let mut searched: Vec<&str> = failed.map(name_of).collect();
    searched.dedup();
    let loaders = match searched.split_last() {
        None => {
            return steps.iter().filter(|step| !is_cache_miss(step)).map(|step| sentence(world, walk, step)).collect();
        }
        Some((only, [])) => (*only).to_owned(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    };
    vec![format!("{} delegates in turn, but it is not found by {loaders}.", name_of(&steps[0]))]
}
