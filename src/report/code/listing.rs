//! A class with its code, for `cat --code` and the Code tab.

use super::declarations;
use super::rows::{Role, Row, add_member, label_among, with_lambdas};
use crate::analysis::code::grep::strings_in;
use crate::analysis::code::references::References;
use crate::analysis::code::sources::{SourceFile, source_of};
use crate::classfile::disassembly::signature::Names;
use crate::classfile::disassembly::{Class, Member, MemberRef, Operand, Value};
use crate::classfile::{Malformed, descriptor};
use crate::facts::Signature;
use crate::model::PathText;
use crate::report::Line;
use crate::search::MemberName;
use crate::world::{Item, World};

/// Where an instruction's label starts, after the number of its source line.
pub(super) const CODE_COLUMN: usize = 13;

/// Why a class has no listing.
#[derive(Debug, thiserror::Error)]
pub enum NoCode {
    #[error("{0}")]
    Unread(#[from] std::io::Error),
    #[error("{0}")]
    Damaged(Malformed),
}

/// One line of a listing, with what the explorer needs to open it there or to go on from it.
#[derive(Default)]
pub struct ListedLine {
    pub line: Line,
    pub member: Option<Signature>,
    /// The class that its instruction names, with the member if it names one.
    pub reference: Option<(String, Option<Signature>)>,
    pub strings: Vec<String>,
    pub source_line: Option<u16>,
    pub fails: bool,
}

impl From<Line> for ListedLine {
    fn from(line: Line) -> Self {
        Self { line, ..Self::default() }
    }
}

pub struct Listing<'w> {
    pub world: &'w World,
    pub item: Item,
    pub references: &'w References<'w>,
    pub names: Names,
    /// Lists only the members of this name, with their lambdas.
    pub only: Option<&'w MemberName>,
}

pub fn signature_of(member: &Member) -> Signature {
    Signature::of(&member.name.decoded(), &member.descriptor.decoded())
}

/// The source of a class, by the file name that it records.
pub fn source(world: &World, item: Item) -> Option<SourceFile> {
    let bytes = world.contents(item).unwrap_or_default();
    let file_name = Class::read(&bytes).ok().and_then(|class| class.source_file()).map(|name| name.decoded());
    source_of(world, item, file_name.as_deref())
}

pub fn source_heading(source: &SourceFile) -> Line {
    Line::new().dim("// ").hang().dim(format!("source: {} in {}", source.entry, source.archive.text()))
}

/// The positions of the members to list.
pub(super) fn chosen_members(class: &Class, only: Option<&MemberName>) -> Vec<usize> {
    let all = 0..class.members.len();
    let Some(only) = only else { return all.collect() };
    let named = all.filter(|&at| only.matches(&class.name.decoded(), signature_of(&class.members[at])));
    named.flat_map(|at| with_lambdas(class, at)).collect()
}

impl Listing<'_> {
    pub fn lines(&self) -> Result<Vec<ListedLine>, NoCode> {
        let (world, item) = (self.world, self.item);
        let bytes = world.contents(item)?;
        let class = Class::read(&bytes).map_err(NoCode::Damaged)?;
        let source = source_of(world, item, class.source_file().map(|name| name.decoded()).as_deref());
        let source_lines: Vec<&str> = source.iter().flat_map(|source| source.text.lines()).collect();

        let placed = &world.roots[item.root];
        let place = if self.names == Names::Qualified { placed.root.source.to_string() } else { placed.label.clone() };
        let release = world.class(item).map(|shape| format!(", for Java {}", shape.release())).unwrap_or_default();
        let mut heading = vec![Line::new().dim(format!("// {place}{release}"))];
        heading.extend(source.as_ref().map(source_heading));
        heading.extend(
            declarations::annotations(&class, &class.attributes, self.names)
                .unwrap_or_else(|cause| vec![Line::new().bad(format!("✗ its annotations are damaged: {cause}"))]),
        );
        heading.push(declarations::of_class(&class, self.names));
        let mut lines: Vec<ListedLine> = heading.into_iter().map(ListedLine::from).collect();
        let mut follows_a_plain_field = false;
        for at in chosen_members(&class, self.only) {
            let mut rows = Vec::new();
            add_member(&mut rows, &class, at, self.names);
            let is_plain_field = rows.len() == 1 && !class.members[at].is_method();
            if !(std::mem::replace(&mut follows_a_plain_field, is_plain_field) && is_plain_field) {
                lines.push(Line::new().into());
            }
            self.add_rows(&mut lines, signature_of(&class.members[at]), &rows, &source_lines);
        }
        Ok(lines)
    }

    fn add_rows(&self, lines: &mut Vec<ListedLine>, member: Signature, rows: &[Row], source: &[&str]) {
        let mut labelled: Vec<usize> = rows.iter().flat_map(|row| &row.targets).map(|&(_, target)| target).collect();
        labelled.sort_unstable();
        labelled.dedup();
        let mut current_line = None;
        for (at, row) in rows.iter().enumerate() {
            let text = row.labelled(label_among(&labelled, at), |target| label_among(&labelled, target));
            let mut listed = ListedLine { member: Some(member), source_line: row.line, ..ListedLine::default() };
            if row.is_declaration() {
                lines.push(ListedLine { line: Line::indented(2).join(text).hanging_at(6), ..listed });
                continue;
            }
            let new_line = row.line.filter(|&line| current_line.replace(line) != Some(line));
            let mut gutter = gutter(new_line);
            if let Some(code) = new_line.and_then(|line| source.get(usize::from(line).checked_sub(1)?)) {
                let line = std::mem::replace(&mut gutter, self::gutter(None)).dim("// ").hang().dim(code.trim());
                lines.push(ListedLine { line, member: Some(member), ..ListedLine::default() });
            }
            listed.line = gutter.join(text).hanging_at(CODE_COLUMN + 7);
            if let Role::Instruction(instruction) = &row.role {
                listed.reference = reference_of(&instruction.operand);
                listed.strings =
                    if let Operand::Value(value) = &instruction.operand { strings_in(value) } else { Vec::new() };
            }
            let failure =
                listed.reference.as_ref().and_then(|(owner, used)| self.references.failure(Some(member), owner, *used));
            if let Some(link) = failure {
                (listed.fails, listed.line) = (true, listed.line.bad(format!("  ✗ {}", link.java_error(self.world))));
            }
            lines.push(listed);
        }
    }
}

pub(super) fn gutter(line: Option<u16>) -> Line {
    Line::indented(4).dim(line.map(|line| format!("line {line}")).unwrap_or_default()).pad_to(CODE_COLUMN)
}

fn reference_of(operand: &Operand) -> Option<(String, Option<Signature>)> {
    let of_member = |member: &MemberRef| {
        let signature = Signature::of(&member.name.decoded(), &member.descriptor.decoded());
        Some((member.owner.to_string(), Some(signature))).filter(|(owner, _)| !owner.starts_with('['))
    };
    match operand {
        Operand::Member(member) | Operand::Value(Value::Handle(_, member)) => of_member(member),
        Operand::Class(name) | Operand::Array(name, _) | Operand::Value(Value::Class(name)) => {
            let name = name.decoded();
            Some((if name.starts_with('[') { descriptor::class_in(&name)? } else { &name }.to_owned(), None))
        }
        Operand::Value(Value::Dynamic(call)) => call.arguments.iter().find_map(|argument| match argument {
            Value::Handle(_, member) => of_member(member),
            _ => None,
        }),
        _ => None,
    }
}

/// The source line at which a method's code starts.
pub fn first_line_of(world: &World, item: Item, method: Signature) -> Option<u16> {
    let bytes = world.contents(item).ok()?;
    let class = Class::read(&bytes).ok()?;
    let code = class.code(class.members.iter().find(|member| signature_of(member) == method)?).ok()??;
    class.debug_data(&code).line_at(0)
}
