//! Draws a walk: class loaders as boxes in their tree, and a request that goes up the left lane and
//! comes down the right one. The explorer and both kinds of handout show the same lines.
//!
//! ```text
//!                     ╭─ bootstrap ──────────────────────╮
//!              ╭────▶ │ ✗ core of the JDK                │ ─────╮ 3 not found
//!              ▲      ╰─────────────────┬────────────────╯      │
//!  2 delegates │      ╭─ platform ──────┴────────────────╮      ▼
//!              ├────▶ │ ✗ rest of the JDK                │ ◀────┤ 4 not found
//!              ▲      ╰─────────────────┬────────────────╯      │
//!  1 delegates │      ╔═ app ═══════════╧════════════════╗      ▼
//!       Text ▶ ╰───── ║ ✗ a.jar   ● old.jar   ○ new.jar  ║ ◀────╯ 5 found
//!                     ╚══════════════════════════════════╝
//! ```
//!
//! It reads no file and keeps no state. The layout never depends on the moment, so only the request
//! moves while a walk plays.

mod boxes;
mod grid;
mod groups;
mod jars;
mod lanes;
mod layout;
mod narration;
mod node;
mod options;
mod phases;
mod plan;
mod played;
mod scene;
#[cfg(test)]
mod tests;
mod trail;
mod webapp;

pub use groups::{StepGroup, step_groups};
pub use narration::narration;

use crate::model::LoaderId;
use crate::report::Line;
use crate::resolve::Walk;
use crate::world::{RootId, World};
use grid::Grid;
use plan::Plan;
use scene::Scene;
use std::ops::Range;

/// How far a walk has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Moment {
    /// The request waits at the initiating loader. None of its route is shown.
    Before,
    /// `progress` runs from 0 to 1 within one of the walk's [`step_groups`].
    During { group: usize, progress: f32 },
    /// The whole trail and its outcome.
    After,
}

/// A part of the picture that the user can select.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Loader(LoaderId),
    Root(RootId),
}

/// What one panel shows. Two panels need not share a world.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub world: &'a World,
    /// `None` draws only the loaders.
    pub walk: Option<&'a Walk>,
    pub moment: Moment,
    /// The loaders to draw if there is room, even if the walk does not visit them. `None` draws those with a copy.
    pub shown_loaders: Option<&'a [LoaderId]>,
    /// A thread's name, and its context loader.
    pub thread: Option<(&'a str, LoaderId)>,
    pub selected: Option<Element>,
    /// True to draw a webapp's walk through all loaders, and not by its phases.
    pub is_unfolded: bool,
}

impl<'a> Subject<'a> {
    /// The final frame of a walk.
    pub fn of(world: &'a World, walk: &'a Walk) -> Self {
        Self { walk: Some(walk), ..Self::without_walk(world) }
    }

    pub fn without_walk(world: &'a World) -> Self {
        let moment = Moment::After;
        Self { world, walk: None, moment, shown_loaders: None, thread: None, selected: None, is_unfolded: false }
    }

    /// True if its walk can be drawn by phases.
    pub fn has_phases(&self) -> bool {
        self.walk.is_some_and(|walk| phases::phases(self.world, walk).is_some())
    }
}

pub struct Picture {
    /// The rows, which fit the width and height that were asked for.
    pub lines: Vec<Line>,
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub columns: Range<usize>,
    /// The selectable regions from the top down: each loader, then those of its roots that are drawn by name.
    pub regions: Vec<Region>,
}

/// An element and its cells, counted from the picture's top left corner.
pub struct Region {
    pub element: Element,
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

/// Draws one panel for each subject, side by side and row for row, as large as the size allows.
pub fn draw(subjects: &[Subject], width: usize, height: usize) -> Picture {
    if let Some(by_phases) = webapp::draw(subjects, width, height) {
        return by_phases;
    }
    let scenes: Vec<Scene> = subjects.iter().map(|subject| Scene::new(*subject, subjects)).collect();
    let layout = layout::fit(&scenes, width, height);
    let mut lines = vec![Line::new(); layout.height];
    for (scene, plan) in scenes.iter().zip(&layout.plans) {
        let mut grid = Grid::new(plan.columns.len(), layout.height);
        boxes::draw(&mut grid, scene, plan);
        trail::draw(&mut grid, scene, plan);
        let beside = |(left, right): (Line, Line)| left.pad_to(plan.columns.start).join(right);
        lines = lines.into_iter().zip(grid.lines()).map(beside).collect();
    }
    // Where even the smallest scale is too tall, the view follows the request.
    let active = scenes.iter().zip(&layout.plans).find_map(|(scene, plan)| plan.frame_of(scene.active()?));
    let end = active.map_or(layout.height, |frame| frame.bottom()).max(height).min(layout.height);
    let start = end.saturating_sub(height);
    let panel = |plan: &Plan| Panel { columns: plan.columns.clone(), regions: plan.regions(start) };
    Picture { lines: lines.drain(start..end).collect(), panels: layout.plans.iter().map(panel).collect() }
}

impl Picture {
    /// Each panel's caption, wrapped to its columns and centred in them.
    pub fn captions(&self, captions: &[Line]) -> Vec<Line> {
        let mut rows: Vec<Line> = Vec::new();
        for (panel, caption) in self.panels.iter().zip(captions) {
            let wrapped = caption.wrapped(panel.columns.len());
            let widest = wrapped.iter().map(Line::width).max().unwrap_or(0);
            let column = panel.columns.start + panel.columns.len().saturating_sub(widest) / 2;
            rows.resize(rows.len().max(wrapped.len()), Line::new());
            for (row, piece) in rows.iter_mut().zip(wrapped) {
                *row = std::mem::take(row).pad_to(column).join(piece);
            }
        }
        rows
    }
}
