//! The loader of a bundle in Felix, which Karaf runs on.

use super::osgi::{self, Bundle, DynamicImport, Export, Framework, PACKAGE_NAMESPACE};
use super::{Description, LoaderType, PLAIN, Role, elements, named, text};
use crate::live::Object;
use crate::model::{ModuleSystem, PathPattern, Route, RouteTarget, Via};
use crate::setup::live::links::{Links, Peer};

pub const BUNDLE: LoaderType = LoaderType {
    classes: &["org.apache.felix.framework.BundleWiringImpl$BundleClassLoader"],
    describe,
    complete: osgi::complete,
    ..PLAIN
};

const FRAMEWORK: &str = "org.apache.felix.framework.Felix";
const MAX_WRAPPERS: usize = 4;

fn describe(loader: Object) -> Description {
    let Some(wiring) = loader.field("m_wiring") else { return Description::default() };
    let Some(revision) = wiring.field("m_revision") else { return Description::default() };
    // A loader without a parent delegates to another, which the wiring keeps.
    let boot = match loader.field_of("java.lang.ClassLoader", "parent").or_else(|| wiring.field("m_bootClassLoader")) {
        Some(parent) => parent.loader().map(Peer::Loader),
        None => Some(Peer::Parent),
    };
    let boot_routes = boot.and_then(|boot| boot_routes(revision, &boot));
    let mut description = of_revision(revision, Some(wiring), boot_routes.as_deref());
    if wiring.boolean("m_isDisposed") == Some(true) {
        return Description { is_stopped: true, links: None, key: None, ..description };
    }
    description.framework = framework(revision, boot_routes.as_deref()).map(Box::new);
    description
}

/// `wiring` is `None` for a bundle that is not resolved.
fn of_revision(revision: Object, wiring: Option<Object>, boot_routes: Option<&[Route<Peer>]>) -> Description {
    let bundle = bundle(revision, wiring);
    let name = bundle.as_ref().map(|bundle| osgi::bundle_name(&bundle.symbolic_name, revision.field("m_version")));
    let links = || links(wiring?, bundle.as_ref()?, boot_routes?);
    Description {
        // The class path is worked out when it is first searched.
        roots: elements(revision, &["m_contentPath"]).into_iter().filter_map(root).collect(),
        key: text(revision, &["m_id"]),
        links: links(),
        bundle,
        ..named(name, if wiring.is_some() { Role::Application } else { Role::Auxiliary })
    }
}

/// A wrapper stands for a folder in the bundle, or adds the versions of a Multi-Release jar.
fn root(content: Object) -> Option<String> {
    let layers = || std::iter::successors(Some(content), |outer| outer.field("m_content")).take(MAX_WRAPPERS);
    let folder = layers().find_map(|layer| text(layer, &["m_rootPath"])).unwrap_or_default();
    let file = |field| layers().find_map(|layer| layer.field(field)?.path());
    let in_jar = file("m_file").map(|jar| osgi::inside(&jar, false, &folder));
    in_jar.or_else(|| Some(osgi::inside(&file("m_dir")?, true, &folder)))
}

fn bundle(revision: Object, wiring: Option<Object>) -> Option<Bundle> {
    let id = text(revision, &["m_id"])?.split('.').next()?.parse().ok()?;
    let capabilities = match wiring.filter(|_| id != 0) {
        Some(wiring) => wiring.field("m_resolvedCaps"),
        None => revision.field("m_capabilities").or_else(|| revision.field("m_declaredCaps")),
    };
    let is_about_a_package = |it: &Object| text(*it, &["m_namespace"]).as_deref() == Some(PACKAGE_NAMESPACE);
    let export = |capability: Object| {
        let export = Export::of(capability.field("m_attrs"), capability.field("m_dirs"))?;
        Some(Export { is_restricted: export.is_restricted || (wiring.is_none() && id != 0), ..export })
    };
    let requirements = wiring.map_or(Some(Vec::new()), |wiring| wiring.field("m_resolvedReqs")?.elements())?;
    let fragments = wiring.map(|wiring| elements(wiring, &["m_fragments"])).unwrap_or_default();
    Some(Bundle {
        id,
        symbolic_name: text(revision, &["m_symbolicName"]).unwrap_or_else(|| format!("bundle-{id}")),
        location: text(revision, &["m_bundle", "m_archive", "m_originalLocation"]).unwrap_or_default(),
        target: target(revision)?,
        files: [revision].into_iter().chain(fragments).filter_map(|it| root(it.field("m_content")?)).collect(),
        exports: capabilities?.elements()?.into_iter().filter(is_about_a_package).filter_map(export).collect(),
        dynamic_imports: requirements.into_iter().filter_map(|it| DynamicImport::of(it.field("m_dirs"))).collect(),
    })
}

/// Felix asks an exporter in full, so that one's own imports count.
fn target(revision: Object) -> Option<RouteTarget<Peer>> {
    let id = text(revision, &["m_id"])?;
    let is_system_bundle = id.split('.').next() == Some("0");
    Some(RouteTarget::Loader(if is_system_bundle { Peer::DefinerOf(FRAMEWORK) } else { Peer::Key(id) }))
}

fn boot_routes(revision: Object, boot: &Peer) -> Option<Vec<Route<Peer>>> {
    let packages = revision.follow(&["m_bundle", "__m_felix", "m_bootPkgs"])?.elements()?;
    // Felix has cut the star off each wildcard.
    let pattern = |package: Object| {
        let package = package.string()?;
        let star = if package.is_empty() || package.ends_with('.') { "*" } else { "" };
        Some(PathPattern::of_wildcard(&(package + star)))
    };
    Some(osgi::boot_routes(boot, packages.into_iter().map(pattern).collect::<Option<_>>()?))
}

fn links(wiring: Object, bundle: &Bundle, boot_routes: &[Route<Peer>]) -> Option<Links> {
    let wire = |package: Object, exporter: Object| {
        let package = package.string()?;
        let filters =
            ["m_includedPkgFilters", "m_excludedPkgFilters"].map(|field| exporter.follow(&["m_wiring", field]));
        let mut filtered = filters.into_iter().flat_map(|map| map.and_then(Object::entries).unwrap_or_default());
        let is_certain = filtered.all(|(other, _)| other.string().as_ref() != Some(&package));
        Some((target(exporter)?, package.replace('.', "/"), is_certain))
    };
    let imports = wiring.field("m_importedPkgs")?.entries()?.into_iter();
    let imports = imports.map(|(package, exporter)| wire(package, exporter)).collect::<Option<_>>()?;
    let mut routes = [boot_routes.to_vec(), osgi::routes_by_exporter(imports, Via::Import)].concat();

    // A package may be split over several required bundles, which are asked in turn.
    let mut by_position: Vec<Vec<_>> = Vec::new();
    for (package, exporters) in wiring.field("m_requiredPkgs")?.entries()? {
        for (position, exporter) in exporters.elements()?.into_iter().enumerate() {
            by_position.resize(by_position.len().max(position + 1), Vec::new());
            by_position[position].push(wire(package, exporter)?);
        }
    }
    routes.extend(by_position.into_iter().flat_map(|wires| osgi::routes_by_exporter(wires, Via::RequiredBundle)));
    routes.push(Route::own());
    routes.extend(osgi::dynamic_mark(bundle));
    Some(Links::new(ModuleSystem::Osgi, routes))
}

/// `None` unless `own` is the first bundle that has a loader.
fn framework(own: Object, boot_routes: Option<&[Route<Peer>]>) -> Option<Framework> {
    let by_id = *own.follow(&["m_bundle", "__m_felix", "m_installedBundles"])?.elements()?.get(1)?;
    let bundles = by_id.entries()?;
    let revisions = || bundles.iter().filter_map(|&(_, bundle)| current_revision(bundle));
    let has_a_loader = |revision: &Object| revision.follow(&["m_wiring", "m_classLoader"]).is_some();
    revisions().skip(1).find(has_a_loader).filter(|first| first.key() == own.key())?;

    let unused = revisions().skip(1).filter(|it| !has_a_loader(it) && it.boolean("m_isFragment") != Some(true));
    Some(Framework {
        class: FRAMEWORK,
        system_bundle: bundle(revisions().next()?, None),
        unused: unused.map(|revision| of_revision(revision, revision.field("m_wiring"), boot_routes)).collect(),
        regions: None,
    })
}

fn current_revision(bundle: Object) -> Option<Object> {
    bundle.field("m_currentRevision").or_else(|| elements(bundle, &["m_revisions"]).first().copied())
}
