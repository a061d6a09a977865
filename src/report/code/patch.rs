//! What a patch changes: a line for each class and file, with the members of each class below it.

use super::comparison::{self, Layout};
use super::records::CodeRecord;
use crate::analysis::code::patch::{ChangedFile, Patch};
use crate::analysis::code::{ClassIn, CodeComparison, Presence};
use crate::analysis::compare::{Both, Side};
use crate::analysis::likeness::Aspect;
use crate::model::Name;
use crate::report::diff::aspect;
use crate::report::{Line, count, json, some_of};
use crate::world::World;
use serde::Serialize;

const MAX_FILES: usize = 100;
const MAX_MEMBERS: usize = 12;
const MEMBER_COLUMN: usize = 13;

/// How much of each class is shown.
#[derive(Clone, Copy)]
pub enum Detail<'a> {
    /// The members that changed, up to a limit.
    Brief,
    Members,
    Code(Layout<'a>),
}

fn word(file: &ChangedFile) -> &'static str {
    match (file.copies.old, file.copies.new) {
        (None, _) => "added",
        (_, None) => "removed",
        _ => "changed",
    }
}

/// `2 classes changed, 1 class added and 1 file changed`.
fn totals(patch: &Patch) -> String {
    let kinds = [(true, "class"), (false, "file")]
        .into_iter()
        .flat_map(|kind| ["changed", "added", "removed"].map(|verb| (kind, verb)));
    let parts = kinds.filter_map(|((is_class, noun), verb)| {
        let number = patch.files.iter().filter(|file| file.is_class() == is_class && word(file) == verb).count();
        (number > 0).then(|| format!("{} {verb}", count(number, noun)))
    });
    Some(some_of(parts, usize::MAX))
        .filter(|totals| !totals.is_empty())
        .unwrap_or("No declaration or code changed".into())
}

pub fn lines(worlds: Both<&World>, patch: &Patch, detail: Detail) -> Vec<Line> {
    let mut lines = vec![Line::new().strong(totals(patch))];
    let limit = if matches!(detail, Detail::Brief) { MAX_FILES } else { usize::MAX };
    for file in patch.files.iter().take(limit) {
        let badge = match (file.copies.old, file.copies.new) {
            (None, _) => Line::indented(2).good("+ added"),
            (_, None) => Line::indented(2).bad("- removed"),
            _ => Line::indented(2).warn("! changed"),
        };
        lines.push(badge.pad_to(MEMBER_COLUMN).hang().plain(Name::of_file(&file.name).to_string()));
        lines.extend(of_class(worlds, file, detail));
    }
    if patch.files.len() > limit {
        lines.push(Line::indented(2).dim(format!("▸ {} more (--all shows everything)", patch.files.len() - limit)));
    }
    if patch.recompiled > 0 {
        let text = format!("▸ {} compiled differently, with the same code", count(patch.recompiled, "class"));
        lines.push(Line::indented(2).dim(text));
    }
    lines
}

fn of_class(worlds: Both<&World>, file: &ChangedFile, detail: Detail) -> Vec<Line> {
    let (Some((declarations, code)), Some(copies)) = (&file.class, file.copies.if_both()) else { return Vec::new() };
    let copies = Side::ALL.map(|side| ClassIn { world: worlds[side], item: copies[side] });
    let member = || Line::indented(MEMBER_COLUMN + 2);
    let removed = |one: &Aspect| member().bad("- ").hang().plain(aspect(one));
    let added = |one: &Aspect| member().good("+ ").hang().plain(aspect(one));
    let redeclared = declarations.changed.iter().filter(|(old, _)| !matches!(old, Aspect::Version(_)));
    let mut lines: Vec<Line> = redeclared.flat_map(|(old, new)| [removed(old), added(new)]).collect();
    lines.extend(declarations.only_in_first.iter().map(removed).chain(declarations.only_in_second.iter().map(added)));
    if let Detail::Code(layout) = detail {
        return [lines, comparison::lines(copies, code, layout), vec![Line::new()]].concat();
    }
    let is_listed = |signature| {
        let mut declared = declarations.only_in_first.iter().chain(&declarations.only_in_second);
        declared.any(|one| matches!(one, Aspect::Member(_, member) if Some(member.signature) == signature))
    };
    let rewritten = code.changed().iter().filter(|one| one.presence == Presence::Both || !is_listed(one.signature));
    lines.splice(..0, rewritten.map(|one| member().warn("! ").hang().plain(one.declaration())));
    if *code == CodeComparison::Unknown {
        lines.push(member().warn("? ").plain("code not compared"));
    }
    if matches!(detail, Detail::Brief) && lines.len() > MAX_MEMBERS + 1 {
        let more = lines.split_off(MAX_MEMBERS).len();
        lines.push(member().dim(format!("▸ {more} more")));
    }
    lines
}

#[derive(Serialize)]
pub struct FileRecord {
    change: String,
    subject: String,
    /// Always `None`. Every line of `compare` has this field.
    from: Option<String>,
    old: Option<String>,
    new: Option<String>,
    added: Vec<String>,
    removed: Vec<String>,
    redeclared: Vec<String>,
    #[serde(flatten)]
    code: CodeRecord,
}

pub fn records(worlds: Both<&World>, patch: &Patch) -> Vec<FileRecord> {
    let record = |file: &ChangedFile| {
        let root = |side: Side| file.copies[side].map(|_| json::path(worlds[side], patch.roots[side]));
        let (declarations, code) = file.class.clone().unzip();
        let declarations = declarations.unwrap_or_default();
        FileRecord {
            change: format!("{}-{}", if file.is_class() { "class" } else { "file" }, word(file)),
            subject: Name::of_file(&file.name).to_string(),
            from: None,
            old: root(Side::Old),
            new: root(Side::New),
            added: declarations.only_in_second.iter().map(aspect).collect(),
            removed: declarations.only_in_first.iter().map(aspect).collect(),
            redeclared: declarations
                .changed
                .iter()
                .map(|(old, new)| format!("{} -> {}", aspect(old), aspect(new)))
                .collect(),
            code: CodeRecord::of(code.as_slice()),
        }
    };
    patch.files.iter().map(record).collect()
}
