//! What was opened, and whether anything is wrong.
//!
//! ```text
//! /opt/tomcat · Tomcat 10.1.60 · JDK 17 · 96 jars · 41,208 classes     ✗ 2 errors · from webapp:/shop
//! ```

use crate::analysis::check::Severity;
use crate::model::{ObservedIn, PathText, ProblemKind};
use crate::report::{self, Line, count, grouped, tree};
use crate::setup::{MemoryUse, Request, Target};
use crate::tui::live;
use crate::tui::session::{Scene, Session};
use crate::world::{PlacedRoot, World};

const ROOMY: usize = 98;
const PROGRESS_CELLS: usize = 10;
/// A target's name is cut to this before any of the facts is left out.
const SHORT_NAME: usize = 12;

/// The top line. A `heading` replaces the target's description.
pub fn line(session: &Session, heading: Option<Line>, width: usize) -> Line {
    let name = target(&session.setting().request);
    let Some(scene) = &session.scene else { return end_of(&name, width) };
    let world = &scene.world;
    let initiator = if width >= ROOMY { &world.loaders[scene.from].name } else { tree::short_name(world, scene.from) };
    let initiator = Line::new().accent(initiator).clipped_left(width / 4);
    let initiator = Line::new().dim("from ").join(initiator);
    if let Some(heading) = heading {
        return heading.flush_right(initiator, width);
    }
    let is_process = matches!(session.setting().request.target, Target::Process(_));
    let has_a_choice = world.spec.initiators != [scene.from];
    let right = source(session, scene).beside(status(session, scene));
    let right = right.beside(if has_a_choice || width >= ROOMY { initiator } else { Line::new() });
    let room = width.saturating_sub(right.width() + 2);
    if let Some(reason) = live::why_memory_was_not_read(world) {
        let left = Line::new().strong(&name).dim(" · ").warn(format!("files only: {reason}"));
        return left.clipped(room).flush_right(right, width);
    }
    let mut facts = facts(world, &name);
    let joined = |facts: &[String]| facts.iter().fold(Line::new(), |line, fact| line.dim(" · ").plain(fact));
    while !facts.is_empty()
        && end_of(&name, SHORT_NAME.max(if is_process { name.len() } else { 0 })).width() + joined(&facts).width()
            > room
    {
        facts.pop();
    }
    let facts = joined(&facts);
    end_of(&name, room.saturating_sub(facts.width())).join(facts).flush_right(right, width)
}

/// The target and all that the top line can say about it.
pub fn description(session: &Session) -> Line {
    let name = target(&session.setting().request);
    let facts = session.scene.iter().flat_map(|scene| facts(&scene.world, &name));
    facts.fold(Line::new().strong(&name), |line, fact| line.beside(Line::new().plain(fact)))
}

/// As many whole parts of a path as fit.
fn end_of(path: &str, width: usize) -> Line {
    let path = Some(path.trim_end_matches('/')).filter(|path| !path.is_empty()).unwrap_or(path);
    let ends = [0].into_iter().chain(path.match_indices('/').map(|(slash, _)| slash + 1));
    let fitting = ends.map(|at| Line::new().strong(&path[at..])).find(|end| end.width() <= width);
    fitting.unwrap_or_else(|| Line::new().strong(path.rsplit('/').next().unwrap_or(path)).clipped(width))
}

fn target(request: &Request) -> String {
    match &request.target {
        _ if request.files.is_some() => "demo".to_owned(),
        Target::Here => request.folder.text().into_owned(),
        Target::Paths(paths) if paths.len() == 1 => paths[0].text().into_owned(),
        Target::Paths(paths) => count(paths.len(), "path"),
        Target::ClassPath(_) => "class path".to_owned(),
        Target::Command(_) => "java command".to_owned(),
        Target::Process(pid) => format!("process {pid}"),
        Target::Built(builds) => builds.iter().map(|build| build.module.name.as_str()).collect::<Vec<_>>().join(", "),
    }
}

/// What the top line says about the target, the most important first.
fn facts(world: &World, name: &str) -> Vec<String> {
    let own = || world.roots.iter().filter(|placed| !placed.in_jdk && !placed.is_missing());
    let jars = own().filter(|placed| placed.root.source.is_jar()).count();
    // A process's title starts with its name.
    let title = world.spec.title.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with(' '));
    let title = Some(title.unwrap_or(&world.spec.title).trim_start().to_owned()).filter(|title| !title.is_empty());
    let jdk = world.release().map_or("no JDK".to_owned(), |release| format!("JDK {release}"));
    let classes = count(own().map(PlacedRoot::class_count).sum(), "class");
    [title, Some(jdk), (jars > 0).then(|| count(jars, "jar")), Some(classes)].into_iter().flatten().collect()
}

/// How the loaded classes are known, and what has come and gone while the JVM was followed.
fn source(session: &Session, scene: &Scene) -> Line {
    let request = &session.setting().request;
    let is_process = matches!(request.target, Target::Process(_));
    let mut line = match scene.world.observed().map(|observed| observed.observed_in) {
        None if request.memory == MemoryUse::Skip && is_process => Line::new().warn("files only"),
        None => Line::new(),
        Some(_) if session.has_ended() => Line::new().warn("○ ended"),
        Some(_) if session.is_follow_paused() => Line::new().warn("○ paused"),
        Some(_) if session.is_following() => Line::new().good("▶ following"),
        Some(ObservedIn::LoadLog) => Line::new().good("● load log"),
        Some(ObservedIn::Memory) if is_process => Line::new().good("● live"),
        Some(ObservedIn::Memory) => Line::new().good("● captured"),
    };
    if let Some(turnover) = scene.turnover() {
        let counts = [('+', turnover.new_class_count()), ('-', turnover.unloaded_classes)];
        for (sign, classes) in counts.into_iter().filter(|&(_, classes)| classes > 0) {
            line = line.accent(format!(" {sign}{}", grouped(classes)));
        }
    }
    line
}

fn status(session: &Session, scene: &Scene) -> Line {
    let roots = &scene.world.roots;
    if session.is_scanning() {
        let is_pending = |placed: &&PlacedRoot| placed.problem().is_some_and(|it| it.kind == ProblemKind::Pending);
        let done = roots.len() - roots.iter().filter(is_pending).count();
        return Line::new().plain(format!("scanning {} ", grouped(done))).join(progress(done, roots.len()));
    }
    let of = |severity| scene.findings().iter().filter(|finding| finding.severity == severity).count();
    match (of(Severity::Error), of(Severity::Warning)) {
        _ if scene.is_analysing() => Line::new().dim(report::progress::text(&scene.progress())),
        _ if scene.is_changing() => Line::new().dim("loaders changed"),
        _ if scene.is_stopped() => Line::new().warn("check stopped"),
        _ if scene.analysis().is_none() => Line::new().dim("press ").accent("5").dim(" to check"),
        (0, 0) => match scene.analysis().and_then(|analysis| analysis.coverage.all_read()) {
            Some(proof) => report::coverage::tick(proof).good("nothing breaks"),
            None => Line::new().warn("? not all checked"),
        },
        (0, warnings) => Line::new().warn(format!("! {}", count(warnings, "warning"))),
        (errors, _) => Line::new().bad(format!("✗ {}", count(errors, "error"))),
    }
}

fn progress(done: usize, all: usize) -> Line {
    let filled = (PROGRESS_CELLS * done / all.max(1)).min(PROGRESS_CELLS);
    Line::new().accent("█".repeat(filled)).dim("░".repeat(PROGRESS_CELLS - filled))
}
