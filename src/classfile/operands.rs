//! Reads the constants and calls that lead up to particular instructions. It is run on demand, for a few classes.

use super::body::{Body, Instruction};
use super::bytes::Malformed;
use super::class::{ClassFile, Declaration};
use super::opcode::*;
use super::pool::{self, Pool};

/// The integers that are pushed for the class's first call of a method with this name.
pub fn integer_arguments(class: &ClassFile, callee: &str) -> Result<Option<Vec<i32>>, Malformed> {
    for code in class.members.iter().filter_map(|member| member.code) {
        let mut pushed = Vec::new();
        for instruction in Body::read(code)?.instructions_from(0) {
            let instruction = instruction?;
            match (instruction.opcode, instruction.operands) {
                (opcode @ ICONST_0..=ICONST_5, _) => pushed.push(i32::from(opcode - ICONST_0)),
                (BIPUSH, &[byte]) => pushed.push(i32::from(byte as i8)),
                (SIPUSH, _) => pushed.push(i32::from(instruction.constant() as i16)),
                (INVOKESTATIC, _) if name_in(&class.pool, &instruction)? == callee.as_bytes() => {
                    return Ok(Some(pushed));
                }
                // Another argument may be computed, as by `getName()`.
                (LDC | LDC_W | INVOKEVIRTUAL, _) => {}
                _ => pushed.clear(),
            }
        }
    }
    Ok(None)
}

fn name_in<'a>(pool: &Pool<'a>, instruction: &Instruction) -> Result<&'a [u8], Malformed> {
    pool.bytes(pool.member(instruction.constant())?.name)
}

/// The names of the calls whose results the method casts to `target`. Empty if it also tests for that type.
pub fn calls_cast_to(class: &ClassFile, method: &Declaration, target: &str) -> Result<Vec<String>, Malformed> {
    let (pool, Some(code)) = (&class.pool, method.code) else { return Ok(Vec::new()) };
    let (mut found, mut on_top, mut variables) = (Vec::new(), None, foldhash::HashMap::default());
    for instruction in Body::read(code)?.instructions_from(0) {
        let instruction = instruction?;
        let names_it = || pool.class_bytes(instruction.constant()).is_ok_and(|name| name == target.as_bytes());
        let value = on_top.take();
        match instruction.opcode {
            INSTANCEOF if names_it() => return Ok(Vec::new()),
            CHECKCAST if names_it() => found.extend(value.map(|name| pool::decode(name).into_owned())),
            opcode @ ASTORE_0..=ASTORE_3 => _ = variables.insert(u16::from(opcode - ASTORE_0), value),
            ASTORE => _ = variables.insert(instruction.constant(), value),
            opcode @ ALOAD_0..=ALOAD_3 => on_top = variables.get(&u16::from(opcode - ALOAD_0)).copied().flatten(),
            ALOAD => on_top = variables.get(&instruction.constant()).copied().flatten(),
            _ if instruction.is_call() => on_top = Some(name_in(pool, &instruction)?),
            _ => {}
        }
    }
    Ok(found)
}
