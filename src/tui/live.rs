//! How the views show what a JVM has loaded.

use super::session::{Scene, Turnover};
use super::widgets::list::Cell;
use crate::model::{ClassState, LoadedClass, NoticeDetail, ObservationNote, OnDisk};
use crate::report::{Line, Tone, grouped};
use crate::world::{Item, World};
use std::sync::Arc;

/// What rows need to know besides their world. It is cheap to clone, and keeps no world alive.
#[derive(Clone, Default)]
pub struct Marks {
    pub only_loaded: bool,
    pub turnover: Option<Arc<Turnover>>,
}

impl Marks {
    pub fn of(scene: &Scene) -> Self {
        Self { only_loaded: scene.only_loaded, turnover: scene.turnover().cloned() }
    }

    pub fn is_new(&self, class: &LoadedClass) -> bool {
        self.turnover.as_ref().is_some_and(|turnover| turnover.is_new_class(class))
    }

    /// False for a file that the filter leaves out.
    pub fn shows(&self, world: &World, item: Item) -> bool {
        !self.only_loaded || world.loaded_class(item).is_some()
    }

    /// The mark of a loaded class. The most urgent fact is shown.
    pub fn of_class(&self, class: &LoadedClass) -> Cell {
        let (weight, line) = match class.on_disk {
            _ if class.state == ClassState::Failed => (5, Line::new().bad("✗ failed")),
            Some(OnDisk::Changed) => (4, Line::new().warn("! changed")),
            Some(OnDisk::Deleted) => (4, Line::new().warn("! deleted")),
            _ if self.is_new(class) => (3, Line::new().accent("+ new")),
            _ => (2, loaded()),
        };
        Cell::weighing(weight, line)
    }
}

pub fn loaded() -> Line {
    Line::new().good("● loaded")
}

/// `645/3,902`: how many classes are loaded, out of how many. Empty where that is unknown, or there are none.
pub fn share(loaded: Option<usize>, all: usize) -> Cell {
    let Some(loaded) = loaded.filter(|&loaded| loaded + all > 0) else { return Cell::default() };
    let line = Line::new().with(if loaded == 0 { Tone::Dim } else { Tone::Good }, grouped(loaded));
    // A jar that is gone, or a loader without jars, has no total.
    Cell::weighing(loaded, if loaded > all { line } else { line.dim(format!("/{}", grouped(all))) })
}

/// The count of classes, for a table that has a `share` in its place where that is known.
pub fn total_unless_observed(world: &World, classes: usize, tone: Tone) -> Cell {
    if world.observed().is_some() { Cell::default() } else { Cell::number(classes, tone) }
}

/// `+12`: how many classes were loaded since following began.
pub fn added(classes: usize) -> Cell {
    let text = if classes == 0 { String::new() } else { format!("+{}", grouped(classes)) };
    Cell::weighing(classes, Line::new().accent(text))
}

/// For the title of a list that the filter applies to.
pub fn filter_note(scene: &Scene) -> Line {
    Line::new().accent(if scene.only_loaded { "loaded only" } else { "" })
}

/// Stands in place of rows that the filter has all left out.
pub fn nothing_loaded() -> Line {
    Line::new().dim("Nothing here is loaded. ").accent("L").dim(" shows everything.")
}

pub fn why_memory_was_not_read(world: &World) -> Option<&str> {
    world.notices.iter().find_map(|notice| match &notice.what {
        NoticeDetail::Observation(ObservationNote::MemoryNotRead(reason)) => Some(reason.as_str()),
        _ => None,
    })
}
