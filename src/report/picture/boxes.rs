//! Draws what stands still: the loaders with their jars, the lines of the tree, and the thread.

use super::Place;
use super::grid::{Grid, Layer, Pen, Stroke, path};
use super::plan::{EDGE, Frame, Margins, Plan, Slot, Stand, Style, TILE_HEIGHT};
use super::scene::{Mark, Scene};
use super::shelf::{Jar, JarKind};
use crate::model::{BOOTSTRAP, Kind, LoaderId};
use crate::report::{Line, Tone, steps};
use crate::resolve::{Action, Outcome};
use unicode_width::UnicodeWidthStr;

pub const NEVER_ASKED: &str = "never asked";
/// The line to a branch comes down on the first letter of its name.
pub const STEM_OF_A_BRANCH: usize = 3;
const CONTEXT_LOADER: &str = "context loader";
/// A mark and its space.
const MARK_WIDTH: usize = 2;
const MARKS: [Mark; 6] = [Mark::Waiting, Mark::Copy, Mark::Miss, Mark::Unknown, Mark::Found, Mark::Refused];

fn thin(tone: Tone) -> Pen {
    Pen { layer: Layer::Tree, stroke: Stroke::Single, tone }
}

pub fn draw(grid: &mut Grid, scene: &Scene, plan: &Plan) {
    for frame in &plan.frames {
        if let Some(parent) = scene.world.loaders[frame.loader].parent.and_then(|parent| plan.frame_of(parent)) {
            stem(grid, parent, frame, stem_column(scene, plan, frame));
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

/// In the middle of the box, or right of the words in its edges. The spine's stems stand in one line.
fn stem_column(scene: &Scene, plan: &Plan, child: &Frame) -> usize {
    let in_line = plan.frames.iter().filter(|frame| (frame.left, frame.width) == (child.left, child.width));
    let titles =
        in_line.filter(|frame| frame.style != Style::Slim).map(|frame| title(scene, frame.loader, plan.margins));
    let longest_note = if scene.subject.walk.is_some() { NEVER_ASKED.len() } else { 0 };
    let words = titles.map(|title| title.width()).fold(longest_note, usize::max);
    child.left + (child.width / 2).max(EDGE + words + 2).min(child.width.saturating_sub(2))
}

fn stem(grid: &mut Grid, parent: &Frame, child: &Frame, middle: usize) {
    let edge = |frame: &Frame| usize::from(frame.style != Style::Slim);
    let (start, end) = (parent.bottom() - edge(parent), child.top + edge(child));
    if end <= start {
        return;
    }
    let last = end - 1;
    let (first_letter, corner) = (child.left + STEM_OF_A_BRANCH, parent.right().saturating_sub(1));
    let corners = match child.stand {
        Stand::Spine | Stand::Below if start == last => {
            return grid.write((middle, start), &Line::new().dim(if edge(child) == 0 { "│" } else { "" }));
        }
        Stand::Spine | Stand::Below => vec![(middle, start), (middle, last)],
        Stand::Beside if child.top == parent.bottom() => {
            vec![(corner, start), (first_letter, start), (first_letter, last)]
        }
        Stand::Beside => {
            let (exit, row) = (corner.saturating_sub(STEM_OF_A_BRANCH), parent.bottom());
            vec![(exit, row - 1), (exit, row), (first_letter, row), (first_letter, child.top)]
        }
    };
    grid.stroke(&path(&corners), thin(Tone::Dim));
}

/// The loader's name, and what else sets it apart.
pub fn title(scene: &Scene, loader: LoaderId, margins: Margins) -> Line {
    let placed = &scene.world.loaders[loader];
    let mut title = match scene.subject.chosen == Some(Place::Loader(loader)) {
        true => Line::new().with(Tone::Lit, &placed.name),
        false => Line::new().strong(&placed.name),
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

/// Doubled for the loader that has the request, for the one that answered it, and for a guess.
fn pen_of(scene: &Scene, loader: LoaderId) -> Pen {
    let double = |tone| Pen { stroke: Stroke::Double, ..thin(tone) };
    let is_chosen = match scene.subject.chosen {
        Some(Place::Loader(chosen)) => chosen == loader,
        Some(Place::Root(root)) => scene.world.roots[root].loader == loader,
        None => false,
    };
    let is_active = !scene.told.is_empty() && scene.active() == Some(loader);
    match scene.subject.walk.map(|walk| &walk.outcome).filter(|_| scene.is_over()) {
        Some(_) if is_active && scene.subject.walk.is_some_and(|walk| !walk.candidates.is_empty()) => {
            double(Tone::Warn)
        }
        Some(Outcome::Found(_)) if is_active => double(Tone::Good),
        Some(_) if is_active => double(Tone::Bad),
        Some(_) if !scene.is_ever_asked(loader) => thin(Tone::Dim),
        None if is_active || is_chosen => double(Tone::Warn),
        _ => thin(Tone::Accent),
    }
}

/// What could be written in a box's bottom edge, the fullest first.
fn notes(scene: &Scene, frame: &Frame) -> Vec<Line> {
    let (world, loader) = (scene.world, frame.loader);
    let own_steps = || scene.told.iter().map(|told| &told.step.action).filter(|_| scene.active() == Some(loader));
    if own_steps().any(|action| matches!(action, Action::Cache(Some(_)) | Action::OwnCache(Some(_)))) {
        let name = scene.short_name().unwrap_or("it");
        return [format!("↺ has loaded {name} before"), "↺ loaded before".into()]
            .map(|note| Line::new().good(note))
            .into();
    }
    if let Some(walk) = scene.subject.walk
        && own_steps().any(|action| matches!(action, Action::Supertype { .. }))
    {
        let all = format!("+ supertypes {}", steps::supertypes(world, walk).join(", "));
        return [&all, "+ its supertypes"].map(|note| Line::new().plain(note)).into();
    }
    let is_left_out = scene.is_over() && scene.subject.walk.is_some() && !scene.is_ever_asked(loader);
    is_left_out.then(|| Line::new().dim(NEVER_ASKED)).into_iter().collect()
}

fn jars(grid: &mut Grid, scene: &Scene, plan: &Plan, frame: &Frame) {
    let (left, top) = frame.inside();
    if frame.jars.is_empty() {
        let title = if frame.style == Style::Slim { title(scene, frame.loader, plan.margins).width() + 2 } else { 0 };
        let words = match frame.loader == BOOTSTRAP && scene.world.spec.jdk.is_none() {
            true => Line::new().warn("? no JDK"),
            false => Line::new().dim("no jars"),
        };
        return grid.write((left + title, frame.door()), &words.clipped(frame.inner_width().saturating_sub(title)));
    }
    let (marks, current) = scene.marks(&frame.jars);
    for (at, (jar, slot)) in frame.jars.iter().zip(&frame.slots).enumerate() {
        let is_chosen = jar.kind == JarKind::Named && scene.subject.chosen == Some(Place::Root(jar.roots[0]));
        let look = Look { mark: marks[at], is_lit: is_chosen || current == Some(at) };
        let label = scene.revealed_label(jar).filter(|_| look.mark != Mark::Waiting).unwrap_or(jar.label.clone());
        let slot = Slot { column: left + slot.column, row: top + slot.row, ..*slot };
        match frame.style.has_tiles() {
            true => tile(grid, slot, look, &label, &finding(scene, jar, look.mark)),
            false => chip(grid, slot, look, &label),
        }
    }
}

#[derive(Clone, Copy)]
struct Look {
    mark: Mark,
    is_lit: bool,
}

impl Look {
    fn sign(self) -> Line {
        let (tone, sign) = match self.mark {
            Mark::Waiting => (Tone::Dim, "· "),
            Mark::Copy => (Tone::Plain, "○ "),
            Mark::Miss => (Tone::Bad, "✗ "),
            Mark::Unknown => (Tone::Warn, "? "),
            Mark::Found => (Tone::Good, "● "),
            Mark::Refused => (Tone::Bad, "! "),
        };
        Line::new().with(tone, sign)
    }

    fn tone(self) -> Tone {
        match self.mark {
            _ if self.is_lit => Tone::Lit,
            Mark::Waiting | Mark::Copy => Tone::Plain,
            Mark::Miss => Tone::Dim,
            Mark::Unknown => Tone::Warn,
            Mark::Found => Tone::Good,
            Mark::Refused => Tone::Bad,
        }
    }
}

/// A name too long for its box goes on in the next row, and is never cut.
fn chip(grid: &mut Grid, slot: Slot, look: Look, label: &str) {
    grid.write((slot.column, slot.row), &look.sign());
    let name = Line::new().with(look.tone(), label);
    for (row, piece) in name.wrapped(slot.width.saturating_sub(MARK_WIDTH)).iter().enumerate() {
        grid.write((slot.column + MARK_WIDTH, slot.row + row), piece);
    }
}

/// How many rows a chip of this width takes.
pub fn rows_for(chip_width: usize, room: usize) -> usize {
    chip_width.saturating_sub(MARK_WIDTH).div_ceil(room.saturating_sub(MARK_WIDTH).max(1)).max(1)
}

fn tile(grid: &mut Grid, slot: Slot, look: Look, label: &str, finding: &str) {
    let edge = match look.tone() {
        Tone::Lit => Tone::Warn,
        Tone::Plain => Tone::Dim,
        tone => tone,
    };
    grid.rectangle((slot.column, slot.row), (slot.width, TILE_HEIGHT), thin(edge));
    grid.write((slot.column + 1, slot.row), &Line::new().plain(" ").with(look.tone(), label).plain(" "));
    let inside = match look.mark {
        Mark::Waiting => Line::new().dim(finding),
        _ => look.sign().with(Look { is_lit: false, ..look }.tone(), finding),
    };
    grid.write((slot.column + 2, slot.row + 1), &inside);
}

/// What a tile says within.
fn finding(scene: &Scene, jar: &Jar, mark: Mark) -> String {
    let name = scene.short_name();
    let is_class = scene.subject.walk.is_some_and(|walk| walk.name.kind == Kind::Class);
    let has_problem = jar.kind == JarKind::Named && scene.world.roots[jar.roots[0]].problem().is_some();
    match mark {
        Mark::Waiting => jar.contents(scene.world),
        Mark::Miss | Mark::Unknown if has_problem => jar.contents(scene.world),
        Mark::Miss => "not here".into(),
        Mark::Unknown => "unknown".into(),
        Mark::Copy if jar.kind == JarKind::Folded => "more copies".into(),
        Mark::Copy | Mark::Found => name.unwrap_or(if is_class { "the class" } else { "the file" }).into(),
        Mark::Refused => "refused".into(),
    }
}

/// Wide enough for all that it will ever say.
pub fn jar_width(scene: &Scene, jar: &Jar, style: Style) -> usize {
    let width_of = |text: &str| Line::new().plain(text).width();
    let label = width_of(&jar.label).max(scene.revealed_label(jar).map_or(0, |label| width_of(&label)));
    if !style.has_tiles() {
        return MARK_WIDTH + label;
    }
    let within = |mark| width_of(&finding(scene, jar, mark)) + if mark == Mark::Waiting { 0 } else { MARK_WIDTH };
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
    let (width, row) = (thread_width(name), context.door());
    grid.rectangle((left, row - 1), (width, 3), thin(Tone::Accent));
    grid.write((left + 1, row - 1), &thread_title(name));
    grid.write((left + 2, row), &Line::new().plain(CONTEXT_LOADER));
    let tip = (context.left.saturating_sub(2), row);
    grid.stroke(&path(&[(left + width, row), tip]), Pen { stroke: Stroke::Dashed, ..thin(Tone::Accent) });
    grid.write(tip, &Line::new().accent("▶"));
}
