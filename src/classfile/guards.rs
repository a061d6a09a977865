//! Follows a method's branches and handlers, to tell what guards each instruction.
//!
//! One pass in file order is enough, since compilers lay a branch's code out right behind it.

use super::body::{Body, Handler, Instruction};
use super::bytes::Malformed;
use super::opcode::*;
use super::pool::Pool;
use super::usage::Guards;
use aho_corasick::AhoCorasick;
use std::ops::Range;
use std::sync::LazyLock;

/// A handler that has not ended by then is taken to go on.
const LONGEST_HANDLER: usize = 200;
/// In bytes. An arm that does more than make an object is a command, and not one choice of several.
const LONGEST_CHOICE: usize = 24;
/// Words in the name of a test for a feature.
static FEATURE_WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::new(["Present", "vailable", "upported", "Installed", "lasspath"]).expect("five words fit")
});

#[derive(Default)]
pub struct Watch {
    /// The code that handlers cover, and the guards that they give it.
    covered: Vec<(Range<usize>, u8)>,
    /// The code in which a failed `Class.forName` is caught.
    lookups_caught: Vec<Range<usize>>,
    branch_ends: usize,
    gate_ends: usize,
    /// As `gate_ends`, without the gates that are recognised only by a method's name.
    flag_ends: usize,
    /// The end of the arm that runs only for one value of a setting.
    choice_ends: usize,
    /// The same, once that arm has made an object.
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
                b"ClassNotFoundException" | b"ReflectiveOperationException" | b"Exception" => 0,
                _ => continue,
            };
            match goes_on_at(pool, body, handler)? {
                Some(_) if guards == 0 => self.lookups_caught.push(handler.covers.clone()),
                Some(end) if guards == Guards::CATCHES_ALL && is_main && !calls_after(body, end) => {}
                Some(_) => self.covered.push((handler.covers.clone(), guards)),
                None if guards == 0 || guards == Guards::CATCHES_ALL => {}
                // It gives up, but its author saw this very failure coming.
                None => self.covered.push((handler.covers.clone(), Guards::GATE)),
            }
        }
        Ok(())
    }

    #[inline]
    pub fn guards_at(&self, at: usize) -> Guards {
        let branch = if at < self.branch_ends { Guards::BRANCH } else { 0 };
        let gate = if at < self.gate_ends.max(self.chosen_ends) { Guards::GATE } else { 0 };
        let handlers = self.covered.iter().filter(|(covers, _)| covers.contains(&at));
        let of_handlers = handlers.fold(Guards::default(), |guards, &(_, bits)| guards.with(bits));
        let is_by_name = gate != 0 && at >= self.flag_ends.max(self.chosen_ends) && !of_handlers.has(Guards::GATE);
        of_handlers.with(branch | gate | if is_by_name { Guards::GATE_BY_NAME } else { 0 })
    }

    /// An object that is made only if a string or an enum has some value is chosen by a setting, as by a flag.
    pub fn note_new_at(&mut self, at: usize) {
        if at < self.choice_ends {
            self.chosen_ends = self.choice_ends;
        }
    }

    pub fn catches_lookup_at(&self, at: usize) -> bool {
        self.lookups_caught.iter().any(|covers| covers.contains(&at))
    }

    /// All that follows depends on a test for a class.
    pub fn gate_the_rest(&mut self) {
        self.gate_ends = usize::MAX;
        self.flag_ends = usize::MAX;
    }

    /// Takes note of an instruction that names no member. `follows_probe` if `previous` tests for a class.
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
        } else if target <= instruction.end + LONGEST_CHOICE && tests_a_setting(pool, previous, instruction.opcode)? {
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
        (GETSTATIC, b"Z" | b"Ljava/lang/Class;" | b"Ljava/lang/reflect/Method;") | (INVOKESTATIC, b"()Z") => {
            Some(FeatureTest::Flag)
        }
        (_, [.., b'Z']) if !pool.class_bytes(member.owner)?.starts_with(b"java/") => {
            FEATURE_WORDS.is_match(pool.bytes(member.name)?).then_some(FeatureTest::ByName)
        }
        _ => None,
    })
}

/// Whether the code behind the branch runs only if a value equals a string, or a constant of an enum.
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

/// Where the method goes on after the handler. `None` if it throws again, or ends the program.
fn goes_on_at(pool: &Pool, body: &Body, handler: &Handler) -> Result<Option<usize>, Malformed> {
    let joined_at = jump_over(body, handler)?;
    let (mut branch_ends, mut has_tested_the_type) = (0, false);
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
            INVOKEVIRTUAL | INVOKESTATIC if !has_tested_the_type && lets_fatal_errors_pass(pool, &instruction)? => {
                return Ok(None);
            }
            INSTANCEOF => has_tested_the_type = true,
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

/// To Scala, Reactor and RxJava, every `LinkageError` is fatal.
fn lets_fatal_errors_pass(pool: &Pool, call: &Instruction) -> Result<bool, Malformed> {
    let member = pool.member(call.constant())?;
    Ok(pool.class_bytes(member.owner)?.ends_with(b"scala/util/control/NonFatal$")
        || matches!(pool.bytes(member.name)?, b"throwIfFatal" | b"throwIfJvmFatal"))
}

/// A `main` that does nothing after its handler has wrapped the whole program in it.
fn calls_after(body: &Body, at: usize) -> bool {
    body.instructions_from(at).flatten().any(|instruction| instruction.is_call())
}
