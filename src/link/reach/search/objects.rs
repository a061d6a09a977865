//! Virtual calls, and the objects that they can land on.

use super::{Search, Step, Task};
use crate::classfile::{Flags, Guards};
use crate::facts::{Member, MemberId, Shape, Signature};
use crate::link::hierarchy::Lookup;
use crate::link::reach::entries::is_annotated;
use crate::link::reach::likelihood::{Likelihood, Reached};
use crate::link::reach::marks::{ClassId, Node, Stage};
use crate::world::Item;

impl Search<'_> {
    /// Gives the least sure of the marks that it offers.
    pub(super) fn call_virtual(
        &mut self,
        owner: Item,
        declarer: Item,
        id: MemberId,
        guards: Guards,
        step: Step,
    ) -> Reached {
        let mut least = step.behind(guards).reached;
        let Some(class) = self.world.class(declarer).ok().filter(|_| !self.world.roots[declarer.root].in_jdk) else {
            return least;
        };
        let (method, receiver) = (class.members[id as usize], self.marks.meet(self.world, owner));
        let is_made =
            self.marks.get(self.marks.node(receiver, Stage::Instantiated)).map(|mark| mark.reached.likelihood);
        self.offer_met(receiver, Stage::Loaded, step.behind(guards));
        if !method.flags.has(Flags::ABSTRACT) {
            let as_sure_as_its_object = step.behind(guards).at_most(is_made.unwrap_or(Likelihood::Gated));
            self.offer(declarer, Stage::Runs(id), as_sure_as_its_object);
            least = as_sure_as_its_object.reached;
        }
        // A handler for everything around `task.run()` is there for any task, and guards none of them.
        let step = step.behind(Guards(guards.0 & !Guards::CATCHES_ALL).with(Guards::BRANCH));
        let is_generic = method.flags.has(Flags::ABSTRACT) || !guards.has(Guards::CATCHES_ALL);
        self.call(receiver, method.signature, if is_generic { step } else { step.behind(guards) });
        least.at_most(Likelihood::Called)
    }

    pub(super) fn call(&mut self, receiver: ClassId, method: Signature, step: Step) {
        let step = step.at_most(Likelihood::Called);
        if let Some(caller) = step.from
            && self.dispatcher.calls.announce(receiver, method, step.reached.likelihood)
        {
            let call = Task::Call { receiver, method, caller, reached: step.reached };
            self.queues[step.reached.likelihood as usize].push_back(call);
        }
    }

    pub(super) fn dispatch(&mut self, receiver: ClassId, method: Signature, caller: Node, reached: Reached) {
        if !self.dispatcher.calls.make(receiver, method, caller) {
            return;
        }
        let step = Step { from: Some(caller), reached };
        if self.world.class(self.marks.item(receiver)).is_ok_and(Shape::is_interface) {
            match self.dispatcher.first_instance(receiver) {
                Some(instance) => self.land_on(self.marks.item(instance), method, step),
                None => self.dispatcher.keep_early_call(receiver, method, caller),
            }
        }
        let body_in = |class| {
            let class = self.world.class(self.marks.item(class)).ok()?;
            class.member_id(method).filter(|&id| can_be_landed_on(&class.members[id as usize]))
        };
        for landed in self.dispatcher.land(receiver, method, body_in) {
            self.offer_met(landed.class, Stage::Runs(landed.method), step);
        }
    }

    /// A class may implement an interface with a method of a superclass that knows nothing of it.
    pub(super) fn land_on(&mut self, instance: Item, method: Signature, step: Step) {
        if let Lookup::Found(declarer, id, _) = self.linker.hierarchy.member(instance, method) {
            self.offer(declarer, Stage::Runs(id), step);
        }
    }

    /// Then no call that comes after `step` can better its mark.
    fn runs_as_surely_as_a_call_can(&self, class: ClassId, method: MemberId, step: Step) -> bool {
        let mark = self.marks.get(self.marks.node(class, Stage::Runs(method)));
        mark.is_some_and(|mark| mark.reached.rank() <= (step.reached.is_guessed, Likelihood::Called))
    }

    pub(super) fn instantiate(&mut self, item: Item, step: Step) {
        let (world, hierarchy) = (self.world, &self.linker.hierarchy);
        self.offer(item, Stage::Initialized, step);
        // An annotated object is made to be handed to a framework.
        if is_annotated(world, item) {
            self.offer(item, Stage::Reflected, step.at_most(Likelihood::Reflected));
        }
        self.inject_fields(item, step.at_most(Likelihood::Reflected));
        let is_foreign = |other: Item| {
            let placed = &world.roots[other.root];
            placed.in_jdk || (placed.root.is_platform && !world.roots[item.root].root.is_platform)
        };
        let types = hierarchy.types(item);
        let foreign: Vec<&Shape> =
            types.iter().filter(|(other, _)| is_foreign(*other)).map(|&(_, class)| class).collect();
        // A container whose jars are not at hand may call anything.
        let has_unknown_callers = !hierarchy.is_complete(item);
        let is_called_back =
            |method: Signature| has_unknown_callers || foreign.iter().any(|class| class.member(method).is_some());
        let followed = types.iter().filter(|(other, _)| !world.roots[other.root].in_jdk);
        let ids = followed.map(|&(other, _)| self.marks.meet(world, other)).collect();

        let step = step.at_most(Likelihood::Called);
        for id in self.dispatcher.add_instance(ids) {
            for (method, caller) in self.dispatcher.take_early_calls(id) {
                self.land_on(item, method, Step { from: Some(caller), ..step });
            }
            let declarer = self.marks.item(id);
            let members = world.class(declarer).into_iter().flat_map(Shape::numbered_members);
            for (method, member) in members.filter(|(_, member)| can_be_landed_on(member)) {
                if self.runs_as_surely_as_a_call_can(id, method, step) {
                    continue;
                }
                if !is_foreign(declarer) && is_called_back(member.signature) {
                    self.offer_met(id, Stage::Runs(method), step);
                } else if let Some(caller) = self.dispatcher.add_override(id, method, member.signature) {
                    self.offer_met(id, Stage::Runs(method), Step { from: Some(caller), ..step });
                }
            }
        }
    }
}

fn can_be_landed_on(member: &Member) -> bool {
    member.is_virtual() && !member.flags.has(Flags::ABSTRACT)
}
