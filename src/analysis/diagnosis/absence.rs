//! Why a class cannot be found.

use super::outdated::outdated;
use super::verdict::{Cause, Diagnosis, Ground, Symptom};
use crate::analysis::dependencies::Dependencies;
use crate::analysis::fix::Advice;
use crate::analysis::misses::{Hint, hints, hints_nearby};
use crate::model::name::package_of;
use crate::model::{LoaderId, Name};
use crate::world::{Item, World};

/// How far to look for a hint.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Search {
    Quick,
    /// Through every name, which is too slow for thousands of classes.
    Thorough,
}

pub fn missing(
    world: &World,
    from: LoaderId,
    name: &Name,
    caller: Option<Item>,
    symptom: Symptom,
    search: Search,
) -> Diagnosis {
    let hints = if search == Search::Thorough { hints(world, from, name) } else { hints_nearby(world, from, name) };
    let hint = hints.into_iter().next();
    let (user, package) = (caller.map(|caller| caller.root), package_of(&name.path));
    let unusable = world.roots_seen_from(from).into_iter().find(|&root| world.roots[root].is_amiss());
    let diagnosis = |cause| {
        Diagnosis::new(cause, symptom.clone(), name.clone(), from)
            .on_ground(Ground::Absent { hint: hint.clone(), unusable })
    };
    let held =
        |cause, holder, advice: Advice| diagnosis(cause).blaming([holder].into_iter().chain(user)).advising(advice);
    let absent = |advice: Advice| diagnosis(Cause::Missing).blaming(user).advising(advice);
    match &hint {
        Some(Hint::Owned(_, item)) => {
            held(Cause::HiddenByJdk, item.root, Advice::AvoidJdksPackage { holder: item.root, user })
        }
        Some(Hint::Elsewhere(item)) => held(Cause::NotVisible, item.root, Advice::Move(item.root, from)),
        Some(Hint::Nested(root, entry)) => held(Cause::NotVisible, *root, Advice::Unnest(entry.clone())),
        Some(Hint::Bystander(root)) => {
            diagnosis(Cause::NotVisible).blaming(user).advising(Advice::PutOnThePath(Box::new(root.clone())))
        }
        Some(Hint::Twin(_)) if name.path.starts_with("javax/servlet/") => absent(Advice::MigrateToJakarta),
        Some(Hint::Twin(item)) => {
            held(Cause::WrongVersion, item.root, Advice::AgreeOnNamespace { holder: item.root, user })
        }
        Some(Hint::Removed { replacement, .. }) => absent(Advice::AddWhatLeftTheJdk(replacement)),
        _ => {
            let dependencies = Dependencies::new(world, from);
            if let Some(root) = user.and_then(|user| dependencies.too_old_for(user, package)) {
                return outdated(world, diagnosis(Cause::WrongVersion), root, user);
            }
            let library = dependencies.absent_library(user, package);
            let holder = dependencies.package_holder(package).filter(|&root| Some(root) != user && library.is_none());
            let diagnosis = match (unusable, holder) {
                (Some(root), _) => absent(Advice::Restore { root, name: name.clone() }).blaming([root]),
                (_, Some(holder)) => absent(Advice::CompleteThePackage { holder, user }).blaming([holder]),
                _ => absent(Advice::Add { name: name.clone(), loader: from, library: library.clone() }),
            };
            Diagnosis { wanted: library, ..diagnosis }
        }
    }
}
