//! `uses`.

use super::libraries::{negative_status, warn_of_unopened};
use super::{Opened, Options, Output, Status};
use crate::analysis::coverage::Coverage;
use crate::analysis::uses::{Standing, Topic, off_path_users, uses};
use crate::report::uses::{self as report, Record};
use crate::report::{Line, UserError};

pub fn run(opened: &Opened, name: &str, options: &Options, output: &mut Output) -> Status {
    let (world, topic) = (opened.world, topic(opened, name.trim())?);
    let sees_it = |&from: &_| match &topic {
        Topic::Roots(roots) => roots.iter().any(|&root| world.descends_from(from, world.roots[root].loader)),
        _ => true,
    };
    let initiators: Vec<_> = opened.initiators.iter().copied().filter(sees_it).collect();
    if initiators.is_empty() {
        return Err(UserError::new(format!("{name} is not on the class path of the selected class loader"))
            .next("`classwalk tree` shows its class loader; select that one with --from"));
    }
    let mut all_found = uses(world, &initiators, &topic);
    let mut off_path_coverage = Coverage::of_files(world);
    let off_path = off_path_users(world, &topic, &mut off_path_coverage);
    for found in &mut all_found {
        off_path_coverage.skipped().iter().for_each(|skipped| found.coverage.skip(skipped.clone()));
    }
    let has_users = !off_path.is_empty() || all_found.iter().any(|found| !found.uses.is_empty());
    if !has_users && all_found.iter().all(|found| found.standing == Standing::Absent) {
        warn_of_unopened(world, &all_found[0].coverage, options, output);
        return Err(UserError::new(format!("no class, member, package or jar on the class path is named `{name}`"))
            .next("`classwalk find` searches for a name, and `classwalk inventory --match` for a library"));
    }
    for (at, found) in all_found.iter().enumerate() {
        if options.json {
            output.json(found.uses.iter().map(|one| Record::on_path(world, &topic, found, one)));
            // With no record to carry it, the verdict would be lost.
            if found.uses.is_empty() {
                report::verdict(world, &topic, found).iter().for_each(|line| output.warn(line));
            }
            warn_of_unopened(world, &found.coverage, options, output);
        } else {
            output.lines((at > 0).then(Line::new).into_iter().chain(report::lines(world, &topic, found, options.all)));
        }
    }
    if options.json {
        for user in &off_path {
            output.json(user.references.iter().map(|reference| Record::off_path(user, reference)));
        }
    } else if !off_path.is_empty() {
        output.lines([Line::new()].into_iter().chain(report::off_path_lines(&off_path, options.all)));
    }
    if !has_users {
        all_found.iter().try_for_each(|found| negative_status(&found.coverage).map(drop))?;
    }
    Ok(has_users)
}

/// A name that ends like a jar's must be a root's. Any other may be that of a class folder or a JDK module.
fn topic(opened: &Opened, name: &str) -> Result<Topic, UserError> {
    match opened.world.roots_named(name, &opened.folder) {
        _ if name.is_empty() => Err(UserError::new("the name is empty")),
        Ok(roots) => Ok(Topic::Roots(roots)),
        Err(reason) if name.to_lowercase().ends_with(".jar") => match super::libraries::roots_called(opened, name) {
            roots if roots.is_empty() => Err(reason.into()),
            roots => Ok(Topic::Roots(roots)),
        },
        Err(_) => Ok(Topic::typed(opened.world, name)),
    }
}
