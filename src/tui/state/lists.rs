//! The rows of the Search, Duplicates and Findings views.

use crate::analysis::check::{Analysis, Finding, Severity};
use crate::analysis::duplicates::{Group, Harm};
use crate::analysis::explain::Explanation;
use crate::model::{Kind, Name};
use crate::world::{Item, RootId};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Hit {
    pub name: Name,
    pub winner: Option<Item>,
    /// The query itself, which no root holds.
    pub is_as_typed: bool,
}

#[derive(Default)]
pub struct Search {
    pub query: String,
    pub is_typing: bool,
    /// Set by `/`: even a first `q` or digit is text, not a command.
    pub is_insistent: bool,
    pub hits: Vec<Hit>,
    pub selected: usize,
    pub is_pending: bool,
    /// Enter was pressed ahead of the results.
    pub opens_when_ready: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DuplicateRow {
    Group(usize),
    /// The line below a group, which cannot be selected.
    Consequence(usize),
    Member(usize, usize),
    Harmless,
}

#[derive(Default)]
pub struct Duplicates {
    /// `None` until they are known.
    pub groups: Option<Arc<[Group]>>,
    pub is_ranked: bool,
    pub rows: Vec<DuplicateRow>,
    pub selected: usize,
    /// How many classes each root has lost.
    pub shadowed: HashMap<RootId, usize>,
    /// By their roots. The empty list stands for the harmless ones.
    open: HashSet<Vec<RootId>>,
}

impl Duplicates {
    pub fn set(&mut self, groups: Vec<Group>, is_ranked: bool) {
        // Ranking reorders the groups under a user who may be looking at one.
        let looked_at = self.group().filter(|_| self.selected > 0).map(|group| group.roots.clone());
        let member =
            self.row().and_then(|row| if let DuplicateRow::Member(_, member) = row { Some(member) } else { None });
        self.shadowed.clear();
        for group in &groups {
            let classes = group.count(|member| member.kind == Kind::Class);
            group.roots[1..]
                .iter()
                .filter(|_| classes > 0)
                .for_each(|&root| *self.shadowed.entry(root).or_default() += classes);
        }
        let same = groups.iter().position(|group| Some(&group.roots) == looked_at.as_ref());
        (self.groups, self.is_ranked) = (Some(groups.into()), is_ranked);
        self.rebuild();
        let row =
            same.map(|group| member.map_or(DuplicateRow::Group(group), |member| DuplicateRow::Member(group, member)));
        self.selected = self.rows.iter().position(|&other| Some(other) == row).unwrap_or(0);
    }

    pub fn row(&self) -> Option<DuplicateRow> {
        self.rows.get(self.selected).copied()
    }

    pub fn group(&self) -> Option<&Group> {
        match self.row()? {
            DuplicateRow::Group(group) | DuplicateRow::Consequence(group) | DuplicateRow::Member(group, _) => {
                self.groups.as_ref()?.get(group)
            }
            DuplicateRow::Harmless => None,
        }
    }

    pub fn is_open(&self, group: Option<&Group>) -> bool {
        self.open.contains(group.map_or(&[][..], |group| &group.roots))
    }

    pub fn set_open(&mut self, is_open: bool) {
        let roots = self.group().map(|group| group.roots.clone()).unwrap_or_default();
        if is_open {
            self.open.insert(roots)
        } else {
            self.open.remove(&roots)
        };
        let is_heading = |row: &DuplicateRow| matches!(row, DuplicateRow::Group(_) | DuplicateRow::Harmless);
        self.selected = self.rows.iter().take(self.selected + 1).rposition(is_heading).unwrap_or(0);
        self.rebuild();
    }

    fn rebuild(&mut self) {
        let mut rows = Vec::new();
        let groups = self.groups.as_deref().unwrap_or_default();
        let first_harmless = groups.partition_point(|group| group.harm != Harm::Harmless);
        for (index, group) in groups.iter().enumerate() {
            rows.extend((index == first_harmless).then_some(DuplicateRow::Harmless));
            if index >= first_harmless && !self.is_open(None) {
                break;
            }
            rows.push(DuplicateRow::Group(index));
            if group.harm == Harm::Breaks || group.defined_twice || (group.order_sensitive && group.harm == Harm::Risky)
            {
                rows.push(DuplicateRow::Consequence(index));
            }
            if self.is_open(Some(group)) {
                rows.extend((0..group.members.len()).map(|member| DuplicateRow::Member(index, member)));
            }
        }
        self.rows = rows;
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FindingRow {
    Explanation(usize),
    Finding(usize),
    /// The heading of this many notes.
    Notes(usize),
}

#[derive(Default)]
pub struct Findings {
    pub analysis: Option<Arc<Analysis>>,
    pub is_asked_for: bool,
    /// The last trace that was pasted, and what it comes to in this world.
    pub log: Option<Arc<str>>,
    pub explanations: Vec<Explanation>,
    pub shows_notes: bool,
    pub rows: Vec<FindingRow>,
    pub selected: usize,
}

impl Findings {
    pub fn all(&self) -> &[Finding] {
        self.analysis.as_ref().map_or(&[], |analysis| &analysis.findings)
    }

    pub fn row(&self) -> Option<FindingRow> {
        self.rows.get(self.selected).copied()
    }

    pub fn rebuild(&mut self) {
        let (all, serious) =
            (self.all().len(), self.all().partition_point(|finding| finding.severity != Severity::Note));
        self.rows = (0..self.explanations.len())
            .map(FindingRow::Explanation)
            .chain((0..serious).map(FindingRow::Finding))
            .collect();
        self.rows.extend((all > serious).then_some(FindingRow::Notes(all - serious)));
        self.rows.extend((serious..all).filter(|_| self.shows_notes).map(FindingRow::Finding));
        self.selected = self.selected.min(self.rows.len().saturating_sub(1));
    }
}
