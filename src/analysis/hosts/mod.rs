//! Fixes in the terms of the server that has the problem. They change the deployment, and never the server's own files.

mod jboss;
mod liberty;
mod osgi;

use super::diagnosis::Cause;
use super::diagnostic::Diagnostic;
use super::fix::{Fix, Remedy};
use crate::link::{LinkFailure, Linker, Lookup};
use crate::logs::Trace;
use crate::model::{Kind, LoaderId, ModuleSystem, Name};
use crate::resolve::{copies, find};
use crate::world::{Item, RootId, World};

pub use osgi::by_manifest;

/// What a deployment or a bundle lacks.
enum Lack {
    /// It cannot see this class. The copies are in loaders that it does not reach.
    Class { name: Name, copies: Vec<Item> },
    /// It gets a library from `loaded` in the wrong version. `working` is a copy that would do.
    Version { loaded: RootId, working: Option<RootId> },
}

/// Where a loader in a graph has its jars, as a user would say it.
pub fn place(world: &World, loader: LoaderId) -> String {
    let name = &world.loaders[loader].name;
    match world.routing(loader).map(|routing| routing.system) {
        Some(ModuleSystem::JBossModules) => jboss::place(world, loader),
        Some(ModuleSystem::Osgi) => format!("the bundle {name}"),
        Some(ModuleSystem::Liberty) => liberty::place(name),
        Some(ModuleSystem::Quarkus) => "the application".to_owned(),
        _ => format!("the {name} loader"),
    }
}

/// True for the jar in which a Quarkus build puts the library classes that it has rewritten.
pub fn is_meant_to_shadow(world: &World, root: RootId) -> bool {
    let placed = &world.roots[root];
    world.routing(placed.loader).is_some_and(|routing| routing.system == ModuleSystem::Quarkus)
        && placed.root.source.file_name() == "transformed-bytecode.jar"
}

/// Words the fix for the loader's server, and withdraws a remedy that could not be simulated or should not be applied.
pub fn adapt(world: &World, diagnostic: &mut Diagnostic) {
    let is_sound = |remedy: Remedy| {
        let edited = world.roots[remedy.root()].loader;
        world.is_predictable(edited) && !world.is_server(edited)
    };
    if !world.is_predictable(diagnostic.from) || diagnostic.fix.remedy.is_some_and(|remedy| !is_sound(remedy)) {
        (diagnostic.fix.remedy, diagnostic.fix.simulation) = (None, None);
    }
    let Some(routing) = world.routing(diagnostic.from) else { return };
    let Some(lack) = lack(world, diagnostic) else { return };
    let fix = match routing.system {
        ModuleSystem::JBossModules if !routing.is_server => jboss::fix(world, diagnostic, &lack),
        ModuleSystem::Osgi => osgi::fix(world, diagnostic, &lack),
        ModuleSystem::Liberty => liberty::fix(world, diagnostic, &lack),
        _ => None,
    };
    if let Some(fix) = fix {
        diagnostic.fix = fix;
    }
}

fn lack(world: &World, diagnostic: &Diagnostic) -> Option<Lack> {
    let is_missing =
        |name: &Name| name.kind == Kind::Class && find(world, diagnostic.from, name.kind, &name.path).is_none();
    let of_link =
        diagnostic.link.as_ref().and_then(|link| link.missing_class()).map(|class| Name::class(class.as_str()));
    match (diagnostic.cause?, diagnostic.choice) {
        (Cause::Shadowed, Some(choice)) => {
            Some(Lack::Version { loaded: choice.unwanted, working: Some(choice.wanted) })
        }
        (Cause::Missing | Cause::NotVisible | Cause::WrongVersion, _) => match of_link.or(diagnostic.name.clone()) {
            Some(name) if is_missing(&name) => Some(Lack::Class { copies: copies(world, name.kind, &name.path), name }),
            _ => {
                let culprit = diagnostic.link.as_ref().and_then(|link| link.culprit()).map(|class| class.root);
                let loaded = culprit.or(diagnostic.roots.first().copied()).filter(|&root| !world.roots[root].in_jdk)?;
                Some(Lack::Version { loaded, working: copy_with_the_member(world, diagnostic) })
            }
        },
        _ => None,
    }
}

/// A root, in any loader, whose copy of the class has the member that is missing.
fn copy_with_the_member(world: &World, diagnostic: &Diagnostic) -> Option<RootId> {
    let link = diagnostic.link.as_ref().filter(|link| matches!(link.failure, LinkFailure::MissingMember(_)))?;
    let (linker, member) = (Linker::new(world), link.member?);
    let has_it = |copy: &Item| matches!(linker.hierarchy.member(*copy, member), Lookup::Found(..));
    copies(world, Kind::Class, link.owner.as_str()).into_iter().find(has_it).map(|copy| copy.root)
}

/// The fix so far, with one more row.
fn with_row(diagnostic: &Diagnostic, label: &'static str, text: String) -> Fix {
    let mut fix = diagnostic.fix.clone();
    fix.how.push(super::diagnostic::Row::new(label, text));
    fix
}

/// The loaders of a graph that may have thrown an error: the one that its message names, or else those that have the
/// innermost of its frames that is the application's. Empty where there is no graph, or the trace does not tell.
pub fn throwers(world: &World, trace: &Trace) -> Vec<LoaderId> {
    let throwables = || trace.root_cause.iter().chain([&trace.thrown]);
    let in_message = |message: &str| {
        jboss::module_in(message)
            .and_then(|name| world.spec.loader_named(name))
            .or_else(|| osgi::loader_in(world, message))
    };
    if let Some(loader) = throwables().find_map(|thrown| in_message(&thrown.message)) {
        return vec![loader];
    }
    let is_application = |&loader: &LoaderId| world.routing(loader).is_some_and(|routing| !routing.is_server);
    let holders = |frame: &crate::logs::Frame| {
        let named = frame.loader.as_deref().and_then(|name| world.spec.loader_named(name));
        let all = || copies(world, Kind::Class, &frame.class).into_iter().map(|copy| world.loader_of(copy)).collect();
        let mut holders: Vec<LoaderId> = named.map_or_else(all, |loader| vec![loader]);
        holders.retain(is_application);
        holders.dedup();
        holders
    };
    let frames = throwables().flat_map(|thrown| &thrown.frames).filter(|_| world.has_graph());
    frames.map(holders).find(|holders| !holders.is_empty()).unwrap_or_default()
}
