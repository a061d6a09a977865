//! The `learn` command: lists the lessons, runs one, prints it, or writes its files.

use super::arguments::LearnArguments;
use super::{Format, Options, Output, Status, explore, has_a_screen, input, svg};
use crate::lesson::sandbox::{Reply, Sandbox};
use crate::lesson::{self, Lesson, exercise};
use crate::model::PathText;
use crate::report::handout::{self, Answers};
use crate::report::{self, Line, UserError, count, json, slides};
use crate::scenario::File;
use crate::tui::Start;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

const HANDOUT_WIDTH: usize = 80;
/// The number of columns that fit in a code block of a rendered page.
const MARKDOWN_WIDTH: usize = 96;

pub fn run(arguments: &LearnArguments, options: &Options, output: &mut Output) -> Status {
    let LearnArguments { lesson, list, print, no_answers, export } = arguments;
    let is_interactive = has_a_screen(options) && !list && !print && !no_answers && export.is_none();
    let Some(wanted) = lesson.as_deref().filter(|_| !list) else {
        return if is_interactive { explore(Start::Lessons, options) } else { list_lessons(options, output) };
    };
    if let Some(folder) = export.as_deref().filter(|_| options.format != Format::Svg) {
        return export_exercise(wanted, folder, output);
    }
    let text = match lesson::text_of(wanted) {
        Some(text) => text.to_owned(),
        None => input::text(Path::new(wanted))
            .map_err(|error| error.next("`classwalk learn --list` lists the built-in lessons"))?,
    };
    let parse = |text: &str| Lesson::parse(text).map_err(|cause| UserError::new(wanted).because(cause));
    let mut lesson = parse(&text)?;
    if is_interactive {
        return explore(Start::Lesson(lesson.into()), options);
    }
    if wanted.eq_ignore_ascii_case(lesson::SANDBOX) {
        lesson = parse(&typed_into_sandbox(&lesson)?)?;
    }
    let answers = if *no_answers { Answers::Omitted } else { Answers::Shown };
    let width = output.width.map_or(HANDOUT_WIDTH, |width| width.min(HANDOUT_WIDTH));
    match options.format {
        Format::Svg => draw(&lesson, answers, export.as_deref(), output)?,
        Format::Markdown => output.markdown(&handout::markdown(&lesson, MARKDOWN_WIDTH, answers)),
        _ => output.lines(handout::text(&lesson, width, answers)),
    }
    Ok(true)
}

fn list_lessons(options: &Options, output: &mut Output) -> Status {
    let mut course = lesson::course();
    if options.format == Format::Svg {
        return Err(UserError::new("--format svg needs a lesson").next("`classwalk learn --list` lists them"));
    } else if options.json {
        course.sort_by_key(|entry| entry.number);
        output.json(course.iter().filter_map(json::lesson));
        return Ok(true);
    }
    for (at, entry) in course.into_iter().enumerate() {
        if entry.is_first_of_part {
            output.lines((at > 0).then(Line::new).into_iter().chain([Line::new().strong(entry.part)]));
        }
        let number = entry.number.map(|number| number.to_string()).unwrap_or_default();
        output.lines([Line::new().plain(format!("{number:>4}  ")).accent(entry.name).pad_to(23).plain(entry.title)]);
    }
    Ok(true)
}

/// Runs the lines of stdin in a sandbox, and returns them as a lesson's text.
fn typed_into_sandbox(start: &Lesson) -> Result<String, UserError> {
    if io::stdin().is_terminal() {
        let user_error = UserError::new("a sandbox that is printed reads its lines from stdin");
        return Err(user_error.next("run `classwalk learn sandbox` alone, or add `< FILE`"));
    }
    let mut sandbox = Sandbox::at(&start.steps[0]).map_err(UserError::new)?;
    for (line, number) in input::text(Path::new("-"))?.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let reply = sandbox.run(line).map_err(|cause| UserError::new(format!("line {number} of stdin")).because(cause));
        if let Reply::Save { file, text } = reply? {
            write_new(&file, text.as_bytes())?;
        }
    }
    Ok(sandbox.as_lesson())
}

fn draw(lesson: &Lesson, answers: Answers, folder: Option<&Path>, output: &mut Output) -> Result<(), UserError> {
    let slides = slides::of_lesson(lesson, answers).into_iter();
    let Some(folder) = folder else {
        let pictures: Vec<Vec<Line>> = slides.map(|slide| slide.lines).collect();
        svg::write(&lesson.title, &pictures.join(&[Line::new(), Line::new()][..]), output);
        return Ok(());
    };
    let file =
        |slide: slides::Slide| File::new(slide.name + ".svg", report::svg::document(&lesson.title, &slide.lines));
    let files: Vec<File> = slides.map(file).collect();
    fill_folder(folder, &files)?;
    output.lines([Line::new().plain(format!("wrote {} to {}", count(files.len(), "picture"), folder.text()))]);
    Ok(())
}

fn export_exercise(wanted: &str, folder: &Path, output: &mut Output) -> Status {
    if lesson::text_of(wanted) != lesson::text_of(exercise::LESSON) {
        let user_error = UserError::new(format!("only `{}` has an exercise to export", exercise::LESSON));
        return Err(user_error.next("add --format svg to export a lesson's pictures"));
    }
    fill_folder(folder, &exercise::files())?;
    output.lines([
        Line::new().plain(format!("wrote the exercise to {}. Read its README.md, and run there:", folder.text())),
        Line::indented(2).accent("javac *.java"),
        Line::indented(2).accent("java -cp . Check"),
    ]);
    Ok(true)
}

/// Refuses a folder with anything in it, which may be a student's work.
fn fill_folder(folder: &Path, files: &[File]) -> Result<(), UserError> {
    let cannot_write = |error| UserError::cannot_write(folder, error);
    fs::create_dir_all(folder).map_err(cannot_write)?;
    if fs::read_dir(folder).map_err(cannot_write)?.next().is_some() {
        return Err(UserError::new(format!("{} is not empty", folder.text())).next("name a new or empty folder"));
    }
    for file in files {
        let path = folder.join(&file.path);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(cannot_write)?;
        write_new(&path, &file.bytes)?;
    }
    Ok(())
}

fn write_new(path: &Path, bytes: &[u8]) -> Result<(), UserError> {
    let written = fs::File::create_new(path).and_then(|mut file| file.write_all(bytes));
    written.map_err(|error| UserError::cannot_write(path, error))
}
