//! A class as other classes see it: its supertypes and its members, but no code.

use super::class_names::ClassName;
use super::names::Signature;
use crate::classfile::{Flags, MAJOR_OFFSET, Malformed};
use crate::model::{IdRange, id_type};
use std::sync::LazyLock;

/// Why an entry gives no class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ClassError {
    /// It cannot be read, with the system's message.
    Unreadable(String),
    /// It is not a valid class file. It has the major version, if the file is long enough.
    Malformed(Malformed, Option<u16>),
}

id_type! {
    /// An index into `Shape::members`.
    MemberId
}

/// A field or a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Member {
    pub signature: Signature,
    pub flags: Flags,
}

impl Member {
    pub fn name(&self) -> &'static str {
        self.signature.name()
    }

    pub fn descriptor(&self) -> String {
        self.signature.descriptor()
    }

    pub fn is_method(&self) -> bool {
        self.signature.is_method()
    }

    pub fn is_constructor(&self) -> bool {
        self.signature.is_constructor()
    }

    /// Whether a subclass can override it.
    pub fn is_virtual(&self) -> bool {
        self.is_method() && !self.is_constructor() && !self.flags.intersects(Flags::STATIC | Flags::PRIVATE)
    }
}

#[derive(Debug, Clone)]
pub struct Shape {
    pub name: ClassName,
    pub major: u16,
    pub minor: u16,
    pub flags: Flags,
    pub superclass: Option<ClassName>,
    pub nest_host: Option<ClassName>,
    /// Fields, then methods, as the file declares them.
    pub members: Box<[Member]>,
    pub(super) lists: Lists,
}

/// A class's interfaces, nest members and permitted subclasses. Most have so few that they need no allocation.
#[derive(Debug, Clone)]
pub(super) enum Lists {
    Short { len: u8, interfaces: [ClassName; 3] },
    Long(Box<LongLists>),
}

#[derive(Debug, Clone)]
pub(super) struct LongLists {
    interfaces: Box<[ClassName]>,
    nest_members: Box<[ClassName]>,
    subclasses: Box<[ClassName]>,
}

impl Lists {
    /// The class's own name fills the places that are not used.
    pub fn new(own: ClassName, [interfaces, nest_members, subclasses]: [Vec<ClassName>; 3]) -> Self {
        let mut short = [own; 3];
        match short.get_mut(..interfaces.len()).filter(|_| nest_members.is_empty() && subclasses.is_empty()) {
            Some(places) => {
                places.copy_from_slice(&interfaces);
                Self::Short { len: interfaces.len() as u8, interfaces: short }
            }
            None => Self::Long(Box::new(LongLists {
                interfaces: interfaces.into(),
                nest_members: nest_members.into(),
                subclasses: subclasses.into(),
            })),
        }
    }
}

impl Shape {
    #[inline]
    pub fn interfaces(&self) -> &[ClassName] {
        match &self.lists {
            Lists::Short { len, interfaces } => &interfaces[..usize::from(*len)],
            Lists::Long(lists) => &lists.interfaces,
        }
    }

    pub fn nest_members(&self) -> &[ClassName] {
        if let Lists::Long(lists) = &self.lists { &lists.nest_members } else { &[] }
    }

    /// Empty unless the class is sealed.
    pub fn permitted_subclasses(&self) -> &[ClassName] {
        if let Lists::Long(lists) = &self.lists { &lists.subclasses } else { &[] }
    }

    /// The interfaces, then the superclass: the order in which the JVM loads them.
    pub fn supertypes(&self) -> impl Iterator<Item = ClassName> + '_ {
        self.interfaces().iter().copied().chain(self.superclass)
    }

    /// Whether it may be extended by `subclass`: false only for a sealed type that omits it.
    pub fn permits(&self, subclass: ClassName) -> bool {
        self.permitted_subclasses().is_empty() || self.permitted_subclasses().contains(&subclass)
    }

    pub fn has_in_its_nest(&self, class: ClassName) -> bool {
        self.nest_members().contains(&class)
    }

    pub fn is_interface(&self) -> bool {
        self.flags.intersects(Flags::INTERFACE)
    }

    /// Whether it is public, and neither abstract nor an interface.
    pub fn can_be_made_by_anyone(&self) -> bool {
        self.flags.intersects(Flags::PUBLIC) && !self.flags.intersects(Flags::ABSTRACT)
    }

    /// The oldest Java release that can load it.
    pub fn release(&self) -> u16 {
        self.major.saturating_sub(MAJOR_OFFSET)
    }

    #[inline]
    pub fn member_id(&self, signature: Signature) -> Option<MemberId> {
        self.members.iter().position(|member| member.signature == signature).map(MemberId::new)
    }

    #[inline]
    pub fn member(&self, signature: Signature) -> Option<Member> {
        self.members.iter().find(|member| member.signature == signature).copied()
    }

    /// Its static initializer.
    pub fn initializer(&self) -> Option<MemberId> {
        static INITIALIZER: LazyLock<Signature> = LazyLock::new(|| Signature::of("<clinit>", "()V"));
        self.member_id(*INITIALIZER)
    }

    pub fn numbered_members(&self) -> impl Iterator<Item = (MemberId, Member)> + '_ {
        IdRange::up_to(self.members.len()).zip(self.members.iter().copied())
    }
}
