//! A class file's sites to the uses of each member.

use super::class_names::ClassName;
use super::code::{Code, Defect, Use, Used};
use super::constants::Constants;
use super::names::{Reference, Signature};
use super::shape::{MemberId, Shape};
use crate::classfile::descriptor::{class_in, result_of};
use crate::classfile::{
    ClassFile, Constant, Dispatch, Guards, Malformed, Site, Target, Usage, annotation_sites, code_sites,
};
use crate::model::IdRange;
use crate::model::frameworks::annotations::REACTIVE_MARKER_CLASS;
use std::cell::Cell;
use std::hint::select_unpredictable;

/// The uses of a class, before its members have their numbers.
#[derive(Default)]
pub struct Draft {
    /// Those of each member in turn, then those of the class itself.
    sites: Vec<Site>,
    /// Where each member's sites end.
    ends: Vec<u32>,
    /// For each site, a place in `distinct`.
    places: Vec<u32>,
    /// The sites, without most of those that differ from an earlier one in their guards alone.
    distinct: Vec<Site>,
    /// For each constant, how it was used last, and the place of that in `distinct`.
    last: Vec<(Site, u32)>,
    /// The places of the distinct sites that name the class's own members.
    own_members: Vec<(u32, MemberId)>,
    referring: Vec<Referring>,
    /// By place.
    unguarded: Vec<Option<Use>>,
    /// The uses of each member in turn, without repeats.
    kept: Vec<Use>,
    /// The uses of the current member.
    seen: foldhash::HashSet<Use>,
    in_instructions: Option<Defect>,
    in_annotations: Option<Malformed>,
}

/// A distinct site that makes a reference.
struct Referring {
    place: u32,
    owner: ClassName,
    /// From `Constants::want`, or `NO_MEMBER`.
    member: u32,
    usage_number: u8,
}

const USUAL_USES: usize = 128;
const NO_MEMBER: u32 = u32::MAX;

thread_local! {
    /// The last draft, for the sake of its buffers.
    static SPARE: Cell<Option<Box<Draft>>> = const { Cell::new(None) };
}

impl Draft {
    /// Reads all that it can, and keeps the first defect. One in the instructions outweighs the others.
    pub fn of(constants: &mut Constants) -> Result<Box<Self>, Malformed> {
        let own_name = constants.class_name(constants.class.name)?;
        let mut draft = SPARE.take().unwrap_or_default();
        draft.gather_sites(constants.class);
        draft.find_distinct(constants.class.pool.slots());
        draft.own_members.clear();
        draft.referring.clear();
        for place in 0..draft.distinct.len() as u32 {
            if let Err(malformed) = draft.plan(constants, own_name, place) {
                draft.note_bad_site(place, malformed);
            }
        }
        Ok(draft)
    }

    fn gather_sites(&mut self, class: &ClassFile) {
        self.sites.clear();
        self.ends.clear();
        for (member, declared) in IdRange::up_to(class.members.len()).zip(&class.members) {
            if let Some(Err(malformed)) =
                declared.annotations.map(|annotations| annotation_sites(&class.pool, annotations, &mut self.sites))
            {
                self.in_annotations.get_or_insert(malformed);
            }
            if let Err(malformed) = code_sites(class, declared, &mut self.sites) {
                self.in_instructions.get_or_insert(Defect::Instructions(member, malformed));
            }
            self.ends.push(self.sites.len() as u32);
        }
        let of_members = self.sites.len();
        if let Some(Err(malformed)) =
            class.annotations.map(|annotations| annotation_sites(&class.pool, annotations, &mut self.sites))
        {
            self.in_annotations.get_or_insert(malformed);
        }
        // Frameworks look into the nested classes of annotated ones only.
        if self.sites.len() > of_members {
            let nested = |&inner| Site::new(Target::Class(inner), Usage::Nested, Guards::default());
            self.sites.extend(class.nested.iter().map(nested));
        }
    }

    /// New and known sites alternate in no order that a processor can predict, so this does not branch on them.
    fn find_distinct(&mut self, slots: usize) {
        let unseen = Site::new(Target::ReactiveMark, Usage::Verified, Guards::default());
        self.last.clear();
        self.last.resize(slots, (unseen, 0));
        self.distinct.resize(self.sites.len(), unseen);
        let (last, distinct, mut count) = (&mut self.last[..], &mut self.distinct[..], 0);
        self.places.clear();
        self.places.extend(self.sites.iter().map(|&site| {
            // A constant that is not in the pool is refused later.
            let (known, place) = &mut last[usize::from(site.target.constant()).min(slots - 1)];
            let is_new = !known.is_alike(site);
            (*known, *place) = (site, select_unpredictable(is_new, count, *place));
            distinct[count as usize] = site;
            count += u32::from(is_new);
            *place
        }));
        self.distinct.truncate(count as usize);
    }

    /// Leaves out what can neither fail nor lead anywhere: a primitive, or the class's own name or field.
    #[inline]
    fn plan(&mut self, constants: &mut Constants, own_name: ClassName, place: u32) -> Result<(), Malformed> {
        let (site, pool) = (self.distinct[place as usize], &constants.class.pool);
        let (class, usage_number) = match site.target {
            Target::Member(member) => {
                let member = pool.member(member)?;
                if let Some(own) = constants.own_member(member) {
                    self.own_members.push((place, own));
                    return Ok(());
                }
                if let Some(owner) = constants.plain_class(member.owner)? {
                    let member = constants.want(member)?;
                    self.referring.push(Referring { place, owner, member, usage_number: site.usage_number });
                    return Ok(());
                }
                (element_of(constants.class, member.owner)?, Usage::Type.number())
            }
            Target::Lambda(call) => {
                let method = constants.class.lambda(call)?.ok_or(Malformed::Invalid("a bad lambda"))?;
                if let Some(owner) = class_in(result_of(&pool.text(method.owner)?)).map(ClassName::of) {
                    let member = constants.want(method)?;
                    self.referring.push(Referring { place, owner, member, usage_number: site.usage_number });
                }
                return Ok(());
            }
            Target::Class(class) => match constants.plain_class(class)? {
                Some(name) => (Some(name), site.usage_number),
                None => (element_of(constants.class, class)?, Usage::Type.number()),
            },
            Target::Dotted(text) => (Some(ClassName::of(&pool.text(text)?.replace('.', "/"))), site.usage_number),
            Target::ReactiveMark => (Some(ClassName::of(REACTIVE_MARKER_CLASS)), site.usage_number),
            Target::Descriptor(text) => (class_in(result_of(&pool.text(text)?)).map(ClassName::of), site.usage_number),
        };
        if let Some(owner) = class.filter(|&class| class != own_name || usage_number != Usage::Type.number()) {
            self.referring.push(Referring { place, owner, member: NO_MEMBER, usage_number });
        }
        Ok(())
    }

    #[cold]
    fn note_bad_site(&mut self, place: u32, malformed: Malformed) {
        if !self.distinct[place as usize].usage().is_linked() {
            self.in_annotations.get_or_insert(malformed);
            return;
        }
        let first = self.places.iter().take_while(|&&other| other != place).count();
        let member = MemberId::new(self.ends.partition_point(|&end| end as usize <= first));
        if !matches!(self.in_instructions, Some(Defect::Instructions(earlier, _)) if earlier <= member) {
            self.in_instructions = Some(Defect::Instructions(member, malformed));
        }
    }

    /// Gives the references their numbers, and leaves each member one of each use.
    pub fn finish(mut self: Box<Self>, shape: &Shape, signatures: &[Signature]) -> Code {
        self.number_the_distinct(shape, signatures);
        let Self { sites, ends, places, unguarded, kept, seen, .. } = &mut *self;
        let (mut start, mut of_class) = (0, sites.len() as u32);
        kept.clear();
        for end in ends.iter_mut().chain([&mut of_class]) {
            let range = start..*end as usize;
            let guarded = |(site, &place): (&Site, &u32)| Some(unguarded[place as usize]?.behind(site.guards));
            let uses = sites[range.clone()].iter().zip(&places[range.clone()]).filter_map(guarded);
            kept.extend(uses.filter(|&one| seen.insert(one)));
            seen.clear();
            // Clearing takes as long as the set is large, and most methods are small.
            seen.shrink_to(USUAL_USES);
            (start, *end) = (range.end, kept.len() as u32);
        }
        let in_annotations = self.in_annotations.take().map(Defect::Annotations);
        let code = Code::new(&self.ends, &self.kept, self.in_instructions.take().or(in_annotations));
        SPARE.set(Some(self));
        code
    }

    fn number_the_distinct(&mut self, shape: &Shape, signatures: &[Signature]) {
        self.unguarded.clear();
        self.unguarded.resize(self.distinct.len(), None);
        let key =
            |one: &Referring| Reference::key(one.owner, signatures.get(one.member as usize).copied(), one.usage_number);
        let keys: Vec<u64> = self.referring.iter().map(key).collect();
        for (one, reference) in self.referring.iter().zip(Reference::of_all(&keys)) {
            self.unguarded[one.place as usize] = Some(Use::new(Used::Reference(reference), Guards::default()));
        }
        for &(place, method) in &self.own_members {
            if let Usage::Call { dispatch, .. } = self.distinct[place as usize].usage() {
                let is_virtual = dispatch == Dispatch::Virtual && shape.members[method.index()].is_virtual();
                let call = Use::new(Used::OwnMethod { method, is_virtual }, Guards::default());
                self.unguarded[place as usize] = Some(call);
            }
        }
    }
}

/// The class that an array holds.
fn element_of(class: &ClassFile, array: Constant) -> Result<Option<ClassName>, Malformed> {
    Ok(class_in(&class.pool.class_name(array)?).map(ClassName::of))
}
