//! Errors from linking: the classes that the trace names are linked again, and the fault is picked out.

use super::{Case, message};
use crate::analysis::diagnosis::{self, Diagnosis, working_copy};
use crate::analysis::link::{self, Breach, Fault, Linker, Lookup};
use crate::analysis::wording;
use crate::model::Kind;
use crate::resolve::{Preference, contest, find};
use crate::world::Item;

pub fn diagnose(case: &Case) -> Option<Diagnosis> {
    let world = case.world;
    let named = message::classes(&case.thrown.message)
        .into_iter()
        .filter_map(|name| find(world, case.from, Kind::Class, &name));
    let frames = case.thrown.frames.iter().filter_map(|(class, _)| find(world, case.from, Kind::Class, class));
    let suspects: Vec<Item> = case
        .caller
        .into_iter()
        .chain(named)
        .chain(frames.take(3))
        .filter(|item| !world.roots[item.root].in_jdk)
        .collect();
    let fault_under = |preference| {
        let mut linker = Linker::new(world, preference);
        suspects.iter().find_map(|&suspect| linker.faults_of(suspect).into_iter().find(|fault| is_told_by(case, fault)))
    };
    if let Some(fault) = fault_under(None) {
        return Some(diagnosis::of_fault(world, &fault));
    }
    let in_other_order = || {
        let mut linker = Linker::new(world, None);
        let used =
            suspects.iter().filter_map(|&suspect| world.class(suspect).ok()).flat_map(|class| class.references());
        let owners = used.filter_map(|reference| find(world, case.from, Kind::Class, reference.owner));
        let mut involved: Vec<Item> = suspects
            .iter()
            .copied()
            .chain(owners)
            .flat_map(|item| linker.lineage(item).types.clone())
            .map(|(item, _)| item)
            .collect();
        involved.sort_unstable();
        involved.dedup();
        involved.into_iter().find_map(|winner| {
            fragile_rivals(case, winner).into_iter().find_map(|rival| {
                let fault = fault_under(Some(Preference::of(world, rival, winner)))?;
                Some(diagnosis::other_order(world, case.from, rival, winner, wording::fault(world, &fault)))
            })
        })
    };
    in_other_order().or_else(|| without_caller(case))
}

fn fragile_rivals(case: &Case, winner: Item) -> Vec<Item> {
    let (_, mut rivals) = contest(case.world, case.from, Kind::Class, case.world.class_name(winner));
    rivals.retain(|rival| case.world.order_is_fragile(winner.root, rival.root));
    rivals
}

fn is_told_by(case: &Case, fault: &Fault) -> bool {
    let (thrown, world) = (case.thrown, case.world);
    if fault.java_error(world) != thrown.error
        && !(matches!(fault.breach, Breach::ExtendsFinal(_)) && thrown.error == "VerifyError")
    {
        return false;
    }
    let is_named = |class: &str| message::classes(&thrown.message).iter().any(|name| name == class);
    match (&fault.member, message::missing_member(thrown).filter(|_| matches!(fault.breach, Breach::MissingMember(_))))
    {
        (Some(member), Some((_, name, descriptor))) => *member == (name, descriptor),
        _ if thrown.message.is_empty()
            || thrown.message.starts_with("Cannot inherit")
            || thrown.message.starts_with("Implementing class") =>
        {
            true
        }
        (Some((name, _)), None) if !matches!(fault.breach, Breach::WrongKind(_)) => {
            message::mentions_member(&thrown.message, name)
        }
        _ => is_named(&fault.owner) || is_named(world.class_name(fault.caller)),
    }
}

/// The message alone names the member, so the caller need not be on the path.
fn without_caller(case: &Case) -> Option<Diagnosis> {
    let (world, from) = (case.world, case.from);
    let (owner, name, descriptor) =
        message::missing_member(case.thrown).filter(|_| case.thrown.error.starts_with("NoSuch"))?;
    let item = find(world, from, Kind::Class, &owner)?;
    let lacks = |linker: &mut Linker| {
        let owner = linker.class_named(from, &owner);
        owner.is_some_and(|owner| matches!(linker.member(owner, &name, &descriptor), Lookup::Missing))
    };
    let what = |item| {
        format!("The class in {} lacks {}", world.label(item), link::subject(&owner, Some((&name, &descriptor))))
    };
    if !lacks(&mut Linker::new(world, None)) {
        let mut rivals = fragile_rivals(case, item).into_iter();
        let rival = rivals.find(|&rival| lacks(&mut Linker::new(world, Some(Preference::of(world, rival, item)))))?;
        return Some(diagnosis::other_order(world, from, rival, item, what(rival)));
    }
    Some(match working_copy(world, [(from, item)], |linker| !lacks(linker)) {
        Some(copies) => diagnosis::shadowed(world, from, copies, what(item)),
        None => diagnosis::wrong_version(world, from, item, case.caller, what(item)),
    })
}
