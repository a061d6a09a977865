//! A member as rows: its declaration, its instructions and its handlers. A listing and a diff lay them out.

use super::{declarations, operands};
use crate::classfile::Malformed;
use crate::classfile::disassembly::mnemonics::mnemonic;
use crate::classfile::disassembly::signature::Names;
use crate::classfile::disassembly::{Class, Instruction, Operand};
use crate::report::{Line, Tone};

pub struct Row<'a> {
    /// The position of its member in the class.
    pub member: usize,
    pub role: Role<'a>,
    /// Without the labels that it refers to.
    pub text: Line,
    /// The rows that it refers to, each with the words in front of its label.
    pub targets: Vec<(&'static str, usize)>,
    /// In the source file.
    pub line: Option<u16>,
    /// The name of the local variable that it uses.
    pub variable: Option<String>,
}

pub enum Role<'a> {
    /// An annotation, or the declaration itself.
    Declaration,
    Instruction(Instruction<'a>),
    /// A case of a switch, or an exception handler.
    Branch,
}

impl<'a> Row<'a> {
    pub fn new(member: usize, role: Role<'a>, text: Line) -> Self {
        Self { member, role, text, targets: Vec::new(), line: None, variable: None }
    }

    pub fn is_declaration(&self) -> bool {
        matches!(self.role, Role::Declaration)
    }

    /// With its own label in front, if it has one. `label_of` gives the number of a row's label.
    pub fn labelled(&self, own: Option<usize>, label_of: impl Fn(usize) -> Option<usize>) -> Line {
        const LABEL_WIDTH: usize = 5;
        if self.is_declaration() {
            return self.text.clone();
        }
        let label = own.map_or(Line::new(), |number| Line::new().warn(format!("L{number}: ")));
        let mut line = label.pad_to(LABEL_WIDTH).join(self.text.clone());
        for &(words, target) in &self.targets {
            line = line.dim(words).warn(format!("L{}", label_of(target).unwrap_or_default()));
        }
        line.dim(self.variable.as_ref().map(|name| format!("  {name}")).unwrap_or_default())
    }
}

/// The number of the label at `place`, among the sorted places that have one.
pub fn label_among(labelled: &[usize], place: usize) -> Option<usize> {
    labelled.binary_search(&place).ok().map(|index| index + 1)
}

/// A member, then the bodies of the lambdas that it creates, in the order of its code.
pub fn with_lambdas(class: &Class, member: usize) -> Vec<usize> {
    let (mut members, mut next) = (vec![member], 0);
    while let Some(&at) = members.get(next) {
        let instructions = class.code(&class.members[at]).ok().flatten().into_iter().flat_map(|code| code.instructions);
        for lambda in instructions.flat_map(|one| class.lambdas_of(&one.operand)) {
            if !members.contains(&lambda) {
                members.push(lambda);
            }
        }
        next += 1;
    }
    members
}

/// Adds the rows of a member. One that is damaged gets a row that says so.
pub fn add_member<'a>(rows: &mut Vec<Row<'a>>, class: &Class<'a>, member: usize, names: Names) {
    if let Err(cause) = try_to_add(rows, class, member, names) {
        let text = format!("✗ {} is damaged: {cause}", class.members[member].name);
        rows.push(Row::new(member, Role::Declaration, Line::new().bad(text)));
    }
}

fn try_to_add<'a>(rows: &mut Vec<Row<'a>>, class: &Class<'a>, at: usize, names: Names) -> Result<(), Malformed> {
    let member = &class.members[at];
    let mut heading = declarations::annotations(class, &member.attributes, names)?;
    heading.push(declarations::of_member(class, member, names)?);
    rows.extend(heading.into_iter().map(|line| Row::new(at, Role::Declaration, line)));
    let Some(code) = class.code(member)? else { return Ok(()) };
    let (debug_data, first) = (class.debug_data(&code), rows.len());
    let branch = |text: Line, targets| Row { targets, ..Row::new(at, Role::Branch, text) };
    // The row of each instruction, and of the end. Until all are known, targets are indexes of instructions.
    let mut row_of = Vec::new();
    for (index, instruction) in code.instructions.iter().enumerate() {
        row_of.push(rows.len());
        let mut row = Row::new(at, Role::Instruction(instruction.clone()), text_of(instruction, names));
        row.line = debug_data.line_at(instruction.offset);
        if let (_, Operand::Local(slot) | Operand::Increment(slot, _)) = instruction.in_general_form() {
            // A variable's scope starts after the instruction that first stores to it.
            let mut nearby = code.instructions[index..].iter().take(2);
            row.variable = nearby.find_map(|one| debug_data.variable_at(slot, one.offset)).map(|name| name.to_string());
        }
        if let Operand::Jump(target) = instruction.operand {
            row.targets.push((" ", target));
        }
        rows.push(row);
        if let Operand::Switch(cases, default) = &instruction.operand {
            let cases = cases.iter().map(|&(case, target)| (Line::new().dim("  case ").good(case.to_string()), target));
            let all = cases.chain([(Line::new().dim("  default"), *default)]);
            rows.extend(all.map(|(text, target)| branch(text, vec![(": ", target)])));
        }
    }
    row_of.push(rows.len());
    for handler in &code.handlers {
        let caught = handler.catches.map_or(Line::new().plain("any"), |name| operands::class(name, names));
        let targets = vec![(" from ", handler.covers.start), (" to ", handler.covers.end), (" → ", handler.target)];
        rows.push(branch(Line::new().warn("catch ").join(caught), targets));
    }
    rows[first..].iter_mut().flat_map(|row| &mut row.targets).for_each(|(_, target)| *target = row_of[*target]);
    Ok(())
}

fn text_of(instruction: &Instruction, names: Names) -> Line {
    let tone = match instruction {
        _ if instruction.is_call() => Tone::Accent,
        _ if instruction.is_control_transfer() => Tone::Warn,
        _ => Tone::Plain,
    };
    let (name, operand) =
        (Line::new().with(tone, mnemonic(instruction.opcode)), operands::operand(&instruction.operand, names));
    if operand.width() == 0 { name } else { name.plain(" ").join(operand) }
}
