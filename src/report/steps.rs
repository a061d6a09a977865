//! Each step of a walk as a keyword and as one sentence.

use super::{count, wording};
use crate::model::name::{dotted, package_of, simple_name};
use crate::model::{Kind, LoaderId, PLATFORM, Policy};
use crate::resolve::{Action, Bar, Reason, Scope, Step, Walk};
use crate::world::World;
use std::collections::HashSet;

/// Part of the JSON contract.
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

pub fn sentence(world: &World, walk: &Walk, step: &Step) -> String {
    let loader = &world.loaders[step.loader];
    let who = &loader.name;
    match &step.action {
        Action::Cache(None) => format!("{who} has not been asked for it before."),
        Action::OwnCache(None) => format!("{who} has not defined it before."),
        Action::Cache(Some(item)) | Action::OwnCache(Some(item)) => match wording::loader_of(world, *item) {
            definer if definer == who => format!("{who} has defined it already, and gives the same class again."),
            definer => format!("{who} got it from {definer} before, and gives the same class again."),
        },
        Action::Delegate { to, reason } => {
            let to = &world.loaders[*to].name;
            match reason {
                Reason::ParentFirst => format!("{who} asks its parent, {to}, before it looks for itself."),
                Reason::Module(module) => {
                    let (module, package) = (&world.spec.modules[*module].name, dotted(package_of(&walk.name.path)));
                    format!("The module {module} owns the package {package}, so {who} takes a shortcut to {to}.")
                }
                Reason::Listed(prefix) if matches!(loader.policy, Policy::Realm { .. }) => {
                    format!("{who} imports {} from {to}, so it asks there before it looks for itself.", dotted(prefix))
                }
                Reason::Listed(prefix) => {
                    format!("Names that start with {} go up first, so {who} asks {to}.", dotted(prefix))
                }
                Reason::DelegateFlag => format!("With delegate=\"true\", {who} asks {to} first."),
                Reason::JdkFirst => format!("{who} asks the JDK first, through {to}."),
                Reason::Protected => {
                    format!("Jetty protects this name, so {who} holds back its own copy and asks {to}.")
                }
                Reason::BaseFirst => format!("Like every realm, {who} asks the launcher's loader, {to}, first."),
                Reason::LastResort => format!("Only now does {who} ask its parent, {to}."),
            }
        }
        Action::StayLocal if matches!(loader.policy, Policy::Webapp { .. }) => {
            format!("This is not one of Tomcat's own packages, so {who} looks in WEB-INF before it asks its parent.")
        }
        Action::StayLocal if matches!(loader.policy, Policy::Jetty(_)) => {
            format!("{who} has no copy that Jetty makes it hold back, so it looks in WEB-INF first.")
        }
        Action::StayLocal => format!("The name is not on the parent-first list, so {who} looks for itself first."),
        Action::Search(Scope::Jdk, None) => {
            "A webapp may not replace the JDK, so that is asked first. It does not have the class.".into()
        }
        Action::Search(Scope::Jdk, Some(item)) => {
            format!(
                "A webapp may not replace the JDK, so that is asked first. It has the class, in {}.",
                world.label(*item)
            )
        }
        Action::Search(Scope::Module(module), None) if walk.name.kind == Kind::Class => {
            format!(
                "{who} searches the module {} alone. It is not there, and that is final.",
                world.spec.modules[*module].name
            )
        }
        Action::Search(_, Some(item)) => format!("{who} finds it in {}.", world.label(*item)),
        Action::Search(_, None) => fruitless_search(world, step.loader),
        Action::Barred(Bar::ContainerClass) => "Tomcat 7 never loads this package from a webapp.".into(),
        Action::Barred(Bar::NotModelled) => {
            "The program makes its own class loaders. Which jars they search, and in what order, is not known.".into()
        }
        Action::Barred(Bar::Isolated) => format!("{who} is a plugin, and sees nothing else of Flink's lib folder."),
        Action::Barred(Bar::Encapsulated(item)) => {
            format!("{} has it, but does not open its package.", world.label(*item))
        }
        Action::Barred(Bar::Hidden(item)) => {
            format!("{} has it, but Jetty hides that from webapps.", world.label(*item))
        }
        Action::Barred(Bar::BadManifest(item)) => {
            format!("{} has it, but its manifest is malformed, so {who} gives up.", world.label(*item))
        }
        Action::Supertype { of, found } => format!(
            "{} needs its supertype {}. The JVM asks {who} for it, and {} defines it.",
            simple_name(world.class_name(*of)),
            simple_name(world.class_name(*found)),
            wording::loader_of(world, *found)
        ),
    }
}

fn fruitless_search(world: &World, loader: LoaderId) -> String {
    let (who, roots) = (&world.loaders[loader].name, &world.roots[world.loaders[loader].roots.clone()]);
    let own: Vec<_> = roots.iter().filter(|placed| !placed.in_jdk && placed.root.module.is_none()).collect();
    let searched = match own[..] {
        [] if roots.is_empty() || (loader > PLATFORM && roots.iter().all(|placed| placed.in_jdk)) => {
            return format!("{who} has no jars to search.");
        }
        [] if roots.iter().all(|placed| placed.in_jdk) => "its part of the JDK".to_owned(),
        [] => "its modules".to_owned(),
        [only] => only.label.clone(),
        _ if own.iter().all(|placed| placed.root.source.is_jar()) => {
            format!("its {} in order", count(own.len(), "jar"))
        }
        _ => "its jars and folders in order".to_owned(),
    };
    format!("{who} searches {searched}, and does not find it.")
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
