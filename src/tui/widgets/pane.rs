//! A frame with a title, a position and a scrollbar.
//!
//! ```text
//! ╭ app · parent-first ─────── 3/41 ╮
//! │                                 ▐
//! ╰ /guava▏ ────────────────────────╯
//! ```

use super::canvas::{Canvas, style, styled};
use crate::report::{Line, Tone};
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::{Block, BorderType, Clear, Scrollbar, ScrollbarOrientation, ScrollbarState, StatefulWidget};
use std::ops::Range;

/// A title is not cut below this width for the sake of a note.
const SHORT_TITLE: usize = 12;

#[derive(Default)]
pub struct Pane {
    pub title: Line,
    /// At the top right.
    pub note: Line,
    pub footer: Line,
    pub is_focused: bool,
    /// True if its selected row means nothing while the focus is elsewhere.
    pub hides_cursor: bool,
    /// The rows on view, and how many there are.
    pub scroll: Option<(Range<usize>, usize)>,
}

impl Pane {
    pub fn new(title: Line, is_focused: bool) -> Self {
        Self { title, is_focused, ..Self::default() }
    }

    /// Within the frame, and one column clear of it on each side.
    pub fn inside(area: Rect) -> Rect {
        area.inner(Margin::new(2, 1))
    }

    /// Marks one row of `inside` as selected. The pointer stays when the focus leaves.
    pub fn mark_row(canvas: &mut Canvas, row: Rect, is_focused: bool) {
        let to_the_frame = row.outer(Margin::new(1, 0));
        canvas.line(to_the_frame, 0, Line::new().accent(if is_focused { " " } else { "▶" }));
        if is_focused {
            canvas.highlight(to_the_frame);
        }
    }

    pub fn draw(self, canvas: &mut Canvas, area: Rect) {
        let padded = |line: Line, room: usize| match line.width() {
            0 => line,
            _ => Line::new().plain(" ").join(line.clipped(room.saturating_sub(2))).plain(" "),
        };
        let room = usize::from(area.width.saturating_sub(2));
        // A narrow pane keeps its title, and loses the note.
        let is_tight = self.title.width().min(SHORT_TITLE) + self.note.width() + 4 > room;
        let note = padded(if is_tight { Line::new() } else { self.note }, room);
        let border = style(if self.is_focused { Tone::Accent } else { Tone::Dim });
        let block = Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(border)
            .title_top(styled(padded(self.title, room.saturating_sub(note.width()))))
            .title_top(styled(note).right_aligned())
            .title_bottom(styled(padded(self.footer, room)));
        canvas.render(Clear, area);
        canvas.render(block, area);

        let track = area.inner(Margin::new(0, 1)).intersection(canvas.buffer.area);
        if let Some((visible, rows)) = self.scroll.filter(|(visible, rows)| visible.len() < *rows && !track.is_empty())
        {
            let mut state = ScrollbarState::new(rows - visible.len() + 1)
                .viewport_content_length(visible.len())
                .position(visible.start);
            let bar = Scrollbar::new(ScrollbarOrientation::VerticalRight)
                .begin_symbol(None)
                .end_symbol(None)
                .track_symbol(None)
                .thumb_symbol("▐")
                .thumb_style(border);
            bar.render(track, canvas.buffer, &mut state);
        }
    }
}
