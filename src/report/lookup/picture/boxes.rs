//! Draws the static parts: the loaders with their jars, the lines of the tree, and the thread.

use super::Element;
use super::grid::{Grid, Layer, Pen, Stroke, path};
use super::jars::{Jar, JarKind};
use super::plan::{EDGE, Frame, Margins, Plan, Position, Slot, Style, TILE_HEIGHT};
use super::scene::{Mark, Scene};
use crate::model::{BOOTSTRAP, Kind, LoaderId};
use crate::report::{Line, Tone, steps};
use crate::resolve::{Action, Outcome};
use unicode_width::UnicodeWidthStr;

const NOT_ASKED: &str = "not asked";
/// The column, within a side branch's box, at which the line from its parent arrives: the first letter of its name.
pub const BRANCH_CONNECTOR: usize = 3;
const CONTEXT_LOADER: &str = "context loader";
/// The width of a mark and the space after it.
const MARK_WIDTH: usize = 2;
const MARKS: [Mark; 6] = [Mark::NotSearched, Mark::Copy, Mark::Miss, Mark::Unknown, Mark::Found, Mark::Rejected];

fn thin(tone: Tone) -> Pen {
    Pen { layer: Layer::Tree, stroke: Stroke::Single, tone }
}

pub fn draw(grid: &mut Grid, scene: &Scene, plan: &Plan) {
    for frame in &plan.frames {
        if let Some(parent) = scene.world.loaders[frame.loader].parent.and_then(|parent| plan.frame_of(parent)) {
            connector(grid, parent, frame, connector_column(scene, plan, frame));
        }
    }
    for frame in &plan.frames {
        outline(grid, scene, plan, frame);
        jars(grid, scene, plan, frame);
    }
    if let (Margins::Thread, Some((name, context))) = (plan.margins, scene.subject.thread)
        && let Some(frame) = plan.frame_of(context)
    {
        thread(grid, name, plan.left, frame);
    }
}

/// The column of the line to the parent: the middle of the box, or right of the text in its border.
/// Boxes that are aligned get the same column.
fn connector_column(scene: &Scene, plan: &Plan, child: &Frame) -> usize {
    let in_line = plan.frames.iter().filter(|frame| (frame.left, frame.width) == (child.left, child.width));
    let titles =
        in_line.filter(|frame| frame.style != Style::Slim).map(|frame| title(scene, frame.loader, plan.margins));
    let longest_note = if scene.subject.walk.is_some() { NOT_ASKED.len() } else { 0 };
    let words = titles.map(|title| title.width()).fold(longest_note, usize::max);
    child.left + (child.width / 2).max(EDGE + words + 2).min(child.width.saturating_sub(2))
}

fn connector(grid: &mut Grid, parent: &Frame, child: &Frame, middle: usize) {
    let edge = |frame: &Frame| usize::from(frame.style != Style::Slim);
    let (start, end) = (parent.bottom() - edge(parent), child.top + edge(child));
    if end <= start {
        return;
    }
    let last = end - 1;
    let (first_letter, corner) = (child.left + BRANCH_CONNECTOR, parent.right().saturating_sub(1));
    let corners = match child.position {
        Position::Chain | Position::Below if start == last => {
            return grid.write((middle, start), &Line::new().dim(if edge(child) == 0 { "│" } else { "" }));
        }
        Position::Chain | Position::Below => vec![(middle, start), (middle, last)],
        Position::Beside if child.top == parent.bottom() => {
            vec![(corner, start), (first_letter, start), (first_letter, last)]
        }
        Position::Beside => {
            let (exit, row) = (corner.saturating_sub(BRANCH_CONNECTOR), parent.bottom());
            vec![(exit, row - 1), (exit, row), (first_letter, row), (first_letter, child.top)]
        }
    };
    grid.stroke(&path(&corners), thin(Tone::Dim));
}

/// The loader's name, followed by `child-first` and the thread's arrow where they apply.
pub fn title(scene: &Scene, loader: LoaderId, margins: Margins) -> Line {
    let placed = &scene.world.loaders[loader];
    let mut title = match scene.subject.selected == Some(Element::Loader(loader)) {
        true => Line::new().with(Tone::Lit, scene.box_name(loader)),
        false => Line::new().strong(scene.box_name(loader)),
    };
    if placed.policy.is_child_first() && margins != Margins::Numbers {
        title = title.dim(" · child-first");
    }
    match scene.subject.thread {
        Some((_, context)) if context == loader && margins != Margins::Thread => title.accent(" ◀╌ thread"),
        _ => title,
    }
}

fn outline(grid: &mut Grid, scene: &Scene, plan: &Plan, frame: &Frame) {
    let pen = pen_of(scene, frame.loader);
    let title = title(scene, frame.loader, plan.margins);
    let (inside, last_column) = (frame.inside(), frame.right().saturating_sub(1));
    if frame.style == Style::Slim {
        let sides = if pen.stroke == Stroke::Double { ["║", "║"] } else { ["[", "]"] };
        for row in frame.top..frame.bottom() {
            grid.write((frame.left, row), &Line::new().with(pen.tone, sides[0]).pad_to(frame.width));
            grid.write((last_column, row), &Line::new().with(pen.tone, sides[1]));
        }
        return grid.write(inside, &title.clipped_left(frame.inner_width()));
    }
    grid.rectangle((frame.left, frame.top), (frame.width, frame.height), pen);
    let spaced = |text: Line| Line::new().plain(" ").join(text).plain(" ");
    let room = frame.inner_width().saturating_sub(2);
    grid.write((inside.0, frame.top), &spaced(title.clipped_left(room)));
    if let Some(note) = notes(scene, frame).into_iter().find(|note| note.width() <= room) {
        grid.write((inside.0, frame.bottom() - 1), &spaced(note));
    }
}

/// The border of a box. It is double for the loader that has the request or answered it, and for a guess.
fn pen_of(scene: &Scene, loader: LoaderId) -> Pen {
    let double = |tone| Pen { stroke: Stroke::Double, ..thin(tone) };
    let is_selected = match scene.subject.selected {
        Some(Element::Loader(selected)) => selected == loader,
        Some(Element::Root(root)) => scene.world.roots[root].loader == loader,
        None => false,
    };
    let is_active = !scene.played.is_empty() && scene.active() == Some(loader);
    match scene.subject.walk.map(|walk| &walk.outcome).filter(|_| scene.has_ended()) {
        Some(_) if is_active && scene.subject.walk.is_some_and(|walk| !walk.candidates.is_empty()) => {
            double(Tone::Warn)
        }
        Some(Outcome::Found(_)) if is_active => double(Tone::Good),
        Some(_) if is_active => double(Tone::Bad),
        Some(_) if !scene.is_ever_asked(loader) => thin(Tone::Dim),
        None if is_active || is_selected => double(Tone::Warn),
        _ => thin(Tone::Accent),
    }
}

/// The alternative texts for a box's bottom border, longest first.
fn notes(scene: &Scene, frame: &Frame) -> Vec<Line> {
    let (world, loader) = (scene.world, frame.loader);
    let own_steps = || scene.played.iter().map(|played| &played.step.action).filter(|_| scene.active() == Some(loader));
    if own_steps().any(|action| matches!(action, Action::Cache(Some(_)) | Action::OwnCache(Some(_)))) {
        return vec![Line::new().good("↺ already loaded")];
    }
    if let Some(walk) = scene.subject.walk
        && own_steps().any(|action| matches!(action, Action::Supertype { .. }))
    {
        let all = format!("+ supertypes {}", steps::supertypes(world, walk).join(", "));
        return [&all, "+ its supertypes"].map(|note| Line::new().plain(note)).into();
    }
    let is_left_out = scene.has_ended() && scene.subject.walk.is_some() && !scene.is_ever_asked(loader);
    is_left_out.then(|| Line::new().dim(NOT_ASKED)).into_iter().collect()
}

fn jars(grid: &mut Grid, scene: &Scene, plan: &Plan, frame: &Frame) {
    let (left, top) = frame.inside();
    if frame.jars.is_empty() {
        let title = if frame.style == Style::Slim { title(scene, frame.loader, plan.margins).width() + 2 } else { 0 };
        let words = match frame.loader == BOOTSTRAP && scene.world.spec.jdk.is_none() {
            true => Line::new().warn("? no JDK"),
            false => Line::new().dim("no jars"),
        };
        return grid.write((left + title, frame.lane_row()), &words.clipped(frame.inner_width().saturating_sub(title)));
    }
    let (marks, current) = scene.marks(&frame.jars);
    for (at, (jar, slot)) in frame.jars.iter().zip(&frame.slots).enumerate() {
        let is_selected = jar.kind == JarKind::Named && scene.subject.selected == Some(Element::Root(jar.roots[0]));
        let appearance = Appearance { mark: marks[at], is_highlighted: is_selected || current == Some(at) };
        let label =
            scene.revealed_label(jar).filter(|_| appearance.mark != Mark::NotSearched).unwrap_or(jar.label.clone());
        let slot = Slot { column: left + slot.column, row: top + slot.row, ..*slot };
        match frame.style.has_tiles() {
            true => tile(grid, slot, appearance, &label, &tile_text(scene, jar, appearance.mark)),
            false => plain_jar(grid, slot, appearance, &label),
        }
    }
}

/// How one jar is drawn.
#[derive(Clone, Copy)]
struct Appearance {
    mark: Mark,
    is_highlighted: bool,
}

impl Appearance {
    fn sign(self) -> Line {
        let (tone, sign) = match self.mark {
            Mark::NotSearched => (Tone::Dim, "· "),
            Mark::Copy => (Tone::Plain, "○ "),
            Mark::Miss => (Tone::Bad, "✗ "),
            Mark::Unknown => (Tone::Warn, "? "),
            Mark::Found => (Tone::Good, "● "),
            Mark::Rejected => (Tone::Bad, "! "),
        };
        Line::new().with(tone, sign)
    }

    fn tone(self) -> Tone {
        match self.mark {
            _ if self.is_highlighted => Tone::Lit,
            Mark::NotSearched | Mark::Copy => Tone::Plain,
            Mark::Miss => Tone::Dim,
            Mark::Unknown => Tone::Warn,
            Mark::Found => Tone::Good,
            Mark::Rejected => Tone::Bad,
        }
    }
}

/// Draws a jar as a mark and a name. A name that is too long wraps, and is never cut.
fn plain_jar(grid: &mut Grid, slot: Slot, appearance: Appearance, label: &str) {
    grid.write((slot.column, slot.row), &appearance.sign());
    let name = Line::new().with(appearance.tone(), label);
    for (row, piece) in name.wrapped(slot.width.saturating_sub(MARK_WIDTH)).iter().enumerate() {
        grid.write((slot.column + MARK_WIDTH, slot.row + row), piece);
    }
}

/// How many rows a jar takes that is drawn as a mark and a name.
pub fn rows_for(width: usize, room: usize) -> usize {
    width.saturating_sub(MARK_WIDTH).div_ceil(room.saturating_sub(MARK_WIDTH).max(1)).max(1)
}

/// Draws a jar as a small box, with its name in the border.
fn tile(grid: &mut Grid, slot: Slot, appearance: Appearance, label: &str, tile_text: &str) {
    let edge = match appearance.tone() {
        Tone::Lit => Tone::Warn,
        Tone::Plain => Tone::Dim,
        tone => tone,
    };
    grid.rectangle((slot.column, slot.row), (slot.width, TILE_HEIGHT), thin(edge));
    grid.write((slot.column + 1, slot.row), &Line::new().plain(" ").with(appearance.tone(), label).plain(" "));
    let inside = match appearance.mark {
        Mark::NotSearched => Line::new().dim(tile_text),
        _ => appearance.sign().with(Appearance { is_highlighted: false, ..appearance }.tone(), tile_text),
    };
    grid.write((slot.column + 2, slot.row + 1), &inside);
}

/// The text inside a jar's tile.
fn tile_text(scene: &Scene, jar: &Jar, mark: Mark) -> String {
    let name = scene.short_name();
    let is_class = scene.subject.walk.is_some_and(|walk| walk.name.kind == Kind::Class);
    let has_problem = jar.kind == JarKind::Named && scene.world.roots[jar.roots[0]].problem().is_some();
    match mark {
        Mark::NotSearched => jar.contents(scene.world),
        Mark::Miss | Mark::Unknown if has_problem => jar.contents(scene.world),
        Mark::Miss => "not found".into(),
        Mark::Unknown => "unknown".into(),
        Mark::Copy if jar.kind == JarKind::Folded => "more copies".into(),
        Mark::Copy | Mark::Found => name.unwrap_or(if is_class { "the class" } else { "the file" }).into(),
        Mark::Rejected => "rejected".into(),
    }
}

/// The width of a jar's longest text at any moment, so that the layout stays fixed while a walk plays.
pub fn jar_width(scene: &Scene, jar: &Jar, style: Style) -> usize {
    let width_of = |text: &str| Line::new().plain(text).width();
    let label = width_of(&jar.label).max(scene.revealed_label(jar).map_or(0, |label| width_of(&label)));
    if !style.has_tiles() {
        return MARK_WIDTH + label;
    }
    let within = |mark| width_of(&tile_text(scene, jar, mark)) + if mark == Mark::NotSearched { 0 } else { MARK_WIDTH };
    let marks = if scene.subject.walk.is_some() { &MARKS[..] } else { &MARKS[..1] };
    marks.iter().copied().map(within).fold(label, usize::max) + 4
}

/// The columns that the thread's box takes.
pub fn thread_width(name: &str) -> usize {
    thread_title(name).width().max(CONTEXT_LOADER.width() + 2) + 2
}

fn thread_title(name: &str) -> Line {
    Line::new().plain(" thread ").strong(name).plain(" ")
}

fn thread(grid: &mut Grid, name: &str, left: usize, context: &Frame) {
    let (width, row) = (thread_width(name), context.lane_row());
    grid.rectangle((left, row - 1), (width, 3), thin(Tone::Accent));
    grid.write((left + 1, row - 1), &thread_title(name));
    grid.write((left + 2, row), &Line::new().plain(CONTEXT_LOADER));
    let tip = (context.left.saturating_sub(2), row);
    grid.stroke(&path(&[(left + width, row), tip]), Pen { stroke: Stroke::Dashed, ..thin(Tone::Accent) });
    grid.write(tip, &Line::new().accent("▶"));
}
