//! A class that two loaders each define.

use super::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::{Fix, is_contained_in};
use crate::analysis::wording::{loader_of, place};
use crate::model::name::{dotted, package_of};
use crate::model::{Name, Policy};
use crate::world::{Item, World};

pub fn defined_twice(world: &World, symptom: Diagnostic, [one, other]: [Item; 2]) -> Diagnostic {
    let is_other_below = world.descends_from(world.loader_of(other), world.loader_of(one));
    let (child, parent) = if is_other_below { (other, one) } else { (one, other) };
    let (from, versus) = (world.loader_of(child), world.loader_of(parent));
    let fix = if world.descends_from(from, versus) {
        drop_childs_copy(world, child, parent)
    } else {
        let shared = world.spec.ancestry(from).find(|&loader| world.descends_from(versus, loader)).unwrap_or(versus);
        format!("Keep a single copy of {} in {}, which both loaders share.", world.label(child), place(world, shared))
            .into()
    };
    let row = |copy: Item| Row::root("Defined in", world, copy.root).note(format!("by {}", loader_of(world, copy)));
    Diagnostic { from, versus: Some(versus), ..symptom }
        .caused_by(Cause::DefinedTwice)
        .with([row(child), row(parent)])
        .row("Why", "classes of different class loaders are different types, even if their bytes are the same")
        .shown_by(Name::class(world.class_name(child)))
        .blaming([child.root, parent.root])
        .fixed_by(fix)
}

fn drop_childs_copy(world: &World, child: Item, parent: Item) -> Fix {
    let package = dotted(package_of(world.class_name(child)));
    let is_same_library = || world.identity(child.root).artifact.is_same_library(&world.identity(parent.root).artifact);
    let is_jar = world.roots[child.root].root.source.is_jar();
    let removal = if is_jar && (is_contained_in(world, child.root, parent.root) || is_same_library()) {
        Fix::remove(world, child.root)
    } else {
        format!("Remove the package {package} from {}.", world.label(child)).into()
    };
    match world.loaders[world.loader_of(child)].policy {
        Policy::ChildFirst { .. } => removal.and(format!("Or make {package} parent-first.")),
        _ => removal.and("In the build, give it provided scope."),
    }
}
