//! Everything that the explorer knows. Only `update` changes it.

mod lists;
mod overlay;
mod selection;
mod tree;
mod walk;

pub use lists::{DuplicateRow, Duplicates, FindingRow, Findings, Hit, Search};
pub use overlay::{Choice, Overlay, Question};
pub use selection::Subject;
pub use tree::{Node, Tree};
pub use walk::{Course, Pane, Playback};

use super::Settings;
use super::jobs::Outbox;
use crate::analysis::changes::Changes;
use crate::analysis::check::Analysis;
use crate::model::LoaderId;
use crate::report::Line;
use crate::resolve::Memory;
use crate::search::Catalog;
use crate::setup::Request;
use crate::world::{Edit, World};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Loaders,
    Search,
    Duplicates,
    Walk,
    Findings,
}

impl View {
    pub const ALL: [Self; 5] = [Self::Loaders, Self::Search, Self::Duplicates, Self::Walk, Self::Findings];
}

/// What only the terminal can do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    Copy(String),
    Mouse(bool),
    Suspend,
    Redraw,
}

/// A world, with what has been worked out about it.
pub struct Scene {
    pub world: Arc<World>,
    pub catalog: OnceLock<Catalog>,
    /// For the target's own askers.
    pub analysis: OnceLock<Arc<Analysis>>,
}

impl Scene {
    pub fn new(world: Arc<World>) -> Arc<Self> {
        Arc::new(Self { world, catalog: OnceLock::new(), analysis: OnceLock::new() })
    }
}

/// What is being looked at, what-ifs included.
#[derive(Clone, Default)]
pub struct Setting {
    pub request: Request,
    pub edits: Vec<Edit>,
}

#[derive(Default)]
pub struct App {
    pub settings: Settings,
    pub size: (u16, u16),
    pub setting: Setting,
    /// The settings before each what-if, the oldest first.
    pub undo: Vec<Setting>,
    /// Whether `setting` is a what-if that has yet to load.
    pub is_trying: bool,
    pub scene: Option<Arc<Scene>>,
    /// The scene without any what-if.
    pub original: Option<Arc<Scene>>,
    pub is_scanning: bool,
    pub changes: Option<Changes>,
    pub from: LoaderId,

    pub view: View,
    pub history: Vec<View>,
    pub overlay: Option<Overlay>,
    pub tree: Tree,
    pub search: Search,
    pub duplicates: Duplicates,
    pub playback: Playback,
    pub findings: Findings,
    pub course: Option<Course>,
    /// Set while loaders keep what they load.
    pub memory: Option<Memory>,
    /// What the detail pane describes, and its lines.
    pub detail: (Option<Subject>, Vec<Line>),
    /// Shown until the next key.
    pub message: Option<Line>,
    pub is_mouse_released: bool,

    /// Input that came while its meaning depended on a job.
    pub held: Vec<crossterm::event::Event>,
    pub jobs: Outbox,
    pub effects: Vec<Effect>,
    pub ending: Option<Result<(), String>>,
}

impl App {
    pub fn new(settings: Settings, size: (u16, u16)) -> Self {
        Self { settings, size, is_scanning: true, ..Self::default() }
    }

    pub fn world(&self) -> Option<&Arc<World>> {
        self.scene.as_ref().map(|scene| &scene.world)
    }

    pub fn say(&mut self, text: impl AsRef<str>) {
        self.message = Some(Line::new().warn(text));
    }

    /// `None` while nothing moves, so that an idle explorer never wakes.
    pub fn pause_before_next_step(&self) -> Option<Duration> {
        (self.view == View::Walk && self.overlay.is_none() && self.playback.is_playing).then(|| self.playback.pause())
    }

    /// The selected row of this view's list, and how many rows there are.
    pub fn cursor(&self) -> Option<(usize, usize)> {
        match self.view {
            View::Loaders => Some((self.tree.selected, self.tree.rows.len())),
            View::Search => Some((self.search.selected, self.search.hits.len())),
            View::Duplicates => Some((self.duplicates.selected, self.duplicates.rows.len())),
            View::Findings => Some((self.findings.selected, self.findings.rows.len())),
            View::Walk => None,
        }
    }
}
