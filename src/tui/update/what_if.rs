//! Edits that exist in memory only, and their undoing.

use super::{overlay, results};
use crate::setup::Request;
use crate::tui::keys::Action;
use crate::tui::state::{App, Choice, Question, View};
use crate::world::{Edit, World};

pub fn act(app: &mut App, action: Action) {
    let Some(world) = app.world().cloned().filter(|_| app.original.is_some()) else {
        return app.say("what-ifs have to wait for the scan");
    };
    if let Err(reason) = attempt(app, &world, action) {
        app.say(reason);
    }
}

fn attempt(app: &mut App, world: &World, action: Action) -> Result<(), String> {
    let root = match app.selected_root() {
        Some(root) if world.roots[root].in_jdk => Err("that is part of the JDK; s switches the JDK"),
        root => root.ok_or("select a jar or folder first"),
    };
    match action {
        Action::Drop => edit(app, world.dropping(root?)),
        Action::Shift(by) => {
            let (root, loader) = (root?, world.roots[root?].loader);
            let siblings = &world.loaders[loader].roots;
            let to = root
                .checked_add_signed(by)
                .filter(|to| siblings.contains(to) && world.roots[*to].root.module.is_none());
            let to = to.ok_or(if by < 0 { "it is first already" } else { "it is last already" })?;
            edit(app, world.moving(root, loader, to - siblings.start));
        }
        Action::MoveToLoader => {
            let (root, loader) = (root?, world.roots[root?].loader);
            let suggested = world.loaders[loader].parent.unwrap_or(loader);
            overlay::pick_loader(app, "Move it to which loader?", suggested, |to| {
                (to != loader).then_some(Choice::MoveTo(root, to))
            });
        }
        Action::Flip => edit(app, world.flipping(app.selected_loader())?),
        Action::AddJar => overlay::prompt(app, Question::Jar(app.selected_loader())),
        Action::SwitchJdk => overlay::prompt(app, Question::Jdk),
        Action::TryFix => {
            let of_group =
                app.duplicates.group().filter(|_| app.view == View::Duplicates).and_then(|group| group.fix.as_ref());
            let remedy = app.lead().map(|lead| lead.fix).or(of_group).and_then(|fix| fix.remedy);
            edit(app, remedy.ok_or("there is no fix here that can be tried")?.edit(world));
        }
        _ => {
            app.setting = app.undo.pop().ok_or("nothing to undo")?;
            results::load(app, true);
            app.is_trying = false;
        }
    }
    Ok(())
}

pub fn edit(app: &mut App, edit: Edit) {
    app.undo.push(app.setting.clone());
    app.setting.edits.push(edit);
    results::load(app, true);
}

/// For the what-ifs that change what has to be read.
pub fn reconfigure(app: &mut App, change: impl FnOnce(&mut Request)) {
    app.undo.push(app.setting.clone());
    change(&mut app.setting.request);
    results::load(app, true);
}
