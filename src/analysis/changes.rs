//! What a what-if changes.

use super::check::{Finding, FindingKind, Severity};
use super::coverage::Coverage;
use crate::link::{Delta, Links, newly_broken};
use crate::model::{Kind, LoaderId, Source};
use crate::resolve::find;
use crate::world::{Item, World};
use foldhash::HashMap;
use rayon::prelude::*;

/// The subjects of one error or warning that come or go.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Breakage {
    pub severity: Severity,
    /// The first of them.
    pub subject: String,
    pub subjects: usize,
}

/// The effect on loading and linking, which is known before any finding is.
#[derive(Debug, Clone, Default)]
pub struct LinkChanges {
    /// Classes that now come from another root or loader.
    pub moved: usize,
    pub lost: usize,
    pub gained: usize,
    /// How many references no longer link, whatever their severity.
    pub unresolved: usize,
    /// The labels of the roots that make them.
    pub callers: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Changes {
    pub links: LinkChanges,
    /// One for each finding that goes or comes, worst first.
    pub fixed: Vec<Breakage>,
    pub new: Vec<Breakage>,
    /// Of the world with the what-if.
    pub coverage: Coverage,
}

impl LinkChanges {
    /// A class counts once, however many of `initiators` see it change.
    pub fn between(before: (&World, &Links), after: (&World, &Links), initiators: &[LoaderId]) -> Self {
        let Some(delta) = Delta::between(before.0, after.0) else { return Self::default() };
        let broken = newly_broken(&delta, before.1, after.1);
        let by_root = broken.chunk_by(|a, b| a.caller.class.root == b.caller.class.root);
        let callers = by_root.map(|links| after.0.label(links[0].caller.class).to_owned()).collect();
        let mut changes = Self { unresolved: broken.len(), callers, ..Self::default() };
        let first_change = |name: &str| {
            let mut origins =
                initiators.iter().map(|&from| (origin(before.0, from, name), origin(after.0, from, name)));
            origins.find(|(old, new)| old != new)
        };
        for change in
            Vec::from_iter(delta.names_at_stake()).into_par_iter().filter_map(first_change).collect::<Vec<_>>()
        {
            match change {
                (None, _) => changes.gained += 1,
                (_, None) => changes.lost += 1,
                _ => changes.moved += 1,
            }
        }
        changes
    }
}

impl Changes {
    /// `world` is the one with the what-if, and `after` are its findings.
    pub fn new(
        links: LinkChanges,
        before: &[Finding],
        after: &[Finding],
        world: &World,
        initiators: &[LoaderId],
    ) -> Self {
        let coverage = Coverage::of_loaders(world, initiators);
        Self { links, fixed: only_in(before, after), new: only_in(after, before), coverage }
    }
}

/// The subjects of some findings, each with its worst severity.
pub struct KnownSubjects<'f>(HashMap<(&'static FindingKind, LoaderId, &'f str), Severity>);

impl<'f> KnownSubjects<'f> {
    /// `findings` are sorted, the worst first.
    pub fn of(findings: &'f [Finding]) -> Self {
        let mut known = HashMap::default();
        for finding in findings {
            for subject in &finding.subjects {
                known.entry((finding.kind, finding.from, subject.as_str())).or_insert(finding.severity);
            }
        }
        Self(known)
    }

    /// The subjects of an error or a warning that are unknown, or known only as something milder.
    fn news_in(&self, finding: &'f Finding) -> impl Iterator<Item = &'f String> {
        let is_new = move |subject: &&'f String| {
            self.0.get(&(finding.kind, finding.from, subject.as_str())).is_none_or(|&known| known > finding.severity)
        };
        finding.subjects.iter().filter(move |_| finding.severity != Severity::Note).filter(is_new)
    }

    pub fn is_new(&self, finding: &'f Finding) -> bool {
        self.news_in(finding).next().is_some()
    }
}

fn only_in(findings: &[Finding], others: &[Finding]) -> Vec<Breakage> {
    let (known, mut breakages) = (KnownSubjects::of(others), Vec::new());
    for finding in findings {
        let news: Vec<&String> = known.news_in(finding).collect();
        let breakage =
            |&first: &&String| Breakage { severity: finding.severity, subject: first.clone(), subjects: news.len() };
        breakages.extend(news.first().map(breakage));
    }
    breakages
}

fn origin<'w>(world: &'w World, from: LoaderId, class: &str) -> Option<(LoaderId, &'w Source)> {
    find(world, from, Kind::Class, class).map(|item: Item| (world.loader_of(item), &world.roots[item.root].root.source))
}
