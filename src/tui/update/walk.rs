//! Starting, playing and stepping a walk.

use super::{lesson, overlay, results, show};
use crate::model::{LoaderId, Name};
use crate::resolve::Memory;
use crate::tui::jobs::{self, Lane};
use crate::tui::keys::Action;
use crate::tui::state::{App, Choice, Pane, Question, View};

pub fn play(app: &mut App, name: Name, versus: Option<LoaderId>) {
    (app.playback.name, app.playback.versus) = (Some(name), versus);
    app.playback.memory_before = app.memory.clone().unwrap_or_default();
    show(app, View::Walk);
    again(app, app.settings.animation);
}

/// The same request, after something has changed.
pub fn again(app: &mut App, plays: bool) {
    let (Some(world), Some(name)) = (app.world().cloned(), app.playback.name.clone()) else { return };
    lesson::leave_the_script(app);
    let loaders: Vec<LoaderId> = [app.from].into_iter().chain(app.playback.versus).collect();
    let memory = app.memory.as_ref().map(|_| app.playback.memory_before.clone());
    app.playback.show(Vec::new(), false);
    app.playback.plays_on_arrival = plays;
    app.jobs.add(Lane::Walk, move |report| report(jobs::walks(&world, &loaders, &name, memory)));
}

/// An empty Walk view shows how the JVM finds its main class.
pub fn offer_the_launch(app: &mut App) {
    let main = app
        .world()
        .and_then(|world| world.spec.mains.iter().find(|main| main.loader == app.from).or(world.spec.mains.last()))
        .cloned();
    let is_plain = app.world().is_some_and(|world| {
        world.spec.askers.len() == 1 && main.as_ref().is_some_and(|main| main.loader == world.spec.askers[0])
    });
    if let Some(main) = main.filter(|_| is_plain && app.playback.name.is_none() && app.course.is_none()) {
        results::set_from(app, main.loader);
        play(app, Name::class(&main.class), None);
    }
}

pub fn tick(app: &mut App) {
    let playback = &mut app.playback;
    if playback.is_playing {
        playback.position += 1;
        playback.is_playing = !playback.is_at_end();
    }
}

pub fn act(app: &mut App, action: Action) {
    if app.view == View::Walk && lesson::act(app, action) {
        return;
    }
    let playback = &mut app.playback;
    match action {
        Action::PlayOrPause => {
            playback.position = if playback.is_at_end() { 0 } else { playback.position };
            playback.is_playing = !playback.is_playing && playback.end() > 0;
        }
        Action::Fold => playback.seek(playback.position.saturating_sub(1)),
        Action::Unfold => playback.seek(playback.position + 1),
        Action::Move(by) => playback.seek(playback.position.saturating_add_signed(by.signum())),
        Action::First => playback.seek(0),
        Action::Last => playback.seek(usize::MAX),
        Action::Faster | Action::Slower => {
            playback.change_speed(if action == Action::Faster { 1 } else { -1 });
            let pause = playback.pause().as_secs_f32();
            app.say(format!("a step every {pause} s"));
        }
        Action::Open => overlay::prompt(app, Question::Name),
        Action::Versus => versus(app),
        Action::ShowCode | Action::ShowNamespaces => {
            let pane = if action == Action::ShowCode { Pane::Code } else { Pane::Namespaces };
            playback.pane = Some(pane).filter(|_| playback.pane != Some(pane) || app.view != View::Walk);
            if pane == Pane::Namespaces && app.memory.is_none() {
                set_memory(app, true);
            }
            show(app, View::Walk);
        }
        Action::Remember => {
            set_memory(app, app.memory.is_none());
            app.say(if app.memory.is_some() {
                "loaders now keep what they load; R resets them"
            } else {
                "each walk now starts in a new JVM"
            });
        }
        Action::Forget => {
            set_memory(app, app.memory.is_some());
            app.say("a new JVM: the loaders have forgotten everything");
        }
        _ => {}
    }
}

fn set_memory(app: &mut App, is_on: bool) {
    (app.memory, app.playback.memory_before) = (is_on.then(Memory::default), Memory::default());
    again(app, false);
}

fn versus(app: &mut App) {
    let (Some(world), Some(_), from) = (app.world().cloned(), app.selected_name(), app.from) else {
        return app.say("select a class or resource to walk from two loaders");
    };
    if app.view == View::Walk && app.playback.versus.take().is_some() {
        return again(app, false);
    }
    let sibling = world.spec.askers.iter().copied().find(|&asker| asker != from);
    let suggested = sibling.or(world.loaders[from].parent).unwrap_or(from);
    overlay::pick_loader(app, "Beside which loader?", suggested, |loader| {
        (loader != from).then_some(Choice::Versus(loader))
    });
}
