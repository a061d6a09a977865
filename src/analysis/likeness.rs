//! How two copies of a class or resource compare.

use crate::classfile::descriptor::member_to_java;
use crate::classfile::{ClassFile, Flags, Member};
use crate::model::Kind;
use crate::model::name::{dotted, simple_name};
use crate::source::decode_text;
use crate::world::{Item, World};
use std::collections::BTreeSet;
use std::time::Duration;

/// Mildest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Identical,
    /// Callers link to either, but behaviour may differ.
    Differs,
    /// Supertypes, or public or protected members, differ.
    Api,
}

const VISIBLE: u16 = Flags::PUBLIC | Flags::PROTECTED;
const MODIFIERS: [(u16, &str); 6] = [
    (Flags::PUBLIC, "public "),
    (Flags::PROTECTED, "protected "),
    (Flags::PRIVATE, "private "),
    (Flags::ABSTRACT, "abstract "),
    (Flags::STATIC, "static "),
    (Flags::FINAL, "final "),
];
/// The flags that can make linking fail.
const LINKED: u16 = VISIBLE | Flags::PRIVATE | Flags::ABSTRACT | Flags::STATIC | Flags::FINAL | Flags::INTERFACE;

pub fn is_identical(world: &World, one: Item, other: Item) -> bool {
    let (first, second) = (world.listing(one), world.listing(other));
    match (first.crc(one.entry), second.crc(other.entry)) {
        (Some(a), Some(b)) => a == b && first.size(one.entry) == second.size(other.entry),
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
        (Ok(a), Ok(b)) if same_shape(a, b) && !differing_members(a, b).any(|member| member.flags.has(VISIBLE)) => {
            Relation::Differs
        }
        (Err(_), Err(_)) => Relation::Differs,
        _ => Relation::Api,
    }
}

/// The same kind of type, with the same supertypes.
pub fn same_shape(a: &ClassFile, b: &ClassFile) -> bool {
    (a.flags.0 ^ b.flags.0) & LINKED == 0
        && a.superclass() == b.superclass()
        && a.interfaces().collect::<BTreeSet<_>>() == b.interfaces().collect()
}

/// The members that one has and the other lacks or declares otherwise.
pub fn differing_members<'a>(a: &'a ClassFile, b: &'a ClassFile) -> impl Iterator<Item = Member<'a>> {
    let unmatched = |one: &'a ClassFile, other: &'a ClassFile| {
        one.members().filter(move |member| {
            other
                .member(member.name, member.descriptor)
                .is_none_or(|twin| (twin.flags.0 ^ member.flags.0) & LINKED != 0)
        })
    };
    unmatched(a, b).chain(unmatched(b, a)).filter(|member| member.name != "<clinit>")
}

fn modifiers(flags: u16) -> String {
    MODIFIERS.iter().filter(|(bit, _)| flags & bit != 0).map(|(_, word)| *word).collect()
}

/// `public final class`, `public interface`.
pub fn kind_in_java(class: &ClassFile) -> String {
    match class.is_interface() {
        true => modifiers(class.flags.0 & !Flags::ABSTRACT) + "interface",
        false => modifiers(class.flags.0) + "class",
    }
}

/// As it would be declared in `class`.
pub fn member_in_java(class: &ClassFile, member: Member) -> String {
    let java = member_to_java(member.name, member.descriptor);
    modifiers(member.flags.0) + &java.replacen("void <init>", simple_name(class.name()), 1)
}

#[derive(Debug, Clone)]
pub struct Diff {
    pub winner: Item,
    pub shadowed: Item,
    pub relation: Relation,
    /// Declarations of a class, or lines of a text.
    pub only_in_winner: Vec<String>,
    pub only_in_shadowed: Vec<String>,
    /// The winner's form, then the shadowed copy's.
    pub changed: Vec<(String, String)>,
    /// For a text: a unified diff.
    pub lines: Vec<String>,
}

pub fn diff(world: &World, kind: Kind, winner: Item, shadowed: Item) -> Diff {
    let relation = relation(world, kind, winner, shadowed);
    let (only_in_winner, only_in_shadowed, changed, lines) = Default::default();
    let mut diff = Diff { winner, shadowed, relation, only_in_winner, only_in_shadowed, changed, lines };
    match (kind, relation) {
        (_, Relation::Identical) => {}
        (Kind::Resource, _) => compare_resources(world, &mut diff),
        (Kind::Class, _) => match (world.class(winner), world.class(shadowed)) {
            (Ok(a), Ok(b)) => compare_classes(a, b, &mut diff),
            (a, b) => {
                let state = |is_ok| if is_ok { "a valid class file" } else { "not a valid class file" }.to_owned();
                diff.changed.push((state(a.is_ok()), state(b.is_ok())));
            }
        },
    }
    diff
}

fn compare_classes(a: &ClassFile, b: &ClassFile, diff: &mut Diff) {
    let facts = |class: &ClassFile| {
        let version = format!("class file version {} (Java {})", class.major, class.release());
        [version, kind_in_java(class), format!("extends {}", dotted(class.superclass().unwrap_or("nothing")))]
    };
    diff.changed.extend(facts(a).into_iter().zip(facts(b)).filter(|(one, other)| one != other));
    for (one, other, only) in [(a, b, &mut diff.only_in_winner), (b, a, &mut diff.only_in_shadowed)] {
        let own = one.interfaces().filter(|name| other.interfaces().all(|theirs| theirs != *name));
        only.extend(own.map(|name| format!("implements {}", dotted(name))));
        let is_written = |member: &Member| member.flags.has(VISIBLE) || !member.flags.has(Flags::SYNTHETIC);
        let mut own: Vec<Member> =
            one.members().filter(|member| member.name != "<clinit>").filter(is_written).collect();
        own.retain(|member| other.member(member.name, member.descriptor).is_none());
        own.sort_by_key(|member| (!member.flags.has(VISIBLE), *member));
        only.extend(own.into_iter().map(|member| member_in_java(one, member)));
    }
    for member in a.members() {
        let twin =
            b.member(member.name, member.descriptor).filter(|twin| (twin.flags.0 ^ member.flags.0) & LINKED != 0);
        diff.changed.extend(twin.map(|twin| (member_in_java(a, member), member_in_java(b, twin))));
    }
}

fn compare_resources(world: &World, diff: &mut Diff) {
    let [one, other] = [diff.winner, diff.shadowed].map(|item| world.read(item).unwrap_or_default());
    let [before, after] = [&one, &other].map(|bytes| decode_text(bytes).replace("\r\n", "\n"));
    if before.contains('\0') || after.contains('\0') {
        let size = |bytes: &[u8]| format!("binary, {}", super::count(bytes.len(), "byte"));
        return diff.changed.push((size(&one), size(&other)));
    }
    let compared = similar::TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(&before, &after);
    for change in compared.iter_all_changes() {
        let line = change.value().trim_end_matches('\n').to_owned();
        match change.tag() {
            similar::ChangeTag::Delete => diff.only_in_winner.push(line),
            similar::ChangeTag::Insert => diff.only_in_shadowed.push(line),
            similar::ChangeTag::Equal => {}
        }
    }
    diff.lines = compared.unified_diff().missing_newline_hint(false).to_string().lines().map(str::to_owned).collect();
}
