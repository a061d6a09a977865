//! One package in two modules.

use super::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::wording::label;
use crate::model::{APP, Name};
use crate::world::{RootId, World};

/// `None` if the target does not have both modules.
pub fn split_package(world: &World, package: &str, modules: &[String; 2]) -> Option<Diagnostic> {
    let root_of = |name: &String| {
        world.roots.indices().find(|&root| world.module_of(root).is_some_and(|module| module.name == *name))
    };
    let mut roots: [RootId; 2] = [root_of(&modules[0])?, root_of(&modules[1])?];
    roots.sort_by_key(|&root| world.roots[root].in_jdk);
    let (package, folder) = (package.replace('/', "."), format!("{}/", package.replace('.', "/")));
    let listing = world.roots[roots[0]].listing.as_deref()?;
    let shown = listing
        .ids()
        .map(|entry| listing.name(entry))
        .find(|file| file.starts_with(&folder) && file.ends_with(".class"));
    let [one, other] = roots.map(|root| label(world, root));
    let diagnostic = Diagnostic::new(APP, format!("The JVM does not start: two modules contain the package {package}"))
        .caused_by(Cause::SplitPackage)
        .with(roots.map(|root| Row::root("Module", world, root)))
        .shown_by(Name::of_file(shown.unwrap_or(&folder)))
        .blaming(roots)
        .fixed_by(format!(
            "Move {one} or {other} from the module path to the class path, or merge them with --patch-module."
        ));
    Some(diagnostic)
}
