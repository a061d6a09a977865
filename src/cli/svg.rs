//! `--format svg` for `which` and `tree`.

use super::arguments::NameArgument;
use super::output::ci;
use super::{Opened, Options, Output, Status, names};
use crate::analysis::answer::Answer;
use crate::analysis::{interpret, relevant};
use crate::report::{Line, UserError, slides, svg};
use crate::resolve;

pub fn write(title: &str, lines: &[Line], output: &mut Output) {
    output.raw(ci::without_inline_commands(svg::document(title, lines)).as_bytes());
}

pub fn tree(opened: &Opened, output: &mut Output) -> Status {
    write("Class loaders", &slides::of_tree(opened.world), output);
    Ok(true)
}

/// Several initiating loaders get a picture each, one above the other.
pub fn walk(opened: &Opened, argument: &NameArgument, options: &Options, output: &mut Output) -> Status {
    if ["", "-"].contains(&argument.name.trim()) {
        return Err(UserError::new("--format svg draws the walk of one name").next("give a class or a resource"));
    }
    let world = opened.world;
    let name = interpret(world, &argument.name, argument.kind());
    names::refuse_a_target(opened, argument, &name)?;
    let walks = match options.from {
        Some(_) => opened.initiators.iter().map(|&from| resolve::walk(world, from, &name)).collect(),
        None => relevant::walks(world, &opened.initiators, &name),
    };
    let answers: Vec<Answer> = walks.into_iter().map(|walk| Answer::full(world, walk)).collect();
    write(&name.to_string(), &slides::stacked(answers.iter().map(|answer| slides::of_walk(world, answer))), output);
    Ok(answers.iter().any(Answer::is_good))
}
