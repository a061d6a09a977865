//! What comes of a what-if. What would break is said first.

use crate::analysis::changes::{Breakage, Changes, LinkChanges};
use crate::analysis::check::Severity;
use crate::report::wording::shortened;
use crate::report::{Line, count, coverage, grouped, some_of};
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
    let named = |all: &[Breakage]| match all.iter().map(|breakage| breakage.subjects).sum::<usize>() - 1 {
        0 => shortened(&all[0].subject),
        others => format!("{} and {} more", shortened(&all[0].subject), grouped(others)),
    };
    let (errors, warnings) = changes.new.split_at(changes.new.partition_point(|new| new.severity == Severity::Error));
    let parts = [
        (!errors.is_empty()).then(|| Line::new().bad(format!("✗ breaks {}", named(errors)))),
        (errors.is_empty() && !warnings.is_empty())
            .then(|| Line::new().warn(format!("! may break {}", named(warnings)))),
        changes.new.is_empty().then(|| match changes.coverage.all_read() {
            Some(proof) => coverage::tick(proof).good("nothing new breaks"),
            None => Line::new().warn("? nothing new breaks in what could be read"),
        }),
        (!changes.fixed.is_empty()).then(|| Line::new().good(format!("fixed {}", named(&changes.fixed)))),
        Some(unresolved(&changes.links)),
        (!errors.is_empty() && !warnings.is_empty())
            .then(|| Line::new().warn(format!("! may break {}", named(warnings)))),
        Some(winners(&changes.links)),
    ];
    parts.into_iter().flatten().fold(Line::new(), Line::beside)
}

/// What is known while the findings are still being computed.
pub fn outcome_so_far(changes: &LinkChanges) -> Line {
    unresolved(changes).beside(winners(changes))
}

/// `212 new unresolved references in 13 jars`.
fn unresolved(changes: &LinkChanges) -> Line {
    let callers = match &changes.callers[..] {
        [] => return Line::new(),
        [only] => only.clone(),
        all => count(all.len(), "jar"),
    };
    Line::new().plain(format!("{} in {callers}", count(changes.unresolved, "new unresolved reference")))
}

fn winners(changes: &LinkChanges) -> Line {
    let counts =
        [(changes.moved, "winner", "changed"), (changes.lost, "class", "lost"), (changes.gained, "class", "gained")];
    let counts = counts.into_iter().filter(|&(number, ..)| number > 0);
    counts
        .map(|(number, noun, verb)| Line::new().plain(format!("{} {verb}", count(number, noun))))
        .fold(Line::new(), Line::beside)
}
