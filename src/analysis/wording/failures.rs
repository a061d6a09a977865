//! Why a class cannot be defined, a reference cannot be linked, a service provider cannot be created, or
//! a main class cannot be started.
//!
//! Each has a note, which stands beside the name in a row, and a full clause that includes the name.

use super::{class, class_in_root, label, loader_of, not_found};
use crate::analysis::launch::{LaunchFailure, LaunchFailureKind};
use crate::analysis::services::{Provider, ProviderFailure};
use crate::classfile::descriptor::member_to_java;
use crate::classfile::{Flags, Usage};
use crate::facts::{Defect, Signature};
use crate::link::{BrokenLink, LinkFailure};
use crate::model::name::{dotted, package_of};
use crate::resolve::{Failure, FailureKind};
use crate::world::{Item, World};

pub fn failure(world: &World, failure: &Failure) -> String {
    format!("{} {}", class_in_root(world, failure.class), failure_note(world, failure))
}

pub fn failure_note(world: &World, failure: &Failure) -> String {
    let other = |item: &Item| class_in_root(world, *item);
    let this_jdk = world.release().map_or(String::new(), |release| format!(", and this is Java {release}"));
    match &failure.kind {
        FailureKind::Prohibited => "is in a java.* package, which only the JDK may define".to_owned(),
        FailureKind::StaleSignature => "is in a signed jar whose manifest was changed after signing".to_owned(),
        FailureKind::AlteredSinceSigning => "was changed after its jar was signed".to_owned(),
        FailureKind::Unreadable(cause) => format!("cannot be read: {cause}"),
        FailureKind::Malformed(malformed) => format!("is damaged: {malformed}"),
        FailureKind::TooNew(release) => format!("needs Java {release}{this_jdk}"),
        FailureKind::Preview(release) => format!("needs exactly Java {release} with --enable-preview{this_jdk}"),
        FailureKind::WrongName(declared) => format!("declares the name {}", dotted(declared.as_str())),
        FailureKind::MissingSupertype(name) => {
            let absent = not_found(world, world.loader_of(failure.class));
            format!("needs its supertype {}, which is {absent}", dotted(name.as_str()))
        }
        FailureKind::Circular => "is its own supertype".to_owned(),
        FailureKind::TooDeep => "has so many levels of supertypes that the JVM's stack overflows".to_owned(),
        FailureKind::ExtendsInterface(item) => format!("extends {}, which is an interface", other(item)),
        FailureKind::ImplementsClass(item) => format!("implements {}, which is a class", other(item)),
        FailureKind::ExtendsFinal(item) => format!("extends {}, which is final", other(item)),
        FailureKind::NotPermitted(item) => format!("extends the sealed {}, which does not permit it", other(item)),
        FailureKind::Inaccessible(item) => format!("cannot access its supertype {}", other(item)),
        FailureKind::OverridesFinal(item, method) => {
            let method = member_to_java(method.name(), &method.descriptor());
            format!("overrides {method}, which is final in {}", other(item))
        }
    }
}

/// `a.B.run (app.jar) calls c.D.go(): method missing in lib.jar`.
pub fn link(world: &World, link: &BrokenLink) -> String {
    let caller = link.caller.class;
    let problem = match (&link.failure, link.culprit()) {
        (LinkFailure::Unloadable(cause), _) if cause.class == caller => return failure(world, cause),
        (LinkFailure::Unloadable(cause), _) => failure(world, cause),
        (LinkFailure::Damaged(_), _) => return format!("{}: {}", class_in_root(world, caller), link_note(world, link)),
        (LinkFailure::Constraint(..), _) | (_, None) => link_note(world, link),
        (_, Some(culprit)) => format!("{} ({})", link_note(world, link), world.label(culprit)),
    };
    let (verb, _) = link_role(link);
    format!("{} ({}) {verb} {}: {problem}", link.caller.name(world), world.label(caller), link.subject())
}

/// What the caller does with the class or member: as a verb, and as the label of the caller's row.
pub fn link_role(link: &BrokenLink) -> (&'static str, &'static str) {
    match (&link.failure, link.usage) {
        (_, Some(Usage::Lambda)) => ("has a lambda for", "Lambda in"),
        (_, Some(Usage::Introspected)) => ("is declared with", "Needed by"),
        (LinkFailure::FinalField(_), _) => ("writes", "Written by"),
        _ if link.unimplemented_type().is_some() => ("inherits", "Subclass"),
        (LinkFailure::Constraint(..), _) if link.caller.method.is_none() => ("overrides", "Subclass"),
        _ if link.member.is_some() && !link.is_on_a_field() => ("calls", "Called by"),
        (_, Some(Usage::Imported)) => ("has an @Import of", "@Import in"),
        _ if link.caller.method.is_none() => ("needs", "Needed by"),
        (_, Some(Usage::Catch)) => ("catches", "Caught by"),
        (_, Some(Usage::Verified)) => ("cannot be verified without", "Needed by"),
        (_, Some(Usage::ForName)) => ("looks up", "Lookup in"),
        _ => ("uses", "Used by"),
    }
}

pub fn member_kind(member: Signature) -> &'static str {
    match member.is_method() {
        true if member.is_constructor() => "constructor",
        true => "method",
        false => "field",
    }
}

pub fn link_note(world: &World, link: &BrokenLink) -> String {
    let caller = link.caller.class;
    let member_kind = link.member.map_or("member", member_kind);
    match &link.failure {
        LinkFailure::MissingClass => not_found(world, world.loader_of(caller)),
        LinkFailure::Unloadable(cause) => failure_note(world, cause),
        LinkFailure::MissingMember(_) => format!("{member_kind} missing"),
        LinkFailure::WrongKind(item) => match world.class(*item).is_ok_and(|class| class.is_interface()) {
            true => "is an interface, but was a class at compile time".to_owned(),
            false => "is a class, but was an interface at compile time".to_owned(),
        },
        LinkFailure::NotASubclass(_, expected) => format!("does not extend {}", dotted(expected.as_str())),
        LinkFailure::NotAnImplementation(_, expected) => format!("does not implement {}", dotted(expected.as_str())),
        LinkFailure::Damaged(defect) => match &**defect {
            Defect::Instructions(_, malformed) => format!("damaged code: {malformed}"),
            Defect::Annotations(malformed) => format!("damaged annotation: {malformed}"),
        },
        LinkFailure::Staticness(item) => {
            let member = link.member.and_then(|member| world.class(*item).ok()?.member(member));
            match member.is_some_and(|member| member.flags.intersects(Flags::STATIC)) {
                true => format!("{member_kind} is static, but was not at compile time"),
                false => format!("{member_kind} is not static, but was at compile time"),
            }
        }
        LinkFailure::Inaccessible(item) => {
            let is_split = package_of(world.class_name(*item)) == package_of(world.class_name(caller))
                && world.loader_of(*item) != world.loader_of(caller);
            let why = if is_split { ": the package has the same name, but another class loader" } else { "" };
            format!("not accessible to the caller{why}")
        }
        LinkFailure::Uninstantiable(_) => "is abstract, so it cannot be instantiated".to_owned(),
        LinkFailure::FinalField(_) => "field is final, so only its own class may write it".to_owned(),
        LinkFailure::ProtectedReceiver(_) => {
            format!("{member_kind} is protected, so a subclass may use it only on its own objects")
        }
        LinkFailure::Sealed(_) => "is sealed, so no lambda may implement it".to_owned(),
        LinkFailure::AbstractSuper(_) => "method is abstract, so it cannot be called with super".to_owned(),
        LinkFailure::ConflictingDefaults(_, other) => {
            format!("{} has the same default method, and nothing overrides both", class_in_root(world, *other))
        }
        LinkFailure::NotPublic(_, owner) => {
            format!("{} implements it with a method that is not public", class(world, *owner))
        }
        LinkFailure::Unimplemented(_) if link.usage == Some(Usage::Lambda) => {
            "method is abstract, and the lambda implements another".to_owned()
        }
        LinkFailure::Unimplemented(_) => "method is abstract, and the subclass does not implement it".to_owned(),
        LinkFailure::Constraint(_, copies) => format!(
            "the signature uses {}, which {} and {} each load for themselves",
            class(world, copies[0]),
            loader_of(world, copies[0]),
            loader_of(world, copies[1])
        ),
    }
}

/// `None` if the provider can be created.
pub fn provider_failure(world: &World, provider: &Provider) -> Option<String> {
    let (note, jar) = (provider_note(world, provider)?, label(world, provider.listed_in));
    Some(match provider.class.as_str() {
        "" => format!("in the service file of {jar}, {note}"),
        class => format!("{jar} lists the provider {}: {note}", dotted(class)),
    })
}

pub fn provider_note(world: &World, provider: &Provider) -> Option<String> {
    Some(match provider.failure.as_ref()? {
        ProviderFailure::NotFound => "class not found".to_owned(),
        ProviderFailure::Unloadable(cause) => failure(world, cause),
        ProviderFailure::NotASubtype => "not a subtype of the service as this loader sees it".to_owned(),
        ProviderFailure::NoConstructor => "no public constructor without parameters".to_owned(),
        ProviderFailure::Syntax(line) => format!("line {line} is not a class name, or has a byte order mark"),
    })
}

/// In the launcher's own words.
pub fn launch_failure(world: &World, failure: &LaunchFailure) -> String {
    let (name, is_java_8) = (dotted(failure.class.as_str()), world.release() == Some(8));
    let not_found = || format!("Could not find or load main class {name}");
    match &failure.kind {
        LaunchFailureKind::NotFound => not_found(),
        LaunchFailureKind::Unloadable(cause) => {
            let error = cause.kind.java_error(world.release());
            match &cause.kind {
                FailureKind::WrongName(_) | FailureKind::MissingSupertype(_) => not_found(),
                kind if kind.is_an_error() && !is_java_8 => {
                    format!("LinkageError occurred while loading main class {name}: {error}")
                }
                _ => format!("A JNI error has occurred: {error}"),
            }
        }
        LaunchFailureKind::MissingSignatureType(missing) if is_java_8 => {
            format!("A JNI error has occurred: NoClassDefFoundError: {}", missing.as_str())
        }
        LaunchFailureKind::MissingSignatureType(missing) => {
            format!("Unable to initialize main class {name}: NoClassDefFoundError: {}", missing.as_str())
        }
        LaunchFailureKind::NoMain => format!("Main method not found in class {name}"),
        LaunchFailureKind::NoConstructor => format!("no non-private zero argument constructor found in class {name}"),
        LaunchFailureKind::NotStatic => format!("Main method is not static in class {name}"),
        LaunchFailureKind::NotVoid => format!("Main method must return a value of type void in class {name}"),
    }
}
