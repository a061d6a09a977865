//! Bytes to a `ClassFile`.

use super::code::{self, Operand};
use super::pool::{CLASS, FIELD, INTERFACE_METHOD, METHOD, METHOD_HANDLE, NAME_AND_TYPE, Pool, UTF8};
use super::{Bytes, ClassFile, Flags, Malformed, PackedReference, Text, Use, fingerprint};

pub fn parse(bytes: &[u8]) -> Result<ClassFile, Malformed> {
    let input = &mut Bytes(bytes);
    let (pool, major, minor) = Pool::read(input)?;
    let flags = Flags(input.u16()?);
    let own_index = input.u16()?;
    let mut builder = Builder::new(&pool, own_index);
    let name = builder.class(own_index)?;
    let superclass = match input.u16()? {
        0 => 0,
        index => builder.class(index)?,
    };
    let interfaces = input.list(|input| builder.class(input.u16()?))?;
    let mut members = input.list(|input| builder.member(input))?;
    members.extend(input.list(|input| builder.member(input))?);
    let mut permitted = Vec::new();
    for _ in 0..input.u16()? {
        let (attribute, mut body) = input.attribute()?;
        if pool.is_text(attribute, "PermittedSubclasses") {
            permitted = body.list(|body| builder.class(body.u16()?))?;
        }
    }
    if !input.0.is_empty() {
        return Err(Malformed::Invalid("extra bytes at the end"));
    }
    builder.method_handles()?;

    let mut declared: Vec<u32> = members.iter().map(|&(_, name, descriptor)| pair(name, descriptor)).collect();
    declared.sort_unstable();
    let references = &mut builder.references;
    references.retain(|used| used.owner != name || declared.binary_search(&pair(used.name, used.descriptor)).is_err());
    references.sort_by_key(|used| used.owner);

    let mut class = ClassFile {
        major,
        minor,
        flags,
        text: str::from_utf8(&builder.text).expect("each string was ASCII or decoded").into(),
        bounds: builder.bounds.as_slice().into(),
        name,
        superclass,
        interfaces: interfaces.into(),
        permitted: permitted.into(),
        members: members.into(),
        member_table: Box::default(),
        references: builder.references.as_slice().into(),
    };
    let slots =
        (0..).zip(&class.members).map(|(at, member)| fingerprint(class.text(member.1), class.text(member.2)) | at);
    class.member_table = slots.collect();
    class.member_table.sort_unstable();
    Ok(class)
}

fn pair(name: Text, descriptor: Text) -> u32 {
    u32::from(name) << 16 | u32::from(descriptor)
}

/// Copies out of the pool only the strings that are kept.
struct Builder<'a> {
    pool: &'a Pool<'a>,
    own_index: u16,
    text: Vec<u8>,
    bounds: Vec<u32>,
    /// By pool index: where its string went, or 0.
    copied: Vec<Text>,
    /// By pool index: a bit for each way in which it has been used.
    seen: Vec<u8>,
    references: Vec<PackedReference>,
}

impl<'a> Builder<'a> {
    fn new(pool: &'a Pool<'a>, own_index: u16) -> Self {
        let mut bounds = Vec::with_capacity(pool.len());
        bounds.extend([0, 0]);
        Self {
            pool,
            own_index,
            text: Vec::with_capacity(pool.len() * 24),
            bounds,
            copied: vec![0; pool.len()],
            seen: vec![0; pool.len()],
            references: Vec::with_capacity(pool.len() / 4),
        }
    }

    fn string(&mut self, index: u16) -> Result<Text, Malformed> {
        if let Some(&copied) = self.copied.get(usize::from(index))
            && copied != 0
        {
            return Ok(copied);
        }
        match self.pool.body(index, UTF8)?.0 {
            ascii if ascii.is_ascii() => self.text.extend_from_slice(ascii),
            _ => self.text.extend_from_slice(self.pool.text(index)?.as_bytes()),
        }
        let copied = (self.bounds.len() - 1) as Text;
        self.bounds.push(self.text.len() as u32);
        self.copied[usize::from(index)] = copied;
        Ok(copied)
    }

    fn class(&mut self, index: u16) -> Result<Text, Malformed> {
        self.string(self.pool.body(index, CLASS)?.u16()?)
    }

    fn member(&mut self, input: &mut Bytes) -> Result<(Flags, Text, Text), Malformed> {
        let flags = Flags(input.u16()?);
        let (name, descriptor) = (self.string(input.u16()?)?, self.string(input.u16()?)?);
        for _ in 0..input.u16()? {
            let (attribute, body) = input.attribute()?;
            if self.pool.is_text(attribute, "Code") {
                // Bad code is the verifier's business, and that runs after a class is loaded.
                let _ = code::scan(body, |index, operand| self.reference(index, operand, name));
            }
        }
        Ok((flags, name, descriptor))
    }

    /// Method references such as `List::size` appear in no instruction.
    fn method_handles(&mut self) -> Result<(), Malformed> {
        for index in 1..self.pool.len() {
            if let Ok(mut handle) = self.pool.body(index as u16, METHOD_HANDLE) {
                let is_static = matches!(handle.u8()?, 2 | 4 | 6);
                self.reference(handle.u16()?, Operand::Member { is_static }, 0)?;
            }
        }
        Ok(())
    }

    fn reference(&mut self, index: u16, operand: Operand, from_method: Text) -> Result<(), Malformed> {
        let tag = self.pool.tag(index);
        let (used_as, bit) = match (operand, tag) {
            (Operand::Type, CLASS) => (Use::Type, 1),
            (Operand::New, CLASS) => (Use::New, 2),
            (Operand::Member { is_static }, FIELD) => (Use::Field { is_static }, 1 << u8::from(is_static)),
            (Operand::Member { is_static }, METHOD | INTERFACE_METHOD) => {
                (Use::Method { is_static, on_interface: tag == INTERFACE_METHOD }, 1 << u8::from(is_static))
            }
            _ => return Ok(()),
        };
        let seen = &mut self.seen[usize::from(index)];
        if *seen & bit != 0 || index == self.own_index {
            return Ok(());
        }
        *seen |= bit;
        let (owner, name, descriptor) = if tag == CLASS {
            (self.class(index)?, 0, 0)
        } else {
            let mut member = self.pool.body(index, tag)?;
            let owner = self.class(member.u16()?)?;
            let mut signature = self.pool.body(member.u16()?, NAME_AND_TYPE)?;
            (owner, self.string(signature.u16()?)?, self.string(signature.u16()?)?)
        };
        self.references.push(PackedReference { used_as, owner, name, descriptor, from_method });
        Ok(())
    }
}
