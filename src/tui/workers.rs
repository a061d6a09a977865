//! One thread for each kind of job. Of the jobs that wait for a thread, only the newest runs.

use super::jobs::{Job, Lane};
use super::update::Event;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

pub struct Workers {
    events: Sender<Event>,
    lanes: HashMap<Lane, Sender<Job>>,
    /// Work that a user waits for must not queue behind a scan or an analysis in rayon's own pool.
    urgent: Option<Arc<rayon::ThreadPool>>,
}

impl Workers {
    pub fn new(events: Sender<Event>) -> Self {
        Self { events, lanes: HashMap::new(), urgent: rayon::ThreadPoolBuilder::new().build().ok().map(Arc::new) }
    }

    pub fn start(&mut self, job: Job) {
        let spawn = |lane: &Lane| {
            let (sender, jobs) = mpsc::channel::<Job>();
            let (events, pool) = (self.events.clone(), self.urgent.clone().filter(|_| lane.is_urgent()));
            std::thread::spawn(move || {
                while let Ok(oldest) = jobs.recv() {
                    let job = jobs.try_iter().last().unwrap_or(oldest);
                    // Nobody listens once the explorer has ended.
                    let run = || job.run(&|event| drop(events.send(event)));
                    if let Some(pool) = &pool { pool.install(run) } else { run() }
                }
            });
            sender
        };
        drop(self.lanes.entry(job.lane).or_insert_with_key(spawn).send(job));
    }
}
