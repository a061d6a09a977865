//! The rows of a list. A row may unfold into more.

use crate::report::{Line, Tone, grouped};
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, OnceLock};

/// Identifies a row across simulated changes, rescans and sorting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct RowKey(u64);

impl RowKey {
    pub fn of(identity: impl Hash) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(identity))
    }
}

/// The width that a bar needs.
const SHORTEST_BAR: usize = 6;

#[derive(Clone, Copy)]
pub struct Bar {
    part: usize,
    whole: usize,
    /// True if the rest of the whole is drawn too.
    has_track: bool,
}

impl Bar {
    /// Any part but none gets at least one cell.
    pub(super) fn line(self, width: usize) -> Line {
        let filled = (self.part * width).div_ceil(self.whole.max(1)).min(width);
        match self.has_track {
            true => Line::new().good("■".repeat(filled)).dim("·".repeat(width - filled)),
            false => Line::new().accent("■".repeat(filled)),
        }
    }
}

#[derive(Clone, Default)]
pub struct Cell {
    /// Drawn in place of the line.
    pub(super) bar: Option<Bar>,
    pub line: Line,
    /// Sorts before the text does, the highest first.
    pub weight: usize,
}

impl Cell {
    pub fn weighing(weight: usize, line: Line) -> Self {
        Self { line, weight, bar: None }
    }

    /// A bar that compares a size with the largest.
    pub fn bar(size: usize, largest: usize) -> Self {
        Self::with_bar(Bar { part: size, whole: largest, has_track: false })
    }

    /// A bar that shows a share of a whole. It is blank if there is neither.
    pub fn gauge(part: usize, whole: usize) -> Self {
        Self::with_bar(Bar { part, whole, has_track: part + whole > 0 })
    }

    fn with_bar(bar: Bar) -> Self {
        Self { line: Line::new().pad_to(SHORTEST_BAR), weight: bar.part, bar: Some(bar) }
    }

    /// A cell with a number. Zero is left blank.
    pub fn number(number: usize, tone: Tone) -> Self {
        Self::weighing(number, if number == 0 { Line::new() } else { Line::new().with(tone, grouped(number)) })
    }
}

impl From<Line> for Cell {
    fn from(line: Line) -> Self {
        Self::weighing(0, line)
    }
}

type MakeRows<T> = Box<dyn Fn() -> Vec<Row<T>> + Send + Sync>;

struct Children<T> {
    /// Makes the children on demand. `None` if they were given.
    make: Option<MakeRows<T>>,
    made: OnceLock<Vec<Arc<Row<T>>>>,
}

pub struct Row<T> {
    pub key: RowKey,
    pub value: T,
    /// With fewer cells than there are columns, the last one spans the rest.
    pub cells: Vec<Cell>,
    /// More text for a filter to match.
    keywords: String,
    children: Option<Children<T>>,
}

impl<T> Row<T> {
    pub fn new(key: RowKey, value: T, cells: Vec<Cell>) -> Self {
        Self { key, value, cells, keywords: String::new(), children: None }
    }

    pub fn found_by(self, keywords: String) -> Self {
        Self { keywords, ..self }
    }

    pub fn holding(self, rows: Vec<Self>) -> Self {
        let made = OnceLock::from(rows.into_iter().map(Arc::new).collect::<Vec<_>>());
        Self { children: Some(Children { make: None, made }), ..self }
    }

    /// Gives the row children that are made only when it is unfolded. It does not keep `source` alive.
    pub fn unfolding<S: Send + Sync + 'static>(
        self,
        source: &Arc<S>,
        make: impl Fn(&Arc<S>) -> Vec<Self> + Send + Sync + 'static,
    ) -> Self {
        let source = Arc::downgrade(source);
        let make = Box::new(move || source.upgrade().map(|source| make(&source)).unwrap_or_default());
        Self { children: Some(Children { make: Some(make), made: OnceLock::new() }), ..self }
    }

    pub fn can_unfold(&self) -> bool {
        self.children.is_some()
    }

    pub fn children(&self) -> &[Arc<Self>] {
        let Some(children) = &self.children else { return &[] };
        children.made.get_or_init(|| children.make.iter().flat_map(|make| make()).map(Arc::new).collect())
    }

    /// The keys of the rows that have to be unfolded for `key` to show. Makes no children.
    pub(super) fn path_to(&self, key: RowKey) -> Option<Vec<RowKey>> {
        if self.key == key {
            return Some(Vec::new());
        }
        let mut path = self.children.as_ref()?.made.get()?.iter().find_map(|child| child.path_to(key))?;
        path.push(self.key);
        Some(path)
    }

    /// The texts that a filter matches, in lower case: each cell, and each keyword.
    pub(super) fn searchable_texts(&self) -> Vec<String> {
        let cells = self.cells.iter().map(|cell| cell.line.text().to_lowercase());
        cells.chain(self.keywords.split_whitespace().map(str::to_lowercase)).collect()
    }
}
