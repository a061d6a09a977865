//! Draws the rows on view as a table with headings.

use super::columns::{self, Column, Content, Need, SPACING};
use super::filter::Filter;
use super::outline::Shown;
use super::row::Cell;
use crate::report::{Line, Tone};
use crate::tui::widgets::canvas::{Canvas, styled};
use crate::tui::widgets::cut::Cut;
use ratatui::layout::{Constraint, Flex, Rect};
use ratatui::widgets::{self, Table};

const INDENT: usize = 2;
const LONGEST_BAR: usize = 32;

/// What the columns need for all the rows, so that they stay put while the list scrolls.
#[derive(Default)]
pub struct Measures {
    pub needs: Vec<Need>,
    /// For each column, the names that a cut has to keep apart.
    names: Vec<Vec<String>>,
    any_unfolds: bool,
}

impl Measures {
    pub fn of<T>(columns: &[Column], shown: &[Shown<T>]) -> Self {
        let any_unfolds = shown.iter().any(|shown| shown.row.can_unfold());
        let mut measures = Self { any_unfolds, ..Self::default() };
        for (at, column) in columns.iter().enumerate() {
            let cells = shown.iter().filter(|shown| span(columns, &shown.row.cells, at) == 1);
            let cells = cells.filter_map(|shown| Some((shown, &shown.row.cells.get(at)?.line)));
            let widths = cells.clone().map(|(shown, line)| measures.margin(column, shown).width() + line.width());
            let mut widths: Vec<usize> = widths.filter(|&width| width > 0).collect();
            widths.sort_unstable();
            let heading = column.title.len() + if column.is_outline && any_unfolds { INDENT } else { 0 };
            measures.needs.push(match widths.last() {
                Some(&all) => Need { all: all.max(heading), most: widths[widths.len() * 17 / 20].max(heading) },
                None if column.is_outline => Need { all: heading, most: heading },
                None => Need::default(),
            });
            let names = cells.filter(|(shown, _)| column.content == Content::Text(Cut::Apart) && shown.depth == 0);
            measures.names.push(names.map(|(_, line)| line.text()).collect());
        }
        measures
    }

    fn margin<T>(&self, column: &Column, shown: &Shown<T>) -> Line {
        let mark = match (shown.row.can_unfold(), shown.is_open) {
            _ if !column.is_outline || !self.any_unfolds => return Line::new(),
            (true, true) => "▾ ",
            (true, false) => "▸ ",
            (false, _) => "  ",
        };
        Line::new().pad_to(shown.depth * INDENT).dim(mark)
    }
}

/// How many columns a row's cell covers.
fn span(columns: &[Column], cells: &[Cell], at: usize) -> usize {
    if at + 1 == cells.len() { columns.len() - at } else { 1 }
}

pub struct Grid<'a> {
    pub columns: &'a [Column],
    pub measures: &'a Measures,
    pub sorted_by: Option<usize>,
    /// What it matches is marked.
    pub filter: &'a Filter,
}

impl Grid<'_> {
    pub fn draw<T>(&self, canvas: &mut Canvas, area: Rect, rows: &[Shown<T>]) {
        let room = usize::from(area.width);
        let mut widths = columns::fit(self.columns, &self.measures.needs, room);
        let kept: Vec<usize> = (0..widths.len()).filter(|&at| widths[at] > 0).collect();
        let mut used: usize = kept.iter().map(|&at| widths[at] + SPACING).sum();
        for &at in kept.iter().filter(|&&at| self.columns[at].content == Content::Bar) {
            let more = (room + SPACING).saturating_sub(used).min(LONGEST_BAR - widths[at]);
            widths[at] += more;
            used += more;
        }
        // An empty last column takes up what is left, for the cells that span.
        let rest = room.saturating_sub(used);
        let lengths = kept.iter().map(|&at| widths[at]).chain((rest > 0).then_some(rest));
        let lengths: Vec<u16> = lengths.map(|length| length as u16).collect();

        let heading = |&at: &usize| self.aligned(at, self.heading(at).clipped(widths[at]));
        let body = rows.iter().map(|shown| widgets::Row::new(self.cells(shown, &widths, lengths.len(), room)));
        let table = Table::new(body, lengths.iter().copied().map(Constraint::Length))
            .header(widgets::Row::new(kept.iter().map(heading)))
            .column_spacing(SPACING as u16)
            .flex(Flex::Start);
        canvas.render(table, area);
    }

    fn heading(&self, at: usize) -> Line {
        let column = &self.columns[at];
        let margin = if column.is_outline && self.measures.any_unfolds { INDENT } else { 0 };
        Line::new().pad_to(margin).with(if self.sorted_by == Some(at) { Tone::Accent } else { Tone::Dim }, column.title)
    }

    fn cells<T>(&self, shown: &Shown<T>, widths: &[usize], count: usize, room: usize) -> Vec<widgets::Cell<'static>> {
        let (mut cells, mut x) = (Vec::new(), 0);
        for (at, (cell, column)) in shown.row.cells.iter().zip(self.columns).enumerate() {
            let margin = self.measures.margin(column, shown);
            let line = cell.bar.map_or_else(|| self.filter.mark(cell.line.clone()), |bar| bar.line(widths[at]));
            if span(self.columns, &shown.row.cells, at) > 1 {
                let line = margin.join(line).clipped(room.saturating_sub(x));
                cells.push(widgets::Cell::new(styled(line)).column_span((count - cells.len()) as u16));
            } else if widths[at] > 0 {
                let cut = if let Content::Text(cut) = column.content { cut } else { Cut::End };
                let line = cut.apply(line, widths[at].saturating_sub(margin.width()), &self.measures.names[at]);
                cells.push(self.aligned(at, margin.join(line)));
                x += widths[at] + SPACING;
            }
        }
        cells
    }

    fn aligned(&self, at: usize, line: Line) -> widgets::Cell<'static> {
        let is_number = self.columns[at].content == Content::Number;
        widgets::Cell::new(if is_number { styled(line).right_aligned() } else { styled(line) })
    }
}
