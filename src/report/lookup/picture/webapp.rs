//! Draws a Tomcat webapp's walk by its phases. Loaders that have no copy, and so only pass the request on, are folded.
//!
//! ```text
//!                                 ╭─ bootstrap + platform ──────────╮
//! 1 Is it in the JDK?       no    │ ✗ JDK                           │ ◀ 1 no
//! 2 Is it in WEB-INF?       no    ╰───────────────────────────────┬─╯
//! 3 Does a parent have it?  yes                               app ┆
//!                                 ╔═ common ══════════════════════╧═╗
//!                                 ║ ✗ catalina.jar  ● db-driver.jar ║ ◀ 3 yes
//!                                 ╚═══════════════════════════════╤═╝
//!                                 ╭─ webapp:/shop · child-first ──┴─╮
//!                        Driver ▶ │ ✗ json-1.jar                    │ ◀ 2 no
//!                                 ╰─────────────────────────────────╯
//! ```

use super::grid::{Grid, Layer, Pen, Stroke, path};
use super::jars::Folding;
use super::node::Node;
use super::options::{BOXED_SCALES, FOLDINGS, Options, SLIM_SCALES};
use super::phases::{LINE_WIDTH, MARKER_WIDTH, Phase, PhaseKind, phases};
use super::plan::{Frame, Lanes, Margins, Plan, Position, Style};
use super::scene::{ExtraLoaders, Scene};
use super::{Panel, Picture, Subject, boxes};
use crate::model::{BOOTSTRAP, LoaderId, PLATFORM};
use crate::report::{Line, Tone};
use crate::resolve::{Outcome, copies};
use std::ops::Range;

const BETWEEN_PANELS: usize = 2;
/// The columns left of the boxes: for the list of phases, or for the request's arrow alone.
const LIST_MARGIN: usize = LINE_WIDTH + 3;
const ARROW_MARGIN: usize = 2;
const MIN_BOX_WIDTH: usize = 35;
const MAX_GAP: usize = 2;
/// The distance from a box's right edge to the line that joins it to its parent.
const CONNECTOR_INSET: usize = 3;

/// `None` unless each subject is a webapp's walk in phases, and the size allows it.
pub fn draw(subjects: &[Subject], width: usize, height: usize) -> Option<Picture> {
    let stacks: Vec<Stack> = subjects.iter().map(|subject| Stack::new(*subject, subjects)).collect::<Option<_>>()?;
    let panel_width = width.saturating_sub(BETWEEN_PANELS * stacks.len().checked_sub(1)?) / stacks.len();
    let has_list = panel_width > LIST_MARGIN + MIN_BOX_WIDTH + MARKER_WIDTH;
    let margins = if has_list { Margins::Words } else { Margins::Numbers };
    let mut choices = [&BOXED_SCALES[..], &SLIM_SCALES].into_iter().flat_map(|scales| {
        let at_each_scale = move |folding| {
            scales.iter().map(move |&scale| Options { extra: ExtraLoaders::Omitted, margins, folding, scale })
        };
        FOLDINGS.into_iter().flat_map(at_each_scale)
    });
    let arrangements: Vec<Arrangement> = choices.find_map(|options| {
        stacks.iter().map(|stack| stack.arrange(options, panel_width).filter(|it| it.height <= height)).collect()
    })?;

    let height = arrangements.iter().map(|arrangement| arrangement.height).max()?;
    let mut picture = Picture { lines: vec![Line::new(); height], panels: Vec::new() };
    for (at, (stack, arrangement)) in stacks.iter().zip(arrangements).enumerate() {
        let start = at * (panel_width + BETWEEN_PANELS);
        let mut grid = Grid::new(panel_width, height);
        picture.panels.push(stack.draw(&mut grid, arrangement, start..start + panel_width));
        let beside = |(left, right): (Line, Line)| left.pad_to(start).join(right);
        picture.lines = picture.lines.into_iter().zip(grid.lines()).map(beside).collect();
    }
    Some(picture)
}

/// What one panel shows, at any size.
struct Stack<'a> {
    scene: Scene<'a>,
    phases: Vec<Phase>,
    /// The loaders that get a box, from the top. The first stands for both of the JDK's.
    boxed: Vec<LoaderId>,
    /// A loader outside the chain that has a copy.
    aside: Option<LoaderId>,
}

struct Arrangement {
    margins: Margins,
    /// The column at which the drawing starts.
    left: usize,
    /// One for each of `Stack::boxed`.
    frames: Vec<Frame>,
    aside: Option<Frame>,
    height: usize,
}

impl<'a> Stack<'a> {
    fn new(subject: Subject<'a>, all: &[Subject]) -> Option<Self> {
        let (world, walk) = (subject.world, subject.walk.filter(|_| !subject.is_unfolded && subject.thread.is_none())?);
        let phases = phases(world, walk)?;
        let mut scene = Scene::new(subject, all);
        scene.is_jdk_one_box = true;

        let holders = copies(world, walk.name.kind, &walk.name.path).into_iter().map(|copy| world.loader_of(copy));
        let holders: Vec<LoaderId> =
            walk.outcome.item().map(|it| world.loader_of(it)).into_iter().chain(holders).collect();
        let parent_of = |loader: LoaderId| world.loaders[loader].parent;
        let is_aside = |loader: &LoaderId| {
            holders.contains(loader) && parent_of(*loader).is_some_and(|it| it > PLATFORM && scene.chain.contains(&it))
        };
        // In a real Tomcat, another webapp's copy matters only if there is no other.
        let may_matter = subject.shown_loaders.is_some() || walk.outcome == Outcome::NotFound;
        let aside = scene.extra_loaders(ExtraLoaders::WithCopies).into_iter().find(is_aside).filter(|_| may_matter);

        let has_a_say = |loader: &LoaderId| {
            holders.contains(loader)
                || !world.loaders[*loader].opaque.is_empty()
                || aside.and_then(parent_of) == Some(*loader)
                || phases.iter().any(|phase| phase.hit.is_some_and(|(_, by)| by == *loader))
        };
        let ancestors = scene.chain.iter().copied().filter(|&loader| loader > PLATFORM && loader != walk.from);
        let mut between: Vec<LoaderId> = ancestors.clone().filter(has_a_say).collect();
        if between.is_empty() {
            between.extend(ancestors.max());
        }
        let jdk = holders.iter().copied().find(|&loader| loader <= PLATFORM).unwrap_or(BOOTSTRAP);
        Some(Self { boxed: [vec![jdk], between, vec![walk.from]].concat(), scene, phases, aside })
    }

    /// The loaders that are folded between a box and the one above it.
    fn folded_above(&self, at: usize) -> Vec<&str> {
        let Some(above) = at.checked_sub(1).map(|above| self.boxed[above].max(PLATFORM)) else { return Vec::new() };
        let folded = self.scene.chain.iter().filter(|&&loader| above < loader && loader < self.boxed[at]);
        folded.map(|&loader| self.scene.world.loaders[loader].name.as_str()).collect()
    }

    /// `None` if the boxes are too wide.
    fn arrange(&self, options: Options, width: usize) -> Option<Arrangement> {
        let node = |loader: LoaderId| {
            let folding = Folding { is_terse: options.folding.is_terse || loader <= PLATFORM, ..options.folding };
            Node::new(&self.scene, Options { folding, ..options }, loader, &[])
        };
        let nodes: Vec<Node> = self.boxed.iter().copied().map(node).collect();
        let has_list = options.margins == Margins::Words;
        let margin = if has_list { LIST_MARGIN } else { ARROW_MARGIN };
        let room = width.checked_sub(margin + 1 + MARKER_WIDTH)?;
        if nodes.iter().any(|node| node.min_width() > room) {
            return None;
        }
        let box_width =
            nodes.iter().map(Node::natural_width).fold(MIN_BOX_WIDTH.max(width * 2 / 5), usize::max).min(room);
        let left = (room - box_width) / 2;
        let (mut frames, mut bottom) = (Vec::new(), 0);
        for (at, node) in nodes.iter().enumerate() {
            let gap = if at == 0 { 0 } else { options.scale.gap.min(MAX_GAP) };
            let top = bottom + gap.max(usize::from(!self.folded_above(at).is_empty()));
            let frame = Frame { top, ..node.frame(Position::Chain, left + margin, box_width, node.title_width + 2) };
            bottom = frame.bottom();
            frames.push(frame);
        }
        let aside = self.aside.filter(|_| has_list).and_then(|loader| {
            let parent = frames.iter().find(|frame| Some(frame.loader) == self.scene.world.loaders[loader].parent)?;
            let room = LIST_MARGIN.checked_sub(self.request().width() + 2)?;
            let node =
                Some(node(loader)).filter(|node| node.min_width() <= room && parent.lane_row() > self.phases.len())?;
            let frame = node.frame(Position::Beside, left, node.natural_width().min(room), node.title_width + 2);
            Some(Frame { top: parent.bottom(), ..frame })
        });
        let height = bottom.max(aside.as_ref().map_or(0, Frame::bottom)).max(self.phases.len() + 1);
        Some(Arrangement { margins: options.margins, left, frames, aside, height })
    }

    fn request(&self) -> Line {
        self.scene.short_name().map_or(Line::new(), |name| Line::new().strong(name).plain(" ")).warn("▶")
    }

    fn draw(&self, grid: &mut Grid, arrangement: Arrangement, columns: Range<usize>) -> Panel {
        let Arrangement { margins, left, frames, aside, .. } = arrangement;
        self.connect(grid, &frames, aside.as_ref());
        self.label(grid, &frames, (margins == Margins::Words).then_some(left));
        let lanes = Lanes { bypass: 0, up: 0, down: 0 };
        let plan = |frames| Plan { columns: columns.clone(), margins, frames, lanes, left };
        // Each box is drawn alone, since the lines between them differ from those of the full tree.
        let mut whole = plan(Vec::new());
        for frame in frames.into_iter().chain(aside) {
            let alone = plan(vec![frame]);
            boxes::draw(grid, &self.scene, &alone);
            whole.frames.extend(alone.frames);
        }
        Panel { regions: whole.regions(0), columns }
    }

    fn connect(&self, grid: &mut Grid, frames: &[Frame], aside: Option<&Frame>) {
        let pen = Pen { layer: Layer::Tree, stroke: Stroke::Single, tone: Tone::Dim };
        let edge = |frame: &Frame| usize::from(frame.style != Style::Slim);
        for (at, pair) in frames.windows(2).enumerate() {
            let (parent, child) = (&pair[0], &pair[1]);
            let column = child.right() - CONNECTOR_INSET;
            let (start, end) = (parent.bottom() - edge(parent), child.top + edge(child));
            if start < end {
                grid.stroke(&path(&[(column, start), (column, end - 1)]), pen);
            }
            let folded = self.folded_above(at + 1);
            if !folded.is_empty() {
                let names = Line::new().plain(folded.join(", ")).dim(" ┆").clipped_left(child.inner_width());
                grid.write_before((column + 1, parent.bottom()), &names);
            }
        }
        let parent_of = |aside: &Frame| self.scene.world.loaders[aside.loader].parent;
        if let Some((aside, parent)) =
            aside.and_then(|it| Some((it, frames.iter().find(|up| Some(up.loader) == parent_of(it))?)))
        {
            let (column, row) = (aside.right() - CONNECTOR_INSET, parent.lane_row());
            grid.stroke(&path(&[(parent.left - 1, row), (column, row), (column, aside.top)]), pen);
        }
    }

    /// Writes the phases beside their boxes and, from the column `list`, in their order.
    fn label(&self, grid: &mut Grid, frames: &[Frame], list: Option<usize>) {
        let (moment, webapp) = (self.scene.subject.moment, &frames[frames.len() - 1]);
        for (at, phase) in self.phases.iter().enumerate() {
            let frame = match (phase.kind, phase.hit) {
                (PhaseKind::Cache | PhaseKind::Own, _) => webapp,
                (PhaseKind::Jdk, _) => &frames[0],
                (PhaseKind::Parent, Some((_, by))) => frames.iter().find(|it| it.loader == by).unwrap_or(&frames[0]),
                (PhaseKind::Parent, None) => &frames[frames.len() - 2],
            };
            if let Some((marker, line)) = phase.marker(moment).zip(phase.line(moment)) {
                grid.write((frame.right() + 1, frame.lane_row()), &marker);
                list.into_iter().for_each(|column| grid.write((column, 1 + at), &line));
            }
        }
        let has_room = list.is_some() && webapp.lane_row() > self.phases.len();
        let request = if has_room { self.request() } else { Line::new().warn("▶") };
        grid.write_before((webapp.left - 1, webapp.lane_row()), &request);
    }
}
