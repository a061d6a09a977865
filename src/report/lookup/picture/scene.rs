//! The state of one panel at one moment: which loaders it shows, and the mark of each jar. It does no layout.

use super::jars::{Folding, Jar, JarKind, jars_of, name_of};
use super::played::{PlayedGroup, hit_of, played_groups};
use super::{Moment, Subject};
use crate::model::{BOOTSTRAP, LoaderId, PLATFORM};
use crate::report::Line;
use crate::report::steps::short_name;
use crate::resolve::{Action, Bar, Outcome, Scope, Step, copies};
use crate::world::{Item, RootId, World};
use unicode_width::UnicodeWidthStr;

/// The most loaders that are drawn only because they have a copy.
const MAX_LOADERS_WITH_COPIES: usize = 3;
const MAX_LABEL_WIDTH: usize = 22;

/// What the walk has found out about a jar.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    NotSearched,
    /// It has a copy that is not used, or not yet.
    Copy,
    Miss,
    /// It was searched, but its contents are not known.
    Unknown,
    Found,
    /// It has the file, but the file cannot be used.
    Rejected,
}

/// Which loaders outside the chain are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExtraLoaders {
    Requested,
    WithCopies,
    Omitted,
}

pub struct Scene<'a> {
    pub subject: Subject<'a>,
    pub world: &'a World,
    pub played: Vec<PlayedGroup<'a>>,
    /// The loaders between the lanes, from bootstrap down.
    pub chain: Vec<LoaderId>,
    /// The loaders that only another panel's walk visits. That panel draws them.
    drawn_elsewhere: Vec<LoaderId>,
    roots_with_copies: Vec<RootId>,
    /// True if one box stands for both bootstrap and platform.
    pub is_jdk_one_box: bool,
}

impl<'a> Scene<'a> {
    pub fn new(subject: Subject<'a>, all: &[Subject]) -> Self {
        let world = subject.world;
        let chain = chain_of(&subject);
        let others = all.iter().filter(|other| std::ptr::eq(other.world, world)).filter_map(|other| other.walk);
        let is_beside = |loader: &LoaderId| !world.descends_from(*loader, chain[chain.len() - 1]);
        let drawn_elsewhere = others.flat_map(|walk| world.spec.ancestry(walk.from)).filter(is_beside).collect();
        let held = subject.walk.map(|walk| copies(world, walk.name.kind, &walk.name.path)).unwrap_or_default();
        let roots_with_copies = held.iter().map(|copy| copy.root).collect();
        let played = played_groups(&subject);
        Self { subject, world, played, chain, drawn_elsewhere, roots_with_copies, is_jdk_one_box: false }
    }

    /// The name on a loader's box.
    pub fn box_name(&self, loader: LoaderId) -> String {
        match self.is_jdk_one_box && loader <= PLATFORM {
            true => [BOOTSTRAP, PLATFORM].map(|loader| self.world.loaders[loader].name.as_str()).join(" + "),
            false if self.chain.contains(&loader) => self.world.loaders[loader].name.clone(),
            // The full name of a server's module would leave no room for its box beside the chain.
            false => Line::new().plain(&self.world.loaders[loader].name).clipped_left(MAX_LABEL_WIDTH).text(),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.subject.moment == Moment::After
    }

    /// The requested name, if it is short enough for a label.
    pub fn short_name(&self) -> Option<&'a str> {
        let name = short_name(&self.subject.walk?.name);
        (1..=MAX_LABEL_WIDTH).contains(&name.width()).then_some(name)
    }

    /// The loaders to draw outside the chain, with the ancestors that connect them to it.
    pub fn extra_loaders(&self, extra: ExtraLoaders) -> Vec<LoaderId> {
        let mut wanted = Vec::new();
        if extra != ExtraLoaders::Omitted {
            let mut holding: Vec<LoaderId> =
                self.roots_with_copies.iter().map(|&root| self.world.roots[root].loader).collect();
            let is_shown = |loader: &LoaderId| self.subject.shown_loaders.is_none_or(|shown| shown.contains(loader));
            holding.retain(|loader| is_shown(loader) && !self.chain.contains(loader));
            holding.dedup();
            wanted.extend(holding.into_iter().take(MAX_LOADERS_WITH_COPIES));
            wanted.extend(self.subject.thread.map(|(_, context)| context));
            wanted.extend(self.steps().iter().map(|step| step.loader));
        }
        if extra == ExtraLoaders::Requested {
            wanted.extend(self.subject.shown_loaders.unwrap_or_default());
        }
        wanted.retain(|loader| !self.drawn_elsewhere.contains(loader));
        let mut drawn: Vec<LoaderId> = wanted.into_iter().flat_map(|loader| self.world.spec.ancestry(loader)).collect();
        drawn.retain(|loader| !self.chain.contains(loader));
        drawn.sort_unstable();
        drawn.dedup();
        drawn
    }

    pub fn steps(&self) -> &'a [Step] {
        self.subject.walk.map_or(&[], |walk| &walk.steps)
    }

    pub fn jars(&self, loader: LoaderId, folding: Folding) -> Vec<Jar> {
        let winner = self.subject.walk.and_then(|walk| walk.outcome.item());
        jars_of(self.world, loader, folding, |root| match () {
            _ if winner.is_some_and(|winner| winner.root == root) => Some(0),
            _ if self.holds(root) || self.is_searched_module(root) => Some(1),
            _ if self.world.loaders[loader].opaque.contains(&root) => Some(2),
            _ => None,
        })
    }

    fn holds(&self, root: RootId) -> bool {
        self.roots_with_copies.binary_search(&root).is_ok()
    }

    fn is_searched_module(&self, root: RootId) -> bool {
        let module = self.world.roots[root].root.module;
        self.steps()
            .iter()
            .any(|step| matches!(step.action, Action::Search(Scope::Module(one), _) if Some(one) == module))
    }

    /// The label that replaces `core of the JDK` or the like once it is searched: the name of the module or jar.
    pub fn revealed_label(&self, jar: &Jar) -> Option<String> {
        let root = jar.roots.iter().find(|&&root| self.holds(root) || self.is_searched_module(root))?;
        (jar.kind == JarKind::Jdk).then(|| name_of(self.world, *root))
    }

    /// The loader that has the request, or at the end the one that gave the answer.
    pub fn active(&self) -> Option<LoaderId> {
        let walk = self.subject.walk?;
        let Some(last) = self.played.last() else { return Some(walk.from) };
        Some(match last.step.action {
            Action::Search(Scope::Jdk, Some(item)) if last.progress >= 1.0 => self.world.loader_of(item),
            _ if self.has_ended() => self.supplying_loader().unwrap_or(walk.from),
            Action::Delegate { to, .. } if last.progress >= 1.0 => to,
            _ => last.step.loader,
        })
    }

    /// The loader that found the file or had the class in its cache. The result returns from there.
    pub fn supplying_loader(&self) -> Option<LoaderId> {
        self.played.iter().rev().find_map(|played| match played.step.action {
            Action::Cache(Some(_)) | Action::OwnCache(Some(_)) => Some(played.step.loader),
            Action::Search(_, Some(item)) if !played.is_blocked => Some(self.world.loader_of(item)),
            _ => None,
        })
    }

    pub fn is_ever_asked(&self, loader: LoaderId) -> bool {
        self.steps().iter().any(|step| match step.action {
            Action::Search(Scope::Jdk, hit) if loader <= PLATFORM => {
                hit.is_none_or(|hit| self.world.loader_of(hit) <= loader)
            }
            _ => step.loader == loader,
        })
    }

    pub fn cannot_define(&self, item: Item) -> bool {
        self.subject.walk.is_some_and(|walk| matches!(walk.outcome, Outcome::Error(failed, _) if failed == item))
    }

    /// The mark of each of a loader's jars, and the index of the one that is being searched.
    pub fn marks(&self, jars: &[Jar]) -> (Vec<Mark>, Option<usize>) {
        // Showing early which part of the JDK has a class would give away the answer to most questions.
        let shows_copy = |jar: &Jar| self.has_copy(jar) && (jar.kind != JarKind::Jdk || self.has_ended());
        let mut marks: Vec<Mark> =
            jars.iter().map(|jar| if shows_copy(jar) { Mark::Copy } else { Mark::NotSearched }).collect();
        let mut current = None;
        for played in &self.played {
            let earlier = played.earlier_steps.iter().map(|step| (step, 1.0));
            for (step, share) in earlier.chain([(played.step, played.share_of_search())]) {
                let searched: Vec<usize> = (0..jars.len()).filter(|&at| self.searches(step, &jars[at])).collect();
                let reached = (share * searched.len() as f32).ceil() as usize;
                current = searched.get(reached.max(1) - 1).copied().filter(|_| share < 1.0);
                for &at in &searched[..reached] {
                    marks[at] = self.mark_after(step, &jars[at], played.is_blocked).unwrap_or(marks[at]);
                }
            }
            // A cached class is not searched for, but its jar is still the one that is used.
            if let Action::Cache(Some(class)) | Action::OwnCache(Some(class)) = played.step.action
                && let Some(at) = jars.iter().position(|jar| jar.roots.contains(&class.root))
            {
                marks[at] = Mark::Found;
            }
        }
        (marks, current)
    }

    fn has_copy(&self, jar: &Jar) -> bool {
        jar.roots.iter().any(|&root| self.holds(root))
    }

    /// A jar's mark once `step` has searched it. `None` if it has a copy that this search does not consider.
    fn mark_after(&self, step: &Step, jar: &Jar, is_blocked: bool) -> Option<Mark> {
        let is_opaque = |root: &RootId| self.world.loaders[self.world.roots[*root].loader].opaque.contains(root);
        match hit_of(step).filter(|hit| jar.roots.contains(&hit.root)) {
            Some(hit) if self.cannot_define(hit) || is_blocked => Some(Mark::Rejected),
            Some(_) if matches!(step.action, Action::Barred(_)) => Some(Mark::Rejected),
            Some(_) => Some(Mark::Found),
            None if self.has_copy(jar) => None,
            None if jar.roots.iter().any(is_opaque) => Some(Mark::Unknown),
            None => Some(Mark::Miss),
        }
    }

    /// True if the step searches any root of the jar.
    fn searches(&self, step: &Step, jar: &Jar) -> bool {
        let hit = hit_of(step);
        jar.roots.iter().any(|&root| {
            let placed = &self.world.roots[root];
            let is_reached = placed.loader == step.loader && hit.is_none_or(|hit| root <= hit.root);
            match step.action {
                Action::Search(Scope::Jdk, None) => placed.loader <= PLATFORM,
                Action::Search(Scope::Jdk, _) | Action::Barred(Bar::Encapsulated(_)) => {
                    hit.is_some_and(|hit| hit.root == root)
                }
                Action::Search(Scope::Module(module), _) => is_reached && placed.root.module == Some(module),
                Action::Search(Scope::Modules, _) => is_reached && placed.root.module.is_some(),
                Action::Search(Scope::Path, _) | Action::Barred(Bar::BadManifest(_)) => is_reached,
                _ => false,
            }
        })
    }
}

/// The loaders from bootstrap down to the initiating loader, or to a descendant that it delegates to by module.
/// Without a walk, the chain is bootstrap alone.
fn chain_of(subject: &Subject) -> Vec<LoaderId> {
    let world = subject.world;
    let lowest = match subject.walk {
        Some(walk) => {
            let below =
                walk.steps.iter().map(|step| step.loader).filter(|&loader| world.descends_from(loader, walk.from));
            below.max().unwrap_or(walk.from)
        }
        None => BOOTSTRAP,
    };
    let mut chain: Vec<LoaderId> = world.spec.ancestry(lowest).collect();
    chain.reverse();
    chain
}
