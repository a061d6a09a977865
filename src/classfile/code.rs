//! Finds the constants that a method's instructions use, and how.
//!
//! The pool alone would not do: it lists inner classes that no code touches, and it does not say
//! whether a call is static.

use super::{Bytes, Malformed};

#[derive(Clone, Copy)]
pub enum Operand {
    Type,
    New,
    Member { is_static: bool },
}

/// Reads the body of a `Code` attribute and reports each pool index that it uses.
pub fn scan(mut body: Bytes, mut used: impl FnMut(u16, Operand) -> Result<(), Malformed>) -> Result<(), Malformed> {
    body.take(4)?;
    let length = body.u32()? as usize;
    let mut code = Bytes(body.take(length)?);
    while !code.0.is_empty() {
        let opcode = code.u8()?;
        match opcode {
            0x12 => used(u16::from(code.u8()?), Operand::Type)?,
            0x13 | 0xBD | 0xC0 | 0xC1 | 0xC5 => used(code.u16()?, Operand::Type)?,
            0xBB => used(code.u16()?, Operand::New)?,
            0xB2..=0xB9 => used(code.u16()?, Operand::Member { is_static: matches!(opcode, 0xB2 | 0xB3 | 0xB8) })?,
            _ => {}
        }
        let rest = match opcode {
            0x10 | 0x15..=0x19 | 0x36..=0x3A | 0xA9 | 0xBC | 0xC5 => 1,
            0x11 | 0x14 | 0x84 | 0x99..=0xA8 | 0xB9 | 0xC6 | 0xC7 => 2,
            0xBA | 0xC8 | 0xC9 => 4,
            0xC4 if code.u8()? == 0x84 => 4,
            0xC4 => 2,
            0xAA | 0xAB => switch_table_length(&mut code, length, opcode == 0xAA)?,
            _ => 0,
        };
        code.take(rest)?;
    }
    for _ in 0..body.u16()? {
        body.take(6)?;
        used(body.u16()?, Operand::Type)?;
    }
    Ok(())
}

fn switch_table_length(code: &mut Bytes, code_length: usize, dense: bool) -> Result<usize, Malformed> {
    let position = code_length - code.0.len();
    code.take(position.next_multiple_of(4) - position + 4)?;
    let first = code.u32()?;
    Ok(if dense { (code.u32()?.wrapping_sub(first) as usize + 1) * 4 } else { first as usize * 8 })
}
