//! The views. Each has a folder with its own state, keys and drawing, and one line here.

mod compare;
mod duplicates;
mod findings;
mod guides;
mod libraries;
mod loaders;
mod overview;
mod search;
mod walk;

pub use compare::Differences;
pub use guides::{GUIDES, LIVE_MARKS};
pub use walk::actions::actions as walk_actions;

use super::tabular::TableView;
use super::view::View;

/// The views, in the order of their numbers.
pub fn all() -> Vec<Box<dyn View>> {
    vec![
        Box::new(overview::Overview::default()),
        Box::new(loaders::Loaders::default()),
        Box::new(search::Search::default()),
        Box::new(TableView::new(duplicates::Duplicates::default())),
        Box::new(walk::Walk::default()),
        Box::new(TableView::new(findings::Findings::default())),
        Box::new(TableView::new(libraries::Libraries::default())),
    ]
}
