//! Follows a method's branches and handlers, to tell what guards each instruction.
//!
//! One pass in file order is enough, since compilers lay a branch's code out right behind it.

use super::body::{Body, Handler, Instruction};
use super::bytes::Malformed;
use super::opcode::*;
use super::pool::Pool;
use super::usage::Guards;
use crate::model::frameworks::calls::{is_feature_test, never_returns, rethrows_linkage_errors};
use std::ops::Range;

/// In instructions. A handler that has not ended by then is assumed to continue.
const MAX_HANDLER_LENGTH: usize = 200;
/// In bytes. A longer arm does more than instantiate a class, so it is a command and not one of several choices.
const MAX_CHOICE_LENGTH: usize = 24;

/// The guards that are in force while a method's instructions are read. A gate is a branch on a feature test.
#[derive(Default)]
pub struct Watch {
    /// The code that handlers cover, and the guards that they give it.
    covered: Vec<(Range<usize>, Guards)>,
    /// The code in which a failed `Class.forName` is caught.
    lookups_caught: Vec<Range<usize>>,
    branch_ends: usize,
    gate_ends: usize,
    /// As `gate_ends`, without the gates that are recognised only by a method's name.
    flag_ends: usize,
    /// The end of the arm that runs only for one value of a setting.
    choice_ends: usize,
    /// The same, once that arm has instantiated a class.
    chosen_ends: usize,
}

impl Watch {
    pub fn note_handlers(&mut self, pool: &Pool, body: &Body, is_main: bool) -> Result<(), Malformed> {
        for handler in &body.handlers {
            let Some(caught) = handler.catches else { continue };
            let guards = match pool.class_bytes(caught)?.strip_prefix(b"java/lang/").unwrap_or_default() {
                b"NoClassDefFoundError" | b"UnsupportedClassVersionError" => Guards::CATCHES_ABSENCE,
                b"NoSuchMethodError" | b"NoSuchFieldError" | b"AbstractMethodError" => Guards::CATCHES_MISMATCH,
                b"IncompatibleClassChangeError" | b"IllegalAccessError" => Guards::CATCHES_MISMATCH,
                b"LinkageError" => Guards::CATCHES_ABSENCE | Guards::CATCHES_MISMATCH,
                b"Throwable" | b"Error" => Guards::CATCHES_ALL,
                b"ClassNotFoundException" | b"ReflectiveOperationException" | b"Exception" => Guards::empty(),
                // A lookup decides both whether the covered code is finished, and whether the handler runs.
                b"NoSuchMethodException" | b"NoSuchFieldException" => {
                    if let Some(end) = continues_at(pool, body, handler)? {
                        self.covered.push((handler.covers.start..end.max(handler.covers.end), Guards::GATE));
                    }
                    continue;
                }
                _ => continue,
            };
            match continues_at(pool, body, handler)? {
                Some(_) if guards.is_empty() => self.lookups_caught.push(handler.covers.clone()),
                Some(end) if guards == Guards::CATCHES_ALL && is_main && !calls_after(body, end) => {}
                Some(_) => self.covered.push((handler.covers.clone(), guards)),
                None if guards.is_empty() || guards == Guards::CATCHES_ALL => {}
                // The handler does not continue, but its author expected this very failure.
                None => self.covered.push((handler.covers.clone(), Guards::GATE)),
            }
        }
        Ok(())
    }

    #[inline]
    pub fn guards_at(&self, at: usize) -> Guards {
        let is_gated = at < self.gate_ends.max(self.chosen_ends);
        let handlers = self.covered.iter().filter(|(covers, _)| covers.contains(&at));
        let of_handlers: Guards = handlers.map(|&(_, guards)| guards).collect();
        let is_by_name = is_gated && at >= self.flag_ends.max(self.chosen_ends) && !of_handlers.contains(Guards::GATE);
        of_handlers
            | Guards::BRANCH.when(at < self.branch_ends)
            | Guards::GATE.when(is_gated)
            | Guards::GATE_BY_NAME.when(is_by_name)
    }

    /// Records a `new`. If it runs only for one value of a string or an enum, a setting guards it as a flag would.
    pub fn note_new_at(&mut self, at: usize) {
        if at < self.choice_ends {
            self.chosen_ends = self.choice_ends;
        }
    }

    pub fn catches_lookup_at(&self, at: usize) -> bool {
        self.lookups_caught.iter().any(|covers| covers.contains(&at))
    }

    /// Marks the rest of the method as depending on a test for a class.
    pub fn gate_the_rest(&mut self) {
        self.gate_ends = usize::MAX;
        self.flag_ends = usize::MAX;
    }

    /// Records an instruction that names no member. `follows_probe` is true if `previous` tests for a class.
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
        for end in [&mut self.gate_ends, &mut self.flag_ends] {
            match (instruction.opcode, target) {
                _ if instruction.end != *end => {}
                (GOTO | GOTO_W, Some(target)) => *end = target.max(*end),
                (IRETURN..=RETURN | ATHROW, _) => *end = usize::MAX,
                _ => {}
            }
        }
        let Some(target) = target else { return Ok(()) };
        self.branch_ends = self.branch_ends.max(target);
        let Some(previous) = previous else { return Ok(()) };
        let test =
            if follows_probe { Some(FeatureTest::Flag) } else { feature_test(pool, previous, instruction.opcode)? };
        if let Some(test) = test {
            self.gate_ends = self.gate_ends.max(target);
            if test == FeatureTest::Flag {
                self.flag_ends = self.flag_ends.max(target);
            }
        } else if target <= instruction.end + MAX_CHOICE_LENGTH && tests_a_setting(pool, previous, instruction.opcode)?
        {
            self.choice_ends = target;
        }
        Ok(())
    }
}

/// Why a branch is assumed to go the same way for the whole run.
#[derive(PartialEq, Eq)]
enum FeatureTest {
    /// It tests a static field, a static method without parameters, or whether a class is present.
    Flag,
    /// It tests a method with a name such as `isAvailable`.
    ByName,
}

fn feature_test(pool: &Pool, test: &Instruction, branch: u8) -> Result<Option<FeatureTest>, Malformed> {
    if !matches!(branch, IFEQ | IFNE | IFNULL | IFNONNULL) || !test.names_a_member() {
        return Ok(None);
    }
    let member = pool.member(test.constant())?;
    let descriptor = pool.bytes(member.descriptor)?;
    Ok(match (test.opcode, descriptor) {
        (GETSTATIC, b"Z" | b"Ljava/lang/Class;" | b"Ljava/lang/invoke/MethodHandle;") => Some(FeatureTest::Flag),
        (GETSTATIC, _) if descriptor.starts_with(b"Ljava/lang/reflect/") => Some(FeatureTest::Flag),
        (INVOKESTATIC, b"()Z") => Some(FeatureTest::Flag),
        (_, [.., b'Z']) if !pool.class_bytes(member.owner)?.starts_with(b"java/") => {
            is_feature_test(pool.bytes(member.name)?).then_some(FeatureTest::ByName)
        }
        _ => None,
    })
}

/// True if the code behind the branch runs only if a value equals a string, or a constant of an enum.
fn tests_a_setting(pool: &Pool, test: &Instruction, branch: u8) -> Result<bool, Malformed> {
    if !matches!((test.opcode, branch), (INVOKEVIRTUAL, IFEQ) | (GETSTATIC, IF_ACMPNE)) {
        return Ok(false);
    }
    let member = pool.member(test.constant())?;
    let owner = pool.class_bytes(member.owner)?;
    Ok(match pool.bytes(member.descriptor)? {
        [b'L', own_type @ .., b';'] => own_type == owner,
        _ => pool.bytes(member.name)?.starts_with(b"equals") && owner == b"java/lang/String",
    })
}

/// The offset at which the method continues after the handler. `None` if it rethrows or ends the program.
pub(super) fn continues_at(pool: &Pool, body: &Body, handler: &Handler) -> Result<Option<usize>, Malformed> {
    let joined_at = jump_over(body, handler)?;
    let (mut branch_ends, mut has_tested_the_type) = (0, false);
    for instruction in body.instructions_from(handler.starts_at).take(MAX_HANDLER_LENGTH) {
        let instruction = instruction?;
        let is_certain = instruction.at >= branch_ends;
        if joined_at.is_some_and(|joined| instruction.at >= joined) {
            return Ok(joined_at);
        }
        match instruction.opcode {
            ATHROW if is_certain => return Ok(None),
            IRETURN..=RETURN => return Ok(Some(joined_at.unwrap_or(instruction.at))),
            INVOKEVIRTUAL | INVOKESTATIC => {
                let call = pool.member(instruction.constant())?;
                let (class, method) = (pool.class_bytes(call.owner)?, pool.bytes(call.name)?);
                let is_rethrown = !has_tested_the_type && rethrows_linkage_errors(class, method);
                if is_rethrown || (is_certain && never_returns(method)) {
                    return Ok(None);
                }
            }
            INSTANCEOF => has_tested_the_type = true,
            _ => branch_ends = branch_ends.max(instruction.jump().unwrap_or(0)),
        }
    }
    Ok(Some(joined_at.unwrap_or(handler.starts_at)))
}

/// The offset past the handlers that the covered code jumps to when it completes normally.
fn jump_over(body: &Body, handler: &Handler) -> Result<Option<usize>, Malformed> {
    let next = body.instructions_from(handler.covers.end).next().transpose()?;
    Ok(next.filter(|next| next.opcode == GOTO).and_then(|next| next.jump()).filter(|&at| at > handler.starts_at))
}

/// True if a call follows this offset. Where none follows a handler in `main`, it wraps the whole program.
fn calls_after(body: &Body, at: usize) -> bool {
    body.instructions_from(at).flatten().any(|instruction| instruction.is_call())
}
