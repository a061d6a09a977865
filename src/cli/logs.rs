//! `explain` and `verify`, which both read what a JVM wrote.

use super::{Opened, Options, Output, Status};
use crate::analysis::explain::{self, Explanation};
use crate::analysis::verify::Verifier;
use crate::logs;
use crate::model::Problem;
use crate::report::{self, Complaint, Line, json};
use std::fs::File;
use std::io;
use std::path::Path;

pub fn explain(opened: &Opened, file: &Path, options: &Options, output: &mut Output) -> Status {
    let world = opened.world;
    let mut scanner = explain::scanner();
    read_log(file, output, |line| scanner.read(line))?;
    let log = scanner.finish();
    let explanations = explain::explain(world, &opened.askers, &log);
    if explanations.is_empty() {
        output.warn(&Line::new().plain("the text contains no class loading error and no stack trace"));
    } else if log.has_more_errors {
        let warning = format!("only the first {} distinct errors are explained", logs::MOST_ERRORS);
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
    let mut verifier = Verifier::new(world, &opened.askers, &opened.folder);
    read_log(file, output, |line| verifier.read(line))?;
    let verdict = verifier.verdict;
    if verdict.agreed + verdict.skipped + verdict.disagreements.len() == 0 {
        let complaint = Complaint::new(format!("{} names no loaded class", file.display()));
        return Err(complaint.next("run the JVM with -verbose:class or -Xlog:class+load"));
    }
    if options.json {
        output.json(verdict.disagreements.iter().map(|disagreement| json::disagreement(world, disagreement)));
        return Ok(verdict.disagreements.is_empty());
    }
    output.lines(report::verify::lines(world, &verdict, options.all));
    Ok(verdict.disagreements.is_empty())
}

/// Streams `file`, or stdin for `-`. A log that breaks off is used as far as it goes, with a warning.
fn read_log(file: &Path, output: &Output, mut take: impl FnMut(&str)) -> Result<(), Complaint> {
    let mut has_lines = false;
    let take = |line: &str| {
        has_lines = true;
        take(line);
    };
    let outcome = match file.as_os_str() == "-" {
        true => logs::for_each_line(io::stdin().lock(), take),
        false => File::open(file).and_then(|file| logs::for_each_line(file, take)),
    };
    let Err(error) = outcome else { return Ok(()) };
    let (file, cause) = (file.display(), Problem::from(error).cause);
    if !has_lines {
        return Err(Complaint::new(format!("cannot read {file}")).because(cause));
    }
    output.warn(&Line::new().warn("warning: ").plain(format!("only the start of {file} could be read: {cause}")));
    Ok(())
}
