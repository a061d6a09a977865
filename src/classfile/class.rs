//! The frame of a class file: its supertypes, its members, and where their attributes lie.

use super::bytes::{Bytes, Malformed};
use super::flags::Flags;
use super::pool::{self, Constant, MemberConstant, Pool};

const USUAL_MEMBERS: usize = 24;

pub struct ClassFile<'a> {
    pub pool: Pool<'a>,
    pub flags: Flags,
    pub name: Constant,
    pub superclass: Option<Constant>,
    pub interfaces: Vec<Constant>,
    /// Fields, then methods.
    pub members: Vec<Declaration<'a>>,
    pub nest_host: Option<Constant>,
    pub nest_members: Vec<Constant>,
    /// The subclasses that a sealed type allows.
    pub permitted: Vec<Constant>,
    /// The named classes that are declared directly inside this one.
    pub nested: Vec<Constant>,
    pub annotations: Option<Bytes<'a>>,
    pub(super) bootstraps: Vec<Bootstrap<'a>>,
}

/// A field or a method.
pub struct Declaration<'a> {
    pub flags: Flags,
    pub name: Constant,
    pub descriptor: Constant,
    pub code: Option<Bytes<'a>>,
    pub annotations: Option<Bytes<'a>>,
}

/// What links a dynamic call, as for a lambda.
pub(super) struct Bootstrap<'a> {
    pub method: Constant,
    arguments: &'a [[u8; 2]],
}

impl Bootstrap<'_> {
    pub fn arguments(&self) -> impl Iterator<Item = Constant> {
        self.arguments.iter().map(|&index| u16::from_be_bytes(index))
    }
}

/// Parses a class file, but not its instructions: the JVM verifies those only after it has loaded the class.
pub fn parse(bytes: &[u8]) -> Result<ClassFile<'_>, Malformed> {
    let input = &mut Bytes(bytes);
    let pool = Pool::read(input)?;
    let flags = Flags::from_bits_retain(input.u16()?);
    let name = input.u16()?;
    let superclass = Some(input.u16()?).filter(|&index| index != 0);
    let interfaces = input.list(Bytes::u16)?;
    let mut members = Vec::with_capacity(USUAL_MEMBERS);
    for is_method in [false, true] {
        for _ in 0..input.u16()? {
            members.push(declaration(&pool, input, is_method)?);
        }
    }
    let mut class = ClassFile {
        pool,
        flags,
        name,
        superclass,
        interfaces,
        members,
        nest_host: None,
        nest_members: Vec::new(),
        permitted: Vec::new(),
        nested: Vec::new(),
        annotations: None,
        bootstraps: Vec::new(),
    };
    for _ in 0..input.u16()? {
        let (attribute, body) = input.attribute()?;
        class.read_attribute(attribute, body)?;
    }
    if input.0.is_empty() { Ok(class) } else { Err(Malformed::Invalid("extra bytes at the end")) }
}

#[inline]
fn declaration<'a>(pool: &Pool, input: &mut Bytes<'a>, is_method: bool) -> Result<Declaration<'a>, Malformed> {
    let flags = Flags::from_bits_retain(input.u16()?);
    let (name, descriptor) = (input.u16()?, input.u16()?);
    let mut declared = Declaration { flags, name, descriptor, code: None, annotations: None };
    for _ in 0..input.u16()? {
        let (attribute, body) = input.attribute()?;
        match pool.bytes(attribute)? {
            b"Code" if is_method => declared.code = Some(body),
            b"RuntimeVisibleAnnotations" => declared.annotations = Some(body),
            _ => {}
        }
    }
    Ok(declared)
}

impl<'a> ClassFile<'a> {
    /// The method that a lambda implements. Its `owner` is the call's descriptor, whose result is the interface.
    /// `None` for any other dynamic call, and for a lambda that has bridges or further interfaces.
    pub fn lambda(&self, call: Constant) -> Result<Option<MemberConstant>, Malformed> {
        const MAX_PLAIN_ARGUMENTS: usize = 5;
        let (pool, call) = (&self.pool, self.pool.member(call)?);
        let bootstrap = self.bootstraps.get(usize::from(call.owner)).ok_or(pool::BAD_INDEX)?;
        let mut handle = pool.body(bootstrap.method, pool::METHOD_HANDLE)?;
        let (_kind, factory) = (handle.u8()?, pool.member(handle.u16()?)?);
        // Scala always gives a count of bridges, which is nearly always 0.
        let is_plain = pool.class_bytes(factory.owner)? == b"java/lang/invoke/LambdaMetafactory"
            && bootstrap.arguments.len() <= MAX_PLAIN_ARGUMENTS;
        let Some(erased) = bootstrap.arguments().next().filter(|_| is_plain) else { return Ok(None) };
        Ok(Some(MemberConstant { owner: call.descriptor, descriptor: pool.inner(erased, pool::METHOD_TYPE)?, ..call }))
    }

    /// Reads one attribute of the class. The JVM ignores an attribute that is newer than the file's version.
    fn read_attribute(&mut self, attribute: Constant, mut body: Bytes<'a>) -> Result<(), Malformed> {
        let release = self.pool.major.saturating_sub(super::MAJOR_OFFSET);
        match self.pool.bytes(attribute)? {
            b"NestHost" if release >= 11 => self.nest_host = Some(body.u16()?),
            b"NestMembers" if release >= 11 => self.nest_members = body.list(Bytes::u16)?,
            b"PermittedSubclasses" if release >= 15 => self.permitted = body.list(Bytes::u16)?,
            b"BootstrapMethods" if release >= 7 => self.bootstraps = body.list(bootstrap)?,
            b"RuntimeVisibleAnnotations" => self.annotations = Some(body),
            b"InnerClasses" => {
                for _ in 0..body.u16()? {
                    let (inner, outer) = (body.u16()?, body.u16()?);
                    let _name_and_flags = body.take(4)?;
                    if outer == self.name {
                        self.nested.push(inner);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn bootstrap<'a>(body: &mut Bytes<'a>) -> Result<Bootstrap<'a>, Malformed> {
    let method = body.u16()?;
    let count = usize::from(body.u16()?);
    let (arguments, _) = body.take(count * 2)?.as_chunks();
    Ok(Bootstrap { method, arguments })
}
