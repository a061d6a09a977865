//! Why a class cannot be found.

use super::Cause;
use super::incompatible::of_library;
use crate::analysis::check::checks::fat_jar_loss::multi_release;
use crate::analysis::dependencies::Dependencies;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::misses::{Hint, hints, hints_nearby};
use crate::analysis::wording::{class, label, place};
use crate::classfile::Usage;
use crate::model::Name;
use crate::model::name::{package_of, simple_name};
use crate::world::{Item, RootId, World};

/// How far to look for a hint.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Search {
    Quick,
    /// Through every name, which is too slow for thousands of classes.
    Thorough,
}

/// The symptom's loader does not find `name`, which `caller` needs.
pub fn missing(world: &World, symptom: Diagnostic, name: &Name, caller: Option<Item>, search: Search) -> Diagnostic {
    let (from, user) = (symptom.from, caller.map(|caller| caller.root));
    let hints = if search == Search::Thorough { hints(world, from, name) } else { hints_nearby(world, from, name) };
    // A compiler makes no typos, so a compiled reference is only ever to the same class in another package.
    let is_compiled = symptom.link.as_ref().is_some_and(|link| link.usage != Some(Usage::ForName));
    let is_noise = |hint: &Hint| match hint {
        Hint::Similar(other) => is_compiled && simple_name(world.class_name(*other)) != simple_name(&name.path),
        Hint::Unrelated(_) => symptom.link.is_some(),
        _ => false,
    };
    let hint = hints.into_iter().find(|hint| !is_noise(hint));
    let unusable = world.roots_seen_from(from).into_iter().find(|&root| world.roots[root].has_notable_problem());
    let unusable_row = unusable.and_then(|root| {
        Some(Row::root("May be in", world, root).fails(world.roots[root].problem()?.cause.to_string()))
    });
    let hint_row = hint.as_ref().map(|hint| Row::new("Hint", hint.describe(world, from)));
    let symptom = symptom.shown_by(name.clone()).with(hint_row).with(unusable_row);

    let caller = user.map_or("the calling code", |user| label(world, user));
    let (cause, holder, fix): (Cause, Option<RootId>, Fix) = match hint {
        Some(Hint::Owned(_, item)) => {
            let fix = format!("Use a version of {caller} that does not need this class of {}.", world.label(item));
            (Cause::HiddenByJdk, Some(item.root), fix.into())
        }
        Some(Hint::Elsewhere(item)) => (Cause::NotVisible, Some(item.root), Fix::move_to(world, item.root, from)),
        Some(Hint::Nested(root, entry)) => {
            let fix = format!("Extract {entry}, and add it to {}.", place(world, from));
            (Cause::NotVisible, Some(root), fix.into())
        }
        Some(Hint::OffPath(root)) => {
            let fix = format!("Add {} to {}: {}.", root.source.file_name(), place(world, from), root.why);
            (Cause::NotVisible, None, fix.into())
        }
        Some(Hint::OtherNamespace(_)) if name.path.starts_with("javax/servlet/") => {
            (Cause::Missing, None, Fix::migrate_to_jakarta())
        }
        Some(Hint::OtherNamespace(item)) => {
            let jar = world.label(item);
            let fix = format!("Use versions of {caller} and {jar} that both use javax, or both use jakarta.");
            (Cause::WrongVersion, Some(item.root), Fix::dependency(fix))
        }
        Some(Hint::OtherRelease(_, item)) if multi_release::lacks_the_header(world, item) => {
            (Cause::FatJarLoss, Some(item.root), multi_release::add_the_header(world, item.root))
        }
        Some(Hint::Removed { fix, .. }) => (Cause::Missing, None, fix.into()),
        Some(Hint::Similar(item) | Hint::Unrelated(item)) if user.is_none() => {
            let diagnostic = by_declarations(world, symptom, name, user, unusable);
            let fix = diagnostic.fix.clone().and(format!("If you meant {}, correct the name.", class(world, item)));
            return diagnostic.fixed_by(fix);
        }
        _ => return by_declarations(world, symptom, name, user, unusable),
    };
    symptom.caused_by(cause).blaming(holder.into_iter().chain(user)).fixed_by(fix)
}

/// No root has the class, so only what the jars declare can tell which library is missing.
fn by_declarations(
    world: &World,
    symptom: Diagnostic,
    name: &Name,
    user: Option<RootId>,
    unusable: Option<RootId>,
) -> Diagnostic {
    let (dependencies, package) = (Dependencies::new(world, symptom.from), package_of(&name.path));
    let lacks_it = |root| Row::root("Package in", world, root).fails("class missing");
    if let Some(root) = dependencies
        .library_in_other_version(user, &name.path)
        .filter(|_| unusable.is_none())
        .or_else(|| dependencies.too_old_for(user?, package))
    {
        let row = Row::root("Library", world, root).fails("this version lacks the class");
        return of_library(world, symptom.with([row]), root, user);
    }
    let library = dependencies.absent_library(user, package);
    let holder = dependencies.package_holder(package).filter(|&root| Some(root) != user && library.is_none());
    let place = place(world, symptom.from);
    let symptom = symptom.caused_by(Cause::Missing).blaming(user).wanting(library.clone());
    match (unusable, holder, library) {
        (Some(root), ..) => symptom
            .blaming([root])
            .fixed_by(format!("Restore {}, or add a jar that contains {name}.", label(world, root))),
        (_, Some(holder), _) => {
            let fix = Fix::dependency(format!(
                "Add a jar that contains {name} to {place}, or use a version of {} that has it.",
                world.identity(holder).artifact.name
            ));
            symptom.with([lacks_it(holder)]).blaming([holder]).fixed_by(fix)
        }
        (.., Some(library)) => symptom.fixed_by(Fix::dependency(format!("Add {library} to {place}."))),
        _ => symptom.fixed_by(Fix::dependency(format!("Add a jar that contains {name} to {place}."))),
    }
}
