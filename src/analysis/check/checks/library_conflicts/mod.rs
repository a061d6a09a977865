//! Jars that link, and that a library still rejects. `analysis::conflicts` detects them, and this grades them.

mod implementations;

use crate::analysis::check::severity::{Evidence, Exposure, Verdict};
use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::conflicts::{Conflict, Effect, conflicts};
use crate::analysis::diagnostic::Diagnostic;
use crate::facts::ClassName;
use crate::link::{CodeLocation, Likelihood, Reached, Stage};
use crate::world::{Item, RootId};
use implementations::MISSING_IMPLEMENTATION;

pub static CHECK: Check = Check { kinds: &[&LIBRARY_CONFLICT, &MISSING_IMPLEMENTATION, &SLF4J_BINDINGS], run };

static LIBRARY_CONFLICT: FindingKind = FindingKind {
    name: "library-conflict",
    summary: "a library rejects another jar at run time, although they link",
    meaning: "Some libraries test their surroundings and throw: logging bridges that form a loop, Jackson's Scala \
              module with another databind, a parser generated for another ANTLR, two web fragments of one name.",
    how_to_fix: "Each finding names the two jars, and the version or removal that ends the conflict.",
    example: Example::Program {
        main: "new com.fasterxml.jackson.module.scala.DefaultScalaModule",
        jars: "jar jackson-databind-2.13.4.jar\n class com.fasterxml.jackson.databind.cfg.PackageVersion\n\
               jar jackson-module-scala-2.15.2.jar\n class com.fasterxml.jackson.module.scala.DefaultScalaModule",
    },
    ..FindingKind::DEFAULT
};

static SLF4J_BINDINGS: FindingKind = FindingKind {
    name: "slf4j-bindings",
    summary: "SLF4J has several bindings, or only one that it ignores",
    meaning: "With several bindings SLF4J uses the first that it finds, so the log may go elsewhere than configured. \
              SLF4J 2 ignores a binding for 1.7, and the reverse; nothing is logged then.",
    how_to_fix: "Keep exactly one binding, made for your version of `slf4j-api`, and exclude the others.",
    example: Example::Program {
        main: "",
        jars: "jar logback-classic-1.2.jar\n class org.slf4j.impl.StaticLoggerBinder\n\
               jar slf4j-simple-1.7.jar\n class org.slf4j.impl.StaticLoggerBinder",
    },
    ..FindingKind::DEFAULT
};

/// How surely something runs, and the calls that lead there.
type Way = (Reached, Vec<CodeLocation>);

fn run(context: &CheckContext) -> Vec<Finding> {
    let all = context.initiators.iter().flat_map(|&from| conflicts(context.world, from));
    all.filter_map(|conflict| finding(context, conflict)).collect()
}

fn finding(context: &CheckContext, Conflict { subject, diagnostic, effect }: Conflict) -> Option<Finding> {
    use Severity::{Error, Warning};
    let kind = match effect {
        Effect::MisdirectsLogging => &SLF4J_BINDINGS,
        Effect::NeedsAnImplementation(_) => &MISSING_IMPLEMENTATION,
        _ => &LIBRARY_CONFLICT,
    };
    let diagnostic = match effect {
        Effect::PreventsStartup => diagnostic.graded(Error, "start-refused", "the webapp does not start at all"),
        Effect::FailsOnUse(class) => by_reachability(context, diagnostic, way_to_class(context, class)),
        Effect::MayFailOnUse(class) => {
            let (_, path) = way_to_class(context, class)?;
            let reason = "the library is used, and only some of its features run into its check";
            Diagnostic { path, ..diagnostic }.graded(Warning, "conflict-possible", reason)
        }
        Effect::Rejects(_) if context.is_simulation() => by_reachability(context, diagnostic, None),
        Effect::Rejects(classes) => as_a_broken_link(context, diagnostic, &classes),
        Effect::BreaksLinksTo(package) => {
            let way = way_to_broken_link(context, diagnostic.roots[0], package)?;
            by_reachability(context, diagnostic, way)
        }
        Effect::FailsIfCalled(class) if is_called_unprepared(context, &diagnostic, class) => diagnostic.graded(
            Warning,
            "provider-not-loaded",
            "the application uses the API, and never loads the provider",
        ),
        Effect::FailsIfCalled(_) => return None,
        Effect::NeedsAnImplementation(api) => implementations::graded(context, diagnostic, api)?,
        Effect::FailsInAnotherOrder => {
            diagnostic.graded(Warning, "order-protects", "it fails only if the order changes")
        }
        Effect::MisdirectsLogging => {
            diagnostic.graded(Warning, "logging-only", "the program runs, but may lose its log")
        }
    };
    Some(Finding::new(kind, subject, diagnostic))
}

fn by_reachability(context: &CheckContext, diagnostic: Diagnostic, way: Option<Way>) -> Diagnostic {
    let path = way.filter(|(reached, _)| reached.likelihood <= Likelihood::Reflected).map(|(_, path)| path);
    // A simulation links nothing, so it has to assume that every conflict happens.
    if path.is_none() && !context.is_simulation() {
        let reason = "no unconditional path leads from an entry point to the code that fails";
        return diagnostic.graded(Severity::Warning, "conflict-unreached", reason);
    }
    let reason = "the code that fails is reachable from an entry point";
    Diagnostic { path: path.unwrap_or_default(), ..diagnostic }.graded(Severity::Error, "conflict-reached", reason)
}

/// The constant in these classes declares which version they require, so the rules for references apply.
fn as_a_broken_link(context: &CheckContext, diagnostic: Diagnostic, classes: &[Item]) -> Diagnostic {
    let found = classes.iter().filter_map(|&class| context.reach.class(context.world, class, Stage::Initialized));
    let surest = found.min_by_key(|found| Exposure::uncaught(Some(found.reached)));
    let exposure = Exposure::uncaught(surest.map(|found| found.reached));
    let Verdict { severity, rule, reason } =
        Evidence::of_version_check(diagnostic.choice.is_some(), exposure).verdict();
    let path = surest.map(|found| found.path(context.world)).unwrap_or_default();
    Diagnostic { path, ..diagnostic }.graded(severity, rule, reason)
}

fn way_to_class(context: &CheckContext, class: Item) -> Option<Way> {
    context
        .reach
        .class(context.world, class, Stage::Initialized)
        .map(|found| (found.reached, found.path(context.world)))
}

/// `None` if the root has no such link: many jars are named after a Scala version and contain only Java.
fn way_to_broken_link(context: &CheckContext, root: RootId, package: &str) -> Option<Option<Way>> {
    let mut links = context.links.broken[context.links.broken_in(root)]
        .iter()
        .filter(|link| link.owner.as_str().starts_with(package))
        .peekable();
    links.peek()?;
    let surest = links.filter_map(|link| context.reach.link(context.linker, link)).min_by_key(|found| found.reached);
    Some(surest.map(|found| (found.reached, found.path(context.world))))
}

/// True if the application's own code calls `class`, and never names the diagnostic's provider.
fn is_called_unprepared(context: &CheckContext, diagnostic: &Diagnostic, class: &str) -> bool {
    let own_users = |name: &str| {
        let users = context
            .links
            .referrers(context.world, &[ClassName::of(name)].into_iter().collect(), |loader| loader == diagnostic.from);
        users
            .into_iter()
            .filter(|user| user.root != diagnostic.roots[0] && context.roles.is_own(user.root))
            .collect::<Vec<Item>>()
    };
    // The name may as well come from configuration.
    let loads_by_name = |user: &Item| {
        context
            .world
            .code(*user)
            .references()
            .any(|used| used.member().is_some_and(|member| ["forName", "registerDriver"].contains(&member.name())))
    };
    let callers = own_users(class);
    !callers.is_empty()
        && !callers.iter().any(loads_by_name)
        && diagnostic.name.iter().all(|name| own_users(&name.path).is_empty())
}
