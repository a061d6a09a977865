//! Two copies, compared in words.

use super::{Line, walk};
use crate::analysis::likeness::{Diff, Relation};
use crate::model::Name;
use crate::world::World;

pub fn lines(world: &World, name: &Name, diff: &Diff) -> Vec<Line> {
    let mut lines = vec![
        Line::new().strong(name.to_string()).plain("  ").join(walk::relation(diff.relation)),
        Line::new().bad("- ").plain(world.label(diff.winner)).dim("  wins"),
        Line::new().good("+ ").plain(world.label(diff.shadowed)).dim("  shadowed"),
        Line::new(),
    ];
    let removed = |text: &str| Line::new().bad("- ").hang().bad(text);
    let added = |text: &str| Line::new().good("+ ").hang().good(text);
    if diff.lines.is_empty() {
        lines.extend(diff.changed.iter().flat_map(|(before, after)| [removed(before), added(after)]));
        lines.extend(diff.only_in_winner.iter().map(|text| removed(text)));
        lines.extend(diff.only_in_shadowed.iter().map(|text| added(text)));
    }
    lines.extend(diff.lines.iter().map(|line| match line.split_at_checked(1) {
        Some(("-", rest)) => removed(rest),
        Some(("+", rest)) => added(rest),
        Some((" ", rest)) => Line::indented(2).plain(rest),
        _ => Line::new().dim(line),
    }));
    if lines.len() == 4 {
        lines.push(Line::new().dim(match (diff.relation, name.kind) {
            (Relation::Identical, _) => "The same bytes.",
            (_, crate::model::Kind::Class) => "The same declarations; only the code or the debug data differs.",
            _ => "The same text; only the line endings or the encoding differ.",
        }));
    }
    lines
}
