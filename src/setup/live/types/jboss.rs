//! JBoss Modules, as WildFly and JBoss EAP use it.

use super::{Description, LoaderType, Role, elements, is_graph_of, named, property, text};
use crate::live::{LoaderIdentity, Object};
use crate::model::{ModuleSystem, Route, RouteTarget, Source, Via};
use crate::setup::containers::wildfly;
use crate::setup::enterprise;
use crate::setup::host::Host;
use crate::setup::live::Jvm;
use crate::setup::live::links::{Links, Peer};
use crate::setup::process::Process;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

pub const MODULE: LoaderType = LoaderType {
    classes: &["org.jboss.modules.ModuleClassLoader"],
    describe: module,
    implements: |policy| is_graph_of(policy, ModuleSystem::JBossModules),
    locate: in_vfs,
    complete: add_system_packages,
};

/// Resource loaders and local loaders wrap one another, to filter paths.
const MAX_WRAPPERS: usize = 4;

fn module(loader: Object) -> Description {
    let Some(module) = loader.field("module") else { return Description::default() };
    let name = module_name(module);
    let is_deployment = name.as_ref().is_some_and(|name| name.starts_with("deployment."));
    let specs = elements(loader, &["paths", "value", "sourceList"]);
    Description {
        roots: specs.into_iter().filter_map(|spec| root(spec.field("resourceLoader")?)).collect(),
        links: links(module),
        is_stopped: is_deployment && is_unloaded(module) == Some(true),
        ..named(name, if is_deployment { Role::Application } else { Role::Server })
    }
}

/// Of a module, or of a dependency on one.
fn module_name(object: Object) -> Option<String> {
    let name = text(object, &["name"]).or_else(|| {
        Some(format!("{}:{}", text(object, &["identifier", "name"])?, text(object, &["identifier", "slot"])?))
    })?;
    Some(name.strip_suffix(":main").unwrap_or(&name).to_owned())
}

/// An undeployed module stays in memory until it is collected, but its module loader has forgotten it.
fn is_unloaded(module: Object) -> Option<bool> {
    let known = module.follow(&["moduleLoader", "moduleMap"])?.entries()?;
    Some(known.iter().all(|(_, future)| future.field("module").is_none_or(|other| other.key() != module.key())))
}

fn root(resource_loader: Object) -> Option<String> {
    let loader =
        std::iter::successors(Some(resource_loader), |outer| outer.field("loader")).take(MAX_WRAPPERS).last()?;
    // A module's folder of native libraries holds no classes.
    let folder =
        || loader.field("root")?.path().filter(|_| !loader.is_a("org.jboss.modules.NativeLibraryResourceLoader"));
    // Of a WAR itself, only `META-INF` is visible, which the files tell.
    loader.field("rootUrl").and_then(Object::url).or_else(folder).filter(|url| !url.ends_with(".war/"))
}

/// Where one entry of a routing table leads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Supplier {
    Module(LoaderIdentity),
    /// A loader outside the graph, such as one of the JDK's.
    Outside(LoaderIdentity),
    Unknown,
}

/// `None` until the module is linked, which it is when it loads its first class.
fn links(module: Object) -> Option<Links> {
    let linkage = module.field("linkage").filter(|linkage| is_linked(*linkage))?;
    // The table lists the suppliers of each package in order. Many packages share one list.
    let mut lists: HashMap<u64, Vec<(Supplier, bool)>> = HashMap::default();
    let mut packages: BTreeMap<(usize, Supplier, bool), Vec<String>> = BTreeMap::new();
    for (package, list) in linkage.field("allPaths")?.entries()? {
        if let Entry::Vacant(unread) = lists.entry(list.key()) {
            unread.insert(list.elements()?.into_iter().map(supplier).collect());
        }
        let package = package.string()?;
        for (position, &(supplier, is_certain)) in lists[&list.key()].iter().enumerate() {
            packages.entry((position, supplier, is_certain)).or_default().push(package.clone());
        }
    }
    let route = |((_, supplier, is_certain), packages): ((usize, Supplier, bool), Vec<String>)| {
        let to = match supplier {
            Supplier::Module(loader) => RouteTarget::RootsOf(Peer::Loader(loader)),
            Supplier::Outside(loader) => RouteTarget::Loader(Peer::Loader(loader)),
            Supplier::Unknown => RouteTarget::Unknown,
        };
        Route { is_certain, ..Route::new(to, Via::Dependency).for_packages(packages) }
    };
    let mut routes: Vec<Route<Peer>> = packages.into_iter().map(route).collect();
    // This shows that the module has no such package itself, and finds those of a jar that a what-if adds.
    routes.push(Route::own());
    routes.extend(module.field("fallbackLoader").map(|_| Route::new(RouteTarget::Unknown, Via::Dependency)));
    let dependencies = elements(linkage, &["dependencies"]).into_iter().filter_map(module_name).collect();
    Some(Links { dependencies, ..Links::new(ModuleSystem::JBossModules, routes) })
}

fn is_linked(linkage: Object) -> bool {
    linkage.field("state").and_then(Object::enum_name).is_some_and(|state| state == "LINKED")
}

/// Also whether it is certain, which it is not behind a filter on class names.
fn supplier(local_loader: Object) -> (Supplier, bool) {
    let wrappers = std::iter::successors(Some(local_loader), |outer| outer.field("originalLoader"));
    let inner = wrappers.take(MAX_WRAPPERS).last().unwrap_or(local_loader);
    let is_outside = ["org.jboss.modules.JDKModuleFinder$JDKModuleLoader", "org.jboss.modules.ClassLoaderLocalLoader"];
    let supplier = match (inner.field("this$0").and_then(Object::loader), inner.field("classLoader")) {
        (Some(module), _) => Supplier::Module(module),
        (_, loader) if is_outside.iter().any(|class| inner.is_a(class)) => {
            loader.map_or(Some(LoaderIdentity::BOOTSTRAP), Object::loader).map_or(Supplier::Unknown, Supplier::Outside)
        }
        _ => Supplier::Unknown,
    };
    (supplier, inner.key() == local_loader.key())
}

fn add_system_packages(jvm: &Jvm, description: &mut Description) {
    if let Some(links) = &mut description.links {
        let packages = property(jvm, wildfly::SYSTEM_PACKAGES);
        links.routes.splice(0..0, wildfly::system_routes(packages, Peer::Builtin));
    }
}

/// An unpacked deployment is mounted at its own path. A packed one is mounted below `/content`, and is either in the
/// `deployments` folder, or known only by the copy that the server unpacks.
fn in_vfs(host: &Host, process: &Process, url: &str) -> Vec<Source> {
    let Some(path) = url.strip_prefix("vfs:").map(|path| crate::source::url::decode(path.trim_end_matches('/'))) else {
        return Vec::new();
    };
    let below = |top: &Path, inner: &str| Some(enterprise::source(host, &enterprise::descend(host, top, inner)?));
    let property =
        |name: &str| process.command.iter().rev().find_map(|word| word.strip_prefix(name)).map(PathBuf::from);
    let base = property("-Djboss.server.base.dir=").or_else(|| Some(property("-Djboss.home.dir=")?.join("standalone")));
    let (Some(content), Some(base)) = (path.strip_prefix("/content/"), base) else {
        return Vec::from_iter(below(Path::new("/"), &path));
    };
    let inner = content.split_once('/').map_or("", |(_, inner)| inner);
    let in_last_war = content.rsplit_once(".war/").map_or(inner, |(_, rest)| rest);
    let unpacked = host.sorted_children(&host.path(&base).join("tmp/vfs/temp")).into_iter();
    let unpacked = unpacked.flat_map(|folder| host.sorted_children(&folder)).filter(|_| !in_last_war.is_empty());
    let copies = unpacked.map(|folder| host.source_as_named(&folder.join(in_last_war)));
    let managed = host.descendants(&host.path(&base).join("data/content"), crate::files::Links::Ignore);
    let managed = managed.into_iter().filter(|file| file.ends_with("content")).filter_map(|file| below(&file, inner));
    let scanned = below(&host.path(&base).join("deployments"), content);
    scanned.into_iter().chain(copies).chain(managed).collect()
}
