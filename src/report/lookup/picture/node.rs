//! Measures a loader's box, and wraps its jars within it.

use super::boxes;
use super::jars::{Folding, Jar};
use super::options::Options;
use super::plan::{EDGE, Frame, Position, Slot, Style, TILE_HEIGHT};
use super::scene::Scene;
use crate::model::LoaderId;

pub const BETWEEN_BOXES: usize = 2;
/// The most jars that are all drawn as tiles. With more, those without a copy are folded, to leave room for the lanes.
const MAX_TILES: usize = 5;
/// The width at which a box outside the chain wraps its jars.
const MAX_BRANCH_WIDTH: usize = 34;
/// Enough for a note such as `8,14 found` in a bottom border, with its spaces.
const MIN_NOTE_WIDTH: usize = 13;

/// A loader with the widths of what is in it, and the branches that hang below it.
pub struct Node {
    pub loader: LoaderId,
    pub depth: usize,
    pub style: Style,
    pub title_width: usize,
    jars: Vec<Jar>,
    jar_widths: Vec<usize>,
    /// The width reserved for `no jars`, or for the note in the bottom border.
    note_width: usize,
    pub children: Vec<Node>,
}

impl Node {
    pub fn new(scene: &Scene, options: Options, loader: LoaderId, extra_loaders: &[LoaderId]) -> Self {
        let depth = scene.world.spec.ancestry(loader).count() - 1;
        let style = options.scale.at(depth);
        let all_up_to = options.folding.all_up_to.min(if style == Style::Tiled { MAX_TILES } else { usize::MAX });
        let jars = scene.jars(loader, Folding { all_up_to, ..options.folding });
        let children = extra_loaders.iter().filter(|&&child| scene.world.loaders[child].parent == Some(loader));
        Self {
            loader,
            depth,
            style,
            title_width: boxes::title(scene, loader, options.margins).width(),
            jar_widths: jars.iter().map(|jar| boxes::jar_width(scene, jar, style)).collect(),
            note_width: if style == Style::Slim && !jars.is_empty() { 0 } else { MIN_NOTE_WIDTH },
            jars,
            children: children.map(|&child| Self::new(scene, options, child, extra_loaders)).collect(),
        }
    }

    fn between_jars(&self) -> usize {
        if self.style.has_tiles() { 1 } else { 2 }
    }

    /// The width with all jars in one row.
    pub fn natural_width(&self) -> usize {
        let jars = self.jar_widths.iter().map(|width| width + self.between_jars()).sum::<usize>();
        let jars = jars.saturating_sub(self.between_jars()).max(self.note_width);
        let title = if self.style == Style::Slim { self.title_width + 2 } else { 0 };
        (title + jars + 2 * EDGE).max(self.min_width())
    }

    /// The smallest width at which no name wraps.
    pub fn min_width(&self) -> usize {
        let widest = self.jar_widths.iter().copied().max().unwrap_or(0);
        widest.max(self.note_width).max(self.title_width + 2) + 2 * EDGE
    }

    pub fn branch_width(&self) -> usize {
        self.natural_width().min(MAX_BRANCH_WIDTH).max(self.min_width()).max(row_width(&self.children))
    }

    pub fn levels(&self) -> usize {
        1 + self.children.iter().map(Self::levels).max().unwrap_or(0)
    }

    /// The box at this width, with its jars wrapped like words. In a slim box they start at `indent` if they fit there.
    pub fn frame(&self, position: Position, left: usize, width: usize, indent: usize) -> Frame {
        let inner = width.saturating_sub(2 * EDGE).max(1);
        let widest = self.jar_widths.iter().copied().max().unwrap_or(0);
        let (mut column, margin) = match self.style {
            Style::Slim if indent + widest <= inner => (indent, indent),
            Style::Slim => (self.title_width + 2, 0),
            _ => (0, 0),
        };
        let (mut row, mut rows, mut slots) = (0, 1, Vec::new());
        for &jar_width in &self.jar_widths {
            if column > margin && column + jar_width > inner {
                (column, row) = (margin, rows);
            }
            slots.push(Slot { column, row, width: jar_width.min(inner) });
            rows = row + if self.style.has_tiles() { TILE_HEIGHT } else { boxes::rows_for(jar_width, inner) };
            column += jar_width + self.between_jars();
        }
        let (loader, style, depth, jars) = (self.loader, self.style, self.depth, self.jars.clone());
        Frame { loader, position, style, depth, left, width, top: 0, height: rows + 2 * style.padding(), jars, slots }
    }

    pub fn place_branch(&self, position: Position, left: usize, width: usize, frames: &mut Vec<Frame>) {
        frames.push(self.frame(position, left, width, self.title_width + 2));
        place_row(&self.children, left, width, frames);
    }
}

pub fn row_width(nodes: &[Node]) -> usize {
    nodes.iter().map(|node| node.branch_width() + BETWEEN_BOXES).sum::<usize>().saturating_sub(BETWEEN_BOXES)
}

/// Places siblings side by side within their parent's width.
pub fn place_row(nodes: &[Node], mut left: usize, width: usize, frames: &mut Vec<Frame>) {
    let mut spare = width.saturating_sub(row_width(nodes));
    for (at, node) in nodes.iter().enumerate() {
        let share = spare / (nodes.len() - at);
        node.place_branch(Position::Below, left, node.branch_width() + share, frames);
        left += node.branch_width() + share + BETWEEN_BOXES;
        spare -= share;
    }
}
