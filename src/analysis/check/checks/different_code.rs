//! Copies of a class whose code differs, where that code is reachable or the class is loaded.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::code::{ChangedMember, Presence};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::duplicates::Group;
use crate::analysis::hosts;
use crate::analysis::wording::{count, label, some_of, why_first};
use crate::link::{CodeLocation, Found, Likelihood, Lookup, Stage};
use crate::model::Name;
use crate::model::name::{dotted, simple_name};
use crate::world::{Item, RootId, World};
use std::collections::BTreeMap;

pub static CHECK: Check = Check { kinds: &[&DIFFERENT_CODE], run };

pub static DIFFERENT_CODE: FindingKind = FindingKind {
    name: "different-code",
    summary: "a class that is in use shadows a copy with different code",
    meaning: "Both copies may link, so nothing fails, but the order of the class path decides what the program does. \
              This is how a hotfix comes to have no effect, and how a jar can replace another library's class. It is \
              reported only if the code that differs is reachable, or a running JVM has loaded the class. \
              Differences that only the compiler makes are ignored where that is safe.",
    how_to_fix: "Read the difference with `classwalk diff`, and keep the copy that is meant to run. If one jar \
                 patches the other on purpose, list it first by name, and accept the finding in a baseline.",
    example: Example::Program {
        main: "call static shop.Tax: void charge()",
        jars: "jar billing.jar\n class shop.Tax\n  static void charge()\n\
               jar hotfix.jar\n class shop.Tax\n  static void charge()\n   new java.lang.Object",
    },
    ..FindingKind::DEFAULT
};

const MAX_NAMED: usize = 3;

/// A class in use whose shadowed copy differs.
struct Difference<'a> {
    class: Item,
    /// Those that are reachable come first.
    members: Vec<&'a ChangedMember>,
    /// The most certain way to one of them.
    reached: Option<Found<'a>>,
    is_loaded: bool,
}

fn run(context: &CheckContext) -> Vec<Finding> {
    let mut pairs: BTreeMap<(RootId, RootId), Vec<&Group>> = BTreeMap::new();
    // Where each loader uses its own copy, neither is shadowed for the code that came with it.
    for group in context.groups.iter().filter(|group| !group.defined_twice) {
        for &other in &group.roots[1..] {
            let groups = pairs.entry((group.roots[0], other)).or_default();
            if groups.first().is_none_or(|first| first.from == group.from) {
                groups.push(group);
            }
        }
    }
    pairs.retain(|&(winner, other), groups| {
        !hosts::is_meant_to_shadow(context.world, winner) && !is_reported_otherwise(context, [winner, other], groups)
    });
    pairs.into_iter().filter_map(|((winner, other), groups)| finding(context, winner, other, &groups)).collect()
}

/// True for what `hidden-by-jdk`, `two-versions` or a reachable linkage error already says.
fn is_reported_otherwise(context: &CheckContext, roots: [RootId; 2], groups: &[&Group]) -> bool {
    let world = context.world;
    let [one, other] = roots.map(|root| &world.identity(root).artifact);
    let mut breaks = groups.iter().flat_map(|group| &group.breaks);
    roots.iter().any(|&root| world.roots[root].in_jdk)
        || (one.is_same_library(other) && one.is_other_version(other))
        || breaks.any(|found| {
            let reached = context.reach.link(context.linker, &found.link);
            [found.failing.root, found.working.root] == roots
                && reached.is_some_and(|it| it.reached.likelihood <= Likelihood::Called)
        })
}

fn finding(context: &CheckContext, winner: RootId, other: RootId, groups: &[&Group]) -> Option<Finding> {
    let world = context.world;
    let duplicates = groups.iter().flat_map(|group| &group.members);
    let mut differences: Vec<Difference> =
        duplicates.filter_map(|member| in_use(context, member.winner, member.code_in(other)?.changed())).collect();
    differences.sort_by_key(|one| (!one.is_loaded, one.reached.is_none(), one.reached.map(|found| found.reached)));
    let first = differences.first()?;
    let classes: Vec<String> = differences.iter().map(|one| dotted(world.class_name(one.class))).collect();
    let (loaded, shadowed) = (label(world, winner), label(world, other));
    let title = match &classes[..] {
        [class] => format!("{class} has different code in {loaded} and {shadowed}"),
        _ => format!("{} have different code in {loaded} and {shadowed}", count(classes.len(), "class")),
    };
    let (rule, reason) = match first.reached {
        _ if first.is_loaded => ("class-loaded", "the JVM has loaded a class whose copies do different things"),
        Some(found) if found.reached.is_guessed => (
            "code-reachable",
            "the code that differs is reachable from a jar that nothing refers to; no entry point is known",
        ),
        _ => (
            "code-reachable",
            "the code that differs is reachable, so the order of the class path decides what it does",
        ),
    };
    let fix = format!(
        "Compare the copies with `classwalk diff`. If those in {shadowed} are meant to run, put it before {loaded}; \
         otherwise remove them."
    );
    let more = classes.len().saturating_sub(MAX_NAMED);
    let mut diagnostic = Diagnostic::new(groups[0].from, title)
        .with(differences.iter().take(MAX_NAMED).map(|one| row(world, one)))
        .with((more > 0).then(|| Row::new("Differs", format!("and {}", count(more, "more class")))))
        .with([Row::root("Loaded", world, winner), Row::root("Shadowed", world, other)])
        .row("Why", why_first(world, winner, other))
        .graded(Severity::Warning, rule, reason)
        .shown_by(Name::class(world.class_name(first.class)))
        .blaming([winner, other])
        .fixed_by(fix);
    diagnostic.path = first.reached.map(|found| found.path(world)).unwrap_or_default();
    if more > 0 {
        diagnostic.evidence =
            differences.iter().zip(&classes).map(|(one, class)| format!("{class}: {}", names(one))).collect();
    }
    Some(Finding::of_all(&DIFFERENT_CODE, classes, diagnostic))
}

fn names(difference: &Difference) -> String {
    some_of(difference.members.iter().map(|member| member.short_name()), MAX_NAMED)
}

fn row(world: &World, difference: &Difference) -> Row {
    Row::new("Differs", simple_name(world.class_name(difference.class))).note(names(difference))
}

fn in_use<'a>(context: &'a CheckContext, class: Item, changed: &'a [ChangedMember]) -> Option<Difference<'a>> {
    let mut members: Vec<_> = changed.iter().map(|member| (reach_of(context, class, member), member)).collect();
    members.sort_by_key(|(found, _)| (found.is_none(), found.map(|found| found.reached)));
    let (reached, is_loaded) = (members.first()?.0, context.world.is_loaded(class) == Some(true));
    let members = members.into_iter().map(|(_, member)| member).collect();
    (reached.is_some() || is_loaded).then_some(Difference { class, members, reached, is_loaded })
}

fn reach_of<'a>(context: &'a CheckContext, class: Item, member: &ChangedMember) -> Option<Found<'a>> {
    let (world, reach) = (context.world, context.reach);
    let found = match member.signature.filter(|signature| signature.is_method()) {
        Some(method) if member.presence != Presence::OnlySecond => {
            reach.place(world, CodeLocation { class, method: Some(method) })
        }
        // The shadowed copy overrides a method that the loaded one inherits.
        Some(method) if method.name() != "<clinit>" => match context.linker.hierarchy.member(class, method) {
            Lookup::Found(declarer, ..) if !method.is_constructor() => {
                reach.class(world, class, Stage::Instantiated).filter(|_| {
                    world.roots[declarer.root].in_jdk
                        || reach.place(world, CodeLocation { class: declarer, method: Some(method) }).is_some()
                })
            }
            _ => None,
        },
        _ => reach.class(world, class, Stage::Initialized).or_else(|| reach.class(world, class, Stage::Reflected)),
    };
    // Without an entry point, a path that also needs a feature to be switched on says too little.
    found.filter(|found| !found.reached.is_guessed || found.reached.likelihood <= Likelihood::Reflected)
}
