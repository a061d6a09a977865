//! Reads the constants and calls that lead up to particular instructions. It is run on demand, for a few classes.

use super::body::{Body, Instruction};
use super::bytes::Malformed;
use super::class::{ClassFile, Declaration};
use super::opcode::*;
use super::pool::{self, Pool};
use crate::model::frameworks::calls::takes_a_version;

/// The small integers that are pushed for the method's first call of a library's version check.
pub fn checked_version(class: &ClassFile, method: &Declaration) -> Result<Vec<u16>, Malformed> {
    let (pool, Some(code)) = (&class.pool, method.code) else { return Ok(Vec::new()) };
    let mut pushed = Vec::new();
    for instruction in Body::read(code)?.instructions_from(0) {
        let instruction = instruction?;
        match (instruction.opcode, instruction.operands) {
            (opcode @ ICONST_0..=ICONST_5, _) => pushed.push(u16::from(opcode - ICONST_0)),
            (BIPUSH, &[byte]) => pushed.push(u16::from(byte)),
            (SIPUSH, _) => pushed.push(instruction.constant()),
            (INVOKESTATIC, _) => {
                let callee = pool.member(instruction.constant())?;
                if takes_a_version(pool.class_bytes(callee.owner)?, pool.bytes(callee.name)?) {
                    return Ok(pushed);
                }
                pushed.clear();
            }
            // Another argument may be computed, as by `getName()`.
            (LDC | LDC_W | INVOKEVIRTUAL, _) => {}
            _ => pushed.clear(),
        }
    }
    Ok(Vec::new())
}

/// True if the method calls `callee`, and its last argument is always the constant `null`.
pub fn passes_only_null(class: &ClassFile, method: &Declaration, callee: &str) -> Result<bool, Malformed> {
    let Some(code) = method.code else { return Ok(false) };
    let (mut is_null, mut is_called, mut jump_targets) = (false, false, Vec::new());
    for instruction in Body::read(code)?.instructions_from(0) {
        let instruction = instruction?;
        if instruction.opcode == INVOKESTATIC && name_in(&class.pool, &instruction)? == callee.as_bytes() {
            if !is_null || jump_targets.contains(&instruction.at) {
                return Ok(false);
            }
            is_called = true;
        }
        jump_targets.extend(instruction.jump());
        is_null = instruction.opcode == ACONST_NULL;
    }
    Ok(is_called)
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
