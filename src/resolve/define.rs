//! Found is not loaded: the checks that `defineClass` makes, in HotSpot's order.

use super::access::is_accessible;
use super::{Failure, FailureKind, find_class};
use crate::classfile::{Flags, MAJOR_OFFSET};
use crate::facts::{ClassError, Member, Shape};
use crate::model::{BOOTSTRAP, Opener, PLATFORM};
use crate::world::{Item, World};
use std::sync::atomic::Ordering::Relaxed;

const PREVIEW_MINOR: u16 = u16::MAX;
/// The limit on the depth of a class hierarchy. Real ones have a tenth of it, and a JVM's default stack overflows not
/// far beyond.
const DEEPEST_HIERARCHY: usize = 250;

#[inline]
pub fn define(world: &World, item: Item) -> Result<(), Box<Failure>> {
    if world.height(item).load(Relaxed) > 0 { Ok(()) } else { define_below(world, item, &mut Vec::new()).map(drop) }
}

/// Defines a class and its supertypes, and returns the depth of its hierarchy. Only success is cached, since the error
/// for a cycle depends on where the request began.
fn define_below(world: &World, item: Item, subtypes: &mut Vec<Item>) -> Result<u8, Box<Failure>> {
    let depth = subtypes.len();
    let result = check_below(world, item, subtypes);
    // Others rely on a class that is defined to be readable, and on its hierarchy to end.
    let can_be_overruled = |failure: &Failure| {
        !matches!(failure.kind, FailureKind::Circular | FailureKind::TooDeep) && world.class(item).is_ok()
    };
    match result {
        // The JVM has defined it, whatever the files seem to say against that.
        Err(failure) if world.edits.is_empty() && world.loaded_class(item).is_some() && can_be_overruled(&failure) => {
            subtypes.truncate(depth);
            world.height(item).store(1, Relaxed);
            Ok(1)
        }
        result => result,
    }
}

fn check_below(world: &World, item: Item, subtypes: &mut Vec<Item>) -> Result<u8, Box<Failure>> {
    let blame = |kind| Box::new(Failure { class: item, kind });
    // A known height counts in full, so that what was asked before makes no difference.
    let known_height = world.height(item).load(Relaxed);
    if subtypes.len() + usize::from(known_height.max(1)) > DEEPEST_HIERARCHY {
        return Err(Box::new(Failure { class: subtypes[0], kind: FailureKind::TooDeep }));
    }
    if known_height > 0 {
        return Ok(known_height);
    }
    if subtypes.contains(&item) {
        return Err(blame(FailureKind::Circular));
    }
    let class = read(world, item).map_err(blame)?;
    subtypes.push(item);
    let (mut supertypes, mut height) = (Vec::new(), 1);
    for (at, name) in class.supertypes().enumerate() {
        let Some(supertype) = find_class(world, world.loader_of(item), name) else {
            if world.spec.may_be_provided(name.as_str()) {
                continue;
            }
            return Err(blame(FailureKind::MissingSupertype(name)));
        };
        height = height.max(define_below(world, supertype, subtypes)? + 1);
        let Ok(file) = world.class(supertype) else { continue };
        let as_interface = at < class.interfaces().len();
        match (as_interface, file.is_interface()) {
            (true, false) => return Err(blame(FailureKind::ImplementsClass(supertype))),
            (false, true) => return Err(blame(FailureKind::ExtendsInterface(supertype))),
            _ => supertypes.push((supertype, file)),
        }
    }
    subtypes.pop();
    for &(supertype, file) in supertypes.iter().rev() {
        may_extend(world, item, class, supertype, file).map_err(blame)?;
    }
    overrides_nothing_final(world, item, class).map_err(blame)?;
    world.height(item).store(height, Relaxed);
    Ok(height)
}

/// Parses a class, with the checks that need no other class.
fn read(world: &World, item: Item) -> Result<&Shape, FailureKind> {
    let (name, root) = (world.class_name(item), &world.roots[item.root]);
    if root.root.opener != Opener::Boot
        && root.root.source.is_jar()
        && let Some(signature) = world.listing(item).signature()
    {
        if signature.stale {
            return Err(FailureKind::StaleSignature);
        }
        if world.listing(item).is_altered(item.entry) {
            return Err(FailureKind::AlteredSinceSigning);
        }
    }
    let trusted = if world.release() == Some(8) { BOOTSTRAP } else { PLATFORM };
    if name.starts_with("java/") && root.loader > trusted {
        return Err(FailureKind::Prohibited);
    }
    let too_new = |major: u16| {
        let needs = major.saturating_sub(MAJOR_OFFSET);
        world.release().is_some_and(|release| needs > release).then_some(FailureKind::TooNew(needs))
    };
    let class = world.class(item).map_err(|error| match error {
        ClassError::Unreadable(cause) => FailureKind::Unreadable(cause.clone()),
        ClassError::Malformed(malformed, major) => {
            major.and_then(too_new).unwrap_or(FailureKind::Malformed(malformed.clone()))
        }
    })?;
    if let Some(kind) = too_new(class.major) {
        return Err(kind);
    }
    let previews_allowed = world.release().is_none_or(|release| world.spec.preview && release == class.release());
    if class.minor == PREVIEW_MINOR && class.release() >= 11 && !previews_allowed && !root.in_jdk {
        return Err(FailureKind::Preview(class.release()));
    }
    if class.name.as_str() != name {
        return Err(FailureKind::WrongName(class.name));
    }
    Ok(class)
}

fn may_extend(world: &World, item: Item, class: &Shape, supertype: Item, file: &Shape) -> Result<(), FailureKind> {
    if file.flags.intersects(Flags::FINAL) {
        Err(FailureKind::ExtendsFinal(supertype))
    } else if !file.permits(class.name) {
        Err(FailureKind::NotPermitted(supertype))
    } else if !is_accessible(world, item, supertype) {
        Err(FailureKind::Inaccessible(supertype))
    } else {
        Ok(())
    }
}

fn overrides_nothing_final(world: &World, item: Item, class: &Shape) -> Result<(), FailureKind> {
    let (mut subclass, mut name) = (item, class.superclass);
    while let Some(supertype) = name.and_then(|name| find_class(world, world.loader_of(subclass), name)) {
        let Ok(file) = world.class(supertype) else { break };
        for fixed in file.members.iter().filter(|member| member.flags.intersects(Flags::FINAL) && member.is_virtual()) {
            if class.member(fixed.signature).as_ref().is_some_and(Member::is_virtual)
                && (fixed.flags.intersects(Flags::PUBLIC | Flags::PROTECTED) || world.share_a_package(item, supertype))
            {
                return Err(FailureKind::OverridesFinal(supertype, fixed.signature));
            }
        }
        (subclass, name) = (supertype, file.superclass);
    }
    Ok(())
}
