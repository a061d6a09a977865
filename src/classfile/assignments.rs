//! Finds where code passes a value of one class as another. The verifier loads both to check that.
//!
//! It follows types as the verifier does, from the frames in `StackMapTable`, but checks nothing itself.

use super::body::{Body, Instruction};
use super::bytes::{Bytes, Malformed};
use super::class::{ClassFile, Declaration};
use super::descriptor::{class_in, types};
use super::flags::Flags;
use super::opcode::*;
use super::pool::{self, Constant, Pool};
use std::collections::BTreeMap;

/// One slot of the stack or of the locals: a class's name, or anything that is no object of a known class.
type Slot = Option<String>;

#[derive(Clone, Default)]
struct Frame {
    locals: Vec<Slot>,
    stack: Vec<Slot>,
}

struct Flow<'a> {
    pool: &'a Pool<'a>,
    frame: Frame,
    result: Slot,
    found: Vec<(String, String)>,
    /// Each member that is used on an object of a known class, with that class.
    receivers: Vec<(Constant, String)>,
}

/// Each pair of a value's class and the class that it is passed as, once.
pub fn assignments(class: &ClassFile, method: &Declaration) -> Result<Vec<(String, String)>, Malformed> {
    Ok(follow(class, method)?.map(|flow| flow.found).unwrap_or_default())
}

/// A member that is used on an object of a known class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Receiver {
    /// The class that the instruction names.
    pub owner: String,
    pub name: String,
    pub descriptor: String,
    /// The object's.
    pub class: String,
}

/// The members that the method uses on objects of other classes than its own.
pub fn receivers(class: &ClassFile, method: &Declaration) -> Result<Vec<Receiver>, Malformed> {
    let (pool, mut found) = (&class.pool, Vec::new());
    let own = pool.class_name(class.name)?;
    let mut receivers = follow(class, method)?.map(|flow| flow.receivers).unwrap_or_default();
    receivers.retain(|(_, class)| *class != own);
    receivers.sort_unstable();
    receivers.dedup();
    for (used, class) in receivers {
        let used = pool.member(used)?;
        found.push(Receiver {
            owner: pool.class_name(used.owner)?.into_owned(),
            name: pool.text(used.name)?.into_owned(),
            descriptor: pool.text(used.descriptor)?.into_owned(),
            class,
        });
    }
    Ok(found)
}

fn follow<'a>(class: &'a ClassFile, method: &Declaration) -> Result<Option<Flow<'a>>, Malformed> {
    let Some(code) = method.code else { return Ok(None) };
    let (pool, body) = (&class.pool, Body::read(code)?);
    let descriptor = pool.text(method.descriptor)?;
    let mut parameters: Vec<&str> = types(&descriptor).collect();
    let result = parameters.pop().and_then(slot_of);
    let own_class = pool.class_name(class.name)?.into_owned();
    let receiver = (!method.flags.intersects(Flags::STATIC)).then(|| vec![Some(own_class)]);
    let variables: Vec<Vec<Slot>> = receiver.into_iter().chain(parameters.into_iter().map(slots_of)).collect();
    let frame = Frame { locals: variables.concat(), stack: Vec::new() };
    let frames = frames(pool, &body, variables)?;

    let mut flow = Flow { pool, frame, result, found: Vec::new(), receivers: Vec::new() };
    for instruction in body.instructions_from(0) {
        let instruction = instruction?;
        if let Some(declared) = frames.get(&instruction.at) {
            flow.join(declared);
            flow.frame = declared.clone();
        }
        flow.step(&instruction)?;
        if let Some(declared) = instruction.jump().and_then(|target| frames.get(&target)) {
            flow.join(declared);
        }
        if matches!(instruction.opcode, GOTO | GOTO_W | TABLESWITCH..=RETURN | ATHROW) {
            flow.frame = Frame::default();
        }
    }
    Ok(Some(flow))
}

fn slot_of(one_type: &str) -> Slot {
    class_in(one_type).filter(|_| !one_type.starts_with('[')).map(str::to_owned)
}

fn slots_of(one_type: &str) -> Vec<Slot> {
    match one_type {
        "V" => Vec::new(),
        "J" | "D" => vec![None, None],
        _ => vec![slot_of(one_type)],
    }
}

fn slot_of_class(pool: &Pool, constant: u16) -> Result<Slot, Malformed> {
    Ok(Some(pool.class_name(constant)?.into_owned()).filter(|name| !name.starts_with('[')))
}

impl Flow<'_> {
    fn pass(&mut self, value: Slot, expected: Slot) {
        if let Some(pair) = value.zip(expected)
            && pair.0 != pair.1
            && pair.1 != "java/lang/Object"
            && !self.found.contains(&pair)
        {
            self.found.push(pair);
        }
    }

    fn join(&mut self, declared: &Frame) {
        let Frame { locals, stack } = self.frame.clone();
        let pairs = locals.into_iter().zip(&declared.locals).chain(stack.into_iter().zip(&declared.stack));
        pairs.for_each(|(value, expected)| self.pass(value, expected.clone()));
    }

    fn pop_as(&mut self, expected: Vec<Slot>) {
        for slot in expected.into_iter().rev() {
            let value = self.frame.stack.pop().flatten();
            self.pass(value, slot);
        }
    }

    fn replace(&mut self, popped: usize, pushed: Vec<Slot>) {
        self.pop_as(vec![None; popped]);
        self.frame.stack.extend(pushed);
    }

    fn step(&mut self, instruction: &Instruction) -> Result<(), Malformed> {
        let (opcode, constant) = match *instruction.operands {
            [widened, high, low, ..] if instruction.opcode == WIDE => (widened, u16::from_be_bytes([high, low])),
            _ => (instruction.opcode, instruction.constant()),
        };
        match opcode {
            ALOAD => self.load(usize::from(constant)),
            ALOAD_0..=ALOAD_3 => self.load(usize::from(opcode - ALOAD_0)),
            ASTORE => self.store(usize::from(constant)),
            ASTORE_0..=ASTORE_3 => self.store(usize::from(opcode - ASTORE_0)),
            DUP..=DUP2_X2 => self.duplicate(1 + usize::from(opcode - DUP) / 3, usize::from(opcode - DUP) % 3),
            SWAP => {
                self.duplicate(1, 1);
                self.frame.stack.pop();
            }
            ARETURN => self.pop_as(vec![self.result.clone()]),
            ATHROW => self.pop_as(vec![Some("java/lang/Throwable".into())]),
            GETSTATIC..=INVOKEDYNAMIC => self.use_member(opcode, constant)?,
            NEW => self.replace(0, vec![slot_of_class(self.pool, constant)?]),
            CHECKCAST => self.replace(1, vec![slot_of_class(self.pool, constant)?]),
            MULTIANEWARRAY => self.replace(usize::from(instruction.operands[2]), vec![None]),
            _ => {
                let (popped, pushed) = stack_effect(opcode);
                self.replace(popped, vec![None; pushed]);
            }
        }
        Ok(())
    }

    fn load(&mut self, variable: usize) {
        self.frame.stack.push(self.frame.locals.get(variable).cloned().flatten());
    }

    fn store(&mut self, variable: usize) {
        let locals = &mut self.frame.locals;
        locals.resize(locals.len().max(variable + 1), None);
        locals[variable] = self.frame.stack.pop().flatten();
    }

    /// Copies the top `count` slots to below the `skipped` ones under them.
    fn duplicate(&mut self, count: usize, skipped: usize) {
        let stack = &mut self.frame.stack;
        let Some(place) = stack.len().checked_sub(count + skipped) else { return stack.clear() };
        let copies = stack[stack.len() - count..].to_vec();
        stack.splice(place..place, copies);
    }

    fn use_member(&mut self, opcode: u8, constant: u16) -> Result<(), Malformed> {
        let member = self.pool.member(constant)?;
        let descriptor = self.pool.text(member.descriptor)?;
        let mut taken: Vec<&str> = types(&descriptor).collect();
        let given = if matches!(opcode, PUTSTATIC | PUTFIELD) { None } else { taken.pop() };
        self.pop_as(taken.into_iter().flat_map(slots_of).collect());
        if !matches!(opcode, GETSTATIC | PUTSTATIC | INVOKESTATIC | INVOKEDYNAMIC) {
            let receiver = self.frame.stack.pop().flatten();
            self.receivers.extend(receiver.clone().map(|class| (constant, class)));
            self.pass(receiver, slot_of_class(self.pool, member.owner)?);
        }
        self.frame.stack.extend(given.into_iter().flat_map(slots_of));
        Ok(())
    }
}

/// The slots that an instruction takes and leaves, for those that pass no object on.
fn stack_effect(opcode: u8) -> (usize, usize) {
    // Opcodes come in runs of int, long, float and double, so every second one is twice as wide.
    let width = |first: u8| 1 + usize::from(opcode - first) % 2;
    match opcode {
        0x09 | 0x0A | 0x0E | 0x0F | LDC2_W | 0x16 | 0x18 | 0x1E..=0x21 | 0x26..=0x29 => (0, 2),
        ACONST_NULL..=0x25 | JSR | JSR_W => (0, 1),
        0x2F | 0x31 => (2, 2),
        0x2E | 0x30 | AALOAD..=0x35 | 0x95 | 0x96 => (2, 1),
        0x37 | 0x39 | 0x3F..=0x42 | 0x47..=0x4A | 0x58 | 0x9F..=0xA6 => (2, 0),
        0x36..=0x46 | 0x57 | IFEQ..=0x9E | TABLESWITCH | LOOKUPSWITCH | 0xC2 | 0xC3 | IFNULL | IFNONNULL => (1, 0),
        0x50 | 0x52 => (4, 0),
        0x4F..=0x56 => (3, 0),
        0x60..=0x73 | 0x7E..=0x83 => (2 * width(0x60), width(0x60)),
        0x74..=0x77 => (width(0x74), width(0x74)),
        0x78..=0x7D => (width(0x78) + 1, width(0x78)),
        0x85 | 0x87 | 0x8C | 0x8D => (1, 2),
        0x88 | 0x89 | 0x8E | 0x90 => (2, 1),
        0x8A | 0x8F => (2, 2),
        0x86 | 0x8B | 0x91..=0x93 | 0xBC..=0xBE | INSTANCEOF => (1, 1),
        0x94 | 0x97 | 0x98 => (4, 1),
        _ => (0, 0),
    }
}

/// The frames that the compiler declared, by offset. `variables` are the method's own, each with its slots.
fn frames(pool: &Pool, body: &Body, mut variables: Vec<Vec<Slot>>) -> Result<BTreeMap<usize, Frame>, Malformed> {
    let mut frames = BTreeMap::new();
    let mut attributes = body.attributes;
    for _ in 0..attributes.u16()? {
        let (name, mut table) = attributes.attribute()?;
        if pool.bytes(name)? != b"StackMapTable" {
            continue;
        }
        let mut next = 0;
        for _ in 0..table.u16()? {
            let kind = table.u8()?;
            let at = next + if kind < 128 { usize::from(kind % 64) } else { usize::from(table.u16()?) };
            let mut stack = Vec::new();
            match kind {
                64..=127 | 247 => stack = declared_type(pool, &mut table)?,
                248..=250 => variables.truncate(variables.len().saturating_sub(usize::from(251 - kind))),
                252..=254 => {
                    for _ in 251..kind {
                        variables.push(declared_type(pool, &mut table)?);
                    }
                }
                255 => {
                    variables = table.list(|table| declared_type(pool, table))?;
                    stack = table.list(|table| declared_type(pool, table))?.concat();
                }
                _ => {}
            }
            frames.insert(at, Frame { locals: variables.concat(), stack });
            next = at + 1;
        }
    }
    Ok(frames)
}

fn declared_type(pool: &Pool, table: &mut Bytes) -> Result<Vec<Slot>, Malformed> {
    Ok(match table.u8()? {
        3 | 4 => vec![None, None],
        pool::CLASS => vec![slot_of_class(pool, table.u16()?)?],
        8 => table.take(2).map(|_| vec![None])?,
        _ => vec![None],
    })
}
