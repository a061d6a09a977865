//! Methods and fields that a search found, in words and as JSON.

use crate::analysis::duplicates::can_shadow;
use crate::classfile::descriptor::member_to_java;
use crate::classfile::disassembly::signature::{self, Names};
use crate::facts::Signature;
use crate::model::name::{dotted, package_of, simple_name};
use crate::model::{Kind, Name};
use crate::report::{Line, json, wording};
use crate::resolve::{find, is_a_guess};
use crate::search::MemberHit;
use crate::world::{Item, World};
use serde::Serialize;

const WIDEST_NAME: usize = 90;

/// `shop.Tax#rate`, which `cat` and `diff` take as it is.
pub fn with_member(name: &Name, member: Option<Signature>) -> Line {
    let shown = name.to_string();
    let (package, simple) = shown.split_at(shown.len() - simple_name(&name.path).len());
    Line::new().dim(package).plain(simple).plain(member.map(|member| format!("#{}", member.name())).unwrap_or_default())
}

/// True only if its own loader is known to take another root's copy.
pub fn is_shadowed(world: &World, item: Item) -> bool {
    let (name, loader) = (Name::of_file(world.file_name(item)), world.loader_of(item));
    (name.kind == Kind::Class || can_shadow(&name.path))
        && !world.is_unplaced(loader)
        && !is_a_guess(world, loader, name.kind, &name.path)
        && find(world, loader, name.kind, &name.path).is_some_and(|winner| winner.root != item.root)
}

pub fn shadowed_mark(world: &World, item: Item) -> Line {
    Line::new().warn(if is_shadowed(world, item) { "shadowed" } else { "" })
}

/// `Tax#rate(String)`, followed by the package, which is the first to be cut.
pub fn short_name(world: &World, hit: &MemberHit) -> Line {
    let class = world.class_name(hit.class);
    after(Line::new().plain(simple_name(class)), hit).dim(format!("  {}", dotted(package_of(class))))
}

/// The member's name and parameters after its class.
fn after(class: Line, hit: &MemberHit) -> Line {
    let parameters = signature::parse(&hit.member.descriptor(), Names::Simple).and_then(|parsed| parsed.parameters);
    let parameters = parameters.map(|parameters| format!("({})", parameters.join(", "))).unwrap_or_default();
    class.dim("#").join(Line::new().strong(hit.member.name()).marking(&hit.matched)).plain(parameters)
}

pub fn place(world: &World, hit: &MemberHit) -> Line {
    Line::new().dim(world.label(hit.class)).beside(shadowed_mark(world, hit.class))
}

pub fn lines(world: &World, hits: &[MemberHit]) -> Vec<Line> {
    let names: Vec<Line> =
        hits.iter().map(|hit| after(with_member(&Name::class(world.class_name(hit.class)), None), hit)).collect();
    let column = names.iter().map(Line::width).max().unwrap_or(0).min(WIDEST_NAME) + 2;
    names.into_iter().zip(hits).map(|(name, hit)| name.tab_to(column).join(place(world, hit))).collect()
}

#[derive(Serialize)]
pub struct MemberRecord<'a> {
    name: String,
    kind: &'static str,
    member: String,
    loader: &'a str,
    root: String,
    shadowed: bool,
}

pub fn record<'a>(world: &'a World, hit: &MemberHit) -> MemberRecord<'a> {
    MemberRecord {
        name: wording::class(world, hit.class),
        kind: if hit.member.is_method() { "method" } else { "field" },
        member: member_to_java(hit.member.name(), &hit.member.descriptor()),
        loader: wording::loader_of(world, hit.class),
        root: json::path(world, hit.class.root),
        shadowed: is_shadowed(world, hit.class),
    }
}
