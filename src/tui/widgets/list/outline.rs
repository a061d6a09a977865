//! Which rows a list shows, and in what order: its tree of rows, folded, filtered and sorted.

use super::row::{Row, RowKey};
use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

pub struct Shown<T> {
    pub row: Arc<Row<T>>,
    pub depth: usize,
    pub is_open: bool,
}

#[derive(Clone, Default)]
pub struct Outline {
    pub open: HashSet<RowKey>,
    /// The index of the column that the rows are sorted by.
    pub sorted_by: Option<usize>,
}

impl Outline {
    /// A row passes if it and the rows above it hold all the `words`, or if one below it passes.
    pub fn flatten<T>(&self, rows: &[Arc<Row<T>>], words: &[&str]) -> Vec<Shown<T>> {
        let mut shown = Vec::new();
        self.add(rows, 0, words, &mut shown);
        shown
    }

    fn add<T>(&self, rows: &[Arc<Row<T>>], depth: usize, words: &[&str], shown: &mut Vec<Shown<T>>) {
        for row in self.sorted(rows) {
            let text = if words.is_empty() { String::new() } else { row.searchable_text() };
            let lacking: Vec<&str> = words.iter().copied().filter(|word| !text.contains(word)).collect();
            let is_open = row.can_unfold() && (!lacking.is_empty() || self.open.contains(&row.key));
            let at = shown.len();
            shown.push(Shown { row: row.clone(), depth, is_open });
            if is_open {
                self.add(row.children(), depth + 1, &lacking, shown);
            }
            if !lacking.is_empty() && shown.len() == at + 1 {
                shown.pop();
            }
        }
    }

    fn sorted<'r, T>(&self, rows: &'r [Arc<Row<T>>]) -> Vec<&'r Arc<Row<T>>> {
        let mut rows: Vec<_> = rows.iter().collect();
        if let Some(column) = self.sorted_by {
            rows.sort_by_cached_key(|row| {
                let cell = row.cells.get(column).cloned().unwrap_or_default();
                (Reverse(cell.weight), cell.line.width() == 0, cell.line.text().to_lowercase())
            });
        }
        rows
    }
}
