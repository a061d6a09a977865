//! Going through a lesson's steps.

use super::results;
use crate::lesson::{self, Lesson};
use crate::report::Line;
use crate::tui::jobs::{Done, Lane};
use crate::tui::keys::Action;
use crate::tui::state::{App, Choice, Course, Overlay, Scene, Setting, View};
use std::sync::Arc;

pub fn offer(app: &mut App) {
    let current =
        app.course.as_ref().and_then(|course| lesson::titles().position(|(_, title)| title == course.lesson.title));
    let row = |((name, title), number): ((&'static str, String), usize)| {
        (Line::new().accent(format!("{number:>2}  ")).plain(title), Choice::Lesson(name))
    };
    let choices: Vec<_> = lesson::titles().zip(1..).map(row).collect();
    let selected = current.map_or(0, |at| (at + 1) % choices.len());
    app.overlay = Some(Overlay::Picker { title: "Lessons", choices, selected });
}

pub fn fetch(app: &mut App, name: &'static str) {
    app.jobs.add(Lane::Load, move |report| {
        report(
            Lesson::parse(lesson::text_of(name).unwrap_or_default())
                .map_or_else(Done::Failed, |lesson| Done::Lesson(lesson.into())),
        );
    });
}

pub fn begin(app: &mut App, lesson: Arc<Lesson>) {
    app.course = Some(Course { lesson, at: 0, is_asking: false, is_off_script: false });
    enter(app, 0, true);
}

/// Going back shows a step at its result; only going forwards asks its question.
fn enter(app: &mut App, at: usize, is_forwards: bool) {
    let Some(lesson) = app.course.as_ref().map(|course| course.lesson.clone()) else { return };
    let step = &lesson.steps[at];
    let scene = Scene::new(step.world.clone());
    app.jobs.cancel(Lane::Load);
    app.setting = Setting { request: step.request.clone(), edits: step.world.edits.clone() };
    (app.undo, app.history, app.view) = (Vec::new(), Vec::new(), View::Walk);
    (app.original, app.is_scanning, app.playback.name) = (Some(scene.clone()), false, None);
    results::set_scene(app, scene);
    results::set_from(app, step.from);
    let is_asking = is_forwards && step.question.is_some();
    app.playback.name = step.answers.first().map(|answer| answer.walk.name.clone());
    app.playback.versus = step.answers.get(1).map(|answer| answer.walk.from);
    app.playback.show(step.answers.clone(), is_forwards && !is_asking && app.settings.animation);
    let [before, after] = step.memory.clone();
    (app.playback.memory_before, app.memory) = (before, Some(after));
    app.course = Some(Course { lesson: lesson.clone(), at, is_asking, is_off_script: false });
}

pub fn step(app: &mut App, by: isize) {
    let Some(course) = &app.course else { return };
    match course.at.checked_add_signed(by) {
        Some(at) if at < course.lesson.steps.len() => enter(app, at, by > 0),
        Some(_) => offer(app),
        None => enter(app, 0, true),
    }
}

/// To the script, or from there to the list of lessons.
pub fn back(app: &mut App) {
    match &app.course {
        Some(course) if course.is_off_script => enter(app, course.at, false),
        _ => offer(app),
    }
}

pub fn leave_the_script(app: &mut App) {
    if let Some(course) = &mut app.course {
        (course.is_off_script, course.is_asking) = (true, false);
    }
}

/// Whether the lesson took the action. One key is enough to give it, as with a presenter's clicker.
pub fn act(app: &mut App, action: Action) -> bool {
    let Some(course) = &mut app.course else { return false };
    let playback = &mut app.playback;
    match action {
        Action::Open | Action::PlayOrPause | Action::Unfold | Action::Last | Action::Page(1) if course.is_asking => {
            course.is_asking = false;
            let by_hand = action == Action::Unfold;
            playback.show(playback.answers.clone(), by_hand || (app.settings.animation && action != Action::Last));
            playback.is_playing &= !by_hand;
        }
        Action::Open | Action::Page(1) if !playback.is_at_end() => playback.seek(usize::MAX),
        Action::Open | Action::Page(1) if course.is_off_script => back(app),
        Action::Open | Action::Page(1) => step(app, 1),
        Action::Unfold if playback.is_at_end() && !course.is_off_script => step(app, 1),
        Action::PlayOrPause if playback.answers.is_empty() && !course.is_off_script => step(app, 1),
        Action::Fold if (playback.position == 0 || course.is_asking) && !course.is_off_script => step(app, -1),
        Action::Page(_) => step(app, -1),
        _ => return false,
    }
    true
}
