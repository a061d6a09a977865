//! Who refers to a class, a member, a package or a root from outside it, and whether that code is reached.

mod data_sources;
mod off_path;
mod outgoing;
mod route;
mod scan;
mod selectors;
mod topic;

pub use data_sources::{Driver, Pool, driver, pool};
pub use off_path::{OffPathReference, OffPathUser, off_path_users};
pub use outgoing::{Dependency, Outgoing, dependencies, outgoing};
pub use route::{Route, has_the_main_class, is_the_application};
pub use selectors::Selector;
pub use topic::{MemberPattern, Topic};

use super::coverage::Coverage;
use crate::classfile::Usage;
use crate::facts::{ClassName, Signature};
use crate::link::{CodeLocation, Linker, Links, Progress, Reach, Reached, Roles, Stage};
use crate::model::LoaderId;
use crate::model::name::class_of_file;
use crate::resolve::find_class;
use crate::world::{Item, RootId, World};
use rayon::prelude::*;
use scan::Scan;
use std::cmp::Reverse;

/// How code refers to something, the strongest dependency first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Supertype,
    Call,
    Field,
    /// In a cast, a test, a `catch`, a `new` or a class literal.
    Type,
    /// As the type of a field, a parameter or a result.
    Signature,
    Annotation,
    /// In a string, or in a test of whether it is there.
    Name,
    /// The caller is a service, and a service file names this as its provider.
    Provider,
}

impl Way {
    /// `None` for a nested class, which is no use of it.
    fn of(usage: Usage) -> Option<Self> {
        Some(match usage {
            Usage::Call { .. } => Self::Call,
            Usage::Field { .. } => Self::Field,
            Usage::Type | Usage::Literal | Usage::New | Usage::Catch | Usage::Verified => Self::Type,
            Usage::Lambda | Usage::Introspected => Self::Type,
            Usage::Annotation => Self::Annotation,
            Usage::ForName | Usage::Probe | Usage::Named | Usage::Condition | Usage::Imported => Self::Name,
            Usage::Nested => return None,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Use {
    pub caller: CodeLocation,
    pub class: ClassName,
    pub member: Option<Signature>,
    pub way: Way,
    pub reached: Option<Reached>,
}

/// Whether the topic itself comes to run, however it gets there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    /// By this way from an entry point.
    Reached(Reached, Vec<CodeLocation>),
    Unreached,
    /// It is a root, and each of its classes is shadowed.
    Shadowed,
    /// It is a root that cannot be read.
    Unread,
    /// The asked loader has no such class, member or package.
    Absent,
}

pub struct Uses {
    pub from: LoaderId,
    /// Those that are reached come first; then by root and by caller.
    pub uses: Vec<Use>,
    pub standing: Standing,
    /// For a root: why it is needed, and what it depends on.
    pub route: Option<Route>,
    pub dependencies: Vec<Dependency>,
    pub coverage: Coverage,
}

/// For each initiating loader in turn. It reads all their code.
pub fn uses(world: &World, initiators: &[LoaderId], topic: &Topic) -> Vec<Uses> {
    let (linker, progress) = (Linker::new(world), Progress::default());
    let links = Links::of(&linker, initiators, &progress);
    let roles = Roles::of(world, &links);
    let seen_from = |&from: &LoaderId| {
        let reach = Reach::of(&linker, &links, &roles, &[from], &progress);
        uses_from(&linker, &links, &reach, from, topic)
    };
    initiators.iter().map(seen_from).collect()
}

pub fn uses_from(linker: &Linker, links: &Links, reach: &Reach, from: LoaderId, topic: &Topic) -> Uses {
    let world = linker.world;
    let classes: Vec<Item> = world
        .application_roots(&[from])
        .into_iter()
        .flat_map(|root| classes_that_may_run(world, links, root))
        .collect();
    let scan = Scan::new(linker, reach, from, topic);
    let mut uses: Vec<Use> = classes.par_iter().flat_map_iter(|&class| scan.uses_by(class)).collect();
    uses.extend(scan.as_providers());
    uses.par_sort_by_key(|one| {
        let is_guessed = one.reached.map(|reached| Reverse(reached.is_guessed));
        (
            Reverse(is_guessed),
            one.caller.class.root,
            world.class_name(one.caller.class),
            one.caller.method,
            one.class,
            one.member,
        )
    });
    let mut coverage = Coverage::of_files(world);
    let is_unreadable = |&class: &Item| world.class(class).is_err() || world.code(class).defect().is_some();
    coverage.skip_classes(classes.iter().copied().filter(is_unreadable));
    let standing = standing(linker, reach, &classes, from, topic, &uses);
    let roots = if let Topic::Roots(roots) = topic { &roots[..] } else { &[] };
    // Of a library's several jars, the one that is not shadowed.
    let is_live =
        |&&root: &&RootId| world.descends_from(from, world.roots[root].loader) && !links.classes_of(root).is_empty();
    let root = roots.iter().find(is_live).copied();
    let route = root.and_then(|root| route::route(linker, &Roles::of(world, links), from, root, &standing, &uses));
    let dependencies = root.map(|root| dependencies(world, links, reach, root)).unwrap_or_default();
    Uses { from, uses, standing, route, dependencies, coverage }
}

/// Of a root whose loader is not modelled, all: none is known to be shadowed.
fn classes_that_may_run(world: &World, links: &Links, root: RootId) -> Vec<Item> {
    match &world.roots[root].listing {
        Some(listing) if world.is_unplaced(world.roots[root].loader) => {
            let classes = listing.distinct().filter(|&entry| class_of_file(listing.name(entry)).is_some());
            classes.map(|entry| Item { root, entry }).collect()
        }
        _ => links.classes_of(root).to_vec(),
    }
}

fn standing(linker: &Linker, reach: &Reach, classes: &[Item], from: LoaderId, topic: &Topic, uses: &[Use]) -> Standing {
    let world = linker.world;
    let whole = |class: Item| CodeLocation { class, method: None };
    let those =
        |is_meant: &dyn Fn(Item) -> bool| classes.iter().copied().filter(|&class| is_meant(class)).map(whole).collect();
    let places: Vec<CodeLocation> = match topic {
        Topic::Class(name) => find_class(world, from, *name).map(whole).into_iter().collect(),
        Topic::Member(name, pattern) => scan::members_of(linker, from, *name, pattern),
        Topic::Package(package) => those(&|class| topic::lies_in(world.class_name(class), package)),
        Topic::Roots(roots) => those(&|class| roots.contains(&class.root)),
    };
    let by_a_caller = uses
        .iter()
        .filter_map(|one| Some((one.reached?, reach.place(world, one.caller).filter(|_| one.way != Way::Provider)?)));
    // A field has no code, and so is reached only by its users.
    let with_code = places.iter().filter(|place| place.method.is_none_or(Signature::is_method));
    let by_itself = with_code.filter_map(|&place| match place.method {
        Some(_) => reach.place(world, place),
        None => reach.class(world, place.class, Stage::Loaded),
    });
    let surest = by_a_caller.chain(by_itself.map(|found| (found.reached, found))).min_by_key(|(reached, _)| *reached);
    match (topic, surest) {
        (Topic::Roots(roots), _) if roots.iter().all(|&root| world.roots[root].problem().is_some()) => Standing::Unread,
        (Topic::Roots(roots), _)
            if places.is_empty() && world.roots[roots[0]].class_count() > 0 && !world.roots[roots[0]].in_jdk =>
        {
            Standing::Shadowed
        }
        (Topic::Class(_) | Topic::Member(..), _) if places.is_empty() => Standing::Absent,
        (Topic::Package(package), _) if places.is_empty() && !topic::has_package(world, package) => Standing::Absent,
        (_, Some((reached, found))) => Standing::Reached(reached, found.path(world)),
        (_, None) => Standing::Unreached,
    }
}
