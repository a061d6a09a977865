//! The parts of a lesson's step that both the explorer and the handout show.

use crate::analysis::answer::Answer;
use crate::lesson::{Cast, LessonStep, ListingKind};
use crate::report::picture::{self, Moment, Subject};
use crate::report::{Line, Tone, coverage, findings, prose, walk};
use crate::world::Edit;

/// A what-if in a few words, such as `without old.jar`.
pub fn edit(edit: &Edit) -> String {
    match edit {
        Edit::Drop { source, .. } => format!("without {}", source.file_name()),
        Edit::Move { loader, source, to, .. } if loader != to => format!("{} in {to}", source.file_name()),
        Edit::Move { source, position: 0, .. } => format!("{} first", source.file_name()),
        Edit::Move { source, .. } => format!("{} moved", source.file_name()),
        Edit::Add { source, .. } => format!("with {}", source.file_name()),
        Edit::Replace { old, new, .. } => format!("{} in place of {}", new.file_name(), old.file_name()),
        Edit::Flip { loader } => format!("{loader} flipped"),
    }
}

/// The JVM that a step runs in: its release, what-ifs and command line.
pub fn setting(step: &LessonStep) -> String {
    let command = step.example.command().map(str::to_owned);
    let parts =
        [format!("Java {}", step.example.java)].into_iter().chain(step.world.edits.iter().map(edit)).chain(command);
    parts.collect::<Vec<_>>().join(" · ")
}

pub fn question(step: &LessonStep) -> Option<Line> {
    Some(Line::new().warn("? ").hang().join(prose::line(step.question.as_ref()?, Tone::Strong)))
}

/// A numbered line for each of the question's choices.
pub fn choices(step: &LessonStep, selected: Option<usize>) -> Vec<Line> {
    let line = |(at, choice): (usize, &String)| {
        let words = prose::line(choice, Tone::Plain);
        let number = Line::indented(2).strong(format!("{} ", at + 1));
        match selected == Some(at) {
            true => number.with(Tone::Lit, " ").hang().with(Tone::Lit, words.text() + " "),
            false => number.plain(" ").hang().join(words),
        }
    };
    step.choices.iter().flat_map(|choices| choices.options.iter().enumerate().map(line)).collect()
}

/// What a step comes to: the right choice, the outcome of its walks, and its findings.
pub fn results(step: &LessonStep) -> Vec<Line> {
    let answer = step.choices.iter().map(|choices| {
        Line::indented(2).plain("Answer: ").hang().join(prose::line(&choices.options[choices.correct], Tone::Strong))
    });
    let outcome = match (step.cast, &step.answers[..]) {
        (Some(cast), [object, wanted]) => vec![cast_result(cast, object, wanted)],
        _ => walk::result(&step.world, &step.answers),
    };
    answer.chain(outcome).chain(check_result(step)).collect()
}

fn cast_result(cast: Cast, object: &Answer, wanted: &Answer) -> Line {
    match cast {
        Cast::Succeeds => Line::new().good("✓ the cast succeeds"),
        Cast::Fails => {
            let message = format!(": class {} cannot be cast to class {}", object.walk.name, wanted.walk.name);
            Line::new().bad("✗ ").hang().bad("ClassCastException").plain(message)
        }
        Cast::NotReached => Line::new().bad("✗ the cast is not reached: a class cannot be loaded"),
    }
}

/// The line with no dim words, which a projector would wash out. The lines of a drawing stay dim.
pub fn for_a_projector(line: Line) -> Line {
    let is_drawing = |letter: &char| ('\u{2500}'..='\u{257F}').contains(letter);
    let mut bright = Line::new();
    for (tone, text) in line.spans {
        for run in text.chars().collect::<Vec<_>>().chunk_by(|a, b| tone != Tone::Dim || is_drawing(a) == is_drawing(b))
        {
            let tone = if tone == Tone::Dim && !is_drawing(&run[0]) { Tone::Plain } else { tone };
            bright = bright.with(tone, run.iter().collect::<String>());
        }
    }
    bright
}

/// The step's picture for paper or a slide, with the heading and the verdict of each of two walks.
pub fn printed_picture(step: &LessonStep, moment: Moment, width: usize, rows_per_level: usize) -> Vec<Line> {
    let subjects = subjects(step, moment);
    // A step with code needs no picture, unless it has a walk or a thread.
    if subjects.is_empty() || (step.listing.is_some() && step.answers.is_empty() && step.thread.is_none()) {
        return Vec::new();
    }
    let shown = step.shown_loaders.iter().copied().chain(step.answers.iter().map(|answer| answer.walk.from));
    let levels = shown.map(|loader| step.world.spec.ancestry(loader).count()).max().unwrap_or(1);
    // One extra level leaves room for long lists of jars to wrap.
    let drawn = picture::draw(&subjects, width, (levels + 1) * rows_per_level);
    let [_, _] = step.answers[..] else { return drawn.lines };
    let captions =
        |words: &dyn Fn(&Answer) -> Line| drawn.captions(&step.answers.iter().map(words).collect::<Vec<_>>());
    let headings = captions(&|answer| walk::asked(&step.world, answer));
    let verdicts =
        if moment == Moment::After { captions(&|answer| walk::verdict(&step.world, answer)) } else { Vec::new() };
    [headings, drawn.lines, verdicts].concat()
}

/// The findings of a step with `check = true`, and anything that could not be checked.
pub fn check_result(step: &LessonStep) -> Vec<Line> {
    let Some(check) = &step.check else { return Vec::new() };
    let mut lines: Vec<Line> =
        check.findings.iter().flat_map(|finding| findings::lines(&step.world, finding)).collect();
    if lines.is_empty() {
        lines.push(coverage::all_clear(&check.coverage, "no errors"));
    }
    lines.extend(coverage::skipped_lines(&step.world, &check.coverage, "not checked", true));
    lines
}

/// What the step's picture shows: a panel for each walk, or one of the loaders alone. A figure or a check has none.
pub fn subjects(step: &LessonStep, moment: Moment) -> Vec<Subject<'_>> {
    let thread = step.thread.as_ref().map(|thread| (thread.name.as_str(), thread.context_loader));
    let shown_loaders = Some(&step.shown_loaders[..]);
    let alone = Subject { moment, shown_loaders, thread, ..Subject::without_walk(&step.world) };
    let has_figure = step.listing.as_ref().is_some_and(|listing| listing.kind == ListingKind::Figure);
    match &step.answers[..] {
        [] if has_figure || step.check.is_some() || !step.has_picture => Vec::new(),
        [] => vec![alone],
        answers => {
            let threads = [thread, None];
            let panel = |(answer, thread)| Subject { walk: Some(answer), thread, ..alone };
            answers.iter().map(|answer| &answer.walk).zip(threads).map(panel).collect()
        }
    }
}
