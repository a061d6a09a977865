//! The keys that work now: as many as fit, and never part of one.

use crate::report::Line;
use crate::tui::keys::Hint;

const GAP: &str = "  ";

/// The key bar. The hints in `always` are at the right, and are never left out.
pub fn line(hints: &[Hint], always: &[Hint], width: usize) -> Line {
    let with = |line: Line, hint: &Hint| {
        let gap = if line.width() == 0 { "" } else { GAP };
        line.plain(gap).accent(hint.key.to_string()).dim(format!(" {}", hint.label))
    };
    let right = always.iter().fold(Line::new(), with);
    let room = width.saturating_sub(right.width() + GAP.len());
    let with_if_it_fits =
        |line: Line, hint| Some(with(line.clone(), hint)).filter(|it| it.width() <= room).unwrap_or(line);
    hints.iter().fold(Line::new(), with_if_it_fits).flush_right(right, width)
}
