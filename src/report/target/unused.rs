//! The jars that seem unused, in words and as JSON, grouped by how safely they can be deleted.

use crate::analysis::unused::{Trust, Unused, Verdict};
use crate::model::{LoaderId, ObservedIn};
use crate::report::{Line, count, coverage, json};
use crate::resolve::Basis;
use crate::world::{RootId, World};
use serde::Serialize;

/// Without `--all`, a longer list of doubtful jars is cut.
const MAX_UNSURE: usize = 12;
const MAX_NAME_WIDTH: usize = 44;

fn trust_word(trust: Trust) -> &'static str {
    match trust {
        Trust::Safe => "safe",
        Trust::Likely => "likely",
        Trust::Unsure => "unsure",
    }
}

fn heading(trust: Trust, jars: usize) -> Line {
    let (mark, title, meaning) = match trust {
        Trust::Safe => (Line::new().good("✓ "), "safe to delete", "nothing in the target can lead there"),
        Trust::Likely => (Line::new().plain("○ "), "likely unused", "test the application after deleting"),
        Trust::Unsure => (Line::new().warn("? "), "unsure", "keep unless you know better"),
    };
    mark.hang().strong(title).dim(format!(": {}; {meaning}", count(jars, "jar")))
}

pub fn lines(world: &World, found: &Unused, all: bool) -> Vec<Line> {
    let mut lines = Vec::new();
    let widths = found.jars.iter().map(|&(root, _)| Line::new().plain(&world.roots[root].label).width());
    let column = widths.filter(|&width| width <= MAX_NAME_WIDTH).max().unwrap_or(0) + 4;
    for group in found.jars.chunk_by(|one, next| one.1.trust == next.1.trust) {
        let trust = group[0].1.trust;
        let shown = if all || trust != Trust::Unsure { group.len() } else { group.len().min(MAX_UNSURE) };
        lines.push(heading(trust, group.len()));
        for (root, verdict) in &group[..shown] {
            lines
                .push(Line::indented(2).accent(&world.roots[*root].label).tab_to(column).hang().plain(&verdict.reason));
        }
        let rest = group.len() - shown;
        lines.extend((rest > 0).then(|| Line::indented(2).dim(format!("▸ {rest} more (--all lists them)"))));
        lines.push(Line::new());
    }
    lines.extend(summary(world, found));
    lines.extend(coverage::skipped_lines(world, &found.coverage, "not read", all));
    lines
}

fn summary(world: &World, found: &Unused) -> Vec<Line> {
    let basis = match world.observed().map(|observed| observed.observed_in) {
        Some(ObservedIn::Memory) => "going by what the JVM has loaded so far",
        Some(ObservedIn::LoadLog) => "going by what the log shows loaded",
        None => "going by what the entry points reach",
    };
    if found.jars.is_empty() {
        let tally = format!("none of {} seems unused, {basis}", count(found.total, "jar"));
        return vec![Line::new().plain(tally)];
    }
    let tally = Line::new().strong(format!("{} of {}", found.jars.len(), count(found.total, "jar")));
    let unseen = "class names in settings, scripts or input from outside the target; native code";
    let next = match world.observed() {
        Some(_) => "`uses JAR` shows what refers to one",
        None => "`uses JAR` shows what refers to one; --pid or --load-log adds what was really loaded",
    };
    vec![
        tally.plain(format!(" listed, {basis}")),
        Line::new().dim("? ").hang().dim("cannot see: ").plain(unseen),
        Line::new().accent("→ ").hang().plain(next),
    ]
}

#[derive(Serialize)]
pub struct Record<'a> {
    root: String,
    from: &'a str,
    trust: &'static str,
    basis: Basis,
    rule: &'static str,
    reason: &'a str,
    classes: usize,
}

pub fn record<'a>(world: &'a World, initiators: &[LoaderId], root: RootId, verdict: &'a Verdict) -> Record<'a> {
    let loader = world.roots[root].loader;
    let from = initiators.iter().copied().filter(|&from| world.descends_from(from, loader)).min().unwrap_or(loader);
    Record {
        root: json::path(world, root),
        from: &world.loaders[from].name,
        trust: trust_word(verdict.trust),
        basis: if world.observed().is_some() { Basis::Observed } else { Basis::Model },
        rule: verdict.rule,
        reason: &verdict.reason,
        classes: world.roots[root].class_count(),
    }
}
