//! Finds methods and fields by name: `#name` in every class, `Class#name` in the classes that match.

use super::{Found, Hit, is_jdk_internal};
use crate::classfile::Flags;
use crate::classfile::disassembly::signature::{self, Names};
use crate::facts::{Member, Signature};
use crate::model::name::{class_of_file, package_of, simple_name};
use crate::model::{Kind, LoaderId};
use crate::resolve::{copies, find};
use crate::world::{Item, RootId, World};
use rayon::prelude::*;

/// How many of the classes that match `Class` in `Class#name` are looked into.
pub const MAX_CLASSES: usize = 50;

/// A member as people write it: `rate`, or `rate(String, int)` for one of several overloads.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MemberName {
    pub name: String,
    /// Without their packages.
    parameters: Option<Vec<String>>,
}

impl MemberName {
    /// Splits `a.b.C#rate` into the class, which may be empty, and the member.
    pub fn split(typed: &str) -> Option<(&str, Self)> {
        let (class, member) = typed.trim().trim_matches(['"', '\'']).split_once('#')?;
        let (name, parameters) = member.split_once('(').map_or((member, None), |(name, rest)| (name, Some(rest)));
        let simple = |one: &str| one.trim().replace("...", "[]").rsplit('.').next().unwrap_or_default().to_owned();
        let listed =
            |list: &str| list.trim_end_matches(')').split(',').map(simple).filter(|one| !one.is_empty()).collect();
        Some((class.trim(), Self { name: name.trim().to_owned(), parameters: parameters.map(listed) }))
    }

    /// A constructor answers to `<init>` and to the name of its class.
    pub fn matches(&self, class: &str, member: Signature) -> bool {
        (member.name() == self.name || (member.is_constructor() && simple_name(class) == self.name))
            && self.takes(member)
    }

    fn takes(&self, member: Signature) -> bool {
        let declared = || signature::parse(&member.descriptor(), Names::Simple)?.parameters;
        self.parameters.is_none() || self.parameters == declared()
    }

    fn fit(&self, member: Member) -> Option<Fit> {
        let (own, wanted) = (member.name().as_bytes(), self.name.as_bytes());
        let is_generated = member.flags.intersects(Flags::SYNTHETIC) || own == b"<clinit>";
        let position = || {
            (0..=own.len().checked_sub(wanted.len())?)
                .find(|&at| own[at..][..wanted.len()].eq_ignore_ascii_case(wanted))
        };
        let fit = match position()? {
            _ if own == wanted => Fit::Exact,
            _ if is_generated => return None,
            _ if own.len() == wanted.len() => Fit::OtherCase,
            0 => Fit::Start,
            _ => Fit::Inside,
        };
        self.takes(member.signature).then_some(fit)
    }
}

/// The best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    OtherCase,
    Start,
    Inside,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MemberHit {
    /// The copy that declares it: one that is loaded, unless only another has the member.
    pub class: Item,
    pub member: Signature,
    /// The part of the query that is in the member's name.
    pub matched: String,
}

/// Lower is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'w> {
    fit: Fit,
    /// The place of its class among those that match the query.
    class_rank: usize,
    is_hidden: bool,
    is_nested: bool,
    /// A relocated copy of a library is deeper than the original.
    package_depth: usize,
    class_name: &'w str,
    member: Signature,
    is_shadowed: bool,
    class: Item,
}

/// The best `limit` members, in the classes that `among` found or else in all. The latter reads every class.
pub fn find_members(
    world: &World,
    initiators: &[LoaderId],
    among: Option<&[Hit]>,
    wanted: &MemberName,
    limit: usize,
) -> Vec<MemberHit> {
    let in_class = |class: Item, class_rank: usize| {
        let class_name = world.class_name(class);
        let members = world.class(class).into_iter().flat_map(|shape| &shape.members);
        members.filter_map(move |&member| {
            Some(Rank {
                fit: wanted.fit(member)?,
                class_rank,
                is_hidden: !member.flags.intersects(Flags::PUBLIC)
                    || member.flags.intersects(Flags::SYNTHETIC)
                    || is_jdk_internal(world, class.root, package_of(class_name)),
                is_nested: class_name.contains('$'),
                package_depth: package_of(class_name).matches('/').count(),
                class_name,
                member: member.signature,
                is_shadowed: initiators.iter().all(|&from| find(world, from, Kind::Class, class_name) != Some(class)),
                class,
            })
        })
    };
    let in_root = |root: RootId| {
        let listing = world.roots[root].listing.iter();
        let classes = listing.flat_map(|it| it.distinct().filter(|&entry| class_of_file(it.name(entry)).is_some()));
        best(classes.flat_map(|entry| in_class(Item { root, entry }, 0)).collect(), limit)
    };
    let ranked = match among {
        Some(hits) => {
            let classes = hits
                .iter()
                .zip(0..)
                .flat_map(|(hit, rank)| copies_of(world, hit).into_iter().map(move |it| (it, rank)));
            classes.flat_map(|(class, rank)| in_class(class, rank)).collect()
        }
        None => Vec::from_iter(world.roots.indices()).into_par_iter().with_max_len(1).flat_map_iter(in_root).collect(),
    };
    let hit = |rank: Rank| MemberHit { class: rank.class, member: rank.member, matched: wanted.name.clone() };
    best(ranked, limit).into_iter().map(hit).collect()
}

/// Of the copies of one member, it keeps those that are loaded, or else the first.
fn best(mut ranked: Vec<Rank>, limit: usize) -> Vec<Rank> {
    ranked.sort_unstable();
    ranked.dedup_by(|later, first| {
        later.is_shadowed && (later.class_name, later.member) == (first.class_name, first.member)
    });
    ranked.truncate(limit);
    ranked
}

fn copies_of(world: &World, hit: &Hit) -> Vec<Item> {
    match &hit.found {
        Found::Name(name) if name.kind == Kind::Class => copies(world, Kind::Class, &name.path),
        _ => Vec::new(),
    }
}

/// The member that a query such as `SparkContext.runJob`, `Tax::rate` or a stack frame names after its class, and the
/// source line if it has one.
pub fn member_after_class(query: &str) -> Option<(&str, Option<u16>)> {
    let (call, place) = query.split_once('(').unwrap_or((query, ""));
    let (_, name) = call.trim_end_matches([';', ' ']).rsplit_once(['.', ':'])?;
    let line = place.split_once(')').and_then(|(file, _)| file.rsplit_once(':')?.1.parse().ok());
    Some((name, line))
}
