//! ```text
//! ▸ ✗ breaks    money-1.4.jar hides money-2.0.jar     3 classes · 1 API
//!               NoSuchMethodError: Checkout.pay needs Money.round()
//! ▸ harmless  1 group, 2 names, all identical
//! ```

use super::Canvas;
use crate::analysis::duplicates::{Group, Harm};
use crate::report::findings::shortened;
use crate::report::{Line, duplicates};
use crate::tui::state::{App, DuplicateRow};
use crate::world::World;
use ratatui::layout::Rect;

pub fn draw(app: &App, world: &World, canvas: &mut Canvas, area: Rect) {
    let (state, width) = (&app.duplicates, usize::from(area.width));
    let groups = match state.groups.as_deref() {
        None => return canvas.line(area, 0, Line::new().dim("Comparing the copies…")),
        Some([]) => {
            return canvas.line(
                area,
                0,
                Line::new().good("✓ ").plain("No name is in two roots that this loader can see."),
            );
        }
        Some(groups) => groups,
    };
    let arrow = |group| Line::new().dim(if state.is_open(group) { "▾ " } else { "▸ " });
    canvas.list(area, (state.selected, state.rows.len()), |at| match state.rows[at] {
        DuplicateRow::Group(group) => {
            let (headline, counts) = (
                arrow(Some(&groups[group])).join(duplicates::headline(world, &groups[group])),
                duplicates::counts(&groups[group]),
            );
            // The names matter more; the detail pane has the counts too.
            if headline.width() + counts.width() < width { headline.flush_right(counts, width) } else { headline }
        }
        DuplicateRow::Consequence(group) => consequence(world, &groups[group]).indent(14),
        DuplicateRow::Member(group, member) => {
            let (name, relation) = duplicates::member(world, &groups[group].members[member]);
            name.clipped_left(width.saturating_sub(18)).indent(4).flush_right(relation, width)
        }
        DuplicateRow::Harmless => {
            let harmless: Vec<&Group> = groups.iter().filter(|group| group.harm == Harm::Harmless).collect();
            arrow(None).dim("· ").join(duplicates::harmless_summary(&harmless))
        }
    });
}

fn consequence(world: &World, group: &Group) -> Line {
    let Some(found) = group.breaks.first() else {
        return duplicates::caveats(world, group).pop().unwrap_or_default();
    };
    let what = format!("{} needs {}", shortened(&found.fault.place(world)), shortened(&found.fault.subject()));
    let line = Line::new().plain(if found.is_now { "" } else { "in another order, " }).plain(what);
    line.beside(Line::new().warn(if group.order_sensitive { "wins only by disk order" } else { "" }))
}
