//! One thread for each lane of jobs.

use super::event::Event;
use super::jobs::{Job, Lane};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

pub struct Workers {
    events: Sender<Event>,
    lanes: HashMap<Lane, Sender<Job>>,
    /// The pool for work that a user waits for, which must not queue behind a scan or an analysis.
    urgent: Option<Arc<rayon::ThreadPool>>,
}

impl Workers {
    pub fn new(events: Sender<Event>) -> Self {
        Self { events, lanes: HashMap::new(), urgent: crate::runtime::pool().map(Arc::new) }
    }

    pub fn start(&mut self, job: Job) {
        let spawn = |lane: &Lane| {
            let (sender, jobs) = mpsc::channel::<Job>();
            let (events, pool) = (self.events.clone(), self.urgent.clone().filter(|_| lane.is_urgent()));
            crate::runtime::spawn(move || {
                for job in jobs {
                    std::thread::sleep(job.delay);
                    // Nobody listens once the explorer has ended.
                    let run = || job.run(&|| drop(events.send(Event::Wake)));
                    if let Some(pool) = &pool { pool.install(run) } else { run() }
                }
            });
            sender
        };
        drop(self.lanes.entry(job.lane).or_insert_with_key(spawn).send(job));
    }
}
