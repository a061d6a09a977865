//! Follows virtual calls and instantiations, each of which can give the other new methods to dispatch to.

use super::{Edge, Search, Task};
use crate::classfile::{Flags, Guards};
use crate::facts::{Member, MemberId, Shape, Signature};
use crate::link::hierarchy::Lookup;
use crate::link::reach::entries::is_annotated;
use crate::link::reach::likelihood::{Likelihood, Reached};
use crate::link::reach::marks::{Node, SeenId, Stage};
use crate::world::Item;

impl Search<'_> {
    /// Follows a virtual call. Returns the least sure of the marks that it offers.
    pub(super) fn call_virtual(
        &mut self,
        owner: Item,
        declarer: Item,
        id: MemberId,
        guards: Guards,
        edge: Edge,
    ) -> Reached {
        let mut least = edge.behind(guards).reached;
        let Some(class) = self.world.class(declarer).ok().filter(|_| !self.world.roots[declarer.root].in_jdk) else {
            return least;
        };
        let (method, receiver) = (class.members[id.index()], self.marks.intern(self.world, owner));
        let instantiated =
            self.marks.get(self.marks.node(receiver, Stage::Instantiated)).map(|mark| mark.reached.likelihood);
        self.offer_by_id(receiver, Stage::Loaded, edge.behind(guards));
        if !method.flags.intersects(Flags::ABSTRACT) {
            let as_sure_as_its_object = edge.behind(guards).at_most(instantiated.unwrap_or(Likelihood::Gated));
            self.offer(declarer, Stage::Runs(id), as_sure_as_its_object);
            least = as_sure_as_its_object.reached;
        }
        // A handler for everything around `task.run()` is there for any task, and guards none of them.
        let edge = edge.behind((guards - Guards::CATCHES_ALL) | Guards::BRANCH);
        let is_generic = method.flags.intersects(Flags::ABSTRACT) || !guards.intersects(Guards::CATCHES_ALL);
        self.call(receiver, method.signature, if is_generic { edge } else { edge.behind(guards) });
        least.at_most(Likelihood::Called)
    }

    pub(super) fn call(&mut self, receiver: SeenId, method: Signature, edge: Edge) {
        let edge = edge.at_most(Likelihood::Called);
        if let Some(caller) = edge.from
            && self.dispatcher.calls.enqueue(receiver, method, edge.reached.likelihood)
        {
            let call = Task::Call { receiver, method, caller, reached: edge.reached };
            self.queues[edge.reached.likelihood as usize].push_back(call);
        }
    }

    pub(super) fn dispatch(&mut self, receiver: SeenId, method: Signature, caller: Node, reached: Reached) {
        if !self.dispatcher.calls.process(receiver, method, caller) {
            return;
        }
        let edge = Edge { from: Some(caller), reached };
        if self.world.class(self.marks.item(receiver)).is_ok_and(Shape::is_interface) {
            match self.dispatcher.first_instance(receiver) {
                Some(instance) => self.dispatch_to(self.marks.item(instance), method, edge),
                None => self.dispatcher.keep_early_call(receiver, method, caller),
            }
        }
        let body_in = |class| {
            let class = self.world.class(self.marks.item(class)).ok()?;
            class.member_id(method).filter(|&id| is_dispatch_target(&class.members[id.index()]))
        };
        for target in self.dispatcher.targets(receiver, method, body_in) {
            self.offer_by_id(target.class, Stage::Runs(target.method), edge);
        }
    }

    /// Selects the method in one class. It may be inherited from a superclass that does not implement the interface.
    pub(super) fn dispatch_to(&mut self, instance: Item, method: Signature, edge: Edge) {
        if let Lookup::Found(declarer, id, _) = self.linker.hierarchy.member(instance, method) {
            self.offer(declarer, Stage::Runs(id), edge);
        }
    }

    /// True if no call after `edge` can improve the method's mark.
    fn runs_as_surely_as_a_call_can(&self, class: SeenId, method: MemberId, edge: Edge) -> bool {
        let mark = self.marks.get(self.marks.node(class, Stage::Runs(method)));
        mark.is_some_and(|mark| mark.reached.rank() <= (edge.reached.is_guessed, Likelihood::Called))
    }

    pub(super) fn instantiate(&mut self, item: Item, edge: Edge) {
        let (world, hierarchy) = (self.world, &self.linker.hierarchy);
        self.offer(item, Stage::Initialized, edge);
        // An annotated object is instantiated to be passed to a framework.
        if is_annotated(world, item) {
            self.offer(item, Stage::Reflected, edge.at_most(Likelihood::Reflected));
        }
        self.inject_fields(item, edge.at_most(Likelihood::Reflected));
        let is_foreign = |other: Item| {
            let placed = &world.roots[other.root];
            placed.in_jdk || (placed.root.is_platform && !world.roots[item.root].root.is_platform)
        };
        let types = hierarchy.types(item);
        let foreign: Vec<&Shape> =
            types.iter().filter(|(other, _)| is_foreign(*other)).map(|&(_, class)| class).collect();
        // A container whose jars are not available may call anything.
        let has_unknown_callers = !hierarchy.is_complete(item);
        let is_called_back =
            |method: Signature| has_unknown_callers || foreign.iter().any(|class| class.member(method).is_some());
        let followed = types.iter().filter(|(other, _)| !world.roots[other.root].in_jdk);
        let ids = followed.map(|&(other, _)| self.marks.intern(world, other)).collect();

        let edge = edge.at_most(Likelihood::Called);
        for id in self.dispatcher.add_instance(ids) {
            for (method, caller) in self.dispatcher.take_early_calls(id) {
                self.dispatch_to(item, method, Edge { from: Some(caller), ..edge });
            }
            let declarer = self.marks.item(id);
            let members = world.class(declarer).into_iter().flat_map(Shape::numbered_members);
            for (method, member) in members.filter(|(_, member)| is_dispatch_target(member)) {
                if self.runs_as_surely_as_a_call_can(id, method, edge) {
                    continue;
                }
                if !is_foreign(declarer) && is_called_back(member.signature) {
                    self.offer_by_id(id, Stage::Runs(method), edge);
                } else if let Some(caller) = self.dispatcher.add_override(id, method, member.signature) {
                    self.offer_by_id(id, Stage::Runs(method), Edge { from: Some(caller), ..edge });
                }
            }
        }
    }
}

fn is_dispatch_target(member: &Member) -> bool {
    member.is_virtual() && !member.flags.intersects(Flags::ABSTRACT)
}
