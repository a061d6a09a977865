//! `--build`: runs the project's build tool, shows its progress on stderr, and quotes its errors.

use super::{Options, Output, TargetArguments};
use crate::build::{self, BuildError, Progress};
use crate::model::{Build, PathText, Scope};
use crate::report::{Line, UserError};
use crate::setup::{Request, Target};
use crossterm::terminal::{self, Clear, ClearType};
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Instant;

/// What the arguments ask to open. With `--build`, the build has run by the time that this returns.
pub fn request(place: &TargetArguments, options: &Options, output: &Output) -> Result<Request, UserError> {
    request_for(Scope::Runtime, place, options, output)
}

/// `usual` is the scope unless `--scope` names one.
pub fn request_for(
    usual: Scope,
    place: &TargetArguments,
    options: &Options,
    output: &Output,
) -> Result<Request, UserError> {
    let request = options.request(place)?;
    let project = match &request.target {
        _ if !options.build => return Ok(request),
        Target::Here => &request.folder,
        Target::Paths(paths) if paths.len() == 1 => &paths[0],
        _ => return Err(UserError::new("--build takes one project's folder")),
    };
    Ok(Request { target: Target::Built(build(project, options.scope.unwrap_or(usual), output)?), ..request })
}

fn build(target: &Path, scope: Scope, output: &Output) -> Result<Vec<Build>, BuildError> {
    let mut status = io::stderr().is_terminal().then(StatusLine::new);
    let built = build::ask(target, scope, &mut |progress| match (progress, &mut status) {
        (Progress::Starting { program, folder }, _) => {
            output.warn(&Line::new().dim("running ").plain(program.text()).dim(format!(" in {}", folder.text())));
        }
        (Progress::Step(text) | Progress::Said(text), Some(status)) => status.show(text),
        (Progress::Waiting, Some(status)) => status.show(""),
        (Progress::Step(text), None) => output.warn(&Line::indented(2).dim(text)),
        (Progress::Said(_) | Progress::Waiting, None) => {}
    });
    drop(status);
    if let Err(BuildError::Failed { said, .. }) = &built {
        said.iter().for_each(|line| output.warn(&Line::new().dim("│ ").plain(line)));
    }
    built
}

/// One line of a terminal, redrawn with the seconds so far and the tool's latest words.
struct StatusLine {
    start: Instant,
    latest: String,
}

impl StatusLine {
    fn new() -> Self {
        Self { start: Instant::now(), latest: String::new() }
    }

    fn show(&mut self, text: &str) {
        let text = text.trim_start_matches("[INFO]").trim_matches([' ', '-']);
        if !text.is_empty() {
            text.clone_into(&mut self.latest);
        }
        let line = Line::new().plain(format!("{:>4} s  {}", self.start.elapsed().as_secs(), self.latest));
        let width = terminal::size().map_or(80, |(columns, _)| usize::from(columns));
        redraw(&line.clipped(width.saturating_sub(1)).text());
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        redraw("");
    }
}

fn redraw(text: &str) {
    // Progress that cannot be shown is no reason to stop a build.
    let _ = write!(io::stderr(), "\r{text}{}", Clear(ClearType::UntilNewLine));
}
