//! Findings: what a class path breaks, worst first. Each kind has a file of its own.

pub mod baseline;
mod defined_twice;
mod jdk_hidden;
mod linkage;
mod ownership;
pub mod packages;
pub mod providers;
mod servlet;
mod startup;
mod versions;

use super::diagnosis::{Cause, Diagnosis};
use super::duplicates::{self, Group};
use super::fix::Fix;
use super::link::{BATCH, Fault, Linker, live_classes};
use crate::model::{LoaderId, Name};
use crate::world::{Item, RootId, World};
use ownership::Ownership;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

macro_rules! finding_kinds {
    ($($kind:ident $word:literal,)*) => {
        /// Within one severity, findings come in this order.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum FindingKind { $($kind,)* }

        impl FindingKind {
            /// Stored in baselines, so never renamed.
            pub fn word(self) -> &'static str {
                match self { $(Self::$kind => $word,)* }
            }
        }
    };
}

finding_kinds! {
    Launch "launch",
    UnreadableRoot "unreadable-root",
    JavaxOnJakarta "javax-servlet",
    TooNew "too-new",
    MissingMethod "missing-method",
    MissingField "missing-field",
    IncompatibleChange "incompatible-change",
    IllegalAccess "illegal-access",
    AbstractMethod "abstract-method",
    MixedVersions "mixed-versions",
    LoaderConstraint "loader-constraint",
    MissingClass "missing-class",
    SealedPackage "sealed-package",
    SignedPackage "signed-package",
    BrokenClass "broken-class",
    ServiceProvider "service-provider",
    UnlistedProvider "unlisted-provider",
    Slf4jBindings "slf4j-bindings",
    ServletApi "servlet-api",
    TwoVersions "two-versions",
    DefinedTwice "defined-twice",
    HiddenByJdk "hidden-by-jdk",
    MissingRoot "missing-root",
    OptionalDependency "optional-dependency",
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    pub from: LoaderId,
    /// Every class, member or library that it covers; at least one. They hold no paths.
    pub subjects: Vec<String>,
    /// The most to blame first.
    pub roots: Vec<RootId>,
    pub message: String,
    pub evidence: Vec<String>,
    pub fix: Fix,
    /// The name whose walk shows it, and a second loader where it takes two.
    pub name: Option<Name>,
    pub versus: Option<LoaderId>,
    /// Set where one copy hides another that would work, or would in another order.
    shadowing: Option<Cause>,
    calling_roots: usize,
}

impl Finding {
    fn new(kind: FindingKind, severity: Severity, from: LoaderId, subject: impl Into<String>, message: String) -> Self {
        let (roots, evidence, fix, name, versus, shadowing, calling_roots) = Default::default();
        Self {
            kind,
            severity,
            from,
            subjects: vec![subject.into()],
            roots,
            message,
            evidence,
            fix,
            name,
            versus,
            shadowing,
            calling_roots,
        }
    }

    fn of(kind: FindingKind, severity: Severity, subject: impl Into<String>, diagnosis: Diagnosis) -> Self {
        let Diagnosis { cause, roots, message, fix, name, from, versus } = diagnosis;
        let shadowing = matches!(cause, Cause::Shadowed | Cause::OtherOrder).then_some(cause);
        Self { roots, fix, name: Some(name), versus, shadowing, ..Self::new(kind, severity, from, subject, message) }
    }
}

/// What every kind of finding starts from.
pub struct Survey<'w> {
    world: &'w World,
    askers: &'w [LoaderId],
    roots: Vec<RootId>,
    classes: Vec<Item>,
    faults: Vec<Fault>,
    groups: &'w [Group],
    ownership: Ownership,
}

#[derive(Debug, Clone, Default)]
pub struct Analysis {
    /// For each asker in turn.
    pub groups: Vec<Group>,
    pub findings: Vec<Finding>,
}

pub fn analyse(world: &World, askers: &[LoaderId]) -> Analysis {
    let roots = world.application_roots(askers);
    let classes = live_classes(world, &roots);
    let link = |batch: &[Item]| {
        let mut linker = Linker::new(world, None);
        let faults: Vec<Fault> = batch.iter().flat_map(|&class| linker.faults_of(class)).collect();
        let used: BTreeSet<RootId> =
            linker.reached().map(|item| item.root).filter(|&root| root != batch[0].root).collect();
        (faults, used)
    };
    let batches: Vec<&[Item]> = classes.chunk_by(|a, b| a.root == b.root).flat_map(|root| root.chunks(BATCH)).collect();
    let (faults, used): (Vec<_>, Vec<_>) = batches.into_par_iter().with_max_len(1).map(link).unzip();
    let ownership = Ownership::new(world, &roots, &used.into_iter().flatten().collect());
    let groups: Vec<Group> = askers.iter().flat_map(|&from| duplicates::ranked(world, from)).collect();
    let faults = faults.into_iter().flatten().collect();
    let survey = Survey { world, askers, roots, classes, faults, groups: &groups, ownership };

    let kinds: [fn(&Survey) -> Vec<Finding>; 8] = [
        startup::findings,
        linkage::findings,
        packages::findings,
        providers::findings,
        servlet::findings,
        versions::findings,
        defined_twice::findings,
        jdk_hidden::findings,
    ];
    let mut findings: Vec<Finding> = kinds.par_iter().flat_map_iter(|kind| kind(&survey)).collect();
    findings.sort_by_cached_key(|finding| {
        let stops_the_start = finding.kind <= FindingKind::TooNew;
        let is_now = finding.shadowing != Some(Cause::OtherOrder);
        let weight = (
            stops_the_start,
            is_now && finding.shadowing.is_some(),
            finding.shadowing.is_some(),
            finding.calling_roots.max(1),
        );
        let rank = (finding.severity, std::cmp::Reverse(weight), finding.kind);
        (rank, finding.subjects[0].clone(), finding.roots.clone(), finding.from)
    });
    // What is wrong in a shared loader is seen from every loader below it.
    findings
        .dedup_by(|a, b| (a.kind, &a.subjects, &a.roots, &a.message) == (b.kind, &b.subjects, &b.roots, &b.message));
    Analysis { groups, findings }
}
