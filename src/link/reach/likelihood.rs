//! How surely some code runs, and whether a handler above it would catch its failure.

use crate::classfile::Guards;
use std::num::NonZeroU16;

/// How many calls deep a guard is assumed to apply. Any deeper, an error that a handler swallows still breaks a
/// feature that nobody meant to be optional.
const GUARD_DEPTH: u8 = 8;
const CATCH_ALL_DEPTH: u8 = 3;
const HANDLERS: Guards = Guards::CATCHES_ABSENCE.union(Guards::CATCHES_MISMATCH).union(Guards::CATCHES_ALL);
const LIKELIHOOD_BITS: u32 = 3;
const IS_PACKED: NonZeroU16 = NonZeroU16::new(1 << 15).unwrap();

/// How surely code runs: the weakest edge on its best path from an entry point. Surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Likelihood {
    /// No branch can skip it.
    Certain,
    /// Calls lead there.
    Called,
    /// Reflection leads there: a class literal, `Class.forName`, an annotation or a service file.
    Reflected,
    /// Only behind a call that is taken for a feature test because of its name, such as `isAvailable`.
    GatedByName,
    /// Only behind a flag or a test for a feature, by a name in a string, or on an object whose class is not seen to be instantiated.
    Gated,
    /// Only below a handler for errors.
    Sheltered,
}

impl Likelihood {
    pub(super) const ALL: [Self; 6] =
        [Self::Certain, Self::Called, Self::Reflected, Self::GatedByName, Self::Gated, Self::Sheltered];
}

/// How some code is reached, and which guards apply to it. Lower is surer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reached {
    /// True if no entry point is known, so that the path starts in a jar that nothing refers to.
    pub is_guessed: bool,
    pub likelihood: Likelihood,
    /// The guards that are still near enough to count, and for how many more calls.
    guards: Guards,
    calls_guarded: u8,
}

impl Reached {
    pub fn new(likelihood: Likelihood, is_guessed: bool) -> Self {
        Self { is_guessed, likelihood, guards: Guards::default(), calls_guarded: 0 }
    }

    /// Packs it into two bytes, since there is one for each method. The highest bit is always set.
    pub(super) fn pack(self) -> NonZeroU16 {
        let how = u8::from(self.is_guessed) << Guards::BITS | self.guards.bits();
        let how_far = self.calls_guarded << LIKELIHOOD_BITS | self.likelihood as u8;
        IS_PACKED | u16::from_be_bytes([how, how_far])
    }

    #[inline]
    pub(super) fn unpack(packed: NonZeroU16) -> Self {
        let [how, how_far] = packed.get().to_be_bytes();
        Self {
            is_guessed: how >> Guards::BITS & 1 != 0,
            likelihood: Likelihood::ALL[usize::from(how_far % (1 << LIKELIHOOD_BITS))],
            guards: Guards::from_bits_retain(how % (1 << Guards::BITS)),
            calls_guarded: how_far >> LIKELIHOOD_BITS,
        }
    }

    /// The key by which paths are compared, ignoring guards. Lower is surer.
    #[inline]
    pub(super) fn rank(self) -> (bool, Likelihood) {
        (self.is_guessed, self.likelihood)
    }

    pub fn catches_absence(self) -> bool {
        self.guards.intersects(Guards::CATCHES_ABSENCE | Guards::CATCHES_ALL)
    }

    pub fn catches_mismatch(self) -> bool {
        self.guards.intersects(Guards::CATCHES_MISMATCH | Guards::CATCHES_ALL)
    }

    pub fn is_near_a_gate(self) -> bool {
        self.guards.intersects(Guards::GATE)
    }

    pub fn at_most(self, likelihood: Likelihood) -> Self {
        Self { likelihood: self.likelihood.max(likelihood), ..self }
    }

    pub(super) fn one_call_down(self) -> Self {
        match self.calls_guarded {
            0 | 1 => Self::new(self.likelihood, self.is_guessed),
            calls => Self { calls_guarded: calls - 1, ..self },
        }
    }

    /// How an instruction with these guards is reached, given how its method is.
    #[inline]
    pub fn behind(self, guards: Guards) -> Self {
        let (likelihood, calls) = match guards {
            _ if guards.intersects(HANDLERS & !Guards::CATCHES_ALL) => (Likelihood::Sheltered, GUARD_DEPTH),
            _ if guards.intersects(Guards::CATCHES_ALL) => (Likelihood::Sheltered, CATCH_ALL_DEPTH),
            _ if guards.intersects(Guards::GATE_BY_NAME) => (Likelihood::GatedByName, GUARD_DEPTH),
            _ if guards.intersects(Guards::GATE) => (Likelihood::Gated, GUARD_DEPTH),
            _ if guards.intersects(Guards::BRANCH) => return self.at_most(Likelihood::Called),
            _ => return self,
        };
        // A gate must not extend the depth of a handler above it.
        let is_below_a_handler = self.guards.intersects(HANDLERS) && !guards.intersects(HANDLERS);
        let calls_guarded = if is_below_a_handler { self.calls_guarded } else { calls };
        Self { guards: self.guards | guards, calls_guarded, ..self.at_most(likelihood) }
    }
}

#[test]
fn every_value_survives_packing() {
    for (likelihood, is_guessed) in Likelihood::ALL.into_iter().flat_map(|one| [(one, false), (one, true)]) {
        for guards in 0..1 << Guards::BITS {
            let reached = Reached::new(likelihood, is_guessed).behind(Guards::from_bits_retain(guards));
            assert_eq!(Reached::unpack(reached.pack()), reached);
        }
    }
}
