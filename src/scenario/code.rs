//! A method's statements to bytecode.
//!
//! One local variable holds the last object made or returned; arguments are zero or null.

use super::outline::Node;
use super::pool::{CLASS, FIELD, INTERFACE_METHOD, METHOD, Pool, table, words};
use super::{Expected, Mistake};
use crate::classfile::descriptor::{class_in, member_from_java, types};
use std::collections::BTreeMap;

const NULL: u8 = 0x01;
const ZERO: u8 = 0x03;
const ONE: u8 = 0x04;
const PUSH_CONSTANT: u8 = 0x13;
const LOAD: u8 = 0x19;
const LOAD_THIS: u8 = 0x2A;
const STORE: u8 = 0x3A;
const POP: u8 = 0x57;
const POP_WIDE: u8 = 0x58;
const DUP: u8 = 0x59;
const IF_ZERO: u8 = 0x99;
const IF_NOT_ZERO: u8 = 0x9A;
const GOTO: u8 = 0xA7;
const RETURN_OBJECT: u8 = 0xB0;
const RETURN: u8 = 0xB1;
const GET_STATIC: u8 = 0xB2;
const GET_FIELD: u8 = 0xB4;
const INVOKE_VIRTUAL: u8 = 0xB6;
const INVOKE_SPECIAL: u8 = 0xB7;
const INVOKE_STATIC: u8 = 0xB8;
const INVOKE_INTERFACE: u8 = 0xB9;
const INVOKE_DYNAMIC: u8 = 0xBA;
const NEW: u8 = 0xBB;
const THROW: u8 = 0xBF;
const CHECK_CAST: u8 = 0xC0;

/// Above the slots of any parameter list that a scenario is likely to have.
const LAST_OBJECT: u8 = 64;

/// The instructions that push a zero of this type, and that return it.
fn zero_and_return(one_type: &str) -> (u8, u8) {
    match one_type {
        "J" => (0x09, 0xAD),
        "F" => (0x0B, 0xAE),
        "D" => (0x0E, 0xAF),
        _ if one_type.len() == 1 => (0x03, 0xAC),
        _ => (NULL, RETURN_OBJECT),
    }
}

fn is_wide(one_type: &str) -> bool {
    matches!(one_type, "J" | "D")
}

struct Code<'a> {
    pool: &'a mut Pool,
    bytes: Vec<u8>,
    handlers: Vec<Vec<u8>>,
    /// Each place that is jumped to, with the class of the exception that is then on the stack.
    landings: BTreeMap<usize, Option<u16>>,
}

/// The body of a `Code` attribute. A constructor first calls that of `superclass`.
pub fn compile(pool: &mut Pool, descriptor: &str, superclass: Option<&str>, body: &[Node]) -> Result<Vec<u8>, Mistake> {
    let mut code =
        Code { pool, bytes: vec![NULL, STORE, LAST_OBJECT], handlers: Vec::new(), landings: BTreeMap::new() };
    if let Some(superclass) = superclass {
        code.bytes.push(LOAD_THIS);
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
                code.bytes.push(RETURN_OBJECT);
            }
            None => code.bytes.extend(<[u8; 2]>::from(zero_and_return(result))),
        },
    }
    let limits = words(&[u16::from(LAST_OBJECT), u16::from(LAST_OBJECT) + 1]);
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
        self.bytes.extend([LOAD, LAST_OBJECT]);
        let class = self.pool.named(CLASS, as_class);
        self.emit(CHECK_CAST, class);
    }

    fn statement(&mut self, node: &Node) -> Result<(), Mistake> {
        match node.split() {
            ("new", call) => {
                let java = format!("void {call}{}", if call.contains('(') { "" } else { "()" });
                let (class, descriptor) = member_from_java(&java).ok_or_else(|| node.mistake(Expected::New))?;
                let constant = self.pool.named(CLASS, class);
                self.emit(NEW, constant);
                self.bytes.push(DUP);
                self.construct(class, &descriptor);
                self.bytes.extend([STORE, LAST_OBJECT]);
            }
            ("cast", class) => {
                self.push_last_object(class);
                self.bytes.push(POP);
            }
            ("call" | "get", rest) => {
                self.use_member(rest).ok_or_else(|| node.mistake(Expected::MemberUse))?;
            }
            ("load", class) => {
                let name = self.pool.string(class);
                self.emit(PUSH_CONSTANT, name);
                self.invoke(INVOKE_STATIC, "java.lang.Class", "forName", "(Ljava/lang/String;)Ljava/lang/Class;");
                self.bytes.push(POP);
            }
            ("service", class) => self.ask_for_a_provider(class),
            ("lambda", method) => {
                let (owner, name) = method.rsplit_once('.').ok_or_else(|| node.mistake(Expected::Lambda))?;
                let call = self.pool.lambda(owner, name);
                self.emit(INVOKE_DYNAMIC, call);
                self.bytes.extend([0, 0, STORE, LAST_OBJECT]);
            }
            ("pass", rest) => {
                let (class, expected) = rest.split_once(" as ").ok_or_else(|| node.mistake(Expected::Pass))?;
                self.push_last_object(class);
                self.invoke(INVOKE_VIRTUAL, expected, "hashCode", "()I");
                self.bytes.push(POP);
            }
            ("if", condition) => self.branch(node, condition)?,
            ("try", caught) => self.attempt(node, caught)?,
            _ => return Err(node.mistake(Expected::Statement)),
        }
        Ok(())
    }

    fn invoke(&mut self, opcode: u8, owner: &str, name: &str, descriptor: &str) {
        let method = self.pool.member(METHOD, owner, name, descriptor);
        self.emit(opcode, method);
    }

    fn ask_for_a_provider(&mut self, service: &str) {
        let service = self.pool.named(CLASS, service);
        self.emit(PUSH_CONSTANT, service);
        self.invoke(INVOKE_STATIC, "java.util.ServiceLoader", "load", "(Ljava/lang/Class;)Ljava/util/ServiceLoader;");
        self.invoke(INVOKE_VIRTUAL, "java.util.ServiceLoader", "iterator", "()Ljava/util/Iterator;");
        let next = self.pool.member(INTERFACE_METHOD, "java.util.Iterator", "next", "()Ljava/lang/Object;");
        self.emit(INVOKE_INTERFACE, next);
        self.bytes.extend([1, 0, STORE, LAST_OBJECT]);
    }

    fn branch(&mut self, node: &Node, condition: &str) -> Result<(), Mistake> {
        let (skip_if, condition) =
            condition.strip_prefix("not ").map_or((IF_ZERO, condition), |rest| (IF_NOT_ZERO, rest));
        match (condition, condition.rsplit_once('.')) {
            ("never", _) => self.bytes.push(ZERO),
            ("always", _) => self.bytes.push(ONE),
            (_, Some((owner, method))) if let Some(name) = method.strip_suffix("()") => {
                self.push_last_object(owner);
                self.invoke(INVOKE_VIRTUAL, owner, name, "()Z");
            }
            (_, Some((owner, name))) => {
                let flag = self.pool.member(FIELD, owner, name, "Z");
                self.emit(GET_STATIC, flag);
            }
            _ => return Err(node.mistake(Expected::Condition)),
        }
        let jump = self.bytes.len();
        self.emit(skip_if, 0);
        node.children.iter().try_for_each(|statement| self.statement(statement))?;
        self.land(jump);
        Ok(())
    }

    fn attempt(&mut self, node: &Node, caught: &str) -> Result<(), Mistake> {
        let rethrown = caught.strip_suffix(" and throw");
        let start = self.bytes.len();
        node.children.iter().try_for_each(|statement| self.statement(statement))?;
        let jump = self.bytes.len();
        self.emit(GOTO, 0);
        let class = self.pool.named(CLASS, rethrown.unwrap_or(caught));
        self.handlers.push(words(&[start as u16, jump as u16, self.bytes.len() as u16, class]));
        self.landings.insert(self.bytes.len(), Some(class));
        self.bytes.push(if rethrown.is_some() { THROW } else { POP });
        self.land(jump);
        Ok(())
    }

    /// Makes the jump at this offset lead to the next instruction.
    fn land(&mut self, jump: usize) {
        let here = self.bytes.len();
        self.bytes[jump + 1..jump + 3].copy_from_slice(&words(&[(here - jump) as u16]));
        self.landings.insert(here, None);
    }

    /// The verifier is told the same at each landing: only the last object is known.
    fn stack_map(&mut self) -> Option<Vec<u8>> {
        const FULL_FRAME: u8 = 255;
        const UNUSED: u8 = 0;
        self.landings.first_key_value()?;
        let object = |class: u16| [&[CLASS][..], &words(&[class])].concat();
        let mut locals = vec![vec![UNUSED]; usize::from(LAST_OBJECT)];
        locals.push(object(self.pool.named(CLASS, "java.lang.Object")));
        let (mut frames, mut next) = (Vec::new(), 0);
        for (&at, &exception) in &self.landings {
            let stack = Vec::from_iter(exception.map(object));
            frames.push([vec![FULL_FRAME], words(&[(at - next) as u16]), table(&locals), table(&stack)].concat());
            next = at + 1;
        }
        Some(self.pool.attribute("StackMapTable", &table(&frames)))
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
            _ => return None,
        };
        if how != "static" {
            self.push_last_object(owner);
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
            _ if result.len() > 1 => self.bytes.extend([STORE, LAST_OBJECT]),
            _ => self.bytes.push(if is_wide(result) { POP_WIDE } else { POP }),
        }
        Some(())
    }
}
