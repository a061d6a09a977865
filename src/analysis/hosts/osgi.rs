//! OSGi: the `Import-Package` that a bundle lacks, or the version range that it needs.

use super::Lack;
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::logs::{LoggedProblem, Trace};
use crate::model::name::{dotted, package_of};
use crate::model::{Kind, LoaderId, ModuleSystem, Name, Version};
use crate::resolve::{copies, copies_in_loader};
use crate::source::bundle::Bundle;
use crate::world::{Item, RootId, World};

/// A bundle as a message names it.
struct Named<'a> {
    /// Felix gives the symbolic name. Equinox adds `_` and the version.
    name: &'a str,
    /// Felix gives the bundle's id too.
    id: Option<&'a str>,
}

/// From `not found by shop [55]`, or from `cannot be found by shop_1.0.0`.
fn named_in(message: &str) -> Option<Named<'_>> {
    let (_, rest) = message.split_once(" not found by ").or_else(|| message.split_once(" cannot be found by "))?;
    let mut words = rest.split_whitespace();
    Some(Named { name: words.next()?, id: words.next().and_then(|word| word.strip_prefix('[')?.split(']').next()) })
}

impl Named<'_> {
    fn is(&self, bundle: Bundle) -> bool {
        let version = self.name.strip_prefix(bundle.symbolic_name).map(|rest| rest.strip_prefix('_').ok_or(rest));
        let numbers = |version| Version::parse(version).major_minor_patch();
        matches!(version, Some(Err("")))
            || matches!(version, Some(Ok(version)) if numbers(version) == numbers(bundle.version()))
    }

    /// The jars that are this bundle. If several are, the one that the framework's cache has under its id.
    fn roots(&self, world: &World) -> Vec<RootId> {
        let roots: Vec<RootId> =
            world.roots.indices().filter(|&root| bundle_at(world, root).is_some_and(|it| self.is(it))).collect();
        let folder = self.id.map(|id| format!("bundle{id}"));
        let is_cached = |&root: &RootId| {
            let path = world.roots[root].root.source.path();
            path.is_some_and(|path| path.iter().any(|part| part.to_str() == folder.as_deref()))
        };
        roots.iter().copied().find(is_cached).map_or(roots, |cached| vec![cached])
    }
}

fn bundle_at(world: &World, root: RootId) -> Option<Bundle<'_>> {
    Bundle::of(world.roots[root].listing.as_deref()?)
}

fn bundle_of(world: &World, loader: LoaderId) -> Option<Bundle<'_>> {
    world.loaders[loader].roots.clone().find_map(|root| bundle_at(world, root))
}

pub fn loader_in(world: &World, message: &str) -> Option<LoaderId> {
    let is_a_bundle = |&loader: &LoaderId| world.routing(loader).is_some_and(|it| it.system == ModuleSystem::Osgi);
    let roots = named_in(message)?.roots(world);
    let mut loaders = roots.into_iter().map(|root| world.roots[root].loader).filter(is_a_bundle);
    loaders.next().filter(|_| loaders.next().is_none())
}

pub fn fix(world: &World, diagnostic: &Diagnostic, lack: &Lack) -> Option<Fix> {
    let bundle = bundle_of(world, diagnostic.from)?;
    match lack {
        Lack::Class { name, copies } => Some(for_a_class(world, bundle, name, copies)),
        &Lack::Version { loaded, working } => {
            let package = package_of(&diagnostic.name.as_ref()?.path);
            let is_imported = world.roots[loaded].loader != diagnostic.from;
            let exporter = bundle_of(world, world.roots[loaded].loader).filter(|_| is_imported)?;
            let better = working.map(|root| world.roots[root].loader);
            let fix = match better {
                Some(own) if own == diagnostic.from => format!(
                    "Remove {} from the Import-Package of {}, so that it uses its own copy.",
                    dotted(package),
                    bundle.symbolic_name
                )
                .into(),
                _ => for_a_version(bundle, package, exporter, better.and_then(|loader| bundle_of(world, loader))),
            };
            Some(fix)
        }
    }
}

fn for_a_class(world: &World, bundle: Bundle, name: &Name, copies: &[Item]) -> Fix {
    let (package, own) = (package_of(&name.path), bundle.symbolic_name);
    let holders: Vec<Bundle> = copies.iter().filter_map(|&copy| holder(world, copy)).collect();
    let exporter = holders.iter().copied().find(|holder| holder.export(package).is_some());
    let is_outside = copies.iter().any(|&copy| world.roots[copy.root].in_jdk);
    let written = dotted(package);
    let supply = match (exporter, holders.first()) {
        (Some(exporter), _) => format!("{} exports it.", full_name(exporter)),
        _ if is_outside => "The system bundle exports the JDK's packages.".to_owned(),
        (_, Some(holder)) => format!("{} has the class, and must export its package too.", full_name(*holder)),
        _ => format!("Install a bundle that exports it, with {name}."),
    };
    match (bundle.import(package), exporter) {
        (None, _) => with_import(format!("Add {written} to the Import-Package of {own}. {supply}"), &written),
        (Some(import), Some(_)) if import.is_optional() => {
            format!("The optional import of {written} was not wired to this class. {supply} Refresh {own}.").into()
        }
        (Some(_), Some(exporter)) => {
            let text = format!("Import {written} in a version that has {name}. {supply}");
            with_import(text, &with_range(package, exporter))
        }
        (Some(_), None) => {
            format!("{own} imports {written}, and no exporter has {name}. {supply} Then refresh {own}.").into()
        }
    }
}

/// The bundle that a copy is in. That may be in one of the bundle's inner jars.
fn holder(world: &World, copy: Item) -> Option<Bundle<'_>> {
    let loader = world.loader_of(copy);
    if world.routing(loader).is_some() { bundle_of(world, loader) } else { bundle_at(world, copy.root) }
}

fn for_a_version(bundle: Bundle, package: &str, exporter: Bundle, better: Option<Bundle>) -> Fix {
    let (own, written, wired) = (bundle.symbolic_name, dotted(package), full_name(exporter));
    match better.filter(|better| better.export(package).is_some()) {
        Some(better) => with_import(
            format!(
                "Narrow the range in which {own} imports {written}, so that it is wired to {} and not to {wired}.",
                full_name(better)
            ),
            &with_range(package, better),
        ),
        None => Fix::dependency(format!(
            "Install the version of {} that {own} was built against, beside {wired}. Give {written} that version in \
             the Import-Package of {own}.",
            exporter.symbolic_name
        )),
    }
}

fn full_name(bundle: Bundle) -> String {
    format!("{} {}", bundle.symbolic_name, bundle.version())
}

/// An import of the package from this exporter's version up to the next major one.
fn with_range(package: &str, exporter: Bundle) -> String {
    let Some(version) = exporter.export(package).and_then(|export| export.setting("version")) else {
        return format!("{};bundle-symbolic-name={}", dotted(package), exporter.symbolic_name);
    };
    format!("{};version=\"[{version},{})\"", dotted(package), Version::parse(version).major().saturating_add(1))
}

fn with_import(text: String, clause: &str) -> Fix {
    let fix = Fix { how: vec![Row::new("Manifest", format!("Import-Package: {clause}"))], ..text.into() };
    fix.in_builds(
        format!("<Import-Package>{clause},*</Import-Package> in the bundle plugin's <instructions>"),
        format!("bnd('Import-Package': '{clause},*')"),
    )
}

/// Without the wiring, only a bundle's manifest can explain an error: if that leaves no way to get the class.
pub fn by_manifest(world: &World, trace: &Trace) -> Option<Diagnostic> {
    let Some(LoggedProblem::Absent(class)) = &trace.problem else { return None };
    let named = trace.root_cause.iter().chain([&trace.thrown]).find_map(|thrown| named_in(&thrown.message))?;
    let (roots, name) = (named.roots(world), Name::class(class));
    let lacks_it = |&root: &RootId| {
        let (loader, package) = (world.roots[root].loader, package_of(class));
        let has_it = copies_in_loader(world, loader, Kind::Class, class).iter().any(|copy| copy.root == root);
        let is_closed = |bundle: Bundle| {
            bundle.import(package).is_none() && !bundle.may_get_otherwise(package) && bundle.class_path() == ["."]
        };
        world.is_unplaced(loader) && !has_it && bundle_at(world, root).is_some_and(is_closed)
    };
    let root = *roots.first().filter(|_| roots.iter().all(lacks_it))?;
    let bundle = bundle_at(world, root)?;
    let problem = format!("the bundle {} does not import {}", full_name(bundle), dotted(package_of(class)));
    let diagnostic = Diagnostic::new(world.roots[root].loader, name.to_string())
        .caused_by(Cause::NotVisible)
        .decided_by("not-imported", "the manifest of the bundle that the log names has no import of this package")
        .row("Problem", problem)
        .blaming([root])
        .fixed_by(for_a_class(world, bundle, &name, &copies(world, Kind::Class, class)));
    Some(diagnostic)
}
