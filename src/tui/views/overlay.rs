//! A pager, a picker or a prompt, in a box over the view.

use super::Canvas;
use crate::report::Line;
use crate::tui::keys::{BINDINGS, Topic};
use crate::tui::state::{App, Overlay, Question};
use ratatui::layout::{Margin, Rect};

const WIDEST: u16 = 130;
const PADDING: Margin = Margin::new(2, 1);

/// Centred, and no taller than `rows` of content need.
fn outline(app: &App, rows: usize, widest: u16) -> Rect {
    let (width, height) = (app.size.0.min(widest), app.size.1.saturating_sub(2).min(rows.min(1000) as u16 + 2));
    Rect::new((app.size.0 - width) / 2, app.size.1.saturating_sub(height) / 2, width, height)
}

fn wrapped(app: &App, lines: &[Line]) -> Vec<Line> {
    let width = outline(app, 1, WIDEST).inner(PADDING).width;
    lines.iter().flat_map(|line| line.wrapped(width.into())).collect()
}

/// The rows on one page, and the furthest that a pager scrolls.
pub fn pager_extent(app: &App) -> (usize, usize) {
    let page = usize::from(app.size.1.saturating_sub(4));
    let rows = if let Some(Overlay::Pager { lines, .. }) = &app.overlay { wrapped(app, lines).len() } else { 0 };
    (page, rows.saturating_sub(page))
}

pub fn draw(app: &App, canvas: &mut Canvas) {
    match &app.overlay {
        None => {}
        Some(Overlay::Pager { title, lines, top }) => {
            let rows = wrapped(app, lines);
            let area = outline(app, rows.len(), WIDEST);
            let last = (top + usize::from(area.inner(PADDING).height)).min(rows.len());
            canvas.frame(
                area,
                &if last - top.min(&last) < rows.len() {
                    format!("{title} · {last}/{}", rows.len())
                } else {
                    (*title).to_owned()
                },
            );
            canvas.lines(area.inner(PADDING), rows.into_iter().skip(*top));
        }
        Some(Overlay::Picker { title, choices, selected }) => {
            let area = outline(app, choices.len(), 76);
            canvas.frame(area, title);
            canvas.list(area.inner(PADDING), (*selected, choices.len()), |at| choices[at].0.clone());
        }
        Some(Overlay::Prompt { question, text }) => {
            let area = outline(app, 1, 76);
            canvas.frame(area, &asked(app, *question));
            let inner = area.inner(PADDING);
            canvas.line(inner, 0, Line::new().plain(text).accent("▏").clipped_left(inner.width.into()));
        }
    }
}

fn asked(app: &App, question: Question) -> String {
    match question {
        Question::Name => "Walk which class or resource?".into(),
        Question::Error => "Type an error's first line, or paste the whole trace".into(),
        Question::Jar(loader) => {
            let name = app.world().and_then(|world| world.loaders.get(loader)).map_or("", |loader| &loader.name);
            format!("Add which jar or folder to {name}?")
        }
        Question::Jdk if app.setting.request.files.is_some() => "Which Java: 8, 11, 17, 21 or 25?".into(),
        Question::Jdk => "The home of which JDK, or none?".into(),
    }
}

pub fn help() -> Vec<Line> {
    let section = |(topic, heading): (Topic, &str), keys: usize| {
        let rows = BINDINGS.iter().filter(move |binding| binding.topic == topic);
        let rows = rows.map(move |binding| Line::new().accent(binding.shown).pad_to(keys).plain(binding.help));
        [Line::new().strong(heading)].into_iter().chain(rows).chain([Line::new()]).collect::<Vec<_>>()
    };
    let left = [(Topic::Moving, "Moving"), (Topic::Walks, "In a walk")].map(|topic| section(topic, 10)).concat();
    let right = [(Topic::Looking, "Looking"), (Topic::WhatIf, "What if, in memory only")]
        .map(|topic| section(topic, 4))
        .concat();
    let row = |at: usize| {
        left.get(at).cloned().unwrap_or_default().pad_to(40).join(right.get(at).cloned().unwrap_or_default())
    };
    let mouse = Line::new().dim("Drag once to free the mouse for selecting text. Ctrl-Z suspends.");
    (0..left.len().max(right.len()) - 1).map(row).chain([mouse]).collect()
}
