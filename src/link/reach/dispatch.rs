//! The core of Rapid Type Analysis: matches virtual calls with the methods of instantiated classes.

use super::chains::Chains;
use super::likelihood::Likelihood;
use super::marks::{Node, SeenId};
use crate::facts::{MemberId, Signature};
use foldhash::HashMap;
use std::collections::hash_map::Entry;
use std::num::NonZeroU32;
use std::ops::Range;

/// A method of an instantiated class that no call has dispatched to yet.
#[derive(Clone, Copy)]
pub struct Override {
    pub class: SeenId,
    pub method: MemberId,
}

/// A virtual call: its receiver type and its method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Call(SeenId, Signature);

#[derive(Debug, Clone, Copy)]
enum State {
    /// The surest queue that it waits in.
    Queued(Likelihood),
    /// Its position in the order in which calls were processed, and its caller.
    Processed(NonZeroU32, Node),
}

/// The virtual calls in reachable code.
#[derive(Debug, Default)]
pub struct Calls {
    states: HashMap<Call, State>,
    processed: u32,
    /// By a method's number, a bit for each type that it is called on. Many types share a bit.
    receivers: Vec<u8>,
}

fn bit_of(receiver: SeenId) -> u8 {
    1 << (receiver.raw() % u8::BITS)
}

impl Calls {
    /// Records a call. Returns true if it needs queueing: it is new, or surer than when it was queued.
    pub fn enqueue(&mut self, receiver: SeenId, method: Signature, likelihood: Likelihood) -> bool {
        match self.states.entry(Call(receiver, method)) {
            Entry::Occupied(known) if !matches!(*known.get(), State::Queued(queue) if queue > likelihood) => false,
            entry => {
                entry.insert_entry(State::Queued(likelihood));
                true
            }
        }
    }

    /// Marks a queued call as processed. Returns false if it was processed before.
    pub fn process(&mut self, receiver: SeenId, method: Signature, caller: Node) -> bool {
        let Some(state @ State::Queued(_)) = self.states.get_mut(&Call(receiver, method)) else { return false };
        *state = State::Processed(NonZeroU32::MIN.saturating_add(self.processed), caller);
        self.processed += 1;
        self.receivers.resize(self.receivers.len().max(method.index() + 1), 0);
        self.receivers[method.index()] |= bit_of(receiver);
        true
    }

    /// The first caller of this method on one of these types.
    pub fn caller(&self, method: Signature, receivers: &[SeenId]) -> Option<Node> {
        let bits = *self.receivers.get(method.index()).filter(|&&bits| bits != 0)?;
        let processed_on = |&receiver: &SeenId| match self.states.get(&Call(receiver, method))? {
            &State::Processed(position, caller) => Some((position, caller)),
            State::Queued(_) => None,
        };
        let candidates = receivers.iter().filter(|&&receiver| bits & bit_of(receiver) != 0);
        candidates.filter_map(processed_on).min().map(|(_, caller)| caller)
    }
}

/// The instantiated classes, by each of their types.
#[derive(Default)]
struct Instances {
    /// The types of the instantiated classes, end to end. Each class comes before its supertypes.
    types: Vec<SeenId>,
    /// For each type whose methods have been added, those of the first class that was instantiated as one.
    live: Vec<Range<u32>>,
    /// For each type, whether several classes were instantiated as one.
    has_several: Vec<bool>,
}

impl Instances {
    /// The first class that was instantiated as this type, then its supertypes. Empty if there is none.
    fn first_as(&self, class: SeenId) -> &[SeenId] {
        self.live.get(class.index()).map_or(&[], |range| &self.types[range.start as usize..range.end as usize])
    }

    fn add(&mut self, types: Vec<SeenId>) -> Vec<SeenId> {
        let new: Vec<SeenId> = types.iter().copied().filter(|&class| self.first_as(class).is_empty()).collect();
        self.has_several
            .resize(self.has_several.len().max(types.iter().max().map_or(0, |&last| last.index() + 1)), false);
        types.iter().filter(|class| !new.contains(class)).for_each(|&class| self.has_several[class.index()] = true);
        let start = self.types.len() as u32;
        self.types.extend(types);
        for &class in &new {
            self.live.resize(self.live.len().max(class.index() + 1), 0..0);
            self.live[class.index()] = start..self.types.len() as u32;
        }
        new
    }
}

#[derive(Default)]
pub struct Dispatcher {
    pub calls: Calls,
    waiting: Chains<Override>,
    instances: Instances,
    /// The calls on each interface that has no instance yet.
    early_calls: HashMap<SeenId, Vec<(Signature, Node)>>,
}

impl Dispatcher {
    pub fn first_instance(&self, class: SeenId) -> Option<SeenId> {
        self.instances.first_as(class).first().copied()
    }

    pub fn keep_early_call(&mut self, interface: SeenId, method: Signature, caller: Node) {
        self.early_calls.entry(interface).or_default().push((method, caller));
    }

    pub fn take_early_calls(&mut self, interface: SeenId) -> Vec<(Signature, Node)> {
        self.early_calls.remove(&interface).unwrap_or_default()
    }

    /// The methods that this call is the first to dispatch to, and perhaps some that an earlier call dispatched to.
    pub fn targets(
        &mut self,
        receiver: SeenId,
        method: Signature,
        body_in: impl Fn(SeenId) -> Option<MemberId>,
    ) -> Vec<Override> {
        let instances = &self.instances;
        let types = instances.first_as(receiver);
        // Thousands of classes may wait with a method such as `apply`, and most calls are on a type that has one.
        if types.is_empty() || !instances.has_several[receiver.index()] {
            let first_instantiated = types.iter().filter(|&&class| instances.first_as(class)[0] == types[0]);
            return first_instantiated.filter_map(|&class| Some(Override { class, method: body_in(class)? })).collect();
        }
        self.waiting.extract(method.index(), |one| instances.first_as(one.class).contains(&receiver))
    }

    /// Records an instantiated class with its supertypes. Returns those of them that had no instance before.
    pub fn add_instance(&mut self, types: Vec<SeenId>) -> Vec<SeenId> {
        self.instances.add(types)
    }

    /// Records a method of a type that has just got its first instance. Returns a caller, if there is one already.
    pub fn add_override(&mut self, class: SeenId, method: MemberId, signature: Signature) -> Option<Node> {
        let caller = self.calls.caller(signature, self.instances.first_as(class));
        if caller.is_none() {
            self.waiting.push(signature.index(), Override { class, method });
        }
        caller
    }
}

#[test]
fn the_first_caller_is_found_however_many_types_a_method_is_called_on() {
    let (mut calls, method) = (Calls::default(), Signature::of("apply", "()V"));
    for receiver in (0..=20).map(SeenId::new) {
        assert!(
            calls.enqueue(receiver, method, Likelihood::Gated) && calls.enqueue(receiver, method, Likelihood::Called)
        );
        assert!(!calls.enqueue(receiver, method, Likelihood::Called));
    }
    assert!((0..20).map(SeenId::new).all(|receiver| calls.process(
        receiver,
        method,
        Node::new(100 + receiver.index())
    ) && !calls.process(receiver, method, Node::new(0))));
    for (receivers, expected) in [([3, 2], Some(102)), ([9, 7], Some(107)), ([19, 8], Some(108)), ([20, 21], None)] {
        assert_eq!(calls.caller(method, &receivers.map(SeenId::new)), expected.map(Node::new), "{receivers:?}");
    }
}
