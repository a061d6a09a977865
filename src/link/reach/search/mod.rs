//! The worklist of Rapid Type Analysis. It follows the surest paths first, so each node is marked with its best.
//!
//! The JDK's code is not followed. Whatever overrides one of its methods is assumed to be called.

mod code;
mod followed;
mod objects;
mod reflection;
mod start_up;

use super::dispatch::{Calls, Dispatcher};
use super::entries::{Entries, Entry, EntryKind};
use super::likelihood::{Likelihood, Reached};
use super::marks::{Mark, Marks, Node, SeenId, Stage};
use crate::classfile::{Flags, Guards};
use crate::facts::{ClassName, Member, Shape, Signature};
use crate::link::configuration::conditions_hold;
use crate::link::linker::Linker;
use crate::link::links::Links;
use crate::link::progress::Progress;
use crate::model::LoaderId;
use crate::resolve::{define, find_class};
use crate::world::{Item, World};
use foldhash::{HashMap, HashSet};
use followed::Followed;
use std::collections::VecDeque;

const SHORT_QUEUE: usize = 1 << 14;

enum Task {
    Visit(SeenId, Node),
    Call { receiver: SeenId, method: Signature, caller: Node, reached: Reached },
}

/// An edge of the call graph: the node that it comes from, which is none for an entry point, and how sure it is.
#[derive(Clone, Copy)]
struct Edge {
    from: Option<Node>,
    reached: Reached,
}

impl Edge {
    fn at_most(self, likelihood: Likelihood) -> Self {
        Self { reached: self.reached.at_most(likelihood), ..self }
    }

    fn behind(self, guards: Guards) -> Self {
        Self { reached: self.reached.behind(guards), ..self }
    }
}

struct Search<'a> {
    world: &'a World,
    linker: &'a Linker<'a>,
    initiator: LoaderId,
    /// The classes that a launcher starts, without a container's own if there is another.
    mains: Vec<Item>,
    switched_on: Vec<start_up::SwitchedOn>,
    providers: &'a HashMap<ClassName, Vec<Item>>,
    for_the_jdk: HashMap<&'static str, Vec<Item>>,
    services_asked: HashSet<(ClassName, Likelihood)>,
    marks: Marks,
    dispatcher: Dispatcher,
    queues: [VecDeque<Task>; Likelihood::ALL.len()],
    followed: Followed,
    /// Abstract types that code casts to, each with the first edge that does.
    casts: Vec<(SeenId, Edge)>,
    cast_to: HashSet<SeenId>,
    /// True while instances are assumed for casts. No node is marked twice then, or its path could become cyclic.
    is_assuming: bool,
}

pub fn search<'a>(
    linker: &'a Linker<'a>,
    links: &Links,
    initiator: LoaderId,
    entries: &'a Entries,
    progress: &Progress,
) -> (Marks, Calls) {
    let launched = entries.known.iter().filter(|entry| entry.kind == EntryKind::Launched).map(|entry| entry.class);
    let mut mains: Vec<Item> = launched.collect();
    let is_a_containers = |main: &Item| linker.world.roots[main.root].root.is_platform;
    if !mains.iter().all(is_a_containers) {
        mains.retain(|main| !is_a_containers(main));
    }
    let mut search = Search {
        world: linker.world,
        linker,
        initiator,
        mains,
        switched_on: start_up::switched_on(linker.world, initiator),
        providers: &entries.providers,
        for_the_jdk: entries.for_the_jdk.clone(),
        services_asked: HashSet::default(),
        marks: Marks::default(),
        dispatcher: Dispatcher::default(),
        queues: Default::default(),
        followed: Followed::default(),
        casts: Vec::new(),
        cast_to: HashSet::default(),
        is_assuming: false,
    };
    for (entries, is_guessed) in [(&entries.known, false), (&entries.guessed, true)] {
        entries.iter().for_each(|entry| search.enter(entry, is_guessed));
        search.run(progress);
        search.is_assuming = true;
        search.assume_instances(links);
        search.run(progress);
        search.is_assuming = false;
    }
    (search.marks, search.dispatcher.calls)
}

impl Search<'_> {
    fn next_task(&mut self) -> Option<(usize, Task)> {
        let (likelihood, queue) = self.queues.iter_mut().enumerate().find(|(_, queue)| !queue.is_empty())?;
        // The queues are longest early on, and the marks at the end.
        if queue.capacity() > SHORT_QUEUE.max(3 * queue.len()) {
            queue.shrink_to(queue.len() * 3 / 2);
        }
        Some((likelihood, queue.pop_front()?))
    }

    fn run(&mut self, progress: &Progress) {
        while let Some((likelihood, task)) = self.next_task().filter(|_| !progress.is_cancelled()) {
            match task {
                Task::Visit(class, node) => self.visit(class, node, likelihood),
                Task::Call { receiver, method, caller, reached } => self.dispatch(receiver, method, caller, reached),
            }
        }
    }

    fn enter(&mut self, entry: &Entry, is_guessed: bool) {
        let edge = Edge { from: None, reached: Reached::new(entry.likelihood, is_guessed) };
        match entry.kind {
            EntryKind::Instantiated => self.offer(entry.class, Stage::Reflected, edge),
            EntryKind::Launched => {
                let is_main =
                    |member: &Member| member.is_method() && matches!(member.name(), "main" | "premain" | "agentmain");
                for (item, class) in self.linker.hierarchy.types(entry.class) {
                    for (id, main) in class.numbered_members().filter(|(_, member)| is_main(member)) {
                        self.offer(item, Stage::Runs(id), edge);
                        if !main.flags.intersects(Flags::STATIC) {
                            self.offer(entry.class, Stage::Reflected, edge);
                        }
                    }
                }
                self.offer(entry.class, Stage::Initialized, edge);
            }
            EntryKind::AllMethods => {
                let members = self.world.class(entry.class).into_iter().flat_map(Shape::numbered_members);
                for (id, _) in members.filter(|(_, member)| member.is_method()) {
                    self.offer(entry.class, Stage::Runs(id), edge);
                }
                self.offer(entry.class, Stage::Instantiated, edge);
                self.offer(entry.class, Stage::Reflected, edge);
            }
        }
    }

    /// Marks and queues a node, unless it is already reached at least as surely.
    #[inline]
    fn offer(&mut self, item: Item, stage: Stage, edge: Edge) {
        if !self.world.roots[item.root].in_jdk {
            let class = self.marks.intern(self.world, item);
            self.offer_by_id(class, stage, edge);
        }
    }

    #[inline]
    fn offer_by_id(&mut self, class: SeenId, stage: Stage, Edge { from, reached }: Edge) {
        let node = self.marks.node(class, stage);
        let is_better = |mark: Mark| !self.is_assuming && reached.rank() < mark.reached.rank();
        if self.marks.get(node).is_none_or(is_better) {
            self.marks.set(node, Mark { reached, from: from.unwrap_or(node) });
            self.queues[reached.likelihood as usize].push_back(Task::Visit(class, node));
        }
    }

    fn visit(&mut self, id: SeenId, node: Node, queue: usize) {
        // A surer path has put it in an earlier queue too.
        let Some(mark) = self.marks.get(node).filter(|mark| mark.reached.likelihood as usize == queue) else { return };
        let (item, stage) = (self.marks.item(id), self.marks.stage_of(id, node));
        let edge = Edge { from: Some(node), reached: mark.reached };
        let Ok(class) = self.world.class(item) else { return self.offer_by_id(id, Stage::Loaded, edge) };
        match stage {
            Stage::Loaded => class.supertypes().for_each(|name| self.offer_named(item, name, Stage::Loaded, edge)),
            Stage::Reflected if !conditions_hold(self.world, item, self.world.code(item).uses_of_class()) => {}
            _ if define(self.world, item).is_err() => self.offer_by_id(id, Stage::Loaded, edge),
            Stage::Initialized => {
                self.offer_by_id(id, Stage::Loaded, edge);
                class.superclass.into_iter().for_each(|name| self.offer_named(item, name, Stage::Initialized, edge));
                class.initializer().into_iter().for_each(|method| self.offer_by_id(id, Stage::Runs(method), edge));
                self.start_framework(item, edge);
            }
            Stage::Instantiated => self.instantiate(item, edge),
            Stage::Reflected => self.reflect(item, class, edge),
            Stage::Runs(method) => {
                self.offer_by_id(id, Stage::Initialized, edge);
                let edge = Edge { reached: mark.reached.one_call_down(), ..edge };
                self.world.code(item).uses_of(method).iter().for_each(|&one| self.follow(id, item, class, one, edge));
            }
        }
    }

    fn offer_named(&mut self, user: Item, name: ClassName, stage: Stage, edge: Edge) {
        if let Some(item) = find_class(self.world, self.world.loader_of(user), name) {
            self.offer(item, stage, edge);
        }
    }
}
