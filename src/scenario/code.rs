//! Compiles a method's statements to bytecode.
//!
//! One local variable holds the last object created or returned; arguments are zero or null.

use super::outline::Node;
use super::pool::{CLASS, FIELD, INTERFACE_METHOD, METHOD, Pool, table, u2s};
use super::{Expected, ScenarioError};
use crate::classfile::descriptor::{class_in, member_from_java, types};
use std::collections::BTreeMap;

const ACONST_NULL: u8 = 0x01;
const ICONST_0: u8 = 0x03;
const ICONST_1: u8 = 0x04;
const LDC_W: u8 = 0x13;
const ALOAD: u8 = 0x19;
const ALOAD_0: u8 = 0x2A;
const ASTORE: u8 = 0x3A;
const POP: u8 = 0x57;
const POP2: u8 = 0x58;
const DUP: u8 = 0x59;
const IFEQ: u8 = 0x99;
const IFNE: u8 = 0x9A;
const GOTO: u8 = 0xA7;
const ARETURN: u8 = 0xB0;
const RETURN: u8 = 0xB1;
const GET_STATIC: u8 = 0xB2;
const PUT_STATIC: u8 = 0xB3;
const GET_FIELD: u8 = 0xB4;
const PUT_FIELD: u8 = 0xB5;
const INVOKE_VIRTUAL: u8 = 0xB6;
const INVOKE_SPECIAL: u8 = 0xB7;
const INVOKE_STATIC: u8 = 0xB8;
const INVOKE_INTERFACE: u8 = 0xB9;
const INVOKE_DYNAMIC: u8 = 0xBA;
const NEW: u8 = 0xBB;
const ATHROW: u8 = 0xBF;
const CHECK_CAST: u8 = 0xC0;

/// The local variable of the last object. It is above the slots of any likely parameter list.
const LAST_OBJECT: u8 = 64;

/// The instructions that push a zero of this type, and that return it.
fn zero_and_return(one_type: &str) -> (u8, u8) {
    match one_type {
        "J" => (0x09, 0xAD),
        "F" => (0x0B, 0xAE),
        "D" => (0x0E, 0xAF),
        _ if one_type.len() == 1 => (0x03, 0xAC),
        _ => (ACONST_NULL, ARETURN),
    }
}

fn is_wide(one_type: &str) -> bool {
    matches!(one_type, "J" | "D")
}

struct Code<'a> {
    pool: &'a mut Pool,
    bytes: Vec<u8>,
    handlers: Vec<Vec<u8>>,
    /// The offset of each jump target, with the class of the exception that is then on the stack.
    jump_targets: BTreeMap<usize, Option<u16>>,
}

/// The body of a `Code` attribute. A constructor first calls that of `superclass`.
pub fn compile(
    pool: &mut Pool,
    descriptor: &str,
    superclass: Option<&str>,
    body: &[Node],
) -> Result<Vec<u8>, ScenarioError> {
    let mut code = Code {
        pool,
        bytes: vec![ACONST_NULL, ASTORE, LAST_OBJECT],
        handlers: Vec::new(),
        jump_targets: BTreeMap::new(),
    };
    if let Some(superclass) = superclass {
        code.bytes.push(ALOAD_0);
        code.construct(superclass, "()V");
    }
    for statement in body {
        code.statement(statement)?;
    }
    match types(descriptor).last().unwrap_or("V") {
        "V" => code.bytes.push(RETURN),
        result => match class_in(result).filter(|_| !body.is_empty() && !result.starts_with('[')) {
            Some(class) => {
                code.push_last_object(class);
                code.bytes.push(ARETURN);
            }
            None => code.bytes.extend(<[u8; 2]>::from(zero_and_return(result))),
        },
    }
    let limits = u2s(&[u16::from(LAST_OBJECT), u16::from(LAST_OBJECT) + 1]);
    let attributes = table(&Vec::from_iter(code.stack_map()));
    Ok([&limits[..], &(code.bytes.len() as u32).to_be_bytes(), &code.bytes, &table(&code.handlers), &attributes]
        .concat())
}

impl Code<'_> {
    fn emit(&mut self, opcode: u8, constant: u16) {
        self.bytes.push(opcode);
        self.bytes.extend(constant.to_be_bytes());
    }

    fn construct(&mut self, class: &str, descriptor: &str) {
        self.bytes.extend(
            types(descriptor).filter(|parameter| *parameter != "V").map(|parameter| zero_and_return(parameter).0),
        );
        let constructor = self.pool.member(METHOD, class, "<init>", descriptor);
        self.emit(INVOKE_SPECIAL, constructor);
    }

    fn push_last_object(&mut self, as_class: &str) {
        self.bytes.extend([ALOAD, LAST_OBJECT]);
        let class = self.pool.named(CLASS, as_class);
        self.emit(CHECK_CAST, class);
    }

    fn statement(&mut self, node: &Node) -> Result<(), ScenarioError> {
        match node.split() {
            ("new", call) => {
                let java = format!("void {call}{}", if call.contains('(') { "" } else { "()" });
                let (class, descriptor) = member_from_java(&java).ok_or_else(|| node.error(Expected::New))?;
                let constant = self.pool.named(CLASS, class);
                self.emit(NEW, constant);
                self.bytes.push(DUP);
                self.construct(class, &descriptor);
                self.bytes.extend([ASTORE, LAST_OBJECT]);
            }
            ("cast", class) => {
                self.push_last_object(class);
                self.bytes.push(POP);
            }
            ("call" | "get", rest) => {
                self.use_member(rest).ok_or_else(|| node.error(Expected::MemberUse))?;
            }
            ("set", rest) => self.set_field(rest).ok_or_else(|| node.error(Expected::MemberUse))?,
            ("load", class) => {
                let name = self.pool.string(class);
                self.emit(LDC_W, name);
                self.invoke(INVOKE_STATIC, "java.lang.Class", "forName", "(Ljava/lang/String;)Ljava/lang/Class;");
                self.bytes.push(POP);
            }
            ("service", class) => self.load_provider(class),
            ("lambda", rest) => {
                let (method, interface) = rest.split_once(" as ").unwrap_or((rest, "java.lang.Runnable"));
                let (owner, name) = method.rsplit_once('.').ok_or_else(|| node.error(Expected::Lambda))?;
                let call = self.pool.lambda(owner, name, interface);
                self.emit(INVOKE_DYNAMIC, call);
                self.bytes.extend([0, 0, ASTORE, LAST_OBJECT]);
            }
            ("pass", rest) => {
                let (class, expected) = rest.split_once(" as ").ok_or_else(|| node.error(Expected::Pass))?;
                self.push_last_object(class);
                self.invoke(INVOKE_VIRTUAL, expected, "hashCode", "()I");
                self.bytes.push(POP);
            }
            ("if", condition) => self.branch(node, condition)?,
            ("try", caught) => self.try_block(node, caught)?,
            _ => return Err(node.error(Expected::Statement)),
        }
        Ok(())
    }

    fn invoke(&mut self, opcode: u8, owner: &str, name: &str, descriptor: &str) {
        let method = self.pool.member(METHOD, owner, name, descriptor);
        self.emit(opcode, method);
    }

    fn load_provider(&mut self, service: &str) {
        let service = self.pool.named(CLASS, service);
        self.emit(LDC_W, service);
        self.invoke(INVOKE_STATIC, "java.util.ServiceLoader", "load", "(Ljava/lang/Class;)Ljava/util/ServiceLoader;");
        self.invoke(INVOKE_VIRTUAL, "java.util.ServiceLoader", "iterator", "()Ljava/util/Iterator;");
        let next = self.pool.member(INTERFACE_METHOD, "java.util.Iterator", "next", "()Ljava/lang/Object;");
        self.emit(INVOKE_INTERFACE, next);
        self.bytes.extend([1, 0, ASTORE, LAST_OBJECT]);
    }

    fn branch(&mut self, node: &Node, condition: &str) -> Result<(), ScenarioError> {
        let (skip_if, condition) = condition.strip_prefix("not ").map_or((IFEQ, condition), |rest| (IFNE, rest));
        match (condition, condition.rsplit_once('.')) {
            ("never", _) => self.bytes.push(ICONST_0),
            ("always", _) => self.bytes.push(ICONST_1),
            (_, Some((owner, method))) if let Some(name) = method.strip_suffix("()") => {
                self.push_last_object(owner);
                self.invoke(INVOKE_VIRTUAL, owner, name, "()Z");
            }
            (_, Some((owner, name))) => {
                let flag = self.pool.member(FIELD, owner, name, "Z");
                self.emit(GET_STATIC, flag);
            }
            _ => return Err(node.error(Expected::Condition)),
        }
        let jump = self.bytes.len();
        self.emit(skip_if, 0);
        node.children.iter().try_for_each(|statement| self.statement(statement))?;
        self.patch_jump(jump);
        Ok(())
    }

    fn try_block(&mut self, node: &Node, caught: &str) -> Result<(), ScenarioError> {
        let rethrown = caught.strip_suffix(" and throw");
        let start = self.bytes.len();
        node.children.iter().try_for_each(|statement| self.statement(statement))?;
        let jump = self.bytes.len();
        self.emit(GOTO, 0);
        let class = self.pool.named(CLASS, rethrown.unwrap_or(caught));
        self.handlers.push(u2s(&[start as u16, jump as u16, self.bytes.len() as u16, class]));
        self.jump_targets.insert(self.bytes.len(), Some(class));
        self.bytes.push(if rethrown.is_some() { ATHROW } else { POP });
        self.patch_jump(jump);
        Ok(())
    }

    /// Makes the jump at this offset lead to the next instruction.
    fn patch_jump(&mut self, jump: usize) {
        let here = self.bytes.len();
        self.bytes[jump + 1..jump + 3].copy_from_slice(&u2s(&[(here - jump) as u16]));
        self.jump_targets.insert(here, None);
    }

    /// The `StackMapTable` attribute. Every frame declares the same locals: only the last object.
    fn stack_map(&mut self) -> Option<Vec<u8>> {
        const FULL_FRAME: u8 = 255;
        const UNUSED: u8 = 0;
        self.jump_targets.first_key_value()?;
        let object = |class: u16| [&[CLASS][..], &u2s(&[class])].concat();
        let mut locals = vec![vec![UNUSED]; usize::from(LAST_OBJECT)];
        locals.push(object(self.pool.named(CLASS, "java.lang.Object")));
        let (mut frames, mut next) = (Vec::new(), 0);
        for (&at, &exception) in &self.jump_targets {
            let stack = Vec::from_iter(exception.map(object));
            frames.push([vec![FULL_FRAME], u2s(&[(at - next) as u16]), table(&locals), table(&stack)].concat());
            next = at + 1;
        }
        Some(self.pool.attribute("StackMapTable", &table(&frames)))
    }

    fn set_field(&mut self, text: &str) -> Option<()> {
        let (head, java) = text.split_once(':')?;
        let (name, descriptor) = member_from_java(java).filter(|(_, descriptor)| !descriptor.starts_with('('))?;
        let (opcode, owner) = head.strip_prefix("static ").map_or((PUT_FIELD, head), |owner| (PUT_STATIC, owner));
        if opcode == PUT_FIELD {
            self.push_last_object(owner);
        }
        self.bytes.push(zero_and_return(&descriptor).0);
        let field = self.pool.member(FIELD, owner, name, &descriptor);
        self.emit(opcode, field);
        Some(())
    }

    fn use_member(&mut self, text: &str) -> Option<()> {
        let (head, java) = text.split_once(':')?;
        let (how, owner) = head.trim().rsplit_once(' ').unwrap_or(("", head.trim()));
        let (name, descriptor) = member_from_java(java)?;
        let (tag, opcode) = match (descriptor.starts_with('('), how) {
            (false, "") => (FIELD, GET_FIELD),
            (false, "static") => (FIELD, GET_STATIC),
            (true, "") => (METHOD, INVOKE_VIRTUAL),
            (true, "static") => (METHOD, INVOKE_STATIC),
            (true, "interface") => (INTERFACE_METHOD, INVOKE_INTERFACE),
            (true, "super") => (METHOD, INVOKE_SPECIAL),
            _ => return None,
        };
        match how {
            "static" => {}
            "super" => self.bytes.push(ALOAD_0),
            _ => self.push_last_object(owner),
        }
        let all: Vec<&str> = types(&descriptor).collect();
        let (&result, parameters) = all.split_last()?;
        self.bytes.extend(parameters.iter().map(|parameter| zero_and_return(parameter).0));
        let member = self.pool.member(tag, owner, name, &descriptor);
        self.emit(opcode, member);
        if opcode == INVOKE_INTERFACE {
            let slots = 1 + parameters.len() + parameters.iter().filter(|parameter| is_wide(parameter)).count();
            self.bytes.extend([slots as u8, 0]);
        }
        match result {
            "V" => {}
            _ if result.len() > 1 => self.bytes.extend([ASTORE, LAST_OBJECT]),
            _ => self.bytes.push(if is_wide(result) { POP2 } else { POP }),
        }
        Some(())
    }
}
