//! What each member of a class does, as bytes that are equal for two copies that do the same.
//!
//! They cover instructions, handlers, constant values, the annotations that reflection sees, and the modifiers that
//! change behaviour. They leave out the pool's order, debug data, stack maps, and the names of lambdas.

use super::normalize::{is_helper, normalize};
use super::{Annotation, Class, Member, Operand, Text, Value};
use crate::classfile::{Flags, Malformed};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

/// `static`, `synchronized`, `native` and `abstract`.
const METHOD_MODIFIERS: u16 = 0x0528;
/// `static`, `volatile` and `transient`.
const FIELD_MODIFIERS: u16 = 0x00C8;
const MAX_LAMBDA_NESTING: usize = 64;
/// The limit on the forms of one class, in which each use of a constant repeats it.
const MAX_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MemberForm {
    /// Empty for the annotations of the class itself.
    pub name: String,
    pub descriptor: String,
    /// True if it has no effect unless other code uses it, so that a copy without it may still do the same.
    pub is_optional: bool,
    pub form: Vec<u8>,
}

/// Collects what `Hash` writes, which is a complete and unambiguous encoding of a value.
#[derive(Default)]
struct Form(Vec<u8>);

impl Hasher for Form {
    fn write(&mut self, bytes: &[u8]) {
        if self.0.len() <= MAX_BYTES {
            self.0.extend_from_slice(bytes);
        }
    }

    fn finish(&self) -> u64 {
        unreachable!("the bytes themselves are the result")
    }
}

/// The other classes whose helper methods this one calls. `member_forms` can see through those calls if it has them.
pub fn named_helpers<'a>(class: &Class<'a>) -> BTreeSet<Text<'a>> {
    let calls = class.method_refs().filter(|call| call.owner != class.name && is_helper(call.name, call.descriptor));
    calls.map(|call| call.owner).collect()
}

/// Sorted by name and descriptor. The body of a lambda is part of the method that creates it.
pub fn member_forms<'a>(class: &Class<'a>, helpers: &[Class<'a>]) -> Result<Vec<MemberForm>, Malformed> {
    let mut writer = Writer { class, helpers, lambdas: BTreeMap::new(), called: BTreeSet::new(), bytes: 0 };
    let mut forms = Vec::with_capacity(class.members.len() + 1);
    for member in class.members.iter().filter(|member| !member.is_a_lambda()) {
        forms.push(writer.member(member)?);
    }
    for (at, member) in class.members.iter().enumerate().filter(|(_, member)| member.is_a_lambda()) {
        if !writer.lambdas.contains_key(&at) || writer.called.contains(&at) {
            forms.push(writer.member(member)?);
        }
    }
    let (annotations, mut form) = (effective(class.visible_annotations(&class.attributes)?), Form::default());
    annotations.hash(&mut form);
    let of_class = MemberForm { name: String::new(), descriptor: String::new(), is_optional: false, form: form.0 };
    forms.extend((!annotations.is_empty()).then_some(of_class));
    forms.sort_by(|a, b| (&a.name, &a.descriptor).cmp(&(&b.name, &b.descriptor)));
    Ok(forms)
}

/// The annotations that a framework may act on, in an order that does not depend on the source's.
fn effective(mut annotations: Vec<Annotation>) -> Vec<Annotation> {
    const FOR_THE_COMPILER: [&str; 3] =
        ["Ljava/lang/Deprecated;", "Ljava/lang/FunctionalInterface;", "Ljava/lang/SafeVarargs;"];
    annotations.retain(|one| !one.is_compiler_metadata() && !FOR_THE_COMPILER.iter().any(|kind| one.kind.is(kind)));
    annotations.iter_mut().for_each(|one| one.elements.sort_by_key(|&(name, _)| name));
    annotations.sort_by_key(|one| one.kind);
    annotations
}

struct Writer<'c, 'a> {
    class: &'c Class<'a>,
    helpers: &'c [Class<'a>],
    /// The digests of the lambda bodies that have been written, by their position among the members.
    lambdas: BTreeMap<usize, [u8; 32]>,
    /// The lambda bodies that code also calls by name.
    called: BTreeSet<usize>,
    bytes: usize,
}

impl<'a> Writer<'_, 'a> {
    fn member(&mut self, member: &Member<'a>) -> Result<MemberForm, Malformed> {
        let is_optional = match member.is_method() {
            true => member.is_synthetic() && is_helper(member.name, member.descriptor),
            false => {
                !member.name.is("serialVersionUID")
                    && effective(self.class.visible_annotations(&member.attributes)?).is_empty()
            }
        };
        let (name, descriptor) = (member.name.to_string(), member.descriptor.to_string());
        Ok(MemberForm { name, descriptor, is_optional, form: self.form(member, 0)? })
    }

    fn form(&mut self, member: &Member<'a>, depth: usize) -> Result<Vec<u8>, Malformed> {
        let (class, mut form) = (self.class, Form::default());
        let modifiers = if member.is_method() { METHOD_MODIFIERS } else { FIELD_MODIFIERS };
        (member.flags.bits() & modifiers).hash(&mut form);
        effective(class.visible_annotations(&member.attributes)?).hash(&mut form);
        class.parameter_annotations(member)?.hash(&mut form);
        class.default_value(member)?.hash(&mut form);
        // The JVM ignores the constant value of an instance field.
        class.constant_value(member)?.filter(|_| member.flags.intersects(Flags::STATIC)).hash(&mut form);
        if let Some(code) = class.code(member)? {
            let body = normalize(class, self.helpers, member, code);
            body.handlers.hash(&mut form);
            for (opcode, operand) in &body.ops {
                opcode.hash(&mut form);
                self.operand(operand, depth, &mut form)?;
            }
        }
        self.bytes += form.0.len();
        if self.bytes > MAX_BYTES {
            return Err(Malformed::Invalid("more code than can be compared"));
        }
        Ok(form.0)
    }

    fn operand(&mut self, operand: &Operand<'a>, depth: usize, form: &mut Form) -> Result<(), Malformed> {
        let Operand::Value(Value::Dynamic(call)) = operand else {
            if let Operand::Member(method) = operand {
                self.called.extend(self.class.position_of(*method).filter(|&at| self.class.members[at].is_a_lambda()));
            }
            operand.hash(form);
            return Ok(());
        };
        (usize::MAX, call.name, call.descriptor, call.bootstrap, call.arguments.len()).hash(form);
        for argument in &call.arguments {
            match (argument, self.class.lambda_in(argument)) {
                (Value::Handle(kind, body), Some(at)) => {
                    (usize::MAX, kind, body.descriptor, self.lambda(at, depth)?).hash(form)
                }
                _ => argument.hash(form),
            }
        }
        Ok(())
    }

    fn lambda(&mut self, at: usize, depth: usize) -> Result<[u8; 32], Malformed> {
        if depth > MAX_LAMBDA_NESTING {
            return Err(Malformed::Invalid("lambdas nested too deeply"));
        }
        if !self.lambdas.contains_key(&at) {
            let form = self.form(&self.class.members[at], depth + 1)?;
            self.lambdas.insert(at, Sha256::digest(form).into());
        }
        Ok(self.lambdas[&at])
    }
}
