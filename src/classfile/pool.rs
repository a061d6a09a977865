//! The constant pool, located but not decoded: most of it is never needed.

use super::bytes::{Bytes, Malformed};
use std::borrow::Cow;
use std::hint::select_unpredictable;

pub const UTF8: u8 = 1;
pub const INTEGER: u8 = 3;
pub const FLOAT: u8 = 4;
pub const LONG: u8 = 5;
pub const DOUBLE: u8 = 6;
pub const CLASS: u8 = 7;
pub const STRING: u8 = 8;
pub const FIELD: u8 = 9;
pub const METHOD: u8 = 10;
pub const INTERFACE_METHOD: u8 = 11;
pub const NAME_AND_TYPE: u8 = 12;
pub const METHOD_HANDLE: u8 = 15;
pub const METHOD_TYPE: u8 = 16;
pub const DYNAMIC: u8 = 17;
pub const INVOKE_DYNAMIC: u8 = 18;
pub const MODULE: u8 = 19;
pub const PACKAGE: u8 = 20;

/// By tag, the bytes of a constant with its tag, and without its text. 0 for what is no tag.
const LENGTHS: [u8; 256] = {
    let mut lengths = [0; 256];
    let mut tag = 0;
    while tag <= PACKAGE {
        lengths[tag as usize] = match tag {
            UTF8 | CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => 3,
            METHOD_HANDLE => 4,
            INTEGER | FLOAT | FIELD..=NAME_AND_TYPE | DYNAMIC | INVOKE_DYNAMIC => 5,
            LONG | DOUBLE => 9,
            _ => 0,
        };
        tag += 1;
    }
    lengths
};

pub const BAD_INDEX: Malformed = Malformed::Invalid("a bad constant pool index");

/// An index into the pool.
pub type Constant = u16;

/// A field or method constant, taken apart.
#[derive(Clone, Copy)]
pub struct MemberConstant {
    /// A class constant. For a dynamic call, the number of its bootstrap method.
    pub owner: Constant,
    pub name: Constant,
    pub descriptor: Constant,
}

pub struct Pool<'a> {
    pub major: u16,
    pub minor: u16,
    file: &'a [u8],
    /// Where each constant's tag is in the file. An unused slot has 0, where no tag is.
    offsets: Vec<u32>,
}

/// Every class that a class file names, at the cost of reading its pool alone.
pub fn class_constants(file: &[u8]) -> Result<Vec<String>, Malformed> {
    let pool = Pool::read(&mut Bytes(file))?;
    let classes = (0..pool.slots() as Constant).filter(|&index| pool.tag(index) == Some(CLASS));
    classes.map(|index| Ok(pool.class_name(index)?.into_owned())).collect()
}

/// The `int` constants that are too large for an instruction.
pub fn integer_constants(file: &[u8]) -> Result<Vec<u32>, Malformed> {
    let pool = Pool::read(&mut Bytes(file))?;
    let bodies = (0..pool.slots()).filter_map(|index| pool.body(index as Constant, INTEGER).ok());
    bodies.map(|mut body| body.u32()).collect()
}

/// A text constant's bytes as text.
#[inline]
pub fn decode(stored: &[u8]) -> Cow<'_, str> {
    let as_utf8 = str::from_utf8(stored).ok().map(Cow::Borrowed);
    // Obfuscators write lone surrogates, which the JVM accepts and a `str` cannot hold.
    as_utf8.or_else(|| cesu8::from_java_cesu8(stored).ok()).unwrap_or_else(|| String::from_utf8_lossy(stored))
}

impl<'a> Pool<'a> {
    /// Reads the start of a class file, up to the end of the pool.
    pub fn read(input: &mut Bytes<'a>) -> Result<Self, Malformed> {
        let file = input.0;
        let magic = input.u32()?;
        if magic != 0xCAFE_BABE {
            return Err(Malformed::Magic(magic));
        }
        let (minor, major) = (input.u16()?, input.u16()?);
        let count = usize::from(input.u16()?);
        let mut offsets = vec![0; count.max(1)];
        let (mut at, mut index) = (file.len() - input.0.len(), 1);
        // The kinds follow each other in no order that a processor can predict, so this does not branch on them.
        while index < count {
            let tag = *file.get(at).ok_or(Malformed::Truncated)?;
            let length = usize::from(LENGTHS[usize::from(tag)]);
            if length == 0 {
                return Err(Malformed::Invalid("an unknown kind of constant"));
            }
            let Some(&[high, low]) = file.get(at + 1..at + 3) else { return Err(Malformed::Truncated) };
            offsets[index] = at as u32;
            at += select_unpredictable(tag == UTF8, 3 + usize::from(u16::from_be_bytes([high, low])), length);
            // Each of these takes two slots.
            index += 1 + usize::from(tag == LONG || tag == DOUBLE);
        }
        input.0 = file.get(at..).ok_or(Malformed::Truncated)?;
        Ok(Self { major, minor, file, offsets })
    }

    pub fn slots(&self) -> usize {
        self.offsets.len()
    }

    #[inline]
    pub fn tag(&self, index: Constant) -> Option<u8> {
        let offset = *self.offsets.get(usize::from(index)).filter(|&&offset| offset != 0)?;
        Some(self.file[offset as usize])
    }

    /// What follows the constant's tag.
    #[inline]
    pub fn body(&self, index: Constant, tag: u8) -> Result<Bytes<'a>, Malformed> {
        match self.offsets.get(usize::from(index)) {
            Some(&offset) if self.file[offset as usize] == tag => Ok(Bytes(&self.file[offset as usize + 1..])),
            _ => Err(BAD_INDEX),
        }
    }

    /// A text constant as it is stored, which for ASCII is the text.
    #[inline]
    pub fn bytes(&self, index: Constant) -> Result<&'a [u8], Malformed> {
        let mut body = self.body(index, UTF8)?;
        let length = body.u16()?;
        body.take(usize::from(length))
    }

    pub fn text(&self, index: Constant) -> Result<Cow<'a, str>, Malformed> {
        self.bytes(index).map(decode)
    }

    /// The text constant inside a class, string, module or package constant.
    #[inline]
    pub fn inner(&self, index: Constant, tag: u8) -> Result<Constant, Malformed> {
        self.body(index, tag)?.u16()
    }

    pub fn name(&self, index: Constant, tag: u8) -> Result<Cow<'a, str>, Malformed> {
        self.text(self.inner(index, tag)?)
    }

    /// `a/b/C`, or an array's descriptor.
    pub fn class_name(&self, index: Constant) -> Result<Cow<'a, str>, Malformed> {
        self.name(index, CLASS)
    }

    #[inline]
    pub fn class_bytes(&self, index: Constant) -> Result<&'a [u8], Malformed> {
        self.bytes(self.inner(index, CLASS)?)
    }

    #[inline]
    pub fn member(&self, index: Constant) -> Result<MemberConstant, Malformed> {
        let Some(tag @ (FIELD | METHOD | INTERFACE_METHOD | DYNAMIC | INVOKE_DYNAMIC)) = self.tag(index) else {
            return Err(BAD_INDEX);
        };
        let mut member = self.body(index, tag)?;
        let (owner, name_and_type) = (member.u16()?, member.u16()?);
        let mut parts = self.body(name_and_type, NAME_AND_TYPE)?;
        Ok(MemberConstant { owner, name: parts.u16()?, descriptor: parts.u16()? })
    }
}
