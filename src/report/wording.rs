//! Sentences for the facts that findings, explanations and walks all mention.

use crate::analysis::misses::Hint;
use crate::analysis::services::{Provider, ProviderFailure};
use crate::classfile::descriptor::member_to_java;
use crate::classfile::{Flags, Usage};
use crate::facts::Defect;
use crate::link::{BrokenLink, LinkFailure};
use crate::model::name::{dotted, package_of};
use crate::model::{LoaderId, Name};
use crate::resolve::{Failure, FailureKind};
use crate::world::{Item, World};

pub fn class(world: &World, item: Item) -> String {
    dotted(world.class_name(item))
}

/// `a.B in x.jar`.
pub fn class_in_root(world: &World, item: Item) -> String {
    format!("{} in {}", class(world, item), world.label(item))
}

pub fn loader_of(world: &World, item: Item) -> &str {
    &world.loaders[world.loader_of(item)].name
}

pub fn failure(world: &World, failure: &Failure) -> String {
    let other = |item: &Item| class_in_root(world, *item);
    let this_jdk = world.release().map_or(String::new(), |release| format!(", and this is Java {release}"));
    let what = match &failure.kind {
        FailureKind::Prohibited => "is in a java.* package, which only the JDK may define".to_owned(),
        FailureKind::StaleSignature => "is in a signed jar whose manifest was changed after signing".to_owned(),
        FailureKind::AlteredSinceSigning => "was changed after its jar was signed".to_owned(),
        FailureKind::Unreadable(cause) => format!("cannot be read: {cause}"),
        FailureKind::Malformed(malformed) => format!("is damaged: {malformed}"),
        FailureKind::TooNew(release) => format!("needs Java {release}{this_jdk}"),
        FailureKind::Preview(release) => format!("needs exactly Java {release} with --enable-preview{this_jdk}"),
        FailureKind::WrongName(declared) => format!("says that its name is {}", dotted(declared.as_str())),
        FailureKind::MissingSupertype(name) => {
            format!(
                "needs its supertype {}, which {} cannot find",
                dotted(name.as_str()),
                loader_of(world, failure.class)
            )
        }
        FailureKind::Circular => "is its own supertype".to_owned(),
        FailureKind::TooDeep => "has more levels of supertypes than a JVM's stack holds".to_owned(),
        FailureKind::ExtendsInterface(item) => format!("extends {}, which is an interface", other(item)),
        FailureKind::ImplementsClass(item) => format!("implements {}, which is a class", other(item)),
        FailureKind::ExtendsFinal(item) => format!("extends {}, which is final", other(item)),
        FailureKind::NotPermitted(item) => format!("extends the sealed {}, which does not permit it", other(item)),
        FailureKind::Inaccessible(item) => format!("may not access its supertype {}", other(item)),
        FailureKind::OverridesFinal(item, method) => format!(
            "overrides {}, which is final in {}",
            member_to_java(method.name(), &method.descriptor()),
            other(item)
        ),
    };
    format!("{} {what}", class_in_root(world, failure.class))
}

/// Who needs what, and what is wrong with it.
pub fn link(world: &World, link: &BrokenLink) -> String {
    let caller = link.caller.class;
    let place = format!("{} ({})", link.caller.name(world), world.label(caller));
    let verb = match &link.member {
        Some(_) if !link.is_on_a_field() => "calls",
        None if link.usage == Some(Usage::Imported) => "has an @Import of",
        None if link.caller.method.is_none() => "needs",
        _ if link.usage == Some(Usage::Catch) => "catches",
        _ if link.usage == Some(Usage::Verified) => "cannot be verified without",
        _ if link.usage == Some(Usage::ForName) => "looks up",
        _ => "uses",
    };
    let needs = format!("{place} {verb} {}", link.subject());
    let root = |item: &Item| world.label(*item);
    match &link.failure {
        LinkFailure::MissingClass => format!("{needs}, which {} cannot find", loader_of(world, caller)),
        LinkFailure::Unloadable(cause) if cause.class == caller => failure(world, cause),
        LinkFailure::Unloadable(cause) => format!("{needs}, but {}", failure(world, cause)),
        LinkFailure::MissingMember(item) => format!("{needs}, which the class in {} lacks", root(item)),
        LinkFailure::WrongKind(item) => {
            let is_interface = world.class(*item).is_ok_and(|class| class.is_interface());
            let (is, expected) = if is_interface { ("an interface", "a class") } else { ("a class", "an interface") };
            format!("{needs}, but {} is {is}, not {expected}", class_in_root(world, *item))
        }
        LinkFailure::NotASubclass(item, expected) | LinkFailure::NotAnImplementation(item, expected) => {
            let verb = if matches!(link.failure, LinkFailure::NotASubclass(..)) { "extend" } else { "implement" };
            format!(
                "{place} passes a {} as a {}, which the class in {} does not {verb}",
                class(world, *item),
                dotted(expected.as_str()),
                root(item)
            )
        }
        LinkFailure::Damaged(defect) => match &**defect {
            Defect::Instructions(_, malformed) => format!("the code of {place} is damaged: {malformed}"),
            Defect::Annotations(malformed) => format!("an annotation in {place} is damaged: {malformed}"),
        },
        LinkFailure::Staticness(item) => {
            let member = link.member.and_then(|member| world.class(*item).ok()?.member(member));
            let is_static = member.is_some_and(|member| member.flags.has(Flags::STATIC));
            format!("{needs}, which in {} is {}", root(item), if is_static { "static" } else { "not static" })
        }
        LinkFailure::Inaccessible(item) => {
            let is_split = package_of(world.class_name(*item)) == package_of(world.class_name(caller))
                && world.loader_of(*item) != world.loader_of(caller);
            let why = if is_split { ": two loaders make two packages of one name" } else { "" };
            format!("{needs}, which it may not access in {}{why}", root(item))
        }
        LinkFailure::Uninstantiable(item) => {
            format!("{place} creates {}, which is abstract", class_in_root(world, *item))
        }
        LinkFailure::Unimplemented(item) => format!("{place} does not implement {} of {}", link.subject(), root(item)),
        LinkFailure::Constraint(_, twins) => format!(
            "{} {}, whose signature names {}: to {} that is the class in {}, to {} the one in {}",
            if link.caller.method.is_none() { format!("{place} overrides") } else { format!("{place} {verb}") },
            link.subject(),
            class(world, twins[0]),
            loader_of(world, twins[0]),
            root(&twins[0]),
            loader_of(world, twins[1]),
            root(&twins[1])
        ),
    }
}

pub fn hint(world: &World, from: LoaderId, hint: &Hint) -> String {
    let named = |item: &Item| format!("{} in {}", Name::of_file(world.file_name(*item)), world.label(*item));
    match hint {
        Hint::Owned(module, item) => format!(
            "{} has it, but the module {} owns the package {}, so the class path is never searched",
            world.label(*item),
            world.spec.modules[*module].name,
            dotted(package_of(world.file_name(*item)))
        ),
        Hint::Elsewhere(item) => {
            let (asked, holder) = (&world.loaders[from], world.loader_of(*item));
            let why = match () {
                _ if world.descends_from(holder, from) => "a loader never asks its children".to_owned(),
                _ if world.loaders[holder].parent == asked.parent => "a loader never asks its siblings".to_owned(),
                _ => format!("{} asks only the loaders above it", asked.name),
            };
            format!("{} has it, but that is in {}, and {why}", world.label(*item), loader_of(world, *item))
        }
        Hint::Bystander(root) => format!("{} has it, but is not searched: {}", root.source.file_name(), root.why),
        Hint::Dropped(source) => format!("{} has it, and the what-if leaves that out", source.file_name()),
        Hint::OtherRelease(release, item) => {
            format!("{} has it only in META-INF/versions/{release}, which this JVM does not use", world.label(*item))
        }
        Hint::Twin(item) => {
            format!("its twin is here: {}; code for one namespace does not run on the other", named(item))
        }
        Hint::Removed { since, .. } => format!("it was removed from the JDK in Java {since}"),
        Hint::Nested(root, entry) => {
            format!("it is in {entry} inside {}, and the JVM does not look into such a jar", world.roots[*root].label)
        }
        Hint::Below(item) => format!("a relocated or misplaced copy is here: {}", named(item)),
        Hint::Similar(item) => format!("a similar name is here: {}", named(item)),
    }
}

/// With a capital letter, unless it starts with a root's name.
pub fn hint_as_sentence(world: &World, from: LoaderId, found: &Hint) -> String {
    let text = hint(world, from, found);
    match found {
        Hint::Owned(..) | Hint::Elsewhere(_) | Hint::Bystander(_) | Hint::Dropped(_) | Hint::OtherRelease(..) => text,
        _ => text[..1].to_uppercase() + &text[1..],
    }
}

/// What stops the provider; `None` if nothing does.
pub fn provider_failure(world: &World, provider: &Provider) -> Option<String> {
    let (name, lister) = (dotted(&provider.class), &world.roots[provider.listed_in].label);
    Some(match provider.failure.as_ref()? {
        ProviderFailure::NotFound => format!("{lister} lists the provider {name}, which is not found"),
        ProviderFailure::Unloadable(cause) => {
            format!("{lister} lists the provider {name}, but {}", failure(world, cause))
        }
        ProviderFailure::NotASubtype => {
            format!("{lister} lists the provider {name}, which is not a subtype of the service as this loader sees it")
        }
        ProviderFailure::NoConstructor => {
            format!("{lister} lists the provider {name}, which has no public constructor to call")
        }
        ProviderFailure::Syntax(line) => {
            format!("line {line} of the service file in {lister} is no class name (a byte order mark counts too)")
        }
    })
}
