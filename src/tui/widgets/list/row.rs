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

#[derive(Clone, Default)]
pub struct Cell {
    pub line: Line,
    /// Sorts before the text does, the highest first.
    pub weight: usize,
}

impl Cell {
    pub fn weighing(weight: usize, line: Line) -> Self {
        Self { line, weight }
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

    /// The text that a filter matches, in lower case.
    pub(super) fn searchable_text(&self) -> String {
        let cells = self.cells.iter().map(|cell| cell.line.text() + " ");
        cells.chain([self.keywords.clone()]).collect::<String>().to_lowercase()
    }
}
