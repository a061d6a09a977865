//! Asks for background work, and takes in what it finds.

use super::{lesson, lists, overlay, show, walk};
use crate::analysis::check::analyse;
use crate::analysis::{changes, duplicates, explain};
use crate::model::LoaderId;
use crate::resolve::Memory;
use crate::search::Catalog;
use crate::tui::jobs::{self, Done, Lane, Load};
use crate::tui::keys::Action;
use crate::tui::state::{App, Duplicates, Overlay, Scene, Setting, Tree, View};
use crate::world::{PlacedRoot, World};
use std::sync::Arc;
use std::time::Duration;

/// Above this many classes the analysis waits until its results are asked for: the host may be busy.
const ANALYSED_UNASKED: usize = 30_000;

pub fn load(app: &mut App, keeps_library: bool) {
    let pause = Duration::from_millis(if app.settings.animation { 100 } else { 1000 });
    let job = Load {
        request: app.setting.request.clone(),
        library: app.world().filter(|_| keeps_library).map(|world| world.index.library.clone()),
        edits: app.setting.edits.clone(),
        wishes: if app.scene.is_none() { app.settings.wishes.clone() } else { Default::default() },
        progress: app.scene.is_none().then_some(pause),
    };
    (app.is_scanning, app.is_trying) = (true, keeps_library);
    app.jobs.add(Lane::Load, move |report| jobs::load(job, report));
}

pub fn accept(app: &mut App, done: Done) {
    match done {
        Done::Scanning(world) => set_scene(app, Scene::new(world)),
        Done::Loaded(plain, edited) => loaded(app, plain, edited),
        Done::Failed(message) => failed(app, message),
        Done::NoTarget(jvms) => overlay::offer_targets(app, jvms),
        Done::Lesson(lesson) => lesson::begin(app, lesson),
        Done::Groups(groups) if !app.duplicates.is_ranked => app.duplicates.set(groups, false),
        Done::Groups(_) => {}
        Done::Analysis(analysis) => {
            app.findings.analysis = Some(analysis);
            app.findings.rebuild();
            find_duplicates(app);
        }
        Done::Ranked(groups) => app.duplicates.set(groups, true),
        Done::Changes(changes) => app.changes = Some(changes),
        Done::Hits(hits) => {
            let selected = app.search.selected.min(hits.len().saturating_sub(1));
            (app.search.hits, app.search.selected, app.search.is_pending) = (hits, selected, false);
            if std::mem::take(&mut app.search.opens_when_ready) && app.view == View::Search {
                lists::act(app, Action::Open);
            }
        }
        Done::Walked(answers, memory) => {
            app.memory = memory;
            app.playback.show(answers, app.playback.plays_on_arrival);
        }
        Done::Detail(lines) => app.detail.1 = lines,
        Done::Pager(title, lines) => app.overlay = Some(Overlay::Pager { title, lines, top: 0 }),
        Done::Explained(explanations) => {
            if explanations.is_empty() {
                app.findings.log = None;
                app.say("that text holds no class-loading error");
            }
            (app.findings.explanations, app.findings.selected) = (explanations, 0);
            app.findings.rebuild();
        }
    }
}

fn loaded(app: &mut App, plain: Arc<World>, edited: Arc<World>) {
    if app.undo.is_empty() && !edited.edits.is_empty() && app.course.is_none() {
        app.undo.push(Setting { edits: Vec::new(), ..app.setting.clone() });
    }
    (app.setting.edits, app.is_scanning, app.is_trying) = (edited.edits.clone(), false, false);
    let original = app.original.get_or_insert_with(|| Scene::new(plain)).clone();
    set_scene(app, if app.undo.is_empty() { original } else { Scene::new(edited) });
}

fn failed(app: &mut App, message: String) {
    if app.original.is_none()
        && app.world().is_none_or(|world| {
            world.has_something_to_read().is_err() || app.undo.is_empty() && app.settings.wishes != Default::default()
        })
    {
        app.ending = Some(Err(message));
        return;
    }
    if std::mem::take(&mut app.is_trying) {
        app.setting = app.undo.pop().unwrap_or_default();
    }
    (app.is_scanning, app.search.opens_when_ready) = (false, false);
    app.say(message.lines().next().unwrap_or_default());
}

/// Everything that names a root or an item belongs to one world, and goes with it.
pub fn set_scene(app: &mut App, scene: Arc<Scene>) {
    let world = scene.world.clone();
    match app.scene.replace(scene) {
        Some(old)
            if old.world.loaders.iter().map(|loader| &loader.name).skip(2).eq(world
                .loaders
                .iter()
                .map(|loader| &loader.name)
                .skip(2)) =>
        {
            app.tree.follow(&old.world, &world);
        }
        _ => {
            match app.settings.from.take().map_or(Ok(world.spec.askers[0]), |name| world.loader_named(&name)) {
                Ok(from) => app.from = from,
                Err(message) => app.ending = Some(Err(message)),
            }
            (app.tree, app.playback.versus) = (Tree::new(&world, app.from), None);
        }
    }
    for lane in [Lane::Groups, Lane::Analysis, Lane::Walk, Lane::Detail, Lane::Pager, Lane::Explain] {
        app.jobs.cancel(lane);
    }
    if matches!(app.overlay, Some(Overlay::Picker { .. })) {
        app.overlay = None;
    }
    (app.changes, app.detail.0, app.duplicates) = (None, None, Duplicates::default());
    (app.findings.analysis, app.findings.is_asked_for) = (None, false);
    app.findings.explanations.clear();
    app.findings.rebuild();
    app.search.hits.clear();
    app.playback.answers.clear();
    app.playback.memory_before = Memory::default();
    app.memory = app.memory.take().map(|_| Memory::default());
    search(app);
    walk::again(app, app.playback.is_playing);
    if !app.is_scanning {
        find_duplicates(app);
        explain_again(app);
        if app.view == View::Walk {
            walk::offer_the_launch(app);
        }
    }
}

pub fn set_from(app: &mut App, from: LoaderId) {
    if std::mem::replace(&mut app.from, from) != from {
        (app.detail.0, app.duplicates) = (None, Duplicates::default());
        search(app);
        find_duplicates(app);
    }
}

pub fn search(app: &mut App) {
    let (query, from) = (app.search.query.clone(), app.from);
    app.search.is_pending = !query.is_empty();
    match app.scene.clone().filter(|_| app.search.is_pending) {
        Some(scene) => app.jobs.add(Lane::Search, move |report| {
            report(jobs::search(&scene.world, scene.catalog.get_or_init(|| Catalog::new(&scene.world)), from, &query));
        }),
        None => {
            app.jobs.cancel(Lane::Search);
            app.search.hits.clear();
        }
    }
}

/// By their copies alone at first; ranked once the analysis has read every class.
fn find_duplicates(app: &mut App) {
    let (Some(world), from) = (app.world().cloned(), app.from) else { return };
    let analysis = app.findings.analysis.clone();
    app.jobs.add(Lane::Groups, move |report| {
        report(match analysis {
            Some(analysis) if world.spec.askers.contains(&from) => {
                Done::Ranked(analysis.groups.iter().filter(|group| group.from == from).cloned().collect())
            }
            Some(_) => Done::Ranked(duplicates::ranked(&world, from)),
            None => Done::Groups(duplicates::groups(&world, from)),
        });
    });
}

pub fn explain(app: &mut App, log: Arc<str>) {
    app.findings.log = Some(log);
    show(app, View::Findings);
    explain_again(app);
}

fn explain_again(app: &mut App) {
    let (Some(world), Some(log)) = (app.world().cloned().filter(|_| !app.is_scanning), app.findings.log.clone()) else {
        return;
    };
    app.jobs
        .add(Lane::Explain, move |report| report(Done::Explained(explain::explain(&world, &world.spec.askers, &log))));
}

pub fn ask_for_what_is_on_view(app: &mut App) {
    let (Some(scene), from) = (app.scene.clone(), app.from) else { return };
    let subject = app.subject().filter(|_| app.view != View::Walk);
    if subject != app.detail.0 {
        app.detail.0 = subject.clone();
        let world = scene.world.clone();
        app.jobs.add(Lane::Detail, move |report| {
            report(Done::Detail(subject.map(|subject| jobs::describe(&world, from, &subject)).unwrap_or_default()))
        });
    }
    if app.is_scanning || app.findings.is_asked_for {
        return;
    }
    let is_small = || {
        scene.world.roots.iter().filter(|placed| !placed.in_jdk).map(PlacedRoot::class_count).sum::<usize>()
            < ANALYSED_UNASKED
    };
    if matches!(app.view, View::Duplicates | View::Findings) || !app.undo.is_empty() || is_small() {
        app.findings.is_asked_for = true;
        let original = app
            .original
            .clone()
            .filter(|original| !app.undo.is_empty() && original.world.loaders.len() == scene.world.loaders.len());
        app.jobs.add(Lane::Analysis, move |report| {
            let of = |scene: &Scene| {
                scene.analysis.get_or_init(|| Arc::new(analyse(&scene.world, &scene.world.spec.askers))).clone()
            };
            report(Done::Analysis(of(&scene)));
            if let Some(original) = original {
                report(Done::Changes(changes::between(
                    (&original.world, &of(&original).findings),
                    (&scene.world, &of(&scene).findings),
                    from,
                )));
            }
        });
    }
}
