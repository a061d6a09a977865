//! Simulates each remedy before it is offered. One that fails gives way to the next, and the last is only advice.

use super::checks::linkage::{self, Causes};
use super::evidence::JarGrader;
use super::{Analysis, CheckContext, Finding, FindingKind, Severity, analyse};
use crate::analysis::diagnostic::Diagnostic;
use crate::analysis::fix::{Fix, Remedy, Simulation};
use crate::link::{BrokenLink, LinkFailure, Linker, Phase, Progress, Relinked, Roles, Trial};
use crate::model::LoaderId;
use crate::world::World;
use rayon::prelude::*;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

/// An error of a check that needs no linking, in a form that is the same in every world.
type ErrorKey = (&'static FindingKind, String);

/// What one remedy does.
struct Outcome {
    /// Indexes of the findings that are no longer errors.
    fixed: BTreeSet<usize>,
    added: usize,
}

pub fn simulate_all(context: &CheckContext, findings: &mut [Finding], progress: &Progress) {
    let candidates = |finding: &Finding| match finding.choice {
        _ if finding.fix.remedy.is_none() => Vec::new(),
        Some(choice) => choice.fixes(context.world).into_iter().rev().collect(),
        None => vec![finding.fix.clone()],
    };
    // For each finding, the fixes that are still to be tried, the best last.
    let mut untried: Vec<Vec<Fix>> = findings.iter().map(candidates).collect();
    if untried.iter().all(Vec::is_empty) {
        return;
    }
    let unlinked_errors = unlinked_errors(&CheckContext::unlinked(context.linker, context.initiators, context.roles));
    let mut outcomes: BTreeMap<Remedy, Outcome> = BTreeMap::new();
    let neighbours = Neighbours::of(context.world, context.initiators);
    while untried.iter().any(|fixes| !fixes.is_empty()) && !progress.is_cancelled() {
        let next: BTreeSet<Remedy> = untried
            .iter()
            .filter_map(|fixes| fixes.last()?.remedy)
            .filter(|remedy| !outcomes.contains_key(remedy))
            .collect();
        progress.begin(Phase::TryingFixes, next.len());
        let tried = next.into_par_iter().filter(|_| !progress.is_cancelled()).map(|remedy| {
            progress.advance(1);
            (remedy, simulate(context, findings, &unlinked_errors, remedy))
        });
        for (remedy, outcome) in tried.collect::<Vec<_>>() {
            outcomes
                .insert(remedy, Outcome { added: outcome.added.max(neighbours.errors_added_by(remedy)), ..outcome });
        }
        for (at, fixes) in untried.iter_mut().enumerate() {
            let Some(fix) = fixes.pop() else { continue };
            let Some(outcome) = fix.remedy.and_then(|remedy| outcomes.get(&remedy)) else {
                findings[at].fix = fix;
                continue;
            };
            let works = outcome.added == 0 && (findings[at].severity != Severity::Error || outcome.fixed.contains(&at));
            let simulation = Some(Simulation { errors_fixed: outcome.fixed.len(), errors_added: outcome.added });
            findings[at].fix = Fix { remedy: fix.remedy.filter(|_| works), simulation, ..fix };
            if works {
                fixes.clear();
            } else if outcome.added > 0 && fixes.is_empty() {
                findings[at].fix = withdrawn(context.world, fix.remedy, findings[at].fix.clone());
            }
        }
    }
    agree_on_order(context.world, findings);
}

/// For a diagnostic that `check` did not make: its best fix that adds no error in any class loader.
pub fn harmless_fix(world: &World, initiators: &[LoaderId], analysis: &Analysis, diagnostic: &Diagnostic) -> Fix {
    let neighbours = Neighbours::of(world, initiators);
    let added = |remedy| errors_added(world, initiators, analysis, remedy).max(neighbours.errors_added_by(remedy));
    let Some(choice) = diagnostic.choice else {
        let fix = diagnostic.fix.clone();
        return match fix.remedy.map_or(0, added) {
            0 => fix,
            errors_added => {
                let simulation = Some(Simulation { errors_fixed: 1, errors_added });
                withdrawn(world, fix.remedy, Fix { remedy: None, simulation, ..fix })
            }
        };
    };
    let harmless = choice.fixes(world).into_iter().find(|fix| fix.remedy.is_none_or(|remedy| added(remedy) == 0));
    harmless.unwrap_or_else(|| choice.irreconcilable(world))
}

/// What to say in place of a fix whose remedy breaks something else.
fn withdrawn(world: &World, remedy: Option<Remedy>, fix: Fix) -> Fix {
    match remedy {
        Some(Remedy::MoveTo(root, loader)) => Fix::copy_to(world, root, loader),
        _ => fix,
    }
}

/// The applications of the target that were not asked about. A fix must not break them either.
struct Neighbours<'w> {
    world: &'w World,
    loaders: Vec<LoaderId>,
    /// The asked loaders and these, so that the analysis has no neighbours of its own.
    all: Vec<LoaderId>,
    analysis: OnceCell<Analysis>,
}

impl<'w> Neighbours<'w> {
    fn of(world: &'w World, asked: &[LoaderId]) -> Self {
        let mut loaders = world.modelled(&world.spec.initiators);
        loaders.retain(|loader| !asked.contains(loader));
        Self { world, all: [asked, &loaders].concat(), loaders, analysis: OnceCell::new() }
    }

    /// In all loaders together, or 0 if it affects no neighbour.
    fn errors_added_by(&self, remedy: Remedy) -> usize {
        let world = self.world;
        let edited = match remedy {
            Remedy::MoveTo(_, loader) => loader,
            _ => world.roots[remedy.root()].loader,
        };
        if !self.loaders.iter().any(|&loader| world.descends_from(loader, edited)) {
            return 0;
        }
        errors_added(world, &self.all, self.analysis.get_or_init(|| analyse(world, &self.all)), remedy)
    }
}

fn errors_added(world: &World, initiators: &[LoaderId], analysis: &Analysis, remedy: Remedy) -> usize {
    let (linker, roles, initiators) =
        (Linker::new(world), Roles::of(world, &analysis.links), world.modelled(initiators));
    let unlinked = CheckContext::unlinked(&linker, &initiators, &roles);
    let errors_before = unlinked_errors(&unlinked);
    let context = CheckContext { links: &analysis.links, reach: &analysis.reach, groups: &analysis.groups, ..unlinked };
    simulate(&context, &[], &errors_before, remedy).added
}

/// One pair of jars gets one fix. Where each order has errors of its own, no order is a fix.
fn agree_on_order(world: &World, findings: &mut [Finding]) {
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
    let mut by_order = BTreeMap::new();
    // Errors on this machine come first, so one of them represents its order if there is any.
    for (choice, finding) in errors.filter_map(|finding| Some((finding.choice?, finding))) {
        by_order
            .entry((choice.wanted, choice.unwanted))
            .or_insert_with(|| (finding.fix.clone(), finding.fails_on_this_host()));
    }
    for finding in findings {
        let Some(choice) = finding.choice else { continue };
        let [own, opposite] =
            [(choice.wanted, choice.unwanted), (choice.unwanted, choice.wanted)].map(|order| by_order.get(&order));
        match (own, opposite) {
            (None, Some((fix, _))) => finding.fix = fix.clone(),
            // It only keeps the present order, in which the opposite error stays.
            (Some((_, false)), Some((fix, true))) if fix.remedy.is_some() => finding.fix = fix.clone(),
            (Some((_, false)), Some(_)) => finding.fix = choice.irreconcilable(world),
            _ => {}
        }
    }
}

fn unlinked_errors(context: &CheckContext) -> BTreeSet<ErrorKey> {
    let errors = super::run_checks(context).into_iter().filter(|finding| finding.severity == Severity::Error);
    errors.map(|mut finding| (finding.kind, finding.subjects.swap_remove(0))).collect()
}

fn simulate(
    context: &CheckContext,
    findings: &[Finding],
    errors_before: &BTreeSet<ErrorKey>,
    remedy: Remedy,
) -> Outcome {
    let world = context.world;
    let trial = Trial::new(world, remedy.edit(world), remedy.root());
    let relinked = trial.relink(context.links);
    let initiators: Vec<LoaderId> =
        context.initiators.iter().copied().filter(|initiator| trial.concerned.contains(initiator)).collect();
    let roles = context.roles.translated(trial.world.roots.len(), |root| trial.root_before(root));
    let errors_after = unlinked_errors(&CheckContext::unlinked(&Linker::new(&trial.world), &initiators, &roles));

    let is_fixed = |finding: &Finding| match (&finding.links, finding.choice) {
        (Some(links), Some(choice)) if links.indexes.is_empty() => {
            [Remedy::Remove(choice.unwanted), Remedy::PutFirst(choice.wanted)].contains(&remedy)
        }
        (Some(links), _) => links.indexes.iter().all(|&at| {
            let link = &context.links.broken[at];
            relinked.fixed.contains(&at) || relinked.left_behind.contains(&link.caller.class) || unites(&relinked, link)
        }),
        _ => {
            let key = (finding.kind, finding.subjects[0].clone());
            let is_in_view = initiators.iter().any(|&initiator| world.descends_from(initiator, finding.from));
            is_in_view && errors_before.contains(&key) && !errors_after.contains(&key)
        }
    };
    let fixed =
        (0..findings.len()).filter(|&at| findings[at].severity == Severity::Error && is_fixed(&findings[at])).collect();
    Outcome { fixed, added: errors_after.difference(errors_before).count() + new_link_errors(context, &relinked) }
}

/// True if the edit leaves one copy of the class that a loader constraint is about. The caller is not relinked
/// then, since it may name that class only in a descriptor.
fn unites(relinked: &Relinked, link: &BrokenLink) -> bool {
    let LinkFailure::Constraint(_, copies) = &link.failure else { return false };
    let replaces = |old: usize, new: usize| relinked.replaced.get(&copies[old]) == Some(&Some(copies[new]));
    replaces(0, 1) || replaces(1, 0)
}

fn new_link_errors(context: &CheckContext, relinked: &Relinked) -> usize {
    let world = context.world;
    let has_taken_over: BTreeSet<_> = relinked.replaced.values().flatten().collect();
    let mut causes = Causes::new(context);
    let mut errors = BTreeSet::new();
    let counts = |link: &&BrokenLink| !relinked.left_behind.contains(&link.caller.class) && !link.is_orphaned(world);
    for links in relinked.new.chunk_by(|a, b| a.caller.class.root == b.caller.class.root) {
        let mut grader = JarGrader::new(context, links[0].caller.class.root);
        for link in links.iter().filter(counts) {
            // A class that stays in place linked before the edit, so it is the edit that breaks it.
            let evidence = match has_taken_over.contains(&link.caller.class) {
                true if linkage::is_reported_elsewhere(context, link) => continue,
                true => grader.evidence(link),
                false => grader.evidence_of_shadowing(link),
            };
            if evidence.severity() == Severity::Error {
                errors.insert(causes.of(link, None));
            }
        }
    }
    errors.len()
}
