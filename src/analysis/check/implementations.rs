//! Whether the program comes to use an API that nothing implements.

use super::evidence::WIDE_USE;
use super::severity::{Exposure, Severity};
use super::survey::Survey;
use crate::analysis::apis::Api;
use crate::classfile::{Guards, Usage};
use crate::facts::{ClassName, Reference, Shape};
use crate::link::{Found, Place, Stage};
use crate::model::LoaderId;
use crate::model::name::package_of;
use crate::model::packages::library_prefix;
use crate::resolve::find_class;
use crate::world::{Item, RootId};
use foldhash::HashSet;

/// The surest use of such an API.
pub struct UseInVain {
    pub severity: Severity,
    pub user: RootId,
    pub path: Vec<Place>,
}

/// Libraries offer much that nobody uses, and cope without it in ways that cannot be followed. So their uses count
/// only where a POM requires the implementation.
pub fn use_in_vain(survey: &Survey, from: LoaderId, api: &Api) -> Option<UseInVain> {
    let (world, fronts) = (survey.world, names(api.fronts));
    let mut users = survey.links.referrers(world, &fronts, |loader| loader == from);
    if users.is_empty() {
        return None;
    }
    let is_required = api.usual_library().is_some_and(|library| survey.dependencies(from).lacks(&library));
    users.retain(|&user| is_the_programs(survey, user) || (is_required && !is_of(survey, user, api)));
    let (exposure, user, found) = users
        .into_iter()
        .filter_map(|user| surest_use(survey, user, &fronts))
        .min_by_key(|&(exposure, ..)| exposure)?;
    if exposure > Exposure::Remote || is_implemented(survey, from, api) {
        return None;
    }
    // Without a main class this may be a part of a program, or a webapp whose server brings the implementation.
    let is_whole = !survey.main_classes().is_empty() || !world.spec.mains.is_empty();
    let is_needed = exposure == Exposure::Certain
        || is_required
        || survey.roles.is_own(user.root)
        || is_woven_in(survey, user.root, api);
    let severity = if is_whole && is_needed { Severity::Error } else { Severity::Warning };
    Some(UseInVain { severity, user: user.root, path: found.path(world) })
}

fn is_the_programs(survey: &Survey, class: Item) -> bool {
    let project_of = |class: Item| library_prefix(package_of(survey.world.class_name(class)));
    survey.roles.is_own(class.root) || survey.main_classes().iter().any(|&main| project_of(main) == project_of(class))
}

/// A program that can go without the API keeps it to a few classes.
fn is_woven_in(survey: &Survey, root: RootId, api: &Api) -> bool {
    let world = survey.world;
    let calls_it = |class: Item| {
        let is_a_call = |used: Reference| {
            matches!(used.usage(), Usage::Call { on_interface: true, .. })
                && package_of(used.owner().as_str()) == package_of(api.fronts[0])
        };
        world
            .code(class)
            .references_by_member(is_a_call)
            .any(|(method, ..)| survey.reach.class(world, class, Stage::Runs(method)).is_some())
    };
    let classes = survey.links.classes_of(root).iter();
    classes.filter(|&&class| calls_it(class) && is_the_programs(survey, class)).count() >= WIDE_USE
}

fn surest_use<'s>(survey: &'s Survey, user: Item, fronts: &HashSet<ClassName>) -> Option<(Exposure, Item, Found<'s>)> {
    let uses = uses_in(survey, user, fronts).filter_map(|(stage, guards)| {
        let found = survey.reach.class(survey.world, user, stage)?;
        let reached = found.reached.behind(guards);
        (!reached.catches_absence()).then(|| (Exposure::uncaught(Some(reached)), user, found))
    });
    uses.min_by_key(|&(exposure, ..)| exposure)
}

fn names(classes: &[&str]) -> HashSet<ClassName> {
    classes.iter().map(|class| ClassName::of(class)).collect()
}

fn is_of(survey: &Survey, class: Item, api: &Api) -> bool {
    survey.world.class_name(class).starts_with(package_of(api.fronts[0]))
}

/// By a supertype, an annotation or code.
fn uses_in(survey: &Survey, user: Item, fronts: &HashSet<ClassName>) -> impl Iterator<Item = (Stage, Guards)> {
    let (world, code) = (survey.world, survey.world.code(user));
    let supertypes = world.class(user).into_iter().flat_map(|class| class.supertypes());
    let annotations = code.uses_of_class().iter().filter_map(|one| Some(one.reference()?.owner()));
    let of_class = supertypes.chain(annotations).filter(|name| fronts.contains(name));
    let calls = code.references_by_member(|used| used.member().is_some() && fronts.contains(&used.owner()));
    let of_class = of_class.map(|_| (Stage::Loaded, Guards::default()));
    of_class.chain(calls.map(|(method, _, guards)| (Stage::Runs(method), guards)))
}

/// A default, a setting or a file of another name may lead to a class that no service file lists.
fn is_implemented(survey: &Survey, from: LoaderId, api: &Api) -> bool {
    let world = survey.world;
    let subtypes = survey.links.with_subtypes(world, names(api.bases));
    let mut classes = subtypes.into_iter().filter_map(|name| world.class(find_class(world, from, name)?).ok());
    classes.any(Shape::can_be_made_by_anyone)
}
