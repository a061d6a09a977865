//! Renders a lesson as a handout: each step once, and the answers to its questions at the end.

use crate::lesson::{Lesson, LessonStep, Listing, ListingKind};
use crate::report::picture::Moment;
use crate::report::{Line, Tone, lesson, listing, markdown, prose};

const INDENT: usize = 4;
/// The rows that a picture may take for each loader from bootstrap down: enough for a box.
const ROWS_PER_LEVEL: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    Shown,
    /// For homework.
    Omitted,
}

enum Block<'a> {
    Title(&'a str),
    /// A step's number, with its narration or its question.
    Item(usize, &'a str),
    Setting(String),
    Question(&'a str, &'a LessonStep),
    Conclusion(&'a str),
    Picture(Vec<Line>),
    Listing {
        listing: &'a Listing,
        with_output: bool,
    },
    Results(Vec<Line>),
}

pub fn text(lesson: &Lesson, width: usize, answers: Answers) -> Vec<Line> {
    let mut lines = Vec::new();
    for block in blocks(lesson, width.saturating_sub(INDENT), answers) {
        let indented = |rows: Vec<Line>| rows.into_iter().map(|row| row.indent(INDENT)).collect();
        let rows: Vec<Line> = match block {
            Block::Title(title) => {
                let title = Line::new().strong(title);
                let rule = Line::new().plain("=".repeat(title.width().min(width)));
                vec![title, rule]
            }
            Block::Item(number, words) => {
                vec![Line::new().strong(format!("{number:>2}. ")).hang().join(prose::line(words, Tone::Plain))]
            }
            Block::Setting(setting) => indented(vec![Line::new().dim("New JVM: ").dim(setting)]),
            Block::Question(_, step) => {
                indented(lesson::question(step).into_iter().chain(lesson::choices(step, None)).collect())
            }
            Block::Conclusion(words) => indented(vec![prose::line(words, Tone::Plain)]),
            Block::Listing { listing, with_output } => {
                let mut rows = listing::lines(listing, true);
                rows.truncate(if with_output { rows.len() } else { listing.text.lines().count() });
                indented(rows)
            }
            Block::Picture(rows) | Block::Results(rows) => indented(rows),
        };
        lines.extend((!lines.is_empty()).then(Line::new));
        lines.extend(rows.iter().flat_map(|row| row.wrapped(width)));
    }
    lines
}

pub fn markdown(lesson: &Lesson, width: usize, answers: Answers) -> String {
    let fenced = |rows: Vec<Line>| {
        let rows = rows.iter().flat_map(|row| row.wrapped(width));
        markdown::block("text", &rows.map(|row| row.trimmed().text() + "\n").collect::<String>())
    };
    let written = |block| match block {
        Block::Title(title) => format!("# {}\n", markdown::text(title)),
        Block::Item(number, words) => format!("**{number}.** {}\n", prose::markdown(words)),
        Block::Setting(setting) => format!("New JVM: {}\n", markdown::code(&setting)),
        Block::Question(words, step) => {
            let options = step.choices.iter().flat_map(|choices| &choices.options).zip(1..);
            let options = options.map(|(option, number)| format!("> {number}. {}\n", prose::markdown(option)));
            format!("> **Question:** {}\n{}", prose::markdown(words), options.collect::<String>())
        }
        Block::Conclusion(words) => prose::markdown(words) + "\n",
        Block::Listing { listing, with_output } if listing.kind == ListingKind::Code => {
            let output = Some(listing::output(listing)).filter(|output| with_output && !output.is_empty());
            let code: String = listing.text.lines().map(|row| Line::new().plain(row).text() + "\n").collect();
            markdown::block("java", &code) + &output.map(fenced).unwrap_or_default()
        }
        Block::Listing { listing, .. } => fenced(listing::lines(listing, true)),
        Block::Picture(rows) | Block::Results(rows) => fenced(rows),
    };
    blocks(lesson, width, answers).into_iter().map(written).collect::<Vec<_>>().join("\n")
}

fn blocks(lesson: &Lesson, width: usize, wanted: Answers) -> Vec<Block<'_>> {
    let (mut body, mut answers) = (vec![Block::Title(&lesson.title)], Vec::new());
    let mut needs_setting = false;
    for (step, number) in lesson.steps.iter().zip(1..) {
        body.push(Block::Item(number, &step.narration));
        let is_open = step.question.is_some();
        let moment = if is_open { Moment::Before } else { Moment::After };
        needs_setting |= step.is_new_jvm;
        let has_figure = step.listing.as_ref().is_some_and(|listing| listing.kind == ListingKind::Figure);
        if needs_setting && (!has_figure || !step.answers.is_empty()) {
            body.push(Block::Setting(lesson::setting(step)));
            needs_setting = false;
        }
        body.extend(picture(step, moment, width));
        body.extend(step.listing.iter().map(|listing| Block::Listing { listing, with_output: !is_open }));
        match &step.question {
            Some(question) => {
                body.push(Block::Question(question, step));
                answers.push(Block::Item(number, question));
                answers.extend(picture(step, Moment::After, width));
                answers.extend(conclusion(step, step.listing.iter().flat_map(listing::output).collect()));
            }
            None => body.extend(conclusion(step, Vec::new())),
        }
    }
    if wanted == Answers::Shown && !answers.is_empty() {
        body.push(Block::Title("Answers"));
        body.extend(answers);
    }
    body
}

fn picture(step: &LessonStep, moment: Moment, width: usize) -> Option<Block<'_>> {
    let lines = lesson::printed_picture(step, moment, width, ROWS_PER_LEVEL);
    (!lines.is_empty()).then_some(Block::Picture(lines))
}

fn conclusion(step: &LessonStep, output: Vec<Line>) -> Vec<Block<'_>> {
    let results = [lesson::results(step), output].concat();
    let results = (!results.is_empty()).then_some(Block::Results(results));
    results.into_iter().chain(step.explanation.as_deref().map(Block::Conclusion)).collect()
}
