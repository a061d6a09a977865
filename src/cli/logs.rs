//! `explain` and `verify`, which both read what a JVM wrote.

use super::{Opened, Options, Output, Status, TargetArguments, open_request, project};
use crate::analysis::explain::{self, Explanation};
use crate::analysis::verify::Verifier;
use crate::logs;
use crate::model::{PathText, Problem, Scope};
use crate::report::{self, Line, UserError, json};
use std::fs::File;
use std::io;
use std::path::Path;

pub fn explain(file: &Path, place: &TargetArguments, options: &Options, output: &mut Output) -> Status {
    let open = |scope, output: &mut Output| {
        open_request(project::request_for(scope, place, options, output)?, options, output)
    };
    // A bad target is reported before any input is awaited. Only a build has to wait for the log.
    let opened = (!options.build).then(|| open(Scope::Runtime, output)).transpose()?;
    let (mut scanner, mut is_of_tests) = (explain::scanner(), false);
    let error = read_log(file, |line| {
        is_of_tests = is_of_tests || (options.build && logs::is_of_a_test_run(line));
        scanner.read(line);
    });
    let log = scanner.finish();
    let opened = match opened {
        Some(opened) => opened,
        None => open(if is_of_tests { Scope::Test } else { Scope::Runtime }, output)?,
    };
    let world = opened.world;
    let explanations = explain::explain(world, &opened.initiators, &log);
    report_unread(file, error, !explanations.is_empty(), output)?;
    if explanations.is_empty() {
        output.warn(&Line::new().plain("the text contains no class loading error and no stack trace"));
    } else if log.has_more_errors {
        let warning = format!("only the first {} distinct errors are explained", logs::MAX_ERRORS);
        output.warn(&Line::new().warn("warning: ").plain(warning));
    }
    for (at, explanation) in explanations.iter().enumerate() {
        if options.json {
            output.json([report::explain::record(world, explanation)]);
            continue;
        }
        output.lines((at > 0).then(Line::new).into_iter().chain(report::explain::lines(
            world,
            explanation,
            options.all,
        )));
    }
    Ok(explanations.iter().any(Explanation::blames_the_class_path))
}

pub fn verify(opened: &Opened, file: &Path, options: &Options, output: &mut Output) -> Status {
    let world = opened.world;
    let mut verifier = Verifier::new(world, &opened.initiators, &opened.folder);
    let error = read_log(file, |line| verifier.read(line));
    let verdict = verifier.verdict;
    let has_classes = verdict.agreed + verdict.skipped + verdict.disagreements.len() > 0;
    report_unread(file, error, has_classes, output)?;
    if !has_classes {
        let user_error = UserError::new(format!("{} names no loaded class", file.text()));
        return Err(user_error.next("run the JVM with -verbose:class or -Xlog:class+load"));
    }
    if options.json {
        output.json(verdict.disagreements.iter().map(|disagreement| json::disagreement(world, disagreement)));
        return Ok(verdict.disagreements.is_empty());
    }
    output.lines(report::verify::lines(world, &verdict, options.all));
    Ok(verdict.disagreements.is_empty())
}

/// Streams `file`, or stdin for `-`. Gives the error if only part of it could be read.
fn read_log(file: &Path, take: impl FnMut(&str)) -> Option<io::Error> {
    match file.as_os_str() == "-" {
        true => logs::for_each_line(io::stdin().lock(), take).err(),
        false => File::open(file).and_then(|file| logs::for_each_line(file, take)).err(),
    }
}

/// What was found in part of a log stands, with a warning. Finding nothing there says nothing about the rest.
fn report_unread(file: &Path, error: Option<io::Error>, has_results: bool, output: &Output) -> Result<(), UserError> {
    let Some(error) = error else { return Ok(()) };
    if !has_results {
        return Err(UserError::cannot_read(file, error));
    }
    let (file, cause) = (file.text(), Problem::from(error).cause);
    output.warn(&Line::new().warn("warning: ").plain(format!("only part of {file} could be read: {cause}")));
    Ok(())
}
