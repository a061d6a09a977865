//! Draws the state. Nothing here changes it, and only the rows on view are looked at.

mod bars;
mod canvas;
mod diagram;
mod duplicates;
mod findings;
mod loaders;
mod overlay;
mod panes;
mod search;
mod walk;

pub use bars::tab_at;
pub use findings::detail as finding_detail;
pub use overlay::{help, pager_extent};

use super::state::{App, Subject, View};
use crate::report::Line;
use canvas::{Canvas, first_row};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

const SMALLEST: (u16, u16) = (40, 12);
/// From this width on, details stand beside a list instead of below it.
const WIDE: u16 = 120;

struct Areas {
    body: Rect,
    list: Rect,
    detail: Option<Rect>,
}

fn areas(app: &App) -> Areas {
    let (width, height) = app.size;
    let bars = 3 + u16::from(!app.undo.is_empty());
    let body = Rect::new(1, 2, width.saturating_sub(2), height.saturating_sub(bars));
    let above = if app.view == View::Search { 2 } else { 0 };
    let mut list = Rect { y: body.y + above, height: body.height.saturating_sub(above), ..body };
    let below = match app.view {
        View::Loaders if !matches!(app.detail.0, Some(Subject::Item(_))) => 0,
        View::Loaders | View::Search => 6,
        _ => body.height * 2 / 5,
    };
    let detail = if width >= WIDE {
        list.width = body.width * 11 / 20;
        Some(Rect { x: list.right() + 3, width: body.width - list.width - 3, ..body })
    } else if below > 0 && list.height >= below + 6 {
        list.height -= below + 1;
        Some(Rect { y: list.bottom() + 1, height: below, ..body })
    } else {
        None
    };
    Areas { body, list, detail }
}

pub fn page_height(app: &App) -> usize {
    areas(app).list.height.into()
}

pub fn row_at(app: &App, x: u16, y: u16) -> Option<usize> {
    let (list, (selected, rows)) = (areas(app).list, app.cursor()?);
    let row = first_row(selected, list.height.into()) + usize::from(y.checked_sub(list.y)?);
    (list.contains(Position { x, y }) && row < rows).then_some(row)
}

pub fn draw(app: &App, buffer: &mut Buffer) {
    let screen = buffer.area;
    let canvas = &mut Canvas::new(buffer, &app.settings);
    if screen.width < SMALLEST.0 || screen.height < SMALLEST.1 {
        return canvas.paragraphs(
            screen,
            &[Line::new().plain(format!("Window too small: {}×{} is needed. q quits.", SMALLEST.0, SMALLEST.1))],
        );
    }
    let Areas { body, list, detail } = areas(app);
    bars::draw(app, canvas, screen);
    match app.world() {
        None if app.overlay.is_none() => canvas.paragraphs(body, &[Line::new().dim("Reading the target…")]),
        None => {}
        Some(world) if app.view == View::Walk => walk::draw(app, world, canvas, body),
        Some(world) => {
            match app.view {
                View::Loaders => loaders::draw(app, world, canvas, list),
                View::Search => search::draw(app, world, canvas, list),
                View::Duplicates => duplicates::draw(app, world, canvas, list),
                _ => findings::draw(app, world, canvas, list),
            }
            if let Some(area) = detail {
                canvas.rule_before(area, area.x > body.x);
                let of_finding = (app.view == View::Findings).then(|| findings::detail(app, world));
                canvas.paragraphs(area, of_finding.as_ref().unwrap_or(&app.detail.1));
            }
        }
    }
    overlay::draw(app, canvas);
}
