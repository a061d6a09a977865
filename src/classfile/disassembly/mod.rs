//! A whole class file with its constant pool resolved, for showing, searching and comparing its code.
//!
//! `parse` reads only what linking needs, from every class. This reads everything, from the few that are asked for.

mod annotations;
mod concatenation;
mod constants;
mod forms;
mod instructions;
pub mod mnemonics;
mod normalize;
pub mod signature;

pub use annotations::{Annotation, Element};
pub use constants::{Dynamic, MemberRef, Text, Value};
pub use forms::{MemberForm, member_forms, named_helpers};
pub use instructions::{Code, Instruction, Operand};

use super::Flags;
use super::bytes::{Bytes, Malformed};
use super::pool::{Constant, Pool};
use std::cell::Cell;

pub struct Class<'a> {
    pool: Pool<'a>,
    /// Each bootstrap method's handle, with its arguments.
    bootstraps: Vec<(Constant, Vec<Constant>)>,
    /// How many constants have been resolved, since dynamic ones can nest and multiply.
    resolved: Cell<usize>,
    pub flags: Flags,
    pub name: Text<'a>,
    pub superclass: Option<Text<'a>>,
    pub interfaces: Vec<Text<'a>>,
    /// Fields, then methods.
    pub members: Vec<Member<'a>>,
    pub attributes: Attributes<'a>,
}

/// A field or a method.
pub struct Member<'a> {
    pub flags: Flags,
    pub name: Text<'a>,
    pub descriptor: Text<'a>,
    pub attributes: Attributes<'a>,
}

/// Attributes by name. Each is decoded only when it is asked for.
#[derive(Default)]
pub struct Attributes<'a>(Vec<(&'a [u8], Bytes<'a>)>);

impl<'a> Attributes<'a> {
    fn read(pool: &Pool<'a>, input: &mut Bytes<'a>) -> Result<Self, Malformed> {
        let named = |input: &mut Bytes<'a>| input.attribute().and_then(|(name, body)| Ok((pool.bytes(name)?, body)));
        input.list(named).map(Self)
    }

    fn all(&self, name: &'static str) -> impl Iterator<Item = Bytes<'a>> {
        self.0.iter().filter(move |(own, _)| *own == name.as_bytes()).map(|&(_, body)| body)
    }

    fn get(&self, name: &'static str) -> Option<Bytes<'a>> {
        self.all(name).next()
    }
}

impl Member<'_> {
    pub fn is_method(&self) -> bool {
        self.descriptor.0.starts_with(b"(")
    }

    pub fn is_synthetic(&self) -> bool {
        self.flags.intersects(Flags::SYNTHETIC) || self.attributes.get("Synthetic").is_some()
    }

    /// True if it is private and named as javac, Kotlin and Scala name the body of a lambda.
    pub fn is_a_lambda(&self) -> bool {
        self.flags.intersects(Flags::PRIVATE) && (self.name.contains("lambda$") || self.name.contains("$anonfun$"))
    }
}

impl<'a> Class<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self, Malformed> {
        let input = &mut Bytes(file);
        let pool = Pool::read(input)?;
        let class_name = |index| pool.class_bytes(index).map(Text);
        let flags = Flags::from_bits_retain(input.u16()?);
        let name = class_name(input.u16()?)?;
        let superclass = Some(input.u16()?).filter(|&index| index != 0).map(class_name).transpose()?;
        let interfaces = input.list(|input| class_name(input.u16()?))?;
        let member = |input: &mut Bytes<'a>| {
            let flags = Flags::from_bits_retain(input.u16()?);
            let (name, descriptor) = (Text(pool.bytes(input.u16()?)?), Text(pool.bytes(input.u16()?)?));
            Ok(Member { flags, name, descriptor, attributes: Attributes::read(&pool, input)? })
        };
        let mut members = input.list(member)?;
        members.extend(input.list(member)?);
        let attributes = Attributes::read(&pool, input)?;
        let bootstraps = match attributes.get("BootstrapMethods") {
            Some(mut table) => table.list(|entry| Ok((entry.u16()?, entry.list(Bytes::u16)?)))?,
            None => Vec::new(),
        };
        Ok(Self { pool, bootstraps, resolved: Cell::new(0), flags, name, superclass, interfaces, members, attributes })
    }

    /// The position of the member that a reference names, if this class declares it.
    pub fn position_of(&self, reference: MemberRef) -> Option<usize> {
        let is_it = |member: &Member| member.name == reference.name && member.descriptor == reference.descriptor;
        (reference.owner == self.name).then(|| self.members.iter().position(is_it))?
    }

    /// The positions of the lambda bodies that an instruction creates a lambda from.
    pub fn lambdas_of(&self, operand: &Operand<'a>) -> Vec<usize> {
        let Operand::Value(Value::Dynamic(call)) = operand else { return Vec::new() };
        call.arguments.iter().filter_map(|argument| self.lambda_in(argument)).collect()
    }

    fn lambda_in(&self, argument: &Value) -> Option<usize> {
        let Value::Handle(_, method) = argument else { return None };
        self.position_of(*method).filter(|&at| self.members[at].is_a_lambda())
    }

    fn text_attribute(&self, attributes: &Attributes<'a>, name: &'static str) -> Option<Text<'a>> {
        self.text(attributes.get(name)?.u16().ok()?).ok()
    }

    /// The generic signature of the class or of one of its members.
    pub fn signature(&self, attributes: &Attributes<'a>) -> Option<Text<'a>> {
        self.text_attribute(attributes, "Signature")
    }

    pub fn source_file(&self) -> Option<Text<'a>> {
        self.text_attribute(&self.attributes, "SourceFile")
    }

    pub fn constant_value(&self, field: &Member<'a>) -> Result<Option<Value<'a>>, Malformed> {
        field.attributes.get("ConstantValue").map(|mut body| self.value(body.u16()?)).transpose()
    }

    /// The classes of a method's `throws` clause.
    pub fn exceptions(&self, method: &Member<'a>) -> Result<Vec<Text<'a>>, Malformed> {
        let Some(mut body) = method.attributes.get("Exceptions") else { return Ok(Vec::new()) };
        body.list(|input| self.class_name(input.u16()?))
    }
}
