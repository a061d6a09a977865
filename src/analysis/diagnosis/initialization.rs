//! Follows a static initializer to the first reference that would make it fail.

use crate::classfile::{Guards, Usage};
use crate::facts::{MemberId, Signature};
use crate::link::{BrokenLink, Linker};
use crate::resolve::find_class;
use crate::world::Item;
use foldhash::HashSet;
use std::collections::VecDeque;

pub const INITIALIZER: &str = "<clinit>";
const MAX_METHODS: usize = 5000;

/// What initializing one class runs, the nearest first. Overrides and guarded code are left out.
pub struct Initialization<'a> {
    linker: &'a Linker<'a>,
    pub initialized: HashSet<Item>,
    methods: Vec<(Item, Signature)>,
    pending: VecDeque<(Item, MemberId)>,
}

fn is_unguarded(guards: Guards) -> bool {
    !guards.intersects(Guards::GATE | Guards::CATCHES_ABSENCE | Guards::CATCHES_MISMATCH | Guards::CATCHES_ALL)
}

impl<'a> Initialization<'a> {
    pub fn of(linker: &'a Linker<'a>, class: Item) -> Self {
        let mut run = Self { linker, initialized: HashSet::default(), methods: Vec::new(), pending: VecDeque::new() };
        let mut seen = HashSet::default();
        run.initialize(class);
        while let Some(method) = run.pending.pop_front().filter(|_| seen.len() < MAX_METHODS) {
            if seen.insert(method) {
                run.follow(method);
            }
        }
        run
    }

    fn initialize(&mut self, class: Item) {
        for (item, shape) in self.linker.hierarchy.types(class) {
            if !self.linker.world.roots[item.root].in_jdk && self.initialized.insert(item) {
                self.pending.extend(shape.member_id(Signature::of(INITIALIZER, "()V")).map(|method| (item, method)));
            }
        }
    }

    fn follow(&mut self, (class, method): (Item, MemberId)) {
        let (world, loader) = (self.linker.world, self.linker.world.loader_of(class));
        self.methods.extend(world.class(class).map(|shape| (class, shape.members[method.index()].signature)));
        for used in world.code(class).uses_of(method).iter().filter(|used| is_unguarded(used.guards())) {
            let Some(reference) = used.reference() else { continue };
            if matches!(reference.usage(), Usage::New | Usage::Field { .. } | Usage::Call { .. }) {
                find_class(world, loader, reference.owner()).into_iter().for_each(|owner| self.initialize(owner));
                let called = self.linker.resolve(loader, reference).member;
                self.pending.extend(called.filter(|(declarer, _)| !world.roots[declarer.root].in_jdk));
            }
        }
    }

    /// Prefers a reference that is not inside a branch.
    pub fn first_broken_link(&self) -> Option<BrokenLink> {
        let mut classes = HashSet::default();
        let each_class = self.methods.iter().map(|&(class, _)| class).filter(|&class| classes.insert(class));
        let position = |link: &BrokenLink| {
            self.methods
                .iter()
                .position(|&(class, method)| class == link.caller.class && link.caller.method == Some(method))
        };
        let links = each_class.flat_map(|class| self.linker.broken_links(class));
        let fatal = links.filter(|link| is_unguarded(link.guards) && link.usage.is_some_and(Usage::is_linked));
        let placed = fatal.filter_map(|link| Some(((link.guards.intersects(Guards::BRANCH), position(&link)?), link)));
        placed.min_by_key(|(order, _)| *order).map(|(_, link)| link)
    }
}
