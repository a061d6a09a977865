//! One name that two loaders each define.

use super::{Cause, Diagnosis};
use crate::analysis::artifact::identify;
use crate::analysis::fix::{Fix, holds_nothing_else};
use crate::model::name::{dotted, package_of};
use crate::model::{Name, Policy};
use crate::world::{Item, World};

pub fn defined_twice(world: &World, one: Item, other: Item, what: String) -> Diagnosis {
    let (lower, upper) =
        if world.descends_from(world.loader_of(other), world.loader_of(one)) { (other, one) } else { (one, other) };
    let (from, versus) = (world.loader_of(lower), world.loader_of(upper));
    let package = dotted(package_of(world.class_name(lower)));
    let fix = if !world.descends_from(from, versus) {
        let shared = world.spec.ancestry(from).find(|&loader| world.descends_from(versus, loader)).unwrap_or(versus);
        Fix::advice(format!(
            "Keep one copy of {}, in {}, which both loaders ask.",
            world.label(lower),
            world.loaders[shared].name
        ))
    } else {
        let is_library = world.roots[lower.root].root.source.is_jar()
            && (holds_nothing_else(world, lower.root, upper.root)
                || identify(world, lower.root).artifact.is_same_library(&identify(world, upper.root).artifact));
        let mut fix = match is_library {
            true => Fix::remove(world, lower.root),
            false => Fix::advice(format!("Take {package} out of {}.", world.label(lower))),
        };
        fix.text += &match world.loaders[from].policy {
            Policy::ChildFirst { .. } => format!(" Or make {package} parent-first."),
            _ => " In the build, give it provided scope.".to_owned(),
        };
        fix
    };
    let message = format!("{what}. Two loaders make two classes of one name, even from equal bytes.");
    let diagnosis = Diagnosis::new(Cause::DefinedTwice, Name::class(world.class_name(lower)), from, message);
    Diagnosis { versus: Some(versus), ..diagnosis }.blaming([lower.root, upper.root], fix)
}
