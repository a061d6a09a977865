//! What comes of a what-if. What would break is said first.

use crate::analysis::changes::{Breakage, Changes};
use crate::analysis::check::Severity;
use crate::report::wording::shortened;
use crate::report::{Line, count, coverage, some_of};
use crate::world::World;

/// For a command: what is supposed, its outcome, and a blank line.
pub fn lead(world: &World, changes: &Changes) -> [Line; 3] {
    let mut edits: Vec<String> = world.edits.iter().map(crate::report::lesson::edit).collect();
    edits.dedup();
    [supposed(edits), outcome(changes), Line::new()]
}

pub fn supposed(what_ifs: Vec<String>) -> Line {
    Line::new().warn("what if: ").strong(some_of(what_ifs, 3))
}

pub fn outcome(changes: &Changes) -> Line {
    let named = |all: &[Breakage]| some_of(all.iter().map(|breakage| shortened(&breakage.subject)), 1);
    let (errors, warnings) = changes.new.split_at(changes.new.partition_point(|new| new.severity == Severity::Error));
    let counted = |number: usize, noun: &str, verb: &str| {
        (number > 0).then(|| Line::new().plain(format!("{} {verb}", count(number, noun))))
    };
    let parts = [
        (!errors.is_empty()).then(|| Line::new().bad(format!("✗ breaks {}", named(errors)))),
        (!warnings.is_empty()).then(|| Line::new().warn(format!("! may break {}", named(warnings)))),
        changes.new.is_empty().then(|| match changes.coverage.all_read() {
            Some(proof) => coverage::tick(proof).good("nothing new breaks"),
            None => Line::new().warn("? nothing new breaks in what could be read"),
        }),
        (!changes.fixed.is_empty()).then(|| Line::new().good(format!("fixed {}", named(&changes.fixed)))),
        counted(changes.moved, "winner", "changed"),
        counted(changes.lost, "class", "lost"),
        counted(changes.gained, "class", "gained"),
    ];
    parts.into_iter().flatten().fold(Line::new(), Line::beside)
}
