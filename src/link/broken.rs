//! A reference that fails to link, and why.

use crate::classfile::descriptor::member_to_java;
use crate::classfile::{Flags, Guards, Usage};
use crate::facts::{ClassName, Defect, Signature};
use crate::model::name::dotted;
use crate::resolve::{Failure, FailureKind};
use crate::world::{Item, World};

/// A method, or a class as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CodeLocation {
    pub class: Item,
    pub method: Option<Signature>,
}

impl CodeLocation {
    /// `a.B.method`.
    pub fn name(&self, world: &World) -> String {
        let class = dotted(world.class_name(self.class));
        self.method.map_or(class.clone(), |method| format!("{class}.{}", method.name()))
    }
}

/// One reference that fails to link.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BrokenLink {
    /// Where the reference is. It has no method if the fault is in the class's supertypes or a method that it lacks.
    pub caller: CodeLocation,
    /// The class that the caller names.
    pub owner: ClassName,
    pub member: Option<Signature>,
    /// `None` where no instruction is involved.
    pub usage: Option<Usage>,
    pub guards: Guards,
    pub failure: LinkFailure,
}

/// Why a reference fails. Each `Item` is the class that differs from what the caller expects.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LinkFailure {
    MissingClass,
    Unloadable(Box<Failure>),
    MissingMember(Item),
    /// A class where an interface is expected, or the reverse.
    WrongKind(Item),
    /// A static member where an instance member is expected, or the reverse.
    Staticness(Item),
    Inaccessible(Item),
    Uninstantiable(Item),
    /// The caller writes to this class's field, which is final.
    FinalField(Item),
    /// The caller uses this class's protected member on an object that is not of the caller's own class.
    ProtectedReceiver(Item),
    /// The caller creates a lambda of this sealed interface.
    Sealed(Item),
    /// The caller, or a lambda that it creates, inherits this abstract method and has no body for it.
    Unimplemented(Item),
    /// The caller calls this abstract method with `super`.
    AbstractSuper(Item),
    /// Both interfaces have a default for the method, and nothing overrides them.
    ConflictingDefaults(Item, Item),
    /// The second class implements the interface's method with one that is not public.
    NotPublic(Item, Item),
    /// The two loaders disagree on a class in the member's signature: the caller's, then the other's.
    Constraint(Item, Box<[Item; 2]>),
    /// The caller passes it as this other class, which it does not extend.
    NotASubclass(Item, ClassName),
    /// The caller passes it as this interface, which only another copy of it implements.
    NotAnImplementation(Item, ClassName),
    /// The caller's own file is damaged.
    Damaged(Box<Defect>),
}

impl BrokenLink {
    /// The class that differs from what the caller expects. `None` if the class is missing.
    pub fn culprit(&self) -> Option<Item> {
        match &self.failure {
            LinkFailure::MissingClass => None,
            LinkFailure::Unloadable(failure) => failure.kind.supertype().or(Some(failure.class)),
            LinkFailure::Damaged(_) => Some(self.caller.class),
            LinkFailure::MissingMember(item)
            | LinkFailure::WrongKind(item)
            | LinkFailure::Staticness(item)
            | LinkFailure::Inaccessible(item)
            | LinkFailure::Uninstantiable(item)
            | LinkFailure::Unimplemented(item)
            | LinkFailure::FinalField(item)
            | LinkFailure::ProtectedReceiver(item)
            | LinkFailure::Sealed(item)
            | LinkFailure::AbstractSuper(item)
            | LinkFailure::ConflictingDefaults(item, _)
            | LinkFailure::NotPublic(item, _)
            | LinkFailure::Constraint(item, _)
            | LinkFailure::NotASubclass(item, _)
            | LinkFailure::NotAnImplementation(item, _) => Some(*item),
        }
    }

    /// The class that is not found, whether the reference names it or one of its subtypes.
    pub fn missing_class(&self) -> Option<ClassName> {
        match &self.failure {
            LinkFailure::MissingClass => Some(self.owner),
            LinkFailure::Unloadable(failure) if let FailureKind::MissingSupertype(name) = failure.kind => Some(name),
            _ => None,
        }
    }

    /// The supertype whose method has no usable body in the caller, or in a lambda that it creates. Such a link fails
    /// when the method is called on that object.
    pub fn unimplemented_type(&self) -> Option<Item> {
        match self.failure {
            _ if matches!(self.usage, Some(Usage::Call { .. })) => None,
            LinkFailure::Unimplemented(item)
            | LinkFailure::ConflictingDefaults(item, _)
            | LinkFailure::NotPublic(item, _) => Some(item),
            _ => None,
        }
    }

    /// The culprit, and the other class where it takes two to fail.
    pub fn culprits(&self) -> impl Iterator<Item = Item> + use<> {
        let other = match self.failure {
            LinkFailure::ConflictingDefaults(_, other) | LinkFailure::NotPublic(_, other) => Some(other),
            _ => None,
        };
        self.culprit().into_iter().chain(other)
    }

    pub fn is_on_a_field(&self) -> bool {
        self.member.is_some_and(|member| !member.is_method())
    }

    /// True if it fails verification, so that no method of the caller's class can run.
    pub fn stops_the_class(&self) -> bool {
        matches!(self.usage, Some(Usage::Catch | Usage::Verified))
            || matches!(
                self.failure,
                LinkFailure::NotASubclass(..) | LinkFailure::ProtectedReceiver(_) | LinkFailure::Damaged(_)
            )
    }

    /// True if `Linker::unverifiable_links` finds it.
    pub(super) fn is_the_verifiers(&self) -> bool {
        matches!(self.usage, Some(Usage::Verified | Usage::Introspected))
            || matches!(self.failure, LinkFailure::NotASubclass(..) | LinkFailure::NotAnImplementation(..))
    }

    /// True if the caller is a non-public inner class whose outer class is shadowed, so that nothing can reach it.
    pub fn is_orphaned(&self, world: &World) -> bool {
        let caller = self.caller.class;
        let is_inner =
            world.class_name(caller).strip_prefix(self.owner.as_str()).is_some_and(|rest| rest.starts_with('$'));
        let is_private = world.class(caller).is_ok_and(|class| !class.flags.intersects(Flags::PUBLIC));
        is_inner && is_private && self.culprit().is_some_and(|outer| outer.root != caller.root)
    }

    /// The simple name of what the JVM throws.
    pub fn java_error(&self, world: &World) -> &'static str {
        match &self.failure {
            LinkFailure::MissingClass if self.usage == Some(Usage::ForName) => "ClassNotFoundException",
            // Spring reads an imported class as a resource.
            LinkFailure::MissingClass if self.usage == Some(Usage::Imported) => "FileNotFoundException",
            LinkFailure::MissingClass => "NoClassDefFoundError",
            LinkFailure::Unloadable(failure) => failure.kind.java_error(world.release()),
            LinkFailure::MissingMember(_) if self.is_on_a_field() => "NoSuchFieldError",
            LinkFailure::MissingMember(_) => "NoSuchMethodError",
            LinkFailure::WrongKind(_) if self.usage == Some(Usage::Lambda) => "LambdaConversionException",
            LinkFailure::WrongKind(_)
            | LinkFailure::Staticness(_)
            | LinkFailure::Sealed(_)
            | LinkFailure::ConflictingDefaults(..)
            | LinkFailure::NotAnImplementation(..) => "IncompatibleClassChangeError",
            LinkFailure::Inaccessible(_) | LinkFailure::FinalField(_) | LinkFailure::NotPublic(..) => {
                "IllegalAccessError"
            }
            LinkFailure::Uninstantiable(_) => "InstantiationError",
            LinkFailure::Unimplemented(_) | LinkFailure::AbstractSuper(_) => "AbstractMethodError",
            LinkFailure::Constraint(..) => "LinkageError",
            LinkFailure::Damaged(defect) if matches!(**defect, Defect::Annotations(_)) => "AnnotationFormatError",
            LinkFailure::NotASubclass(..) | LinkFailure::ProtectedReceiver(_) | LinkFailure::Damaged(_) => {
                "VerifyError"
            }
        }
    }

    /// `a.B`, `a.B.field` or `a.B.method(int)`.
    pub fn subject(&self) -> String {
        subject(self.owner.as_str(), self.member)
    }

    /// The same link, with each item replaced by its counterpart in another world.
    pub(super) fn translated(mut self, translate: impl Fn(Item) -> Item) -> Self {
        self.caller.class = translate(self.caller.class);
        match &mut self.failure {
            LinkFailure::MissingClass | LinkFailure::Damaged(_) => {}
            LinkFailure::Unloadable(failure) => failure.translate(translate),
            LinkFailure::Constraint(item, twins) => (*item, **twins) = (translate(*item), twins.map(&translate)),
            LinkFailure::ConflictingDefaults(one, other) | LinkFailure::NotPublic(one, other) => {
                (*one, *other) = (translate(*one), translate(*other));
            }
            LinkFailure::MissingMember(item)
            | LinkFailure::WrongKind(item)
            | LinkFailure::Staticness(item)
            | LinkFailure::Inaccessible(item)
            | LinkFailure::Uninstantiable(item)
            | LinkFailure::Unimplemented(item)
            | LinkFailure::FinalField(item)
            | LinkFailure::ProtectedReceiver(item)
            | LinkFailure::Sealed(item)
            | LinkFailure::AbstractSuper(item)
            | LinkFailure::NotASubclass(item, _)
            | LinkFailure::NotAnImplementation(item, _) => *item = translate(*item),
        }
        self
    }
}

/// The name of a class or a member in baselines and in JSON.
pub fn subject(owner: &str, member: Option<Signature>) -> String {
    let Some(member) = member else { return dotted(owner) };
    let java = member_to_java(member.name(), &member.descriptor());
    format!("{}.{}", dotted(owner), java.split_once(' ').map_or(member.name(), |(_, signature)| signature))
}
