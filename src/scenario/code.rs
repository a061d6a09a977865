//! A method's statements to bytecode. With no branches, it needs no stack map.
//!
//! One local variable holds the last object made or returned; arguments are zero or null.

use super::Mistake;
use super::outline::Node;
use super::pool::{CLASS, FIELD, INTERFACE_METHOD, METHOD, Pool, words};
use crate::classfile::descriptor::{class_in, member_from_java, types};

const NULL: u8 = 0x01;
const LOAD: u8 = 0x19;
const LOAD_THIS: u8 = 0x2A;
const STORE: u8 = 0x3A;
const POP: u8 = 0x57;
const POP_WIDE: u8 = 0x58;
const DUP: u8 = 0x59;
const RETURN_OBJECT: u8 = 0xB0;
const RETURN: u8 = 0xB1;
const GET_STATIC: u8 = 0xB2;
const GET_FIELD: u8 = 0xB4;
const INVOKE_VIRTUAL: u8 = 0xB6;
const INVOKE_SPECIAL: u8 = 0xB7;
const INVOKE_STATIC: u8 = 0xB8;
const INVOKE_INTERFACE: u8 = 0xB9;
const NEW: u8 = 0xBB;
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
}

/// The body of a `Code` attribute. A constructor first calls that of `superclass`.
pub fn compile(pool: &mut Pool, descriptor: &str, superclass: Option<&str>, body: &[Node]) -> Result<Vec<u8>, Mistake> {
    let mut code = Code { pool, bytes: vec![NULL, STORE, LAST_OBJECT] };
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
    Ok([&limits[..], &(code.bytes.len() as u32).to_be_bytes(), &code.bytes, &words(&[0, 0])].concat())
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
                let (class, descriptor) =
                    member_from_java(&java).ok_or_else(|| node.mistake("write `new a.B` or `new a.B(int)`"))?;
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
                self.use_member(rest).ok_or_else(|| node.mistake("write it as `call static a.B: void run(int)`"))?;
            }
            _ => return Err(node.mistake("expected new, cast, call or get")),
        }
        Ok(())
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
