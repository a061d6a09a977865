//! The help for one view: what it shows, what its marks mean, and the keys.

use super::keys::Help;
use crate::report::{Line, Tone};

const COLUMN_WIDTH: usize = 38;
const KEY_WIDTH: usize = 9;
const MARK_WIDTH: usize = 12;
const MAX_COLUMNS: usize = 3;

/// A mark as it is drawn, and what it means.
pub type Mark = (Tone, &'static str, &'static str);

pub struct Guide {
    pub view: &'static str,
    pub about: &'static str,
    /// What the general keys do in this view.
    pub keys: &'static [(&'static str, &'static str)],
    pub marks: &'static [Mark],
}

pub struct HelpPage {
    pub title: Line,
    about: &'static str,
    sections: Vec<Vec<Line>>,
}

impl HelpPage {
    /// `more_marks` are those of a running JVM, and `keys` follow the guide's own.
    pub fn new(guide: &Guide, more_marks: &[Mark], keys: Vec<Help>) -> Self {
        let section =
            |topic: &str, rows: Vec<Line>| [vec![Line::new().strong(topic)], rows, vec![Line::new()]].concat();
        let key = |(keys, help): &(&str, &str)| Line::new().accent(keys).plain(" ").pad_to(KEY_WIDTH).plain(help);
        let mark =
            |(tone, mark, meaning): &Mark| Line::new().with(*tone, mark).plain(" ").pad_to(MARK_WIDTH).plain(meaning);
        let mut sections = vec![
            section("In this view", guide.keys.iter().map(key).collect()),
            section("Marks", guide.marks.iter().chain(more_marks).map(mark).collect()),
        ];
        sections.extend(keys.iter().map(|help| section(help.topic, help.rows.iter().map(key).collect())));
        Self { title: Line::new().strong("Help").beside(Line::new().plain(guide.view)), about: guide.about, sections }
    }

    /// Each section goes into the column that is shortest so far.
    pub fn lines(&self, width: usize) -> Vec<Line> {
        let mut columns: Vec<Vec<Line>> = vec![Vec::new(); (width / COLUMN_WIDTH).clamp(1, MAX_COLUMNS)];
        for section in &self.sections {
            columns
                .iter_mut()
                .min_by_key(|column| column.len())
                .into_iter()
                .for_each(|column| column.extend_from_slice(section));
        }
        let row = |at: usize| {
            let cells = columns.iter().map(|column| column.get(at).cloned().unwrap_or_default()).enumerate();
            cells.fold(Line::new(), |line, (index, cell)| line.pad_to(index * COLUMN_WIDTH).join(cell)).trimmed()
        };
        let mut lines = Line::new().plain(self.about).wrapped(width.min(columns.len() * COLUMN_WIDTH));
        lines.push(Line::new());
        lines.extend((0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(row));
        lines.push(Line::new().dim("Drag once to release the mouse for selecting text. Ctrl-Z suspends."));
        lines
    }
}
