//! A list on the screen, and its keys in the key bar.

use super::filter::Filter;
use super::grid::Grid;
use super::{CHROME_ROWS, List};
use crate::report::{Line, grouped};
use crate::tui::keys::{ENTER, ESCAPE, Hint};
use crate::tui::widgets::{Canvas, MOVES, Move, Pane};
use ratatui::layout::Rect;

impl<T> List<T> {
    pub(super) fn wrapped_preface(&self, area: Rect) -> impl Iterator<Item = Line> {
        self.table.preface.iter().flat_map(move |line| line.wrapped(Pane::inside(area).width.into()))
    }

    /// The lines above the headings. They take at most half of the space, unless the rows need less.
    pub(super) fn preface(&self) -> Vec<Line> {
        let room = usize::from(self.area.height).saturating_sub(CHROME_ROWS);
        self.wrapped_preface(self.area).take((room / 2).max(room.saturating_sub(self.shown.len().max(1)))).collect()
    }

    /// The entries of the key bar. `opening` is what Enter does on a row that does not unfold.
    pub fn hints(&self, opening: &'static str) -> Vec<Hint> {
        let clear = Hint::new(ESCAPE, "clear");
        if self.is_typing {
            return vec![MOVES.hint(Move::Rows(1), "move"), Hint::new(ENTER, "keep"), clear];
        }
        let mut hints = Vec::from_iter(self.is_filtered().then_some(clear));
        if let Some(shown) = self.current() {
            let unfolding = if shown.is_open { "fold" } else { "unfold" };
            hints.push(MOVES.hint(Move::Open, if shown.row.can_unfold() { unfolding } else { opening }));
            hints.extend([MOVES.hint(Move::Filter, "filter").minor(), MOVES.hint(Move::Sort, "sort").minor()]);
        }
        hints
    }

    pub fn draw(&self, canvas: &mut Canvas, mut pane: Pane) {
        let (inside, is_focused, hides_cursor) = (Pane::inside(self.area), pane.is_focused, pane.hides_cursor);
        if self.is_filtered() {
            pane.footer = Line::new().accent("/").join(self.filter.line(self.is_typing, inside.width.into()));
        }
        if self.shown.is_empty() {
            pane.draw(canvas, self.area);
            return match self.table.rows.is_empty() {
                true => canvas.paragraphs(inside, &self.table.placeholder),
                false => canvas.line(inside, 0, Line::new().dim("No row matches. Esc clears the filter.")),
            };
        }
        let visible = self.cursor.visible();
        let position = format!("{}/{}", grouped(self.cursor.selected + 1), grouped(self.shown.len()));
        let order = self.outline.sorted_by.and_then(|at| self.table.columns.get(at));
        let order = Line::new().accent(order.map(|column| format!("by {}", column.title)).unwrap_or_default());
        pane.note = pane.note.beside(order).beside(Line::new().dim(if hides_cursor { "" } else { &position }));
        pane.scroll = Some((visible.clone(), self.shown.len()));
        pane.draw(canvas, self.area);

        let preface = self.preface();
        let above = preface.len() as u16;
        canvas.lines(inside, preface);
        let inside = Rect { y: inside.y + above, height: inside.height - above, ..inside };
        let filter = Filter::new(self.filter.text(), self.is_fuzzy);
        let grid = Grid {
            columns: self.table.columns,
            measures: &self.measures,
            sorted_by: self.outline.sorted_by,
            filter: &filter,
        };
        grid.draw(canvas, inside, &self.shown[visible.clone()]);
        if let Some(row) =
            inside.rows().nth(1 + self.cursor.selected.saturating_sub(visible.start)).filter(|_| !hides_cursor)
        {
            Pane::mark_row(canvas, row, is_focused);
        }
    }
}
