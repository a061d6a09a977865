//! The start screen, for a folder with nothing to open in it.

use super::{lessons, paths};
use crate::lesson;
use crate::report::{self, Line};
use crate::setup::process::RunningJvm;
use crate::setup::{Request, Target};
use crate::tui::command::Command;
use crate::tui::widgets::list::Column;
use crate::tui::widgets::{Choice, Cut, Picker};
use std::time::SystemTime;

const COLUMNS: [Column; 6] = [
    Column::word("open"),
    Column::text("what", Cut::Start),
    Column::word("java"),
    Column::word("user"),
    Column::word("up"),
    Column::text("folder", Cut::Start).optional(),
];

const PURPOSE: &str = "classwalk shows which jar each class is loaded from, why that copy wins, and what breaks \
    because of it. It only reads files and memory, and changes nothing.";

/// Says what the tool is for, and offers the demo, a path, the lessons and the running JVMs.
pub fn start(jvms: &[RunningJvm], request: &Request) -> Picker<Command> {
    let choice = |name: &str, what: &str, value: Command| Choice {
        cells: vec![Line::new().accent(name), Line::new().plain(what)],
        value,
        is_suggested: false,
    };
    let built_in = [
        choice("demo", "a shop that crashes with NoSuchMethodError", Command::Open(Box::new(lesson::demo()))),
        choice("path", "a jar, a WAR, a lib folder, a server or an image", paths::target(request).into()),
        choice("learn", "lessons on class loading", lessons(None).into()),
    ];
    let running = jvms.iter().map(|jvm| {
        let request = Request { target: Target::Process(jvm.pid), ..request.clone() };
        let mut cells = report::processes::cells(jvm, SystemTime::now());
        cells[0] = Line::new().accent(format!("pid {}", jvm.pid));
        Choice { cells: cells.into(), value: Command::Open(Box::new(request)), is_suggested: false }
    });
    let state = if jvms.is_empty() { "No jars here, and no running JVM." } else { "No jars here." };
    let introduction = vec![Line::new().plain(PURPOSE), Line::new(), Line::new().dim(state), Line::new()];
    Picker::new("classwalk", &COLUMNS, built_in.into_iter().chain(running)).below(introduction)
}
