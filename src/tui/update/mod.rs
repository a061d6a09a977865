//! `update(state, event)`: an input becomes an action, and an action a new state and some jobs.

mod input;
mod lesson;
mod lists;
mod overlay;
mod results;
mod walk;
mod what_if;

use super::Start;
use super::jobs::{self, Done, Lane};
use super::keys::Action;
use super::state::{App, Choice, Effect, FindingRow, Overlay, Question, Setting, View};
use super::views;
use crate::report::{self, Line};
use crate::setup::Request;

pub enum Event {
    Input(crossterm::event::Event),
    /// Time for a playing walk's next step.
    Tick,
    Done(Lane, u64, Done),
    #[cfg_attr(not(unix), allow(dead_code))]
    Suspend,
    Quit,
}

pub fn start(app: &mut App, start: Start) {
    match start {
        Start::Target(request) => open_target(app, *request),
        Start::Lessons => lesson::offer(app),
        Start::Lesson(lesson) => lesson::begin(app, lesson),
    }
}

fn open_target(app: &mut App, request: Request) {
    app.setting = Setting { request, edits: Vec::new() };
    results::load(app, false);
}

pub fn update(app: &mut App, event: Event) {
    match event {
        Event::Input(input) => input::handle(app, input),
        Event::Tick => walk::tick(app),
        Event::Done(lane, generation, done) if app.jobs.is_current(lane, generation) => results::accept(app, done),
        Event::Done(..) => {}
        Event::Suspend => app.effects.push(Effect::Suspend),
        Event::Quit => app.ending = Some(Ok(())),
    }
    if !input::has_to_wait(app) {
        std::mem::take(&mut app.held).into_iter().for_each(|input| input::handle(app, input));
    }
    results::ask_for_what_is_on_view(app);
}

fn show(app: &mut App, view: View) {
    if app.view != view {
        app.history.retain(|&earlier| earlier != app.view);
        app.history.push(app.view);
        app.view = view;
    }
    (app.search.is_typing, app.search.is_insistent) = (view == View::Search && app.search.query.is_empty(), false);
    if view == View::Walk {
        walk::offer_the_launch(app);
    }
}

fn act(app: &mut App, action: Action) {
    let neighbour = |by: usize| View::ALL[(app.view as usize + by) % View::ALL.len()];
    match action {
        Action::Show(view) => show(app, view),
        Action::NextView => show(app, neighbour(1)),
        Action::PreviousView => show(app, neighbour(View::ALL.len() - 1)),
        Action::Search => {
            lists::set_query(app, String::new());
            show(app, View::Search);
            app.search.is_insistent = true;
        }
        Action::Back if app.view == View::Walk && app.history.is_empty() && app.course.is_some() => lesson::back(app),
        Action::Back => {
            app.view = app.history.pop().unwrap_or(app.view);
            app.search.is_typing = app.view == View::Search && app.search.query.is_empty();
        }
        Action::AskName => overlay::prompt(app, Question::Name),
        Action::Explain => overlay::prompt(app, Question::Error),
        Action::ChooseLoader => {
            overlay::pick_loader(app, "Ask which loader?", app.from, |loader| Some(Choice::From(loader)))
        }
        Action::Inspect => inspect(app),
        Action::Diff => diff(app),
        Action::Copy => match app.text_to_copy() {
            Some(text) => {
                app.message = Some(Line::new().good("copied: ").plain(text.lines().next().unwrap_or_default()));
                // It may be pasted into a shell, so it is as harmless as what is on the screen.
                let lines: Vec<String> = text.lines().map(|line| Line::new().plain(line).text()).collect();
                app.effects.push(Effect::Copy(lines.join("\n")));
            }
            None => app.say("nothing to copy here"),
        },
        Action::Rescan => {
            app.original = None;
            results::load(app, false);
        }
        Action::Help => app.overlay = Some(Overlay::Pager { title: "Keys", lines: views::help(), top: 0 }),
        Action::Quit => app.ending = Some(Ok(())),
        Action::LessonStep(by) => lesson::step(app, by),
        Action::Versus | Action::Remember | Action::Forget | Action::ShowCode | Action::ShowNamespaces => {
            walk::act(app, action)
        }
        Action::Drop
        | Action::Shift(_)
        | Action::MoveToLoader
        | Action::AddJar
        | Action::Flip
        | Action::SwitchJdk
        | Action::TryFix
        | Action::Undo => {
            what_if::act(app, action);
        }
        _ if app.view == View::Walk => walk::act(app, action),
        _ => lists::act(app, action),
    }
}

fn inspect(app: &mut App) {
    let (Some(world), from) = (app.world().cloned(), app.from) else { return };
    match (app.subject(), app.findings.row().filter(|_| app.view == View::Findings)) {
        (Some(subject), _) => app
            .jobs
            .add(Lane::Pager, move |report| report(Done::Pager("Details", jobs::describe(&world, from, &subject)))),
        (_, Some(FindingRow::Finding(_) | FindingRow::Explanation(_))) => {
            app.overlay = Some(Overlay::Pager { title: "Details", lines: views::finding_detail(app, &world), top: 0 });
        }
        _ if app.view == View::Walk && !app.playback.answers.is_empty() => {
            let lines = app.playback.answers.iter().flat_map(|answer| report::walk::lines(&world, answer)).collect();
            app.overlay = Some(Overlay::Pager { title: "Details", lines, top: 0 });
        }
        _ => app.say("nothing to describe here"),
    }
}

fn diff(app: &mut App) {
    let from = app.lead().map_or(app.from, |lead| lead.from);
    match app.world().cloned().zip(app.selected_name()) {
        Some((world, name)) => {
            app.jobs.add(Lane::Pager, move |report| report(Done::Pager("Diff", jobs::diff(&world, from, &name))))
        }
        None => app.say("select a class or resource to compare its copies"),
    }
}
