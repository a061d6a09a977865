//! The loaders that Open Liberty adds to Equinox: for its kernel, its applications and their shared libraries.

use super::{Description, LoaderType, PLAIN, Role, elements, named, text};
use crate::live::Object;
use crate::model::{APP, Kind, ModuleSystem, Policy, Route, RouteTarget, Source, Via};
use crate::setup::enterprise;
use crate::setup::host::Host;
use crate::setup::live::links::{Links, Peer};
use crate::setup::process::Process;
use std::path::Path;

pub const APPLICATION: LoaderType = LoaderType {
    classes: &[
        "com.ibm.ws.classloading.internal.ParentLastClassLoader",
        "com.ibm.ws.classloading.internal.AppClassLoader",
    ],
    describe: application,
    locate: in_application,
    ..PLAIN
};

pub const GATEWAY: LoaderType =
    LoaderType { classes: &["com.ibm.ws.classloading.internal.GatewayClassLoader"], describe: gateway, ..PLAIN };

pub const KERNEL: LoaderType = LoaderType {
    classes: &["com.ibm.ws.kernel.internal.classloader.BootstrapChildFirstJarClassloader"],
    describe: kernel,
    ..PLAIN
};

pub const THREAD_CONTEXT: LoaderType = LoaderType {
    classes: &["com.ibm.ws.classloading.internal.ThreadContextClassLoader"],
    describe: |loader| {
        let application = loader.field("appLoader").and_then(name);
        named(Some(application.map_or("context".into(), |name| format!("context:{name}"))), Role::Auxiliary)
    },
    ..PLAIN
};

/// Marks a path that may lead through several archives.
const SCHEME: &str = "liberty:";
const LIBRARY_DOMAIN: &str = "Shared Library";
/// Liberty refuses to load this class into an application, unless a system property allows it.
const FORBIDDEN: &str = "org/apache/logging/log4j/core/lookup/JndiLookup";
/// Containers wrap one another, and lie in one another.
const MAX_CONTAINERS: usize = 16;

/// As Liberty's own messages have it, such as `WebModule:shop#shop.war`.
fn name(loader: Object) -> Option<String> {
    Some(format!("{}:{}", text(loader, &["config", "id", "domain"])?, text(loader, &["config", "id", "id"])?))
}

fn application(loader: Object) -> Description {
    let class_path = loader.field("smartClassPath").map(|path| path.field("delegate").unwrap_or(path));
    let containers = class_path.and_then(|path| path.field("classPath")?.elements());
    let mut description = named(name(loader), Role::Application);
    for container in containers.iter().flatten() {
        let root = format!("{SCHEME}{}", path(*container, MAX_CONTAINERS).unwrap_or_default());
        let copy = innermost(*container).field("archiveFile").and_then(Object::path);
        description.copies.extend(copy.map(|copy| (copy, root.clone())));
        description.roots.push(root);
    }
    description.key.clone_from(&description.name);
    description.links = containers.and_then(|_| application_links(loader));
    description
}

fn application_links(loader: Object) -> Option<Links> {
    let config = loader.field("config")?;
    let library = |id: Object| Some(RouteTarget::RootsOf(Peer::Key(format!("{LIBRARY_DOMAIN}:{}", id.string()?))));
    let libraries = config.field("commonLibraries")?.elements()?.into_iter().map(library);
    let providers = config.field("providers")?.elements()?.into_iter().map(|_| None);
    let shared =
        libraries.chain(providers).map(|to| Route::new(to.unwrap_or(RouteTarget::Unknown), Via::SharedLibrary));
    let mut routes: Vec<Route<Peer>> = [Route::own()].into_iter().chain(shared).collect();
    let position = if config.boolean("delegateLast")? { routes.len() } else { 0 };
    routes.insert(position, Route::new(RouteTarget::Loader(Peer::Parent), Via::Parent));
    routes.insert(0, Route::new(RouteTarget::Unknown, Via::Own).for_prefix(FORBIDDEN).only_for(Kind::Class));
    Some(Links::new(ModuleSystem::Liberty, routes))
}

/// The container or entry that the wrappers around it stand for.
fn innermost(container: Object) -> Object {
    let inner =
        |outer: &Object<'_>| ["container", "delegate", "base"].into_iter().find(|&field| outer.field(field).is_some());
    let layers = std::iter::successors(Some(container), |outer| outer.field(inner(outer)?));
    layers.take(MAX_CONTAINERS).last().unwrap_or(container)
}

/// The path of a container or an entry in the file that was deployed, and not in the copy that Liberty extracts.
fn path(container: Object, depth: usize) -> Option<String> {
    let (container, depth) = (innermost(container), depth.checked_sub(1)?);
    if let Some((archive, inner)) = container.field("rootContainer").zip(text(container, &["a_path"])) {
        return Some(format!("{}!{inner}", path(archive, depth)?));
    }
    let in_enclosing = container.field("entryInEnclosingContainer").and_then(|entry| path(entry, depth));
    in_enclosing.or_else(|| ["archiveFile", "dir", "file"].iter().find_map(|field| container.field(field)?.path()))
}

fn in_application(host: &Host, _: &Process, location: &str) -> Vec<Source> {
    let Some(path) = location.strip_prefix(SCHEME).filter(|path| !path.is_empty()) else { return Vec::new() };
    let (file, inner) = path.split_once("!/").unwrap_or((path, ""));
    let found = enterprise::descend(host, &host.folder.join(Path::new(file)), &inner.replace("!/", "/"));
    Vec::from_iter(found.map(|path| enterprise::source(host, &path)))
}

/// It stands between an application and the bundle that imports the server's APIs for it.
fn gateway(loader: Object) -> Description {
    let links = || {
        let bundle = loader.field("cl").or_else(|| loader.follow(&["bLoader", "classloader"]))?.loader()?;
        let mut routes = vec![Route::new(RouteTarget::Loader(Peer::Loader(bundle)), Via::Gateway)];
        let to_system = Route::new(RouteTarget::Loader(Peer::Builtin(APP)), Via::Parent);
        routes.extend(loader.field("config")?.boolean("delegateToSystem")?.then_some(to_system));
        Some(Links::new(ModuleSystem::Liberty, routes))
    };
    let name = text(loader, &["config", "appName"]).map_or("gateway".into(), |name| format!("gateway:{name}"));
    Description { links: links(), ..named(Some(name), Role::Auxiliary) }
}

/// It runs the framework.
fn kernel(loader: Object) -> Description {
    let parent_first = ["com/ibm/ws/kernel/boot/", "io/openliberty/checkpoint/"].map(str::to_owned).into();
    Description {
        roots: elements(loader, &["urls"]).into_iter().filter_map(Object::url).collect(),
        policy: Some(Policy::ChildFirst { parent_first }),
        ..named(Some("kernel".into()), Role::Server)
    }
}
