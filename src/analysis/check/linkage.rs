//! Turns broken links into findings: one for each cause, and one note for each jar's loose ends.

use super::evidence::Witness;
use super::finding::Finding;
use super::registry::FindingKind;
use super::severity::{Evidence, Exposure, Severity};
use super::survey::Survey;
use crate::analysis::contest::ContestedLink;
use crate::analysis::dependencies::is_family_at_odds;
use crate::analysis::diagnosis::{self, Diagnosis, Search, Symptom};
use crate::analysis::fix::Advice;
use crate::classfile::Usage;
use crate::link::{BrokenLink, LinkFailure, insists_on};
use crate::model::name::package_of;
use crate::model::{LoaderId, Name};
use crate::resolve::FailureKind;
use crate::world::{RootId, World};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

const EXAMPLES_KEPT: usize = 50;
/// For this many missing libraries, every name is searched for a near miss.
const MOST_SEARCHED: usize = 8;

#[derive(Debug, Clone)]
pub enum Detail {
    Broken(BrokenLinks),
    LooseEnds { count: usize, packages: BTreeSet<&'static str>, examples: Vec<BrokenLink> },
}

/// Links that fail for one cause.
#[derive(Debug, Clone)]
pub struct BrokenLinks {
    /// Of the first, which is the surest to fail.
    pub diagnosis: Box<Diagnosis>,
    pub count: usize,
    pub examples: Vec<BrokenLink>,
    pub(super) exposure: Exposure,
    pub(super) calling_roots: usize,
    /// Indexes into `Links::broken`. Empty for links that fail only in another order.
    pub(super) indexes: Vec<usize>,
}

/// Links with equal causes make one finding.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    Shadowed {
        failing: RootId,
        working: RootId,
        is_now: bool,
    },
    /// By the library's name, or by the package where no POM names it.
    Absent(LoaderId, String),
    Misfit(RootId),
    /// One root disagrees with the JDK, or with itself.
    Within(RootId),
    Twins(RootId, RootId),
}

struct Graded<'a> {
    link: &'a BrokenLink,
    index: Option<usize>,
    contested: Option<&'a ContestedLink>,
    evidence: Evidence,
}

pub fn findings(survey: &Survey) -> Vec<Finding> {
    let world = survey.world;
    let mut contested: HashMap<usize, &ContestedLink> = HashMap::default();
    for found in survey.contested.iter().rev() {
        contested.extend(found.now.map(|at| (at, found)));
    }
    let in_roots = survey.links.roots.par_iter().flat_map_iter(|&root| grade_root(survey, root, &contested));
    let mut notes: Vec<Graded> = in_roots.collect();
    notes.extend(in_another_order(survey));
    let serious: Vec<Graded> = notes.extract_if(.., |one| one.evidence.severity() != Severity::Note).collect();
    let told: HashSet<_> = serious.iter().filter_map(|one| absent_package(world, one.link)).collect();
    notes.retain(|one| {
        one.index.is_some() && absent_package(world, one.link).is_none_or(|package| !told.contains(&package))
    });

    let mut by_cause: BTreeMap<(FindingKind, Origin), Vec<Graded>> = BTreeMap::new();
    let mut causes = Causes::new(survey);
    for one in serious {
        by_cause.entry(causes.of(one.link, one.contested)).or_default().push(one);
    }
    let mut causes: Vec<(FindingKind, Vec<Graded>)> =
        by_cause.into_iter().map(|((kind, _), links)| (kind, links)).collect();
    for (_, links) in &mut causes {
        links.sort_by_key(|one| (one.evidence.severity(), one.evidence.exposure, one.evidence.declared));
    }
    causes.sort_by_key(|(_, links)| (links[0].evidence.severity(), links[0].evidence.exposure));
    let search = |at| if at < MOST_SEARCHED { Search::Thorough } else { Search::Quick };
    let mut findings: Vec<Finding> = causes
        .par_iter()
        .enumerate()
        .map(|(at, (kind, links))| of_one_cause(survey, *kind, links, search(at)))
        .collect();
    findings.extend(
        notes
            .chunk_by(|a, b| a.link.caller.class.root == b.link.caller.class.root)
            .map(|notes| loose_ends(world, notes)),
    );
    findings
}

fn absent_package(world: &World, link: &BrokenLink) -> Option<(LoaderId, &'static str)> {
    Some((world.loader_of(link.caller.class), package_of(link.missing_class()?.as_str())))
}

fn grade_root<'a>(survey: &'a Survey, root: RootId, contested: &HashMap<usize, &'a ContestedLink>) -> Vec<Graded<'a>> {
    let indexes = survey.links.broken_in(root);
    if indexes.is_empty() {
        return Vec::new();
    }
    let mut witness = Witness::new(survey, root);
    let grade = |at: usize| {
        let (link, contested) = (&survey.links.broken[at], contested.get(&at).copied());
        let evidence = match contested.filter(|found| !found.is_in_the_copy()) {
            Some(found) => of_shadowing(&witness, found)?,
            None if is_told_elsewhere(survey, link) => return None,
            None => witness.evidence(link),
        };
        Some(Graded { link, index: Some(at), contested, evidence })
    };
    indexes.filter_map(grade).collect()
}

/// `None` for the hidden version's own classes, unless something leads to them.
fn of_shadowing(witness: &Witness, found: &ContestedLink) -> Option<Evidence> {
    let evidence = witness.evidence_of_shadowing(&found.link);
    let is_inside = [found.working.root, found.failing.root].contains(&found.link.caller.class.root);
    let is_unreached = evidence.exposure == Exposure::Unreached || found.is_left_behind;
    Some(evidence).filter(|_| !(is_inside && is_unreached))
}

/// Graded as they would be there, so that a gate says the same on every host.
fn in_another_order<'a>(survey: &'a Survey) -> Vec<Graded<'a>> {
    let graded = survey.contested.iter().filter(|found| !found.is_now()).filter_map(|found| {
        let evidence = of_shadowing(&Witness::new(survey, found.link.caller.class.root), found)?;
        Some(Graded { link: &found.link, index: None, contested: Some(found), evidence })
    });
    graded.collect()
}

pub(super) fn is_told_elsewhere(survey: &Survey, link: &BrokenLink) -> bool {
    let (world, caller) = (survey.world, link.caller.class);
    let is_own = survey.roles.is_own(caller.root);
    match &link.failure {
        _ if link.is_orphaned(world) => true,
        _ if link.usage == Some(Usage::ForName) && !is_own => !insists_on(world, caller, link.owner, link.guards),
        // It is told where it starts, unless the application's own code runs into it.
        LinkFailure::Unloadable(failure) if failure.class != caller => {
            !is_own || survey.roles.is_own(failure.class.root)
        }
        LinkFailure::MissingClass => {
            is_own && super::servlet::is_javax_on_jakarta(world, world.loader_of(caller), link.owner.as_str())
        }
        _ => false,
    }
}

/// Tells the cause of each link. Naming an absent library takes a search, so that is done once for each package.
pub(super) struct Causes<'s, 'w> {
    survey: &'s Survey<'w>,
    absent: HashMap<(LoaderId, &'static str), Origin>,
}

impl<'s, 'w> Causes<'s, 'w> {
    pub fn new(survey: &'s Survey<'w>) -> Self {
        Self { survey, absent: HashMap::default() }
    }

    pub fn of(&mut self, link: &BrokenLink, contested: Option<&ContestedLink>) -> (FindingKind, Origin) {
        let (world, user, kind) = (self.survey.world, link.caller.class.root, kind_of(link));
        let culprit = link.culprit().map_or(user, |culprit| culprit.root);
        match (contested, absent_package(world, link), &link.failure) {
            (Some(found), ..) => (
                kind,
                Origin::Shadowed { failing: found.failing.root, working: found.working.root, is_now: found.is_now() },
            ),
            (_, Some((loader, package)), _) => {
                let survey = self.survey;
                (kind, self.absent.entry((loader, package)).or_insert_with(|| absent(survey, user, package)).clone())
            }
            (_, _, LinkFailure::Constraint(_, twins)) => (kind, Origin::Twins(twins[0].root, twins[1].root)),
            _ if matches!(kind, FindingKind::TooNew | FindingKind::BrokenClass) => (kind, Origin::Within(culprit)),
            _ if culprit == user || world.roots[culprit].in_jdk => (kind, Origin::Within(user)),
            _ if is_family_at_odds(world, user, culprit) => (FindingKind::MixedVersions, Origin::Misfit(culprit)),
            (_, _, LinkFailure::Unimplemented(_)) => (kind, Origin::Within(user)),
            _ => (kind, Origin::Misfit(culprit)),
        }
    }
}

fn absent(survey: &Survey, user: RootId, package: &str) -> Origin {
    let loader = survey.world.roots[user].loader;
    let dependencies = survey.dependencies(loader);
    if let Some(holder) = dependencies.too_old_for(user, package) {
        return Origin::Misfit(holder);
    }
    let by_package = || dependencies.library_of(package).to_owned();
    Origin::Absent(
        loader,
        dependencies.absent_library(Some(user), package).map_or_else(by_package, |library| library.name),
    )
}

fn kind_of(link: &BrokenLink) -> FindingKind {
    match &link.failure {
        LinkFailure::MissingClass => FindingKind::MissingClass,
        LinkFailure::Unloadable(failure) => match &failure.kind {
            FailureKind::TooNew(_) | FailureKind::Preview(_) => FindingKind::TooNew,
            FailureKind::MissingSupertype(_) => FindingKind::MissingClass,
            FailureKind::Inaccessible(_) => FindingKind::IllegalAccess,
            kind if kind.supertype().is_some() => FindingKind::IncompatibleChange,
            _ => FindingKind::BrokenClass,
        },
        LinkFailure::Damaged(_) => FindingKind::BrokenClass,
        LinkFailure::MissingMember(_) if link.is_on_a_field() => FindingKind::MissingField,
        LinkFailure::MissingMember(_) => FindingKind::MissingMethod,
        LinkFailure::Inaccessible(_) => FindingKind::IllegalAccess,
        LinkFailure::Unimplemented(_) => FindingKind::AbstractMethod,
        LinkFailure::Constraint(..) => FindingKind::LoaderConstraint,
        LinkFailure::WrongKind(_)
        | LinkFailure::Staticness(_)
        | LinkFailure::Uninstantiable(_)
        | LinkFailure::NotASubclass(..)
        | LinkFailure::NotAnImplementation(..) => FindingKind::IncompatibleChange,
    }
}

/// One for each class and what it names, however many of its methods do.
fn distinct<'a>(graded: &[Graded<'a>]) -> Vec<&'a BrokenLink> {
    let mut seen = HashSet::default();
    graded.iter().map(|one| one.link).filter(|link| seen.insert((link.caller.class, link.owner, link.member))).collect()
}

fn examples(links: &[&BrokenLink]) -> Vec<BrokenLink> {
    links.iter().take(EXAMPLES_KEPT).map(|&link| link.clone()).collect()
}

/// Takes the links in order, the worst first. Only those of the worst severity count.
fn of_one_cause(survey: &Survey, kind: FindingKind, graded: &[Graded], search: Search) -> Finding {
    let (world, first) = (survey.world, &graded[0]);
    let severity = first.evidence.severity();
    let graded = &graded[..graded.partition_point(|one| one.evidence.severity() == severity)];
    let (caller, symptom) = (first.link.caller.class, Symptom::Link(first.link.clone()));
    let diagnosis = match first.contested {
        Some(found) if found.is_now() => {
            diagnosis::shadowed(world, world.loader_of(caller), found.failing, found.working, symptom)
        }
        Some(found) => diagnosis::other_order(world, world.loader_of(caller), found.failing, found.working, symptom),
        None => diagnosis::of_unshadowed_link(world, first.link, search),
    };
    let links = distinct(graded);
    let detail = |diagnosis| {
        Detail::Broken(BrokenLinks {
            diagnosis,
            count: links.len(),
            examples: examples(&links),
            exposure: first.evidence.exposure,
            calling_roots: links.iter().map(|link| link.caller.class.root).collect::<BTreeSet<_>>().len(),
            indexes: graded.iter().filter_map(|one| one.index).collect(),
        })
    };
    let mut seen = HashSet::default();
    let subjects =
        links.iter().filter(|link| seen.insert((link.owner, link.member))).map(|link| link.subject()).collect();
    let mut path = survey.reach.link(survey.linker, first.link).map(|found| found.path(world)).unwrap_or_default();
    if path
        .last()
        .is_some_and(|last| *last != first.link.caller && (first.link.caller.method.is_some() || last.class != caller))
    {
        path.push(first.link.caller);
    }
    Finding { subjects, path, ..Finding::diagnosed(kind, severity, "", diagnosis.blaming([caller.root]), detail) }
}

fn loose_ends(world: &World, graded: &[Graded]) -> Finding {
    let (links, root) = (distinct(graded), graded[0].link.caller.class.root);
    let packages = links.iter().map(|link| package_of(link.owner.as_str())).collect();
    let detail = Detail::LooseEnds { count: links.len(), packages, examples: examples(&links) };
    let library = world.identity(root).artifact.name.clone();
    Finding::new(FindingKind::OptionalDependency, Severity::Note, world.roots[root].loader, library, detail)
        .blaming([root])
        .advising(Advice::NothingUnlessFeatureIsUsed)
        .shown_by(Name::class(links[0].owner.as_str()))
}
