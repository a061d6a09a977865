//! Rewrites code so that what different releases of javac make of one source becomes equal.
//!
//! Each rewrite keeps what the code does. A difference that no such rewrite covers stays a difference.

use super::instructions::Handler;
use super::mnemonics::opcodes::*;
use super::{Class, Code, Member, MemberRef, Operand, Text, Value, concatenation};
use crate::classfile::Flags;
use crate::classfile::descriptor::types;
use std::convert::Infallible;

/// An opcode with its operand. A rewrite removes one by making it a `nop`.
pub type Op<'a> = (u8, Operand<'a>);
pub const REMOVED: Op = (NOP, Operand::None);

const OBJECT: Text = Text(b"java/lang/Object");
/// The methods of `Object` that javac calls through an interface since release 18.
const OBJECT_METHODS: [(&str, &str); 4] = [
    ("equals", "(Ljava/lang/Object;)Z"),
    ("getClass", "()Ljava/lang/Class;"),
    ("hashCode", "()I"),
    ("toString", "()Ljava/lang/String;"),
];
const REQUIRE_NON_NULL: MemberRef = MemberRef {
    owner: Text(b"java/util/Objects"),
    name: Text(b"requireNonNull"),
    descriptor: Text(b"(Ljava/lang/Object;)Ljava/lang/Object;"),
};
const NULL_CHECK: Op = (INVOKESTATIC, Operand::Member(REQUIRE_NON_NULL));
const MAX_HELPER_LENGTH: usize = 20_000;

// The reference kinds of method handles.
const HANDLE_VIRTUAL: u8 = 5;
const HANDLE_SPECIAL: u8 = 7;
const HANDLE_INTERFACE: u8 = 9;

pub struct Normalized<'a> {
    pub ops: Vec<Op<'a>>,
    pub handlers: Vec<Handler<'a>>,
}

/// `others` are classes whose helper methods this code may call.
pub fn normalize<'a>(class: &Class<'a>, others: &[Class<'a>], method: &Member, code: Code<'a>) -> Normalized<'a> {
    let mut body = Normalized { ops: general_ops(class, &code), handlers: code.handlers };
    body.inline_helpers(class, others);
    let is_boundary = body.boundaries();
    if method.name.is("<init>") {
        remove_outer_instance(class, method, &mut body.ops, &is_boundary);
    }
    for at in (1..body.ops.len()).filter(|&at| !is_boundary[at]) {
        rewrite_pair(&mut body.ops[at - 1..=at]);
    }
    concatenation::unify(&mut body);
    body.compact();
    body
}

fn general_ops<'a>(class: &Class<'a>, code: &Code<'a>) -> Vec<Op<'a>> {
    code.instructions.iter().map(|one| with_general_dispatch(class, one.in_general_form())).collect()
}

/// Before release 11 a private method is called by `invokespecial`, and since then like any other.
fn with_general_dispatch<'a>(class: &Class<'a>, mut op: Op<'a>) -> Op<'a> {
    let is_interface = class.flags.intersects(Flags::INTERFACE);
    let is_private = |method: MemberRef| {
        let declared = class.position_of(method).filter(|_| !method.name.is("<init>"));
        declared.is_some_and(|at| class.members[at].flags.intersects(Flags::PRIVATE))
    };
    let is_objects = |method: MemberRef| {
        OBJECT_METHODS.iter().any(|(name, descriptor)| method.name.is(name) && method.descriptor.is(descriptor))
    };
    match &mut op {
        (opcode @ INVOKESPECIAL, Operand::Member(method)) if is_private(*method) => {
            *opcode = if is_interface { INVOKEINTERFACE } else { INVOKEVIRTUAL };
        }
        (opcode @ INVOKEINTERFACE, Operand::Member(method)) if is_objects(*method) => {
            (*opcode, method.owner) = (INVOKEVIRTUAL, OBJECT);
        }
        (_, Operand::Value(Value::Dynamic(call))) => {
            for argument in &mut call.arguments {
                match argument {
                    Value::Handle(kind @ HANDLE_SPECIAL, method) if is_private(*method) => {
                        *kind = if is_interface { HANDLE_INTERFACE } else { HANDLE_VIRTUAL };
                    }
                    Value::Handle(kind @ HANDLE_INTERFACE, method) if is_objects(*method) => {
                        (*kind, method.owner) = (HANDLE_VIRTUAL, OBJECT);
                    }
                    _ => {}
                }
            }
        }
        _ => {}
    }
    op
}

fn rewrite_pair(pair: &mut [Op]) {
    match pair {
        // The null check of javac 8.
        [(INVOKEVIRTUAL, Operand::Member(method)), (POP, _)]
            if method.is("java/lang/Object", "getClass", "()Ljava/lang/Class;") =>
        {
            pair[0] = NULL_CHECK;
        }
        [(CHECKCAST, first), (CHECKCAST, second)] if first == second => pair[0] = REMOVED,
        _ => {}
    }
}

/// An inner class's constructor starts by storing its outer instance. Since release 18 javac omits that if the field is
/// never read, and later releases also check it for null, which only reflection could pass.
fn remove_outer_instance(class: &Class, constructor: &Member, ops: &mut [Op], is_boundary: &[bool]) {
    let descriptor = constructor.descriptor.decoded();
    let outer = types(&descriptor).next().and_then(|first| first.strip_prefix('L')?.strip_suffix(';'));
    let is_inner =
        outer.and_then(|outer| class.name.0.strip_prefix(outer.as_bytes())).is_some_and(|rest| rest.starts_with(b"$"));
    let is_outer_field = |field: &MemberRef| field.owner == class.name && field.name.0.starts_with(b"this$");
    if !is_inner {
        return;
    }
    let mut start = 0;
    loop {
        let length = match &ops[start..] {
            [(ALOAD, Operand::Local(1)), check, (POP, _), ..] if *check == NULL_CHECK => 3,
            [(ALOAD, Operand::Local(0)), (ALOAD, Operand::Local(1)), rest @ ..] => match rest {
                [(PUTFIELD, Operand::Member(field)), ..] if is_outer_field(field) => 3,
                [(DUP, _), check, (POP, _), (PUTFIELD, Operand::Member(field)), ..]
                    if *check == NULL_CHECK && is_outer_field(field) =>
                {
                    6
                }
                _ => return,
            },
            _ => return,
        };
        if is_boundary[start + 1..start + length].contains(&true) {
            return;
        }
        ops[start..start + length].fill(REMOVED);
        start += length;
    }
}

/// Whether it is named like a method that javac generates to reach a private member, or to list an enum's constants.
pub fn is_helper(name: Text, descriptor: Text) -> bool {
    // A constructor of this kind takes an extra `null`, whose type is an anonymous class.
    let takes_a_marker = || {
        let parameters = descriptor.0.strip_suffix(b";)V").unwrap_or_default();
        let digits = parameters.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        digits > 0 && parameters[..parameters.len() - digits].ends_with(b"$")
    };
    name.0.starts_with(b"access$") || name.is("$values") || (name.is("<init>") && takes_a_marker())
}

/// The code that can stand for a call of a helper: all of it between loading its parameters and returning.
fn helper_body<'a>(owner: &Class<'a>, call: MemberRef) -> Option<Vec<Op<'a>>> {
    const SYNCHRONIZED: Flags = Flags::from_bits_retain(0x20);
    let helper = &owner.members[owner.position_of(call)?];
    let code = owner.code(helper).ok()??;
    if !helper.is_synthetic() || helper.flags.intersects(SYNCHRONIZED) || !code.handlers.is_empty() {
        return None;
    }
    let mut ops = general_ops(owner, &code);
    ops.pop().filter(|(opcode, _)| matches!(*opcode, IRETURN..=RETURN))?;
    // A constructor loads `this` and leaves out its marker, which comes to the same number.
    let loaded = types(&call.descriptor.decoded()).count().checked_sub(1)?;
    let mut slot = 0;
    for (opcode, operand) in ops.get(..loaded)? {
        if !matches!(*opcode, ILOAD..=ALOAD) || *operand != Operand::Local(slot) {
            return None;
        }
        slot += if matches!(*opcode, LLOAD | DLOAD) { 2 } else { 1 };
    }
    let uses_only_the_stack = |(opcode, operand): &Op| {
        !matches!(operand, Operand::Local(_) | Operand::Increment(..) | Operand::Jump(_) | Operand::Switch(..))
            && !matches!(*opcode, IRETURN..=RETURN)
    };
    Some(ops.split_off(loaded)).filter(|rest| rest.iter().all(uses_only_the_stack))
}

/// In a helper that assigns a field, the instruction that copies the value for the helper to return.
fn result_copy(helper: &[Op]) -> Option<usize> {
    let (rest, copies) = match helper {
        [rest @ .., (PUTFIELD, _)] => (rest, [DUP_X1, DUP2_X1]),
        [rest @ .., (PUTSTATIC, _)] => (rest, [DUP, DUP2]),
        _ => return None,
    };
    match rest {
        [.., (copy, _)] if copies.contains(copy) => Some(rest.len() - 1),
        [.., (copy, _), (LDC, _), (IADD..=DSUB, _)] if copies.contains(copy) => Some(rest.len() - 3),
        _ => None,
    }
}

impl<'a> Normalized<'a> {
    /// For each op and for the end, whether a jump leads there or a handler's range starts or ends there.
    fn boundaries(&self) -> Vec<bool> {
        let mut is_boundary = vec![false; self.ops.len() + 1];
        let of_handlers = self.handlers.iter().flat_map(|one| [one.covers.start, one.covers.end, one.target]);
        for at in self.ops.iter().flat_map(|(_, operand)| operand.targets()).chain(of_handlers) {
            is_boundary[at] = true;
        }
        is_boundary
    }

    /// Since release 11 nested classes use each other's private members directly, and since 15 an enum lists its
    /// constants in a method of its own.
    fn inline_helpers(&mut self, class: &Class<'a>, others: &[Class<'a>]) {
        let helper_call = |op: &Op<'a>| match *op {
            (INVOKESTATIC | INVOKESPECIAL, Operand::Member(call)) if is_helper(call.name, call.descriptor) => {
                Some(call)
            }
            _ => None,
        };
        if !self.ops.iter().any(|op| helper_call(op).is_some()) {
            return;
        }
        let is_boundary = self.boundaries();
        let (mut inlined, mut new_indexes): (Vec<Op>, _) = (Vec::new(), Vec::new());
        for at in 0..self.ops.len() {
            new_indexes.push(inlined.len());
            let op = std::mem::replace(&mut self.ops[at], REMOVED);
            let has_marker = !is_boundary[at] && matches!(inlined.last(), Some((ACONST_NULL, _)));
            let call = helper_call(&op).filter(|call| has_marker || !call.name.is("<init>"));
            let call = call.filter(|_| inlined.len() < MAX_HELPER_LENGTH);
            let body = call.and_then(|call| others.iter().chain([class]).find_map(|owner| helper_body(owner, call)));
            let Some((call, mut body)) = call.zip(body) else {
                inlined.push(op);
                continue;
            };
            if let Some(marker) = inlined.last_mut().filter(|_| call.name.is("<init>")) {
                *marker = REMOVED;
            }
            let is_discarded = !is_boundary[at + 1] && matches!(self.ops.get(at + 1), Some((POP | POP2, _)));
            if let Some(copy) = result_copy(&body).filter(|_| is_discarded) {
                (body[copy], self.ops[at + 1]) = (REMOVED, REMOVED);
            }
            inlined.extend(body);
        }
        new_indexes.push(inlined.len());
        self.ops = inlined;
        self.renumber(&new_indexes);
    }

    fn compact(&mut self) {
        let mut new_indexes = vec![0];
        for (opcode, _) in &self.ops {
            new_indexes.push(new_indexes[new_indexes.len() - 1] + usize::from(*opcode != NOP));
        }
        self.ops.retain(|(opcode, _)| *opcode != NOP);
        self.renumber(&new_indexes);
    }

    fn renumber(&mut self, new_indexes: &[usize]) {
        for (_, operand) in &mut self.ops {
            let Ok(()) = operand.retarget(|old| Ok::<_, Infallible>(new_indexes[old]));
        }
        for Handler { covers, target, .. } in &mut self.handlers {
            (*covers, *target) = (new_indexes[covers.start]..new_indexes[covers.end], new_indexes[*target]);
        }
    }
}
