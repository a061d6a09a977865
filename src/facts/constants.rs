//! A class file's names as numbers. A class's members are interned together, under one lock.

use super::class_names::ClassName;
use super::names::Signature;
use super::shape::MemberId;
use crate::classfile::{ClassFile, Constant, Malformed, MemberConstant};
use crate::model::IdRange;

pub struct Constants<'a> {
    pub class: &'a ClassFile<'a>,
    /// What is known about each constant.
    known: Vec<Known>,
    /// For each member, the one before it that has the same name.
    overloads: Vec<Option<MemberId>>,
    /// Names with their descriptors. Those of the members that the class declares come first.
    wanted: Vec<[&'a [u8]; 2]>,
}

#[derive(Clone, Copy)]
enum Known {
    Nothing,
    /// A class that is not an array.
    Class(ClassName),
    /// The last member that has this name.
    NameOf(MemberId),
}

impl<'a> Constants<'a> {
    pub fn of(class: &'a ClassFile<'a>) -> Result<Self, Malformed> {
        let (pool, members) = (&class.pool, class.members.len());
        let mut known = vec![Known::Nothing; pool.slots()];
        let (mut overloads, mut wanted) = (Vec::with_capacity(members), Vec::with_capacity(members + pool.slots() / 5));
        for (id, declared) in IdRange::up_to(members).zip(&class.members) {
            wanted.push([pool.bytes(declared.name)?, pool.bytes(declared.descriptor)?]);
            let before = std::mem::replace(&mut known[usize::from(declared.name)], Known::NameOf(id));
            overloads.push(if let Known::NameOf(earlier) = before { Some(earlier) } else { None });
        }
        Ok(Self { class, known, overloads, wanted })
    }

    /// The name in a class constant. `None` for an array.
    #[inline]
    pub fn plain_class(&mut self, class: Constant) -> Result<Option<ClassName>, Malformed> {
        if let Some(&Known::Class(name)) = self.known.get(usize::from(class)) {
            return Ok(Some(name));
        }
        let name = Some(self.class.pool.class_bytes(class)?).filter(|name| !name.starts_with(b"["));
        Ok(name.map(ClassName::of_stored).inspect(|&name| self.known[usize::from(class)] = Known::Class(name)))
    }

    pub fn class_name(&mut self, class: Constant) -> Result<ClassName, Malformed> {
        match self.plain_class(class)? {
            Some(name) => Ok(name),
            None => self.class.pool.class_bytes(class).map(ClassName::of_stored),
        }
    }

    /// The member of this class that a constant refers to. It compares constant indexes, so where a file repeats a
    /// name, linking finds the member instead.
    #[inline]
    pub fn own_member(&self, member: MemberConstant) -> Option<MemberId> {
        let known = self.known.get(usize::from(member.name)).filter(|_| member.owner == self.class.name);
        let &Known::NameOf(last) = known? else { return None };
        std::iter::successors(Some(last), |&id| self.overloads[id.index()])
            .find(|&id| self.class.members[id.index()].descriptor == member.descriptor)
    }

    /// Requests the signature of a member, and returns its index in the result of `signatures`.
    #[inline]
    pub fn want(&mut self, member: MemberConstant) -> Result<u32, Malformed> {
        let pool = &self.class.pool;
        self.wanted.push([pool.bytes(member.name)?, pool.bytes(member.descriptor)?]);
        Ok(self.wanted.len() as u32 - 1)
    }

    /// The signatures of the fields and methods, then those that were requested.
    pub fn signatures(&self) -> Vec<Signature> {
        Signature::of_all(&self.wanted)
    }
}
