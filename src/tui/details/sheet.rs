//! What the details can show of one thing. Making a sheet is cheap: only the tab on view is filled.

use crate::model::LoaderId;
use crate::report::Line;
use crate::tui::jobs::Lane;
use crate::tui::session::Study;
use crate::tui::subject::Destination;
use crate::tui::widgets::Entry;
use crate::tui::widgets::list::{RowKey, Table};
use std::sync::Arc;

pub type Text = Vec<Entry<Destination>>;

#[derive(Clone)]
pub enum Content {
    /// `start` is the entry at which it opens.
    Text {
        entries: Arc<[Entry<Destination>]>,
        start: usize,
    },
    Table(Table<Destination>),
}

impl From<Text> for Content {
    fn from(entries: Text) -> Self {
        Self::Text { entries: entries.into(), start: 0 }
    }
}

impl From<Vec<Line>> for Content {
    fn from(lines: Vec<Line>) -> Self {
        Self::Text { entries: lines.into_iter().map(Entry::from).collect(), start: 0 }
    }
}

impl From<Table<Destination>> for Content {
    fn from(table: Table<Destination>) -> Self {
        Self::Table(table)
    }
}

type Fill = Box<dyn FnOnce(&Study, LoaderId, usize) -> Content + Send>;

pub struct Tab {
    pub name: &'static str,
    pub lane: Lane,
    /// Shown in place of the first tab, until the user chooses one.
    pub is_default: bool,
    /// Makes the tab's content in the background, given the initiating loader and the width of a row.
    pub fill: Fill,
    pub depends_on_width: bool,
}

impl Tab {
    pub fn new<C: Into<Content>>(
        name: &'static str,
        fill: impl FnOnce(&Study, LoaderId) -> C + Send + 'static,
    ) -> Self {
        Self {
            name,
            lane: Lane::Lookup,
            depends_on_width: false,
            is_default: false,
            fill: Box::new(move |study, from, _| fill(study, from).into()),
        }
    }

    /// A tab that is laid out for the width of the pane, and filled again when that changes.
    pub fn fitted(
        name: &'static str,
        fill: impl FnOnce(&Study, LoaderId, usize) -> Vec<Line> + Send + 'static,
    ) -> Self {
        let fill: Fill = Box::new(move |study, from, width| fill(study, from, width).into());
        Self { name, lane: Lane::Lookup, depends_on_width: true, is_default: false, fill }
    }

    /// Marks a tab that has to read every class.
    pub fn slow(self) -> Self {
        Self { lane: Lane::Analysis, ..self }
    }
}

pub struct Sheet {
    /// Identifies the subject, so that an update is told from a new sheet.
    pub key: RowKey,
    pub tabs: Vec<Tab>,
}
