//! Reads a target in the background, reporting as the scan goes.

use crate::index::{Index, scan, scanned_so_far};
use crate::report::UserError;
use crate::setup::process::{RunningJvm, running_jvms};
use crate::setup::{Request, SetupError};

use crate::world::{Edit, WhatIfs, World};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

pub struct Load {
    pub request: Request,
    /// The last scan, whose listings and parsed classes are kept across what-ifs. A rescan has none.
    pub earlier: Option<Arc<Index>>,
    /// A world of this request that is read already, so that only the edits have to be applied.
    pub base: Option<Arc<World>>,
    pub edits: Vec<Edit>,
    pub what_ifs: WhatIfs,
    /// The pause between reports of progress; `None` makes none.
    pub progress: Option<Duration>,
}

pub enum Loaded {
    /// The scan so far.
    Partly(Arc<World>),
    /// The whole target, without and with the simulated changes.
    Wholly {
        plain: Arc<World>,
        edited: Arc<World>,
    },
    NoTarget(Vec<RunningJvm>),
    Failed(UserError),
}

pub fn load(job: Load, report: &dyn Fn(Loaded)) {
    if let Some(base) = &job.base {
        let [plain, edited] = [Vec::new(), job.edits].map(|edits| Arc::new(base.with_edits(edits)));
        return report(Loaded::Wholly { plain, edited });
    }
    let library = job.earlier.as_ref().map_or_else(|| job.request.library(), |index| index.library.clone());
    let spec = match job.request.spec(&library) {
        Ok(spec) => Arc::new(spec),
        Err(SetupError::NothingHere) => return report(Loaded::NoTarget(running_jvms())),
        Err(error) => return report(Loaded::Failed(error.into())),
    };
    let (sender, scanned) = mpsc::channel();
    let index = std::thread::scope(|scope| {
        let (spec, library) = (&spec, &library);
        let Some(mut pause) = job.progress else { return Some(scan(spec, library)) };
        crate::runtime::spawn_scoped(scope, move || drop(sender.send(scan(spec, library))));
        loop {
            let so_far = Arc::new(scanned_so_far(spec, library));
            report(Loaded::Partly(Arc::new(World::new(spec.clone(), so_far, job.edits.clone()))));
            match scanned.recv_timeout(pause) {
                // Each report indexes all that is there, so they grow rarer.
                Err(RecvTimeoutError::Timeout) => pause = (pause * 3 / 2).min(Duration::from_secs(2)),
                result => return result.ok(),
            }
        }
    });
    let Some(mut index) = index else { return };
    job.earlier.iter().for_each(|earlier| index.reuse_facts(earlier));
    let plain = Arc::new(World::new(spec, Arc::new(index), Vec::new()));
    let edited = match job.edits.is_empty() && job.what_ifs == WhatIfs::default() {
        true => Ok(plain.clone()),
        false => plain.with_edits(job.edits).with_what_ifs(&job.what_ifs, &job.request.folder).map(Arc::new),
    };
    report(match plain.has_something_to_read().and(edited) {
        Ok(edited) => Loaded::Wholly { plain, edited },
        Err(error) => Loaded::Failed(error.into()),
    });
}
