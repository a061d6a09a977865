//! A diagnostic in the details pane, with links to its roots, its call path and its lookup.

use crate::analysis::diagnostic::Diagnostic;
use crate::analysis::wording::shortened;
use crate::link::CodeLocation;
use crate::report::Line;
use crate::report::diagnostic::{Body, label};
use crate::tui::details::{CODE, Text};
use crate::tui::subject::{Destination, Subject};
use crate::tui::widgets::Entry;
use crate::world::{RootId, World};

const MAX_STEP_WIDTH: usize = 40;

pub fn walk(diagnostic: &Diagnostic) -> Option<Destination> {
    Some(Destination::Walk { name: diagnostic.name.clone()?, from: Some(diagnostic.from), versus: diagnostic.versus })
}

/// `more` are lines that follow the fix and the rule, such as the frames of a trace.
pub fn about(world: &World, diagnostic: &Diagnostic, more: Vec<Line>) -> Text {
    let to_root = |line, root: RootId| Entry::linked(line, Subject::Root(root).into());
    // The call path is shown below, a step to a line.
    let mut body = Body::of(world, &Diagnostic { path: Vec::new(), ..diagnostic.clone() }, true);
    let evidence = Body { facts: body.background.split_off(1), fix: Vec::new(), advice: None, background: Vec::new() };
    let rows = body.linked_lines();
    let unnamed = diagnostic.roots.iter().filter(|&&root| rows.iter().all(|(_, named)| *named != Some(root)));
    let unnamed: Text = unnamed.map(|&root| to_root(label("See also").plain(&world.roots[root].label), root)).collect();
    let lookup = walk(diagnostic).zip(diagnostic.name.as_ref()).map(|(walk, name)| {
        let line = label("Walk").plain(name.to_string()).dim(" from ").accent(&world.loaders[diagnostic.from].name);
        Entry::linked(line, walk)
    });

    let mut text = vec![Line::new().strong(diagnostic.headline()).into()];
    text.extend(rows.into_iter().map(|(line, root)| match root {
        Some(root) => to_root(line, root),
        None => line.into(),
    }));
    text.extend(more.into_iter().map(Entry::from));
    text.extend(call_path(world, &diagnostic.path).into_iter().chain(unnamed).chain(lookup));
    text.extend(evidence.lines().into_iter().map(Entry::from));
    text
}

/// Each step with its jar. The last is where it fails.
fn call_path(world: &World, path: &[CodeLocation]) -> Text {
    let names: Vec<String> = path.iter().map(|place| shortened(&place.name(world))).collect();
    let column = names.iter().map(String::len).max().unwrap_or(0).min(MAX_STEP_WIDTH) + 4;
    let step = |(at, (place, name)): (usize, (&CodeLocation, String))| {
        let step = Line::new().dim(if at == 0 { "" } else { "└ " }).plain(name);
        let step = if at + 1 == path.len() { step.bad(" ✗") } else { step };
        let line = label(if at == 0 { "Call path" } else { "" }).join(step.tab_to(column + 2));
        Entry::linked(line.dim(world.label(place.class)), Destination::Details((*place).into(), CODE))
    };
    path.iter().zip(names).enumerate().map(step).collect()
}
