//! What the OSGi frameworks have in common: a bundle's name, class path and exports, and its dynamic imports.

use super::regions::Regions;
use super::{Description, Role, property};
use crate::live::Object;
use crate::model::{PathPattern, Route, RouteTarget, Source, Via};
use crate::setup::live::Jvm;
use crate::setup::live::links::Peer;
use crate::setup::live::seen::SeenLoader;
use crate::source::bundle::Bundle as Manifest;
use std::collections::BTreeMap;
use std::path::Path;

pub const PACKAGE_NAMESPACE: &str = "osgi.wiring.package";
/// Bundles whose symbolic names start so are parts of a framework or of a server.
const SERVER_BUNDLES: [&str; 9] = [
    "com.ibm.",
    "gateway.bundle.",
    "io.openliberty.",
    "org.apache.aries.",
    "org.apache.felix.",
    "org.apache.karaf.",
    "org.eclipse.",
    "org.ops4j.",
    "org.osgi.",
];

/// What a framework knows about a bundle, beside its wires.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bundle {
    pub id: i64,
    pub symbolic_name: String,
    /// Where it was installed from.
    pub location: String,
    /// How a route leads to it.
    pub target: RouteTarget<Peer>,
    /// Its own file and those of its fragments.
    pub files: Vec<String>,
    pub exports: Vec<Export>,
    pub dynamic_imports: Vec<DynamicImport>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Export {
    /// As `a/b`.
    pub package: String,
    /// True if it offers only some classes, or only to some importers.
    pub is_restricted: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DynamicImport {
    pattern: PathPattern,
    /// True if it asks for a version, or for another attribute.
    is_restricted: bool,
}

/// What belongs to no loader. It is read along with the first bundle that has one.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Framework {
    /// The class whose loader runs the framework.
    pub class: &'static str,
    pub system_bundle: Option<Bundle>,
    /// The bundles that have no loader yet.
    pub unused: Vec<Description>,
    pub regions: Option<Regions>,
}

/// The text under a key of a map, such as a capability's attributes.
pub fn entry(map: Option<Object>, key: &str) -> Option<String> {
    let entries = map?.entries()?;
    entries.into_iter().find(|(own, _)| own.string().as_deref() == Some(key))?.1.string()
}

impl Export {
    /// From the attributes and the directives of a capability.
    pub fn of(attributes: Option<Object>, directives: Option<Object>) -> Option<Self> {
        let keys =
            directives.and_then(Object::entries).unwrap_or_default().into_iter().filter_map(|(key, _)| key.string());
        let is_restricted = keys.into_iter().any(|key| ["include", "exclude", "mandatory"].contains(&key.as_str()));
        Some(Self { package: entry(attributes, PACKAGE_NAMESPACE)?.replace('.', "/"), is_restricted })
    }
}

impl DynamicImport {
    /// From the directives of a requirement. `None` for any other requirement.
    pub fn of(directives: Option<Object>) -> Option<Self> {
        entry(directives, "resolution").filter(|resolution| resolution == "dynamic")?;
        let filter = entry(directives, "filter")?;
        let package = filter.split_once(&format!("{PACKAGE_NAMESPACE}="))?.1.split(')').next()?;
        Some(Self { pattern: PathPattern::of_wildcard(package), is_restricted: filter.matches('=').count() > 1 })
    }
}

/// `java.*`, and then the packages of `org.osgi.framework.bootdelegation`.
pub fn boot_routes(parent: &Peer, patterns: Vec<PathPattern>) -> Vec<Route<Peer>> {
    let to_parent = || Route::new(RouteTarget::Loader(parent.clone()), Via::BootDelegation);
    vec![to_parent().for_prefix("java/").finally(), to_parent().matching(patterns)]
}

/// One route for each exporter, and whether it is certain, with the packages that come from there.
pub fn routes_by_exporter(wires: Vec<(RouteTarget<Peer>, String, bool)>, via: Via) -> Vec<Route<Peer>> {
    let mut groups: Vec<(_, Vec<String>)> = Vec::new();
    for (target, package, is_certain) in wires {
        let key = (target, is_certain);
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, packages)) => packages.push(package),
            None => groups.push((key, vec![package])),
        }
    }
    let route = |((to, is_certain), packages)| Route {
        is_certain,
        is_final: via != Via::RequiredBundle,
        ..Route::new(to, via).for_packages(packages)
    };
    groups.into_iter().map(route).collect()
}

/// The symbolic name and the version, as `org.example.api_1.2.0`.
pub fn bundle_name(symbolic_name: &str, version: Option<Object>) -> String {
    let numbers = |version: Object| {
        let [major, minor, micro] = ["major", "minor", "micro"].map(|part| version.integer(part));
        Some(format!("_{}.{}.{}", major?, minor?, micro?))
    };
    symbolic_name.to_owned() + &version.and_then(numbers).unwrap_or_default()
}

/// A folder or a jar in a bundle, which is a jar or a folder itself.
pub fn inside(bundle: &str, is_folder: bool, entry: &str) -> String {
    match entry.trim_matches('/') {
        "." | "" => bundle.to_owned(),
        entry if is_folder => format!("{bundle}/{entry}"),
        entry => format!("jar:{}!/{entry}", bundle.replace('%', "%25")),
    }
}

/// Tells the server's bundles from the others, and gives a class path to one that has not worked out its own.
pub fn complete(jvm: &Jvm, description: &mut Description) {
    let Some(bundle) = &description.bundle else { return };
    let is_known = SERVER_BUNDLES.iter().any(|start| bundle.symbolic_name.starts_with(start));
    if description.role == Role::Application && (is_known || ships_with_karaf(jvm, &bundle.location)) {
        description.role = Role::Server;
    }
    if description.roots.is_empty() {
        description.roots = bundle.files.iter().flat_map(|file| class_path(jvm, file)).collect();
    }
}

fn ships_with_karaf(jvm: &Jvm, location: &str) -> bool {
    let coordinates = location.trim_start_matches("wrap:").strip_prefix("mvn:").unwrap_or_default();
    let ([group, name, version, ..], Some(home)) =
        (&coordinates.split('/').collect::<Vec<_>>()[..], property(jvm, "karaf.home"))
    else {
        return false;
    };
    jvm.host
        .disk()
        .is_folder(&jvm.host.path(home).join("system").join(group.replace('.', "/")).join(name).join(version))
}

fn class_path(jvm: &Jvm, file: &str) -> Vec<String> {
    let source = jvm.host.source_as_named(&jvm.host.folder.join(Path::new(file)));
    let Ok(listing) = jvm.host.library.list(&source) else { return vec![file.to_owned()] };
    let exists = |entry: &&str| {
        *entry == "." || listing.ids().any(|id| listing.name(id).starts_with(entry.trim_start_matches('/')))
    };
    let entries = Manifest::of(&listing).map_or(vec!["."], Manifest::class_path);
    entries.into_iter().filter(exists).map(|entry| inside(file, matches!(source, Source::Folder(_)), entry)).collect()
}

/// Replaces the mark that a framework leaves for a bundle's dynamic imports with a route to each possible exporter.
///
/// Nothing is resolved here. A route is certain only where a package has one exporter, and that has no conditions.
pub fn add_dynamic_routes(seen: &mut [SeenLoader]) {
    let frameworks: Vec<&Framework> = seen.iter().filter_map(|it| it.description.framework.as_deref()).collect();
    // With several frameworks, the mark stays: it leads to an unknown loader.
    let [framework] = frameworks[..] else { return };
    let bundles = seen.iter().filter(|it| !it.description.is_stopped).filter_map(|it| it.description.bundle.as_ref());
    let mut exporters: BTreeMap<&str, Vec<(&Bundle, &Export)>> = BTreeMap::new();
    for bundle in bundles.chain(&framework.system_bundle) {
        for export in &bundle.exports {
            let known = exporters.entry(&export.package).or_default();
            if known.last().is_none_or(|(last, _)| last.id != bundle.id) {
                known.push((bundle, export));
            }
        }
    }
    let routes_of = |loader: &SeenLoader| {
        let importer = loader.description.bundle.as_ref()?;
        Some(dynamic_routes(importer, &exporters, framework.regions.as_ref()))
    };
    let all_routes: Vec<Option<Vec<Route<Peer>>>> = seen.iter().map(routes_of).collect();
    for (loader, routes) in seen.iter_mut().zip(all_routes) {
        if let Some((links, routes)) = loader.description.links.as_mut().zip(routes)
            && let Some(at) = links.routes.iter().position(|route| route.via == Via::DynamicImport)
        {
            links.routes.splice(at..=at, routes);
        }
    }
}

/// The mark that `add_dynamic_routes` replaces.
pub fn dynamic_mark(bundle: &Bundle) -> Option<Route<Peer>> {
    let patterns = bundle.dynamic_imports.iter().map(|import| import.pattern.clone());
    (!bundle.dynamic_imports.is_empty())
        .then(|| Route::new(RouteTarget::Unknown, Via::DynamicImport).matching(patterns))
}

fn dynamic_routes(
    importer: &Bundle,
    exporters: &BTreeMap<&str, Vec<(&Bundle, &Export)>>,
    regions: Option<&Regions>,
) -> Vec<Route<Peer>> {
    let mut wires = Vec::new();
    for (&package, offers) in exporters.iter().filter(|_| !importer.dynamic_imports.is_empty()) {
        let inside = format!("{package}/");
        let imports: Vec<_> = importer.dynamic_imports.iter().filter(|it| it.pattern.matches(&inside)).collect();
        if imports.is_empty() || offers.iter().any(|(bundle, _)| bundle.id == importer.id) {
            continue;
        }
        let visibility = |bundle| regions.map_or(Some(true), |regions| regions.shows(importer, bundle, package));
        let offers: Vec<_> = offers.iter().map(|&(bundle, export)| (bundle, export, visibility(bundle))).collect();
        let offers: Vec<_> = offers.into_iter().filter(|(.., is_visible)| *is_visible != Some(false)).collect();
        let is_plain = offers.len() == 1 && imports.iter().any(|import| !import.is_restricted);
        for (bundle, export, is_visible) in offers {
            let is_certain = is_plain && !export.is_restricted && is_visible == Some(true);
            wires.push((bundle.target.clone(), package.to_owned(), is_certain));
        }
    }
    routes_by_exporter(wires, Via::DynamicImport)
}
