//! From a key and the selection to a change that exists in memory only.

use super::App;
use crate::setup::Request;
use crate::tui::actions::Change;
use crate::tui::choosers;
use crate::tui::command::Command;
use crate::tui::session::{Scene, WhatIf};
use crate::tui::subject::Selection;
use crate::world::{Edit, RootId, SelectError, World};

/// Why a change cannot be tried on what is selected.
enum Obstacle {
    NoRoot,
    InJdk,
    AlreadyFirst,
    AlreadyLast,
    NoRemedy,
    Refused(Box<SelectError>),
}

impl Obstacle {
    fn words(&self) -> String {
        match self {
            Self::NoRoot => "select a jar or folder first".into(),
            Self::InJdk => "that is part of the JDK; s switches the JDK".into(),
            Self::AlreadyFirst => "it is first already".into(),
            Self::AlreadyLast => "it is last already".into(),
            Self::NoRemedy => "this row has no fix that can be simulated".into(),
            Self::Refused(error) => error.to_string(),
        }
    }
}

impl App {
    pub(super) fn simulate(&mut self, change: Change) {
        let Some(scene) = self.scene().filter(|scene| scene.is_whole) else {
            return self.warn("changes can be simulated once the scan is done");
        };
        match command_for(change, &self.selection(), scene, &self.session.setting().request) {
            Ok(Some(command)) => self.commands.push(command),
            Ok(None) if self.session.undo() => {}
            Ok(None) => self.warn("nothing to undo"),
            Err(obstacle) => self.warn(obstacle.words()),
        }
    }

    pub(super) fn can_simulate(&self, change: Change, selection: &Selection, scene: &Scene) -> bool {
        let can_make = |change| command_for(change, selection, scene, &self.session.setting().request).is_ok();
        // These three would build a picker or a prompt.
        scene.is_whole
            && match change {
                Change::AddJar | Change::SwitchJdk => true,
                Change::MoveToLoader => can_make(Change::Drop),
                Change::Undo => self.session.setting_before_what_ifs().is_some(),
                _ => can_make(change),
            }
    }
}

/// The command for a simulated change. `None` means undo.
fn command_for(
    change: Change,
    selection: &Selection,
    scene: &Scene,
    request: &Request,
) -> Result<Option<Command>, Obstacle> {
    let world = &scene.world;
    let root = || match selection.root {
        Some(root) if world.roots[root].in_jdk => Err(Obstacle::InJdk),
        root => root.ok_or(Obstacle::NoRoot),
    };
    let loader = selection.loader.unwrap_or(scene.from);
    let trying = |edit: Edit| Command::Try(WhatIf::Edit(edit));
    Ok(Some(match change {
        Change::Drop => trying(world.dropping(root()?)),
        Change::Shift(by) => trying(shifting(world, root()?, by)?),
        Change::MoveToLoader => {
            let root = root()?;
            let own = world.roots[root].loader;
            let suggested = world.loaders[own].parent.unwrap_or(own);
            let moving = |to| (to != own).then(|| trying(world.moving(root, to, usize::MAX)));
            choosers::loader("Move it to which class loader?", world, suggested, moving).into()
        }
        Change::Flip => trying(world.flipping(loader).map_err(|error| Obstacle::Refused(Box::new(error)))?),
        Change::AddJar => choosers::jar(&world.loaders[loader].name, request).into(),
        Change::SwitchJdk => choosers::jdk(world, request).into(),
        Change::TryFix => trying(selection.remedy.ok_or(Obstacle::NoRemedy)?.edit(world)),
        Change::Undo => return Ok(None),
    }))
}

fn shifting(world: &World, root: RootId, by: isize) -> Result<Edit, Obstacle> {
    let loader = world.roots[root].loader;
    let siblings = &world.loaders[loader].roots;
    let shifted = |root: &RootId| root.index().checked_add_signed(by).map(RootId::new);
    let onwards = std::iter::successors(shifted(&root), shifted);
    let to = onwards.take_while(|to| siblings.contains(to)).find(|&to| !world.roots[to].is_missing_as_usual());
    let to = to.filter(|&to| world.roots[to].root.module.is_none());
    let to = to.ok_or(if by < 0 { Obstacle::AlreadyFirst } else { Obstacle::AlreadyLast })?;
    Ok(world.moving(root, loader, (to - siblings.start).index()))
}
