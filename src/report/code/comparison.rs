//! The members whose code differs between two copies of a class, side by side where there is room.

use super::alignment::{Alignment, Pair, align, key};
use super::declarations;
use super::listing::{CODE_COLUMN, gutter, signature_of};
use super::rows::{Role, Row, add_member, label_among, with_lambdas};
use crate::analysis::code::{ChangedMember, ClassIn, CodeComparison, Presence};
use crate::classfile::Flags;
use crate::classfile::disassembly::Class;
use crate::classfile::disassembly::signature::Names;
use crate::report::{Line, Tone, count};
use crate::search::MemberName;

/// Below this width, the two copies' rows stand below each other.
const WIDTH_FOR_TWO_COLUMNS: usize = 100;
/// The equal rows that are shown on each side of a difference.
const CONTEXT: usize = 3;
const MARKS: [(&str, Tone); 2] = [("- ", Tone::Bad), ("+ ", Tone::Good)];

#[derive(Clone, Copy, Default)]
pub struct Layout<'a> {
    /// `None` if lines are not wrapped.
    pub width: Option<usize>,
    /// Leaves no equal instruction folded.
    pub all: bool,
    /// The members that the comparison was narrowed to.
    pub only: Option<&'a MemberName>,
}

impl Layout<'_> {
    fn column_width(self) -> Option<usize> {
        self.width.filter(|&width| width >= WIDTH_FOR_TWO_COLUMNS).map(|width| (width - CODE_COLUMN - 1) / 2)
    }
}

/// Why there is no verdict on the code of two copies.
pub fn not_compared(copies: [ClassIn; 2]) -> &'static str {
    match copies.iter().any(|copy| copy.world.listing(copy.item).captured().is_some()) {
        true => "the capture has no digests of it to compare; compare the jars, or capture them again",
        false => "a copy is damaged or cannot be read",
    }
}

/// A section for each member that differs, then one line for the methods that do not.
pub fn lines(copies: [ClassIn; 2], comparison: &CodeComparison, layout: Layout) -> Vec<Line> {
    if *comparison == CodeComparison::Unknown {
        return vec![
            Line::new().warn("? ").hang().plain(format!("The code was not compared: {}.", not_compared(copies))),
        ];
    }
    let class_name = copies[0].world.class_name(copies[0].item);
    let is_wanted = |member| layout.only.is_none_or(|only| only.matches(class_name, member));
    let mut changed: Vec<&ChangedMember> = comparison.changed().iter().collect();
    changed.sort_by_key(|member| member.presence);
    let files = copies.map(|copy| copy.world.contents(copy.item).unwrap_or_default());
    let mut lines = Vec::new();
    match [Class::read(&files[0]), Class::read(&files[1])] {
        [Ok(first), Ok(second)] => {
            let sections = changed.iter().map(|member| section([&first, &second], member, layout));
            lines.extend(
                sections
                    .filter(|section| !section.is_empty())
                    .flat_map(|section| [section, vec![Line::new()]].concat()),
            );
            if let Some(column) = layout.column_width().filter(|_| !lines.is_empty()) {
                let [first, second] =
                    copies.map(|copy| Line::new().strong(copy.world.label(copy.item)).clipped(column - 2));
                lines.insert(
                    0,
                    Line::new().pad_to(CODE_COLUMN + 2).join(first).pad_to(CODE_COLUMN + column + 3).join(second),
                );
            }
        }
        _ => {
            let in_both = changed.iter().filter(|member| member.presence == Presence::Both);
            lines
                .extend(in_both.map(|member| Line::new().warn("! ").plain(member.declaration()).dim("  code differs")));
            lines.extend((!lines.is_empty()).then(|| Line::new().dim("A capture holds no code to show.")));
        }
    }
    let methods = copies[0].world.class(copies[0].item).into_iter().flat_map(|class| &class.members);
    let written =
        methods.filter(|member| member.is_method() && !member.flags.intersects(Flags::SYNTHETIC | Flags::ABSTRACT));
    let same =
        written.filter(|it| is_wanted(it.signature) && changed.iter().all(|one| one.signature != Some(it.signature)));
    let same = Some(same.count()).filter(|&same| same > 0);
    lines.extend(same.map(|same| Line::new().dim(format!("▸ {} with the same code", count(same, "method")))));
    lines
}

fn rows_of<'a>(class: &Class<'a>, member: &ChangedMember, names: Names) -> Vec<Row<'a>> {
    let Some(signature) = member.signature else {
        let annotations = declarations::annotations(class, &class.attributes, names).unwrap_or_default();
        return annotations.into_iter().map(|line| Row::new(usize::MAX, Role::Declaration, line)).collect();
    };
    let (position, mut rows) = (class.members.iter().position(|member| signature_of(member) == signature), Vec::new());
    position.into_iter().flat_map(|at| with_lambdas(class, at)).for_each(|at| add_member(&mut rows, class, at, names));
    rows
}

fn section(classes: [&Class; 2], member: &ChangedMember, layout: Layout) -> Vec<Line> {
    let [simple, qualified] =
        [Names::Simple, Names::Qualified].map(|names| classes.map(|class| rows_of(class, member, names)));
    // The declarations that only one copy has are listed already.
    if member.presence != Presence::Both && simple[0].len() + simple[1].len() == 1 && member.signature.is_some() {
        return Vec::new();
    }
    let keys = [0, 1].map(|side| Vec::from_iter(qualified[side].iter().map(|row| key(classes[side], row))));
    let alignment = align([&simple[0], &simple[1]], [&keys[0], &keys[1]]);
    let targets_of = |side: usize| simple[side].iter().flat_map(|row| &row.targets).map(move |&(_, row)| (side, row));
    let mut labelled: Vec<usize> =
        targets_of(0).chain(targets_of(1)).map(|(side, row)| alignment.pair_of[side][row]).collect();
    labelled.sort_unstable();
    labelled.dedup();
    let mut table = Table { simple, qualified, alignment, labelled, layout, current_line: None, lines: Vec::new() };
    table.lines.push(Line::new().plain("▾ ").hang().strong(member.short_name()));
    table.fill();
    table.lines
}

struct Table<'a> {
    simple: [Vec<Row<'a>>; 2],
    qualified: [Vec<Row<'a>>; 2],
    alignment: Alignment,
    /// The pairs that have a label. Both copies share the numbers.
    labelled: Vec<usize>,
    layout: Layout<'a>,
    current_line: Option<u16>,
    lines: Vec<Line>,
}

impl Table<'_> {
    fn fill(&mut self) {
        let is_equal: Vec<bool> = self.alignment.pairs.iter().map(|pair| pair.is_equal).collect();
        let mut start = 0;
        for run in is_equal.chunk_by(|one, next| one == next) {
            let (end, is_unfolded) = (start + run.len(), self.layout.all || self.layout.only.is_some());
            let folded = start + if start == 0 { 0 } else { CONTEXT }..end.saturating_sub(if end == is_equal.len() {
                0
            } else {
                CONTEXT
            });
            if run[0] && !is_unfolded && folded.len() > CONTEXT {
                self.add_run(start..folded.start);
                self.lines.push(gutter(None).dim(format!("  … {} the same", count(folded.len(), "line"))));
                self.current_line = None;
                self.add_run(folded.end..end);
            } else {
                self.add_run(start..end);
            }
            start = end;
        }
    }

    /// Adds pairs that are all equal, or that all differ.
    fn add_run(&mut self, mut pairs: std::ops::Range<usize>) {
        // The heading names the member, so its declaration is only shown if that differs too.
        if pairs.start == 0 && self.alignment.pairs.first().is_some_and(|pair| pair.is_equal) {
            let is_declaration =
                |at: &usize| self.alignment.pairs[*at].rows[0].is_some_and(|row| self.simple[0][row].is_declaration());
            pairs.start = pairs.clone().take_while(is_declaration).count();
        }
        if let Some(column) = self.layout.column_width() {
            return pairs.for_each(|at| self.add_side_by_side(at, column));
        }
        for side in 0..2 {
            for at in pairs.clone() {
                let Pair { rows, is_equal } = self.alignment.pairs[at];
                if rows[side].is_some() && !(is_equal && side == 1) {
                    let line = self.gutter(at, side).join(self.cell(at, side)).hanging_at(CODE_COLUMN + 9);
                    self.lines.push(line);
                }
            }
        }
    }

    fn add_side_by_side(&mut self, at: usize, column: usize) {
        let [mut left, mut right] = [0, 1].map(|side| self.cell(at, side).hanging_at(9).wrapped(column).into_iter());
        let mut margin = self.gutter(at, usize::from(self.alignment.pairs[at].rows[0].is_none()));
        while let [first @ Some(_), second] | [first, second @ Some(_)] = [left.next(), right.next()] {
            let line = std::mem::replace(&mut margin, gutter(None)).join(first.unwrap_or_default());
            self.lines.push(line.pad_to(CODE_COLUMN + column + 1).join(second.unwrap_or_default()));
        }
    }

    /// It has the first copy's line numbers, unless only the second has the member.
    fn gutter(&mut self, at: usize, side: usize) -> Line {
        let row = self.alignment.pairs[at].rows[side].filter(|_| side == 0 || self.simple[0].is_empty());
        let line = row.and_then(|row| self.simple[side][row].line);
        gutter(line.filter(|&line| self.current_line.replace(line) != Some(line)))
    }

    fn cell(&self, at: usize, side: usize) -> Line {
        let Pair { rows, is_equal } = self.alignment.pairs[at];
        let Some(row) = rows[side] else { return Line::new() };
        let [first, second] = [0, 1].map(|side| rows[side].map(|row| self.simple[side][row].text.text()));
        // Two rows that differ must not read the same, as they would for `javax` and `jakarta`.
        let row = if !is_equal && first == second { &self.qualified[side][row] } else { &self.simple[side][row] };
        let label_of = |target: usize| label_among(&self.labelled, self.alignment.pair_of[side][target]);
        let text = row.labelled(label_among(&self.labelled, at), label_of);
        let (mark, tone) = MARKS[side];
        if is_equal {
            Line::new().dim("  ").dim(text.text())
        } else {
            Line::new().with(tone, mark).with(tone, text.text())
        }
    }
}
