//! Follows a method's branches and handlers, to tell what guards each instruction.
//!
//! One pass in file order is enough, since compilers lay a branch's code out right behind it.

use super::body::{Body, Handler, Instruction};
use super::bytes::Malformed;
use super::opcode::*;
use super::pool::Pool;
use super::usage::Guards;
use std::ops::Range;

/// A handler that has not ended by then is taken to go on.
const LONGEST_HANDLER: usize = 200;
/// In bytes. An arm that does more than make an object is a command, and not one choice of several.
const LONGEST_CHOICE: usize = 24;
/// Words in the name of a test for a feature.
const FEATURE_WORDS: [&[u8]; 5] = [b"Present", b"vailable", b"upported", b"Installed", b"lasspath"];

pub struct Watch {
    /// The code that handlers cover, and the guards that they give it.
    covered: Vec<(Range<usize>, u8)>,
    /// The code in which a failed `Class.forName` is caught.
    lookups_caught: Vec<Range<usize>>,
    branch_ends: usize,
    gate_ends: usize,
    /// The end of the arm that runs only if two strings are equal.
    choice_ends: usize,
}

impl Watch {
    pub fn new(pool: &Pool, body: &Body, is_main: bool) -> Result<Self, Malformed> {
        let mut watch =
            Self { covered: Vec::new(), lookups_caught: Vec::new(), branch_ends: 0, gate_ends: 0, choice_ends: 0 };
        for handler in &body.handlers {
            let Some(caught) = handler.catches else { continue };
            let guards = match pool.class_bytes(caught)?.strip_prefix(b"java/lang/").unwrap_or_default() {
                b"NoClassDefFoundError" | b"UnsupportedClassVersionError" => Guards::CATCHES_ABSENCE,
                b"NoSuchMethodError" | b"NoSuchFieldError" | b"AbstractMethodError" => Guards::CATCHES_MISMATCH,
                b"IncompatibleClassChangeError" | b"IllegalAccessError" => Guards::CATCHES_MISMATCH,
                b"LinkageError" => Guards::CATCHES_ABSENCE | Guards::CATCHES_MISMATCH,
                b"Throwable" | b"Error" => Guards::CATCHES_ALL,
                b"ClassNotFoundException" | b"ReflectiveOperationException" | b"Exception" => 0,
                _ => continue,
            };
            match goes_on_at(pool, body, handler)? {
                Some(_) if guards == 0 => watch.lookups_caught.push(handler.covers.clone()),
                Some(end) if guards == Guards::CATCHES_ALL && is_main && !calls_after(body, end) => {}
                Some(_) => watch.covered.push((handler.covers.clone(), guards)),
                None if guards == 0 || guards == Guards::CATCHES_ALL => {}
                // It gives up, but its author saw this very failure coming.
                None => watch.covered.push((handler.covers.clone(), Guards::GATE)),
            }
        }
        Ok(watch)
    }

    #[inline]
    pub fn guards_at(&self, at: usize) -> Guards {
        let branch = if at < self.branch_ends { Guards::BRANCH } else { 0 };
        let gate = if at < self.gate_ends { Guards::GATE } else { 0 };
        let handlers = self.covered.iter().filter(|(covers, _)| covers.contains(&at));
        handlers.fold(Guards(branch | gate), |guards, &(_, bits)| guards.with(bits))
    }

    /// An object that is made only if a string has some value is chosen by a setting, as by a flag.
    pub fn guards_of_new_at(&self, at: usize) -> Guards {
        self.guards_at(at).with(if at < self.choice_ends { Guards::GATE } else { 0 })
    }

    pub fn catches_lookup_at(&self, at: usize) -> bool {
        self.lookups_caught.iter().any(|covers| covers.contains(&at))
    }

    /// All that follows depends on a test for a class.
    pub fn gate_the_rest(&mut self) {
        self.gate_ends = usize::MAX;
    }

    /// Takes note of one instruction. `follows_probe` if `previous` tests for a class.
    #[inline]
    pub fn pass(
        &mut self,
        pool: &Pool,
        instruction: &Instruction,
        previous: Option<&Instruction>,
        follows_probe: bool,
    ) -> Result<(), Malformed> {
        if instruction.is_return() {
            self.branch_ends = usize::MAX;
        }
        let target = instruction.jump();
        // The last instruction of a gate's first arm tells how far its other arm goes.
        if instruction.end == self.gate_ends {
            match (instruction.opcode, target) {
                (GOTO | GOTO_W, Some(target)) => self.gate_ends = self.gate_ends.max(target),
                (IRETURN..=RETURN | ATHROW, _) => self.gate_the_rest(),
                _ => {}
            }
        }
        let Some(target) = target else { return Ok(()) };
        self.branch_ends = self.branch_ends.max(target);
        let Some(previous) = previous else { return Ok(()) };
        if follows_probe || tests_a_flag(pool, previous, instruction.opcode)? {
            self.gate_ends = self.gate_ends.max(target);
        } else if instruction.opcode == IFEQ
            && target <= instruction.end + LONGEST_CHOICE
            && compares_strings(pool, previous)?
        {
            self.choice_ends = target;
        }
        Ok(())
    }
}

/// Whether a branch on what `test` yields is the same for the whole run, as for a feature.
fn tests_a_flag(pool: &Pool, test: &Instruction, branch: u8) -> Result<bool, Malformed> {
    if !matches!(branch, IFEQ | IFNE | IFNULL | IFNONNULL) || !matches!(test.opcode, GETSTATIC..=INVOKEINTERFACE) {
        return Ok(false);
    }
    let member = pool.member(test.constant())?;
    let descriptor = pool.bytes(member.descriptor)?;
    Ok(match (test.opcode, descriptor) {
        (GETSTATIC, b"Z" | b"Ljava/lang/Class;" | b"Ljava/lang/reflect/Method;") | (INVOKESTATIC, b"()Z") => true,
        (_, [.., b'Z']) if !pool.class_bytes(member.owner)?.starts_with(b"java/") => {
            let name = pool.bytes(member.name)?;
            FEATURE_WORDS.iter().any(|word| name.windows(word.len()).any(|part| part == *word))
        }
        _ => false,
    })
}

fn compares_strings(pool: &Pool, test: &Instruction) -> Result<bool, Malformed> {
    if test.opcode != INVOKEVIRTUAL {
        return Ok(false);
    }
    let member = pool.member(test.constant())?;
    Ok(pool.bytes(member.name)?.starts_with(b"equals") && pool.class_bytes(member.owner)? == b"java/lang/String")
}

/// Where the method goes on after the handler. `None` if it throws again, or ends the program.
fn goes_on_at(pool: &Pool, body: &Body, handler: &Handler) -> Result<Option<usize>, Malformed> {
    let joined_at = jump_over(body, handler)?;
    let mut branch_ends = 0;
    for instruction in body.instructions_from(handler.starts_at).take(LONGEST_HANDLER) {
        let instruction = instruction?;
        let is_certain = instruction.at >= branch_ends;
        if joined_at.is_some_and(|joined| instruction.at >= joined) {
            return Ok(joined_at);
        }
        match instruction.opcode {
            ATHROW if is_certain => return Ok(None),
            IRETURN..=RETURN => return Ok(Some(joined_at.unwrap_or(instruction.at))),
            INVOKEVIRTUAL | INVOKESTATIC if is_certain && gives_up(pool, &instruction)? => return Ok(None),
            _ => branch_ends = branch_ends.max(instruction.jump().unwrap_or(0)),
        }
    }
    Ok(Some(joined_at.unwrap_or(handler.starts_at)))
}

/// Where the covered code jumps to when it ends well, past its handlers.
fn jump_over(body: &Body, handler: &Handler) -> Result<Option<usize>, Malformed> {
    let next = body.instructions_from(handler.covers.end).next().transpose()?;
    Ok(next.filter(|next| next.opcode == GOTO).and_then(|next| next.jump()).filter(|&at| at > handler.starts_at))
}

fn gives_up(pool: &Pool, call: &Instruction) -> Result<bool, Malformed> {
    let name = pool.bytes(pool.member(call.constant())?.name)?;
    Ok(matches!(name, b"exit" | b"halt") || name.starts_with(b"rethrow") || name.starts_with(b"sneakyThrow"))
}

/// A `main` that does nothing after its handler has wrapped the whole program in it.
fn calls_after(body: &Body, at: usize) -> bool {
    body.instructions_from(at).flatten().any(|instruction| instruction.is_call())
}
