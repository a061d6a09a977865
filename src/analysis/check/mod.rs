//! Findings: what a class path breaks, worst first. Each check is a module in `checks`.

pub mod baseline;
pub mod checks;
mod context;
mod evidence;
mod finding;
mod kind;
mod severity;
mod simulation;

pub use checks::all_kinds;
pub use context::CheckContext;
pub use finding::Finding;
pub use kind::{Check, Example, FindingKind};
pub use severity::Severity;
pub use simulation::harmless_fix;

use super::code::Comparisons;
use super::coverage::Coverage;
use super::duplicates::{self, Group};
use crate::facts::ClassError;
use crate::link::{Linker, Links, Phase, Progress, Reach, Roles};
use crate::model::{Kind, LoaderId};
use crate::resolve::{Basis, Doubt, copies, walk};
use crate::world::{Item, World};
use checks::linkage::InJvm;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct Analysis {
    /// For each initiating loader in turn.
    pub groups: Vec<Group>,
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
    pub links: Links,
    pub reach: Reach,
}

pub fn analyse(world: &World, initiators: &[LoaderId]) -> Analysis {
    analyse_watched(world, initiators, &Progress::default()).unwrap_or_default()
}

/// `None` if it was cancelled.
pub fn analyse_watched(world: &World, initiators: &[LoaderId], progress: &Progress) -> Option<Analysis> {
    analyse_with_groups(world, initiators, None, progress)
}

/// `groups` are the initiating loaders' duplicates, if the caller has them already.
pub(super) fn analyse_with_groups(
    world: &World,
    initiators: &[LoaderId],
    groups: Option<Vec<Group>>,
    progress: &Progress,
) -> Option<Analysis> {
    analyse_with(world, initiators, Shortcuts { groups, ..Shortcuts::default() }, progress)
}

/// The work that a caller has done already, or does not need.
#[derive(Default)]
pub struct Shortcuts {
    pub groups: Option<Vec<Group>>,
    /// As `Links::after` gives them, with the broken references.
    pub links: Option<Links>,
    /// The comparisons of duplicated classes that another analysis of the target has made.
    pub comparisons: Arc<Comparisons>,
    /// Leaves the fixes unproven, so they must not be shown.
    pub skips_simulation: bool,
}

pub fn analyse_with(
    world: &World,
    initiators: &[LoaderId],
    shortcuts: Shortcuts,
    progress: &Progress,
) -> Option<Analysis> {
    let Shortcuts { groups, mut links, comparisons, skips_simulation } = shortcuts;
    let known_broken = links.as_mut().map(|links| std::mem::take(&mut links.broken));
    let goes_on = || (!progress.is_cancelled()).then_some(());
    let mut coverage = Coverage::of_loaders(world, initiators);
    let initiators = &world.modelled(initiators);
    let linker = links.as_ref().map_or_else(|| Linker::new(world), |links| Linker::resuming(world, links));
    let mut links = links.unwrap_or_else(|| Links::read(&linker, initiators, progress));
    goes_on()?;
    let roles = Roles::of(world, &links);
    // Reachability keeps one thread busy. The others link, and read the POMs by which the links are graded.
    let (reach, (broken, mut groups)) = rayon::join(
        || Reach::of(&linker, &links, &roles, initiators, progress),
        || {
            let found = (
                known_broken.unwrap_or_else(|| links.find_broken(&linker, progress)),
                groups.unwrap_or_else(|| duplicates::groups_of_all(world, initiators, &comparisons)),
            );
            if !found.0.is_empty() {
                links.roots.par_iter().filter_map(|&root| world.roots[root].facts.as_ref()).for_each(|facts| {
                    facts.declarations();
                });
            }
            progress.begin(Phase::Following, 0);
            found
        },
    );
    goes_on()?;
    links.broken = broken;
    links
        .broken
        .retain(|link| !link.missing_class().is_some_and(|name| has_a_candidate(world, Kind::Class, name.as_str())));
    let own_classes = links.roots.iter().filter(|&&root| roles.is_own(root)).flat_map(|&root| links.classes_of(root));
    let suspects = own_classes.copied().chain(reach.used_in_part(&linker, &links.broken)).collect();
    let rivalries = duplicates::verify_rivals(&linker, &mut links, &groups, suspects);
    let contested = duplicates::rank(&linker, &links, &rivalries, &mut groups, progress);
    goes_on()?;

    let context = CheckContext {
        links: &links,
        reach: &reach,
        groups: &groups,
        contested: &contested,
        ..CheckContext::unlinked(&linker, initiators, &roles)
    };
    let mut findings = run_checks(&context);
    // Broken references were sifted as they were found.
    findings.retain(|finding| finding.link.is_some() || !rests_on_a_guess(world, finding));
    findings.retain(|finding| !is_absent_but_for_a_candidate(world, finding));
    findings.par_iter_mut().for_each(|finding| add_doubts(world, finding));
    findings.sort_by_cached_key(|finding| {
        (
            finding.severity,
            Reverse(urgency(finding)),
            finding.kind,
            finding.subjects[0].clone(),
            finding.roots.clone(),
            finding.from,
        )
    });
    // What is wrong in a shared loader is seen from every loader below it.
    findings.dedup_by(|a, b| {
        (a.kind, baseline::keys(a), &a.roots) == (b.kind, baseline::keys(b), &b.roots) && !a.roots.is_empty()
    });
    if !skips_simulation {
        simulation::simulate_all(&context, &mut findings, progress);
    }
    findings.iter_mut().for_each(|finding| super::hosts::adapt(world, finding));
    goes_on()?;
    drop(context);
    duplicates::grade(world, &mut groups, &findings);
    // A malformed class is a finding, since the JVM cannot load it either.
    let is_unreadable = |&class: &Item| matches!(world.class(class), Err(ClassError::Unreadable(_)));
    coverage.skip_classes(links.classes.iter().copied().filter(is_unreadable));
    Some(Analysis { groups, findings, coverage, links, reach })
}

fn run_checks(context: &CheckContext) -> Vec<Finding> {
    checks::CHECKS.par_iter().with_max_len(1).flat_map_iter(|check| (check.run)(context)).collect()
}

/// Below a loader whose policy is not known, a finding needs a name that the JVM has answered for.
fn rests_on_a_guess(world: &World, finding: &Finding) -> bool {
    let is_observed = |name| walk(world, finding.from, name).basis == Basis::Observed;
    !finding.kind.is_observed && !world.is_predictable(finding.from) && !finding.name.as_ref().is_some_and(is_observed)
}

/// Whether a loader that is not modelled has the name. It may then supply it, or load the code that needs it.
fn has_a_candidate(world: &World, kind: Kind, path: &str) -> bool {
    copies(world, kind, path).iter().any(|&copy| world.is_unplaced(world.loader_of(copy)))
}

fn is_absent_but_for_a_candidate(world: &World, finding: &Finding) -> bool {
    let name = finding.name.as_ref().filter(|_| finding.kind.is_an_absence);
    name.is_some_and(|name| has_a_candidate(world, name.kind, &name.path))
}

/// Adds the doubts of the lookup that shows it. A class that an unread root may contain is not known to be missing.
fn add_doubts(world: &World, finding: &mut Finding) {
    let Some(name) = finding.diagnostic.name.as_ref().filter(|_| !finding.kind.is_observed) else { return };
    let walk = walk(world, finding.from, name);
    // Such a finding is about the unknown order, so that is no reason to doubt it.
    let is_about_order = finding.choice.is_some();
    finding
        .doubts
        .extend(walk.doubts.into_iter().filter(|doubt| !is_about_order || !matches!(doubt, Doubt::UnknownOrder(_))));
    let may_be_unseen = |doubt: &Doubt| matches!(doubt, Doubt::Opaque(_) | Doubt::ModelJdk | Doubt::Unread);
    if finding.kind.is_an_absence && finding.severity == Severity::Error && finding.doubts.iter().any(may_be_unseen) {
        finding.severity = Severity::Warning;
        finding.rule = "partly-read";
        finding.reason = "it would be an error, but something that could not be read may have what is missing".into();
    }
}

/// Within one severity, the higher comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Urgency {
    prevents_startup: bool,
    fails_on_this_host: bool,
    is_observed: bool,
    in_jvm: Reverse<InJvm>,
    exposure: Reverse<severity::Exposure>,
    has_a_working_copy: bool,
    calling_roots: usize,
}

fn urgency(finding: &Finding) -> Urgency {
    let links = finding.links.as_ref();
    Urgency {
        prevents_startup: finding.kind.prevents_startup,
        fails_on_this_host: finding.fails_on_this_host(),
        is_observed: finding.kind.is_observed,
        in_jvm: Reverse(links.map_or(InJvm::Unseen, |links| links.in_jvm)),
        exposure: Reverse(links.map_or(severity::Exposure::Unreached, |links| links.exposure)),
        has_a_working_copy: links.is_some() && finding.choice.is_some(),
        calling_roots: links.map_or(1, |links| links.calling_roots),
    }
}
