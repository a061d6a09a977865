//! Turns each module's dependencies into routes, by following what the modules that it depends on export.

use super::module::{self, Dependency, Filter, Module, Supplier};
use crate::files::decode_text;
use crate::model::{
    APP, LoaderId, ModuleDependency, ModuleSystem, PathPattern, Route, RouteTarget, Routing, Spec, Via,
};
use crate::setup::host::Host;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// One module is linked through at most this many others. Filters could otherwise multiply them without end.
const MAX_VISITS: usize = 20_000;
const MAX_ALIASES: usize = 8;
/// JBoss Modules' own list, for Java 8, of the packages in each module of later JDKs.
const JDK_LISTS: &str = "jdk-module-paths/";
const JAVA_SE: &str = "java.compiler java.datatransfer java.desktop java.instrument java.logging java.management \
    java.management.rmi java.naming java.net.http java.prefs java.rmi java.scripting java.security.jgss \
    java.security.sasl java.sql java.sql.rowset java.transaction.xa java.xml java.xml.crypto";

/// The modules that JBoss Modules makes for the JDK and for itself.
pub struct Jdk(HashMap<String, JdkModule>);

struct JdkModule {
    route: Option<Route>,
    exported: Vec<String>,
}

impl Jdk {
    pub fn new(host: &Host, launcher: Option<&Path>, spec: &Spec) -> Self {
        let to_app = || Route::new(RouteTarget::Loader(APP), Via::Dependency);
        let alone = |route| JdkModule { route: Some(route), exported: Vec::new() };
        let mut modules = HashMap::default();
        if let Some(jar) = launcher.and_then(|jar| host.listing(jar).ok()).filter(|_| spec.modules.is_empty()) {
            for id in jar.distinct() {
                let Some(name) = jar.name(id).strip_prefix(JDK_LISTS) else { continue };
                let list = decode_text(&jar.read(id).unwrap_or_default());
                modules
                    .insert(name.to_owned(), alone(to_app().for_packages(list.lines().map(|path| path.trim().into()))));
            }
        }
        for (index, module) in spec.modules.iter().enumerate() {
            let exported = module.requires.iter().filter(|other| other.transitive).map(|other| other.name.clone());
            let route = Some(Route::new(RouteTarget::JdkModule(index), Via::Dependency));
            modules.insert(module.name.clone(), JdkModule { route, exported: exported.collect() });
        }
        let java_se = JAVA_SE.split_whitespace().map(str::to_owned).collect();
        modules.insert("java.se".into(), JdkModule { route: None, exported: java_se });
        let own_packages = ["", "/filter", "/log", "/management", "/maven", "/ref", "/security", "/xml"];
        let own = to_app().matching([PathPattern::packages(own_packages.map(|end| format!("org/jboss/modules{end}")))]);
        modules.insert("org.jboss.modules".into(), alone(own));
        Self(modules)
    }
}

struct Names<'a> {
    positions: HashMap<&'a str, usize>,
    aliases: &'a BTreeMap<String, String>,
}

impl<'a> Names<'a> {
    fn new(modules: &'a [Module], aliases: &'a BTreeMap<String, String>) -> Self {
        let positions = modules.iter().enumerate().rev().map(|(index, module)| (module.name.as_str(), index));
        Self { positions: positions.collect(), aliases }
    }

    fn real_name(&self, name: &'a str) -> &'a str {
        let names = std::iter::successors(Some(name), |&name| self.aliases.get(name).map(String::as_str));
        names.take(MAX_ALIASES).last().unwrap_or(name)
    }
}

/// One for each module. The module at position 0 gets the loader `first`, and so on.
pub fn link(
    modules: &[Module],
    aliases: &BTreeMap<String, String>,
    jdk: &Jdk,
    system_routes: &[Route],
    first: LoaderId,
) -> Vec<Routing> {
    let names = Names::new(modules, aliases);
    let routing = |own: usize| {
        let (routed, visited, supplied) = Default::default();
        let routes = system_routes.to_vec();
        Linker { modules, names: &names, jdk, first, own, routes, routed, visited, supplied, is_certain: true }
            .routing()
    };
    (0..modules.len()).into_par_iter().map(routing).collect()
}

/// The modules that a deployment asks for and that do not exist, each with the position of that deployment.
pub fn unresolved(
    deployed: &[Module],
    all: &[Module],
    aliases: &BTreeMap<String, String>,
    jdk: &Jdk,
) -> Vec<(usize, String)> {
    let names = Names::new(all, aliases);
    let mut missing = Vec::new();
    for (index, module) in deployed.iter().enumerate() {
        let required = module.dependencies.iter().filter(|it| !it.is_optional && !it.is_implicit);
        for name in required.filter_map(Dependency::module_name) {
            let real = names.real_name(name);
            let may_be_the_jdks = jdk.0.contains_key(real) || real.starts_with("java.") || real.starts_with("jdk.");
            if !names.positions.contains_key(real) && !may_be_the_jdks {
                missing.push((index, name.to_owned()));
            }
        }
    }
    missing
}

/// The filters on a path through the graph, by their addresses.
type FilterSet = Vec<usize>;

struct Linker<'a> {
    modules: &'a [Module],
    names: &'a Names<'a>,
    jdk: &'a Jdk,
    first: LoaderId,
    /// The position of the module that is linked.
    own: usize,
    routes: Vec<Route>,
    /// The modules that have a route so far, and whether that is certain.
    routed: HashSet<(&'a str, FilterSet, bool)>,
    /// These three are about the direct dependency that is being followed.
    visited: HashSet<(&'a str, FilterSet)>,
    supplied: Vec<LoaderId>,
    is_certain: bool,
}

impl<'a> Linker<'a> {
    fn routing(mut self) -> Routing {
        let module = &self.modules[self.own];
        let mut dependencies = Vec::new();
        for dependency in &module.dependencies {
            self.visited.clear();
            self.is_certain = dependency.is_certain;
            self.follow(&module.name, dependency, &with(&[], &dependency.imports));
            let supplies = std::mem::take(&mut self.supplied);
            if let Some(name) = dependency.module_name().filter(|_| !supplies.is_empty()) {
                dependencies.push(ModuleDependency {
                    name: name.into(),
                    is_implicit: dependency.is_implicit,
                    supplies,
                });
            }
        }
        Routing {
            is_server: !module.is_deployment,
            dependencies,
            has_unknown_dependencies: module.has_unknown_dependencies,
            root_filters: module.root_filters.clone(),
            ..Routing::new(ModuleSystem::JBossModules, self.routes)
        }
    }

    /// `owner` is the module that has this dependency.
    fn follow(&mut self, owner: &'a str, dependency: &'a Dependency, filters: &[Filter]) {
        match &dependency.on {
            Supplier::OwnRoots => self.add_roots(owner, filters),
            Supplier::System => self.add(Route::new(RouteTarget::Loader(APP), Via::Dependency), filters),
            Supplier::Unknown => self.add(Route::new(RouteTarget::Unknown, Via::Dependency), filters),
            Supplier::Module(name) => self.follow_exports(self.names.real_name(name), filters),
        }
    }

    fn follow_exports(&mut self, name: &'a str, filters: &[Filter]) {
        if self.visited.len() > MAX_VISITS || !self.visited.insert((name, filter_set(filters))) {
            return;
        }
        if self.visited.len() > MAX_VISITS {
            return self.add(Route::new(RouteTarget::Unknown, Via::Dependency), &[]);
        }
        if let Some(&position) = self.names.positions.get(name) {
            for dependency in &self.modules[position].dependencies {
                if let Some(exports) = &dependency.exports {
                    self.follow(name, dependency, &with(&with(filters, &dependency.imports), exports));
                }
            }
        } else if let Some(module) = self.jdk.0.get(name) {
            module.exported.iter().for_each(|other| self.follow_exports(other, filters));
            if let Some(route) = &module.route
                && self.is_new(name, filters)
            {
                self.add(route.clone(), filters);
            }
        }
    }

    fn add_roots(&mut self, name: &'a str, filters: &[Filter]) {
        let position = self.names.positions[name];
        if position == self.own {
            return self.add(Route::own(), filters);
        }
        if self.modules[position].roots.is_empty() {
            return;
        }
        let loader = self.first + position;
        if !self.supplied.contains(&loader) {
            self.supplied.push(loader);
        }
        if self.is_new(name, filters) {
            self.add(Route::new(RouteTarget::RootsOf(loader), Via::Dependency), filters);
        }
    }

    fn is_new(&mut self, name: &'a str, filters: &[Filter]) -> bool {
        let filters = filter_set(filters);
        !self.routed.contains(&(name, filters.clone(), true)) && self.routed.insert((name, filters, self.is_certain))
    }

    fn add(&mut self, mut route: Route, filters: &[Filter]) {
        route.filters.extend_from_slice(filters);
        self.routes.push(Route { is_certain: self.is_certain, ..route });
    }
}

fn with(filters: &[Filter], filter: &Filter) -> Vec<Filter> {
    let adds_nothing = filters.iter().chain([&*module::ALL]).any(|known| Arc::ptr_eq(known, filter));
    filters.iter().chain((!adds_nothing).then_some(filter)).cloned().collect()
}

fn filter_set(filters: &[Filter]) -> FilterSet {
    let mut addresses: FilterSet = filters.iter().map(|filter| Arc::as_ptr(filter).addr()).collect();
    addresses.sort_unstable();
    addresses
}
