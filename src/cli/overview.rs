//! `tree`, `dups` and `ps`.

use super::{Opened, Options, Output, Status, what_if};
use crate::analysis::coverage::Coverage;
use crate::analysis::duplicates::ranked;
use crate::report::{self, Line, json};
use crate::setup::process::running_jvms;

pub fn tree(opened: &Opened, options: &Options, output: &mut Output) -> Status {
    let world = opened.world;
    if what_if::has_summary(opened, options) {
        let what_if::Analyses { mut edited, original } = what_if::analyse(opened);
        what_if::summarize(opened, &original, &mut edited.findings, &edited.links, output);
    }
    match options.json {
        true => output.json(world.tree_order().into_iter().map(|(loader, _)| json::loader(world, loader))),
        false => output.lines(report::tree::lines(world, options.all)),
    }
    Ok(true)
}

pub fn duplicates(opened: &Opened, options: &Options, output: &mut Output) -> Status {
    let world = opened.world;
    let initiators = world.modelled(&opened.initiators);
    let groups = super::progress::watch(|progress| ranked(world, &initiators, progress));
    if options.json {
        let mut groups: Vec<_> = groups.iter().collect();
        groups.sort_by_key(|group| group.harm);
        output.json(groups.into_iter().map(|group| report::duplicates::record(world, group)));
        return Ok(true);
    }
    let mut rest = &groups[..];
    for from in &initiators {
        let groups;
        (groups, rest) = rest.split_at(rest.iter().take_while(|group| group.from == *from).count());
        if groups.is_empty() && world.is_minor(*from) && initiators.len() > 1 {
            continue;
        }
        output.lines([Line::new().dim("from ").accent(&world.loaders[*from].name)]);
        // Loaders that are not modelled are reported under the nearest one that is.
        let unplaced = opened.initiators.iter().copied().filter(|&initiator| world.is_unplaced(initiator));
        let coverage = Coverage::of_loaders(world, &Vec::from_iter(unplaced.chain([*from])));
        output.lines(report::duplicates::lines(world, groups, &coverage, options.all));
    }
    Ok(true)
}

pub fn processes(options: &Options, output: &mut Output) -> Status {
    let jvms = running_jvms();
    if jvms.is_empty() {
        output.warn(&Line::new().plain("no JVM is running"));
    } else if options.json {
        output.json(jvms.iter().map(report::processes::record));
    } else {
        output.lines(report::processes::table(&jvms, std::time::SystemTime::now()));
    }
    Ok(!jvms.is_empty())
}
