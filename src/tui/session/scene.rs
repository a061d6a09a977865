//! What all views look at: one world, the loader that is asked, and what is known of them so far.

use super::study::Study;
use super::turnover::Turnover;
use crate::analysis::check::{Analysis, Finding};
use crate::analysis::duplicates::{self, Group};
use crate::link::Progress;
use crate::model::LoaderId;
use crate::report::Line;
use crate::tui::jobs::{Derived, Jobs, Lane, Task};
use crate::world::{PlacedRoot, World};
use std::sync::{Arc, Weak};

/// Above this many classes the analysis waits until its results are asked for: the host may be busy.
const ANALYSED_UNASKED: usize = 30_000;

/// Identifies a world, without keeping it alive.
#[derive(Debug, Clone, Default)]
pub struct WorldId(Weak<World>);

impl WorldId {
    pub fn of(world: &Arc<World>) -> Self {
        Self(Arc::downgrade(world))
    }
}

impl PartialEq for WorldId {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

/// Identifies a world and an initiating loader. It is equal for as long as every walk gives the same answer.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stamp {
    pub world: WorldId,
    pub from: LoaderId,
}

/// Changes when classes are loaded in a world, or when the filter for loaded classes is switched.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LiveRevision {
    reads: usize,
    only_loaded: bool,
}

/// A stamp and the results known so far. It changes whenever the scene does.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Revision {
    pub stamp: Stamp,
    pub live: LiveRevision,
    results: [bool; 4],
}

pub struct Scene {
    pub world: Arc<World>,
    pub from: LoaderId,
    /// False while the scan runs, and the world is only what it has reached.
    pub is_whole: bool,
    /// The world without the what-ifs, where there are any.
    pub original: Option<Arc<Study>>,
    /// True if lists leave out what the JVM has not loaded.
    pub only_loaded: bool,
    /// It stays the same while a followed JVM only loads classes, since every id then stays valid.
    id: WorldId,
    /// How often a followed JVM has done so.
    reads: usize,
    /// True while the loaders of a followed JVM keep changing. The analysis would only be cancelled, so it waits.
    is_changing: bool,
    jobs: Jobs,
    study: Arc<Study>,
    analysis: Derived<(), Option<Arc<Analysis>>>,
    /// The progress of all work that reads every class for this scene.
    progress: Arc<Progress>,
    /// The duplicates, graded by their copies alone, which is quick.
    groups: Derived<LoaderId, Arc<[Group]>>,
    ranked_groups: Derived<LoaderId, Arc<[Group]>>,
}

/// Cancels the analysis, since nobody waits for it any more.
impl Drop for Scene {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Scene {
    pub(super) fn new(study: Arc<Study>, from: LoaderId, is_whole: bool, jobs: Jobs) -> Self {
        let mut scene = Self::still_changing(study, from, jobs);
        scene.is_whole = is_whole;
        scene.settle();
        scene
    }

    /// A scene whose analysis does not start before `settle`.
    pub(super) fn still_changing(study: Arc<Study>, from: LoaderId, jobs: Jobs) -> Self {
        Self {
            id: WorldId::of(&study.world),
            reads: 0,
            is_changing: true,
            only_loaded: false,
            world: study.world.clone(),
            from,
            is_whole: true,
            original: None,
            jobs,
            study,
            analysis: Derived::default(),
            progress: Arc::default(),
            groups: Derived::default(),
            ranked_groups: Derived::default(),
        }
    }

    /// Lets the analysis start. That of a small target starts at once.
    pub(super) fn settle(&mut self) {
        let own_roots = self.world.roots.iter().filter(|placed| !placed.in_jdk);
        let is_small = own_roots.map(PlacedRoot::class_count).sum::<usize>() < ANALYSED_UNASKED;
        if std::mem::take(&mut self.is_changing) && is_small {
            self.analyse();
        }
    }

    /// Moves on to a later read with the same loaders and roots. The analysis and the duplicates are kept.
    pub(super) fn advance(&mut self, study: Arc<Study>) {
        self.world = study.world.clone();
        self.study = study;
        self.reads += 1;
    }

    /// True if classes were loaded since the scene was made, so that its analysis may not know of them.
    pub(super) fn has_advanced(&self) -> bool {
        self.reads > 0
    }

    pub fn is_changing(&self) -> bool {
        self.is_changing
    }

    pub fn turnover(&self) -> Option<&Arc<Turnover>> {
        self.study.turnover.as_ref()
    }

    pub fn live_revision(&self) -> LiveRevision {
        LiveRevision { reads: self.reads, only_loaded: self.only_loaded }
    }

    pub fn stamp(&self) -> Stamp {
        Stamp { world: self.id.clone(), from: self.from }
    }

    pub fn revision(&self) -> Revision {
        Revision {
            stamp: self.stamp(),
            live: self.live_revision(),
            results: [self.groups().is_some(), self.is_ranked(), self.analysis().is_some(), self.is_stopped()],
        }
    }

    pub fn study(&self) -> Arc<Study> {
        self.study.clone()
    }

    /// Runs `work` in the background.
    pub fn start<T: Send + Sync + 'static>(
        &self,
        lane: Lane,
        work: impl FnOnce(&Study, LoaderId) -> T + Send + 'static,
    ) -> Task<T> {
        let (study, from) = (self.study(), self.from);
        self.jobs.start(lane, move || work(&study, from))
    }

    /// Starts reading every class, unless that is under way, done or stopped.
    pub fn analyse(&mut self) {
        if self.is_whole && !self.is_stopped() && !self.is_changing {
            let (study, progress) = (self.study(), self.progress());
            self.analysis.follow((), || self.jobs.start(Lane::Analysis, move || study.analysis(&progress).cloned()));
        }
    }

    pub fn stop_or_start_the_analysis(&mut self) {
        if self.is_analysing() {
            self.progress.cancel();
            self.analysis = Derived::default();
        } else if self.is_stopped() {
            self.progress = Arc::default();
            self.analyse();
        } else {
            self.analyse();
        }
    }

    pub fn progress(&self) -> Arc<Progress> {
        self.progress.clone()
    }

    pub fn is_analysing(&self) -> bool {
        self.analysis.is_pending()
    }

    /// Whether the user has stopped the analysis.
    pub fn is_stopped(&self) -> bool {
        self.progress.is_cancelled()
    }

    /// What to say in place of results that need the analysis.
    pub fn waiting(&self) -> Line {
        match self.is_stopped() {
            true => Line::new().warn("Stopped. ").accent("X").plain(" starts the check again."),
            false if self.is_changing => Line::new().dim("The check starts once the class loaders stop changing."),
            false => Line::new().dim("Reading every class… ").accent("X").dim(" stops that."),
        }
    }

    pub fn analysis(&self) -> Option<&Arc<Analysis>> {
        self.analysis.get()?.as_ref()
    }

    /// The findings. It is empty until the analysis is done.
    pub fn findings(&self) -> &[Finding] {
        self.analysis().map_or(&[], |analysis| &analysis.findings)
    }

    /// The duplicates that the initiating loader sees, worst first.
    pub fn groups(&self) -> Option<&Arc<[Group]>> {
        let current = [&self.ranked_groups, &self.groups].into_iter().filter(|groups| groups.key() == Some(&self.from));
        current.filter_map(Derived::get).next()
    }

    /// Whether `groups` knows which of them break something.
    pub fn is_ranked(&self) -> bool {
        self.ranked_groups.key() == Some(&self.from) && self.ranked_groups.get().is_some()
    }

    pub(super) fn refresh(&mut self) {
        if !self.is_whole {
            return;
        }
        self.analysis.collect();
        let (world, from) = (self.world.clone(), self.from);
        match self.analysis().cloned() {
            Some(analysis) if world.spec.initiators.contains(&from) => {
                let of_initiator = move || analysis.groups.iter().filter(|group| group.from == from).cloned().collect();
                self.ranked_groups.follow(from, || self.jobs.start(Lane::Names, of_initiator));
            }
            Some(_) => {
                let progress = self.progress();
                let rank = move || duplicates::ranked(&world, &[from], &progress).into();
                self.ranked_groups.follow(from, || self.jobs.start(Lane::Names, rank));
            }
            None => {
                let group = move || duplicates::groups(&world, from).into();
                self.groups.follow(from, || self.jobs.start(Lane::Names, group));
            }
        }
        self.groups.collect();
        self.ranked_groups.collect();
    }
}
