//! The menu of lessons, grouped as a course.

use crate::lesson::{self, CourseEntry};
use crate::report::Line;
use crate::tui::command::Command;
use crate::tui::widgets::list::Column;
use crate::tui::widgets::{Choice, Cut, Picker};

const COLUMNS: [Column; 3] = [
    Column::word("part").optional().unsortable(),
    Column::number("#").unsortable(),
    Column::text("lesson", Cut::End).unsortable(),
];

/// A picker of the lessons. It suggests the one that follows the lesson with this title in the course.
pub fn lessons(after: Option<&str>) -> Picker<Command> {
    let course = lesson::course();
    let last = course.iter().position(|entry| Some(entry.title.as_str()) == after);
    let choice = |(at, entry): (usize, CourseEntry)| Choice {
        cells: vec![
            Line::new().strong(if entry.is_first_of_part { entry.part } else { "" }),
            Line::new().accent(entry.number.map(|number| number.to_string()).unwrap_or_default()),
            Line::new().plain(entry.title),
        ],
        value: Command::BeginLesson(entry.name),
        is_suggested: last.is_some_and(|last| at == last + 1),
    };
    Picker::new("Lessons", &COLUMNS, course.into_iter().enumerate().map(choice))
}
