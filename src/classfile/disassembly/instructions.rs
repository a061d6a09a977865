//! A method's instructions with their operands resolved. A jump leads to an instruction's index, not to its offset.

use super::mnemonics::opcodes::*;
use super::{Attributes, Class, Member, MemberRef, Text, Value};
use crate::classfile::body::{self, Body};
use crate::classfile::bytes::{Bytes, Malformed};
use std::ops::Range;

const BAD_JUMP: Malformed = Malformed::Invalid("a jump to where no instruction starts");
/// By the operand of `newarray`, from 4 on.
const ARRAY_TYPES: [&str; 8] = ["[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Operand<'a> {
    None,
    Local(u16),
    Increment(u16, i16),
    Value(Value<'a>),
    /// A class's name, or an array's descriptor.
    Class(Text<'a>),
    /// An array's descriptor, and how many of its dimensions are created.
    Array(Text<'a>, u8),
    Member(MemberRef<'a>),
    Jump(usize),
    /// Each case with its target, then the default's.
    Switch(Vec<(i32, usize)>, usize),
    /// Only in normalized code: see `concatenation`.
    Concatenation(Vec<u8>),
}

#[derive(Debug, Clone)]
pub struct Instruction<'a> {
    pub offset: usize,
    /// For `wide`, that of the instruction which it modifies.
    pub opcode: u8,
    pub operand: Operand<'a>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Handler<'a> {
    pub covers: Range<usize>,
    pub target: usize,
    /// `None` for `finally`.
    pub catches: Option<Text<'a>>,
}

pub struct Code<'a> {
    pub instructions: Vec<Instruction<'a>>,
    pub handlers: Vec<Handler<'a>>,
    attributes: Bytes<'a>,
}

/// The debug data of a method.
#[derive(Default)]
pub struct DebugData<'a> {
    /// The offset at which each source line starts, in the order of the offsets.
    lines: Vec<(usize, u16)>,
    /// Each local variable's slot, the offsets at which it has a value, and its name.
    variables: Vec<(u16, Range<usize>, Text<'a>)>,
}

impl<'a> DebugData<'a> {
    pub fn line_at(&self, offset: usize) -> Option<u16> {
        self.lines[..self.lines.partition_point(|&(start, _)| start <= offset)].last().map(|&(_, line)| line)
    }

    pub fn variable_at(&self, slot: u16, offset: usize) -> Option<Text<'a>> {
        self.variables.iter().find(|(own, scope, _)| *own == slot && scope.contains(&offset)).map(|&(.., name)| name)
    }
}

impl Operand<'_> {
    /// Replaces the index of each instruction that it can jump to.
    pub(super) fn retarget<E>(&mut self, new_index: impl Fn(usize) -> Result<usize, E>) -> Result<(), E> {
        match self {
            Self::Jump(target) => *target = new_index(*target)?,
            Self::Switch(cases, default) => {
                for target in cases.iter_mut().map(|(_, target)| target).chain([default]) {
                    *target = new_index(*target)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn targets(&self) -> Vec<usize> {
        match self {
            Self::Jump(target) => vec![*target],
            Self::Switch(cases, default) => cases.iter().map(|&(_, target)| target).chain([*default]).collect(),
            _ => Vec::new(),
        }
    }
}

impl<'a> Instruction<'a> {
    /// The opcode and the operand without the choices of encoding: `iconst_1` as `ldc 1`, `aload_0` as `aload 0`.
    pub fn in_general_form(&self) -> (u8, Operand<'a>) {
        let (opcode, constant) = (self.opcode, |value| (LDC, Operand::Value(value)));
        let numbered =
            |general: u8, first: u8| (general + (opcode - first) / 4, Operand::Local(((opcode - first) % 4).into()));
        match (opcode, &self.operand) {
            (ICONST_M1..=ICONST_5, _) => constant(Value::Int(i32::from(opcode) - i32::from(ICONST_0))),
            (LCONST_0..=LCONST_1, _) => constant(Value::Long((opcode - LCONST_0).into())),
            (FCONST_0..=FCONST_2, _) => constant(Value::Float(f32::from(opcode - FCONST_0).to_bits())),
            (DCONST_0..=DCONST_1, _) => constant(Value::Double(f64::from(opcode - DCONST_0).to_bits())),
            (BIPUSH..=LDC2_W, operand) => (LDC, operand.clone()),
            (ILOAD_0..=ALOAD_3, _) => numbered(ILOAD, ILOAD_0),
            (ISTORE_0..=ASTORE_3, _) => numbered(ISTORE, ISTORE_0),
            (GOTO_W, operand) => (GOTO, operand.clone()),
            (JSR_W, operand) => (JSR, operand.clone()),
            (_, Operand::Switch(cases, default)) => {
                let cases = cases.iter().copied().filter(|(_, target)| target != default);
                (LOOKUPSWITCH, Operand::Switch(cases.collect(), *default))
            }
            (_, operand) => (opcode, operand.clone()),
        }
    }

    pub fn is_call(&self) -> bool {
        matches!(self.opcode, INVOKEVIRTUAL..=INVOKEDYNAMIC)
    }

    /// Whether it can go anywhere but to the next instruction.
    pub fn is_control_transfer(&self) -> bool {
        matches!(self.opcode, IFEQ..=RETURN | ATHROW | IFNULL..=JSR_W)
    }
}

impl<'a> Class<'a> {
    /// `None` for a field, and for an abstract or native method.
    pub fn code(&self, method: &Member<'a>) -> Result<Option<Code<'a>>, Malformed> {
        let Some(attribute) = method.attributes.get("Code").filter(|_| method.is_method()) else { return Ok(None) };
        let body = Body::read(attribute)?;
        let (mut instructions, mut length) = (Vec::with_capacity(attribute.0.len() / 4), 0);
        for raw in body.instructions_from(0) {
            let raw = raw?;
            instructions.push(self.instruction(raw)?);
            length = raw.end;
        }
        let offsets: Vec<usize> = instructions.iter().map(|one| one.offset).collect();
        let index_of = |offset: usize| offsets.binary_search(&offset).map_err(|_| BAD_JUMP);
        instructions.iter_mut().try_for_each(|one| one.operand.retarget(index_of))?;
        let handler = |raw: &body::Handler| {
            let end = if raw.covers.end == length { offsets.len() } else { index_of(raw.covers.end)? };
            let catches = raw.catches.map(|class| self.class_name(class)).transpose()?;
            Ok(Handler { covers: index_of(raw.covers.start)?..end, target: index_of(raw.starts_at)?, catches })
        };
        let handlers = body.handlers.iter().map(handler).collect::<Result<_, Malformed>>()?;
        Ok(Some(Code { instructions, handlers, attributes: body.attributes }))
    }

    /// Its jumps still lead to offsets.
    fn instruction(&self, raw: body::Instruction<'a>) -> Result<Instruction<'a>, Malformed> {
        let (mut opcode, mut input) = (raw.opcode, Bytes(raw.operands));
        let target = |distance: i32| raw.at.checked_add_signed(distance as isize).ok_or(BAD_JUMP);
        let signed = |input: &mut Bytes| input.array().map(i32::from_be_bytes);
        let operand = match opcode {
            BIPUSH => Operand::Value(Value::Int((input.u8()? as i8).into())),
            SIPUSH => Operand::Value(Value::Int((input.u16()? as i16).into())),
            LDC..=LDC2_W | INVOKEDYNAMIC => Operand::Value(self.value(raw.constant())?),
            ILOAD..=ALOAD | ISTORE..=ASTORE | RET => Operand::Local(input.u8()?.into()),
            IINC => Operand::Increment(input.u8()?.into(), (input.u8()? as i8).into()),
            WIDE => {
                opcode = input.u8()?;
                match opcode {
                    IINC => Operand::Increment(input.u16()?, input.u16()? as i16),
                    ILOAD..=ALOAD | ISTORE..=ASTORE | RET => Operand::Local(input.u16()?),
                    _ => return Err(Malformed::Invalid("an unknown instruction")),
                }
            }
            IFEQ..=JSR | IFNULL | IFNONNULL => Operand::Jump(target((input.u16()? as i16).into())?),
            GOTO_W | JSR_W => Operand::Jump(target(signed(&mut input)?)?),
            TABLESWITCH => {
                let (default, low, high) = (signed(&mut input)?, signed(&mut input)?, signed(&mut input)?);
                let cases = (low..=high).map(|case| Ok((case, target(signed(&mut input)?)?)));
                Operand::Switch(cases.collect::<Result<_, Malformed>>()?, target(default)?)
            }
            LOOKUPSWITCH => {
                let (default, pairs) = (signed(&mut input)?, signed(&mut input)?);
                let cases = (0..pairs).map(|_| Ok((signed(&mut input)?, target(signed(&mut input)?)?)));
                Operand::Switch(cases.collect::<Result<_, Malformed>>()?, target(default)?)
            }
            GETSTATIC..=INVOKEINTERFACE => Operand::Member(self.member_ref(raw.constant())?),
            NEW | ANEWARRAY | CHECKCAST | INSTANCEOF => Operand::Class(self.class_name(raw.constant())?),
            MULTIANEWARRAY => Operand::Array(self.class_name(input.u16()?)?, input.u8()?),
            NEWARRAY => {
                let array = ARRAY_TYPES.get(usize::from(input.u8()?).wrapping_sub(4));
                Operand::Class(Text(array.ok_or(Malformed::Invalid("an unknown type of array"))?.as_bytes()))
            }
            _ => Operand::None,
        };
        Ok(Instruction { offset: raw.at, opcode, operand })
    }

    /// Empty if it is damaged, since the code can still be read without it.
    pub fn debug_data(&self, code: &Code<'a>) -> DebugData<'a> {
        self.read_debug_data(code.attributes).unwrap_or_default()
    }

    fn read_debug_data(&self, mut input: Bytes<'a>) -> Result<DebugData<'a>, Malformed> {
        let (attributes, mut data) = (Attributes::read(&self.pool, &mut input)?, DebugData::default());
        for mut table in attributes.all("LineNumberTable") {
            data.lines.extend(table.list(|entry| Ok((usize::from(entry.u16()?), entry.u16()?)))?);
        }
        data.lines.sort_by_key(|&(start, _)| start);
        for mut table in attributes.all("LocalVariableTable") {
            data.variables.extend(table.list(|entry| {
                let (start, length) = (usize::from(entry.u16()?), usize::from(entry.u16()?));
                let (name, _descriptor) = (self.text(entry.u16()?)?, entry.u16()?);
                Ok((entry.u16()?, start..start + length, name))
            })?);
        }
        Ok(data)
    }
}
