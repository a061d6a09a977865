//! The finished layout of one panel: the positions of its boxes, jars and lanes.

use super::grid::Point;
use super::jars::{Jar, JarKind};
use super::{Element, Region};
use crate::model::LoaderId;
use std::ops::Range;

/// The width of a box's side and the space inside it.
pub const EDGE: usize = 2;
pub const TILE_HEIGHT: usize = 3;

/// How a loader is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Its name and jars between two sides, with no top or bottom.
    Slim,
    Boxed,
    /// A box in which each jar is a box.
    Tiled,
    /// Tiled, with a blank row above and below the jars.
    Padded,
}

/// What is written beside the lanes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Margins {
    /// Words, and further left a box for the thread.
    Thread,
    Words,
    Numbers,
}

/// One panel's layout. Every column in it counts from the panel's own left edge.
pub struct Plan {
    pub columns: Range<usize>,
    pub margins: Margins,
    /// The chain from the top down, then the others.
    pub frames: Vec<Frame>,
    pub lanes: Lanes,
    /// Where the drawing starts, after the blank that centres it.
    pub left: usize,
}

/// The column of each lane.
#[derive(Debug, Clone, Copy)]
pub struct Lanes {
    /// The lane of a request that skips loaders.
    pub bypass: usize,
    pub up: usize,
    pub down: usize,
}

/// Where a box is, relative to the chain from bootstrap to the initiating loader.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Chain,
    Below,
    /// The top of a branch to the right of the lanes.
    Beside,
}

/// One loader's box.
pub struct Frame {
    pub loader: LoaderId,
    pub position: Position,
    pub style: Style,
    pub depth: usize,
    pub left: usize,
    pub width: usize,
    pub top: usize,
    pub height: usize,
    pub jars: Vec<Jar>,
    /// One for each jar.
    pub slots: Vec<Slot>,
}

/// A jar's cells, counted from the first cell that jars can have in their box.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    pub column: usize,
    pub row: usize,
    pub width: usize,
}

impl Style {
    pub fn has_tiles(self) -> bool {
        matches!(self, Self::Tiled | Self::Padded)
    }

    /// The rows above the first jar, and as many below the last.
    pub fn padding(self) -> usize {
        match self {
            Self::Slim => 0,
            Self::Boxed | Self::Tiled => 1,
            Self::Padded => 2,
        }
    }
}

impl Frame {
    pub fn right(&self) -> usize {
        self.left + self.width
    }

    pub fn bottom(&self) -> usize {
        self.top + self.height
    }

    /// The row on which the lanes reach it.
    pub fn lane_row(&self) -> usize {
        self.top + (self.height - 1) / 2
    }

    pub fn inside(&self) -> (usize, usize) {
        (self.left + EDGE, self.top + self.style.padding())
    }

    pub fn inner_width(&self) -> usize {
        self.width.saturating_sub(2 * EDGE).max(1)
    }
}

impl Plan {
    pub fn frame_of(&self, loader: LoaderId) -> Option<&Frame> {
        self.frames.iter().find(|frame| frame.loader == loader)
    }

    /// The selectable regions. `first_row` is the first row that is visible.
    pub fn regions(&self, first_row: usize) -> Vec<Region> {
        let region = |element, (column, row): Point, width: usize, height: usize| Region {
            element,
            columns: self.columns.start + column..self.columns.start + column + width,
            rows: row.saturating_sub(first_row)..(row + height).saturating_sub(first_row),
        };
        let mut frames: Vec<&Frame> = self.frames.iter().collect();
        frames.sort_by_key(|frame| (frame.depth, frame.left));
        let mut regions = Vec::new();
        for frame in frames {
            regions.push(region(Element::Loader(frame.loader), (frame.left, frame.top), frame.width, frame.height));
            let (left, top) = frame.inside();
            for (jar, slot) in frame.jars.iter().zip(&frame.slots).filter(|(jar, _)| jar.kind == JarKind::Named) {
                let height = if frame.style.has_tiles() { TILE_HEIGHT } else { 1 };
                regions.push(region(
                    Element::Root(jar.roots[0]),
                    (left + slot.column, top + slot.row),
                    slot.width,
                    height,
                ));
            }
        }
        regions
    }
}
