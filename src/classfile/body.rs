//! A method's `Code` attribute: its instructions and its exception handlers.

use super::bytes::{Bytes, Malformed};
use super::opcode::*;
use super::pool::Constant;
use std::ops::Range;

pub struct Body<'a> {
    code: &'a [u8],
    pub handlers: Vec<Handler>,
    /// The attributes of the code itself, with their count in front.
    pub attributes: Bytes<'a>,
}

pub struct Handler {
    pub covers: Range<usize>,
    pub starts_at: usize,
    /// `None` for `finally`.
    pub catches: Option<Constant>,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub at: usize,
    /// Where the next one is.
    pub end: usize,
    pub opcode: u8,
    /// For a switch, without the padding.
    pub operands: &'a [u8],
}

impl<'a> Body<'a> {
    #[inline]
    pub fn read(mut attribute: Bytes<'a>) -> Result<Self, Malformed> {
        let _stack_and_locals = attribute.take(4)?;
        let length = attribute.u32()? as usize;
        let code = attribute.take(length)?;
        let handlers = attribute.list(|table| {
            let covers = usize::from(table.u16()?)..usize::from(table.u16()?);
            let starts_at = usize::from(table.u16()?);
            Ok(Handler { covers, starts_at, catches: Some(table.u16()?).filter(|&class| class != 0) })
        })?;
        Ok(Self { code, handlers, attributes: attribute })
    }

    /// The instructions from this offset on. A bad one is the last that is given.
    pub fn instructions_from(
        &self,
        start: usize,
    ) -> impl Iterator<Item = Result<Instruction<'a>, Malformed>> + use<'a> {
        let length = self.code.len();
        let mut rest = Bytes(self.code.get(start..).unwrap_or_default());
        std::iter::from_fn(move || {
            if rest.0.is_empty() {
                return None;
            }
            let at = length - rest.0.len();
            Some(Instruction::read(&mut rest, at).inspect_err(|_| rest = Bytes(&[])))
        })
    }

    /// The next instruction from this offset on that names a constant, or does not go on to the next.
    #[inline]
    pub fn notable_from(&self, mut at: usize) -> Result<Option<Instruction<'a>>, Malformed> {
        while let Some(&opcode) = self.code.get(at) {
            match plain_length(opcode) {
                0 => return Instruction::read(&mut Bytes(&self.code[at..]), at).map(Some),
                length => at += length,
            }
        }
        if at == self.code.len() { Ok(None) } else { Err(Malformed::Truncated) }
    }
}

impl<'a> Instruction<'a> {
    #[inline(always)]
    fn read(code: &mut Bytes<'a>, at: usize) -> Result<Self, Malformed> {
        let code_end = at + code.0.len();
        let opcode = code.u8()?;
        let length = match (operand_length(opcode), opcode) {
            (Some(length), _) => length,
            (None, WIDE) if code.0.first() == Some(&IINC) => 5,
            (None, WIDE) => 3,
            (None, TABLESWITCH | LOOKUPSWITCH) => {
                code.take((at + 1).next_multiple_of(4) - (at + 1))?;
                switch_length(*code, opcode)?
            }
            (None, _) => return Err(Malformed::Invalid("an unknown instruction")),
        };
        let operands = code.take(length)?;
        Ok(Self { at, end: code_end - code.0.len(), opcode, operands })
    }

    /// The constant that it names, for an instruction that names one.
    #[inline]
    pub fn constant(&self) -> Constant {
        match *self.operands {
            [high, low, ..] => u16::from_be_bytes([high, low]),
            [only] => only.into(),
            [] => 0,
        }
    }

    #[inline]
    pub fn names_a_member(&self) -> bool {
        matches!(self.opcode, GETSTATIC..=INVOKEINTERFACE)
    }

    pub fn is_call(&self) -> bool {
        matches!(self.opcode, INVOKEVIRTUAL..=INVOKEINTERFACE)
    }

    pub fn is_return(&self) -> bool {
        matches!(self.opcode, IRETURN..=RETURN)
    }

    /// The furthest place that it can jump to.
    #[inline]
    pub fn jump(&self) -> Option<usize> {
        let words = || self.operands.as_chunks().0.iter().map(|&word| i32::from_be_bytes(word));
        let offset = match self.opcode {
            IFEQ..=JSR | IFNULL | IFNONNULL => i32::from(self.constant() as i16),
            GOTO_W | JSR_W => words().next()?,
            // Each has its default first. Then come two bounds and the offsets, or a count and pairs.
            TABLESWITCH => words().take(1).chain(words().skip(3)).max()?,
            LOOKUPSWITCH => words().take(1).chain(words().skip(3).step_by(2)).max()?,
            _ => return None,
        };
        self.at.checked_add_signed(offset as isize)
    }
}

fn switch_length(mut table: Bytes, opcode: u8) -> Result<usize, Malformed> {
    let _default = table.u32()?;
    let first = i64::from(table.u32()? as i32);
    let words = match opcode {
        TABLESWITCH => {
            Some(i64::from(table.u32()? as i32) - first + 1).filter(|&cases| cases > 0).map(|cases| 3 + cases)
        }
        _ => Some(first).filter(|&pairs| pairs >= 0).map(|pairs| 2 + 2 * pairs),
    };
    words.and_then(|words| usize::try_from(words * 4).ok()).ok_or(Malformed::Invalid("a switch with bad bounds"))
}
