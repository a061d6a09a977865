//! What a what-if changes.

use super::check::{Finding, Severity};
use crate::model::name::class_of_file;
use crate::model::{Kind, LoaderId, Source};
use crate::resolve::find;
use crate::world::{Item, World};
use rayon::prelude::*;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Changes {
    /// Classes that now come from another root or loader.
    pub moved: usize,
    pub lost: usize,
    pub gained: usize,
    /// The subjects of errors and warnings.
    pub fixed: Vec<String>,
    pub new: Vec<String>,
}

/// The two worlds have the same loaders.
pub fn between(before: (&World, &[Finding]), after: (&World, &[Finding]), from: LoaderId) -> Changes {
    let mut names: Vec<&str> = [before.0, after.0].into_iter().flat_map(|world| class_names(world, from)).collect();
    names.par_sort_unstable();
    names.dedup();
    let winners: Vec<_> =
        names.par_iter().map(|name| [before.0, after.0].map(|world| origin(world, from, name))).collect();
    let only_in = |one: &[Finding], other: &[Finding]| {
        let is_matched = |finding: &Finding| {
            other.iter().any(|same| same.kind == finding.kind && same.subjects.contains(&finding.subjects[0]))
        };
        let serious = one.iter().filter(|finding| finding.severity != Severity::Note && !is_matched(finding));
        serious.map(|finding| finding.subjects[0].clone()).collect()
    };
    Changes {
        moved: winners.iter().filter(|[old, new]| old.is_some() && new.is_some() && old != new).count(),
        lost: winners.iter().filter(|[old, new]| old.is_some() && new.is_none()).count(),
        gained: winners.iter().filter(|[old, new]| old.is_none() && new.is_some()).count(),
        fixed: only_in(before.1, after.1),
        new: only_in(after.1, before.1),
    }
}

fn class_names(world: &World, from: LoaderId) -> impl Iterator<Item = &str> {
    let listings = world.application_roots(&[from]).into_iter().filter_map(|root| world.roots[root].listing.as_deref());
    listings.flat_map(|listing| listing.ids().filter_map(|id| class_of_file(listing.name(id))))
}

fn origin<'w>(world: &'w World, from: LoaderId, class: &str) -> Option<(LoaderId, &'w Source)> {
    find(world, from, Kind::Class, class).map(|item: Item| (world.loader_of(item), &world.roots[item.root].root.source))
}
