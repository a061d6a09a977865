//! The row of views, each with its number and its count.

use crate::report::Line;
use crate::tui::widgets::{Canvas, SELECTED, styled};
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Tabs;

/// How many letters of its name an inactive tab keeps in a narrow window.
const SHORT: usize = 4;
/// Longer names are cut first.
const LONG: usize = 8;

/// The tabs' titles, as long as the width allows.
fn titles(names: &[Line], front: usize, width: usize) -> Vec<Line> {
    // Names longer than `longest` are cut to `letters`. The count that follows a name is kept.
    let titles = |(longest, letters, padding): (usize, usize, &str)| -> Vec<Line> {
        let title = |(at, name): (usize, &Line)| {
            let text = name.text();
            let word = text.find(' ').unwrap_or(text.len());
            let name = match letters {
                _ if at == front || word <= longest => name.clone(),
                0 => Line::new(),
                _ => name.head(letters).join(name.slice(word..text.len())),
            };
            let number = Line::new().plain(" ").accent(at.to_string());
            let named = if name.width() == 0 { number } else { number.plain(" ").join(name) };
            named.plain(padding)
        };
        names.iter().enumerate().map(title).collect()
    };
    let fits = |titles: &Vec<Line>| titles.iter().map(Line::width).sum::<usize>() <= width;
    let forms = [(usize::MAX, 0, " "), (usize::MAX, 0, ""), (LONG, SHORT, ""), (SHORT, SHORT, ""), (0, 0, " ")];
    forms.into_iter().map(titles).find(fits).unwrap_or_else(|| titles((0, 0, "")))
}

pub fn draw(names: &[Line], front: usize, canvas: &mut Canvas, area: Rect) {
    let titles = titles(names, front, area.width.into()).into_iter().map(styled);
    canvas.render(Tabs::new(titles).select(front).padding("", "").divider("").highlight_style(SELECTED), area);
}

/// The view whose tab is there.
pub fn at(names: &[Line], front: usize, area: Rect, position: Position) -> Option<usize> {
    let mut right = usize::from(area.x);
    let is_hit = |title: &Line| {
        right += title.width();
        usize::from(position.x) < right
    };
    titles(names, front, area.width.into()).iter().position(is_hit).filter(|_| area.contains(position))
}
