//! A world, with what is worked out about it only once. Asking may take seconds, so only jobs do.

use crate::analysis::check::{Analysis, analyse_watched};
use crate::link::Progress;
use crate::search::Catalog;
use crate::world::World;
use std::sync::{Arc, OnceLock};

pub struct Study {
    pub world: Arc<World>,
    catalog: OnceLock<Catalog>,
    analysis: OnceLock<Arc<Analysis>>,
}

impl Study {
    pub fn new(world: Arc<World>) -> Arc<Self> {
        Arc::new(Self { world, catalog: OnceLock::new(), analysis: OnceLock::new() })
    }

    pub fn catalog(&self) -> &Catalog {
        self.catalog.get_or_init(|| Catalog::new(&self.world))
    }

    /// The analysis for the target's own initiating loaders. `None` if it was cancelled; a later call starts again.
    pub fn analysis(&self, progress: &Progress) -> Option<&Arc<Analysis>> {
        self.analysis.get().or_else(|| {
            let analysis = analyse_watched(&self.world, &self.world.spec.askers, progress)?;
            Some(self.analysis.get_or_init(|| Arc::new(analysis)))
        })
    }
}
