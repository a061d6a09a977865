//! Gives string concatenation one form. javac 8 appends to a `StringBuilder`, later releases use `invokedynamic`, and
//! the latest call `String.valueOf` on each object first.
//!
//! In that form the operands are pushed, and one op holds the constant text and the type of each operand.

use super::mnemonics::opcodes::*;
use super::normalize::{Normalized, Op, REMOVED};
use super::{MemberRef, Operand, Text, Value};
use crate::classfile::descriptor::types;
use std::collections::BTreeMap;

/// No text constant has this byte. The letter of an operand's type follows it.
const OPERAND_MARK: u8 = 0xFF;
const OPERAND_IN_A_RECIPE: u8 = 1;

/// The op that pushed a slot of the stack. `None` if that depends on the path taken.
type Producer = Option<usize>;

enum Part<'a> {
    Text(&'a [u8]),
    /// With the first letter of its type's descriptor.
    Operand(u8, Producer),
}

pub fn unify(body: &mut Normalized) {
    let is_concatenation = |op: &Op| match op {
        (INVOKEVIRTUAL, Operand::Member(method)) => is_builder(method.owner) && method.name.is("toString"),
        (INVOKEDYNAMIC, Operand::Value(Value::Dynamic(call))) => call.recipe().is_some(),
        _ => false,
    };
    let ends: Vec<usize> = (0..body.ops.len()).filter(|&at| is_concatenation(&body.ops[at])).collect();
    let Some(inputs) = (!ends.is_empty()).then(|| inputs_of_calls(body)).flatten() else { return };
    let mut method = Method { ops: &mut body.ops, inputs };
    for end in ends {
        if let Some(parts) = method.parts_of_recipe(end).or_else(|| method.take_builder_apart(end)) {
            let text = parts.into_iter().flat_map(|part| method.text_of(part)).collect();
            method.ops[end] = (INVOKEDYNAMIC, Operand::Concatenation(text));
        }
    }
}

fn is_builder(class: Text) -> bool {
    class.is("java/lang/StringBuilder") || class.is("java/lang/StringBuffer")
}

struct Method<'m, 'a> {
    ops: &'m mut [Op<'a>],
    /// For each call, the producers of the slots that it takes.
    inputs: BTreeMap<usize, Vec<Producer>>,
}

impl<'a> Method<'_, 'a> {
    fn call_at(&self, at: usize) -> Option<MemberRef<'a>> {
        if let (INVOKEVIRTUAL..=INVOKESTATIC, Operand::Member(method)) = self.ops.get(at)? {
            Some(*method)
        } else {
            None
        }
    }

    fn parts_of_recipe(&self, end: usize) -> Option<Vec<Part<'a>>> {
        let (_, Operand::Value(Value::Dynamic(call))) = &self.ops[end] else { return None };
        let (descriptor, inputs) = (call.descriptor.decoded(), self.inputs.get(&end)?);
        let (mut operands, mut slot, mut parts) = (types(&descriptor), 0, Vec::new());
        for (number, text) in call.recipe()?.0.split(|&byte| byte == OPERAND_IN_A_RECIPE).enumerate() {
            if number > 0 {
                let operand = operands.next()?;
                parts.push(Part::Operand(operand.as_bytes()[0], *inputs.get(slot)?));
                slot += slots_of(operand);
            }
            parts.push(Part::Text(text));
        }
        (slot == inputs.len()).then_some(parts)
    }

    /// Follows a chain of `append` calls back to a new, empty builder that nothing else sees, and removes it.
    fn take_builder_apart(&mut self, end: usize) -> Option<Vec<Part<'a>>> {
        let (mut parts, mut chain) = (Vec::new(), Vec::new());
        let mut at = (*self.inputs.get(&end)?.first()?)?;
        while let Some(append) = self.call_at(at).filter(|call| is_builder(call.owner) && call.name.is("append")) {
            let descriptor = append.descriptor.decoded();
            let operand = descriptor.strip_prefix('(')?.split_once(')')?.0;
            if !matches!(operand, "Z" | "C" | "I" | "J" | "F" | "D" | "Ljava/lang/String;" | "Ljava/lang/Object;") {
                return None;
            }
            let &[builder, value, ..] = &self.inputs.get(&at)?[..] else { return None };
            parts.push(Part::Operand(operand.as_bytes()[0], value));
            chain.push(at);
            at = builder?;
        }
        let is_new = matches!(self.ops.get(at.checked_sub(1)?..=at)?, [(NEW, Operand::Class(class)), (DUP, _)] if is_builder(*class));
        self.call_at(at + 1).filter(|call| is_new && call.name.is("<init>") && call.descriptor.is("()V"))?;
        chain.into_iter().chain(at - 1..=at + 1).for_each(|at| self.ops[at] = REMOVED);
        parts.reverse();
        Some(parts)
    }

    /// Removes the op that pushes the part, if that is a constant or only turns an object into a string.
    fn text_of(&mut self, part: Part) -> Vec<u8> {
        let (letter, mut producer) = match part {
            Part::Text(text) => return text.to_vec(),
            Part::Operand(b'B' | b'S', producer) => (b'I', producer),
            Part::Operand(b'[', producer) => (b'L', producer),
            Part::Operand(letter, producer) => (letter, producer),
        };
        let is_value_of =
            |call: MemberRef| call.is("java/lang/String", "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;");
        while let Some(at) = producer.filter(|&at| self.call_at(at).is_some_and(is_value_of)) {
            self.ops[at] = REMOVED;
            producer = self.inputs.get(&at).and_then(|inputs| *inputs.first()?);
        }
        match producer.and_then(|at| Some((at, constant_text(letter, &self.ops[at])?))) {
            Some((at, text)) => {
                self.ops[at] = REMOVED;
                text
            }
            None => vec![OPERAND_MARK, letter],
        }
    }
}

fn constant_text(letter: u8, op: &Op) -> Option<Vec<u8>> {
    let text = match (letter, op) {
        (b'L', (LDC, Operand::Value(Value::String(text)))) => return Some(text.0.to_vec()),
        (b'L', (ACONST_NULL, _)) => "null".to_owned(),
        (b'Z', (LDC, Operand::Value(Value::Int(number)))) => (*number != 0).to_string(),
        (b'C', (LDC, Operand::Value(Value::Int(number)))) => char::from_u32((*number as u16).into())?.to_string(),
        (b'I', (LDC, Operand::Value(Value::Int(number)))) => number.to_string(),
        (b'J', (LDC, Operand::Value(Value::Long(number)))) => number.to_string(),
        _ => return None,
    };
    Some(cesu8::to_java_cesu8(&text).into_owned())
}

/// Simulates the stack in one forward pass. `None` for code that this cannot follow.
fn inputs_of_calls(body: &Normalized) -> Option<BTreeMap<usize, Vec<Producer>>> {
    /// An expression that needs more is not one that people write.
    const MAX_STACK: usize = 1024;
    let mut arriving: BTreeMap<usize, Vec<Producer>> =
        body.handlers.iter().map(|one| (one.target, vec![None])).collect();
    let (mut inputs, mut falling_through) = (BTreeMap::new(), Some(Vec::new()));
    for (at, op) in body.ops.iter().enumerate() {
        let mut stack = match (falling_through.take(), arriving.remove(&at)) {
            (Some(one), Some(other)) => merged(one, &other)?,
            (one, other) => one.or(other).unwrap_or_default(),
        };
        let (taken, pushed) = stack_effect(op).filter(|_| stack.len() < MAX_STACK)?;
        let rest = stack.len().checked_sub(taken)?;
        if matches!(op.0, INVOKEVIRTUAL..=INVOKEDYNAMIC) {
            inputs.insert(at, stack[rest..].to_vec());
        }
        stack.truncate(rest);
        stack.resize(rest + pushed, Some(at));
        for target in op.1.targets() {
            // A loop could replace a value that has already been followed.
            if target <= at && !stack.is_empty() {
                return None;
            }
            let known = arriving.remove(&target).map_or(Some(stack.clone()), |known| merged(known, &stack))?;
            arriving.insert(target, known);
        }
        falling_through = (!matches!(op.0, GOTO | LOOKUPSWITCH..=RETURN | ATHROW)).then_some(stack);
    }
    Some(inputs)
}

fn merged(one: Vec<Producer>, other: &[Producer]) -> Option<Vec<Producer>> {
    let common = one.iter().zip(other).map(|(own, other)| own.filter(|_| own == other));
    (one.len() == other.len()).then(|| common.collect())
}

fn slots_of(one_type: &str) -> usize {
    match one_type {
        "V" => 0,
        "J" | "D" => 2,
        _ => 1,
    }
}

/// The slots of a descriptor's parameters, and of its result or a field's type.
fn slots_in(descriptor: Text) -> (usize, usize) {
    types(&descriptor.decoded()).map(slots_of).fold((0, 0), |(parameters, last), next| (parameters + last, next))
}

/// The slots that each instruction takes and pushes, as two digits, by opcode. `--` stands for one that
/// normalized code lacks, or whose effect depends on its operand.
const STACK_EFFECTS: &str = "\
    00 01 -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- 01 02 01 02 01 -- -- -- -- -- -- \
    -- -- -- -- -- -- -- -- -- -- -- -- -- -- 21 22 21 22 21 21 21 21 10 20 10 20 10 -- -- -- -- -- \
    -- -- -- -- -- -- -- -- -- -- -- -- -- -- -- 30 40 30 40 30 30 30 30 10 20 12 23 34 24 35 46 22 \
    21 42 21 42 21 42 21 42 21 42 21 42 21 42 21 42 21 42 21 42 11 22 11 22 21 32 21 32 21 32 21 42 \
    21 42 21 42 00 12 11 12 21 21 22 11 12 12 21 22 21 11 11 11 41 21 21 41 41 10 10 10 10 10 10 20 \
    20 20 20 20 20 20 20 00 -- -- -- 10 10 20 10 20 10 00 -- -- -- -- -- -- -- -- -- 01 11 11 11 10 \
    11 11 10 10 -- -- 10 10";

fn stack_effect((opcode, operand): &Op) -> Option<(usize, usize)> {
    Some(match (*opcode, operand) {
        (_, Operand::Value(Value::Dynamic(call))) => slots_in(call.descriptor),
        (_, Operand::Value(Value::Long(_) | Value::Double(_))) => (0, 2),
        (_, Operand::Value(_)) => (0, 1),
        (_, Operand::Array(_, dimensions)) => (usize::from(*dimensions), 1),
        (opcode, Operand::Member(member)) => {
            let (parameters, result) = slots_in(member.descriptor);
            let receiver = usize::from(!matches!(opcode, GETSTATIC | PUTSTATIC | INVOKESTATIC));
            if matches!(opcode, PUTSTATIC | PUTFIELD) {
                (receiver + result, 0)
            } else {
                (receiver + parameters, result)
            }
        }
        (opcode, _) => {
            let digit =
                |at: usize| char::from(*STACK_EFFECTS.as_bytes().get(usize::from(opcode) * 3 + at)?).to_digit(10);
            (digit(0)? as usize, digit(1)? as usize)
        }
    })
}
