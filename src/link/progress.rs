//! How far an analysis has come, for another thread to show, and a way to stop it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Listing,
    Reading,
    Linking,
    Following,
    TryingFixes,
}

#[derive(Debug, Default)]
pub struct Progress {
    /// With the number of its steps, or 0 where that is not known.
    phase: Mutex<(Phase, usize)>,
    done: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Progress {
    pub fn begin(&self, phase: Phase, steps: usize) {
        *self.phase.lock().unwrap_or_else(PoisonError::into_inner) = (phase, steps);
        self.done.store(0, Relaxed);
    }

    pub fn advance(&self, steps: usize) {
        self.done.fetch_add(steps, Relaxed);
    }

    /// Counts a step. False if it is not to be taken, since the work is cancelled.
    pub fn take_step(&self) -> bool {
        self.advance(1);
        !self.is_cancelled()
    }

    /// The phase, and how many percent of it are done.
    pub fn state(&self) -> (Phase, Option<usize>) {
        let (phase, steps) = *self.phase.lock().unwrap_or_else(PoisonError::into_inner);
        (phase, (self.done.load(Relaxed).min(steps) * 100).checked_div(steps))
    }

    /// The work then ends soon, and what it has gathered is incomplete.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}
