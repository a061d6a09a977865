//! Decides when a value from a running process can be believed, and retries until then.
//!
//! Items are read in batches. Each batch starts with an empty cache, and the collector's state is read before and
//! after it. A batch is *quiet* if no collection touched it. A value is accepted when two batches agree on it,
//! provided that one was quiet or a new collection began between them: within a single pause, a half-moved heap
//! can give the same wrong value twice.

use super::hotspot::{ClassEntry, CollectorState, Hotspot, JavaThread, LoaderData, Relocation};
use super::memory::{Address, Read};
use foldhash::HashSet;
use std::cell::Cell;
use std::time::Duration;

/// The total time that one read may spend waiting for the collector.
const PATIENCE: Duration = Duration::from_secs(5);
const FIRST_WAIT: Duration = Duration::from_micros(250);
const LONGEST_WAIT: Duration = Duration::from_millis(40);
/// An item is given up once its unsuccessful tries have cost this much. A try in an unchanged pause is free.
const RETRY_BUDGET: u32 = 48;
const COST_OF_A_QUIET_TRY: u32 = 6;
const COST_OF_A_DISTURBED_TRY: u32 = 1;

/// Something in one of the JVM's lists, which may cease to exist during a read.
pub trait Item: Copy {
    /// How many are read in one batch. A larger batch shares more of the cache, but is less often quiet.
    const BATCH_SIZE: usize;

    /// The list entry that it ends with.
    fn anchor(self) -> Address;

    /// The entries of that list now.
    fn anchors(vm: &Hotspot) -> Read<HashSet<Address>> {
        Ok(vm.loader_data()?.into_iter().map(|data| data.0).collect())
    }
}

impl Item for LoaderData {
    const BATCH_SIZE: usize = 64;

    fn anchor(self) -> Address {
        self.0
    }
}

impl Item for ClassEntry {
    const BATCH_SIZE: usize = 256;

    fn anchor(self) -> Address {
        self.data.0
    }
}

impl Item for JavaThread {
    const BATCH_SIZE: usize = 64;

    fn anchor(self) -> Address {
        self.0
    }

    fn anchors(vm: &Hotspot) -> Read<HashSet<Address>> {
        Ok(vm.threads()?.into_iter().map(|thread| thread.0).collect())
    }
}

/// Whether the program can change a value while it is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mutability {
    /// It was complete before it was found, so only a collector can disturb it, and one quiet batch is enough.
    Fixed,
    Changing,
}

/// The values of some items. Items that ceased to exist are in neither list.
pub struct Confirmed<I, V> {
    /// In the order in which the items were given.
    pub values: Vec<(I, V)>,
    pub failed: Vec<I>,
}

/// The collector's state before and after a batch.
#[derive(Clone, Copy)]
struct Batch {
    before: CollectorState,
    after: CollectorState,
}

impl Batch {
    fn is_quiet(self) -> bool {
        self.before == self.after && !self.before.is_paused
    }

    /// True if one pause cannot have misled both this batch and an earlier one.
    fn is_independent_of(self, earlier: Self) -> bool {
        self.is_quiet() || earlier.is_quiet() || self.before.collections != earlier.after.collections
    }
}

/// An item without an accepted value yet.
struct Pending<I, V> {
    position: usize,
    item: I,
    /// The latest value that made sense, and where it was first seen.
    candidate: Option<(V, Batch)>,
    last_try: Option<Batch>,
    cost: u32,
}

impl<I, V: PartialEq> Pending<I, V> {
    /// Takes the outcome of one try, and returns the value if it is now accepted.
    fn update(&mut self, outcome: Read<V>, batch: Batch, needs_two_reads: bool) -> Option<V> {
        if batch.is_quiet() {
            self.cost += COST_OF_A_QUIET_TRY;
        } else if self.last_try.is_none_or(|last| last.after.collections != batch.after.collections) {
            self.cost += COST_OF_A_DISTURBED_TRY;
        }
        self.last_try = Some(batch);
        let value = outcome.ok()?;
        match &self.candidate {
            _ if batch.is_quiet() && !needs_two_reads => Some(value),
            Some((candidate, earlier)) if *candidate == value => batch.is_independent_of(*earlier).then_some(value),
            _ => {
                self.candidate = Some((value, batch));
                None
            }
        }
    }
}

/// Reads items until their values can be believed.
pub struct Confirmer<'a> {
    vm: &'a Hotspot<'a>,
    patience: Cell<Duration>,
}

impl<'a> Confirmer<'a> {
    pub fn new(vm: &'a Hotspot<'a>) -> Self {
        Self { vm, patience: Cell::new(PATIENCE) }
    }

    /// False once the collector has used up the time that a read may wait.
    pub fn has_patience(&self) -> bool {
        !self.patience.get().is_zero()
    }

    /// Reads each item. `read` also gets a memo, which lasts for one batch.
    pub fn each<I: Item, V: PartialEq, Memo: Default>(
        &self,
        items: impl IntoIterator<Item = I>,
        mutability: Mutability,
        read: impl Fn(I, &mut Memo) -> Read<V>,
    ) -> Read<Confirmed<I, V>> {
        let moves_between_pauses = !matches!(self.vm.layout.collector.relocation, Relocation::InPauses);
        let needs_two_reads = mutability == Mutability::Changing || moves_between_pauses;
        let (mut accepted, mut failed) = (Vec::new(), Vec::new());
        let new = |(position, item)| Pending { position, item, candidate: None, last_try: None, cost: 0 };
        let mut pending = self.pass(items.into_iter().enumerate().map(new), needs_two_reads, &read, &mut accepted)?;
        let mut wait = FIRST_WAIT;
        while !pending.is_empty() {
            pending = self.pass(pending.into_iter(), needs_two_reads, &read, &mut accepted)?;
            if pending.is_empty() {
                break;
            }
            let anchors = I::anchors(self.vm)?;
            pending.retain(|pending| anchors.contains(&pending.item.anchor()));
            let is_out_of_time = !self.has_patience();
            let given_up = pending.extract_if(.., |pending| is_out_of_time || pending.cost >= RETRY_BUDGET);
            failed.extend(given_up.map(|pending| pending.item));
            if !pending.is_empty() {
                self.vm.memory.wait(wait);
                self.patience.set(self.patience.get().saturating_sub(wait));
                wait = LONGEST_WAIT.min(wait * 3 / 2);
            }
        }
        accepted.sort_unstable_by_key(|(position, ..)| *position);
        Ok(Confirmed { values: accepted.into_iter().map(|(_, item, value)| (item, value)).collect(), failed })
    }

    /// Tries each item once, and returns those that are still pending.
    fn pass<I: Item, V: PartialEq, Memo: Default>(
        &self,
        mut items: impl Iterator<Item = Pending<I, V>>,
        needs_two_reads: bool,
        read: &impl Fn(I, &mut Memo) -> Read<V>,
        accepted: &mut Vec<(usize, I, V)>,
    ) -> Read<Vec<Pending<I, V>>> {
        let mut still_pending = Vec::new();
        loop {
            let before = self.vm.collector_state()?;
            // The cache serves the collector's block too, which may hold other data that must be read later.
            self.vm.clear();
            let members: Vec<_> = items.by_ref().take(I::BATCH_SIZE).collect();
            if members.is_empty() {
                return Ok(still_pending);
            }
            let mut memo = Memo::default();
            let outcomes: Vec<_> = members.iter().map(|member| read(member.item, &mut memo)).collect();
            let batch = Batch { before, after: self.vm.collector_state()? };
            for (mut member, outcome) in members.into_iter().zip(outcomes) {
                match member.update(outcome, batch, needs_two_reads) {
                    Some(value) => accepted.push((member.position, member.item, value)),
                    None => still_pending.push(member),
                }
            }
        }
    }
}
