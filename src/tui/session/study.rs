//! A world, with what is worked out about it only once. Asking may take seconds, so only jobs do.

use super::turnover::Turnover;
use crate::analysis::check::{Analysis, Shortcuts, analyse_with};
use crate::analysis::code::Comparisons;
use crate::analysis::duplicates::{self, Group};
use crate::link::{Delta, Links, Progress};
use crate::model::LoaderId;
use crate::model::name::class_of_file;
use crate::search::Catalog;
use crate::world::World;
use oxc_index::IndexVec;
use std::sync::{Arc, OnceLock};

pub struct Study {
    pub world: Arc<World>,
    /// What has come and gone since following began. `None` if it never did.
    pub turnover: Option<Arc<Turnover>>,
    catalog: Arc<OnceLock<Catalog>>,
    loaded_catalog: OnceLock<Catalog>,
    groups: IndexVec<LoaderId, OnceLock<Arc<[Group]>>>,
    /// Shared with its what-ifs.
    comparisons: Arc<Comparisons>,
    /// For a what-if: the study of the world without it.
    original: Option<Arc<Self>>,
    relinked: OnceLock<Links>,
    analysis: OnceLock<Arc<Analysis>>,
}

impl Study {
    pub fn new(world: Arc<World>) -> Arc<Self> {
        Arc::new(Self::with(world, None, Arc::default()))
    }

    pub fn of_what_if(world: Arc<World>, original: Arc<Self>) -> Arc<Self> {
        let comparisons = original.comparisons.clone();
        Arc::new(Self { original: Some(original), comparisons, ..Self::with(world, None, Arc::default()) })
    }

    fn with(world: Arc<World>, turnover: Option<Arc<Turnover>>, catalog: Arc<OnceLock<Catalog>>) -> Self {
        Self {
            groups: world.loaders.iter().map(|_| OnceLock::new()).collect(),
            world,
            turnover,
            catalog,
            loaded_catalog: OnceLock::new(),
            comparisons: Arc::default(),
            original: None,
            relinked: OnceLock::new(),
            analysis: OnceLock::new(),
        }
    }

    /// A later read of a followed JVM.
    pub fn followed(world: Arc<World>, turnover: Arc<Turnover>) -> Arc<Self> {
        Arc::new(Self::with(world, Some(turnover), Arc::default()))
    }

    /// The same, where its roots are those of this study, so that the two can share a catalog.
    pub fn followed_with_same_roots(&self, world: Arc<World>, turnover: Arc<Turnover>) -> Arc<Self> {
        Arc::new(Self::with(world, Some(turnover), self.catalog.clone()))
    }

    /// The catalog of the names that some loader has loaded.
    pub fn loaded_catalog(&self) -> &Catalog {
        let is_loaded = |file: &str| {
            let class = self.world.observed().zip(class_of_file(file));
            class.is_some_and(|(observed, name)| observed.named(name).next().is_some())
        };
        self.loaded_catalog.get_or_init(|| Catalog::of_files(&self.world, is_loaded))
    }

    pub fn catalog(&self) -> &Catalog {
        self.catalog.get_or_init(|| Catalog::new(&self.world))
    }

    pub fn is_a_what_if(&self) -> bool {
        self.original.is_some()
    }

    /// The duplicates that a loader sees, graded by their copies alone.
    pub fn groups(&self, from: LoaderId) -> Arc<[Group]> {
        // Not inside `get_or_init`: a thread that waits for the pool may take up work that comes here too.
        let groups = self.groups[from]
            .get()
            .cloned()
            .unwrap_or_else(|| duplicates::groups(&self.world, from, &self.comparisons).into());
        self.groups[from].get_or_init(|| groups).clone()
    }

    /// For a what-if: its links, made from those of the original. `None` if that is not possible, or was cancelled.
    pub fn relinked(&self, progress: &Progress) -> Option<&Links> {
        self.relinked.get().or_else(|| {
            let (original, world) = (self.original.as_ref()?, &self.world);
            let delta = Delta::between(&original.world, world)?;
            let links = original.analysis(progress)?.links.after(&delta, &world.spec.initiators, progress)?;
            Some(self.relinked.get_or_init(|| links))
        })
    }

    /// The analysis for the target's own initiating loaders. `None` if it was cancelled; a later call starts again.
    pub fn analysis(&self, progress: &Progress) -> Option<&Arc<Analysis>> {
        self.analysis.get().or_else(|| {
            let (links, comparisons) = (self.relinked(progress).cloned(), self.comparisons.clone());
            let shortcuts = Shortcuts { links, comparisons, ..Shortcuts::default() };
            if progress.is_cancelled() {
                return None;
            }
            let analysis = analyse_with(&self.world, &self.world.spec.initiators, shortcuts, progress)?;
            Some(self.analysis.get_or_init(|| Arc::new(analysis)))
        })
    }

    /// The analysis, if it is there already. This does not wait.
    pub fn finished_analysis(&self) -> Option<&Arc<Analysis>> {
        self.analysis.get()
    }
}
