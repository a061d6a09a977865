//! The explanation of an error in a log, in words and as JSON.

use crate::analysis::diagnostic::Row;
use crate::analysis::explain::{Explanation, PlacedFrame};
use crate::analysis::inventory::Owners;
use crate::model::name::dotted;
use crate::report::diagnostic::{self, Body, LibraryRecord, Record};
use crate::report::{Line, count, json};
use crate::world::World;
use serde::Serialize;

const MAX_FRAMES: usize = 12;
const MAX_FRAME_WIDTH: usize = 70;

/// The throwable's name, or what stands in for one.
pub fn error_name(explanation: &Explanation) -> &str {
    match explanation.error.as_str() {
        "" if explanation.frames.is_empty() => "message",
        "" => "trace",
        name => name,
    }
}

pub fn lines(world: &World, explanation: &Explanation, all: bool) -> Vec<Line> {
    let (diagnostic, is_blamed) = (&explanation.diagnostic, explanation.blames_the_class_path());
    let badge = if is_blamed { diagnostic::badge(diagnostic.severity) } else { Line::new().warn("?") };
    let times = if explanation.times > 1 { format!("  ×{}", explanation.times) } else { String::new() };
    let mut body = Body::of(world, diagnostic, all);
    if is_blamed {
        body.facts.extend(diagnostic.roots.first().map(|&root| Row::new("At fault", json::path(world, root))));
        body.background.extend(lookup_command(world, explanation).map(|command| Row::new("Details", command)));
    }
    let mut lines = body.below(diagnostic::heading(badge, diagnostic, explanation.cause().name()).dim(times));
    lines.extend(trace(world, explanation, all).into_iter().map(|line| line.indent(2)));
    lines
}

/// The frames with their jars, where there is nothing else to go on, or with `all`.
pub fn trace(world: &World, explanation: &Explanation, all: bool) -> Vec<Line> {
    if all || !explanation.blames_the_class_path() { frames(world, &explanation.frames, all) } else { Vec::new() }
}

/// The command that shows how the class is looked up.
fn lookup_command(world: &World, explanation: &Explanation) -> Option<String> {
    let (name, from) = (explanation.diagnostic.name.as_ref()?, &world.loaders[explanation.diagnostic.from].name);
    Some(format!("{} …", shlex::try_join(["classwalk", "which", &name.to_string(), "--from", from]).ok()?))
}

fn method(placed: &PlacedFrame) -> String {
    format!("{}.{}", dotted(&placed.frame.class), placed.frame.method)
}

/// Unless `all`, a run of frames from one root is shown as its first.
fn frames(world: &World, frames: &[PlacedFrame], all: bool) -> Vec<Line> {
    let owners = Owners::new(world);
    let origin = |placed: &PlacedFrame| match placed.item {
        _ if placed.is_in_jdk(world) => Line::new().dim("the JDK"),
        None => Line::new().warn("not on this class path"),
        Some(item) => {
            let label = world.label(item);
            let library_note = owners.of(item).and_then(|(library, _)| {
                let version = library.version.as_ref()?;
                (!label.contains(version) || !label.contains(&library.name))
                    .then(|| format!(" ({} {version})", library.name))
            });
            Line::new().accent(label).dim(library_note.unwrap_or_default())
        }
    };
    let rows: Vec<(String, Line)> = frames.iter().map(|placed| (method(placed), origin(placed))).collect();
    let runs: Vec<&[(String, Line)]> = rows.chunk_by(|one, next| !all && one.1 == next.1).collect();
    let shown = if all { runs.len() } else { runs.len().min(MAX_FRAMES) };
    let column =
        runs[..shown].iter().map(|run| run[0].0.len().min(MAX_FRAME_WIDTH)).max().unwrap_or_default() + "at ".len();
    let line = |run: &&[(String, Line)]| {
        let (method, origin) = &run[0];
        let more = if run.len() > 1 { format!("  +{}", run.len() - 1) } else { String::new() };
        Line::new()
            .dim("at ")
            .join(Line::new().plain(method).clipped_left(MAX_FRAME_WIDTH))
            .tab_to(column + 2)
            .join(origin.clone())
            .dim(more)
    };
    let hidden: usize = runs[shown..].iter().map(|run| run.len()).sum();
    let rest = (hidden > 0).then(|| Line::new().dim(format!("▸ {} (--all shows each)", count(hidden, "more frame"))));
    runs[..shown].iter().map(line).chain(rest).collect()
}

#[derive(Serialize)]
pub struct ExplanationRecord<'a> {
    error: &'a str,
    subject: &'a str,
    cause: &'static str,
    #[serde(flatten)]
    diagnostic: Record<'a>,
    from: &'a str,
    times: usize,
    frames: Vec<FrameRecord>,
}

#[derive(Serialize)]
struct FrameRecord {
    method: String,
    root: Option<String>,
    library: Option<LibraryRecord>,
}

pub fn record<'a>(world: &'a World, explanation: &'a Explanation) -> ExplanationRecord<'a> {
    let owners = Owners::new(world);
    let frame = |placed: &PlacedFrame| FrameRecord {
        method: method(placed),
        root: placed.item.map(|item| json::path(world, item.root)),
        library: placed.item.and_then(|item| owners.of(item)).map(|(library, _)| library.into()),
    };
    let mut by_frames: Vec<String> =
        explanation.frames.iter().skip_while(|placed| placed.is_in_jdk(world)).map(method).collect();
    by_frames.reverse();
    let mut diagnostic = Record::of(world, &explanation.diagnostic);
    diagnostic.certain = explanation.is_certain();
    diagnostic.path = diagnostic.path.or(Some(by_frames).filter(|methods| !methods.is_empty()));
    ExplanationRecord {
        error: error_name(explanation),
        subject: &explanation.subject,
        cause: explanation.cause().name(),
        from: &world.loaders[explanation.diagnostic.from].name,
        times: explanation.times,
        diagnostic,
        frames: explanation.frames.iter().map(frame).collect(),
    }
}
