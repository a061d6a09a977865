//! Puts lines on the screen. The terminal's own 16 colours are used, so its theme decides how they look.

use crate::report::{Line, Tone, ascii_for};
use crate::tui::Settings;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use unicode_width::UnicodeWidthChar;

/// A list scrolls by half a screen at a time, so that most keys redraw two rows and no more.
pub fn first_row(selected: usize, height: usize) -> usize {
    let half = (height / 2).max(1);
    (selected + 1).saturating_sub(height).div_ceil(half) * half
}

pub struct Canvas<'a> {
    buffer: &'a mut Buffer,
    settings: &'a Settings,
}

impl<'a> Canvas<'a> {
    pub fn new(buffer: &'a mut Buffer, settings: &'a Settings) -> Self {
        Self { buffer, settings }
    }

    fn style(&self, tone: Tone) -> Style {
        let (colour, modifier) = match tone {
            Tone::Plain => (Color::Reset, Modifier::empty()),
            Tone::Dim => (Color::Reset, Modifier::DIM),
            Tone::Strong => (Color::Reset, Modifier::BOLD),
            Tone::Good => (Color::Green, Modifier::empty()),
            Tone::Warn => (Color::Yellow, Modifier::empty()),
            Tone::Bad => (Color::Red, Modifier::BOLD),
            Tone::Accent => (Color::Cyan, Modifier::empty()),
            Tone::Match => (Color::Magenta, Modifier::BOLD | Modifier::UNDERLINED),
        };
        Style::reset().fg(if self.settings.colour { colour } else { Color::Reset }).add_modifier(modifier)
    }

    /// On one row of `area`, cut to fit.
    pub fn line(&mut self, area: Rect, row: usize, line: Line) {
        let area = area.intersection(self.buffer.area);
        if row >= area.height.into() {
            return;
        }
        let in_ascii = |letter: char| match ascii_for(letter).or(letter.is_ascii().then_some(letter)) {
            Some(plain) => plain.to_string(),
            None => "?".repeat(letter.width().unwrap_or(0)),
        };
        let mut x = area.x;
        for (tone, text) in line.clipped(area.width.into()).spans {
            let text = if self.settings.ascii { text.chars().map(in_ascii).collect() } else { text };
            (x, _) = self.buffer.set_stringn(x, area.y + row as u16, text, (area.right() - x).into(), self.style(tone));
        }
    }

    pub fn lines(&mut self, area: Rect, lines: impl IntoIterator<Item = Line>) {
        lines.into_iter().take(area.height.into()).enumerate().for_each(|(row, line)| self.line(area, row, line));
    }

    /// Wrapped. What does not fit is marked.
    pub fn paragraphs(&mut self, area: Rect, lines: &[Line]) {
        let (width, height) = (usize::from(area.width), usize::from(area.height));
        let mut rows: Vec<Line> = lines.iter().flat_map(|line| line.wrapped(width)).take(height + 1).collect();
        if height > 0 && rows.len() > height {
            rows[height - 1] = rows[height - 1].clone().flush_right(Line::new().dim("…"), width);
        }
        self.lines(area, rows);
    }

    pub fn list(&mut self, area: Rect, (selected, rows): (usize, usize), row: impl Fn(usize) -> Line) {
        let first = first_row(selected, area.height.into());
        self.lines(area, (first..rows).map(row));
        if selected < rows && area.height > 0 {
            self.highlight(Rect { y: area.y + (selected - first) as u16, height: 1, ..area });
        }
    }

    /// Reverse video reads on any background, and without colour.
    pub fn highlight(&mut self, area: Rect) {
        self.buffer.set_style(
            area,
            Style::new().fg(Color::Reset).remove_modifier(Modifier::DIM).add_modifier(Modifier::REVERSED),
        );
    }

    /// A line to the left of `area`, or else above it.
    pub fn rule_before(&mut self, area: Rect, is_upright: bool) {
        match is_upright {
            true => self.lines(Rect { x: area.x - 2, width: 1, ..area }, std::iter::repeat(Line::new().dim("│"))),
            false => {
                self.line(Rect { y: area.y - 1, height: 1, ..area }, 0, Line::new().dim("─".repeat(area.width.into())))
            }
        }
    }

    /// Clears `area` and draws a titled box on its edge.
    pub fn frame(&mut self, area: Rect, title: &str) {
        let inner = usize::from(area.width.saturating_sub(2));
        let title = Line::new().strong(format!(" {title} ")).clipped(inner.saturating_sub(1));
        let rest = "─".repeat(inner.saturating_sub(title.width() + 1));
        let side = Line::new().accent("│").pad_to(inner + 1).accent("│");
        let sides = std::iter::repeat_n(side, usize::from(area.height.saturating_sub(2)));
        let top = Line::new().accent("┌─").join(title).accent(rest + "┐");
        self.lines(
            area,
            [top].into_iter().chain(sides).chain([Line::new().accent(format!("└{}┘", "─".repeat(inner)))]),
        );
    }
}
