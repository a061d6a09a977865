//! Columns to facts. Any number may be wrong, so each step can fail.

use super::VIRTUAL_OWN_CALL;
use super::{BROKEN_CLASS, Columns, DIRECT_OWN_CALL, NEW, NO_CLASS, REFERENCE, SHAPE_ALONE, SHAPE_AND_CODE};
use crate::classfile::{Flags, Guards, Usage};
use crate::facts::listed::Listed;
use crate::facts::names::{Descriptor, MemberName, is_nearly_full};
use crate::facts::pom::Pom;
use crate::facts::shape::Lists;
use crate::facts::{Assignment, ClassError, ClassName, Code, Defect, Member, Reference, Shape, Signature, Use, Used};
use crate::model::Requirement;
use crate::source::EntryId;
use crate::source::stored::{Stored, from_block};
use std::sync::Arc;
use std::vec::IntoIter;

pub struct Class {
    pub shape: Result<Shape, ClassError>,
    pub code: Code,
    pub assignments: Arc<[Assignment]>,
}

impl Class {
    fn without_code(shape: Result<Shape, ClassError>) -> Self {
        Self { shape, code: Code::default(), assignments: Arc::default() }
    }

    fn unreadable(cause: &str) -> Self {
        Self::without_code(Err(ClassError::Unreadable(cause.into())))
    }
}

pub struct Unpacked {
    classes: Vec<Option<Class>>,
    /// Stands for every entry that has no class.
    absent: Class,
    pub listed: Vec<Listed>,
    pub poms: Vec<Pom>,
    pub requires: Vec<Requirement>,
}

impl Unpacked {
    pub fn of(block: &[u8], entries: usize) -> Self {
        from_block(block).and_then(|columns| unpack(columns, entries)).unwrap_or_else(|| Self {
            classes: Vec::new(),
            absent: Class::unreadable("this part of the capture is damaged"),
            listed: Vec::new(),
            poms: Vec::new(),
            requires: Vec::new(),
        })
    }

    #[inline]
    pub fn class(&self, entry: EntryId) -> &Class {
        self.classes.get(entry.index()).and_then(Option::as_ref).unwrap_or(&self.absent)
    }
}

fn unpack(columns: Columns, entries: usize) -> Option<Unpacked> {
    let mut input = Input {
        class_names: columns.class_names.into_iter(),
        member_name_texts: columns.member_name_texts.into_iter(),
        descriptor_texts: columns.descriptor_texts.into_iter(),
        classes: Mentions::new(columns.classes),
        member_names: Mentions::new(columns.member_names),
        descriptors: Mentions::new(columns.descriptors),
        signatures: Mentions::new(columns.signatures),
        references: Mentions::new(columns.references),
        usages: columns.usages.into_iter(),
        uses: columns.uses.into_iter(),
        methods: columns.methods.into_iter(),
        flags: columns.flags.into_iter(),
        counts: columns.counts.into_iter(),
        errors: Vec::from_form(columns.errors).into_iter(),
        defects: Vec::from_form(columns.defects).into_iter(),
    };
    Some(Unpacked {
        classes: (0..entries).map(|_| input.entry()).collect::<Option<_>>()?,
        absent: Class::unreadable("a capture holds no contents"),
        listed: input.list(|input| Some(Listed { class: input.class()?, key: input.list(Input::class)?.pop() }))?,
        poms: Stored::from_form(columns.poms),
        requires: Stored::from_form(columns.requires),
    })
}

/// A column of ranks, with the values that have been spelled out so far.
struct Mentions<T> {
    ranks: IntoIter<u32>,
    known: Vec<T>,
}

impl<T: Copy> Mentions<T> {
    fn new(ranks: Vec<u32>) -> Self {
        Self { ranks: ranks.into_iter(), known: Vec::new() }
    }
}

struct Input {
    class_names: IntoIter<String>,
    member_name_texts: IntoIter<String>,
    descriptor_texts: IntoIter<String>,
    classes: Mentions<ClassName>,
    member_names: Mentions<MemberName>,
    descriptors: Mentions<Descriptor>,
    signatures: Mentions<Signature>,
    references: Mentions<Reference>,
    usages: IntoIter<u32>,
    uses: IntoIter<u32>,
    methods: IntoIter<u32>,
    flags: IntoIter<u32>,
    counts: IntoIter<u32>,
    errors: IntoIter<ClassError>,
    defects: IntoIter<Option<Defect>>,
}

impl Input {
    fn mentioned<T: Copy>(
        &mut self,
        column: impl Fn(&mut Self) -> &mut Mentions<T>,
        spelled_out: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        match column(self).ranks.next()? {
            NEW if is_nearly_full() => None,
            NEW => spelled_out(self).inspect(|&value| column(self).known.push(value)),
            rank => column(self).known.get(rank as usize - 1).copied(),
        }
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.counts.next()?).map(|_| item(self)).collect()
    }

    fn class(&mut self) -> Option<ClassName> {
        self.mentioned(|input| &mut input.classes, |input| Some(ClassName::of(&input.class_names.next()?)))
    }

    fn member_name(&mut self) -> Option<MemberName> {
        self.mentioned(|input| &mut input.member_names, |input| Some(MemberName::of(&input.member_name_texts.next()?)))
    }

    fn descriptor(&mut self) -> Option<Descriptor> {
        self.mentioned(|input| &mut input.descriptors, |input| Some(Descriptor::of(&input.descriptor_texts.next()?)))
    }

    fn signature(&mut self) -> Option<Signature> {
        let spelled_out = |input: &mut Self| Some(Signature::of_parts(input.member_name()?, input.descriptor()?));
        self.mentioned(|input| &mut input.signatures, spelled_out)
    }

    fn reference(&mut self) -> Option<Reference> {
        let spelled_out = |input: &mut Self| {
            let number = input.usages.next()?;
            let (usage, owner) = (*Usage::ALL.get(number as usize / 2)?, input.class()?);
            let member = if number % 2 == 1 { Some(input.signature()?) } else { None };
            Some(Reference::of(owner, member, usage))
        };
        self.mentioned(|input| &mut input.references, spelled_out)
    }

    fn method_of(&mut self, shape: &Shape) -> Option<crate::facts::MemberId> {
        self.methods.next().map(crate::facts::MemberId::from_raw).filter(|method| method.index() < shape.members.len())
    }

    fn entry(&mut self) -> Option<Option<Class>> {
        Some(match self.counts.next()? {
            NO_CLASS => None,
            BROKEN_CLASS => Some(Class::without_code(Err(self.errors.next()?))),
            SHAPE_ALONE => Some(Class::without_code(Ok(self.shape()?))),
            SHAPE_AND_CODE => {
                let shape = self.shape()?;
                let code = self.code(&shape)?;
                let assignments = self.list(|input| {
                    Some(Assignment {
                        method: input.method_of(&shape)?,
                        value: input.class()?,
                        expected: input.class()?,
                    })
                })?;
                Some(Class { shape: Ok(shape), code, assignments: assignments.into() })
            }
            _ => return None,
        })
    }

    fn shape(&mut self) -> Option<Shape> {
        let mut number = || u16::try_from(self.flags.next()?).ok();
        let (major, minor, flags) = (number()?, number()?, Flags::from_bits_retain(number()?));
        let name = self.class()?;
        let mut classes = || self.list(Self::class);
        let (superclass, nest_host) = (classes()?.pop(), classes()?.pop());
        let lists = Lists::new(name, [classes()?, classes()?, classes()?]);
        let members = self.list(Self::member).filter(|members| members.len() <= 2 * usize::from(u16::MAX))?.into();
        Some(Shape { name, major, minor, flags, superclass, nest_host, members, lists })
    }

    fn member(&mut self) -> Option<Member> {
        let flags = Flags::from_bits_retain(u16::try_from(self.flags.next()?).ok()?);
        Some(Member { signature: self.signature()?, flags })
    }

    fn code(&mut self, shape: &Shape) -> Option<Code> {
        let (mut uses, mut ends) = (Vec::new(), Vec::with_capacity(shape.members.len()));
        for _ in &shape.members {
            self.add_uses(shape, &mut uses)?;
            ends.push(uses.len() as u32);
        }
        self.add_uses(shape, &mut uses)?;
        let defect = self.defects.next()?;
        if matches!(defect, Some(Defect::Instructions(member, _)) if member.index() >= ends.len()) {
            return None;
        }
        Some(Code::new(&ends, &uses, defect))
    }

    fn add_uses(&mut self, shape: &Shape, uses: &mut Vec<Use>) -> Option<()> {
        for _ in 0..self.counts.next()? {
            let number = self.uses.next().filter(|number| number / 4 < 1 << Guards::BITS)?;
            let used = match number % 4 {
                REFERENCE => Used::Reference(self.reference()?),
                DIRECT_OWN_CALL => Used::OwnMethod { method: self.method_of(shape)?, is_virtual: false },
                VIRTUAL_OWN_CALL => Used::OwnMethod { method: self.method_of(shape)?, is_virtual: true },
                _ => return None,
            };
            uses.push(Use::new(used, Guards::from_bits_retain((number / 4) as u8)));
        }
        Some(())
    }
}
