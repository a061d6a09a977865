//! References that fail to link: one finding for each cause, and one note for each jar's optional references.

mod kinds;
mod loaded;

pub(in crate::analysis) use kinds::{MIXED_VERSIONS, TOO_NEW};
pub use loaded::InJvm;

use super::changed_on_disk::with_fix_on_disk;
use super::javax_servlet::is_javax_on_jakarta;
use crate::analysis::check::evidence::JarGrader;
use crate::analysis::check::severity::{Evidence, Exposure, Verdict};
use crate::analysis::check::{Check, CheckContext, Finding, FindingKind, Severity};
use crate::analysis::contest::ContestedLink;
use crate::analysis::dependencies::has_mixed_versions;
use crate::analysis::diagnosis::{self, Search, symptom};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::wording::{self, count, label, shortened, some_of};
use crate::classfile::Usage;
use crate::link::{BrokenLink, CodeLocation, LinkFailure, is_required_lookup};
use crate::model::name::{dotted, package_of};
use crate::model::{LoaderId, Name};
use crate::world::{RootId, World};
use foldhash::{HashMap, HashSet};
use kinds::*;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

pub static CHECK: Check = Check {
    kinds: &[
        &TOO_NEW,
        &MISSING_METHOD,
        &MISSING_FIELD,
        &INCOMPATIBLE_CHANGE,
        &ILLEGAL_ACCESS,
        &ABSTRACT_METHOD,
        &MIXED_VERSIONS,
        &LOADER_CONSTRAINT,
        &MISSING_CLASS,
        &BROKEN_CLASS,
        &OPTIONAL_DEPENDENCY,
    ],
    run,
};

const MAX_EVIDENCE: usize = 50;
/// For this many missing libraries, every name is searched for a similar one.
const MAX_THOROUGH_SEARCHES: usize = 8;

/// What sorting and simulation need to know about the references behind a finding.
#[derive(Debug, Clone)]
pub struct BrokenLinks {
    /// That of the reference that is surest to fail.
    pub(in crate::analysis::check) exposure: Exposure,
    pub in_jvm: InJvm,
    pub calling_roots: usize,
    /// Indexes into `Links::broken`. Empty for references that fail only in another directory order.
    pub indexes: Vec<usize>,
}

/// What makes references fail. Those with equal origins make one finding.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::analysis::check) enum Origin {
    Shadowed {
        failing: RootId,
        working: RootId,
        is_now: bool,
    },
    /// By the library's name, or by the package where no POM names it.
    Absent(LoaderId, String),
    Incompatible(RootId),
    /// One root disagrees with the JDK, or with itself.
    Within(RootId),
    DefinedTwice(RootId, RootId),
}

struct Graded<'a> {
    link: &'a BrokenLink,
    index: Option<usize>,
    contested: Option<&'a ContestedLink>,
    evidence: Evidence,
    in_jvm: InJvm,
}

impl Graded<'_> {
    fn severity(&self) -> Severity {
        self.in_jvm.severity(self.evidence)
    }
}

fn run(context: &CheckContext) -> Vec<Finding> {
    let world = context.world;
    let mut contested: HashMap<usize, &ContestedLink> = HashMap::default();
    for found in context.contested.iter().rev() {
        contested.extend(found.now.map(|at| (at, found)));
    }
    let in_roots = context.links.roots.par_iter().flat_map_iter(|&root| grade_root(context, root, &contested));
    let mut notes: Vec<Graded> = in_roots.collect();
    notes.extend(in_another_order(context));
    let serious: Vec<Graded> = notes.extract_if(.., |one| one.severity() != Severity::Note).collect();
    let reported: HashSet<_> = serious.iter().filter_map(|one| absent_package(world, one.link)).collect();
    notes.retain(|one| {
        one.index.is_some() && absent_package(world, one.link).is_none_or(|package| !reported.contains(&package))
    });

    let mut by_cause: BTreeMap<(&'static FindingKind, Origin), Vec<Graded>> = BTreeMap::new();
    let mut causes = Causes::new(context);
    for one in serious {
        by_cause.entry(causes.of(one.link, one.contested)).or_default().push(one);
    }
    let mut causes: Vec<(&'static FindingKind, Vec<Graded>)> =
        by_cause.into_iter().map(|((kind, _), links)| (kind, links)).collect();
    for (_, links) in &mut causes {
        links.sort_by_key(|one| (one.severity(), one.in_jvm, one.evidence.exposure, one.evidence.declared));
    }
    causes.sort_by_key(|(_, links)| (links[0].severity(), links[0].in_jvm, links[0].evidence.exposure));
    let search = |at| if at < MAX_THOROUGH_SEARCHES { Search::Thorough } else { Search::Quick };
    let mut findings: Vec<Finding> = causes
        .par_iter()
        .enumerate()
        .map(|(at, (kind, links))| of_one_cause(context, kind, links, search(at)))
        .collect();
    findings.extend(
        notes
            .chunk_by(|a, b| a.link.caller.class.root == b.link.caller.class.root)
            .map(|notes| optional_references(world, notes)),
    );
    findings
}

fn absent_package(world: &World, link: &BrokenLink) -> Option<(LoaderId, &'static str)> {
    Some((world.loader_of(link.caller.class), package_of(link.missing_class()?.as_str())))
}

fn grade_root<'a>(
    context: &'a CheckContext,
    root: RootId,
    contested: &HashMap<usize, &'a ContestedLink>,
) -> Vec<Graded<'a>> {
    let indexes = context.links.broken_in(root);
    if indexes.is_empty() {
        return Vec::new();
    }
    let mut grader = JarGrader::new(context, root);
    let grade = |at: usize| {
        let (link, contested) = (&context.links.broken[at], contested.get(&at).copied());
        let evidence = match contested.filter(|found| !found.is_in_the_copy()) {
            Some(found) => of_shadowing(&grader, found)?,
            None if is_reported_elsewhere(context, link) => return None,
            None => grader.evidence(link),
        };
        Some(Graded { link, index: Some(at), contested, evidence, in_jvm: InJvm::of(context.world, link) })
    };
    indexes.filter_map(grade).collect()
}

/// `None` for the shadowed version's own classes, unless they are reachable.
fn of_shadowing(grader: &JarGrader, found: &ContestedLink) -> Option<Evidence> {
    let evidence = grader.evidence_of_shadowing(&found.link);
    let is_inside = [found.working.root, found.failing.root].contains(&found.link.caller.class.root);
    let is_unreached = evidence.exposure == Exposure::Unreached || found.is_left_behind;
    Some(evidence).filter(|_| !(is_inside && is_unreached))
}

/// References that fail in another directory order are graded as if they failed, so that every machine agrees.
fn in_another_order<'a>(context: &'a CheckContext) -> Vec<Graded<'a>> {
    let graded = context.contested.iter().filter(|found| !found.is_now()).filter_map(|found| {
        let evidence = of_shadowing(&JarGrader::new(context, found.link.caller.class.root), found)?;
        Some(Graded { link: &found.link, index: None, contested: Some(found), evidence, in_jvm: InJvm::Unseen })
    });
    graded.collect()
}

pub(in crate::analysis::check) fn is_reported_elsewhere(context: &CheckContext, link: &BrokenLink) -> bool {
    let (world, caller) = (context.world, link.caller.class);
    let is_own = context.roles.is_own(caller.root);
    match &link.failure {
        _ if link.is_orphaned(world) => true,
        _ if link.usage == Some(Usage::ForName) && !is_own => {
            !is_required_lookup(world, caller, link.owner, link.guards)
        }
        // It is reported for the class that fails, unless the application's own code runs into it.
        LinkFailure::Unloadable(failure) if failure.class != caller => {
            !is_own || context.roles.is_own(failure.class.root)
        }
        LinkFailure::MissingClass => is_own && is_javax_on_jakarta(world, world.loader_of(caller), link.owner.as_str()),
        _ => false,
    }
}

/// Finds the origin of each reference. Naming an absent library takes a search, so that is done once for each package.
pub(in crate::analysis::check) struct Causes<'s, 'w> {
    context: &'s CheckContext<'w>,
    absent: HashMap<(LoaderId, &'static str), Origin>,
}

impl<'s, 'w> Causes<'s, 'w> {
    pub fn new(context: &'s CheckContext<'w>) -> Self {
        Self { context, absent: HashMap::default() }
    }

    pub fn of(&mut self, link: &BrokenLink, contested: Option<&ContestedLink>) -> (&'static FindingKind, Origin) {
        let (world, user, kind) = (self.context.world, link.caller.class.root, kind_of(link));
        let culprit = link.culprit().map_or(user, |culprit| culprit.root);
        match (contested, absent_package(world, link), &link.failure) {
            (Some(found), ..) => (
                kind,
                Origin::Shadowed { failing: found.failing.root, working: found.working.root, is_now: found.is_now() },
            ),
            (_, Some((loader, package)), _) => {
                let class = link.missing_class().unwrap_or(link.owner);
                let context = self.context;
                (
                    kind,
                    self.absent
                        .entry((loader, package))
                        .or_insert_with(|| absent(context, user, class.as_str()))
                        .clone(),
                )
            }
            (_, _, LinkFailure::Constraint(_, copies)) => (kind, Origin::DefinedTwice(copies[0].root, copies[1].root)),
            _ if [&TOO_NEW, &BROKEN_CLASS].contains(&kind) => (kind, Origin::Within(culprit)),
            _ if culprit == user || world.roots[culprit].in_jdk => (kind, Origin::Within(user)),
            _ if has_mixed_versions(world, user, culprit) => (&MIXED_VERSIONS, Origin::Incompatible(culprit)),
            _ if link.unimplemented_type().is_some() => (kind, Origin::Within(user)),
            _ => (kind, Origin::Incompatible(culprit)),
        }
    }
}

fn absent(context: &CheckContext, user: RootId, class: &str) -> Origin {
    let (loader, package) = (context.world.roots[user].loader, package_of(class));
    let dependencies = context.dependencies(loader);
    if let Some(holder) = dependencies.library_in_other_version(Some(user), class) {
        return Origin::Incompatible(holder);
    }
    let by_package = || dependencies.library_of(package).to_owned();
    Origin::Absent(
        loader,
        dependencies.absent_library(Some(user), package).map_or_else(by_package, |library| library.name),
    )
}

/// One for each calling class and target, however many of the class's methods make the reference.
fn distinct<'a>(graded: &[Graded<'a>]) -> Vec<&'a BrokenLink> {
    let mut seen = HashSet::default();
    graded.iter().map(|one| one.link).filter(|link| seen.insert((link.caller.class, link.owner, link.member))).collect()
}

fn evidence(world: &World, links: &[&BrokenLink]) -> Vec<String> {
    links.iter().take(MAX_EVIDENCE).map(|link| wording::link(world, link)).collect()
}

/// `graded` is sorted, the worst first. Only references of the worst severity count.
fn of_one_cause(context: &CheckContext, kind: &'static FindingKind, graded: &[Graded], search: Search) -> Finding {
    let (world, first) = (context.world, &graded[0]);
    let Verdict { severity, rule, reason } = first.in_jvm.verdict(first.evidence);
    let graded = &graded[..graded.partition_point(|one| one.severity() == severity)];
    let mut diagnostic = match first.contested {
        Some(found) if found.is_now() => {
            diagnosis::shadowed(world, symptom::of_link(world, first.link), found.failing, found.working)
        }
        Some(found) => {
            let mut symptom = symptom::of_link(world, first.link);
            symptom.title += " in another directory order";
            diagnosis::other_order(world, symptom, found.failing, found.working)
        }
        None => diagnosis::of_unshadowed_link(world, first.link, search),
    };
    if first.index.is_some() {
        diagnostic = with_fix_on_disk(world, first.link, diagnostic);
    }
    let (links, mut seen) = (distinct(graded), HashSet::default());
    let subjects: Vec<String> =
        links.iter().filter(|link| seen.insert((link.owner, link.member))).map(|link| link.subject()).collect();
    if links.len() > 1 {
        let mut named = HashSet::from_iter([shortened(&subjects[0])]);
        let others =
            some_of(subjects.iter().map(|subject| shortened(subject)).filter(|name| named.insert(name.clone())), 2);
        let total = format!("{} in all", count(links.len(), "failing reference"));
        diagnostic.rows.push(if others.is_empty() {
            Row::new("Also", total)
        } else {
            Row::new("Also", others).note(total)
        });
        diagnostic.evidence = evidence(world, &links);
    }
    diagnostic.path = call_path(context, first.link);
    let links = BrokenLinks {
        exposure: first.evidence.exposure,
        in_jvm: first.in_jvm,
        calling_roots: links.iter().map(|link| link.caller.class.root).collect::<BTreeSet<_>>().len(),
        indexes: graded.iter().filter_map(|one| one.index).collect(),
    };
    let diagnostic = diagnostic.blaming([first.link.caller.class.root]).graded(severity, rule, reason);
    Finding { links: Some(links), ..Finding::of_all(kind, subjects, diagnostic) }
}

fn call_path(context: &CheckContext, link: &BrokenLink) -> Vec<CodeLocation> {
    let mut path = context.reach.link(context.linker, link).map(|found| found.path(context.world)).unwrap_or_default();
    let is_short_of_the_caller =
        |last: &CodeLocation| *last != link.caller && (link.caller.method.is_some() || last.class != link.caller.class);
    if path.last().is_some_and(is_short_of_the_caller) {
        path.push(link.caller);
    }
    path
}

/// The note for one jar.
fn optional_references(world: &World, graded: &[Graded]) -> Finding {
    let (links, root) = (distinct(graded), graded[0].link.caller.class.root);
    let packages: BTreeSet<&str> = links.iter().map(|link| package_of(link.owner.as_str())).collect();
    // The reference that comes closest to running tells the most about why this is only a note.
    let closest = graded.iter().min_by_key(|one| one.evidence.exposure).unwrap_or(&graded[0]);
    let Verdict { severity, rule, reason } = closest.evidence.verdict();
    let title = format!("{} has {}", label(world, root), count(links.len(), "unresolved optional reference"));
    let diagnostic =
        Diagnostic { evidence: evidence(world, &links), ..Diagnostic::new(world.roots[root].loader, title) }
            .row("Packages", some_of(packages.iter().map(|package| dotted(package)), 3))
            .row("Example", wording::link(world, closest.link))
            .graded(severity, rule, reason)
            .shown_by(Name::class(links[0].owner.as_str()))
            .blaming([root])
            .fixed_by("Nothing, unless you use a feature that needs these packages. Then add their jars.");
    Finding::new(&OPTIONAL_DEPENDENCY, &world.identity(root).artifact.name, diagnostic)
}
