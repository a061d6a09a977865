//! The cached result of resolving a reference in one loader. There are millions, so each is packed into one word.

use crate::facts::{MemberId, Paged, Reference};
use crate::source::EntryId;
use crate::world::{Item, RootId};
use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The callers, outside named modules, for which a reference is known to link. Any other is checked individually.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinksFor {
    Nobody,
    /// The classes in the package of the class that it names.
    Package,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Resolution {
    pub links_for: LinksFor,
    /// The member that it names, with the class that declares it.
    pub member: Option<(Item, MemberId)>,
}

/// The lowest bits hold `links_for` plus one, so that 0 means not yet resolved.
const LINKS_FOR: [LinksFor; 4] = [LinksFor::Nobody, LinksFor::Nobody, LinksFor::Package, LinksFor::All];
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
                | u64::from(member.raw()) << MEMBER_SHIFT
                | u64::from(item.entry.raw()) << ENTRY_SHIFT
                | u64::from(item.root.raw()) << ROOT_SHIFT
        });
        member | (self.links_for as u64 + 1)
    }

    #[inline]
    fn unpack(word: u64) -> Self {
        let bits = |from: u32, to: u32| (word >> from) as u32 & ((1 << (to - from)) - 1);
        let declarer = Item {
            root: RootId::from_raw((word >> ROOT_SHIFT) as u32),
            entry: EntryId::from_raw(bits(ENTRY_SHIFT, ROOT_SHIFT)),
        };
        let member =
            (word & HAS_MEMBER != 0).then_some((declarer, MemberId::from_raw(bits(MEMBER_SHIFT, ENTRY_SHIFT))));
        Self { links_for: LINKS_FOR[word as usize % LINKS_FOR.len()], member }
    }
}

/// The resolutions of one loader, indexed by reference.
#[derive(Default)]
pub struct Resolutions(Paged<AtomicU64>);

impl fmt::Debug for Resolutions {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Resolutions").finish_non_exhaustive()
    }
}

impl Resolutions {
    /// Copies the resolutions of the same loader in another world, for the references that pass `is_unchanged`.
    pub fn inherit(
        &self,
        other: &Self,
        is_unchanged: impl Fn(Reference) -> bool,
        translate: impl Fn(Item) -> Option<Item>,
    ) {
        let inherited = |index: usize, word: u64| {
            Reference::from_index(index).filter(|&reference| word != 0 && is_unchanged(reference))?;
            let mut resolution = Resolution::unpack(word);
            if let Some((declarer, _)) = &mut resolution.member {
                *declarer = translate(*declarer)?;
            }
            Some(resolution)
        };
        for (index, slot) in other.0.slots() {
            if let Some(resolution) = inherited(index, slot.load(Relaxed)) {
                self.0.slot(index).store(resolution.pack(), Relaxed);
            }
        }
    }

    #[inline]
    pub fn is_known_to_link(&self, reference: Reference) -> bool {
        Resolution::unpack(self.0.slot(reference.index()).load(Relaxed)).links_for == LinksFor::All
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
    let entry = EntryId::new(crate::files::limits::ENTRIES - 1);
    let largest = (Item { root: RootId::new(1 << 20), entry }, MemberId::new(2 * 65_535 - 1));
    for (links_for, member) in [(LinksFor::All, Some(largest)), (LinksFor::Package, None), (LinksFor::Nobody, None)] {
        let resolution = Resolution { links_for, member };
        assert_eq!(Resolution::unpack(resolution.pack()), resolution);
    }
}
