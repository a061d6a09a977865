//! Code as JSON.

use super::listing::{chosen_members, signature_of};
use super::operands;
use crate::analysis::code::{ChangedMember, CodeComparison};
use crate::classfile::Malformed;
use crate::classfile::disassembly::mnemonics::mnemonic;
use crate::classfile::disassembly::signature::Names;
use crate::classfile::disassembly::{Class, Instruction, Member, Operand};
use crate::search::MemberName;
use serde::Serialize;
use std::collections::BTreeSet;

/// Whether copies of a class do the same.
#[derive(Serialize, Default)]
pub struct CodeRecord {
    /// `None` for a resource, and where the code could not be compared.
    code: Option<&'static str>,
    methods: BTreeSet<String>,
    fields: BTreeSet<String>,
}

impl CodeRecord {
    /// For one copy against each of several others.
    pub fn of(comparisons: &[CodeComparison]) -> Self {
        let changed = || comparisons.iter().flat_map(CodeComparison::changed);
        let members = |is_method| {
            let own = changed().filter(move |member| member.signature.is_some() && member.is_method() == is_method);
            own.map(ChangedMember::declaration).collect()
        };
        let code = match changed().next() {
            Some(_) => Some("differs"),
            None if comparisons.is_empty() || comparisons.contains(&CodeComparison::Unknown) => None,
            None => Some("same"),
        };
        Self { code, methods: members(true), fields: members(false) }
    }
}

#[derive(Serialize)]
pub struct MemberRecord {
    name: &'static str,
    descriptor: String,
    instructions: Vec<InstructionRecord>,
    handlers: Vec<HandlerRecord>,
}

#[derive(Serialize)]
struct InstructionRecord {
    offset: usize,
    opcode: &'static str,
    operand: Option<String>,
    /// For a switch, one for each case and then the default's.
    targets: Vec<usize>,
    line: Option<u16>,
}

#[derive(Serialize)]
struct HandlerRecord {
    start: usize,
    /// `None` if it covers the last instruction.
    end: Option<usize>,
    target: usize,
    catches: Option<String>,
}

pub fn members(file: &[u8], only: Option<&MemberName>) -> Result<Vec<MemberRecord>, Malformed> {
    let class = Class::read(file)?;
    chosen_members(&class, only).into_iter().map(|at| member(&class, &class.members[at])).collect()
}

fn member<'a>(class: &Class<'a>, member: &Member<'a>) -> Result<MemberRecord, Malformed> {
    let (name, descriptor) = (signature_of(member).name(), member.descriptor.to_string());
    let mut record = MemberRecord { name, descriptor, instructions: Vec::new(), handlers: Vec::new() };
    let Some(code) = class.code(member)? else { return Ok(record) };
    let (debug_data, offset_of) = (class.debug_data(&code), |index: usize| code.instructions[index].offset);
    let instruction = |one: &Instruction| {
        let operand = match &one.operand {
            Operand::Switch(cases, _) => Vec::from_iter(cases.iter().map(|(case, _)| case.to_string())).join(", "),
            other => operands::operand(other, Names::Qualified).text(),
        };
        InstructionRecord {
            offset: one.offset,
            opcode: mnemonic(one.opcode),
            operand: Some(operand).filter(|operand| !operand.is_empty()),
            targets: one.operand.targets().into_iter().map(offset_of).collect(),
            line: debug_data.line_at(one.offset),
        }
    };
    record.instructions = code.instructions.iter().map(instruction).collect();
    record.handlers.extend(code.handlers.iter().map(|handler| HandlerRecord {
        start: offset_of(handler.covers.start),
        end: code.instructions.get(handler.covers.end).map(|next| next.offset),
        target: offset_of(handler.target),
        catches: handler.catches.map(|name| Names::Qualified.of_class(&name.decoded())),
    }));
    Ok(record)
}
