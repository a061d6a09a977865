//! Renders a lesson as a handout: each step once, and the answers to its questions at the end.

use crate::analysis::answer::Answer;
use crate::lesson::{Lesson, LessonStep, Listing, ListingKind};
use crate::report::picture::{self, Moment};
use crate::report::{Line, Tone, lesson, listing, markdown, prose, walk};

const INDENT: usize = 4;
/// The rows that a picture may take for each loader from bootstrap down: enough for a box.
const ROWS_PER_LEVEL: usize = 3;

enum Block<'a> {
    Title(&'a str),
    /// A step's number, with its narration or its question.
    Item(usize, &'a str),
    Setting(String),
    Question(&'a str),
    Conclusion(&'a str),
    Picture(Vec<Line>),
    Listing {
        listing: &'a Listing,
        with_output: bool,
    },
    Results(Vec<Line>),
}

pub fn text(lesson: &Lesson, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for block in blocks(lesson, width.saturating_sub(INDENT)) {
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
            Block::Question(words) => {
                indented(vec![Line::new().warn("? ").hang().join(prose::line(words, Tone::Strong))])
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

pub fn markdown(lesson: &Lesson, width: usize) -> String {
    let fenced = |rows: Vec<Line>| {
        let rows = rows.iter().flat_map(|row| row.wrapped(width));
        markdown::block("text", &rows.map(|row| row.trimmed().text() + "\n").collect::<String>())
    };
    let written = |block| match block {
        Block::Title(title) => format!("# {}\n", markdown::text(title)),
        Block::Item(number, words) => format!("**{number}.** {}\n", prose::markdown(words)),
        Block::Setting(setting) => format!("New JVM: {}\n", markdown::code(&setting)),
        Block::Question(words) => format!("> **Question:** {}\n", prose::markdown(words)),
        Block::Conclusion(words) => prose::markdown(words) + "\n",
        Block::Listing { listing, with_output } if listing.kind == ListingKind::Code => {
            let output = Some(listing::output(listing)).filter(|output| with_output && !output.is_empty());
            let code: String = listing.text.lines().map(|row| Line::new().plain(row).text() + "\n").collect();
            markdown::block("java", &code) + &output.map(fenced).unwrap_or_default()
        }
        Block::Listing { listing, .. } => fenced(listing::lines(listing, true)),
        Block::Picture(rows) | Block::Results(rows) => fenced(rows),
    };
    blocks(lesson, width).into_iter().map(written).collect::<Vec<_>>().join("\n")
}

fn blocks(lesson: &Lesson, width: usize) -> Vec<Block<'_>> {
    let (mut body, mut answers) = (vec![Block::Title(&lesson.title)], Vec::new());
    let mut needs_setting = false;
    for (step, number) in lesson.steps.iter().zip(1..) {
        body.push(Block::Item(number, &step.narration));
        let is_open = step.question.is_some();
        let drawn = picture(step, if is_open { Moment::Before } else { Moment::After }, width);
        needs_setting |= step.is_new_jvm;
        if needs_setting && (drawn.is_some() || step.check.is_some()) {
            body.push(Block::Setting(lesson::setting(step)));
            needs_setting = false;
        }
        // A step with code needs no picture, unless it has a walk or a thread.
        let needs_picture = step.listing.is_none() || !step.answers.is_empty() || step.thread.is_some();
        body.extend(drawn.filter(|_| needs_picture));
        body.extend(step.listing.iter().map(|listing| Block::Listing { listing, with_output: !is_open }));
        match &step.question {
            Some(question) => {
                body.push(Block::Question(question));
                answers.push(Block::Item(number, question));
                answers.extend(picture(step, Moment::After, width));
                answers.extend(conclusion(step, step.listing.iter().flat_map(listing::output).collect()));
            }
            None => body.extend(conclusion(step, Vec::new())),
        }
    }
    body.extend((!answers.is_empty()).then_some(Block::Title("Answers")));
    body.extend(answers);
    body
}

fn picture(step: &LessonStep, moment: Moment, width: usize) -> Option<Block<'_>> {
    let subjects = Some(lesson::subjects(step, moment)).filter(|subjects| !subjects.is_empty())?;
    let shown = step.shown_loaders.iter().copied().chain(step.answers.iter().map(|answer| answer.walk.from));
    let levels = shown.map(|loader| step.world.spec.ancestry(loader).count()).max().unwrap_or(1);
    // One extra level leaves room for long lists of jars to wrap.
    let drawn = picture::draw(&subjects, width, (levels + 1) * ROWS_PER_LEVEL);
    let [_, _] = step.answers[..] else { return Some(Block::Picture(drawn.lines)) };
    let captions =
        |words: &dyn Fn(&Answer) -> Line| drawn.captions(&step.answers.iter().map(words).collect::<Vec<_>>());
    let headings = captions(&|answer| walk::asked(&step.world, answer));
    let verdicts =
        if moment == Moment::After { captions(&|answer| walk::verdict(&step.world, answer)) } else { Vec::new() };
    Some(Block::Picture([headings, drawn.lines, verdicts].concat()))
}

fn conclusion(step: &LessonStep, output: Vec<Line>) -> Vec<Block<'_>> {
    let results = [walk::result(&step.world, &step.answers), lesson::check_result(step), output].concat();
    let results = (!results.is_empty()).then_some(Block::Results(results));
    results.into_iter().chain(step.explanation.as_deref().map(Block::Conclusion)).collect()
}
