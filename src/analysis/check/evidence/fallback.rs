//! Whether a reflective lookup keeps a broken reference from running.

use super::JarGrader;
use crate::classfile::{Guards, Lookups, Mention, Usage};
use crate::facts::{ClassName, Reference};
use crate::link::{BrokenLink, CodeLocation};
use crate::resolve::find_class;

/// A fallback is followed through so many calls.
const MAX_CALLS_BELOW_FALLBACK: usize = 2;

impl JarGrader<'_, '_> {
    /// True if the reference is to a member that its method has first looked up, or is made only if a lookup fails
    /// that works here.
    pub(super) fn depends_on_a_lookup(&self, link: &BrokenLink) -> bool {
        let (world, member) = (self.context.world, link.member.map(|member| member.name()));
        if link.guards.intersects(Guards::BRANCH | Guards::GATE)
            && let Some(lookups) = self.lookups_in(link.caller)
        {
            let is_sought = member.is_some() && lookups.sought.iter().any(|one| one.member.as_deref() == member);
            if is_sought || self.is_unused_fallback(link.caller, &lookups, link.owner.as_str(), member) {
                return true;
            }
        }
        let found = self.context.reach.link(self.context.linker, link).filter(|found| found.reached.is_near_a_gate());
        let path = found.map(|found| found.path(world)).unwrap_or_default();
        path.windows(2).rev().take(MAX_CALLS_BELOW_FALLBACK).any(|call| {
            let (class, method) = (world.class_name(call[1].class), call[1].method.map(|method| method.name()));
            self.lookups_in(call[0]).is_some_and(|lookups| self.is_unused_fallback(call[0], &lookups, class, method))
        })
    }

    /// `None` for nearly every method, without reading its class again.
    fn lookups_in(&self, place: CodeLocation) -> Option<Lookups> {
        let world = self.context.world;
        let class = world.class(place.class).ok()?;
        let id = class.member_id(place.method?)?;
        let has_one = world.code(place.class).uses_of(id).iter().any(|one| one.is_lookup(class));
        has_one.then(|| world.facts(place.class).details(place.class.entry, id).lookups.clone())
    }

    fn is_unused_fallback(&self, place: CodeLocation, lookups: &Lookups, class: &str, member: Option<&str>) -> bool {
        let is_it = |one: &Mention| {
            one.class.as_deref() == Some(class) && (member.is_none() || one.member.as_deref() == member)
        };
        lookups.in_fallback.iter().any(is_it) && !lookups.sought.iter().any(|sought| self.is_absent(place, sought))
    }

    /// False where the code does not tell what it looks for.
    fn is_absent(&self, place: CodeLocation, sought: &Mention) -> bool {
        let (world, hierarchy) = (self.context.world, &self.context.linker.hierarchy);
        let Some(name) = &sought.class else { return false };
        let Some(class) = find_class(world, world.loader_of(place.class), ClassName::of(name)) else {
            return !world.spec.may_be_provided(name);
        };
        sought.member.as_deref().is_some_and(|member| {
            let mut members = hierarchy.types(class).into_iter().flat_map(|(_, class)| &class.members);
            hierarchy.is_complete(class) && members.all(|own| own.name() != member)
        })
    }

    /// True for a library's lookup of a class by name, in a method that has a handler for its absence.
    pub(super) fn is_expected_to_fail(&self, link: &BrokenLink) -> bool {
        let (world, caller) = (self.context.world, link.caller.class);
        let handles_it = || {
            let handler = Reference::of(ClassName::of("java/lang/ClassNotFoundException"), None, Usage::Catch);
            let method = world.class(caller).ok()?.member_id(link.caller.method?)?;
            Some(world.code(caller).uses_of(method).iter().any(|one| one.reference() == Some(handler)))
        };
        link.usage == Some(Usage::ForName) && !self.is_own() && handles_it() == Some(true)
    }
}
