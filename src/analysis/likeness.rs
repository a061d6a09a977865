//! How two copies of a class or resource compare.

use super::code::{ClassIn, CodeComparison, compare_code};
use crate::classfile::Flags;
use crate::facts::{ClassName, Member, Shape};
use crate::files::decode_text;
use crate::model::Kind;
use crate::model::name::around_anonymous;
use crate::search::MemberName;
use crate::world::{Item, World};
use std::collections::{BTreeMap, BTreeSet};

/// Mildest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Identical,
    /// Callers link to either, but behaviour may differ.
    Differs,
    /// Supertypes, or public or protected members, differ.
    Api,
}

const VISIBLE: Flags = Flags::PUBLIC.union(Flags::PROTECTED);
/// Finding the shortest diff takes time by the square of the lines that differ. Past this many, order is ignored.
const MAX_LINES_ALIGNED: usize = 10_000;

pub fn is_identical(world: &World, one: Item, other: Item) -> bool {
    let (first, second) = (world.listing(one), world.listing(other));
    match (first.crc(one.entry), second.crc(other.entry)) {
        (Some(a), Some(b)) => a == b && first.size(one.entry) == second.size(other.entry),
        _ if first.copy_group(one.entry).is_some() => first.copy_group(one.entry) == second.copy_group(other.entry),
        _ if first.captured().or(second.captured()).is_some() => {
            first.checksum(one.entry).is_some_and(|sum| Some(sum) == second.checksum(other.entry))
        }
        _ => matches!((world.read(one), world.read(other)), (Ok(a), Ok(b)) if a == b),
    }
}

pub fn relation(world: &World, kind: Kind, one: Item, other: Item) -> Relation {
    if is_identical(world, one, other) {
        return Relation::Identical;
    }
    if kind == Kind::Resource {
        return Relation::Differs;
    }
    match (world.class(one), world.class(other)) {
        (Ok(a), Ok(b))
            if same_shape(a, b) && !differing_members(a, b).any(|member| member.flags.intersects(VISIBLE)) =>
        {
            Relation::Differs
        }
        (Err(_), Err(_)) => Relation::Differs,
        _ => Relation::Api,
    }
}

/// The same kind of type, with the same supertypes.
fn same_shape(a: &Shape, b: &Shape) -> bool {
    let interfaces = |class: &Shape| class.interfaces().iter().copied().collect::<BTreeSet<_>>();
    kind_of(a) == kind_of(b)
        && a.superclass == b.superclass
        && (a.interfaces() == b.interfaces() || interfaces(a) == interfaces(b))
}

/// The flags that linking looks at. Nothing extends an anonymous class, which only javac 8 makes final.
fn kind_of(class: &Shape) -> Flags {
    let is_anonymous = around_anonymous(class.name.as_str()).is_some();
    if is_anonymous { class.flags.linked() - Flags::FINAL } else { class.flags.linked() }
}

/// The members that one has and the other lacks or declares otherwise.
fn differing_members<'a>(a: &'a Shape, b: &'a Shape) -> impl Iterator<Item = &'a Member> {
    let unmatched = |one: &'a Shape, other: &'a Shape| {
        one.members.iter().filter(move |member| {
            other.member(member.signature).is_none_or(|twin| !twin.flags.links_like(member.flags))
        })
    };
    unmatched(a, b).chain(unmatched(b, a)).filter(|member| member.name() != "<clinit>")
}

/// One thing that a copy has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Aspect {
    Validity(bool),
    /// The class file's major version.
    Version(u16),
    /// The class's flags, of which only those count that linking looks at.
    Kind(Flags),
    Extends(Option<ClassName>),
    Implements(ClassName),
    Member(ClassName, Member),
    /// A file that is no text, with its size.
    Binary(usize),
    /// A file whose contents are not available, with the cause.
    Unread(String),
    Line(String),
}

/// What two copies declare differently. For a resource, its lines stand in for declarations.
#[derive(Debug, Clone, Default)]
pub struct Declarations {
    pub only_in_first: Vec<Aspect>,
    pub only_in_second: Vec<Aspect>,
    /// The first copy's form, then the second's.
    pub changed: Vec<(Aspect, Aspect)>,
}

impl Declarations {
    pub fn are_equal_but_for_the_version(&self) -> bool {
        self.only_in_first.is_empty()
            && self.only_in_second.is_empty()
            && self.changed.iter().all(|(aspect, _)| matches!(aspect, Aspect::Version(_)))
    }
}

#[derive(Debug, Clone)]
pub struct Diff {
    pub winner: Item,
    pub shadowed: Item,
    pub relation: Relation,
    /// The winner is the first copy.
    pub declarations: Declarations,
    /// `None` for a resource.
    pub code: Option<CodeComparison>,
    /// For a text that is not too long: a unified diff.
    pub lines: Vec<String>,
}

impl Diff {
    /// Only what concerns the members of one name.
    pub fn of_member(mut self, class: &str, wanted: &MemberName) -> Self {
        let is_wanted =
            |one: &Aspect| matches!(one, Aspect::Member(_, member) if wanted.matches(class, member.signature));
        self.declarations.changed.retain(|(one, _)| is_wanted(one));
        self.declarations.only_in_first.retain(is_wanted);
        self.declarations.only_in_second.retain(is_wanted);
        if let Some(CodeComparison::Differs(changed)) = &self.code {
            let own = changed.iter().filter(|one| one.signature.is_some_and(|member| wanted.matches(class, member)));
            self.code = Some(CodeComparison::of(own.cloned().collect()));
        }
        self
    }
}

pub fn diff(world: &World, kind: Kind, winner: Item, shadowed: Item) -> Diff {
    let mut diff = Diff {
        winner,
        shadowed,
        relation: relation(world, kind, winner, shadowed),
        declarations: Declarations::default(),
        code: (kind == Kind::Class).then_some(CodeComparison::Same),
        lines: Vec::new(),
    };
    match (kind, diff.relation) {
        (_, Relation::Identical) => {}
        (Kind::Resource, _) => compare_resources(world, &mut diff),
        (Kind::Class, _) => {
            let [first, second] = [winner, shadowed].map(|item| ClassIn { world, item });
            (diff.declarations, diff.code) = (compare_declarations(first, second), Some(compare_code(first, second)));
        }
    }
    diff
}

pub fn compare_declarations(first: ClassIn, second: ClassIn) -> Declarations {
    let mut diff = Declarations::default();
    let (a, b) = match (first.world.class(first.item), second.world.class(second.item)) {
        (Ok(a), Ok(b)) => (a, b),
        (a, b) => {
            return Declarations { changed: vec![(Aspect::Validity(a.is_ok()), Aspect::Validity(b.is_ok()))], ..diff };
        }
    };
    let head =
        |class: &Shape| [Aspect::Version(class.major), Aspect::Kind(kind_of(class)), Aspect::Extends(class.superclass)];
    diff.changed.extend(head(a).into_iter().zip(head(b)).filter(|(one, other)| one != other));
    diff.only_in_first = only_in(a, b);
    diff.only_in_second = only_in(b, a);
    for &member in a.members.iter().filter(|member| is_written(member)) {
        let twin = b.member(member.signature).filter(|twin| !twin.flags.links_like(member.flags));
        diff.changed.extend(twin.map(|twin| (Aspect::Member(a.name, member), Aspect::Member(b.name, twin))));
    }
    diff
}

/// False for what only the compiler knows of.
fn is_written(member: &Member) -> bool {
    member.name() != "<clinit>" && (member.flags.intersects(VISIBLE) || !member.flags.intersects(Flags::SYNTHETIC))
}

fn only_in(one: &Shape, other: &Shape) -> Vec<Aspect> {
    let interfaces =
        one.interfaces().iter().filter(|name| !other.interfaces().contains(name)).map(|&name| Aspect::Implements(name));
    let mut own: Vec<Member> = one
        .members
        .iter()
        .copied()
        .filter(is_written)
        .filter(|member| other.member(member.signature).is_none())
        .collect();
    own.sort_by_key(|member| (!member.flags.intersects(VISIBLE), *member));
    interfaces.chain(own.into_iter().map(|member| Aspect::Member(one.name, member))).collect()
}

fn compare_resources(world: &World, diff: &mut Diff) {
    let [one, other] = match [diff.winner, diff.shadowed].map(|item| world.contents(item)) {
        [Ok(one), Ok(other)] => [one, other],
        contents => {
            let [one, other] = contents.map(|read| {
                read.map_or_else(|error| Aspect::Unread(error.to_string()), |bytes| Aspect::Binary(bytes.len()))
            });
            return diff.declarations.changed.push((one, other));
        }
    };
    let [before, after] = [&one, &other].map(|bytes| decode_text(bytes).replace("\r\n", "\n"));
    if before.contains('\0') || after.contains('\0') {
        return diff.declarations.changed.push((Aspect::Binary(one.len()), Aspect::Binary(other.len())));
    }
    if before.lines().count().max(after.lines().count()) > MAX_LINES_ALIGNED {
        (diff.declarations.only_in_first, diff.declarations.only_in_second) =
            (surplus_lines(&before, &after), surplus_lines(&after, &before));
        return;
    }
    let compared = similar::TextDiff::from_lines(&before, &after);
    for change in compared.iter_all_changes() {
        let line = Aspect::Line(change.value().trim_end_matches('\n').to_owned());
        match change.tag() {
            similar::ChangeTag::Delete => diff.declarations.only_in_first.push(line),
            similar::ChangeTag::Insert => diff.declarations.only_in_second.push(line),
            similar::ChangeTag::Equal => {}
        }
    }
    diff.lines = compared.unified_diff().missing_newline_hint(false).to_string().lines().map(str::to_owned).collect();
}

/// The lines that `one` has more often than `other`.
fn surplus_lines(one: &str, other: &str) -> Vec<Aspect> {
    let mut unmatched: BTreeMap<&str, usize> = BTreeMap::new();
    other.lines().for_each(|line| *unmatched.entry(line).or_default() += 1);
    let mut surplus = Vec::new();
    for line in one.lines() {
        match unmatched.get_mut(line) {
            Some(left @ 1..) => *left -= 1,
            _ => surplus.push(Aspect::Line(line.to_owned())),
        }
    }
    surplus
}
