//! `find`, `which` and `diff`.

use super::arguments::NameArgument;
use super::{Opened, Options, Output, Status, input, libraries};
use crate::analysis::answer::Answer;
use crate::analysis::coverage::Coverage;
use crate::analysis::inventory::Owners;
use crate::analysis::{interpret, likeness, relevant};
use crate::files::{Files, Format};
use crate::model::Name;
use crate::report::wording;
use crate::report::{self, Line, UserError, json};
use crate::resolve::{self, contest, walk};
use crate::search::search_once;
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
struct NameList {
    blocks: Vec<String>,
    count: usize,
}

impl NameList {
    fn of(opened: &Opened, argument: &NameArgument) -> Result<Self, UserError> {
        let text = if argument.name == "-" { input::text(Path::new("-"))? } else { argument.name.clone() };
        let typed = names_in(&text);
        match typed[..] {
            [] if argument.name != "-" => return Err(UserError::new("the name is empty")),
            [only] => refuse_a_target(opened, argument, &interpret(opened.world, only, argument.kind()))?,
            _ => {}
        }
        Ok(Self { blocks: typed.chunks(BLOCK).map(|names| names.join("\n")).collect(), count: typed.len() })
    }

    fn in_batches(self) -> impl Iterator<Item = Vec<String>> {
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        self.blocks.into_iter().flat_map(move |block| Vec::from_iter(names_in(&block).chunks(BATCH).map(owned)))
    }
}

fn names_in(text: &str) -> Vec<&str> {
    text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect()
}

/// In `diff old/lib new/lib`, the first word is no name at all, and "not found" would be no answer.
pub fn refuse_a_target(opened: &Opened, argument: &NameArgument, name: &Name) -> Result<(), UserError> {
    let (files, path) = (Files::default(), opened.folder.join(&argument.name));
    let is_a_target =
        files.is_folder(&path) || matches!(files.format_of(&path), Ok(Format::Zip | Format::Tar | Format::Gzip));
    if is_a_target && argument.kind().is_none() && resolve::copies(opened.world, name.kind, &name.path).is_empty() {
        return Err(UserError::target_in_place_of_a_name(&argument.name));
    }
    Ok(())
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
        let name = interpret(world, &typed, argument.kind());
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
                match options.json {
                    true => output.json([json::diff(world, &name, from, &diff)]),
                    false => output.lines(
                        (!compared.is_empty())
                            .then(Line::new)
                            .into_iter()
                            .chain(report::diff::lines(world, &name, &diff)),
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
