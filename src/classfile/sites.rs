//! Finds what a method's instructions name, and how.
//!
//! The pool alone would not do: it lists inner classes that no code touches, and it says neither
//! which method makes a call nor whether the call is static.

use super::body::{Body, Instruction};
use super::bytes::Malformed;
use super::class::{ClassFile, Declaration};
use super::descriptor::reads_as_class_name;
use super::guards::Watch;
use super::opcode::*;
use super::pool::{self, BAD_INDEX, Constant};
use super::usage::{Dispatch, Guards, Site, Target, Usage};

/// Dynamic constants may refer to each other, even in a circle.
const DEEPEST_CONSTANT: usize = 3;
/// A name that no call has taken by then went somewhere else.
const LONGEST_ARGUMENT_LIST: usize = 16;

struct Scan<'a, 'f> {
    class: &'a ClassFile<'a>,
    watch: Watch,
    /// A class name that was just pushed, and where.
    pushed: Option<(Constant, usize)>,
    sites: &'f mut Vec<Site>,
}

/// Adds the sites of one method in the order of its code, then the types that it catches.
pub fn code_sites(class: &ClassFile, method: &Declaration, sites: &mut Vec<Site>) -> Result<(), Malformed> {
    let Some(code) = method.code else { return Ok(()) };
    let body = Body::read(code)?;
    let is_main = !body.handlers.is_empty() && class.pool.bytes(method.name)? == b"main";
    let mut scan = Scan { class, watch: Watch::new(&class.pool, &body, is_main)?, pushed: None, sites };
    let mut last: Option<Instruction> = None;
    let mut follows_probe = false;
    while let Some(instruction) = body.notable_from(last.map_or(0, |last| last.end))? {
        let previous = last.filter(|last| last.end == instruction.at);
        scan.watch.pass(&class.pool, &instruction, previous.as_ref(), follows_probe)?;
        follows_probe = scan.read(&instruction)? == Some(Usage::Probe);
        last = Some(instruction);
    }
    scan.settle_name(Usage::Named);
    for caught in body.handlers.iter().filter_map(|handler| handler.catches) {
        scan.add(Target::Class(caught), Usage::Catch, Guards::default());
    }
    Ok(())
}

impl Scan<'_, '_> {
    fn add(&mut self, target: Target, usage: Usage, guards: Guards) {
        self.sites.push(Site { target, usage, guards });
    }

    /// Gives what the instruction does with a class name that was pushed for it.
    #[inline]
    fn read(&mut self, instruction: &Instruction) -> Result<Option<Usage>, Malformed> {
        if !matches!(instruction.opcode, LDC..=LDC2_W | GETSTATIC..=MULTIANEWARRAY) {
            return Ok(None);
        }
        let constant = instruction.constant();
        let guards = self.watch.guards_at(instruction.at);
        match instruction.opcode {
            LDC..=LDC2_W if self.class.pool.tag(constant) == Some(pool::STRING) => {
                let text = self.class.pool.inner(constant, pool::STRING)?;
                if reads_as_class_name(self.class.pool.bytes(text)?) {
                    self.settle_name(Usage::Named);
                    self.pushed = Some((text, instruction.at));
                }
            }
            LDC..=LDC2_W => self.constant(constant, Usage::Literal, guards, 0)?,
            ANEWARRAY | CHECKCAST | INSTANCEOF | MULTIANEWARRAY => {
                self.add(Target::Class(constant), Usage::Type, guards)
            }
            NEW => {
                self.watch.note_new_at(instruction.at);
                self.add(Target::Class(constant), Usage::New, self.watch.guards_at(instruction.at));
            }
            GETSTATIC | PUTSTATIC => self.field(constant, true, guards)?,
            GETFIELD | PUTFIELD => self.field(constant, false, guards)?,
            INVOKEVIRTUAL | INVOKEINTERFACE => self.call(constant, Dispatch::Virtual, guards)?,
            INVOKESPECIAL => self.call(constant, Dispatch::Direct, guards)?,
            INVOKESTATIC => self.call(constant, Dispatch::Static, guards)?,
            INVOKEDYNAMIC => self.dynamic(constant, guards, 0)?,
            _ => {}
        }
        let Some((_, pushed_at)) = self.pushed.filter(|_| instruction.is_call()) else { return Ok(None) };
        let usage = match instruction.at - pushed_at {
            ..=LONGEST_ARGUMENT_LIST => self.use_of_name(constant)?,
            _ => Some(Usage::Named),
        };
        usage.inspect(|&usage| self.settle_name(usage));
        Ok(usage)
    }

    /// `None` for a call that takes no string, and so only makes another argument.
    fn use_of_name(&self, call: Constant) -> Result<Option<Usage>, Malformed> {
        let pool = &self.class.pool;
        let member = pool.member(call)?;
        let descriptor = pool.text(member.descriptor)?;
        let (parameters, result) = descriptor.split_once(')').unwrap_or_default();
        if !parameters.contains("Ljava/lang/String;") && !parameters.contains("Ljava/lang/Object;") {
            return Ok(None);
        }
        let is_jdks = pool.class_bytes(member.owner)?.starts_with(b"java/");
        Ok(Some(match (pool.bytes(member.name)?, result) {
            (b"forName" | b"loadClass", "Ljava/lang/Class;") => Usage::ForName,
            (b"equals" | b"areEqual", _) => Usage::Named,
            (_, "Z" | "Ljava/lang/Class;") if !is_jdks => Usage::Probe,
            _ => Usage::Named,
        }))
    }

    fn settle_name(&mut self, usage: Usage) {
        let Some((text, at)) = self.pushed.take() else { return };
        let mut guards = self.watch.guards_at(at);
        if usage == Usage::ForName && self.watch.catches_lookup_at(at) {
            guards = guards.with(Guards::CATCHES_ABSENCE);
        }
        if usage == Usage::ForName && guards.has(Guards::CATCHES_ABSENCE | Guards::CATCHES_ALL) {
            self.watch.gate_the_rest();
        }
        self.add(Target::Dotted(text), usage, guards);
    }

    fn field(&mut self, field: Constant, is_static: bool, guards: Guards) -> Result<(), Malformed> {
        self.class.pool.body(field, pool::FIELD)?;
        self.add(Target::Member(field), Usage::Field { is_static }, guards);
        Ok(())
    }

    fn call(&mut self, method: Constant, dispatch: Dispatch, guards: Guards) -> Result<(), Malformed> {
        let on_interface = match self.class.pool.tag(method) {
            Some(pool::METHOD) => false,
            Some(pool::INTERFACE_METHOD) => true,
            _ => return Err(BAD_INDEX),
        };
        self.add(Target::Member(method), Usage::Call { dispatch, on_interface }, guards);
        Ok(())
    }

    /// A constant that is pushed, or passed to a bootstrap method.
    fn constant(&mut self, constant: Constant, usage: Usage, guards: Guards, depth: usize) -> Result<(), Malformed> {
        match self.class.pool.tag(constant).ok_or(BAD_INDEX)? {
            pool::CLASS => self.add(Target::Class(constant), usage, guards),
            pool::METHOD_HANDLE => self.handle(constant, guards)?,
            pool::DYNAMIC if depth < DEEPEST_CONSTANT => self.dynamic(constant, guards, depth + 1)?,
            _ => {}
        }
        Ok(())
    }

    /// A lambda's body or a method reference. It is linked here, and perhaps called later.
    fn handle(&mut self, handle: Constant, guards: Guards) -> Result<(), Malformed> {
        let mut body = self.class.pool.body(handle, pool::METHOD_HANDLE)?;
        let (kind, member) = (body.u8()?, body.u16()?);
        let guards = guards.with(Guards::BRANCH);
        match kind {
            1 | 3 => self.field(member, false, guards),
            2 | 4 => self.field(member, true, guards),
            5 | 9 => self.call(member, Dispatch::Virtual, guards),
            6 => self.call(member, Dispatch::Static, guards),
            7 => self.call(member, Dispatch::Direct, guards),
            8 => {
                self.add(Target::Class(self.class.pool.member(member)?.owner), Usage::New, guards);
                self.call(member, Dispatch::Direct, guards)
            }
            _ => Err(Malformed::Invalid("an unknown kind of method handle")),
        }
    }

    fn dynamic(&mut self, constant: Constant, guards: Guards, depth: usize) -> Result<(), Malformed> {
        let class = self.class;
        let call = class.pool.member(constant)?;
        let bootstrap =
            class.bootstraps.get(usize::from(call.owner)).ok_or(Malformed::Invalid("a bad bootstrap index"))?;
        self.handle(bootstrap.method, guards)?;
        self.add(Target::Descriptor(call.descriptor), Usage::Type, guards);
        bootstrap.arguments().try_for_each(|argument| self.constant(argument, Usage::Type, guards, depth))
    }
}
