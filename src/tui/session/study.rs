//! A world, with what is worked out about it only once. Asking may take seconds, so only jobs do.

use super::turnover::Turnover;
use crate::analysis::check::{Analysis, analyse_watched};
use crate::link::Progress;
use crate::model::name::class_of_file;
use crate::search::Catalog;
use crate::world::World;
use std::sync::{Arc, OnceLock};

pub struct Study {
    pub world: Arc<World>,
    /// What has come and gone since following began. `None` if it never did.
    pub turnover: Option<Arc<Turnover>>,
    catalog: Arc<OnceLock<Catalog>>,
    loaded_catalog: OnceLock<Catalog>,
    analysis: OnceLock<Arc<Analysis>>,
}

impl Study {
    pub fn new(world: Arc<World>) -> Arc<Self> {
        Self::with(world, None, Arc::default())
    }

    fn with(world: Arc<World>, turnover: Option<Arc<Turnover>>, catalog: Arc<OnceLock<Catalog>>) -> Arc<Self> {
        Arc::new(Self { world, turnover, catalog, loaded_catalog: OnceLock::new(), analysis: OnceLock::new() })
    }

    /// A later read of a followed JVM.
    pub fn followed(world: Arc<World>, turnover: Arc<Turnover>) -> Arc<Self> {
        Self::with(world, Some(turnover), Arc::default())
    }

    /// The same, where its roots are those of this study, so that the two can share a catalog.
    pub fn followed_with_same_roots(&self, world: Arc<World>, turnover: Arc<Turnover>) -> Arc<Self> {
        Self::with(world, Some(turnover), self.catalog.clone())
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

    /// The analysis for the target's own initiating loaders. `None` if it was cancelled; a later call starts again.
    pub fn analysis(&self, progress: &Progress) -> Option<&Arc<Analysis>> {
        self.analysis.get().or_else(|| {
            let analysis = analyse_watched(&self.world, &self.world.spec.initiators, progress)?;
            Some(self.analysis.get_or_init(|| Arc::new(analysis)))
        })
    }
}
