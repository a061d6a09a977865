//! The fix for two jars that do not work together: to upgrade the older one, with its family.

use super::dependencies::{Mismatch, Older, companions, has_mixed_versions};
use super::fix::Fix;
use super::wording::{count, label, some_of};
use crate::world::{RootId, World};

const MAX_JARS_NAMED: usize = 3;

pub fn fix(world: &World, mismatch: &Mismatch) -> Fix {
    let [to_change, to_keep] = mismatch.by_fault(world);
    let text =
        if to_change == mismatch.library { for_the_library(world, mismatch) } else { for_the_user(world, mismatch) };
    let (fix, target) = (Fix::dependency(text), mismatch.target(world));
    let [own, other] = [to_change, to_keep].map(|root| &world.identity(root).artifact);
    let mut family = companions(world, to_change);
    family.retain(|&root| root != to_keep);
    match own.family_shared_with(other).filter(|_| has_mixed_versions(world, to_change, to_keep)) {
        Some(name) => fix.and(format!("Use one version for all {name} jars.")).with_a_bom(),
        None if !family.is_empty() => {
            let fix = fix.and(format!("Give {} the same version.", names(world, &family)));
            if target.is_some() { fix.with_a_bom() } else { fix }
        }
        None => target.iter().fold(fix, Fix::pinning),
    }
}

fn names(world: &World, roots: &[RootId]) -> String {
    some_of(roots.iter().map(|&root| &world.identity(root).artifact.name), MAX_JARS_NAMED)
}

fn for_the_library(world: &World, mismatch: &Mismatch) -> String {
    let (jar, caller) = (label(world, mismatch.library), label(world, mismatch.user));
    let name = &world.identity(mismatch.library).artifact.name;
    match (mismatch.older, &mismatch.needed) {
        (Older::Library, Some(needed)) => format!("{jar} is too old for {caller}: upgrade it to {needed}."),
        (Older::Library, None) => format!("{jar} is older than {caller}: upgrade {name}."),
        (Older::User, Some(needed)) if !world.roots[mismatch.user].root.is_platform => {
            format!("{jar} is too new for {caller}: rebuild {caller} against it, or go back to {needed}.")
        }
        (_, Some(needed)) => format!("Replace {jar} with {needed}, which {caller} was built against."),
        (Older::User | Older::ProbablyUser, None) => {
            format!("Use the version of {name} that {caller} was built against.")
        }
        (Older::Unknown, None) => format!("Upgrade {name}. If {jar} is the latest version, upgrade {caller} instead."),
    }
}

fn for_the_user(world: &World, mismatch: &Mismatch) -> String {
    let (jar, caller) = (label(world, mismatch.library), label(world, mismatch.user));
    let [user, library] = [mismatch.user, mismatch.library].map(|root| &world.identity(root).artifact.name);
    if let Some(target) = mismatch.target(world) {
        return format!("{caller} is too old for {jar}: upgrade it to {target}.");
    }
    if mismatch.older == Older::ProbablyUser {
        return format!(
            "Upgrade {user} to a version that supports {jar}. If there is none, upgrade {library} and the jars that \
             are released with it."
        );
    }
    let upgrade = format!("{caller} is too old for {jar}: upgrade {user}.");
    match (mismatch.other_dependents(world).len(), &mismatch.needed) {
        (0, Some(needed)) => format!("{upgrade} Until then, go back to {needed}."),
        (0, None) => upgrade,
        (others, _) => {
            format!("{upgrade} Going back to an older {library} could break {}.", count(others, "other jar"))
        }
    }
}
