//! A grid of terminal cells to draw text and lines on. Whatever falls outside it is dropped.

use crate::report::{Line, Tone};
use unicode_width::UnicodeWidthChar;

/// A column and a row.
pub type Point = (usize, usize);

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

/// The box-drawing characters, indexed by the directions in which a line leaves its cell.
const SINGLE: [char; 16] = [' ', '│', '│', '│', '─', '╯', '╮', '┤', '─', '╰', '╭', '├', '─', '┴', '┬', '┼'];
const DASHED: [char; 16] = [' ', '┆', '┆', '┆', '╌', '╯', '╮', '┤', '╌', '╰', '╭', '├', '╌', '┴', '┬', '┼'];
const DOUBLE: [char; 16] = [' ', '║', '║', '║', '═', '╝', '╗', '║', '═', '╚', '╔', '║', '═', '╧', '╤', '═'];

/// A line's style. Where two meet, the heavier one is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stroke {
    Dashed,
    Single,
    Double,
}

/// A group of lines that join where they meet. A later layer is drawn over an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Tree,
    Trail,
}

#[derive(Debug, Clone, Copy)]
pub struct Pen {
    pub layer: Layer,
    pub stroke: Stroke,
    pub tone: Tone,
}

#[derive(Clone)]
enum Cell {
    Blank,
    /// A character. The string is empty in the second column of a wide one.
    Text(Tone, String),
    Line(Pen, u8),
}

pub struct Grid {
    rows: Vec<Vec<Cell>>,
}

impl Grid {
    pub fn new(width: usize, height: usize) -> Self {
        Self { rows: vec![vec![Cell::Blank; width]; height] }
    }

    pub fn write(&mut self, (mut column, row): Point, line: &Line) {
        let Some(cells) = self.rows.get_mut(row) else { return };
        let mut last = None;
        for (tone, letter) in line.spans.iter().flat_map(|(tone, text)| text.chars().map(|letter| (*tone, letter))) {
            let width = letter.width().unwrap_or(0);
            if width == 0 {
                if let Some(Cell::Text(_, text)) = last.and_then(|last: usize| cells.get_mut(last)) {
                    text.push(letter);
                }
                continue;
            }
            let Some(taken) = cells.get_mut(column..column + width) else { return };
            taken.fill(Cell::Text(tone, String::new()));
            taken[0] = Cell::Text(tone, letter.into());
            last = Some(column);
            column += width;
        }
    }

    pub fn is_blank(&self, (column, row): Point) -> bool {
        matches!(self.rows.get(row).and_then(|cells| cells.get(column)), Some(Cell::Blank))
    }

    /// Writes so that the line ends just before `column`.
    pub fn write_before(&mut self, (column, row): Point, line: &Line) {
        self.write((column.saturating_sub(line.width()), row), line);
    }

    /// Draws a line through neighbouring cells. Text stays on top of lines.
    pub fn stroke(&mut self, cells: &[Point], pen: Pen) {
        for pair in cells.windows(2) {
            self.extend(pair[0], direction(pair[0], pair[1]), pen);
            self.extend(pair[1], direction(pair[1], pair[0]), pen);
        }
    }

    fn extend(&mut self, (column, row): Point, direction: u8, pen: Pen) {
        let Some(cell) = self.rows.get_mut(row).and_then(|cells| cells.get_mut(column)) else { return };
        match cell {
            Cell::Text(..) => {}
            Cell::Line(drawn, directions) if drawn.layer == pen.layer => {
                *directions |= direction;
                *drawn = if drawn.stroke > pen.stroke { *drawn } else { pen };
            }
            _ => *cell = Cell::Line(pen, direction),
        }
    }

    pub fn rectangle(&mut self, (left, top): Point, (width, height): (usize, usize), pen: Pen) {
        let (right, bottom) = (left + width.saturating_sub(1), top + height.saturating_sub(1));
        self.stroke(&path(&[(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]), pen);
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> + '_ {
        self.rows.iter().map(|cells| {
            let mut runs: Vec<(Tone, String)> = Vec::new();
            let end = cells.iter().rposition(|cell| !matches!(cell, Cell::Blank)).map_or(0, |last| last + 1);
            for (tone, text) in cells[..end].iter().map(Cell::shown) {
                match runs.last_mut() {
                    Some((last, run)) if *last == tone => run.push_str(&text),
                    _ => runs.push((tone, text)),
                }
            }
            runs.into_iter().fold(Line::new(), |line, (tone, text)| line.with(tone, text))
        })
    }
}

impl Cell {
    fn shown(&self) -> (Tone, String) {
        match self {
            Self::Blank => (Tone::Plain, " ".into()),
            Self::Text(tone, text) => (*tone, text.clone()),
            Self::Line(pen, directions) => {
                let glyphs = match pen.stroke {
                    Stroke::Dashed => DASHED,
                    Stroke::Single => SINGLE,
                    Stroke::Double => DOUBLE,
                };
                (pen.tone, glyphs[usize::from(*directions)].into())
            }
        }
    }
}

fn direction(from: Point, to: Point) -> u8 {
    match () {
        _ if to.0 < from.0 => LEFT,
        _ if to.0 > from.0 => RIGHT,
        _ if to.1 < from.1 => UP,
        _ => DOWN,
    }
}

/// Every cell on the way from corner to corner.
pub fn path(corners: &[Point]) -> Vec<Point> {
    let towards = |from: usize, to: usize| if from < to { from + 1 } else { from - usize::from(from > to) };
    let mut cells: Vec<Point> = corners.first().copied().into_iter().collect();
    for &corner in corners {
        while let Some(&(column, row)) = cells.last().filter(|&&last| last != corner) {
            cells.push(if column == corner.0 {
                (column, towards(row, corner.1))
            } else {
                (towards(column, corner.0), row)
            });
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    const PEN: Pen = Pen { layer: Layer::Tree, stroke: Stroke::Single, tone: Tone::Plain };

    fn text(grid: &Grid) -> Vec<String> {
        grid.lines().map(|line| line.text()).collect()
    }

    #[test]
    fn lines_of_one_layer_join_and_the_trail_passes_over_them() {
        let mut grid = Grid::new(5, 3);
        grid.stroke(&path(&[(0, 1), (4, 1)]), PEN);
        grid.stroke(&path(&[(1, 0), (1, 2)]), PEN);
        grid.stroke(&path(&[(3, 0), (3, 2)]), Pen { layer: Layer::Trail, ..PEN });
        assert_eq!(text(&grid), [" │ │", "─┼─│─", " │ │"]);
    }

    #[test]
    fn wide_and_combining_characters_keep_the_columns() {
        let mut grid = Grid::new(6, 1);
        grid.write((0, 0), &Line::new().plain("日e\u{301}"));
        grid.write((4, 0), &Line::new().plain("x本"));
        assert_eq!(text(&grid), ["日e\u{301} x"]);
    }
}
