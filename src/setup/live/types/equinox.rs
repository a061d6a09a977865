//! The loader of a bundle in Equinox, which Eclipse and Liberty run on.

use super::osgi::{self, Bundle, DynamicImport, Export, Framework, PACKAGE_NAMESPACE};
use super::regions::Regions;
use super::{Description, LoaderType, PLAIN, Role, elements, named, text};
use crate::live::Object;
use crate::model::{ModuleSystem, PathPattern, Route, RouteTarget, Via};
use crate::setup::live::links::{Links, Peer};
use foldhash::HashMap;

pub const BUNDLE: LoaderType = LoaderType {
    classes: &["org.eclipse.osgi.internal.loader.EquinoxClassLoader"],
    describe,
    complete: osgi::complete,
    ..PLAIN
};

const FRAMEWORK: &str = "org.eclipse.osgi.internal.framework.EquinoxContainer";
const BUNDLE_NAMESPACE: &str = "osgi.wiring.bundle";
const HOST_NAMESPACE: &str = "osgi.wiring.host";
/// A flag in a revision's `types`.
const FRAGMENT: i64 = 1;

/// The state of one framework.
struct Container<'a> {
    object: Object<'a>,
    /// Each resolved revision and its wiring, by the revision's `Object::key`.
    wirings: HashMap<u64, (Object<'a>, Object<'a>)>,
    boot_routes: Vec<Route<Peer>>,
    /// The route to the parent that a setting for old bundles adds.
    last_resort: Option<Route<Peer>>,
}

fn describe(loader: Object) -> Description {
    let Some(revision) = loader.follow(&["generation", "revision"]) else { return Description::default() };
    let container = loader.field("delegate").and_then(Container::of);
    let wiring = loader.follow(&["delegate", "wiring"]);
    let mut description = of_revision(revision, wiring, container.as_ref());
    let fragments = elements(loader, &["manager", "fragments"]).into_iter();
    let of_fragments = fragments.flat_map(|fragment| elements(fragment, &["entries"]));
    let entries = elements(loader, &["manager", "entries"]).into_iter().chain(of_fragments);
    description.roots = entries.filter_map(root).collect();
    if wiring.and_then(|wiring| wiring.boolean("isValid")) == Some(false) {
        return Description { is_stopped: true, links: None, key: None, ..description };
    }
    description.framework = container.and_then(|container| container.framework(revision)).map(Box::new);
    description
}

fn root(entry: Object) -> Option<String> {
    let file = entry.field("bundlefile")?;
    let is_folder = file
        .field("baseBundleFile")
        .is_some_and(|base| base.class_name().is_some_and(|name| name.ends_with(".DirBundleFile")));
    Some(osgi::inside(&file.field("basefile")?.path()?, is_folder, &text(file, &["nestedDirName"]).unwrap_or_default()))
}

fn of_revision(revision: Object, wiring: Option<Object>, container: Option<&Container>) -> Description {
    let name = text(revision, &["symbolicName"]).map(|name| osgi::bundle_name(&name, revision.field("version")));
    let bundle = wiring.zip(container).and_then(|(wiring, container)| container.bundle(revision, wiring));
    let links = || container?.links(wiring?, bundle.as_ref()?);
    Description { key: key(revision), links: links(), bundle, ..named(name, Role::Application) }
}

fn id(revision: Object) -> Option<i64> {
    revision.follow(&["revisions", "module", "id"])?.integer("value")
}

fn key(revision: Object) -> Option<String> {
    Some(format!("{}.{}", id(revision)?, revision.field("revisionInfo")?.integer("generationId")?))
}

/// A wiring's capabilities, requirements or wires. Since 3.16 a class of Equinox's own holds the list.
fn listed<'a>(wiring: Object<'a>, field: &str) -> Option<Vec<Object<'a>>> {
    let list = wiring.field(field)?;
    list.field("elements").unwrap_or(list).elements()
}

/// Those wires of a wiring that are in this namespace.
fn wires<'a>(wiring: Object<'a>, field: &str, namespace: &str) -> Option<Vec<Object<'a>>> {
    let mut wires = listed(wiring, field)?;
    wires.retain(|wire| text(*wire, &["capability", "namespace"]).as_deref() == Some(namespace));
    Some(wires)
}

fn export(capability: Object) -> Option<Export> {
    text(capability, &["namespace"]).filter(|namespace| namespace == PACKAGE_NAMESPACE)?;
    Export::of(capability.field("attributes"), capability.field("directives"))
}

fn exports(wiring: Object) -> Option<Vec<Export>> {
    Some(listed(wiring, "capabilities")?.into_iter().filter_map(export).collect())
}

/// `None` until something needs it.
fn bundle_loader(wiring: Object) -> Option<Object> {
    let loader = wiring.field("loader")?;
    loader.field("holder").map_or(Some(loader), |holder| holder.field("value"))
}

impl<'a> Container<'a> {
    fn of(bundle_loader: Object<'a>) -> Option<Self> {
        let object = bundle_loader.field("container")?;
        let wirings = object.follow(&["storage", "moduleContainer", "moduleDatabase", "wirings"])?.entries()?;
        let parent = Peer::Loader(bundle_loader.field("parent")?.loader()?);
        let texts = |field| elements(object, &[field]).into_iter().filter_map(Object::string);
        let stems = texts("bootDelegationStems").chain(object.boolean("bootDelegateAll")?.then(String::new));
        let wildcards = stems.map(|stem| stem + "*").chain(texts("bootDelegation"));
        let is_compatible = object.field("equinoxConfig")?.boolean("compatibilityBootDelegation")?;
        Some(Self {
            object,
            wirings: wirings.into_iter().map(|(revision, wiring)| (revision.key(), (revision, wiring))).collect(),
            boot_routes: osgi::boot_routes(&parent, wildcards.map(|it| PathPattern::of_wildcard(&it)).collect()),
            last_resort: is_compatible.then(|| Route::new(RouteTarget::Loader(parent), Via::Parent)),
        })
    }

    fn wiring(&self, revision: Object) -> Option<Object<'a>> {
        Some(self.wirings.get(&revision.key())?.1)
    }

    /// Equinox searches an exporter's own class path, after the bundles that it requires.
    fn target(&self, revision: Object) -> Option<RouteTarget<Peer>> {
        if id(revision)? == 0 {
            return Some(RouteTarget::Loader(Peer::DefinerOf(FRAMEWORK)));
        }
        let required = wires(self.wiring(revision)?, "requiredWires", BUNDLE_NAMESPACE)?;
        let peer = Peer::Key(key(revision)?);
        Some(if required.is_empty() { RouteTarget::RootsOf(peer) } else { RouteTarget::Loader(peer) })
    }

    fn bundle(&self, revision: Object, wiring: Object) -> Option<Bundle> {
        let fragments = wires(wiring, "providedWires", HOST_NAMESPACE)?
            .into_iter()
            .filter_map(|wire| wire.field("hostingRequirer"));
        let requirements = listed(wiring, "requirements")?.into_iter();
        let file = |revision: Object| revision.follow(&["revisionInfo", "content"])?.path();
        Some(Bundle {
            id: id(revision)?,
            symbolic_name: text(revision, &["symbolicName"]).unwrap_or_default(),
            location: text(revision, &["revisions", "module", "location"]).unwrap_or_default(),
            target: self.target(revision)?,
            files: file(revision).into_iter().chain(fragments.filter_map(file)).collect(),
            exports: exports(wiring)?,
            dynamic_imports: requirements.filter_map(|it| DynamicImport::of(it.field("directives"))).collect(),
        })
    }

    fn links(&self, wiring: Object, bundle: &Bundle) -> Option<Links> {
        let mut targets: HashMap<u64, RouteTarget<Peer>> = HashMap::default();
        let mut imports = Vec::new();
        for wire in wires(wiring, "requiredWires", PACKAGE_NAMESPACE)? {
            let (export, exporter) = (export(wire.field("capability")?)?, wire.field("hostingProvider")?);
            let target =
                targets.entry(exporter.key()).or_insert_with(|| self.target(exporter).unwrap_or(RouteTarget::Unknown));
            imports.push((target.clone(), export.package, !export.is_restricted));
        }
        let mut routes = [self.boot_routes.clone(), osgi::routes_by_exporter(imports, Via::Import)].concat();
        let mut visited = vec![wiring.key()];
        for wire in wires(wiring, "requiredWires", BUNDLE_NAMESPACE)? {
            self.add_required(wire.field("hostingProvider")?, &mut visited, &mut routes)?;
        }
        routes.push(Route::own());
        routes.extend(osgi::dynamic_mark(bundle));
        let has_buddies = bundle_loader(wiring).is_some_and(|loader| loader.field("policy").is_some());
        routes.extend(has_buddies.then(|| Route::new(RouteTarget::Unknown, Via::Dependency)));
        routes.extend(self.last_resort.clone());
        Some(Links::new(ModuleSystem::Osgi, routes))
    }

    /// Adds the packages of a required bundle, after those of the bundles that it re-exports.
    fn add_required(&self, revision: Object, visited: &mut Vec<u64>, routes: &mut Vec<Route<Peer>>) -> Option<()> {
        let wiring = self.wiring(revision)?;
        if visited.contains(&wiring.key()) {
            return Some(());
        }
        visited.push(wiring.key());
        for wire in wires(wiring, "requiredWires", BUNDLE_NAMESPACE)? {
            if osgi::entry(wire.follow(&["requirement", "directives"]), "visibility").as_deref() == Some("reexport") {
                self.add_required(wire.field("hostingProvider")?, visited, routes)?;
            }
        }
        let target = self.target(revision)?;
        let exported =
            exports(wiring)?.into_iter().map(|export| (target.clone(), export.package, !export.is_restricted));
        // The bundle imports these from elsewhere, in place of its own export.
        let substituted = elements(wiring, &["substitutedPkgNames"]).into_iter().filter_map(Object::string);
        let in_full = RouteTarget::Loader(target.loader()?.clone());
        let substituted = substituted.map(|package| (in_full.clone(), package.replace('.', "/"), true));
        routes.extend(osgi::routes_by_exporter(exported.chain(substituted).collect(), Via::RequiredBundle));
        Some(())
    }

    /// `None` unless `own` is the first bundle that has a loader.
    fn framework(&self, own: Object) -> Option<Framework> {
        let mut bundles: Vec<_> =
            self.wirings.values().filter_map(|&(revision, wiring)| Some((id(revision)?, revision, wiring))).collect();
        bundles.sort_by_key(|&(id, revision, _)| (id, key(revision)));
        let ((_, system_revision, system_wiring), others) = bundles.split_first()?;
        let has_a_loader = |wiring: Object| bundle_loader(wiring).is_some_and(|it| it.field("classloader").is_some());
        others.iter().find(|(_, _, wiring)| has_a_loader(*wiring)).filter(|(_, first, _)| first.key() == own.key())?;

        let is_a_host = |revision: Object| revision.integer("types").is_some_and(|types| types & FRAGMENT == 0);
        let unused = others.iter().filter(|(_, revision, wiring)| is_a_host(*revision) && !has_a_loader(*wiring));
        Some(Framework {
            class: FRAMEWORK,
            system_bundle: self.bundle(*system_revision, *system_wiring),
            unused: unused.map(|&(_, revision, wiring)| of_revision(revision, Some(wiring), Some(self))).collect(),
            regions: Regions::of(self.object),
        })
    }
}
