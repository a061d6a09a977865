//! What stops a JVM or a webapp before any of its code runs: options, roots, the main class.

use super::finding::Finding;
use super::registry::FindingKind;
use super::severity::Severity;
use super::survey::Survey;
use crate::analysis::diagnosis::{self, Cause, Diagnosis, Search, Symptom};
use crate::analysis::fix::Advice;
use crate::analysis::launch::{Launch, launches};
use crate::model::{
    APP, Circumstance, Gravity, LoaderId, ModuleFault, Name, Notice, NoticeKind, Policy, ProblemKind, Refusal,
};
use crate::resolve::{Doubt, Outcome};
use crate::world::{RootId, World};

#[derive(Debug, Clone)]
pub enum Detail {
    /// A fatal notice: its index in `World::notices`, and its kind.
    Refused(usize, NoticeKind),
    MainFails(Box<Diagnosis>),
    UnusableRoot(RootId, Consequence),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Consequence {
    SkippedSilently,
    ContentsUnknown,
    WebappGoesWithout,
    WebappFails,
    NothingLoads,
}

pub fn findings(survey: &Survey) -> Vec<Finding> {
    let world = survey.world;
    let concerns_us = |loader| survey.askers.iter().any(|&asker| world.descends_from(asker, loader));
    let mut findings = Vec::new();
    for (at, notice) in world.notices.iter().enumerate() {
        if notice.gravity == Gravity::Fatal && concerns_us(notice.loader) {
            let (subject, detail) = (&world.loaders[notice.loader].name, Detail::Refused(at, notice.kind.clone()));
            let Diagnosis { roots, fix, .. } = refusal(world, at);
            let finding = Finding::new(FindingKind::Launch, Severity::Error, notice.loader, subject, detail);
            findings.push(finding.blaming(roots).advising(fix));
        }
    }
    if findings.iter().all(|finding| finding.from > APP) {
        let in_sight = launches(world).into_iter().filter(|launch| concerns_us(launch.main.loader));
        findings.extend(in_sight.filter_map(|launch| {
            let main = launch.walk.name.to_string();
            Some(Finding::diagnosed(
                FindingKind::Launch,
                Severity::Error,
                main,
                failing_main(world, launch)?,
                Detail::MainFails,
            ))
        }));
    }
    findings.extend(survey.roots.iter().filter_map(|&root| unusable_root(world, root)));
    findings
}

/// What keeps this loader's `main` from being called.
pub fn first_failure(world: &World, asker: LoaderId) -> Option<Diagnosis> {
    let is_fatal = |notice: &Notice| notice.gravity == Gravity::Fatal && world.descends_from(asker, notice.loader);
    let refused = world.notices.iter().position(is_fatal).map(|at| refusal(world, at));
    refused.or_else(|| launches(world).into_iter().find_map(|launch| failing_main(world, launch)))
}

/// For the fatal notice at this index.
fn refusal(world: &World, at: usize) -> Diagnosis {
    let notice = &world.notices[at];
    if let Circumstance::Refused(Refusal::Module(ModuleFault::SplitPackage { package, modules })) = &notice.what
        && let Some(split) = diagnosis::split_package(world, package, modules)
    {
        return split;
    }
    let main = Name::class(world.spec.mains.first().map_or("java/lang/Object", |main| &main.class));
    Diagnosis::new(Cause::Launch, Symptom::Refused(at), main, notice.loader).advising(Advice::CorrectOption)
}

fn failing_main(world: &World, Launch { main, walk, verdict }: Launch) -> Option<Diagnosis> {
    let (symptom, from) = (Symptom::Launch(verdict.err()?), main.loader);
    Some(match &walk.outcome {
        Outcome::NotFound | Outcome::Undecided => {
            diagnosis::missing(world, from, &walk.name, None, symptom, Search::Thorough)
        }
        Outcome::Error(_, failure) => diagnosis::of_failure(world, from, failure, symptom, Search::Thorough),
        Outcome::Found(item) => Diagnosis::new(Cause::BrokenClass, symptom, walk.name.clone(), from)
            .blaming([item.root])
            .advising(Advice::NameUsableMain(Box::new(main))),
    })
}

fn unusable_root(world: &World, root: RootId) -> Option<Finding> {
    use {
        Consequence::*,
        FindingKind::{MissingRoot, UnreadableRoot},
    };
    let placed = &world.roots[root];
    let is_in_webapp = matches!(world.loaders[placed.loader].policy, Policy::Webapp { .. });
    let (kind, severity, consequence) = match placed.problem()?.kind {
        ProblemKind::Pending | ProblemKind::Replaced => return None,
        ProblemKind::Missing if placed.is_missing_as_usual() => (MissingRoot, Severity::Note, SkippedSilently),
        ProblemKind::Missing => (MissingRoot, Severity::Warning, SkippedSilently),
        ProblemKind::Denied => (UnreadableRoot, Severity::Warning, ContentsUnknown),
        _ if placed.root.source.path().is_none() => (UnreadableRoot, Severity::Warning, ContentsUnknown),
        ProblemKind::Skipped if is_in_webapp => (UnreadableRoot, Severity::Warning, WebappGoesWithout),
        _ if is_in_webapp => (UnreadableRoot, Severity::Error, WebappFails),
        _ => (UnreadableRoot, Severity::Error, NothingLoads),
    };
    let finding = Finding::new(
        kind,
        severity,
        placed.loader,
        placed.root.source.file_name(),
        Detail::UnusableRoot(root, consequence),
    );
    let doubts = (consequence == ContentsUnknown).then_some(Doubt::Opaque(root)).into_iter().collect();
    Some(Finding { doubts, ..finding }.blaming([root]).advising(Advice::CorrectRoot(root)))
}
