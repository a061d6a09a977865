//! `unused`.

use super::libraries::warn_of_unopened;
use super::{Opened, Options, Output, Status, progress};
use crate::analysis::unused::unused;
use crate::report::unused as report;

pub fn run(opened: &Opened, options: &Options, output: &mut Output) -> Status {
    let (world, initiators) = (opened.world, &opened.initiators);
    let found = progress::watch(|progress| unused(world, initiators, progress));
    if options.json {
        output.json(found.jars.iter().map(|(root, verdict)| report::record(world, initiators, *root, verdict)));
        warn_of_unopened(world, &found.coverage, options, output);
    } else {
        output.lines(report::lines(world, &found, options.all));
    }
    Ok(true)
}
