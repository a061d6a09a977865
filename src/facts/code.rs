//! What each method of a class uses. Asking who wins never needs it.

use super::class_names::ClassName;
use super::names::Reference;
use super::numbers::NUMBER_BITS;
use super::shape::{MemberId, Shape};
use crate::classfile::{Guards, Malformed, Usage};
use crate::model::frameworks::calls::is_member_lookup;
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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Use(u32);

const IS_OWN: u32 = 1 << NUMBER_BITS;
const GUARDS_SHIFT: u32 = u32::BITS - Guards::BITS;
const _: () = assert!(NUMBER_BITS < GUARDS_SHIFT);

impl Use {
    #[inline]
    pub fn new(used: Used, guards: Guards) -> Self {
        let number = match used {
            Used::Reference(reference) => reference.0.get(),
            Used::OwnMethod { method, is_virtual } => IS_OWN | method.raw() << 1 | u32::from(is_virtual),
        };
        Self(u32::from(guards.bits()) << GUARDS_SHIFT | number)
    }

    #[inline]
    pub(super) fn behind(self, guards: Guards) -> Self {
        Self(self.0 | u32::from(guards.bits()) << GUARDS_SHIFT)
    }

    #[inline]
    pub fn used(self) -> Used {
        let number = self.0 & (IS_OWN - 1);
        match NonZeroU32::new(number).filter(|_| self.0 & IS_OWN == 0) {
            Some(reference) => Used::Reference(Reference(reference)),
            None => Used::OwnMethod { method: MemberId::from_raw(number >> 1), is_virtual: number & 1 != 0 },
        }
    }

    #[inline]
    pub fn reference(self) -> Option<Reference> {
        if let Used::Reference(reference) = self.used() { Some(reference) } else { None }
    }

    pub fn guards(self) -> Guards {
        Guards::from_bits_retain((self.0 >> GUARDS_SHIFT) as u8)
    }

    /// True if it finds a class or a member by its name. `class` is the one whose code has this use.
    pub fn is_lookup(self, class: &Shape) -> bool {
        let callee = match self.used() {
            Used::Reference(reference) if reference.usage() == Usage::ForName => return true,
            Used::Reference(reference) => reference.member(),
            Used::OwnMethod { method, .. } => Some(class.members[method.index()].signature),
        };
        // Unpacking a descriptor is slow, so its last class is tested first.
        let is_reflective = |result: ClassName| {
            ["java/lang/reflect/", "java/lang/invoke/"].iter().any(|it| result.as_str().starts_with(it))
        };
        callee.is_some_and(|callee| {
            callee.classes().last().is_some_and(is_reflective) && is_member_lookup(callee.descriptor().as_bytes())
        })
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
pub struct Assignment {
    pub method: MemberId,
    pub value: ClassName,
    pub expected: ClassName,
}

/// The uses of a class in one allocation: the number of members, where each member's uses end, and the uses. Those
/// after the last member's belong to the class itself.
type Words = Box<[Use]>;

#[derive(Clone)]
pub struct Code(Kept);

/// The uses, and a defect if there is one. It is no larger than `Words`.
#[derive(Clone)]
enum Kept {
    Sound(Words),
    Damaged(Box<(Words, Defect)>),
}

impl Default for Code {
    fn default() -> Self {
        Self(Kept::Sound(Words::default()))
    }
}

/// Set in the first word where each end takes a word. Nearly always, two share one.
const HAS_WIDE_ENDS: u32 = 1 << 31;

/// The parts of `Words`.
struct Parts<'a> {
    members: usize,
    has_wide_ends: bool,
    ends: &'a [Use],
    uses: &'a [Use],
}

impl<'a> Parts<'a> {
    #[inline]
    fn start(&self, member: usize) -> usize {
        match member.checked_sub(1) {
            None => 0,
            Some(previous) if self.has_wide_ends => self.ends[previous].0 as usize,
            Some(previous) => usize::from((self.ends[previous / 2].0 >> (previous % 2 * 16)) as u16),
        }
    }

    #[inline]
    fn uses_of(&self, member: usize) -> &'a [Use] {
        if member < self.members { &self.uses[self.start(member)..self.start(member + 1)] } else { &[] }
    }
}

impl Code {
    /// Member `i`'s uses end at `ends[i]`.
    pub(super) fn new(ends: &[u32], uses: &[Use], defect: Option<Defect>) -> Self {
        let (flag, ends_in_a_word) = if uses.len() > usize::from(u16::MAX) { (HAS_WIDE_ENDS, 1) } else { (0, 2) };
        let mut words = Vec::with_capacity(1 + ends.len().div_ceil(ends_in_a_word) + uses.len());
        words.push(Use(flag | ends.len() as u32));
        words.extend(ends.chunks(ends_in_a_word).map(|ends| Use(ends[0] | ends.get(1).map_or(0, |end| end << 16))));
        words.extend_from_slice(uses);
        Self(match defect {
            None => Kept::Sound(words.into()),
            Some(defect) => Kept::Damaged(Box::new((words.into(), defect))),
        })
    }

    pub fn defect(&self) -> Option<&Defect> {
        if let Kept::Damaged(damaged) = &self.0 { Some(&damaged.1) } else { None }
    }

    #[inline]
    fn parts(&self) -> Parts<'_> {
        let words = match &self.0 {
            Kept::Sound(words) => words,
            Kept::Damaged(damaged) => &damaged.0,
        };
        let (&Use(first), rest) = words.split_first().unwrap_or((&Use(0), &[]));
        let (members, has_wide_ends) = ((first & !HAS_WIDE_ENDS) as usize, first & HAS_WIDE_ENDS != 0);
        let (ends, uses) = rest.split_at(if has_wide_ends { members } else { members.div_ceil(2) });
        Parts { members, has_wide_ends, ends, uses }
    }

    /// A member's annotations, then what its code uses, in the order of the file.
    #[inline]
    pub fn uses_of(&self, member: MemberId) -> &[Use] {
        self.parts().uses_of(member.index())
    }

    /// The annotations on the class, and its nested classes.
    pub fn uses_of_class(&self) -> &[Use] {
        let parts = self.parts();
        &parts.uses[parts.start(parts.members)..]
    }

    /// Every reference of every member, with repeats.
    #[inline]
    pub fn references(&self) -> impl Iterator<Item = Reference> + '_ {
        self.parts().uses.iter().filter_map(|one| one.reference())
    }

    /// Those of its members that `is_wanted` picks.
    #[inline]
    pub fn references_by_member(
        &self,
        is_wanted: impl Fn(Reference) -> bool,
    ) -> impl Iterator<Item = (MemberId, Reference, Guards)> {
        let (parts, mut member) = (self.parts(), 0);
        parts.uses[..parts.start(parts.members)].iter().enumerate().filter_map(move |(at, one)| {
            let reference = one.reference().filter(|&reference| is_wanted(reference))?;
            while parts.start(member + 1) <= at {
                member += 1;
            }
            Some((MemberId::new(member), reference, one.guards()))
        })
    }
}

#[test]
fn each_member_has_its_own_uses_however_many_the_class_has() {
    for ends in [[0, 3, 65_533], [0, 3, 65_534], [65_536, 65_536, 140_000]] {
        let uses: Vec<Use> = (1..=ends[2] + 2).map(Use).collect();
        let code = Code::new(&ends, &uses, None);
        let lengths: Vec<u32> = (0..4).map(|member| code.uses_of(MemberId::new(member)).len() as u32).collect();
        assert_eq!(lengths, [ends[0], ends[1] - ends[0], ends[2] - ends[1], 0]);
        assert!(code.uses_of(MemberId::new(2))[0] == uses[ends[1] as usize] && code.uses_of_class().len() == 2);
    }
}
