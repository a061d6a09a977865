//! Why a class file that was found cannot be defined.

use crate::classfile::Malformed;
use crate::facts::{ClassName, Signature};
use crate::world::Item;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    /// The class at fault: the one that was asked for, or one of its supertypes.
    pub class: Item,
    pub kind: FailureKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FailureKind {
    Prohibited,
    StaleSignature,
    AlteredSinceSigning,
    Unreadable(String),
    Malformed(Malformed),
    /// It needs this Java release.
    TooNew(u16),
    /// It uses the preview features of this Java release.
    Preview(u16),
    WrongName(ClassName),
    MissingSupertype(ClassName),
    Circular,
    TooDeep,
    ExtendsInterface(Item),
    ImplementsClass(Item),
    ExtendsFinal(Item),
    NotPermitted(Item),
    Inaccessible(Item),
    /// The supertype, and its final method.
    OverridesFinal(Item, Signature),
}

impl Failure {
    /// Replaces each item with the corresponding one of another world.
    pub fn translate(&mut self, translate: impl Fn(Item) -> Item) {
        use FailureKind::*;
        self.class = translate(self.class);
        if let ExtendsInterface(item)
        | ImplementsClass(item)
        | ExtendsFinal(item)
        | NotPermitted(item)
        | Inaccessible(item)
        | OverridesFinal(item, _) = &mut self.kind
        {
            *item = translate(*item);
        }
    }
}

impl FailureKind {
    /// The simple name of what the JVM throws.
    pub fn java_error(&self, release: Option<u16>) -> &'static str {
        let before_16 = release.is_some_and(|release| release < 16);
        match self {
            Self::Prohibited | Self::StaleSignature | Self::AlteredSinceSigning => "SecurityException",
            Self::Unreadable(_) => "ClassNotFoundException",
            Self::Malformed(_) => "ClassFormatError",
            Self::TooNew(_) | Self::Preview(_) => "UnsupportedClassVersionError",
            Self::WrongName(_) | Self::MissingSupertype(_) => "NoClassDefFoundError",
            Self::Circular => "ClassCircularityError",
            Self::TooDeep => "StackOverflowError",
            Self::ExtendsFinal(_) | Self::OverridesFinal(..) if before_16 => "VerifyError",
            Self::Inaccessible(_) => "IllegalAccessError",
            Self::ExtendsInterface(_)
            | Self::ImplementsClass(_)
            | Self::ExtendsFinal(_)
            | Self::NotPermitted(_)
            | Self::OverridesFinal(..) => "IncompatibleClassChangeError",
        }
    }

    /// Whether the JVM throws an `Error`, and not an `Exception`.
    pub fn is_an_error(&self) -> bool {
        !matches!(self, Self::Prohibited | Self::StaleSignature | Self::AlteredSinceSigning | Self::Unreadable(_))
    }

    /// The incompatible supertype, if that is the failure.
    pub fn supertype(&self) -> Option<Item> {
        match self {
            Self::ExtendsInterface(item)
            | Self::ImplementsClass(item)
            | Self::ExtendsFinal(item)
            | Self::NotPermitted(item)
            | Self::Inaccessible(item)
            | Self::OverridesFinal(item, _) => Some(*item),
            _ => None,
        }
    }
}
