//! Whether the program uses an API that nothing implements.

use crate::analysis::apis::Api;
use crate::analysis::check::evidence::WIDE_USE;
use crate::analysis::check::severity::Exposure;
use crate::analysis::check::{CheckContext, Example, FindingKind, Severity};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::classfile::{Guards, Usage};
use crate::facts::{ClassName, Reference, Shape};
use crate::link::{CodeLocation, Found, Stage};
use crate::model::LoaderId;
use crate::model::name::package_of;
use crate::model::packages::is_same_project;
use crate::resolve::find_class;
use crate::world::{Item, RootId};
use foldhash::HashSet;

pub static MISSING_IMPLEMENTATION: FindingKind = FindingKind {
    name: "missing-implementation",
    summary: "the program uses an API that no jar implements",
    meaning: "JDBC, JPA, JAXB, JSON-B, JSON-P, Bean Validation, CDI and the JAX-RS client link without an \
              implementation, and fail on first use. Spring's `@RestController` gets no requests without MVC or \
              WebFlux. An implementation for `javax` does not serve `jakarta`, nor the reverse.",
    how_to_fix: "Add an implementation for the same namespace as the API. The finding names a common one.",
    example: Example::Program {
        main: "call static jakarta.json.Json: void createReader()",
        jars: "jar jakarta.json-api-2.1.jar\n class jakarta.json.Json\n  static void createReader()",
    },
    is_an_absence: true,
    ..FindingKind::DEFAULT
};

/// Adds the surest use of the API, or gives `None` if there is none. Libraries offer many features that nobody uses,
/// so their uses count only if a POM requires the implementation.
pub fn graded(context: &CheckContext, mut diagnostic: Diagnostic, api: &Api) -> Option<Diagnostic> {
    let (world, from, fronts) = (context.world, diagnostic.from, names(api.fronts));
    let mut users = context.links.referrers(world, &fronts, |loader| loader == from);
    if users.is_empty() {
        return None;
    }
    let is_required = api.usual_library().is_some_and(|library| context.dependencies(from).lacks(&library));
    users.retain(|&user| is_the_programs(context, user) || (is_required && !is_of(context, user, api)));
    let (exposure, user, found) = users
        .into_iter()
        .filter_map(|user| surest_use(context, user, &fronts))
        .min_by_key(|&(exposure, ..)| exposure)?;
    if exposure > Exposure::Remote || is_implemented(context, from, api) {
        return None;
    }
    let is_whole_program = !context.main_classes().is_empty() || !world.spec.mains.is_empty();
    let (severity, rule, reason) = if !is_whole_program {
        (Severity::Warning, "no-main-class", "without a main class, the implementation may come from elsewhere")
    } else if exposure == Exposure::Certain {
        (Severity::Error, "api-always-used", "main always runs into this call")
    } else if is_required {
        (Severity::Error, "implementation-required", "the API is used, and a POM requires its implementation")
    } else if context.roles.is_own(user.root) {
        (Severity::Error, "api-in-own-code", "the application's own reachable code uses the API")
    } else if is_used_widely(context, user.root, api) {
        (Severity::Error, "api-used-widely", "many reachable classes of the program call the API")
    } else {
        (Severity::Warning, "api-used-rarely", "only a few classes use the API, perhaps for an optional feature")
    };
    diagnostic.roots.retain(|&root| root != user.root);
    diagnostic.roots.insert(0, user.root);
    diagnostic.rows.insert(0, Row::code("Used by", world, CodeLocation { class: user, method: None }));
    Some(Diagnostic { path: found.path(world), ..diagnostic }.graded(severity, rule, reason))
}

fn is_the_programs(context: &CheckContext, class: Item) -> bool {
    let is_of_main_project =
        |&main: &Item| is_same_project(context.world.class_name(main), context.world.class_name(class));
    context.roles.is_own(class.root) || context.main_classes().iter().any(is_of_main_project)
}

/// A program for which the API is optional uses it in only a few classes.
fn is_used_widely(context: &CheckContext, root: RootId, api: &Api) -> bool {
    let world = context.world;
    let calls_it = |class: Item| {
        let is_a_call = |used: Reference| {
            matches!(used.usage(), Usage::Call { on_interface: true, .. })
                && package_of(used.owner().as_str()) == package_of(api.fronts[0])
        };
        world
            .code(class)
            .references_by_member(is_a_call)
            .any(|(method, ..)| context.reach.class(world, class, Stage::Runs(method)).is_some())
    };
    let classes = context.links.classes_of(root).iter();
    classes.filter(|&&class| calls_it(class) && is_the_programs(context, class)).count() >= WIDE_USE
}

fn surest_use<'s>(
    context: &'s CheckContext,
    user: Item,
    fronts: &HashSet<ClassName>,
) -> Option<(Exposure, Item, Found<'s>)> {
    let uses = uses_in(context, user, fronts).filter_map(|(stage, guards)| {
        let found = context.reach.class(context.world, user, stage)?;
        let reached = found.reached.behind(guards);
        (!reached.catches_absence()).then(|| (Exposure::uncaught(Some(reached)), user, found))
    });
    uses.min_by_key(|&(exposure, ..)| exposure)
}

fn names(classes: &[&str]) -> HashSet<ClassName> {
    classes.iter().map(|class| ClassName::of(class)).collect()
}

fn is_of(context: &CheckContext, class: Item, api: &Api) -> bool {
    context.world.class_name(class).starts_with(package_of(api.fronts[0]))
}

/// The uses of the API in this class: as a supertype, as an annotation, or in code.
fn uses_in(context: &CheckContext, user: Item, fronts: &HashSet<ClassName>) -> impl Iterator<Item = (Stage, Guards)> {
    let (world, code) = (context.world, context.world.code(user));
    let supertypes = world.class(user).into_iter().flat_map(|class| class.supertypes());
    let annotations = code.uses_of_class().iter().filter_map(|one| Some(one.reference()?.owner()));
    let of_class = supertypes.chain(annotations).filter(|name| fronts.contains(name));
    let calls = code.references_by_member(|used| used.member().is_some() && fronts.contains(&used.owner()));
    let of_class = of_class.map(|_| (Stage::Loaded, Guards::default()));
    of_class.chain(calls.map(|(method, _, guards)| (Stage::Runs(method), guards)))
}

/// A default, a setting or a file of another name may lead to a class that no service file lists.
fn is_implemented(context: &CheckContext, from: LoaderId, api: &Api) -> bool {
    let world = context.world;
    let subtypes = context.links.with_subtypes(world, names(api.bases));
    let mut classes = subtypes.into_iter().filter_map(|name| world.class(find_class(world, from, name)?).ok());
    classes.any(Shape::can_be_made_by_anyone)
}
