//! How a loader in a graph finds a name: an ordered list of routes, each of which sends some packages somewhere.

use super::name::package_of;
use super::{Kind, LoaderId, Source};
use std::sync::Arc;

/// The program that made a loader. Messages and fixes use its terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModuleSystem {
    JBossModules,
    Osgi,
    /// The loaders of Liberty's applications and libraries. Its bundles are `Osgi`.
    Liberty,
    Quarkus,
    Plugins,
    /// A `classwalk.toml`.
    Written,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Routing {
    pub system: ModuleSystem,
    /// True if it loads a part of the server, which a user should not change.
    pub is_server: bool,
    pub routes: Vec<Route>,
    /// The modules that it depends on directly, where that is known.
    pub dependencies: Vec<ModuleDependency>,
    /// True if the server may add dependencies on any of its modules, besides those that have routes.
    pub has_unknown_dependencies: bool,
    /// What it may take from some of its roots.
    pub root_filters: Vec<(Source, Arc<PathFilter>)>,
}

/// `L` names a loader. It is a `LoaderId` once all loaders have one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route<L = LoaderId> {
    pub to: RouteTarget<L>,
    pub via: Via,
    /// A name takes the route if all of these accept it.
    pub filters: Vec<Arc<PathFilter>>,
    /// `None` if both classes and resources take it.
    pub only: Option<Kind>,
    /// True if no later route is tried, even where this one finds nothing.
    pub is_final: bool,
    /// False if the server decides at run time whether the route exists.
    pub is_certain: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RouteTarget<L = LoaderId> {
    OwnRoots,
    /// The roots of another loader, which does not delegate further.
    RootsOf(L),
    /// Another loader, with its own delegation.
    Loader(L),
    /// An index into `Spec::modules`. Only that module's packages take the route.
    JdkModule(usize),
    Unknown,
}

/// Why a route exists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Via {
    Own,
    Parent,
    /// The package is one that every module takes from outside the graph, such as `java.lang`.
    BootDelegation,
    Dependency,
    Import,
    RequiredBundle,
    DynamicImport,
    SharedLibrary,
    /// From a Liberty application to the APIs of the server's features.
    Gateway,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModuleDependency {
    pub name: String,
    /// True if the server adds it, and the deployment does not ask for it.
    pub is_implicit: bool,
    /// The loaders whose roots it makes visible: the module itself, and those that it exports.
    pub supplies: Vec<LoaderId>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PathFilter {
    /// The first pattern that matches says whether a name is accepted.
    pub rules: Vec<(PathPattern, bool)>,
    pub otherwise: bool,
}

/// Packages and folders are written `a/b`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PathPattern {
    /// Sorted.
    Packages(Vec<String>),
    /// The whole name starts with this.
    Prefix(String),
    /// The package starts with this.
    Below(String),
    /// The package, or one above it, matches this pattern.
    Glob(String),
}

impl Routing {
    pub fn new(system: ModuleSystem, routes: Vec<Route>) -> Self {
        let (dependencies, root_filters) = Default::default();
        Self { system, is_server: false, routes, dependencies, has_unknown_dependencies: false, root_filters }
    }

    /// Every loader that it refers to. They may repeat.
    pub fn loaders(&self) -> impl Iterator<Item = LoaderId> {
        let supplied = self.dependencies.iter().flat_map(|dependency| &dependency.supplies);
        self.routes.iter().filter_map(|route| route.to.loader()).chain(supplied).copied()
    }

    pub fn renumber(&mut self, new_id: impl Fn(LoaderId) -> LoaderId) {
        for route in &mut self.routes {
            if let RouteTarget::RootsOf(id) | RouteTarget::Loader(id) = &mut route.to {
                *id = new_id(*id);
            }
        }
        let supplied = self.dependencies.iter_mut().flat_map(|dependency| &mut dependency.supplies);
        supplied.for_each(|id| *id = new_id(*id));
    }

    /// The direct dependencies that make this loader's roots visible.
    pub fn dependencies_supplying(&self, loader: LoaderId) -> impl Iterator<Item = &ModuleDependency> {
        self.dependencies.iter().filter(move |dependency| dependency.supplies.contains(&loader))
    }
}

impl<L> Route<L> {
    /// A route that every name takes.
    pub fn new(to: RouteTarget<L>, via: Via) -> Self {
        Self { to, via, filters: Vec::new(), only: None, is_final: false, is_certain: true }
    }

    pub fn own() -> Self {
        Self::new(RouteTarget::OwnRoots, Via::Own)
    }

    /// Limits it to the names that match one of the patterns.
    pub fn matching(mut self, patterns: impl IntoIterator<Item = PathPattern>) -> Self {
        let rules = patterns.into_iter().map(|pattern| (pattern, true)).collect();
        self.filters.push(Arc::new(PathFilter { rules, otherwise: false }));
        self
    }

    pub fn for_prefix(self, prefix: &str) -> Self {
        self.matching([PathPattern::Prefix(prefix.to_owned())])
    }

    pub fn for_packages(self, packages: impl IntoIterator<Item = String>) -> Self {
        self.matching([PathPattern::packages(packages)])
    }

    pub fn only_for(self, kind: Kind) -> Self {
        Self { only: Some(kind), ..self }
    }

    pub fn finally(self) -> Self {
        Self { is_final: true, ..self }
    }

    pub fn accepts(&self, kind: Kind, path: &str) -> bool {
        self.only.is_none_or(|only| only == kind) && self.filters.iter().all(|filter| filter.accepts(path))
    }

    /// The same route to another target.
    pub fn leading_to<M>(&self, to: RouteTarget<M>) -> Route<M> {
        let Self { via, only, is_final, is_certain, .. } = *self;
        Route { to, via, filters: self.filters.clone(), only, is_final, is_certain }
    }
}

impl<L> RouteTarget<L> {
    pub fn loader(&self) -> Option<&L> {
        match self {
            Self::RootsOf(loader) | Self::Loader(loader) => Some(loader),
            Self::OwnRoots | Self::JdkModule(_) | Self::Unknown => None,
        }
    }
}

impl PathFilter {
    /// `path` is a class as `a/b/C`, or a resource.
    pub fn accepts(&self, path: &str) -> bool {
        self.rules.iter().find(|(pattern, _)| pattern.matches(path)).map_or(self.otherwise, |rule| rule.1)
    }
}

impl PathPattern {
    /// Takes them in any order.
    pub fn packages(packages: impl IntoIterator<Item = String>) -> Self {
        let mut packages = Vec::from_iter(packages);
        packages.sort_unstable();
        packages.dedup();
        Self::Packages(packages)
    }

    /// As OSGi writes a package: `a.b`, `a.b.*` for those below it, or `*` for all.
    pub fn of_wildcard(package: &str) -> Self {
        let path = package.trim().replace('.', "/");
        match path.strip_suffix('*') {
            Some(start) => Self::Below(start.to_owned()),
            None => Self::Packages(vec![path]),
        }
    }

    pub fn matches(&self, path: &str) -> bool {
        let package = package_of(path);
        match self {
            Self::Packages(packages) => packages.binary_search_by(|listed| listed.as_str().cmp(package)).is_ok(),
            Self::Prefix(prefix) => path.starts_with(prefix),
            Self::Below(start) => package.starts_with(start),
            Self::Glob(glob) => {
                let above = package.match_indices('/').map(|(end, _)| &package[..end]);
                above.chain([package]).any(|folder| fast_glob::glob_match(glob, folder))
            }
        }
    }
}
