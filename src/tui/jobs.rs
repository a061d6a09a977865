//! Work that reads files or takes time. Whoever asks for it holds the `Task`, and dropping that abandons it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Jobs of one lane run one after another, so that slow work never holds up quick work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lane {
    Load,
    /// Applies a simulated change to a world that is read already. It needs no pool, so it waits for none.
    Edit,
    /// Reads every class.
    Analysis,
    /// Goes through every name, and reads some of the files.
    Names,
    Search,
    /// Reads a few files.
    Lookup,
    /// Only waits.
    Timer,
}

impl Lane {
    /// Whether it runs in the pool for work that a user waits for.
    pub fn is_urgent(self) -> bool {
        !matches!(self, Self::Load | Self::Edit | Self::Analysis | Self::Timer)
    }
}

/// Tells the explorer that there is something new to look at.
pub type Wake<'a> = &'a dyn Fn();

pub struct Job {
    pub lane: Lane,
    /// How long to wait before running it.
    pub delay: Duration,
    work: Box<dyn FnOnce(Wake) + Send>,
}

impl Job {
    pub fn run(self, wake: Wake) {
        (self.work)(wake);
    }
}

/// The jobs that are yet to be started. Its clones share one queue.
#[derive(Clone, Default)]
pub struct Jobs(Rc<RefCell<Vec<Job>>>);

impl Jobs {
    /// Queues work that reports more than once.
    pub fn add(&self, lane: Lane, work: impl FnOnce(Wake) + Send + 'static) {
        self.0.borrow_mut().push(Job { lane, delay: Duration::ZERO, work: Box::new(work) });
    }

    pub fn start<T: Send + Sync + 'static>(&self, lane: Lane, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let task = Task(Arc::new(OnceLock::new()));
        let slot = Arc::downgrade(&task.0);
        self.add(lane, move |wake| {
            if let Some(slot) = slot.upgrade() {
                slot.get_or_init(work);
                wake();
            }
        });
        task
    }

    /// A task that is done once this time has passed.
    pub fn timer(&self, delay: Duration) -> Task<()> {
        let task = self.start(Lane::Timer, || ());
        if let Some(job) = self.0.borrow_mut().last_mut() {
            job.delay = delay;
        }
        task
    }

    pub fn take(&self) -> Vec<Job> {
        self.0.take()
    }
}

/// A result that is on its way.
pub struct Task<T>(Arc<OnceLock<T>>);

impl<T> Task<T> {
    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }
}

impl<T> Clone for Task<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// A value that follows from a key, and is worked out anew whenever the key changes. So it is never stale.
pub struct Derived<K, T> {
    current: Option<(K, Task<T>)>,
    is_collected: bool,
}

impl<K: PartialEq, T> Derived<K, T> {
    /// Starts the work if the key is new, and returns whether it was.
    pub fn follow(&mut self, key: K, start: impl FnOnce() -> Task<T>) -> bool {
        let is_new = self.key() != Some(&key);
        if is_new {
            *self = Self { current: Some((key, start())), is_collected: false };
        }
        is_new
    }

    pub fn key(&self) -> Option<&K> {
        self.current.as_ref().map(|(key, _)| key)
    }

    /// The value, the first time that it is there.
    pub fn collect(&mut self) -> Option<&T> {
        let value = self.current.as_ref()?.1.get().filter(|_| !self.is_collected)?;
        self.is_collected = true;
        Some(value)
    }

    /// The value, once it has been collected. Between two refreshes the answer never changes.
    pub fn get(&self) -> Option<&T> {
        self.current.as_ref().filter(|_| self.is_collected)?.1.get()
    }

    pub fn is_pending(&self) -> bool {
        self.current.is_some() && !self.is_collected
    }
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { current: None, is_collected: false }
    }
}

impl<K: Clone, T> Clone for Derived<K, T> {
    fn clone(&self) -> Self {
        Self { current: self.current.clone(), is_collected: self.is_collected }
    }
}

/// As `Derived`, but the last value stays, with its key, until the next one is there.
pub struct Latest<K, T> {
    next: Derived<K, T>,
    last: Option<(K, T)>,
}

impl<K: PartialEq + Clone, T: Clone> Latest<K, T> {
    /// Starts the work if the key is new, and collects its result.
    pub fn follow(&mut self, key: K, start: impl FnOnce() -> Task<T>) {
        self.next.follow(key.clone(), start);
        if let Some(value) = self.next.collect() {
            self.last = Some((key, value.clone()));
        }
    }

    pub fn get(&self) -> Option<&(K, T)> {
        self.last.as_ref()
    }
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self { next: Derived::default(), last: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_for_an_earlier_key_is_never_done() {
        let (jobs, mut square) = (Jobs::default(), Derived::default());
        square.follow(2, || jobs.start(Lane::Lookup, || unreachable!("nobody waits for it")));
        square.follow(3, || jobs.start(Lane::Lookup, || 9));
        assert!(square.is_pending());
        jobs.take().into_iter().for_each(|job| job.run(&|| {}));
        assert_eq!(square.collect(), Some(&9));
        assert_eq!(square.collect(), None);
        assert_eq!(square.get(), Some(&9));
    }
}
