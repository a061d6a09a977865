//! `cat`.

use super::arguments::{CatArguments, Format, NameArgument};
use super::names::{NameList, declares, name_and_member};
use super::{Opened, Options, Output, Status};
use crate::analysis::answer::Answer;
use crate::analysis::code::references::References;
use crate::classfile::disassembly::signature::Names;
use crate::model::{Kind, LoaderId, Name};
use crate::report::code::listing::{self, Listing, NoCode};
use crate::report::code::records;
use crate::report::{self, Line, UserError, contents, some_of};
use crate::resolve::{candidates, copies, find, walk};
use crate::search::MemberName;
use crate::world::{Item, RootId, World};
use std::io::IsTerminal;

pub fn run(
    opened: &Opened,
    argument: &NameArgument,
    wanted: &CatArguments,
    options: &Options,
    output: &mut Output,
) -> Status {
    let mut has_all = true;
    for typed in NameList::of(opened, argument)?.in_batches().flatten() {
        let (name, member) = name_and_member(opened.world, &typed, argument);
        has_all &= print(opened, name, member.as_ref(), wanted, options, output)?;
    }
    Ok(has_all)
}

fn print(
    opened: &Opened,
    name: Name,
    member: Option<&MemberName>,
    wanted: &CatArguments,
    options: &Options,
    output: &mut Output,
) -> Status {
    let world = opened.world;
    let copy = match &wanted.inside {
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
    if member.is_some_and(|member| !declares(world, &[item], member, output)) {
        return Ok(false);
    }
    match name.kind {
        Kind::Class if wanted.source => return print_source(world, &name, (from, item), options, output),
        Kind::Class if wanted.code || member.is_some() => {
            print_code(world, &name, (from, item), member, options, output)?
        }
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

fn print_code(
    world: &World,
    name: &Name,
    (from, item): (LoaderId, Item),
    only: Option<&MemberName>,
    options: &Options,
    output: &mut Output,
) -> Result<(), UserError> {
    let error = |cause: NoCode| {
        UserError::new(format!("cannot show the code of {name} in {}", world.label(item))).because(cause)
    };
    let listing = Listing { world, item, references: &References::of(world, item), names: Names::Qualified, only };
    let lines: Vec<Line> = listing.lines().map_err(error)?.into_iter().map(|listed| listed.line).collect();
    if options.json {
        let bytes = world.contents(item).map_err(|cause| error(cause.into()))?;
        let members = records::members(&bytes, only).map_err(|cause| error(NoCode::Damaged(cause)))?;
        let text = lines.iter().map(|line| line.text() + "\n").collect();
        output.json([contents::json(world, name, from, item, Some(bytes)).showing(text, Some(members))]);
    } else {
        output.lines(lines);
    }
    Ok(())
}

fn print_source(
    world: &World,
    name: &Name,
    (from, item): (LoaderId, Item),
    options: &Options,
    output: &mut Output,
) -> Status {
    let Some(source) = listing::source(world, item) else {
        let text = format!("no source of {name} is beside {} or in the local Maven or Gradle cache", world.label(item));
        output.warn(&Line::new().plain(text).plain("; --code shows its bytecode"));
        return Ok(false);
    };
    output.warn(&listing::source_heading(&source));
    if options.json {
        output.json([contents::json(world, name, from, item, None).showing(source.text, None)]);
    } else {
        output.width = None;
        output.lines(contents::for_a_terminal(source.text.as_bytes()));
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
