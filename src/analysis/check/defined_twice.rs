//! One type that a loader and its ancestor each define, and that code on both sides handles.
//!
//! The files cannot tell whether an object really crosses, so this is a warning.

use super::{Finding, FindingKind, Severity, Survey};
use crate::analysis::diagnosis::defined_twice;
use crate::analysis::duplicates::Group;
use crate::analysis::wording;
use crate::classfile::{ClassFile, Use};
use crate::model::{Kind, LoaderId};
use crate::resolve::find;
use crate::world::{Item, World};
use foldhash::HashMap;
use rayon::prelude::*;

/// How a class handles a type.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Makes,
    Casts,
}

pub fn findings(survey: &Survey) -> Vec<Finding> {
    survey.groups.iter().filter(|group| group.defined_twice).filter_map(|group| finding(survey, group)).collect()
}

fn finding(survey: &Survey, group: &Group) -> Option<Finding> {
    let world = survey.world;
    let is_live = |copy: Item| find(world, world.loader_of(copy), Kind::Class, world.class_name(copy)) == Some(copy);
    let pair = |member: &crate::analysis::duplicates::Duplicate| {
        let mut others = member.shadowed.iter().map(|&(copy, _)| copy);
        let other = others.find(|&copy| world.loader_of(copy) != world.loader_of(member.winner) && is_live(copy))?;
        Some((world.class_name(other), [member.winner, other]))
    };
    let twins: HashMap<&str, [Item; 2]> =
        group.members.iter().filter(|member| member.kind == Kind::Class).filter_map(pair).collect();
    let loaders = twins.values().min()?.map(|item| world.loader_of(item));
    let [lower, upper] = loaders.map(|loader| handlers(survey, loader, &twins));
    let crossing = lower.iter().find_map(|&(name, role, one)| {
        let &(.., other) = upper.iter().find(|&&(same, other_role, _)| same == name && other_role != role)?;
        Some((twins[name], if role == Role::Makes { [one, other] } else { [other, one] }))
    });
    let ([own, theirs], [maker, caster]) = crossing?;
    let what = format!(
        "ClassCastException if an object crosses: {} ({}) makes a {}, and {} ({}) casts to its own class of that name",
        wording::class(world, maker),
        wording::loader_of(world, maker),
        wording::class(world, own),
        wording::class(world, caster),
        wording::loader_of(world, caster)
    );
    Some(Finding::of(
        FindingKind::DefinedTwice,
        Severity::Warning,
        wording::class(world, own),
        defined_twice(world, own, theirs, what),
    ))
}

/// The classes of `loader` that exist only there, and make or cast to a twin.
fn handlers<'w>(survey: &Survey<'w>, loader: LoaderId, twins: &HashMap<&str, [Item; 2]>) -> Vec<(&'w str, Role, Item)> {
    let world: &'w World = survey.world;
    let is_unique = |item: &&Item| {
        world.loader_of(**item) == loader
            && crate::resolve::copies(world, Kind::Class, world.class_name(**item)).len() == 1
    };
    let of_class = |&item: &Item| {
        let handled = world.class(item).into_iter().flat_map(roles).filter(|(name, _)| twins.contains_key(name));
        handled.map(move |(name, role)| (name, role, item))
    };
    survey.classes.par_iter().filter(is_unique).flat_map_iter(of_class).collect()
}

fn roles(class: &ClassFile) -> impl Iterator<Item = (&str, Role)> {
    let in_code = class.references().filter_map(|used| match used.used_as {
        Use::New => Some((used.owner, Role::Makes)),
        Use::Type => Some((used.owner, Role::Casts)),
        _ => None,
    });
    class.interfaces().chain(class.superclass()).map(|name| (name, Role::Makes)).chain(in_code)
}
