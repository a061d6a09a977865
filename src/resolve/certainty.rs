//! What could make a walk's answer differ from the JVM's.

use super::{Action, FailureKind, Outcome, Scope, Step, copies};
use crate::model::name::{may_be_in_a_jdk, package_of, varies_between_jdks};
use crate::model::{Extent, LoaderId, Name, Notice, NoticeLevel, Order};
use crate::scenario::is_modelled;
use crate::world::{Item, RootId, World};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Doubt {
    /// The search passed a root whose contents are unknown.
    Opaque(RootId),
    /// This root holds the name too, and the files do not tell which comes first.
    UnknownOrder(RootId),
    /// An index into `World::notices`.
    Notice(usize),
    NoJdk,
    /// A real JDK may have the name, though the built-in one does not.
    ModelJdk,
    NoContainer,
    /// The file is listed, but could not be read.
    Unread,
    /// How deep a hierarchy a JVM can load depends on the size of its stack.
    StackSize,
    /// The answer depends on this loader, whose code is not modelled.
    CustomLoader(LoaderId),
    /// The server decides at run time whether one module gets the name from another.
    MayDelegate {
        from: LoaderId,
        to: LoaderId,
    },
}

pub fn doubts(
    world: &World,
    from: LoaderId,
    name: &Name,
    steps: &[Step],
    outcome: &Outcome,
    others: &[Item],
) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for step in steps {
        let Action::Search(scope, hit) = step.action else { continue };
        let could_win = |&&root: &&RootId| {
            let placed = &world.roots[root].root;
            let in_scope = match scope {
                Scope::Module(module) => placed.module == Some(module),
                Scope::Modules => placed.module.is_some(),
                Scope::Path => placed.module.is_none(),
                Scope::Jdk => false,
            };
            in_scope && hit.is_none_or(|hit| root < hit.root || order_is_unknown(world, hit.root, root))
        };
        doubts.extend(world.loaders[step.loader].opaque.iter().filter(could_win).map(|&root| Doubt::Opaque(root)));
        if let Some(hit) = hit {
            let rivals = others.iter().map(|other| other.root).filter(|&root| {
                let unordered_modules = scope == Scope::Modules && world.roots[root].root.module.is_some();
                world.roots[root].loader == step.loader
                    && (unordered_modules || order_is_unknown(world, hit.root, root))
            });
            doubts.extend(rivals.map(Doubt::UnknownOrder));
        }
    }
    for (index, notice) in world.notices.iter().enumerate() {
        if notice.level > NoticeLevel::Remark && could_change(world, notice, from, name, steps, outcome) {
            doubts.push(Doubt::Notice(index));
        }
    }
    if world.spec.jdk.is_none()
        && may_be_in_a_jdk(&name.path)
        && !world.spec.provided.iter().any(|prefix| name.path.starts_with(prefix))
    {
        doubts.push(Doubt::NoJdk);
    } else if world.spec.provided.iter().any(|prefix| name.path.starts_with(prefix)) {
        doubts.push(Doubt::NoContainer);
    }
    let is_model = world.spec.jdk.as_ref().is_some_and(|jdk| jdk.is_model);
    let is_missing = *outcome == Outcome::NotFound && others.is_empty();
    if is_model && is_missing && may_be_in_a_jdk(&name.path) && !is_modelled(&name.path) {
        doubts.push(Doubt::ModelJdk);
    }
    if let Outcome::Error(_, failure) = outcome {
        match failure.kind {
            FailureKind::Unreadable(_) => doubts.push(Doubt::Unread),
            FailureKind::TooDeep => doubts.push(Doubt::StackSize),
            FailureKind::MissingSupertype(_) => {
                let seen = world.spec.ancestry(world.loader_of(failure.class));
                let opaque = seen.flat_map(|loader| &world.loaders[loader].opaque).map(|&root| Doubt::Opaque(root));
                let new: Vec<Doubt> = opaque.filter(|doubt| !doubts.contains(doubt)).collect();
                doubts.extend(new);
            }
            _ => {}
        }
    }
    doubts
}

fn could_change(
    world: &World,
    notice: &Notice,
    from: LoaderId,
    name: &Name,
    steps: &[Step],
    outcome: &Outcome,
) -> bool {
    let is_below = world.descends_from(from, notice.loader) || steps.iter().any(is_routed_to(world, notice.loader));
    let is_a_miss = match outcome {
        Outcome::Found(_) | Outcome::Undecided => false,
        Outcome::NotFound => true,
        Outcome::Error(_, failure) => matches!(failure.kind, FailureKind::MissingSupertype(_)),
    };
    let searches_its_path =
        |step: &Step| step.loader == notice.loader && matches!(step.action, Action::Search(Scope::Path, _));
    let holds_a_copy =
        || copies(world, name.kind, &name.path).iter().any(|&copy| world.loader_of(copy) == notice.loader);
    match &notice.extent {
        Extent::All => is_below,
        Extent::Path => is_below && (is_a_miss || steps.iter().any(searches_its_path)),
        Extent::Misses => is_below && is_a_miss,
        Extent::Names { packages, sources } => {
            let supertypes = steps
                .iter()
                .filter_map(|step| if let Action::Supertype { found, .. } = step.action { Some(found) } else { None });
            let mut files = copies(world, name.kind, &name.path).into_iter().chain(supertypes);
            let is_listed = |listed: &String| listed == package_of(&name.path) || *listed == name.file();
            let is_at_stake = packages.iter().any(is_listed)
                || files.any(|file| sources.contains(&world.roots[file.root].root.source));
            steps.iter().any(searches_its_path) && is_at_stake
        }
        Extent::Jdk => is_below && varies_between_jdks(&name.path, is_a_miss),
        Extent::Place => (is_below && is_a_miss) || ((is_below || is_a_miss) && holds_a_copy()),
    }
}

fn is_routed_to(world: &World, loader: LoaderId) -> impl Fn(&Step) -> bool {
    move |step| step.loader == loader && world.routing(loader).is_some()
}

fn order_is_unknown(world: &World, one: RootId, other: RootId) -> bool {
    let order = &world.roots[one].root.order;
    matches!(order, Order::Unknown(_)) && *order == world.roots[other].root.order
}
