//! `find`, `which` and `diff`.

use super::arguments::NameArgument;
use super::{Opened, Options, Output, Status, input, libraries};
use crate::analysis::answer::Answer;
use crate::analysis::coverage::Coverage;
use crate::analysis::inventory::Owners;
use crate::analysis::{interpret, likeness, relevant};
use crate::files::{Files, Format};
use crate::link::Linker;
use crate::model::{Kind, Name};
use crate::report::code::comparison::Layout;
use crate::report::wording;
use crate::report::{self, Line, UserError, json};
use crate::resolve::{self, contest, walk};
use crate::search::{MemberName, search_once};
use crate::world::{Item, World};
use rayon::prelude::*;
use std::path::Path;

/// Names answered in parallel before their answers are written.
const BATCH: usize = 4096;
/// So many names take enough memory for the system to get it back.
const BLOCK: usize = 8 * BATCH;
/// Up to this many names, each miss gets the hints that take a pass over the whole index.
const FEW: usize = 100;

pub fn find(opened: &Opened, query: &str, limit: usize, options: &Options, output: &mut Output) -> Status {
    let world = opened.world;
    if let Some((class, member)) = MemberName::split(query) {
        return super::grep::member(opened, class, &member, limit, options, output);
    }
    let hits = search_once(world, query, limit);
    if options.json {
        output.json(hits.iter().flat_map(|hit| report::search::records(world, hit, &opened.initiators)));
    } else {
        output.lines(report::search::lines(world, &hits, &opened.initiators));
    }
    if hits.is_empty() {
        let claim = format!("no class, resource or jar matches `{query}`");
        let lines = report::coverage::no_result(world, &Coverage::of_files(world), &claim, options.all);
        lines.iter().for_each(|line| output.warn(line));
    }
    Ok(!hits.is_empty())
}

/// Names as they were typed, a line each. There may be millions, so each block is freed once it is answered.
pub struct NameList {
    blocks: Vec<String>,
    count: usize,
}

impl NameList {
    pub fn of(opened: &Opened, argument: &NameArgument) -> Result<Self, UserError> {
        let text = if argument.name == "-" { input::text(Path::new("-"))? } else { argument.name.clone() };
        let typed = names_in(&text);
        match typed[..] {
            [] if argument.name != "-" => return Err(UserError::new("the name is empty")),
            [only] => refuse_a_target(opened, argument, &interpret(opened.world, only, argument.kind()))?,
            _ => {}
        }
        Ok(Self { blocks: typed.chunks(BLOCK).map(|names| names.join("\n")).collect(), count: typed.len() })
    }

    pub fn in_batches(self) -> impl Iterator<Item = Vec<String>> {
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        self.blocks.into_iter().flat_map(move |block| Vec::from_iter(names_in(&block).chunks(BATCH).map(owned)))
    }
}

fn names_in(text: &str) -> Vec<&str> {
    text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect()
}

/// In `diff old/lib new/lib`, the first word is no name at all, and "not found" would be no answer.
pub(super) fn refuse_a_target(opened: &Opened, argument: &NameArgument, name: &Name) -> Result<(), UserError> {
    let (files, path) = (Files::default(), opened.folder.join(&argument.name));
    let is_a_target =
        files.is_folder(&path) || matches!(files.format_of(&path), Ok(Format::Zip | Format::Tar | Format::Gzip));
    if is_a_target && argument.kind().is_none() && resolve::copies(opened.world, name.kind, &name.path).is_empty() {
        return Err(UserError::target_in_place_of_a_name(&argument.name));
    }
    Ok(())
}

/// Reads `a.b.C#m` as a member of a class, unless a resource has that very name.
pub fn name_and_member(world: &World, typed: &str, argument: &NameArgument) -> (Name, Option<MemberName>) {
    let whole = interpret(world, typed, argument.kind());
    let is_a_resource =
        argument.kind() == Some(Kind::Resource) || !resolve::copies(world, whole.kind, &whole.path).is_empty();
    match MemberName::split(typed).filter(|_| !is_a_resource) {
        Some((class, member)) => (interpret(world, class, Some(Kind::Class)), Some(member)),
        None => (whole, None),
    }
}

/// Whether any of these copies of a class declares the member. If none does, it says so on stderr.
pub fn declares(world: &World, copies: &[Item], member: &MemberName, output: &Output) -> bool {
    let has_it = |&class: &Item| {
        let mut members = world.class(class).into_iter().flat_map(|shape| &shape.members);
        members.any(|own| member.matches(world.class_name(class), own.signature))
    };
    if copies.iter().any(has_it) {
        return true;
    }
    let class = wording::class(world, copies[0]);
    let hint = match Linker::new(world).hierarchy.supertypes(copies[0]).find(has_it) {
        Some(supertype) => format!("it is inherited from {}", wording::class(world, supertype)),
        None => format!("`classwalk find '{class}#'` lists its members"),
    };
    output.warn(&Line::new().plain(format!("{class} declares no such member as {}; {hint}", member.name)));
    false
}

pub fn which(opened: &Opened, argument: &NameArgument, options: &Options, output: &mut Output) -> Status {
    if libraries::is_about_a_root(opened, argument) {
        return libraries::which_root(opened, argument.name.trim(), options, output);
    }
    let (world, names) = (opened.world, NameList::of(opened, argument)?);
    let owners = Owners::new(world);
    let answer = if names.count <= FEW { Answer::full } else { Answer::brief };
    let is_one_name = names.count == 1;
    let mut all_load = true;
    for batch in names.in_batches() {
        let shared = &*output;
        let told = |answer: &Answer, is_alone: bool| match options.json {
            true => shared.render_json(&report::which_library::which_json(world, &owners, answer)),
            false => {
                let libraries = report::which_library::of_answer(world, &owners, answer);
                let lines = report::walk::lines(world, answer).into_iter().chain(libraries);
                let lines = lines.chain((!is_alone).then(Line::new));
                lines.map(|line| shared.render(&line)).collect()
            }
        };
        let of_name = |typed: &String| {
            let name = interpret(world, typed, argument.kind());
            let walks = match options.from {
                Some(_) => opened.initiators.iter().map(|&from| walk(world, from, &name)).collect(),
                None => relevant::walks(world, &opened.initiators, &name),
            };
            let answers: Vec<Answer> = walks.into_iter().map(|walk| answer(world, walk)).collect();
            let text: String = answers.iter().map(|answer| told(answer, is_one_name && answers.len() == 1)).collect();
            (answers.iter().any(Answer::is_good), text)
        };
        for (loads, text) in batch.par_iter().map(of_name).collect::<Vec<_>>() {
            all_load &= loads;
            output.raw(text.as_bytes());
        }
        if output.is_closed() {
            break;
        }
    }
    Ok(all_load)
}

pub fn diff(opened: &Opened, argument: &NameArgument, options: &Options, output: &mut Output) -> Status {
    let world = opened.world;
    for typed in NameList::of(opened, argument)?.in_batches().flatten() {
        let (name, member) = name_and_member(world, &typed, argument);
        let layout = Layout { width: output.width, all: options.all, only: member.as_ref() };
        let (mut compared, mut only) = (Vec::new(), None);
        for &from in &opened.initiators {
            let candidates = resolve::candidates(world, from, name.kind, &name.path);
            if candidates.len() > 1 {
                let text = "the class loaders are not known, so the first copy is only a candidate, like the others";
                output.warn(&Line::new().warn("uncertain: ").plain(text));
            }
            let (Some(winner), others) = contest(world, from, name.kind, &name.path) else { continue };
            only = only.or(Some(winner));
            for other in others {
                if compared.contains(&(winner, other)) {
                    continue;
                }
                let diff = likeness::diff(world, name.kind, winner, other);
                let diff = member.iter().fold(diff, |diff, member| diff.of_member(&name.path, member));
                match options.json {
                    _ if member.as_ref().is_some_and(|member| !declares(world, &[winner, other], member, output)) => {}
                    true => output.json([json::diff(world, &name, from, &diff)]),
                    false => output.lines(
                        (!compared.is_empty())
                            .then(Line::new)
                            .into_iter()
                            .chain(report::diff::lines(world, &name, &diff, layout)),
                    ),
                }
                compared.push((winner, other));
            }
        }
        if compared.is_empty() {
            output.warn(&Line::new().plain(match only {
                Some(item) => format!(
                    "{name} has no shadowed copy: {} has it, in {}",
                    wording::loader_of(world, item),
                    world.label(item)
                ),
                None => format!("{name} is not found, so there is nothing to compare"),
            }));
        }
    }
    Ok(true)
}
