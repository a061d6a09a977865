//! Facts to columns.

use super::VIRTUAL_OWN_CALL;
use super::{BROKEN_CLASS, Columns, DIRECT_OWN_CALL, NEW, NO_CLASS, REFERENCE, SHAPE_ALONE, SHAPE_AND_CODE};
use crate::classfile::Usage;
use crate::facts::listed::Listed;
use crate::facts::{Assignment, ClassName, Code, Facts, Reference, Shape, Signature, Use, Used};
use crate::source::Listing;
use crate::source::stored::{Stored, to_block};
use foldhash::HashMap;
use std::hash::Hash;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Shapes,
    Code,
}

/// A text that only reads like a class name may be a key or a token. One in code is kept if `is_a_class_name` says
/// so, and one in a configuration file only if the class `exists`.
pub fn pack(
    facts: &Facts,
    listing: &Listing,
    depth: Depth,
    is_a_class_name: &dyn Fn(ClassName) -> bool,
    exists: &dyn Fn(ClassName) -> bool,
) -> Vec<u8> {
    let is_class = |entry: &crate::source::EntryId| listing.name(*entry).ends_with(".class");
    if depth == Depth::Code {
        facts.read_all(listing.ids().filter(is_class));
    }
    let mut packer = Packer { columns: Columns::default(), ranks: Ranks::default(), is_a_class_name };
    for entry in listing.ids() {
        match is_class(&entry).then(|| facts.shape(entry)) {
            None => packer.columns.counts.push(NO_CLASS),
            Some(Err(error)) => {
                packer.columns.counts.push(BROKEN_CLASS);
                packer.columns.errors.push(error.to_form());
            }
            Some(Ok(shape)) if depth == Depth::Shapes => packer.shape(SHAPE_ALONE, shape),
            Some(Ok(shape)) => {
                packer.shape(SHAPE_AND_CODE, shape);
                packer.code(shape, facts.code(entry));
                packer.assignments(&facts.assignments(entry));
            }
        }
    }
    // A key is the name of a service or of a file, and its class may be absent.
    let is_allowed = |listed: &&Listed| exists(listed.class) || (listed.key.is_some() && is_a_class_name(listed.class));
    let listed: Vec<_> = facts.listed_classes().iter().filter(is_allowed).collect();
    packer.count(listed.len());
    for listed in listed {
        packer.class(listed.class);
        packer.classes(listed.key.as_slice());
    }
    let declarations = facts.declarations();
    to_block(&Columns {
        poms: declarations.poms.to_form(),
        requires: declarations.requires.to_form(),
        ..packer.columns
    })
}

#[derive(Default)]
struct Ranks {
    classes: HashMap<ClassName, u32>,
    member_names: HashMap<&'static str, u32>,
    descriptors: HashMap<String, u32>,
    signatures: HashMap<Signature, u32>,
    references: HashMap<Reference, u32>,
}

/// Adds its number to the column. True if it is new, and so has to be spelled out.
fn mention<T: Hash + Eq>(value: T, ranks: &mut HashMap<T, u32>, column: &mut Vec<u32>) -> bool {
    let next = ranks.len() as u32 + 1;
    let rank = *ranks.entry(value).or_insert(next);
    column.push(if rank == next { NEW } else { rank });
    rank == next
}

struct Packer<'a> {
    columns: Columns,
    ranks: Ranks,
    is_a_class_name: &'a dyn Fn(ClassName) -> bool,
}

impl Packer<'_> {
    fn count(&mut self, count: usize) {
        self.columns.counts.push(count as u32);
    }

    fn class(&mut self, class: ClassName) {
        if mention(class, &mut self.ranks.classes, &mut self.columns.classes) {
            self.columns.class_names.push(class.as_str().to_owned());
        }
    }

    fn classes(&mut self, classes: &[ClassName]) {
        self.count(classes.len());
        classes.iter().for_each(|&class| self.class(class));
    }

    fn signature(&mut self, signature: Signature) {
        if !mention(signature, &mut self.ranks.signatures, &mut self.columns.signatures) {
            return;
        }
        if mention(signature.name(), &mut self.ranks.member_names, &mut self.columns.member_names) {
            self.columns.member_name_texts.push(signature.name().to_owned());
        }
        if mention(signature.descriptor(), &mut self.ranks.descriptors, &mut self.columns.descriptors) {
            self.columns.descriptor_texts.push(signature.descriptor());
        }
    }

    fn reference(&mut self, reference: Reference) {
        if mention(reference, &mut self.ranks.references, &mut self.columns.references) {
            let member = reference.member();
            self.columns.usages.push(2 * u32::from(reference.usage().number()) + u32::from(member.is_some()));
            self.class(reference.owner());
            member.into_iter().for_each(|member| self.signature(member));
        }
    }

    fn shape(&mut self, entry_kind: u32, shape: &Shape) {
        self.columns.counts.push(entry_kind);
        self.columns.flags.extend([shape.major, shape.minor, shape.flags.bits()].map(u32::from));
        self.class(shape.name);
        self.classes(shape.superclass.as_slice());
        self.classes(shape.nest_host.as_slice());
        self.classes(shape.interfaces());
        self.classes(shape.nest_members());
        self.classes(shape.permitted_subclasses());
        self.count(shape.members.len());
        for member in &shape.members {
            self.columns.flags.push(member.flags.bits().into());
            self.signature(member.signature);
        }
    }

    fn code(&mut self, shape: &Shape, code: &Code) {
        shape.numbered_members().for_each(|(member, _)| self.uses(code.uses_of(member)));
        self.uses(code.uses_of_class());
        self.columns.defects.push(code.defect().map(Stored::to_form));
    }

    fn uses(&mut self, uses: &[Use]) {
        let is_a_class_name = self.is_a_class_name;
        let is_mere_text = |used: Reference| used.usage() == Usage::Named && !is_a_class_name(used.owner());
        let kept = uses.iter().filter(|one| !one.reference().is_some_and(is_mere_text));
        self.count(kept.clone().count());
        for one in kept {
            let kind = match one.used() {
                Used::Reference(reference) => {
                    self.reference(reference);
                    REFERENCE
                }
                Used::OwnMethod { method, is_virtual } => {
                    self.columns.methods.push(method.raw());
                    if is_virtual { VIRTUAL_OWN_CALL } else { DIRECT_OWN_CALL }
                }
            };
            self.columns.uses.push(4 * u32::from(one.guards().bits()) + kind);
        }
    }

    /// What is handed from one class of the JDK to another passes, whatever the jars are.
    fn assignments(&mut self, assignments: &[Assignment]) {
        let is_javas = |class: ClassName| class.as_str().starts_with("java/");
        let kept =
            assignments.iter().filter(|assignment| !is_javas(assignment.value) || !is_javas(assignment.expected));
        self.count(kept.clone().count());
        for assignment in kept {
            self.columns.methods.push(assignment.method.raw());
            self.class(assignment.value);
            self.class(assignment.expected);
        }
    }
}
