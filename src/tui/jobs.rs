//! All the work that reads files or takes time, and what comes back from it.

use super::state::{Hit, Subject};
use super::update::Event;
use crate::analysis::answer::Answer;
use crate::analysis::changes::Changes;
use crate::analysis::check::Analysis;
use crate::analysis::duplicates::Group;
use crate::analysis::explain::Explanation;
use crate::analysis::{interpret, likeness};
use crate::index::{scan, scanned_so_far};
use crate::lesson::Lesson;
use crate::model::{LoaderId, Name};
use crate::report::{self, Line};
use crate::resolve::{Memory, contest, find, walk, walk_remembering};
use crate::search::Catalog;
use crate::setup::process::{RunningJvm, running_jvms};
use crate::setup::{Request, SetupError};
use crate::source::Library;
use crate::world::{Edit, Suppositions, World};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

pub const MOST_HITS: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lane {
    Load,
    Groups,
    Analysis,
    Search,
    Walk,
    Detail,
    Pager,
    Explain,
}

impl Lane {
    pub fn is_urgent(self) -> bool {
        !matches!(self, Self::Load | Self::Analysis)
    }
}

pub enum Done {
    /// The scan so far.
    Scanning(Arc<World>),
    /// The world as it is, and as the what-ifs make it.
    Loaded(Arc<World>, Arc<World>),
    Failed(String),
    NoTarget(Vec<RunningJvm>),
    Lesson(Arc<Lesson>),
    Groups(Vec<Group>),
    Ranked(Vec<Group>),
    Analysis(Arc<Analysis>),
    Changes(Changes),
    Hits(Vec<Hit>),
    Walked(Vec<Answer>, Option<Memory>),
    Detail(Vec<Line>),
    Pager(&'static str, Vec<Line>),
    Explained(Vec<Explanation>),
}

pub type Report<'a> = &'a dyn Fn(Done);

pub struct Job {
    pub lane: Lane,
    generation: u64,
    work: Box<dyn FnOnce(Report) + Send>,
}

impl Job {
    pub fn run(self, send: &dyn Fn(Event)) {
        (self.work)(&|done| send(Event::Done(self.lane, self.generation, done)));
    }
}

/// The jobs that are yet to be started. A lane's generation tells a current result from a stale one.
#[derive(Default)]
pub struct Outbox {
    jobs: Vec<Job>,
    generations: HashMap<Lane, u64>,
}

impl Outbox {
    pub fn add(&mut self, lane: Lane, work: impl FnOnce(Report) + Send + 'static) {
        self.cancel(lane);
        self.jobs.push(Job { lane, generation: self.generations[&lane], work: Box::new(work) });
    }

    pub fn cancel(&mut self, lane: Lane) {
        *self.generations.entry(lane).or_default() += 1;
        self.jobs.retain(|job| job.lane != lane);
    }

    pub fn is_current(&self, lane: Lane, generation: u64) -> bool {
        self.generations.get(&lane) == Some(&generation)
    }

    pub fn take(&mut self) -> Vec<Job> {
        std::mem::take(&mut self.jobs)
    }
}

pub struct Load {
    pub request: Request,
    /// Kept across what-ifs, and dropped by a rescan.
    pub library: Option<Arc<Library>>,
    pub edits: Vec<Edit>,
    pub wishes: Suppositions,
    /// The pause between reports of progress; `None` makes none.
    pub progress: Option<Duration>,
}

pub fn load(job: Load, report: Report) {
    let library = job.library.unwrap_or_else(|| job.request.library());
    let spec = match job.request.spec(&library) {
        Ok(spec) => Arc::new(spec),
        Err(SetupError::NothingHere) => return report(Done::NoTarget(running_jvms())),
        Err(SetupError::Failed(message)) => return report(Done::Failed(message)),
    };
    let (sender, scanned) = mpsc::channel();
    let index = std::thread::scope(|scope| {
        let (spec, library) = (&spec, &library);
        scope.spawn(move || drop(sender.send(scan(spec, library))));
        let Some(mut pause) = job.progress else { return scanned.recv().ok() };
        loop {
            report(Done::Scanning(Arc::new(World::new(
                spec.clone(),
                Arc::new(scanned_so_far(spec, library)),
                job.edits.clone(),
            ))));
            match scanned.recv_timeout(pause) {
                // Each report indexes all that is there, so they grow rarer.
                Err(RecvTimeoutError::Timeout) => pause = (pause * 3 / 2).min(Duration::from_secs(2)),
                result => return result.ok(),
            }
        }
    });
    let Some(index) = index else { return };
    let plain = Arc::new(World::new(spec, Arc::new(index), Vec::new()));
    let edited = match job.edits.is_empty() && job.wishes == Suppositions::default() {
        true => Ok(plain.clone()),
        false => plain.with_edits(job.edits).supposing(&job.wishes, &job.request.folder).map(Arc::new),
    };
    report(plain.has_something_to_read().and(edited).map_or_else(Done::Failed, |edited| Done::Loaded(plain, edited)));
}

/// The last hit is the query itself, so that any name can be walked; it is the first if it looks complete.
pub fn search(world: &World, catalog: &Catalog, from: LoaderId, query: &str) -> Done {
    let hit = |name: Name, is_as_typed| Hit { winner: find(world, from, name.kind, &name.path), name, is_as_typed };
    let mut hits: Vec<Hit> = catalog.search(query, MOST_HITS).into_iter().map(|name| hit(name, false)).collect();
    let typed = interpret(world, query, None);
    if !query.trim().is_empty() && hits.iter().all(|hit| hit.name != typed) {
        let (path, dotted) = (typed.path.to_lowercase(), typed.path.replace('.', "/"));
        let is_part_of_a_hit = hits.first().is_some_and(|hit| hit.name.path.to_lowercase().contains(&path));
        let looks_complete =
            dotted.matches('/').count() > 1 && dotted.split('/').all(|part| part.len() > 1) && !is_part_of_a_hit;
        hits.insert(if looks_complete { 0 } else { hits.len() }, hit(typed, true));
    }
    Done::Hits(hits)
}

pub fn walks(world: &World, loaders: &[LoaderId], name: &Name, mut memory: Option<Memory>) -> Done {
    let answer = |&from: &LoaderId| {
        let walked = match &mut memory {
            Some(memory) => walk_remembering(world, from, name, memory),
            None => walk(world, from, name),
        };
        Answer::full(world, walked)
    };
    Done::Walked(loaders.iter().map(answer).collect(), memory)
}

pub fn describe(world: &World, from: LoaderId, subject: &Subject) -> Vec<Line> {
    match subject {
        Subject::Loader(loader) => report::class::loader(world, *loader),
        Subject::Root(root) => report::class::root(world, *root),
        Subject::Item(item) => report::class::item(world, from, *item),
        Subject::Group(groups, index) => report::duplicates::detail(world, &groups[*index]),
        Subject::Duplicate(name) => diff(world, from, name),
    }
}

pub fn diff(world: &World, from: LoaderId, name: &Name) -> Vec<Line> {
    let (winner, others) = contest(world, from, name.kind, &name.path);
    let diffs = winner
        .into_iter()
        .flat_map(|winner| others.iter().map(move |&other| likeness::diff(world, name.kind, winner, other)));
    let lines: Vec<Line> =
        diffs.flat_map(|diff| report::diff::lines(world, name, &diff).into_iter().chain([Line::new()])).collect();
    if lines.is_empty() { vec![Line::new().plain(format!("{name} has no shadowed copy to compare."))] } else { lines }
}
