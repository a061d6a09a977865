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

/// The limit on nested dynamic constants, which may refer to each other, even in a cycle.
const DEEPEST_CONSTANT: usize = 3;
/// A name that no call has taken by then went somewhere else.
const LONGEST_ARGUMENT_LIST: usize = 16;

/// By the opcode from `getstatic` on, and by the constant's tag from `FIELD` on: the number of the usage.
const MEMBER_USAGES: [[Option<u8>; 3]; 8] = {
    const fn field(is_static: bool, is_write: bool) -> [Option<u8>; 3] {
        [Some(Usage::Field { is_static, is_write }.number()), None, None]
    }
    const fn call(dispatch: Dispatch) -> [Option<u8>; 3] {
        let on_class = Usage::Call { dispatch, on_interface: false };
        [None, Some(on_class.number()), Some(Usage::Call { dispatch, on_interface: true }.number())]
    }
    use Dispatch::*;
    [
        field(true, false),
        field(true, true),
        field(false, false),
        field(false, true),
        call(Virtual),
        call(Direct),
        call(Static),
        call(Virtual),
    ]
};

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
    let mut scan = Scan { class, watch: Watch::default(), pushed: None, sites };
    if !body.handlers.is_empty() {
        scan.watch.note_handlers(&class.pool, &body, class.pool.bytes(method.name)? == b"main")?;
    }
    let (mut last, mut at): (Option<Instruction>, _) = (None, 0);
    let mut follows_probe = false;
    while let Some(instruction) = body.notable_from(at)? {
        if instruction.names_a_member() {
            scan.member(instruction.opcode, instruction.constant(), scan.watch.guards_at(instruction.at))?;
            follows_probe = scan.pushed.is_some() && scan.pass_name(&instruction)? == Some(Usage::Probe);
        } else {
            let previous = last.filter(|_| at == instruction.at);
            scan.watch.pass(&class.pool, &instruction, previous.as_ref(), follows_probe)?;
            scan.read(&instruction)?;
            follows_probe = false;
        }
        (last, at) = (Some(instruction), instruction.end);
    }
    scan.settle_name(Usage::Named);
    for caught in body.handlers.iter().filter_map(|handler| handler.catches) {
        scan.add(Target::Class(caught), Usage::Catch, Guards::default());
    }
    Ok(())
}

impl Scan<'_, '_> {
    #[inline]
    fn add(&mut self, target: Target, usage: Usage, guards: Guards) {
        self.sites.push(Site::new(target, usage, guards));
    }

    /// Most instructions that name anything come here, in no order that a processor can predict. Hence the table.
    #[inline]
    fn member(&mut self, opcode: u8, member: Constant, guards: Guards) -> Result<(), Malformed> {
        let kind = self.class.pool.tag(member).unwrap_or_default().wrapping_sub(pool::FIELD);
        let usages = &MEMBER_USAGES[usize::from(opcode - GETSTATIC)];
        let usage_number = usages.get(usize::from(kind)).copied().flatten().ok_or(BAD_INDEX)?;
        self.sites.push(Site { target: Target::Member(member), usage_number, guards });
        Ok(())
    }

    /// For an instruction that names no member.
    #[inline]
    fn read(&mut self, instruction: &Instruction) -> Result<(), Malformed> {
        if !matches!(instruction.opcode, LDC..=LDC2_W | INVOKEDYNAMIC..=MULTIANEWARRAY) {
            return Ok(());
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
            INVOKEDYNAMIC => self.dynamic(constant, guards, 0)?,
            _ => {}
        }
        Ok(())
    }

    /// Gives what the instruction does with a class name that was pushed for it.
    fn pass_name(&mut self, instruction: &Instruction) -> Result<Option<Usage>, Malformed> {
        let Some((_, pushed_at)) = self.pushed.filter(|_| instruction.is_call()) else { return Ok(None) };
        let usage = match instruction.at - pushed_at {
            ..=LONGEST_ARGUMENT_LIST => self.use_of_name(instruction.constant())?,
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
            (b"newInstance", "Ljava/lang/Object;") if !is_jdks && parameters.starts_with("(Ljava/lang/String;") => {
                Usage::ForName
            }
            (b"equals" | b"areEqual", _) => Usage::Named,
            (_, "Z" | "Ljava/lang/Class;") if !is_jdks => Usage::Probe,
            _ => Usage::Named,
        }))
    }

    #[inline]
    fn settle_name(&mut self, usage: Usage) {
        let Some((text, at)) = self.pushed.take() else { return };
        let mut guards = self.watch.guards_at(at);
        if usage == Usage::ForName && self.watch.catches_lookup_at(at) {
            guards |= Guards::CATCHES_ABSENCE;
        }
        if usage == Usage::ForName && guards.intersects(Guards::CATCHES_ABSENCE | Guards::CATCHES_ALL) {
            self.watch.gate_the_rest();
        }
        self.add(Target::Dotted(text), usage, guards);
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
        let guards = guards | Guards::BRANCH;
        match kind {
            1 => self.member(GETFIELD, member, guards),
            2 => self.member(GETSTATIC, member, guards),
            3 => self.member(PUTFIELD, member, guards),
            4 => self.member(PUTSTATIC, member, guards),
            5 | 9 => self.member(INVOKEVIRTUAL, member, guards),
            6 => self.member(INVOKESTATIC, member, guards),
            7 => self.member(INVOKESPECIAL, member, guards),
            8 => {
                self.add(Target::Class(self.class.pool.member(member)?.owner), Usage::New, guards);
                self.member(INVOKESPECIAL, member, guards)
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
        match class.lambda(constant)? {
            Some(_) => self.add(Target::Lambda(constant), Usage::Lambda, guards),
            None => self.add(Target::Descriptor(call.descriptor), Usage::Type, guards),
        }
        bootstrap.arguments().try_for_each(|argument| self.constant(argument, Usage::Type, guards, depth))
    }
}
