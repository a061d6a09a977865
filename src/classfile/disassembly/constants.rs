//! Constants as values, which are equal wherever in a pool they stand.

use super::Class;
use crate::classfile::bytes::Malformed;
use crate::classfile::pool::{self, BAD_INDEX, Constant, decode};
use std::borrow::Cow;
use std::fmt;

const MAX_NESTING: usize = 8;
/// A class that javac wrote resolves a few thousand.
const MAX_RESOLVED: usize = 2_000_000;

/// A text constant as it is stored. Two differ even if only a lone surrogate tells them apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Text<'a>(pub &'a [u8]);

impl<'a> Text<'a> {
    pub fn decoded(self) -> Cow<'a, str> {
        decode(self.0)
    }

    pub fn is(self, ascii: &str) -> bool {
        self.0 == ascii.as_bytes()
    }

    pub fn contains(self, ascii: &str) -> bool {
        memchr::memmem::find(self.0, ascii.as_bytes()).is_some()
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.decoded())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemberRef<'a> {
    pub owner: Text<'a>,
    pub name: Text<'a>,
    pub descriptor: Text<'a>,
}

impl MemberRef<'_> {
    pub fn is(self, owner: &str, name: &str, descriptor: &str) -> bool {
        self.name.is(name) && self.owner.is(owner) && self.descriptor.is(descriptor)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    Int(i32),
    Long(i64),
    /// The bits, so that a NaN equals itself.
    Float(u32),
    Double(u64),
    String(Text<'a>),
    Class(Text<'a>),
    MethodType(Text<'a>),
    /// A method handle, with its reference kind.
    Handle(u8, MemberRef<'a>),
    Dynamic(Box<Dynamic<'a>>),
}

/// A dynamic call site or a dynamic constant.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Dynamic<'a> {
    pub name: Text<'a>,
    pub descriptor: Text<'a>,
    pub bootstrap: MemberRef<'a>,
    pub arguments: Vec<Value<'a>>,
}

impl<'a> Dynamic<'a> {
    /// For a string concatenation, its constant text, in which the character U+0001 stands for each operand.
    pub fn recipe(&self) -> Option<Text<'a>> {
        let is_concatenation = self.bootstrap.owner.is("java/lang/invoke/StringConcatFactory")
            && self.bootstrap.name.is("makeConcatWithConstants");
        match self.arguments[..] {
            [Value::String(recipe)] if is_concatenation => Some(recipe),
            _ => None,
        }
    }
}

impl<'a> Class<'a> {
    pub(super) fn text(&self, index: Constant) -> Result<Text<'a>, Malformed> {
        self.pool.bytes(index).map(Text)
    }

    pub(super) fn class_name(&self, index: Constant) -> Result<Text<'a>, Malformed> {
        self.pool.class_bytes(index).map(Text)
    }

    pub(super) fn member_ref(&self, index: Constant) -> Result<MemberRef<'a>, Malformed> {
        let member = self.pool.member(index)?;
        let (name, descriptor) = (self.text(member.name)?, self.text(member.descriptor)?);
        Ok(MemberRef { owner: self.class_name(member.owner)?, name, descriptor })
    }

    /// Every method that the pool refers to.
    pub(super) fn method_refs(&self) -> impl Iterator<Item = MemberRef<'a>> {
        let indexes = (0..self.pool.slots()).map(|index| index as Constant);
        let methods =
            indexes.filter(|&index| matches!(self.pool.tag(index), Some(pool::METHOD | pool::INTERFACE_METHOD)));
        methods.filter_map(|index| self.member_ref(index).ok())
    }

    pub(super) fn value(&self, index: Constant) -> Result<Value<'a>, Malformed> {
        self.nested_value(index, 0)
    }

    fn nested_value(&self, index: Constant, depth: usize) -> Result<Value<'a>, Malformed> {
        if depth > MAX_NESTING || self.resolved.replace(self.resolved.get() + 1) > MAX_RESOLVED {
            return Err(Malformed::Invalid("too many nested constants"));
        }
        let tag = self.pool.tag(index).ok_or(BAD_INDEX)?;
        let mut body = self.pool.body(index, tag)?;
        Ok(match tag {
            pool::INTEGER => Value::Int(i32::from_be_bytes(body.array()?)),
            pool::LONG => Value::Long(i64::from_be_bytes(body.array()?)),
            pool::FLOAT => Value::Float(body.u32()?),
            pool::DOUBLE => Value::Double(u64::from_be_bytes(body.array()?)),
            pool::STRING => Value::String(self.text(body.u16()?)?),
            pool::CLASS => Value::Class(self.text(body.u16()?)?),
            pool::METHOD_TYPE => Value::MethodType(self.text(body.u16()?)?),
            pool::METHOD_HANDLE => Value::Handle(body.u8()?, self.member_ref(body.u16()?)?),
            pool::DYNAMIC | pool::INVOKE_DYNAMIC => Value::Dynamic(Box::new(self.dynamic(index, depth + 1)?)),
            _ => return Err(BAD_INDEX),
        })
    }

    fn dynamic(&self, index: Constant, depth: usize) -> Result<Dynamic<'a>, Malformed> {
        let site = self.pool.member(index)?;
        let (handle, arguments) =
            self.bootstraps.get(usize::from(site.owner)).ok_or(Malformed::Invalid("a bad bootstrap index"))?;
        let Value::Handle(_, bootstrap) = self.nested_value(*handle, depth)? else { return Err(BAD_INDEX) };
        let arguments =
            arguments.iter().map(|&argument| self.nested_value(argument, depth)).collect::<Result<_, _>>()?;
        Ok(Dynamic { name: self.text(site.name)?, descriptor: self.text(site.descriptor)?, bootstrap, arguments })
    }
}
