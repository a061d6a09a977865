//! A class file's sites to the uses of each member.

use super::class_names::ClassName;
use super::code::{Code, Defect, Use, Used};
use super::constants::{Constants, Known};
use super::names::{Reference, Signature};
use super::shape::{MemberId, Shape};
use crate::classfile::descriptor::{class_in, result_of};
use crate::classfile::{Constant, Dispatch, Guards, Malformed, Site, Target, Usage, annotation_sites, code_sites};
use std::num::NonZeroU32;

/// Gathers the uses of a class. Until `finish`, a reference's number is its place in `keys`, from 1.
struct Draft<'a> {
    constants: &'a Constants<'a>,
    shape: &'a Shape,
    uses: Vec<Use>,
    keys: Vec<u64>,
    /// For each class or member constant, the number of the usage that it had last, and what that came to.
    last: Vec<Option<(u8, Option<Use>)>>,
}

/// Reads all that it can, and keeps the first defect. One in the instructions outweighs the others.
pub fn code_of(constants: &Constants, shape: &Shape) -> Code {
    let class = constants.class;
    let slots = class.pool.slots();
    let (uses, keys) = (Vec::with_capacity(slots), Vec::with_capacity(slots / 2));
    let mut draft = Draft { constants, shape, uses, keys, last: vec![None; slots] };
    let mut ends = Vec::with_capacity(class.members.len());
    let mut sites = Vec::with_capacity(64);
    let (mut in_instructions, mut in_annotations) = (None, None);
    for (member, declared) in (0..).zip(&class.members) {
        if let Some(annotations) = declared.annotations {
            let scanned = annotation_sites(&class.pool, annotations, &mut sites);
            in_annotations = in_annotations.or(scanned.and(draft.add(&mut sites)).err());
        }
        let scanned = code_sites(class, declared, &mut sites);
        if let Err(malformed) = scanned.and(draft.add(&mut sites)) {
            in_instructions.get_or_insert(Defect::Instructions(member, malformed));
        }
        ends.push(draft.uses.len() as u32);
    }
    let scanned =
        class.annotations.map_or(Ok(()), |annotations| annotation_sites(&class.pool, annotations, &mut sites));
    // Frameworks look into the nested classes of annotated ones only.
    if !sites.is_empty() {
        let nested = |&inner| Site { target: Target::Class(inner), usage: Usage::Nested, guards: Guards::default() };
        sites.extend(class.nested.iter().map(nested));
    }
    in_annotations = in_annotations.or(scanned.and(draft.add(&mut sites)).err());
    draft.finish(ends, in_instructions.or(in_annotations.map(Defect::Annotations)))
}

impl Draft<'_> {
    /// Takes the sites out.
    fn add(&mut self, sites: &mut Vec<Site>) -> Result<(), Malformed> {
        for site in sites.drain(..) {
            let unguarded = self.unguarded(site.target, site.usage)?;
            self.uses.extend(unguarded.map(|one| one.behind(site.guards)));
        }
        Ok(())
    }

    #[inline]
    fn unguarded(&mut self, target: Target, usage: Usage) -> Result<Option<Use>, Malformed> {
        let (Target::Class(constant) | Target::Member(constant)) = target else {
            return self.use_of(target, usage);
        };
        // A constant of the wrong kind must not pass for having been seen.
        let is_of_its_kind = matches!(
            (target, self.constants.known(constant)),
            (Target::Class(_), Known::Class(_)) | (Target::Member(_), Known::Member { .. })
        );
        if !is_of_its_kind {
            return self.use_of(target, usage);
        }
        match self.last[usize::from(constant)] {
            Some((last_usage, one)) if last_usage == usage.number() => Ok(one),
            _ => {
                let one = self.use_of(target, usage)?;
                self.last[usize::from(constant)] = Some((usage.number(), one));
                Ok(one)
            }
        }
    }

    /// `None` for what can neither fail nor lead anywhere: a primitive, or the class's own name or field.
    fn use_of(&mut self, target: Target, usage: Usage) -> Result<Option<Use>, Malformed> {
        let pool = &self.constants.class.pool;
        let (class, usage) = match target {
            Target::Member(member) => return self.use_of_member(member, usage),
            Target::Class(class) => match self.constants.known(class) {
                Known::Class(name) => (Some(name), usage),
                _ => (class_in(&pool.class_name(class)?).map(ClassName::of), Usage::Type),
            },
            Target::Dotted(text) => (Some(ClassName::of(&pool.text(text)?.replace('.', "/"))), usage),
            Target::Implied(name) => (Some(ClassName::of(name)), usage),
            Target::Descriptor(text) => (class_in(result_of(&pool.text(text)?)).map(ClassName::of), usage),
        };
        let says_something = |class: &ClassName| *class != self.shape.name || usage != Usage::Type;
        Ok(class.filter(says_something).map(|class| self.refer(class, None, usage)))
    }

    fn use_of_member(&mut self, constant: Constant, usage: Usage) -> Result<Option<Use>, Malformed> {
        let (owner, signature) = self.constants.member(constant)?;
        let Known::Class(owner) = self.constants.known(owner) else { return self.use_of(Target::Class(owner), usage) };
        let own = (owner == self.shape.name).then(|| position(self.constants.declared(), signature)).flatten();
        Ok(match (own, usage) {
            (Some(method), Usage::Call { dispatch, .. }) => {
                let is_virtual = dispatch == Dispatch::Virtual && self.shape.members[method].is_virtual();
                Some(Use::new(Used::OwnMethod { method: method as MemberId, is_virtual }, Guards::default()))
            }
            (Some(_), _) => None,
            (None, _) => Some(self.refer(owner, Some(signature), usage)),
        })
    }

    fn refer(&mut self, owner: ClassName, member: Option<Signature>, usage: Usage) -> Use {
        let place = NonZeroU32::MIN.saturating_add(self.keys.len() as u32);
        self.keys.push(Reference::key(owner, member, usage));
        Use::new(Used::Reference(Reference(place)), Guards::default())
    }

    /// Gives the references their true numbers, and leaves each member one of each use.
    fn finish(self, mut ends: Vec<u32>, defect: Option<Defect>) -> Code {
        let references = Reference::of_all(&self.keys);
        let mut uses = self.uses;
        for one in &mut uses {
            if let Some(place) = one.reference() {
                *one = Use::new(Used::Reference(references[place.index() - 1]), one.guards());
            }
        }
        let (mut next, mut kept, mut of_class) = (0, 0, uses.len() as u32);
        for end in ends.iter_mut().chain([&mut of_class]) {
            let first = kept;
            for at in next..*end as usize {
                let is_new = position(&uses[first..kept], uses[at]).is_none();
                uses[kept] = uses[at];
                kept += usize::from(is_new);
            }
            (next, *end) = (*end as usize, kept as u32);
        }
        Code::new(&ends, &uses[..kept], defect)
    }
}

/// As `Iterator::position`, but it compares eight at a time.
#[inline]
fn position<T: Copy + PartialEq>(values: &[T], wanted: T) -> Option<usize> {
    let has_it = |chunk: &&[T; 8]| chunk.iter().fold(false, |found, &value| found | (value == wanted));
    let passed = 8 * values.as_chunks().0.iter().take_while(|chunk| !has_it(chunk)).count();
    values[passed..].iter().position(|&value| value == wanted).map(|at| passed + at)
}
