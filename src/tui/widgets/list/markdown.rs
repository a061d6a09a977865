//! A list as Markdown, with nothing cut.

use super::List;
use super::columns::Content;
use crate::report::{Line, markdown};

impl<T> List<T> {
    /// The rows as they are folded, filtered and sorted now, below the list's own remarks.
    pub fn markdown(&self, title: &Line) -> String {
        let filter = self.is_filtered().then(|| Line::new().plain(format!("Filter: {}", self.filter.text())));
        let placeholder = self.table.placeholder.iter().filter(|_| !self.has_rows());
        let remarks = filter.iter().chain(&self.table.preface).chain(placeholder).filter(|line| line.width() > 0);
        let mut text = format!("### {}\n\n", markdown::text(&title.text()));
        text.extend(remarks.map(|line| markdown::line(line) + "\n\n"));
        if self.shown.is_empty() {
            return text;
        }
        let columns = self.table.columns;
        let cell =
            |row: usize, at: usize| self.shown[row].row.cells.get(at).map(|cell| cell.line.text()).unwrap_or_default();
        let is_used = |&at: &usize| {
            columns[at].content != Content::Bar && (0..self.shown.len()).any(|row| !cell(row, at).is_empty())
        };
        let used: Vec<usize> = (0..columns.len()).filter(is_used).collect();
        let cells = |row: usize| {
            let indent = |at: usize| "· ".repeat(if columns[at].is_outline { self.shown[row].depth } else { 0 });
            used.iter().map(|&at| indent(at) + &markdown::text(cell(row, at).trim())).collect()
        };
        let headings: Vec<&str> = used.iter().map(|&at| columns[at].title).collect();
        text + &markdown::table(&headings, (0..self.shown.len()).map(cells)) + "\n"
    }
}
