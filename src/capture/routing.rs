//! The routes of a loader in a graph, as a capture stores them. They are new in format 2.

use crate::model::{
    Kind, LoaderId, ModuleDependency, ModuleSystem, PathFilter, PathPattern, Route, RouteTarget, Routing, Source, Via,
};
use crate::source::stored::{Stored, choice, converted, record};
use std::sync::Arc;

record!(Routing {
    system: ModuleSystem, is_server: bool, routes: Vec<Route>, dependencies: Vec<ModuleDependency>,
    has_unknown_dependencies: bool, root_filters: Vec<(Source, Arc<PathFilter>)>,
});
choice!(ModuleSystem { JBossModules, Osgi, Liberty, Quarkus, Plugins, Written });
record!(Route {
    to: RouteTarget, via: Via, filters: Vec<Arc<PathFilter>>, only: Option<Kind>, is_final: bool, is_certain: bool,
});
choice!(RouteTarget { OwnRoots, RootsOf(loader: LoaderId), Loader(loader: LoaderId), JdkModule(module: usize), Unknown });
choice!(Via { Own, Parent, BootDelegation, Dependency, Import, RequiredBundle, DynamicImport, SharedLibrary, Gateway });
choice!(Kind { Class, Resource });
record!(ModuleDependency { name: String, is_implicit: bool, supplies: Vec<LoaderId> });
record!(PathFilter { rules: Vec<(PathPattern, bool)>, otherwise: bool });
choice!(PathPattern { Packages(packages: Vec<String>), Prefix(prefix: String), Below(start: String), Glob(glob: String) });

converted! {
    <> Arc<Routing> as <Routing as Stored>::Form: |routing| (**routing).to_form(), |form| Arc::new(Stored::from_form(form));
    <> Arc<PathFilter> as <PathFilter as Stored>::Form: |filter| (**filter).to_form(), |form| Arc::new(Stored::from_form(form));
}
