//! Pools that make do with as many threads as can be started.

use super::Quota;
use super::last_resort::{Shortage, give_up};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};
use std::io;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Builder, Scope};

/// More would take memory and cores from the application beside which we run, and gain little.
const MOST_THREADS: usize = 16;
/// Under a quota of memory, there is one thread for so many bytes of it.
const MEMORY_FOR_A_THREAD: usize = 64 << 20;

fn wanted_threads() -> usize {
    let chosen = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok()).filter(|&count| count > 0);
    let cores = chosen.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    let quotas = [Quota::AddressSpace, Quota::Data].into_iter().filter_map(Quota::limit);
    quotas.map(|bytes| bytes / MEMORY_FOR_A_THREAD).fold(cores, usize::min).clamp(1, MOST_THREADS)
}

/// Threads that wait to be given their place in a pool. Rayon gives up on a pool if one of its own fails to start.
struct Recruits(Vec<Sender<ThreadBuilder>>);

impl Recruits {
    fn start() -> Self {
        let recruit = |_| {
            let (sender, place) = mpsc::channel::<ThreadBuilder>();
            Builder::new().spawn(move || place.recv().map(ThreadBuilder::run)).ok().map(|_| sender)
        };
        let wanted = wanted_threads();
        let mut started: Vec<_> = (0..wanted).map_while(recruit).collect();
        if started.len() < wanted {
            // The host has no more, and the explorer needs some of its own.
            started.truncate(started.len() / 4);
        }
        Self(started)
    }

    fn place(&self, place: ThreadBuilder) -> io::Result<()> {
        self.0[place.index()].send(place).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

/// With no thread to be had, this one does all the work. False where a program that calls us has a pool already.
pub(super) fn start_global_pool() -> bool {
    let recruits = Recruits::start();
    let builder = ThreadPoolBuilder::new().num_threads(recruits.0.len().max(1));
    let builder = if recruits.0.is_empty() { builder.use_current_thread() } else { builder };
    builder.spawn_handler(|place| recruits.place(place)).build_global().is_ok()
}

/// A pool beside the global one; `None` if no thread can be spared.
pub fn pool() -> Option<ThreadPool> {
    let recruits = Some(Recruits::start()).filter(|recruits| !recruits.0.is_empty())?;
    ThreadPoolBuilder::new().num_threads(recruits.0.len()).spawn_handler(|place| recruits.place(place)).build().ok()
}

/// For a thread that the program cannot do without: it ends with a message if there is none.
pub fn spawn(work: impl FnOnce() + Send + 'static) {
    if is_the_whole_pool() || Builder::new().spawn(work).is_err() {
        give_up(Shortage::Threads);
    }
}

/// As `spawn`, for a thread that borrows.
pub fn spawn_scoped<'scope>(scope: &'scope Scope<'scope, '_>, work: impl FnOnce() + Send + 'scope) {
    if Builder::new().spawn_scoped(scope, work).is_err() {
        give_up(Shortage::Threads);
    }
}

/// Then parallel work that another thread asked for would never be done.
fn is_the_whole_pool() -> bool {
    rayon::current_thread_index().is_some() && rayon::current_num_threads() == 1
}
