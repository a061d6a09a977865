//! Which rows a list shows, and in what order: its tree of rows, folded, filtered and sorted.

use super::filter::Filter;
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
    /// A row passes if it and the rows above it have all the wanted words, or if one below it passes.
    pub fn flatten<T>(&self, rows: &[Arc<Row<T>>], filter: &Filter) -> Vec<Shown<T>> {
        let mut shown = Vec::new();
        self.add(rows, 0, filter, &Vec::from_iter(&filter.wanted), &mut shown);
        shown
    }

    /// `words` are those that the rows above lack.
    fn add<T>(
        &self,
        rows: &[Arc<Row<T>>],
        depth: usize,
        filter: &Filter,
        words: &[&String],
        shown: &mut Vec<Shown<T>>,
    ) {
        for row in self.sorted(rows, filter, words) {
            let texts = if filter.is_empty() { Vec::new() } else { row.searchable_texts() };
            if filter.excludes(&texts) {
                continue;
            }
            let lacking: Vec<&String> =
                words.iter().copied().filter(|word| filter.score(&texts, word).is_none()).collect();
            let is_open = row.can_unfold() && (!lacking.is_empty() || self.open.contains(&row.key));
            let at = shown.len();
            shown.push(Shown { row: row.clone(), depth, is_open });
            if is_open {
                self.add(row.children(), depth + 1, filter, &lacking, shown);
            }
            if !lacking.is_empty() && shown.len() == at + 1 {
                shown.pop();
            }
        }
    }

    /// By the chosen column. Without one, the closest fuzzy matches come first.
    fn sorted<'r, T>(&self, rows: &'r [Arc<Row<T>>], filter: &Filter, words: &[&String]) -> Vec<&'r Arc<Row<T>>> {
        let mut rows: Vec<_> = rows.iter().collect();
        if let Some(column) = self.sorted_by {
            rows.sort_by_cached_key(|row| {
                let cell = row.cells.get(column).cloned().unwrap_or_default();
                (Reverse(cell.weight), cell.line.width() == 0, cell.line.text().to_lowercase())
            });
        } else if filter.is_fuzzy() {
            rows.sort_by_cached_key(|row| {
                let texts = row.searchable_texts();
                Reverse(words.iter().filter_map(|word| filter.score(&texts, word)).sum::<i64>())
            });
        }
        rows
    }
}
