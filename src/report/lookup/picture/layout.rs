//! Positions the boxes and jars, in the most detailed arrangement that fits.
//!
//! The chain, from bootstrap down to the initiating loader, is drawn between the two lanes. The children of its
//! lowest loader are drawn below it, and share its width. Any other branch is drawn to the right of the lanes.
//! Loaders of the same depth share their rows, in all panels.

use super::node::{BETWEEN_BOXES, Node, place_row, row_width};
use super::options::{BOXED_SCALES, FOLDINGS, Options, SLIM_SCALES};
use super::plan::{EDGE, Frame, Margins, Plan, Position, Style};
use super::scene::{ExtraLoaders, Scene};
use super::{boxes, lanes};
use std::ops::Range;

const BETWEEN_PANELS: usize = 2;
/// The chain's minimum width. The lanes' labels are reduced to numbers before it gets narrower.
const MIN_CHAIN_WIDTH: usize = 34;

pub struct Layout {
    pub plans: Vec<Plan>,
    pub height: usize,
    /// True if nothing is cut off at the sides.
    fits_width: bool,
}

/// The first layout that fits. It gives up size first, then jar names, labels and boxes, and finally loaders.
pub fn fit(scenes: &[Scene], width: usize, height: usize) -> Layout {
    for extra in [ExtraLoaders::Requested, ExtraLoaders::WithCopies, ExtraLoaders::Omitted] {
        for scales in [&BOXED_SCALES[..], &SLIM_SCALES] {
            for margins in [Margins::Thread, Margins::Words, Margins::Numbers] {
                for folding in FOLDINGS.into_iter().filter(|it| !it.is_terse || margins == Margins::Numbers) {
                    for &scale in scales {
                        let layout = arrange(scenes, Options { extra, margins, folding, scale }, width);
                        if layout.fits_width && layout.height <= height {
                            return layout;
                        }
                    }
                }
            }
        }
    }
    let (folding, scale) = (FOLDINGS[FOLDINGS.len() - 1], SLIM_SCALES[SLIM_SCALES.len() - 1]);
    let smallest = Options { extra: ExtraLoaders::Omitted, margins: Margins::Numbers, folding, scale };
    arrange(scenes, smallest, width)
}

fn arrange(scenes: &[Scene], options: Options, width: usize) -> Layout {
    let count = scenes.len().max(1);
    let panel_width = width.saturating_sub(BETWEEN_PANELS * (count - 1)) / count;
    let has_bypass = scenes.iter().any(lanes::uses_bypass_lane);
    let drafts: Vec<Draft> = scenes.iter().map(|scene| Draft::new(scene, options, panel_width, has_bypass)).collect();
    let room = drafts.iter().map(Draft::room).min().unwrap_or(0);
    let chain_width = drafts.iter().map(Draft::preferred_width).max().unwrap_or(0).min(room);
    let fits_width = drafts.iter().all(|draft| draft.fits_width(chain_width));

    let columns = |at: usize| at * (panel_width + BETWEEN_PANELS)..at * (panel_width + BETWEEN_PANELS) + panel_width;
    let mut plans: Vec<Plan> =
        drafts.iter().enumerate().map(|(at, draft)| draft.plan(chain_width, columns(at))).collect();
    let height = stack(&mut plans, options.scale.gap);
    Layout { plans, height, fits_width }
}

/// Gives each depth the height of its tallest box, and returns the height of the whole.
fn stack(plans: &mut [Plan], gap: usize) -> usize {
    let mut frames: Vec<&mut Frame> = plans.iter_mut().flat_map(|plan| &mut plan.frames).collect();
    frames.sort_by_key(|frame| frame.depth);
    let mut top = 0;
    for level in frames.chunk_by_mut(|a, b| a.depth == b.depth) {
        let height = level.iter().map(|frame| frame.height).max().unwrap_or(1);
        for frame in level {
            (frame.top, frame.height) = (top, height);
        }
        top += height + gap;
    }
    top.saturating_sub(gap)
}

/// A panel's layout before the chain's width is chosen.
struct Draft<'a> {
    scene: &'a Scene<'a>,
    options: Options,
    width: usize,
    /// The chain's loaders. A node's children here are only those outside the chain.
    chain: Vec<Node>,
    measures: lanes::Measures,
}

impl<'a> Draft<'a> {
    fn new(scene: &'a Scene<'a>, options: Options, width: usize, has_bypass: bool) -> Self {
        let extra_loaders = scene.extra_loaders(options.extra);
        let chain = scene.chain.iter().map(|&loader| Node::new(scene, options, loader, &extra_loaders)).collect();
        Self { scene, options, width, chain, measures: lanes::Measures::new(scene, options.margins, width, has_bypass) }
    }

    fn below_chain(&self) -> &[Node] {
        self.chain.last().map_or(&[], |lowest| &lowest.children)
    }

    /// The branches beside the lanes, each with its distance from them. A higher one avoids
    /// the boxes of lower ones, and the lines that lead to them.
    fn branches(&self) -> Vec<(&Node, usize)> {
        let mut taken: Vec<(Range<usize>, usize)> = Vec::new();
        let mut branches = Vec::new();
        for node in self.chain.iter().rev().skip(1).flat_map(|parent| &parent.children) {
            let depths = node.depth..node.depth + node.levels();
            let overlaps = |other: &Range<usize>| other.start < depths.end && depths.start < other.end;
            let offset = taken.iter().filter(|(other, _)| overlaps(other)).map(|&(_, end)| end).max().unwrap_or(0);
            taken.push((node.depth - 1..node.depth, offset + boxes::BRANCH_CONNECTOR + BETWEEN_BOXES));
            taken.push((depths, offset + node.branch_width() + BETWEEN_BOXES));
            branches.push((node, offset));
        }
        branches
    }

    /// The number of columns outside the chain.
    fn outer_width(&self) -> usize {
        let beside = self.branches().iter().map(|(node, offset)| 1 + offset + node.branch_width()).max().unwrap_or(0);
        self.measures.left() + self.measures.right() + beside
    }

    fn room(&self) -> usize {
        self.width.saturating_sub(self.outer_width())
    }

    fn name_column(&self) -> usize {
        self.chain.iter().filter(|node| node.style == Style::Slim).map(|node| node.title_width + 2).max().unwrap_or(0)
    }

    fn natural_width(&self) -> usize {
        let aligned = |node: &Node| match node.style {
            Style::Slim => node.natural_width() + self.name_column() - (node.title_width + 2),
            _ => node.natural_width(),
        };
        self.chain.iter().map(aligned).max().unwrap_or(0).max(row_width(self.below_chain()))
    }

    fn preferred_width(&self) -> usize {
        self.natural_width().max(self.width * 2 / 5).max(MIN_CHAIN_WIDTH)
    }

    fn fits_width(&self, chain_width: usize) -> bool {
        let may_break_names = |node: &Node| self.options.folding.is_terse && !node.style.has_tiles();
        let least =
            |node: &Node| if may_break_names(node) { node.title_width + 2 + 2 * EDGE } else { node.min_width() };
        let fits =
            self.chain.iter().map(least).chain([row_width(self.below_chain())]).all(|least| least <= chain_width);
        let is_readable = match self.options.margins {
            Margins::Numbers if self.branches().is_empty() => true,
            _ => chain_width >= self.natural_width().min(MIN_CHAIN_WIDTH),
        };
        // The line to a branch runs along its parent's bottom edge, or through the gap below that.
        let can_connect = |(node, _): &(&Node, usize)| {
            self.options.scale.gap > 0 || self.options.scale.at(node.depth - 1) != Style::Slim
        };
        let thread_fits = self.options.margins != Margins::Thread || self.can_point_at_the_context_loader();
        fits && is_readable && thread_fits && self.branches().iter().all(can_connect)
    }

    /// The thread's arrow comes from the left, so no other box may be in its way.
    fn can_point_at_the_context_loader(&self) -> bool {
        let leftmost = std::iter::successors(self.below_chain().first(), |node| node.children.first());
        let is_context = |node: &Node| self.scene.subject.thread.is_some_and(|(_, context)| context == node.loader);
        self.chain.iter().chain(leftmost).any(|node| is_context(node) && node.style != Style::Slim)
    }

    fn plan(&self, chain_width: usize, columns: Range<usize>) -> Plan {
        let left = self.width.saturating_sub(self.outer_width() + chain_width) / 2;
        let chain_left = left + self.measures.left();
        let mut frames: Vec<Frame> = self
            .chain
            .iter()
            .map(|node| node.frame(Position::Chain, chain_left, chain_width, self.name_column()))
            .collect();
        place_row(self.below_chain(), chain_left, chain_width, &mut frames);
        let beside = chain_left + chain_width + self.measures.right() + 1;
        for (node, offset) in self.branches() {
            node.place_branch(Position::Beside, beside + offset, node.branch_width(), &mut frames);
        }
        let lanes = self.measures.lanes(chain_left..chain_left + chain_width);
        Plan { columns, margins: self.options.margins, frames, lanes, left }
    }
}
