//! A lesson as a handout.

use super::{Line, findings, tree, walk};
use crate::lesson::{Lesson, Step};
use crate::world::Edit;

pub fn edit(edit: &Edit) -> String {
    match edit {
        Edit::Drop { source, .. } => format!("without {}", source.file_name()),
        Edit::Move { loader, source, to, .. } if loader != to => format!("{} in {to}", source.file_name()),
        Edit::Move { source, position: 0, .. } => format!("{} first", source.file_name()),
        Edit::Move { source, .. } => format!("{} moved", source.file_name()),
        Edit::Flip { loader } => format!("{loader} flipped"),
    }
}

/// Which JVM a step runs in.
pub fn setting(step: &Step) -> String {
    let command = Some(step.stage.target.clone()).filter(|target| target.starts_with("java "));
    let parts =
        [format!("Java {}", step.stage.java)].into_iter().chain(command).chain(step.world.edits.iter().map(edit));
    parts.collect::<Vec<_>>().join(" · ")
}

/// What a step that asked for a check found.
pub fn check_result(step: &Step) -> Vec<Line> {
    let of_finding = |finding| {
        [findings::badge(finding).join(findings::subject(finding))].into_iter().chain(findings::body(finding, false))
    };
    match &step.findings {
        Some(found) if found.is_empty() => vec![Line::new().good("✓ no errors: every reference links")],
        found => found.iter().flatten().flat_map(of_finding).collect(),
    }
}

pub fn handout(lesson: &Lesson) -> Vec<Line> {
    let mut lines =
        vec![Line::new().strong(&lesson.title), Line::new().plain("=".repeat(lesson.title.chars().count()))];
    let below = |line: Line| line.indent(4);
    for (step, number) in lesson.steps.iter().zip(1..) {
        lines.extend([Line::new(), Line::new().strong(format!("{number:>2}. ")).hang().plain(&step.narration)]);
        if step.is_new_jvm {
            lines.extend([Line::new(), below(Line::new().dim(format!("A new JVM: {}", setting(step))))]);
        }
        if number == 1 || (step.answers.is_empty() && step.findings.is_none()) {
            lines.extend(tree::lines(&step.world, false).into_iter().map(below));
        }
        lines.extend(step.question.iter().flat_map(|question| [Line::new(), below(Line::new().accent(question))]));
        for answer in &step.answers {
            lines.push(Line::new());
            lines.extend(walk::lines(&step.world, answer).into_iter().map(below));
        }
        if let [one, other] = &step.answers[..] {
            lines.extend([Line::new(), below(walk::comparison(one, other))]);
        }
        lines.extend(step.why.iter().flat_map(|why| [Line::new(), below(Line::new().plain(why))]));
        lines.extend(check_result(step).into_iter().map(below));
    }
    lines
}
