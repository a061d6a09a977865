//! A class-load log against our answers, in words.

use crate::analysis::verify::{Disagreement, Verdict};
use crate::report::{Line, count, grouped};
use crate::world::{RootId, World};
use std::collections::BTreeMap;

const NAMES_SHOWN: usize = 3;

/// One paragraph for each pair of a logged and a predicted root, the largest first.
pub fn lines(world: &World, verdict: &Verdict, all: bool) -> Vec<Line> {
    let mut by_roots: BTreeMap<(&str, Option<RootId>), Vec<&Disagreement>> = BTreeMap::new();
    for disagreement in &verdict.disagreements {
        let roots = (disagreement.logged.as_str(), disagreement.predicted.map(|item| item.root));
        by_roots.entry(roots).or_default().push(disagreement);
    }
    let mut groups: Vec<_> = by_roots.into_iter().collect();
    groups.sort_by_key(|(_, classes)| std::cmp::Reverse(classes.len()));
    let mut lines = Vec::new();
    for ((logged, predicted), classes) in groups {
        let predicted = predicted.map_or("not found".to_owned(), |root| world.roots[root].root.source.to_string());
        let shown = if all { classes.len() } else { classes.len().min(NAMES_SHOWN) };
        lines.push(Line::new().bad("✗ ").strong(count(classes.len(), "class")));
        lines.push(Line::indented(2).dim("logged     ").plain(logged));
        lines.push(Line::indented(2).dim("predicted  ").plain(predicted));
        lines.extend(classes[..shown].iter().map(|class| Line::indented(2).dim("· ").plain(class.name.to_string())));
        if shown < classes.len() {
            lines.push(Line::indented(2).dim(format!("▸ {} more (--all shows them)", grouped(classes.len() - shown))));
        }
        lines.push(Line::new());
    }
    lines.push(totals(verdict));
    lines
}

fn totals(verdict: &Verdict) -> Line {
    let is_confirmed = verdict.disagreements.is_empty() && verdict.agreed > 0;
    let mark = if is_confirmed { Line::new().good("✓ ") } else { Line::new() };
    let (agreed, elsewhere) = (count(verdict.agreed, "class"), grouped(verdict.disagreements.len()));
    mark.strong(format!("{agreed} as predicted, {elsewhere} from elsewhere"))
        .dim(format!("; {} skipped, as generated or of unknown origin", grouped(verdict.skipped)))
}
