//! What a reference comes to for one loader. There are millions, so each is kept in one word.

use crate::facts::{MemberId, Paged, Reference};
use crate::world::Item;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The classes of the loader, outside any module, for which a reference is known to link. Any other is looked at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SoundFor {
    Nobody,
    /// That of the class which it names.
    Package,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Resolution {
    pub sound_for: SoundFor,
    /// The member that it names, with the class that declares it.
    pub member: Option<(Item, MemberId)>,
}

/// The lowest bits hold `sound_for` plus one, so that only what is not known is 0.
const SOUND_FOR: [SoundFor; 4] = [SoundFor::Nobody, SoundFor::Nobody, SoundFor::Package, SoundFor::All];
const HAS_MEMBER: u64 = 4;
const MEMBER_SHIFT: u32 = 3;
/// A class has at most 65,535 fields and as many methods.
const ENTRY_SHIFT: u32 = MEMBER_SHIFT + 17;
const ROOT_SHIFT: u32 = ENTRY_SHIFT + 22;
const _: () = assert!(crate::files::limits::ENTRIES <= 1 << (ROOT_SHIFT - ENTRY_SHIFT));

impl Resolution {
    fn pack(self) -> u64 {
        let member = self.member.map_or(0, |(item, member)| {
            HAS_MEMBER
                | u64::from(member) << MEMBER_SHIFT
                | u64::from(item.entry) << ENTRY_SHIFT
                | (item.root as u64) << ROOT_SHIFT
        });
        member | (self.sound_for as u64 + 1)
    }

    #[inline]
    fn unpack(word: u64) -> Self {
        let bits = |from: u32, to: u32| (word >> from) as u32 & ((1 << (to - from)) - 1);
        let declarer = Item { root: (word >> ROOT_SHIFT) as usize, entry: bits(ENTRY_SHIFT, ROOT_SHIFT) };
        let member = (word & HAS_MEMBER != 0).then_some((declarer, bits(MEMBER_SHIFT, ENTRY_SHIFT)));
        Self { sound_for: SOUND_FOR[word as usize % SOUND_FOR.len()], member }
    }
}

/// Those of one loader.
#[derive(Default)]
pub struct Resolutions(Paged<AtomicU64>);

impl Resolutions {
    #[inline]
    pub fn is_known_as_sound(&self, reference: Reference) -> bool {
        Resolution::unpack(self.0.slot(reference.index()).load(Relaxed)).sound_for == SoundFor::All
    }

    #[inline]
    pub fn get_or_resolve(&self, reference: Reference, resolve: impl FnOnce() -> Resolution) -> Resolution {
        let slot = self.0.slot(reference.index());
        match slot.load(Relaxed) {
            0 => {
                let resolution = resolve();
                slot.store(resolution.pack(), Relaxed);
                resolution
            }
            word => Resolution::unpack(word),
        }
    }
}

#[test]
fn the_largest_resolution_survives_packing() {
    let largest = (Item { root: 1 << 20, entry: crate::files::limits::ENTRIES as u32 - 1 }, 2 * 65_535 - 1);
    for (sound_for, member) in [(SoundFor::All, Some(largest)), (SoundFor::Package, None), (SoundFor::Nobody, None)] {
        let resolution = Resolution { sound_for, member };
        assert_eq!(Resolution::unpack(resolution.pack()), resolution);
    }
}
