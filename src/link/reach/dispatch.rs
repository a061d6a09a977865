//! Matches virtual calls with the methods that they can land on: those of classes that are instantiated.

use super::chains::Chains;
use super::likelihood::Likelihood;
use super::marks::{ClassId, Node};
use crate::facts::{MemberId, Signature};
use foldhash::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

/// A method of an instantiated class that no call has landed on yet.
#[derive(Clone, Copy)]
pub struct Override {
    pub class: ClassId,
    pub method: MemberId,
}

/// Some methods, such as `apply`, are called on thousands of types.
const LONGEST_LIST: usize = 8;

#[derive(Debug, Default)]
pub struct Calls {
    /// For each method, the first types that it is called on, each with its first caller.
    by_method: Chains<(ClassId, Node)>,
    /// The others, each with its place in the order in which they came.
    later: HashMap<Call, (u32, Node)>,
}

impl Calls {
    fn add(&mut self, receiver: ClassId, method: Signature, caller: Node) {
        if self.by_method.of(method.index()).count() < LONGEST_LIST {
            self.by_method.push(method.index(), (receiver, caller));
        } else {
            self.later.insert(Call(receiver, method), (self.later.len() as u32, caller));
        }
    }

    /// The first caller of this method on one of these types.
    pub fn caller(&self, method: Signature, receivers: &[ClassId]) -> Option<Node> {
        let mut listed = 0;
        for (receiver, caller) in self.by_method.of(method.index()) {
            if receivers.contains(&receiver) {
                return Some(caller);
            }
            listed += 1;
        }
        if listed < LONGEST_LIST {
            return None;
        }
        let later = receivers.iter().filter_map(|&receiver| self.later.get(&Call(receiver, method)));
        later.min().map(|&(_, caller)| caller)
    }
}

#[derive(Default)]
struct Instances {
    /// The types of the instantiated classes, end to end. Each class comes before its supertypes.
    types: Vec<ClassId>,
    /// For each type whose methods have been added, those of the first class that was instantiated as one.
    live: Vec<Range<u32>>,
}

impl Instances {
    /// The first class that was instantiated as this type, then its supertypes. Empty if there is none.
    fn first_as(&self, class: ClassId) -> &[ClassId] {
        self.live.get(class as usize).map_or(&[], |range| &self.types[range.start as usize..range.end as usize])
    }

    fn add(&mut self, types: Vec<ClassId>) -> Vec<ClassId> {
        let new: Vec<ClassId> = types.iter().copied().filter(|&class| self.first_as(class).is_empty()).collect();
        let start = self.types.len() as u32;
        self.types.extend(types);
        for &class in &new {
            self.live.resize(self.live.len().max(class as usize + 1), 0..0);
            self.live[class as usize] = start..self.types.len() as u32;
        }
        new
    }
}

/// Its receiver and its method. It is not aligned, so that with its likelihood it takes nine bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, packed)]
struct Call(ClassId, Signature);

#[derive(Default)]
pub struct Dispatcher {
    pub calls: Calls,
    /// Each call, with the surest queue that it waits in. `None` once its turn has come.
    seen: HashMap<Call, Option<Likelihood>>,
    waiting: Chains<Override>,
    instances: Instances,
    /// The calls on each interface that has no instance yet.
    early_calls: HashMap<ClassId, Vec<(Signature, Node)>>,
}

impl Dispatcher {
    /// Whether it is worth queueing: it is new, or surer than when it was queued.
    pub fn announce_call(&mut self, receiver: ClassId, method: Signature, likelihood: Likelihood) -> bool {
        match self.seen.entry(Call(receiver, method)) {
            Entry::Occupied(known) if *known.get() <= Some(likelihood) => false,
            entry => {
                entry.insert_entry(Some(likelihood));
                true
            }
        }
    }

    /// False if its turn has come before.
    pub fn begin_call(&mut self, receiver: ClassId, method: Signature) -> bool {
        self.seen.insert(Call(receiver, method), None).flatten().is_some()
    }

    pub fn first_instance(&self, class: ClassId) -> Option<ClassId> {
        self.instances.first_as(class).first().copied()
    }

    pub fn keep_early_call(&mut self, interface: ClassId, method: Signature, caller: Node) {
        self.early_calls.entry(interface).or_default().push((method, caller));
    }

    pub fn take_early_calls(&mut self, interface: ClassId) -> Vec<(Signature, Node)> {
        self.early_calls.remove(&interface).unwrap_or_default()
    }

    /// Gives the methods that this call is the first to land on.
    pub fn add_call(&mut self, receiver: ClassId, method: Signature, caller: Node) -> Vec<Override> {
        self.calls.add(receiver, method, caller);
        if self.first_instance(receiver).is_none() {
            return Vec::new();
        }
        self.waiting.extract(method.index(), |one| self.instances.first_as(one.class).contains(&receiver))
    }

    /// Takes a class with its supertypes. Gives those of them that had no instance before.
    pub fn add_instance(&mut self, types: Vec<ClassId>) -> Vec<ClassId> {
        self.instances.add(types)
    }

    /// Takes a method of a type that has just got its first instance. Gives a caller, if it has one already.
    pub fn add_override(&mut self, class: ClassId, method: MemberId, signature: Signature) -> Option<Node> {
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
    (0..20).for_each(|receiver| calls.add(receiver, method, 100 + receiver));
    for (receivers, expected) in [([3, 2], Some(102)), ([9, 7], Some(107)), ([19, 8], Some(108)), ([20, 21], None)] {
        assert_eq!(calls.caller(method, &receivers), expected, "{receivers:?}");
    }
}
