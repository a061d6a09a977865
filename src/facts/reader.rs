//! A class file's bytes to its shape and its code.

use super::class_names::ClassName;
use super::code::{Assignment, Code};
use super::constants::Constants;
use super::names::{self, Signature};
use super::shape::{ClassError, Lists, Member, MemberId, Shape};
use super::uses::Draft;
use crate::classfile::{self, ClassFile, Constant, Malformed, MethodDetails};
use crate::model::IdRange;
use crate::source::{EntryId, EntryReader, Listing};

pub fn read_shape(listing: &Listing, entry: EntryId) -> Result<Shape, ClassError> {
    read_with(&mut listing.reader(), entry, |class| {
        let mut constants = Constants::of(class)?;
        let signatures = constants.signatures();
        shape_of(&mut constants, &signatures)
    })
}

pub(super) fn read_shape_and_code(files: &mut EntryReader, entry: EntryId) -> Result<(Shape, Code), ClassError> {
    read_with(files, entry, shape_and_code)
}

/// The code of a class file that is in no listing. It is empty if the file is not a valid class.
pub fn code_in(bytes: &[u8]) -> Code {
    parse_with(bytes, shape_and_code).map(|(_, code)| code).unwrap_or_default()
}

fn shape_and_code(class: &ClassFile) -> Result<(Shape, Code), Malformed> {
    let mut constants = Constants::of(class)?;
    let draft = Draft::of(&mut constants)?;
    let signatures = constants.signatures();
    let shape = shape_of(&mut constants, &signatures)?;
    let code = draft.finish(&shape, &signatures);
    Ok((shape, code))
}

pub(super) fn read_assignments(listing: &Listing, entry: EntryId) -> Result<Box<[Assignment]>, ClassError> {
    read_with(&mut listing.reader(), entry, |class| {
        let mut found = Vec::new();
        for (method, declared) in IdRange::up_to(class.members.len()).zip(&class.members) {
            for (value, expected) in classfile::assignments(class, declared)? {
                found.push(Assignment { method, value: ClassName::of(&value), expected: ClassName::of(&expected) });
            }
        }
        Ok(found.into())
    })
}

pub(super) fn read_details(
    listing: &Listing,
    entry: EntryId,
    methods: &[MemberId],
) -> Result<Vec<MethodDetails>, ClassError> {
    read_with(&mut listing.reader(), entry, |class| {
        let of_method = |method: &MemberId| MethodDetails::of(class, class.members.get(method.index())?).ok();
        Ok(methods.iter().map(|method| of_method(method).unwrap_or_default()).collect())
    })
}

fn read_with<T>(
    files: &mut EntryReader,
    entry: EntryId,
    read: impl FnOnce(&ClassFile) -> Result<T, Malformed>,
) -> Result<T, ClassError> {
    parse_with(files.read(entry).map_err(|error| ClassError::Unreadable(error.to_string()))?, read)
}

fn parse_with<T>(bytes: &[u8], read: impl FnOnce(&ClassFile) -> Result<T, Malformed>) -> Result<T, ClassError> {
    if names::is_nearly_full() {
        return Err(ClassError::Unreadable("past the limit of 29 million distinct names".into()));
    }
    classfile::parse(bytes).and_then(|class| read(&class)).map_err(|malformed| {
        let major = bytes.get(6..8).filter(|_| !matches!(malformed, Malformed::Magic(_)));
        ClassError::Malformed(malformed, major.map(|major| u16::from_be_bytes([major[0], major[1]])))
    })
}

fn shape_of(constants: &mut Constants, signatures: &[Signature]) -> Result<Shape, Malformed> {
    let class = constants.class;
    let name = constants.class_name(class.name)?;
    let mut class_names = |classes: &[Constant]| -> Result<Vec<ClassName>, Malformed> {
        classes.iter().map(|&class| constants.class_name(class)).collect()
    };
    let members = class.members.iter().zip(signatures);
    let lists = [class_names(&class.interfaces)?, class_names(&class.nest_members)?, class_names(&class.permitted)?];
    Ok(Shape {
        name,
        major: class.pool.major,
        minor: class.pool.minor,
        flags: class.flags,
        superclass: class.superclass.map(|superclass| constants.class_name(superclass)).transpose()?,
        nest_host: class.nest_host.map(|host| constants.class_name(host)).transpose()?,
        members: members.map(|(declared, &signature)| Member { signature, flags: declared.flags }).collect(),
        lists: Lists::new(name, lists),
    })
}
