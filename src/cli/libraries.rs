//! `inventory`, and `which` for a jar.

use super::arguments::{Format, NameArgument};
use super::{Opened, Options, Output, Status};
use crate::analysis::coverage::{Coverage, Skipped};
use crate::analysis::inventory::{
    Description, Entry, Filter, Inventory, Match, OffPathCopy, inventory, loaders_covering_all,
};
use crate::facts::from_file_name;
use crate::model::{Kind, LoaderId};
use crate::report::inventory::{self as report, Record};
use crate::report::{Line, UserError, coverage, which_library};
use crate::resolve::copies;
use crate::world::{RootId, World};
use std::collections::HashSet;
use std::path::Path;

pub fn list(opened: &Opened, wanted: Option<&str>, options: &Options, output: &mut Output) -> Status {
    let world = opened.world;
    let filter = wanted.map(filter).transpose()?;
    let initiators = if options.from.is_some() { opened.initiators.clone() } else { loaders_covering_all(world) };
    let mut found = Inventory::of(world, &initiators);
    let matches = |copy: Description| filter.as_ref().map_or(Some(Match::Certain), |filter| filter.matches(&copy));
    let on_path = |entry: &Entry| matches(entry.description(&world.roots[entry.root].root.source.to_string()));
    let off_path = |copy: &OffPathCopy| matches(copy.description());
    found.on_path.retain(|entry| on_path(entry).is_some());
    found.off_path.retain(|copy| off_path(copy).is_some());

    let is_empty = found.on_path.is_empty() && found.off_path.is_empty();
    if world.index.library.is_captured() && (is_empty || wanted.is_some()) {
        let reason = "a capture does not record them".into();
        found.coverage.skip(Skipped::File { path: "files off the class path".into(), reason });
    }
    if is_empty {
        let claim = wanted.map_or("no library".into(), |text| format!("no library matches `{text}`"));
        coverage::no_result(world, &found.coverage, &claim, options.all).iter().for_each(|line| output.warn(line));
        return negative_status(&found.coverage);
    }

    if options.json {
        let range = |found: Option<Match>| found.filter(|_| filter.as_ref().is_some_and(Filter::has_range));
        output.json(found.on_path.iter().map(|entry| Record::on_path(world, entry).in_range(range(on_path(entry)))));
        output.json(found.off_path.iter().map(|copy| Record::off_path(copy).in_range(range(off_path(copy)))));
    } else {
        if options.format == Format::Markdown {
            output.markdown(&report::markdown(world, &found));
        } else {
            output.lines(report::lines(world, &found, options.all || wanted.is_some()));
        }
        let is_unknown = |found| found == Some(Match::UnknownVersion);
        // A shared loader's copy is listed once, however many loaders see it.
        let unknown = found.on_path.iter().filter(|entry| is_unknown(on_path(entry)));
        let unknown: HashSet<_> = unknown.map(|entry| (entry.root, &entry.artifact, &entry.packages)).collect();
        let unknown = unknown.len() + found.off_path.iter().filter(|copy| is_unknown(off_path(copy))).count();
        output.lines((unknown > 0).then(|| report::unknown_versions_note(unknown)));
    }
    warn_of_unopened(world, &found.coverage, options, output);
    Ok(true)
}

fn filter(typed: &str) -> Result<Filter, UserError> {
    typed.parse().map_err(|error| UserError::new(error).next("write it as in 'log4j-core<2.17' or 'guava>=24,<32'"))
}

/// A search without a result is a "no" only if it skipped nothing.
pub fn negative_status(coverage: &Coverage) -> Status {
    match coverage.all_read() {
        Some(_) => Ok(false),
        None => Err(UserError::new("no sure answer: a part of the target was not searched")),
    }
}

/// For an answer that has results. Opening the target has already warned of its roots and its configuration.
pub fn warn_of_unopened(world: &World, searched: &Coverage, options: &Options, output: &Output) {
    let files = searched.skipped().iter().filter(|skipped| !matches!(skipped, Skipped::Doubt(_)));
    let files = files.map(|file| coverage::skipped(world, file)).collect();
    coverage::labelled(files, "not searched", options.all).iter().for_each(|line| output.warn(line));
}

/// A jar's name means that root, unless no root has it and a resource does.
pub fn is_about_a_root(opened: &Opened, argument: &NameArgument) -> bool {
    let name = argument.name.trim();
    let is_a_resource = || !copies(opened.world, Kind::Resource, name).is_empty();
    let is_named_like_a_jar = argument.kind().is_none() && name.to_lowercase().ends_with(".jar");
    is_named_like_a_jar && (!roots_called(opened, name).is_empty() || !is_a_resource())
}

/// Every root with this path, or with a path that ends so.
pub fn roots_called(opened: &Opened, name: &str) -> Vec<RootId> {
    let world = opened.world;
    let ends_so = |&root: &RootId| Path::new(&world.roots[root].root.source.to_string()).ends_with(name);
    // Only the failure for two files of one name finds any here, and each of those deserves an answer.
    world.roots_named(name, &opened.folder).unwrap_or_else(|_| world.roots.indices().filter(ends_so).collect())
}

pub fn which_root(opened: &Opened, name: &str, options: &Options, output: &mut Output) -> Status {
    let (world, roots) = (opened.world, roots_called(opened, name));
    let entries = inventory(world, &opened.initiators);
    let (mut is_searched, mut is_first) = (false, true);
    let has_it = |loader| roots.iter().any(|&root| world.roots[root].loader == loader);
    let is_worth_asking = |&&from: &&LoaderId| options.from.is_some() || !world.is_minor(from) || has_it(from);
    for &from in opened.initiators.iter().filter(is_worth_asking) {
        let entries: Vec<Entry> = entries.iter().filter(|entry| entry.from == from).cloned().collect();
        let seen = roots.iter().copied().filter(|&root| world.descends_from(from, world.roots[root].loader));
        let mut answers: Vec<Option<RootId>> = seen.map(Some).collect();
        is_searched |= answers.iter().flatten().any(|&root| world.roots[root].problem().is_none());
        if answers.is_empty() {
            answers.push(None);
        }
        for root in answers {
            if options.json {
                output.json([which_library::root_json(world, name, from, root, &entries)]);
                continue;
            }
            output.lines((!std::mem::take(&mut is_first)).then(Line::new));
            output.lines(match root {
                Some(root) => which_library::root_lines(world, from, root, &entries),
                None => {
                    let wanted = from_file_name(name.rsplit('/').next().unwrap_or(name));
                    which_library::absent_root_lines(
                        world,
                        from,
                        name,
                        entries.iter().filter(|entry| entry.artifact.is_same_library(&wanted)),
                    )
                }
            });
        }
    }
    Ok(is_searched)
}
