//! JBoss Modules, and on it WildFly and JBoss EAP with their deployments.

mod deployments;
mod implicit;
mod link;
mod module;
mod repository;
mod server;
mod structure;

use super::unmodelled;
use crate::model::{APP, LoaderId, MainClass, NamedBy, Origin, Policy, Root, Route, RouteTarget, Spec, Via};
use crate::setup::container::{Container, Loaders};
use crate::setup::descriptors;
use crate::setup::error::SetupError;
use crate::setup::host::Host;
use crate::setup::launch::Launch;
use repository::Repository;
use server::Server;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const CONTAINER: Container = Container {
    names: &["wildfly", "jboss"],
    is_at: |host, home| host.disk().is_file(&home.join(LAUNCHER)) && host.disk().is_folder(&home.join("modules")),
    launch,
    loaders: Some(Loaders { is_main: |main| main == MAIN, add }),
};

const LAUNCHER: &str = "jboss-modules.jar";
const MAIN: &str = "org/jboss/modules/Main";
pub const SYSTEM_PACKAGES: &str = "jboss.modules.system.pkgs";
/// Every module takes these from the JDK, whatever it depends on.
const JDK_PREFIXES: [&str; 3] = ["java/", "sun/reflect/", "jdk/internal/reflect/"];

fn launch(host: &mut Host, home: &Path) -> Result<Launch, SetupError> {
    let jar = home.join(LAUNCHER);
    host.existing(&jar)?;
    let mut launch = Launch::of_roots(vec![Root::new(host.source(&jar), Origin::given("-jar"))]);
    launch.main = Some(MainClass::new(MAIN, NamedBy::StartScript, APP));
    let packages = host.variable("JBOSS_MODULES_SYSTEM_PKGS").unwrap_or("org.jboss.byteman");
    launch.properties.insert(SYSTEM_PACKAGES.into(), packages.into());
    launch.arguments.extend(host.variable("JBOSS_MODULEPATH").into_iter().flat_map(|path| ["-mp".into(), path.into()]));
    if let Some(base) = host.variable("JBOSS_BASE_DIR") {
        launch.properties.insert(server::BASE.into(), base.into());
    }
    Ok(launch)
}

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    // The server takes `-D` options after the main module too.
    let mut launch = launch.clone();
    let options = launch.arguments.iter().filter_map(|word| word.strip_prefix("-D")?.split_once('='));
    let options: Vec<(String, String)> = options.map(|(name, value)| (name.into(), value.into())).collect();
    launch.properties.extend(options.into_iter().chain(host.request.settings.clone()));

    let launcher = launch.root_starting("jboss-modules").and_then(|root| root.source.path());
    let named_home = launch.property("jboss.home.dir").map(|home| host.path(home));
    let home = named_home.or_else(|| Some(launcher?.parent()?.to_owned())).unwrap_or(host.folder.clone());
    let repository = Repository::read(host, &launch, &module_path(host, &launch, &home), spec);
    if repository.modules.is_empty() {
        return unmodelled::add(host, &launch, spec);
    }
    let server = Server::read(host, &launch, &home, &repository, spec);
    spec.title = server.title();
    spec.mark_platform(|loader, root| loader == APP && root.why != Origin::Agent);

    let mut modules = deployments::modules(host, &server, spec);
    let deployed = modules.len();
    modules.extend(repository.modules);
    let first = spec.loaders.next_idx();
    let system_routes = system_routes(launch.property(SYSTEM_PACKAGES), |loader| loader);
    let jdk = link::Jdk::new(host, launcher, spec);
    let routings = link::link(&modules, &repository.aliases, &jdk, &system_routes, first);
    let is_complete = repository.is_complete;
    let unresolved = link::unresolved(&modules[..deployed], &modules, &repository.aliases, &jdk);

    for (module, routing) in modules.into_iter().zip(routings) {
        let loader = spec.add_loader(&module.name, APP, Policy::Graph(Arc::new(routing)), module.roots);
        module.notices.into_iter().for_each(|notice| spec.notice(notice.on(loader)));
        module.war.into_iter().for_each(|war| descriptors::add_named_classes(host, &war, loader, spec));
    }
    for (index, missing) in unresolved {
        let loader = first + index;
        let notice = structure::missing_module(&spec.loaders[loader].name, &missing, is_complete);
        spec.notice(notice.on(loader));
    }
    let with_roots = spec.loaders_from(first).filter(|&loader| !spec.loaders[loader].roots.is_empty());
    let (mut applications, others): (Vec<LoaderId>, Vec<LoaderId>) = with_roots.partition(|&id| id < first + deployed);
    if applications.is_empty() {
        applications.push(APP);
    }
    spec.initiators = [applications, others].concat();
    Ok(())
}

fn module_path(host: &Host, launch: &Launch, home: &Path) -> Vec<PathBuf> {
    let named = launch.argument_after(&["-mp", "-modulepath"]).or(launch.property("module.path"));
    match named.or(host.variable("JAVA_MODULEPATH")) {
        Some(path) => path.split(host.conventions.separator()).map(|folder| host.path(folder)).collect(),
        None => vec![home.join("modules")],
    }
}

/// The routes that come before any dependency. `packages` is the value of `SYSTEM_PACKAGES`.
pub fn system_routes<L>(packages: Option<&str>, name: impl Fn(LoaderId) -> L) -> Vec<Route<L>> {
    let route =
        |to, prefix: &str| Route::new(RouteTarget::Loader(name(to)), Via::BootDelegation).for_prefix(prefix).finally();
    let listed = packages.unwrap_or_default().split(',').map(str::trim).filter(|package| !package.is_empty());
    let of_the_jdk = JDK_PREFIXES.iter().map(|prefix| route(crate::model::PLATFORM, prefix));
    of_the_jdk.chain(listed.map(|package| route(APP, &(package.replace('.', "/") + "/")))).collect()
}
