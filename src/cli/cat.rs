//! `cat`.

use super::arguments::{Format, NameArgument};
use super::{Opened, Options, Output, Status};
use crate::analysis::answer::Answer;
use crate::analysis::interpret;
use crate::model::{Kind, LoaderId, Name};
use crate::report::{self, Line, UserError, contents, some_of};
use crate::resolve::{candidates, copies, find, walk};
use crate::world::{Item, RootId};
use std::io::IsTerminal;

pub fn run(
    opened: &Opened,
    argument: &NameArgument,
    inside: Option<&str>,
    options: &Options,
    output: &mut Output,
) -> Status {
    let (world, name) = (opened.world, interpret(opened.world, &argument.name, argument.kind()));
    super::names::refuse_a_target(opened, argument, &name)?;
    let copy = match inside {
        Some(root) => copy_in(opened, &name, &opened.world.roots_named(root, &opened.folder)?, output),
        None => {
            refuse_to_choose(opened, &name)?;
            winner(opened, &name, output)
        }
    };
    let Some((from, item)) = copy else { return Ok(false) };
    let source = &world.roots[item.root].root.source;
    if world.file_name(item).ends_with('/') {
        return Err(
            UserError::new(format!("{name} is a folder in {source}")).next("`classwalk find` lists what is in it")
        );
    }
    let bytes = || {
        world.contents(item).map_err(|error| UserError::new(format!("cannot read {name} in {source}")).because(error))
    };
    match name.kind {
        Kind::Class if options.json => output.json([contents::json(world, &name, from, item, bytes().ok())]),
        Kind::Resource if options.json => output.json([contents::json(world, &name, from, item, Some(bytes()?))]),
        Kind::Class => output.lines(contents::outline(world, item).ok_or_else(|| {
            UserError::new(format!("{name} in {source} is not a valid class file"))
                .next("`classwalk which` shows what is wrong with it")
        })?),
        Kind::Resource if std::io::stdout().is_terminal() || options.format == Format::Markdown => {
            output.width = None;
            output.lines(contents::for_a_terminal(&bytes()?));
        }
        Kind::Resource => output.raw(&bytes()?),
    }
    Ok(true)
}

/// Where the class loaders are not known, no copy is the winner.
fn refuse_to_choose(opened: &Opened, name: &Name) -> Result<(), UserError> {
    let world = opened.world;
    let candidates = candidates(world, opened.initiators[0], name.kind, &name.path);
    if candidates.len() < 2 {
        return Ok(());
    }
    let holders = some_of(candidates.iter().map(|&copy| world.label(copy)), 5);
    Err(UserError::new(format!("{name} is in {holders}"))
        .because("the class loaders are not known, so any of them may be the one that is loaded")
        .next("--in JAR picks one"))
}

/// The first asked loader's that has one. Whatever qualifies that choice goes to stderr.
fn winner(opened: &Opened, name: &Name, output: &Output) -> Option<(LoaderId, Item)> {
    let world = opened.world;
    let mut winners =
        opened.initiators.iter().filter_map(|&from| Some((from, find(world, from, name.kind, &name.path)?)));
    let Some((from, item)) = winners.next() else {
        let answer = Answer::full(world, walk(world, opened.initiators[0], name));
        output.warn(&Line::new().plain(format!("{name} is not found")));
        report::walk::remarks(world, &answer).iter().for_each(|remark| output.warn(remark));
        return None;
    };
    let others: Vec<&str> =
        winners.filter(|&(_, other)| other != item).map(|(from, _)| world.loaders[from].name.as_str()).collect();
    if !others.is_empty() {
        let text = format!(
            "this is the copy that {} loads; use --from for that of {}",
            world.loaders[from].name,
            some_of(others, 3)
        );
        output.warn(&Line::new().dim("note: ").plain(text));
    }
    for doubt in &walk(world, from, name).doubts {
        output.warn(&Line::new().warn("uncertain: ").plain(report::walk::doubt(world, doubt)));
    }
    Some((from, item))
}

fn copy_in(opened: &Opened, name: &Name, roots: &[RootId], output: &Output) -> Option<(LoaderId, Item)> {
    let world = opened.world;
    let held = copies(world, name.kind, &name.path);
    let copy = held.iter().find(|copy| roots.contains(&copy.root));
    if copy.is_none() {
        let holders = some_of(held.iter().map(|&copy| world.label(copy)), 3);
        let hint = if held.is_empty() { String::new() } else { format!("; it is in {holders}") };
        output.warn(&Line::new().plain(format!("{name} is not in {}{hint}", world.roots[roots[0]].label)));
    }
    copy.map(|&copy| (world.loader_of(copy), copy))
}
