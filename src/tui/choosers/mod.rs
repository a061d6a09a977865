//! The pickers and prompts, each with the command that an answer comes to.

mod lessons;
mod paths;
mod start;

pub use lessons::lessons;
pub use paths::{jar, jdk};
pub use start::start;

use super::command::Command;
use super::session::Scene;
use super::subject::Destination;
use super::widgets::list::Column;
use super::widgets::{Choice, Cut, Picker, Prompt, Suggestion};
use crate::analysis::interpret;
use crate::model::LoaderId;
use crate::model::name::simple_name;
use crate::report::{self, Line, tree};
use crate::resolve::copies;
use crate::search::{Found, Hit};

use crate::world::World;

const MAX_NAMES: usize = 50;

const LOADER_COLUMNS: [Column; 2] = [Column::text("loader", Cut::End), Column::text("contains", Cut::End)];

/// A picker of the loaders for which `command` gives a command.
pub fn loader(
    title: &'static str,
    world: &World,
    suggested: LoaderId,
    command: impl Fn(LoaderId) -> Option<Command>,
) -> Picker<Command> {
    let choice = |(id, branch): (LoaderId, Line)| {
        let summary = report::observed::loader_summary(world, id).beside(tree::loader_summary(world, id));
        let cells = vec![branch.accent(&world.loaders[id].name), summary];
        Some(Choice { cells, value: command(id)?, is_suggested: id == suggested })
    };
    Picker::new(title, &LOADER_COLUMNS, tree::branches(world).into_iter().filter_map(choice))
}

/// A prompt for any name, whether or not it is on the class path.
pub fn name(scene: &Scene) -> Prompt<Command> {
    let (world, study) = (scene.world.clone(), scene.study());
    let suggest = move |typed: &str| {
        // `Invoice` alone means the class of that name, unless something is called just that.
        let meant = interpret(&study.world, typed, None);
        let is_short = copies(&study.world, meant.kind, &meant.path).is_empty();
        let suggestion = |hit: Hit| {
            let Found::Name(name) = &hit.found else { return None };
            Some(Suggestion {
                text: name.to_string(),
                line: report::search::name(&study.world, &hit),
                is_default: is_short && simple_name(&name.path) == typed.trim(),
            })
        };
        study.catalog().search(typed, MAX_NAMES).into_iter().filter_map(suggestion).collect()
    };
    let walk = move |typed: &str| Destination::walk(interpret(&world, typed, None)).into();
    Prompt::new("Look up which class or resource?", walk).suggesting(suggest)
}

pub fn error() -> Prompt<Command> {
    Prompt::new("Type an error's first line, or paste the whole trace", |text| Destination::Trace(text.into()).into())
}
