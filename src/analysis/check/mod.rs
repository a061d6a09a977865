//! Findings: what a class path breaks, worst first. Each check has a file, and a line in `registry`.

pub mod baseline;
pub mod conflicts;
pub mod defined_twice;
mod evidence;
mod finding;
mod implementations;
pub mod jdk_hidden;
pub mod linkage;
pub mod packages;
pub mod providers;
mod registry;
mod remedies;
pub mod servlet;
mod severity;
pub mod startup;
mod survey;
pub mod versions;

pub use finding::Finding;
pub use registry::{Detail, FindingKind};
pub use severity::Severity;

use super::coverage::Coverage;
use super::duplicates::{self, Group};
use crate::facts::ClassError;
use crate::link::{Linker, Links, Phase, Progress, Reach, Roles};
use crate::model::LoaderId;
use crate::resolve::{Doubt, walk};
use crate::world::{Item, World};
use rayon::prelude::*;
use std::cmp::Reverse;
use survey::Survey;

#[derive(Debug, Default)]
pub struct Analysis {
    /// For each asker in turn.
    pub groups: Vec<Group>,
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
    pub links: Links,
    pub reach: Reach,
}

pub fn analyse(world: &World, askers: &[LoaderId]) -> Analysis {
    analyse_watched(world, askers, &Progress::default()).unwrap_or_default()
}

/// `None` if it was cancelled.
pub fn analyse_watched(world: &World, askers: &[LoaderId], progress: &Progress) -> Option<Analysis> {
    let goes_on = || (!progress.is_cancelled()).then_some(());
    let mut coverage = Coverage::of_loaders(world, askers);
    let askers = &world.modelled(askers);
    let linker = Linker::new(world);
    let mut links = Links::read(world, askers, progress);
    goes_on()?;
    let roles = Roles::of(world, &links);
    // A search keeps one thread busy, and leaves the others to link, and to read what will grade the links.
    let (reach, (broken, mut groups)) = rayon::join(
        || Reach::of(&linker, &links, &roles, askers, progress),
        || {
            let found = (links.find_broken(&linker, progress), duplicates::groups_of_all(world, askers));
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
    let own_classes = links.roots.iter().filter(|&&root| roles.is_own(root)).flat_map(|&root| links.classes_of(root));
    let suspects = own_classes.copied().chain(reach.used_in_part(&linker, &links.broken)).collect();
    let rivalries = duplicates::verify_rivals(&linker, &mut links, &groups, suspects);
    let contested = duplicates::rank(&linker, &links, &rivalries, &mut groups, progress);
    goes_on()?;

    let survey = Survey {
        links: &links,
        reach: &reach,
        groups: &groups,
        contested: &contested,
        ..Survey::unlinked(&linker, askers, &roles)
    };
    let mut findings = run_checks(&survey);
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
    remedies::try_all(&survey, &mut findings, progress);
    goes_on()?;
    drop(survey);
    // A malformed class is a finding, since the JVM cannot load it either.
    let is_unreadable = |&class: &Item| matches!(world.class(class), Err(ClassError::Unreadable(_)));
    coverage.skip_classes(links.classes.iter().copied().filter(is_unreadable));
    Some(Analysis { groups, findings, coverage, links, reach })
}

fn run_checks(survey: &Survey) -> Vec<Finding> {
    registry::CHECKS.par_iter().with_max_len(1).flat_map_iter(|check| check(survey)).collect()
}

/// Those of the walk that shows it. A class that an unread root may hold is not known to be missing.
fn add_doubts(world: &World, finding: &mut Finding) {
    let Some(name) = &finding.name else { return };
    let walk = walk(world, finding.from, name);
    // An order that is unknown is the very thing that such a finding is about.
    let is_about_order = finding.choice.is_some();
    finding
        .doubts
        .extend(walk.doubts.into_iter().filter(|doubt| !is_about_order || !matches!(doubt, Doubt::UnknownOrder(_))));
    let may_be_unseen = |doubt: &Doubt| matches!(doubt, Doubt::Opaque(_) | Doubt::ModelJdk | Doubt::Unread);
    let is_an_absence = matches!(finding.kind, FindingKind::MissingClass | FindingKind::MissingImplementation);
    if is_an_absence && finding.doubts.iter().any(may_be_unseen) {
        finding.severity = finding.severity.max(Severity::Warning);
    }
}

/// Within one severity, the higher comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Urgency {
    stops_the_start: bool,
    fails_on_this_host: bool,
    exposure: Reverse<severity::Exposure>,
    has_a_working_copy: bool,
    calling_roots: usize,
}

fn urgency(finding: &Finding) -> Urgency {
    use FindingKind::{JavaxOnJakarta, Launch, TooNew, UnreadableRoot};
    let links = if let Detail::Linkage(linkage::Detail::Broken(links)) = &finding.detail { Some(links) } else { None };
    Urgency {
        stops_the_start: matches!(finding.kind, Launch | UnreadableRoot | JavaxOnJakarta | TooNew),
        fails_on_this_host: finding.fails_on_this_host(),
        exposure: Reverse(links.map_or(severity::Exposure::Unreached, |links| links.exposure)),
        has_a_working_copy: links.is_some() && finding.choice.is_some(),
        calling_roots: links.map_or(1, |links| links.calling_roots),
    }
}
