//! Entries by hash. A counting sort on hashes that the listings already have: no name is compared or copied.

use super::{Filed, SourceId};
use crate::model::IdRange;
use crate::source::EntryId;
use rayon::prelude::*;

/// A hash's leading bits pick a shard. Shards are built in parallel, and each fits a processor's cache.
const SHARD_BITS: u32 = 5;

pub enum Threads {
    All,
    /// The calling thread alone. While a scan runs, work for the pool would wait behind it.
    ThisOne,
}

pub struct Table(Vec<Shard>);

struct Shard {
    /// Every entry with its hash, grouped by the hash's next bits, by source within a group.
    slots: Vec<(u32, Filed)>,
    /// Group `i` is `slots[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    shift: u32,
}

fn shard_of(hash: u32) -> usize {
    (hash >> (u32::BITS - SHARD_BITS)) as usize
}

fn by_shard(mut sorted: &[(u32, EntryId)]) -> [&[(u32, EntryId)]; 1 << SHARD_BITS] {
    std::array::from_fn(|shard| {
        let len = sorted.iter().take_while(|&&(hash, _)| shard_of(hash) == shard).count();
        sorted.split_off(..len).unwrap_or_default()
    })
}

impl Table {
    /// Builds the table from each source's sorted hashes.
    pub fn new(sources: &[&[(u32, EntryId)]], threads: Threads) -> Self {
        let split: Vec<_> = match threads {
            Threads::All => sources.par_iter().map(|hashes| by_shard(hashes)).collect(),
            Threads::ThisOne => sources.iter().map(|hashes| by_shard(hashes)).collect(),
        };
        let build = |shard: usize| {
            let parts: Vec<_> = split.iter().map(|parts| parts[shard]).collect();
            Shard::new(&parts)
        };
        Self(match threads {
            Threads::All => (0..1 << SHARD_BITS).into_par_iter().map(build).collect(),
            Threads::ThisOne => (0..1 << SHARD_BITS).map(build).collect(),
        })
    }

    #[inline]
    pub fn with_hash(&self, hash: u32, sources: IdRange<SourceId>) -> impl Iterator<Item = Filed> {
        let shard = &self.0[shard_of(hash)];
        let slots = shard.between(&shard.bounds[shard.group_of(hash)..]);
        // Three hundred webapps may hold one name, and each asks for its own copy only.
        let from_first = &slots[slots.partition_point(|slot| slot.1.source < sources.start)..];
        let in_sources = from_first.iter().take_while(move |slot| slot.1.source < sources.end);
        in_sources.filter(move |slot| slot.0 == hash).map(|slot| slot.1)
    }

    /// The entries, grouped by hash.
    pub fn groups(&self) -> impl ParallelIterator<Item = &[(u32, Filed)]> {
        self.0.par_iter().flat_map_iter(|shard| shard.bounds.windows(2).map(|bounds| shard.between(bounds)))
    }
}

impl Shard {
    fn new(sources: &[&[(u32, EntryId)]]) -> Self {
        let total: usize = sources.iter().map(|hashes| hashes.len()).sum();
        let bits = (total / 4).max(2).ilog2();
        let (slots, bounds) = (vec![(0, Filed::default()); total], vec![0; (1 << bits) + 2]);
        let mut shard = Self { slots, bounds, shift: u32::BITS - bits };
        for &(hash, _) in sources.iter().copied().flatten() {
            let group = shard.group_of(hash);
            shard.bounds[group + 2] += 1;
        }
        for group in 1..shard.bounds.len() {
            shard.bounds[group] += shard.bounds[group - 1];
        }
        for (source, hashes) in IdRange::up_to(sources.len()).zip(sources) {
            for &(hash, entry) in *hashes {
                let next = shard.group_of(hash) + 1;
                shard.slots[shard.bounds[next] as usize] = (hash, Filed { source, entry });
                shard.bounds[next] += 1;
            }
        }
        shard
    }

    fn group_of(&self, hash: u32) -> usize {
        (hash << SHARD_BITS >> self.shift) as usize
    }

    fn between(&self, bounds: &[u32]) -> &[(u32, Filed)] {
        &self.slots[bounds[0] as usize..bounds[1] as usize]
    }
}
