//! A class file's names as numbers. They are interned all at once, which is several times as fast as one by one.

use super::class_names::ClassName;
use super::names::Signature;
use crate::classfile::{BAD_INDEX, ClassFile, Constant, Malformed};

#[derive(Clone, Copy)]
pub enum Known {
    Nothing,
    /// No array.
    Class(ClassName),
    Member {
        owner: Constant,
        signature: Signature,
    },
}

pub struct Constants<'a> {
    pub class: &'a ClassFile<'a>,
    known: Vec<Known>,
    /// Those of the members that it declares come first.
    signatures: Vec<Signature>,
}

impl<'a> Constants<'a> {
    /// With what `which` needs.
    pub fn of_shape(class: &'a ClassFile<'a>) -> Result<Self, Malformed> {
        let lists = [&[class.name][..], class.superclass.as_slice(), &class.interfaces, &class.nest_members];
        Self::of(class, lists.concat(), Vec::new())
    }

    pub fn of_code(class: &'a ClassFile<'a>) -> Result<Self, Malformed> {
        let [classes, members] = class.pool.classes_and_members();
        Self::of(class, classes, members)
    }

    /// A bad constant is left out, and is an error only where it is used.
    fn of(class: &'a ClassFile<'a>, mut classes: Vec<Constant>, mut members: Vec<Constant>) -> Result<Self, Malformed> {
        let pool = &class.pool;
        let mut known = vec![Known::Nothing; pool.slots()];
        let count = class.members.len() + members.len();
        let mut names = Vec::with_capacity(count.max(classes.len()));
        classes.retain(|&class| {
            let name = pool.class_bytes(class).ok().filter(|name| !name.starts_with(b"["));
            name.inspect(|name| names.push(*name)).is_some()
        });
        for (&class, name) in classes.iter().zip(ClassName::of_all(&names)) {
            known[usize::from(class)] = Known::Class(name);
        }

        names.clear();
        let (mut descriptors, mut owners) = (Vec::with_capacity(count), Vec::with_capacity(members.len()));
        for declared in &class.members {
            names.push(pool.bytes(declared.name)?);
            descriptors.push(pool.bytes(declared.descriptor)?);
        }
        members.retain(|&constant| {
            let Ok(member) = pool.member(constant) else { return false };
            let (Ok(name), Ok(descriptor)) = (pool.bytes(member.name), pool.bytes(member.descriptor)) else {
                return false;
            };
            names.push(name);
            descriptors.push(descriptor);
            owners.push(member.owner);
            true
        });
        let signatures = Signature::of_all(&names, &descriptors);
        for ((&constant, owner), &signature) in members.iter().zip(owners).zip(&signatures[class.members.len()..]) {
            known[usize::from(constant)] = Known::Member { owner, signature };
        }
        Ok(Self { class, known, signatures })
    }

    #[inline]
    pub fn known(&self, constant: Constant) -> Known {
        self.known.get(usize::from(constant)).copied().unwrap_or(Known::Nothing)
    }

    /// The signature of each field and method.
    pub fn declared(&self) -> &[Signature] {
        &self.signatures[..self.class.members.len()]
    }

    pub fn class_name(&self, class: Constant) -> Result<ClassName, Malformed> {
        match self.known(class) {
            Known::Class(name) => Ok(name),
            _ => Ok(ClassName::of(&self.class.pool.class_name(class)?)),
        }
    }

    /// Its owner, which is a class constant, and its signature.
    #[inline]
    pub fn member(&self, member: Constant) -> Result<(Constant, Signature), Malformed> {
        if let Known::Member { owner, signature } = self.known(member) {
            Ok((owner, signature))
        } else {
            Err(BAD_INDEX)
        }
    }
}
