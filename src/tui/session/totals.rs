//! The duplicates of the whole target, where a view shows those of one loader.

use crate::analysis::check::Severity;
use crate::analysis::duplicates::Group;
use crate::model::{Kind, LoaderId};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

/// How bad the duplicates are that one loader sees. The greater is the worse.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Conflicts {
    pub errors: usize,
    pub warnings: usize,
    /// The classes, and then the other files, in groups that are not harmless.
    pub classes: usize,
    pub files: usize,
}

impl Conflicts {
    pub fn of<'g>(groups: impl IntoIterator<Item = &'g Group>) -> Self {
        let mut conflicts = Self::default();
        groups.into_iter().for_each(|group| conflicts.add(group));
        conflicts
    }

    fn add(&mut self, group: &Group) {
        if !group.is_harmless() {
            self.errors += usize::from(group.severity() == Severity::Error);
            self.warnings += usize::from(group.severity() == Severity::Warning);
            self.classes += group.count(|member| member.kind == Kind::Class);
            self.files += group.count(|member| member.kind == Kind::Resource);
        }
    }
}

#[derive(Default)]
pub struct DuplicateTotals {
    /// The groups that are not harmless, worst first. One in a shared loader is listed once.
    pub groups: Vec<Group>,
    pub by_loader: BTreeMap<LoaderId, Conflicts>,
}

impl DuplicateTotals {
    pub fn of<'g>(groups: impl IntoIterator<Item = &'g Group>) -> Self {
        let mut totals = Self::default();
        let mut harmful: Vec<&Group> = groups.into_iter().filter(|group| !group.is_harmless()).collect();
        harmful.iter().for_each(|group| totals.by_loader.entry(group.from).or_default().add(group));
        harmful.sort_by_key(|group| (group.severity(), group.harm, Reverse(group.members.len())));
        let mut seen = HashSet::new();
        totals.groups = harmful.into_iter().filter(|group| seen.insert(&group.roots)).cloned().collect();
        totals
    }

    /// The first of the loaders that have the worst duplicates.
    pub fn worst(&self) -> Option<(LoaderId, Conflicts)> {
        self.by_loader.iter().map(|(&loader, &conflicts)| (loader, conflicts)).rev().max_by_key(|&(_, it)| it)
    }
}
