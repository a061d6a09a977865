//! Reads what linking needs from a class file: version, supertypes, members and references.
//!
//! Hundreds of thousands of these are kept at once, so each holds one string and small indexes.

mod bytes;
mod code;
pub mod descriptor;
mod module_info;
mod parse;
mod pool;

pub use bytes::Bytes;
pub use module_info::parse_module;
pub use parse::parse;

use std::hash::BuildHasher;

/// A class file's major version is its Java release plus this.
pub const MAJOR_OFFSET: u16 = 44;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Malformed {
    Magic(u32),
    Truncated,
    Invalid(&'static str),
}

impl std::fmt::Display for Malformed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Magic(magic) => write!(out, "it does not start like a class file (magic value {magic})"),
            Self::Truncated => out.write_str("it is cut short"),
            Self::Invalid(what) => write!(out, "it has {what}"),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Flags(pub u16);

impl Flags {
    pub const PUBLIC: u16 = 0x1;
    pub const PRIVATE: u16 = 0x2;
    pub const PROTECTED: u16 = 0x4;
    pub const STATIC: u16 = 0x8;
    pub const FINAL: u16 = 0x10;
    pub const NATIVE: u16 = 0x100;
    pub const INTERFACE: u16 = 0x200;
    pub const ABSTRACT: u16 = 0x400;
    pub const SYNTHETIC: u16 = 0x1000;

    /// Whether any of these bits is set.
    pub fn has(self, bits: u16) -> bool {
        self.0 & bits != 0
    }
}

/// An index into a class's own strings. Zero is the empty string.
type Text = u16;

#[derive(Debug, Default)]
pub struct ClassFile {
    pub major: u16,
    pub minor: u16,
    pub flags: Flags,
    text: Box<str>,
    /// String `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Box<[u32]>,
    name: Text,
    superclass: Text,
    interfaces: Box<[Text]>,
    permitted: Box<[Text]>,
    members: Box<[(Flags, Text, Text)]>,
    /// Each member's fingerprint, with its index in the low bits; sorted.
    member_table: Box<[u32]>,
    /// Grouped by owner.
    references: Box<[PackedReference]>,
}

/// Enough for 65,535 fields and as many methods.
const MEMBER_INDEX: u32 = (1 << 17) - 1;

/// Comparing these spares a lookup from reading strings, which are rarely in the processor's cache.
fn fingerprint(name: &str, descriptor: &str) -> u32 {
    foldhash::fast::FixedState::default().hash_one((name, descriptor.len())) as u32 & !MEMBER_INDEX
}

/// A field or a method; the descriptor tells which.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Member<'a> {
    pub name: &'a str,
    pub descriptor: &'a str,
    pub flags: Flags,
}

impl Member<'_> {
    pub fn is_method(&self) -> bool {
        self.descriptor.starts_with('(')
    }
}

/// What an instruction does with the thing that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Use {
    /// A cast, a test, a catch, a literal or an array of the type.
    Type,
    New,
    Field {
        is_static: bool,
    },
    Method {
        is_static: bool,
        on_interface: bool,
    },
}

#[derive(Debug, Clone, Copy)]
struct PackedReference {
    used_as: Use,
    owner: Text,
    name: Text,
    descriptor: Text,
    from_method: Text,
}

/// Something that a class's code names. `name` and `descriptor` are empty for a type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reference<'a> {
    pub used_as: Use,
    pub owner: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
    /// The first method that names it.
    pub from_method: &'a str,
}

impl ClassFile {
    #[inline]
    fn text(&self, index: Text) -> &str {
        let index = usize::from(index);
        &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    pub fn name(&self) -> &str {
        self.text(self.name)
    }

    pub fn superclass(&self) -> Option<&str> {
        (self.superclass != 0).then(|| self.text(self.superclass))
    }

    pub fn interfaces(&self) -> impl Iterator<Item = &str> {
        self.interfaces.iter().map(|&index| self.text(index))
    }

    /// Whether it may be extended by `subclass`: false only for a sealed type that omits it.
    pub fn permits(&self, subclass: &str) -> bool {
        self.permitted.is_empty() || self.permitted.iter().any(|&index| self.text(index) == subclass)
    }

    pub fn is_interface(&self) -> bool {
        self.flags.has(Flags::INTERFACE)
    }

    /// The oldest Java release that can load it.
    pub fn release(&self) -> u16 {
        self.major.saturating_sub(MAJOR_OFFSET)
    }

    fn unpack(&self, &(flags, name, descriptor): &(Flags, Text, Text)) -> Member<'_> {
        Member { flags, name: self.text(name), descriptor: self.text(descriptor) }
    }

    /// Fields, then methods, as the file declares them.
    pub fn members(&self) -> impl Iterator<Item = Member<'_>> {
        self.members_where(|_| true)
    }

    pub fn members_where(&self, wanted: impl Fn(Flags) -> bool) -> impl Iterator<Item = Member<'_>> {
        self.members.iter().filter(move |member| wanted(member.0)).map(|member| self.unpack(member))
    }

    pub fn member(&self, name: &str, descriptor: &str) -> Option<Member<'_>> {
        let wanted = fingerprint(name, descriptor);
        let from_first = &self.member_table[self.member_table.partition_point(|&slot| slot < wanted)..];
        let slots = from_first.iter().take_while(|&slot| slot & !MEMBER_INDEX == wanted);
        let mut alike = slots.map(|slot| self.unpack(&self.members[(slot & MEMBER_INDEX) as usize]));
        alike.find(|member| member.name == name && member.descriptor == descriptor)
    }

    /// Everything its code names, once each, but for the members that it declares itself.
    pub fn references(&self) -> impl Iterator<Item = Reference<'_>> {
        self.references_by_owner().flat_map(|(_, references)| references)
    }

    pub fn references_by_owner(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = Reference<'_>>)> {
        self.references.chunk_by(|a, b| a.owner == b.owner).map(move |group| {
            let owner = self.text(group[0].owner);
            let unpack = move |packed: &PackedReference| Reference {
                used_as: packed.used_as,
                owner,
                name: self.text(packed.name),
                descriptor: self.text(packed.descriptor),
                from_method: self.text(packed.from_method),
            };
            (owner, group.iter().map(unpack))
        })
    }
}
