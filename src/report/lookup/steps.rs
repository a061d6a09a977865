//! Each step of a walk as a keyword and as one sentence.

use crate::model::name::{dotted, package_of, simple_name};
use crate::model::{Kind, LoaderId, Name, PLATFORM, Policy};
use crate::report::{count, observed, wording};
use crate::resolve::{Action, Bar, Reason, Scope, Step, Walk};
use crate::world::World;
use std::collections::HashSet;

/// The step's `action` in JSON. These names are released, and must not change.
pub fn keyword(step: &Step) -> &'static str {
    match step.action {
        Action::Cache(_) => "cache",
        Action::OwnCache(_) => "own-cache",
        Action::Delegate { .. } => "delegate",
        Action::StayLocal => "filter",
        Action::Search(Scope::Jdk, _) => "jdk",
        Action::Search(..) => "search",
        Action::Barred(_) => "barred",
        Action::Supertype { .. } => "supertype",
    }
}

/// A name as labels show it. A service file is named after a class, and would be mistaken for that class.
pub fn short_name(name: &Name) -> &str {
    let is_service_file = name.kind == Kind::Resource && name.path.starts_with("META-INF/services/");
    if is_service_file { "service file" } else { simple_name(&name.path) }
}

/// What happens in one step, as a sentence.
pub fn sentence(world: &World, walk: &Walk, step: &Step) -> String {
    let loader = &world.loaders[step.loader];
    let who = &loader.name;
    match &step.action {
        Action::Cache(None) => format!("{who} has not loaded it yet."),
        Action::OwnCache(None) => format!("{who} has not defined it yet."),
        Action::Cache(Some(item)) | Action::OwnCache(Some(item)) => match wording::loader_of(world, *item) {
            definer if definer == who => format!("{who} has already loaded it, and returns the same class."),
            definer => format!("{who} has already loaded it through {definer}, and returns the same class."),
        },
        Action::Delegate { to, reason } => delegation(world, walk, step.loader, *to, reason),
        Action::StayLocal => match loader.policy {
            Policy::Webapp { .. } => format!("It is not in one of Tomcat's packages, so {who} searches WEB-INF first."),
            Policy::Jetty(_) => format!("{who} has no copy that Jetty forbids, so it searches WEB-INF first."),
            Policy::Custom { .. } => observed::own_package_step(world, step.loader, &walk.name.path),
            _ => format!("The name is not on the parent-first list, so {who} searches its own jars first."),
        },
        Action::Search(Scope::Jdk, None) => format!("{who} tries the JDK first, and does not find it there."),
        Action::Search(Scope::Jdk, Some(item)) => {
            format!("{who} tries the JDK first, and finds it in {}.", world.label(*item))
        }
        Action::Search(Scope::Module(module), None) if walk.name.kind == Kind::Class => {
            let module = &world.spec.modules[*module].name;
            format!("{who} does not find it in the module {module}. Nothing else is searched.")
        }
        Action::Search(_, Some(item)) => format!("{who} finds it in {}.", world.label(*item)),
        Action::Search(_, None) => failed_search(world, step.loader),
        Action::Barred(bar) => restriction(world, &walk.name, step.loader, *bar),
        Action::Supertype { of, found } => format!(
            "{} needs its supertype {}. The JVM asks {who} for it, and {} defines it.",
            simple_name(world.class_name(*of)),
            simple_name(world.class_name(*found)),
            wording::loader_of(world, *found)
        ),
    }
}

fn delegation(world: &World, walk: &Walk, from: LoaderId, to: LoaderId, reason: &Reason) -> String {
    let (target, who, to) = (to, &world.loaders[from].name, &world.loaders[to].name);
    match reason {
        Reason::Route(via) => super::routes::delegation(world, &walk.name, from, target, *via),
        Reason::ParentFirst => format!("{who} delegates to its parent, {to}."),
        Reason::Module(module) => {
            let (module, package) = (&world.spec.modules[*module].name, dotted(package_of(&walk.name.path)));
            format!("The package {package} is in the module {module}, so {who} delegates directly to {to}.")
        }
        Reason::Listed(prefix) if matches!(world.loaders[from].policy, Policy::Realm { .. }) => {
            format!("{who} imports {} from {to}, so it delegates there first.", dotted(prefix))
        }
        Reason::Listed(prefix) => {
            format!("Names that start with {} are parent-first, so {who} delegates to {to}.", dotted(prefix))
        }
        Reason::DelegateFlag => format!("With delegate=\"true\", {who} first delegates to its parent, {to}."),
        Reason::JdkFirst => format!("{who} tries the JDK first, by delegating to {to}."),
        Reason::Protected => format!("Jetty protects this name, so {who} ignores its own copy and delegates to {to}."),
        Reason::BaseFirst => format!("Like every realm, {who} first delegates to the launcher's class loader, {to}."),
        Reason::Observed => format!("{who} got it from {to}, as the JVM's records show."),
        Reason::SamePackage(example) => observed::same_package_step(world, from, *example),
        Reason::Guessed => format!("{who} may delegate to its parent, {to}."),
        Reason::LastResort => format!("{who} now delegates to its parent, {to}."),
    }
}

fn restriction(world: &World, name: &Name, loader: LoaderId, bar: Bar) -> String {
    let who = &world.loaders[loader].name;
    match bar {
        Bar::NoRoute => super::routes::no_route(world, name, loader),
        Bar::Imported => format!("An imported package comes from its exporter alone, so {who} looks no further."),
        Bar::ContainerClass => "Tomcat 7 never loads this package from a webapp.".into(),
        Bar::NotModelled => {
            "The program creates its own class loaders. Which jars they search, and in what order, is not known.".into()
        }
        Bar::Isolated => format!("{who} is a plugin, so the rest of Flink's lib folder is not visible to it."),
        Bar::Encapsulated(item) => format!("{} contains it, but does not open its package.", world.label(item)),
        Bar::Hidden(item) => format!("{} contains it, but Jetty hides it from webapps.", world.label(item)),
        Bar::BadManifest(item) => {
            format!("{} contains it, but its manifest is malformed, so {who} stops searching.", world.label(item))
        }
    }
}

fn failed_search(world: &World, loader: LoaderId) -> String {
    let (who, roots) = (&world.loaders[loader].name, world.roots_of(loader));
    let own: Vec<_> = roots.iter().filter(|placed| !placed.in_jdk && placed.root.module.is_none()).collect();
    let searched = match own[..] {
        [] if roots.is_empty() || (loader > PLATFORM && roots.iter().all(|placed| placed.in_jdk)) => {
            return format!("{who} has no jars to search.");
        }
        [] if roots.iter().all(|placed| placed.in_jdk) => "its part of the JDK".to_owned(),
        [] => "its modules".to_owned(),
        [only] => only.label.clone(),
        _ if own.iter().all(|placed| placed.root.source.is_jar()) => format!("its {}", count(own.len(), "jar")),
        _ => "its jars and folders".to_owned(),
    };
    format!("{who} does not find it in {searched}.")
}

/// The simple names of the supertypes that the walk loads.
pub fn supertypes<'a>(world: &'a World, walk: &Walk) -> Vec<&'a str> {
    let name = |step: &Step| match step.action {
        Action::Supertype { found, .. } => Some(simple_name(world.class_name(found))),
        _ => None,
    };
    let mut seen = HashSet::new();
    walk.steps.iter().filter_map(name).filter(|name| seen.insert(*name)).collect()
}
