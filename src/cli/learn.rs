//! The `learn` command: lists the lessons, runs one, or prints it as a handout.

use super::{Format, Options, Output, Status, explore, has_a_screen, input};
use crate::lesson::{self, Lesson};
use crate::report::{Line, UserError, handout};
use crate::tui::Start;
use std::path::Path;

const HANDOUT_WIDTH: usize = 80;
/// The number of columns that fit in a code block of a rendered page.
const MARKDOWN_WIDTH: usize = 96;

pub fn run(wanted: Option<&str>, list: bool, print: bool, options: &Options, output: &mut Output) -> Status {
    let is_interactive = has_a_screen(options) && !list && !print;
    let Some(wanted) = wanted.filter(|_| !list) else {
        return if is_interactive { explore(Start::Lessons, options) } else { list_lessons(options, output) };
    };
    let text = match lesson::text_of(wanted) {
        Some(text) => text.to_owned(),
        None => input::text(Path::new(wanted))
            .map_err(|error| error.next("`classwalk learn --list` lists the built-in lessons"))?,
    };
    let lesson = Lesson::parse(&text).map_err(|cause| UserError::new(wanted).because(cause))?;
    if is_interactive {
        return explore(Start::Lesson(lesson.into()), options);
    }
    let width = output.width.map_or(HANDOUT_WIDTH, |width| width.min(HANDOUT_WIDTH));
    match options.format {
        Format::Markdown => output.markdown(&handout::markdown(&lesson, MARKDOWN_WIDTH)),
        _ => output.lines(handout::text(&lesson, width)),
    }
    Ok(true)
}

fn list_lessons(options: &Options, output: &mut Output) -> Status {
    for ((name, title), number) in lesson::titles().zip(0..) {
        match options.json {
            true => output.json([crate::report::json::lesson(name, &title, number)]),
            false => output.lines([Line::new().dim(format!("{number:>2}  ")).accent(name).pad_to(20).plain(title)]),
        }
    }
    Ok(true)
}
