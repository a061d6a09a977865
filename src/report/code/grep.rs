//! The matches of `grep`, in words and as JSON.

use super::members::{shadowed_mark, with_member};
use crate::analysis::code::grep::{Match, Pattern};
use crate::classfile::descriptor::member_to_java;
use crate::model::Name;
use crate::report::{Line, Tone, json};
use crate::world::World;
use serde::Serialize;

/// So many columns are shown on each side of the match.
const CONTEXT: usize = 100;

/// `shop.Tax#rate:12`, or `logging.properties:3`.
pub fn place(world: &World, found: &Match) -> Line {
    let name = Name::of_file(world.file_name(found.item));
    with_member(&name, found.member).dim(found.line.map(|line| format!(":{line}")).unwrap_or_default())
}

pub fn root(world: &World, found: &Match) -> Line {
    Line::new().accent(world.label(found.item)).beside(shadowed_mark(world, found.item))
}

/// With the match set off, and at most `context_before` columns in front of it.
pub fn text(found: &Match, pattern: &Pattern, context_before: usize) -> Line {
    let range = pattern.find_in(&found.text).unwrap_or(0..0);
    let before = Line::new().plain(found.text[..range.start].trim_start()).clipped_left(context_before);
    let after = Line::new().plain(found.text[range.end..].trim_end()).clipped(CONTEXT);
    before.with(Tone::Match, &found.text[range]).join(after)
}

pub fn line(world: &World, found: &Match, pattern: &Pattern) -> Line {
    let start = root(world, found).plain("  ").join(place(world, found)).plain("  ");
    start.join(text(found, pattern, CONTEXT)).hanging_at(4)
}

#[derive(Serialize)]
pub struct MatchRecord<'a> {
    name: String,
    kind: &'static str,
    member: Option<String>,
    line: Option<usize>,
    root: String,
    text: &'a str,
    shadowed: bool,
}

pub fn record<'a>(world: &World, found: &'a Match) -> MatchRecord<'a> {
    let name = Name::of_file(world.file_name(found.item));
    MatchRecord {
        kind: json::kind(&name),
        name: name.to_string(),
        member: found.member.map(|member| member_to_java(member.name(), &member.descriptor())),
        line: found.line,
        root: json::path(world, found.item.root),
        text: &found.text,
        shadowed: super::members::is_shadowed(world, found.item),
    }
}
