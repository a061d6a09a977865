//! The details of those methods that a check can ask about. A string is kept only if it names something.

use crate::classfile::{Dispatch, Mention, MethodDetails, Usage};
use crate::facts::{ClassName, Facts, MemberId, Reference, Shape, Signature};
use crate::model::frameworks::calls::PROTOBUF_VERSION_CLASS;
use crate::model::jdk_changes::{SET_SECURITY_MANAGER, URL_CLASS_LOADER};
use crate::source::{EntryId, Listing};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Stands for a string that names nothing in the target, and so may be a secret.
const UNKNOWN_NAME: &str = "?";

/// What the classes of the whole target declare.
#[derive(Default)]
pub struct Declared {
    member_names: HashSet<&'static str>,
    /// Of every copy of a class.
    superclasses: HashMap<ClassName, Vec<ClassName>>,
}

fn classes<'a>(facts: &'a Facts, listing: &'a Listing) -> impl Iterator<Item = (EntryId, &'a Shape)> {
    let files = listing.ids().filter(|&entry| listing.name(entry).ends_with(".class"));
    files.filter_map(|entry| Some((entry, facts.shape(entry).ok()?)))
}

impl Declared {
    pub fn of(sources: &[(&Facts, &Listing)]) -> Self {
        let read = |&(facts, listing)| classes(facts, listing).map(|(_, class)| class);
        let all: Vec<&Shape> = sources.par_iter().with_max_len(1).flat_map_iter(read).collect();
        let mut declared = Self::default();
        for class in all {
            declared.member_names.extend(class.members.iter().map(|member| member.name()));
            declared.superclasses.entry(class.name).or_default().extend(class.superclass);
        }
        declared
    }

    /// Its superclasses outside `java`, in any order of the class path.
    fn ancestors(&self, class: &Shape) -> HashSet<ClassName> {
        let (mut all, mut pending) = (HashSet::default(), Vec::from_iter(class.superclass));
        while let Some(name) = pending.pop() {
            if !name.as_str().starts_with("java/") && all.insert(name) {
                pending.extend(self.superclasses.get(&name).into_iter().flatten());
            }
        }
        all
    }
}

/// By each class's entry and each method's number.
pub fn of_source(
    facts: &Facts,
    listing: &Listing,
    declared: &Declared,
    is_a_class_name: &dyn Fn(ClassName) -> bool,
) -> BTreeMap<(EntryId, u32), MethodDetails> {
    if let Some(captured) = listing.captured() {
        return captured.method_details.clone();
    }
    let cast = Reference::of(ClassName::of(URL_CLASS_LOADER), None, Usage::Type);
    let sets_manager = {
        let (call, usage) = (&SET_SECURITY_MANAGER, Usage::Call { dispatch: Dispatch::Static, on_interface: false });
        Reference::of(ClassName::of(call.class), Some(Signature::of(call.method, call.descriptor)), usage)
    };
    let version_class = ClassName::of(PROTOBUF_VERSION_CLASS);
    let mut kept = BTreeMap::new();
    for (entry, class) in classes(facts, listing) {
        let (code, ancestors) = (facts.code(entry), declared.ancestors(class));
        let is_asked_about = |used: Reference| {
            let may_be_protected = is_on_an_object(used.usage()) && ancestors.contains(&used.owner());
            may_be_protected || used == cast || used == sets_manager || used.owner() == version_class
        };
        let has_details = |&method: &MemberId| {
            let mut uses = code.uses_of(method).iter();
            class.name == version_class
                || uses.any(|one| one.is_lookup(class) || one.reference().is_some_and(is_asked_about))
        };
        let methods: Vec<MemberId> = class.numbered_members().map(|(method, _)| method).filter(has_details).collect();
        let is_a_member_name = |name: &str| {
            declared.member_names.contains(name)
                || code.references().filter_map(Reference::member).any(|member| member.name() == name)
        };
        for (method, mut details) in methods.iter().zip(facts.details_of_all(entry, &methods)) {
            details.receivers.retain(|receiver| ancestors.contains(&ClassName::of(&receiver.owner)));
            for Mention { class, member } in &mut details.lookups.sought {
                hide_unless(class, |name| is_a_class_name(ClassName::of(name)));
                hide_unless(member, is_a_member_name);
            }
            if details != MethodDetails::default() {
                kept.insert((entry, method.raw()), details);
            }
        }
    }
    kept
}

fn is_on_an_object(usage: Usage) -> bool {
    matches!(
        usage,
        Usage::New | Usage::Field { is_static: false, .. } | Usage::Call { dispatch: Dispatch::Virtual, .. }
    )
}

fn hide_unless(name: &mut Option<String>, is_allowed: impl Fn(&str) -> bool) {
    if name.as_deref().is_some_and(|name| !is_allowed(name)) {
        *name = Some(UNKNOWN_NAME.to_owned());
    }
}
