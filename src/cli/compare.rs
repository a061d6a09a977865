//! `compare`.

use super::arguments::{FailOn, Format, TargetArguments};
use super::{Options, Output, Status, formats, progress, project};
use crate::analysis::check::Severity;
use crate::analysis::code::patch::{Patch, lone_roots};
use crate::analysis::compare::{Both, Checked, Comparison, Side};
use crate::model::{LoaderId, PathText};
use crate::report::code::comparison::Layout;
use crate::report::code::patch::{self, Detail};
use crate::report::compare::{self, records};
use crate::report::{Line, UserError};
use crate::setup::{Request, Target};
use crate::tui;
use crate::world::{WhatIfs, World};
use std::path::Path;
use std::sync::Arc;

pub fn run(given: Both<&Path>, fail_on: Option<FailOn>, options: &Options, output: &mut Output) -> Status {
    let requests = Both { old: request(given.old, options, output)?, new: request(given.new, options, output)? };
    // What-ifs are for the new side, so that a target can be compared with itself.
    let what_ifs = options.what_ifs();
    let entries = WhatIfs { entries: what_ifs.entries.clone(), ..WhatIfs::default() };
    let worlds = Both {
        old: super::load(&requests.old, &entries, output)?,
        new: super::load(&requests.new, &what_ifs, output)?,
    };
    let initiators = initiators(worlds.as_ref(), options)?;
    let worlds = worlds.map(Arc::new);
    let targets = Both::of(|side| {
        let name = given[side].text().into_owned();
        progress::watch(|progress| Checked::new(name, worlds[side].clone(), initiators[side].clone(), progress))
    });
    for side in Side::ALL {
        let Checked { world, findings, coverage, .. } = &targets[side];
        if coverage.classes == 0 && findings.iter().all(|finding| finding.severity != Severity::Error) {
            return Err(requests[side].nothing_to_check(&world.spec, &world.index.library).into());
        }
    }
    let comparison = Arc::new(progress::watch(|_| Comparison::of(targets)));
    output.still_holds()?;
    if super::has_a_screen(options) && fail_on.is_none() && !comparison.is_empty() {
        return super::explore(tui::Start::Comparison(comparison, Box::new(requests)), options).map(|_| false);
    }
    write(&comparison, &requests.new.folder, options, output);
    let mut added = comparison.findings.iter().filter(|change| change.side == Side::New);
    Ok(fail_on.map_or(comparison.is_empty(), |level| !added.any(|change| level.is_met_by(change.finding.severity))))
}

fn request(given: &Path, options: &Options, output: &Output) -> Result<Request, UserError> {
    let request = project::request(&TargetArguments::of(given), options, output)?;
    if request.is_for_a_capture() {
        // `--jdk` and the like are for the side that is read now.
        let Request { target, folder, spares, .. } = request;
        return Ok(Request { target, folder, spares, ..Request::default() });
    }
    let Some(pid) = given.to_str().and_then(|text| text.strip_prefix("pid:")) else { return Ok(request) };
    let pid = pid.parse().map_err(|_| {
        UserError::new(format!("`pid:{pid}` is not a process id"))
            .next("write pid:N; `classwalk ps` lists the running JVMs")
    })?;
    Ok(Request { target: Target::Process(pid), ..request })
}

/// A side that lacks the loader of `--from` is asked as usual, as a lone WAR is beside a whole server.
fn initiators(worlds: Both<&World>, options: &Options) -> Result<Both<Vec<LoaderId>>, UserError> {
    let Some(name) = &options.from else { return Ok(worlds.map(|world| world.spec.initiators.clone())) };
    worlds.old.loader_named(name).or_else(|_| worlds.new.loader_named(name))?;
    Ok(worlds.map(|world| world.loader_named(name).map_or(world.spec.initiators.clone(), |from| vec![from])))
}

fn write(comparison: &Comparison, folder: &Path, options: &Options, output: &mut Output) {
    let worlds = Both::of(|side| comparison.world(side));
    let patch = || Patch::between(worlds, lone_roots(comparison).filter(|_| !comparison.is_empty())?);
    match options.format {
        Format::Text | Format::Markdown | Format::Svg => {
            let layout = Layout { width: output.width, ..Layout::default() };
            let detail = if options.all { Detail::Code(layout) } else { Detail::Brief };
            let changes = patch().map(|patch| [patch::lines(worlds, &patch, detail), vec![Line::new()]].concat());
            let mut lines = compare::lines(comparison, options.all);
            let summary = lines.pop();
            return output.lines(lines.into_iter().chain(changes.unwrap_or_default()).chain(summary));
        }
        Format::Json => {
            output.json(records::all(comparison));
            output.json(patch().iter().flat_map(|patch| patch::records(worlds, patch)));
        }
        Format::Sarif | Format::Github => {
            formats::annotate(records::annotations(comparison), comparison.world(Side::New), folder, options, output)
        }
    }
    compare::doubts(comparison, options.all).iter().for_each(|doubt| output.warn(doubt));
}
