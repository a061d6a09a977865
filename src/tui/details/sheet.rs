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
    Text(Arc<[Entry<Destination>]>),
    Table(Table<Destination>),
}

impl From<Text> for Content {
    fn from(entries: Text) -> Self {
        Self::Text(entries.into())
    }
}

impl From<Vec<Line>> for Content {
    fn from(lines: Vec<Line>) -> Self {
        Self::Text(lines.into_iter().map(Entry::from).collect())
    }
}

impl From<Table<Destination>> for Content {
    fn from(table: Table<Destination>) -> Self {
        Self::Table(table)
    }
}

type Fill = Box<dyn FnOnce(&Study, LoaderId) -> Content + Send>;

pub struct Tab {
    pub name: &'static str,
    pub lane: Lane,
    /// Makes the tab's content in the background, given the initiating loader.
    pub fill: Fill,
}

impl Tab {
    pub fn new<C: Into<Content>>(
        name: &'static str,
        fill: impl FnOnce(&Study, LoaderId) -> C + Send + 'static,
    ) -> Self {
        Self { name, lane: Lane::Lookup, fill: Box::new(move |study, from| fill(study, from).into()) }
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
