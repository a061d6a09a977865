//! What each method of a class uses. Asking who wins never needs it.

use super::class_names::ClassName;
use super::interner::NUMBER_BITS;
use super::names::Reference;
use super::shape::MemberId;
use crate::classfile::{Guards, Malformed};
use std::num::NonZeroU32;

/// What a use is of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Used {
    Reference(Reference),
    /// A call to a method that the class declares itself, which cannot fail to link.
    OwnMethod {
        method: MemberId,
        is_virtual: bool,
    },
}

/// One thing that a method uses, with its guards. There are millions, so it is packed into a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Use(u32);

const IS_OWN: u32 = 1 << NUMBER_BITS;
const GUARDS_SHIFT: u32 = u32::BITS - Guards::BITS;
const _: () = assert!(NUMBER_BITS < GUARDS_SHIFT);

impl Use {
    pub fn new(used: Used, guards: Guards) -> Self {
        let number = match used {
            Used::Reference(reference) => reference.0.get(),
            Used::OwnMethod { method, is_virtual } => IS_OWN | method << 1 | u32::from(is_virtual),
        };
        Self(u32::from(guards.0) << GUARDS_SHIFT | number)
    }

    #[inline]
    pub(super) fn behind(self, guards: Guards) -> Self {
        Self(self.0 | u32::from(guards.0) << GUARDS_SHIFT)
    }

    #[inline]
    pub fn used(self) -> Used {
        let number = self.0 & (IS_OWN - 1);
        match NonZeroU32::new(number).filter(|_| self.0 & IS_OWN == 0) {
            Some(reference) => Used::Reference(Reference(reference)),
            None => Used::OwnMethod { method: number >> 1, is_virtual: number & 1 != 0 },
        }
    }

    #[inline]
    pub fn reference(self) -> Option<Reference> {
        if let Used::Reference(reference) = self.used() { Some(reference) } else { None }
    }

    pub fn guards(self) -> Guards {
        Guards((self.0 >> GUARDS_SHIFT) as u8)
    }
}

/// Damage that lets a class load, and shows only when it is used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Defect {
    Instructions(MemberId, Malformed),
    Annotations(Malformed),
}

/// A method passes a value of one class as another, so the verifier wants it to be a subclass.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Handover {
    pub method: MemberId,
    pub value: ClassName,
    pub expected: ClassName,
}

#[derive(Clone, Default)]
pub struct Code {
    /// Where each member's uses end, as the lower 16 bits of an index. Then, for the few classes
    /// with more uses than that, the upper 16 bits of each. What follows belongs to the class itself.
    ends: Box<[u16]>,
    uses: Box<[Use]>,
    pub defect: Option<Box<Defect>>,
}

impl Code {
    /// Member `i`'s uses end at `ends[i]`.
    pub(super) fn new(ends: &[u32], uses: &[Use], defect: Option<Defect>) -> Self {
        let lower = ends.iter().map(|&end| end as u16);
        let upper = if is_long(uses) { ends } else { &[] }.iter().map(|&end| (end >> u16::BITS) as u16);
        Self { ends: lower.chain(upper).collect(), uses: uses.into(), defect: defect.map(Box::new) }
    }

    #[inline]
    fn members(&self) -> usize {
        if is_long(&self.uses) { self.ends.len() / 2 } else { self.ends.len() }
    }

    #[inline]
    fn start(&self, member: usize) -> usize {
        let Some(previous) = member.checked_sub(1) else { return 0 };
        let upper = self.ends.get(self.members() + previous).copied().unwrap_or(0);
        usize::from(upper) << u16::BITS | usize::from(self.ends[previous])
    }

    /// A member's annotations, then what its code uses, in the order of the file.
    #[inline]
    pub fn uses_of(&self, member: MemberId) -> &[Use] {
        let member = member as usize;
        if member < self.members() { &self.uses[self.start(member)..self.start(member + 1)] } else { &[] }
    }

    /// The annotations on the class, and its nested classes.
    pub fn uses_of_class(&self) -> &[Use] {
        &self.uses[self.start(self.members())..]
    }

    /// Every reference of every member, with repeats.
    pub fn references(&self) -> impl Iterator<Item = Reference> + '_ {
        self.uses.iter().filter_map(|one| one.reference())
    }

    pub fn references_by_member(&self) -> impl Iterator<Item = (MemberId, Reference, Guards)> + '_ {
        (0..self.members() as MemberId).flat_map(|member| {
            self.uses_of(member).iter().filter_map(move |one| Some((member, one.reference()?, one.guards())))
        })
    }
}

fn is_long(uses: &[Use]) -> bool {
    uses.len() > usize::from(u16::MAX)
}

#[test]
fn each_member_has_its_own_uses_however_many_the_class_has() {
    for ends in [[0, 3, 65_533], [0, 3, 65_534], [65_536, 65_536, 140_000]] {
        let uses: Vec<Use> = (1..=ends[2] + 2).map(Use).collect();
        let code = Code::new(&ends, &uses, None);
        let lengths: Vec<u32> = (0..4).map(|member| code.uses_of(member).len() as u32).collect();
        assert_eq!(lengths, [ends[0], ends[1] - ends[0], ends[2] - ends[1], 0]);
        assert!(code.uses_of(2)[0] == uses[ends[1] as usize] && code.uses_of_class().len() == 2);
    }
}
