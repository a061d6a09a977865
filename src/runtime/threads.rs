//! Pools that make do with as many threads as can be started.

use super::Quota;
use super::last_resort::{Shortage, give_up};
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};
use std::io;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Builder, Scope};

/// The limit on threads. More would take memory and cores from the application on the same host, and gain little.
const MAX_THREADS: usize = 16;
/// Under a memory limit, one thread is started for each this many bytes.
const MEMORY_FOR_A_THREAD: usize = 64 << 20;

fn wanted_threads() -> usize {
    let chosen = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok()).filter(|&count| count > 0);
    let cores = chosen.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    let quotas = [Quota::AddressSpace, Quota::Data].into_iter().filter_map(Quota::limit);
    quotas.map(|bytes| bytes / MEMORY_FOR_A_THREAD).fold(cores, usize::min).clamp(1, MAX_THREADS)
}

/// Threads that are started before their pool is built, since rayon gives up on a pool if one of its own fails to
/// start.
struct WaitingThreads(Vec<Sender<ThreadBuilder>>);

impl WaitingThreads {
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

/// Starts rayon's global pool, on this thread alone if no other can start. False if the calling program already has
/// one.
pub(super) fn start_global_pool() -> bool {
    let waiting = WaitingThreads::start();
    let builder = ThreadPoolBuilder::new().num_threads(waiting.0.len().max(1));
    let builder = if waiting.0.is_empty() { builder.use_current_thread() } else { builder };
    builder.spawn_handler(|place| waiting.place(place)).build_global().is_ok()
}

/// A pool beside the global one; `None` if no thread can be spared.
pub fn pool() -> Option<ThreadPool> {
    let waiting = Some(WaitingThreads::start()).filter(|waiting| !waiting.0.is_empty())?;
    ThreadPoolBuilder::new().num_threads(waiting.0.len()).spawn_handler(|place| waiting.place(place)).build().ok()
}

/// Starts a thread that the program needs, and exits with a message if it cannot.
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

/// Whether this is the pool's only thread. Parallel work that another thread asks for would then never run.
fn is_the_whole_pool() -> bool {
    rayon::current_thread_index().is_some() && rayon::current_num_threads() == 1
}
