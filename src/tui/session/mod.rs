//! The target, its what-ifs, and the scene that they come to. Knows nothing of the screen.

mod follow;
mod following;
mod load;
mod scene;
mod study;
mod totals;
mod turnover;

pub use scene::{LiveRevision, Revision, Scene, Stamp, WorldId};
pub use study::Study;
pub use totals::Conflicts;
pub use turnover::{Turnover, UnloadedLoader};

use super::jobs::{Derived, Jobs, Lane};
use super::settings::Settings;
use crate::analysis::changes::{Changes, LinkChanges};
use crate::link::Progress;
use crate::model::LoaderId;
use crate::report::UserError;
use crate::setup::process::RunningJvm;
use crate::setup::{JdkChoice, Request};
use crate::world::{Edit, WhatIfs, World};
use follow::Follower;
use load::{Load, Loaded};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// A change that exists in memory only.
#[derive(Debug, Clone)]
pub enum WhatIf {
    Edit(Edit),
    /// A jar or folder, at the end of the loader of that name.
    Add(String, PathBuf),
    Jdk(JdkChoice),
}

/// What is being looked at, what-ifs included.
#[derive(Clone, Default)]
pub struct Setting {
    pub request: Request,
    pub edits: Vec<Edit>,
}

/// A result of loading that the user has to be told.
pub enum News {
    NoTarget(Vec<RunningJvm>),
    /// Loading failed, and the previous scene stays.
    Refused(UserError),
    /// There is nothing to explore.
    Fatal(UserError),
    /// The analysis read these, and they are no longer as they were scanned.
    FilesChanged(Vec<PathBuf>),
    /// The process that was followed has ended.
    Ended,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Open,
    Rescan,
    Try,
    Undo,
}

#[derive(Default)]
pub struct Session {
    pub settings: Settings,
    pub jobs: Jobs,
    pub scene: Option<Scene>,
    setting: Setting,
    /// The settings before each what-if, the oldest first.
    undo: Vec<Setting>,
    /// The world without any what-if.
    original: Option<Arc<Study>>,
    loading: Option<(Purpose, Receiver<Loaded>)>,
    follower: Option<Follower>,
    /// True once the process that was followed has ended.
    has_ended: bool,
    /// The jars that were added and the JDK that was chosen for the scene's world.
    read_with: (Vec<(String, PathBuf)>, JdkChoice),
    changed_files: Derived<WorldId, Vec<PathBuf>>,
    /// The effect of the simulated changes, keyed by the scene and by whether its analysis is stopped.
    changes: Derived<(Stamp, bool), Option<Changes>>,
    /// The part of that which comes first.
    link_changes: Derived<(Stamp, bool), Option<LinkChanges>>,
}

impl Session {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// The setting without the simulated changes. `None` if there are none.
    pub fn setting_before_what_ifs(&self) -> Option<&Setting> {
        self.undo.first()
    }

    /// What the what-ifs change, once that is worked out.
    pub fn changes(&self) -> Option<&Changes> {
        self.changes.get()?.as_ref().filter(|_| !self.is_changing())
    }

    /// What the what-ifs do to linking, which is known sooner.
    pub fn link_changes(&self) -> Option<&LinkChanges> {
        self.link_changes.get()?.as_ref().filter(|_| !self.is_changing())
    }

    pub fn is_scanning(&self) -> bool {
        matches!(self.loading, Some((Purpose::Open | Purpose::Rescan, _)))
    }

    /// Whether a what-if is about to replace the scene.
    pub fn is_changing(&self) -> bool {
        matches!(self.loading, Some((Purpose::Try | Purpose::Undo, _)))
    }

    pub fn open(&mut self, request: Request) {
        self.setting = Setting { request, edits: Vec::new() };
        (self.scene, self.original) = (None, None);
        self.load(Purpose::Open);
    }

    pub fn ask_from(&mut self, loader: LoaderId) {
        if let Some(scene) = self.scene.as_mut().filter(|scene| loader < scene.world.loaders.len()) {
            scene.from = loader;
        }
    }

    pub fn rescan(&mut self) {
        if self.loading.is_none() {
            self.load(Purpose::Rescan);
        }
    }

    pub fn show_in_memory(&mut self, request: Request, world: Arc<World>, from: LoaderId) {
        self.read_with = (request.added.clone(), request.jdk.clone());
        self.setting = Setting { request, edits: world.edits.clone() };
        let study = Study::new(world);
        self.follower = None;
        (self.undo, self.loading, self.original) = (Vec::new(), None, Some(study.clone()));
        self.scene = Some(Scene::new(study, from, true, self.jobs.clone()));
    }

    pub fn try_out(&mut self, what_if: WhatIf) {
        self.undo.push(self.setting.clone());
        match what_if {
            WhatIf::Edit(edit) => self.setting.edits.push(edit),
            WhatIf::Add(loader, path) => self.setting.request.added.push((loader, path)),
            WhatIf::Jdk(jdk) => self.setting.request.jdk = jdk,
        }
        self.load(Purpose::Try);
    }

    /// Undoes the last simulated change, and returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(setting) = self.undo.pop() else { return false };
        self.setting = setting;
        self.load(Purpose::Undo);
        true
    }

    fn load(&mut self, purpose: Purpose) {
        let is_first = purpose == Purpose::Open;
        let kept = self.scene.as_ref().filter(|_| matches!(purpose, Purpose::Try | Purpose::Undo));
        let request = self.setting.request.clone();
        // Only another jar or another JDK needs the target to be read again.
        let is_read = self.read_with == (request.added.clone(), request.jdk.clone());
        let lane = match kept {
            Some(_) if is_read => Lane::Edit,
            Some(_) => Lane::Lookup,
            None => Lane::Load,
        };
        let mut job = Load {
            base: kept.filter(|_| is_read).map(|scene| scene.world.clone()),
            request,
            earlier: kept.map(|scene| scene.world.index.clone()),
            edits: self.setting.edits.clone(),
            what_ifs: if is_first { self.settings.what_ifs.clone() } else { WhatIfs::default() },
            progress: is_first.then(|| Duration::from_millis(if self.settings.animation { 100 } else { 1000 })),
        };
        let (sender, reports) = mpsc::channel();
        self.loading = Some((purpose, reports));
        // A read that is under way would be compared with a world that is no longer shown.
        self.follower = self.follower.take().map(|_| Follower::new(&self.jobs));
        self.jobs.add(lane, move |wake| {
            let report = |report| {
                // Nobody listens once a later load has begun.
                if sender.send(report).is_ok() {
                    wake();
                }
            };
            let reread = if purpose == Purpose::Rescan { follow::reread_log(&mut job.request) } else { Ok(()) };
            match reread {
                Ok(()) => load::load(job, &report),
                Err(user_error) => report(Loaded::Failed(user_error)),
            }
        });
    }

    /// Collects the results of jobs, and starts the work that depends on them.
    /// With `needs_ids`, a followed JVM's new state waits if it would renumber the loaders and roots.
    pub fn refresh(&mut self, needs_ids: bool) -> Option<News> {
        let latest = self.loading.as_ref().and_then(|(purpose, reports)| Some((*purpose, reports.try_iter().last()?)));
        let news = latest.and_then(|(purpose, report)| self.accept(purpose, report).err());
        let news = news.or_else(|| self.refresh_follower(needs_ids));
        if let Some(scene) = &mut self.scene {
            scene.refresh();
            if let Some(original) = scene.original.clone() {
                let (key, before, progress) = ((scene.stamp(), scene.is_stopped()), original.clone(), scene.progress());
                self.link_changes.follow(key.clone(), || {
                    scene.start(Lane::Analysis, move |study, from| compare_links(&before, study, from, &progress))
                });
                self.link_changes.collect();
                scene.analyse();
                let progress = scene.progress();
                self.changes.follow(key, || {
                    scene.start(Lane::Analysis, move |study, from| compare(&original, study, from, &progress))
                });
                self.changes.collect();
            }
        }
        news.or_else(|| self.news_of_changed_files())
    }

    fn news_of_changed_files(&mut self) -> Option<News> {
        let scene = self.scene.as_ref().filter(|scene| scene.analysis().is_some() && self.follower.is_none())?;
        let look = || scene.start(Lane::Names, |study, _| study.world.index.library.files.changed());
        self.changed_files.follow(scene.stamp().world, look);
        self.changed_files.collect().filter(|paths| !paths.is_empty()).cloned().map(News::FilesChanged)
    }

    fn accept(&mut self, purpose: Purpose, report: Loaded) -> Result<(), News> {
        if !matches!(report, Loaded::Partly(_)) {
            self.loading = None;
        }
        match (report, purpose) {
            (Loaded::Partly(world), _) => self.show(Study::new(world), false),
            (Loaded::Wholly { plain, edited }, _) => {
                if purpose == Purpose::Open && !edited.edits.is_empty() {
                    self.undo.push(self.setting.clone());
                }
                self.setting.edits = edited.edits.clone();
                self.read_with = (self.setting.request.added.clone(), self.setting.request.jdk.clone());
                if purpose == Purpose::Rescan {
                    self.original = None;
                }
                // A lesson's world has edits of its own, which are no what-ifs.
                let unchanged = if self.undo.is_empty() { &edited } else { &plain };
                let original = self.original.get_or_insert_with(|| Study::new(unchanged.clone())).clone();
                self.show(if self.undo.is_empty() { original } else { Study::of_what_if(edited, original) }, true)
            }
            (Loaded::NoTarget(jvms), Purpose::Open) => Err(News::NoTarget(jvms)),
            (Loaded::NoTarget(_), _) => Err(News::Refused(UserError::new("nothing is left to read here"))),
            (Loaded::Failed(user_error), Purpose::Open) => {
                self.scene = None;
                Err(News::Fatal(user_error))
            }
            (Loaded::Failed(user_error), _) => {
                if purpose == Purpose::Try {
                    self.setting = self.undo.pop().unwrap_or_default();
                }
                Err(News::Refused(user_error))
            }
        }
    }

    /// Shows a new world. The initiating loader stays the same, if the new world has it.
    fn show(&mut self, study: Arc<Study>, is_whole: bool) -> Result<(), News> {
        let world = &study.world;
        let from = match (&self.scene, &self.settings.from) {
            (Some(old), _) => same_loader(old, world),
            (None, Some(name)) => world.loader_named(name).map_err(|error| News::Fatal(error.into()))?,
            (None, None) => world.spec.initiators[0],
        };
        let mut scene = Scene::new(study, from, is_whole, self.jobs.clone());
        scene.only_loaded = self.scene.as_ref().is_some_and(|old| old.only_loaded && scene.world.observed().is_some());
        scene.story = self.setting.request.story;
        scene.original = self.original.clone().filter(|_| !self.undo.is_empty());
        self.scene = Some(scene);
        Ok(())
    }
}

/// The loader of `world` that has the name of the scene's initiating loader, or else the target's first.
fn same_loader(scene: &Scene, world: &World) -> LoaderId {
    world.spec.loader_named(&scene.world.loaders[scene.from].name).unwrap_or(world.spec.initiators[0])
}

/// The loaders whose answers the effect of a what-if covers: the target's own, and the one that is asked.
fn asked_loaders(world: &World, from: LoaderId) -> Vec<LoaderId> {
    let others = world.spec.initiators.iter().copied().filter(|&initiator| initiator != from);
    [from].into_iter().chain(others).collect()
}

/// The effect of the simulated changes on linking. `None` if it was cancelled, or takes a whole analysis.
fn compare_links(before: &Study, after: &Study, from: LoaderId, progress: &Progress) -> Option<LinkChanges> {
    let (new, old) = (after.relinked(progress)?, &before.analysis(progress)?.links);
    Some(LinkChanges::between((&before.world, old), (&after.world, new), &asked_loaders(&after.world, from)))
}

/// The whole effect of the simulated changes. `None` if it was cancelled.
fn compare(before: &Study, after: &Study, from: LoaderId, progress: &Progress) -> Option<Changes> {
    let (old, new) = (before.analysis(progress)?, after.analysis(progress)?);
    if before.world.loaders.len() != after.world.loaders.len() {
        return Some(Changes::default());
    }
    let loaders = asked_loaders(&after.world, from);
    let links = LinkChanges::between((&before.world, &old.links), (&after.world, &new.links), &loaders);
    Some(Changes::new(links, &old.findings, &new.findings, &after.world, &loaders))
}
