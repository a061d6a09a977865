//! What the selection stands for, in whichever view.

use super::{App, DuplicateRow, FindingRow, Node, View};
use crate::analysis::duplicates::Group;
use crate::analysis::fix::Fix;
use crate::model::{LoaderId, Name};
use crate::report;
use crate::resolve::copies;
use crate::world::{Item, RootId};
use std::sync::Arc;

/// Something whose description takes reading a file.
#[derive(Clone)]
pub enum Subject {
    Loader(LoaderId),
    Root(RootId),
    Item(Item),
    Group(Arc<[Group]>, usize),
    Duplicate(Name),
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Loader(a), Self::Loader(b)) | (Self::Root(a), Self::Root(b)) => a == b,
            (Self::Item(a), Self::Item(b)) => a == b,
            (Self::Group(one, a), Self::Group(other, b)) => Arc::ptr_eq(one, other) && a == b,
            (Self::Duplicate(a), Self::Duplicate(b)) => a == b,
            _ => false,
        }
    }
}

/// A finding or an explanation, as far as the keys care.
pub struct Lead<'a> {
    pub name: Option<&'a Name>,
    pub from: LoaderId,
    pub versus: Option<LoaderId>,
    pub roots: &'a [RootId],
    pub message: &'a str,
    pub fix: &'a Fix,
}

impl App {
    pub fn lead(&self) -> Option<Lead<'_>> {
        match self.findings.row().filter(|_| self.view == View::Findings)? {
            FindingRow::Notes(_) => None,
            FindingRow::Finding(at) => {
                let it = &self.findings.all()[at];
                Some(Lead {
                    name: it.name.as_ref(),
                    from: it.from,
                    versus: it.versus,
                    roots: &it.roots,
                    message: &it.message,
                    fix: &it.fix,
                })
            }
            FindingRow::Explanation(at) => {
                let it = &self.findings.explanations[at].diagnosis;
                Some(Lead {
                    name: Some(&it.name),
                    from: it.from,
                    versus: it.versus,
                    roots: &it.roots,
                    message: &it.message,
                    fix: &it.fix,
                })
            }
        }
    }

    pub fn subject(&self) -> Option<Subject> {
        let world = self.world()?;
        match self.view {
            View::Loaders => Some(match *self.tree.node()? {
                Node::Loader(loader) | Node::JdkRoots(loader, _) => Subject::Loader(loader),
                Node::Root(root) | Node::Package(root, ..) => Subject::Root(root),
                Node::File(item) => Subject::Item(item),
            }),
            View::Search => {
                let hit = self.search.hits.get(self.search.selected)?;
                hit.winner.or_else(|| copies(world, hit.name.kind, &hit.name.path).first().copied()).map(Subject::Item)
            }
            View::Duplicates => match self.duplicates.row()? {
                DuplicateRow::Group(group) => Some(Subject::Group(self.duplicates.groups.clone()?, group)),
                _ => self.selected_name().map(Subject::Duplicate),
            },
            View::Walk => self.playback.answers.first()?.walk.outcome.item().map(Subject::Item),
            View::Findings => None,
        }
    }

    pub fn selected_name(&self) -> Option<Name> {
        let world = self.world()?;
        match self.view {
            View::Loaders => {
                if let Node::File(item) = self.tree.node()? {
                    Some(Name::of_file(world.file_name(*item)))
                } else {
                    None
                }
            }
            View::Search => self.search.hits.get(self.search.selected).map(|hit| hit.name.clone()),
            View::Duplicates => {
                let group = self.duplicates.group()?;
                Some(match (self.duplicates.row()?, group.breaks.first()) {
                    (DuplicateRow::Member(_, member), _) => group.members[member].name(world),
                    (_, Some(found)) => Name::of_file(world.file_name(found.failing)),
                    _ => group.members[0].name(world),
                })
            }
            View::Walk => self.playback.name.clone(),
            View::Findings => self.lead()?.name.cloned(),
        }
    }

    /// Outside the tree, that is the winner or the root most to blame.
    pub fn selected_root(&self) -> Option<RootId> {
        match (self.view, self.subject()) {
            (View::Findings, _) => self.lead()?.roots.first().copied(),
            (View::Duplicates, _) => self.duplicates.group().map(|group| group.roots[0]),
            (_, Some(Subject::Root(root) | Subject::Item(Item { root, .. }))) => Some(root),
            _ => None,
        }
    }

    pub fn selected_loader(&self) -> LoaderId {
        match (self.view, self.subject(), self.world().zip(self.selected_root())) {
            (View::Loaders, Some(Subject::Loader(loader)), _) => loader,
            (View::Loaders, _, Some((world, root))) => world.roots[root].loader,
            _ => self.from,
        }
    }

    pub fn text_to_copy(&self) -> Option<String> {
        let world = self.world()?;
        let path = |root: RootId| world.roots[root].root.source.to_string();
        match (self.view, self.subject()) {
            (View::Findings, _) => self.lead().map(|lead| format!("{}\nfix: {}", lead.message, lead.fix.text)),
            (View::Walk, _) => {
                let lines = self.playback.answers.iter().flat_map(|answer| report::walk::lines(world, answer));
                Some(lines.map(|line| line.text() + "\n").collect()).filter(|text: &String| !text.is_empty())
            }
            (_, Some(Subject::Loader(loader))) => Some(world.loaders[loader].name.clone()),
            (_, Some(Subject::Root(_) | Subject::Group(..))) => self.selected_root().map(path),
            _ => self.selected_name().map(|name| name.to_string()),
        }
    }
}
