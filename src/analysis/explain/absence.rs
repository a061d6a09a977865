//! A class that was not found, and whose code needs it.

use super::case::Case;
use super::loading;
use crate::analysis::diagnosis::{self, Search, symptom};
use crate::analysis::diagnostic::Diagnostic;
use crate::facts::{ClassName, Signature};
use crate::model::Name;
use crate::resolve::{Outcome, find_class, load};
use crate::world::Item;

pub fn diagnose(case: &Case, class: &str) -> Option<Diagnostic> {
    let (world, name) = (case.world, ClassName::of(class));
    if let Some(diagnostic) = loading::unloadable(case) {
        return Some(diagnostic);
    }
    if world.spec.may_be_provided(class) {
        return None;
    }
    let own_links = case.caller.map(|caller| case.context.linker.broken_links(caller)).unwrap_or_default();
    if let Some(link) = own_links.iter().find(|link| link.missing_class() == Some(name)) {
        return Some(diagnosis::of_link(world, link));
    }
    // A supertype is looked up by the loader of the class that names it, and the trace shows neither.
    let is_a_supertype = case.frames.first().is_some_and(|top| top.frame.method.starts_with("defineClass"));
    let is_absent = load(world, case.from, class) == Outcome::NotFound;
    let extends_it = || {
        case.likeliest_link(|link| {
            link.missing_class() == Some(name) && link.caller.method.is_none() && link.owner == name
        })
    };
    let refers_to_it = || case.likeliest_link(|link| link.missing_class() == Some(name) && link.owner == name);
    let link = is_a_supertype
        .then(extends_it)
        .flatten()
        .or_else(|| (is_absent || case.frames.is_empty()).then(refers_to_it)?);
    if let Some(link) = link {
        return Some(diagnosis::of_link(world, link));
    }
    let user = is_absent.then(|| user_without_a_link(case, name))?;
    let name = Name::class(class);
    Some(diagnosis::missing(world, symptom::not_found(world, case.from, &name, user), &name, user, Search::Thorough))
}

/// Reflection loads the types in signatures and annotations, and names in strings and configuration.
fn user_without_a_link(case: &Case, name: ClassName) -> Option<Item> {
    let (world, links) = (case.world, &case.context.analysis().links);
    let is_visible = |loader| world.descends_from(case.from, loader);
    let by_name = || links.referrers(world, &[name].into_iter().collect(), is_visible).first().copied();
    let names_it = |signature: Signature| signature.classes().any(|used| used == name);
    let declares_it =
        |class| world.class(class).is_ok_and(|shape| shape.members.iter().any(|one| names_it(one.signature)));
    // The verifier loads the types that a call takes and returns.
    let passes_it = |class| world.code(class).references().filter_map(|used| used.member()).any(names_it);
    let first = |has_it: &dyn Fn(Item) -> bool| {
        let visible = links.classes.iter().copied().filter(|&class| is_visible(world.loader_of(class)));
        visible.filter(|&class| has_it(class)).find(|&class| find_class(world, world.loader_of(class), name).is_none())
    };
    let asking = case.caller.filter(|caller| !world.roots[caller.root].root.is_platform);
    by_name().or_else(|| first(&declares_it)).or_else(|| first(&passes_it)).or(asking)
}
