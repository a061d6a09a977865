//! Puts lines and widgets on the screen. The terminal's own 16 colours are used, so its theme decides how they look.

use crate::report::{Line, Tone, ascii_for};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text;
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

pub fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::reset(),
        Tone::Dim => Style::reset().dim(),
        Tone::Strong => Style::reset().bold(),
        Tone::Good => Style::reset().green(),
        Tone::Warn => Style::reset().yellow(),
        Tone::Bad => Style::reset().red().bold(),
        Tone::Accent => Style::reset().cyan(),
        Tone::Lit => Style::reset().yellow().bold().reversed(),
        Tone::Match => Style::reset().magenta().bold().underlined(),
    }
}

/// Reverse video reads on any background, and without colour.
pub const SELECTED: Style =
    Style::new().fg(Color::Reset).remove_modifier(Modifier::DIM).add_modifier(Modifier::REVERSED);

/// A line as ratatui's widgets take it.
pub fn styled(line: Line) -> text::Line<'static> {
    line.spans.into_iter().map(|(tone, text)| text::Span::styled(text, style(tone))).collect()
}

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
}

impl Canvas<'_> {
    pub fn render(&mut self, widget: impl Widget, area: Rect) {
        widget.render(area.intersection(self.buffer.area), self.buffer);
    }

    /// On one row of `area`, cut to fit.
    pub fn line(&mut self, area: Rect, row: usize, line: Line) {
        if let Some(row) = area.rows().nth(row) {
            self.render(styled(line.clipped(area.width.into())), row);
        }
    }

    pub fn lines(&mut self, area: Rect, lines: impl IntoIterator<Item = Line>) {
        for (row, line) in area.rows().zip(lines) {
            self.line(row, 0, line);
        }
    }

    /// Draws wrapped text, and marks what does not fit.
    pub fn paragraphs(&mut self, area: Rect, lines: &[Line]) {
        let (width, height) = (usize::from(area.width), usize::from(area.height));
        let mut rows: Vec<Line> = lines.iter().flat_map(|line| line.wrapped(width)).take(height + 1).collect();
        if height > 0 && rows.len() > height {
            rows[height - 1] = rows[height - 1].clone().flush_right(Line::new().dim("…"), width);
        }
        self.lines(area, rows);
    }

    pub fn highlight(&mut self, area: Rect) {
        self.buffer.set_style(area, SELECTED);
    }

    /// Dims what is there, as the background of an overlay.
    pub fn fade(&mut self, area: Rect) {
        self.buffer.set_style(area, style(Tone::Dim));
    }

    pub fn remove_colour(&mut self) {
        self.buffer.set_style(self.buffer.area, Style::new().fg(Color::Reset).bg(Color::Reset));
    }

    /// Replaces all symbols with ASCII. It runs once the frame is complete, so that no widget needs a second set of
    /// symbols.
    pub fn reduce_to_ascii(&mut self) {
        let mut covered = 0;
        for cell in &mut self.buffer.content {
            if covered > 0 {
                covered -= 1;
                cell.set_char('?');
            } else if !cell.symbol().is_ascii() {
                covered = cell.symbol().width().saturating_sub(1);
                let stand_in = cell.symbol().chars().next().and_then(ascii_for);
                cell.set_char(stand_in.unwrap_or('?'));
            }
        }
    }
}
