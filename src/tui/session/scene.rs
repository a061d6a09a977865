//! What all views look at: one world, the loader that is asked, and what is known of them so far.

use super::study::Study;
use super::totals::{Conflicts, DuplicateTotals};
use super::turnover::Turnover;
use crate::analysis::check::{Analysis, Finding};
use crate::analysis::duplicates::{self, Group};
use crate::link::Progress;
use crate::model::LoaderId;
use crate::report::Line;
use crate::tui::jobs::{Jobs, Lane, Latest, Task};
use crate::world::{PlacedRoot, World};
use rayon::prelude::*;
use std::sync::{Arc, Weak};

/// Above this many classes the analysis waits until its results are asked for: the host may be busy.
const ANALYSED_UNASKED: usize = 30_000;
/// While a followed JVM keeps loading classes, its findings are computed again after this many reads.
const MAX_READS_BEHIND: usize = 3;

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
    /// How many analyses the findings, the groups and the totals have seen.
    results: [Option<usize>; 3],
    is_stopped: bool,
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
    /// What the demo says about itself.
    pub story: Option<&'static str>,
    /// It stays the same while a followed JVM only loads classes, since every id then stays valid.
    id: WorldId,
    /// How often a followed JVM has done so.
    reads: usize,
    /// True while the loaders of a followed JVM keep changing. The analysis would only be cancelled, so it waits.
    is_changing: bool,
    jobs: Jobs,
    study: Arc<Study>,
    analysis: Option<Arc<Analysis>>,
    analysing: Option<Task<Option<Arc<Analysis>>>>,
    /// How many analyses have ended, and the value of `reads` when the last one began.
    analyses: usize,
    analysed_at: usize,
    /// True once the analysis was asked for. A followed JVM's next scene inherits that.
    pub(super) is_analysis_wanted: bool,
    /// The progress of all work that reads every class for this scene.
    progress: Arc<Progress>,
    /// The duplicates, by the count of analyses. Before the first, they are graded by their copies alone.
    groups: Latest<(LoaderId, usize), Arc<[Group]>>,
    totals: Latest<usize, Arc<DuplicateTotals>>,
}

/// Cancels the analysis, since nobody waits for it any more.
impl Drop for Scene {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Scene {
    pub(super) fn new(study: Arc<Study>, from: LoaderId, is_whole: bool, jobs: Jobs) -> Self {
        let is_a_what_if = study.is_a_what_if();
        let mut scene = Self::still_changing(study, from, jobs);
        scene.is_whole = is_whole;
        // The session starts the analysis of a what-if, after the quicker work.
        if is_a_what_if {
            scene.is_changing = false
        } else {
            scene.settle()
        }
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
            story: None,
            analysis: None,
            analysing: None,
            analyses: 0,
            analysed_at: 0,
            is_analysis_wanted: false,
            progress: Arc::default(),
            groups: Latest::default(),
            totals: Latest::default(),
        }
    }

    /// Lets the analysis start. That of a small target starts at once, as does one that was asked for.
    pub(super) fn settle(&mut self) {
        let own_roots = self.world.roots.iter().filter(|placed| !placed.in_jdk);
        let is_small = own_roots.map(PlacedRoot::class_count).sum::<usize>() < ANALYSED_UNASKED;
        if std::mem::take(&mut self.is_changing) && (is_small || self.is_analysis_wanted) {
            self.analyse();
        }
    }

    /// Moves on to a later read with the same loaders and roots. The analysis and the duplicates are kept.
    pub(super) fn advance(&mut self, study: Arc<Study>) {
        self.world = study.world.clone();
        self.study = study;
        self.reads += 1;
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
            results: [Some(self.analyses), self.groups_generation(), self.totals.get().map(|&(analyses, _)| analyses)],
            is_stopped: self.is_stopped(),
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
        self.is_analysis_wanted = true;
        if self.analysis.is_none() {
            self.start_analysis();
        }
    }

    fn start_analysis(&mut self) {
        if self.is_whole && !self.is_stopped() && !self.is_changing && self.analysing.is_none() {
            let (study, progress) = (self.study(), self.progress());
            self.analysing = Some(self.jobs.start(Lane::Analysis, move || study.analysis(&progress).cloned()));
            self.analysed_at = self.reads;
        }
    }

    /// Analyses again what a followed JVM has loaded since the last analysis, whose findings stay until then. While
    /// classes keep coming, that is done only every few reads.
    pub(super) fn catch_up(&mut self, is_quiet: bool) {
        let reads_behind = self.reads - self.analysed_at;
        if self.analysis.is_some() && reads_behind >= if is_quiet { 1 } else { MAX_READS_BEHIND } {
            self.start_analysis();
        }
    }

    pub fn stop_or_start_the_analysis(&mut self) {
        if self.is_analysing() {
            self.progress.cancel();
            self.analysing = None;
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
        self.analysing.is_some() && self.analysis.is_none()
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
        self.analysis.as_ref()
    }

    /// The findings. It is empty until the analysis is done.
    pub fn findings(&self) -> &[Finding] {
        self.analysis().map_or(&[], |analysis| &analysis.findings)
    }

    /// Where there is a what-if: the findings without it, once they are known.
    pub fn findings_before_what_ifs(&self) -> Option<&[Finding]> {
        Some(&self.original.as_ref()?.finished_analysis()?.findings)
    }

    /// The duplicates that the initiating loader sees, worst first.
    pub fn groups(&self) -> Option<&Arc<[Group]>> {
        self.groups.get().filter(|((from, _), _)| *from == self.from).map(|(_, groups)| groups)
    }

    /// How many analyses `groups` has seen. `None` while there are no groups.
    fn groups_generation(&self) -> Option<usize> {
        self.groups.get().filter(|((from, _), _)| *from == self.from).map(|&((_, analyses), _)| analyses)
    }

    /// Whether `groups` knows which of them break something.
    pub fn is_ranked(&self) -> bool {
        self.groups_generation().is_some_and(|analyses| analyses > 0)
    }

    /// The duplicates of all initiating loaders.
    pub fn totals(&self) -> Option<&Arc<DuplicateTotals>> {
        self.totals.get().map(|(_, totals)| totals)
    }

    /// The loader with the worst duplicates, if they are worse than those of the one that is asked.
    pub fn worse_loader(&self) -> Option<(LoaderId, Conflicts)> {
        let own = Conflicts::of(self.groups()?.iter());
        self.totals()?.worst().filter(|&(loader, conflicts)| loader != self.from && conflicts > own)
    }

    pub(super) fn refresh(&mut self) {
        if !self.is_whole {
            return;
        }
        if let Some(task) = self.analysing.take_if(|task| task.get().is_some())
            && let Some(Some(analysis)) = task.get()
        {
            (self.analysis, self.analyses) = (Some(analysis.clone()), self.analyses + 1);
        }
        let (from, jobs) = (self.from, &self.jobs);
        let (study, analysis, progress) = (self.study(), self.analysis.clone(), self.progress());
        let groups = move || match analysis {
            Some(analysis) if study.world.spec.initiators.contains(&from) => {
                analysis.groups.iter().filter(|group| group.from == from).cloned().collect()
            }
            Some(_) => duplicates::ranked(&study.world, &[from], &progress).into(),
            None => study.groups(from),
        };
        self.groups.follow((from, self.analyses), || jobs.start(Lane::Names, groups));

        let (study, analysis) = (self.study(), self.analysis.clone());
        let totals = move || match analysis {
            Some(analysis) => DuplicateTotals::of(&analysis.groups),
            None => {
                let initiators = study.world.modelled(&study.world.spec.initiators);
                let groups: Vec<_> = initiators.into_par_iter().map(|from| study.groups(from)).collect();
                DuplicateTotals::of(groups.iter().flat_map(|groups| groups.iter()))
            }
        };
        self.totals.follow(self.analyses, || jobs.start(Lane::Names, || Arc::new(totals())));
    }
}
