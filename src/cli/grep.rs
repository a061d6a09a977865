//! `grep`, and `find` for members.

use super::{Opened, Options, Output, Status, progress};
use crate::analysis::code::grep::{Match, Pattern, grep};
use crate::analysis::coverage::Coverage;
use crate::report::code::{self, members};
use crate::report::{Line, UserError, coverage};
use crate::search::{MAX_CLASSES, MemberName, find_members, search_once};
use std::ops::ControlFlow;

pub fn text(opened: &Opened, text: &str, ignores_case: bool, options: &Options, output: &mut Output) -> Status {
    let world = opened.world;
    if text.is_empty() {
        return Err(UserError::new("the text is empty"));
    }
    if world.index.library.is_captured() {
        return Err(UserError::new("a capture cannot be searched for text")
            .because("it holds no string constants and no file's contents")
            .next("run `classwalk grep` where the jars are"));
    }
    let (pattern, mut has_matched) = (Pattern::new(text, ignores_case), false);
    let searched = grep(world, &pattern, |matches: Vec<Match>| {
        has_matched |= !matches.is_empty();
        match options.json {
            true => output.json(matches.iter().map(|found| code::grep::record(world, found))),
            false => output.lines(matches.iter().map(|found| code::grep::line(world, found, &pattern))),
        }
        if output.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let mut remarks = match has_matched {
        true => coverage::skipped_lines(world, &searched, "not searched", options.all),
        false => {
            coverage::no_result(world, &searched, &format!("no string or resource contains `{text}`"), options.all)
        }
    };
    if !has_matched && text.contains(' ') {
        remarks.push(
            Line::new().dim(
                "A message is often put together from parts: try a few words that have no name or number in them.",
            ),
        );
    }
    remarks.iter().for_each(|line| output.warn(line));
    Ok(has_matched)
}

pub fn member(
    opened: &Opened,
    class: &str,
    member: &MemberName,
    limit: usize,
    options: &Options,
    output: &mut Output,
) -> Status {
    let world = opened.world;
    let classes = (!class.is_empty()).then(|| search_once(world, class, MAX_CLASSES));
    let hits = progress::watch(|_| find_members(world, &opened.initiators, classes.as_deref(), member, limit));
    match options.json {
        true => output.json(hits.iter().map(|hit| members::record(world, hit))),
        false => output.lines(members::lines(world, &hits)),
    }
    if hits.is_empty() {
        let claim = format!("no method or field matches `{class}#{}`", member.name);
        coverage::no_result(world, &Coverage::of_files(world), &claim, options.all)
            .iter()
            .for_each(|line| output.warn(line));
    }
    Ok(!hits.is_empty())
}
