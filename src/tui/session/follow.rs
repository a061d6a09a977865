//! Follows a running JVM or a growing class-load log: waits, reads it again, and waits again.
//!
//! A quick check comes first, and most reads end there. The next wait starts only once a read is over.

use super::turnover::{Difference, Turnover};
use crate::index::scan;
use crate::live::ReadError;
use crate::logs::logged_classes_so_far;
use crate::model::{Observed, ObservedIn};
use crate::report::UserError;
use crate::setup::{Fingerprint, Request, Target};
use crate::tui::jobs::{Jobs, Lane, Task};
use crate::world::World;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

const MIN_PAUSE: Duration = Duration::from_secs(1);
/// A pause is this many times as long as the quick check before it, so that a busy host is not kept busy.
const PAUSE_PER_CHECK: u32 = 4;
const MAX_PAUSE: Duration = Duration::from_secs(5);

/// What the quick check reads. A full read follows only if it differs from the last.
#[derive(PartialEq)]
pub struct Check {
    state: State,
    changed_files: Vec<PathBuf>,
}

#[derive(PartialEq)]
enum State {
    Memory(Fingerprint),
    Log { length: u64, modified: Option<SystemTime> },
}

#[derive(Clone)]
pub enum Outcome {
    Unchanged,
    Changed(Update),
    /// The JVM was too busy to be read this time.
    Unreadable,
    Ended,
    Failed(UserError),
}

/// A new state of the JVM.
#[derive(Clone)]
pub struct Update {
    pub request: Box<Request>,
    pub world: Arc<World>,
    pub difference: Difference,
    pub turnover: Arc<Turnover>,
}

struct Reading {
    outcome: Outcome,
    check: Option<Arc<Check>>,
    pause: Duration,
}

enum Phase {
    Waiting(Task<()>),
    Reading(Task<Reading>),
}

pub struct Follower {
    phase: Phase,
    last_check: Option<Arc<Check>>,
}

impl Follower {
    pub fn new(jobs: &Jobs) -> Self {
        Self { phase: Phase::Waiting(jobs.timer(Duration::ZERO)), last_check: None }
    }

    /// Starts a read if it is time for one.
    pub fn read_if_due(&mut self, jobs: &Jobs, request: &Request, world: &Arc<World>, turnover: &Arc<Turnover>) {
        if matches!(&self.phase, Phase::Waiting(timer) if timer.get().is_some()) {
            let (request, world, turnover) = (request.clone(), world.clone(), turnover.clone());
            let last_check = self.last_check.clone();
            self.phase = Phase::Reading(jobs.start(Lane::Load, move || read(request, &world, &turnover, last_check)));
        }
    }

    /// The outcome of a read, until `wait` is called.
    pub fn outcome(&self) -> Option<&Outcome> {
        Some(&self.reading()?.outcome)
    }

    fn reading(&self) -> Option<&Reading> {
        let Phase::Reading(task) = &self.phase else { return None };
        task.get()
    }

    /// Starts the pause before the next read.
    pub fn wait(&mut self, jobs: &Jobs) {
        let Some(reading) = self.reading() else { return };
        let (check, pause) = (reading.check.clone(), reading.pause);
        *self = Self { phase: Phase::Waiting(jobs.timer(pause)), last_check: check };
    }
}

/// True if what was observed can be read again.
pub fn can_follow(request: &Request, observed: &Observed) -> bool {
    match observed.observed_in {
        ObservedIn::Memory => matches!(request.target, Target::Process(_)),
        ObservedIn::LoadLog => request.load_log_file.is_some(),
    }
}

/// Reads the request's class-load log again, if it has one that is a file.
pub fn reread_log(request: &mut Request) -> Result<(), UserError> {
    if let Some(file) = &request.load_log_file {
        let classes = logged_classes_so_far(file).map_err(|error| UserError::cannot_read(file, error))?;
        request.load_log = Some(classes.into());
    }
    Ok(())
}

fn read(request: Request, old: &World, turnover: &Turnover, last_check: Option<Arc<Check>>) -> Reading {
    let start = Instant::now();
    let check = check(&request, old).map(Arc::new);
    let pause = (start.elapsed() * PAUSE_PER_CHECK).clamp(MIN_PAUSE, MAX_PAUSE);
    let outcome = match &check {
        Err(outcome) => outcome.clone(),
        Ok(check) if Some(check) == last_check.as_ref() => Outcome::Unchanged,
        Ok(_) => read_fully(request, old, turnover),
    };
    let check = check.ok().filter(|_| !matches!(outcome, Outcome::Unreadable));
    Reading { outcome, check, pause }
}

fn check(request: &Request, old: &World) -> Result<Check, Outcome> {
    let state = match (&request.load_log_file, &request.target) {
        (Some(file), _) => {
            let metadata = file.metadata().map_err(|error| Outcome::Failed(UserError::cannot_read(file, error)))?;
            State::Log { length: metadata.len(), modified: metadata.modified().ok() }
        }
        (None, &Target::Process(pid)) => State::Memory(Fingerprint::of(pid).map_err(|error| match error {
            ReadError::Gone | ReadError::NotJvm => Outcome::Ended,
            ReadError::Unstable | ReadError::Starting => Outcome::Unreadable,
            refusal => Outcome::Failed(UserError::new(refusal.to_string())),
        })?),
        (None, _) => return Err(Outcome::Unchanged),
    };
    Ok(Check { state, changed_files: old.index.library.files.changed() })
}

fn read_fully(mut request: Request, old: &World, turnover: &Turnover) -> Outcome {
    if let Err(user_error) = reread_log(&mut request) {
        return Outcome::Failed(user_error);
    }
    let library = request.library();
    library.reuse(&old.index.library);
    // Files may be half deployed, or the process may just have ended. The next check tells which.
    let Some(spec) = request.spec(&library).ok().filter(|spec| spec.observed.is_some()) else {
        return Outcome::Unreadable;
    };
    let mut index = scan(&spec, &library);
    index.reuse_facts(&old.index);
    let mut world = World::new(Arc::new(spec), Arc::new(index), Vec::new());
    world.entry_points = old.entry_points.clone();
    match Difference::between(old, &world) {
        Some(difference) => Outcome::Changed(Update {
            request: Box::new(request),
            turnover: Arc::new(turnover.after(&world.spec)),
            world: Arc::new(world),
            difference,
        }),
        None => Outcome::Unchanged,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::JdkChoice;
    use std::fs;

    #[test]
    fn a_jar_is_listed_and_parsed_again_only_if_it_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let write = |scenario: &str| {
            for file in crate::scenario::build(scenario).unwrap() {
                fs::write(folder.path().join(&file.path), &file.bytes).unwrap();
            }
        };
        write("jar kept.jar\n class a.Kept\njar swapped.jar\n class b.Old");
        let log = folder.path().join("classes.log");
        fs::write(&log, "[Loaded a.Kept from file:/srv/kept.jar]\n").unwrap();
        let mut request = Request {
            target: Target::ClassPath("kept.jar:swapped.jar".replace(':', if cfg!(windows) { ";" } else { ":" })),
            jdk: JdkChoice::None,
            load_log_file: Some(log),
            folder: folder.path().to_owned(),
            ..Request::default()
        };
        assert!(reread_log(&mut request).is_ok());
        let old = World::load(&request, &request.library()).unwrap();
        let turnover = Turnover::starting_at(&old.spec);
        assert!(matches!(read_fully(request.clone(), &old, &turnover), Outcome::Unchanged));

        write("jar swapped.jar\n class b.Replacement");
        let Outcome::Changed(update) = read_fully(request, &old, &turnover) else { panic!("no change was seen") };
        let is_reused = |label: &str| {
            let facts = |world: &World| world.roots.iter().find(|root| root.label == label)?.facts.clone();
            Arc::ptr_eq(&facts(&old).unwrap(), &facts(&update.world).unwrap())
        };
        assert!(is_reused("kept.jar") && !is_reused("swapped.jar"));
    }
}
