//! Pagers, pickers and prompts.

use super::lists::moved;
use super::{lesson, open_target, results, walk, what_if};
use crate::analysis::interpret;
use crate::model::LoaderId;
use crate::report::{Line, tree};
use crate::setup::process::RunningJvm;
use crate::setup::{JdkChoice, Request, Target};
use crate::tui::keys::Action;
use crate::tui::state::{App, Choice, Overlay, Question};
use crate::tui::views;

pub fn prompt(app: &mut App, question: Question) {
    app.overlay = Some(Overlay::Prompt { question, text: String::new() });
}

pub fn pick_loader(
    app: &mut App,
    title: &'static str,
    suggested: LoaderId,
    choice: impl Fn(LoaderId) -> Option<Choice>,
) {
    let Some(world) = app.world() else { return };
    let row = |(id, depth): (LoaderId, usize)| {
        let line =
            Line::indented(depth * 2).accent(&world.loaders[id].name).tab_to(30).join(tree::loader_summary(world, id));
        Some((line, choice(id)?))
    };
    let choices: Vec<_> = world.tree_order().into_iter().filter_map(row).collect();
    let selected = choices.iter().position(|(_, other)| Some(*other) == choice(suggested)).unwrap_or(0);
    app.overlay = Some(Overlay::Picker { title, choices, selected });
}

pub fn offer_targets(app: &mut App, jvms: Vec<RunningJvm>) {
    let title = if jvms.is_empty() { "No jars here, and no running JVM" } else { "No jars here. Pick a running JVM" };
    let row = |jvm: RunningJvm| {
        (Line::new().accent(jvm.pid.to_string()).pad_to(9).plain(jvm.command), Choice::Process(jvm.pid))
    };
    let built_in = [
        ("demo", "a small class path with some trouble in it", Choice::Demo),
        ("learn", "lessons on class loading", Choice::Lessons),
    ];
    let built_in = built_in.map(|(name, what, choice)| (Line::new().accent(name).pad_to(9).plain(what), choice));
    app.overlay =
        Some(Overlay::Picker { title, choices: jvms.into_iter().map(row).chain(built_in).collect(), selected: 0 });
}

pub fn act(app: &mut App, action: Action) {
    let (page, last_top) = views::pager_extent(app);
    match (&mut app.overlay, action) {
        (Some(Overlay::Picker { .. }), Action::Quit) => super::act(app, action),
        (Some(Overlay::Picker { .. }), Action::Back) if app.scene.is_none() => super::act(app, Action::Quit),
        (_, Action::Back)
        | (Some(Overlay::Pager { .. }), Action::Open | Action::Help | Action::Diff | Action::Inspect | Action::Fold) => {
            app.overlay = None
        }
        (Some(Overlay::Pager { .. }), Action::Quit | Action::Show(_) | Action::Search | Action::NextView) => {
            app.overlay = None;
            super::act(app, action);
        }
        (Some(Overlay::Pager { top, .. }), _) => {
            let action = if action == Action::PlayOrPause { Action::Page(1) } else { action };
            *top = moved(action, *top, last_top + 1, page).unwrap_or(*top);
        }
        (Some(Overlay::Picker { choices, selected, .. }), Action::Open) => {
            let choice = choices.get(*selected).map(|(_, choice)| *choice);
            app.overlay = None;
            choice.into_iter().for_each(|choice| choose(app, choice));
        }
        (Some(Overlay::Picker { choices, selected, .. }), _) => {
            *selected = moved(action, *selected, choices.len(), page).unwrap_or(*selected)
        }
        (Some(Overlay::Prompt { question, text }), Action::Open) => {
            let (question, text) = (*question, text.trim().to_owned());
            app.overlay = None;
            if !text.is_empty() {
                answer(app, question, &text);
            }
        }
        _ => {}
    }
}

fn choose(app: &mut App, choice: Choice) {
    match choice {
        Choice::From(loader) => {
            results::set_from(app, loader);
            walk::again(app, app.settings.animation);
        }
        Choice::Versus(loader) => app.selected_name().into_iter().for_each(|name| walk::play(app, name, Some(loader))),
        Choice::MoveTo(root, loader) => app
            .world()
            .map(|world| world.moving(root, loader, usize::MAX))
            .into_iter()
            .for_each(|edit| what_if::edit(app, edit)),
        Choice::Process(pid) => {
            open_target(app, Request { target: Target::Process(pid), ..app.setting.request.clone() })
        }
        Choice::Demo => open_target(app, crate::lesson::demo()),
        Choice::Lessons => lesson::offer(app),
        Choice::Lesson(name) => lesson::fetch(app, name),
    }
}

fn answer(app: &mut App, question: Question, text: &str) {
    let Some(world) = app.world().cloned() else { return };
    let request = &app.setting.request;
    let home = text.strip_prefix("~/").zip(request.environment.get("HOME"));
    let path = request.folder.join(home.map_or(text.to_owned(), |(rest, home)| format!("{home}/{rest}")));
    match question {
        Question::Name => walk::play(app, interpret(&world, text, None), None),
        Question::Error => results::explain(app, text.into()),
        Question::Jar(loader) => {
            what_if::reconfigure(app, |request| request.added.push((world.loaders[loader].name.clone(), path)))
        }
        Question::Jdk => {
            let is_model = request.files.is_some() && text.parse::<u16>().is_ok();
            let home = if is_model { format!("jdk-{text}").into() } else { path };
            what_if::reconfigure(app, |request| {
                request.jdk = if text == "none" { JdkChoice::None } else { JdkChoice::Home(home) }
            });
        }
    }
}
