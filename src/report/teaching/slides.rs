//! Pictures for slides: of a walk, of a tree of loaders, and of each step of a lesson.

use super::handout::Answers;
use crate::analysis::answer::Answer;
use crate::lesson::{Lesson, LessonStep};
use crate::model::LoaderId;
use crate::report::picture::{self, Element, Moment, Picture, Subject};
use crate::report::{Line, lesson, listing, tree, walk};
use crate::world::World;

/// In columns. A large tree of loaders may take one of the greater widths.
const WIDTHS: [usize; 3] = [96, 160, 240];
const WIDTH: usize = WIDTHS[0];
/// Enough for each loader's jars to be boxes of their own.
const ROWS_PER_LEVEL: usize = 6;

pub struct Slide {
    /// A file name without its ending, such as `step-03-answer`.
    pub name: String,
    pub lines: Vec<Line>,
}

/// One slide for each step, and for a question a second with its answer.
pub fn of_lesson(lesson: &Lesson, answers: Answers) -> Vec<Slide> {
    let mut slides = Vec::new();
    for (step, number) in lesson.steps.iter().zip(1..) {
        let name = format!("step-{number:02}");
        if step.question.is_none() {
            slides.push(Slide { name, lines: of_step(step, Moment::After) });
            continue;
        }
        slides.push(Slide { name: name.clone(), lines: of_step(step, Moment::Before) });
        if answers == Answers::Shown {
            slides.push(Slide { name: name + "-answer", lines: of_step(step, Moment::After) });
        }
    }
    slides.retain(|slide| !slide.lines.is_empty());
    slides
}

fn of_step(step: &LessonStep, moment: Moment) -> Vec<Line> {
    let is_revealed = moment == Moment::After;
    let code = step.listing.iter().flat_map(|code| listing::lines(code, is_revealed)).collect();
    let mut caption: Vec<Line> = lesson::question(step).into_iter().collect();
    caption.extend(if is_revealed { lesson::results(step) } else { lesson::choices(step, None) });
    stacked([lesson::printed_picture(step, moment, WIDTH, ROWS_PER_LEVEL), code, caption])
}

/// The parts one above the other, each centred, with a blank row between them.
pub fn stacked(parts: impl IntoIterator<Item = Vec<Line>>) -> Vec<Line> {
    let centred = |part: Vec<Line>| -> Vec<Line> {
        let rows: Vec<Line> = part.iter().flat_map(|line| line.wrapped(WIDTH)).map(Line::trimmed).collect();
        let start = rows.iter().filter_map(|row| row.text().find(|letter| letter != ' ')).min().unwrap_or(0);
        let rows: Vec<Line> = rows.iter().map(|row| row.slice(start..usize::MAX)).collect();
        let indent = WIDTH.saturating_sub(rows.iter().map(Line::width).max().unwrap_or(0)) / 2;
        rows.into_iter().map(|row| row.indent(indent)).collect()
    };
    parts.into_iter().filter(|part| !part.is_empty()).map(centred).collect::<Vec<_>>().join(&Line::new())
}

pub fn of_walk(world: &World, answer: &Answer) -> Vec<Line> {
    let levels = world.spec.ancestry(answer.walk.from).count();
    let drawn = picture::draw(&[Subject::of(world, &answer.walk)], WIDTH, (levels + 1) * ROWS_PER_LEVEL);
    let mut result = walk::result(world, std::slice::from_ref(answer));
    result.extend(answer.shadowed.iter().map(|&copy| walk::copy(world, answer, copy)));
    let heading = Line::new().accent(&world.loaders[answer.walk.from].name).plain(" looks up ");
    stacked([vec![heading.strong(answer.walk.name.to_string())], drawn.lines, result])
}

/// Every loader as a box or, if there are too many for that, the tree as `tree` prints it.
pub fn of_tree(world: &World) -> Vec<Line> {
    let order = world.tree_order();
    let loaders: Vec<LoaderId> = order.iter().map(|&(loader, _)| loader).collect();
    let height = (order.iter().map(|&(_, depth)| depth).max().unwrap_or(0) + 2) * ROWS_PER_LEVEL;
    let subject = Subject { shown_loaders: Some(&loaders), ..Subject::without_walk(world) };
    let is_whole = |drawn: &Picture| {
        let regions = drawn.panels.iter().flat_map(|panel| &panel.regions);
        regions.filter(|region| matches!(region.element, Element::Loader(_))).count() == loaders.len()
    };
    let whole = WIDTHS.into_iter().map(|width| picture::draw(&[subject], width, height)).find(is_whole);
    whole.map_or_else(|| tree::lines(world, false), |drawn| drawn.lines)
}
