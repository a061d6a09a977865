//! What a what-if changes.

use super::check::{Finding, Severity};
use super::coverage::Coverage;
use crate::model::name::class_of_file;
use crate::model::{Kind, LoaderId, Source};
use crate::resolve::find;
use crate::world::{Item, World};
use rayon::prelude::*;

/// One subject of an error or a warning.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Breakage {
    pub severity: Severity,
    pub subject: String,
}

#[derive(Debug, Clone, Default)]
pub struct Changes {
    /// Classes that now come from another root or loader.
    pub moved: usize,
    pub lost: usize,
    pub gained: usize,
    /// One for each finding that goes or comes, worst first.
    pub fixed: Vec<Breakage>,
    pub new: Vec<Breakage>,
    /// Of the world with the what-if.
    pub coverage: Coverage,
}

/// The two worlds have the same loaders. A class counts once, however many of `initiators` see it change.
pub fn between(before: (&World, &[Finding]), after: (&World, &[Finding]), initiators: &[LoaderId]) -> Changes {
    let mut changes = Changes {
        fixed: only_in(before.1, after.1),
        new: only_in(after.1, before.1),
        coverage: Coverage::of_loaders(after.0, initiators),
        ..Changes::default()
    };
    let mut names: Vec<&str> =
        [before.0, after.0].into_iter().flat_map(|world| class_names(world, initiators)).collect();
    names.par_sort_unstable();
    names.dedup();
    let first_change = |name: &&str| {
        let mut origins = initiators.iter().map(|&from| (origin(before.0, from, name), origin(after.0, from, name)));
        origins.find(|(old, new)| old != new)
    };
    for change in names.par_iter().filter_map(first_change).collect::<Vec<_>>() {
        match change {
            (None, _) => changes.gained += 1,
            (_, None) => changes.lost += 1,
            _ => changes.moved += 1,
        }
    }
    changes
}

/// The first of an error's or a warning's subjects that `others` lack, or have only as something milder.
pub fn news_in<'f>(finding: &'f Finding, others: &[Finding]) -> Option<&'f String> {
    let is_alike = |other: &&Finding| {
        (other.kind, other.from) == (finding.kind, finding.from) && other.severity <= finding.severity
    };
    let known: foldhash::HashSet<&String> = others.iter().filter(is_alike).flat_map(|other| &other.subjects).collect();
    finding.subjects.iter().find(|subject| finding.severity != Severity::Note && !known.contains(subject))
}

fn only_in(findings: &[Finding], others: &[Finding]) -> Vec<Breakage> {
    let serious = findings.iter().filter(|finding| finding.severity != Severity::Note);
    serious
        .filter_map(|finding| Some(Breakage { severity: finding.severity, subject: news_in(finding, others)?.clone() }))
        .collect()
}

fn class_names<'w>(world: &'w World, initiators: &[LoaderId]) -> Vec<&'w str> {
    let listings =
        world.application_roots(initiators).into_iter().filter_map(|root| world.roots[root].listing.as_deref());
    listings.flat_map(|listing| listing.ids().filter_map(|id| class_of_file(listing.name(id)))).collect()
}

fn origin<'w>(world: &'w World, from: LoaderId, class: &str) -> Option<(LoaderId, &'w Source)> {
    find(world, from, Kind::Class, class).map(|item: Item| (world.loader_of(item), &world.roots[item.root].root.source))
}
