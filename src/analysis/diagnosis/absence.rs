//! Why a class cannot be found.

use super::{Cause, Diagnosis};
use crate::analysis::fix::Fix;
use crate::analysis::misses::{Hint, hints};
use crate::analysis::wording;
use crate::model::name::package_of;
use crate::model::{LoaderId, Name};
use crate::world::{Item, RootId, World};

pub fn missing(world: &World, from: LoaderId, name: &Name, caller: Option<Item>, what: String) -> Diagnosis {
    let hint = hints(world, from, name).into_iter().next();
    let user = caller.map_or("the caller", |caller| world.label(caller));
    let add = || Fix::advice(format!("Add the jar that holds {name} to {}.", world.loaders[from].name));
    let unusable: Vec<RootId> =
        world.roots_seen_from(from).into_iter().filter(|&root| world.roots[root].is_amiss()).collect();
    let (cause, holder, fix) = match &hint {
        Some(Hint::Owned(_, item)) => {
            let fix = format!(
                "Use a version of {user} that does not need this class of {}: the JDK's package cannot be added to.",
                world.label(*item)
            );
            (Cause::HiddenByJdk, Some(item.root), Fix::advice(fix))
        }
        Some(Hint::Elsewhere(item)) => (Cause::NotVisible, Some(item.root), Fix::move_to(world, item.root, from)),
        Some(Hint::Bystander(root)) => (
            Cause::NotVisible,
            None,
            Fix::advice(format!("Make {} part of the path: {}.", root.source.file_name(), root.why)),
        ),
        Some(Hint::Nested(root, entry)) => {
            (Cause::NotVisible, Some(*root), Fix::advice(format!("Put {entry} on the path as a file of its own.")))
        }
        Some(Hint::Twin(_)) if name.path.starts_with("javax/servlet/") => (Cause::Missing, None, javax_servlet_fix()),
        Some(Hint::Twin(item)) => {
            let fix = format!("Use versions of {user} and {} that agree on javax or jakarta.", world.label(*item));
            (Cause::WrongVersion, Some(item.root), Fix::advice(fix))
        }
        Some(Hint::Removed { replacement, .. }) => (Cause::Missing, None, Fix::advice(format!("Add {replacement}."))),
        _ => match unusable.first() {
            Some(&root) => (
                Cause::Missing,
                Some(root),
                Fix::advice(format!("Restore {}, or add the jar that holds {name}.", world.roots[root].label)),
            ),
            None => match package_holder(world, from, name)
                .filter(|&root| caller.is_none_or(|caller| caller.root != root))
            {
                Some(root) => {
                    let fix = format!(
                        "{} has the package but not the class: use the version of it that {user} was built against, or add the jar that has it.",
                        world.roots[root].label
                    );
                    (Cause::Missing, Some(root), Fix::advice(fix))
                }
                None => (Cause::Missing, None, add()),
            },
        },
    };
    let mut message = format!("{what}.");
    if let Some(hint) = &hint {
        message += &format!(" {}.", capitalised(world, &wording::hint(world, from, hint)));
    }
    if let Some(placed) = unusable.first().map(|&root| &world.roots[root]) {
        let problem = placed.problem().map_or("", |problem| &problem.cause);
        message += &format!(" It may belong in {}: {problem}.", placed.label);
    }
    Diagnosis::new(cause, name.clone(), from, message)
        .blaming(holder.into_iter().chain(caller.map(|caller| caller.root)), fix)
}

fn package_holder(world: &World, from: LoaderId, name: &Name) -> Option<RootId> {
    let package = Some(package_of(&name.path)).filter(|package| !package.is_empty())?;
    world.application_roots(&[from]).into_iter().find(|&root| {
        let is_sibling =
            |file: &str| file.starts_with(package) && file.ends_with(".class") && package_of(file) == package;
        world.roots[root].listing.as_ref().is_some_and(|listing| listing.ids().any(|id| is_sibling(listing.name(id))))
    })
}

/// Unless the sentence starts with a root's name.
fn capitalised(world: &World, sentence: &str) -> String {
    let first = sentence.split(' ').next().unwrap_or_default();
    let is_a_word = ["a", "it", "its"].contains(&first) && world.roots.iter().all(|root| root.label != first);
    if is_a_word { sentence[..1].to_uppercase() + &sentence[1..] } else { sentence.to_owned() }
}

pub fn javax_servlet_fix() -> Fix {
    Fix::advice("Migrate to jakarta.servlet, or run on Tomcat 9. Adding the old API jar does not help.")
}
