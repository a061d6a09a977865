//! The constant pool, located but not decoded: most of it is never needed.

use super::{Bytes, Malformed};
use std::borrow::Cow;

pub const UTF8: u8 = 1;
pub const CLASS: u8 = 7;
pub const FIELD: u8 = 9;
pub const METHOD: u8 = 10;
pub const INTERFACE_METHOD: u8 = 11;
pub const NAME_AND_TYPE: u8 = 12;
pub const METHOD_HANDLE: u8 = 15;
pub const MODULE: u8 = 19;
pub const PACKAGE: u8 = 20;

const BAD_INDEX: Malformed = Malformed::Invalid("a bad constant pool index");

pub struct Pool<'a> {
    /// Each constant's tag and body. Unused slots have tag 0.
    constants: Vec<(u8, &'a [u8])>,
}

impl<'a> Pool<'a> {
    /// Reads the start of a class file, and gives its major and minor version too.
    pub fn read(input: &mut Bytes<'a>) -> Result<(Self, u16, u16), Malformed> {
        let magic = input.u32()?;
        if magic != 0xCAFE_BABE {
            return Err(Malformed::Magic(magic));
        }
        let (minor, major) = (input.u16()?, input.u16()?);
        let count = usize::from(input.u16()?);
        let mut constants = Vec::with_capacity(count + 1);
        constants.push((0, &[][..]));
        while constants.len() < count {
            let tag = input.u8()?;
            let length = match tag {
                UTF8 => usize::from(input.u16()?),
                CLASS | 8 | 16 | MODULE | PACKAGE => 2,
                METHOD_HANDLE => 3,
                3 | 4 | FIELD..=NAME_AND_TYPE | 17 | 18 => 4,
                5 | 6 => 8,
                _ => return Err(Malformed::Invalid("an unknown kind of constant")),
            };
            constants.push((tag, input.take(length)?));
            // A long or a double takes two slots.
            if matches!(tag, 5 | 6) {
                constants.push((0, &[]));
            }
        }
        Ok((Self { constants }, major, minor))
    }

    pub fn len(&self) -> usize {
        self.constants.len()
    }

    pub fn tag(&self, index: u16) -> u8 {
        self.constants.get(usize::from(index)).map_or(0, |&(tag, _)| tag)
    }

    pub fn body(&self, index: u16, tag: u8) -> Result<Bytes<'a>, Malformed> {
        match self.constants.get(usize::from(index)) {
            Some(&(found, body)) if found == tag => Ok(Bytes(body)),
            _ => Err(BAD_INDEX),
        }
    }

    pub fn is_text(&self, index: u16, text: &str) -> bool {
        self.body(index, UTF8).is_ok_and(|body| body.0 == text.as_bytes())
    }

    pub fn text(&self, index: u16) -> Result<Cow<'a, str>, Malformed> {
        let bytes = self.body(index, UTF8)?.0;
        // Obfuscators write lone surrogates, which the JVM accepts and a `str` cannot hold.
        Ok(cesu8::from_java_cesu8(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes)))
    }

    /// The name of a class, module or package constant.
    pub fn name(&self, index: u16, tag: u8) -> Result<String, Malformed> {
        Ok(self.text(self.body(index, tag)?.u16()?)?.into_owned())
    }
}
